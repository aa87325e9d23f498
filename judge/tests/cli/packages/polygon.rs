//! Polygon's groups, types, graders and passes.

use judge::model::Verdict::*;

use crate::world::World;

const COMPARE: &str = r#"[ "$(cat $2)" = "$(cat $3)" ] || exit 1"#;

/// A sample worth nothing in group 0, and a test worth 40 in group 1.
fn polygon(judging: &str, files: &str, assets: &str) -> World {
    let world = World::new();
    world.write("p/problem.xml", format!(
        r#"<problem short-name="sum"><judging {judging}><testset name="tests"><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
        <test-count>2</test-count><input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test group="0" points="0"/><test group="1" points="40"/></tests></testset></judging><files><resources>{files}</resources></files>
        <assets><checker><source path="check.sh"/></checker>{assets}</assets></problem>"#
    ));
    world.write("p/tests/1", "1 2\n").write("p/tests/1.a", "3\n");
    world.write("p/tests/2", "5 5\n").write("p/tests/2.a", "10\n");
    world.write("p/check.sh", COMPARE).write("right.sh", "read a b; echo $((a + b))");
    world
}

#[test]
fn an_extra_tag_replaces_the_tag_on_its_group() {
    let small = "echo 3";
    for (tag, group, extra, source, status) in [
        ("accepted", 1, "wrong-answer", small, 0),
        ("accepted", 1, "wrong-answer", "echo 0", 1),
        ("accepted", 1, "wrong-answer", "read a b; echo $((a + b))", 1),
        ("wrong-answer", 0, "accepted", small, 0),
        ("wrong-answer", 0, "accepted", "echo 0", 1),
    ] {
        let world = polygon(
            "",
            "",
            &format!(
                r#"<solutions><solution tag="{tag}"><source path="a.sh"/><extra-tags><extra-tag group="{group}" tag="{extra}"/></extra-tags></solution></solutions>"#
            ),
        );
        world.write("p/a.sh", source).judge("verify p").exits(status);
    }
}

#[test]
fn points_are_the_tests_or_a_percentage_and_a_sample_earns_none() {
    let percent = r#"treat-points-from-checker-as-percent="true""#;
    for (judging, points, verdict, score) in
        [("", 40, Ac, 40.0), ("", 30, Wa, 30.0), (percent, 100, Ac, 40.0), (percent, 25, Wa, 10.0)]
    {
        let world = polygon(judging, "", "");
        world.write("p/check.sh", format!("echo points {points} >&2; exit 7"));
        let result = world.results("run p right.sh").0.results.remove(0);
        assert_eq!((result.verdict, result.score), (verdict, Some(score)));
    }
}

#[test]
fn a_checker_is_told_the_group_only_if_it_knows_of_groups() {
    let world = polygon("", "", "");
    world.write("p/check.sh", "[ $# = 3 ]").expect("p right.sh", Ac);
    world.write("p/check.sh", r#"[ "$6 $7" = "--group 0" ]"#);
    assert_eq!(world.expect("p right.sh", Wa).name, "2");
}

#[test]
fn a_grader_is_built_with_a_solution_of_its_stated_standard() {
    let resource = |name| {
        format!(
            r#"<file path="files/{name}"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#
        )
    };
    let solutions = r#"<solutions><solution tag="main"><source path="a.cpp" type="cpp.g++14"/></solution></solutions>"#;
    let world = polygon("", &["grader.cpp", "sum.h"].map(resource).concat(), solutions);
    world.write("p/files/sum.h", "int sum(int, int);");
    let main = r#"int main() { int a, b; scanf("%d %d", &a, &b); printf("%d", sum(a, b)); }"#;
    world.write("p/files/grader.cpp", format!("#include <cstdio>\n#include \"sum.h\"\n{main}"));
    let solution = "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }";
    world.write("p/a.cpp", format!("{solution}\nstatic_assert(__cplusplus == 201402);"));
    world.judge("verify p").exits(0);
    world.write("mine.cpp", solution).expect("p mine.cpp", Ac);
}

#[test]
fn a_second_run_gets_the_output_of_the_first() {
    let interactor = |runs| format!(r#"<interactor><source path="talk.sh"/>{runs}</interactor>"#);
    let both = interactor("<runs><run>1</run><run>2</run></runs>");
    // Each time that the interactor takes part, it adds a word.
    for (assets, words) in [(String::new(), ""), (interactor(""), " x"), (both, " x x")] {
        let world = polygon(r#"run-count="2""#, "", &assets);
        world.write("p/talk.sh", r#"cat $1; read -r said; echo "$said x" > $2"#);
        world.write("p/check.sh", format!(r#"[ "$(cat $2)" = "> > $(cat $1){words}" ]"#));
        world.write("a.sh", r#"read -r line; echo "> $line""#).expect("p a.sh", Ac);
        world.write("a.sh", "read -r line; echo $line").expect("p a.sh", Wa);
        assert!(world.write("a.sh", "exit 1").expect("p a.sh", Re).message.starts_with("pass 1"));
    }
}
