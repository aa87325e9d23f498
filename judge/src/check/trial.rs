//! Judges one program on one case.

use std::{
    fs::File,
    io::{Read, Seek},
};

use anyhow::{Context, Result};

use super::{
    Checker, Ruling, crash,
    protocol::INTERACTOR_OUTPUT,
    usage::{fault, fault_of_run},
};
use crate::{
    build::Program,
    compare::{self, Rules},
    model::{CaseResult, Detail, Excerpt, Limits, Turn, Verdict},
    problem::Case,
    run::{Data, FirstToFail, Invocation, Ran, Runner, left_behind, sealed},
    sandbox::{Breach, Stop, Usage},
};

/// An AC that used more than this share of a limit may not be AC on another machine.
const NEAR_LIMIT: f64 = 0.8;
const INPUT_LINES: usize = 8;
const OUTPUT_LINES: usize = 12;

/// All that a problem judges by, built.
#[derive(Clone, Default)]
pub struct Examiner {
    pub compare: Rules,
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

pub struct Judged {
    pub result: CaseResult,
    pub usage: Usage,
}

impl Judged {
    /// A TLE that other work on the machine could have caused.
    pub fn is_borderline(&self) -> bool {
        let usage = &self.usage;
        self.result.verdict == Verdict::Tle
            && (!usage.killed || usage.breach == Some(Breach::Wall) && usage.idle < usage.wall / 2)
    }
}

/// A ruling, with what it rests on.
struct Outcome {
    ruling: Ruling,
    usage: Usage,
    /// Shown where there is no diff.
    output: Option<File>,
    /// The checker's or the interactor's, when it is the one that broke.
    helper_stderr: Option<Excerpt>,
    dialogue: Vec<Turn>,
}

impl Examiner {
    /// Whether the answer is handed to a program.
    pub fn passes_answer(&self) -> bool {
        self.interactor.is_some() || !self.checkers.is_empty()
    }

    pub fn rules(&self, case: &Case) -> Rules {
        case.compare.unwrap_or(self.compare)
    }

    /// How a solution is started on a case.
    pub fn invocation<'a>(
        &'a self,
        program: &'a Program,
        limits: Limits,
        case: &'a Case,
    ) -> Invocation<'a> {
        Invocation {
            copied: &case.files,
            input_file: self.input_file.as_deref(),
            output_file: self.output_file.as_deref(),
            ..Invocation::new(program, limits).with_args(&case.solution_args)
        }
    }

    /// `record` keeps an interactive problem's dialogue, at some cost in time.
    pub fn judge(
        &self,
        runner: &mut Runner,
        solution: &Invocation<'_>,
        case: &Case,
        data: &Data,
        record: bool,
        stop: Stop<'_>,
    ) -> Result<Judged> {
        let outcome = match &self.interactor {
            Some(interactor) => {
                self.interact(runner, solution, interactor, (case, data), record, stop)?
            }
            None => {
                let ran = runner.run(solution, Some(&data.input), stop)?;
                let (fault, Ran { usage, output, .. }) = (fault_of_run(&ran, solution), ran);
                match fault {
                    Some(ruling) => Outcome {
                        ruling,
                        usage,
                        output: None,
                        helper_stderr: None,
                        dialogue: Vec::new(),
                    },
                    None => {
                        let (ruling, helper_stderr) =
                            self.check(runner, case, data, &output, stop)?;
                        Outcome {
                            ruling,
                            usage,
                            output: Some(output),
                            helper_stderr,
                            dialogue: Vec::new(),
                        }
                    }
                }
            }
        };
        outcome.write_up(solution, case, data)
    }

    /// Rules on an output alone. With JE comes the end of the checker's stderr.
    pub fn check(
        &self,
        runner: &mut Runner,
        case: &Case,
        data: &Data,
        output: &File,
        stop: Stop<'_>,
    ) -> Result<(Ruling, Option<Excerpt>)> {
        let Some(answer) = &data.answer else {
            return Ok((Ruling::new(Verdict::Na, "there is no answer to compare with"), None));
        };
        let mut ruling = Ruling::new(Verdict::Ac, "");
        if !self.passes_answer() {
            let compared = compare::compare(&self.rules(case), answer, output)
                .with_context(|| format!("cannot read the answer of {}", case.name))?;
            if let Some(mismatch) = compared {
                ruling = Ruling {
                    diff: Some(mismatch.diff),
                    ..Ruling::new(mismatch.verdict, mismatch.message).with_hint(mismatch.hint)
                };
            }
        }
        for checker in &self.checkers {
            let (said, usage) = checker.check(runner, case, [&data.input, answer, output], stop)?;
            if said.verdict != Verdict::Ac {
                let stderr = crash::stderr_excerpt(&usage, &checker.program)
                    .filter(|_| said.verdict == Verdict::Je);
                return Ok((said, stderr));
            }
            ruling = Ruling { credit: said.credit.or(ruling.credit), ..said };
        }
        Ok((ruling, None))
    }

    /// The interactor's rejection stands only if it came first. Otherwise the solution's own fault
    /// does, even one after the dialogue was over.
    fn interact(
        &self,
        runner: &mut Runner,
        solution: &Invocation<'_>,
        interactor: &Checker,
        (case, data): (&Case, &Data),
        record: bool,
        stop: Stop<'_>,
    ) -> Result<Outcome> {
        let answer =
            data.answer.as_ref().map_or_else(|| sealed(&[]), |answer| Ok(answer.try_clone()?))?;
        let invocation = interactor.as_interactor(case, &data.input, &answer, solution.limits);
        let ran = runner.interact(
            solution,
            &invocation,
            &|usage| interactor.accepts(usage),
            record,
            stop,
        )?;
        let feedback = runner.second.get()?.scratch();
        let said = Checker { limits: invocation.limits, ..interactor.clone() }.rule(
            "interactor",
            &ran.interactor,
            "",
            feedback,
            case,
        )?;
        let written = left_behind(&feedback.join(INTERACTOR_OUTPUT))?;
        let mut helper_stderr = crash::stderr_excerpt(&ran.interactor, &interactor.program);

        let deadlock = |cause, hint| {
            Ruling::new(Verdict::Tle, format!("deadlock: {cause}")).with_hint(Some(hint))
        };
        let ruling =
            match (ran.first_to_fail, fault(&ran.solution, solution.limits, solution.program)) {
                (Some(FirstToFail::Interactor), _) => said,
                (Some(FirstToFail::DeadlockReading), _) => {
                    deadlock("both sides are waiting to read", FLUSH)
                }
                (Some(FirstToFail::DeadlockWriting), _) => {
                    deadlock("both sides are writing, and neither reads", READ_REPLIES)
                }
                (_, Some(fault)) => {
                    let stalled = ran.solution.breach == Some(Breach::Wall);
                    fault.with_hint(stalled.then_some(FLUSH))
                }
                _ if said.verdict != Verdict::Ac || self.checkers.is_empty() => said,
                _ => {
                    let data =
                        Data { input: data.input.try_clone()?, answer: Some(answer.try_clone()?) };
                    let checked;
                    (checked, helper_stderr) = self.check(
                        runner,
                        case,
                        &data,
                        &written.map_or_else(|| sealed(&[]), Ok)?,
                        stop,
                    )?;
                    Ruling { credit: checked.credit.or(said.credit), ..checked }
                }
            };
        let helper_stderr = helper_stderr.filter(|_| ruling.verdict == Verdict::Je);
        // Its figures are final if the judge only ended it because the interactor had.
        let usage = Usage {
            killed: ran.solution.killed && ran.first_to_fail != Some(FirstToFail::Interactor),
            ..ran.solution
        };
        Ok(Outcome { ruling, usage, output: None, helper_stderr, dialogue: ran.dialogue })
    }
}

