//! Full Polygon packages, which `problem.xml` describes.

mod groups;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::{
    Case, Helper, Problem, Protocol, Source,
    folder::{Folder, plain_file_name},
    format::POLYGON_FILE,
    labels::{self, CRASHED, WRONG},
    yaml::{duration, size},
};
use crate::{
    compare::Layout,
    model::{Label, Verdict},
};

pub fn load(folder: &Folder) -> Result<Problem> {
    let (path, text) = folder.read(POLYGON_FILE)?.unwrap_or_default();
    let read = || read(folder, Document::parse(&text)?.root_element());
    read().with_context(|| format!("cannot use {}", path.display()))
}

fn read(folder: &Folder, root: Node) -> Result<Problem> {
    let judging = child(root, "judging")?;
    ensure!(
        judging.attribute("run-count").is_none_or(|count| count == "1"),
        "multi-pass problems are not supported"
    );
    let linked = select(root, "files/resources/file/assets/asset");
    ensure!(
        linked.iter().all(|asset| asset.attribute("name") != Some("solution")),
        "problems that link a grader into each solution are not supported"
    );
    let testsets = select(judging, "testset");
    let testset = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
    let testset = *testset.or(testsets.first()).context("it has no <testset>")?;

    let file_name = |attribute| {
        let name =
            judging.attribute(attribute).filter(|it| !matches!(*it, "" | "stdin" | "stdout"));
        name.map(plain_file_name).transpose()
    };
    let helpers = |path| -> Result<Vec<Helper>> {
        let helper =
            |node| Ok(Helper { source: source(folder, node)?, protocol: Protocol::Testlib });
        select(root, path).into_iter().map(helper).collect()
    };
    let mut problem = Problem {
        cases: cases(folder, testset)?,
        input_file: file_name("input-file")?,
        output_file: file_name("output-file")?,
        checkers: helpers("assets/checker")?,
        interactor: helpers("assets/interactor")?.pop(),
        validators: [helpers("assets/validators/validator")?, helpers("assets/validator")?]
            .concat(),
        ..folder.blank_problem()
    };
    problem.compare.layout = Layout::Tokens;
    problem.limits.time = duration(text(testset, "time-limit")?, "ms")?;
    problem.limits.memory = size(text(testset, "memory-limit")?, "B")?;
    let percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    problem.scoring = groups::scoring(testset, percent, &mut problem.cases)?;
    add_solutions(folder, root, &mut problem)?;
    Ok(problem)
}

fn cases(folder: &Folder, testset: Node) -> Result<Vec<Case>> {
    let count: usize = text(testset, "test-count")?.parse().context("<test-count> is no number")?;
    let (inputs, answers) =
        (text(testset, "input-path-pattern")?, text(testset, "answer-path-pattern")?);
    let tests = select(testset, "tests/test");
    let mut cases = Vec::new();
    for number in 1..=count {
        let (input, name) = numbered(inputs, number)?;
        let input = folder.find(&input)?.with_context(|| {
            format!(
                "{} is missing; download the full package, not the standard one",
                input.display()
            )
        })?;
        let answer = folder.find(&numbered(answers, number)?.0)?;
        let mut validator_args = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
        if let Some(group) = tests.get(number - 1).and_then(|test| test.attribute("group")) {
            validator_args.extend(["--group", group]);
        }
        let validator_args = validator_args.into_iter().map(str::to_owned).collect();
        cases.push(Case { name, input, answer, validator_args, ..Case::default() });
    }
    Ok(cases)
}

/// A pattern such as `tests/%02d.a` filled in, and the number as the pattern writes it.
fn numbered(pattern: &str, number: usize) -> Result<(PathBuf, String)> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        let digits = format!("{number:0width$}");
        Some((format!("{before}{digits}{after}").replace('\\', "/").into(), digits))
    };
    fill().with_context(|| format!("{pattern} is not a pattern like tests/%02d"))
}

fn add_solutions(folder: &Folder, root: Node, problem: &mut Problem) -> Result<()> {
    for solution in select(root, "assets/solutions/solution") {
        let tag = solution.attribute("tag").unwrap_or_default();
        let name = source_path(solution)?;
        let mut skip =
            |reason: &str| problem.findings.push(labels::skipped(&folder.root.join(&name), reason));
        match label(tag) {
            None => skip(&format!("is tagged {tag}")),
            Some(_) if folder.find(&name)?.is_none() => skip("is missing"),
            Some(label) => {
                let source = source(folder, solution)?;
                if tag == "main" {
                    problem.reference = Some(source.clone());
                }
                problem.submissions.push(labels::submission(name, source, label));
            }
        }
    }
    problem.reference = problem.reference.take().or(labels::first_accepted(&problem.submissions));
    Ok(())
}

fn label(tag: &str) -> Option<Label> {
    use Verdict::{Mle, Tle};
    let (required, tolerated): (&[Verdict], &[Verdict]) = match tag {
        "main" | "accepted" => (&[], &[]),
        // A testlib checker's PE and WA are not told apart reliably, even by their authors.
        "wrong-answer" | "presentation-error" => (WRONG, &[]),
        "time-limit-exceeded" => (&[Tle], &[]),
        "memory-limit-exceeded" => (&[Mle], &[]),
        "runtime-error" => (CRASHED, &[]),
        "time-limit-exceeded-or-accepted" => (&[], &[Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Tle, Mle], &[]),
        "rejected" => (&Verdict::FAILURES, &[]),
        _ => return None,
    };
    Some(Label::new(tag, required, tolerated))
}

fn source_path(asset: Node) -> Result<String> {
    let path = child(asset, "source")?.attribute("path").context("a <source> has no path")?;
    Ok(path.replace('\\', "/"))
}

fn source(folder: &Folder, asset: Node) -> Result<Source> {
    let language = match child(asset, "source")?.attribute("type").unwrap_or_default() {
        "python.2" | "python.pypy2" => Some("python2".to_owned()),
        kind => kind.starts_with("python.pypy").then(|| "pypy".to_owned()),
    };
    let include = Vec::from_iter(folder.find("files")?);
    Ok(Source { language, include, ..folder.program(source_path(asset)?)? })
}

/// The elements at a path of names, such as `assets/checker`.
pub fn select<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Result<Node<'a, 'x>> {
    select(node, name)
        .pop()
        .with_context(|| format!("<{}> has no <{name}>", node.tag_name().name()))
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    Ok(child(node, name)?.text().unwrap_or_default().trim())
}
