//! Full Polygon packages, which `problem.xml` describes.

mod groups;
mod programs;
mod solutions;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::{
    Case, Helper, Passes, Problem, Protocol,
    folder::{Folder, plain_file_name},
    format::POLYGON_FILE,
    yaml::{duration, size},
};
use crate::compare::Layout;

pub fn load(folder: &Folder) -> Result<Problem> {
    let (path, text) = folder.read(POLYGON_FILE)?.unwrap_or_default();
    let read = || read(folder, Document::parse(&text)?.root_element());
    read().with_context(|| format!("cannot use {}", path.display()))
}

fn read(folder: &Folder, root: Node) -> Result<Problem> {
    let judging = child(root, "judging")?;
    let testsets = select(judging, "testset");
    let testset = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
    let testset = *testset.or(testsets.first()).context("it has no <testset>")?;

    let file_name = |attribute| {
        let name =
            judging.attribute(attribute).filter(|it| !matches!(*it, "" | "stdin" | "stdout"));
        name.map(plain_file_name).transpose()
    };
    let helpers = |path| -> Result<Vec<Helper>> {
        let helper = |node| {
            Ok(Helper { source: programs::source(folder, node)?, protocol: Protocol::Testlib })
        };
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
    problem.passes = passes(root, judging, &problem)?;
    programs::add_resources(folder, root, &mut problem)?;
    if problem.checkers.iter().any(|it| programs::takes_group(&it.source)) {
        problem.cases.iter_mut().for_each(|case| case.checker_args = case.validator_args.clone());
    }
    solutions::add(folder, root, testset, &mut problem)?;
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

fn passes(root: Node, judging: Node, problem: &Problem) -> Result<Passes> {
    let count = judging.attribute("run-count").unwrap_or("1").parse().ok();
    let count =
        count.filter(|it| (1..=100).contains(it)).context("`run-count` is from 1 to 100")?;
    if count == 1 {
        return Ok(Passes::One);
    }
    ensure!(!problem.checkers.is_empty(), "it runs solutions {count} times, so it needs a checker");
    let runs = select(root, "assets/interactor/runs/run");
    let runs: Vec<usize> = runs.iter().filter_map(|it| it.text()?.trim().parse().ok()).collect();
    let is_interactive = |run| if runs.is_empty() { run == 1 } else { runs.contains(&run) };
    Ok(Passes::Chained { is_interactive: (1..=count).map(is_interactive).collect() })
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
