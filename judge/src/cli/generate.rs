//! `gen`.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::{args::Gen, say, warn};
use crate::{
    config::Config,
    locate,
    model::{Finding, Status},
    report::{
        safe_lines,
        style::{BAD, BOLD, DIM, GOOD, WARNING},
    },
    text::count,
    workflow::generate::{self, Generated, State},
};

/// Beyond this, cases that have not changed are only counted.
const LISTED: usize = 20;

pub fn generate(args: &Gen) -> Result<Status> {
    let roots = args
        .problem
        .as_deref()
        .map_or_else(locate::find_here, |name| Ok(vec![locate::find(name)?]))?;
    let (config, mut status) = (Config::load()?, Status::AsExpected);
    let mut problems = roots.iter().map(|root| locate::load(root)).collect::<Result<Vec<_>>>()?;
    // If none has any, the first one's error says so.
    if problems.iter().any(|problem| !problem.recipes.is_empty()) {
        problems.retain(|problem| !problem.recipes.is_empty());
    }
    for problem in problems {
        let name = safe_lines(&problem.name);
        let generated = generate::generate(
            args.machine.quiet_engine(&config)?.worker(),
            &problem,
            args.accept,
        )?;
        show(&name, &generated);
        status = generated.findings.iter().map(Finding::status).fold(status, Status::max);
    }
    Ok(status)
}

fn show(problem: &str, Generated { cases, reference, findings, wrote_lock }: &Generated) {
    let by = reference.as_deref().map_or_default(|it| format!(", answered by {}", safe_lines(it)));
    let written = if *wrote_lock { "; hashes written to generated.lock" } else { "" };
    say(format!("{BOLD}{problem}{BOLD:#}  {}{by}{written}", count(cases.len(), "generated case")));
    let listed =
        cases.iter().filter(|case| cases.len() <= LISTED || case.state != State::Unchanged);
    let width = listed.clone().map(|case| safe_lines(&case.name).width()).max().unwrap_or(0);
    for case in listed.take(LISTED) {
        let (style, state) = match case.state {
            State::New => (GOOD, "new"),
            State::Unchanged => (DIM, "unchanged"),
            State::Changed => (WARNING, "changed"),
        };
        let name = safe_lines(&case.name);
        let answer = case.answer.map_or("no answer".to_owned(), |size| format!("answer {size:>9}"));
        say(format!(
            "  {style}{state:9}{style:#}  {name}{:padding$}  input {:>9}  {answer}",
            "",
            case.input,
            padding = width - name.width()
        ));
    }
    for finding in findings {
        warn(format!("{BAD}error:{BAD:#} {}", safe_lines(&finding.message)));
    }
}
