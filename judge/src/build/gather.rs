//! Gathers the files that make up a program, by following what its sources mention.
//!
//! A file is taken only if it has an extension of the language and really lies in the source's
//! project or in an include folder. An answer or a private key is neither. Nor is it taken from
//! another program, or from a problem that the source is not part of.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::snapshot::{Snapshot, files_under, place_outside_project, real};
use crate::{
    language::{Language, Languages, Pattern, Unavailable},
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
    gatherer.take_sources()?;
    gatherer.follow_mentions()?;
    gatherer.choose_entry()?;
    gatherer.snapshot.includes =
        gatherer.includes.iter().filter_map(|folder| gatherer.place(folder)).collect();
    Ok(gatherer.snapshot)
}

struct Gatherer<'a> {
    source: &'a Source,
    language: &'a Language,
    /// The real paths of the source, of the files that the problem adds to it, and of its project.
    own: PathBuf,
    overlay: Option<PathBuf>,
    project: PathBuf,
    includes: Vec<PathBuf>,
    snapshot: Snapshot,
    /// Taken, but not yet searched for mentions: each file's place and folder.
    unread: Vec<(PathBuf, PathBuf)>,
    /// The places of files that another file mentions.
    mentioned: BTreeSet<PathBuf>,
}

impl Gatherer<'_> {
    fn take_sources(&mut self) -> Result<()> {
        let path = &self.source.path;
        let is_folder = path.is_dir();
        let real_path = real(path)?;
        let home = if is_folder { &real_path } else { real_path.parent().unwrap_or(&real_path) };
        let base = self.place(home).unwrap_or_default();
        let mut own = if is_folder {
            self.folder(path)
        } else {
            vec![(path.file_name().unwrap_or_default().into(), path.clone())]
        };
        own.extend(self.overlay().iter().flat_map(|overlay| self.folder(overlay)));

        for (within, origin) in own {
            let place = base.join(&within);
            self.take(place.clone(), &origin, home.join(within.parent().unwrap_or(&within)))?;
            let is_source = origin == *path || self.language.is_source(&origin);
            if is_source && !self.snapshot.sources.contains(&place) {
                self.snapshot.sources.push(place);
            }
        }
        if self.snapshot.sources.is_empty() {
            // PyPy takes `.py` files as headers, so that they stay Python's by default.
            self.snapshot.sources.extend(self.snapshot.files.keys().cloned());
        }
        ensure!(
            !self.snapshot.sources.is_empty(),
            "{} holds no {} source",
            path.display(),
            self.language.name
        );

        let entry = self.source.entry.as_ref().map(|entry| base.join(entry));
        self.snapshot.sources.sort_by_key(|place| {
            (Some(place) != entry.as_ref(), !is_named_main(place), place.components().count())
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

    fn overlay(&self) -> Option<PathBuf> {
        let mut names = vec![self.language.key.as_str()];
        names.extend(self.language.aliases.iter().map(String::as_str).chain(["default"]));
        let overlay = self.source.overlay.as_ref()?;
        names.into_iter().map(|name| overlay.join(name)).find(|folder| folder.is_dir())
    }

    /// The files under a folder that may be taken, each with its path within the folder.
    fn folder(&self, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let files = files_under(folder)
            .filter(|file| self.language.is_source_or_header(file) && self.may_read(file));
        files.filter_map(|file| Some((file.strip_prefix(folder).ok()?.to_owned(), file))).collect()
    }

    fn take(&mut self, place: PathBuf, origin: &Path, folder: PathBuf) -> Result<()> {
        let stand_in = self.source.text.as_deref().filter(|_| origin == self.source.path);
        let mut bytes =
            stand_in.map_or_else(|| text::read_document(origin), |it| Ok(it.to_vec()))?;
        for (name, value) in &self.source.constants {
            bytes = bytes.replace(format!("{{{{{name}}}}}"), value);
        }
        let start = bytes[..bytes.len().min(256)].to_str_lossy();
        let keeps = self.language.keeps_encoding.as_ref().map(Pattern::regex).transpose()?;
        if !keeps.is_some_and(|pattern| pattern.is_match(&start)) {
            bytes = bytes.to_str_lossy().into_owned().into_bytes();
        }
        self.unread.push((place.clone(), folder));
        self.snapshot.insert(place, origin, bytes)
    }

    fn follow_mentions(&mut self) -> Result<()> {
        let main_folder = self
            .unread
            .iter()
            .find(|(place, _)| *place == self.snapshot.sources[0])
            .map(|(_, folder)| folder.clone());
        while let Some((place, folder)) = self.unread.pop() {
            let text = self.snapshot.files[&place].bytes.to_str_lossy().into_owned();
            let folders: BTreeSet<_> = [folder]
                .into_iter()
                .chain(main_folder.clone())
                .chain(self.includes.clone())
                .collect();
            let (paths, modules) = (
                mentions(&self.language.includes, &text)?,
                mentions(&self.language.imports, &text)?,
            );
            let words = modules
                .iter()
                .flat_map(|name| name.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let modules: BTreeSet<_> = words
                .chain(modules.iter().copied())
                .filter(|name| name.contains(char::is_alphanumeric))
                .collect();
            for folder in &folders {
                for path in &paths {
                    self.consider(&place, &folder.join(path), true)?;
                }
                for module in &modules {
                    self.consider_module(&place, &folder.join(module))?;
                }
            }
        }
        Ok(())
    }

    fn consider_module(&mut self, by: &Path, module: &Path) -> Result<()> {
        for extension in self.language.extensions.iter().chain(&self.language.headers) {
            self.consider(by, &module.with_added_extension(extension), false)?;
        }
        if module.is_dir() && self.place(&normalised(module)).is_some() {
            self.folder(module).iter().try_for_each(|(_, file)| self.consider(by, file, false))
        } else {
            self.consider(by, module, false)
        }
    }

    fn consider(&mut self, by: &Path, path: &Path, explain_refusal: bool) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let path = normalised(path);
        self.mentioned.extend(self.place(&path).filter(|place| place != by));
        match self.place(&path) {
            Some(place) if self.snapshot.files.contains_key(&place) => {}
            Some(place) if self.may_read(&path) => {
                let folder = path.parent().unwrap_or(&path).to_owned();
                let origin = path
                    .strip_prefix(&self.project)
                    .map_or(path.clone(), |it| normalised(&self.source.project.join(it)));
                self.take(place, &origin, folder)?;
            }
            _ if explain_refusal => drop(self.snapshot.refused.insert(path)),
            _ => {}
        }
        Ok(())
    }

    fn may_read(&self, path: &Path) -> bool {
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
    fn place(&self, path: &Path) -> Option<PathBuf> {
        let included = || {
            let mut folders = self.includes.iter().enumerate();
            folders.find_map(|(index, folder)| {
                Some(place_outside_project(index).join(path.strip_prefix(folder).ok()?))
            })
        };
        path.strip_prefix(&self.project).ok().map(Path::to_owned).or_else(included)
    }
}

fn is_named_main(place: &Path) -> bool {
    place.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
}

fn mentions<'t>(pattern: &Option<Pattern>, text: &'t str) -> Result<BTreeSet<&'t str>> {
    let Some(pattern) = pattern.as_ref().map(Pattern::regex).transpose()? else {
        return Ok(BTreeSet::new());
    };
    let matches = text.lines().flat_map(|line| pattern.captures_iter(line));
    Ok(matches
        .filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str().trim()))
        .collect())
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
    Ok(most.ok_or_else(|| {
        Unavailable(format!("{} holds no source in a known language", source.path.display()))
    })?)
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
