//! Reports: everything that people and CI systems see of a run.
//!
//! Results become styled lines of safe text (`line`, `page`) in one place for each subject (`diff`,
//! `evidence`, `solution`, `overview`). The terminal prints those lines and the other reports embed
//! them, so all say the same thing and none handles raw text.

mod baseline;
mod destination;
mod diff;
mod escape;
mod evidence;
mod figures;
mod file;
mod github;
mod highlight;
mod holes;
mod html;
mod junit;
mod line;
mod listing;
mod markdown;
mod merge;
mod overview;
mod page;
mod saved;
mod solution;
mod spreadsheet;
mod status_line;
pub mod style;
mod terminal;
mod time_limit;

pub use baseline::Baseline;
pub use destination::Destination;
pub use escape::{safe_lines, shell_command};
pub use file::{FileReport, Format};
pub use github::Github;
pub use merge::merge;
pub use saved::{load, replay};
pub use status_line::StatusLine;
pub use terminal::{Terminal, render_case, render_diff, shows_whole_input};
