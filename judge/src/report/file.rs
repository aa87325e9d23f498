//! Reports that are written whole, once the run has finished.

use std::path::Path;

use anyhow::Result;

use super::{Destination, html, junit, spreadsheet};
use crate::event::{Event, Reporter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Junit,
    Html,
    Csv,
}

pub struct FileReport {
    format: Format,
    target: Destination,
}

impl FileReport {
    /// Fails now, before any work is done, if the target cannot be written.
    pub fn create(format: Format, target: &Path) -> Result<Self> {
        Ok(Self { format, target: Destination::create(target)? })
    }
}

impl Reporter for FileReport {
    fn report(&mut self, event: Event<'_>) -> Result<()> {
        let Event::Finished(results) = event else { return Ok(()) };
        match self.format {
            Format::Json => self.target.write_json(results),
            Format::Junit => {
                let xml = junit::render(results)?;
                self.target.write(|output| output.write_all(xml.as_bytes()))
            }
            Format::Csv => self.target.write(|output| spreadsheet::write(results, output)),
            Format::Html => self.target.write(|output| html::write(results, output)),
        }
    }
}
