//! Cases as plain pairs of files, in the layouts that people have.
//!
//! A file's own name says whether it is an input or an answer (`1.in`, `I.1`, `A_input01.txt`);
//! failing that, its folder does (`in/` beside `out/`). The two halves then meet by case name.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::Read,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    Case, Format, Problem,
    folder::{Entry, Folder, natural_order},
    format::PROBLEMS,
    probes,
};
use crate::model::{Finding, Severity};

pub const TEST_FOLDERS: [&str; 3] = ["tests", "test", "testcases"];
const ANSWER_EXTENSIONS: [&str; 4] = ["out", "ans", "expected", "answer"];
const SPLIT_FOLDERS: [(&str, &str); 3] =
    [("in", "out"), ("input", "output"), ("inputs", "outputs")];
/// Build systems use `.in` for templates.
const TEMPLATES: [&str; 5] =
    ["Makefile.in", "MANIFEST.in", "requirements.in", "config.h.in", "configure.in"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Answer,
}

/// An input or an answer that has yet to meet the other.
struct Half {
    role: Role,
    name: String,
    /// Replaces `name` for pairing, where `input1.txt` goes with `output01.txt`.
    unpadded: Option<String>,
    entry: Entry,
}

pub fn load(folder: &Folder, problem: &mut Problem) -> Result<()> {
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    let mut keep = |half: Half| {
        if half.role == Role::Input { &mut inputs } else { &mut answers }.push(half);
        ControlFlow::Continue(())
    };
    let _ = walk(folder, &folder.root, Location::TOP, &mut keep)?;
    inputs.sort_by(|a, b| {
        natural_order(&a.name, &b.name).then_with(|| a.entry.path.cmp(&b.entry.path))
    });

    let mut cases: Vec<Case> = Vec::with_capacity(inputs.len());
    let mut positions = HashMap::with_capacity(inputs.len());
    for Half { name, unpadded, entry, .. } in inputs {
        folder.check(&entry)?;
        let twin = cases.last().filter(|last| last.name == name).map(|_| cases.len() - 1);
        if let Some(twin) = positions.insert(unpadded.unwrap_or(name.clone()), cases.len()).or(twin)
        {
            return Err(clash("input", &name, &cases[twin].input, &entry.path));
        }
        cases.push(Case { name, input: entry.path, ..Case::default() });
    }
    answers.sort_by_key(|it| is_output(&it.entry.path));
    let kinds: HashSet<_> = cases.iter().map(|it| less_number(&it.name).to_owned()).collect();
    let is_declared = Format::declared(&folder.root).is_some();
    for Half { name, unpadded, entry, .. } in answers {
        folder.check(&entry)?;
        let case = positions.get(unpadded.as_ref().unwrap_or(&name)).map(|&at| &mut cases[at]);
        let compiled = || is_executable_image(&entry.path);
        // One that is named like the cases has more likely lost its input.
        let is_stray = || is_output(&entry.path) && !kinds.contains(less_number(&name));
        match case {
            None if entry.name == "a.out" || compiled() => {}
            None if is_stray() && entry.path.parent() == Some(&folder.root) => {}
            None if is_stray() && !is_declared => {
                let message = format!("{} has no input, so it is not a case", entry.path.display());
                problem.findings.push(Finding::new("cases", Severity::Note, message));
            }
            None => bail!(
                "{} is an answer without an input; add the input or remove the answer",
                entry.path.display()
            ),
            Some(_) if entry.name == "a.out" && compiled() => {}
            Some(Case { answer: Some(first), .. })
                if is_output(&entry.path) && !is_output(first) => {}
            Some(Case { answer: Some(first), .. }) => {
                return Err(clash("answer", &name, first, &entry.path));
            }
            Some(case) => case.answer = Some(entry.path),
        }
    }
    problem.cases = cases;
    Ok(())
}

/// Named as what a solution printed might be, where `.ans` and `expected` are surely answers.
fn is_output(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.ends_with(".out")
        || name.ends_with(".txt") && name.contains("out") && !name.contains("expected")
}

fn less_number(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit())
}

fn clash(role: &str, case: &str, one: &Path, other: &Path) -> anyhow::Error {
    let (first, second) = (one.min(other).display(), one.max(other).display());
    anyhow::anyhow!("{first} and {second} are both the {role} of case {case}; remove or rename one")
}

/// `g++ -o sol.out` makes a file that is named like an answer.
pub fn is_executable_image(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xCF\xFA\xED\xFE")
}

