//! Works out each cell's number from the ring that it lies on, so no table is kept.

use std::io::{self, Read, Write};

/// The number in the cell that is `down` rows and `right` columns from the centre.
fn number_at(down: i32, right: i32) -> i32 {
    let ring = down.abs().max(right.abs());
    // A ring's largest number is in its top-left corner, and they fall anticlockwise from there.
    let steps_back = if right == -ring {
        ring + down
    } else if down == ring {
        3 * ring + right
    } else if right == ring {
        5 * ring - down
    } else {
        7 * ring - right
    };
    (2 * ring + 1).pow(2) - steps_back
}

/// Several times faster than `write!`, which matters for a million numbers.
fn push_number(line: &mut Vec<u8>, mut number: i32) {
    let start = line.len();
    while number > 0 {
        line.push(b'0' + (number % 10) as u8);
        number /= 10;
    }
    line[start..].reverse();
}

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<i32>().unwrap());
    let (size, wanted) = (numbers.next().unwrap(), numbers.next().unwrap());

    let centre = size / 2 + 1;
    let mut output = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut line = Vec::new();
    let mut place = (0, 0);
    for row in 1..=size {
        line.clear();
        for column in 1..=size {
            let number = number_at(row - centre, column - centre);
            if number == wanted {
                place = (row, column);
            }
            push_number(&mut line, number);
            line.push(if column == size { b'\n' } else { b' ' });
        }
        output.write_all(&line)?;
    }
    writeln!(output, "{} {}", place.0, place.1)?;
    output.flush()
}
