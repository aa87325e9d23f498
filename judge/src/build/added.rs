//! The files that a problem adds to a program: a package's `include/`, a grader, and headers.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{
    gather::{Gatherer, Part},
    mentions::mentions,
    snapshot::{place_outside_project, real},
};
use crate::{
    paths::{from_here, is_shared},
    text,
};

pub const TESTLIB: &str = "testlib.h";
/// Where repositories of problems keep it.
const TESTLIB_FOLDERS: [&str; 4] = ["", "include", "testlib", "third_party/testlib"];
/// What a grader calls the solution, unless it has another name for it.
const SOLUTION: &str = "solution";

impl Gatherer<'_> {
    /// The overlay's folder for this language.
    pub(super) fn overlay(&self) -> Option<PathBuf> {
        let (overlay, language) = (self.source.overlay.as_ref()?, self.language);
        let names = self.source.language.iter().chain([&language.key]).chain(&language.included_as);
        let names = names.map(String::as_str).chain(["default"]);
        names.map(|name| overlay.join(name)).find(|folder| folder.is_dir())
    }

    /// The grader's files in this language, and the headers beside them that they include.
    pub(super) fn grader(&self) -> Result<Vec<Part>> {
        let given = self.source.grader.iter().flat_map(|it| &it.files);
        let mut files: Vec<_> =
            given.filter(|it| self.language.is_source_or_header(it)).cloned().collect();
        // One that is named `grader` starts the program, and the others are its parts.
        files.sort_by_key(|it| !it.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("grader")));
        let mut next = 0;
        while let Some(file) = files.get(next).cloned() {
            let folder = real(file.parent().unwrap_or(&file))?;
            for name in mentions(&self.language.includes, &text::read_text(&file)?)? {
                let header = file.with_file_name(name);
                let is_beside = real(&header).is_ok_and(|it| {
                    it == folder.join(name)
                        && it.parent() == Some(&folder)
                        && self.language.is_source_or_header(&it)
                        && !self.language.is_source(&it)
                });
                if is_beside && !files.contains(&header) {
                    files.push(header);
                }
            }
            next += 1;
        }
        Ok(files.into_iter().filter_map(|it| Some((it.file_name()?.into(), it))).collect())
    }

    /// The name for a source of one file: the one by which its grader imports it, if it has a grader.
    pub(super) fn name_beside(&self, grader: &[Part]) -> Result<PathBuf> {
        let own = Path::new(self.source.path.file_name().unwrap_or_default());
        let task = self.source.grader.as_ref().map(|it| it.task.as_str());
        let (Some(task), Some((model, _))) =
            (task, grader.iter().find(|(name, _)| self.language.can_start(name)))
        else {
            return Ok(own.to_owned());
        };
        let texts = grader.iter().map(|(_, file)| text::read_text(file));
        let text = texts.collect::<Result<String>>()?;
        let lists = mentions(&self.language.imports, &text)?;
        let modules = lists.iter().flat_map(|it| it.split(','));
        let modules: Vec<_> = modules
            .filter_map(|it| Path::new(it.split_whitespace().next()?).file_stem()?.to_str())
            .collect();
        let is_imported = |name: &&str| {
            modules.contains(name) && grader.iter().all(|it| it.0.with_extension("") != **name)
        };
        let names =
            [SOLUTION, task, own.file_stem().and_then(|it| it.to_str()).unwrap_or_default()];
        let name = names.into_iter().find(is_imported).unwrap_or(SOLUTION);
        Ok(Path::new(name).with_added_extension(model.extension().unwrap_or_default()))
    }

    pub(super) fn take_made_headers(&mut self) -> Result<()> {
        for (place, text) in &self.source.made_headers {
            let origin = self.source.project.join(place);
            self.snapshot.insert(place.clone(), &origin, text.clone().into_bytes())?;
        }
        Ok(())
    }

    /// Takes the nearest one above the project. Nothing beside it comes within reach.
    pub(super) fn take_shared_testlib(&mut self) -> Result<()> {
        let above = self.project.ancestors().take_while(|it| !is_shared(it));
        let mut headers =
            above.flat_map(|top| TESTLIB_FOLDERS.map(|it| top.join(it).join(TESTLIB)));
        let is_testlib =
            |it: &PathBuf| it.is_file() && real(it).is_ok_and(|it| it.ends_with(TESTLIB));
        let Some(header) = headers.find(is_testlib) else { return Ok(()) };
        let folder = place_outside_project(self.includes.len());
        self.snapshot.insert(
            folder.join(TESTLIB),
            &from_here(&header),
            text::read_document(&header)?,
        )?;
        self.snapshot.add_include(folder);
        Ok(())
    }
}
