//! Builds a snapshot by the commands of its language.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use serde::Serialize;

use super::{
    BuildContext, BuildRequest, Builder, CompileError, Program, gather,
    messages::{note_standard, note_unused_package, reword, warnings},
    path_map::PathMap,
    precompile::Header,
    program::content_of,
    snapshot::{Snapshot, files_under, make_executable},
    step::Step,
};
use crate::{
    cache::{Key, Stamp},
    language::{JavaClasses, Language, Template, Toolchain, Unavailable, fill},
    model::CompileLimits,
    sandbox::remove_tree,
    text,
};

/// Everything that decides what a build yields, but for the toolchain's headers and libraries,
/// which are known only afterwards and are kept with the entry.
#[derive(Serialize)]
struct Inputs<'a> {
    product: Product<'a>,
    language: &'a Language,
    flags: &'a [OsString],
    tools: Vec<(&'a OsStr, Option<Stamp>)>,
    /// An unconfined compiler may have read anything.
    confined: bool,
}

/// What a compiler keeps in the cache.
#[derive(Serialize)]
pub(super) enum Product<'a> {
    Built { files: Key, limits: CompileLimits },
    CargoBinary { files: Key, name: &'a str, flags: &'a [OsString] },
    CargoMirror { package: &'a OsStr },
    Header { files: Key },
    OpeningSeen { header: Key },
    WarmStart { hook: &'a str, libraries: Key },
    SharedFolder,
    OptionalFlags,
    Probe { flags: &'a [OsString] },
}

/// A language's compiler with its flags settled.
#[derive(Clone)]
pub(super) struct Compiler<'a> {
    pub builder: &'a Builder,
    pub language: &'a Language,
    pub tools: Vec<Arc<Toolchain>>,
    pub flags: Vec<OsString>,
}

/// Where the parts of one build lie.
pub(super) struct BuildFolder<'a> {
    pub snapshot: &'a Snapshot,
    folder: PathBuf,
}

impl Builder {
    /// In the first of the language's editions that it compiles in. Of their errors, the shortest is the nearest.
    pub(super) fn compile(
        &self,
        language: &Language,
        request: &BuildRequest,
        context: &mut BuildContext<'_>,
    ) -> Result<Program> {
        let is_stated =
            |edition: &Template| language.flags.mentions(edition.tool().unwrap_or_default());
        let editions = language.editions.iter().filter(|it| !is_stated(it));
        let mut errors = Vec::new();
        for edition in
            editions.clone().chain(editions.count().eq(&0).then_some(&Template::default()))
        {
            match self.compile_in(edition, language, request, context) {
                Err(error) if error.is::<CompileError>() => errors.push(error),
                // A compiler that is too old for a later edition has said all that it can.
                Err(error) if error.is::<Unavailable>() && !errors.is_empty() => {}
                built => return built,
            }
        }
        errors.sort_by_key(|it| it.to_string().len());
        Err(errors.swap_remove(0))
    }

