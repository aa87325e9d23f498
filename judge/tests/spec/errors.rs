//! What the parser and the validator refuse, and how they say so.

use judge::spec::Spec;

/// Each spec with an input at the edge of what it allows, and inputs just past that edge.
/// A slash stands for a line break.
const INPUTS: &str = r#"
N: 3..5 odd | 5/
  7/   => 1, column 1: N is 7, at most 5 allowed
  1/   => 1, column 1: N is 1, at least 3 needed
  4/   => 1, column 1: N is 4, but must be odd
  05/  => 1, column 1: N is "05", expected an integer with no plus sign or leading zeros
  +5/  => 1, column 1: N is "+5", expected an integer with no plus sign or leading zeros
  5 /  => 1, column 2: expected the end of the line, found an extra space
  5 3/ => 1, column 3: expected the end of the line, found "3"
  5//  => 2, column 1: expected the end of the input, found an empty line
  /    => 1, column 1: expected N, found an empty line
P: 0..10^18 prime, N: -9..9 power of 2 | 999999999999999989 1/
  3215031751 8/ => 1, column 1: P is 3215031751, but must be a prime
  1 8/ => 1, column 1: P is 1, at least 2 needed
  2 6/ => 1, column 3: N is 6, but must be a power of 2
repeat 3:/ x: 1..2, y: 1..9 unique per x | 1 5/2 5/1 6/
  1 5/2 5/1 5/ => 3, column 3: y is as in an earlier round, but must be unique
a[2][2]: 0..1000/a[2][1] = 0 | 0 1000/0 1/
  0 1001/0 0/ => 1, column 3: a[1][2] is 1001, at most 1000 allowed
  0 0/1 0/    => 2, column 1: a[2][1] is 1, but must be 0
  0  0/0 0/   => 1, column 3: expected a[1][2], found an extra space
  0/0 0/      => 1, column 2: expected a[1][2], found the end of the line
  0 0/        => 2, column 1: expected a[2][1], found the end of the input
N: 0..3, K: -2^2..N*N-1 | 3 8/
  3 9/  => 1, column 3: K is 9, at most 8 allowed
  0 -5/ => 1, column 3: K is -5, at least -4 needed
x: -1.50..2 | -1.5/
  -1.51/ => 1, column 1: x is -1.51, at least -1.50 needed
  1.001/ => 1, column 1: x is "1.001", expected a number with at most 2 decimals
  -0.0/  => 1, column 1: x is "-0.0", expected a number with at most 2 decimals
l r: 1..9 sorted | 4 4/
  4 3/ => 1, column 3: r is 3, less than l, which is 4
p[3]: permutation | 3 1 2/
  3 1 3/ => 1, column 5: p[3] is 3, as is p[1], but they must be distinct
a[3]: 1..9 descending sum <= 10 | 4 4 2/
  4 5 1/ => 1, column 3: a[2] is 5, more than a[1], which is 4
  5 4 2/ => 1, column 1: a has a sum of 11, at most 10 allowed
a[2]: -1..1 except 0/b[3]: 0..2 with 1 of 2 | -1 1/0 2 0/
  1 0/      => 1, column 3: a[2] is 0, which is not allowed
  1 1/2 2 0/ => 2, column 1: b has 2 of 2, at most 1 allowed
repeat 2:/ N M: 1..9/ K: 1..9 total N*K <= 20 | 2 9/9/1 9/2/
  2 1/9/1 1/3/ => 4, column 1: the total up to K is 21, at most 20 allowed
repeat 1..2 until "0 0":/ a b: 0..9 | 0 1/1 0/0 0/
  0 0/         => 1, column 1: the block needs at least 1 rounds, and has 0
  1 1/1 1/1 1/ => 3, column 1: the block may have at most 2 rounds
  1 1/         => 2, column 1: expected "0", found the end of the input
repeat until end:/ x: 1..9 sorted distinct/ "" | 1//9//
  3//3// => 3, column 1: x is 3, at least 4 needed
repeat 2:/ x y: 1..9 unique, s[1..2]: "ab" unique | 1 2 a/2 1 ab/
  1 2 a/1 2 b/ => 2, column 3: x y is as in an earlier round, but must be unique
  1 2 a/2 2 a/ => 2, column 6: s is as in an earlier round, but must be unique
u v: tree(3) from 0 sorted/p[2]: permutation from 0 | 0 2/1 2/1 0/
  0 3/ => 1, column 3: v is 3, at most 2 allowed
  2 0/ => 1, column 3: v is 0, less than u, which is 2
w: "yes" | "no" | no/
  maybe/ => 1, column 1: w is "maybe", expected "yes" or "no"
w[2][1..2]: "ab", n[1..40]: digits | a bb 100000000000000000000000000000000000000/
  a b 01/ => 1, column 4: n starts with a zero
