//! The first command on problems that the cache has not seen.

use std::{fs, path::Path, thread};

use anyhow::Result;

use crate::{
    contender::{Contender, Invocation, set_up, write},
    loops::{SUM, wait_for_headers},
};

const IN_C: &str = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
const VALIDATOR: &str =
    "import re, sys\nsys.exit(42 if re.fullmatch(r'\\d+ \\d+\\n', sys.stdin.read()) else 43)\n";

/// Three problems, each with 20 cases and 7 submissions, and an empty cache.
pub fn verify(folder: &Path) -> Result<Vec<Contender>> {
    let (all, python) = (SUM.replace("iostream", "bits/stdc++.h"), include_str!("programs/sum.py"));
    let submissions = [
        ("accepted/a.c", IN_C.to_owned()),
        ("accepted/b.cpp", SUM.to_owned()),
        ("accepted/c.cpp", all.clone()),
        ("accepted/d.py", python.to_owned()),
        ("accepted/e.py", format!("import collections\n{python}")),
        ("wrong_answer/f.cpp", all.replace("a + b", "a - b")),
        ("wrong_answer/g.py", python.replace("sum", "max")),
    ];
    for problem in ["a", "b", "c"] {
        let write = |path: &str, content: &str| {
            write(folder, &format!("contest/{problem}/{path}"), content)
        };
        write("problem.yaml", "name: A\nuuid: 00000000-0000-4000-8000-000000000000")?;
        write("problem_statement/problem.en.tex", "\\problemname{A}")?;
        write("input_validators/validate.py", &format!("#!/usr/bin/env python3\n{VALIDATOR}"))?;
        for case in 0..20 {
            let group = if case == 0 { "sample" } else { "secret" };
            write(&format!("data/{group}/{case:02}.in"), &format!("{} 7\n", case + 1))?;
            write(&format!("data/{group}/{case:02}.ans"), &format!("{}\n", case + 8))?;
        }
        for (name, source) in &submissions {
            let comment = if name.ends_with(".py") { "#" } else { "//" };
            write(&format!("submissions/{name}"), &format!("{source}{comment} {problem}\n"))?;
        }
    }
    let cache = folder.join(".cache");
    let judge = Contender::judge(Invocation::new(folder, "judge verify contest", 1, "21 of 21"));
    let line = format!(
        "verifyproblem contest/a contest/b contest/c -j {} -p data validators submissions",
        thread::available_parallelism()?
    );
    let peer = Contender::peer(
        "problemtools",
        "verifyproblem",
        Invocation::new(folder, &line, 3, "tested: 0 errors"),
    );
    let empty_cache = move || {
        // A header that is still being made may get in the way.
        while cache.exists() {
            let _ = fs::remove_dir_all(&cache);
        }
        Ok(())
    };
    Ok([judge.after(empty_cache)].into_iter().chain(peer).collect())
}

/// A new problem each time, whose generator and validator share a large header with the last one's.
pub fn stress(folder: &Path) -> Result<Vec<Contender>> {
    let (home, mut edits) = (folder.to_owned(), 0..);
    let mut renew = move || {
        let edit = format!("// {:?}\n", edits.next());
        let sources = [
            ("own/generator.cpp", include_str!("programs/generator.cpp")),
            ("own/validator.cpp", "int main() { return !readPair(std::cin); }\n"),
        ];
        for (path, source) in sources {
            write(&home, path, format!("#include \"testlib.h\"\n{source}{edit}"))?;
        }
        for path in ["own/correct.cpp", "main.cpp"] {
            write(
                &home,
                path,
                format!("{}{edit}// {path}\n", SUM.replace("iostream", "bits/stdc++.h")),
            )?;
        }
        Ok(())
    };
    write(folder, "own/metadata.yaml", "timeLimitMs: 1000")?;
    write(folder, "own/testlib.h", include_str!("programs/helpers.h"))?;
    renew()?;
    let line = "judge stress own main.cpp --runs 100";
    set_up(folder, line)?;
    wait_for_headers(folder)?;
    let compile = "sh -c 'ls own/*.cpp main.cpp | xargs -P 0 -I F g++ -O2 -std=gnu++20 F -o F.bin && rm own/*.bin'";
    let contenders = [
        Some(
            Contender::judge(Invocation::new(folder, line, 1, "100 rounds compared")).after(renew),
        ),
        Contender::peer("g++ alone", "g++", Invocation::new(folder, compile, 0, "")),
    ];
    Ok(contenders.into_iter().flatten().collect())
}
