//! Copies of the reference, each with one mistake.

use std::{collections::HashSet, sync::Arc};

use anyhow::Result;
use bstr::ByteSlice;

use super::{
    accepted,
    input::Input,
    map_with_progress,
    stored::{Stored, passes},
    suspect::{Catch, Suspect},
    together::{GROUP, Joined, Joiner},
};
use crate::{
    build::BuildRequest,
    cache::Key,
    engine::{BuildError, BuiltSolution, Worker},
    language::{
        Mutation,
        mutation::{self, Edit, Mutant},
    },
    model::{Change, HoleKind},
    problem::Source,
    text::{count, read_document, visible},
};

const MOST_MUTANTS: usize = 160;
/// Built together, so many are enough for their opening lines to be precompiled at once.
const FIRST_BUILT: usize = 8;
/// Longer code is cut; its line is shown anyway.
const LONGEST_QUOTED: usize = 40;

pub struct Mutator<'a, 'p> {
    pub reference: &'a BuiltSolution<'p>,
    /// Its key in the language table.
    pub language: String,
    pub rules: Vec<Mutation>,
    pub source: Vec<u8>,
    stored: &'a Stored<'p>,
}

/// Those that compile.
#[derive(Default)]
pub struct Mutants<'p> {
    /// By a quick case, without a build of their own.
    pub caught: Vec<(Suspect<'p>, Catch)>,
    /// Each is another program than the reference or an earlier one.
    pub others: Vec<Suspect<'p>>,
}

/// A mutant that needs no build of its own: it is caught, or else it does not compile.
type Settled<'m, 'p> = (&'m Mutant, Option<(Suspect<'p>, Catch)>);

/// A source's language and the rules for it. None for a folder, or for a language that has no rules.
pub fn rules_for(worker: Worker<'_>, source: &Source) -> Result<Option<(String, Vec<Mutation>)>> {
    let builder = &worker.engine.builder;
    let languages = builder.languages(None)?;
    let language = builder.language_of(source, &languages)?.filter(|_| source.path.is_file());
    let Some(language) = language else { return Ok(None) };
    let rules = builder.table.mutations(&language.key)?;
    Ok((!rules.is_empty()).then(|| (language.key.clone(), rules)))
}

pub fn build<'p>(worker: Worker<'_>, stored: &Stored<'p>) -> Result<Mutants<'p>> {
    let reference = &stored.accepted[0].solution;
    let Some((language, rules)) = rules_for(worker, &reference.request.source)? else {
        return Ok(Mutants::default());
    };
    let source = read_document(&reference.request.source.path)?;
    let chosen = choose(&rules, &source);
    let mutator = Mutator { reference, language, rules, source, stored };
    let settled = mutator.settle_together(worker, &chosen)?;
    let is_left = |mutant: &&Mutant| !settled.iter().any(|it| std::ptr::eq(it.0, *mutant));
    let others = mutator.build_each(worker, &chosen.iter().filter(is_left).collect::<Vec<_>>())?;
    Ok(Mutants { caught: settled.into_iter().filter_map(|it| it.1).collect(), others })
}

