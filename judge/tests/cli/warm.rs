//! A warm start never changes a verdict, and lets nothing in or out.

use judge::model::{CaseResult, Verdict::*};

use crate::world::{PLAIN_STARTS, World, installed};

/// Prints whether a module was imported before the program began.
const IS_WARM: &str = "import sys; print('statistics' in sys.modules)\nimport statistics";

/// Each prints 3, or shows in its failure what it saw.
const PROGRAMS: &[&str] = &[
    "print(sum(map(int, open(0).read().split())))",
    "print(sum(map(int, open('/dev/stdin').read().split())))",
    "import sys; sys.stdin.seek(2); print(1 + int(input()))",
    "out = open(1, 'w'); out.write('3')",
    "out = open(1, 'w')\ndef f(): pass\nout.write('3')",
    "out = open(1, 'w')\nmany = [[] for _ in range(50000)]\nout.write('3')",
    "import sys; sys.stdout = open(1, 'w'); print(3)",
    "import sys; print(3); sys.stdout = None",
    "import sys; print(3); sys.stdout.close()",
    "import os; print(3); os.close(1)",
    "import os; print(3); os._exit(0)",
    "import ctypes; ctypes.CDLL(None).puts(b'3')",
    "import atexit; atexit.register(print, 3)",
    "class A:\n def __del__(self): print(3)\na = A()",
    "def g():\n try: yield\n finally: print(3)\nit = g(); next(it)",
    "import threading, time; threading.Thread(target=lambda: time.sleep(.05) or print(3)).start()",
    "import threading, time; threading.Thread(target=time.sleep, args=[50], daemon=True).start(); print(3)",
    "import sys; print(3); sys.exit()",
    "print(3); exit(7)",
    "print(3); raise SystemExit('bye')",
    "def f(): 1 / 0\nprint(3); f()",
    "print(3); raise KeyboardInterrupt",
    "import os; os.abort()",
    "import os; os.kill(os.getpid(), 15)",
    "import os; os.wait()",
    "import os\nif os.fork(): os.wait()\nelse: print(3)",
    "import sys; print(__name__, __spec__, sys.argv[1:], len(sys.path), sys._getframe().f_back)",
    "import os; print(hash('a') % 999, *sorted(os.environ), os.listdir())",
    "import os; print([fd for fd in range(99) if os.path.exists('/proc/self/fd/%d' % fd)])",
    "import resource as r; print(*map(r.getrlimit, [r.RLIMIT_STACK, r.RLIMIT_CPU, r.RLIMIT_FSIZE]))",
    "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nimport sys; print(hasattr(sys, 'pypy_version_info') or f(0))",
    "import sys; sys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1)\nprint(3 + f(10**5))",
    "import os; os.setsid()",
    "import os; os.kill(os.getppid(), 0)",
];

fn outcomes(world: &World, files: &str) -> Vec<String> {
    let describe = |CaseResult { verdict, message, detail, .. }: &CaseResult| {
        format!("{verdict} {message} {detail:?}")
    };
    let results = world.results(&format!("run p {files} -t 20s")).0.results;
    results.iter().map(|it| describe(&it.cases[0])).collect()
}

#[test]
fn programs_end_as_they_do_from_a_plain_start() {
    for (tool, extension) in [("python3", "py"), ("pypy3", "pypy")] {
        if !installed(tool) {
            continue;
        }
        let world = World::adding();
        let programs: Vec<_> = PROGRAMS.iter().chain([&IS_WARM]).collect();
        let mut files = String::new();
        for (number, program) in programs.iter().enumerate() {
            world.write(&format!("s{number}.{extension}"), program);
            files += &format!("s{number}.{extension} ");
        }
        let warm = outcomes(&world, &files);
        let plain = outcomes(world.config(PLAIN_STARTS), &files);
        for ((program, warm), plain) in programs.iter().zip(warm).zip(plain) {
            assert_eq!(warm == plain, **program != IS_WARM, "{program}\n{warm}\n{plain}");
        }
    }
}

#[test]
fn a_fork_gets_nothing_from_its_parent_or_an_earlier_case() {
    if !installed("python3") {
        return;
    }
    let world = World::new();
    for name in ["1", "2", "3"] {
        world.case("p", name, "", "3");
    }
    let answer = world.path("p/tests/1.out");
    let program = format!(
        "import os, math
assert not os.listdir() and not hasattr(math, 'seen')
math.seen = open('left', 'w')
for path in {answer:?}, *('/proc/%d/%s' % (os.getppid(), it) for it in ['mem', 'maps', 'fd/9']):
    try: open(path)
    except OSError: continue
    print(path)
print(3)"
    );
    world.write("a.py", program).expect("p a.py -j 1", Ac);

    world.write("a.py", "import random; print(random.getrandbits(64))");
    let cases = &world.results("run p a.py -j 1").0.results[0].cases;
    assert!(cases[0].message != cases[1].message && cases[1].message != cases[2].message);
}

#[test]
fn time_and_memory_include_the_interpreter_and_a_result_near_a_limit_is_plain() {
    if !installed("python3") {
        return;
    }
    let world = World::new();
    world.case("p", "1", "", "True").write("a.py", IS_WARM);
    let run = |limit: &str| world.results(&format!("run p a.py {limit}")).0.results.remove(0);
    let warm = run("");
    assert_eq!(warm.verdict, Ac);
    let kib = warm.cases[0].memory_kib;
    assert_eq!(run(&format!("-m {}KiB", kib * 23 / 20)).verdict, Wa);
    world.config(PLAIN_STARTS);
    assert!(run("").cases[0].memory_kib.abs_diff(kib) < kib / 5);

    // Its own clock starts at the fork.
    let world = World::adding();
    world.write("a.py", "import time, statistics; print(time.process_time() * 1000)");
    let case = world.expect("p a.py", Wa);
    let own: f64 = case.message.rsplit('"').nth(1).unwrap().parse().unwrap();
    assert!(case.cpu_ms > own + 2.0, "{} {own}", case.cpu_ms);
}

#[test]
fn what_cannot_start_warm_starts_plain() {
    if !installed("python3") {
        return;
    }
    let world = World::adding();
    world.write("own/fractions.py", "print(3); raise SystemExit");
    world.write("own/a.py", "import fractions").expect("p own/a.py", Ac);
    // The library's `statistics` imports `fractions`, which is then this very file.
    world.write(
        "own/fractions.py",
        "if __name__ != '__main__': print(3); raise SystemExit\nimport statistics",
    );
    world.expect("p own/fractions.py", Ac);

    let escaped = world.path("escaped");
    world.write("a.py", format!("try: open({escaped:?}, 'w')\nexcept OSError: print(3)"));
    world.config("[languages.python]\nrun = 'python3 -I {source}'").expect("p a.py", Ac);
    assert!(!escaped.exists());
}
