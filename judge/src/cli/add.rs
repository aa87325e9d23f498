//! `add`.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};

use super::{args::Add, note, say, setup::read_input, shown, warn};
use crate::{
    compare,
    config::Config,
    locate,
    model::Status,
    report::{
        self, safe_lines,
        style::{DIM, GOOD},
    },
    workflow::{
        add::{self, Disagreement, Expected},
        store::Slot,
    },
};

const ANSWER_LINES: usize = 5;

pub fn add(args: &Add) -> Result<Status> {
    let problem = locate::load(&locate::find(&args.problem)?)?;
    let slot = Slot::choose(&problem, args.name.as_deref(), args.force)?;
    let input = read_input(args.input.as_deref(), "input")?;
    ensure!(
        args.input.is_some() || !input.trim_ascii().is_empty(),
        "the input is empty; to add an empty one, pass it with --input"
    );
    let brute_force =
        args.reference.as_deref().map(|it| locate::find_solution(it, &problem)).transpose()?;
    let must_ask = problem.reference.is_none()
        && brute_force.is_none()
        && problem.has_answers()
        && stdin().is_terminal();
    let expected = (args.expected.is_some() || must_ask)
        .then(|| read_input(args.expected.as_deref(), "expected output"));
    let expected = expected.transpose()?.map_or(Expected::FromReference, Expected::Given);
    let verb = if matches!(expected, Expected::Given(_)) { "confirmed" } else { "answered" };

    let added = add::add(
        args.machine.quiet_engine(&Config::load()?)?.worker(),
        &problem,
        &slot,
        input,
        expected,
        brute_force.as_ref(),
    );
    let added = added.inspect_err(|error| {
        let diff =
            error.downcast_ref::<Disagreement>().and_then(|it| it.decision.detail.diff.as_ref());
        diff.inspect(|diff| warn(report::render_diff(diff).trim_end()));
    })?;
    let [input, answer] = added.files.map(|file| shown(&file));
    let by = added.reference.map_or_default(|name| format!(", {verb} by {}", safe_lines(&name)));
    say(format!("{GOOD}added{GOOD:#} {input} and {answer}{by}"));
    let answer = compare::head(&added.answer[..], ANSWER_LINES)?;
    for line in &answer.lines {
        say(format!(
            "  {DIM}│{DIM:#} {}{}",
            safe_lines(&line.text),
            if line.cut_end { "…" } else { "" }
        ));
    }
    if answer.more {
        say(format!("  {DIM}│ …{DIM:#}"));
    }
    added.notes.iter().for_each(|text| warn(note(text)));
    Ok(Status::AsExpected)
}
