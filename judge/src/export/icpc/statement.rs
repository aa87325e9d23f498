//! The statement in each of its languages, with the files that it shows.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use regex_lite::Regex;

use super::{Package, latex};
use crate::{problem::Format, text};

const POLYGON_LANGUAGES: [(&str, &str); 5] =
    [("english", "en"), ("korean", "ko"), ("russian", "ru"), ("chinese", "zh"), ("japanese", "ja")];
const POLYGON_SECTIONS: [&str; 6] =
    ["Legend", "Input", "Output", "Interaction", "Scoring", "Notes"];
const IMAGES: [&str; 5] = ["png", "jpg", "jpeg", "pdf", "svg"];

struct Statement {
    language: String,
    title: Option<String>,
    body: Body,
}

enum Body {
    Markdown(String),
    Latex(String),
    Pdf(PathBuf),
}

impl Package<'_> {
    /// Returns the title in each language.
    pub(super) fn write_statement(
        &self,
        notes: &mut Vec<String>,
    ) -> Result<BTreeMap<String, String>> {
        let home = Path::new(if self.legacy { "problem_statement" } else { "statement" });
        let mut statements = match self.problem.format {
            Format::Polygon => self.polygon_statements(home)?,
            _ => self.icpc_statements(home)?,
        };
        if statements.is_empty() {
            statements.push(self.readme(home, notes)?);
        }
        if let Some(attachments) = self.folder.find("attachments")? {
            self.copy(&attachments, Path::new("attachments"))?;
        }

        let mut titles = BTreeMap::new();
        for Statement { language, title, body } in statements {
            let stated = self.original.get("name").map(|it| it.get(&language).unwrap_or(it));
            let stated = stated.and_then(|it| Some(it.as_str()?.to_owned()));
            let title = stated.or(title).unwrap_or_else(|| self.problem.name.clone());
            let path = |extension| home.join(format!("problem.{language}.{extension}"));
            match body {
                Body::Pdf(file) => self.copy(&file, &path("pdf"))?,
                Body::Latex(text) => self.draft.write(path("tex"), text)?,
                Body::Markdown(text) if !self.legacy => self.draft.write(path("md"), text)?,
                // One that was written in LaTeX is better.
                Body::Markdown(_) if titles.contains_key(&language) => {}
                Body::Markdown(text) => {
                    self.draft.write(path("tex"), latex::from_markdown(&title, &text))?;
                    notes.push(format!(
                        "{} is made from Markdown; proofread it",
                        path("tex").display()
                    ));
                }
            }
            titles.insert(language, title);
        }
        Ok(titles)
    }

    /// Any problem may keep its statement as a package does. The other files there are copied.
    fn icpc_statements(&self, home: &Path) -> Result<Vec<Statement>> {
        let mut entries = self.folder.list_sorted("statement")?;
        if entries.is_empty() {
            entries = self.folder.list_sorted("problem_statement")?;
        }
        let mut statements = Vec::new();
        for entry in entries {
            self.folder.check(&entry)?;
            let (language, extension) = match entry.name.split('.').collect::<Vec<_>>()[..] {
                ["problem", extension] => ("en", extension),
                ["problem", language, extension] => (language, extension),
                _ => ("", ""),
            };
            let (title, body) = match extension {
                "md" => (None, Body::Markdown(text::read_text(&entry.path)?)),
                "pdf" => (None, Body::Pdf(entry.path.clone())),
                "tex" => {
                    let text = text::read_text(&entry.path)?;
                    (latex::title(&text), Body::Latex(text))
                }
                _ => {
                    self.copy(&entry.path, &home.join(&entry.name))?;
                    continue;
                }
            };
            statements.push(Statement { language: language.to_owned(), title, body });
        }
        statements.sort_by_key(|it| !matches!(it.body, Body::Latex(_)));
        Ok(statements)
    }

    fn polygon_statements(&self, home: &Path) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for (name, language) in POLYGON_LANGUAGES {
            let sections = Path::new("statement-sections").join(name);
            let section = |name: &str| {
                let file =
                    self.folder.read(sections.join(format!("{}.tex", name.to_lowercase())))?;
                anyhow::Ok(file.map(|(_, text)| text).filter(|text| !text.trim().is_empty()))
            };
            let Some(title) = section("name")? else { continue };
            let mut body = latex::heading(title.trim());
            for name in POLYGON_SECTIONS {
                let heading = (name != "Legend").then(|| format!("\\section*{{{name}}}\n"));
                body.extend(
                    section(name)?.map(|it| format!("\n{}{it}", heading.unwrap_or_default())),
                );
            }
            for entry in self.folder.list_sorted(&sections)? {
                self.copy_image(&sections.join(&entry.name), &home.join(&entry.name))?;
            }
            let title = Some(title.trim().to_owned());
            statements.push(Statement {
                language: language.into(),
                title,
                body: Body::Latex(body),
            });
        }
        Ok(statements)
    }

    /// Its first heading is the title, which a judge prints by itself.
    fn readme(&self, home: &Path, notes: &mut Vec<String>) -> Result<Statement> {
        let (_, text) = self.folder.read("README.md")?.unwrap_or_default();
        if text.is_empty() {
            notes.push("it has no README.md, so the statement is only a title".to_owned());
        }
        let headed = text.trim_start().strip_prefix("# ").and_then(|it| it.split_once('\n'));
        let (title, body) = headed.map_or((None, &*text), |(title, body)| (Some(title), body));
        for image in Regex::new(latex::IMAGE)?.captures_iter(body) {
            let path = image[1].trim_start_matches("./");
            if !path.contains(':') {
                self.copy_image(Path::new(path), &home.join(path))?;
            }
        }
        let is_korean = text.contains(|it| ('가'..='힣').contains(&it));
        Ok(Statement {
            language: if is_korean { "ko" } else { "en" }.to_owned(),
            title: title.map(|it| it.trim().to_owned()),
            body: Body::Markdown(body.trim_start_matches('\n').to_owned()),
        })
    }

    fn copy_image(&self, relative: &Path, to: &Path) -> Result<()> {
        let extension = relative.extension().unwrap_or_default();
        let is_image = IMAGES.iter().any(|it| extension.eq_ignore_ascii_case(it));
        match is_image && !self.draft.root.join(to).exists() {
            true => self.copy(&self.folder.require(relative)?, to),
            false => Ok(()),
        }
    }
}
