//! File names that every judge takes.

const LONGEST: usize = 100;

/// As the ICPC formats ask: ASCII letters, digits, `_`, and after the start also `-` and `.`.
pub fn is_portable(name: &str) -> bool {
    let is_plain = !name.starts_with(['-', '.']) && name.chars().all(|it| is_kept(it) || it == '.');
    is_plain || name == ".timelimit"
}

fn is_kept(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// The portable parts of a name, with no `.` that could pass for an extension. It may be empty.
pub fn portable(name: &str) -> String {
    let words: Vec<_> = name.split(|it| !is_kept(it)).filter(|it| !it.is_empty()).collect();
    words.join("-").trim_matches('-').chars().take(LONGEST).collect()
}

/// A name that differs from the others of its `count`, and sorts as its index does.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    let width = count.to_string().len();
    format!("{:0width$}-{}", index + 1, portable(name)).trim_end_matches('-').to_owned()
}
