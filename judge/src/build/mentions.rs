//! Follows the headers and modules that a program's files mention.

use std::{collections::BTreeSet, path::Path};

use anyhow::Result;
use bstr::ByteSlice;

use super::{
    added::TESTLIB,
    gather::{Gatherer, normalised},
};
use crate::language::Pattern;

impl Gatherer<'_> {
    pub(super) fn follow_mentions(&mut self) -> Result<()> {
        let main_folder = self
            .unread
            .iter()
            .find(|(place, _)| *place == self.snapshot.sources[0])
            .map(|(_, folder)| folder.clone());
        while let Some((place, folder)) = self.unread.pop() {
            let text = self.snapshot.files[&place].bytes.to_str_lossy().into_owned();
            let folders: BTreeSet<_> = [folder]
                .into_iter()
                .chain(main_folder.clone())
                .chain(self.includes.clone())
                .collect();
            let (paths, modules) = (
                mentions(&self.language.includes, &text)?,
                mentions(&self.language.imports, &text)?,
            );
            let words = modules
                .iter()
                .flat_map(|name| name.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let modules: BTreeSet<_> = words
                .chain(modules.iter().copied())
                .filter(|name| name.contains(char::is_alphanumeric))
                .collect();
            for folder in &folders {
                for path in &paths {
                    self.consider(&place, &folder.join(path), true)?;
                }
                for module in &modules {
                    self.consider_module(&place, &folder.join(module))?;
                }
            }
            for path in paths.iter().filter(|it| !folders.iter().any(|at| at.join(it).is_file())) {
                self.look_further(&place, path)?;
            }
        }
        Ok(())
    }

    /// Libraries name their headers from the top of the project, and problems share one testlib.
    fn look_further(&mut self, by: &Path, path: &str) -> Result<()> {
        if !self.language.compile.as_ref().is_some_and(|it| it.mentions("{includes}")) {
            return Ok(());
        }
        for top in ["", "include"].map(Path::new) {
            let header = self.project.join(top).join(path);
            if header.is_file() && self.may_read(&header) {
                self.snapshot.add_include(top.to_owned());
                return self.consider(by, &header, true);
            }
        }
        if path == TESTLIB { self.take_shared_testlib() } else { Ok(()) }
    }

    fn consider_module(&mut self, by: &Path, module: &Path) -> Result<()> {
        for extension in self.language.extensions.iter().chain(&self.language.headers) {
            self.consider(by, &module.with_added_extension(extension), false)?;
        }
        if module.is_dir() && self.place(&normalised(module)).is_some() {
            self.folder(module).iter().try_for_each(|(_, file)| self.consider(by, file, false))
        } else {
            self.consider(by, module, false)
        }
    }

    fn consider(&mut self, by: &Path, path: &Path, explain_refusal: bool) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let path = normalised(path);
        self.mentioned.extend(self.place(&path).filter(|place| place != by));
        match self.place(&path) {
            Some(place) if self.snapshot.files.contains_key(&place) => {}
            Some(place) if self.may_read(&path) => {
                let folder = path.parent().unwrap_or(&path).to_owned();
                let origin = path
                    .strip_prefix(&self.project)
                    .map_or(path.clone(), |it| normalised(&self.source.project.join(it)));
                self.take(place, &origin, folder)?;
            }
            _ if explain_refusal => drop(self.snapshot.refused.insert(path)),
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn mentions<'t>(pattern: &Option<Pattern>, text: &'t str) -> Result<BTreeSet<&'t str>> {
    let Some(pattern) = pattern.as_ref().map(Pattern::regex).transpose()? else {
        return Ok(BTreeSet::new());
    };
    let matches = text.lines().flat_map(|line| pattern.captures_iter(line));
    Ok(matches
        .filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str().trim()))
        .collect())
}
