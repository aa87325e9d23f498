//! `submissions/`: the labelled programs, and the reference among the accepted ones.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{
    Keys, Package,
    data::Data,
    keys,
    labels::{Codes, Promise, VERDICTS, codes, every_code, folder_of},
    number,
};
use crate::{
    build::BuildRequest,
    engine::{BatchOptions, SolutionRequest},
    model::{Label, Rule, Scope, SolutionResult, Verdict},
    problem::{self, Folder, Glob, PARTIAL, ROUNDING, SUBMISSIONS, Submission},
};

impl Package<'_> {
    pub(super) fn write_submissions(&self, data: &Data, notes: &mut Vec<String>) -> Result<()> {
        let mut all = self.problem.submissions.clone();
        if let Some(source) = self.problem.reference.clone()
            && all.iter().all(|it| it.source.path != source.path)
        {
            let (name, label) = (source.path.display().to_string(), Label::accepted());
            all.push(Submission { name, source, label, ignored_for_time_limit: false });
        }
        if self.legacy {
            self.file_by_verdict(&all, notes)
        } else {
            self.file_with_rules(&all, data)
        }
    }

    /// 2025-09 says the rest of each label in `submissions.yaml`.
    fn file_with_rules(&self, submissions: &[Submission], data: &Data) -> Result<()> {
        let times_only_accepted =
            self.problem.derived_time_limit.is_some_and(|it| !it.counts_wrong_submissions);
        let mut rules = Keys::new();
        for Submission { source, label, ignored_for_time_limit, .. } in submissions {
            let promise = Promise::of(label);
            let folder = promise.modern_folder(label);
            let Promise { mut permitted, required } = promise;
            // Any verdict may follow the first failure.
            if label.scope == Scope::FirstFailure && !label.must_pass() {
                permitted = every_code();
            }
            if !required.is_empty() && !permitted.is_subset(&(&required | &["AC"].into())) {
                // Only the folder's own name can lift what the folder forbids.
                rules.insert(folder.into(), keys([("permitted", list(every_code()))]).into());
            }
            let program = self.program(source)?;
            let name = self.write_program(&program, &format!("{SUBMISSIONS}/{folder}"))?;
            let is_untimed = *ignored_for_time_limit || times_only_accepted && !label.must_pass();
            let message =
                label.rules.iter().find_map(|it| it.message.clone().filter(|_| it.cases.is_none()));
            let mut own = keys([
                ("permitted", list(permitted)),
                ("required", list(required)),
                ("message", message.into()),
                ("score", label.score.map(score).into()),
                ("entrypoint", program.main_class().into()),
                ("use_for_time_limit", is_untimed.then_some(false).into()),
            ]);
            own.extend(label.rules.iter().filter_map(|rule| rule_for_cases(rule, data)));
            rules.insert(format!("{folder}/{name}"), own.into());
        }
        self.write_yaml(format!("{SUBMISSIONS}/submissions.yaml"), &rules)
    }

    /// A legacy folder names one verdict for the whole solution. Where the label leaves that open,
    /// the solution is judged on the package to find it.
    fn file_by_verdict(&self, submissions: &[Submission], notes: &mut Vec<String>) -> Result<()> {
        let mut open = Vec::new();
        for submission in submissions {
            let label = &submission.label;
            let is_rescored = self.is_rescored_for_legacy() && !label.must_pass();
            match folder_of(&Promise::of(label).overall(label.scope)) {
                Some(folder) if !is_rescored => self.file_as(submission, folder)?,
                None if label.scope == Scope::Score && !is_rescored => {
                    self.file_as(submission, PARTIAL)?
                }
                _ => open.push(submission),
            }
        }
        for (submission, result) in open.iter().zip(self.judge_on_draft(&open)?) {
            let Submission { name, label, .. } = submission;
            let is_short =
                result.score.zip(result.max_score).is_some_and(|(it, max)| it < max - ROUNDING);
            let folder = match folder_of(&codes(&[result.verdict])) {
                _ if result.verdict == Verdict::Ac && is_short => PARTIAL,
                Some(folder) => folder,
                None => bail!(
                    "{name} is filed by its verdict, but gets {}; see `judge verify`, or use --format icpc",
                    result.verdict
                ),
            };
            ensure!(
                folder != "accepted" || Promise::of(label).required.is_empty(),
                "{name} is labelled {}, but the package would accept it in full; see `judge verify`, or use --format icpc",
                label.name
            );
            if folder != label.name {
                notes.push(format!("{name} is filed under {folder}, as the package judges it"));
            }
            self.file_as(submission, folder)?;
        }
        Ok(())
    }

    /// With a note for DOMjudge, where the label says more than the folder.
    fn file_as(&self, Submission { source, label, .. }: &Submission, folder: &str) -> Result<()> {
        let mut program = self.program(source)?;
        let overall = Promise::of(label).overall(label.scope);
        let names: Vec<_> =
            VERDICTS.iter().filter(|it| overall.contains(it.0)).map(|it| it.2).collect();
        match label.score {
            _ if program.mentions("@EXPECTED_") => {}
            Some((least, most)) if least == most && folder == PARTIAL => {
                program.append_comment(&format!("@EXPECTED_SCORE@: {least}"))
            }
            None if names.len() > 1 && folder != PARTIAL => {
                program.append_comment(&format!("@EXPECTED_RESULTS@: {}", names.join(", ")))
            }
            _ => {}
        }
        self.write_program(&program, &format!("{SUBMISSIONS}/{folder}")).map(drop)
    }

    fn judge_on_draft(&self, submissions: &[&Submission]) -> Result<Vec<SolutionResult>> {
        let Some(first) = submissions.first() else { return Ok(Vec::new()) };
        let judge = || {
            let draft = problem::load(&Folder::open(&self.draft.root)?, &[])?;
            let prepared = self.worker.prepare(draft, &|_| true)?;
            prepared.broken.iter().try_for_each(|cause| bail!("{cause}"))?;
            let request = |submission: &&Submission| SolutionRequest {
                problem: &prepared.problem,
                cases: Ok(&prepared.cases),
                name: submission.name.clone(),
                build: BuildRequest::plain(&submission.source, &prepared.problem),
                label: None,
                rerun: Vec::new(),
            };
            let requests: Vec<_> = submissions.iter().map(request).collect();
            self.worker
                .judge_all(&requests, BatchOptions { reuse: true, ..BatchOptions::default() })
        };
        judge().with_context(|| format!("cannot judge {} to find its folder", first.name))
    }
}

