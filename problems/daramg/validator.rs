//! Checks that there is room for the squirrels needed. The form of the input is left to the spec.
//! The input is on stdin. Exit 0 means valid, and 3 invalid.

use std::{
    io::{self, Read},
    process::ExitCode,
};

fn main() -> io::Result<ExitCode> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let count = |cell| input.iter().filter(|&&byte| byte == cell).count();
    let (needed, room) = (2 * count(b'C'), count(b'D') + count(b'.'));
    if room < needed {
        eprintln!("the players need {needed} squirrels, but there is room for only {room}");
        return Ok(ExitCode::from(3));
    }
    Ok(ExitCode::SUCCESS)
}
