//! `data/invalid_input`, `data/invalid_output` and `data/valid_output`, which only 2025-09 has.

use anyhow::{Context, Result};

use super::{Package, data::ARGUMENT_KEYS};
use crate::{
    engine::Reference,
    export::names::numbered,
    problem::Probe,
    run::{OpenCase, sealed_copy},
};

impl Package<'_> {
    pub(super) fn write_probes(&self) -> Result<()> {
        let probes = &self.problem.probes;
        for (index, Probe { case, output, .. }) in probes.iter().enumerate() {
            let (folder, name) = case.name.split_once('/').unwrap_or_default();
            let stem = format!("data/{folder}/{}", numbered(index, probes.len(), name));
            // An invalid input's fault may be the very thing that cleaning would remove.
            let is_raw = self.problem.raw_data || output.is_none();
            let open = OpenCase { case, input: sealed_copy(&case.input, is_raw)?, answer: None };
            self.draft.copy(format!("{stem}.in"), &open.input)?;
            if let Some(output) = output {
                self.draft.copy(format!("{stem}.out"), &sealed_copy(output, is_raw)?)?;
                let answer = match &case.answer {
                    Some(answer) => Some(sealed_copy(answer, is_raw)?),
                    None => Reference::build(self.worker, self.problem, None)?
                        .with_context(|| format!("{} needs a .ans", case.input.display()))?
                        .require_answer(self.worker, &open)?,
                };
                answer.iter().try_for_each(|it| self.draft.copy(format!("{stem}.ans"), it))?;
            }
            let arguments = ARGUMENT_KEYS.into_iter().zip(self.arguments(case, None));
            let stated = arguments.filter(|(_, words)| !words.is_empty());
            let keys = stated.map(|(key, words)| (key.to_owned(), words.into()));
            self.write_yaml(format!("{stem}.yaml"), &keys.collect())?;
        }
        Ok(())
    }
}
