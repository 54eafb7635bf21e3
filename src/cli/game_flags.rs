//! What is told of a program's game: some rules or all, a saved profile, or nothing.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::drive_flags::{First, TrialFlags};
use super::rule_flags::RuleFlags;
use crate::dialect::{Dialect, Source};
use crate::error::{Error, Result};
use crate::fit::Wording;
use crate::game::{Opening, Plays, Rules};
use crate::record::{MAX_PROFILE_BYTES, SavedProfile};
use crate::store::read_text;
use crate::talk::{Basis, Footing, Setup};

/// Stands in for amounts that are not known.
const USUAL_MAX: u32 = 3;

#[derive(Args, Debug)]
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
        Ok((Setup { first, enforce_first: true, ..setup }, profile))
    }

    pub fn setup(&self, flags: &TrialFlags) -> Result<(Setup, Arc<Wording>)> {
        let Some(path) = &self.profile else {
            let (plays, basis) = self
                .rules
                .over(Plays { opening: Opening::DealtPile, rules: Rules::up_to(USUAL_MAX)? }, Basis::UNKNOWN)?;
            return Ok((Setup { basis, ..flags.setup(plays.rules, plays.opening, &flags.dialect()?) }, Arc::default()));
        };
        let blame = |why: String| Error::Invalid(format!("{}: {why}", path.display()));
        let saved = SavedProfile::parse(&read_text(path, MAX_PROFILE_BYTES)?).map_err(blame)?;
        let opening = saved.opening().map_err(blame)?;
        let source =
            flags.program.read_dialect()?.over(saved.dialect.map_or_else(Source::built_in, Source::over_built_in)?)?;
        let dialect = Arc::new(Dialect::compile(source).map_err(|error| blame(error.to_string()))?);
        let (plays, basis) = self.rules.over(Plays { opening, rules: saved.rules }, saved.basis)?;
        // To play by a profile is to vouch for its ending.
        let basis =
            Basis { ending: if basis.ending == Footing::Unknown { basis.ending } else { Footing::Given }, ..basis };
        let (mut setup, profile) =
            (flags.setup(plays.rules, plays.opening, &dialect), saved.wording.read_with(&dialect));
        setup.is_form_learnt = setup.form.is_none() && saved.reply.is_some();
        (setup.basis, setup.form) = (basis, setup.form.or(saved.reply));
        setup.has_all_answers = setup.answers.is_empty();
        if setup.answers.is_empty() {
            setup.answers = saved.answers;
        }
        Ok((setup, Arc::new(profile)))
    }
}
