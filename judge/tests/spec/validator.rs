//! The C++ validator agrees with our own validation, on valid inputs and on near misses.

use std::{fs, path::Path, process::Command};

use judge::spec::Spec;
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

use crate::examples::ALL;

const INPUTS: usize = 20;
const MISSES_OF_EACH: usize = 8;

/// Forms that the examples lack, and ranges so tight that a small change meets each rule.
const MORE: [&str; 21] = [
    "p: 0..99 prime\nq: 10^18..10^18+99 prime\nx: -4..9 power of 2",
    "repeat 4:\n  x: 1..2, y: 1..3 unique per x",
    "A B C D E: -1..1\na[A]: 0..1\ng[B][1]: 0..1\ns[C..1]: \"a\"\nu v: graph(D, 0)\nrepeat E:\n  1",
    "u v: graph(3, 3) acyclic",
    "x: 1..2\na[2]: 0..1\na[1] = 0\na[x] = x - 1",
    "x y: -10^36..10^36\nz: min(x, y)/7..max(x, 2)^1",
    "N: -2..3\nx: 0..6/N\ny: 0..2^N\na[N]: 0..10^18*10^18/N",
    "int 값: 1..3 # ends in \\\n\"a\\b??/\", \"é\" w: \"-a\" | \"b%\" \"*/\"",
    "x: -0.5..0.50 \"%\"\na[2]: 0..1.5\na[2] = 2.5",
    "N: 0..3\ng[N][N]: \"ab\" symmetric\ng[i][i] = \"a\"",
    "N: 0..3, s[0..2]: \"ab\" distinct\ng[2][N]: \"a \"",
    "N: 1..4\na[3]: 1..3 odd\na[N] = 4",
    "N: 3..4, M: 0..6\nu v: graph(N, M) acyclic connected",
    "N: 3..4, M: 0..6\nu v: graph(N, M)",
    "N: 3..4, M: 0..6\nu v: graph(N, M) directed",
    "repeat 2..3 until end as i:\n  x: 0..i total <= 3, s[1..3]: \"a\" total <= 5",
    "repeat 2:\n  N: 1..2, M: 1..3 total N*M <= 5\n  w[N][1..2]: \"ab\" unique, k: |w|..2",
    "a[3]: 0..3 sum <= 4\nb[2][2]: 0..3 sorted\nc[3]: -1..3 < a\nd[3]: 0..3 >= a",
    "a[2]: 0..4 with some odd\nb[2]: 0..4 with some 3..4\nx: 1..3 unique",
    "N: 1..4\np[N]: parents root 0\nq[N]: parents from 0 root -2",
    "n[1..3]: digits\nw[3]: 1 | 2 | 5 with 1..2 of 5\nx: 7..120 padded 3",
];

/// Prints the exit status of one validator on each of the files.
const MAIN: &str = r#"
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
    for (int i = 2, status; i < argc; i++) {
        if (fork() == 0) {
            alarm(10);
            return freopen(argv[i], "r", stdin) ? validators[atoi(argv[1])](1, argv) : 1;
        }
        wait(&status);
        dprintf(1, "%c", WEXITSTATUS(status));
    }
}"#;

/// One program that holds each validator in a namespace, since compiling them apart takes much longer.
fn compile(folder: &Path, specs: &[Spec]) {
    let (mut text, mut mains) = (String::new(), String::new());
    for (index, spec) in specs.iter().enumerate() {
        let validator = spec.cpp_validator(&[], [42, 43]);
        let includes = validator.lines().filter(|line| line.starts_with("#include"));
        text.extend(includes.map(|line| format!("{line}\n")));
        text += &format!("namespace v{index} {{\n{validator}}}\n");
        mains += &format!("v{index}::main, ");
    }
    text += &format!("int (*validators[])(int, char **) = {{{mains}}};{MAIN}");
    fs::write(folder.join("all.cpp"), text).unwrap();
    let flags = "-std=c++11 -Wall -Werror -Wno-comment -D_GLIBCXX_ASSERTIONS all.cpp -o all";
    let output = Command::new("c++").args(flags.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Changes one token, one line or one byte.
fn near_miss(input: &str, rng: &mut TestRng) -> String {
    let mut below = |count: usize| rng.next_u32() as usize % count.max(1);
    let unit = below(8);
    let mut parts: Vec<String> = match unit {
        0 => input.split_inclusive('\n').map(Into::into).collect(),
        1 | 2 => input.chars().map(Into::into).collect(),
        _ => {
            let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-' || *byte > 127;
            let runs = input.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
            runs.map(|it| String::from_utf8_lossy(it).into()).collect()
        }
    };
    parts.push(String::new());
    let places = (0..parts.len()).filter(|&at| unit < 3 || parts[at].parse::<i128>().is_ok());
    let places: Vec<_> = places.collect();
    let mut place = || places.get(below(places.len())).copied().unwrap_or_default();
    let (at, other) = (place(), place());
    let strays = [" ", "\n", "\r", "0", "-", "+", ".", ".0", "a", "\0", &"9".repeat(45)];
    match (below(6), parts[at].parse::<i128>()) {
        (0, _) => parts.swap(at, other),
        (1, _) => parts[at] = parts[other].clone(),
        (2..=4, Ok(number)) => parts[at] = (number + [-2, -1, 1, 2][below(4)]).to_string(),
        (2, _) => parts[at].clear(),
        (3, _) => parts[at] = parts[at].repeat(2),
        _ => parts.insert(at + below(2), strays[below(strays.len())].to_owned()),
    }
    parts.concat()
}

#[test]
fn the_validator_agrees_with_the_spec() {
    let texts = ALL.iter().map(|it| it.1).chain(MORE);
    let parse = |text| Spec::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let specs: Vec<_> = texts.map(parse).collect();
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), &specs);

    let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for (index, spec) in specs.iter().enumerate() {
        let mut inputs = Vec::new();
        // The first rounds of a stress test are tiny.
        let drawn = (0..).map(|seed| spec.stress_input(seed, seed % 8, &[]).unwrap());
        for valid in drawn.take(INPUTS).map(|it| String::from_utf8(it).unwrap()) {
            inputs.extend((0..MISSES_OF_EACH).map(|_| near_miss(&valid, &mut rng)));
            inputs.push(valid);
        }
        let mut command = Command::new(folder.path().join("all"));
        command.arg(index.to_string());
        for (number, input) in inputs.iter().enumerate() {
            let file = folder.path().join(format!("{index}-{number}"));
            fs::write(&file, input).unwrap();
            command.arg(file);
        }
        let statuses = command.output().unwrap().stdout;
        assert!(statuses.len() == inputs.len() && statuses.contains(&43), "{}", spec.text());
        for (input, status) in inputs.iter().zip(statuses) {
            let ours = spec.validate(input.as_bytes());
            let wanted = if ours.is_ok() { 42 } else { 43 };
            assert_eq!(status, wanted, "{}\n{input:?}: {ours:?}", spec.text());
        }
    }
}
