//! Copies of the reference, each with one mistake.

use std::collections::HashSet;

use anyhow::Result;
use bstr::ByteSlice;

use super::{map_with_progress, suspect::Suspect};
use crate::{
    build::BuildRequest,
    cache::Key,
    engine::{BuildError, BuiltSolution, Worker},
    language::{
        Mutation,
        mutation::{self, Edit},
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

/// None for a folder, or for a language that has no rules.
pub fn rules_for(worker: Worker<'_>, source: &Source) -> Result<Vec<Mutation>> {
    let builder = &worker.engine.builder;
    let languages = builder.languages(None)?;
    let language = builder.language_of(source, &languages)?.filter(|_| source.path.is_file());
    language.map_or(Ok(Vec::new()), |language| builder.table.mutations(&language.key))
}

/// Those that compile, and to another program than the reference or an earlier mutant.
pub fn build<'p>(
    worker: Worker<'_>,
    reference: &BuiltSolution<'p>,
    passes: &str,
) -> Result<Vec<Suspect<'p>>> {
    let rules = rules_for(worker, &reference.request.source)?;
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let source = read_document(&reference.request.source.path)?;
    let chosen = choose(&rules, &source);
    let request = |edits: &Vec<Edit>| {
        let mut request: BuildRequest = reference.request.clone();
        request.source.text = Some(mutation::apply(&source, edits).into());
        request
    };
    worker.build_all(chosen.iter().take(FIRST_BUILT * worker.jobs()).map(request))?;
    let built =
        map_with_progress(worker, "building mutants", &chosen, |worker, edits| {
            match worker.solution(reference.judge.problem, request(edits)) {
                Err(error) if BuildError::compiler_message(&error).is_some() => Ok(None),
                built => built.map(Some),
            }
        })?;

    let mut programs = HashSet::from([reference.program.identity]);
    let mutant = |(solution, edits): (Option<BuiltSolution<'p>>, &Vec<Edit>)| {
        let solution = solution.filter(|it| programs.insert(it.program.identity))?;
        let changes = changes(&source, edits);
        let message = format!("{} {passes}", describe(&source, &edits[0], &changes));
        let mut mutant = Suspect::of_program(HoleKind::Mutant, message, solution);
        mutant.hole.changes = changes;
        Some(mutant)
    };
    Ok(built.into_iter().zip(&chosen).filter_map(mutant).collect())
}

/// The rules take turns, so that a common one does not crowd out the others. The choice depends on
/// the source alone, so a second run checks the same mutants.
fn choose(rules: &[Mutation], source: &[u8]) -> Vec<Vec<Edit>> {
    let mut all = Vec::new();
    for mut mutants in mutation::mutants(rules, source) {
        let place = |edits: &Vec<Edit>| Key::of(&(&edits[0].range, &edits[0].with)).to_string();
        mutants.sort_by_cached_key(place);
        all.extend(mutants.into_iter().enumerate());
    }
    all.sort_by_key(|(turn, _)| *turn);
    let mut texts = HashSet::from([Key::of_bytes(source)]);
    let is_new = |edits: &Vec<Edit>| texts.insert(Key::of_bytes(&mutation::apply(source, edits)));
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
