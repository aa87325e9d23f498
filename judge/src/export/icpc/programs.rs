//! A program's files, laid out so that a judge builds them with no flag or folder of ours.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::{Package, read};
use crate::{
    build::{BuildRequest, Snapshot, gather, included, is_scripted},
    engine::BuildError,
    export::names::portable,
    language::{JavaClasses, Unavailable},
    problem::Source,
};

pub struct Program {
    /// As the problem calls it, with no extension.
    name: String,
    /// A key of the language table. None for what is copied as it is.
    pub language: Option<String>,
    /// The main one is first.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The names of its files matter, even if it has only one.
    is_folder: bool,
}

impl Program {
    pub fn of_one_file(name: &str, text: String) -> Self {
        let files = vec![(name.into(), text.into_bytes())];
        Self { name: stem(Path::new(name)), language: None, files, is_folder: false }
    }

    pub fn main_class(&self) -> Option<String> {
        let mut files = self.files.iter().filter(|_| self.language.as_deref() == Some("java"));
        files.find_map(|(_, text)| JavaClasses::of(&text.to_str_lossy()).main)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.files.iter().any(|(_, text)| text.contains_str(word))
    }

    /// Does nothing in a language whose comments are not known.
    pub fn append_comment(&mut self, comment: &str) {
        let mark = match self.language.as_deref() {
            Some("python" | "shell") => "#",
            Some("c" | "cpp" | "rust" | "java" | "kotlin" | "go" | "javascript") => "//",
            _ => return,
        };
        self.files[0].1.extend(format!("{mark} {comment}\n").bytes());
    }

    /// Keeps the extension.
    pub fn rename_main(&mut self, stem: &str) {
        let main = &mut self.files[0].0;
        *main =
            main.with_file_name(stem).with_added_extension(main.extension().unwrap_or_default());
    }
}

impl Package<'_> {
    pub(super) fn program(&self, source: &Source) -> Result<Program> {
        let builder = &self.worker.engine.builder;
        let languages = builder.languages(None)?;
        let language = match builder.language_of(source, &languages) {
            _ if is_scripted(source) => None,
            Err(error) if error.is::<Unavailable>() => None,
            known => known?,
        };
        let Some(language) = language else { return self.verbatim(source) };
        self.require_no_cargo(source)?;

        // The package has its own include/.
        let alone = Source { overlay: None, ..source.clone() };
        let snapshot = gather(&alone, language, &builder.include)?;
        // Its data files are opened by name, so nothing may be renamed.
        if snapshot.files.keys().any(|it| !language.is_source_or_header(it))
            && source.path.is_dir()
            && source.brings_files
        {
            return self.verbatim(source);
        }
        let key = if language.key == "pypy" { "python" } else { &language.key };
        let files = match key {
            "c" | "cpp" => in_one_folder(&snapshot, key),
            _ => beside_main(&snapshot)?,
        };
        let is_folder = files.len() > 1 || key == "java";
        let mut program =
            Program { name: stem(&source.path), language: Some(key.to_owned()), files, is_folder };

        let is_alone = program.files.len() == 1;
        match key {
            "java" if is_alone => {
                let classes = JavaClasses::of(&program.files[0].1.to_str_lossy());
                program.rename_main(&classes.public.or(classes.main).unwrap_or("Main".into()));
            }
            _ if is_alone || source.overlay.is_some() => {}
            "python" if !self.legacy => program.rename_main("__main__"),
            "python" | "rust" | "javascript" => program.rename_main("main"),
            _ => {}
        }
        let main = &mut program.files[0].0;
        if let Some(extension) =
            (key == "python").then_some("py").or(language.extension_to_add(main))
        {
            main.set_extension(extension);
        }
        Ok(program)
    }

    /// Another judge may well know a language that this one does not.
    fn verbatim(&self, source: &Source) -> Result<Program> {
        let is_folder = source.path.is_dir();
        let base =
            if is_folder { &source.path } else { source.path.parent().unwrap_or(&source.path) };
        let mut files = Vec::new();
        for file in self.folder.files_under(&source.path)? {
            let mut place = file.strip_prefix(base)?.to_owned();
            if !is_folder && source.language.as_deref() == Some("python2") {
                place.set_extension("py2");
            }
            files.push((place, read(&file)?));
        }
        if files.is_empty() {
            bail!("{} holds no program; remove it", source.path.display());
        }
        Ok(Program { name: stem(&source.path), language: None, files, is_folder })
    }

    fn require_no_cargo(&self, source: &Source) -> Result<()> {
        let alone = BuildRequest::plain(&Source { cargo: None, ..source.clone() }, self.problem);
        let Some(Err(error)) = source.cargo.as_ref().map(|_| self.worker.build(&alone)) else {
            return Ok(());
        };
        let Some(message) = BuildError::compiler_message(&error) else { return Err(error) };
        bail!(
            "{} does not compile without cargo, which other judges lack; make it need no crate\n{message}",
            source.path.display()
        )
    }

    /// As a file or a folder in `parent`, under a name that is still free. Returns that name.
    pub(super) fn write_program(&self, program: &Program, parent: &str) -> Result<String> {
        let (main, text) = &program.files[0];
        let extension = main.extension().filter(|_| !program.is_folder).unwrap_or_default();
        let is_taken = |name: &Path| self.draft.root.join(parent).join(name).exists();
        let name = free_name(&program.name, &extension.to_string_lossy(), is_taken);
        let path = Path::new(parent).join(&name);
        match program.is_folder {
            true => self.write_files(program, &path)?,
            false => self.draft.write(&path, text)?,
        }
        Ok(name.display().to_string())
    }

    pub(super) fn write_files(&self, program: &Program, folder: &Path) -> Result<()> {
        program
            .files
            .iter()
            .try_for_each(|(place, text)| self.draft.write(folder.join(place), text))
    }
}

