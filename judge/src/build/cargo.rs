//! Builds a binary of the user's own cargo package.
//!
//! Cargo works in a mirror of the package's sources, kept in the cache with its `target` folder.
//! The mirror holds no cases, and a file in it changes its date whenever its content changes, which
//! is all that cargo goes by. Only downloading the dependencies runs outside the sandbox.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use super::{
    BuildContext, BuildRequest, Builder, Program,
    compile::{Compiler, Product},
    messages::reword,
    path_map::PathMap,
    program::content_of,
    snapshot::{Snapshot, files_under, make_executable, real},
    step::Step,
};
use crate::{
    language::Language,
    problem::{CargoBinary, Source},
    text,
};

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
/// What a package may need to compile. Text files are left out, since answers are text files.
const EXTENSIONS: &[&str] = &["rs", "toml", "md", "c", "cc", "cpp", "h", "hpp"];
/// Dependencies are compiled within it too.
const TIME: Duration = Duration::from_secs(900);

impl Builder {
    pub(super) fn build_with_cargo(
        &self,
        binary: &CargoBinary,
        language: &Language,
        request: &BuildRequest,
        context: &mut BuildContext<'_>,
    ) -> Result<Program> {
        let compiler = Compiler::new(self, language)?;
        let flags = [compiler.extra_flags(request.sanitize, context)?, request.own_flags(language)]
            .concat();
        let (snapshot, package) = (snapshot(binary, &request.source)?, real(&binary.package)?);
        let entry = self.cache.entry(compiler.key(Product::CargoBinary {
            files: snapshot.key(),
            name: &binary.name,
            flags: &flags,
        }))?;
        let mirror = self
            .cache
            .entry(compiler.key(Product::CargoMirror { package: package.as_os_str() }))?;
        let paths = PathMap::new(&snapshot, &mirror.folder().join("src"), Path::new(""));

        let content = entry.fill(|folder| {
            (context.announce)();
            let _alone = mirror.lock()?;
            let workspace = mirror.workspace()?;
            let (copy, target) = (workspace.join("src"), workspace.join("target"));
            synchronise(&snapshot, &copy)
                .with_context(|| format!("cannot write to {}", copy.display()))?;

            let mut step = self.cargo(&compiler, &workspace)?;
            step.folder = copy.join(place(&package));
            fetch(&step, binary)?;
            let words = [
                "rustc",
                "--release",
                "--offline",
                "--quiet",
                "--bin",
                &binary.name,
                "--target-dir",
            ];
            step.command.extend(
                words.map(OsString::from).into_iter().chain([target.clone().into(), "--".into()]),
            );
            step.command.extend(flags.iter().cloned().chain(["-Awarnings".into()]));
            step.run(context.launcher.get()?, context.cancel)
                .map_err(|error| reword(error, &paths, &snapshot))?;

            let built = target.join("release").join(&binary.name);
            fs::copy(&built, folder.join("main"))
                .with_context(|| format!("cannot copy {}", built.display()))?;
            make_executable(&folder.join("main"))?;
            Ok((content_of(folder)?, Vec::new()))
        })?;

        let executable = entry.folder().join("main");
        let mut program = Program::standalone(
            &request.source.path,
            &entry,
            executable,
            content,
            &compiler.tools,
            &snapshot,
        );
        program.paths = paths;
        Ok(program.in_language(language, &compiler.tools, &snapshot, request, Vec::new()))
    }

    /// Cargo with no arguments yet, allowed its downloads and settings but not its credentials.
    fn cargo(&self, compiler: &Compiler<'_>, workspace: &Path) -> Result<Step> {
        let mut tools = compiler.tools.clone();
        let rustc = tools.first().context("the Rust language has no compiler")?.program.clone();
        let mut cargo = rustc.with_file_name("cargo");
        if !cargo.is_file() {
            tools.push(self.toolchains.find("cargo")?);
            cargo = tools[tools.len() - 1].program.clone();
        }
        let home = env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cargo")));
        let home = std::path::absolute(home.unwrap_or(workspace.join("home")))?;

        let mut step = Step { time: TIME, ..Step::new(vec![cargo.into()], &tools, workspace) };
        step.read.extend(
            ["registry", "git", ".package-cache", ".package-cache-mutate"]
                .map(|part| home.join(part)),
        );
        for settings in
            workspace.ancestors().map(|folder| folder.join(".cargo")).chain([home.clone()])
        {
            step.read.extend(["config", "config.toml"].map(|name| settings.join(name)));
        }
        let variables = [("CARGO_HOME", home), ("RUSTC", rustc), ("RUSTC_WRAPPER", PathBuf::new())];
        step.environment.extend(variables.map(|(name, value)| (name.to_owned(), value.into())));
        Ok(step)
    }
}

/// Downloads what is missing. It runs no code of the package, and reads none of its settings.
fn fetch(cargo: &Step, CargoBinary { package, may_download, .. }: &CargoBinary) -> Result<()> {
    let mut failure = String::new();
    for mode in [&["--offline"][..], &[]].into_iter().take(1 + usize::from(*may_download)) {
        let mut command = Command::new(&cargo.command[0]);
        command
            .args(["fetch", "--quiet"])
            .args(mode)
            .arg("--manifest-path")
            .arg(cargo.folder.join(MANIFEST));
        command.envs(cargo.environment.iter().filter(|(name, _)| name != "PATH").cloned());
        let output =
            command.current_dir("/").stdin(Stdio::null()).output().context("cannot start cargo")?;
        if output.status.success() {
            return Ok(());
        }
        failure = text::visible_lines(output.stderr);
    }
    anyhow::bail!(
        "cargo cannot fetch the dependencies of {}{}:\n{failure}",
        package.join(MANIFEST).display(),
        if *may_download {
            ""
        } else {
            ", which may have come with the problem; if you trust it, run `cargo fetch` there"
        }
    )
}

