use std::{fs, path::PathBuf};

use judge::{
    model::{Mode, Partition, Results, Shard, Verdict},
    report::{Baseline, Format, load, merge},
};
use serde_json::Value;

use crate::samples::*;

const VERSION_1: &str = include_str!("version-1.json");

fn open(bytes: impl AsRef<[u8]>) -> Result<Results, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    fs::write(&path, bytes).unwrap();
    load(&path).map_err(|error| format!("{error:#}"))
}

fn shards(whole: &Results, count: usize) -> Vec<(PathBuf, Results)> {
    let shard = |index| {
        let (total_problems, total_results) = (whole.problems.len(), whole.results.len());
        let partition = Partition { index, count };
        let results = Results {
            shard: Some(Shard { partition, plan: "plan".into(), total_problems, total_results }),
            problems: whole.problems.iter().skip(index - 1).step_by(count).cloned().collect(),
            results: whole.results.iter().skip(index - 1).step_by(count).cloned().collect(),
            ..whole.clone()
        };
        (format!("{index}.json").into(), open(written(Format::Json, &results)).unwrap())
    };
    (1..=count).rev().map(shard).collect()
}

/// Later releases may add fields, but must keep each of these. Never edit the fixture.
#[test]
fn every_field_of_version_1_survives() {
    fn assert_within(old: &Value, new: &Value) {
        match old {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, it)| assert_within(it, &new[key]))
            }
            Value::Array(items) => {
                items.iter().zip(0..).for_each(|(it, at)| assert_within(it, &new[at]))
            }
            _ => assert_eq!(old, new),
        }
    }
    let again = serde_json::to_value(open(VERSION_1).unwrap()).unwrap();
    assert_within(&serde_json::from_str(VERSION_1).unwrap(), &again);
}

#[test]
fn the_minimal_form_opens_however_it_was_saved() {
    let json = r#"{ "version": 1, "results": [
        { "problem": "달팽이", "solution": "a.py", "verdict": "WA", "ok": false, "score": null, "cases": [
          { "name": "1", "verdict": "WA", "cpu_ms": 0.4, "wall_ms": 0.7, "memory_kib": 980, "message": "no" } ] } ] }"#;
    let results = open(json).unwrap();
    assert!(shown(&results, 80).contains("wrong answer on 1"));
    assert!(written(Format::Html, &results).contains("달팽이"));
    let windows = format!("\u{FEFF}{}", json.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!([open(&windows).unwrap(), open(utf16).unwrap()], [results.clone(), results]);
}

#[test]
fn other_files_are_refused_by_name() {
    let nested =
        format!(r#"{{"version":1,"results":{}{}}}"#, "[".repeat(99_999), "]".repeat(99_999));
    for (json, cause) in [
        (r#"{"version":2,"results":"changed"}"#, "version 2"),
        (r#"{"version":1,"runs":812,"counterexample":null}"#, "judge stress"),
        (r#"{"name":"other"}"#, "is not what"),
        ("<testsuites/>", "is not what"),
        (&nested, "is not what"),
    ] {
        let error = open(json).unwrap_err();
        assert!(error.contains("saved.json") && error.contains(cause), "{error}");
    }
    for end in (0..VERSION_1.len() - 2).step_by(37) {
        assert!(open(&VERSION_1[..end]).unwrap_err().contains("cut off"), "{end}");
    }
}

#[test]
fn merged_shards_equal_a_single_run() {
    for count in [1, 2, 3, 9] {
        assert_eq!(merge(shards(&verify(), count)).unwrap(), verify());
    }
}

#[test]
fn shards_compared_with_a_baseline_merge_alike() {
    let mut old = verify();
    old.results.iter_mut().for_each(|result| result.verdict = Verdict::Re);
    let (baseline, mut whole) = (Baseline::new(old), verify());
    let mut parts = shards(&whole, 3);
    parts.iter_mut().for_each(|(_, shard)| baseline.annotate(shard));
    baseline.annotate(&mut whole);
    assert_ne!(whole, verify());
    assert_eq!(merge(parts).unwrap(), whole);
}

#[test]
fn faulty_shards_are_refused() {
    type Files = Vec<(PathBuf, Results)>;
    fn shard(files: &mut Files) -> &mut Shard {
        files[0].1.shard.as_mut().unwrap()
    }
    let refuses = |cause: &str, spoil: fn(&mut Files)| {
        let mut files = shards(&verify(), 3);
        spoil(&mut files);
        let error = merge(files).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    };
    refuses("missing shard 2/3", |files| drop(files.remove(1)));
    refuses("shard 3/3 is repeated", |files| files.push(files[0].clone()));
    refuses("3.json is cut off", |files| drop(files[0].1.results.pop()));
    refuses("1.json is cut off", |files| files[2].1.problems.clear());
    refuses("different runs", |files| shard(files).plan.push('x'));
    refuses("different partitions", |files| shard(files).partition.count = usize::MAX);
    refuses("0/3 is no shard", |files| shard(files).partition.index = 0);
    refuses("a whole run", |files| files[1].1.shard = None);
    refuses("different commands", |files| files[1].1.command = Mode::Run);
}

#[test]
fn whole_runs_are_joined_unless_they_overlap() {
    let (mut first, mut second) = (verify(), verify());
    second.results = first.results.split_off(2);
    let files = |a: &Results, b: &Results| vec![("a".into(), a.clone()), ("b".into(), b.clone())];
    assert_eq!(merge(files(&first, &second)).unwrap(), verify());
    let error = merge(files(&first, &verify())).unwrap_err().to_string();
    assert!(error.contains("달팽이.py on snail is repeated, in a and b"), "{error}");
}
