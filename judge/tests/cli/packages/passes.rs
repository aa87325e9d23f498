//! ICPC's multi-pass problems.

use judge::model::Verdict::*;

use super::{MODERN, icpc};
use crate::world::World;

/// Hands on what the solution said of `1 2`, and then wants `3` for it.
const VALIDATOR: &str = r#"read -r said
if [ -e "$3/.seen" ]; then
    [ "$said" = 3 ] && [ ! -e "$3/nextpass.in" ] && exit 42
    echo "lost the sum" > "$3/judgemessage.txt"; exit 43
fi
touch "$3/.seen"; echo "again $said" > "$3/nextpass.in"; exit 42"#;
const RIGHT: &str =
    "read a b; if [ $a = again ]; then echo $((b / 10)); else echo $((10 * (a + b))); fi";

fn multi_pass(kinds: &str, validator: &str) -> World {
    let world = icpc(&format!("{MODERN}type: [{kinds}]"));
    world.write("p/output_validator/v.sh", validator).write("right.sh", RIGHT);
    world
}

#[test]
fn the_validator_keeps_its_folder_and_the_solution_does_not() {
    let speaking = format!("cat $1\n{VALIDATOR}");
    for (kinds, validator) in [("multi-pass", VALIDATOR), ("multi-pass, interactive", &speaking)] {
        let world = multi_pass(kinds, validator);
        world.write("p/data/secret/2.in", "2 1\n").write("p/data/secret/2.ans", "");
        world.expect("p right.sh --jobs 1", Ac);
        let cheat = "read a b; if [ $a = again ]; then cat kept .seen; echo; else echo 3 > kept; echo 0; fi";
        let case = world.write("cheat.sh", cheat).expect("p cheat.sh", Wa);
        assert_eq!(case.message, "pass 2: lost the sum");
        let crash =
            world.write("crash.sh", format!("{RIGHT}; [ $a != again ]")).expect("p crash.sh", Re);
        assert!(crash.message.starts_with("pass 2: "));
    }
}

#[test]
fn passes_are_exported_to_the_format_that_has_them() {
    let world = multi_pass("multi-pass", VALIDATOR);
    world.judge("export p --format icpc --out q").exits(0);
    world.expect("q right.sh", Ac);
    assert_eq!(world.write("a.sh", "echo 4").expect("q a.sh", Wa).message, "pass 2: lost the sum");
    world.judge("export p --format icpc-legacy --out r").exits(2).says("several passes");
}

#[test]
fn the_slowest_pass_is_the_time() {
    let world = multi_pass("multi-pass", VALIDATOR);
    world.c("a.c", r#"if (getchar() == '1') burn(200); puts("3");"#);
    assert!(world.expect("p a.c", Ac).cpu_ms >= 200.0);
}

#[test]
fn a_pass_that_is_not_allowed_is_a_judge_error() {
    for (kinds, status, words) in [
        ("multi-pass", 42, "asked for pass 3"),
        ("pass-fail", 42, "asked for pass 2"),
        ("multi-pass", 43, "rejected, yet wrote nextpass.in"),
    ] {
        let world = multi_pass(kinds, &format!("echo 1 2 > $3/nextpass.in; exit {status}"));
        assert!(world.expect("p right.sh", Je).message.contains(words));
    }
}
