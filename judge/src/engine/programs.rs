//! Builds each program once, when it is first needed.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use anyhow::{Result, anyhow};

use super::Worker;
use crate::{
    build::{BuildContext, BuildRequest, CompileError, NoProgram, Program},
    cancel::{Cancelled, split_cancelled},
    check::BuiltHelper,
    language::Unavailable,
    problem::{Helper, Problem},
    sync::locked,
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    /// The source is at fault. This is the compiler's message.
    #[error("{0}")]
    Compile(String),
    /// Its language is not known or not installed.
    #[error("{0}")]
    Unavailable(String),
    /// It is no program at all. That is a solution's own failure, but no fault in a package.
    #[error("{0}")]
    NoProgram(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Other(String),
}

impl BuildError {
    pub fn is_unavailable(error: &anyhow::Error) -> bool {
        matches!(error.downcast_ref(), Some(Self::Unavailable(_) | Self::NoProgram(_)))
    }

    pub fn compiler_message(error: &anyhow::Error) -> Option<&str> {
        if let Some(Self::Compile(message)) = error.downcast_ref() { Some(message) } else { None }
    }
}

type Built = Result<Arc<Program>, BuildError>;

/// A build that was cancelled leaves its place empty, for whoever still needs it.
#[derive(Default)]
pub struct Programs(Mutex<HashMap<BuildRequest, Arc<Mutex<Option<Built>>>>>);

impl Worker<'_> {
    /// Fails with a [`BuildError`], unless it is cancelled.
    pub fn build(self, request: &BuildRequest) -> Result<Arc<Program>> {
        self.build_before(request, &[])
    }

    fn build_before(
        self,
        request: &BuildRequest,
        upcoming: &[BuildRequest],
    ) -> Result<Arc<Program>> {
        let place = locked(&self.engine.programs.0).entry(request.clone()).or_default().clone();
        let mut place = locked(&place);
        let built = match &*place {
            Some(built) => built,
            None => place.insert(self.build_afresh(request, upcoming)?),
        };
        Ok(built.clone()?)
    }

    fn build_afresh(
        self,
        request: &BuildRequest,
        upcoming: &[BuildRequest],
    ) -> Result<Built, Cancelled> {
        let how = if request.sanitize { " with sanitizers" } else { "" };
        let announce =
            || self.announce(&format!("compiling {}{how}", request.source.path.display()));
        let built = self.engine.pool.with_runner(|runner| {
            let (launcher, cancel, jobs) = (&mut runner.first, self.cancel, self.jobs());
            self.engine.builder.build(
                request,
                &mut BuildContext { launcher, cancel, announce: &announce, upcoming, jobs },
            )
        });
        let error = match built {
            Ok(program) => return Ok(Ok(Arc::new(program))),
            Err(error) => error,
        };
        let message = format!("{error:#}");
        match error.downcast_ref() {
            Some(&cancelled) => Err(cancelled),
            None if error.is::<CompileError>() => Ok(Err(BuildError::Compile(message))),
            None if error.is::<Unavailable>() => Ok(Err(BuildError::Unavailable(message))),
            None if error.is::<NoProgram>() => Ok(Err(BuildError::NoProgram(message))),
            None => Ok(Err(BuildError::Other(message))),
        }
    }

    /// Builds ahead, side by side. A build that fails does so again for whoever needs it.
    pub fn build_all(self, requests: impl IntoIterator<Item = BuildRequest>) -> Result<()> {
        let mut seen = HashSet::new();
        let requests: Vec<_> = requests.into_iter().filter(|it| seen.insert(it.clone())).collect();
        let build = |worker: Worker<'_>, at: usize| {
            split_cancelled(worker.build_before(&requests[at], &requests[at + 1..]))
                .map(|_| None::<()>)
        };
        self.first_in_order(requests.len(), build).map(drop)
    }

    /// Builds one of the problem's own programs. `role` names it in errors.
    pub fn build_as(self, role: &str, request: &BuildRequest) -> Result<Arc<Program>> {
        let path = request.source.path.display();
        self.build(request).map_err(|error| match BuildError::compiler_message(&error) {
            Some(message) => anyhow!("the {role} {path} does not compile\n{message}"),
            None => error.context(format!("cannot build the {role} {path}")),
        })
    }

    pub fn build_helper(
        self,
        problem: &Problem,
        role: &str,
        helper: &Helper,
    ) -> Result<BuiltHelper> {
        let program = self.build_as(role, &BuildRequest::for_helper(&helper.source, problem))?;
        Ok(BuiltHelper { program, protocol: helper.protocol, limits: problem.helper_limits })
    }
}
