//! The machine's fault is never the solution's.

use std::{fs, process::Command, thread, time::Duration};

use judge::model::{Results, Verdict::*};
use rustix::process::{Pid, Signal, kill_process};

use crate::world::{ADD, Output, World, eventually, installed, skip};

const DEEP: &str = "long down(long n) { volatile char frame[64] = {1}; return n ? down(n - 1) + frame[0] : 0; }\n;; assert(down(1000000));";

/// A wrapper that first runs `mounts` in namespaces of its own, where this user may have those.
fn with_mounts(world: &World, mounts: &str) -> Option<String> {
    let unshare =
        format!("unshare -mpf {}", if rustix::process::getuid().is_root() { "" } else { "-r" });
    if Output::of(Command::new("sh").args(["-c", &format!("{unshare} mount -t proc proc /proc")]))
        .status
        != 0
    {
        skip("this user cannot have a mount namespace");
        return None;
    }
    world.write("../mounts.sh", format!("set -e; {mounts}; \"$@\""));
    Some(format!("{unshare} sh ../mounts.sh"))
}

#[test]
fn a_small_stack_is_named_where_it_mattered_and_is_not_cached() {
    let world = World::adding();
    let small = "ulimit -s 16384; exec";
    world.c("p/submissions/accepted/a.c", &format!("{DEEP} {ADD}"));
    world.judge_under(small, "verify").exits(2).says("ulimit -s");
    world.judge("verify").exits(0);
    world.judge_under(small, "doctor").says("ulimit -s");
    world
        .c("a.c", &format!("char local[40 << 20]; touch(local, 40); {ADD}"))
        .judge_under(small, "run p a.c")
        .exits(2);
    world
        .c("a.c", "*(volatile int *) (long) (argc - 1) = 1;")
        .judge_under(small, "run p a.c")
        .exits(1)
        .says("null pointer");
    world.c("a.c", ADD).judge_under(small, "run p a.c").exits(0);
}

#[test]
fn other_inherited_limits_are_named_and_soft_ones_are_lifted() {
    let world = World::adding();
    world
        .c("memory.c", &format!("touch(malloc(200 << 20), 200); {ADD}"))
        .c("time.c", &format!("burn(1200); {ADD}"));
    world.c(
        "files.c",
        &format!("for (int i = 0; i < 200; i++) if (dup(0) < 0) return perror(0), 1; {ADD}"),
    );
    for (program, limit) in [
        ("memory.c", "-v 204000"),
        ("memory.c", "-d 150000"),
        ("time.c", "-t 1"),
        ("files.c", "-n 100"),
    ] {
        let run = format!("run p {program} -j 1 -t 5s");
        world.judge(&run).exits(0);
        world.judge_under(&format!("ulimit -S {limit}; exec"), &run).exits(0);
        world
            .judge_under(&format!("ulimit {limit}; exec"), &run)
            .exits(2)
            .says(&format!("ulimit {}", &limit[..2]));
    }
    world.c("a.c", "return 1;").judge_under("ulimit -v 2000000; exec", "run p a.c").exits(1);
    if installed("javac") {
        world
            .write(
                "A.java",
                "class A { public static void main(String[] a) { System.out.println(3); } }",
            )
            .expect("p A.java", Ac);
        for kib in [1_000_000, 2_000_000] {
            let limited = format!("ulimit -v {kib}; exec");
            assert_ne!(world.judge_under(&limited, "run p A.java").status, 1);
        }
        world.judge_under("ulimit -v 1000000; exec", "run p A.java").exits(2).says("ulimit -v");
    }
}

#[test]
fn a_stopped_judge_stops_its_programs_and_that_time_does_not_count() {
    let world = World::adding();
    // It sleeps for less than its wall limit, once it is told to, and then fills its stderr.
    let body = r#"static volatile int told; void tell(int _) { told = 1; }
;; signal(SIGCONT, tell); creat("started", 0600); while (!told) usleep(1000); usleep(100000);"#;
    world.c("a.c", &format!("{body} {ADD}"));
    let mut judge = world.start("run p a.c -t 500ms --json out.json");
    let has_started = || {
        fs::read_dir(world.outside("tmp"))
            .unwrap()
            .flatten()
            .any(|it| it.path().join("started").exists())
    };
    assert!(eventually(has_started));
    kill_process(Pid::from_child(&judge.child), Signal::STOP).unwrap();
    assert!(eventually(|| world
        .programs()
        .iter()
        .any(|stat| stat.contains(") T ") || stat.contains(") t "))));
    thread::sleep(Duration::from_millis(2200));
    assert_eq!(judge.signal(Signal::CONT), Some(0));
    let results: Results = serde_json::from_str(&world.read("out.json")).unwrap();
    assert_eq!(results.results[0].verdict, Ac);
}