fn list(codes: Codes) -> Value {
    (!codes.is_empty()).then(|| Value::from_iter(codes)).into()
}

/// No score is negative in 2025-09, and none is infinite.
fn score((least, most): (f64, f64)) -> Value {
    let [least, most] = [least, most].map(|it| number(it.clamp(0.0, 1e18)));
    if least == most { least } else { [least, most].into() }
}

/// The cases have new names, so the pattern lists those: whole folders where it can.
fn rule_for_cases(rule: &Rule, data: &Data) -> Option<(String, Value)> {
    let glob = Glob::new(rule.cases.as_ref()?).ok()?;
    let folder = |path: &'_ str| path.rsplit_once('/').unwrap_or_default().0.to_owned();
    let mut paths = Vec::new();
    for cases in data.cases.chunk_by(|a, b| folder(&a.0) == folder(&b.0)) {
        let covered: Vec<_> = cases.iter().filter(|(_, name)| glob.covers(name)).collect();
        match covered.len() == cases.len() {
            true => paths.push(folder(&cases[0].0)),
            false => paths.extend(covered.iter().map(|(path, _)| path.clone())),
        }
    }
    let keys = keys([
        ("permitted", list(codes(&rule.permitted))),
        ("required", list(codes(&rule.required))),
        ("message", rule.message.clone().into()),
        ("score", rule.score.map(score).into()),
        ("use_for_time_limit", rule.ignored_for_time_limit.then_some(false).into()),
    ]);
    let pattern =
        if paths.len() == 1 { paths.concat() } else { format!("{{{}}}", paths.join(",")) };
    (!paths.is_empty()).then(|| (pattern, keys.into()))
}
