//! Puts the missing squirrels on the first empty cells.

use std::io::{self, Read};

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    // The answer has the form of the input, whose first line holds none of `C`, `D` and `.`.
    let count = |cell| input.matches(cell).count();
    let missing = (2 * count('C')).saturating_sub(count('D'));
    println!("{}", input.replacen('.', "D", missing).trim_end());
}
