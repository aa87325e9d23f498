//! One side of a comparison: buffered bytes with a known offset.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};

use super::spacing::{gap_end, is_space};

/// Both buffers fit in the processor's cache.
const BUFFER_BYTES: usize = 64 * 1024;

pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// A failure to read looks like the end of the text until [`Stream::check`] reports it, which lets
/// the bytes be handed out through plain iterators.
pub struct Stream<'a> {
    reader: BufReader<&'a mut dyn Seekable>,
    offset: u64,
    ended: bool,
    failure: Option<io::Error>,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Seekable) -> io::Result<Self> {
        source.rewind()?;
        let reader = BufReader::with_capacity(BUFFER_BYTES, source);
        Ok(Self { reader, offset: 0, ended: false, failure: None })
    }

    pub fn check(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn seek(&mut self, offset: u64) {
        let moved = self.reader.seek_relative(offset as i64 - self.offset as i64);
        self.offset = offset;
        self.ended = false;
        if let Err(error) = moved {
            self.reader.consume(self.reader.buffer().len());
            self.fail(error);
        }
    }

    /// Some of the bytes ahead; empty only at the end.
    #[inline]
    pub fn chunk(&mut self) -> &[u8] {
        if self.reader.buffer().is_empty() {
            self.refill();
        }
        self.reader.buffer()
    }

    #[cold]
    fn refill(&mut self) {
        while !self.ended && self.reader.buffer().is_empty() {
            match self.reader.fill_buf() {
                Ok(bytes) => self.ended = bytes.is_empty(),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.fail(error),
            }
        }
    }

    fn fail(&mut self, error: io::Error) {
        self.failure.get_or_insert(error);
        self.ended = true;
    }

    /// Moves past `count` bytes of the current chunk.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.reader.consume(count);
        self.offset += count as u64;
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.chunk().first().copied()
    }

    #[inline]
    pub fn next_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.peek().filter(|&byte| wanted(byte)).inspect(|_| self.advance(1))
    }

    pub fn bytes_while(&mut self, wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || self.next_if(&wanted))
    }

    /// Moves to the byte that `find` locates in a chunk, or to the end.
    pub fn skip_to(&mut self, find: impl Fn(&[u8]) -> Option<usize>) {
        loop {
            let chunk = self.chunk();
            match find(chunk).unwrap_or(chunk.len()) {
                0 => return,
                count => self.advance(count),
            }
        }
    }

    pub fn skip_gap(&mut self) {
        self.skip_to(gap_end);
    }

    /// Skips whitespace within the line, and says whether the line ends there.
    pub fn skip_to_line_end(&mut self) -> bool {
        self.skip_to(|chunk| chunk.iter().position(|&byte| byte == b'\n' || !is_space(byte)));
        !self.in_token()
    }

    pub fn in_token(&mut self) -> bool {
        self.peek().is_some_and(|byte| !is_space(byte))
    }

    /// Moves to the start of a character, if it stands inside one.
    pub fn finish_character(&mut self) {
        self.bytes_while(is_continuation).take(3).for_each(drop);
    }
}

/// Whether the byte carries on a UTF-8 character.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
