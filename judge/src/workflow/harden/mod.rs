//! `harden`: finds what a problem's cases let through, and proves each such hole with a valid input.
//!
//! The suspects are `mutants` of the reference, the `bounds` of the spec and the wrong submissions.
//! Those that no `stored` case catches go to the `search`, in which the `accepted` programs vouch for
//! each answer and are tested themselves. `save` keeps the fewest inputs that close the holes.
//! Mutants are first built `together`, which spares most of them a build of their own.

mod accepted;
mod bounds;
mod input;
mod mutants;
mod save;
mod search;
mod sources;
mod stored;
mod suspect;
mod together;

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Result, bail};

pub use self::save::Save;
use self::{
    accepted::Accepted,
    input::Input,
    mutants::Mutants,
    search::Search,
    sources::Sources,
    stored::Stored,
    suspect::{Catch, Suspect},
};
use super::{
    stress::{self, Inputs},
    targets::{NamedSolution, Target},
};
use crate::{
    cancel::split_cancelled,
    engine::{Prepared, Reference, Worker},
    event::Event,
    model::{
        Finding, Hole, HoleKind, Mode, ProblemResult, Proof, RESULTS_VERSION, Results, Severity,
    },
    problem::Problem,
    spec::Spec,
    text::count,
};

/// So much of a large input is kept in the results.
const START_OF_LARGE: usize = 1024;

pub struct Plan {
    pub seed: u64,
    /// Of each problem's search.
    pub duration: Duration,
    pub save: Option<Save>,
}

/// Emits every event but `Finished`, which is the caller's.
pub fn harden(worker: Worker<'_>, targets: Vec<Target>, plan: &Plan) -> Result<Results> {
    let mut results =
        Results { version: RESULTS_VERSION, command: Mode::Harden, ..Results::default() };
    let has_several = targets.len() > 1;
    for Target { name, root, problem, solutions } in targets {
        let save = plan
            .save
            .as_ref()
            .map(|it| if has_several { it.for_one_of_several(&name) } else { it.clone() });
        let path = root.display().to_string();
        let mut result = ProblemResult { problem: name, path, ..ProblemResult::default() };
        let hardened = problem.and_then(|problem| {
            save.iter().try_for_each(|save| save.require_possible(&problem))?;
            let prepared = worker.prepare(problem, &|_| true)?;
            harden_one(worker, &prepared, &solutions, &Plan { save, ..*plan }, &mut result)
        });
        if let Err(error) = split_cancelled(hardened)? {
            result.findings.push(Finding::new("harden", Severity::Broken, format!("{error:#}")));
        }
        worker.engine.end_progress();
        worker.engine.emit(Event::Problem(&result))?;
        results.problems.push(result);
    }
    Ok(results)
}

