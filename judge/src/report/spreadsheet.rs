//! A row for each solution on each problem, as CSV that Excel opens.

use std::io::{self, Write};

use super::{escape::safe, figures};
use crate::model::{Results, Verdict};

pub const HEADER: &str = "problem,solution,verdict,score,cases_passed,cases,time_ms,memory_kib";

pub fn write(results: &Results, output: &mut dyn Write) -> io::Result<()> {
    // Without a byte order mark, Excel reads the file in the system's own code page.
    write!(output, "\u{FEFF}{HEADER}\r\n")?;
    let mut rows = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(output);
    for result in &results.results {
        let passed = result.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        rows.write_record([
            text(&result.problem),
            text(&result.solution),
            result.verdict.code().to_owned(),
            result.score.map_or_default(figures::number),
            passed.to_string(),
            result.cases.len().saturating_add(result.cases_not_run).to_string(),
            figures::slowest(result).map_or_default(|it| figures::number(it.cpu_ms)),
            figures::largest(result).map_or_default(|it| it.memory_kib.to_string()),
        ])?;
    }
    rows.flush()
}

/// A leading apostrophe keeps a cell from being taken for a formula.
fn text(name: &str) -> String {
    let name = safe(name);
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{name}") } else { name }
}
