//! From what the extension sends to a problem's folder. All of it is text from a web page.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use toml::Table;

use super::place::{self, folder_name};
use crate::{
    problem::plain_file_name,
    spec::{Clues, Guess, Width},
    text,
    toml_file::TomlFile,
    workflow::scaffold::{self, Files},
};

/// Not even an empty program fits in less, so the page was misread.
const LEAST_MEMORY_MIB: f64 = 4.0;
const MOST_SAMPLES: usize = 1000;
/// The spec is guessed from so many samples, of up to so many bytes.
const MOST_GUESSED: usize = 20;
const LARGEST_GUESSED: usize = 64 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Posted {
    pub name: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    pub interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
    pattern: Option<String>,
}

#[derive(Deserialize)]
struct Batch {
    size: usize,
}

pub enum Saved {
    New(PathBuf),
    /// It was sent before, and its folder is left as it is.
    Known(PathBuf),
}

impl Posted {
    /// Unless its link says where it goes, it is named by its title, and a contest's problems go in a
    /// folder named after that.
    pub fn save(&self, under: &Path, starter: &(String, Vec<u8>)) -> Result<Saved> {
        ensure!(
            self.tests.len() <= MOST_SAMPLES,
            "{} has more than {MOST_SAMPLES} samples",
            self.name
        );
        let name = folder_name(&self.name);
        let contest = folder_name(self.group.split_once(" - ").map_or(&self.group, |it| it.1));
        let (alone, in_contest) = (under.join(&name), under.join(contest).join(&name));
        let first = match place::by_link(&self.url, &self.name) {
            Some(place) => under.join(place),
            None if self.is_in(&alone) => alone,
            None if self.is_in(&in_contest) => in_contest,
            None if self.batch.as_ref().is_some_and(|batch| batch.size > 1) => in_contest,
            None => alone,
        };
        let mut folder = first.clone();
        for number in 2.. {
            if self.is_in(&folder) {
                return Ok(Saved::Known(folder));
            } else if folder.symlink_metadata().is_err() {
                break;
            }
            folder.clone_from(&first);
            folder.as_mut_os_string().push(format!("-{number}"));
        }
        let mut files = self.files();
        files.push(starter.clone());
        scaffold::create(&folder, &files)?;
        Ok(Saved::New(folder))
    }

    fn is_in(&self, folder: &Path) -> bool {
        let settings = TomlFile::read(folder.join("problem.toml"))
            .and_then(|document| document.parse::<Table>());
        settings.is_ok_and(|settings| {
            settings
                .get("source")
                .and_then(|source| source.as_str())
                .is_none_or(|url| url == self.url)
        })
    }

    fn files(&self) -> Files {
        // An interactive problem's samples are dialogues, which would be misjudged as cases.
        let (folder, extensions) = match self.interactive {
            Some(true) => ("dialogues", ["interactor.txt", "solution.txt"]),
            _ => ("tests", ["in", "out"]),
        };
        let samples = (1..).zip(&self.tests).flat_map(|(number, sample)| {
            let parts = extensions.into_iter().zip([&sample.input, &sample.output]);
            parts.map(move |(extension, text)| {
                (format!("{folder}/sample-{number}.{extension}"), text::clean(text.as_bytes()))
            })
        });
        samples.chain([("problem.toml".to_owned(), self.settings().into_bytes())]).collect()
    }

    fn settings(&self) -> String {
        let file =
            |stream: &Option<Stream>| plain_file_name(stream.as_ref()?.file_name.as_ref()?).ok();
        // Meta Hacker Cup names files to download and to upload, and solutions use the standard streams.
        let is_downloaded = self.input.as_ref().is_some_and(|it| it.pattern.is_some());
        let time = self.time_limit.filter(|it| (1.0..=86_400_000.0).contains(it));
        let memory = self.memory_limit.filter(|it| (LEAST_MEMORY_MIB..=1_048_576.0).contains(it));
        let is_boj = ["https://www.acmicpc.net/", "https://acmicpc.net/"]
            .iter()
            .any(|site| self.url.starts_with(site));
        let settings = [
            ("source", Some(self.url.clone())),
            ("time_limit", time.map(|limit| format!("{limit}ms"))),
            ("memory_limit", memory.map(|limit| format!("{limit}MiB"))),
            ("profile", is_boj.then(|| "boj".to_owned())),
            ("input_file", file(&self.input)),
            ("output_file", file(&self.output).filter(|_| !is_downloaded)),
        ];
        let lines = settings
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", toml::Value::from(value?))));
        let interactor = if self.interactive == Some(true) { INTERACTOR_ADVICE } else { "" };
        format!(
            "# {}\n{}{}{interactor}",
            text::visible(&self.name),
            lines.collect::<String>(),
            self.spec_advice()
        )
    }

    /// All of it is comments, since a guess is never stored unasked.
    fn spec_advice(&self) -> String {
        let samples = self
            .tests
            .iter()
            .filter(|it| self.interactive != Some(true) && it.input.len() < LARGEST_GUESSED);
        let samples = samples.take(MOST_GUESSED);
        let answer_lines = samples.clone().map(|it| it.output.lines().count()).max();
        let inputs: Vec<_> = samples.map(|it| text::clean(it.input.as_bytes())).collect();
        let guess =
            Guess::new(&inputs, &Clues { answer_lines, ..Clues::default() }).spec(Width::Narrow);
        let (advice, spec) = match &guess {
            Some(spec) => (
                "`judge stress` guesses this from the samples. To do better, put in the statement's bounds and remove each `# `:",
                spec.text(),
            ),
            None => (
                "For `judge stress`, describe the input, one line here for each line there:",
                "N: 1..100\na[N]: -1000..1000\n",
            ),
        };
        let lines = format!("{advice}\ninput = '''\n{spec}'''");
        lines.lines().fold("\n".to_owned(), |text, line| format!("{text}# {line}\n"))
    }
}

const INTERACTOR_ADVICE: &str = "
# This problem is interactive. To judge it, write an interactor and add cases for it to read:
# [interactor]
# program = \"interactor.cpp\"
";
