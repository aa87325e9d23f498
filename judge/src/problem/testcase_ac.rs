//! testcase.ac folders: one flat folder, where a file's name says what it is.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{
    Case, Helper, Maker, Problem, Protocol, Recipe, Source,
    folder::{Entry, Folder},
    format::TESTCASE_AC_FILE,
    labels,
    yaml::{self, Number, duration, size},
};
use crate::{
    compare::Layout,
    model::{Bytes, Label, Verdict},
};

/// The site tries this many seeds of each generator, and a rejected program may fail on any one.
const SITE_SEEDS: u64 = 100;
/// Enough where no program has to be caught.
const FEW_SEEDS: u64 = 10;
const OUTPUT_LIMIT: Bytes = Bytes::mib(80);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    external_link: Option<String>,
    time_limit_ms: Option<Number>,
    memory_limit_mb: Option<Number>,
    is_special_judge: bool,
    output_only: bool,
    codes: Option<HashMap<String, String>>,
}

pub fn load(folder: &Folder) -> Result<Problem> {
    let metadata: Metadata = yaml::read(folder, TESTCASE_AC_FILE)?;
    let mut problem = folder.blank_problem();
    set_limits(&metadata, folder, &mut problem)?;
    problem.standard = Some("cpp23".to_owned());
    let source = |entry: &Entry| -> Result<Source> {
        let tag = metadata.codes.as_ref().and_then(|codes| codes.get(&entry.name));
        let (language, standard) = (tag.map(|it| language_key(it).to_owned()), tag.cloned());
        Ok(Source { language, standard, ..folder.program(&entry.name)? })
    };

    let mut others = Vec::new();
    for entry in folder.list_sorted("")?.into_iter().filter(|entry| !entry.is_dir()) {
        let starts = |prefix| entry.name.starts_with(prefix) && labels::is_program(&entry);
        let helper = || source(&entry).map(|source| Helper { source, protocol: Protocol::Testlib });
        let labelled = |label_name, required| {
            let label = Label::new(label_name, required, &[]);
            source(&entry).map(|source| labels::submission(entry.name.clone(), source, label))
        };
        match entry.name.as_str() {
            "validator.cpp" => problem.validators.push(helper()?),
            "checker.cpp" => problem.checkers.push(helper()?),
            _ if starts("correct") => problem.submissions.push(labelled("correct", &[])?),
            _ if starts("rejected") => {
                problem.submissions.push(labelled("rejected", &Verdict::FAILURES)?)
            }
            _ if starts("generator") => problem.generators.push(source(&entry)?),
            name if starts("singlegen") => {
                let maker = Maker::Program { source: source(&entry)?, args: Vec::new() };
                let answer = folder.find(format!("{name}.out"))?;
                problem.recipes.push(Recipe { answer, ..Recipe::new(name, maker) });
            }
            _ => others.push(entry),
        }
    }
    ensure!(
        !metadata.is_special_judge || !problem.checkers.is_empty(),
        "{} accepts many answers (isSpecialJudge), but has no checker.cpp",
        folder.root.display()
    );
    problem.cases = cases(folder, &others)?;
    if metadata.output_only {
        problem.recipes.push(Recipe::new("no-input", Maker::Empty));
    }
    let has_rejected = problem.submissions.iter().any(|it| !it.label.must_pass());
    for source in &problem.generators {
        for seed in 0..if has_rejected { SITE_SEEDS } else { FEW_SEEDS } {
            let name = format!("{}-{seed}", folder.relative(&source.path).display());
            problem.recipes.push(Recipe::new(name, Maker::seeded(source, &[], seed)));
        }
    }
    problem.reference = labels::first_accepted(&problem.submissions);
    Ok(problem)
}

fn set_limits(metadata: &Metadata, folder: &Folder, problem: &mut Problem) -> Result<()> {
    problem.limits.output = OUTPUT_LIMIT;
    // The site writes 0 for a limit that it does not know.
    if let Some(Number(time)) = metadata.time_limit_ms.filter(|time| time.0 > 0.0) {
        problem.limits.time = duration(time, "ms")?;
    }
    if let Some(Number(memory)) = metadata.memory_limit_mb.filter(|memory| memory.0 > 0.0) {
        problem.limits.memory = size(memory, "MiB")?;
    }
    // The site compares every problem as BOJ does, but only BOJ's own get its allowances.
    problem.compare.layout = Layout::Boj;
    let from_boj = folder.real_root.parent().is_some_and(|parent| parent.ends_with("boj"))
        || metadata.external_link.as_ref().is_some_and(|link| link.contains("acmicpc.net"));
    problem.profile = from_boj.then(|| "boj".to_owned());
    Ok(())
}

/// The language table's key for one of the site's tags.
fn language_key(tag: &str) -> &str {
    match tag {
        "c99" | "c11" => "c",
        "pypy3" => "pypy",
        "nodejs" => "javascript",
        "golang" => "go",
        _ if tag.starts_with("cpp") => "cpp",
        _ if tag.starts_with("rust") => "rust",
        same => same,
    }
}

/// Samples first, since they are the easiest failures to read.
fn cases(folder: &Folder, entries: &[Entry]) -> Result<Vec<Case>> {
    let by_name: HashMap<&str, &Entry> = entries.iter().map(|it| (it.name.as_str(), it)).collect();
    let mut taken = HashSet::new();
    let mut cases = Vec::new();
    for entry in entries {
        let file = entry.name.as_str();
        if !file.contains(".in") && (!file.starts_with("testcase") || file.contains(".out")) {
            continue;
        }
        let answer = by_name.get(&*file.replacen(".in", ".out", 1)).filter(|it| it.name != file);
        folder.check(entry)?;
        answer.map(|answer| folder.check(answer)).transpose()?;
        let short = file.trim_end_matches(".txt").trim_end_matches(".in");
        let name = if !by_name.contains_key(short) && taken.insert(short) { short } else { file };
        cases.push(Case {
            name: name.to_owned(),
            input: entry.path.clone(),
            answer: answer.map(|answer| answer.path.clone()),
            ..Case::default()
        });
    }
    cases.sort_by_key(|case| !case.name.starts_with("sample"));
    Ok(cases)
}
