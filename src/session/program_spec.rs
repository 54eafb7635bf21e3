//! A program as the user described it: how to start it, what is known of its game, and where its games are saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::outcome::{Ending, Report};
use crate::parse::dialect::untypable;
use crate::reader::fit::{MAX_STICKS, Wording};
use crate::reader::talk::{RuleSource, Setup};
use crate::system::process::{Launch, Program, prepare};
use crate::system::store::SessionFolder;
use crate::text::quote;

#[derive(Clone, Debug)]
pub(crate) struct ProgramSpec {
    pub name: String,
    /// What its saved files are called.
    pub file_name: String,
    pub launch: Launch,
    /// The program to play. If there is none, `launch` is run on a pty.
    pub program: Option<Arc<dyn Program>>,
    pub setup: Setup,
    /// What is known of its wording already.
    pub profile: Arc<Wording>,
    pub stand_in: bool,
    /// The folder for its sessions; with none, nothing is saved.
    pub out: Option<PathBuf>,
}

impl ProgramSpec {
    /// A spec with no folder, so that its games are not saved.
    pub fn new(name: String, launch: Launch, setup: Setup) -> Self {
        Self {
            file_name: name.clone(),
            name,
            launch,
            program: None,
            setup,
            profile: Arc::default(),
            stand_in: false,
            out: None,
        }
    }

    /// Refuses what cannot work, before any program is started.
    pub fn check(&self) -> Result<()> {
        if self.setup.opening.sticks().is_some_and(|sticks| sticks > MAX_STICKS) {
            return Err(Error::Limit(format!("a game against a program is limited to a pile of {MAX_STICKS}")));
        }
        if self.setup.form.is_some() && self.setup.sources.opening != RuleSource::Unknown && !self.setup.has_form() {
            let why = if self.setup.opening.has_heaps() {
                "must name the heap, as in '{heap} {take}'"
            } else {
                "names a heap, but there is one pile"
            };
            return Err(Error::Invalid(format!("--reply {why}")));
        }
        for answer in self.setup.answers.iter().chain(&self.setup.student.name).chain(&self.setup.student.roll) {
            if let Some(why) = untypable(answer) {
                return Err(Error::Invalid(format!("the answer {} cannot be typed: {why}", quote(answer))));
            }
        }
        if let Some(folder) = self.launch.cwd.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Error::Invalid(format!("--cwd {} is not a folder", folder.display())));
        }
        self.launch.check().map_err(Error::Invalid)?;
        self.folder().map(drop)
    }

    /// Whether its rules, or how a move is typed, have to be learnt before a game can be judged.
    pub fn needs_learning(&self) -> bool {
        !self.setup.sources.is_complete() || !self.setup.has_form()
    }

    pub(super) fn program(&self) -> Arc<dyn Program> {
        self.program.clone().unwrap_or_else(|| prepare(&self.launch))
    }

    pub(super) fn folder(&self) -> Result<Option<SessionFolder>> {
        self.out.as_ref().map(|folder| SessionFolder::open(folder, &self.file_name, &self.launch)).transpose()
    }

    /// The command for a report. A stand-in's leaves out the path at which nehmen is installed.
    pub(super) fn command(&self) -> Vec<String> {
        let mut words = self.launch.words();
        if let Some(program) = words.first_mut().filter(|_| self.stand_in) {
            "nehmen".clone_into(program);
        }
        words
    }

    /// The command for a recording. `--cwd` makes the program's path absolute, and a recording that is shared must not
    /// reveal that path.
    pub(super) fn recorded_command(&self) -> Vec<String> {
        let mut words = self.command();
        if let Some(program) = words.get_mut(self.launch.wrapper.len()).filter(|_| self.launch.cwd.is_some())
            && let Ok(here) = std::env::current_dir()
            && let Ok(typed) = Path::new(program).strip_prefix(here)
        {
            *program = format!("./{}", typed.display());
        }
        words
    }

    pub(super) fn report(&self, ending: Ending) -> Report {
        Report { stand_in: self.stand_in, ..Report::new(self.name.clone(), self.command(), ending) }
    }
}
