//! Where the compilers and interpreters are.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::rubric::Rubric;
use crate::system::process::on_path;

/// A version manager's stand-in is slow to start, and its settings are out of a sandbox's reach, so it is asked once.
const LOCATORS: [(&str, &[&str]); 2] = [
    ("python3", &["python3", "-I", "-c", "import sys; print(sys.executable)"]),
    ("rustc", &["rustup", "which", "rustc"]),
];

#[derive(Debug)]
pub(crate) struct Tools {
    located: Vec<(&'static str, PathBuf)>,
    /// All that the languages name and that are here. A Makefile may use any.
    pub(super) all: Vec<PathBuf>,
}

impl Tools {
    /// Waits for children of its own, so it has to come before any game.
    pub fn locate(rubric: &Rubric) -> Self {
        let ask = |(name, words): (&'static str, &[&str])| {
            let (program, arguments) = words.split_first()?;
            let answer = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
            Some((name, PathBuf::from(str::from_utf8(&answer.stdout).ok()?.trim()))).filter(|(_, path)| path.is_file())
        };
        let tools = Self { located: LOCATORS.into_iter().filter_map(ask).collect(), all: Vec::new() };
        let commands = rubric
            .languages
            .iter()
            .flat_map(|language| [&language.build, &language.run].into_iter().chain(&language.fallback));
        let all = commands.filter_map(|command| tools.find(command.first()?)).collect();
        Self { all, ..tools }
    }

    /// `None` if it is not installed, or is a path within the submission.
    pub(super) fn find(&self, word: &str) -> Option<PathBuf> {
        let located = self.located.iter().find(|(name, _)| *name == word).map(|(_, path)| path.clone());
        let absolute = || Some(PathBuf::from(word)).filter(|path| path.is_absolute() && path.is_file());
        located.or_else(|| on_path(word.as_ref())).or_else(absolute)
    }

    /// `command` as it is really run, with `options` after its first word. The error names a tool that is missing.
    pub(super) fn resolve(&self, command: &[String], options: &[String]) -> Result<Vec<std::ffi::OsString>, String> {
        let Some((first, rest)) = command.split_first() else { return Ok(Vec::new()) };
        let is_own = first.contains('/') && Path::new(first).is_relative();
        let program = if is_own { Some(first.into()) } else { self.find(first) };
        let program = program.ok_or_else(|| format!("It needs `{first}`, which is not installed here."))?;
        Ok([program.into()].into_iter().chain(options.iter().chain(rest).map(Into::into)).collect())
    }
}
