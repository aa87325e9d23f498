//! Gathers the files that make up a program, by following what its sources mention.
//!
//! A file is taken only if it has an extension of the language and really lies in the source's
//! project or in an include folder. An answer or a private key is neither. Nor is it taken from
//! another program, or from a problem that the source is not part of. Only a package's own program
//! folders are taken whole.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::{
    prebuilt::unknown_language,
    snapshot::{Snapshot, files_under, place_outside_project, real, with_constants},
};
use crate::{
    language::{Language, Languages, Pattern},
    paths::is_hidden,
    problem::{Format, Source},
    text,
};

/// `configured` are the include folders of the config file.
pub fn gather(source: &Source, language: &Language, configured: &[PathBuf]) -> Result<Snapshot> {
    let includes: Vec<_> =
        source.include.iter().chain(configured).filter_map(|it| it.canonicalize().ok()).collect();
    let project = real(&source.project)?;
    let mut gatherer = Gatherer {
        source,
        language,
        own: real(&source.path)?,
        overlay: source.overlay.as_deref().map(real).transpose()?,
        project,
        includes,
        snapshot: Snapshot::default(),
        unread: Vec::new(),
        mentioned: BTreeSet::new(),
    };
    gatherer.snapshot.includes =
        gatherer.includes.iter().filter_map(|folder| gatherer.place(folder)).collect();
    gatherer.take_sources()?;
    gatherer.take_made_headers()?;
    gatherer.follow_mentions()?;
    gatherer.choose_entry()?;
    Ok(gatherer.snapshot)
}

pub(super) struct Gatherer<'a> {
    pub source: &'a Source,
    pub language: &'a Language,
    /// The real paths of the source, of the files that the problem adds to it, and of its project.
    own: PathBuf,
    overlay: Option<PathBuf>,
    pub project: PathBuf,
    pub includes: Vec<PathBuf>,
    pub snapshot: Snapshot,
    /// Taken, but not yet searched for mentions: each file's place and folder.
    pub unread: Vec<(PathBuf, PathBuf)>,
    /// The places of files that another file mentions.
    pub mentioned: BTreeSet<PathBuf>,
}

/// A file's path within its program, and the path at which the user has it.
pub(super) type Part = (PathBuf, PathBuf);

impl<'a> Gatherer<'a> {
    fn take_sources(&mut self) -> Result<()> {
        let (path, real_path) = (&self.source.path, self.own.clone());
        let is_folder = path.is_dir();
        let home = if is_folder { &real_path } else { real_path.parent().unwrap_or(&real_path) };
        let base = self.place(home).unwrap_or_default();
        let grader = self.grader()?;
        let own = match is_folder {
            true => self.whole_folder(path),
            false => vec![(self.name_beside(&grader)?, path.clone())],
        };
        let overlay = self.overlay().map_or_default(|it| self.whole_folder(&it));
        let shows_files = self.source.brings_files && (is_folder || !overlay.is_empty());

        // Of two files with one name, the problem's wins.
        for (within, origin) in own.iter().chain(&overlay).chain(&grader) {
            let place = base.join(within);
            if origin == path || self.language.is_source_or_header(origin) {
                self.take(place.clone(), origin, home.join(within.parent().unwrap_or(within)))?;
            } else {
                self.snapshot.insert_verbatim(place.clone(), origin, self.constants(origin))?;
            }
            let top = within.iter().next().filter(|_| shows_files);
            self.snapshot.working_files.extend(top.map(|it| base.join(it)));
            let is_source = origin == path || self.language.can_start(origin);
            if is_source && !self.snapshot.sources.contains(&place) {
                self.snapshot.sources.push(place);
            }
        }
        ensure!(
            !self.snapshot.sources.is_empty(),
            "{} holds no {} source",
            path.display(),
            self.language.name
        );

        let entry = self.source.entry.as_ref().map(|entry| base.join(entry));
        let is_in = |parts: &[Part], place: &Path| parts.iter().any(|it| base.join(&it.0) == place);
        self.snapshot.sources.sort_by_key(|place| {
            let is_driver = is_in(&grader, place) || is_in(&overlay, place) && is_named_main(place);
            let is_entry = Some(place) == entry.as_ref();
            (!is_driver, !is_entry, !is_named_main(place), place.components().count())
        });
        Ok(())
    }

    /// Where it matters which file of a folder is started, and nothing says so, it must be evident.
    fn choose_entry(&mut self) -> Result<()> {
        let (language, sources) = (self.language, &self.snapshot.sources);
        let mut commands = language.compile.iter().chain(&language.run);
        let matters = commands.any(|it| it.mentions("{source}") || it.mentions("{main_class}"));
        if !matters
            || sources.len() == 1
            || !self.source.path.is_dir()
            || self.source.entry.is_some()
            || self.source.grader.is_some()
            || is_named_main(&sources[0])
        {
            return Ok(());
        }
        let pattern = language.entry.as_ref().map(Pattern::regex).transpose()?;
        let starts = |place: &PathBuf| {
            pattern.is_some_and(|it| {
                self.snapshot.files[place]
                    .bytes
                    .to_str_lossy()
                    .lines()
                    .any(|line| it.is_match(line))
            })
        };
        let is_top = |place: &PathBuf| !self.mentioned.contains(place);
        let signs: [&dyn Fn(&PathBuf) -> bool; 3] =
            [&|it| is_top(it) && starts(it), &is_top, &starts];
        let only = |sign: &&dyn Fn(&PathBuf) -> bool| {
            sources.iter().position(sign).filter(|&first| !sources[first + 1..].iter().any(sign))
        };
        let entry = signs.iter().find_map(only).with_context(|| {
            let names: Vec<_> = sources
                .iter()
                .map(|it| self.snapshot.files[it].origin.display().to_string())
                .collect();
            format!(
                "it is not evident which of {} starts the program; name that file, or call it main",
                names.join(", ")
            )
        })?;
        self.snapshot.sources.swap(0, entry);
        Ok(())
    }

