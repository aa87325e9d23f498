//! One solution on many cases. The solution is in Rust, which every peer can judge.

use std::{fs, path::Path, process::Command};

use anyhow::Result;

use crate::{
    contender::{Contender, Invocation, Role, set_up, write},
    floor,
};

const SUM: &str = include_str!("programs/sum.rs");
const CHECKER: &str = include_str!("programs/checker.cpp");

struct Batch {
    solution: &'static str,
    cases: usize,
    comparison: Comparison,
}

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Text,
    Reals,
    Checker,
}

pub fn tiny(folder: &Path) -> Result<Vec<Contender>> {
    let mut contenders =
        Batch { solution: SUM, cases: 1000, comparison: Comparison::Text }.set_up(folder)?;
    let unconfined =
        Invocation::new(folder, "judge run own main.rs --no-sandbox", 1, "1000 cases passed");
    contenders.push(Contender::judge(unconfined).named("judge --no-sandbox", Role::Floor));
    Ok(contenders)
}

pub fn checked(folder: &Path) -> Result<Vec<Contender>> {
    Batch { solution: SUM, cases: 500, comparison: Comparison::Checker }.set_up(folder)
}

pub fn large(folder: &Path) -> Result<Vec<Contender>> {
    Batch { solution: include_str!("programs/table.rs"), cases: 20, comparison: Comparison::Text }
        .set_up(folder)
}

pub fn reals(folder: &Path) -> Result<Vec<Contender>> {
    Batch { solution: include_str!("programs/reals.rs"), cases: 10, comparison: Comparison::Reals }
        .set_up(folder)
}

pub fn again(folder: &Path) -> Result<Vec<Contender>> {
    Batch { solution: SUM, cases: 3, comparison: Comparison::Text }.set_up(folder)
}

pub fn unchanged(folder: &Path) -> Result<Vec<Contender>> {
    Batch { solution: SUM, cases: 1000, comparison: Comparison::Text }.write_cases(folder)?;
    write(folder, "own/submissions/accepted/main.rs", SUM)?;
    write(folder, "own/problem.toml", "input = 'a b: 0..10^9'")?;
    Ok(vec![Contender::judge(Invocation::new(folder, "judge verify own", 1, "1 of 1"))])
}

impl Batch {
    fn set_up(&self, folder: &Path) -> Result<Vec<Contender>> {
        self.write_cases(folder)?;
        let (cases, checks) = (self.cases, self.comparison == Comparison::Checker);
        let (settings, oj_flags) = match self.comparison {
            Comparison::Text => ("", "--ignore-spaces"),
            Comparison::Reals => ("[compare]\nfloat_tolerance = 1e-6", "--error 1e-6"),
            Comparison::Checker => {
                ("[checker]\nprogram = 'checker.cpp'", "--judge-command ./checker")
            }
        };
        write(folder, "own/problem.toml", settings)?;
        let jobs = std::thread::available_parallelism()?;
        let oj = format!("oj test -c ./main -d own/tests -j {jobs} {oj_flags}");

        let home = folder.to_owned();
        let floor = Contender::floor(move || {
            floor::on_all_cores(cases, |case| {
                let [input, answer] =
                    ["in", "out"].map(|side| home.join(format!("own/tests/{case}.{side}")));
                floor::spawn_and_wait(&home.join("main"), &[], &input)?;
                if checks {
                    floor::spawn_and_wait(
                        &home.join("checker"),
                        &[&input, &answer, &answer],
                        &input,
                    )
                } else {
                    Ok(())
                }
            })
        });
        let contenders = [
            Some(Contender::judge(Invocation::new(
                folder,
                "judge run own main.rs",
                1,
                &format!("{cases} cases passed"),
            ))),
            Contender::peer("cargo-compete", "cargo-compete", self.for_cargo_compete(folder)?),
            Contender::peer(
                "oj",
                "oj",
                Invocation::new(folder, &oj, 1, &format!("test success: {cases} cases")),
            ),
            Contender::peer("BAPCtools", "bt", self.for_bapctools(folder)?),
            Some(floor),
        ];
        Ok(contenders.into_iter().flatten().collect())
    }

