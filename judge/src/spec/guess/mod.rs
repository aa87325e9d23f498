//! Guesses a spec from inputs.
//!
//! `search` finds a `layout`: which numbers count what. `describe` then looks at each field's values, and keeps
//! the rules that hold beyond chance (`numbers`, `words`, `pairs`, `edges`). How much is beyond chance, and how
//! far the ranges reach past the inputs, is the guess's [`Width`]. `risk` says how likely an input is to break a
//! rule that none of this has found.

mod describe;
mod draft;
mod edges;
mod events;
mod input;
mod layout;
mod likeness;
mod numbers;
mod observed;
mod pairs;
mod ranges;
mod refine;
mod risk;
mod rules;
mod search;
mod words;

use std::collections::HashSet;

use anyhow::Result;

use self::{
    describe::describe, draft::Draft, input::Input, layout::Node, observed::Evidence,
    refine::Validator,
};
pub use self::{
    input::tidy,
    risk::{Baseline, Risk},
};
use super::{Int, Shape, Spec};

/// The layout is sought in the smallest inputs, up to so many and so many bytes.
const SOUGHT_IN: (usize, usize) = (12, 16 << 10);
/// A guess should give so many different inputs in so many tries.
const VARIETY: (usize, u64) = (17, 50);
/// Its ranges are widened to each of these in turn, until it does.
const LEAST_RANGES: [Int; 4] = [0, 3, 7, 17];
const LAYOUTS_TRIED: usize = 12;
/// For one width. With the search's own count of steps, this bounds the time that a guess takes.
const MOST_DRAFTS: usize = 18;
/// What a bit of evidence takes off a layout's cost.
const WORTH_OF_A_BIT: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// Hardly more than the inputs show, and so the likeliest to be valid.
    Narrow,
    /// From the least sizes and values that are common, and only with rules that are well shown.
    Usual,
    /// Large sizes and values, which many problems do not allow.
    Wide,
    /// Larger values still, and only with rules that are beyond doubt.
    Wider,
    /// Values from 0, and as large as any problem allows.
    Widest,
}

impl Width {
    pub const ALL: [Self; 5] = [Self::Narrow, Self::Usual, Self::Wide, Self::Wider, Self::Widest];
}

/// What is known of a problem beside its inputs.
#[derive(Default)]
pub struct Clues {
    /// Those of a right program, whose arrays show what sizes it is made for.
    pub constants: Vec<Int>,
    /// The most lines that the answer to one of the inputs has. An input has no more tests than that.
    pub answer_lines: Option<usize>,
}

impl Clues {
    /// The greatest size that the right program seems to be made for.
    fn largest_size(&self) -> Option<Int> {
        let sizes = self.constants.iter().map(|constant| constant / 10 * 10);
        sizes.filter(|&it| it == ranges::round_up(it) && (20..=200_000).contains(&it)).max()
    }
}

pub struct Guess {
    /// Tidied, the smallest first.
    inputs: Vec<String>,
    /// The likeliest first.
    layouts: Vec<Vec<Node>>,
    largest_size: Option<Int>,
}

impl Guess {
    pub fn new(inputs: &[Vec<u8>], clues: &Clues) -> Self {
        let mut inputs: Vec<_> =
            inputs.iter().map(|it| tidy(it)).filter(|it| !it.is_empty()).collect();
        inputs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        inputs.dedup();
        let mut guess = Self { inputs, layouts: Vec::new(), largest_size: clues.largest_size() };

        let mut bytes = 0;
        let is_small = |(at, input): &(usize, &String)| {
            bytes += input.len();
            *at == 0 || *at < SOUGHT_IN.0 && bytes < SOUGHT_IN.1
        };
        let small: Vec<_> = guess
            .inputs
            .iter()
            .enumerate()
            .take_while(is_small)
            .map(|it| Input::new(it.1))
            .collect();
        let small: Vec<_> = small.iter().collect();
        let weigh = |(layout, cost): (Vec<Node>, f64)| {
            let mut evidence = guess.evidence(Width::Usual);
            describe(&layout, &small, &mut evidence)?;
            Some((layout, cost - WORTH_OF_A_BIT * evidence.bits.min(30.0)))
        };
        let mut layouts: Vec<_> = search::layouts(&small, clues.answer_lines)
            .into_iter()
            .take(4 * LAYOUTS_TRIED)
            .filter_map(weigh)
            .take(LAYOUTS_TRIED)
            .collect();
        layouts.sort_by(|a, b| a.1.total_cmp(&b.1));
        guess.layouts = layouts.into_iter().map(|it| it.0).collect();
        guess
    }

