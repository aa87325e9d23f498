//! Finds a tool's real program and the folders that it reads.
//!
//! A version manager's shim is slow, and reads files that a confined program may not. So each shim
//! is asked once, outside the sandbox, what it stands for. It is asked in the root folder, where no
//! downloaded `rust-toolchain.toml` or `.python-version` can answer in its place.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    env,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Template, Tool};
use crate::{
    cache::{Cache, Key, Stamp},
    sync::locked,
};

/// The parts of an installation folder that are toolchain. The rest may be anything: a virtual
/// environment can be made in a project's own folder.
const TOOLCHAIN_PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include"];

/// The program's language is not known, or its toolchain is not installed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub program: PathBuf,
    pub stamp: Option<Stamp>,
    pub read: Vec<PathBuf>,
    /// The folders in which its runtime looks for installed packages.
    pub packages: Vec<PathBuf>,
    pub environment: Vec<(String, OsString)>,
    version: Template,
}

impl Toolchain {
    /// The first line that it prints of its version.
    pub fn version(&self) -> Option<String> {
        let output =
            question(&self.program, &self.version).envs(self.environment.clone()).output().ok()?;
        let text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
        text.lines()
            .find(|line| line.contains(|c: char| c.is_ascii_digit()) && !line.contains("warning"))
            .map(str::to_owned)
    }
}

pub struct Toolchains {
    tools: BTreeMap<String, Tool>,
    cache: Cache,
    found: Mutex<HashMap<String, Arc<Toolchain>>>,
}

/// What a tool's `locate` printed.
#[derive(Default, Serialize, Deserialize)]
struct Located {
    program: Option<PathBuf>,
    folders: Vec<PathBuf>,
    packages: Vec<PathBuf>,
    variables: Vec<(String, String)>,
}

impl Toolchains {
    pub fn new(tools: BTreeMap<String, Tool>, cache: Cache) -> Self {
        Self { tools, cache, found: Mutex::default() }
    }

    pub fn find(&self, name: &str) -> Result<Arc<Toolchain>> {
        let mut found = locked(&self.found);
        if !found.contains_key(name) {
            found.insert(name.to_owned(), Arc::new(self.resolve(name)?));
        }
        Ok(found[name].clone())
    }

    fn resolve(&self, name: &str) -> Result<Toolchain> {
        let tool = self.tools.get(name).cloned().unwrap_or_default();
        let missing = |cause: &str| {
            let what = tool.install.as_deref().unwrap_or(name);
            Unavailable(format!("`{name}` {cause}; install {what}"))
        };
        let names = [name].into_iter().chain(tool.alternatives.iter().map(String::as_str));
        let on_path =
            names.into_iter().find_map(search_path).ok_or_else(|| missing("is not on the PATH"))?;
        let interpreter = tool
            .script_of
            .as_ref()
            .and_then(|name| Some((interpreter_of(&on_path, name)?, self.tools.get(name)?)));
        let located = match interpreter {
            Some((interpreter, its)) => {
                self.locate(&interpreter, its)?.map(|it| Located { program: None, ..it })
            }
            None => self.locate(&on_path, &tool)?,
        };
        let located =
            located.ok_or_else(|| missing(&format!("at {} does not run", on_path.display())))?;

        // Symbolic links stay unresolved, because programs go by the name that they are called by.
        let in_folder = || {
            located
                .folders
                .first()
                .map(|folder| folder.join("bin").join(name))
                .filter(|path| path.is_file())
        };
        let program = located.program.clone().or_else(in_folder).unwrap_or(on_path);
        let real =
            program.canonicalize().with_context(|| format!("cannot find {}", program.display()))?;
        let installations = [&program, &real].into_iter().filter_map(|path| installation(path));
        let installations: BTreeSet<_> = installations.chain(located.folders).collect();
        let mut read: Vec<_> =
            installations.iter().flat_map(|folder| readable(folder, &tool)).collect();
        read.push(real);
        let mut environment: Vec<_> =
            located.variables.into_iter().map(|(name, value)| (name, value.into())).collect();
        // Conda's wrapper scripts find the real program by this.
        let conda = installations.iter().find(|folder| folder.join("conda-meta").is_dir());
        environment.extend(conda.map(|folder| ("CONDA_PREFIX".to_owned(), folder.into())));

        Ok(Toolchain {
            stamp: Stamp::of(&program),
            program,
            read,
            packages: located.packages,
            environment,
            version: tool
                .version
                .unwrap_or(Template::try_from("--version".to_owned()).unwrap_or_default()),
        })
    }