/// How sure it is that a folder holds cases, even broken ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Only loose inputs without answers, and other tools name files `.in` too.
    Weak,
    Strong,
}

pub fn evidence_of_cases(root: &Path) -> Evidence {
    let Ok(folder) = Folder::open(root) else { return Evidence::None };
    let among_problems = folder.real_root.parent().is_some_and(|it| it.ends_with(PROBLEMS));
    let mut best = Evidence::None;
    let mut weigh = |Half { role, name, entry, .. }| {
        let mut between = entry.path.ancestors().skip(1).take_while(|it| *it != folder.root);
        let loose = between.clone().next().is_none() && entry.name.ends_with(".in");
        let evidence = match role {
            // Alone, it is more often a log, a program or some other test's fixture.
            Role::Answer if !among_problems => Evidence::None,
            // A repository may keep whole problems under its `tests/`.
            _ if between.any(|it| it.ends_with(PROBLEMS) || Format::declared(it).is_some()) => {
                return ControlFlow::Break(());
            }
            _ if !loose || has_answer(&entry.path) => Evidence::Strong,
            // Such as `paths.mk.in`, a build system's template.
            _ if name.contains('.') => Evidence::None,
            _ => Evidence::Weak,
        };
        best = best.max(evidence);
        if best == Evidence::Strong { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match walk(&folder, &folder.root, Location::TOP, &mut weigh) {
        // A folder of tests that cannot be read is a broken problem.
        Err(_) if root.read_dir().is_ok() => Evidence::Strong,
        _ => best,
    }
}

fn has_answer(input: &Path) -> bool {
    ANSWER_EXTENSIONS.iter().any(|extension| input.with_extension(extension).exists())
}

/// Where the input and the answer of a case may go: first like the other cases, and then, for a name
/// that their layout cannot hold, under `tests/`.
pub fn places_for_case(problem: &Problem, name: &str) -> Vec<[PathBuf; 2]> {
    let extension = |path: &Path| Some(path.extension()?.to_str()?.to_owned());
    let model = problem.cases.iter().find_map(|case| Some([&case.input, case.answer.as_ref()?]));
    let answer_extension = (model.and_then(|[_, answer]| extension(answer)))
        .filter(|extension| role_of_word(extension) == Some(Role::Answer))
        .unwrap_or("out".into());
    if let Some(Case { input, answer, .. }) = problem.cases.iter().find(|case| case.name == name) {
        let answer = answer.clone().unwrap_or_else(|| answer_for(input, &answer_extension));
        return vec![[input.clone(), answer]];
    }

    let under =
        |folder: &Path| ["in", &answer_extension].map(|it| folder.join(format!("{name}.{it}")));
    let tests = TEST_FOLDERS.iter().map(|it| problem.root.join(it)).find(|tests| tests.is_dir());
    let is_loose = problem.cases.first().is_some_and(|it| it.input.parent() == Some(&problem.root));
    let usual = match model {
        Some(files @ [input, answer])
            if input.parent() != answer.parent() && problem.owner.is_none() =>
        {
            Some(files.map(|file| {
                file.with_file_name(format!("{name}.{}", extension(file).unwrap_or("txt".into())))
            }))
        }
        _ => (is_loose && tests.is_none()).then(|| under(&problem.root)),
    };
    usual.into_iter().chain([under(&tests.unwrap_or(problem.root.join(TEST_FOLDERS[0])))]).collect()
}

/// The answer that would pair with an input.
fn answer_for(input: &Path, answer_extension: &str) -> PathBuf {
    let file = input.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, ""));
    let mut answer = match numbered(stem, extension) {
        _ if role_of_word(extension).is_some() => input.with_extension(answer_extension),
        None if file == "input.txt" => input.with_file_name("output.txt"),
        Some(_) if stem.len() == 1 => input.with_file_name(format!("O.{extension}")),
        Some((_, owner, _)) => {
            input.with_file_name(format!("{owner}out{}", &file[owner.len() + 2..]))
        }
        None => input.to_owned(),
    };
    for folder in input.ancestors() {
        let split = SPLIT_FOLDERS.iter().find(|(inputs, _)| folder.ends_with(inputs));
        if let Some(answers) = split.map(|it| folder.with_file_name(it.1)).filter(|it| it.is_dir())
        {
            answer = answers.join(answer.trim_prefix(folder));
            break;
        }
    }
    answer
}

#[derive(Clone, Copy)]
struct Location<'a> {
    /// In the problem's own folder, where most subfolders hold no cases.
    top: bool,
    /// What the names of cases start with here.
    prefix: &'a str,
    role: Option<Role>,
}

