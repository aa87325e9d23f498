//! What `spawn` does before `exec`, as a list of system calls for an interpreter's fork to make.

use libc::*;

use super::files::{PATH_BENEATH, own_entry_rule};
use crate::sandbox::{spawn::limits, wire::Start};

/// The list is a count of its words and five words for each call. What those point to comes after.
const BYTES: usize = 4096;
const DATA_START: usize = 512;

/// `ruleset` is the last descriptor that the fork has, and `address` is where it holds the list.
/// None if the list would be too long.
pub fn calls_for_fork(start: &Start, ruleset: Option<usize>, address: usize) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    let mut pointer = |bytes: &[u8]| {
        let at = data.len();
        data.extend(bytes);
        data.resize(data.len().next_multiple_of(8), 0);
        (address + DATA_START + at) as c_long
    };
    let mut calls = vec![
        [SYS_setpgid, 0, 0, 0, 0],
        [SYS_prctl, PR_SET_PDEATHSIG.into(), SIGKILL.into(), 0, 0],
        [SYS_chdir, pointer(start.folder.as_bytes_with_nul()), 0, 0, 0],
    ];
    for (resource, limit) in limits(start) {
        let limit = [limit.current, limit.maximum].map(|it| it.unwrap_or(u64::MAX).to_ne_bytes());
        calls.push([SYS_prlimit64, 0, resource as c_long, pointer(limit.as_flattened()), 0]);
    }
    if let Some(ruleset) = ruleset.map(|it| it as c_long) {
        // A new descriptor is the lowest that is free.
        let entry = ruleset + 1;
        let rule = pointer(&own_entry_rule(entry as c_int));
        calls.extend([
            [SYS_openat, AT_FDCWD.into(), pointer(b"/proc/self\0"), O_PATH.into(), 0],
            [SYS_landlock_add_rule, ruleset, PATH_BENEATH.into(), rule, 0],
            [SYS_landlock_restrict_self, ruleset, 0, 0, 0],
            [SYS_close, entry, 0, 0, 0],
            [SYS_close, ruleset, 0, 0, 0],
        ]);
    }
    let words = calls.as_flattened();
    let mut list: Vec<_> =
        [words.len() as c_long].iter().chain(words).flat_map(|it| it.to_ne_bytes()).collect();
    list.resize(DATA_START, 0);
    list.extend(data);
    (list.len() <= BYTES).then(|| {
        list.resize(BYTES, 0);
        list
    })
}