    /// It accepts every one of the inputs, once that is [tidy].
    pub fn spec(&self, width: Width) -> Option<Spec> {
        // A wide guess, or one from a longer input, may be slow to draw, and has variety enough.
        let needs_variety = width < Width::Wide && self.inputs.first()?.len() <= 100;
        let least_ranges = &LEAST_RANGES[..if needs_variety { LEAST_RANGES.len() } else { 1 }];
        let mut drafts_left = MOST_DRAFTS;
        self.layouts.iter().find_map(|layout| {
            let widths = [width].into_iter().chain((width != Width::Usual).then_some(Width::Usual));
            let with_ranges = |width| {
                let evidence = self.evidence(width);
                least_ranges.iter().map(move |&least_range| Evidence { least_range, ..evidence })
            };
            // Each rule holds in the lines that show it, but together they may reject an input.
            let without_rules = Evidence { is_sceptical: true, ..self.evidence(width) };
            let tries = widths.flat_map(with_ranges).chain([without_rules]);
            let drafts = tries.filter_map(|evidence| self.draft(layout, evidence));
            let allowed = drafts.take(drafts_left).inspect(|_| drafts_left -= 1);
            let mut specs = allowed.filter_map(|draft| self.read(&draft));
            let first = specs.next()?;
            let mut all = [first.clone()].into_iter().chain(specs);
            all.find(|spec| !needs_variety || has_variety(spec)).or(Some(first))
        })
    }

    /// The guess that the validator likes best, widened as far as it agrees.
    pub fn refined(&self, validator: Validator<'_>) -> Result<Option<Spec>> {
        let mut best = None::<(Vec<_>, Draft)>;
        let candidates = self.layouts.iter().flat_map(|layout| {
            [Width::Usual, Width::Narrow].map(|width| self.draft(layout, self.evidence(width)))
        });
        for draft in candidates.flatten() {
            let Some(spec) = self.read(&draft) else { continue };
            let valid = refine::valid_probes(&spec, validator)?;
            let is_whole = refine::is_whole(&valid);
            if best.as_ref().is_none_or(|best| valid.len() > best.0.len()) {
                best = Some((valid, draft));
            }
            if is_whole {
                break;
            }
        }
        let Some((valid, draft)) = best else { return Ok(None) };
        if valid.is_empty() {
            return Ok(self.read(&draft));
        }
        let refined = refine::refine(draft.clone(), &valid, &|draft| self.read(draft), validator)?;
        Ok(self.read(&refined).or_else(|| self.read(&draft)))
    }

    fn evidence(&self, width: Width) -> Evidence {
        let largest_size = self.largest_size;
        Evidence { width, largest_size, least_range: 0, is_sceptical: false, bits: 0.0 }
    }

    fn draft(&self, layout: &[Node], mut evidence: Evidence) -> Option<Draft> {
        let inputs: Vec<_> = self.inputs.iter().map(|it| Input::new(it)).collect();
        describe(layout, &inputs.iter().collect::<Vec<_>>(), &mut evidence)
    }

    fn read(&self, draft: &Draft) -> Option<Spec> {
        let spec = Spec::parse(&draft.to_string()).ok()?;
        let fits = self.inputs.iter().all(|it| spec.validate(it.as_bytes()).is_ok());
        (fits && spec.generate(Shape::Small, 0).is_ok()).then_some(spec)
    }
}

fn has_variety(spec: &Spec) -> bool {
    // Where random inputs are large, and so slow to draw, the small ones settle it.
    [Shape::Small, Shape::Random].into_iter().any(|shape| {
        let inputs = (0..VARIETY.1).map_while(|seed| spec.generate(shape, seed).ok());
        let mut seen = HashSet::new();
        inputs.filter(|input| seen.insert(input.clone())).nth(VARIETY.0 - 1).is_some()
    })
}
