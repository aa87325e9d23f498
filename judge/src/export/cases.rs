//! All of a problem's cases, stored and generated, with the samples set apart.

use anyhow::{Result, bail, ensure};
use roxmltree::Document;

use super::draft::Draft;
use crate::{
    engine::{Prepared, Worker},
    model::Severity,
    problem::{Case, Folder, Format, POLYGON_FILE, Problem, is_sample, select},
    run::{sealed, sealed_copy},
};

pub struct Cases {
    pub samples: Vec<Case>,
    pub others: Vec<Case>,
    raw: bool,
}

impl Cases {
    pub fn gather(worker: Worker<'_>, problem: &Problem) -> Result<Self> {
        worker.build_all(Prepared::build_requests(problem, &|_| true))?;
        let set = worker.gather_cases(problem, &|_| true)?;
        if let Some(finding) = set.findings.iter().find(|it| it.severity >= Severity::Failed) {
            bail!("{}", finding.message);
        }
        let marked = marked_samples(problem)?;
        let mut cases = Self { samples: Vec::new(), others: Vec::new(), raw: problem.raw_data };
        for (index, case) in set.list.into_iter().enumerate() {
            ensure!(
                case.answer.is_some() || !problem.has_answers(),
                "{} has no answer; write one, or add an accepted solution",
                case.input.display()
            );
            let is_shown = marked.contains(&index) || is_sample(&case.name);
            if is_shown { &mut cases.samples } else { &mut cases.others }.push(case);
        }
        Ok(cases)
    }

    pub fn all(&self) -> impl Iterator<Item = &Case> {
        self.samples.iter().chain(&self.others)
    }

    /// As solutions and checkers get it here. An interactive case may have an empty answer.
    pub fn write(&self, case: &Case, draft: &Draft<'_>, stem: &str, answer: &str) -> Result<()> {
        for (extension, file) in [("in", Some(&case.input)), (answer, case.answer.as_ref())] {
            let text = file.map_or_else(|| sealed(&[]), |it| sealed_copy(it, self.raw))?;
            draft.copy(format!("{stem}.{extension}"), &text)?;
        }
        Ok(())
    }
}

/// The positions of Polygon's samples, whose names are only numbers.
fn marked_samples(problem: &Problem) -> Result<Vec<usize>> {
    if problem.format != Format::Polygon {
        return Ok(Vec::new());
    }
    let (_, text) = Folder::open(&problem.root)?.read(POLYGON_FILE)?.unwrap_or_default();
    let document = Document::parse(&text)?;
    let testsets = select(document.root_element(), "judging/testset");
    let judged = testsets.into_iter().min_by_key(|it| it.attribute("name") != Some("tests"));
    let tests = judged.into_iter().flat_map(|it| select(it, "tests/test")).enumerate();
    Ok(tests.filter(|(_, it)| it.attribute("sample") == Some("true")).map(|it| it.0).collect())
}
