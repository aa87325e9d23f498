//! The flags of the default output validator, as rules for the built-in comparison.

use anyhow::{Context, Error, Result, bail};

use crate::compare::{Layout, Rules, Tolerance};

pub fn comparison(flags: &[String]) -> Result<Rules> {
    let mut rules = Rules { layout: Layout::Tokens, tolerance: None, ignore_case: true };
    let mut flags = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.layout = Layout::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let bound = (flags.next().and_then(|bound| bound.parse::<f64>().ok()))
                    .filter(|bound| bound.is_finite() && *bound >= 0.0)
                    .with_context(|| format!("{flag} needs a number, like 1e-6"))?;
                let exact = Tolerance { absolute: 0.0, relative: 0.0 };
                let tolerance = rules.tolerance.get_or_insert(exact);
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = bound;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = Tolerance::either(bound).map_err(Error::msg)?.relative;
                }
            }
            _ => bail!("the default output validator has no flag `{flag}`"),
        }
    }
    Ok(rules)
}
