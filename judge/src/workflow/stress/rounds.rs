//! The search among inputs that are made up.
//!
//! A round's input depends only on the seed and the round's number, and the lowest round that fails
//! is the one reported. So the result does not depend on how many run at once.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};

use super::{
    Origin, Plan,
    context::{Failure, Probed, StressContext, Unanswered},
    reach::Scale,
};
use crate::{cache::Key, engine::Worker, model::Bytes, sync::locked, text::count};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// Inputs are validated before they are tried until this many have been valid, and none has not.
const VALID_ENOUGH: usize = 8;
/// Of the inputs this small that the brute force is not asked about, only one in so many is tried.
const SMALL_VALUES: u64 = 100;
const UNANSWERED_ONE_IN: usize = 7;

pub struct Rounds<'a> {
    context: &'a StressContext<'a>,
    plan: &'a Plan,
    /// The time of earlier searches, which leaves out the shrinking between them.
    elapsed: Duration,
    /// Only inputs of at most this risk are tried.
    pub most_risk: Option<f64>,
    tally: Mutex<Tally>,
}

/// The rounds in which the output was really checked.
#[derive(Clone, Copy, Default)]
pub struct Compared {
    pub rounds: usize,
    pub largest: Bytes,
    /// The solution's most.
    pub cpu: Duration,
    pub memory: Bytes,
    scale: Scale,
}

#[derive(Default)]
struct Tally {
    runs: usize,
    skipped: usize,
    /// Among the runs: dead ends, and inputs of too much risk.
    untried: usize,
    /// By the number of values in the input, with how many answers were not believed there.
    by_size: BTreeMap<u64, (Compared, usize)>,
    valid: usize,
    invalid: usize,
    first_invalid: Option<String>,
    /// The least input that the brute force failed on, and how.
    least_failure: Option<(Scale, String)>,
    first_input: Option<Key>,
    has_varied: bool,
    shown: Duration,
}

impl Compared {
    fn and(self, other: Self) -> Self {
        let (rounds, largest) = (self.rounds + other.rounds, self.largest.max(other.largest));
        let (cpu, memory) = (self.cpu.max(other.cpu), self.memory.max(other.memory));
        Self { rounds, largest, cpu, memory, scale: self.scale.greatest(other.scale) }
    }
}

impl<'a> Rounds<'a> {
    pub fn new(context: &'a StressContext<'a>, plan: &'a Plan) -> Self {
        Self { context, plan, elapsed: Duration::ZERO, most_risk: None, tally: Mutex::default() }
    }

    /// The first failure among these rounds, until the plan's rounds or its time are used up.
    pub fn search(
        &mut self,
        worker: Worker<'_>,
        Range { start, end }: Range<usize>,
    ) -> Result<Option<(usize, Failure)>> {
        let began = Instant::now();
        let found = worker.first_in_order(end.saturating_sub(start), |worker, index| {
            let (round, skipped) = (start + index, locked(&self.tally).skipped);
            let elapsed = self.elapsed + began.elapsed();
            let is_over = self.plan.runs.is_some_and(|runs| round >= runs + skipped)
                || self.plan.duration.is_some_and(|it| round > 0 && elapsed > it);
            Ok(if is_over { Some(None) } else { self.play(worker, round, elapsed)?.map(Some) })
        })?;
        self.elapsed += began.elapsed();
        Ok(found.and_then(|(index, failure)| Some((start + index, failure?))))
    }

    fn play(&self, worker: Worker<'_>, round: usize, elapsed: Duration) -> Result<Option<Failure>> {
        let context = self.context;
        let is_too_risky = |input: &[u8]| {
            let is_over = |most| context.inputs.risk(input).is_some_and(|it| it.amount > most);
            self.most_risk.is_some_and(is_over)
        };
        let input = match context.inputs.make(worker, round) {
            Ok(input) if !is_too_risky(&input) => input,
            // A guess may have dead ends, which are no fault of the user's.
            Err(error) if !context.inputs.is_guessed() => return Err(error),
            _ => {
                let mut tally = locked(&self.tally);
                (tally.runs, tally.untried) = (tally.runs + 1, tally.untried + 1);
                return Ok(None);
            }
        };
        let scale = Scale::of(&input);
        let patience = locked(&context.reach).patience(
            scale,
            elapsed * worker.jobs() as u32,
            context.longest_wait(),
        );
        if patience.is_none()
            && scale.values() < SMALL_VALUES
            && !round.is_multiple_of(UNANSWERED_ONE_IN)
        {
            locked(&self.tally).skipped += 1;
            return Ok(None);
        }

        let validates_first = {
            let tally = locked(&self.tally);
            tally.valid < VALID_ENOUGH || tally.invalid > 0
        };
        let validate = || worker.validate_bytes(context.problem, &input);
        let probed = match validates_first.then(validate).transpose()?.flatten() {
            Some(cause) => Probed::Invalid(cause),
            None => context.probe(worker, &context.solution, &input, scale, patience)?,
        };
        let probed = match (probed, &context.sanitized) {
            (passed @ Probed::Passed(_), Some(sanitized)) => {
                match context.probe(worker, sanitized, &input, scale, None)? {
                    failed @ Probed::Failed(_) => failed,
                    _ => passed,
                }
            }
            (probed, _) => probed,
        };

        let mut tally = locked(&self.tally);
        tally.runs += 1;
        tally.valid += usize::from(!matches!(probed, Probed::Invalid(_)));
        if context.inputs.is_as_generated(round) && !tally.has_varied {
            let hash = Key::of_bytes(&input);
            tally.has_varied = *tally.first_input.get_or_insert(hash) != hash;
        }
        if elapsed > tally.shown + PROGRESS_EVERY {
            tally.shown = elapsed;
            let (rounds, rate) =
                (count(tally.runs, "round"), tally.runs as f64 / elapsed.as_secs_f64());
            worker.announce(&format!("{rounds} in {} s, {rate:.0} a second", elapsed.as_secs()));
        }
        let (compared, disbelieved) = tally.by_size.entry(scale.values()).or_default();
        match probed {
            Probed::Failed(failure) => return Ok(Some(*failure)),
            Probed::Passed(result) => {
                let (cpu, memory) = (
                    Duration::from_secs_f64(result.cpu_ms / 1000.0),
                    Bytes::kib(result.memory_kib),
                );
                *compared = compared.and(Compared {
                    rounds: 1,
                    largest: Bytes(input.len() as u64),
                    cpu,
                    memory,
                    scale,
                });
            }
            Probed::Invalid(cause) => {
                tally.invalid += 1;
                let seed =
                    context.inputs.generator_seed(round).map(|seed| format!("with seed {seed}, "));
                tally.first_invalid.get_or_insert(seed.unwrap_or_default() + &cause);
            }
            Probed::Unanswered(why) => {
                *disbelieved += usize::from(matches!(why, Unanswered::Disbelieved(_)));
                if let Unanswered::Crashed(how) | Unanswered::Disbelieved(how) = why
                    && tally.least_failure.as_ref().is_none_or(|(least, _)| scale < *least)
                {
                    tally.least_failure = Some((scale, how));
                }
            }
        }
        Ok(None)
    }

