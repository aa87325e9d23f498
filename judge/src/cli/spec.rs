//! `spec`, and `gen --shape`.

use std::{io::Write, path::Path};

use anyhow::{Result, bail};

use super::{
    args::{Gen, Machine, ShowSpec},
    note, say, shown, warn,
};
use crate::{
    config::Config,
    export::subtask_specs,
    locate,
    model::Status,
    problem::Problem,
    report::{Destination, safe_lines, style::GOOD},
    spec::{Shape, Spec},
    text::count,
    workflow,
};

pub fn spec(args: &ShowSpec) -> Result<Status> {
    let (problem, spec) = load(args.problem.as_deref(), &args.machine)?;
    match args.validator {
        // As a testlib validator exits.
        true => print(spec.cpp_validator(&subtask_specs(&problem), [0, 3]).as_bytes())?,
        false => say(safe_lines(spec.text().trim_matches('\n'))),
    }
    if args.write {
        say(format!(
            "{GOOD}written{GOOD:#} to {}",
            shown(&workflow::spec::write(&problem, &spec)?)
        ));
    }
    if problem.spec.is_none() {
        warn(note(&format!(
            "this is a guess from {}; check it against the statement, above all its bounds",
            count(problem.cases.len(), "case")
        )));
    }
    Ok(Status::AsExpected)
}

pub fn print_input(args: &Gen) -> Result<Status> {
    let (problem, spec) = load(args.problem.as_deref(), &args.machine)?;
    let input = spec
        .within(&args.bounds)?
        .generate(args.shape.unwrap_or(Shape::Random), args.seed.unwrap_or(1))?;
    print(&input)?;
    if problem.spec.is_none() {
        warn(note("this input rests on a guess at the spec, which `judge spec` shows"));
    }
    Ok(Status::AsExpected)
}

pub fn print(bytes: &[u8]) -> Result<()> {
    Destination::create(Path::new("-"))?.write(|output: &mut dyn Write| output.write_all(bytes))
}

fn load(name: Option<&Path>, machine: &Machine) -> Result<(Problem, Spec)> {
    let roots = name.map_or_else(locate::find_here, |name| Ok(vec![locate::find(name)?]))?;
    let [root] = &roots[..] else {
        bail!("there are {} here; name one", count(roots.len(), "problem"))
    };
    let (problem, engine) = (locate::load(root)?, machine.quiet_engine(&Config::load()?)?);
    let spec = engine.worker().spec_of(&problem);
    engine.end_progress();
    Ok((problem, spec?))
}
