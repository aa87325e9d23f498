//! Turns what `run` saw into verdicts. Nothing else decides one.

mod case;
mod crash;
mod decision;
mod interactive;
mod judged;
mod label;
mod protocol;
mod usage;

pub use self::{
    case::{CaseJudge, Method},
    crash::{crash_line, has_unplaced_crash, last_lines},
    decision::Decision,
    judged::Judged,
    label::{Surprise, settles, surprise},
    protocol::BuiltHelper,
    usage::failure_of_run,
};
