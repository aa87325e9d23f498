//! Precompiles the directives that a source opens with, which are most of its time to compile.
//!
//! A header is keyed by the compiler, every flag, the directives and the local files that they may
//! reach. A source that uses one is compiled after it, with those lines blank, so each directive
//! means what it did. A header takes seconds and up to 150 MB, so it is made only for an opening that
//! has come again, or that many of the sources still to be built have.

mod make;
mod opening;

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::Result;
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

pub use self::make::{PRECOMPILE_ARGUMENT, precompile};
use self::{
    make::{HeaderRequest, PRAGMAS},
    opening::{Directive, Opening, text_of},
};
use super::{
    BuildContext, BuildRequest,
    compile::{BuildFolder, Compiler, Product, include_flags},
    snapshot::{Snapshot, is_outside_project},
    step::Step,
};
use crate::{cache::Key, sync::locked, text};

const OPENING: &str = "judge-opening.h";
/// An opening is precompiled once it has this many points, or the second many if a shorter header serves it.
const POINTS_NEEDED: (u32, u32) = (2, 16);
/// An edit of one source earns these, and another source one.
const POINTS_FOR_EDIT: u32 = 8;
/// A header costs about this many plain builds, and saves most of each later one.
const COST_IN_BUILDS: usize = 3;
const MOST_LOOKED_AHEAD: usize = 100;

/// A header that is ready for one source.
pub(super) struct Header {
    pub folder: PathBuf,
    pub flags: Vec<OsString>,
    /// The source, with blank lines for what the header holds.
    pub rest: Vec<u8>,
    /// The system headers that went into it.
    pub read: Vec<PathBuf>,
    /// How messages spell its files and lines, and how they would have without it.
    pub aliases: Vec<(String, String)>,
}

/// A start of the opening, laid out in the same way for every source that shares it.
struct Candidate<'a> {
    part: &'a [Directive],
    /// Its one source is the opening.
    snapshot: Snapshot,
    /// The folder of the source's own snapshot that is the top of this one.
    top: &'a Path,
    key: Key,
}

/// How much an opening has been seen.
#[derive(Default, Serialize, Deserialize)]
struct Seen {
    points: u32,
    last_source: Option<Key>,
}