    fn compile_in(
        &self,
        edition: &Template,
        language: &Language,
        request: &BuildRequest,
        context: &mut BuildContext<'_>,
    ) -> Result<Program> {
        let mut snapshot = gather(&request.source, language, &self.include)?;
        let mut compiler = Compiler::new(self, language)?;
        compiler.flags.extend(edition.words());
        let standard = request.source.standard.as_ref().and_then(|it| language.standards.get(it));
        compiler.flags.extend(standard.iter().flat_map(|it| it.words()));
        let extra = compiler.extra_flags(request.sanitize, context)?;
        compiler.flags.extend(extra.into_iter().chain(request.own_flags(language)));
        if request.is_helper && snapshot.sources.len() == 1 {
            compiler.flags.extend(language.helper_flags.words());
        }
        let main_class = name_main(&mut snapshot, language);

        let entry = self.cache.entry(
            compiler.key(Product::Built { files: snapshot.key(), limits: request.limits }),
        )?;
        let layout = BuildFolder::new(&snapshot, entry.folder());
        let mut paths = PathMap::new(&snapshot, &layout.copy(), layout.working());
        let (content, aliases, said): (_, _, String) = entry.fill(|folder| {
            (context.announce)();
            let header = compiler.for_header(request).header(request, &layout, context)?;
            paths.aliases = header.iter().flat_map(|it| it.aliases.clone()).collect();
            let (read, said) =
                compiler.run(&layout, header, request.limits, context).or_else(|error| {
                    if error.is::<CompileError>() {
                        compiler.require_working(&[], context)?;
                    }
                    let error =
                        note_unused_package(reword(error, &paths, &snapshot), &request.source);
                    Err(note_standard(error, request, &compiler.flags))
                })?;
            if language.run.is_none() && snapshot.working_files.is_empty() {
                remove_tree(&layout.copy())?;
            }
            Ok((
                (content_of(folder)?, paths.aliases.clone(), said.to_str_lossy().into_owned()),
                read,
            ))
        })?;

        let values = vec![
            ("out", vec![layout.out().into()]),
            ("source", vec![layout.copy().join(&snapshot.sources[0]).into()]),
            ("main_class", vec![main_class]),
        ];
        let mut program = Program::standalone(
            &request.source.path,
            &entry,
            layout.executable(),
            content,
            &compiler.tools,
            &snapshot,
        );
        program.files = snapshot.working_files.iter().map(|it| layout.copy().join(it)).collect();
        paths.aliases = aliases;
        program.warnings = warnings(said.as_bytes(), &paths);
        program.paths = paths;
        let mut program =
            program.in_language(language, &compiler.tools, &snapshot, request, values);
        program.warm_start = compiler.warm_start(&program, &snapshot, context)?;
        Ok(program)
    }
}

impl<'a> Compiler<'a> {
    pub fn new(builder: &'a Builder, language: &'a Language) -> Result<Self> {
        Ok(Self {
            builder,
            language,
            tools: builder.toolchains(language)?,
            flags: language.flags.words().collect(),
        })
    }

    /// A header that was made for `-O2` serves `-Og` too, which is not worth one of its own.
    fn for_header(&self, request: &BuildRequest) -> Self {
        let mut compiler = self.clone();
        compiler.flags.pop_if(|last| last == "-Og" && !request.flags.is_empty());
        compiler
    }

    pub fn key(&self, product: Product<'_>) -> Key {
        let tools = self.tools.iter().map(|tool| (tool.program.as_os_str(), tool.stamp)).collect();
        let confined = self.builder.confined;
        Key::of(&Inputs { product, language: self.language, flags: &self.flags, tools, confined })
    }

    /// Returns the toolchain's files that the compiler says it read, and its messages.
    pub fn run(
        &self,
        layout: &BuildFolder<'_>,
        header: Option<Header>,
        limits: CompileLimits,
        context: &mut BuildContext<'_>,
    ) -> Result<(Vec<PathBuf>, Vec<u8>)> {
        layout.snapshot.write_to(&layout.copy())?;
        fs::create_dir(layout.out())
            .with_context(|| format!("cannot write to {}", layout.folder.display()))?;
        let Some(template) = &self.language.compile else { return Ok(Default::default()) };

        let mut flags = self.flags.clone();
        if let Some(header) = &header {
            fs::write(layout.copy().join(&layout.snapshot.sources[0]), &header.rest)?;
            flags.extend(header.flags.clone());
        }
        // The leading dot keeps a name from being taken for an option.
        let relative = |place: &PathBuf| match place.strip_prefix(layout.working()) {
            Ok(within) => Path::new(".").join(within).into_os_string(),
            Err(_) => layout.copy().join(place).into_os_string(),
        };
        let sources: Vec<_> = layout.snapshot.sources.iter().map(relative).collect();
        let wants_shared =
            self.language.environment.values().any(|value| value.contains("{shared}"));
        let held = wants_shared
            .then(|| self.builder.cache.entry(self.key(Product::SharedFolder)))
            .transpose()?;
        let shared = held.iter().map(|entry| entry.workspace()).collect::<Result<Vec<_>>>()?;
        let values = [
            ("flags", flags),
            ("includes", include_flags(layout.snapshot, &layout.copy())),
            ("out", vec![layout.out().into()]),
            ("source", sources[..1].to_vec()),
            ("sources", sources),
            ("shared", shared.iter().map(OsString::from).collect()),
        ];

        let mut step = Step::new(template.expand(&values), &self.tools, &layout.folder);
        if template.tool().is_some() {
            step.command[0] = self.tools[0].program.clone().into();
        }
        step.folder = layout.copy().join(layout.working());
        (step.time, step.memory) = (limits.time, limits.memory);
        step.environment.extend(
            self.language
                .environment
                .iter()
                // Sizes come from a problem's limits, so they are for running only.
                .filter(|(_, value)| !value.contains("_mib}") && !value.contains("_kib}"))
                .map(|(name, value)| (name.clone(), fill(value, &values))),
        );
        step.read.extend(header.iter().map(|header| header.folder.clone()));
        step.write.extend(shared);
        let said = step.run(context.launcher.get()?, context.cancel)?;

        let executable = layout.executable();
        if self.language.run.is_none() && !executable.is_file() {
            return Err(CompileError("the compiler made no program".to_owned()).into());
        }
        let _ = make_executable(&executable);
        let mut read = take_dependencies(&layout.folder);
        read.extend(header.into_iter().flat_map(|header| header.read));
        Ok((read, said))
    }
}

