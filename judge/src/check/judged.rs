//! A case's result, with the evidence for it.

use anyhow::Result;

use super::{Decision, crash, decision::head};
use crate::{
    model::{CaseResult, Limits, Verdict},
    run::{Invocation, OpenCase},
    sandbox::{Breach, Usage},
};

/// An AC that used more than this share of a limit may not be AC on another machine.
const NEAR_LIMIT: f64 = 0.8;
/// An input of up to the first many lines is shown whole, and a longer one is cut to the second.
const INPUT_LINES: (usize, usize) = (30, 6);

pub struct Judged {
    pub result: CaseResult,
    pub usage: Usage,
}

impl Judged {
    pub(super) fn new(
        mut decision: Decision,
        usage: Usage,
        solution: &Invocation<'_>,
        OpenCase { case, input, .. }: &OpenCase<'_>,
    ) -> Result<Self> {
        let (passed, limits) = (decision.verdict == Verdict::Ac, solution.limits);
        if !passed || solution.program.debug {
            decision.detail.stderr =
                decision.detail.stderr.or_else(|| crash::stderr_excerpt(&usage, solution.program));
        }
        if !passed {
            decision.add_hints(&usage, solution);
            decision.detail.hints.extend(solution.program.warnings.clone());
            let mut excerpt = head(input, INPUT_LINES.0)?;
            excerpt.lines.truncate(if excerpt.more { INPUT_LINES.1 } else { INPUT_LINES.0 });
            decision.detail.input = Some(excerpt);
        }
        let memory = usage.memory.0 as f64 / limits.memory.0 as f64;
        let result = CaseResult {
            cpu_ms: usage.cpu.as_micros() as f64 / 1000.0,
            wall_ms: usage.wall.as_micros() as f64 / 1000.0,
            memory_kib: usage.memory.in_kib(),
            killed: usage.killed,
            near_limit: passed && usage.cpu.div_duration_f64(limits.time).max(memory) > NEAR_LIMIT,
            credit: decision.credit,
            detail: (!passed || decision.detail.stderr.is_some())
                .then(|| Box::new(decision.detail)),
            ..CaseResult::unmeasured(&case.name, decision.verdict, decision.message)
        };
        Ok(Self { result, usage })
    }

    /// It had a warm start, and came so near a limit that a plain one might end otherwise.
    pub fn is_warm_near(&self, limits: Limits) -> bool {
        let Usage { cpu, wall, memory, killed, warm_start, .. } = self.usage;
        let time = cpu.div_duration_f64(limits.time).max(wall.div_duration_f64(limits.wall()));
        let memory = memory.0 as f64 / limits.memory.0 as f64;
        warm_start.is_some() && (memory > NEAR_LIMIT || !killed && time > NEAR_LIMIT)
    }

    /// An MLE that its runtime declared, with some of the limit unused.
    pub fn was_refused_memory(&self, limits: Limits) -> bool {
        self.result.verdict == Verdict::Mle && self.usage.memory <= limits.memory
    }

    /// A TLE that other work on the machine could have caused.
    pub fn is_borderline(&self) -> bool {
        let usage = &self.usage;
        self.result.verdict == Verdict::Tle
            && (!usage.killed || usage.breach == Some(Breach::Wall) && usage.idle < usage.wall / 2)
    }
}

impl Decision {
    /// Adds what the run's stderr and the sandbox make plain.
    pub fn add_hints(&mut self, usage: &Usage, run: &Invocation<'_>) {
        // A sanitized build's message names the line already.
        let line = (self.verdict == Verdict::Re && !run.program.sanitized)
            .then(|| crash::crash_line(usage, run.program));
        let was_given_files =
            run.input_file.or(run.output_file).is_some() || !run.copied.is_empty();
        let freopen =
            (self.verdict == Verdict::Wa && usage.wrote_files && !was_given_files).then(|| {
                "it wrote a file, but only standard output is judged; look for a leftover freopen"
                    .to_owned()
            });
        for hint in crash::hints(usage).into_iter().chain(line.flatten()).chain(freopen) {
            if !self.detail.hints.contains(&hint) {
                self.detail.hints.push(hint);
            }
        }
    }
}
