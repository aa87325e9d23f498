//! Judges one program on one case.

use std::fs::File;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::{BuiltHelper, Decision, Judged, crash};
use crate::{
    cancel::Cancel,
    compare,
    model::Verdict,
    problem::{Case, Passes, Problem},
    run::{
        Invocation, OpenCase, Runner, has_byte_order_mark, open_to_compare, sealed, sealed_copy,
    },
    text::visible,
};

/// All that a problem judges by, built.
#[derive(Clone)]
pub struct CaseJudge<'p> {
    pub problem: &'p Problem,
    pub method: Method,
    /// All must accept. With none, a batch problem's output is compared with the answer.
    pub checkers: Vec<BuiltHelper>,
}

#[derive(Clone)]
pub enum Method {
    /// The solution reads the input and prints an output.
    Batch,
    /// The solution talks with this interactor.
    Interactive(BuiltHelper),
}

impl CaseJudge<'_> {
    /// Whether outputs go to the built-in comparison, and not to a program.
    pub fn compares(&self) -> bool {
        matches!(self.method, Method::Batch) && self.checkers.is_empty()
    }

    fn rules(&self, case: &Case) -> compare::Rules {
        case.compare.unwrap_or(self.problem.compare)
    }

    pub fn open<'c>(&self, case: &'c Case) -> Result<OpenCase<'c>> {
        let raw = self.problem.raw_data;
        let open_answer = |path| match self.compares() {
            true => open_to_compare(path, raw, self.rules(case).layout),
            false => sealed_copy(path, raw),
        };
        let answer = case.answer.as_deref().map(open_answer).transpose()?;
        Ok(OpenCase { case, input: sealed_copy(&case.input, raw)?, answer })
    }

    pub fn judge(
        &self,
        runner: &mut Runner,
        solution: &Invocation<'_>,
        case: &OpenCase<'_>,
        cancel: Cancel<'_>,
    ) -> Result<Judged> {
        let (mut decision, usage, last_pass) = self.run_passes(runner, solution, case, cancel)?;
        let is_suspect =
            decision.verdict != Verdict::Ac && self.problem.raw_data && self.problem.is_package();
        if let Some(marked) = is_suspect.then(|| marked_file(case)).flatten() {
            decision = marked;
        }
        if matches!(decision.verdict, Verdict::Wa | Verdict::Pe) {
            decision.detail.hints.extend(self.problem.unused.iter().map(ToString::to_string));
        }
        let wanted = (!decision.judge_message.is_empty()).then(|| self.problem.wanted_messages());
        let told =
            wanted.into_iter().flatten().filter(|it| decision.judge_message.contains_str(it));
        let told = told.map(str::to_owned).collect();
        let mut judged = Judged::new(decision, usage, solution, &last_pass)?;
        judged.result.told = told;
        Ok(judged)
    }

    /// Decides on an output alone.
    pub fn check(
        &self,
        runner: &mut Runner,
        case: &OpenCase<'_>,
        output: &File,
        cancel: Cancel<'_>,
    ) -> Result<Decision> {
        self.check_pass(runner, case, output, false, cancel)
    }

    pub(super) fn check_pass(
        &self,
        runner: &mut Runner,
        OpenCase { case, input, answer }: &OpenCase<'_>,
        output: &File,
        keeps_folder: bool,
        cancel: Cancel<'_>,
    ) -> Result<Decision> {
        let answer = match answer {
            Some(answer) => answer,
            None if !self.problem.has_answers() => &sealed(&[])?,
            None => return Ok(Decision::new(Verdict::Na, "there is no answer to compare with")),
        };
        let mut decision = Decision::new(Verdict::Ac, "");
        if self.compares()
            && let Some(mismatch) = compare::compare(&self.rules(case), answer, output)
                .with_context(|| format!("cannot read the answer of {}", case.name))?
        {
            decision = Decision::new(mismatch.verdict, mismatch.message).with_hint(mismatch.hint);
            decision.detail.diff = Some(mismatch.diff);
        }
        for checker in &self.checkers {
            // The next pass empties the solution's folder.
            let launcher = if self.problem.passes == Passes::One {
                &mut runner.first
            } else {
                &mut runner.second
            };
            let files = [input, answer, output];
            let (mut said, usage) =
                checker.check(launcher.get()?, case, files, keeps_folder, cancel)?;
            if said.verdict == Verdict::Je {
                said.detail.stderr = crash::stderr_excerpt(&usage, &checker.program);
            }
            if said.verdict != Verdict::Ac {
                return Ok(said);
            }
            decision = Decision { credit: said.credit.or(decision.credit), ..said };
        }
        Ok(decision)
    }
}

/// A package's files are fed byte for byte, so a BOM in one fails a right solution.
fn marked_file(OpenCase { case, input, answer }: &OpenCase<'_>) -> Option<Decision> {
    let mut files = [input].into_iter().chain(answer).zip(case.paths());
    let (_, path) = files.find(|(file, _)| has_byte_order_mark(file).unwrap_or(false))?;
    let path = visible(path.as_os_str().as_encoded_bytes());
    Some(Decision::new(
        Verdict::Je,
        format!(
            "{path} starts with a byte order mark, which the package's format forbids; save it as UTF-8 without one"
        ),
    ))
}
