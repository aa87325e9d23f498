//! `data/`: a folder for each group, with its cases and its settings.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Keys, Package, groups::worth, keys, number};
use crate::{
    export::names::numbered,
    problem::{Case, Combine, Group, Member, Scoring, VerdictRule},
};

/// The keys of what a case passes to the solution, the input validators and the output validator.
pub const ARGUMENT_KEYS: [&str; 3] = ["args", "input_validator_args", "output_validator_args"];
pub type Arguments = [Vec<String>; 3];

/// What was written.
#[derive(Default)]
pub struct Data {
    /// Each case's path under `data/`, with its name in the problem.
    pub cases: Vec<(String, String)>,
    /// The output validator's arguments, where `problem.yaml` is to give them for all cases.
    pub validator_flags: Vec<String>,
    /// The output validator gives each case its score.
    pub is_scored_by_validator: bool,
}

struct DataFolder<'a> {
    /// Under `data/`.
    path: String,
    group: &'a Group,
    cases: Vec<(String, &'a Case, Arguments)>,
}

impl Package<'_> {
    pub(super) fn write_data(&self, root: &Group) -> Result<Data> {
        let all = self.cases.all();
        let mut folders = Vec::new();
        self.lay_out(root, "", &all.map(|it| (it.name.as_str(), it)).collect(), &mut folders)?;
        let cases = || folders.iter().flat_map(|folder| &folder.cases);
        let lists = |kind: usize| cases().map(move |(.., arguments)| &arguments[kind]);
        let mut is_used = [0, 1, 2].map(|kind| lists(kind).any(|it| !it.is_empty()));

        let mut data = Data::default();
        // DOMjudge looks for them only in problem.yaml.
        if let Some(flags) = common(lists(2)).filter(|_| self.legacy) {
            (data.validator_flags, is_used[2]) = (flags.clone(), false);
        }
        let mut members = folders.iter().flat_map(|folder| &folder.group.members);
        data.is_scored_by_validator = self.adapter_gives_scores()
            || members.any(|it| matches!(it, Member::Case { worth: None, .. }));

        for (index, folder) in folders.iter().enumerate() {
            let mut settings = match &self.problem.scoring {
                None => Keys::new(),
                Some(scoring) if self.legacy => legacy_scoring(folder.group, scoring),
                Some(_) => modern_scoring(folder, &folders[..index])?,
            };
            self.write_cases(folder, is_used, &mut settings)?;
            let file = if self.legacy { "testdata.yaml" } else { "test_group.yaml" };
            self.write_yaml(Path::new("data").join(&folder.path).join(file), &settings)?;
        }
        data.cases = cases().map(|(path, case, _)| (path.clone(), case.name.clone())).collect();
        Ok(data)
    }

    /// Judges go by the order of names, so each starts with its number.
    fn lay_out<'a>(
        &self,
        group: &'a Group,
        path: &str,
        by_name: &HashMap<&str, &'a Case>,
        folders: &mut Vec<DataFolder<'a>>,
    ) -> Result<()> {
        let mut cases = Vec::new();
        for (index, member) in group.members.iter().enumerate() {
            let (Member::Case { name, .. } | Member::Group(Group { name, .. })) = member;
            let short = ["sample/", "secret/"].iter().find_map(|it| name.strip_prefix(it));
            let inner = match path {
                "" => name.clone(),
                _ => {
                    let short = short.unwrap_or(name);
                    format!("{path}/{}", numbered(index, group.members.len(), short))
                }
            };
            if let Member::Group(group) = member {
                self.lay_out(group, &inner, by_name, folders)?;
            } else {
                let case = *by_name.get(&**name).with_context(|| format!("{name} is missing"))?;
                let place = self.problem.scoring.as_ref().map(|_| (group, worth(member)));
                cases.push((inner, case, self.arguments(case, place)));
            }
        }
        folders.push(DataFolder { path: path.to_owned(), group, cases });
        Ok(())
    }

    /// `place` is the group that scores the case, and the case's worth there.
    pub(super) fn arguments(&self, case: &Case, place: Option<(&Group, Option<f64>)>) -> Arguments {
        [
            case.solution_args.clone(),
            self.input_validator_args(case, place.map(|it| it.0)),
            self.output_validator_args(case, place),
        ]
    }

    /// Arguments that all of a folder's cases share go into its `settings`.
    fn write_cases(
        &self,
        folder: &DataFolder<'_>,
        is_used: [bool; 3],
        settings: &mut Keys,
    ) -> Result<()> {
        let mut differing = Vec::new();
        for kind in (0..3).filter(|&kind| is_used[kind] && !folder.cases.is_empty()) {
            let key = ARGUMENT_KEYS[kind];
            match common(folder.cases.iter().map(|(.., arguments)| &arguments[kind])) {
                Some(words) if self.legacy => {
                    settings.insert(key.replace("_args", "_flags"), flags(words)?)
                }
                Some(words) => settings.insert(key.to_owned(), words.clone().into()),
                None => {
                    let name = &folder.group.name;
                    ensure!(!self.legacy, "the cases of {name} differ in {key}; use --format icpc");
                    differing.push(kind);
                    None
                }
            };
        }
        for (path, case, arguments) in &folder.cases {
            let stem = format!("data/{path}");
            self.cases.write(case, self.draft, &stem, "ans")?;
            let own = |&kind: &usize| (ARGUMENT_KEYS[kind].into(), arguments[kind].clone().into());
            self.write_yaml(format!("{stem}.yaml"), &differing.iter().map(own).collect())?;
            for file in &case.files {
                let name = file.file_name().unwrap_or_default();
                self.copy(file, &Path::new(&format!("{stem}.files")).join(name))?;
            }
        }
        Ok(())
    }
}

