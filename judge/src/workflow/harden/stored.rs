//! What the stored cases catch.

use std::{cmp::Reverse, collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};

use super::{
    accepted::Accepted,
    input::Input,
    mutants,
    suspect::{Catch, Suspect, cpu_time, keep_fewest},
};
use crate::{
    build::BuildRequest,
    engine::{BatchOptions, CaseSet, SolutionRequest, Worker},
    event::Event,
    model::{Finding, HoleKind, Severity, SolutionResult},
    problem::{Problem, is_sample},
    text::{count, some_of},
    workflow::targets::NamedSolution,
};

/// The order of the cases is learnt anew after each so many suspects.
const SUSPECTS_AT_ONCE: usize = 16;
/// A case that is some program's slowest is of use if it takes this long.
const TELLING_TIME: Duration = Duration::from_millis(100);

const QUICK_TOGETHER: Duration = Duration::from_millis(250);
/// About what it takes to start the global variables of a group of mutants.
const LEAST_RUN: Duration = Duration::from_millis(20);

/// The problem's own solutions, as they did on its cases.
pub struct Stored<'p> {
    pub inputs: Vec<Arc<Input>>,
    /// The reference first.
    pub accepted: Vec<Accepted<'p>>,
    /// The wrong submissions that pass.
    pub uncaught: Vec<Suspect<'p>>,
    /// Samples, and cases that catch a wrong submission or are slow.
    useful: Vec<Arc<Input>>,
    pub notes: Vec<Finding>,
}

pub fn passes(cases: usize) -> String {
    if cases == 1 { "passes the only case".to_owned() } else { format!("passes all {cases} cases") }
}

impl<'p> Stored<'p> {
    pub fn judge(
        worker: Worker<'_>,
        problem: &'p Problem,
        set: &CaseSet,
        solutions: &[NamedSolution],
    ) -> Result<Self> {
        let request = |solution: &NamedSolution| SolutionRequest {
            problem,
            cases: Ok(set),
            name: solution.name.clone(),
            build: BuildRequest::plain(&solution.source, problem),
            label: solution.label.clone(),
            rerun: Vec::new(),
        };
        let requests: Vec<_> = solutions.iter().map(request).collect();
        worker.build_all(requests.iter().map(|it| it.build.clone()))?;
        worker.announce(&format!("judging the solutions of {}", problem.name));
        let results =
            worker.judge_all(&requests, BatchOptions { reuse: true, ..BatchOptions::default() })?;
        let (right, wrong): (Vec<_>, Vec<_>) = (requests.iter().zip(&results))
            .partition(|(request, _)| request.label.as_ref().is_none_or(|it| it.must_pass()));
        let (mut right, left_out): (Vec<_>, Vec<_>) = right.into_iter().partition(|it| it.1.ok);
        let reference = choose_reference(worker, problem, &right)?;
        right[..=reference].rotate_right(1);

        let time_of = |name: &str| right[0].1.cases.iter().find(|it| it.name == name).map(cpu_time);
        let inputs: Vec<_> = (set.list.iter())
            .map(|case| Input::new(case.clone(), None, time_of(&case.name).unwrap_or_default()))
            .collect();
        let slowest = right.iter().filter_map(|it| it.1.cases.iter().max_by_key(|it| cpu_time(it)));
        let telling: Vec<_> = (slowest.filter(|it| cpu_time(it) > TELLING_TIME))
            .chain(wrong.iter().filter_map(|it| it.1.first_failure()))
            .map(|it| &it.name)
            .collect();
        let is_useful =
            |it: &&Arc<Input>| is_sample(&it.case.name) || telling.contains(&&it.case.name);
        let useful = inputs.iter().filter(is_useful).cloned().collect();

        let (mut accepted, mut uncaught) = (Vec::new(), Vec::new());
        for (request, result) in right {
            let solution = worker.solution(problem, request.build.clone())?;
            accepted.push(Accepted::new(solution, accepted.is_empty(), &result.cases));
        }
        let gets_through = |it: &SolutionResult| {
            !it.ok && it.cases.len() == inputs.len() && it.first_failure().is_none()
        };
        for (request, result) in wrong.into_iter().filter(|it| gets_through(it.1)) {
            let label = result.label.as_deref().unwrap_or_default();
            let message =
                format!("{} is labelled {label} but {}", request.name, passes(inputs.len()));
            let solution = worker.solution(problem, request.build.clone())?;
            uncaught.push(Suspect::of_program(HoleKind::WrongSubmission, message, solution));
        }
        let left_out: Vec<_> = left_out.iter().map(|it| &it.0.name).collect();
        let note = || {
            format!(
                "left out, since `judge verify` does not accept them here: {}",
                some_of(&left_out)
            )
        };
        let notes =
            (!left_out.is_empty()).then(|| Finding::new("solutions", Severity::Note, note()));
        Ok(Self { inputs, accepted, uncaught, useful, notes: Vec::from_iter(notes) })
    }

