//! Reports: everything that people and CI systems see of a run.
//!
//! Results become styled lines of safe text (`line`, `page`) in one place for each subject (`diff`,
//! `evidence`, `solution`, `overview`). The terminal prints those lines and the other reports embed
//! them, so all say the same thing and none handles raw text.

mod diff;
mod escape;
mod evidence;
mod figures;
mod file;
mod line;
mod listing;
mod overview;
mod page;
mod solution;
mod status_line;
pub mod style;
mod target;
mod terminal;

pub use escape::{safe_lines, shell_command};
pub use file::{FileReport, Format};
pub use status_line::StatusLine;
pub use target::Target;
pub use terminal::{Terminal, render_case, render_diff};

/// The `check` of findings that come from a comparison with saved results.
const BASELINE_CHECK: &str = "baseline";
