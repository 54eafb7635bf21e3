//! What is wrong with a dialect, and where.

use std::fmt;

use crate::error::Error;
use crate::text::inert;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct DialectError {
    pub line: Option<usize>,
    pub key: Option<String>,
    pub problem: String,
}

impl fmt::Display for DialectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if let Some(key) = &self.key {
            write!(f, "key `{}`: ", inert(key))?;
        }
        f.write_str(&self.problem)
    }
}

impl From<DialectError> for Error {
    fn from(error: DialectError) -> Self {
        Self::Invalid(format!("the dialect: {error}"))
    }
}

impl DialectError {
    /// A problem at a byte of a file, blamed on the key that opens its line, if one does.
    pub(super) fn at(text: &str, offset: usize, problem: impl Into<String>) -> Self {
        let (line, written) = line_at(text, offset);
        let key = written.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
        let key = key.filter(|key| key.starts_with(char::is_alphanumeric));
        Self { line: Some(line), key: key.map(str::to_owned), problem: problem.into() }
    }

    /// The file is not TOML.
    pub(super) fn syntax(text: &str, error: &toml::de::Error) -> Self {
        let Some(span) = error.span() else { return Self { line: None, key: None, problem: error.message().into() } };
        let (_, written) = line_at(text, span.start);
        let hint = if written.contains(['‘', '’', '‚', '“', '”', '„', '«', '»']) {
            "; curly quotes do not count in TOML, so write 'straight ones'"
        } else if written.trim_start().starts_with("```") {
            "; take out the ``` lines around the file"
        } else if written.contains('"') && written.contains('\\') {
            "; write regexes in 'single quotes'"
        } else {
            ""
        };
        Self::at(text, span.start, format!("{}{hint}", error.message()))
    }
}

/// The number and the text of the line that holds a byte.
fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let before = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    (before + 1, text.lines().nth(before).unwrap_or_default())
}
