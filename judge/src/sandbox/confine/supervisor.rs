//! Answers the system calls that a launcher's filters refer to the judge, on a thread of its own.

use std::{
    collections::BTreeSet,
    mem,
    os::fd::OwnedFd,
    path::PathBuf,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use anyhow::{Context, Result};

use super::{listener, policy::Policy, tracer};
use crate::{sandbox::Blocked, sync::locked};

pub struct Supervisor(Arc<Mutex<Policy>>);

impl Supervisor {
    /// With no listener, the calls come by tracing. The thread ends with the launcher.
    pub fn start(listener: Option<OwnedFd>, session: i32, launcher: i32) -> Result<Self> {
        let policy = Arc::new(Mutex::new(Policy::new(session, launcher)));
        let (shared, (attached, attaching)) = (policy.clone(), mpsc::channel());
        let (is_traced, decide) =
            (listener.is_none(), move |call: &_| locked(&shared).decide(call));
        let serve = move || match listener {
            Some(listener) => listener::serve(&listener, &decide),
            None => {
                let _ = attached.send(tracer::attach(launcher));
                tracer::serve(&decide)
            }
        };
        thread::Builder::new().spawn(serve).context("cannot start a thread")?;
        if is_traced {
            attaching
                .recv()?
                .context("another program holds the seccomp listener, and tracing is forbidden")?;
        }
        Ok(Self(policy))
    }

    /// Sets what the next program may do.
    pub fn begin(&self, writable: Vec<PathBuf>, tasks: usize) {
        locked(&self.0).begin(writable, tasks);
    }

    /// Whether a call has waited for an answer since this was last asked.
    pub fn was_asked(&self) -> bool {
        mem::take(&mut locked(&self.0).was_asked)
    }

    pub fn blocked(&self) -> BTreeSet<Blocked> {
        mem::take(&mut locked(&self.0).blocked)
    }
}
