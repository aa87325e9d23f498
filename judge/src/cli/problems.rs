//! The commands that bring a problem in: `new`, `import` and `listen`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;

use super::{
    args::Listen,
    complain, note, say,
    setup::{catch_signals, is_signalled},
    shown,
};
use crate::{
    config::Config,
    import, locate,
    model::Status,
    report::{
        shell_command,
        style::{BOLD, DIM, GOOD, WARNING},
    },
    text::count,
    workflow::{
        listen::{self, Posted, Saved},
        scaffold,
    },
};

pub fn new(name: &Path) -> Result<Status> {
    catch_signals();
    let folder = scaffold::new_problem(name)?;
    say(format!("{GOOD}created{GOOD:#} {}, with A + B to replace", shown(&folder)));
    suggest(&["run"], &folder);
    Ok(Status::AsExpected)
}

pub fn import(zip: &Path, dir: Option<PathBuf>) -> Result<Status> {
    let into = dir.or(locate::problems_here()?).unwrap_or(".".into());
    let problems = import::unpack(zip, &into, catch_signals())?;
    problems.iter().for_each(|folder| say(format!("{GOOD}imported{GOOD:#} {}", shown(folder))));
    if let [only] = &problems[..] {
        suggest(&["verify"], only);
    }
    Ok(Status::AsExpected)
}

pub fn listen(args: &Listen) -> Result<Status> {
    let template = args.template.clone().or(Config::load()?.template);
    scaffold::starter(template.as_deref())?;
    let listener = listen::listen(args.port)?;
    say(format!(
        "Listening on {BOLD}127.0.0.1:{}{BOLD:#}. Ctrl-C stops.\nOpen a problem or a contest, and click Competitive Companion.",
        listener.port
    ));
    while !is_signalled() {
        if let Ok(arrival) = listener.arrivals.recv_timeout(Duration::from_millis(100)) {
            let under = args.dir.clone().unwrap_or_default();
            if let Err(error) =
                arrival.and_then(|posted| receive(&posted, &under, template.as_deref()))
            {
                complain(&error);
            }
        }
    }
    Ok(Status::Interrupted)
}

fn receive(posted: &Posted, under: &Path, template: Option<&Path>) -> Result<()> {
    let starter = scaffold::starter(template)?;
    match posted.save(under, &starter)? {
        Saved::Known(folder) => {
            say(format!("{WARNING}kept{WARNING:#} {}, which you already have", shown(&folder)))
        }
        Saved::New(folder) => {
            say(format!(
                "{GOOD}created{GOOD:#} {} with {}",
                shown(&folder),
                count(posted.tests.len(), "sample")
            ));
            match posted.interactive {
                Some(true) => say(note(
                    "it is interactive, so judging it needs an interactor; see its problem.toml",
                )),
                _ => suggest(&["run", "--watch"], &folder.join(starter.0)),
            }
        }
    }
    Ok(())
}

fn suggest(command: &[&str], path: &Path) {
    let words = ["judge"]
        .iter()
        .chain(command)
        .map(|&word| word.to_owned())
        .chain([path.display().to_string()]);
    say(format!("  {DIM}next:{DIM:#} {}", shell_command(&words.collect::<Vec<_>>())));
}