    /// Given an argument, each program prints the answer file's spelling of its output.
    fn write_cases(&self, folder: &Path) -> Result<()> {
        write(folder, "main.rs", self.solution)?;
        write(folder, "own/checker.cpp", CHECKER)?;
        set_up(
            folder,
            "rustc --edition 2021 -C opt-level=3 -C target-feature=+crt-static -C relocation-model=static main.rs",
        )?;
        set_up(folder, "g++ -O2 -static own/checker.cpp -o checker")?;
        for case in 0..self.cases {
            let input = format!("own/tests/{case}.in");
            write(folder, &input, format!("{} {}\n", case * 7919, 1_000_000 - case))?;
            let answer = Command::new(folder.join("main"))
                .arg("answer")
                .stdin(fs::File::open(folder.join(input))?)
                .output()?;
            write(folder, &format!("own/tests/{case}.out"), answer.stdout)?;
        }
        Ok(())
    }

    fn for_cargo_compete(&self, folder: &Path) -> Result<Invocation> {
        let matching = match self.comparison {
            Comparison::Text => "SplitWhitespace".to_owned(),
            Comparison::Reals => "{Float: {relative_error: 1e-6, absolute_error: 1e-6}}".to_owned(),
            Comparison::Checker => format!(
                "{{Checker: {{cmd: '{}/checker $INPUT $ACTUAL_OUTPUT $EXPECTED_OUTPUT', shell: Bash}}}}",
                folder.display()
            ),
        };
        let cases = "extend: [{type: Text, path: ../own/tests, in: /*.in, out: /*.out}]";
        write(
            folder,
            "compete/a.yml",
            format!("type: Batch\ntimelimit: 10s\nmatch: {matching}\ncases: []\n{cases}"),
        )?;
        write(folder, "compete/compete.toml", "test-suite = '{{ manifest_dir }}/a.yml'")?;
        write(folder, "compete/src/bin/a.rs", self.solution)?;
        let binary = "[package.metadata.cargo-compete.bin]\na = { alias = 'a', problem = 'https://atcoder.jp/contests/a/tasks/a' }";
        write(
            folder,
            "compete/Cargo.toml",
            format!("[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n{binary}"),
        )?;
        Ok(Invocation::new(
            &folder.join("compete"),
            "cargo compete test a --release",
            self.cases,
            "Accepted",
        ))
    }

    fn for_bapctools(&self, folder: &Path) -> Result<Invocation> {
        let flags =
            if self.comparison == Comparison::Reals { "[float_tolerance, '1e-6']" } else { "[]" };
        write(
            folder,
            "package/data/secret/test_group.yaml",
            format!("output_validator_args: {flags}"),
        )?;
        write(folder, "package/submissions/accepted/main.rs", self.solution)?;
        if self.comparison == Comparison::Checker {
            write(folder, "package/output_validator/main.cpp", CHECKER)?;
        }
        bapctools(folder, self.cases)
    }
}

/// Makes `package/` of the cases in `own/`.
pub fn bapctools(folder: &Path, cases: usize) -> Result<Invocation> {
    let settings = "problem_format_version: 2025-09\nname: {en: A}\nuuid: 00000000-0000-4000-8000-000000000000\nlimits: {time_limit: 10.0, output: 64}";
    write(folder, "package/problem.yaml", settings)?;
    write(folder, "package/statement/problem.en.tex", "\\problemname{A}")?;
    fs::create_dir_all(folder.join("package/data/secret"))?;
    for case in 0..cases {
        for (own, theirs) in [("in", "in"), ("out", "ans")] {
            fs::hard_link(
                folder.join(format!("own/tests/{case}.{own}")),
                folder.join(format!("package/data/secret/{case}.{theirs}")),
            )?;
        }
    }
    let line =
        format!("bt run --no-generate --no-bar -v -j {}", std::thread::available_parallelism()?);
    Ok(Invocation::new(&folder.join("package"), &line, cases, "AC"))
}
