//! Results that were saved as JSON.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de::IgnoredAny};

use crate::{
    event::{Event, Reporter},
    model::{Bytes, RESULTS_VERSION, Results},
    text,
};

const SIZE_LIMIT: Bytes = Bytes::mib(512);

/// Enough of any JSON that `judge` writes to tell what it is.
#[derive(Deserialize)]
struct Outline {
    version: Option<u64>,
    runs: Option<IgnoredAny>,
    results: Option<IgnoredAny>,
}

pub fn load(path: &Path) -> Result<Results> {
    let read = || {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        let size = match file.metadata()?.len() {
            size if size > SIZE_LIMIT.0 => size,
            _ => file.take(SIZE_LIMIT.0 + 1).read_to_end(&mut bytes)? as u64,
        };
        ensure!(size <= SIZE_LIMIT.0, "it is larger than {SIZE_LIMIT}");
        parse(text::clean(&bytes).trim_ascii_end())
    };
    read().with_context(|| format!("cannot read results from {}", path.display()))
}

fn parse(json: &[u8]) -> Result<Results> {
    const NOT_RESULTS: &str = "it is not what `judge run --json` or `judge verify --json` writes";
    let outline: Outline = match serde_json::from_slice(json) {
        Err(error) if error.is_eof() => bail!("it is cut off; run the command that wrote it again"),
        other => other.context(NOT_RESULTS)?,
    };
    match outline {
        Outline { version: Some(version), .. } if version > RESULTS_VERSION.into() => bail!(
            "it has version {version}, and this judge reads up to {RESULTS_VERSION}; update judge"
        ),
        Outline { runs: Some(_), results: None, .. } => {
            bail!("it comes from `judge stress`; give the JSON of `judge run` or `judge verify`")
        }
        Outline { version: Some(1..), .. } => serde_json::from_slice(json).context(NOT_RESULTS),
        _ => bail!(NOT_RESULTS),
    }
}

/// Sends the events of a finished run, without those that only show progress.
pub fn replay(results: &Results, reporter: &mut dyn Reporter) -> Result<()> {
    (results.problems.iter().map(Event::Problem))
        .chain([Event::Listed { solutions: results.results.len() }])
        .chain(results.results.iter().map(Event::Solution))
        .chain([Event::Finished(results)])
        .try_for_each(|event| reporter.report(event))
}