    pub fn origin(&self, worker: Worker<'_>, round: usize, input: &[u8]) -> Origin {
        match self.context.inputs.generator_seed(round) {
            Some(_)
                if self.context.inputs.make(worker, round).is_ok_and(|again| again != input) =>
            {
                Origin::Chance
            }
            seed => Origin::Seed(seed.unwrap_or(self.plan.seed)),
        }
    }

    /// The rounds and the time that the search took, if it `ended_at` a counterexample or not, and what it compared.
    pub fn effort(&self, ended_at: Option<usize>) -> (usize, Duration, Compared) {
        let tally = locked(&self.tally);
        // Among sizes at which the brute force is mostly not believed, it agrees only by chance.
        let (mut balance, mut worst, mut end) = (0, 0, u64::MAX);
        for (&values, (compared, disbelieved)) in tally.by_size.iter().rev() {
            balance += *disbelieved as isize - compared.rounds as isize;
            if balance > worst {
                (worst, end) = (balance, values);
            }
        }
        let reach = locked(&self.context.reach);
        let believed =
            tally.by_size.range(..end).map(|(_, it)| it.0).filter(|it| !reach.is_beyond(it.scale));
        let runs =
            ended_at.map_or(tally.runs, |end| end.saturating_sub(tally.skipped).max(end.min(1)));
        (runs, self.elapsed, believed.fold(Compared::default(), Compared::and))
    }

    /// What a search that found nothing could not have found. It fails if it compared nothing.
    pub fn account(&self, compared: &Compared) -> Result<Vec<String>> {
        let (StressContext { inputs, solution, reference, checks_answers, .. }, tally) =
            (self.context, locked(&self.tally));
        let mut notes = Vec::new();
        if let Some(cause) = &tally.first_invalid {
            notes.push(format!(
                "{} of {} were not valid: {cause}",
                tally.invalid,
                count(tally.runs, "input")
            ));
        }
        let unanswered =
            tally.runs + tally.skipped - tally.untried - tally.invalid - compared.rounds;
        if let Some(reference) = self.context.brute_force().filter(|_| unanswered > 0) {
            let names = inputs.spec().into_iter().flat_map(|spec| spec.first_names());
            let reached: Vec<_> = names
                .zip(compared.scale.first_numbers())
                .map(|(name, most)| format!("{name} = {most}"))
                .collect();
            let mut note = format!("the reference {} ", reference.name());
            note += &match compared.rounds {
                0 => "was too slow or failed on every input".to_owned(),
                _ if reached.is_empty() => format!("reached inputs of {}", compared.largest),
                _ => format!("reached {}", reached.join(", ")),
            };
            if compared.rounds > 0 {
                note += "; where it was too slow or failed, ";
                note += if self.context.needs_answer() {
                    "nothing was checked"
                } else {
                    "only crashes and limits were checked"
                };
            }
            note.extend(
                tally.least_failure.iter().map(|(_, how)| format!("\nIts first failure: {how}")),
            );
            notes.push(note);
        }
        if compared.rounds == 0 {
            bail!(
                "no round was compared, so nothing is known of the solution\n{}",
                notes.join("\n")
            );
        }
        if !checks_answers {
            notes.push("answers were not checked, only crashes and limits; to check them, name a slow but sure solution as the reference".to_owned());
        }
        if inputs.rest_on_guess() {
            notes.push("the guess knows only the cases, so try the statement's own bounds too: --where '1 <= N <= 100000'".to_owned());
        }
        if tally.runs > 10 && tally.first_input.is_some() && !tally.has_varied {
            notes.push(
                "the generator printed the same input every time; seed it with its first argument"
                    .to_owned(),
            );
        }
        if let Some(twin) = reference
            .as_ref()
            .filter(|it| it.solution.program.identity == solution.program.identity)
        {
            notes.push(format!(
                "the reference {} is the very same program, so no wrong answer can be found; pass --reference",
                twin.name()
            ));
        }
        Ok(notes)
    }
}
