//! The contestant's workloads, in C++: editing, stress testing and an interactive problem.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::{
    batch::bapctools,
    contender::{Contender, Invocation, Role, set_up, write},
    floor,
};

const GXX: &str = "g++ -O2 -std=gnu++20";
pub const SUM: &str = include_str!("programs/sum.cpp");
const ROUNDS: usize = 2000;

pub fn edit_sum(folder: &Path) -> Result<Vec<Contender>> {
    edit(folder, SUM.replace("iostream", "bits/stdc++.h"))
}

pub fn edit_with_pragma(folder: &Path) -> Result<Vec<Contender>> {
    edit(
        folder,
        format!("#pragma GCC optimize(\"O3\")\n{}", SUM.replace("iostream", "bits/stdc++.h")),
    )
}

pub fn edit_with_headers(folder: &Path) -> Result<Vec<Contender>> {
    let headers = ["algorithm", "map", "queue", "string", "vector"];
    edit(folder, headers.map(|it| format!("#include <{it}>\n")).concat() + SUM)
}

pub fn edit_paths(folder: &Path) -> Result<Vec<Contender>> {
    edit(folder, include_str!("programs/paths.cpp").to_owned())
}

/// The case suits both programs: 3 + 2 is also the length of its path.
fn edit(folder: &Path, source: String) -> Result<Vec<Contender>> {
    for case in 0..3 {
        write(
            folder,
            &format!("own/tests/{case}.in"),
            format!("3 2\n1 2 {case}\n2 3 {}\n", 5 - case),
        )?;
        write(folder, &format!("own/tests/{case}.out"), "5\n")?;
    }
    let (opening, rest) = source.split_once("\n\n").unwrap_or_default();
    write(folder, "opening.h", opening)?;
    write(folder, "rest.cpp", rest)?;
    set_up(folder, &format!("{GXX} -x c++-header opening.h"))?;
    let floor = format!("{GXX} -include opening.h -static -fuse-ld=gold rest.cpp");
    let floor = Invocation::new(folder, &floor, 0, "");
    let home = folder.to_owned();
    let save = move || {
        let source = format!("{source}// {:?}\n", Instant::now());
        ["main.cpp", "package/submissions/accepted/main.cpp"]
            .into_iter()
            .try_for_each(|path| write(&home, path, &source))
    };
    let judge = Invocation::new(folder, "judge run own main.cpp", 1, "3 cases passed");
    for _ in 0..2 {
        save()?;
        judge.run()?;
    }
    wait_for_headers(folder)?;

    let oj = format!("sh -c '{GXX} main.cpp && oj test -d own/tests'");
    let contenders = [
        Some(Contender::judge(judge)),
        Contender::peer(
            "g++ alone",
            "g++",
            Invocation::new(folder, &format!("{GXX} main.cpp"), 0, ""),
        ),
        Contender::peer(
            "g++ and oj",
            "oj",
            Invocation::new(folder, &oj, 1, "test success: 3 cases"),
        ),
        Contender::peer("BAPCtools", "bt", bapctools(folder, 3)?),
        Contender::peer("floor", "ld.gold", floor).map(|it| it.named("floor", Role::Floor)),
    ];
    Ok(contenders.into_iter().flatten().map(|contender| contender.after(save.clone())).collect())
}

/// Precompiled headers are made in the background.
pub fn wait_for_headers(folder: &Path) -> Result<()> {
    let began = Instant::now();
    loop {
        thread::sleep(Duration::from_millis(500));
        let files = walkdir::WalkDir::new(folder.join(".cache")).into_iter().flatten();
        let headers = files.filter(|file| file.path().ends_with("data/pragmas.h"));
        let are_made: Vec<_> = headers
            .map(|it| it.path().parent().is_some_and(|it| it.with_file_name("manifest").exists()))
            .collect();
        if !are_made.is_empty() && !are_made.contains(&false) {
            return Ok(());
        }
        ensure!(began.elapsed() < Duration::from_secs(120), "no precompiled header was made");
    }
}

pub fn stress_by_generator(folder: &Path) -> Result<Vec<Contender>> {
    let mut contenders =
        stress(folder, "--generator generator.cpp", &["generator", "reference", "main"])?;
    let oj = |name, jobs: &str| {
        let line = format!(
            "oj generate-input --hack-actual ./main --hack-expected ./reference {jobs} ./generator"
        );
        Contender::peer(
            name,
            "oj",
            Invocation { endless: true, ..Invocation::new(folder, &line, ROUNDS, "hack...") },
        )
    };
    let all_cores = format!("-j {}", thread::available_parallelism()?);
    contenders.splice(1..1, oj("oj", &all_cores).into_iter().chain(oj("oj without -j", "")));
    Ok(contenders)
}

pub fn stress_by_spec(folder: &Path) -> Result<Vec<Contender>> {
    write(folder, "own/problem.toml", "input = 'a b: 1..10^9'")?;
    stress(folder, "", &["reference", "main"])
}

fn stress(folder: &Path, flags: &str, each_round: &'static [&str]) -> Result<Vec<Contender>> {
    write(folder, "own/tests/1.in", "1 2\n")?;
    for (name, source) in
        [("main", SUM), ("reference", SUM), ("generator", include_str!("programs/generator.cpp"))]
    {
        compile(folder, name, source)?;
    }
    let line =
        format!("judge stress own main.cpp --reference reference.cpp --runs {ROUNDS} {flags}");
    let home = folder.to_owned();
    let round = move |_| {
        each_round.iter().try_for_each(|name| {
            floor::spawn_and_wait(&home.join(name), &[], &home.join("own/tests/1.in"))
        })
    };
    Ok(vec![
        Contender::judge(Invocation::new(
            folder,
            &line,
            1,
            &format!("No counterexample after {ROUNDS} rounds"),
        )),
        Contender::floor(move || floor::on_all_cores(ROUNDS, &round)),
    ])
}

pub fn interactive(folder: &Path) -> Result<Vec<Contender>> {
    write(folder, "own/tests/1.in", "100000\n")?;
    write(
        folder,
        "own/problem.toml",
        "time_limit = '10s'\n[interactor]\nprogram = 'interactor.cpp'",
    )?;
    compile(folder, "main", include_str!("programs/echo.cpp"))?;
    compile(folder, "own/interactor", include_str!("programs/interactor.cpp"))?;
    let home = folder.to_owned();
    let pipes = Contender::floor(move || {
        floor::converse(
            &home.join("main"),
            &home.join("own/interactor"),
            &home.join("own/tests/1.in"),
        )
    });
    Ok(vec![
        Contender::judge(Invocation::new(folder, "judge run own main.cpp", 1, "1 case passed")),
        pipes.named("bare pipes", Role::Floor),
    ])
}

pub fn compile(folder: &Path, name: &str, source: &str) -> Result<()> {
    write(folder, &format!("{name}.cpp"), source)?;
    set_up(folder, &format!("{GXX} -static {name}.cpp -o {name}"))
}
