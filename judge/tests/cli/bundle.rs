//! `bundle`.

use judge::model::Verdict::Ac;

use crate::world::{World, installed};

/// The bundle must solve [`World::adding`] where nothing else of the program is.
fn bundled(world: &World, source: &str) -> String {
    let text = world.judge(&format!("bundle {source}")).exits(0).stdout.clone();
    World::adding().write(source, &text).expect(&format!("p {source}"), Ac);
    text
}

#[test]
fn headers_come_once_from_beside_the_source_and_from_include_folders() {
    if !installed("g++") {
        return;
    }
    let world = World::new();
    world.config(&format!("include = [{:?}]", world.outside("library")));
    world.write("../library/lib/all", "#include <lib/sum.hpp>\n#include \"base.hpp\"\n");
    world.write(
        "../library/lib/base.hpp",
        "// A guard.\n#ifndef BASE\n#define BASE 1\nstruct Base {};\n#endif // BASE\n",
    );
    world.write(
        "../library/lib/sum.hpp",
        "\u{FEFF}#pragma once\r\n#include \"lib/base.hpp\"\r\n#include <lib/sum.hpp>\r\nint sum;",
    );
    world.write("term.inc", "sum += next();\n").write("unused.h", "#error unused\n").write(
        "main.cpp",
        r#"#include <cstdio>
        #include <lib/all> /* A comment
        #include "unused.h"
        that goes on. */
        #  include "lib/sum.hpp"
        const char *text = R"x()"
        #include "unused.h"
        )x", *start = "/*";
        int next() { int n = 1'0; scanf("%d", &n); return n; }
        int main() {
        #include "term.inc"
        #include "term.inc"
            printf("%d\n", sum);
        }"#,
    );
    let text = bundled(&world, "main.cpp");
    for (part, times) in
        [("struct Base", 1), ("int sum", 1), ("#error", 0), ("pragma", 0), ("\r", 0)]
    {
        assert_eq!(text.matches(part).count(), times, "{part} in {text}");
    }
}

#[test]
fn a_header_that_came_under_a_condition_comes_again_but_counts_once() {
    let world = World::new();
    world.write("add.h", "#pragma once\nint add(int a, int b) { return a + b; }\n");
    world.write("debug.h", "#ifndef DEBUG_H\n#define DEBUG_H\n#include \"add.h\"\n#endif\n");
    world.c(
        "main.c",
        r#"#ifdef LOCAL
        #include "debug.h"
        #elif 0
        #include "absent.h"
        #endif
        #include "add.h"
;;      int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b));"#,
    );
    let text = bundled(&world, "main.c");
    World::adding().write("local.c", format!("#define LOCAL\n{text}")).expect("p local.c", Ac);
}

#[test]
fn rust_modules_come_from_wherever_rustc_finds_them() {
    let world = World::new();
    world.write(
        "main.rs",
        r##"/* /* nested */ mod unused; */
        const TEXT: (char, &str) = ('"', r#"" mod unused; {"#);
        mod a;
        #[path = "other/io.rs"]
        pub mod input;
        #[cfg(any())]
        mod absent;
        include!("items.rs");
        fn main() { println!("{}", a::inner::b::sum(&input::numbers()) * include!("one.rs") + ZERO); }"##,
    );
    world
        .write("unused.rs", "not Rust")
        .write("one.rs", "2 - 1")
        .write("items.rs", "const ZERO: i32 = 0;");
    world.write("a.rs", "\u{FEFF}//! Docs.\r\npub mod inner { pub mod b; } // end");
    world.write("a/inner/b/mod.rs", "pub fn sum<'a>(all: &'a [i32]) -> i32 { all.iter().sum() }");
    world.write("other/io.rs", "mod read;\npub use read::numbers;").write(
        "other/read.rs",
        "pub fn numbers() -> Vec<i32> {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            text.split_whitespace().map(|it| it.parse().unwrap()).collect()
        }",
    );
    assert!(!bundled(&world, "main.rs").contains("not Rust"));
}

#[test]
fn a_bundle_that_still_needs_a_file_fails() {
    let world = World::new();
    world.config(&format!("include = [{:?}]", world.outside("library")));
    world.write("../library/a.h", "").c("by_macro.c", "#define A <a.h>\n#include A\n;;");
    world.judge("bundle by_macro.c").exits(1).says("does not compile by itself").says("bundle.c:");
    world.write("../far.h", "").c("far.c", "#include \"../far.h\"\n;;");
    world.judge("bundle far.c").exits(1).says("far.h was not inlined");
}

#[test]
fn what_cannot_be_bundled_is_named() {
    let world = World::new();
    world
        .write("a.py", "")
        .write("loop.c", "#include \"loop.h\"")
        .write("loop.h", "#include \"loop.h\"");
    world.write("big.c", "#include \"big.h\"\n".repeat(20)).write("big.h", " ".repeat(1 << 20));
    for (source, cause) in [
        ("a.py", "a.py is not C, C++ or Rust"),
        ("absent.c", "there is no solution absent.c"),
        (".", ". is a folder"),
        ("loop.c", "loop.h includes itself"),
        ("big.c", "the bundle passes 16 MiB"),
    ] {
        world.judge(&format!("bundle {source}")).exits(2).says(cause);
    }
}
