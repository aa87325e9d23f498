//! Nothing outlives its case, or the judge.

use std::fs;

use judge::model::Verdict::*;
use rustix::process::Signal;

use crate::world::{ADD, World, eventually};

/// The names of the processes that run in one of this world's scratch folders.
fn survivors(world: &World) -> Vec<String> {
    let is_ours = |process: &fs::DirEntry| {
        fs::read_link(process.path().join("cwd"))
            .is_ok_and(|cwd| cwd.starts_with(world.outside("tmp")))
    };
    let ours = fs::read_dir("/proc").unwrap().flatten().filter(is_ours);
    ours.filter_map(|process| fs::read_to_string(process.path().join("comm")).ok()).collect()
}

#[test]
fn a_shells_child_is_stopped_with_it() {
    let world = World::adding();
    for flag in ["", "--no-sandbox"] {
        world.write("a.sh", "sleep 100; echo 3").expect(&format!("p a.sh -t 100ms {flag}"), Tle);
        assert_eq!(survivors(&world), [""; 0]);
    }
}

#[test]
fn a_child_left_holding_stdout_delays_nothing() {
    let world = World::adding();
    for flag in ["", "--no-sandbox"] {
        let case = world
            .c("a.c", &format!("if (!fork()) {{ sleep(50); _exit(0); }} {ADD}"))
            .expect(&format!("p a.c {flag}"), Ac);
        assert!(!case.killed);
        assert_eq!(survivors(&world), [""; 0]);
    }
}

#[test]
fn no_solution_survives_the_judge() {
    let world = World::adding();
    world.case("p", "2", "1 2\n", "3\n").c("loop.c", "fork(); burn(40000);").c("a.c", ADD);
    for (signal, status) in
        [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
    {
        let mut judge = world.start("run p loop.c -t 50s -j 2");
        assert!(eventually(|| survivors(&world).len() == 4));
        assert_eq!(judge.signal(signal), status);
        assert!(eventually(|| survivors(&world).is_empty()
            && world.outside("tmp").read_dir().unwrap().count() == 0));
        world.expect("p a.c", Ac);
    }
}
