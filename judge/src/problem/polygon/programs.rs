//! Polygon's programs: their types, and the resources that go with solutions.

use anyhow::{Context, Result};
use roxmltree::Node;

use super::{child, select};
use crate::{
    problem::{FunctionGrader, Problem, Source, folder::Folder},
    text::read_text,
};

/// How a type starts, and its language. The first that fits counts.
const LANGUAGES: [(&str, &str); 12] = [
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.pypy", "pypy"),
    ("python.3", "python"),
    ("javascript", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("rust", "rust"),
    ("go", "go"),
    ("csharp", "csharp"),
];

pub fn path_of(file: Node) -> Result<String> {
    let name = file.tag_name().name();
    Ok(file
        .attribute("path")
        .with_context(|| format!("a <{name}> has no path"))?
        .replace('\\', "/"))
}

pub fn source(folder: &Folder, asset: Node) -> Result<Source> {
    let source = child(asset, "source")?;
    let kind = source.attribute("type").unwrap_or_default();
    let language = LANGUAGES.iter().find(|(start, _)| kind.starts_with(start));
    // As in `cpp.g++17`, `cpp.gcc13-64-winlibs-g++20` and `cpp.ms2017`.
    let year = kind.rsplit_once("++").or(kind.rsplit_once("ms20")).map(|(_, year)| year);
    Ok(Source {
        language: language.map(|(_, it)| (*it).to_owned()),
        standard: year.map(|it| format!("cpp{}", if it.is_empty() { "11" } else { it })),
        include: Vec::from_iter(folder.find("files")?),
        ..folder.program(path_of(source)?)?
    })
}

/// Resources for solutions are built with them, or lie in their working folder.
pub fn add_resources(folder: &Folder, root: Node, problem: &mut Problem) -> Result<()> {
    let mut files = Vec::new();
    for resource in select(root, "files/resources/file") {
        let names = |path| -> Vec<_> {
            select(resource, path).iter().filter_map(|it| it.attribute("name")).collect()
        };
        if !names("assets/asset").contains(&"solution") {
            continue;
        }
        let (path, stages) = (folder.program(path_of(resource)?)?.path, names("stages/stage"));
        if stages.contains(&"run") {
            problem.cases.iter_mut().for_each(|case| case.files.push(path.clone()));
        }
        if stages != ["run"] {
            files.push(path);
        }
    }
    let task = root.attribute("short-name").map_or_else(|| folder.name(), str::to_owned);
    problem.grader = (!files.is_empty()).then_some(FunctionGrader { files, task });
    Ok(())
}

/// An older testlib fails on `--testset` and `--group`, so they go only to a checker that knows them.
pub fn takes_group(checker: &Source) -> bool {
    let words =
        ["--group", "--testset", "checker.group", "checker.testset", "getGroup", "getTestset"];
    let text = read_text(&checker.path).unwrap_or_default();
    let has_new_testlib = || {
        let mut headers = checker.include.iter().flat_map(|it| read_text(&it.join("testlib.h")));
        text.contains("testlib.h") && headers.any(|it| it.contains("checker.setGroup"))
    };
    words.iter().any(|it| text.contains(it)) || has_new_testlib()
}
