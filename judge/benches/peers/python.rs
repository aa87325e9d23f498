//! Python solutions, checkers, generators and brute forces.

use std::{path::Path, thread};

use anyhow::Result;

use crate::{
    contender::{Contender, Invocation, write},
    loops::{SUM, compile},
};

const CASES: usize = 200;
const ROUNDS: usize = 300;
const SUM_IN_PYTHON: &str = include_str!("programs/sum.py");

pub fn cpython(folder: &Path) -> Result<Vec<Contender>> {
    tiny(folder, "main.py", "-c 'python3 main.py'")
}

pub fn pypy(folder: &Path) -> Result<Vec<Contender>> {
    tiny(folder, "main.py --language pypy", "-c 'pypy3 main.py'")
}

pub fn checker(folder: &Path) -> Result<Vec<Contender>> {
    compile(folder, "main", SUM)?;
    write(folder, "own/checker.py", include_str!("programs/checker.py"))?;
    write(folder, "own/problem.toml", "[checker]\nprogram = 'checker.py'")?;
    tiny(folder, "main.cpp", "-c ./main --judge-command 'python3 own/checker.py'")
}

fn tiny(folder: &Path, solution: &str, oj_flags: &str) -> Result<Vec<Contender>> {
    write(folder, "main.py", SUM_IN_PYTHON)?;
    for case in 0..CASES {
        write(folder, &format!("own/tests/{case}.in"), format!("{case} 7\n"))?;
        write(folder, &format!("own/tests/{case}.out"), format!("{}\n", case + 7))?;
    }
    let (judge, passed) = (format!("judge run own {solution}"), format!("{CASES} cases"));
    let oj = format!("oj test -d own/tests -j {} {oj_flags}", thread::available_parallelism()?);
    let oj = Invocation::new(folder, &oj, 1, &format!("test success: {passed}"));
    let judge = Contender::judge(Invocation::new(folder, &judge, 1, &format!("{passed} passed")));
    Ok([judge].into_iter().chain(Contender::peer("oj", "oj", oj)).collect())
}

pub fn stress(folder: &Path) -> Result<Vec<Contender>> {
    compile(folder, "main", SUM)?;
    write(folder, "own/tests/1.in", "1 2\n")?;
    write(folder, "slow.py", SUM_IN_PYTHON)?;
    write(folder, "generator.py", include_str!("programs/generator.py"))?;
    let judge = format!(
        "judge stress own main.cpp --reference slow.py --generator generator.py --runs {ROUNDS}"
    );
    let oj = format!(
        "oj generate-input --hack-actual ./main --hack-expected 'python3 slow.py' -j {} 'python3 generator.py'",
        thread::available_parallelism()?
    );
    let oj = Invocation { endless: true, ..Invocation::new(folder, &oj, ROUNDS, "hack...") };
    let judge =
        Contender::judge(Invocation::new(folder, &judge, 1, &format!("{ROUNDS} rounds compared")));
    Ok([judge].into_iter().chain(Contender::peer("oj", "oj", oj)).collect())
}

pub fn brute_force(folder: &Path) -> Result<Vec<Contender>> {
    write(folder, "own/problem.toml", "input = '''\nN: 1..100000\na[N]: -1000..1000\n'''")?;
    write(folder, "main.cpp", include_str!("programs/best_run.cpp"))?;
    write(folder, "slow.py", include_str!("programs/best_run.py"))?;
    let line = "judge stress own main.cpp --reference slow.py --runs 2000 --seed 1";
    Ok(vec![Contender::judge(Invocation::new(folder, line, 1, "No counterexample after 2000"))])
}
