//! Prints 1,000 rows of 1,000 six-digit numbers. Each row ends in a space, unless it is the answer.

use std::io::{self, Write};

fn main() {
    let is_answer = std::env::args().count() > 1;
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut number: u32 = input.split_whitespace().next().unwrap().parse().unwrap();
    let mut output = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for _ in 0..1000 {
        let mut row = [b' '; 7000];
        for cell in row.chunks_mut(7) {
            number = (number + 7) % 900_000;
            let mut rest = 100_000 + number;
            for digit in cell[..6].iter_mut().rev() {
                (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
            }
        }
        output.write_all(&row[..7000 - usize::from(is_answer)]).unwrap();
        output.write_all(b"\n").unwrap();
    }
}
