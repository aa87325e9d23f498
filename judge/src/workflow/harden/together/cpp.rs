//! Joins copies of a C++ source, each in a namespace of its own.

use anyhow::Result;
use regex_lite::Regex;

use crate::{
    build::opening_length,
    language::{
        Mutation,
        mutation::{self, Edit},
    },
};

/// With its number, this names a copy's namespace, and its file in the compiler's messages.
const COPY: &str = "judge_mutant_";
/// It halves the time to build, and the copies run on quick cases only.
pub const FLAGS: &[&str] = &["-Og"];

pub struct Parts {
    /// The length of the includes, which stay outside the namespaces.
    pub opening: usize,
    /// In a namespace, `main` returns nothing by itself.
    ending: Edit,
    arguments: &'static str,
    /// So that each copy starts without the macros of the one before.
    undefines: String,
}

impl Parts {
    /// None where `main` cannot be found.
    pub fn of(rules: &[Mutation], source: &[u8]) -> Option<Self> {
        let (code, opening) = (mutation::code(rules, source), opening_length(source));
        let main = Regex::new(r"\bmain\s*\([^()]*\)\s*\{").ok()?.find_at(&code, opening)?;
        let mut depth = 1;
        let is_end = |it: char| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            depth == 0
        };
        let end = main.end() + code[main.end()..].find(is_end)?;
        let defines = Regex::new(r"#\s*define\s+(\w+)").ok()?;
        let defines = defines.captures_iter(&code[opening..]);
        Some(Self {
            opening,
            ending: Edit { range: end..end, with: b"return 0;".to_vec() },
            arguments: if main.as_str().contains(',') { "count - 1, words + 1" } else { "" },
            undefines: defines.map(|it| format!("#undef {}\n", &it[1])).collect(),
        })
    }

    pub fn join<'e>(&self, source: &[u8], copies: impl Iterator<Item = &'e [Edit]>) -> Vec<u8> {
        let Self { opening, ending, arguments, undefines } = self;
        let (mut text, mut cases) = (source[..*opening].to_vec(), String::new());
        for (number, edits) in copies.enumerate() {
            let mut edits = [edits, std::slice::from_ref(ending)].concat();
            edits.sort_by_key(|it| it.range.start);
            text.extend(
                format!("\n#line 1 \"{COPY}{number}\"\nnamespace {COPY}{number} {{\n").bytes(),
            );
            text.extend(&mutation::apply(source, &edits)[*opening..]);
            text.extend(format!("\n}}\n{undefines}").bytes());
            cases += &format!("case {number}: return {COPY}{number}::main({arguments});\n");
        }
        let main = format!(
            "#line 1 \"{COPY}0\"\n#include <stdlib.h>\nsigned main(signed count, char **words) {{\n\
             switch (atoi(words[1])) {{\n{cases}}}\n}}\n"
        );
        text.extend(main.bytes());
        text
    }
}

/// The numbers of those in which a compiler's message finds an error.
pub fn copies_at_fault(message: &str) -> Result<Vec<usize>> {
    let objection = Regex::new(&format!(r"{COPY}(\d+):\d+:\d+: +(?:error|required from)"))?;
    Ok(objection.captures_iter(message).filter_map(|it| it[1].parse().ok()).collect())
}