#[test]
fn waiting_for_a_core_is_not_held_against_a_checker() {
    let world = World::new();
    world.write(
        "p/problem.yaml",
        "validation: custom\nlimits: {time_limit: 1, validation_time: 0.1}",
    );
    for number in 0..30 {
        world
            .write(&format!("p/data/secret/{number}.in"), "")
            .write(&format!("p/data/secret/{number}.ans"), "");
    }
    world.c("p/output_validators/v.c", "burn(50); return 42;").c("a.c", "");
    let one_core =
        "exec taskset -c $(grep -Po 'allowed_list:\\s*\\K\\d+' /proc/self/status | head -1)";
    world.judge_under(one_core, "run p a.c -j 30").exits(0);
}

#[test]
fn limits_hold_where_proc_hides_other_processes_and_no_proc_is_refused() {
    let world = World::adding();
    let Some(wrapper) = with_mounts(
        &world,
        "mount -t proc -o hidepid=2,gid=1 proc /proc || mount -t proc -o hidepid=2 proc /proc",
    ) else {
        return;
    };
    let unprivileged = format!("{wrapper} setpriv --bounding-set=-all");
    world.c("a.c", &format!("for (int i = 0; i < 4; i++) if (!fork()) {{ touch(malloc(30 << 20), 30); sleep(2); _exit(0); }} while (wait(0) > 0); {ADD}"));
    world.judge_under(&unprivileged, "run p a.c -m 64MiB").exits(1).says("MLE");
    world.c("a.c", "#include <sys/prctl.h>\n;; prctl(PR_SET_DUMPABLE, 0); sleep(20);");
    world.judge_under(&unprivileged, "run p a.c").exits(1).says("hid a process");
    world
        .judge_under(&with_mounts(&world, "true").unwrap(), "run p a.c")
        .exits(2)
        .says("/proc does not show");
}

#[test]
fn a_noexec_cache_and_a_problem_that_programs_could_read_are_named() {
    let world = World::adding();
    world.c("a.c", ADD).write("../cache/.keep", "");
    let Some(noexec) =
        with_mounts(&world, "mount -t proc proc /proc; mount -t tmpfs -o noexec none ../cache")
    else {
        return;
    };
    world.judge_under(&noexec, "run p a.c").exits(2).says("noexec").says("JUDGE_CACHE_DIR");
    world.judge_under(&noexec, "doctor").says("noexec");
    let shared =
        with_mounts(&world, "mount -t proc proc /proc; mount --bind p /usr/local/include").unwrap();
    world
        .judge_under(&shared, "run /usr/local/include a.c")
        .exits(2)
        .says("could read the answers");
}

#[test]
fn verdicts_are_the_same_under_wsls_listener() {
    let world = World::adding();
    world.write("wsl.c", include_str!("as_on_wsl.c"));
    Output::of(world.settle(Command::new("cc")).args(["wsl.c", "-o", "wsl"])).exits(0);
    let judge = |line| world.judge_under("exec ./wsl", line);
    world.c(
        "a.c",
        "if (!fork()) abort(); int status; wait(&status); assert(WTERMSIG(status) != SIGABRT);",
    );
    judge("run p a.c").exits(1).says("SIGABRT");
    world.c("a.c", &format!(r#"creat("f", 0600); assert(!chmod("f", 0700) && chmod("..", 0777) && kill(getppid(), 0) && tmpfile()); {ADD}"#));
    judge("run p a.c").exits(0);
    world.c("a.c", "for (int i = 0; i < 300; i++) if (!fork()) { sleep(20); _exit(0); }");
    judge("run p a.c").exits(1).says("too many processes");
}
