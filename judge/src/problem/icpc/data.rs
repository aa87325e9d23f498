//! `data/`: a tree of folders of cases.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, ensure};

use super::{Package, flags, group_settings::GroupSettings};
use crate::{
    model::{Finding, Severity},
    problem::{Case, Problem, folder::Entry, probes, yaml},
};

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub struct DataFolder {
    /// Its path under `data/`.
    pub name: String,
    /// What its own file says, if it has one.
    pub own: Option<GroupSettings>,
    /// The same, with what it inherits.
    pub settings: GroupSettings,
    /// In judging order. No folder among them is empty.
    pub items: Vec<Item>,
}

pub enum Item {
    /// With the settings of its own file over its folder's, if it has such a file.
    Case(Box<Case>, Option<GroupSettings>),
    Folder(DataFolder),
}

impl DataFolder {
    /// Every case under it, with the settings that apply.
    pub fn cases(&self) -> Vec<(&Case, &GroupSettings)> {
        let mut cases = Vec::new();
        for item in &self.items {
            match item {
                Item::Case(case, own) => {
                    cases.push((&**case, own.as_ref().unwrap_or(&self.settings)))
                }
                Item::Folder(inner) => cases.extend(inner.cases()),
            }
        }
        cases
    }

    pub fn folders(&self) -> impl Iterator<Item = &DataFolder> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(inner) => Some(inner),
            Item::Case(..) => None,
        })
    }

    /// Whether `test` holds for the settings of this folder or one under it.
    pub fn anywhere(&self, test: &dyn Fn(&GroupSettings) -> bool) -> bool {
        test(&self.settings) || self.folders().any(|inner| inner.anywhere(test))
    }
}

