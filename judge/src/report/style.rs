//! The styles that every command shares. Print them through `anstream`, which honours `NO_COLOR`.

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
/// The judge's own trouble, as opposed to a solution's.
pub const BROKEN: Style = AnsiColor::Magenta.on_default().bold();
/// Hints and commands.
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const EXPECTED: Style = AnsiColor::Green.on_default();
pub const EXPECTED_TOKEN: Style = EXPECTED.bold().invert();
pub const ACTUAL: Style = AnsiColor::Red.on_default();
pub const ACTUAL_TOKEN: Style = ACTUAL.bold().invert();

pub fn verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa | Verdict::Pe | Verdict::Re | Verdict::Ce => BAD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => WARNING,
        Verdict::Je => BROKEN,
        Verdict::Na => ACCENT,
    }
}