a[2][2]: 1..9 symmetric/a[i][i] = 0 | 0 4/4 0/
  0 4/5 0/ => 1, column 1: a is not symmetric in row 2, column 1
  0 4/4 1/ => 2, column 3: a[2][2] is 1, but must be 0
s[1..4]: "()" balanced/t[1..5]: "a-z " | (())/a b c/
  ())(/ => 1, column 1: s cannot be balanced, by character 3
  ()/a b cd/ => 2, column 6: t has 6 characters, at most 5 allowed
p[3]: parents | 1 2 3/
  1 3 3/ => 1, column 3: p[2] is 3, at most 2 allowed
s[2..3]: "a-c" | abc/
  abca/ => 1, column 4: s has 4 characters, at most 3 allowed
  a/    => 1, column 2: s has 1 character, at least 2 needed
  a가/  => 1, column 2: s[2] is "가", expected one of "abc"
g[2][2]: ".S" with 1 "S" | ../.S/
  ../../  => 1, column 1: g has 0 of "S", at least 1 needed
  S./.S/  => 1, column 1: g has 2 of "S", at most 1 allowed
  S./.../ => 2, column 3: row 2 of g has 3 characters, expected 2
u v: tree(4) | 1 2/4 3/2 3/
  1 2/2 2/3 4/ => 2, column 1: the edge 2 2 is a loop
  1 2/2 1/3 4/ => 2, column 1: the edge 2 1 joins the same vertices as an earlier one
  1 2/2 3/3 1/ => 3, column 1: the edges do not connect vertex 4 to vertex 1
M: 1..9/u v: graph(2, M) directed | 2/1 2/2 1/
  3/1 2/ => 1, column 1: no simple graph has 2 vertices and 3 edges
u v: graph(3, 3) acyclic | 1 2/2 3/1 3/
  1 2/2 3/3 1/ => 3, column 1: the edges form a cycle
repeat 2:/ N: 1..9 total <= 10 | 9/1/
  9/2/ => 2, column 1: the total of N is 11, at most 10 allowed
one of:/ "push", x: 1..9/ "pop" | pop/
  top/ => 1, column 1: expected "push" or "pop", found "top"
h: 0..23 padded 2 ":" m: 0..59 padded 2, "(" c: "ab" "" x: -9..9 ")" | 00:59 (a-9)/
  0:59 (a1)/   => 1, column 1: h is "0", expected an integer padded to 2 digits
  00:059 (a1)/ => 1, column 4: m is "059", expected an integer padded to 2 digits
  00 59 (a1)/  => 1, column 3: expected ":", found an extra space
  00: 59 (a1)/ => 1, column 4: expected m, found an extra space
  00:59 a1)/   => 1, column 7: expected "(", found "a1)"
  00:59 (a1/   => 1, column 10: expected ")", found the end of the line
x: 1..9 ")", y: 1..9 | 1) 2/
  1)2/ => 1, column 3: expected y, found "2"
p[3]: parents root -1/q[2]: parents unordered | 3 -1 2/3 1/
  2 3 1/    => 1, column 1: p has a cycle or a second root, by value 3
  -1 -1 1/  => 1, column 1: p has a cycle or a second root, by value 2
  0 1 1/    => 1, column 1: p[1] is 0, which is no vertex
  -1 1 1/3 2/ => 2, column 1: q has a cycle or a second root, by value 2
a[2]: 1..9 with some even/b[2]: 1..9 > a | 1 8/2 9/
  1 9/     => 1, column 1: a has no even value in 2..8
  1 8/2 8/ => 2, column 3: b[2] is 8, at least 9 needed
repeat 2 with some 2:/ one of:/  1/  2 | 2/1/
  1/1/ => 2, column 1: no round of the block starts with "2"
repeat until "":/ s[1..3]: visible, t[|s|]: "a" | "~ aa//
  ab a// => 1, column 5: t has 1 character, expected 2
"#;

