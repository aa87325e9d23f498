//! Messages between the judge and a launcher: a length, a postcard body and some open files.

use std::{
    ffi::CString,
    io::{self, IoSlice, IoSliceMut, Read, Write},
    mem::MaybeUninit,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    time::Duration,
};

use rustix::{
    io::retry_on_intr,
    net::{
        RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
        SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
    },
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Ending, WarmStart};

/// Three standard streams, up to four passed files and a Landlock ruleset.
pub const MOST_FILES: usize = 8;

/// The launcher's first message: its process id, or why it cannot serve. The seccomp listener, if
/// there is one, comes with it.
pub type Greeting = Result<i32, String>;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The files become descriptors 0, 1, 2, ... except the last one of a confined program, which
    /// is its ruleset.
    Start(Start),
    Kill,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub command: Vec<CString>,
    pub environment: Vec<CString>,
    pub folder: CString,
    pub stack_bytes: u64,
    pub file_bytes: u64,
    pub cpu_seconds: u64,
    /// See `Access::native_only`.
    pub native_only: bool,
    pub warm: Option<WarmStart>,
}

/// The answer to `Start`; the error is an errno.
pub type Reply = Result<Reaped, i32>;

#[derive(Serialize, Deserialize)]
pub struct Reaped {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_bytes: u64,
    /// See `Usage::warm_start`.
    pub warm_start: Option<Duration>,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = vec![0; 4];
    postcard::to_extend(message, &mut frame).map_err(io::Error::other)?;
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_ne_bytes());
    let sent = send_bytes(socket.as_fd(), &frame, files)?;
    socket.write_all(&frame[sent..])
}

/// Returns how many of the bytes went with the files.
pub fn send_bytes(
    socket: BorrowedFd<'_>,
    bytes: &[u8],
    files: &[BorrowedFd<'_>],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FILES))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let slices = [IoSlice::new(bytes)];
    Ok(retry_on_intr(|| sendmsg(socket, &slices, &mut control, SendFlags::empty()))?)
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    #[cfg(target_os = "linux")]
    let flags = RecvFlags::CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = RecvFlags::empty();

    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FILES))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, flags)
    })?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(passed) = message {
            files.extend(passed);
        }
    }
    if received.flags.contains(rustix::net::ReturnFlags::CTRUNC) {
        return Err(rustix::io::Errno::MFILE.into());
    }
    #[cfg(not(target_os = "linux"))]
    for file in &files {
        rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
    }

    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, files))
}
