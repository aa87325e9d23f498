//! The scoring of both generations, as one tree of groups.

use anyhow::{Context, Result, bail, ensure};

use super::{
    Package,
    data::{DataFolder, Item},
    group_settings::GroupSettings,
};
use crate::problem::{
    Problem, Scoring,
    scoring::{Combine, Credits, Grader, Group, Member, VerdictRule},
    yaml::{plain, words},
};

impl Package<'_> {
    /// Drafts of 2025-09 often keep the legacy keys.
    pub(super) fn grades_as_legacy(&self, data: &DataFolder) -> bool {
        let keys = ["grader_flags", "accept_score", "range", "grading"];
        self.settings.legacy || data.anywhere(&|it| keys.iter().any(|key| it.get(key).is_some()))
    }

    pub(super) fn add_scoring(&self, data: &DataFolder, problem: &mut Problem) -> Result<()> {
        let has_points = self.settings.is("scoring") || self.settings.is("score");
        if !self.grades_as_legacy(data) {
            problem.scoring = has_points.then(|| modern_scoring(data)).transpose()?;
            return Ok(());
        }
        let is_custom = data.anywhere(&GroupSettings::has_custom_grader);
        problem.custom_grader = is_custom.then(|| self.custom_grader()).transpose()?;
        problem.lower_is_better = self.settings.grading.words("objective") == ["min"];
        // A pass-fail problem needs the grader too, if its verdict may not be the first failure's.
        let forgiving = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
        let looks_further = |it: &GroupSettings| {
            it.goes_on_after_failure()
                || it.words("grader_flags").iter().any(|flag| forgiving.contains(&flag.as_str()))
        };
        if has_points || is_custom || data.anywhere(&looks_further) {
            let root = self.legacy_group(data)?;
            problem.scoring = Some(Scoring { root, decides_verdict: true, has_points });
        }
        Ok(())
    }

    fn legacy_group(&self, folder: &DataFolder) -> Result<Group> {
        let settings = &folder.settings;
        let numbers = |key| numbers(settings.words(key), key, folder);
        let (least, most) = match numbers("range")?[..] {
            [] => (f64::NEG_INFINITY, f64::INFINITY),
            [least, most] if least <= most => (least, most),
            _ => bail!("the range of data/{} is not two numbers, like `0 100`", folder.name),
        };
        let mut group = Group {
            name: if folder.name.is_empty() { "total".to_owned() } else { folder.name.clone() },
            max: most.is_finite().then_some(most),
            credits: Credits::Free,
            grader: Grader {
                stop_at_failure: !settings.goes_on_after_failure(),
                verdict: VerdictRule::WorstFailure,
                failed_case_points: numbers("reject_score")?.pop().unwrap_or(0.0),
                least_points: least.is_finite().then_some(least),
                ..Grader::default()
            },
            ..Group::default()
        };
        let flags = settings.words("grader_flags");
        if settings.has_custom_grader() {
            group.custom_grader_args = Some(flags);
        } else {
            flags.iter().for_each(|flag| apply_flag(flag, &mut group, folder.name.is_empty()));
        }
        let accepted = numbers("accept_score")?.pop().unwrap_or(1.0);
        let worth = (!self.settings.is("score")).then_some(accepted);
        for item in &folder.items {
            group.members.push(match item {
                Item::Case(case, _) => Member::Case { name: case.name.clone(), worth },
                Item::Folder(inner) => Member::Group(self.legacy_group(inner)?),
            });
        }
        Ok(group)
    }
}

fn numbers(words: Vec<String>, key: &str, folder: &DataFolder) -> Result<Vec<f64>> {
    let parse = |word: &String| word.parse().ok().filter(|number: &f64| !number.is_nan());
    let numbers: Option<_> = words.iter().map(parse).collect();
    numbers.with_context(|| format!("`{key}` of data/{} is not a number", folder.name))
}

/// The default grader passes over flags that it does not know.
fn apply_flag(flag: &str, group: &mut Group, is_root: bool) {
    match flag {
        "sum" => group.combine = Combine::Sum,
        "avg" => group.combine = Combine::Average,
        "min" => group.combine = Combine::Min,
        "max" => group.combine = Combine::Max,
        "worst_error" | "no_errors" => group.grader.verdict = VerdictRule::WorstFailure,
        "first_error" => group.grader.verdict = VerdictRule::FirstFailure,
        "always_accept" => group.grader.verdict = VerdictRule::AlwaysAccept,
        "accept_if_any_accepted" => group.grader.one_accepted_is_enough = true,
        "ignore_sample" => group.grader.last_only = is_root,
        _ => {}
    }
}

fn modern_scoring(data: &DataFolder) -> Result<Scoring> {
    let (mut members, mut max, mut earlier) = (Vec::new(), None, Vec::new());
    for folder in data.folders() {
        let group = modern_group(folder, &mut earlier)?;
        max = group.max;
        members.push(Member::Group(group));
    }
    Ok(Scoring::of_groups(members, max))
}

/// `earlier` holds the names of the groups that come before this one.
fn modern_group(folder: &DataFolder, earlier: &mut Vec<String>) -> Result<Group> {
    let name = folder.name.clone();
    // Scoring keys are not inherited. Drafts keep them under `scoring`, by other names.
    let stated = |key, draft_key| {
        let own = folder.own.as_ref()?;
        own.get(key).or_else(|| own.get("scoring")?.get(draft_key))
    };
    let max = match stated("max_score", "score").map(plain) {
        _ if name == "sample" => Some(0.0),
        None => (name == "secret").then_some(100.0),
        Some(word) if word == "unbounded" => None,
        Some(word) => numbers(vec![word], "max_score", folder)?.pop(),
    };
    let combine = match stated("score_aggregation", "aggregation").map(plain).as_deref() {
        None if name == "secret" => Combine::Sum,
        None | Some("pass-fail") => Combine::All,
        Some("sum") => Combine::Sum,
        Some("min") => Combine::Min,
        Some(other) => bail!("data/{name} has the unknown score_aggregation `{other}`"),
    };
    ensure!(combine != Combine::All || max.is_some(), "data/{name} needs a max_score");
    let requires = stated("require_pass", "require_pass").map_or_default(words);
    for required in &requires {
        let known = required == "sample" || earlier.contains(required);
        ensure!(known, "data/{name} requires {required}, which is not an earlier group");
    }

    let mut members = Vec::new();
    if name == "secret" && folder.folders().any(|inner| inner.own.is_some()) {
        ensure!(
            folder.folders().count() == folder.items.len(),
            "data/secret has both groups and cases"
        );
        for inner in folder.folders() {
            members.push(Member::Group(modern_group(inner, earlier)?));
        }
    } else {
        let cases = folder.cases();
        let worth =
            max.map(|max| if combine == Combine::Sum { max / cases.len() as f64 } else { max });
        members
            .extend(cases.iter().map(|(case, _)| Member::Case { name: case.name.clone(), worth }));
    }
    let credits = match combine {
        _ if name == "sample" => Credits::Ignored,
        Combine::All => Credits::Forbidden,
        _ => Credits::Bounded,
    };
    earlier.push(name.clone());
    Ok(Group { name, members, combine, max, requires, credits, ..Group::default() })
}