/// The package, the packages that it reaches by path, and their workspaces cut down to just those.
pub(super) fn snapshot(binary: &CargoBinary, source: &Source) -> Result<Snapshot> {
    let (mut packages, mut workspaces) = (BTreeSet::new(), BTreeSet::new());
    let mut unread = vec![real(&binary.package)?];
    while let Some(folder) = unread.pop() {
        let table = manifest(&folder)?;
        let is_new =
            if table.contains_key("package") { packages.insert(folder.clone()) } else { true };
        if is_new {
            local_packages(&table, &folder, &mut unread);
            let has_workspace =
                |it: &&Path| manifest(it).is_ok_and(|table| table.contains_key("workspace"));
            let workspace = folder.ancestors().find(has_workspace).unwrap_or(&folder);
            unread.extend(workspaces.insert(workspace.to_owned()).then(|| workspace.to_owned()));
        }
    }
    // A library in a subfolder becomes a member, since cargo takes no workspace within another.
    let roots = workspaces.clone();
    workspaces.retain(|it| {
        let is_stated = manifest(it).is_ok_and(|table| table.contains_key("workspace"));
        is_stated || !it.ancestors().skip(1).any(|above| roots.contains(above))
    });

    let mut snapshot = Snapshot::default();
    let is_source = |path: &Path| {
        path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known))
    };
    for package in &packages {
        let in_other_package = |file: &Path| {
            file.ancestors()
                .take_while(|it| it != package)
                .skip(1)
                .any(|it| it.join(MANIFEST).is_file())
        };
        for file in files_under(package)
            .filter(|file| is_source(file) && real(file).is_ok_and(|it| is_source(&it)))
        {
            if !in_other_package(&file) {
                // Cargo wants the files of the other binaries to be there.
                let is_kept_out = source.keeps_out(&real(&file)?)
                    && file.extension().is_some_and(|it| it == "rs");
                let bytes = match &source.text {
                    Some(text) if real(&file)? == real(&source.path)? => text.to_vec(),
                    _ if is_kept_out => Vec::new(),
                    _ => text::read_text(&file)?.into_bytes(),
                };
                snapshot.insert(place(&file), &file, bytes)?;
            }
        }
    }
    for workspace in &workspaces {
        let mut table = manifest(workspace)?;
        let members = packages.iter().filter(|it| *it == workspace || !workspaces.contains(*it));
        let members = members
            .filter_map(|package| Some(Path::new(".").join(package.strip_prefix(workspace).ok()?)));
        let members: Vec<_> = members.map(|member| member.display().to_string()).collect();
        if let Value::Table(section) = table.entry("workspace").or_insert(Table::new().into()) {
            section.retain(|key, _| key != "default-members" && key != "exclude");
            section.insert("members".to_owned(), members.into());
        }
        snapshot.insert(
            place(&workspace.join(MANIFEST)),
            &workspace.join(MANIFEST),
            table.to_string().into_bytes(),
        )?;
        if workspace.join(LOCK).is_file() {
            snapshot.insert_verbatim(place(&workspace.join(LOCK)), &workspace.join(LOCK), &[])?;
        }
    }
    Ok(snapshot)
}

fn manifest(folder: &Path) -> Result<Table> {
    let path = folder.join(MANIFEST);
    ensure!(path.is_file(), "{} does not exist", path.display());
    text::read_text(&path)?.parse().with_context(|| format!("cannot read {}", path.display()))
}

/// Every `path = "..."` in a manifest that leads to another package.
fn local_packages(table: &Table, folder: &Path, found: &mut Vec<PathBuf>) {
    for (key, value) in table {
        match value {
            Value::Table(inner) => local_packages(inner, folder, found),
            Value::String(path) if key == "path" => {
                let is_package =
                    |it: &PathBuf| manifest(it).is_ok_and(|table| table.contains_key("package"));
                found.extend(folder.join(path).canonicalize().ok().filter(is_package));
            }
            _ => {}
        }
    }
}

/// The mirror repeats whole paths, so that relative paths between packages hold in it.
fn place(real: &Path) -> PathBuf {
    real.components().skip(1).collect()
}

fn synchronise(snapshot: &Snapshot, copy: &Path) -> Result<()> {
    for file in files_under(copy).collect::<Vec<_>>() {
        if !snapshot.files.contains_key(file.strip_prefix(copy)?) && !file.ends_with(LOCK) {
            fs::remove_file(file)?;
        }
    }
    for (place, file) in &snapshot.files {
        let path = copy.join(place);
        if fs::read(&path).ok().as_ref() != Some(&file.bytes) {
            fs::create_dir_all(path.parent().unwrap_or(copy))?;
            let mut written = File::create(&path)?;
            written.write_all(&file.bytes)?;
            // Finer than the file system's own clock, which may not have moved since the last build.
            written.set_modified(SystemTime::now())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stands_in_for_the_main_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let package = real(folder.path()).unwrap();
        for (name, text) in [(MANIFEST, "[package]"), ("a.rs", "on disk"), ("b.rs", "on disk")] {
            fs::write(package.join(name), text).unwrap();
        }
        let (path, text) = (package.join("a.rs"), Some(b"mutant"[..].into()));
        let binary =
            CargoBinary { package: package.clone(), name: "a".to_owned(), may_download: false };
        let files = snapshot(&binary, &Source { path, text, ..Source::default() }).unwrap().files;
        let texts = ["a.rs", "b.rs"].map(|name| &files[&place(&package.join(name))].bytes[..]);
        assert_eq!(texts, [&b"mutant"[..], b"on disk\n"]);
    }
}
