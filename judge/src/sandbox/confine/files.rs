//! Which files a program reaches. The judge builds a Landlock ruleset, and the program enters it.

use std::{
    fs, io,
    os::fd::{AsRawFd, BorrowedFd, OwnedFd},
    path::{Path, PathBuf},
    ptr,
    sync::LazyLock,
};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
};
use rustix::{
    fs::{Mode, OFlags, open},
    io::Errno,
};

use super::token::checked;
use crate::sandbox::Access;

const ABI_USED: ABI = ABI::V6;
pub(super) const PATH_BENEATH: u32 = 1;

/// What any program may need, to start or to call another. People's own work lives elsewhere.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/nix/store",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/ld.so.cache",
];

/// What compilers and runtimes need besides.
const TOOLS: &[&str] = &[
    "/usr/include",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/etc/localtime",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// Distributions move the settings of these runtimes into /etc, under names that carry a version.
const RUNTIME_SETTINGS: &[&str] = &["java", "python", "pypy", "clang", "crypto-policies"];

static FOR_TOOLS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        RUNTIME_SETTINGS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    });
    TOOLS.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path())).collect()
});

/// What a compiler or a runtime may read whatever its toolchain.
pub fn readable_by_all() -> Vec<PathBuf> {
    SYSTEM.iter().map(PathBuf::from).chain(FOR_TOOLS.iter().cloned()).collect()
}

pub fn landlock_version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0, ASK_VERSION) }
}

pub fn ruleset(access: &Access, scratch: &Path) -> Result<OwnedFd> {
    let read = AccessFs::from_read(ABI_USED);
    // No links, pipes or devices: whatever the judge later finds in such a folder is a plain file.
    let write = read
        | AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::MakeReg
        | AccessFs::MakeDir
        | AccessFs::RemoveFile
        | AccessFs::RemoveDir
        | AccessFs::Refer;
    let for_tools = if access.native_only { &[] } else { FOR_TOOLS.as_slice() };
    let own = for_tools.iter().chain(&access.read).map(PathBuf::as_path);
    let readable = SYSTEM.iter().map(Path::new).chain(own).map(|path| (path, read));
    let writable =
        access.write.iter().map(PathBuf::as_path).chain([scratch, Path::new("/dev/null")]);

    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI_USED))?
        .scope(Scope::from_all(ABI_USED))?
        .create()?;
    for (path, rights) in readable.chain(writable.map(|path| (path, write))) {
        match open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Ok(file) => ruleset = ruleset.add_rule(PathBeneath::new(file, rights))?,
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => {}
            Err(error) => return Err(error).context(format!("cannot open {}", path.display())),
        }
    }
    Option::from(ruleset).context("Landlock is not available")
}

/// Runs between `vfork` and `exec`.
pub fn enter(ruleset: BorrowedFd<'_>, native_only: bool) -> io::Result<()> {
    if !native_only {
        grant_own_entry(ruleset)?;
    }
    // SAFETY: the call takes no pointers.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}

/// Runtimes read their own entry in /proc, which only exists by now; the rest of /proc would show
/// other processes' command lines. Each run thus leaves a dead rule in the ruleset, so a ruleset
/// should not be reused for ever.
fn grant_own_entry(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    let own_entry = open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let rule = own_entry_rule(own_entry.as_raw_fd());
    // SAFETY: the rule has the kernel's layout and outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), PATH_BENEATH, &rule, 0)
    })
    .map(drop)
}

/// A `landlock_path_beneath_attr` that lets the folder be read.
pub(super) fn own_entry_rule(folder: i32) -> [u8; 12] {
    let mut rule = [0; 12];
    rule[..8]
        .copy_from_slice(&BitFlags::bits(AccessFs::ReadFile | AccessFs::ReadDir).to_ne_bytes());
    rule[8..].copy_from_slice(&folder.to_ne_bytes());
    rule
}
