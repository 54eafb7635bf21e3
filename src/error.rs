//! The harness's own failures. A program's misbehaviour is a verdict, never an error.

use std::io;

use crate::theory::game::RulesError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the harness itself, or a request that it refuses.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request makes no sense, as the text explains.
    #[error("{0}")]
    Invalid(String),
    /// The request is past a limit of work or memory, which the text names.
    #[error("{0}")]
    Limit(String),
    /// The operating system refused something.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    Io {
        /// What the harness tried to do.
        action: String,
        /// What the system answered.
        source: io::Error,
    },
}

#[cfg(feature = "referee")]
impl Error {
    pub(crate) fn io(action: &str, source: impl Into<io::Error>) -> Self {
        Self::Io { action: action.to_owned(), source: source.into() }
    }

    pub(crate) fn file(verb: &str, path: &std::path::Path, source: io::Error) -> Self {
        Self::io(&format!("{verb} {}", path.display()), source)
    }
}

impl From<RulesError> for Error {
    fn from(error: RulesError) -> Self {
        Self::Invalid(error.to_string())
    }
}
