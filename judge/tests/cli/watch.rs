//! `run --watch`.

use rustix::process::Signal;

use crate::world::{ADD, World};

const WAITING: &str = "Watching for changes";

#[test]
fn every_kind_of_save_judges_again() {
    let world = World::adding();
    world
        .write("lib/more.h", "#define MORE 1")
        .c("a.c", &format!("#include \"lib/more.h\"\n{}", ADD.replace("a + b", "a + b + MORE")));
    let mut judge = world.start("run p a.c --watch");
    let mut after = |save: &dyn Fn(), words: &str| {
        save();
        judge.next(words);
        judge.next(WAITING);
    };
    after(&|| (), "WA  p");
    after(&|| _ = world.write("lib/more.h", "#define MORE 0"), "AC  p");
    after(&|| _ = world.case("p", "new/2", "2 2\n", "5\n"), "WA  p");
    after(&|| _ = world.write("p/problem.toml", "nonsense"), "error:");
    after(&|| _ = world.write("p/problem.toml", "[compare]\nfloat_tolerance = 0.5"), "AC  p");
    for (body, verdict) in [("oops", "CE  p"), (ADD, "AC  p")] {
        after(
            &|| {
                std::fs::rename(world.c(".a.c.tmp", body).path(".a.c.tmp"), world.path("a.c"))
                    .unwrap()
            },
            verdict,
        );
    }
    assert_eq!(judge.signal(Signal::INT), Some(130));
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let world = World::adding();
    let mut judge = world
        .write("a.sh", format!("touch {:?}; sleep 100", world.outside("started")))
        .start("run p a.sh --watch -t 100s --no-sandbox");
    assert!(crate::world::eventually(|| world.outside("started").exists()));
    world.write("a.sh", "echo 3");
    assert!(!judge.next("AC  p").contains("TLE"));
}

#[test]
fn the_last_failures_are_tried_first() {
    let world = World::new();
    for number in 1..=6 {
        world.case("p", &number.to_string(), format!("{number}\n"), format!("{number}\n"));
    }
    let mut judge = world.write("a.sh", "tr 5 x").start("run p a.sh --watch --json p/results.json");
    assert!(judge.next(WAITING).contains("5 of 6"));
    world.write("a.sh", "tr 5 y");
    assert!(judge.next(WAITING).contains("the others were not run"));
    world.write("a.sh", "cat");
    assert!(judge.next(WAITING).contains("6 cases passed"));
}

#[test]
fn saves_are_still_heard_after_a_folder_was_removed_and_brought_back() {
    let world = World::adding();
    world.write("s/a.sh", "echo 3");
    let mut watch = world.start("run p s/a.sh --watch");
    watch.next("Watching");
    for folder in ["p", "s"] {
        std::fs::remove_dir_all(world.path(folder)).unwrap();
    }
    watch.next("error");
    world.case("p", "back", "1 2\n", "3\n").write("s/a.sh", "echo 3");
    watch.next("AC  back");
    world.write("s/a.sh", "echo 4");
    watch.next(r#"expected "3", got "4""#);
    world.write("p/tests/back.out", "5\n");
    watch.next(r#"expected "5""#);
}
