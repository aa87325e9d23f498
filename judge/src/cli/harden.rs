//! `harden`.

use std::slice;

use anyhow::Result;

use super::{
    args::{Harden, Reports},
    setup::{SEARCH_DURATION, new_seed},
};
use crate::{
    config::Config,
    event::Event,
    model::{Mode, Status},
    workflow::{
        harden::{self, Plan, Save},
        targets::{self, Overrides},
    },
};

pub fn harden(args: &Harden) -> Result<Status> {
    let reports =
        Reports { json: args.json.clone(), html: args.html.clone(), ..Reports::default() };
    let engine = args.machine.engine(&Config::load()?, reports.open(Mode::Harden)?)?;
    let overrides = Overrides { time: args.time_limit, ..Overrides::default() };
    let plan = Plan {
        seed: args.seed.unwrap_or_else(new_seed),
        duration: args.duration.unwrap_or(SEARCH_DURATION),
        save: args.save.clone().map(|folder| folder.map_or(Save::InProblem, Save::InFolder)),
    };
    let targets = targets::for_verify(slice::from_ref(&args.problem), overrides)?;
    let results = harden::harden(engine.worker(), targets, &plan)?;
    engine.emit(Event::Finished(&results))?;
    Ok(results.status())
}
