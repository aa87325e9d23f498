//! Prints one input. Arguments: N and a seed.

use std::env;

fn main() {
    let arguments: Vec<u64> = env::args().skip(1).filter_map(|word| word.parse().ok()).collect();
    let [size, mut state] = arguments[..] else { panic!("usage: generator N SEED") };
    // Knuth's linear congruential generator, whose high bits are the random ones.
    let mut random_sand = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % 1001
    };

    println!("{size}");
    let centre = (size / 2, size / 2);
    for row in 0..size {
        let cells = (0..size).map(|column| if (row, column) == centre { 0 } else { random_sand() });
        println!("{}", cells.map(|sand| sand.to_string()).collect::<Vec<_>>().join(" "));
    }
}