    /// None if the program fails, as a shim does when its version is not installed.
    fn locate(&self, shim: &Path, tool: &Tool) -> Result<Option<Located>> {
        let Some(arguments) = &tool.locate else { return Ok(Some(Located::default())) };
        #[derive(Serialize)]
        struct Question<'a> {
            shim: (&'a OsStr, Option<Stamp>),
            arguments: &'a Template,
            search_path: Option<OsString>,
            home: Option<OsString>,
            choice: Vec<Option<(OsString, Option<Stamp>)>>,
        }
        let key = Key::of(&Question {
            shim: (shim.as_os_str(), Stamp::of(shim)),
            arguments,
            search_path: env::var_os("PATH"),
            home: env::var_os("HOME"),
            choice: tool.chosen_by.iter().map(|selector| current_choice(selector)).collect(),
        });
        let still_there = |located: &Located| {
            located.program.iter().chain(located.folders.first()).all(|path| path.exists())
        };
        if let Some(located) = self.cache.recall(key).filter(still_there) {
            return Ok(Some(located));
        }

        let output = question(shim, arguments)
            .output()
            .with_context(|| format!("cannot start {}", shim.display()))?;
        if !output.status.success() {
            return Ok(None);
        }
        let mut located = Located::default();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            match (Path::new(line), line.split_once('=')) {
                (path, _) if path.is_absolute() && path.is_file() => {
                    located.program = Some(path.into())
                }
                (path, _) if path.is_absolute() => located.folders.push(path.into()),
                (_, Some(("packages", folder))) => located.packages.push(folder.into()),
                (_, Some((name, value))) => located.variables.push((name.into(), value.into())),
                _ => {}
            }
        }
        self.cache.remember(key, &located)?;
        Ok(Some(located))
    }
}

fn question(program: &Path, arguments: &Template) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.words()).current_dir("/").env("PWD", "/").stdin(Stdio::null());
    command
}

/// Relative entries of the PATH are passed over: they could lead into a problem's folder.
fn search_path(name: &str) -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let candidates = folders.iter().map(|folder| folder.join(name)).chain([name.into()]);
    candidates.filter(|path| path.is_absolute()).find(|path| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    })
}

/// The `name` that lies beside a script, as in a virtual environment, or else the one on the PATH.
fn interpreter_of(script: &Path, name: &str) -> Option<PathBuf> {
    let beside = script.canonicalize().ok()?.with_file_name(name);
    Some(beside).filter(|it| it.is_file()).or_else(|| search_path(name))
}

/// The value of `$VARIABLE`, or the state of `$VARIABLE/file` or `~/file`.
fn current_choice(selector: &str) -> Option<(OsString, Option<Stamp>)> {
    let (start, file) = selector.split_once('/').unwrap_or((selector, ""));
    let value = env::var_os(start.strip_prefix('$').unwrap_or("HOME"))?;
    let stamp = if file.is_empty() { None } else { Stamp::of(&Path::new(&value).join(file)) };
    Some((value, stamp))
}

/// The folder above a program's `bin`. A home folder is never one, even with a `bin` in it.
fn installation(program: &Path) -> Option<PathBuf> {
    let bin = program.parent().filter(|folder| folder.ends_with("bin"))?;
    bin.parent().map(Path::to_owned).filter(|folder| Some(folder) != env::home_dir().as_ref())
}

fn readable(installation: &Path, tool: &Tool) -> Vec<PathBuf> {
    // Cross-compilers, such as conda's, keep their headers and libraries under the target's name.
    let targets = (fs::read_dir(installation).into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .filter(|path| path.to_string_lossy().ends_with("-linux-gnu"));
    // The sandbox grants the system's own folders already, and /usr/src is not among them.
    let is_system =
        ["/", "/usr", "/usr/local"].iter().any(|system| installation == Path::new(system));
    let extra =
        tool.read.iter().map(String::as_str).filter(|path| !is_system || path.starts_with('/'));
    let parts = TOOLCHAIN_PARTS.iter().copied().chain(extra).map(|part| installation.join(part));
    parts.chain(targets).filter(|path| path.exists()).collect()
}
