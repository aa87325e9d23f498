//! Follows the tornado cell by cell and adds up the sand that lands outside the grid.

use std::io::{self, Read};

/// Cells ahead, cells to the side, and the percentage of the sand that lands there.
const SHARES: [(isize, isize, u32); 9] = [
    (2, 0, 5),
    (1, -1, 10),
    (1, 1, 10),
    (0, -1, 7),
    (0, 1, 7),
    (0, -2, 2),
    (0, 2, 2),
    (-1, -1, 1),
    (-1, 1, 1),
];

/// Left, down, right and up, as steps in row and column.
const DIRECTIONS: [(isize, isize); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

struct Desert {
    size: isize,
    sand: Vec<u32>,
    lost: u32,
}

impl Desert {
    /// Everything outside the grid is one heap.
    fn heap(&mut self, row: isize, column: isize) -> &mut u32 {
        if (0..self.size).contains(&row) && (0..self.size).contains(&column) {
            &mut self.sand[(row * self.size + column) as usize]
        } else {
            &mut self.lost
        }
    }

    fn scatter(&mut self, row: isize, column: isize, (down, right): (isize, isize)) {
        let sand = std::mem::take(self.heap(row, column));
        let mut rest = sand;
        for (ahead, aside, percent) in SHARES {
            let share = (u64::from(sand) * u64::from(percent) / 100) as u32;
            *self
                .heap(row + ahead * down + aside * right, column + ahead * right + aside * down) +=
                share;
            rest -= share;
        }
        *self.heap(row + down, column + right) += rest;
    }
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<u32>().unwrap());
    let size = numbers.next().unwrap() as isize;
    let mut desert = Desert { size, sand: numbers.collect(), lost: 0 };

    // The legs of the spiral are 1, 1, 2, 2, 3, 3, ... cells long.
    let steps = (0..).flat_map(|leg| (0..=leg / 2).map(move |_| DIRECTIONS[leg % 4]));
    let (mut row, mut column) = (size / 2, size / 2);
    for direction in steps.take(desert.sand.len() - 1) {
        row += direction.0;
        column += direction.1;
        desert.scatter(row, column, direction);
    }
    println!("{}", desert.lost);
}
