//! `[[generate]]`: cases that are built on demand.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::{Native, settings::Generate};
use crate::problem::{Bounds, Maker, Problem, Recipe, folder::plain_file_name};
use crate::toml_file::plain;

const MAX_RECIPES: u64 = 10_000;
const FIRST_SEED: u64 = 1;

impl Native<'_> {
    pub(super) fn add_recipes(&self, problem: &mut Problem) -> Result<()> {
        if self.settings.generate.is_empty() {
            return Ok(());
        }
        let mut taken: HashSet<String> = problem.cases.iter().map(|it| it.name.clone()).collect();
        for table in &self.settings.generate {
            let bounds = self.bounds(&table.bounds, problem)?;
            self.document.at(&table.name, |name| {
                ensure!(
                    name.split('/').all(|part| plain_file_name(part).is_ok()),
                    "{name:?} cannot name a case; write it like \"large\" or \"random/small\""
                );
                let count = table.count.unwrap_or(1);
                ensure!(
                    (1..=MAX_RECIPES - problem.recipes.len() as u64).contains(&count),
                    "`count` is at least 1, and a problem generates at most {MAX_RECIPES} cases"
                );
                let maker = self.maker(table, bounds.as_ref(), problem)?;
                for index in 0..count {
                    let name =
                        table.count.map_or(name.clone(), |_| format!("{name}-{}", index + 1));
                    ensure!(taken.insert(name.clone()), "there is already a case named {name}");
                    let seed = table.seed.unwrap_or(FIRST_SEED).wrapping_add(index);
                    let recipe = Recipe::new(name, maker(seed));
                    problem.recipes.push(Recipe { bounds: bounds.clone(), ..recipe });
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// How the table makes a case from a seed.
    fn maker(
        &self,
        table: &Generate,
        bounds: Option<&Bounds>,
        problem: &mut Problem,
    ) -> Result<Box<dyn Fn(u64) -> Maker>> {
        let source = match (&table.program, table.shape) {
            (Some(program), None) => self.folder.program(program)?,
            (None, Some(shape)) => {
                let spec = bounds.map(|it| &it.spec).or(problem.spec.as_ref()).cloned();
                let spec = spec.context("a `shape` needs the `input` spec to draw from")?;
                ensure!(table.args.is_none(), "`args` are for a `program`, not a `shape`");
                return Ok(Box::new(move |seed| Maker::Spec { spec: spec.clone(), shape, seed }));
            }
            _ => bail!("a generated case needs either a `program` or a `shape`"),
        };
        let args: Vec<String> = table.args.iter().flat_map(|args| &args.0).map(plain).collect();
        let seeded =
            table.count.or(table.seed).is_some() || args.iter().any(|it| it.contains(Maker::SEED));
        // `stress` passes the seed alone.
        if seeded
            && (args.is_empty() || args == [Maker::SEED])
            && !problem.generators.contains(&source)
        {
            problem.generators.push(source.clone());
        }
        Ok(Box::new(move |seed| match seeded {
            true => Maker::seeded(&source, &args, seed),
            false => Maker::Program { source: source.clone(), args: args.clone() },
        }))
    }
}
