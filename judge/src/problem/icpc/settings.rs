//! `problem.yaml`, with what DOMjudge keeps beside it.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::group_settings::GroupSettings;
use crate::{
    model::{Finding, Limits, Severity},
    problem::{
        DerivedTimeLimit, Passes, Problem,
        folder::Folder,
        format::{DOMJUDGE_FILE, ICPC_FILE},
        yaml::{self, Number, duration, plain, size, words},
    },
};

/// What DOMjudge allows when nothing says otherwise.
const FALLBACK_SECONDS: u32 = 10;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    problem_format_version: Option<String>,
    r#type: Value,
    validation: Value,
    validator_flags: Value,
    limits: Option<WrittenLimits>,
    constants: Option<BTreeMap<String, Value>>,
    #[serde(alias = "scoring")]
    grading: Option<GroupSettings>,
}

#[derive(Default, Deserialize)]
struct WrittenLimits {
    time_limit: Option<String>,
    time_multiplier: Option<Number>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<Number>,
    memory: Option<Number>,
    output: Option<Number>,
    code: Option<Number>,
    compilation_time: Option<Number>,
    compilation_memory: Option<Number>,
    validation_passes: Option<Number>,
    validation_time: Option<Number>,
    validation_memory: Option<Number>,
}

#[derive(Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<Number>,
}

pub struct PackageSettings {
    pub legacy: bool,
    /// The words of `type` and `validation`, such as `interactive` and `custom`.
    kinds: Vec<String>,
    pub validator_flags: Vec<String>,
    pub constants: Vec<(String, String)>,
    /// Early packages keep their root group's settings here.
    pub grading: GroupSettings,
    limits: WrittenLimits,
}

impl PackageSettings {
    pub fn read(folder: &Folder) -> Result<Self> {
        let file = folder.root.join(ICPC_FILE);
        let written: Written = yaml::read(folder, ICPC_FILE)?;
        let legacy = match written.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft" | "draft") => false,
            Some(other) => bail!(
                "{} has the format version {other}; only legacy and 2025-09 are supported",
                file.display()
            ),
        };
        let kinds = [words(&written.r#type), words(&written.validation)].concat().join(" ");
        let mut kinds: Vec<String> = kinds.split_whitespace().map(str::to_owned).collect();
        for kind in &kinds {
            let known =
                ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
            ensure!(
                known.contains(&&**kind),
                "{}: {kind} problems are not supported",
                file.display()
            );
        }

        let mut validator_flags = words(&written.validator_flags);
        let mut limits = written.limits.unwrap_or_default();
        let ini = folder.read(DOMJUDGE_FILE)?;
        // Labels rely on the limit that they were checked under, and problemtools has a lower one.
        if legacy && ini.is_none() {
            limits.memory.get_or_insert(Number(1024.0));
        }
        let ini = ini.unwrap_or_default().1;
        let ini = parse_ini(&ini);
        let dotfile = folder.read(".timelimit")?.map(|(_, text)| text.trim().to_owned());
        limits.time_limit =
            limits.time_limit.or(ini.get("timelimit").map(|&it| it.into())).or(dotfile);
        if let Some(flags) = ini.get("special_compare_args").filter(|_| validator_flags.is_empty())
        {
            validator_flags = words(&Value::from(*flags));
        }
        if ini.contains_key("special_compare") || ini.contains_key("special_run") {
            kinds.push("custom".to_owned());
        }
        Ok(Self {
            legacy,
            kinds,
            validator_flags,
            constants: flatten(written.constants.unwrap_or_default()),
            grading: written.grading.unwrap_or_default(),
            limits,
        })
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|known| known == kind)
    }

    pub fn set_limits(&self, problem: &mut Problem) -> Result<()> {
        let written = &self.limits;
        let or = |number: Option<Number>, usual: f64| number.map_or(usual, |it| it.0);
        problem.limits = Limits {
            time: duration(
                written.time_limit.clone().unwrap_or(FALLBACK_SECONDS.to_string()),
                "s",
            )?,
            memory: size(or(written.memory, 2048.0), "MiB")?,
            output: size(or(written.output, 8.0), "MiB")?,
        };
        problem.helper_limits.time = duration(or(written.validation_time, 60.0), "s")?;
        problem.helper_limits.memory = size(or(written.validation_memory, 2048.0), "MiB")?;
        if self.is("multi-pass") {
            let most = or(written.validation_passes, 2.0);
            ensure!((2.0..=1000.0).contains(&most), "`validation_passes` is from 2 to 1000");
            problem.passes = Passes::AsAsked { most: most as usize };
        }
        let compiling = &mut problem.compile_limits;
        compiling.time = duration(or(written.compilation_time, compiling.time.as_secs_f64()), "s")?;
        compiling.memory =
            size(or(written.compilation_memory, compiling.memory.in_mib() as f64), "MiB")?;
        compiling.code = size(or(written.code, compiling.code.in_kib() as f64), "KiB")?;
        if written.time_limit.is_some() {
            return Ok(());
        }
        if problem.reference.is_none() {
            let note =
                format!("no time limit and no accepted submission; using {FALLBACK_SECONDS} s");
            problem.findings.push(Finding::new("limits", Severity::Note, note));
            return Ok(());
        }
        let stated = written.time_multipliers.as_ref().and_then(|it| it.ac_to_time_limit);
        let usual = if self.legacy { 5.0 } else { 2.0 };
        let multiplier = or(stated.or(written.time_multiplier), usual);
        ensure!((1.0..=1000.0).contains(&multiplier), "a time multiplier is from 1 to 1000");
        problem.derived_time_limit = Some(DerivedTimeLimit {
            multiplier,
            resolution: duration(or(written.time_resolution, 1.0), "s")?,
            counts_wrong_submissions: !self.legacy,
        });
        Ok(())
    }
}

/// The keys that have a value.
fn parse_ini(text: &str) -> HashMap<&str, &str> {
    let pairs = text.lines().filter_map(|line| line.split(';').next()?.split_once('='));
    pairs
        .map(|(key, value)| (key.trim(), value.trim().trim_matches(['"', '\''])))
        .filter(|(_, value)| !value.is_empty())
        .collect()
}

/// Each constant as `name` and `name.value`, and each of its variants as `name.variant`.
fn flatten(constants: BTreeMap<String, Value>) -> Vec<(String, String)> {
    let mut flat = Vec::new();
    for (name, constant) in constants {
        let variants = match constant {
            Value::Object(variants) => variants,
            scalar => [("value".to_owned(), scalar)].into_iter().collect(),
        };
        flat.extend(variants.get("value").map(|value| (name.clone(), plain(value))));
        flat.extend(variants.iter().map(|(key, value)| (format!("{name}.{key}"), plain(value))));
    }
    flat
}