fn harden_one(
    worker: Worker<'_>,
    Prepared { problem, cases, broken }: &Prepared,
    solutions: &[NamedSolution],
    plan: &Plan,
    result: &mut ProblemResult,
) -> Result<()> {
    if let Some(cause) = broken.as_ref().or(cases.findings.first().map(|it| &it.message)) {
        bail!("{cause}");
    }
    result.cases = cases.list.len();
    let (spec, is_unchecked) = (spec_of(worker, problem)?, !worker.can_validate(problem)?);
    let mut stored = Stored::judge(worker, problem, cases, solutions)?;
    result.findings.append(&mut stored.notes);
    let solution = stored.accepted[0].solution.clone();

    let Mutants { caught, others: mut suspects } = mutants::build(worker, &stored)?;
    let mutants = caught.len() + suspects.len();
    if let Some(spec) = spec.as_ref().filter(|_| !is_unchecked) {
        suspects.extend(bounds::all(worker, problem, spec, &stored.inputs)?);
    }
    let catches = stored.catch(worker, &suspects)?;
    let caught = (caught.iter().map(|(it, catch)| (it, catch.clone())))
        .chain(suspects.iter().zip(&catches).filter_map(|(it, catch)| Some((it, catch.clone()?))));
    let spare =
        if mutants > 0 { stored.spare(worker, &mut caught.collect::<Vec<_>>())? } else { None };
    let uncaught = suspects.into_iter().zip(catches).filter(|(_, catch)| catch.is_none());
    let uncaught = uncaught.map(|(it, _)| it).chain(stored.uncaught).collect();

    let mut accepted = stored.accepted;
    // Sanitizers do not work on every machine.
    if let Some(request) = accepted::sanitized(worker, &solution)?
        && let Ok(sanitized) = split_cancelled(worker.solution(problem, request))?
    {
        worker.announce("running the reference with sanitizers");
        let sanitized = Accepted::new(sanitized, true, &[]);
        worker.map(&stored.inputs, |worker, input| sanitized.agrees_on(worker, input))?;
        accepted.push(sanitized);
    }
    // To `stress` the spec is a stated one, so that it neither widens a guess nor turns to the generators.
    let stated = Problem { spec: spec.clone(), generators: Vec::new(), ..problem.clone() };
    let stress = stress::Plan {
        solution: solution.request.clone(),
        brute_force: None,
        bounds: Vec::new(),
        seed: plan.seed,
        runs: None,
        duration: None,
        needs_answer: false,
    };
    let inputs = Inputs::new(worker, &stated, &stress)?;
    let sources = Sources {
        problem,
        spec: spec.as_ref().map(|it| (it, inputs)),
        is_unchecked,
        seed: plan.seed,
    };
    let reference = Reference { solution, is_brute_force: false };
    let mut search = Search::new(&sources, &reference, &accepted, &stored.inputs, uncaught)?;
    search.run(worker, plan.duration)?;

    let mut open = search.take_reached_in_doubt(worker)?;
    for (slow, catch) in accepted
        .iter()
        .map(|it| it.slowness(worker))
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
    {
        match search.all_agree_on(worker, &catch.input)? {
            true => search.caught.push((slow, catch)),
            false => open.push((slow, catch)),
        }
    }
    open.extend(accepted.iter().filter_map(Accepted::failure));
    result.findings.extend(account(&search, &reference, mutants, plan));
    result.findings.extend(spare);
    let guess = spec.as_ref().filter(|_| problem.spec.is_none() && !search.caught.is_empty());
    result.findings.extend(guess.map(|it| describe_guess(it, is_unchecked)));

    let saved = plan.save.as_ref().map(|save| save.save(worker, problem, &search.caught));
    let saved = saved.map(split_cancelled).transpose()?;
    let names = saved.iter().flatten().flat_map(|it| &it.names).cloned().map(Some);
    let closed = search.caught.iter().zip(names.chain(std::iter::repeat(None)));
    let proved = closed.chain(open.iter().zip(std::iter::repeat(None)));
    result.holes =
        with_proofs(problem, proved.map(|((it, catch), name)| (it, catch, name)).collect())?;
    let unproved = search.uncaught.into_iter().map(|it| it.hole);
    result.holes.extend(unproved.filter(|it| it.kind == HoleKind::WrongSubmission));
    if !result.holes.is_empty() {
        let message = format!("the cases have {}", count(result.holes.len(), "hole"));
        result.findings.push(Finding::new("holes", Severity::Failed, message));
    }
    let saved = saved.transpose().map_err(|error| error.context("nothing was saved"))?;
    result.findings.extend(saved.and_then(|it| it.note));
    Ok(())
}

/// The problem's own, or a guess. With generators, it can do without.
fn spec_of(worker: Worker<'_>, problem: &Problem) -> Result<Option<Spec>> {
    let trusts_generators = !problem.generators.is_empty() && !worker.can_validate(problem)?;
    match split_cancelled(worker.spec_of(problem))? {
        Ok(spec) => Ok((!trusts_generators).then_some(spec)),
        Err(_) if !problem.generators.is_empty() => Ok(None),
        Err(error) => Err(error),
    }
}