impl Location<'_> {
    const TOP: Self = Self { top: true, prefix: "", role: None };
}

fn walk(
    folder: &Folder,
    path: &Path,
    place: Location,
    visit: &mut dyn FnMut(Half) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let (folders, files): (Vec<_>, Vec<_>) =
        folder.list(path)?.into_iter().partition(Entry::is_dir);
    for half in files.into_iter().filter_map(|entry| classify(entry, place)) {
        if visit(half).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    let has = |name: &str| folders.iter().any(|entry| entry.name.eq_ignore_ascii_case(name));
    for entry in &folders {
        let is = |name: &str| entry.name.eq_ignore_ascii_case(name);
        let role = SPLIT_FOLDERS.iter().find_map(|&(inputs, answers)| {
            let input = (is(inputs) && has(answers)).then_some(Role::Input);
            input.or((is(answers) && has(inputs)).then_some(Role::Answer))
        });
        let prefix = match (role, place.top) {
            (Some(_), _) => place.prefix.to_owned(),
            _ if place.prefix.is_empty() && probes::FOLDERS.into_iter().any(is) => continue,
            (None, true) if TEST_FOLDERS.into_iter().any(is) => String::new(),
            (None, true) if holds_one_case(folder, entry) => format!("{}/", entry.name),
            (None, true) => continue,
            (None, false) => format!("{}{}/", place.prefix, entry.name),
        };
        folder.check(entry)?;
        let inner = Location { top: false, prefix: &prefix, role: role.or(place.role) };
        if walk(folder, &entry.path, inner, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// As in `testcases/1/input.txt`. Under any other name, such folders are more likely whole problems.
fn holds_one_case(folder: &Folder, entry: &Entry) -> bool {
    TEST_FOLDERS.iter().any(|it| folder.real_root.ends_with(it))
        && entry.path.join("input.txt").is_file()
}

fn classify(entry: Entry, place: Location) -> Option<Half> {
    let file = entry.name.as_str();
    if place.top && TEMPLATES.contains(&file) {
        return None;
    }
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_in_own_folder = extension == "txt" && place.role.is_none() && !place.prefix.is_empty();
    let (role, name, number) = if let Some(role) = role_of_word(extension) {
        (role, stem.to_owned(), None)
    } else if let Some((role, owner, number)) = numbered(stem, extension) {
        (role, [owner, number].concat(), Some([owner, number.trim_start_matches('0')].concat()))
    } else if let Some(role) = role_of_name(stem).filter(|_| is_in_own_folder) {
        let name = place.prefix.trim_end_matches('/').to_owned();
        return Some(Half { role, name, unpadded: None, entry });
    } else if stem.eq_ignore_ascii_case("readme") {
        return None;
    } else {
        (place.role?, if is_number(extension) { file } else { stem }.to_owned(), None)
    };
    // No file name holds a NUL, so a number never meets a case that is named otherwise.
    let unpadded = number.map(|number| format!("{}\0{number}", place.prefix));
    Some(Half { role, name: [place.prefix, &name].concat(), unpadded, entry })
}

fn role_of_word(word: &str) -> Option<Role> {
    let is = |known: &str| word.eq_ignore_ascii_case(known);
    is("in")
        .then_some(Role::Input)
        .or(ANSWER_EXTENSIONS.into_iter().any(is).then_some(Role::Answer))
}

fn role_of_name(word: &str) -> Option<Role> {
    let word = word.trim_end_matches(['_', '-']).to_ascii_lowercase();
    role_of_word(word.strip_suffix("_output").or(word.strip_suffix("put")).unwrap_or(&word))
}

/// `I.1` and `O.1`; `input01.txt` and `output01.txt`; `in1.txt` and `ans1.txt`; `A_input0.txt` and
/// `A_output0.txt`. Gives the role, what comes before its word, and the number.
fn numbered<'a>(stem: &'a str, extension: &'a str) -> Option<(Role, &'a str, &'a str)> {
    let (word, number) = match stem {
        "I" | "i" => ("in", extension),
        "O" | "o" => ("out", extension),
        _ if extension.eq_ignore_ascii_case("txt") => stem.split_at(less_number(stem).len()),
        _ => return None,
    };
    let owned =
        ["_input", "_output"].iter().find_map(|it| word.trim_end_matches('_').strip_suffix(it));
    let owned = owned.filter(|_| role_of_name(word).is_none());
    let (owner, word) = word.split_at(owned.map_or(0, |it| it.len() + 1));
    is_number(number).then_some((role_of_name(word)?, owner, number))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
