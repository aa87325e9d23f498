//! The live line at the foot of a terminal.

use std::{
    io::{IsTerminal, stderr},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::escape::safe;

/// A run shorter than this draws nothing and starts no thread.
const PATIENCE: Duration = Duration::from_millis(100);
const FRAME: Duration = Duration::from_millis(80);

/// A spinner or a bar on stderr, if that is a terminal. It is erased when dropped.
pub struct StatusLine {
    /// None while the line is not on screen.
    bar: Option<ProgressBar>,
    /// None when it is never to be shown.
    due: Option<Instant>,
    total: Option<u64>,
    done: u64,
    message: String,
}

impl Default for StatusLine {
    fn default() -> Self {
        Self::new()
    }
}

impl StatusLine {
    pub fn new() -> Self {
        let mut line = Self::hidden();
        line.due = stderr().is_terminal().then(|| Instant::now() + PATIENCE);
        line
    }

    pub fn hidden() -> Self {
        Self { bar: None, due: None, total: None, done: 0, message: String::new() }
    }

    /// Something slow began, so the line appears at once.
    pub fn working(&mut self, message: &str) {
        self.due = self.due.map(|_| Instant::now());
        self.set_message(message);
    }

    pub fn set_message(&mut self, message: &str) {
        if self.due.is_some() && self.message != message {
            message.clone_into(&mut self.message);
            if let Some(bar) = &self.bar {
                bar.set_message(safe(message));
            }
        }
        self.show_when_due();
    }

    /// Turns the spinner into a bar of `total` steps, none of them done.
    pub fn set_total(&mut self, total: u64) {
        (self.total, self.done) = (Some(total), 0);
        self.erase();
        self.show_when_due();
    }

    pub fn advance(&mut self) {
        self.done += 1;
        match &self.bar {
            Some(bar) => bar.set_position(self.done),
            None => self.show_when_due(),
        }
    }

    /// Takes the line off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn show_when_due(&mut self) {
        if self.bar.is_some() || self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let template = match self.total {
            Some(_) => "{spinner:.cyan} {bar:20.cyan/dim} {pos}/{len} {wide_msg}",
            None => "{spinner:.cyan} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(self.total, ProgressDrawTarget::stderr())
            .with_style(style.progress_chars("━╸─").tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "))
            .with_position(self.done)
            .with_message(safe(&self.message));
        bar.enable_steady_tick(FRAME);
        self.bar = Some(bar);
    }

    fn erase(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.erase();
    }
}
