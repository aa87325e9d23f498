//! Reads a crash out of stderr: what went wrong, and on which line of the user's own files.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use crate::{
    build::Program,
    compare,
    model::Excerpt,
    sandbox::{Ending, Usage},
    text,
};

pub const STACK_OVERFLOW: &str =
    "the stack overflowed: look for recursion that never ends, or a huge local array";
const STDERR_LINES: usize = 10;
const DEBUG_LINES: usize = 100;

/// What sanitizers, libstdc++'s checks, `assert` and Rust's panics say of the cause.
static CAUSE: LazyLock<Regex> = LazyLock::new(|| {
    let causes = [
        r"runtime error: (.+)",
        r"\nError: (attempt to [^.]+)",
        r"(Assertion .+ failed)",
        r"(terminate called .+)",
        r"panicked at .+:\n(.+)",
        r"ERROR: AddressSanitizer: ([\w-]+)",
    ];
    Regex::new(&causes.join("|")).expect("the pattern is valid")
});

/// A sanitizer's own exit status says nothing, so its finding is given instead.
pub fn describe(usage: &Usage, program: &Program) -> String {
    match program.sanitized.then(|| crash_site(usage, program)).flatten() {
        Some(CrashSite { place: Some(place), cause }) => format!("{place}: {cause}"),
        Some(CrashSite { cause, .. }) => cause,
        None => usage.ending.to_string(),
    }
}

/// A hint that names the line, if stderr does.
pub fn crash_line(usage: &Usage, program: &Program) -> Option<String> {
    let CrashSite { place, cause } = crash_site(usage, program)?;
    Some(format!("it crashed at {}: {cause}", place?))
}

/// Whether a sanitized run could name the line of a crash, which its own stderr did not.
pub fn has_unplaced_crash(usage: &Usage, program: &Program) -> bool {
    let crashed = matches!(usage.ending, Ending::Signalled(_))
        || usage.stderr_tail.contains_str("panicked at");
    crashed && program.can_sanitize && crash_line(usage, program).is_none()
}

struct CrashSite {
    /// Such as "a.cpp:12".
    place: Option<String>,
    cause: String,
}

fn crash_site(usage: &Usage, program: &Program) -> Option<CrashSite> {
    let stderr = program.paths.restore(&usage.stderr_tail).to_str_lossy().into_owned();
    let found = CAUSE.captures(&stderr)?;
    let cause = found.iter().skip(1).flatten().next()?.as_str();
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");

    // The first of the user's lines from the report on is the innermost one.
    let report =
        &stderr[stderr[..found.get(0)?.start() + 1].rfind('\n').map_or(0, |end| end + 1)..];
    let places = program.paths.origins.iter().filter_map(|origin| {
        let name = format!("{}:", origin.file_name()?.to_string_lossy());
        let mut mentions = report
            .match_indices(&name)
            .filter(|(at, _)| !report[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_'));
        mentions.find_map(|(at, _)| {
            let digits = report[at + name.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
            Some((at, origin, digits.parse::<u32>().ok()?))
        })
    });
    let place =
        places.min().map(|(_, origin, line)| text::visible(format!("{}:{line}", origin.display())));
    Some(CrashSite { place, cause: text::visible(cause.chars().take(200).collect::<String>()) })
}

/// One-line explanations that stderr and the sandbox make plain.
pub fn hints(usage: &Usage) -> Vec<String> {
    let says = |words: &[&str]| {
        words
            .iter()
            .any(|it| usage.stderr_tail.contains_str(it) || usage.stderr_head.contains_str(it))
    };
    let crashed = usage.ending != Ending::Exited(0);
    let needs_shared_memory =
        says(&["Permission denied"]) && says(&["SemLock", "shm_open", "sem_open"]);
    let plain = [
        (
            crashed
                && says(&[
                    "StackOverflowError",
                    "stack-overflow",
                    "overflowed its stack",
                    "Maximum call stack",
                    "stack overflow",
                ]),
            STACK_OVERFLOW,
        ),
        (
            crashed && says(&["RecursionError"]),
            "Python's recursion limit was reached: raise it with sys.setrecursionlimit",
        ),
        (
            needs_shared_memory,
            "its locks or shared memory need /dev/shm, which the sandbox forbids; threads and plain processes work",
        ),
        (
            !needs_shared_memory
                && says(&["Permission denied", "permission denied", "AccessDeniedException"]),
            "it may have tried to open a file outside its own scratch folder, which the sandbox forbids",
        ),
    ];
    let blocked =
        usage.blocked.iter().map(|action| format!("it {action}, which the sandbox blocked"));
    blocked
        .chain(plain.into_iter().filter(|(applies, _)| *applies).map(|(_, hint)| hint.to_owned()))
        .collect()
}

/// The end of stderr. Of a sanitizer's report it is the start, since the rest is a memory map.
pub fn stderr_excerpt(usage: &Usage, program: &Program) -> Option<Excerpt> {
    let stderr = program.paths.restore(&usage.stderr_tail);
    if let Some(report) = stderr.find("ERROR: AddressSanitizer").filter(|_| program.sanitized) {
        let before =
            stderr[..report].lines().rev().take(if program.debug { DEBUG_LINES } else { 0 });
        let (lines, bytes) =
            before.fold((0, 0), |(lines, bytes), it| (lines + 1, bytes + it.len() + 1));
        return compare::head(&stderr[report.saturating_sub(bytes)..], lines + STDERR_LINES).ok();
    }
    let lines = if program.debug { DEBUG_LINES } else { STDERR_LINES };
    let is_cut = usage.stderr_bytes > usage.stderr_tail.len() as u64;
    (!stderr.trim_ascii().is_empty()).then(|| compare::tail(&stderr, lines, is_cut))
}

/// The last few lines of stderr, for a message.
pub fn last_lines(usage: &Usage, program: &Program, count: usize) -> Vec<String> {
    let stderr = compare::tail(&program.paths.restore(&usage.stderr_tail), count, false);
    stderr.lines.into_iter().map(|line| line.text).collect()
}
