//! Drains a program's stderr, and keeps its start and its end.

use std::io::{self, PipeReader, PipeWriter, Read};

const KEPT: usize = 64 << 10;

pub struct Stderr {
    pub reader: PipeReader,
    /// Holding it spares a wake-up when the program closes its own.
    pub writer: PipeWriter,
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    pub bytes: u64,
}

impl Stderr {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { reader, writer, head: Vec::new(), tail: Vec::new(), bytes: 0 })
    }

    /// Takes only what is there now, since a writer may never stop.
    pub fn drain(&mut self) -> io::Result<()> {
        let mut unread = vec![0; rustix::io::ioctl_fionread(&self.reader)? as usize];
        self.reader.read_exact(&mut unread)?;
        self.head.extend(unread.iter().take(KEPT - self.head.len()));
        self.tail.extend(&unread);
        if self.tail.len() > 2 * KEPT {
            self.tail.drain(..self.tail.len() - KEPT);
        }
        self.bytes += unread.len() as u64;
        Ok(())
    }
}
