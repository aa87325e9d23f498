//! One way of doing a workload, and the proof that it did all of it.

use std::{
    env, fs,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};

#[derive(Clone, Copy)]
pub enum Role {
    Judge,
    Peer,
    Floor,
}

pub struct Contender {
    pub name: &'static str,
    pub role: Role,
    work: Work,
    /// Runs before each turn, and is not timed.
    prepare: Box<dyn FnMut() -> Result<()>>,
}

enum Work {
    Command(Invocation),
    Function(Box<dyn Fn() -> Result<()>>),
}

pub struct Invocation {
    pub folder: PathBuf,
    pub words: Vec<String>,
    /// It must print this many lines that hold these words.
    pub proof: (usize, String),
    /// It would go on for ever, so it is stopped once it has.
    pub endless: bool,
}

impl Invocation {
    pub fn new(folder: &Path, line: &str, lines: usize, words: &str) -> Self {
        let line = shlex::split(line).unwrap_or_default();
        Self {
            folder: folder.to_owned(),
            words: line,
            proof: (lines, words.to_owned()),
            endless: false,
        }
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        let program =
            if self.words[0] == "judge" { env!("CARGO_BIN_EXE_judge") } else { &self.words[0] };
        let mut words = wrapper
            .iter()
            .copied()
            .chain([program])
            .chain(self.words[1..].iter().map(String::as_str));
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(&self.folder).stdin(Stdio::null());
        command
            .env("JUDGE_CACHE_DIR", self.folder.join(".cache"))
            .env("JUDGE_CONFIG", self.folder.join("no-config"));
        // Cargo's own variables would slow every program's start, and send builds elsewhere.
        command
            .env("TMPDIR", &self.folder)
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("CARGO_TARGET_DIR");
        command
    }

    pub fn run(&self) -> Result<()> {
        let (reader, writer) = io::pipe()?;
        let mut child = self.command(&[]).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let ((wanted, words), mut seen, mut last) = (&self.proof, 0, Vec::new());
        for line in BufReader::new(reader).split(b'\n') {
            let line = String::from_utf8_lossy_owned(line?);
            seen += usize::from(line.contains(words));
            last.push(line);
            if self.endless && seen == *wanted {
                child.kill()?;
                break;
            }
        }
        let succeeded = child.wait()?.success() || self.endless;
        let start = last[..last.len().min(15)].join("\n");
        ensure!(
            succeeded && seen >= *wanted,
            "{:?} printed {words:?} {seen} times, of {wanted} wanted, or failed:\n{start}",
            self.words
        );
        Ok(())
    }
}

impl Contender {
    pub fn judge(invocation: Invocation) -> Self {
        Self::new("judge", Role::Judge, Work::Command(invocation))
    }

    /// None if `program` is not installed.
    pub fn peer(name: &'static str, program: &str, invocation: Invocation) -> Option<Self> {
        let is_installed =
            env::split_paths(&env::var_os("PATH")?).any(|folder| folder.join(program).is_file());
        if !is_installed {
            println!("  {name:24} not installed");
        }
        is_installed.then(|| Self::new(name, Role::Peer, Work::Command(invocation)))
    }

    pub fn floor(work: impl Fn() -> Result<()> + 'static) -> Self {
        Self::new("floor", Role::Floor, Work::Function(Box::new(work)))
    }

    fn new(name: &'static str, role: Role, work: Work) -> Self {
        Self { name, role, work, prepare: Box::new(|| Ok(())) }
    }

    pub fn named(self, name: &'static str, role: Role) -> Self {
        Self { name, role, ..self }
    }

    pub fn after(self, prepare: impl FnMut() -> Result<()> + 'static) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    /// In seconds.
    pub fn time(&mut self) -> Result<f64> {
        (self.prepare)()?;
        let began = Instant::now();
        match &self.work {
            Work::Command(invocation) => invocation.run()?,
            Work::Function(work) => work()?,
        }
        Ok(began.elapsed().as_secs_f64())
    }

    /// The largest of its processes, by one more run under GNU time.
    pub fn peak_mib(&self) -> Option<u64> {
        let Work::Command(invocation @ Invocation { endless: false, .. }) = &self.work else {
            return None;
        };
        let mut command = invocation.command(&["/usr/bin/time", "-f", "%M", "-o", "peak"]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().ok()?;
        Some(
            fs::read_to_string(invocation.folder.join("peak")).ok()?.trim().parse::<u64>().ok()?
                >> 10,
        )
    }
}

pub fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(fs::write(path, content)?)
}

/// Runs a command that sets a workload up.
pub fn set_up(folder: &Path, line: &str) -> Result<()> {
    Invocation::new(folder, line, 0, "").run()
}