impl<'p> Mutator<'_, 'p> {
    pub fn request(&self, text: Vec<u8>) -> BuildRequest {
        let mut request = self.reference.request.clone();
        request.source.text = Some(text.into());
        request
    }

    /// The reference is built with sanitizers meanwhile, by a worker that would else wait for the header.
    fn build_ahead(
        &self,
        worker: Worker<'_>,
        requests: impl Iterator<Item = BuildRequest>,
    ) -> Result<()> {
        let mut requests: Vec<_> = requests.take(FIRST_BUILT * worker.jobs()).collect();
        if let Some(sanitized) = accepted::sanitized(worker, self.reference)? {
            requests.insert(requests.len().min(1), sanitized);
        }
        worker.build_all(requests)
    }

    fn settle_together<'m>(
        &self,
        worker: Worker<'_>,
        mutants: &'m [Mutant],
    ) -> Result<Vec<Settled<'m, 'p>>> {
        let quick = self.stored.quickest();
        let Some(joiner) = Joiner::new(self).filter(|_| !quick.is_empty()) else {
            return Ok(Vec::new());
        };
        let mutants: Vec<_> = mutants.iter().filter(|it| joiner.can_join(it)).collect();
        let groups: Vec<_> = mutants.chunks(GROUP).collect();
        self.build_ahead(worker, groups.iter().map(|it| joiner.request(it)))?;
        let settled = map_with_progress(worker, "building mutants", &groups, |worker, group| {
            let joined = joiner.build(worker, group)?;
            joined.map_or(Ok(Vec::new()), |it| self.settle(worker, it, &quick))
        })?;
        Ok(settled.into_iter().flatten().collect())
    }

    fn settle<'m>(
        &self,
        worker: Worker<'_>,
        joined: Joined<'m, 'p>,
        quick: &[Arc<Input>],
    ) -> Result<Vec<Settled<'m, 'p>>> {
        let mut settled: Vec<_> = joined.refused.into_iter().map(|it| (it, None)).collect();
        // Where the company of the others matters, a mutant might be caught for that alone.
        let mut fair = Vec::new();
        for input in quick {
            fair.extend(input.is_passed_with_ease(worker, &joined.reference)?.then_some(input));
        }
        for (mutant, solution) in joined.mutants {
            let suspect = self.suspect(mutant, solution);
            let catch = suspect.first_catch(worker, fair.iter().copied())?;
            settled.extend(catch.map(|catch| (mutant, Some((suspect, catch)))));
        }
        Ok(settled)
    }

    fn build_each(&self, worker: Worker<'_>, mutants: &[&Mutant]) -> Result<Vec<Suspect<'p>>> {
        let request = |it: &&Mutant| self.request(mutation::apply(&self.source, it));
        self.build_ahead(worker, mutants.iter().map(request))?;
        let built =
            map_with_progress(worker, "building mutants", mutants, |worker, mutant| match worker
                .solution(self.reference.judge.problem, request(mutant))
            {
                Err(error) if BuildError::compiler_message(&error).is_some() => Ok(None),
                built => Ok(Some((mutant, built?))),
            })?;
        let mut programs = HashSet::from([self.reference.program.identity]);
        let new = built.into_iter().flatten().filter(|it| programs.insert(it.1.program.identity));
        Ok(new.map(|(mutant, solution)| self.suspect(mutant, solution)).collect())
    }

    fn suspect(&self, edits: &Mutant, solution: BuiltSolution<'p>) -> Suspect<'p> {
        let (changes, passes) = (changes(&self.source, edits), passes(self.stored.inputs.len()));
        let message = format!("{} {passes}", describe(&self.source, &edits[0], &changes));
        let mut suspect = Suspect::of_program(HoleKind::Mutant, message, solution);
        suspect.hole.changes = changes;
        suspect
    }
}

/// The rules take turns, so that a common one does not crowd out the others. The choice depends on
/// the source alone, so a second run checks the same mutants.
fn choose(rules: &[Mutation], source: &[u8]) -> Vec<Mutant> {
    let mut all = Vec::new();
    for mut mutants in mutation::mutants(rules, source) {
        let place = |edits: &Mutant| Key::of(&(&edits[0].range, &edits[0].with)).to_string();
        mutants.sort_by_cached_key(place);
        all.extend(mutants.into_iter().enumerate());
    }
    all.sort_by_key(|(turn, _)| *turn);
    let mut texts = HashSet::from([Key::of_bytes(source)]);
    let is_new = |edits: &Mutant| texts.insert(Key::of_bytes(&mutation::apply(source, edits)));
    let all = all.into_iter().map(|(_, edits)| edits);
    let mut chosen: Vec<_> = all.filter(is_new).take(MOST_MUTANTS).collect();
    chosen.sort_by_key(|edits| edits[0].range.start);
    chosen
}

fn changes(source: &[u8], edits: &[Edit]) -> Vec<Change> {
    let mutant = mutation::apply(source, edits);
    let lines = (1..).zip(source.lines().zip(mutant.lines()));
    let text = |line: &[u8]| line.to_str_lossy().into_owned();
    (lines.filter(|(_, (before, after))| before != after))
        .map(|(line, (before, after))| Change { line, before: text(before), after: text(after) })
        .collect()
}

/// "line 12, `long long` → `int`".
fn describe(source: &[u8], Edit { range, with }: &Edit, changes: &[Change]) -> String {
    let [before, after] = [&source[range.clone()], with].map(|code| {
        let code = visible(code.trim());
        let more = if code.chars().count() > LONGEST_QUOTED { "…" } else { "" };
        format!("{code:.LONGEST_QUOTED$}{more}")
    });
    let edit = match after.as_str() {
        "" | "{}" | "pass" => format!("without `{before}`"),
        _ => format!("`{before}` → `{after}`"),
    };
    let line = source[..range.start].iter().filter(|&&byte| byte == b'\n').count() + 1;
    match changes.len() {
        0 | 1 => format!("line {line}, {edit}"),
        all => format!("line {line} and {}, {edit}", count(all - 1, "other")),
    }
}
