//! Submissions, labelled by their folder, by a note in their source and by `submissions.yaml`.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::{
    Package,
    data::DataFolder,
    labels::{by_folder, by_note, verdicts},
};
use crate::{
    model::{Finding, Label, Rule, Scope, Verdict},
    problem::{
        Glob, Problem, Scoring, Submission,
        folder::plain_file_name,
        labels::{self, Filed, PARTIAL, PARTIAL_MARGIN},
        pairs::is_executable_image,
        yaml::{self, plain, words},
    },
    text,
};

const RULES_FILE: &str = "submissions/submissions.yaml";

type Keys = Map<String, Value>;

impl Package<'_> {
    pub(super) fn add_submissions(&self, data: &DataFolder, problem: &mut Problem) -> Result<()> {
        let in_file = || format!("cannot use {}", self.folder.root.join(RULES_FILE).display());
        let stated: BTreeMap<String, Option<Keys>> = yaml::read(self.folder, RULES_FILE)?;
        let mut patterns = Vec::new();
        for (pattern, keys) in &stated {
            let glob = Glob::new(&without_spaces(pattern)).with_context(in_file)?;
            patterns.extend(keys.as_ref().map(|keys| (pattern, glob, keys)));
        }
        let legacy =
            self.settings.legacy || (problem.scoring.is_some() && self.grades_as_legacy(data));
        let scope = if legacy { Scope::FirstFailure } else { Scope::EveryCase };

        let programs = labels::filed_programs(self.folder)?;
        // A bare label may well have no submission yet.
        for (pattern, glob, _) in patterns.iter().filter(|(pattern, ..)| pattern.contains('/')) {
            if !programs.iter().any(|program| glob.covers(&program.name)) {
                let reason = format!("names `{pattern}`, which matches no submission");
                problem.findings.push(labels::skipped(&self.folder.root.join(RULES_FILE), &reason));
            }
        }
        for mut program in programs {
            let path = program.source.path.clone();
            if path.extension().is_some_and(|extension| extension == "exe" || extension == "bin")
                || is_executable_image(&path)
            {
                problem.findings.push(labels::skipped(&path, "is a prebuilt binary"));
                continue;
            }
            program.source = self.complete(program.source)?;
            let rules: Vec<_> = patterns.iter().filter(|it| it.1.covers(&program.name)).collect();
            let label_name = program.label_name.clone();
            let own = self.label(&program, scope, problem)?;
            let anything = || Label::new(&label_name, &[], &Verdict::FAILURES);
            let Some(label) = own.or((!rules.is_empty()).then(anything)) else {
                problem.findings.push(labels::skipped(&path, "has no label that can be checked"));
                continue;
            };
            let mut submission = program.expecting(label);
            for (pattern, _, keys) in rules {
                apply(keys, **pattern == label_name, &mut submission, &mut problem.findings)
                    .with_context(|| format!("{}: {pattern}", in_file()))?;
            }
            let messages = submission.label.rules.iter_mut().map(|rule| &mut rule.message);
            for message in messages
                .filter(|_| problem.judges().next().is_none())
                .flat_map(Option::take)
                .collect::<Vec<_>>()
            {
                let reason = format!(
                    "should be told \"{message}\", but each judge's default validator has its own words"
                );
                problem.findings.push(labels::skipped(&path, &reason));
            }
            problem.submissions.push(submission);
        }
        Ok(())
    }

    fn label(&self, program: &Filed, scope: Scope, problem: &Problem) -> Result<Option<Label>> {
        let label_name = &program.label_name;
        let files = self.folder.files_under(&program.source.path)?;
        let noted = files.iter().find_map(|file| by_note(label_name, &text::read_text(file).ok()?));
        Ok(noted.or_else(|| match &problem.scoring {
            Some(scoring) if label_name == PARTIAL && scoring.has_points => {
                Some(labels::scoring(label_name, partial(scoring, problem.lower_is_better)))
            }
            _ => by_folder(label_name, scope),
        }))
    }
}