const FLUSH: &str =
    "flush the output after each line, and check that every line ends with a newline";
const READ_REPLIES: &str =
    "after each line, flush the output and read the reply before writing the next";

impl Outcome {
    fn write_up(self, solution: &Invocation<'_>, case: &Case, data: &Data) -> Result<Judged> {
        let Self { mut ruling, usage, output, helper_stderr, dialogue } = self;
        let (passed, limits) = (ruling.verdict == Verdict::Ac, solution.limits);
        let detail = if passed {
            None
        } else {
            ruling.add_hints(&usage, solution.program);
            let was_given_files =
                solution.input_file.or(solution.output_file).is_some() || !case.files.is_empty();
            if ruling.verdict == Verdict::Wa && usage.wrote_files && !was_given_files {
                ruling.hints.push("it wrote a file, but only standard output is judged; look for a leftover freopen".to_owned());
            }
            let output = output.filter(|_| ruling.diff.is_none());
            Some(Box::new(Detail {
                input: Some(head(&data.input, INPUT_LINES)?),
                output: output.map(|output| head(&output, OUTPUT_LINES)).transpose()?,
                diff: ruling.diff,
                stderr: helper_stderr.or_else(|| crash::stderr_excerpt(&usage, solution.program)),
                dialogue,
                hints: ruling.hints,
            }))
        };
        let share = usage
            .cpu
            .div_duration_f64(limits.time)
            .max(usage.memory.0 as f64 / limits.memory.0 as f64);
        let result = CaseResult {
            name: case.name.clone(),
            verdict: ruling.verdict,
            cpu_ms: usage.cpu.as_micros() as f64 / 1000.0,
            wall_ms: usage.wall.as_micros() as f64 / 1000.0,
            memory_kib: usage.memory.in_kib(),
            message: ruling.message,
            killed: usage.killed,
            near_limit: passed && share > NEAR_LIMIT,
            cached: false,
            credit: ruling.credit,
            detail,
        };
        Ok(Judged { result, usage })
    }
}

fn head(mut file: impl Read + Seek, lines: usize) -> Result<Excerpt> {
    file.rewind()?;
    Ok(compare::head(file, lines)?)
}
