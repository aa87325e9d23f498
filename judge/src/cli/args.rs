//! The arguments, as clap parses them and `--help` shows them.

use std::{num::NonZero, path::PathBuf, time::Duration};

use clap::{
    Args, Parser, Subcommand, ValueEnum, ValueHint,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    compare::Tolerance,
    model::{Bytes, Partition, parse_duration},
    spec::{Bound, Shape},
};

/// A local online judge: compiles solutions, runs them in a sandbox and checks their output.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "\
Examples:
  judge run a.cpp                            judge a.cpp on the cases beside it
  judge stress a.cpp slow.py                 find the smallest input that it gets wrong
  judge verify                               check every problem and labelled solution

Exit status: 0 as expected, 1 a failure was found, 2 could not judge, 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge solutions on a problem's cases
    #[command(after_help = "\
Examples:
  judge run                       the problem you stand in, else all under problems/
  judge run a.cpp                 a.cpp on the cases beside it
  judge run snail a.py b.rs       two solutions on problems/snail
  judge run a.cpp --watch         again on every save")]
    Run(Run),

    /// Run a solution once, and show all of its output and stderr
    #[command(after_help = "\
Examples:
  judge try a.cpp                           type or paste an input
  judge try a.cpp --input my.txt
  judge try snail a.cpp --case largest > output.txt")]
    Try(Try),

    /// Search for the smallest input that a solution fails on
    #[command(
        after_help = "\
Examples:
  judge stress a.cpp slow.py                      with nothing but the samples
  judge stress a.cpp slow.py --where 'N <= 15'
  judge stress a.cpp slow.py --generator gen.py
  judge stress snail a.cpp --save k-is-1",
        override_usage = "judge stress [OPTIONS] [PROBLEM] <SOLUTION> [REFERENCE]"
    )]
    Stress(Stress),

    /// Print a source with its own headers inlined, as one file to submit
    #[command(after_help = "Example:\n  judge bundle main.cpp > submit.cpp")]
    Bundle(Bundle),

    /// Print a problem's input spec, or a guess at it
    #[command(after_help = "\
Examples:
  judge spec snail
  judge spec --write              keep the guess in problem.toml, to edit its bounds")]
    Spec(ShowSpec),

    /// Add a case, with its answer from the reference or from a file
    #[command(after_help = "\
Examples:
  judge add snail                           type or paste an input
  printf '3\\n1\\n' | judge add snail centre
  judge add . --input in.txt --expected out.txt")]
    Add(Add),

    /// Build and pin the generated cases, or print one input
    #[command(after_help = "\
Examples:
  judge gen tornado
  judge gen tornado --accept      after changing a generator on purpose
  judge gen tornado --shape largest > big.txt")]
    Gen(Gen),

    /// Check problems, and hold their solutions to their labels
    #[command(after_help = "\
Examples:
  judge verify
  judge verify problems --junit junit.xml --html report.html
  judge verify --partition 2/4 --exit-zero --json shard-2.json")]
    Verify(Verify),

    /// Find the cases that a problem lacks, and add them
    #[command(
        after_help = "\
Examples:
  judge harden snail
  judge harden snail --save                 add the fewest cases that close the holes
  judge harden contest/ --save new-cases    packages are never written to",
        override_usage = "judge harden <PROBLEM> [OPTIONS]"
    )]
    Harden(Harden),

    /// Merge saved results and show them again
    #[command(after_help = "Example:\n  judge report shard-*.json --html report.html")]
    Report(Report),

    /// Compare two files as the built-in comparison does
    #[command(after_help = "Example:\n  judge compare 1.out mine.txt --float-tolerance 1e-6")]
    Compare(Compare),

    /// Start a problem that is ready to run
    #[command(after_help = "Example:\n  judge new knapsack")]
    New {
        /// A name to put under the nearest problems/, or a path
        name: PathBuf,
    },

    /// Unpack a zip of problems safely
    #[command(after_help = "Example:\n  judge import contest.zip")]
    Import {
        /// One problem, or a contest of them
        zip: PathBuf,
        /// Where to unpack [default: the nearest problems/, else here]
        #[arg(long, value_hint = ValueHint::DirPath)]
        dir: Option<PathBuf>,
    },

    /// Write a problem in a format that other judges take
    #[command(after_help = "\