/// What was tried, and what could not be.
fn account(
    search: &Search<'_, '_>,
    reference: &Reference<'_>,
    mutants: usize,
    plan: &Plan,
) -> Vec<Finding> {
    let is_mutant = |it: &&Suspect<'_>| it.hole.kind == HoleKind::Mutant;
    let holes = search.caught.iter().map(|it| &it.0).filter(is_mutant).count();
    let (alike, name) = (search.uncaught.iter().filter(is_mutant).count(), reference.name());
    let mutants = match mutants {
        0 => {
            format!(
                "none were made of {name}; there are rules for one file of C, C++, Rust, Python or Java"
            )
        }
        _ => format!(
            "{mutants} of {name}: the cases catch {}, other inputs catch {holes}, and no input told {alike} apart",
            mutants - holes - alike
        ),
    };
    let mut inputs = format!("{} tried (seed {})", search.tried, plan.seed);
    if search.doubted > 0 {
        inputs +=
            &format!("; {} prove nothing, since an accepted program failed there", search.doubted);
    }
    if let (invalid, Some(cause)) = &search.invalid {
        inputs += &format!("; {invalid} more were not valid, such as: {cause:.160}");
    }
    // A search that tried nothing says nothing of the cases.
    let severity =
        if search.tried == 0 && search.invalid.0 > 0 { Severity::Broken } else { Severity::Note };
    vec![Finding::new("mutants", Severity::Note, mutants), Finding::new("inputs", severity, inputs)]
}

fn describe_guess(guess: &Spec, is_unchecked: bool) -> Finding {
    let message = match is_unchecked {
        true => {
            "the inputs rest on this guess, and no validator has checked them; `judge spec --write` stores it to be edited"
        }
        false => "the inputs were drawn from this guess, and the validator accepts them",
    };
    Finding::new("spec", Severity::Note, format!("{message}\n{}", guess.text()))
}

/// The gravest first. A large input that is not a case is written to a temporary folder.
fn with_proofs(
    problem: &Problem,
    mut proved: Vec<(&Suspect<'_>, &Catch, Option<String>)>,
) -> Result<Vec<Hole>> {
    proved.sort_by_key(|(suspect, catch, _)| (suspect.hole.kind, catch.input.size()));
    let (mut proofs, mut folder) = (Vec::<(&Arc<Input>, Proof)>::new(), None::<PathBuf>);
    let mut holes = Vec::new();
    for (suspect, Catch { input, result }, saved_as) in proved {
        let mut proof = proofs.iter().find(|it| Arc::ptr_eq(it.0, input)).map(|it| it.1.clone());
        if proof.is_none() {
            let (number, bytes) = (proofs.len() + 1, input.bytes(problem.raw_data)?);
            let mut file = input.is_large().then(|| input.case.input.clone());
            if let Some(file) = file.as_mut().filter(|_| input.made.is_some()) {
                let new =
                    || anyhow::Ok(tempfile::Builder::new().prefix("holes-").tempdir()?.keep());
                *file = folder
                    .insert(folder.clone().map_or_else(new, Ok)?)
                    .join(format!("{number}.in"));
                fs::write(&file, &bytes)?;
            }
            let shown = &bytes[..if file.is_some() { START_OF_LARGE } else { bytes.len() }];
            let (text, file) = (
                String::from_utf8_lossy(shown).into_owned(),
                file.map(|it| it.display().to_string()),
            );
            proof = Some(Proof { number, bytes: bytes.len() as u64, text, file });
            proofs.extend(proof.clone().map(|it| (input, it)));
        }
        holes.push(Hole { input: proof, result: result.clone(), saved_as, ..suspect.hole.clone() });
    }
    Ok(holes)
}

/// [`Worker::map`], with a progress bar.
fn map_with_progress<'t, T: Sync, U: Send>(
    worker: Worker<'_>,
    work: &str,
    items: &'t [T],
    each: impl Fn(Worker<'_>, &'t T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    worker.engine.emit(Event::Planned { cases: items.len() })?;
    worker.map(items, |worker, item| {
        each(worker, item).and_then(|done| advance(worker, work).map(|()| done))
    })
}

fn advance(worker: Worker<'_>, work: &str) -> Result<()> {
    worker.engine.emit(Event::Case { problem: work, solution: "", result: None })
}
