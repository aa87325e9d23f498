//! What /proc says.

use std::{fs, os::unix::fs::MetadataExt, path::PathBuf, time::Duration};

use super::{Activity, Process};
use crate::model::Bytes;

pub fn children(pid: i32) -> Vec<i32> {
    let lists = threads(pid).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    lists.collect::<String>().split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

pub fn process(pid: i32) -> Option<Process> {
    let stat = stat(PathBuf::from(format!("/proc/{pid}/stat")))?;
    let fields: Vec<&str> = stat.split_whitespace().collect();
    // Numbered as in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let time =
        |ticks| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    // A main thread that has exited shows no memory, while the other threads may hold plenty.
    let status = threads(pid)
        .filter_map(|thread| read(thread.join("status")))
        .find(|status| status.contains("\nVmRSS:"))
        .unwrap_or_default();
    Some(Process {
        cpu: time(field(14)? + field(15)?),
        reaped_cpu: time(field(16)? + field(17)?),
        threads: field(20)? as usize,
        resident: size(&status, "VmRSS:").unwrap_or_default(),
        stack: size(&status, "VmStk:").unwrap_or_default(),
    })
}

/// Resident memory with each shared page divided among its users. Slow for a large process.
pub fn fair_share(pid: i32) -> Option<Bytes> {
    size(&fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?, "Pss:")
}

pub fn activity(pid: i32) -> Activity {
    let of_thread = |thread: PathBuf| {
        let is_on_pipe =
            || fs::read_to_string(thread.join("wchan")).is_ok_and(|it| it.contains("pipe"));
        match stat(thread.join("stat")).and_then(|stat| stat.chars().next()) {
            Some('R' | 'D') => Activity::Runnable,
            None | Some('Z' | 'X') => Activity::Ended,
            _ if is_on_pipe() => Activity::OnPipe,
            _ => Activity::Asleep,
        }
    };
    threads(pid).map(of_thread).max().unwrap_or(Activity::Ended)
}

pub fn is_stopped(pid: i32) -> bool {
    stat(PathBuf::from(format!("/proc/{pid}/stat"))).is_some_and(|stat| stat.starts_with('T'))
}

/// The most that is resident of any thread's stack, which is known by the guard pages below it.
pub fn thread_stack(pid: i32) -> Bytes {
    const GUARD: u64 = 64 << 10;
    let (mut guard_end, mut is_stack, mut most) = (0, false, Bytes(0));
    for line in read(PathBuf::from(format!("/proc/{pid}/smaps"))).unwrap_or_default().lines() {
        let mut bounds = line.split(['-', ' ']).map(|bound| u64::from_str_radix(bound, 16));
        if let (Some(Ok(start)), Some(Ok(end))) = (bounds.next(), bounds.next()) {
            // The C library's heaps for threads look the same, but stay under 64 MiB.
            is_stack = start == guard_end && end - start > 64 << 20;
            guard_end = if line.contains(" ---p ") && end - start <= GUARD { end } else { 0 };
        }
        most = most.max(size(line, "Rss:").filter(|_| is_stack).unwrap_or_default());
    }
    most
}

/// How many processes the kernel has killed for lack of memory, in any cgroup, since it started.
pub fn out_of_memory_kills() -> u64 {
    let table = read(PathBuf::from("/proc/vmstat")).unwrap_or_default();
    table.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}

/// The size of files on `device` that the process has deleted but holds open.
pub fn deleted_bytes(pid: i32, device: u64) -> u64 {
    let open = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    open.filter_map(|entry| fs::metadata(entry.path()).ok())
        .filter(|file| file.nlink() == 0 && file.dev() == device)
        .map(|file| file.len())
        .sum()
}

fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Lossy, because a process chooses its own name, which may hold any bytes.
fn read(path: PathBuf) -> Option<String> {
    Some(String::from_utf8_lossy_owned(fs::read(path).ok()?))
}

/// The fields after the name.
fn stat(path: PathBuf) -> Option<String> {
    Some(read(path)?.rsplit_once(") ")?.1.to_owned())
}

fn size(table: &str, key: &str) -> Option<Bytes> {
    let row = table.lines().find_map(|line| line.strip_prefix(key))?;
    Some(Bytes::kib(row.split_whitespace().next()?.parse().ok()?))
}
