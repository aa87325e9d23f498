use std::{fs, io, os::unix::fs::symlink, path::Path, process::Command, thread};

use judge::{
    model::{Mode, Results},
    report::{Destination, Format},
};

use crate::samples::*;

#[test]
fn json_keeps_hostile_text_exactly_yet_is_inert() {
    let results = hostile(Mode::Run, HOSTILE, 1.5);
    let json = written(Format::Json, &results);
    assert_inert(&json);
    assert_eq!(serde_json::from_str::<Results>(&json).unwrap(), results);
}

#[test]
fn a_place_that_cannot_be_written_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["missing/out.json", "missing/", "."] {
        let error = Destination::create(&folder.path().join(name)).err().unwrap();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_file_is_replaced_only_by_a_complete_report() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file.json"), folder.path().join("link"));
    let old = r#"{"version":1,"command":"run"}"#;
    fs::write(&file, old).unwrap();
    symlink(&file, &link).unwrap();
    let mut target = Destination::create(&link).unwrap();
    let fail = |output: &mut dyn io::Write| output.write_all(b"x").and(Err(io::Error::other("")));
    assert!(target.write(fail).is_err());
    assert_eq!(fs::read_to_string(&file).unwrap(), old);
    target.write_json(&[1]).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "[1]\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_fifo_is_written_to_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let path = fifo.clone();
    let reader = thread::spawn(move || fs::read_to_string(path).unwrap());
    Destination::create(&fifo).unwrap().write_json(&[1]).unwrap();
    assert_eq!(reader.join().unwrap(), "[1]\n");
    assert!(!fifo.is_file());
    assert!(Destination::is_stdout(Path::new("/dev/stdout")) && !Destination::is_stdout(&fifo));
}
