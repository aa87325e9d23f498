//! Files and names as people really have them.

use judge::model::Verdict::*;

use crate::world::{ADD, World, snapshot};

fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    let utf16 = format!("\u{FEFF}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    [windows.into(), format!("\u{FEFF}{text}").into(), utf16, text.trim_end().into()]
}

#[test]
fn cases_and_settings_give_the_clean_files_result() {
    let settings = ["[compare]\nmode = 'exact'\n", "[checker]\nprogram = 'check.sh'\n"];
    for (data, settings) in
        settings.into_iter().flat_map(|it| as_saved("가 1\n나 2\n").into_iter().zip(as_saved(it)))
    {
        let world = World::new();
        world.case("p", "1", &data, &data).write("p/problem.toml", settings).write("a.sh", "cat");
        world.write(
            "p/check.sh",
            r#"for file; do printf '가 1\n나 2\n' | cmp - $file || exit 1; done"#,
        );
        let before = snapshot(&world.path("p"));
        world.expect("p a.sh", Ac);
        assert_eq!(snapshot(&world.path("p")), before);
    }
}

#[test]
fn binary_data_is_fed_byte_for_byte() {
    let world = World::new();
    world
        .case("p", "1", b"\xFF\xFE1\r\n2", "6\n")
        .write("a.sh", "wc -c | tr -d ' '")
        .expect("p a.sh", Wa);
    world.write("p/problem.toml", "binary = true").expect("p a.sh", Ac);
}

#[test]
fn awkward_names_work_and_so_does_the_command_that_reruns_them() {
    let world = World::new();
    world
        .write("내 문제/-$(x) [1].IN", "1 2\n")
        .write("내 문제/-$(x) [1].OUT", "4\n")
        .write("내 문제/.DS_Store", "")
        .write("내 문제/._1.in", "");
    world.write("내 문제/2.in", "1 2\n").write("내 문제/2.ans", "3\n");
    for name in ["it's \"$HOME\" (1).c", "@달팽이.c"] {
        let path = format!("내 문제/{name}");
        let output =
            world.c(&path, ADD).judge(&format!("run {}", shlex::try_quote(&path).unwrap()));
        let (_, rerun) =
            output.exits(1).says("1 of 2").stdout.rsplit_once("rerun: judge ").unwrap();
        world.judge(rerun).exits(1).says("0 of 1");
    }
    world.c("-a.c", ADD).judge("run --case 2 '내 문제' -- -a.c").exits(0);
}

#[test]
fn a_stray_or_doubled_answer_is_reported_by_name() {
    let world = World::adding();
    world
        .write("a.sh", "echo 3")
        .write("p/tests/1.ans", "3\n")
        .write("p/tests/1.expected", "3\n")
        .judge("run p a.sh")
        .exits(2)
        .says("1.ans")
        .says("1.expected");
    std::fs::rename(world.path("p/tests/1.ans"), world.path("p/tests/7.out")).unwrap();
    world.judge("run p a.sh").exits(2).says("7.out");
}

#[test]
fn compare_and_run_agree_on_an_output_with_a_bom() {
    let world = World::adding();
    world.write("a.sh", r"printf '\357\273\2773\n'").write("mine.txt", "\u{FEFF}3\n");
    for command in ["run p a.sh", "compare p/tests/1.out mine.txt"] {
        world.judge(command).exits(1).says("the output has a byte order mark");
    }
    world.judge("compare mine.txt p/tests/1.out").exits(0);
}

#[test]
fn lines_that_end_with_cr_alone_are_lines() {
    let world = World::new();
    world
        .case("p", "1", "1\r2\r", "1\r2\r")
        .write("a.sh", "read a; read b; echo $a; echo $b")
        .expect("p a.sh", Ac);
}