fn stem(path: &Path) -> String {
    let stem = portable(&path.file_stem().unwrap_or_default().to_string_lossy());
    if stem.is_empty() { "program".to_owned() } else { stem }
}

fn free_name(stem: &str, extension: &str, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let (mut name, mut number) = (Path::new(stem).with_extension(extension), 1);
    while is_taken(&name) {
        number += 1;
        name = Path::new(&format!("{stem}-{number}")).with_extension(extension);
    }
    name
}

fn main_first(snapshot: &Snapshot) -> Vec<&PathBuf> {
    let mut places: Vec<_> = snapshot.files.keys().collect();
    places.sort_by_key(|place| **place != snapshot.sources[0]);
    places
}

/// For languages whose modules go by their paths, from the main file or from an include folder.
fn beside_main(snapshot: &Snapshot) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    // A folder's other sources may lie above its main one, as Java's packages do.
    let mut above_main = snapshot.sources[0].ancestors().skip(1);
    let home = above_main.find(|it| snapshot.sources.iter().all(|source| source.starts_with(it)));
    let homes = || home.into_iter().chain(snapshot.includes.iter().map(PathBuf::as_path));
    let place = |place: &PathBuf| {
        let file = &snapshot.files[place];
        let within = homes().find_map(|home| place.strip_prefix(home).ok()).with_context(|| {
            let main = snapshot.files[&snapshot.sources[0]].origin.display();
            format!("{main} uses {}, outside its folder; move it there", file.origin.display())
        })?;
        Ok((within.to_owned(), file.bytes.clone()))
    };
    main_first(snapshot).into_iter().map(place).collect()
}

/// C and C++, with each `#include` of their own files changed to match.
fn in_one_folder(snapshot: &Snapshot, extension: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let mut names: BTreeMap<&PathBuf, PathBuf> = BTreeMap::new();
    for place in main_first(snapshot) {
        // A judge compiles every source that it finds, so an included one must not look like one.
        let extension = match place.extension().and_then(|it| it.to_str()) {
            _ if snapshot.sources.contains(place) => extension,
            Some("hpp") => "hpp",
            _ => "h",
        };
        let name = free_name(&stem(place), extension, |it| names.values().any(|name| name == it));
        names.insert(place, name);
    }
    let redirected = |place: &Path, line: &[u8]| {
        let (header, rest) = included(snapshot, place, line)?;
        Some([format!("#include \"{}\"", names[header].display()).as_bytes(), rest].concat())
    };
    let file = |place: &PathBuf| {
        let lines = snapshot.files[place].bytes.lines_with_terminator();
        let text = lines.flat_map(|line| redirected(place, line).unwrap_or_else(|| line.to_vec()));
        (names[place].clone(), text.collect())
    };
    main_first(snapshot).into_iter().map(file).collect()
}
