//! What is told of a program's game: some rules or all, a saved profile, or nothing.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::drive_flags::{First, TrialFlags};
use super::rule_flags::RuleFlags;
use crate::error::{Error, Result};
use crate::parse::dialect::{Dialect, Source};
use crate::reader::fit::Wording;
use crate::reader::record::{MAX_PROFILE_BYTES, SavedProfile};
use crate::reader::talk::{RuleSource, RuleSources, Setup, Student};
use crate::system::store::read_text;
use crate::theory::game::{Opening, Plays, Rules};

/// Stands in for amounts that are not known.
const USUAL_MAX: u32 = 3;

#[derive(Args, Clone, Debug)]
pub(super) struct GameFlags {
    #[command(flatten)]
    pub rules: RuleFlags,

    /// What `nehmen learn --save` found; other flags override its parts
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    profile: Option<PathBuf>,
}

impl GameFlags {
    /// As [`Self::setup`], but a program is also held to the starter that a flag or a preset names.
    pub fn audit_setup(&self, flags: &TrialFlags) -> Result<(Setup, Arc<Wording>)> {
        let (setup, profile) = self.setup(flags)?;
        let first = flags.first.map_or(self.rules.game.map(|preset| preset.first), First::player);
        Ok((Setup { first, is_audit: true, ..setup }, profile))
    }

    /// The game as far as the rule flags alone state it.
    pub fn given(&self) -> Result<(Plays, RuleSources)> {
        self.rules.over(Plays { opening: Opening::DealtPile, rules: Rules::up_to(USUAL_MAX)? }, RuleSources::UNKNOWN)
    }

    /// As [`Self::setup`], for a game that `student` hands in.
    pub fn setup_for(&self, student: Student, flags: &TrialFlags) -> Result<(Setup, Arc<Wording>)> {
        let (setup, profile) = self.setup(flags)?;
        let student_replaces_answers = setup.has_all_answers && !student.is_unknown();
        Ok((Setup { student, student_replaces_answers, ..setup }, profile))
    }

    pub fn setup(&self, flags: &TrialFlags) -> Result<(Setup, Arc<Wording>)> {
        let Some(path) = &self.profile else {
            let (plays, sources) = self.given()?;
            return Ok((
                Setup { sources, ..flags.setup(plays.rules, plays.opening, &flags.dialect()?) },
                Arc::default(),
            ));
        };
        let blame = |why: String| Error::Invalid(format!("{}: {why}", path.display()));
        let saved = SavedProfile::parse(&read_text(path, MAX_PROFILE_BYTES)?).map_err(blame)?;
        let opening = saved.opening().map_err(blame)?;
        let source =
            flags.program.read_dialect()?.over(saved.dialect.map_or_else(Source::built_in, Source::over_built_in)?)?;
        let dialect = Arc::new(Dialect::compile(source).map_err(|error| blame(error.to_string()))?);
        let (plays, sources) = self.rules.over(Plays { opening, rules: saved.rules }, saved.sources)?;
        // To play by a profile is to vouch for its ending.
        let sources = RuleSources {
            ending: if sources.ending == RuleSource::Unknown { sources.ending } else { RuleSource::Given },
            ..sources
        };
        let (mut setup, profile) =
            (flags.setup(plays.rules, plays.opening, &dialect), saved.wording.read_with(&dialect));
        setup.is_form_learnt = setup.form.is_none() && saved.reply.is_some();
        (setup.sources, setup.form) = (sources, setup.form.or(saved.reply));
        setup.has_all_answers = setup.answers.is_empty();
        if setup.answers.is_empty() {
            setup.answers = saved.answers;
        }
        Ok((setup, Arc::new(profile)))
    }
}
