//! Submissions, labelled by their folder and by `[labels]`.

use anyhow::{Result, bail, ensure};

use super::{
    Native,
    settings::{LabelTable, List},
};
use crate::text::did_you_mean;
use crate::{
    model::{Label, Verdict},
    problem::{
        Glob, Problem,
        labels::{self, Filed, LABELS, PARTIAL, PARTIAL_MARGIN},
    },
};

impl Native<'_> {
    pub(super) fn add_submissions(&self, problem: &mut Problem) -> Result<()> {
        let programs = labels::filed_programs(self.folder)?;
        let max_score = problem.scoring.as_ref().and_then(|scoring| scoring.root.max);
        let mut stated_labels: Vec<_> =
            programs.iter().map(|program| by_folder(&program.label_name, max_score)).collect();

        // In the order written, so that a later line refines an earlier one.
        let mut stated: Vec<_> = self.settings.labels.iter().collect();
        stated.sort_by_key(|(pattern, _)| pattern.span().start);
        for (pattern, table) in stated {
            self.document.at(pattern, |pattern| {
                ensure!(table.score.is_none() || max_score.is_some(), "a score needs subtasks");
                for position in matching(pattern, &programs)? {
                    let (folder, label) =
                        (&programs[position].label_name, &mut stated_labels[position]);
                    *label = Some(refine(folder, label.take(), table)?);
                }
                Ok(())
            })?;
        }

        for (program, label) in programs.into_iter().zip(stated_labels) {
            let shown = program.source.path.display();
            match label {
                Some(label) => problem.submissions.push(program.expecting(label)),
                None if program.label_name.is_empty() => problem.findings.push(labels::skipped(
                    &program.source.path,
                    "has no label; move it to a folder such as accepted/",
                )),
                None => bail!(
                    "{shown} is under the unknown label `{}`{}",
                    program.label_name,
                    did_you_mean(&program.label_name, LABELS.map(|(label, _)| label))
                ),
            }
        }
        Ok(())
    }
}

fn by_folder(name: &str, max_score: Option<f64>) -> Option<Label> {
    match max_score {
        Some(max) if name == PARTIAL => {
            Some(labels::scoring(name, (PARTIAL_MARGIN, max - PARTIAL_MARGIN)))
        }
        _ => labels::standard(name),
    }
}

fn matching(pattern: &str, programs: &[Filed]) -> Result<Vec<usize>> {
    let glob = Glob::new(pattern.trim_prefix("submissions/"))?;
    let matched: Vec<_> =
        (0..programs.len()).filter(|&at| glob.covers(&programs[at].name)).collect();
    ensure!(
        !matched.is_empty(),
        "no submission matches `{pattern}`{}",
        did_you_mean(pattern, programs.iter().map(|program| program.name.as_str()))
    );
    Ok(matched)
}

/// `must` replaces what the folder promised, and `may` and `score` add to it.
fn refine(folder: &str, before: Option<Label>, table: &LabelTable) -> Result<Label> {
    let verdicts = |list: &Option<List<Verdict>>| list.clone().map_or_default(|it| it.0);
    let (must, may) = (verdicts(&table.must), verdicts(&table.may));
    ensure!(
        !must.iter().chain(&may).any(|verdict| matches!(verdict, Verdict::Je | Verdict::Na)),
        "JE and NA say nothing of a solution, so a label cannot ask for them"
    );
    let score = match table.score.as_ref().map(|list| &list.0[..]) {
        None => None,
        Some(&[score]) if score.is_finite() => Some((score, score)),
        Some(&[low, high]) if low <= high => Some((low, high)),
        Some(_) => bail!("write a score like 30, or a range like [30, 60]"),
    };
    let mut label = match (before, score) {
        (before, _) if table.must.is_some() => {
            let score = before.and_then(|before| before.score);
            Label { score, ..Label::new(folder, &must, &[]) }
        }
        (Some(before), _) => before,
        (None, Some(range)) if may.is_empty() => labels::scoring(folder, range),
        (None, _) => Label::new(folder, &[], &[]),
    };
    label.score = score.or(label.score);
    for rule in &mut label.rules {
        rule.permitted.extend(&may);
        if rule.permitted.contains(&Verdict::Wa) {
            rule.permitted.push(Verdict::Pe);
        }
        if must.contains(&Verdict::Wa) {
            rule.required.push(Verdict::Pe);
        }
        for verdicts in [&mut rule.permitted, &mut rule.required] {
            verdicts.sort();
            verdicts.dedup();
        }
    }
    Ok(label)
}
