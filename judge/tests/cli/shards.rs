//! Splitting a run, and merging it again.

use judge::model::Results;

use crate::world::World;

fn sharded() -> World {
    let world = World::new();
    for problem in ["p", "q"] {
        world.case(problem, "1", "1 2\n", "3\n").case(problem, "2", "2 2\n", "4\n");
        world.write(&format!("{problem}/submissions/accepted/a.sh"), "read a b; echo $((a + b))");
        world
            .write(&format!("{problem}/submissions/accepted/b.sh"), "echo 3")
            .write(&format!("{problem}/submissions/rejected/c.sh"), "exit 1");
    }
    world.write("r/problem.toml", "nonsense");
    for shard in 1..=4 {
        world
            .judge(&format!(
                "verify --no-cache --partition {shard}/4 --exit-zero --json {shard}.json"
            ))
            .exits(0);
    }
    world
}

fn without_measurements(mut results: Results) -> Results {
    for case in results.results.iter_mut().flat_map(|result| &mut result.cases) {
        (case.cpu_ms, case.wall_ms, case.memory_kib) = (0.0, 0.0, 0);
    }
    results
}

#[test]
fn merged_shards_equal_a_single_run() {
    let world = sharded();
    let (whole, whole_output) = world.results("verify --no-cache");
    let (merged, merged_output) = world.results("report 3.json 1.json 4.json 2.json");
    assert_eq!((whole.results.len(), whole_output.status), (6, merged_output.status));
    assert_eq!(without_measurements(merged), without_measurements(whole));
}

#[test]
fn a_missing_repeated_cut_off_or_mismatched_shard_is_refused() {
    let world = sharded();
    let refused = |files: &str, cause: &str| {
        world.judge(&format!("report {files}")).exits(2).says(cause).never_says("as labelled");
    };
    refused("1.json 2.json 4.json", "3/4");
    refused("1.json 2.json 3.json 4.json 2.json", "2.json");
    world.write("cut.json", &world.read("3.json")[..200]);
    refused("1.json 2.json cut.json 4.json", "cut.json");
    world.write("q/tests/2.out", "5\n").judge("verify --partition 3/4 --json other.json");
    refused("1.json 2.json other.json 4.json", "other.json");
}
