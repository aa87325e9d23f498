//! The judge's handle on one launcher process and its scratch folder.

use std::{
    collections::BTreeMap,
    ffi::{CString, OsStr},
    fs::{File, Permissions},
    io,
    net::Shutdown,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{ffi::OsStrExt, fs::PermissionsExt, net::UnixStream},
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::Arc,
    time::UNIX_EPOCH,
};

use anyhow::{Context, Result};
use rustix::process::Pid;
use tempfile::TempDir;

use super::{
    Access, Job, Running, Usage, advance,
    confine::{self, Supervisor},
    scratch,
    server::{CONFINED, LAUNCHER_ARGUMENT, keep_descriptors_from_children},
    wire::{self, Greeting, Request, Start},
};
use crate::{cancel::Cancel, model::Bytes};

pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// See `confine::files::grant_own_entry` for why a ruleset wears out.
const RULESET_USES: usize = 32;
const RULESETS_KEPT: usize = 6;

pub struct Launcher {
    pub(super) socket: UnixStream,
    pub(super) pid: i32,
    pub(super) supervisor: Option<Supervisor>,
    /// What the judge itself put in the scratch folder, which does not count against the program.
    pub(super) furnished: Bytes,
    /// The scratch folder, dated 1970 while it is known to be empty. Any use of it changes that,
    /// and asking for its date costs less than listing it.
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
            File::open(scratch.path()).context("cannot open the scratch folder")?;
        let (socket, theirs) = UnixStream::pair().context("cannot start a launcher")?;
        keep_descriptors_from_children();
        let mut process = Command::new(own_executable()?)
            .arg(LAUNCHER_ARGUMENT)
            .arg(scratch.path())
            .arg(if confined { CONFINED } else { "unconfined" })
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a launcher")?;

        let (pid, mut listener) = greeting(&socket).inspect_err(|_| {
            let _ = socket.shutdown(Shutdown::Both);
            let _ = process.wait();
        })?;
        let supervisor =
            listener.pop().map(|listener| Supervisor::new(listener, Pid::from_child(&process)));
        let (furnished, rulesets) = (Bytes(0), Vec::new());
        Ok(Self {
            socket,
            pid,
            supervisor,
            furnished,
            scratch_handle,
            confined,
            rulesets,
            process,
            scratch,
        })
    }

    /// Whether the judge is asked about doubtful calls. If not, they are refused without a word.
    pub fn explains(&self) -> bool {
        self.supervisor.is_some()
    }

    /// Holds what the last program left, until [`Self::tidy`].
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Empties the scratch folder. Call it before each program.
    pub fn tidy(&mut self) -> Result<()> {
        if self.scratch_is_used() {
            scratch::empty(self.scratch()).context("cannot empty the scratch folder")?;
            // Where the date cannot be set, the folder is just listed each time.
            let _ = self.scratch_handle.set_modified(UNIX_EPOCH);
            self.furnished = Bytes(0);
        }
        Ok(())
    }

    pub(super) fn scratch_is_used(&self) -> bool {
        self.scratch_handle.metadata().and_then(|folder| folder.modified()).ok() != Some(UNIX_EPOCH)
    }

    /// Lets `place` put files for the next program in the scratch folder.
    pub fn furnish(&mut self, place: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        self.furnished =
            place(self.scratch()).and_then(|()| scratch::disk_usage(self.scratch())).with_context(
                || format!("cannot copy the case's files to {}", self.scratch().display()),
            )?;
        Ok(())
    }

    pub fn run(&mut self, job: &Job<'_>, cancel: Cancel<'_>) -> Result<Usage> {
        let mut running = self.start(job)?;
        while running.usage().is_none() {
            advance(&mut [&mut running], cancel)?;
        }
        running.finish()
    }

    pub fn start(&mut self, job: &Job<'_>) -> Result<Running<'_>> {
        let request = Request::Start(self.describe(job)?);
        let stderr = io::pipe().context("cannot make a pipe")?;
        let errors = job.stderr.unwrap_or(stderr.1.as_fd());
        let mut files = vec![job.stdin, job.stdout.unwrap_or(errors), errors];
        files.extend(job.files);
        if self.confined {
            let index = self.ruleset(job.access)?;
            files.push(self.rulesets[index].file.as_fd());
        }
        wire::send(&self.socket, &request, &files).context("cannot reach the launcher")?;
        Running::new(self, job, stderr)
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
        // In cleaning up, the launcher may make a call that nobody will now answer. With no
        // listener that call fails, and what it could not remove is removed here.
        self.supervisor = None;
        let _ = self.process.wait();
        let _ = scratch::remove_tree(self.scratch());
    }
}

fn greeting(socket: &UnixStream) -> Result<(i32, Vec<OwnedFd>)> {
    let (greeting, listener) =
        wire::receive::<Greeting>(socket).context("cannot start a launcher")?;
    Ok((greeting.map_err(anyhow::Error::msg)?, listener))
}

/// On Linux this still names the running binary after an upgrade has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
