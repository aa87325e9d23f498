//! `doctor`.

use anyhow::Result;

use super::{args::Machine, say, shown};
use crate::{
    cache::Cache,
    config::Config,
    model::{Limits, Status},
    report::{
        safe_lines,
        style::{BAD, BOLD, DIM, GOOD, WARNING},
    },
    sandbox::machine_limits,
    workflow::doctor::{self, LanguageStatus},
};

pub fn doctor() -> Result<Status> {
    let config = Config::load()?;

    let toolchains = doctor::toolchains(&Machine::default().quiet_engine(&config)?)?;

    let protection = doctor::protection(&Cache::location()?.canonicalize()?);

    say(format!("{BOLD}Toolchains{BOLD:#}"));
    for LanguageStatus { language, found } in toolchains {
        let language = safe_lines(&language);
        say(match found {
            Ok((program, version)) => format!(
                "  {GOOD}✓{GOOD:#} {language:11} {}  {DIM}{}{DIM:#}",
                safe_lines(&version),
                safe_lines(&program)
            ),
            Err(way_out) => {
                format!("  {WARNING}-{WARNING:#} {language:11} {}", safe_lines(&way_out))
            }
        });
    }

    say(format!("\n{BOLD}Sandbox{BOLD:#}"));
    say(match protection {
        _ if !config.sandbox => format!(
            "  {WARNING}off{WARNING:#}, by `sandbox = false` in the config file: programs run with all of your rights"
        ),
        Ok(kind) => format!(
            "  {GOOD}on{GOOD:#}: {kind}\n  Programs cannot reach your files, the answers, the network or other processes."
        ),
        Err(error) => format!(
            "  {BAD}unavailable{BAD:#}: {}",
            safe_lines(&format!("{error:#}")).replace('\n', "\n  ")
        ),
    });

    for limit in machine_limits(Limits::HELPER) {
        say(format!(
            "  {WARNING}limited{WARNING:#}: {limit}. A program that meets this is not judged."
        ));
    }

    say(format!("\n{BOLD}Files{BOLD:#}"));
    if let Some(path) = Config::location() {
        say(format!(
            "  config  {}{}",
            shown(&path),
            if path.exists() { "" } else { " (not there, so the defaults apply)" }
        ));
    }
    say(format!("  cache   {} (at most {})", shown(&Cache::location()?), config.cache_size));
    Ok(Status::AsExpected)
}
