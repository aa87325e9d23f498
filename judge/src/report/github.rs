//! Annotations and a step summary for GitHub Actions.

use std::{
    env,
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    destination::ignore_closed_pipe, escape::safe, markdown, overview, page::Page, solution,
};
use crate::{
    event::{Event, Reporter},
    model::{Results, Severity, Status},
    paths::from_variable,
};

/// GitHub shows this many annotations of each level for a step.
const MOST_ANNOTATIONS: usize = 10;
const MESSAGE_CHARACTERS: usize = 4000;
/// GitHub drops a larger summary whole.
const SUMMARY_BYTES: u64 = 1 << 20;

pub struct Github {
    log: Box<dyn Write + Send>,
    summary: Option<PathBuf>,
    workspace: PathBuf,
}

struct Annotation<'a> {
    file: &'a str,
    title: String,
    explain: Box<dyn Fn(&mut Page) + 'a>,
}

impl Github {
    /// None outside GitHub Actions. The runner reads commands from stderr too.
    pub fn from_env(to_stderr: bool) -> Option<Self> {
        env::var_os("GITHUB_ACTIONS").filter(|value| value == "true")?;

        let log: Box<dyn Write + Send> =
            if to_stderr { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let workspace = from_variable("GITHUB_WORKSPACE").or_else(|| env::current_dir().ok());
        Some(Self::new(log, from_variable("GITHUB_STEP_SUMMARY"), workspace.unwrap_or_default()))
    }

    /// Annotations name files from `workspace`, the root of the repository.
    pub fn new(log: Box<dyn Write + Send>, summary: Option<PathBuf>, workspace: PathBuf) -> Self {
        Self { log, summary, workspace }
    }

    fn commands(&self, level: &str, mut annotations: Vec<Annotation>) -> String {
        if annotations.len() > MOST_ANNOTATIONS {
            let more = annotations.split_off(MOST_ANNOTATIONS - 1).len();
            let explain = Box::new(|page: &mut Page| page.message("See the step's log.", 1));
            annotations.push(Annotation { file: "", title: format!("{more} more"), explain });
        }
        let command = |annotation: Annotation| {
            let file = match annotation.file {
                "" => String::new(),
                file => format!("file={},", property(&self.in_workspace(file))),
            };
            let message = Page::plain(annotation.explain);
            let message: String = message.trim_end().chars().take(MESSAGE_CHARACTERS).collect();
            format!("::{level} {file}title={}::{}\n", property(&annotation.title), data(&message))
        };
        annotations.into_iter().map(command).collect()
    }

    fn in_workspace(&self, file: &str) -> String {
        let real = |path: &Path| path.canonicalize().ok();
        let relative = real(Path::new(file)).zip(real(&self.workspace)).and_then(|(file, root)| {
            Some(file.strip_prefix(root).ok()?.to_string_lossy().into_owned())
        });
        relative.unwrap_or_else(|| file.to_owned())
    }
}

impl Reporter for Github {
    fn report(&mut self, event: Event<'_>) -> Result<()> {
        let Event::Finished(results) = event else { return Ok(()) };
        let (errors, mut warnings) = annotations(results);
        if let Some(path) = &self.summary
            && let Err(error) = append_summary(path, results)
        {
            // Nobody asked for the summary, so it must not fail the step.
            let title = "judge cannot write the step summary".to_owned();
            let explain = Box::new(move |page: &mut Page| page.message(&error.to_string(), 1));
            warnings.insert(0, Annotation { file: "", title, explain });
        }
        let commands = self.commands("error", errors) + &self.commands("warning", warnings);
        ignore_closed_pipe(self.log.write_all(commands.as_bytes()).and_then(|()| self.log.flush()))
            .context("cannot print the annotations")
    }
}

fn append_summary(path: &Path, results: &Results) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    // Earlier commands of the same step have used some of the room.
    let room = SUMMARY_BYTES.saturating_sub(file.metadata()?.len() + 1);
    file.write_all(markdown::summary(results, room as usize).as_bytes())
}

/// The errors and the warnings.
fn annotations(results: &Results) -> (Vec<Annotation<'_>>, Vec<Annotation<'_>>) {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for problem in &results.problems {
        for finding in problem.findings.iter().filter(|it| it.severity >= Severity::Skipped) {
            let level =
                if finding.severity == Severity::Skipped { &mut warnings } else { &mut errors };
            level.push(Annotation {
                file: finding.file.as_deref().unwrap_or_default(),
                title: format!("{}: {}", problem.problem, finding.check),
                explain: Box::new(|page| overview::finding(page, finding)),
            });
        }
    }
    for result in &results.results {
        let annotation = |what: &str, explain: fn(&mut Page, &_)| Annotation {
            file: &result.file,
            title: format!("{}: {} {what}", result.problem, result.solution),
            explain: Box::new(move |page| explain(page, result)),
        };
        if result.status() != Status::AsExpected {
            errors.push(annotation(&format!("got {}", result.verdict), solution::explanation));
        } else if result.skipped {
            warnings.push(annotation("was skipped", |page, it| page.message(&it.message, 4)));
        } else if result.cases.iter().any(|case| case.near_limit) {
            warnings.push(annotation("is near a limit", solution::usage));
        }
    }
    (errors, warnings)
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&safe(text)).replace(':', "%3A").replace(',', "%2C")
}
