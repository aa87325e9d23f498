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
    BuildContext, BuildRequest, Builder, CompileError, Program,
    added::TESTLIB,
    path_map::PathMap,
    precompile::Header,
    program::content_of,
    snapshot::{Snapshot, files_under, make_executable},
    step::Step,
};
use crate::{
    cache::{Key, Stamp},
    language::{JavaClasses, Language, Toolchain, fill},
    model::CompileLimits,
    problem::Source,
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
    Program { files: Key, limits: CompileLimits },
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
    pub(super) fn compile(
        &self,
        mut snapshot: Snapshot,
        language: &Language,
        request: &BuildRequest,
        context: &mut BuildContext<'_>,
    ) -> Result<Program> {
        let mut compiler = Compiler::new(self, language)?;
        let standard = request.source.standard.as_ref().and_then(|it| language.standards.get(it));
        compiler.flags.extend(standard.iter().flat_map(|it| it.words()));
        let extra = compiler.extra_flags(request.sanitize, context)?;
        compiler.flags.extend(extra);
        if request.is_helper && snapshot.sources.len() == 1 {
            compiler.flags.extend(language.helper_flags.words());
        }
        let main_class = name_main(&mut snapshot, language);

        let entry = self.cache.entry(
            compiler.key(Product::Program { files: snapshot.key(), limits: request.limits }),
        )?;
        let layout = BuildFolder::new(&snapshot, entry.folder());
        let mut paths = PathMap::new(&snapshot, &layout.copy(), layout.working());
        let (content, aliases) = entry.fill(|folder| {
            (context.announce)();
            let header = compiler.header(request, &layout, context)?;
            paths.aliases = header.iter().flat_map(|it| it.aliases.clone()).collect();
            let read = compiler.run(&layout, header, request.limits, context).or_else(|error| {
                if error.is::<CompileError>() {
                    compiler.require_working(&[], context)?;
                }
                Err(note_unused_package(reword(error, &paths, &snapshot), &request.source))
            })?;
            if language.run.is_none() && snapshot.working_files.is_empty() {
                remove_tree(&layout.copy())?;
            }
            Ok(((content_of(folder)?, paths.aliases.clone()), read))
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
        program.paths = paths;
        let mut program =
            program.in_language(language, &compiler.tools, &snapshot, request.sanitize, values);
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

    pub fn key(&self, product: Product<'_>) -> Key {
        let tools = self.tools.iter().map(|tool| (tool.program.as_os_str(), tool.stamp)).collect();
        let confined = self.builder.confined;
        Key::of(&Inputs { product, language: self.language, flags: &self.flags, tools, confined })
    }

    /// Returns the toolchain's files that the compiler says it read.
    pub fn run(
        &self,
        layout: &BuildFolder<'_>,
        header: Option<Header>,
        limits: CompileLimits,
        context: &mut BuildContext<'_>,
    ) -> Result<Vec<PathBuf>> {
        layout.snapshot.write_to(&layout.copy())?;
        fs::create_dir(layout.out())
            .with_context(|| format!("cannot write to {}", layout.folder.display()))?;
        let Some(template) = &self.language.compile else { return Ok(Vec::new()) };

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
        step.run(context.launcher.get()?, context.cancel)?;

        let executable = layout.executable();
        if self.language.run.is_none() && !executable.is_file() {
            return Err(CompileError("the compiler made no program".to_owned()).into());
        }
        let _ = make_executable(&executable);
        let mut read = take_dependencies(&layout.folder);
        read.extend(header.into_iter().flat_map(|header| header.read));
        Ok(read)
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

/// Puts the user's own paths into a compiler's message, and says what was kept from the compiler.
pub(super) fn reword(error: anyhow::Error, paths: &PathMap, snapshot: &Snapshot) -> anyhow::Error {
    let Some(CompileError(message)) = error.downcast_ref() else { return error };
    let mut message = text::visible_lines(paths.restore(message.as_bytes()));
    for path in snapshot.refused.iter().take(3) {
        message += &format!(
            "\nnote: {} was kept from the compiler, which reads only source files in the \
             source's own project and in the config file's `include` folders, and never a problem's \
             programs or another solution",
            text::visible(path.as_os_str().as_encoded_bytes())
        );
    }
    if message.contains(TESTLIB) && !snapshot.files.keys().any(|it| it.ends_with(TESTLIB)) {
        message += &format!(
            "\nnote: put {TESTLIB} beside this source, or at the root of the repository that holds \
             the problem, and write #include \"{TESTLIB}\""
        );
    }
    CompileError(message).into()
}

/// A source that expects its package's dependencies fails in a puzzling way without them.
fn note_unused_package(error: anyhow::Error, source: &Source) -> anyhow::Error {
    let is_in_package = source.path.extension().is_some_and(|it| it == "rs")
        && source.project.join("Cargo.toml").is_file();
    match error.downcast_ref() {
        Some(CompileError(message)) if is_in_package && message.contains("crate") => CompileError(format!(
            "note: built by rustc alone. Cargo builds only a binary of a package that is not inside a problem's folder,\n\
             so keep the cases in a folder of their own, and name it: judge run FOLDER SOLUTION\n{message}"
        ))
        .into(),
        _ => error,
    }
}
