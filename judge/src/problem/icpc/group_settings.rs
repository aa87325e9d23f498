//! The settings of a group of cases, which pass down key by key.

use std::{collections::HashMap, path::Path};

use serde::Deserialize;
use serde_json::Value;

use crate::problem::yaml::words;

const VALIDATOR_ARGS: &str = "input_validator_args";

/// The keys of a group's file, or of a case's own.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct GroupSettings(HashMap<String, Value>);

impl GroupSettings {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(key).map_or_default(words)
    }

    pub fn has_custom_grader(&self) -> bool {
        self.words("grading") == ["custom"]
    }

    pub fn goes_on_after_failure(&self) -> bool {
        matches!(&*self.words("on_reject").concat(), "continue" | "grade")
    }

    /// Legacy names become today's, so that either overrides the other.
    pub fn over(&self, parent: &Self) -> Self {
        let mut merged = parent.clone();
        for (key, value) in &self.0 {
            merged.0.insert(key.replace("_validator_flags", "_validator_args"), value.clone());
        }
        merged
    }

    /// What an input validator is given for a case with these settings.
    pub fn validator_args(&self, validator: &Path) -> Vec<String> {
        let Some(Value::Object(by_name)) = self.get(VALIDATOR_ARGS) else {
            return self.words(VALIDATOR_ARGS);
        };
        let names = [validator.file_name(), validator.file_stem()].map(|name| name?.to_str());
        // The legacy map is `{name: ..., flags: ...}`.
        let is_named = by_name.get("name").is_none_or(|name| names.contains(&name.as_str()));
        let mut keys = names.into_iter().flatten().chain(is_named.then_some("flags"));
        keys.find_map(|key| by_name.get(key)).map_or_default(words)
    }
}
