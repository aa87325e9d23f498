//! A precompiled `bits/stdc++.h`, which is most of the time that a contest program takes to compile.
//!
//! It takes several seconds to make, so a process of its own makes it at low priority, and no build
//! waits. It is keyed by the compiler and every flag, and it is used only when the `#include` is the
//! first thing in the source: then no macro or pragma can have changed what the header means.

use std::{
    ffi::OsString,
    fs,
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::{
    CompileError,
    compile::{Compiler, Product, take_dependencies},
    snapshot::Snapshot,
    step::Step,
};
use crate::{
    cache::{Cache, Entry, Key},
    cancel::Cancelled,
    config::Config,
    sandbox::{Launcher, keep_descriptors_from_children, own_executable},
};

/// The first argument that turns the `judge` binary into the maker of a header.
pub const PRECOMPILE_ARGUMENT: &str = "__precompile";
const WRAPPER: &str = "wrapper.h";

pub(super) struct Header {
    /// Its folder goes on the include path.
    pub entry: Entry,
    /// The system headers that went into it.
    pub read: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Request {
    key: Key,
    header: String,
    step: Step,
    confined: bool,
}

impl Compiler<'_> {
    /// The header, if it suits the program and is ready. If it is not ready, it is asked for.
    pub fn precompiled_header(&self, snapshot: &Snapshot) -> Result<Option<Header>> {
        let Some(header) = &self.language.precompiled_header else { return Ok(None) };
        let suits = |place: &PathBuf| starts_by_including(&snapshot.files[place].bytes, header);
        if !snapshot.sources.iter().all(suits) {
            return Ok(None);
        }
        let key = self.key(Product::Header { name: header });
        let entry = self.builder.cache.entry(key)?;
        match entry.filled() {
            Some((true, read)) => return Ok(Some(Header { entry, read })),
            None if !entry.is_locked() => self.request_header(key, header, &entry),
            _ => {}
        }
        Ok(None)
    }

    /// A failure only means that builds stay as slow as they were.
    fn request_header(&self, key: Key, header: &str, entry: &Entry) {
        // Given a flag for the linker, the compiler would try to link the header.
        let flags = self.flags.iter().filter(|flag| {
            !flag.as_encoded_bytes().starts_with(b"-Wl,")
                && !flag.as_encoded_bytes().starts_with(b"-l")
        });
        let output = format!("{header}.gch");
        let words = ["-x", "c++-header", WRAPPER, "-MD", "-MF", "header.d", "-o", &output]
            .map(OsString::from);
        let command =
            [self.tools[0].program.clone().into()].into_iter().chain(flags.cloned()).chain(words);
        let step = Step::new(command.collect(), &self.tools, &entry.folder());
        let request =
            Request { key, header: header.to_owned(), step, confined: self.builder.confined };
        let (Ok(judge), Ok(request)) = (own_executable(), serde_json::to_string(&request)) else {
            return;
        };
        // Whoever started the judge may be waiting for a pipe to close.
        keep_descriptors_from_children();
        let mut maker = Command::new(judge);
        maker.args([PRECOMPILE_ARGUMENT, &request]).process_group(0);
        if let Ok(mut maker) =
            maker.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        {
            thread::spawn(move || maker.wait());
        }
    }
}

/// The body of the process that makes a header.
pub fn precompile(request: &str) -> Result<()> {
    let Request { key, header, step, confined } = serde_json::from_str(request)?;
    rustix::process::nice(19)?;
    let cache = Cache::open(&Cache::location()?, Config::load()?.cache_size)?;
    cache.entry(key)?.fill(|folder| {
        fs::create_dir_all(folder.join(&header).parent().context("the header has no name")?)?;
        fs::write(folder.join(WRAPPER), format!("#include <{header}>\n"))?;
        // Whoever deletes the cache meanwhile has no use for the header.
        match step.run(&mut Launcher::new(confined)?, &|| {
            if folder.exists() { Ok(()) } else { Err(Cancelled::NotNeeded) }
        }) {
            Err(error) if error.is::<CompileError>() => Ok((false, Vec::new())),
            made => made.map(|()| (true, take_dependencies(folder))),
        }
    })?;
    cache.trim();
    Ok(())
}

/// Whether only comments come before `#include <header>`.
fn starts_by_including(mut source: &[u8], header: &str) -> bool {
    loop {
        source = source.trim_ascii_start();
        let (end, rest) = match source {
            [b'/', b'/', rest @ ..] => ("\n", rest),
            [b'/', b'*', rest @ ..] => ("*/", rest),
            _ => break,
        };
        match rest.split_once_str(end) {
            // A backslash at the end of a line joins the next one to it.
            Some((comment, rest))
                if !comment.trim_ascii_end().ends_with(b"\\") && !comment.contains_str("\\\n") =>
            {
                source = rest
            }
            _ => return false,
        }
    }
    let line = source.lines().next().unwrap_or_default().replace(" ", "").replace("\t", "");
    [format!("#include<{header}>"), format!("#include\"{header}\"")]
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_comments_may_come_first() {
        let suits = |start: &str| {
            starts_by_including(
                format!("{start}#include <bits/stdc++.h>\n").as_bytes(),
                "bits/stdc++.h",
            )
        };
        for start in ["", "\n  ", "// 백준 1913\n/* a\n b */\n"] {
            assert!(suits(start), "{start:?}");
        }
        for start in [
            "#define NDEBUG\n",
            "#pragma GCC optimize(\"O3\")\n",
            "int x;\n",
            "// ",
            "// a \\\n",
            "/* ",
        ] {
            assert!(!suits(start), "{start:?}");
        }
    }
}
