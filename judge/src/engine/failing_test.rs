//! Finds the one that fails, in an input of many tests.
//!
//! The solution is run on the first so many tests. That they are independent is not taken on trust:
//! what it prints for some must be how its whole output starts.

use anyhow::Result;
use bstr::ByteSlice;

use super::{BuiltSolution, Worker, cases::small_inputs};
use crate::{
    compare,
    model::{Bytes, CaseResult, FailingTest, Verdict},
    run::{OpenCase, contents, sealed},
    spec::{Clues, Guess, Int, Tests, Width, last_that_holds, tidy},
};

/// Beyond these, the search would keep the report waiting.
const LARGEST_INPUT: Bytes = Bytes::mib(2);
const SLOWEST_MS: f64 = 300.0;
const OTHER_CASES: Bytes = Bytes::kib(16);
const LINES_SHOWN: usize = 30;

impl Worker<'_> {
    pub fn name_failing_test(
        self,
        solution: &BuiltSolution<'_>,
        case: &OpenCase<'_>,
        result: &mut CaseResult,
    ) -> Result<()> {
        let (Some(detail), Some(answer)) = (&mut result.detail, &case.answer) else {
            return Ok(());
        };
        let wrong_line = detail.diff.as_ref().map(|it| it.line as usize);
        let is_quick = result.cpu_ms < SLOWEST_MS && case.input.metadata()?.len() < LARGEST_INPUT.0;
        if !is_quick || wrong_line.is_none() && result.verdict != Verdict::Re {
            return Ok(());
        }
        let answer_lines = contents(answer)?.lines().count();
        let tests = (answer_lines > 1).then(|| tests_of(solution, case)).transpose()?.flatten();
        let Some(tests) = tests.filter(|it| (2..=answer_lines).contains(&it.count())) else {
            return Ok(());
        };

        // None where it crashes.
        let output_on = |range| -> Result<Option<Vec<u8>>> {
            let Some(input) = tests.input(range) else { return Ok(Some(Vec::new())) };
            let (ran, failure) =
                self.run(&solution.invocation(case.case), Some(&sealed(&input)?))?;
            failure.is_none().then(|| contents(&ran.output)).transpose()
        };
        let whole = output_on(0..tests.count())?;
        // What it prints for the tests that pass, and for those and one more.
        let (mut before, mut with_it, mut are_independent) = (Vec::new(), whole.clone(), true);
        let passed = last_that_holds((0, tests.count() as Int - 1), |count| {
            let output = output_on(0..count as usize)?;
            are_independent &=
                whole.as_ref().zip(output.as_ref()).is_none_or(|(whole, it)| whole.starts_with(it));
            let passes = |it: &Vec<u8>| wrong_line.is_none_or(|line| it.lines().count() < line);
            let has_passed = output.as_ref().is_some_and(passes);
            match output {
                Some(output) if has_passed => before = output,
                output => with_it = output,
            }
            anyhow::Ok(has_passed)
        })? as usize;
        let number = passed + 1;
        let Some(alone) = tests.input(passed..number).filter(|_| are_independent) else {
            return Ok(());
        };
        let among_others = with_it.as_ref().and_then(|it| it.strip_prefix(&before[..]));
        // A test's number may be part of its output, as in `Case #3`.
        let own = |output: &[u8]| {
            output
                .lines()
                .map(|it| it.rsplit_str(":").next().unwrap_or(it).to_vec())
                .collect::<Vec<_>>()
        };
        if passed > 0 && output_on(passed..number)?.as_deref().map(own) != among_others.map(own) {
            detail.hints.push(format!("test {number} ends otherwise when it is alone; look for something that is not reset between tests"));
        }
        let input = compare::head(&alone[..], LINES_SHOWN)?;
        detail.test = Some(FailingTest { number, of: tests.count(), input });
        Ok(())
    }
}

fn tests_of(solution: &BuiltSolution<'_>, case: &OpenCase<'_>) -> Result<Option<Tests>> {
    let (problem, input) = (solution.judge.problem, tidy(&contents(&case.input)?).into_bytes());
    let spec = match &problem.spec {
        Some(spec) => Some(spec.clone()),
        None => {
            let inputs = [small_inputs(problem, OTHER_CASES)?, vec![input.clone()]].concat();
            Guess::new(&inputs, &Clues::default()).spec(Width::Wide)
        }
    };
    Ok(spec.and_then(|spec| spec.tests(&input)))
}
