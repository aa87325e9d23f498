//! Prints 400,000 reals, with two more digits if it is the answer.

use std::io::{self, Write};

fn main() {
    let digits = if std::env::args().count() > 1 { 9 } else { 7 };
    let input = io::read_to_string(io::stdin()).unwrap();
    let start: f64 = input.split_whitespace().next().unwrap().parse().unwrap();
    let mut output = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for step in 0..400_000 {
        writeln!(output, "{:.digits$}", (start + f64::from(step)).sqrt()).unwrap();
    }
}