Examples:
  judge export snail --format pairs --out snail.zip
  judge export snail --format icpc --out contest/snail")]
    Export(Export),

    /// Receive problems from the Competitive Companion extension
    #[command(after_help = "Example:\n  judge listen --dir contest --template ~/template.cpp")]
    Listen(Listen),

    /// Show the toolchains found and the protection in force
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor,

    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Run {
    /// A problem (a folder, or a name under problems/), then solutions (files, folders, or binaries
    /// in solutions/). Either may be left out
    #[arg(value_name = "PROBLEM|SOLUTION")]
    pub targets: Vec<PathBuf>,
    /// Judge again whenever a source, a case or problem.toml is saved
    #[arg(short, long, conflicts_with = "partition")]
    pub watch: bool,
    /// Only the cases that failed last time
    #[arg(long, conflicts_with = "partition")]
    pub failed: bool,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub debugging: Debugging,
    #[command(flatten)]
    pub comparison: Comparison,
}

#[derive(Args)]
pub struct Verify {
    /// Where to look for problems [default: here]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run every case even when a label is already settled
    #[arg(long)]
    pub all_cases: bool,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Judging {
    /// Only the cases with this name, or matching this glob; may be repeated
    #[arg(short, long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    pub cases: Vec<String>,
    /// Stop each solution at its first failing case
    #[arg(long)]
    pub fail_fast: bool,
    /// Do only part M of N of the work; `judge report` merges the parts
    #[arg(long, value_name = "M/N")]
    pub partition: Option<Partition>,
    #[command(flatten)]
    pub solution: Solution,
    #[command(flatten)]
    pub machine: Machine,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
#[command(next_help_heading = "How solutions run")]
pub struct Solution {
    /// CPU time for each case, such as 500ms, in place of the problem's
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Peak memory, such as 64MiB, in place of the problem's
    #[arg(short, long, value_name = "SIZE")]
    pub memory_limit: Option<Bytes>,
    /// Build C, C++ and Rust with run-time checks; any finding is RE
    #[arg(long)]
    pub sanitize: bool,
    /// The solutions' language, such as pypy, where the extension does not say
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "How solutions run")]
pub struct Debugging {
    /// Define LOCAL, build with run-time checks and debug information, and show stderr
    #[arg(long)]
    pub debug: bool,
    /// Define a macro, such as NAME or NAME=1; may be repeated
    #[arg(short = 'D', long = "define", value_name = "NAME")]
    pub defines: Vec<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "This machine")]
pub struct Machine {
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs)]
    pub jobs: Option<NonZero<usize>>,
    /// Run programs with all of your own rights; limits still apply
    #[arg(long)]
    pub no_sandbox: bool,
    /// Take no result and no generated case from an earlier run
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Reports (`-` is stdout)")]
pub struct Reports {
    /// Save the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Save the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Save the results as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Save a row for each solution as CSV
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Compare with saved JSON: a worse verdict or a slow-down is a failure
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Exit with 0 once the reports are complete, whatever they say
    #[arg(long)]
    pub exit_zero: bool,
}

