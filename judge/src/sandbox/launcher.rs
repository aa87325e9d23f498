//! The judge's handle on one launcher process and its scratch folder.

use std::{
    collections::BTreeMap,
    ffi::{CString, OsStr},
    fs::{File, Permissions},
    io,
    net::Shutdown,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{ffi::OsStrExt, fs::PermissionsExt, net::UnixStream},
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{
    Access, Job,
    confine::{self, Supervisor},
    denied, procinfo, scratch,
    server::{CANNOT_CONFINE, CONFINED, LAUNCHER_ARGUMENT, keep_descriptors_from_children},
    wire::{self, Greeting, Request, Start},
};
use crate::model::Bytes;

pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// See `confine::files::grant_own_entry` for why a ruleset wears out.
const RULESET_USES: usize = 32;
const RULESETS_KEPT: usize = 6;

pub struct Launcher {
    pub(super) socket: UnixStream,
    pub(super) pid: i32,
    pub(super) supervisor: Option<Supervisor>,
    /// As many as there had been when it started.
    pub(super) out_of_memory_kills: u64,
    /// What the judge itself put in the scratch folder, which does not count against the program.
    pub(super) furnished: Bytes,
    /// The scratch folder, dated 1970 until it is used. Asking for its dates costs less than listing it.
    scratch_handle: File,
    confined: bool,
    rulesets: Vec<Ruleset>,
    process: Child,
    scratch: TempDir,
}

struct Ruleset {
    access: Arc<Access>,
    file: OwnedFd,
    uses: usize,
}

impl Launcher {
    pub fn new(confined: bool) -> Result<Self> {
        let temporary = std::env::temp_dir();
        let scratch = (temporary.canonicalize())
            .and_then(|folder| {
                let private = Permissions::from_mode(0o700);
                tempfile::Builder::new().prefix("judge-").permissions(private).tempdir_in(folder)
            })
            .with_context(|| {
                format!("cannot make a scratch folder in {}; set TMPDIR", temporary.display())
            })?;
        let scratch_handle =
            scratch::mark_unused(scratch.path()).context("cannot open the scratch folder")?;
        let (socket, theirs) = UnixStream::pair().context("cannot start a launcher")?;
        keep_descriptors_from_children();
        let mut process = Command::new(own_executable()?)
            .arg(LAUNCHER_ARGUMENT)
            .arg(scratch.path())
            .arg(std::process::id().to_string())
            .arg(if confined { CONFINED } else { "unconfined" })
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a launcher")?;

        let (pid, supervisor) =
            greet(&socket, process.id() as i32, confined).inspect_err(|_| {
                let _ = socket.shutdown(Shutdown::Both);
                let _ = process.wait();
            })?;
        Ok(Self {
            socket,
            pid,
            supervisor,
            out_of_memory_kills: procinfo::out_of_memory_kills(),
            furnished: Bytes(0),
            scratch_handle,
            confined,
            rulesets: Vec::new(),
            process,
            scratch,
        })
    }

    /// Holds what the last program left, until [`Self::tidy`].
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Replaces a scratch folder that was used, since even an emptied one keeps its mode and its
    /// size. Call it before each program.
    pub fn tidy(&mut self) -> Result<()> {
        if self.scratch_is_used() {
            self.scratch_handle =
                scratch::renew(self.scratch()).context("cannot empty the scratch folder")?;
            self.rulesets.clear();
            self.furnished = Bytes(0);
        }
        Ok(())
    }

    pub(super) fn scratch_is_used(&self) -> bool {
        !scratch::is_unused(&self.scratch_handle)
    }

    /// Lets `place` put files for the next program in the scratch folder.
    pub fn furnish(&mut self, place: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        self.furnished =
            place(self.scratch()).and_then(|()| scratch::disk_usage(self.scratch())).with_context(
                || format!("cannot copy the case's files to {}", self.scratch().display()),
            )?;
        Ok(())
    }

    /// Asks for the program to be started.
    pub(super) fn request(&mut self, job: &Job<'_>, stderr: BorrowedFd<'_>) -> Result<()> {
        ensure!(!job.command.is_empty(), "a command in the config file comes to no words at all");
        let request = Request::Start(self.describe(job)?);
        if let Some(supervisor) = &self.supervisor {
            supervisor
                .begin([&job.access.write[..], &[self.scratch().to_owned()]].concat(), job.tasks);
        }
        let errors = job.stderr.unwrap_or(stderr);
        let mut files = vec![job.stdin, job.stdout.unwrap_or(errors), errors];
        files.extend(job.files);
        if self.confined {
            let index = self.ruleset(job.access)?;
            files.push(self.rulesets[index].file.as_fd());
        }
        wire::send(&self.socket, &request, &files).context("cannot reach the launcher")
    }

    pub(super) fn cannot_start(&self, program: &Path, error: io::Error) -> anyhow::Error {
        let may_run = rustix::fs::access(program, rustix::fs::Access::EXEC_OK).is_ok();
        let cause = match denied::require_executable(program) {
            Err(barred) => barred,
            _ if self.confined && may_run && error.kind() == io::ErrorKind::PermissionDenied => {
                denied::unserved(program)
            }
            _ => error.into(),
        };
        cause.context(format!("cannot start {}", program.display()))
    }

    fn describe(&self, job: &Job<'_>) -> Result<Start> {
        let scratch = self.scratch().as_os_str();
        let mut environment = BTreeMap::from([
            ("HOME", scratch),
            ("TMPDIR", scratch),
            ("LANG", OsStr::new("C.UTF-8")),
            ("PATH", OsStr::new(SYSTEM_PATH)),
        ]);
        environment
            .extend(job.environment.iter().map(|(name, value)| (name.as_str(), value.as_os_str())));
        let assignment = |(name, value): (&str, &OsStr)| {
            CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())
        };
        Ok(Start {
            command: job
                .command
                .iter()
                .map(|word| CString::new(word.as_bytes()))
                .collect::<Result<_, _>>()?,
            environment: environment.into_iter().map(assignment).collect::<Result<_, _>>()?,
            folder: CString::new(job.folder.map_or(scratch, Path::as_os_str).as_bytes())?,
            stack_bytes: job.limits.stack().0,
            // One byte more, to tell output that fills the limit from output that passes it.
            file_bytes: job.limits.output.0 + 1,
            cpu_seconds: job.limits.time_before_kill().as_secs() + 2,
            native_only: job.access.native_only,
            warm: job.warm_start.cloned(),
        })
    }

    fn ruleset(&mut self, access: &Arc<Access>) -> Result<usize> {
        self.rulesets.retain(|ruleset| ruleset.access.native_only || ruleset.uses < RULESET_USES);
        if let Some(index) =
            self.rulesets.iter().position(|ruleset| Arc::ptr_eq(&ruleset.access, access))
        {
            self.rulesets[index].uses += 1;
            return Ok(index);
        }
        let file = confine::ruleset(access, self.scratch()).context("cannot set up the sandbox")?;
        self.rulesets.truncate(RULESETS_KEPT - 1);
        self.rulesets.insert(0, Ruleset { access: access.clone(), file, uses: 1 });
        Ok(0)
    }
}

