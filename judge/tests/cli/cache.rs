//! The cache is never stale or corrupt, and the judge's own faults are never a verdict.

use std::{fs, process::Command, time::UNIX_EPOCH};

use judge::model::Verdict::*;
use rustix::process::Signal;

use crate::world::{ADD, Output, World, snapshot};

#[test]
fn a_changed_header_or_flag_rebuilds() {
    let world = World::adding();
    world.c("a.c", "#include \"one.h\"\nprintf(\"%d\", ONE + TWO);");
    for (one, two, verdict) in [(1, 2, Ac), (2, 2, Wa), (2, 1, Ac)] {
        world
            .write("one.h", format!("#define ONE {one}"))
            .config(&format!("[languages.c]\nflags = '-DTWO={two}'"))
            .expect("p a.c", verdict);
    }
}

#[test]
fn a_changed_system_header_rebuilds() {
    let world = World::adding();
    let system = world.outside("system");
    world.config(&format!(
        "[languages.c]\nflags = '-isystem {}'\n[tools.gcc]\nread = [{system:?}]",
        system.display()
    ));
    world.c("a.c", "#include <answer.h>\nprintf(\"%d\", ANSWER);");
    for (answer, verdict) in [(3, Ac), (4, Wa)] {
        world
            .write("../system/answer.h", format!("#define ANSWER {answer}"))
            .expect("p a.c", verdict);
    }
}

#[test]
fn content_decides_not_size_or_date() {
    let world = World::adding();
    for (answer, verdict) in [(3, Ac), (4, Wa), (3, Ac)] {
        world.c("a.c", &format!("puts(\"{answer}\");"));
        fs::File::open(world.path("a.c")).unwrap().set_modified(UNIX_EPOCH).unwrap();
        world.expect("p a.c", verdict);
    }
}

#[test]
fn a_damaged_cache_is_a_miss() {
    let world = World::adding();
    world.c("p/submissions/accepted/a.c", ADD);
    for damaged in ["main", "manifest", ""] {
        world.judge("verify p").exits(0);
        for (path, content) in snapshot(&world.outside("cache")) {
            content
                .filter(|_| path.ends_with(damaged))
                .inspect(|bytes| fs::write(&path, &bytes[..bytes.len() / 2]).unwrap());
        }
        world.expect("p", Ac);
    }
}

#[test]
fn concurrent_and_killed_judges_leave_it_sound() {
    let world = World::adding();
    for delay in (0..200).step_by(25) {
        let mut judge = world.c("a.c", &format!("// {delay}\n{ADD}")).start("run p a.c");
        std::thread::sleep(std::time::Duration::from_millis(delay));
        judge.signal(Signal::KILL);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| world.expect("p a.c", Ac));
            }
        });
    }
}

#[test]
fn it_keeps_to_its_size_and_to_its_own_folder() {
    let world = World::adding();
    world.config("cache_size = '3MiB'").write("../cache/mine.txt", "keep");
    for number in 0..8 {
        world
            .c(
                "a.c",
                &format!(
                    "static volatile char ballast[1 << 20] = {{{number}, 1}}; ballast[2] = 0; {ADD}"
                ),
            )
            .expect("p a.c", Ac);
    }
    let size: usize = snapshot(&world.outside("cache"))
        .iter()
        .filter_map(|(_, content)| Some(content.as_ref()?.len()))
        .sum();
    assert!(size <= 3 << 20, "{size}");
    assert_eq!(world.read("../cache/mine.txt"), "keep");
}

#[test]
fn a_lack_of_descriptors_or_room_is_never_a_verdict() {
    let world = World::adding();
    let mut refusals = 0;
    for (number, limit) in (8..72)
        .step_by(8)
        .map(|count| format!("-n {count}"))
        .chain(["-f 1".into(), "-f 100".into()])
        .enumerate()
    {
        world.c("a.c", &format!("// {number}\n{ADD}"));
        let script = format!("ulimit {limit}; exec \"$0\" run p a.c");
        let output = Output::of(world.settle(Command::new("sh")).args([
            "-c",
            &script,
            env!("CARGO_BIN_EXE_judge"),
        ]));
        assert!([0, 2].contains(&output.status), "ulimit {limit}: {}", output.all());
        refusals += output.status / 2;
        world.expect("p a.c", Ac);
    }
    assert!(refusals > 2);
    Output::of(world.command("run p a.c").env("JUDGE_CACHE_DIR", "/dev/null/cache"))
        .exits(2)
        .says("JUDGE_CACHE_DIR");
    Output::of(world.command("run p a.c").env("TMPDIR", "/dev/null/tmp")).exits(2).says("TMPDIR");
}

#[test]
fn deriving_a_time_limit_and_judging_take_one_run() {
    let world = World::new();
    world
        .write("p/problem.yaml", "name: p")
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "3\n");
    world.write("p/submissions/accepted/a.sh", format!("echo >> {:?}; echo 3", world.path("runs")));
    for is_cached in [false, true] {
        let (results, output) = world.results("verify p --no-sandbox");
        output.exits(0).says("derived as 1 s");
        assert_eq!((results.results[0].cases[0].cached, world.read("runs").len()), (is_cached, 1));
    }
}