/// Every score but the best.
fn partial(scoring: &Scoring, lower_is_better: bool) -> (f64, f64) {
    let least = scoring.root.grader.least_points.unwrap_or(f64::NEG_INFINITY);
    let most = scoring.root.max.unwrap_or(f64::INFINITY);
    if lower_is_better { (least + PARTIAL_MARGIN, most) } else { (least, most - PARTIAL_MARGIN) }
}

/// Keys under the folder's own name replace its rule; those under any other pattern add one.
fn apply(
    keys: &Keys,
    replaces: bool,
    submission: &mut Submission,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let Submission { source, label, ignored_for_time_limit, .. } = submission;
    if replaces {
        set_rule(keys, &mut label.rules[0])?;
    } else {
        let says_nothing = Rule::new(&[], &Verdict::FAILURES);
        label.rules.extend(Some(new_rule(keys, None)?).filter(|it| *it != says_nothing));
    }
    for (key, value) in keys {
        match (key.as_str(), value) {
            ("language", code) => source.language = Some(plain_file_name(&plain(code))?),
            ("entrypoint", entry) if source.path.is_dir() => {
                source.entry = entry_file(&source.path, &plain(entry));
            }
            ("use_for_time_limit", used) => *ignored_for_time_limit |= *used == false,
            ("score", score) => label.score = Some(score_range(score)?),
            ("authors", _) => {}
            (cases, Value::Object(keys)) => {
                let cases = without_spaces(cases);
                Glob::new(&cases)?;
                let mut rule = new_rule(keys, Some(&cases))?;
                rule.ignored_for_time_limit = keys.get("use_for_time_limit") == Some(&false.into());
                let score = keys.get("score").map(score_range).transpose()?;
                // The score of `secret` is the total.
                if cases == "secret" {
                    label.score = score.or(label.score)
                } else {
                    rule.score = score
                }
                label.rules.push(rule);
            }
            ("permitted" | "required" | "message" | "model_solution", _) => {}
            (unknown, _) => {
                let reason =
                    format!("is given `{unknown}` in {RULES_FILE}, which is not a known key");
                findings.push(labels::skipped(&source.path, &reason));
            }
        }
    }
    Ok(())
}

/// People write `{a, b}`, and BAPCtools reads it as `{a,b}`.
fn without_spaces(pattern: &str) -> String {
    if pattern.contains('{') { pattern.replace(' ', "") } else { pattern.to_owned() }
}

/// An entry point is a file, or a class whose file is named after it.
fn entry_file(program: &Path, entry: &str) -> Option<PathBuf> {
    let class = entry.replace('.', "/");
    let kotlin = format!("{}.kt", class.trim_suffix("Kt"));
    let files = [entry.to_owned(), format!("{class}.java"), kotlin].map(PathBuf::from);
    let inside = |file: &Path| file.components().all(|part| matches!(part, Component::Normal(_)));
    files.into_iter().find(|file| inside(file) && program.join(file).is_file())
}

fn score_range(score: &Value) -> Result<(f64, f64)> {
    let bounds: Option<Vec<f64>> = words(score).iter().map(|it| it.parse().ok()).collect();
    match bounds.as_deref() {
        Some(&[score]) => Ok((score, score)),
        Some(&[least, most]) => Ok((least, most)),
        _ => bail!("a score is a number or a list of two"),
    }
}

fn new_rule(keys: &Keys, cases: Option<&str>) -> Result<Rule> {
    let mut rule = Rule { cases: cases.map(str::to_owned), ..Rule::new(&[], &Verdict::FAILURES) };
    set_rule(keys, &mut rule)?;
    Ok(rule)
}

fn set_rule(keys: &Keys, rule: &mut Rule) -> Result<()> {
    for (key, list) in [("permitted", &mut rule.permitted), ("required", &mut rule.required)] {
        if let Some(names) = keys.get(key) {
            list.clear();
            for name in words(names) {
                list.extend(verdicts(&name).with_context(|| format!("{name} is not a verdict"))?);
            }
        }
    }
    match keys.get("use_for_time_limit").and_then(Value::as_str) {
        Some("lower") => rule.permitted.retain(|&it| it != Verdict::Tle),
        Some("upper") => rule.required = vec![Verdict::Tle],
        _ => {}
    }
    rule.message = keys.get("message").map(plain).filter(|it| !it.is_empty());
    Ok(())
}
