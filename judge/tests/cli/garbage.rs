//! What counts against the memory limit is what a program keeps, not the garbage that it makes.

use judge::model::Verdict::*;

use crate::world::{World, installed};

const LIMIT_MIB: u32 = 200;

/// `source` keeps `BLOCKS` blocks of 64 KiB, and then replaces them one by one, `ROUNDS` times in all.
fn keeps_some_and_not_more(tool: &str, file: &str, runtime_mib: u32, source: &str) {
    if !installed(tool) {
        return;
    }
    let world = World::new();
    let [within, beyond] = [(LIMIT_MIB - runtime_mib) * 6 / 10, LIMIT_MIB * 12 / 10]
        .map(|mib| format!("{}\n", mib * 16));
    world.case("p", "within", &within, &within).case("p", "beyond", &beyond, &beyond);
    world.write(file, source.replace("ROUNDS", &(LIMIT_MIB * 16 * 3).to_string()));
    for (case, verdict) in [("within", Ac), ("beyond", Mle)] {
        world.expect(&format!("p {file} -t 60s -m {LIMIT_MIB}MiB --case {case}"), verdict);
    }
}

#[test]
fn cpp() {
    let source = "#include <cstdio>\n#include <vector>\nint main() { int n; scanf(\"%d\", &n); std::vector<std::vector<char>> kept(n);
        for (int i = 0; i < ROUNDS; i++) kept[i % n] = std::vector<char>(65536, 1); printf(\"%zu\\n\", kept.size()); }";
    keeps_some_and_not_more("g++", "a.cpp", 0, source);
}

#[test]
fn java() {
    let source = "class A { public static void main(String[] x) { int n = new java.util.Scanner(System.in).nextInt(); byte[][] kept = new byte[n][];
        for (int i = 0; i < ROUNDS; i++) kept[i % n] = new byte[65536]; System.out.println(kept.length); } }";
    keeps_some_and_not_more("javac", "A.java", 30, source);
}

#[test]
fn kotlin() {
    let source = "fun main() { val n = readLine()!!.toInt(); val kept = arrayOfNulls<ByteArray>(n)
        for (i in 0 until ROUNDS) kept[i % n] = ByteArray(65536); println(kept.size) }";
    keeps_some_and_not_more("kotlinc", "a.kt", 30, source);
}

#[test]
fn go() {
    let source = "package main\nvar kept [][]byte\nfunc main() { var b [9]byte; n := 0; size, _ := os.Stdin.Read(b[:]); for _, c := range b[:size-1] { n = n*10 + int(c-48) }
        kept = make([][]byte, n); for i := 0; i < ROUNDS; i++ { block := make([]byte, 65536); for j := 0; j < 65536; j += 512 { block[j] = 1 }; kept[i%n] = block }
        os.Stdout.Write(b[:size]) }";
    keeps_some_and_not_more("go", "a.go", 0, &source.replacen('\n', "\nimport \"os\"\n", 1));
}

const PYTHON: &str = "n = int(input())\nkept = [0] * n\nfor i in range(ROUNDS): kept[i % n] = [i] * 8192\nprint(len(kept))";

#[test]
fn python() {
    keeps_some_and_not_more("python3", "a.py", 10, PYTHON);
}

#[test]
fn pypy() {
    keeps_some_and_not_more("pypy3", "a.pypy", 55, PYTHON);
}

#[test]
fn javascript() {
    // Typed arrays lie outside the heap, where Node.js collects only after each 64 MiB.
    for (block, runtime_mib) in
        [("new Array(8192).fill(i + 0.5)", 44), ("new Uint8Array(65536).fill(1)", 44 + 64)]
    {
        let source = format!(
            "const n = +require('fs').readFileSync(0, 'utf8'), kept = []; for (let i = 0; i < ROUNDS; i++) kept[i % n] = {block}; console.log(kept.length);"
        );
        keeps_some_and_not_more("node", "a.js", runtime_mib, &source);
    }
}

#[test]
fn a_heap_that_fits_the_limit_is_not_refused_to_leave_room_for_garbage() {
    if installed("pypy3") {
        let world = World::adding();
        world.write("a.pypy", "kept = [[i] * 8192 for i in range(16 * 500)]\nprint(3)");
        world.expect("p a.pypy -t 60s -m 584MiB", Ac);
    }
}
