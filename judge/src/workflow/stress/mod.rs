//! `stress`: looks for an input that a solution fails on, and makes it as small as it can be.
//!
//! Rounds are numbered, each round's input depends only on the seed and its number, and the lowest
//! round that fails is the one reported. So the result does not depend on how many run at once.

mod probe;
mod shrink;

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, bail, ensure};

use self::probe::{Bench, Failure, Probed};
use super::inputs::contents;
use crate::{
    build::{Order, Program},
    engine::{Engine, Worker, locked},
    model::CaseResult,
    problem::Problem,
    run::Invocation,
    sandbox::Cancelled,
    text::{self, count},
};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

pub struct Plan {
    pub solution: Order,
    /// The reference is the user's, and need not meet the problem's time limit.
    pub reference_may_be_slow: bool,
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
}

pub struct Outcome {
    pub runs: usize,
    pub elapsed: Duration,
    pub counterexample: Option<Counterexample>,
    pub notes: Vec<String>,
}

pub struct Counterexample {
    /// With `--seed`, this finds it again.
    pub seed: u64,
    /// False when the generator ignores its seed.
    pub is_repeatable: bool,
    pub input: Vec<u8>,
    /// None when no reference gave one.
    pub answer: Option<Vec<u8>>,
    /// The size of the input before shrinking.
    pub found_bytes: usize,
    pub result: CaseResult,
}

/// Inputs come from the problem's generators if it has any, else from its spec.
pub fn stress(engine: &Engine, problem: Problem, plan: &Plan) -> Result<Outcome> {
    ensure!(
        problem.spec.is_some() || !problem.generators.is_empty(),
        "{} has no input spec to draw inputs from; describe the input under `input` in problem.toml, or pass --generator",
        problem.root.display()
    );
    ensure!(
        problem.reference.is_some() || problem.judges().next().is_some(),
        "{} has no reference and no checker to tell a wrong answer by; pass --reference with a slow but sure solution",
        problem.root.display()
    );

    let sources = problem.helpers().chain(&problem.generators).chain(&problem.reference);
    engine.build_all(
        sources.map(|source| Order::plain(source, &problem)).chain([plan.solution.clone()]),
    )?;
    let prepared = engine.prepare(problem, &|_| false)?.sound()?;
    let problem = &prepared.problem;
    let mut worker = engine.worker();
    let bench = Bench::new(&mut worker, &prepared, plan)?;
    let generators =
        problem.generators.iter().map(|source| worker.build_for(problem, "generator", source));
    let generators = generators.collect::<Result<Vec<_>>>()?;
    drop(worker);

    let began = Instant::now();
    let search = Search {
        bench: &bench,
        generators: &generators,
        plan,
        began,
        first_failure: AtomicUsize::new(usize::MAX),
        first_input: OnceLock::new(),
        has_varied: AtomicBool::new(false),
        state: Mutex::default(),
    };
    engine.count_up(plan.runs.unwrap_or(usize::MAX), |worker, round| search.play(worker, round))?;
    let State { runs, found, invalid, .. } = std::mem::take(&mut *locked(&search.state));
    let (elapsed, mut notes) = (began.elapsed(), bench.notes());

    let Some((round, found)) = found else {
        if let Some((seed, objection)) = invalid.filter(|_| !generators.is_empty()) {
            bail!(
                "the only failures were on inputs that are not valid; with seed {seed}, the generator made this mistake: {objection}"
            );
        }
        if runs > 10 && !search.has_varied.load(Ordering::Relaxed) && !generators.is_empty() {
            notes.push(
                "the generator printed the same input every time; seed it with its first argument"
                    .to_owned(),
            );
        }
        return Ok(Outcome { runs, elapsed, counterexample: None, notes });
    };
    let found = found?;
    let found_bytes = found.input.len();
    let is_repeatable =
        generators.is_empty() || search.input(&mut engine.worker(), round)? == found.input;
    notes.extend((!is_repeatable).then(|| "the generator ignores the seed in its first argument, so --seed will not find this again".to_owned()));
    let Failure { input, answer, result, .. } = shrink::shrink(engine, &bench, found, &mut notes)?;
    let seed = if generators.is_empty() { plan.seed } else { search.seed_of(round) };
    let counterexample = Counterexample { seed, is_repeatable, input, answer, found_bytes, result };
    Ok(Outcome { runs: round + 1, elapsed, counterexample: Some(counterexample), notes })
}

struct Search<'a> {
    bench: &'a Bench<'a>,
    generators: &'a [Arc<Program>],
    plan: &'a Plan,
    began: Instant,
    first_failure: AtomicUsize,
    first_input: OnceLock<Vec<u8>>,
    has_varied: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    runs: usize,
    /// The lowest round that failed. The error is a failure of the reference or of a generator.
    found: Option<(usize, Result<Failure>)>,
    /// The seed of a failing input that was not valid, and why it was not.
    invalid: Option<(u64, String)>,
    shown: Duration,
}

impl Search<'_> {
    /// Returns whether later rounds are still wanted.
    fn play(&self, worker: &mut Worker<'_>, round: usize) -> Result<bool> {
        let is_late = || round > self.first_failure.load(Ordering::Relaxed);
        if is_late() || self.plan.duration.is_some_and(|duration| self.began.elapsed() > duration) {
            return Ok(false);
        }
        let probed = self
            .input(worker, round)
            .and_then(|input| self.bench.probe(worker, input, None, &is_late));
        let mut state = locked(&self.state);
        state.runs += 1;
        let failure = match probed {
            Err(error) if error.is::<Cancelled>() => {
                return if is_late() { Ok(false) } else { Err(error) };
            }
            Err(error) => Some(Err(error)),
            Ok(Probed::Failed(failure)) => Some(Ok(*failure)),
            Ok(Probed::Invalid(objection)) => {
                state.invalid.get_or_insert((self.seed_of(round), objection));
                None
            }
            Ok(Probed::Passed) => None,
        };
        if let Some(failure) =
            failure.filter(|_| self.first_failure.fetch_min(round, Ordering::Relaxed) > round)
        {
            state.found = Some((round, failure));
        }
        let elapsed = self.began.elapsed();
        if elapsed > state.shown + PROGRESS_EVERY {
            state.shown = elapsed;
            let (rounds, rate) =
                (count(state.runs, "round"), state.runs as f64 / elapsed.as_secs_f64());
            worker
                .engine()
                .announce(&format!("{rounds} in {} s, {rate:.0} a second", elapsed.as_secs()));
        }
        Ok(true)
    }

    fn seed_of(&self, round: usize) -> u64 {
        self.plan.seed.wrapping_add(round as u64)
    }

    fn input(&self, worker: &mut Worker<'_>, round: usize) -> Result<Vec<u8>> {
        let problem = &self.bench.prepared.problem;
        if let (Some(spec), []) = (&problem.spec, self.generators) {
            return spec.stress_input(self.plan.seed, round as u64);
        }
        let seed = self.seed_of(round);
        let generator = &self.generators[(seed % self.generators.len() as u64) as usize];
        let output = worker.output_of(
            &Invocation::new(generator, problem.helper_limits).with_args([seed.to_string()]),
            None,
        )?;
        let input = contents(&output.map_err(|fault| {
            anyhow!("the generator {} failed with seed {seed}: {fault}", generator.name)
        })?)?;
        if *self.first_input.get_or_init(|| input.clone()) != input {
            self.has_varied.store(true, Ordering::Relaxed);
        }
        Ok(if problem.raw_data { input } else { self.bench.validation.tidy(text::clean(&input)) })
    }
}