impl Package<'_> {
    pub(super) fn read_data(&self, findings: &mut Vec<Finding>) -> Result<DataFolder> {
        let path =
            self.folder.require("data").context("an ICPC package keeps its cases in data/")?;
        let data = self.read_folder(&path, String::new(), &self.settings.grading, findings)?;
        let shown = self.folder.root.display();
        ensure!(
            !data.anywhere(&|it| it.get("static_validation_score").is_some()),
            "{shown} uses a static validator, which is not supported"
        );
        Ok(data)
    }

    fn read_folder(
        &self,
        path: &Path,
        name: String,
        inherited: &GroupSettings,
        findings: &mut Vec<Finding>,
    ) -> Result<DataFolder> {
        let mut entries = self.folder.list(path)?;
        entries.retain(|entry| !entry.name.starts_with('-'));
        entries.sort_by(|a, b| stem(a).cmp(stem(b)).then(a.name.cmp(&b.name)));
        let by_name: HashMap<&str, &Entry> = entries.iter().map(|it| (&*it.name, it)).collect();
        let own = GROUP_FILES.iter().find_map(|file| by_name.get(file));
        let own = own.map(|entry| self.read_settings(entry)).transpose()?;
        let settings = own.as_ref().map_or_else(|| inherited.clone(), |own| own.over(inherited));

        let mut items = Vec::new();
        for entry in &entries {
            let inner_name =
                || format!("{name}/{}", stem(entry)).trim_start_matches('/').to_owned();
            if name.is_empty() && !matches!(&*entry.name, "sample" | "secret") {
                continue;
            }
            if entry.is_dir() && !entry.name.ends_with(".files") {
                self.folder.check(entry)?;
                let inner = self.read_folder(&entry.path, inner_name(), &settings, findings)?;
                items.extend((!inner.items.is_empty()).then_some(Item::Folder(inner)));
            } else if entry.name.ends_with(".in") {
                items.push(self.read_case(entry, inner_name(), &by_name, &settings)?);
            } else if let Some(stem) = entry.name.strip_suffix(".ans")
                && name != "sample"
                && !by_name.contains_key(&*format!("{stem}.in"))
            {
                // The other cases can be judged, but passing them is not passing the problem.
                let message = format!("{} is an answer without an input", entry.path.display());
                findings.push(Finding::new("cases", Severity::Failed, message));
            }
        }
        Ok(DataFolder { name, own, settings, items })
    }

    fn read_case(
        &self,
        input: &Entry,
        name: String,
        siblings: &HashMap<&str, &Entry>,
        settings: &GroupSettings,
    ) -> Result<Item> {
        let sibling = |extension: &str| {
            let entry = siblings.get(&*format!("{}.{extension}", stem(input))).copied();
            entry.map(|entry| self.folder.check(entry).map(|()| entry)).transpose()
        };
        self.folder.check(input)?;
        let answer = sibling("ans")?.map(|answer| answer.path.clone());
        let mut case = Case { name, input: input.path.clone(), answer, ..Case::default() };
        if let Some(files) = sibling("files")? {
            self.folder.files_under(&files.path)?;
            let files = self.folder.list_sorted(self.folder.relative(&files.path))?;
            case.files = files.into_iter().map(|entry| entry.path).collect();
        }
        let own = sibling("yaml")?.map(|entry| self.read_settings(entry)).transpose()?;
        Ok(Item::Case(Box::new(case), own.map(|own| own.over(settings))))
    }

    fn read_settings(&self, entry: &Entry) -> Result<GroupSettings> {
        let relative = self.folder.relative(&entry.path);
        yaml::read_with(self.folder, relative, &self.settings.constants)
    }

    pub(super) fn add_cases(&self, data: &DataFolder, problem: &mut Problem) -> Result<()> {
        let cases = data.cases();
        // New inputs, from `stress`, are compared as the last secret case is.
        if let Some((_, settings)) = cases.last().filter(|_| problem.judges().next().is_none()) {
            problem.compare = flags::comparison(&self.output_flags(settings)).unwrap_or_default();
        }
        problem.cases =
            cases.into_iter().map(|it| self.with_settings(it, problem)).collect::<Result<_>>()?;
        for name in probes::FOLDERS {
            let Some(path) = self.folder.find(format!("data/{name}"))?.filter(|it| it.is_dir())
            else {
                continue;
            };
            for case in
                self.read_folder(&path, name.to_owned(), &data.settings, &mut Vec::new())?.cases()
            {
                problem.probes.push(probes::of(
                    self.folder,
                    name,
                    self.with_settings(case, problem)?,
                )?);
            }
        }
        Ok(())
    }

    fn output_flags(&self, settings: &GroupSettings) -> Vec<String> {
        let stated = settings.get("output_validator_args");
        // The legacy map is `{name: ..., flags: ...}`.
        let flags = stated.and_then(|it| if it.is_object() { it.get("flags") } else { Some(it) });
        [self.settings.validator_flags.clone(), flags.map_or_default(yaml::words)].concat()
    }

    fn with_settings(
        &self,
        (case, settings): (&Case, &GroupSettings),
        problem: &Problem,
    ) -> Result<Case> {
        let mut case = case.clone();
        case.solution_args = settings.words("args");
        for (index, validator) in problem.validators.iter().enumerate() {
            let path = &validator.source.path;
            let args = [settings.validator_args(path), case.solution_args.clone()].concat();
            if index == 0 {
                case.validator_args = args;
            } else if args != case.validator_args {
                case.own_validator_args.push((path.clone(), args));
            }
        }
        if problem.judges().next().is_none() {
            let rules = flags::comparison(&self.output_flags(settings))
                .with_context(|| format!("cannot judge {}", case.input.display()))?;
            case.compare = (rules != problem.compare).then_some(rules);
        } else {
            case.checker_args = self.output_flags(settings);
        }
        Ok(case)
    }
}

fn stem(entry: &Entry) -> &str {
    entry.name.strip_suffix(".in").filter(|_| !entry.is_dir()).unwrap_or(&entry.name)
}
