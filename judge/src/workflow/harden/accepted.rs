//! The programs that should be right on every valid input: the accepted submissions, and the reference
//! with and without sanitizers. What goes wrong with one is a hole too.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Result;

use super::{
    input::Input,
    suspect::{Catch, Suspect, Test, cpu_time},
};
use crate::{
    build::BuildRequest,
    engine::{BuiltSolution, Worker},
    model::{CaseResult, HoleKind, Verdict, format_duration},
    sync::locked,
};

/// A run is much slower than another if it takes this many times as long, and this much longer.
const MUCH_SLOWER: (u32, Duration) = (3, Duration::from_millis(100));

/// The C++ library's debug mode makes a heap or a binary search linear, so large inputs would go unchecked.
const QUICK_CPP_CHECKS: &[&str] = &["-O1", "-U_GLIBCXX_DEBUG", "-D_GLIBCXX_ASSERTIONS"];

/// How the reference is built with sanitizers, if its language has them.
pub fn sanitized(
    worker: Worker<'_>,
    reference: &BuiltSolution<'_>,
) -> Result<Option<BuildRequest>> {
    let (builder, request) = (&worker.engine.builder, &reference.request);
    let languages = builder.languages(None)?;
    let is_cpp =
        builder.language_of(&request.source, &languages)?.is_some_and(|it| it.key == "cpp");
    let flags = if is_cpp { QUICK_CPP_CHECKS } else { &[] };
    Ok(reference.program.can_sanitize.then(|| BuildRequest {
        sanitize: true,
        flags,
        ..request.clone()
    }))
}

pub struct Accepted<'p> {
    pub solution: BuiltSolution<'p>,
    is_reference: bool,
    /// Its most on a stored case.
    stored_time: Duration,
    slowest: Mutex<Option<(Arc<Input>, CaseResult)>>,
    /// The one with the smallest input.
    failure: Mutex<Option<(usize, Catch)>>,
    /// With sanitizers, it is not run on an input of this size or more.
    too_large: AtomicUsize,
}

impl<'p> Accepted<'p> {
    pub fn new(solution: BuiltSolution<'p>, is_reference: bool, stored: &[CaseResult]) -> Self {
        let stored_time = stored.iter().map(cpu_time).max().unwrap_or_default();
        let (slowest, failure, too_large) = (None.into(), None.into(), usize::MAX.into());
        Self { solution, is_reference, stored_time, slowest, failure, too_large }
    }

    /// Whether it leaves no doubt about the input and its answer. To be slow is no such doubt.
    pub fn agrees_on(&self, worker: Worker<'_>, input: &Arc<Input>) -> Result<bool> {
        if input.size() >= self.too_large.load(Relaxed) {
            return Ok(true);
        }
        let is_sanitized = self.solution.program.sanitized;
        let result = input.judge(worker, &self.solution)?;
        // Its like would time out too.
        if is_sanitized && result.verdict == Verdict::Tle && input.is_large() {
            self.too_large.fetch_min(input.size() / 2, Relaxed);
            return Ok(true);
        }
        let fails = match result.verdict {
            Verdict::Tle => false,
            // The sanitizers' own memory is no fault of the program's.
            Verdict::Mle if is_sanitized => false,
            _ => result.failed(),
        };
        // What goes wrong there may well be the guess's fault.
        if input.made.as_ref().is_some_and(|it| it.rests_on_guess) {
            return Ok(!result.failed());
        }
        if fails {
            let (size, mut failure) = (input.size(), locked(&self.failure));
            if failure.as_ref().is_none_or(|(least, _)| size < *least) {
                *failure = Some((size, Catch { input: input.clone(), result: Some(result) }));
            }
        } else if !is_sanitized {
            let mut slowest = locked(&self.slowest);
            if slowest.as_ref().is_none_or(|(_, it)| it.cpu_ms < result.cpu_ms) {
                *slowest = Some((input.clone(), result));
            }
        }
        Ok(!fails)
    }

    pub fn slowest_input(&self) -> Option<Arc<Input>> {
        locked(&self.slowest).as_ref().map(|(input, _)| input.clone())
    }

    pub fn failure(&self) -> Option<(Suspect<'p>, Catch)> {
        let (catch, name) = (locked(&self.failure).clone()?.1, &self.solution.program.name);
        let (kind, message) = match catch.result.as_ref()?.verdict {
            Verdict::Re if self.solution.program.sanitized => {
                (HoleKind::Reference, format!("the sanitizers stop the reference {name}"))
            }
            _ if self.is_reference => (HoleKind::Reference, format!("the reference {name} fails")),
            Verdict::Wa | Verdict::Pe => {
                (HoleKind::Disagreement, format!("the accepted {name} and the reference disagree"))
            }
            _ => (HoleKind::Disagreement, format!("the accepted {name} fails")),
        };
        let input = match catch.input.made {
            Some(_) => "a valid input".to_owned(),
            None => format!("the case {}", catch.input.case.name),
        };
        let message = format!("{message} on {input}");
        Some((Suspect::of_program(kind, message, self.solution.clone()), catch))
    }

    /// Its slowest input, if that is much slower than any stored case, and is so a second time.
    pub fn slowness(&self, worker: Worker<'_>) -> Result<Option<(Suspect<'p>, Catch)>> {
        let much = (self.stored_time * MUCH_SLOWER.0).max(self.stored_time + MUCH_SLOWER.1);
        let slowest = locked(&self.slowest).clone().filter(|(_, it)| cpu_time(it) > much);
        let Some((input, _)) = slowest else { return Ok(None) };
        let result = input.judge(worker, &self.solution)?;
        let time = cpu_time(&result);
        let message = format!(
            "the accepted {} takes at most {} on the cases, and {}{} on this input",
            self.solution.program.name,
            format_duration(self.stored_time),
            if result.killed { "more than " } else { "" },
            format_duration(time)
        );
        let slow = Suspect {
            // Another input will do if it is about as slow.
            test: Test::TakesOver(self.solution.clone(), time * 3 / 4),
            ..Suspect::of_program(HoleKind::Slow, message, self.solution.clone())
        };
        Ok((time > much).then_some((slow, Catch { input, result: Some(result) })))
    }
}
