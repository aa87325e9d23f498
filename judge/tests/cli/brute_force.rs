//! `stress --reference`: a brute force is believed only where it can be.

use crate::world::{World, installed};

const ARRAYS: &str = "time_limit = '200ms'\ninput = '''\nN: 1..100000\na[N]: 1..1000\n'''";

/// Reads N numbers into `a`, and prints `sum` after running `body`.
fn on_array(body: &str) -> String {
    format!(
        r#"static int a[100000]; int n; long sum = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i);
        {body} printf("%ld\n", sum);"#
    )
}

fn summing() -> World {
    let world = World::new();
    world.write("p/problem.toml", ARRAYS).c("a.c", &on_array("while (n--) sum += a[n];"));
    world
}

#[test]
fn one_that_wraps_around_is_not_believed() {
    let world = summing();
    // The first is undefined from 31 on. No sanitizer objects to the second.
    for subsets in ["1 << n", "(int) (1u << n % 32)"] {
        let body = format!(
            "for (int m = 1; m < {subsets}; m++) {{ volatile long s = 0; for (int i = 0; i < n; i++) s += (m >> i % 32 & 1) * a[i]; if (s > sum) sum = s; }}"
        );
        world
            .c("slow.c", &on_array(&body))
            .write("gen.sh", "n=$(($1 % 2 ? 31 + $1 % 7 : 3)); echo $n; seq -s ' ' $n");
        world
            .judge("stress p a.c -r slow.c -g gen.sh --seed 0 --runs 20")
            .exits(0)
            .says("reached N = 3;");
    }
}

#[test]
fn one_whose_values_overflow_is_not_believed_but_still_finds_a_real_mistake() {
    let world = World::new();
    let product = |kind: &str, slip: &str| {
        format!(
            r#"{kind} a, b; long x, y; scanf("%ld %ld", &x, &y); a = x; b = y; printf("%ld\n", (long) (a * b) {slip});"#
        )
    };
    world
        .write("p/problem.toml", "input = 'A B: 1..10^9'")
        .c("slow.c", &product("int", ""))
        .c("a.c", &product("long", ""));
    world
        .judge("stress p a.c -r slow.c --seed 1 --runs 60")
        .exits(0)
        .says("signed integer overflow");
    world
        .c("a.c", &product("long", "+ (a > 5)"))
        .judge("stress p a.c -r slow.c --seed 1 --runs 200 --json -")
        .exits(1)
        .says(r#""input":"6 1\n""#);
}

#[test]
fn one_that_crashes_is_not_consulted_there() {
    let world = summing();
    world.c("slow.c", &on_array("if (n > 5) return 3; while (n--) sum += a[n];"));
    world
        .judge("stress p a.c -r slow.c --seed 1 --runs 100")
        .exits(0)
        .says("reached N = 5;")
        .says("exit status 3");
    world
        .c("slow.c", "return 3;")
        .judge("stress p a.c -r slow.c --runs 20")
        .exits(2)
        .says("no round was compared");
}

#[test]
fn one_that_is_slow_by_a_value_is_asked_about_small_values() {
    let world = World::new();
    let adding = |body: &str| {
        format!(
            r#"volatile long n, k, sum = 0; scanf("%ld %ld", &n, &k); {body} printf("%ld\n", sum);"#
        )
    };
    world
        .write("p/problem.toml", "input = 'N K: 1..10^18'")
        .c("slow.c", &adding("while (n--) sum++;"));
    world.c("a.c", &adding("sum = n < 10 ? n : 0;"));
    world
        .judge("stress p a.c -r slow.c --seed 3 --runs 500 --json -")
        .exits(1)
        .says(r#""input":"10 1\n""#);
}

#[test]
fn a_crash_on_an_input_past_its_reach_is_not_saved_with_a_made_up_answer() {
    let world = World::new();
    world
        .write("p/problem.toml", "input = 'N: 1..100'\n[checker]\nprogram = 'c.sh'")
        .write("p/c.sh", "cmp $2 $3");
    let echoing = |slip: &str| format!(r#"int n; scanf("%d", &n); {slip} printf("%d\n", n);"#);
    world.c("a.c", &echoing("if (n > 50) abort();")).c("slow.c", &echoing("if (n > 20) return 1;"));
    world
        .judge("stress p a.c -r slow.c --seed 1 --runs 200 --save big")
        .exits(2)
        .says("not saved")
        .says("The input is in");
    assert!(!world.path("p/tests").exists());
    world
        .c("slow.c", &echoing(""))
        .judge("stress p a.c -r slow.c --seed 1 --runs 200 --save big")
        .exits(1);
    assert_eq!(world.read("p/tests/big.out"), "51\n");
}

#[test]
fn one_that_fails_a_stored_case_judges_nothing() {
    let world = summing();
    world.case("p", "sample", "2\n1 2\n", "3\n").c("slow.c", &on_array("sum = a[0];"));
    world.judge("stress p a.c -r slow.c").exits(2).says("slow.c fails the case sample");
    if installed("python3") {
        world.case("p", "long", format!("2000\n{}1\n", "1 ".repeat(1999)), "2000\n");
        world.write("slow.py", "input()\nf = lambda a: a[0] + f(a[1:]) if a else 0\nprint(f(list(map(int, input().split()))))");
        world.judge("stress p a.c -r slow.py --runs 10").exits(0);
    }
}