impl Compiler<'_> {
    /// The longest header that is ready. A longer one may be begun.
    pub fn header(
        &self,
        request: &BuildRequest,
        layout: &BuildFolder<'_>,
        context: &mut BuildContext<'_>,
    ) -> Result<Option<Header>> {
        let snapshot = layout.snapshot;
        let (Some(common), [main]) = (&self.language.precompiled_header, &snapshot.sources[..])
        else {
            return Ok(None);
        };
        // The judge asks for one sanitized build by itself, which says nothing of a second.
        let common = (!request.sanitize || request.debug).then_some(common.as_str());
        let source = &snapshot.files[main].bytes;
        let takes_flags = self.language.compile.as_ref().is_some_and(|it| it.mentions("{flags}"));
        if !takes_flags || includes_itself(snapshot, main) {
            return Ok(None);
        }
        let opening = Opening::of(source);
        let candidates = opening.parts().rev().map(|part| self.candidate(part, layout));
        let mut ready = None;
        let mut missing = Vec::new();
        for candidate in candidates {
            let candidate = candidate?;
            let points = self.count(&candidate, &request.source.path, common)?;
            ready = (points > 1).then(|| self.ready(&candidate, layout)).transpose()?.flatten();
            if ready.is_some() {
                break;
            }
            missing.push((candidate, points));
        }

        let needed = if ready.is_none() { POINTS_NEEDED.0 } else { POINTS_NEEDED.1 };
        let upcoming =
            if ready.is_none() { self.upcoming_openings(request, context) } else { Vec::new() };
        // While it is being made, the other workers build some of those without it.
        let pays_now = |candidate: &Candidate<'_>| {
            let text = text_of(candidate.part);
            upcoming.iter().filter(|it| it.starts_with(&text)).count()
                > COST_IN_BUILDS * context.jobs
        };
        let is_now = missing.iter().position(|(it, _)| pays_now(it));
        let Some(at) = is_now.or(missing.iter().position(|&(_, points)| points >= needed)) else {
            return Ok(ready);
        };
        let (candidate, cache) = (&missing[at].0, &self.builder.cache);
        let entry = cache.entry(candidate.key)?;
        if entry.filled::<bool>().is_some() {
            return Ok(ready);
        }
        let making = self.header_request(candidate, entry.folder());
        // One worker makes it, or leaves its core to the one in the background, which would else never get one.
        if is_now.is_some()
            && let Ok(_only_one) = self.builder.making_header.try_lock()
        {
            making.fill(cache, context.launcher.get()?, context.cancel)?;
            return self.ready(candidate, layout);
        }
        // A failure only means that builds stay as slow as they were.
        if is_now.is_none() && !entry.is_locked() {
            let _ = making.fill_in_background();
        }
        Ok(ready)
    }

    fn candidate<'a>(
        &self,
        part: &'a [Directive],
        layout: &BuildFolder<'a>,
    ) -> Result<Candidate<'a>> {
        let (whole, text) = (layout.snapshot, text_of(part));
        // Any file that is named may be included.
        let (mut reached, mut unread) = (BTreeMap::new(), vec![&text]);
        while let Some(text) = unread.pop() {
            for (place, file) in whole.files.iter().filter(|(place, _)| **place != whole.sources[0])
            {
                let name = place.file_name().unwrap_or_default().as_encoded_bytes();
                if text.contains_str(name) && reached.insert(place, file).is_none() {
                    unread.push(&file.bytes);
                }
            }
        }
        let includes =
            whole.includes.iter().filter(|it| reached.keys().any(|place| place.starts_with(it)));
        let places =
            || includes.clone().chain(reached.keys().copied()).filter(|it| !is_outside_project(it));
        let top = layout.working().ancestors().find(|top| places().all(|it| it.starts_with(top)));
        let top = top.unwrap_or(Path::new(""));
        let moved = |place: &Path| place.trim_prefix(top).to_owned();

        let mut snapshot = Snapshot::default();
        for (place, file) in &reached {
            snapshot.insert(moved(place), &file.origin, file.bytes.clone())?;
        }
        snapshot.includes = includes.map(|it| moved(it)).collect();
        snapshot.sources.push(moved(layout.working()).join(OPENING));
        snapshot.insert(snapshot.sources[0].clone(), Path::new(OPENING), text.clone())?;
        Ok(Candidate {
            part,
            key: self.key(Product::Header { files: snapshot.key() }),
            snapshot,
            top,
        })
    }

    /// Adds this sighting, and returns the points. The language's `common` header is sure to come again.
    fn count(&self, candidate: &Candidate<'_>, source: &Path, common: Option<&str>) -> Result<u32> {
        let (_counting, cache) = (locked(&self.builder.counting), &self.builder.cache);
        let key = self.key(Product::OpeningSeen { header: candidate.key });
        let seen: Seen = cache.recall(key).unwrap_or_default();
        let last_source =
            Some(Key::of_bytes(std::path::absolute(source)?.as_os_str().as_encoded_bytes()));
        let is_common = common
            .is_some_and(|it| text_of(candidate.part) == format!("#include <{it}>\n").as_bytes());
        let earned = if is_common || seen.last_source == last_source { POINTS_FOR_EDIT } else { 1 };
        let points = seen.points.saturating_add(earned);
        cache.remember(key, &Seen { points, last_source })?;
        Ok(points)
    }

    /// Those of the sources still to be built that get the same flags.
    fn upcoming_openings(
        &self,
        request: &BuildRequest,
        context: &BuildContext<'_>,
    ) -> Vec<Vec<u8>> {
        let is_alike = |it: &&BuildRequest| {
            self.language.is_source(&it.source.path)
                && (&it.profile, it.sanitize, it.is_helper)
                    == (&request.profile, request.sanitize, request.is_helper)
        };
        let alike = context.upcoming.iter().filter(is_alike).take(MOST_LOOKED_AHEAD);
        let sources = alike.filter_map(|it| text::read_document(&it.source.path).ok());
        sources.filter_map(|it| Opening::of(&it).parts().next_back().map(text_of)).collect()
    }

    fn header_request(
        &self,
        Candidate { snapshot, key, .. }: &Candidate<'_>,
        folder: PathBuf,
    ) -> HeaderRequest {
        // Given a flag for the linker, the compiler would try to link the header.
        let is_for_linker = |flag: &&OsString| {
            ["-Wl,", "-l"].iter().any(|it| flag.as_encoded_bytes().starts_with(it.as_bytes()))
        };
        let mut command = vec![self.tools[0].program.clone().into()];
        command.extend(self.flags.iter().filter(|it| !is_for_linker(it)).cloned());
        let copy = BuildFolder::new(snapshot, folder.clone()).copy();
        command.extend(include_flags(snapshot, &copy));
        HeaderRequest {
            key: *key,
            files: snapshot
                .files
                .iter()
                .map(|(place, file)| (copy.join(place), file.bytes.clone()))
                .collect(),
            opening: copy.join(&snapshot.sources[0]),
            step: Step::new(command, &self.tools, &folder),
            confined: self.builder.confined,
        }
    }

    fn ready(
        &self,
        Candidate { part, snapshot, top, key }: &Candidate<'_>,
        layout: &BuildFolder<'_>,
    ) -> Result<Option<Header>> {
        let entry = self.builder.cache.entry(*key)?;
        let Some((true, read)) = entry.filled() else { return Ok(None) };
        let (folder, main) = (entry.folder(), &layout.snapshot.sources[0]);
        let copy = BuildFolder::new(snapshot, folder.clone()).copy();
        let opening = copy.join(&snapshot.sources[0]);

        let (source, end) =
            (&layout.snapshot.files[main].bytes, part.last().map_or(0, |it| it.end));
        let blank = source[..end].iter().filter(|&&byte| byte == b'\n');
        let shown = |path: PathBuf| path.display().to_string();
        let lines = part.iter().flat_map(|it| it.line..it.line + it.text.lines().count());
        let mut aliases: Vec<_> = (1..)
            .zip(lines)
            .flat_map(|(there, here)| {
                [':', ','].map(|after| {
                    (
                        format!("{}:{there}{after}", opening.display()),
                        format!("{}:{here}{after}", layout.copy().join(main).display()),
                    )
                })
            })
            .collect();
        let outside = snapshot.includes.iter().filter(|it| is_outside_project(it));
        aliases.extend(outside.map(|it| (shown(copy.join(it)), shown(layout.copy().join(it)))));
        aliases.push((shown(copy.join("")), shown(layout.copy().join(top).join(""))));
        Ok(Some(Header {
            flags: vec![
                "-include".into(),
                opening.into(),
                "-include".into(),
                folder.join(PRAGMAS).into(),
            ],
            rest: blank.chain(&source[end..]).copied().collect(),
            folder,
            read,
            aliases,
        }))
    }
}

/// How many bytes of a source a header could hold.
pub fn opening_length(source: &[u8]) -> usize {
    Opening::of(source).parts().next_back().and_then(<[_]>::last).map_or(0, |it| it.end)
}

/// Its opening would then be blank the second time.
fn includes_itself(snapshot: &Snapshot, main: &Path) -> bool {
    let name = main.file_name().unwrap_or_default().as_encoded_bytes();
    let lines = snapshot.files.values().flat_map(|file| file.bytes.lines());
    lines
        .filter(|line| line.trim_ascii_start().starts_with(b"#") && line.contains_str("include"))
        .any(|line| line.contains_str(name) || line.contains_str("_FILE__"))
}