    /// As many as take less time together than a build.
    pub fn quickest(&self) -> Vec<Arc<Input>> {
        let (mut inputs, mut total) = (self.inputs.clone(), Duration::ZERO);
        inputs.sort_by_cached_key(|input| input.size());
        inputs.retain(|input| {
            let with_it = total + input.time.max(LEAST_RUN);
            let fits = with_it <= QUICK_TOGETHER;
            total = if fits { with_it } else { total };
            fits
        });
        inputs
    }

    /// For each suspect, a case that catches it. The case that has caught the most for its time goes first.
    pub fn catch(
        &self,
        worker: Worker<'_>,
        suspects: &[Suspect<'_>],
    ) -> Result<Vec<Option<Catch>>> {
        let (mut order, mut catches) = (self.inputs.clone(), Vec::<Option<Catch>>::new());
        worker.engine.emit(Event::Planned { cases: suspects.len() })?;
        for some in suspects.chunks(SUSPECTS_AT_ONCE) {
            let mut caught: HashMap<&str, u64> = HashMap::new();
            for Catch { input, .. } in catches.iter().flatten() {
                *caught.entry(&input.case.name).or_default() += 1;
            }
            // Size stands for time, which would differ from run to run.
            order.sort_by_cached_key(|input| {
                let caught = caught.get(&*input.case.name).unwrap_or(&0) + 1;
                Reverse((caught << 32) / (input.size() as u64 + 4096))
            });
            catches.extend(worker.map(some, |worker, suspect| {
                let catch = suspect.first_catch(worker, &order);
                super::advance(worker, "judging mutants")?;
                catch
            })?);
        }
        worker.engine.end_progress();
        Ok(catches)
    }

    /// Without all of these, the other cases would still catch as much.
    pub fn spare(
        &self,
        worker: Worker<'_>,
        caught: &mut [(&Suspect<'_>, Catch)],
    ) -> Result<Option<Finding>> {
        worker.announce("looking for cases that catch nothing of their own");
        let kept = keep_fewest(worker, caught, &self.useful)?;
        let spare =
            self.inputs.iter().filter(|input| !kept.iter().any(|it| Arc::ptr_eq(it, input)));
        let spare: Vec<_> = spare.map(|it| it.case.name.as_str()).collect();
        let message = format!(
            "{} caught nothing that the others do not: {}",
            count(spare.len(), "case"),
            spare.join(", ")
        );
        Ok((!spare.is_empty()).then(|| Finding::new("cases", Severity::Note, message)))
    }
}

/// Where the problem names none, any accepted program will do, and the fastest that can be mutated is best.
fn choose_reference(
    worker: Worker<'_>,
    problem: &Problem,
    right: &[(&SolutionRequest<'_>, &SolutionResult)],
) -> Result<usize> {
    let (root, mut choices) = (problem.root.display(), Vec::new());
    let named = (problem.reference.as_ref())
        .with_context(|| format!("{root} has no reference; put one under submissions/accepted/"))?;
    let is_free = problem.is_package() || !problem.other_accepted.is_empty();
    for (at, (request, result)) in right.iter().enumerate() {
        if is_free || request.build.source.path == named.path {
            let time: Duration = result.cases.iter().map(cpu_time).sum();
            // Programs of much the same speed go by name, so that the choice is the same each time.
            let slowness = (time.as_millis() / result.cases.len().max(1) as u128 / 25 + 1).ilog2();
            choices.push((
                mutants::rules_for(worker, &request.build.source)?.is_none(),
                slowness,
                at,
            ));
        }
    }
    match choices.into_iter().min() {
        Some((.., at)) => Ok(at),
        None => bail!(
            "the reference {} does not pass the cases; `judge verify {root}` shows why",
            named.path.display()
        ),
    }
}
