//! Times `judge` beside its peers and beside the bare cost of starting the programs.
//!
//! `cargo bench` runs every workload, and `cargo bench -- tiny stress` those whose name has such a
//! word. A peer that is not on the PATH is left out. `docs/performance.md` has the method.

mod batch;
mod contender;
mod floor;
mod loops;
mod packages;
mod python;

use std::{env, path::Path};

use anyhow::Result;

use contender::{Contender, Role};

const TURNS: usize = 7;

type Workload = fn(&Path) -> Result<Vec<Contender>>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("300 stress rounds with a Python generator and reference", python::stress),
    ("2,000 stress rounds from a spec, with a cubic Python reference", python::brute_force),
    ("Python on 200 tiny cases", python::cpython),
    ("PyPy on 200 tiny cases", python::pypy),
    ("a Python checker on 200 tiny cases", python::checker),
    ("edit A + B with a pragma before bits/stdc++.h", loops::edit_with_pragma),
    ("edit A + B with six standard headers", loops::edit_with_headers),
    ("first stress of a problem with a testlib-like header", packages::stress),
    ("first verify of three packages", packages::verify),
    ("1,000 tiny cases", batch::tiny),
    ("500 tiny cases through a checker", batch::checked),
    ("20 outputs of 7 MB with trailing spaces", batch::large),
    ("10 outputs of 400,000 reals", batch::reals),
    ("edit A + B with bits/stdc++.h, judge 3 samples", loops::edit_sum),
    ("edit Dijkstra with bits/stdc++.h, judge 3 samples", loops::edit_paths),
    ("judge 3 samples again", batch::again),
    ("verify 1,000 unchanged cases", batch::unchanged),
    ("2,000 stress rounds with a generator", loops::stress_by_generator),
    ("2,000 stress rounds from a spec", loops::stress_by_spec),
    ("100,000 interactive exchanges", loops::interactive),
];

fn main() -> Result<()> {
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, workload) in WORKLOADS {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            println!("{name}");
            let folder = tempfile::tempdir()?;
            race(workload(folder.path())?)?;
        }
    }
    Ok(())
}

/// Contenders take turns, so that a drift in the machine's speed falls on all alike.
fn race(mut contenders: Vec<Contender>) -> Result<()> {
    let mut times = vec![Vec::new(); contenders.len()];
    for turn in 0..=TURNS {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            // The first turn fills the caches, and three turns tell enough of a slow contender.
            if times.len() < 3 || times[0] < 2.0 {
                let seconds = contender.time()?;
                times.extend((turn > 0).then_some(seconds));
            }
        }
    }
    let medians: Vec<f64> = times.iter_mut().map(|times| median(times)).collect();
    for (contender, median) in contenders.iter().zip(&medians) {
        let ratio = match contender.role {
            Role::Judge => String::new(),
            Role::Peer => format!("judge is {:.1}x as fast", median / medians[0]),
            Role::Floor => format!("judge takes {:.2}x as long", medians[0] / median),
        };
        let peak = (*median < 2.0).then(|| contender.peak_mib()).flatten();
        let memory = peak.map_or_default(|peak| format!("{peak} MiB"));
        println!("  {:24} {:9.1} ms {memory:>9}  {ratio}", contender.name, median * 1000.0);
    }
    Ok(())
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