/// A launcher that starts when it is first needed, which a run answered from the cache never does.
pub struct LazyLauncher {
    confined: bool,
    started: Option<Launcher>,
}

impl LazyLauncher {
    pub fn new(confined: bool) -> Self {
        Self { confined, started: None }
    }

    pub fn get(&mut self) -> Result<&mut Launcher> {
        let launcher = self.started.take().map_or_else(|| Launcher::new(self.confined), Ok)?;
        Ok(self.started.insert(launcher))
    }

    /// Tells it to exit, without waiting as dropping it does. Several can then exit at once.
    pub fn dismiss(&self) {
        self.started.iter().for_each(|launcher| drop(launcher.socket.shutdown(Shutdown::Both)));
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
        let _ = scratch::remove_tree(self.scratch());
    }
}

/// Returns the launcher's process id, once it is known that its programs can be watched.
fn greet(socket: &UnixStream, session: i32, confined: bool) -> Result<(i32, Option<Supervisor>)> {
    let (greeting, mut listener) =
        wire::receive::<Greeting>(socket).context("cannot start a launcher")?;
    let pid = greeting.map_err(anyhow::Error::msg)?;
    ensure!(
        procinfo::children(session) == [pid] && procinfo::process(pid).is_some(),
        "/proc does not show this judge its own processes, so it cannot hold programs to their limits; mount /proc for this PID namespace, on a kernel with CONFIG_PROC_CHILDREN"
    );
    let supervisor =
        confined.then(|| Supervisor::start(listener.pop(), session, pid).context(CANNOT_CONFINE));
    Ok((pid, supervisor.transpose()?))
}

/// On Linux this still names the running binary after an upgrade has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