#[derive(Args)]
pub struct Report {
    /// Files saved with --json
    #[arg(value_name = "RESULTS.json", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
pub struct Try {
    /// As for `judge run`; a solution needs no problem
    #[arg(value_name = "PROBLEM|SOLUTION", num_args = 0..=2)]
    pub targets: Vec<PathBuf>,
    /// Take the input from a file [default: standard input]
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Take the input from one of the problem's cases
    #[arg(short, long, value_name = "NAME", conflicts_with = "input", allow_hyphen_values = true)]
    pub case: Option<String>,
    /// Run it in gdb, built as --debug builds it
    #[arg(long)]
    pub gdb: bool,
    #[command(flatten)]
    pub solution: Solution,
    #[command(flatten)]
    pub debugging: Debugging,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Stress {
    /// The problem, unless the solution lies in it; the solution; and a reference, if any
    #[arg(value_name = "PROBLEM|SOLUTION|REFERENCE", num_args = 1..=3, required = true)]
    pub targets: Vec<PathBuf>,
    /// A slow but sure solution [default: the problem's, or brute.*, slow.* or naive.* beside the solution]
    #[arg(short, long, value_name = "SRC")]
    pub reference: Option<PathBuf>,
    /// A program that prints an input, given a seed as its first argument or as in 'gen.py 100 {seed}' [default: the input spec, or a guess]
    #[arg(short, long, value_name = "SRC")]
    pub generator: Option<PathBuf>,
    /// Set a bound of the spec, such as 'N <= 15'; may be repeated
    #[arg(
        long = "where",
        value_name = "BOUND",
        conflicts_with = "generator",
        allow_hyphen_values = true
    )]
    pub bounds: Vec<Bound>,
    /// The same seed finds the same counterexample [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZero<usize>>,
    /// Stop after this long [default: 10s, or never with --runs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub duration: Option<Duration>,
    /// Add the counterexample to the problem, as a case with this name
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
    /// Let --save replace a case
    #[arg(long, requires = "save")]
    pub force: bool,
    /// Save the outcome as JSON (`-` is stdout)
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    #[command(flatten)]
    pub solution: Solution,
    #[command(flatten)]
    pub debugging: Debugging,
    #[command(flatten)]
    pub comparison: Comparison,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Harden {
    /// A folder, a name under problems/, or a folder of problems
    pub problem: PathBuf,
    /// Add the fewest cases that close the holes, to the problem or to this folder
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub save: Option<Option<PathBuf>>,
    /// The same seed tries the same inputs [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Search for inputs this long [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub duration: Option<Duration>,
    /// CPU time for each case, such as 500ms, in place of the problem's
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Save the results as JSON (`-` is stdout)
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Save the results as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Bundle {
    /// The main file of a C, C++ or Rust program
    pub source: PathBuf,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Add {
    /// A folder, or a name under problems/
    pub problem: PathBuf,
    /// The case's name [default: the next free number]
    pub name: Option<String>,
    /// Take the input from a file [default: standard input]
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The answer, which the reference must agree with [default: the reference's]
    #[arg(short, long, value_name = "FILE")]
    pub expected: Option<PathBuf>,
    /// A slow but sure solution to take the answer from [default: the problem's]
    #[arg(short, long, value_name = "SRC")]
    pub reference: Option<PathBuf>,
    /// Replace a case of the same name
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Gen {
    /// A folder, or a name under problems/ [default: the problem you stand in, else all of those]
    pub problem: Option<PathBuf>,
    /// Pin cases that have changed
    #[arg(long, conflicts_with_all = ["shape", "seed", "bounds"])]
    pub accept: bool,
    /// Print one input of this shape, from the input spec or a guess [default: random]
    #[arg(long, value_parser = shape_parser())]
    pub shape: Option<Shape>,
    /// The same seed prints the same input [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a bound of the spec, such as 'N <= 15'; may be repeated
    #[arg(long = "where", value_name = "BOUND", allow_hyphen_values = true)]
    pub bounds: Vec<Bound>,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct ShowSpec {
    /// A folder, or a name under problems/ [default: the problem you stand in]
    pub problem: Option<PathBuf>,
    /// Put the guess in problem.toml
    #[arg(long)]
    pub write: bool,
    /// Print it as a C++ validator that needs no other file
    #[arg(long, conflicts_with = "write")]
    pub validator: bool,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Compare {
    /// The answer
    pub expected: PathBuf,
    /// The output; `-` is standard input
    pub actual: PathBuf,
    #[command(flatten)]
    pub comparison: Comparison,
}

#[derive(Args, Default)]
#[command(next_help_heading = "How outputs are compared")]
pub struct Comparison {
    /// What is asked of whitespace [default: the problem's, or lines]
    #[arg(long, value_enum)]
    pub mode: Option<CompareMode>,
    /// Numbers match within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub float_tolerance: Option<Tolerance>,
    /// ASCII letters match in either case
    #[arg(long)]
    pub ignore_case: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CompareMode {
    /// Ignores CR, whitespace at the end of a line and blank lines at the end
    Lines,
    /// Ignores all whitespace
    Tokens,
    /// Byte for byte
    Exact,
}

#[derive(Args)]
pub struct Export {
    /// A folder, or a name under problems/
    pub problem: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    pub format: ExportFormat,
    /// A new folder, or a new zip if it ends in .zip
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ExportFormat {
    /// 1.in, 1.out and so on, for BOJ Stack and Polygon's test upload
    Pairs,
    /// An ICPC package, version 2025-09
    Icpc,
    /// An ICPC package as Kattis and DOMjudge take it
    IcpcLegacy,
}

#[derive(Args)]
pub struct Listen {
    /// One of the ports that the extension sends to
    #[arg(long, value_name = "N", default_value = "10043")]
    pub port: u16,
    /// Where to put problems [default: here]
    #[arg(long, value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// The file to start each solution from [default: `template` in the config file]
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
}

fn shape_parser() -> impl TypedValueParser<Value = Shape> {
    let names = ["smallest", "largest", "lowest", "highest", "extremes", "random", "small"];
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn parse_jobs(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZero<usize>| jobs.get() <= 1024)
        .ok_or("give a number from 1 to 1024")
}

fn parse_tolerance(text: &str) -> Result<Tolerance, &'static str> {
    Tolerance::either(text.parse().unwrap_or(f64::NAN))
}
