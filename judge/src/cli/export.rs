//! `export`.

use anyhow::Result;

use super::{
    args::{Export, ExportFormat},
    note, say,
    setup::catch_signals,
    shown, warn,
};
use crate::{
    config::Config,
    export::{self, Target},
    locate,
    model::Status,
    report::style::GOOD,
    text::count,
};

pub fn export(args: &Export) -> Result<Status> {
    let target = match args.format {
        ExportFormat::Pairs => Target::Pairs,
        ExportFormat::Icpc => Target::Icpc,
        ExportFormat::IcpcLegacy => Target::IcpcLegacy,
    };
    let problem = locate::load(&locate::find(&args.problem)?)?;
    let engine = args.machine.quiet_engine(&Config::load()?)?;
    let notes = export::export(engine.worker(), &problem, target, &args.out, catch_signals());
    engine.end_progress();
    notes?.iter().for_each(|text| warn(note(text)));
    let cases = count(problem.case_names().count(), "case");
    say(format!("{GOOD}exported{GOOD:#} {cases} to {}", shown(&args.out)));
    Ok(Status::AsExpected)
}
