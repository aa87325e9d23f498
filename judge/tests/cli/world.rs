//! A scratch project with a cache, a config file and a temporary folder of its own.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use judge::model::{CaseResult, Results, Verdict};
use tempfile::TempDir;

/// Statements for [`World::c`] that solve [`World::adding`].
pub const ADD: &str = r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b);"#;

/// A config file.
pub const PLAIN_STARTS: &str =
    "languages.python.warm_start = false\nlanguages.pypy.warm_start = false";

const C_PRELUDE: &str = r"#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
__attribute__((constructor)) static void give_up_in_the_end(void) { alarm(60); }
void burn(long ms) { while (clock() < ms * (CLOCKS_PER_SEC / 1000)) {} }
void touch(volatile char *block, long mib) { for (long i = 0; i < mib << 20; i += 1024) block[i] = 1; }
";

pub struct World(TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    pub fn new() -> Self {
        let world = Self(tempfile::tempdir().unwrap());
        for folder in ["work", "tmp"] {
            fs::create_dir(world.outside(folder)).unwrap();
        }
        world
    }

    /// With a problem `p` whose one case is 1 + 2.
    pub fn adding() -> Self {
        let world = Self::new();
        world.case("p", "1", "1 2\n", "3\n");
        world
    }

    /// A path under the working folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.outside("work").join(path)
    }

    pub fn outside(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn script(&self, path: &str, content: &str) -> &Self {
        self.write(path, content);
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn config(&self, text: &str) -> &Self {
        self.write("../config.toml", text)
    }

    pub fn case(
        &self,
        problem: &str,
        name: &str,
        input: impl AsRef<[u8]>,
        answer: impl AsRef<[u8]>,
    ) -> &Self {
        self.write(&format!("{problem}/tests/{name}.in"), input)
            .write(&format!("{problem}/tests/{name}.out"), answer)
    }

    /// A C program whose `main` has this body. What comes before a `;;` goes above `main`.
    pub fn c(&self, path: &str, body: &str) -> &Self {
        let (above, body) = body.split_once("\n;;").unwrap_or(("", body));
        self.write(
            path,
            format!("{C_PRELUDE}{above}\nint main(int argc, char **argv) {{\n{body}\n}}\n"),
        )
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
        command.args(shlex::split(line).unwrap());
        self.settle(command)
    }

    /// Gives any command this world's folders and environment.
    pub fn settle(&self, mut command: Command) -> Command {
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("JUDGE_CACHE_DIR", self.outside("cache"))
            .env("JUDGE_CONFIG", self.outside("config.toml"));
        command
            .env("TMPDIR", self.outside("tmp"))
            .env_remove("GITHUB_ACTIONS")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn judge(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    /// Through a line of shell that ends in `exec` or in a wrapper, such as `ulimit -n 100; exec`.
    pub fn judge_under(&self, wrapper: &str, line: &str) -> Output {
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!("{wrapper} \"$0\" {line}"), env!("CARGO_BIN_EXE_judge")]);
        Output::of(&mut self.settle(shell))
    }

    pub fn judge_with_input(&self, line: &str, input: &str) -> Output {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        std::io::Seek::rewind(&mut file).unwrap();
        Output::of(self.command(line).stdin(file))
    }

    /// The results, and the terminal's report as `stderr`.
    pub fn results(&self, line: &str) -> (Results, Output) {
        let output = self.judge(&format!("{line} --json -"));
        (
            serde_json::from_str(&output.stdout)
                .unwrap_or_else(|_| panic!("no JSON from `{line}`: {}", output.all())),
            output,
        )
    }

    /// Asserts the verdict of `judge run ARGUMENTS`, and returns the case that decided it. Python must
    /// get it from a plain start as well as from a warm one.
    #[track_caller]
    pub fn expect(&self, arguments: &str, verdict: Verdict) -> CaseResult {
        if arguments.contains(".py") && !self.outside("config.toml").exists() {
            self.config(PLAIN_STARTS).expect(arguments, verdict);
            fs::remove_file(self.outside("config.toml")).unwrap();
        }
        let (results, output) = self.results(&format!("run {arguments}"));
        let result = &results.results[0];
        let status = match verdict {
            Verdict::Ac => 0,
            Verdict::Je | Verdict::Na => 2,
            _ => 1,
        };
        assert_eq!(
            (result.verdict, output.status),
            (verdict, status),
            "{arguments}\n{}",
            output.stderr
        );
        result
            .first_failure()
            .or(result.cases.first())
            .cloned()
            .unwrap_or_else(|| panic!("no case ran: {}", output.stderr))
    }

    /// What /proc says of each process that runs in one of this world's scratch folders.
    #[cfg(target_os = "linux")]
    pub fn programs(&self) -> Vec<String> {
        let is_ours = |it: &fs::DirEntry| {
            fs::read_link(it.path().join("cwd"))
                .is_ok_and(|cwd| cwd.starts_with(self.outside("tmp")))
        };
        let ours = fs::read_dir("/proc").unwrap().flatten().filter(is_ours);
        ours.filter_map(|process| fs::read_to_string(process.path().join("stat")).ok()).collect()
    }

    /// Starts a command whose output goes to a log outside the working folder.
    pub fn start(&self, line: &str) -> Background {
        let log = self.outside("log");
        let file = File::create(&log).unwrap();
        let child =
            self.command(line).stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        Background { child, log, seen: 0 }
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy_owned(bytes);
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}", self.all());
        self
    }

    /// Line breaks and indentation do not count, since reports wrap.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(
            squeezed(&self.all()).contains(&squeezed(words)),
            "{words:?} is not in:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.all().contains(words), "{words:?} is in:\n{}", self.all());
        self
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub struct Background {
    pub child: Child,
    log: PathBuf,
    seen: usize,
}

impl Background {
    /// Waits for words that it has not printed yet, and returns all that came up to their end.
    #[track_caller]
    pub fn next(&mut self, words: &str) -> String {
        let unseen = |seen: usize| {
            String::from_utf8_lossy(&fs::read(&self.log).unwrap()[seen..]).into_owned()
        };
        assert!(
            eventually(|| unseen(self.seen).contains(words)),
            "{words:?} never came after:\n{}",
            unseen(self.seen)
        );
        let text = unseen(self.seen);
        let end = text.find(words).unwrap() + words.len();
        self.seen += end;
        text[..end].to_owned()
    }

    pub fn signal(&mut self, signal: rustix::process::Signal) -> Option<i32> {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The deadline only keeps a failing test from hanging.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(150);
    while !condition() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(20));
    }
    condition()
}

/// False, saying so, if the program is not installed. Under CI it must be.
pub fn installed(program: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap())
        .any(|folder| folder.join(program).is_file());
    assert!(found || env::var("CI").as_deref() != Ok("true"), "CI must have {program}");
    if !found {
        skip(&format!("{program} is not installed"));
    }
    found
}

pub fn skip(reason: &str) {
    // Past the test harness's capture, which would hide it.
    let _ = writeln!(std::io::stderr(), "skipped: {reason}");
}

/// Each file under a folder with its content, to show that nothing was written there.
pub fn snapshot(folder: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let entries =
        walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok())).collect()
}

pub fn hints(case: &CaseResult) -> String {
    case.detail.iter().flat_map(|detail| detail.hints.clone()).collect::<Vec<_>>().join("\n")
}
