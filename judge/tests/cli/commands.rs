//! Finding what to judge, and the small commands.

use judge::model::Verdict::*;

use crate::world::{ADD, Output, World};

#[test]
fn a_problem_or_a_solution_may_be_left_out() {
    let world = World::new();
    for name in ["sum", "twin"] {
        world
            .case(&format!("problems/{name}"), "1", "1 2\n", "3\n")
            .c(&format!("problems/{name}/submissions/accepted/a.c"), ADD);
    }
    world
        .c("sum.c", ADD)
        .write("loose/1.in", "1 2\n")
        .write("loose/1.out", "3\n")
        .c("loose/main.c", ADD);
    for arguments in ["sum", "sum.c", "problems/sum sum.c", "loose/main.c", "loose"] {
        world.expect(arguments, Ac);
    }
    world.write("loose/slow.sh", "echo 4").expect("loose", Ac);
    assert_eq!(world.results("run").0.results.len(), 2);
    Output::of(world.command("run").current_dir(world.path("problems/twin/tests")))
        .exits(0)
        .says("twin")
        .never_says("sum");
    world.judge("run summ").exits(2).says("did you mean `sum`");
    world.judge("run sum.c problems/sum").exits(2).says("the problem comes first");
    world.judge("run sum --case 7").exits(2).says("no case matches");
    world.write("empty/problem.toml", "").judge("run empty sum.c").exits(2).says("no cases");
}

#[test]
fn json_on_stdout_is_alone_there_and_keeps_the_contract() {
    let world = World::adding();
    let output = world.c("a.c", "").judge("run p a.c --json -");
    let json: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    let (result, case) = (&json["results"][0], &json["results"][0]["cases"][0]);
    assert_eq!(
        serde_json::json!([
            json["version"],
            result["problem"],
            result["solution"],
            result["verdict"],
            result["ok"],
            case["name"]
        ]),
        serde_json::json!([1, "p", "a.c", "WA", false, "1"])
    );
    assert!(
        result.get("score").unwrap().is_null()
            && case["cpu_ms"].is_f64()
            && case["wall_ms"].is_f64()
            && case["memory_kib"].is_u64()
            && case["message"].is_string()
    );
    world.judge("run p a.c --json - --junit -").exits(2);
}

#[test]
fn colour_is_for_terminals_and_those_who_ask() {
    let world = World::adding();
    world.write("a.sh", "echo 3").judge("run p a.sh").never_says("\x1b");
    Output::of(world.command("run p a.sh").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"))
        .says("\x1b[");
    Output::of(world.command("run p a.sh").env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"))
        .never_says("\x1b");
}

#[test]
fn every_command_has_an_example_and_completes() {
    let world = World::new();
    let completions =
        ["bash", "zsh", "fish"].map(|shell| world.judge(&format!("completions {shell}")));
    for command in
        "run try stress add gen verify report compare new import listen doctor completions"
            .split(' ')
    {
        world
            .judge(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("judge {command}"));
        completions.iter().for_each(|script| _ = script.exits(0).says(command));
    }
}

#[test]
fn doctor_lists_toolchains_and_protection() {
    let world = World::new();
    world.judge("doctor").exits(0).says("rustc").says("Sandbox").says("config.toml");
    world.config("sandbox = false").judge("doctor").says("off");
}

#[test]
fn a_report_never_replaces_somebodys_work() {
    let world = World::adding();
    world.write("p/a.sh", "echo 3");
    for path in ["p/a.sh", "p/tests/1.out"] {
        let before = world.read(path);
        world.judge(&format!("run p --html {path}")).exits(2).says("is not a report");
        assert_eq!(world.read(path), before);
    }
    world.judge("run p --json r --junit r").exits(2);
    for flag in ["--json", "--junit", "--html", "--json"] {
        world.judge(&format!("run p {flag} r")).exits(0);
    }
}

#[test]
fn a_report_replaces_only_a_report_whatever_its_name() {
    let world = World::adding();
    world
        .write("a.sh", "echo 3")
        .write("p/problem.toml", "input = 'a b: 1..9'\nreference = 'r.sh'")
        .write("p/r.sh", "echo 3");
    for (command, theirs) in [
        ("run p a.sh --junit", "<?xml version=\"1.0\"?>\n<problem/>"),
        ("run p a.sh --html", "<!DOCTYPE html><h1>Statement</h1>"),
        ("run p a.sh --json", "{\"version\": 3, \"name\": \"mine\"}"),
        ("stress p a.sh --runs 1 --json", "{}"),
    ] {
        for name in ["problem.xml", "statement.html", "package.json"] {
            world
                .write(name, theirs)
                .judge(&format!("{command} {name}"))
                .exits(2)
                .says("not a report");
            assert_eq!(world.read(name), theirs);
        }
        for _ in 0..2 {
            world.judge(&format!("{command} ours")).exits(0);
        }
    }
}

#[test]
fn slips_in_settings_are_errors_that_say_where() {
    let world = World::adding();
    world.write("a.sh", "echo 3");
    let subtasks = "[[subtask]]\nname = 'a'\npoints = 1\ncases = '1'\n".repeat(1001);
    for (settings, cause) in [
        ("[compare]\nfloat_tolerance = 1e6".to_owned(), "line 2: a tolerance is"),
        (format!("{} = 1", "k".repeat(5 << 20)), "larger than 4 MiB"),
        (format!("{} = 1", "k".repeat(1 << 20)), "unknown key"),
        (subtasks, "at most 1000 subtasks"),
    ] {
        assert!(
            world
                .write("p/problem.toml", settings)
                .judge("run p a.sh")
                .exits(2)
                .says(cause)
                .stderr
                .len()
                < 1000
        );
    }
    world.judge("compare a.sh a.sh --float-tolerance 1e6").exits(2);
    world
        .config("[languages.shell]\nrun = ''")
        .judge("run p a.sh")
        .exits(2)
        .says("config.toml, line 2: this command is empty");
}

#[test]
fn a_folders_entry_is_evident_or_refused() {
    let world = World::adding();
    world
        .write("s/add.sh", "add() { echo 3; }")
        .write("s/solve.sh", ". ${0%/*}/add.sh; add")
        .expect("p s", Ac);
    world
        .write("s/other.sh", "echo 4")
        .judge("run p s")
        .exits(2)
        .says("s/add.sh, s/other.sh, s/solve.sh");
}
