//! The `nehmen` key of a recording's header: all that a replay needs. See docs/recordings.md.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::outcome::Verdict;
use crate::parse::dialect::{Dialect, DialectError, Form, Source};
use crate::reader::fit::{StoredWording, Wording};
use crate::reader::referee::Evidence;
use crate::reader::talk::{RuleSources, Setup, Student};
use crate::theory::game::{Bid, Move, Opening, Player, Plays, Position, Rules};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub version: u64,
    pub game: String,
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The same for every spelling of `command` and `cwd`. Release 0.1 did not note it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    /// The name under which an audit saved it among its findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
    pub sha256: Option<String>,
    pub stand_in: bool,
    pub verdict: Verdict,
    pub detail: String,
    #[serde(default)]
    pub conceded: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sleeps_skipped: bool,
    /// The opening pile and the starter as the game showed them; none if play never began.
    pub sticks: Option<u64>,
    /// In place of `sticks`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heaps: Option<Vec<u64>>,
    pub first: Option<Player>,
    pub moves: Vec<Move>,
    /// An amount typed after `moves` that is no move: an audit's illegal one, or one that was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offered: Option<Bid>,
    /// The lines that show the program's moves and the verdict. Formats 1 and 2 have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// For a coached game, who chose each of the human's moves. Otherwise the solver chose all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chosen_by: Vec<Chooser>,
    /// The digest of each file in `NAME.files/`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    pub rules: Rules,
    pub given: Given,
    /// What earlier games had settled when this one began.
    #[serde(default)]
    pub profile: StoredWording,
    #[serde(default)]
    pub dialect: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Chooser {
    Person,
    /// After a hint or a warning in that position.
    PersonWithHelp,
    Solver,
}

/// What the referee was told before the game, besides the rules and the dialect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Given {
    #[serde(flatten)]
    opening: Opening,
    first: Option<Player>,
    enforce_first: bool,
    answers: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    all_answers: bool,
    #[serde(flatten)]
    pub student: Student,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    student_replaces_answers: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reply: Option<Form>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    reply_is_learnt: bool,
    #[serde(default, skip_serializing_if = "RuleSources::is_given")]
    #[serde(rename = "basis")]
    sources: RuleSources,
}

impl Header {
    /// The format that this release writes, and the newest that it reads.
    pub const VERSION: u64 = 3;

    /// In every release, audits and nothing else have enforced the starter.
    pub fn is_from_audit(&self) -> bool {
        self.given.enforce_first
    }

    /// A win to hand in, which a game that the solver won in an audit is not.
    pub fn is_win(&self) -> bool {
        self.verdict == Verdict::Won && !self.is_from_audit()
    }

    /// Of two wins, the one with more of a person in it ranks higher: their moves, a coached game, or their name.
    pub fn rank(&self) -> impl Ord + use<> {
        let has_moved = self.chosen_by.iter().any(|&chooser| chooser != Chooser::Solver);
        (has_moved, !self.chosen_by.is_empty(), !self.given.student.is_unknown())
    }

    /// Otherwise `rules` is partly a guess.
    pub fn knows_rules(&self) -> bool {
        self.given.sources.is_complete()
    }

    pub(super) fn form(&self) -> Option<&Form> {
        self.given.reply.as_ref()
    }

    pub(super) fn has_two_prompts(&self) -> bool {
        self.given.reply.as_ref().map_or(self.heaps.is_some(), Form::has_two_prompts)
    }

    /// The dialect to read the game with: today's, under the user's own keys.
    pub fn source(&self) -> Result<Source, DialectError> {
        self.dialect.clone().over_built_in()
    }

    /// The opening as the game showed it.
    pub fn opening(&self) -> Option<Position> {
        Opening::stored(self.sticks, self.heaps.as_deref()).ok()?.fixed()
    }

    pub fn learnt_plays(&self) -> Option<Plays> {
        let Given { opening, sources, .. } = self.given;
        sources.was_learnt().then(|| Plays { opening, rules: self.rules.clone() })
    }

    pub fn profile(&self, dialect: &Dialect) -> Wording {
        self.profile.read_with(dialect)
    }

    pub fn setup(&self, dialect: Arc<Dialect>) -> Setup {
        let Given { opening, first, enforce_first, answers, all_answers, reply, reply_is_learnt, sources, .. } =
            self.given.clone();
        let told = Setup::new(self.rules.clone(), opening, dialect);
        Setup {
            first,
            is_audit: enforce_first,
            answers,
            has_all_answers: all_answers,
            student: self.given.student.clone(),
            student_replaces_answers: self.given.student_replaces_answers,
            form: reply,
            is_form_learnt: reply_is_learnt,
            sources,
            ..told
        }
    }
}

impl From<&Setup> for Given {
    fn from(setup: &Setup) -> Self {
        Self {
            opening: setup.opening,
            first: setup.first,
            enforce_first: setup.is_audit,
            answers: setup.answers.clone(),
            all_answers: setup.has_all_answers,
            student: setup.student.clone(),
            student_replaces_answers: setup.student_replaces_answers,
            reply: setup.form.clone(),
            reply_is_learnt: setup.is_form_learnt,
            sources: setup.sources,
        }
    }
}
