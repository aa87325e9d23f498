//! Inlines Rust modules, and what `include!` names. One whose file is absent stays as it is.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::Result;
use bstr::ByteSlice;
use regex_lite::Regex;

use super::{Output, code};
use crate::build::{Snapshot, normalised};

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    code::regex(concat!(
        r"(?<path>#\[\s*path\s*=\s*\])|\bmod\s+(?:r#)?(?<module>\w+)\s*[;{]",
        r"|(?<include>\binclude!\s*\(\s*\))(?<semicolon>\s*;)?|[{}]"
    ))
});

pub fn inline(snapshot: &Snapshot) -> Result<Vec<u8>> {
    let (mut output, main) = (Output::new(snapshot), &snapshot.sources[0]);
    file(&mut output, main, folder_of(main))?;
    Ok(output.text)
}

/// `home` is the folder of the file's own modules.
fn file<'s>(output: &mut Output<'s>, place: &'s Path, home: &Path) -> Result<()> {
    let (source, files) = (output.open(place)?, &output.snapshot.files);
    let find = |path: PathBuf| Some(files.get_key_value(&normalised(&path))?.0);
    let code = code::of_rust(source);
    // For each open brace, the folder of the module that it starts, if it starts one.
    let mut braces: Vec<Option<PathBuf>> = Vec::new();
    let (mut copied, mut stated) = (0, None);
    for groups in ITEM.captures_iter(&code) {
        let Some(item) = groups.get(0) else { continue };
        let quoted = || source[item.range()].split_str("\"").nth(1)?.to_path().ok();
        let inner = braces.iter().flatten().last().map(PathBuf::as_path);
        let mut replace = |output: &mut Output<'_>, (start, end), text: &[u8]| {
            output.text.extend([&source[copied..start], text].concat());
            copied = end;
        };
        if groups.name("path").is_some() {
            stated = quoted().map(|path| inner.unwrap_or(folder_of(place)).join(path));
            replace(output, (item.start(), item.end()), b"");
        } else if let Some(name) = groups.name("module") {
            let (path, usual) = (stated.take(), inner.unwrap_or(home).join(name.as_str()));
            if item.as_str().ends_with('{') {
                braces.push(Some(path.unwrap_or(usual)));
                continue;
            }
            let module = match path {
                Some(path) => find(path).map(|it| (it, folder_of(it))),
                None => find(usual.with_extension("rs"))
                    .or_else(|| find(usual.join("mod.rs")))
                    .map(|it| (it, &*usual)),
            };
            let Some((module, home)) = module else { continue };
            replace(output, (item.end() - 1, item.end()), b" {\n");
            file(output, module, home)?;
            output.text.push(b'}');
        } else if let Some(call) = groups.name("include") {
            let Some(part) = quoted().and_then(|it| find(folder_of(place).join(it))) else {
                continue;
            };
            let before = code[..item.start()].trim_end();
            let holds_items = groups.name("semicolon").is_some()
                && (before.is_empty() || before.ends_with([';', '{', '}']));
            let (end, [open, close]) =
                if holds_items { (item.end(), ["", ""]) } else { (call.end(), ["(", ")"]) };
            replace(output, (item.start(), end), open.as_bytes());
            file(output, part, folder_of(part))?;
            output.text.extend(close.bytes());
        } else if item.as_str() == "{" {
            braces.push(None);
        } else {
            braces.pop();
        }
    }
    output.text.extend(&source[copied..]);
    output.close();
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