fn common<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}

/// The legacy format keeps arguments in one string, and splits it at spaces.
pub fn flags(words: &[String]) -> Result<Value> {
    for word in words {
        ensure!(
            word.split_whitespace().eq([word.as_str()]),
            "the legacy format cannot pass the argument {word:?}; remove its spaces, or use --format icpc"
        );
    }
    Ok(words.join(" ").into())
}

/// Every key is stated, since a group would inherit the others.
fn legacy_scoring(group: &Group, scoring: &Scoring) -> Keys {
    let Group { members, combine, max, grader, custom_grader_args, .. } = group;
    let mut flags = vec![
        match combine {
            Combine::Sum => "sum",
            Combine::All | Combine::Min => "min",
            Combine::Max => "max",
            Combine::Average => "avg",
        },
        match grader.verdict {
            VerdictRule::FirstFailure => "first_error",
            VerdictRule::WorstFailure => "worst_error",
            VerdictRule::AlwaysAccept => "always_accept",
        },
    ];
    flags.extend(grader.one_accepted_is_enough.then_some("accept_if_any_accepted"));
    flags.extend(grader.last_only.then_some("ignore_sample"));
    let usual_least = if scoring.decides_verdict { f64::NEG_INFINITY } else { 0.0 };
    let least = grader.least_points.unwrap_or(usual_least);
    keys([
        ("on_reject", if grader.stop_at_failure { "break" } else { "continue" }.into()),
        ("grading", if custom_grader_args.is_some() { "custom" } else { "default" }.into()),
        (
            "grader_flags",
            custom_grader_args.as_ref().map_or(flags.join(" "), |it| it.join(" ")).into(),
        ),
        ("accept_score", members.iter().find_map(worth).map(number).into()),
        ("reject_score", number(grader.failed_case_points)),
        ("range", format!("{least} {}", max.unwrap_or(f64::INFINITY)).into()),
    ])
}

fn modern_scoring(folder: &DataFolder<'_>, earlier: &[DataFolder<'_>]) -> Result<Keys> {
    let Group { name, combine, max, requires, .. } = folder.group;
    if !folder.path.starts_with("secret") {
        return Ok(Keys::new());
    }
    let max = max.unwrap_or_default();
    ensure!(
        max.fract() == 0.0,
        "{name} is worth {max} points, but 2025-09 takes only whole numbers; round it, or use --format icpc-legacy"
    );
    let path_of = |name: &String| earlier.iter().rfind(|it| it.group.name == *name);
    let required: Vec<_> = requires.iter().filter_map(path_of).map(|it| &*it.path).collect();
    let aggregation = match combine {
        Combine::All => "pass-fail",
        Combine::Min => "min",
        _ => "sum",
    };
    Ok(keys([
        ("max_score", number(max)),
        ("score_aggregation", aggregation.into()),
        ("require_pass", (!required.is_empty()).then_some(required).into()),
    ]))
}
