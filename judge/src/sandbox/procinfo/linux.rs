//! What /proc says of running processes. Any of them may vanish between two reads.

use std::{fs, os::unix::fs::MetadataExt, path::PathBuf, time::Duration};

use super::meter::{Activity, Process};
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
        if stat(thread.join("stat")).is_some_and(|stat| stat.starts_with(['R', 'D'])) {
            Activity::Runnable
        } else if fs::read_to_string(thread.join("wchan")).is_ok_and(|place| place.contains("pipe"))
        {
            Activity::OnPipe
        } else {
            Activity::Asleep
        }
    };
    threads(pid).map(of_thread).max().unwrap_or(Activity::Asleep)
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
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

/// The fields after the name.
fn stat(path: PathBuf) -> Option<String> {
    Some(read(path)?.rsplit_once(") ")?.1.to_owned())
}

fn size(table: &str, key: &str) -> Option<Bytes> {
    let row = table.lines().find_map(|line| line.strip_prefix(key))?;
    Some(Bytes::kib(row.split_whitespace().next()?.parse().ok()?))
}
