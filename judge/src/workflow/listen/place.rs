//! Where a problem from the browser goes. Only letters and digits survive in a folder's name, so it is
//! never a path, an option or a hidden name.

use std::path::PathBuf;

use regex_lite::Regex;

const NAME_CHARACTERS: usize = 50;

/// For the sites whose users know a problem by its number: a pattern for its link, and its folders.
const SITES: [(&str, &str); 4] = [
    (r"acmicpc\.net/problem/(\d+)", "$1"),
    (r"acmicpc\.net/contest/problem/(\d+)/(\d+)", "contest-$1/$2"),
    (r"atcoder\.jp/contests/([\w-]+)/tasks/\w+_(\w+)", "$1/$2"),
    (r"codeforces\.com/(?:contest|gym|problemset/problem)/(\d+)(?:/problem)?/(\w+)", "cf$1/$2"),
];

/// `1008` or `abc096/a`.
pub fn by_link(url: &str, title: &str) -> Option<PathBuf> {
    let place = SITES.iter().find_map(|(pattern, folders)| {
        let found = Regex::new(&format!(r"^https?://(?:\w+\.)?{pattern}")).ok()?.captures(url)?;
        let mut place = String::new();
        found.expand(folders, &mut place);
        Some(place)
    })?;
    let mut place: PathBuf = place.split('/').map(folder_name).collect();
    // A problem that two contests share has the link of one, and its letter in each.
    if let Some((letter, _)) = title.split_once(" - ").filter(|it| it.0.len() <= 2)
        && url.contains("atcoder.jp")
    {
        place.set_file_name(folder_name(letter));
    }
    Some(place)
}

pub fn folder_name(title: &str) -> String {
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_lowercase().chars().take(NAME_CHARACTERS).collect();
    Some(name.trim_end_matches('-')).filter(|name| !name.is_empty()).unwrap_or("problem").to_owned()
}
