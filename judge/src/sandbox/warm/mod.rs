//! Warm starts: the launcher starts Python once for a program, and has it fork for each case.
//!
//! That interpreter stops short of opening the program (`sitecustomize.py`), so it never runs any
//! of the user's code. It stays in the launcher's process group, which no program may signal and
//! which is not metered. Each fork makes the system calls that confine any other program, and so
//! cannot look at it either. Whatever goes wrong before then, the case gets a plain start instead.

mod interpreter;

use std::{os::fd::OwnedFd, path::PathBuf};

use rustix::{
    fs::{FileType, fstat},
    process::{Resource, getrlimit},
};
use serde::{Deserialize, Serialize};

pub(super) use self::interpreter::{Fork, Interpreter};
use super::{spawn::Spawner, wire::Start};

pub const HOOK_NAME: &str = "sitecustomize.py";
pub const HOOK: &str = include_str!("sitecustomize.py");
/// What Python exits with when it has loaded the hook, but has no launcher to serve.
pub const CANNOT_SERVE: i32 = 99;

/// A stress test takes turns among a solution, a reference, a checker and a few generators.
const KEPT: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WarmStart {
    /// Holds the [`HOOK`].
    pub folder: PathBuf,
    /// To import before forking.
    pub modules: Vec<String>,
    /// How many words of the command come before a case's own arguments.
    pub words: usize,
}

/// All that an interpreter takes in while it starts.
#[derive(PartialEq)]
struct Startup {
    start: Start,
    streams: Vec<Option<FileType>>,
}

/// The last used comes last. One that has failed is None, and is not tried again.
#[derive(Default)]
pub(super) struct Interpreters(Vec<(Startup, Option<Interpreter>)>);

impl Interpreters {
    /// None if the program is to have a plain start.
    pub fn fork(
        &mut self,
        spawner: &mut Spawner,
        start: &Start,
        files: &[OwnedFd],
    ) -> Option<Fork<'_>> {
        // An interpreter would use up an inherited limit on CPU time, case by case.
        let warm = start.warm.as_ref().filter(|_| getrlimit(Resource::Cpu).maximum.is_none())?;
        let (command, args) = start.command.split_at(warm.words);
        let kind = |file| fstat(file).ok().map(|it| FileType::from_raw_mode(it.st_mode));
        let startup = Startup {
            start: Start {
                command: command.to_vec(),
                folder: c"/".to_owned(),
                file_bytes: u64::MAX,
                cpu_seconds: u64::MAX,
                ..start.clone()
            },
            streams: files[..3].iter().map(kind).collect(),
        };
        let interpreter = match self.0.iter().position(|(known, _)| *known == startup) {
            Some(at) => self.0.remove(at).1,
            None => Interpreter::start(spawner, startup.start.clone(), warm, &files[..3]),
        };
        self.0.drain(..self.0.len().saturating_sub(KEPT - 1));
        self.0.push((startup, interpreter));
        Interpreter::fork(&mut self.0.last_mut()?.1, spawner, start, args, files)
    }
}
