//! `listen`, on a loopback port of its own.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use judge::model::Verdict::*;
use serde_json::{Value, json};

use crate::world::{ADD, Background, World, snapshot};

const JSON: &str = "Host: localhost\r\nContent-Type: application/json\r\n";

struct Listening {
    judge: Background,
    port: u16,
}

impl Listening {
    fn new(world: &World, flags: &str) -> Self {
        let mut judge = world.start(&format!("listen --port 0 {flags}"));
        judge.next("127.0.0.1:");
        let port = judge.next(".").trim_end_matches('.').parse().unwrap();
        Self { judge, port }
    }

    /// Returns the reply's status.
    fn send(&self, headers: &str, length: usize, body: &str) -> u16 {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
        write!(stream, "POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}")
            .unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).parse().unwrap()
    }

    fn post(&mut self, problem: &Value, outcome: &str) {
        let body = problem.to_string();
        assert_eq!(
            self.send(&format!("{JSON}Origin: chrome-extension://abc\r\n"), body.len(), &body),
            200
        );
        self.judge.next(outcome);
    }
}

fn problem(name: &str, batch: usize) -> Value {
    json!({
        "name": name, "group": "Codeforces - Round 1", "url": format!("https://example.com/{name}"), "interactive": false,
        "timeLimit": 1500, "memoryLimit": 64, "tests": [{"input": "1 2\n", "output": "3\n"}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "1", "size": batch},
    })
}

#[test]
fn a_posted_problem_is_ready_to_judge_and_is_never_overwritten() {
    let world = World::new();
    let mut listening =
        Listening::new(world.write("template.c", "// mine"), "--dir in --template template.c");
    listening.post(&problem("A. 달팽이", 1), "created");
    assert_eq!(world.read("in/a-달팽이/main.c"), "// mine");
    assert!(world.read("in/a-달팽이/problem.toml").contains("https://example.com/A. 달팽이"));
    let result = &world.c("in/a-달팽이/main.c", ADD).results("run in/a-달팽이").0.results[0];
    assert_eq!(
        (result.verdict, result.time_limit_ms, result.memory_limit_kib),
        (Ac, 1500.0, 64 << 10)
    );

    let before = snapshot(&world.path("in"));
    listening.post(&problem("A. 달팽이", 1), "kept");
    assert_eq!(snapshot(&world.path("in")), before);
    listening.post(&problem("A 달팽이", 1), "a-달팽이-2");
}

#[test]
fn a_contest_gets_a_folder_and_names_are_never_paths() {
    let world = World::new();
    let mut listening = Listening::new(&world, "--dir in");
    let mut hostile = problem("../../B\n\u{1b}[2J'$(x)", 2);
    hostile["group"] = "Codeforces - ../Round 1".into();
    hostile["input"] = json!({"type": "file", "fileName": "../../x"});
    listening.post(&problem("A", 2), "created");
    listening.post(&hostile, "created");
    assert!(world.path("in/round-1/a/main.cpp").exists());
    world.c("a.c", ADD).expect("in/round-1/b-2j-x a.c", Ac);
}

#[test]
fn a_problem_with_a_number_is_named_by_it() {
    let world = World::new();
    let mut listening = Listening::new(&world, "");
    for (title, link, folder) in [
        ("A+B", "www.acmicpc.net/problem/1000", "1000"),
        ("A-B", "www.acmicpc.net/problem/1001", "1001"),
        ("A - Day of Takahashi", "atcoder.jp/contests/abc096/tasks/abc096_a", "abc096/a"),
        ("C - Iroha's Obsession", "atcoder.jp/contests/abc042/tasks/arc058_a", "abc042/c"),
        ("B1. Easy", "codeforces.com/problemset/problem/1000/B1", "cf1000/b1"),
    ] {
        let mut posted = problem(title, 1);
        posted["url"] = format!("https://{link}").into();
        listening.post(&posted, "created");
        listening.post(&posted, "kept");
        assert!(world.path(folder).join("tests/sample-1.in").exists(), "{folder}");
    }
}

#[test]
fn settings_that_no_solution_could_meet_are_left_out() {
    let world = World::new();
    let mut posted = problem("A", 1);
    posted["input"] = json!({"type": "regex", "pattern": "a_.*input[.]txt"});
    posted["output"] = json!({"type": "file", "fileName": "a_output.txt"});
    posted["memoryLimit"] = 1.into();
    Listening::new(&world, "").post(&posted, "created");
    world.write("a.py", "print(3)").expect("a a.py", Ac);
}

#[test]
fn web_pages_and_large_bodies_are_refused() {
    let world = World::new();
    let mut listening = Listening::new(&world, "");
    let body = problem("A", 1).to_string();
    for (headers, status) in [
        (format!("{JSON}Origin: https://example.com\r\n"), 403),
        (format!("{JSON}Origin: null\r\n"), 403),
        (JSON.replace("localhost", "localhost.example.com"), 403),
        (JSON.replace("application/json", "text/plain"), 415),
    ] {
        assert_eq!(listening.send(&headers, body.len(), &body), status);
    }
    assert_eq!(listening.send(JSON, 1 << 40, ""), 413);
    assert_eq!(listening.send(JSON, 2, "[]"), 400);
    assert_eq!(snapshot(&world.path("")), []);
    listening.post(&problem("A", 1), "created");
}

#[test]
fn an_endless_header_is_refused() {
    let world = World::new();
    let listener = Listening::new(&world, "");
    assert_eq!(listener.send(&format!("X-Long: {}\r\n", "x".repeat(1 << 20)), 2, "{}"), 431);
}
