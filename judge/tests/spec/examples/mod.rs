//! Specs of the bundled problems and of classic ones. Bounds are low enough for a debug build.

pub const TORNADO: &str = "N: 3..99 odd\na[N][N]: 0..1000\na[(N+1)/2][(N+1)/2] = 0";
pub const SNAIL: &str = "N: 3..999 odd\nK: 1..N*N";
pub const DARAMG: &str = "N: 5..20\ngrid[N][N]: \"DC.\" with 0..N*N/3 \"C\"";
pub const SUM: &str = "A B: -10^18..10^18";
pub const CASES: &str = "T: 1..100\nrepeat T:\n  N: 1..2e3 total <= 2e3\n  a[N]: 1..10^9";
pub const TREE: &str = "N: 1..1000\nu v: tree(N), w: 1..100";
pub const ROADS: &str = "N: 1..200, M: 1..1000\nu v: graph(N, M) connected, w: -1000..1000";
pub const RANGE_SUMS: &str = "
N Q: 1..500
a[N]: -10^9..10^9
repeat Q:
  one of:
    1, i: 1..N, x: -10^9..10^9
    2, l r: 1..N sorted";

pub const ALL: [(&str, &str); 42] = [
    ("tornado", TORNADO),
    ("snail", SNAIL),
    ("daramg", DARAMG),
    ("sum", SUM),
    ("cases", CASES),
    ("tree", TREE),
    ("roads", ROADS),
    ("range sums", RANGE_SUMS),
    ("knapsack", "N: 1..100, K: 1..10^5\nrepeat N:\n  weight: 1..10^5, value: 0..1000"),
    ("binary search", "N: 1..5000\na[N]: -999..999 odd sorted distinct\nx: -999..999"),
    ("inversions", "N: 1..1000\np[N]: permutation"),
    ("maze", "N M: 2..30\ng[N][M]: \".#SE\" with 1 \"S\" with 1 \"E\"\ng[1][1] = \"S\""),
    ("common subsequence", "s[1..1000]: \"A-Z\"\nt[0..1000]: \"A-Z\""),
    ("dictionary", "N: 1..300\nrepeat N:\n  word[1..500]: \"a-z\" total <= 1000"),
    ("closest pair", "N: 2..300\nrepeat N:\n  x y: -100.000..100"),
    ("triangle", "N: 1..40\nrepeat N as row:\n  a[row]: 0..9999"),
    ("topological sort", "N: 1..40, M: 0..1000\nu v: graph(N, M) acyclic"),
    ("ancestors", "N: 1..500\np[N-1]: parents\nQ: 1..99\nrepeat Q:\n  u v: 1..N distinct"),
    ("meetings", "N: 1..300\nrepeat N:\n  start: 0..50, end: start+1..50"),
    ("stack", "Q: 1..300\nrepeat Q:\n  one of:\n    \"push\", k: 0..3, x[k]: 1..9\n    \"pop\""),
    (
        "components",
        "T: 1..20\nrepeat T:\n  N: 2..300 total <= 300, M: 1..600 total <= 600\n  \
         u v: graph(N, M) directed connected",
    ),
    ("shares", "N: 1..50, K: 1..999\na[N]: 1..99 sum <= K\nb[N]: 0..100 descending sum = 100"),
    (
        "grids",
        "T: 1..50\nrepeat T:\n  N: 1..99, M: 2..99 total N*M <= 2000\n  g[N][M]: 0..2 with 1 of 2",
    ),
    ("sentinel", "repeat 1..50 until \"0 0\":\n  N M: 0..9\n  a[N]: -9..9 except 0"),
    ("lines", "repeat until end:\n  s[1..30]: \"a-z \""),
    ("points", "N: 1..300\nrepeat N:\n  x y: -5..5 unique"),
    ("names", "N: 1..300\nrepeat N:\n  name[1..3]: \"a-d\" unique, side: \"left\" | \"right\""),
    ("times", "N: 1..200\nrepeat N:\n  t: 1..500 sorted distinct, h: 1..99 descending"),
    (
        "from zero",
        "N: 2..99\nu v: tree(N) from 0 sorted\np[N-1]: parents from 0\nq[N]: permutation from 0",
    ),
    ("words", "N: 1..20\nw[N][1..9]: \"a-z\"\n\"\"\nn[1..500]: digits"),
    ("distances", "N: 1..30\nd[N][N]: 1..99 symmetric\nd[i][i] = 0"),
    ("brackets", "N: 2..200 even\ns[N]: \"()\" balanced\nt[1..99]: \"[]\" balanced"),
    ("pairs", "N: 2..9, M: 1..99\nrepeat M:\n  u v: 1..N sorted distinct unique"),
    (
        "clock",
        "N: 1..99\nrepeat N:\n  h: 0..23 padded 2 \":\" m: 0..59 padded 2, c: \"a-h\" \"\" r: 1..8, \
         \"(\" x: -9..9 \", \" s[1..3]: \"a-z\" \")\"",
    ),
    ("any parents", "N: 1..99\np[N]: parents root -1\nq[N-1]: parents unordered from 0"),
    ("some", "N: 1..99\na[N]: 1..99 with some even\nb[N]: -99..9 with some 1..9"),
    ("compared", "N: 1..99\na[N]: 1..98\nb[N]: 1..99 > a\nc[N]: 0..50 <= b"),
    ("some query", "Q: 1..99\nrepeat Q with some 2:\n  one of:\n    1, x: 1..9\n    2"),
    ("lengths", "repeat 1..9 until \"\":\n  s[1..20]: visible, t[|s|]: \"ab\", i: 1..|s|"),
    ("cells", "W H: 1..30, N: 0..W*H\nrepeat N:\n  x: 1..W, y: 1..H unique per x"),
    ("sequences", "N: 1..64 power of 2, P: 4..10^9 prime\na[N]: 1..99 power of 2 sum <= 200"),
    ("counted characters", "s[1..30]: \"ab?@\" with 0..1 \"?\" with 2 \"@\""),
];
