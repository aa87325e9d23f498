//! A precompiled header never changes what a program means, and is made only where it pays.

use judge::model::Verdict::*;

use crate::world::{World, eventually, installed};

/// `-H` makes the compiler list what it reads, with `!` before a precompiled header.
fn world() -> Option<World> {
    let world = installed("g++").then(World::adding)?;
    world.config("[languages.cpp]\nflags = '-O1 -std=gnu++11 -H'");
    Some(world)
}

/// The finished ones.
fn headers(world: &World) -> usize {
    let is_header = |entry: &std::fs::DirEntry| {
        ["manifest", "data/pragmas.h"].iter().all(|it| entry.path().join(it).exists())
    };
    std::fs::read_dir(world.outside("cache/store-1")).unwrap().flatten().filter(is_header).count()
}

fn compile_error(world: &World, file: &str, source: &str) -> String {
    world.write(file, source).results(&format!("run p {file}")).0.results.remove(0).message
}

#[test]
fn an_opening_that_comes_again_is_precompiled_and_keeps_its_meaning() {
    let Some(world) = world() else { return };
    world.write("lib/own.h", "#pragma once\n#pragma pack(1)\n#include <cassert>\ninline void check(bool it) { assert(it); }\n");
    let opening = "#define _GLIBCXX_ASSERTIONS\n\n#define BAD oops\n#include <vector>\n#include \"lib/own.h\"\n";
    let program = |body: &str| {
        format!(
            "{opening}struct S {{ char a; int b; }};\n#include \"lib/own.h\"\n#include <cstdio>\nint main() {{ {body} printf(\"%d\", int(sizeof(S)) - 2); }}"
        )
    };
    for body in ["", ";"] {
        world.write("a.cpp", program(body)).expect("p a.cpp", Ac);
    }
    assert!(eventually(|| headers(&world) == 1));

    let message = compile_error(&world, "b.cpp", &format!("// Another file.\n{}", program("BAD;")));
    assert!(
        message.starts_with('!') && message.contains("b.cpp:4:") && message.contains("b.cpp:10:"),
        "{message}"
    );
    world.write("b.cpp", program(";;")).expect("p b.cpp", Ac);
    world
        .write("c.cpp", program("std::vector<int> v(1); v.reserve(9); v[5] = 1;"))
        .expect("p c.cpp", Re);
    world.write("d.cpp", program("check(false);")).judge("run p d.cpp").says(" lib/own.h:4:");

    world.write("lib/own.h", "").expect("p a.cpp", Wa);
    let other = compile_error(&world, "a.cpp", &format!("#define NDEBUG\n{}", program("oops;")));
    assert!(!other.starts_with('!'), "{other}");
}

#[test]
fn a_header_is_made_at_once_for_many_sources_and_never_for_one() {
    let Some(world) = world() else { return };
    let mut files = String::new();
    for number in 0..8 {
        let own = if number < 3 { format!("#define OWN {number}\n") } else { String::new() };
        world.write(
            &format!("s{number}.cpp"),
            format!("{own}#include <cstdio>\nint main() {{ printf(\"3\"); }} // {number}"),
        );
        files += &format!("s{number}.cpp ");
    }
    world.judge(&format!("run p {files} -j 1")).exits(0);
    assert_eq!(headers(&world), 1);
}
