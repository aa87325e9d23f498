//! Finds out whether a program can have [warm starts](crate::sandbox::WarmStart), and what they
//! should import for it.

use std::{collections::BTreeSet, fs};

use anyhow::Result;
use bstr::ByteSlice;

use super::{
    BuildContext, Program,
    compile::{Compiler, Product},
    libraries,
    snapshot::Snapshot,
    step::Step,
};
use crate::{
    model::Limits,
    sandbox::{CANNOT_SERVE, Ending, HOOK, HOOK_NAME, WarmStart},
};

impl Compiler<'_> {
    pub fn warm_start(
        &self,
        program: &Program,
        snapshot: &Snapshot,
        context: &mut BuildContext<'_>,
    ) -> Result<Option<WarmStart>> {
        let environment = program.environment(Limits::HELPER, None);
        let is_possible = cfg!(target_os = "linux")
            && self.language.warm_start
            && environment.iter().all(|(name, _)| name != "PYTHONPATH");
        let Some(run) = self.language.run.as_ref().filter(|_| is_possible) else { return Ok(None) };

        // A command such as `python3 -I` would pass the hook by, and run the program unconfined.
        let libraries = libraries::key(&self.tools, snapshot);
        let entry =
            self.builder.cache.entry(self.key(Product::WarmStart { hook: HOOK, libraries }))?;
        let obeys_hook: bool = entry.fill(|folder| {
            fs::write(folder.join(HOOK_NAME), HOOK)?;
            let mut command = run.expand(&[("source", vec!["/dev/null".into()])]);
            command[0] = program.command(Limits::HELPER, None).swap_remove(0);
            let mut step = Step::new(command, &self.tools, folder);
            step.environment =
                [environment, vec![("PYTHONPATH".to_owned(), folder.into())]].concat();
            let usage = step.usage(context.launcher.get()?, context.cancel)?;
            Ok((usage.ending == Ending::Exited(CANNOT_SERVE), Vec::new()))
        })?;
        let (modules, words) =
            (self.preloads(snapshot)?, program.command(Limits::HELPER, None).len());
        Ok(obeys_hook.then(|| WarmStart { folder: entry.folder(), modules, words }))
    }

    /// Those of the language's that the main source imports whatever its input.
    fn preloads(&self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let Some(pattern) = &self.language.imports else { return Ok(Vec::new()) };
        let (pattern, source) =
            (pattern.regex()?, snapshot.files[&snapshot.sources[0]].bytes.to_str_lossy());
        let unindented = source.lines().filter(|line| !line.starts_with(char::is_whitespace));
        let imported: BTreeSet<_> = unindented
            .filter_map(|line| pattern.captures(line)?.get(1))
            .flat_map(|names| names.as_str().split([' ', ',', ';', '.']))
            .collect();
        Ok(self
            .language
            .preloads
            .iter()
            .filter(|it| imported.contains(it.as_str()))
            .cloned()
            .collect())
    }
}