const SPECS: &str = r#"
# nothing              => 1, column 1: the spec is empty
N 1..5                 => 1, column 3: expected `:` and a range
N: 5                   => 1, column 5: expected `..`
N: 1..                 => 1, column 7: expected a number or an earlier name
N: 1..100,000          => 1, column 10: write numbers without commas
N: 5..1                => 1, column 4: this range is empty
N: 1..5 od             => 1, column 9: `od` is no rule; did you mean `odd`
N: 1..5/a[n]: 1..5     => 2, column 3: `n` is not among the values before this one
a[2]: 1..5/b: 1..a     => 2, column 7: `a` is not a single integer
N: 1..5/N: 1..5        => 2, column 1: the name `N` is taken
N: 1..5/  M: 1..5      => 2, column 3: this line is not indented like the others
repeat 3:/N: 1..5      => 1, column 10: expected indented lines
one of:/ x: 1..5       => 2, column 2: each kind starts with its own number or word
N: 1..5, a[N][N]: 1..5 => 1, column 10: a matrix needs a line of its own
a: 1..9 "" b: 1..9     => 1, column 9: this text does not show where the value
a[2]: 1..9 ":" b: 1..9 => 1, column 1: only one value, or a string
a[2]: 1..9/b[3]: 1..9 > a => 2, column 12: an array of integers is compared
p[2]: parents root 0 from 0 => 1, column 22: the root's parent must be less
repeat 2 with some 3:/ x: 1..9 => 1, column 10: this needs a counted block
N: 24..28 prime        => 1, column 1: no input fits the spec: N has no possible value
a[2]: 1..9 prime distinct => 1, column 18: this rule cannot go with
N: 1..1e37             => 1, column 7: a number is at most 10^36
N: 1..9^9^9            => 1, column 1: no input fits the spec: the arithmetic
N: 2..2 odd            => 1, column 1: no input fits the spec: N has no possible value in 2..2
N: 1..5/K: 6..N        => 2, column 1: no input fits the spec: K has no possible value
a[9]: 1..8 distinct    => 1, column 1: no input fits the spec: a cannot have 9 distinct values
a[2]: 1..8/a[3] = 1    => 1, column 1: no input fits the spec: a has no index 3
u v: graph(3, 4)       => 1, column 1: no input fits the spec: no simple graph
repeat 9:/ N: 2..5 total <= 17 => 2, column 2: no input fits the spec: the total of N is 18
a[20000001]: 0..1      => 1, column 1: an input holds at most 20000000 values
N: 1e5..1e9/a[N][N]: 0..1 => 2, column 1: an input holds at most 20000000 values
repeat 1e5:/ repeat 1e5:/  x: 0..1 => 2, column 9: an input holds at most 20000000 values
"#;

fn lines(text: &str) -> String {
    text.trim().replace('/', "\n")
}

#[test]
fn inputs_are_checked_on_both_sides_of_each_rule() {
    let mut spec = None;
    for row in INPUTS.trim().lines() {
        if let Some((text, valid)) = row.rsplit_once(" | ") {
            let spec = spec.insert(Spec::parse(&lines(text)).unwrap());
            assert_eq!(spec.validate(lines(valid).as_bytes()), Ok(()), "{row}");
        } else {
            let (input, message) = row.split_once(" => ").unwrap();
            let error = spec.as_ref().unwrap().validate(lines(input).as_bytes()).unwrap_err();
            assert_eq!(error.to_string(), format!("line {message}"));
        }
    }
}

#[test]
fn faulty_specs_are_refused_at_the_spot() {
    for row in SPECS.trim().lines() {
        let (text, message) = row.split_once(" => ").unwrap();
        let error = Spec::parse(&lines(text)).expect_err(row).to_string();
        assert!(error.starts_with(&format!("line {message}")), "{row}\n{error}");
    }
}

#[test]
fn an_error_shows_its_line() {
    let error = Spec::parse("크기: 1..5\r\n값[크기]: 1..M  # 설명\r\n").unwrap_err();
    assert_eq!((error.line, error.column), (2, 11));
    assert!(error.to_string().ends_with("\n  값[크기]: 1..M  # 설명\n               ^"), "{error}");
}

#[test]
fn limits_hold_on_both_sides() {
    let nested = |depth: usize| {
        let headers: String = (0..depth).map(|at| " ".repeat(at) + "repeat 2:\n").collect();
        headers + &" ".repeat(depth) + "x: 0..1"
    };
    let brackets = |depth| format!("x: 0..{}1{}", "(".repeat(depth), ")".repeat(depth));
    let signs = |length: usize| format!("x: -1..{}1", "-".repeat(length - 8));
    let many = |count| "\"x\"\n".repeat(count);
    let array = |length| format!("a[{length}]: 0..1");
    let limits: [(&dyn Fn(usize) -> String, usize); 5] =
        [(&nested, 6), (&brackets, 20), (&signs, 300), (&many, 200), (&array, 20_000_000)];
    for (spec, limit) in limits {
        assert!(Spec::parse(&spec(limit)).is_ok(), "{limit}");
        assert!(Spec::parse(&spec(limit + 1)).is_err(), "{limit}");
    }
}

#[test]
fn a_bound_on_a_product_or_a_total_keeps_a_spec_within_the_limit() {
    for text in [
        "N: 1..10^6, M: 1..10^6/N\ng[N][M]: \".#\"",
        "T: 1..10^4\nrepeat T:\n  N: 1..2e5 total <= 2e5\n  a[N]: 1..9",
    ] {
        assert_eq!(Spec::parse(text).unwrap().text(), text);
    }
}

#[test]
fn what_a_released_spec_said_it_still_says() {
    let spec = judge::spec::Spec::parse("m: 00..59, s[3]: \"!-~\"").unwrap();
    assert!(spec.validate(b"7 !-~\n").is_ok() && spec.validate(b"7 abc\n").is_err());
}
