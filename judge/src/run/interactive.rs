//! Runs a solution and an interactor against each other.
//!
//! They talk through plain pipes, with the judge in no way between them. But the judge holds every
//! pipe end open until it has seen that end's owner exit, so neither side can meet an end of file
//! or a broken pipe before the judge knows who finished first.

use std::{
    io::{self, PipeReader, PipeWriter, Read},
    os::fd::AsFd,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};

use super::{Invocation, Runner, dialogue::Dialogue};
use crate::{
    cancel::Cancel,
    model::{Speaker, Turn},
    sandbox::{Running, Usage, advance},
};

/// Both sides must have used no CPU for this long, while waiting on a pipe.
const DEADLOCK_AFTER: Duration = Duration::from_millis(400);

pub struct Interaction {
    pub solution: Usage,
    pub interactor: Usage,
    pub first_to_fail: Option<FirstToFail>,
    /// The end of what they said, if it was recorded.
    pub dialogue: Vec<Turn>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstToFail {
    /// It rejected or broke on its own account, not because the solution had gone.
    Interactor,
    Solution,
    /// Each waited for the other to write.
    DeadlockReading,
    /// Each waited for the other to read.
    DeadlockWriting,
}

/// One direction of the dialogue, as its two programs see it.
struct Channel {
    reader: PipeReader,
    writer: PipeWriter,
}

impl Runner {
    /// `accepted` is the interactor's exit status for a correct solution.
    pub fn interact(
        &mut self,
        solution: &Invocation<'_>,
        interactor: &Invocation<'_>,
        accepted: &(dyn Fn(&Usage) -> bool + Sync),
        cancel: Cancel<'_>,
    ) -> Result<Interaction> {
        let (first, second) = (self.first.get()?, self.second.get()?);
        let staged = (solution.stage(first, None)?, interactor.stage(second, None)?);
        let dialogue = Dialogue::default();

        let (solution, interactor, first_to_fail) = thread::scope(|scope| {
            let channel = |speaker| -> io::Result<Channel> {
                let (reader, writer) = pipe()?;
                if !solution.record {
                    return Ok(Channel { reader, writer });
                }
                let (relayed, onward) = pipe()?;
                let dialogue = &dialogue;
                scope.spawn(move || dialogue.relay(speaker, reader, onward));
                Ok(Channel { reader: relayed, writer })
            };
            let channels =
                channel(Speaker::Solution).and_then(|up| Ok((up, channel(Speaker::Interactor)?)));
            let (up, down) = channels.context("cannot make a pipe")?;

            let interactor =
                second.start(&interactor.job(&staged.1, up.reader.as_fd(), down.writer.as_fd()))?;
            let solution =
                first.start(&solution.job(&staged.0, down.reader.as_fd(), up.writer.as_fd()))?;
            supervise(solution, interactor, up, down, accepted, cancel)
        })?;
        Ok(Interaction { solution, interactor, first_to_fail, dialogue: dialogue.into_turns() })
    }
}

/// `up` carries what the solution says, and `down` what it is told.
fn supervise<'a>(
    mut solution: Running<'a>,
    mut interactor: Running<'a>,
    up: Channel,
    down: Channel,
    accepted: &dyn Fn(&Usage) -> bool,
    cancel: Cancel<'_>,
) -> Result<(Usage, Usage, Option<FirstToFail>)> {
    let (mut from_solution, mut from_interactor) = (Some(up.writer), Some(down.writer));
    let mut first_to_fail = None;
    while solution.usage().is_none() || interactor.usage().is_none() {
        advance(&mut [&mut solution, &mut interactor], cancel)?;

        match (solution.usage(), interactor.usage()) {
            (own, Some(judged)) => {
                // With the solution's pipe still open, it cannot have been reacting to its end.
                let came_first =
                    from_solution.is_some() && own.is_none_or(|own| own.breach.is_none());
                if came_first && !accepted(judged) {
                    first_to_fail.get_or_insert(FirstToFail::Interactor);
                    solution.kill();
                } else {
                    from_interactor.take();
                    discard(&up.reader)?;
                }
            }
            (Some(own), None) => {
                discard(&down.reader)?;
                // A solution may crash on a rejection that the interactor has sent but has not yet
                // exited with. So after a crash, the interactor may first finish what it can.
                if own.succeeded()
                    || own.breach.is_some()
                    || interactor.waits_on_pipe()
                    || interactor.idle() > DEADLOCK_AFTER && interactor.is_asleep()
                {
                    if !own.succeeded() {
                        first_to_fail.get_or_insert(FirstToFail::Solution);
                    }
                    from_solution.take();
                }
            }
            (None, None) => {
                if [&solution, &interactor]
                    .iter()
                    .all(|side| side.idle() > DEADLOCK_AFTER && side.waits_on_pipe())
                {
                    let unread = rustix::io::ioctl_fionread(&up.reader)? > 0;
                    first_to_fail = Some(if unread {
                        FirstToFail::DeadlockWriting
                    } else {
                        FirstToFail::DeadlockReading
                    });
                    solution.kill();
                    interactor.kill();
                }
            }
        }
    }
    Ok((solution.finish()?, interactor.finish()?, first_to_fail))
}

/// Larger than usual, so that one long line does not stall its writer.
fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let ends = io::pipe()?;
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&ends.0, 1 << 20);
    Ok(ends)
}

/// Empties a pipe whose reader has exited, so that its writer can go on to its own end.
fn discard(pipe: &PipeReader) -> io::Result<()> {
    let unread = rustix::io::ioctl_fionread(pipe)?;
    io::copy(&mut pipe.take(unread), &mut io::sink()).map(drop)
}