impl<'a> BuildFolder<'a> {
    pub fn new(snapshot: &'a Snapshot, folder: PathBuf) -> Self {
        Self { snapshot, folder }
    }

    pub fn copy(&self) -> PathBuf {
        self.folder.join("src")
    }

    fn out(&self) -> PathBuf {
        self.folder.join("out")
    }

    pub fn executable(&self) -> PathBuf {
        self.out().join("main")
    }

    /// The main source's folder within the copy.
    pub fn working(&self) -> &'a Path {
        self.snapshot.sources[0].parent().unwrap_or(Path::new(""))
    }
}

/// Never ahead of the system's headers, so that the standard library means what it says.
pub(super) fn include_flags(snapshot: &Snapshot, copy: &Path) -> Vec<OsString> {
    let folders = snapshot.includes.iter().map(|folder| copy.join(folder).into_os_string());
    folders.flat_map(|it| ["-iquote".into(), it.clone(), "-idirafter".into(), it]).collect()
}

/// Gives sources the names that their compiler insists on. Returns the class to start, for Java.
fn name_main(snapshot: &mut Snapshot, language: &Language) -> OsString {
    let needs_classes = language.run.as_ref().is_some_and(|run| run.mentions("{main_class}"));
    let classes = |place: &PathBuf| JavaClasses::of(&snapshot.files[place].bytes.to_str_lossy());
    let classes: Vec<_> = snapshot.sources.iter().filter(|_| needs_classes).map(classes).collect();
    let main = classes.iter().find_map(|classes| classes.main.clone());
    let is_alone = snapshot.sources.len() == 1;
    for index in 0..snapshot.sources.len() {
        let (place, public) =
            (&snapshot.sources[index], classes.get(index).and_then(|it| it.public.as_deref()));
        let name = match &language.file_name {
            Some(template) if is_alone || public.is_some() => template
                .expand(&[("public_class", vec![public.unwrap_or("Main").into()])])
                .join(" ".as_ref()),
            _ => {
                let Some(extension) = language.extension_to_add(place) else { continue };
                place.with_added_extension(extension).file_name().unwrap_or_default().to_owned()
            }
        };
        snapshot.rename_source(index, &name);
    }
    main.unwrap_or("Main".into()).into()
}

/// Reads and removes the Makefile rules (`*.d`) in which compilers and linkers list what they read.
pub(super) fn take_dependencies(folder: &Path) -> Vec<PathBuf> {
    let mut read = BTreeSet::new();
    for rules in files_under(folder)
        .filter(|file| file.extension().is_some_and(|it| it == "d"))
        .collect::<Vec<_>>()
    {
        let text = text::read_text(&rules).unwrap_or_default();
        if text.contains(": ") {
            let words = text.replace("\\ ", "\0");
            read.extend(
                words.split_whitespace().map(|word| PathBuf::from(word.replace('\0', " "))),
            );
            let _ = fs::remove_file(rules);
        }
    }
    read.into_iter()
        .filter(|path| path.is_absolute() && !path.starts_with(folder) && path.is_file())
        .collect()
}
