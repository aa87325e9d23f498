//! Nothing outlives its case, or the judge.

use judge::model::Verdict::*;
use rustix::process::Signal;

use crate::world::{ADD, World, eventually};

#[test]
fn a_shells_child_is_stopped_with_it() {
    let world = World::adding();
    for flag in ["", "--no-sandbox"] {
        world.write("a.sh", "sleep 100; echo 3").expect(&format!("p a.sh -t 100ms {flag}"), Tle);
        assert_eq!(world.programs(), [""; 0]);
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
        assert_eq!(world.programs(), [""; 0]);
    }
}

#[test]
fn no_solution_survives_the_judge() {
    let world = World::adding();
    world.case("p", "2", "1 2\n", "3\n").c("loop.c", "fork(); burn(40000);").c("a.c", ADD);
    for (signal, status) in [
        (Signal::INT, Some(130)),
        (Signal::HUP, Some(130)),
        (Signal::TERM, Some(130)),
        (Signal::KILL, None),
    ] {
        let mut judge = world.start("run p loop.c -t 50s -j 2");
        assert!(eventually(|| world.programs().len() == 4));
        assert_eq!(judge.signal(signal), status);
        assert!(eventually(
            || world.programs().is_empty() && world.outside("tmp").read_dir().unwrap().count() == 0
        ));
        world.expect("p a.c", Ac);
    }
}

#[test]
fn even_unconfined_a_process_that_detaches_does_not_outlive_its_case() {
    let world = World::adding();
    let detach = "int ends[2]; pipe(ends); if (!fork()) { setsid(); close(ends[1]); sleep(50); _exit(0); } close(ends[1]); read(ends[0], ends, 1);";
    world.c("a.c", &format!("{detach} {ADD}")).expect("p a.c --no-sandbox", Ac);
    assert_eq!(world.programs(), [""; 0]);
}
