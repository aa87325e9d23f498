//! Whether a run failed before anyone looks at its output.

use bstr::ByteSlice;

use super::{Decision, crash};
use crate::{
    build::Program,
    model::{Limits, Verdict, format_duration},
    run::{Invocation, Ran},
    sandbox::{Breach, Ending, TASKS, Usage},
};

/// The order matters. What the judge stopped a program for comes first, then a limit that it passed
/// on its own, since either may be the cause of a crash. So may the machine's limits. A crash comes last.
pub fn failure(usage: &Usage, limits: Limits, program: &Program) -> Option<Decision> {
    let breach = (usage.breach)
        .or((usage.cpu > limits.time).then_some(Breach::Cpu))
        .or((usage.memory > limits.memory).then_some(Breach::Memory));
    let decision = match breach {
        Some(breach) => over_limit(breach, usage, limits),
        None if usage.ending == Ending::Exited(0) => return None,
        None if let Some(limit) = usage.machine_limit => {
            Decision::new(Verdict::Je, format!("failed ({}), but {limit}", usage.ending))
        }
        None if ran_out_of_memory(usage, program) => Decision::new(
            Verdict::Mle,
            format!("asked for more memory than the limit of {}", limits.memory),
        ),
        None => Decision::new(Verdict::Re, crash::describe(usage, program)),
    };
    Some(decision)
}

/// [`failure`], or else that it left no output file where the problem takes one.
pub fn failure_of_run(ran: &Ran, invocation: &Invocation<'_>) -> Option<Decision> {
    failure(&ran.usage, invocation.limits, invocation.program).or_else(|| {
        let name = invocation.output_file.filter(|_| ran.missing_output_file)?;
        Some(Decision::new(
            Verdict::Wa,
            format!("wrote no {name}, which is where this problem takes its output"),
        ))
    })
}

fn over_limit(breach: Breach, usage: &Usage, limits: Limits) -> Decision {
    let more_than = if usage.killed { "more than " } else { "" };
    let (cpu, wall, limit) =
        (format_duration(usage.cpu), format_duration(usage.wall), format_duration(limits.time));
    match breach {
        Breach::Cpu => Decision::new(
            Verdict::Tle,
            format!("used {more_than}{cpu} of CPU time; the limit is {limit}"),
        ),
        Breach::Wall => {
            let message = format!(
                "stopped after more than {wall} of wall time, with {cpu} of CPU time; the limit is {limit}"
            );
            let waited = usage.idle > usage.wall / 2;
            Decision::new(Verdict::Tle, message)
                .with_hint(waited.then_some("it was asleep or waiting, not computing"))
        }
        Breach::Memory => {
            // The stack's limit is the memory limit, so overflowing it passes both at once.
            let overflowed = usage.stack.0 > limits.memory.0 / 2
                || usage.ending == Ending::Signalled(libc::SIGSEGV);
            let message = format!(
                "used {more_than}{} of memory; the limit is {}",
                usage.memory, limits.memory
            );
            Decision::new(Verdict::Mle, message)
                .with_hint(overflowed.then_some(crash::STACK_OVERFLOW))
        }
        Breach::Output => {
            Decision::new(Verdict::Ole, format!("printed more than the limit of {}", limits.output))
        }
        Breach::Scratch => Decision::new(
            Verdict::Ole,
            format!("wrote files larger than the limit of {}", limits.output),
        ),
        Breach::Hidden => Decision::new(
            Verdict::Re,
            "hid a process from the judge, which cannot then hold it to its limits",
        ),
        Breach::Tasks => {
            Decision::new(Verdict::Re, format!("started more than {TASKS} processes and threads"))
        }
    }
}

/// A runtime that is refused a large block crashes while its resident memory is still small.
fn ran_out_of_memory(usage: &Usage, program: &Program) -> bool {
    let mut messages = program.out_of_memory.iter().flat_map(|it| it.lines());
    messages.any(|words| usage.stderr_tail.contains_str(words))
}
