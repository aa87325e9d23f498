//! `run`, `verify` and `report`.

use std::{collections::HashSet, path::Path};

use anyhow::{Result, ensure};

use super::{
    args::{Debugging, Judging, Report, Reports, Run, Verify},
    setup::catch_signals,
};
use crate::{
    config::Config,
    engine::Engine,
    event::{Event, Reporter},
    model::{Mode, Results, Status},
    paths::resolved,
    report::{self, Baseline, Destination, FileReport, Format, Github, Terminal},
    workflow::{
        session::{self, Failed, Options},
        targets::{self, Overrides, Target},
    },
};

pub fn run(args: &Run) -> Result<Status> {
    judge(&args.judging, args.options(), |engine| args.targets(engine))
}

pub fn verify(args: &Verify) -> Result<Status> {
    let options = Options { all_cases: args.all_cases, ..args.judging.options(Mode::Verify) };
    judge(&args.judging, options, |_| {
        targets::for_verify(&args.paths, args.judging.solution.overrides())
    })
}

fn judge(
    args: &Judging,
    options: Options,
    targets: impl FnOnce(&Engine) -> Result<Vec<Target>>,
) -> Result<Status> {
    let baseline = args.reports.baseline()?;
    let engine = args.machine.engine(&Config::load()?, args.reports.open(options.mode)?)?;
    let mut results = session::judge(engine.worker(), targets(&engine)?, &options)?;
    baseline.inspect(|baseline| baseline.annotate(&mut results));
    engine.emit(Event::Finished(&results))?;
    Ok(args.reports.status(&results))
}

pub fn report(args: &Report) -> Result<Status> {
    let baseline = args.reports.baseline()?;
    let saved = args.files.iter().map(|file| Ok((file.clone(), report::load(file)?)));
    let mut results = report::merge(saved.collect::<Result<_>>()?)?;
    baseline.inspect(|baseline| baseline.annotate(&mut results));
    catch_signals();
    report::replay(&results, args.reports.open(results.command)?.as_mut())?;
    Ok(args.reports.status(&results))
}

impl Run {
    pub fn options(&self) -> Options {
        let mut options = self.judging.options(Mode::Run);
        options.build = self.debugging.choices(&self.judging.solution);
        options.rerun_flags.extend([self.debugging.flags(), self.comparison.flags()].concat());
        Options { failed: if self.failed { Failed::Only } else { Failed::AsAnyOther }, ..options }
    }

    pub fn targets(&self, engine: &Engine) -> Result<Vec<Target>> {
        targets::for_run(
            &self.targets,
            Overrides { compare: self.comparison.changes(), ..self.judging.solution.overrides() },
            &*engine.builder.languages(None)?,
        )
    }
}

impl Judging {
    pub fn options(&self, mode: Mode) -> Options {
        Options {
            mode,
            cases: self.cases.clone(),
            fail_fast: self.fail_fast,
            all_cases: false,
            build: Debugging::default().choices(&self.solution),
            failed: Failed::AsAnyOther,
            partition: self.partition,
            rerun_flags: self.solution.flags(&self.machine),
        }
    }
}

impl Reports {
    pub fn files(&self) -> impl Iterator<Item = (Format, &Path)> {
        let files = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Html, &self.html),
            (Format::Csv, &self.csv),
        ];
        files.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    pub fn open(&self, mode: Mode) -> Result<Box<dyn Reporter>> {
        let on_stdout = self.files().filter(|(_, path)| Destination::is_stdout(path)).count();
        let places: HashSet<_> = self.files().map(|(_, path)| resolved(path)).collect();
        ensure!(
            on_stdout <= 1 && places.len() == self.files().count(),
            "two reports go to one place; give each a file of its own"
        );
        let mut reporters: Vec<Box<dyn Reporter>> =
            vec![Box::new(Terminal::new(mode, on_stdout > 0))];
        reporters.extend(Github::from_env(on_stdout > 0).map(|github| Box::new(github) as _));
        for (format, path) in self.files() {
            reporters.push(Box::new(FileReport::create(format, path)?));
        }
        Ok(Box::new(reporters))
    }

    pub fn baseline(&self) -> Result<Option<Baseline>> {
        Ok(self.baseline.as_deref().map(report::load).transpose()?.map(Baseline::new))
    }

    fn status(&self, results: &Results) -> Status {
        if self.exit_zero { Status::AsExpected } else { results.status() }
    }
}