    /// The files under a folder that may be taken.
    pub fn folder(&self, folder: &Path) -> Vec<Part> {
        parts_of(folder, |file| self.language.is_source_or_header(file) && self.may_read(file))
    }

    /// The same, with files of any kind if the program brings those and the folder is the package's.
    fn whole_folder(&self, folder: &Path) -> Vec<Part> {
        match self.source.brings_files && self.is_packaged(folder) {
            true => parts_of(folder, |file| self.is_packaged(file)),
            false => self.folder(folder),
        }
    }

    pub fn take(&mut self, place: PathBuf, origin: &Path, folder: PathBuf) -> Result<()> {
        let stand_in = self.source.text.as_deref().filter(|_| origin == self.source.path);
        let mut bytes =
            stand_in.map_or_else(|| text::read_document(origin), |it| Ok(it.to_vec()))?;
        bytes = with_constants(bytes, self.constants(origin))?;
        let start = bytes[..bytes.len().min(256)].to_str_lossy();
        let keeps = self.language.keeps_encoding.as_ref().map(Pattern::regex).transpose()?;
        if !keeps.is_some_and(|pattern| pattern.is_match(&start)) {
            bytes = bytes.to_str_lossy().into_owned().into_bytes();
        }
        self.unread.push((place.clone(), folder));
        self.snapshot.insert(place, origin, bytes)
    }

    /// In the user's own files, `{{name}}` is just code.
    fn constants(&self, origin: &Path) -> &'a [(String, String)] {
        let constants = &self.source.constants;
        if !constants.is_empty() && self.is_packaged(origin) { constants } else { &[] }
    }

    /// For a program of a package, or a solution with its overlay: whether the path is in that package.
    fn is_packaged(&self, path: &Path) -> bool {
        let package = self.source.overlay.as_deref().and_then(Path::parent);
        let package = real(package.unwrap_or(&self.project));
        package.is_ok_and(|package| real(path).is_ok_and(|it| it.starts_with(package)))
    }

    pub fn may_read(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| {
            // Libraries have headers such as `atcoder/all`.
            let is_library_header = real.extension().is_none()
                && !is_hidden(&real)
                && !self.language.headers.is_empty()
                && self.includes.iter().any(|folder| real.starts_with(folder));
            let is_given = self.overlay.as_ref().is_some_and(|it| real.starts_with(it));
            (is_given
                || self.place(&real).is_some()
                    && !self.source.keeps_out(&real)
                    && !self.is_in_other_problem(&real))
                && (self.language.is_source_or_header(&real) || is_library_header)
        })
    }

    fn is_in_other_problem(&self, real: &Path) -> bool {
        let is_shared = |folder: &Path| {
            self.own.starts_with(folder) || self.includes.iter().any(|it| it.starts_with(folder))
        };
        real.ancestors()
            .skip(1)
            .take_while(|it| !is_shared(it))
            .any(|it| Format::declared(it).is_some())
    }

    /// Where a path goes in the copy, if it is in the project or in an include folder.
    pub fn place(&self, path: &Path) -> Option<PathBuf> {
        let included = || {
            let mut folders = self.includes.iter().enumerate();
            folders.find_map(|(index, folder)| {
                Some(place_outside_project(index).join(path.strip_prefix(folder).ok()?))
            })
        };
        path.strip_prefix(&self.project).ok().map(Path::to_owned).or_else(included)
    }
}

fn parts_of(folder: &Path, is_taken: impl Fn(&Path) -> bool) -> Vec<Part> {
    let files = files_under(folder).filter(|file| is_taken(file));
    files.filter_map(|file| Some((file.strip_prefix(folder).ok()?.to_owned(), file))).collect()
}

fn is_named_main(place: &Path) -> bool {
    place.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

pub fn language_of_file<'a>(path: &Path, languages: &'a Languages) -> Result<Option<&'a Language>> {
    ensure!(path.is_file(), "{} is not a regular file", path.display());
    Ok(languages.of_file(path))
}

/// The language of the entry file, else the one that most files have.
pub fn language_of_folder<'a>(source: &Source, languages: &'a Languages) -> Result<&'a Language> {
    let files: Vec<_> = source
        .entry
        .clone()
        .map_or_else(|| files_under(&source.path).collect(), |entry| vec![entry]);
    let count = |language: &&Language| files.iter().filter(|file| language.is_source(file)).count();
    let most = languages.all().iter().filter(|language| count(language) > 0).max_by_key(count);
    most.ok_or_else(|| unknown_language(&source.path, &files))
}

/// Resolves `.` and `..` by name alone, as they will resolve in the copy, which has no links.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            _ => result.push(component),
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Table;

    #[test]
    fn text_stands_in_for_the_file_and_brings_its_own_headers() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.c", "b.h"] {
            std::fs::write(folder.path().join(name), "on disk").unwrap();
        }
        let (path, text) = (folder.path().join("a.c"), Some(b"#include \"b.h\"\n"[..].into()));
        let source = Source { path, text, project: folder.path().into(), ..Source::default() };
        let languages = Table::new(Default::default()).unwrap().languages(None).unwrap();
        let files = gather(&source, languages.named("c").unwrap(), &[]).unwrap().files;
        let texts: Vec<_> = files.values().map(|file| file.bytes.as_bstr()).collect();
        assert_eq!(texts, ["#include \"b.h\"\n", "on disk\n"]);
    }
}
