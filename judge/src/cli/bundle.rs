//! `bundle`.

use std::mem;

use anyhow::Result;

use super::{args::Bundle, note, shown, spec::print, warn};
use crate::{
    config::Config,
    model::Status,
    report::{safe_lines, style::BAD},
    workflow,
};

pub fn bundle(args: &Bundle) -> Result<Status> {
    let mut config = Config::load()?;
    let include = mem::take(&mut config.include);
    let engine = args.machine.quiet_engine(&config)?;
    let bundle = workflow::bundle::bundle(engine.worker(), &args.source, &include);
    engine.end_progress();
    let bundle = bundle?;
    // Even if it fails here: the judge may have a library that this machine lacks.
    print(&bundle.text)?;
    let Some(message) = bundle.failure else { return Ok(Status::AsExpected) };
    warn(format!("{BAD}the bundle does not compile by itself{BAD:#}\n{}", safe_lines(&message)));
    for file in bundle.refused {
        let way_out = "add its folder to `include` in the config file";
        warn(note(&format!("{} was not inlined; {way_out}", shown(&file))));
    }
    Ok(Status::Failed)
}
