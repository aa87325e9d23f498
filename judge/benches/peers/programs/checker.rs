//! Speaks the ICPC protocol if its third argument is a folder, and testlib's otherwise.

use std::{env, fs, io, path::Path, process};

fn main() {
    let args: Vec<String> = env::args().collect();
    let read = |index: usize| fs::read_to_string(&args[index]).unwrap();
    let (other, accept, reject) = match Path::new(&args[3]).is_dir() {
        true => (io::read_to_string(io::stdin()).unwrap(), 42, 43),
        false => (read(3), 0, 1),
    };
    process::exit(if read(2).trim() == other.trim() { accept } else { reject });
}
