//! Builds many mutants as one program, whose first argument says which of them runs. Most of a C++
//! build goes to the headers and templates that they share, and most of a Python run to its start.
//!
//! Such a program only weeds out mutants that a case catches: a hole is proved with a build of its own.

mod cpp;
mod python;

use anyhow::Result;

use super::mutants::Mutator;
use crate::{
    build::BuildRequest,
    engine::{BuildError, BuiltSolution, Worker},
    language::mutation::{self, Edit, Mutant},
};

/// Each run starts the global variables of all the copies, so more would cost what they save.
pub const GROUP: usize = 16;
const MOST_ATTEMPTS: usize = 3;

pub struct Joiner<'a, 'p> {
    mutator: &'a Mutator<'a, 'p>,
    language: Language,
}

enum Language {
    Cpp(cpp::Parts),
    Python,
}

/// A program in which the reference and these mutants each have a solution.
pub struct Joined<'m, 'p> {
    pub reference: BuiltSolution<'p>,
    pub mutants: Vec<(&'m Mutant, BuiltSolution<'p>)>,
    /// Those that the compiler objects to, though it takes the reference.
    pub refused: Vec<&'m Mutant>,
}

impl<'a, 'p> Joiner<'a, 'p> {
    /// None for another language, or where `main` cannot be found.
    pub fn new(mutator: &'a Mutator<'a, 'p>) -> Option<Self> {
        let language = match mutator.language.as_str() {
            "cpp" => Language::Cpp(cpp::Parts::of(&mutator.rules, &mutator.source)?),
            "python" | "pypy" => Language::Python,
            _ => return None,
        };
        Some(Self { mutator, language })
    }

    pub fn can_join(&self, mutant: &Mutant) -> bool {
        match &self.language {
            Language::Cpp(parts) => mutant[0].range.start >= parts.opening,
            Language::Python => true,
        }
    }

    /// The reference is copy 0.
    pub fn request(&self, mutants: &[&Mutant]) -> BuildRequest {
        let (source, unchanged): (_, &[Edit]) = (&self.mutator.source, &[]);
        let copies = [unchanged].into_iter().chain(mutants.iter().map(|it| &it[..]));
        let (text, flags) = match &self.language {
            Language::Cpp(parts) => (parts.join(source, copies), cpp::FLAGS),
            Language::Python => {
                (python::join(copies.map(|edits| mutation::apply(source, edits))), &[][..])
            }
        };
        BuildRequest { flags, ..self.mutator.request(text) }
    }

    /// None if the compiler objects to something other than a mutant.
    pub fn build<'m>(
        &self,
        worker: Worker<'_>,
        mutants: &[&'m Mutant],
    ) -> Result<Option<Joined<'m, 'p>>> {
        let (mut mutants, mut refused) = (mutants.to_vec(), Vec::new());
        for _ in 0..MOST_ATTEMPTS {
            let problem = self.mutator.reference.judge.problem;
            let error = match worker.solution(problem, self.request(&mutants)) {
                Ok(solution) => {
                    let copy = |number: usize| BuiltSolution {
                        program: solution.program.with_argument(number.to_string()).into(),
                        ..solution.clone()
                    };
                    let mutants = mutants.into_iter().zip((1..).map(copy)).collect();
                    return Ok(Some(Joined { reference: copy(0), mutants, refused }));
                }
                Err(error) => error,
            };
            let Some(message) = BuildError::compiler_message(&error) else { return Err(error) };
            let named = cpp::copies_at_fault(message)?;
            if named.is_empty() || named.contains(&0) {
                break;
            }
            let mut numbers = 1..;
            let is_named = |_: &mut _| numbers.next().is_some_and(|it| named.contains(&it));
            refused.extend(mutants.extract_if(.., is_named));
        }
        Ok(None)
    }
}
