//! Records the end of what a solution and an interactor say to each other.

use std::{
    collections::VecDeque,
    io::{Read, Write},
    sync::Mutex,
};

use crate::{
    model::{Speaker, Turn},
    sync::locked,
    text,
};

const TURNS_KEPT: usize = 16;
const BYTES_KEPT_OF_A_TURN: usize = 160;

#[derive(Default)]
pub struct Dialogue(Mutex<VecDeque<Line>>);

struct Line {
    speaker: Speaker,
    number: u64,
    bytes: Vec<u8>,
    ended: bool,
}

impl Dialogue {
    /// Passes one side's words on, until either end of the relay closes.
    pub fn relay(&self, speaker: Speaker, mut from: impl Read, mut to: impl Write) {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            self.record(speaker, &buffer[..length]);
            if to.write_all(&buffer[..length]).is_err() {
                return;
            }
        }
    }

    fn record(&self, speaker: Speaker, bytes: &[u8]) {
        let mut lines = locked(&self.0);
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continued = lines
                .iter()
                .rposition(|line| line.speaker == speaker)
                .filter(|&at| !lines[at].ended);
            let at = continued.unwrap_or_else(|| {
                let number = lines.back().map_or(1, |line| line.number + 1);
                lines.push_back(Line { speaker, number, bytes: Vec::new(), ended: false });
                lines.len() - 1
            });
            let line = &mut lines[at];
            line.bytes.extend(piece.iter().take(BYTES_KEPT_OF_A_TURN - line.bytes.len()));
            line.ended = piece.ends_with(b"\n");
            if lines.len() > TURNS_KEPT {
                lines.pop_front();
            }
        }
    }

    pub fn into_turns(self) -> Vec<Turn> {
        let turn = |Line { speaker, number, bytes, .. }| {
            let cut = if bytes.len() == BYTES_KEPT_OF_A_TURN { "…" } else { "" };
            Turn { speaker, number, text: text::visible(bytes.trim_suffix(b"\n")) + cut }
        };
        locked(&self.0).drain(..).map(turn).collect()
    }
}
