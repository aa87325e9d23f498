//! Small problem folders for the tests of the loaders.

// Each test program uses its own part of this.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use judge::{
    locate,
    model::{CaseResult, Credit, Label, Verdict},
    problem::{self, Problem, Score},
};
use tempfile::TempDir;

/// A folder `p`, alone in a scratch folder.
pub struct Package {
    _scratch: TempDir,
    pub root: PathBuf,
}

impl Package {
    /// `names` are separated by spaces, and each file holds one line.
    pub fn of(names: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("p");
        fs::create_dir(&root).unwrap();
        let package = Self { _scratch: scratch, root };
        names.split_whitespace().fold(package, |package, name| package.with(name, "1\n"))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.make_room(name), content).unwrap();
        self
    }

    pub fn with_link(self, name: &str, target: &str) -> Self {
        symlink(target, self.make_room(name)).unwrap();
        self
    }

    fn make_room(&self, name: &str) -> PathBuf {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn load(&self) -> Problem {
        locate::load(&self.root).unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, words: &[&str]) {
        let message = format!("{:#}", locate::load(&self.root).unwrap_err());
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap().to_str().unwrap().to_owned()
    }

    /// Each case as `name: input answer`.
    pub fn cases(&self) -> Vec<String> {
        let describe = |case: &problem::Case| {
            let answer = case.answer.as_ref().map_or("-".into(), |answer| self.name_of(answer));
            format!("{}: {} {answer}", case.name, self.name_of(&case.input))
        };
        self.load().cases.iter().map(describe).collect()
    }
}

pub fn label<'a>(problem: &'a Problem, file: &str) -> &'a Label {
    let submission = problem.submissions.iter().find(|it| it.name.ends_with(file));
    &submission.unwrap_or_else(|| panic!("no submission {file}")).label
}

/// The score for one word per case, in order: `AC`, `WA*0.5` (a fraction), `AC=7` (points), or `-`
/// for a case that was not run.
pub fn score(problem: &Problem, outcomes: &str) -> Score {
    assert_eq!(problem.cases.len(), outcomes.split(' ').count());
    let run = problem.cases.iter().zip(outcomes.split(' ')).filter(|(_, word)| *word != "-");
    let results = run.map(|(case, word)| {
        let (code, credit) = match (word.split_once('*'), word.split_once('=')) {
            (Some((code, share)), _) => (code, Some(Credit::Fraction(share.parse().unwrap()))),
            (_, Some((code, points))) => (code, Some(Credit::Points(points.parse().unwrap()))),
            _ => (word, None),
        };
        let verdict: Verdict = serde_json::from_value(code.into()).unwrap();
        let result = serde_json::json!({
            "name": case.name, "verdict": verdict, "credit": credit,
            "cpu_ms": 0.0, "wall_ms": 0.0, "memory_kib": 0,
        });
        serde_json::from_value::<CaseResult>(result).unwrap()
    });
    problem
        .scoring
        .as_ref()
        .unwrap()
        .score(&results.collect::<Vec<_>>(), &|_, _| unreachable!())
        .unwrap()
}
