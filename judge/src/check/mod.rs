//! Turns what `run` saw into verdicts. Nothing else decides one.

mod case;
mod crash;
mod custom_grader;
mod decision;
mod interactive;
mod judged;
mod label;
mod passes;
mod protocol;
mod replies;
mod usage;

pub use self::{
    case::{CaseJudge, Method},
    crash::{crash_line, has_unplaced_crash, last_lines},
    custom_grader::{grader_input, grader_output},
    decision::Decision,
    judged::Judged,
    label::{Surprise, covers, settles, surprise},
    protocol::BuiltHelper,
    usage::failure_of_run,
};
