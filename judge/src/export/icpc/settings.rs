//! `problem.yaml`, and the files in which DOMjudge looks for the time limit.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Keys, Package,
    data::{Data, flags},
    keys, number,
};
use crate::{
    cache::Key,
    model::Bytes,
    problem::{DOMJUDGE_FILE, ICPC_FILE, Passes},
};

/// What a judge gives a validator, unless the package asks for more.
const VALIDATION_TIME: Duration = Duration::from_secs(60);
const VALIDATION_MEMORY: Bytes = Bytes::mib(2048);

impl Package<'_> {
    /// `titles` are by language.
    pub(super) fn write_settings(
        &self,
        titles: &BTreeMap<String, String>,
        data: &Data,
    ) -> Result<()> {
        let problem = self.problem;
        let title = titles.get("en").or(titles.values().next()).unwrap_or(&problem.name);
        let kind = if problem.scoring.as_ref().is_some_and(|it| it.has_points) {
            "scoring"
        } else {
            "pass-fail"
        };
        let interactive = problem.interactor.as_ref().map(|_| "interactive");
        let passes = (problem.passes != Passes::One).then_some("multi-pass");
        let mut settings =
            keys([("uuid", self.uuid(title)?.into()), ("limits", self.limits().into())]);
        settings.extend(if self.legacy {
            let validation = [
                Some(if self.has_output_validator() { "custom" } else { "default" }),
                interactive,
                data.is_scored_by_validator.then_some("score"),
            ];
            let validation: Vec<_> = validation.into_iter().flatten().collect();
            let flags = (!data.validator_flags.is_empty()).then(|| flags(&data.validator_flags));
            keys([
                ("name", title.clone().into()),
                ("type", kind.into()),
                ("validation", validation.join(" ").into()),
                ("validator_flags", flags.transpose()?.into()),
                (
                    "grading",
                    problem.scoring.as_ref().map(|_| json!({"show_test_data_groups": true})).into(),
                ),
            ])
        } else {
            keys([
                ("problem_format_version", "2025-09".into()),
                ("name", json!(titles)),
                ("type", [kind].into_iter().chain(interactive).chain(passes).collect()),
            ])
        });
        settings.extend(self.kept_keys());
        self.write_yaml(ICPC_FILE, &settings)?;

        if self.legacy && problem.derived_time_limit.is_none() {
            let seconds = problem.limits.time.as_secs_f64();
            self.draft.write(".timelimit", format!("{seconds}\n"))?;
            self.draft.write(DOMJUDGE_FILE, format!("timelimit = {seconds}\n"))?;
        }
        Ok(())
    }

    /// A derived limit stays derived, since a timing would differ from one export to the next.
    fn limits(&self) -> Keys {
        let (limits, helpers) = (self.problem.limits, self.problem.helper_limits);
        let mib = |size: Bytes| Value::from(size.0.div_ceil(Bytes::mib(1).0));
        let seconds = |time: Duration| number(time.as_secs_f64());
        let mut written = match self.problem.derived_time_limit {
            None if self.legacy => Keys::new(),
            Some(rule) if self.legacy => keys([("time_multiplier", number(rule.multiplier))]),
            Some(rule) => keys([
                ("time_multipliers", json!({"ac_to_time_limit": number(rule.multiplier)})),
                ("time_resolution", seconds(rule.resolution)),
            ]),
            // Labels were held to the limit itself, with no margin on either side.
            None => keys([
                ("time_limit", seconds(limits.time)),
                ("time_multipliers", json!({"ac_to_time_limit": 1, "time_limit_to_tle": 1})),
                (
                    "time_resolution",
                    (limits.time.subsec_nanos() > 0).then(|| seconds(limits.time)).into(),
                ),
            ]),
        };
        written.extend(keys([
            (
                "validation_passes",
                if let Passes::AsAsked { most } = self.problem.passes {
                    most.into()
                } else {
                    Value::Null
                },
            ),
            ("memory", mib(limits.memory)),
            ("output", mib(limits.output)),
            (
                "validation_time",
                (helpers.time > VALIDATION_TIME).then(|| seconds(helpers.time)).into(),
            ),
            (
                "validation_memory",
                (helpers.memory > VALIDATION_MEMORY).then(|| mib(helpers.memory)).into(),
            ),
        ]));
        written
    }

    /// What an ICPC package says beyond a `Problem`, such as whose it is.
    fn kept_keys(&self) -> Keys {
        let version = self.original.get("problem_format_version").and_then(Value::as_str);
        let was_legacy = version.is_none_or(|it| it.starts_with("legacy"));
        let value = |key: &str| self.original.get(key).cloned().unwrap_or_default();
        let mut kept = keys(["uuid", "license", "rights_owner"].map(|key| (key, value(key))));
        kept.extend(match (was_legacy, self.legacy) {
            (true, true) => keys(
                ["author", "source", "source_url", "keywords", "grading"].map(|it| (it, value(it))),
            ),
            (false, false) => keys(
                ["credits", "source", "keywords", "constants", "languages", "allow_file_writing"]
                    .map(|it| (it, value(it))),
            ),
            (true, false) => keys([("credits", value("author")), ("source", value("source"))]),
            (false, true) => {
                keys([("author", names(&value("credits"))), ("source", names(&value("source")))])
            }
        });
        kept
    }

    /// From what is least likely to change while a problem is being prepared.
    fn uuid(&self, title: &str) -> Result<String> {
        let input = self.cases.all().next().map(|case| Key::of_file(&case.input)).transpose()?;
        let hex = Key::of_bytes(json!([title, input]).to_string().as_bytes()).to_string();
        // Version 8 is for UUIDs that are made in a way of one's own.
        Ok(format!(
            "{}-{}-8{}-8{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[12..15],
            &hex[15..18],
            &hex[18..30]
        ))
    }
}

/// The authors or sources that 2025-09 lists, in one string.
fn names(value: &Value) -> Value {
    match value {
        Value::Object(map) => map.get("authors").or(map.get("name")).map(names).into(),
        Value::Array(items) => {
            let each = items.iter().filter_map(|it| Some(names(it).as_str()?.to_owned()));
            each.collect::<Vec<_>>().join(", ").into()
        }
        plain => plain.clone(),
    }
}
