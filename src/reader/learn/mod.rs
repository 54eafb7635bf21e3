//! Working out a program's set-up, rules and way of typing a move. Nothing here does I/O.
//!
//! A [`Search`] sends a [`Walker`] through the program's questions, and reads each transcript from each prompt that
//! may be the first for a move. One that reads as a game against the computer is an [`Entry`]. A [`RuleSearch`] then plays trials from
//! there, and offers the moves on which the rules that are left disagree.

mod candidate;
mod ending;
mod entry;
mod evidence;
mod experiment;
mod formula;
mod goal;
mod heaps;
mod moves;
mod openings;
mod pile;
mod reread;
mod rule_search;
mod search;
mod seat;
mod seconds;
mod trial;
mod walk;

use std::sync::Arc;

pub(crate) use ending::plays_for;
pub(crate) use entry::Entry;
pub(crate) use experiment::Experiment;
pub(crate) use goal::Goal;
pub(crate) use rule_search::{Need, RuleSearch};
pub(crate) use search::Search;
pub(crate) use walk::Walker;

use crate::reader::fit::Wording;
use crate::reader::talk::{RuleSource, RuleSources, Setup};
use crate::theory::game::{Family, Player, Plays, Position};

/// All that was settled about a program.
#[derive(Clone, Debug)]
pub(crate) struct Learnt {
    /// Its `sources` says which parts are still unknown.
    pub setup: Setup,
    pub profile: Arc<Wording>,
    /// Each question before play, with our answer. `None` if no game was found.
    pub asked: Option<Vec<(String, String)>>,
    /// The opening, if that was always the same.
    pub opening: Option<Position>,
    /// The pile was worked out from where its games end.
    pub is_pile_unseen: bool,
    /// Who started, if that was always the same.
    pub first: Option<Player>,
    /// Which of our own answers gave the pile, and which chose the starter, with the answer that would choose the other.
    pub pile_answer: Option<usize>,
    pub other_starter: Option<(usize, String)>,
    pub why_unknown: Option<WhyUnknown>,
    /// If only the ending is unsettled: its last words when the human had moved last, and when it had.
    pub closings: [Option<String>; 2],
    /// No win of ours was read, and it may call us by a number that we typed, which closing words make a count of.
    pub may_lack_name: bool,
    /// A sentence on a write that it was refused, which may be why something is unknown.
    pub refused_write: Option<String>,
    pub games: u64,
}

/// What a search for a computer player has seen of a game for two people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TwoPlayers {
    #[default]
    Unseen,
    /// Another answer to its questions may still lead to a computer player.
    Possible,
    /// No question offers a choice of players.
    Likely,
}

/// Why something is still unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WhyUnknown {
    /// With the program's last words on the first try.
    NoGame(String),
    /// No answer to this question looks harmless.
    Unanswerable(String),
    CannotStart(String),
    /// It seems to have heaps, but no way of typing a move works.
    Untypable,
    /// What it accepts and refuses fits none of the rules that we know.
    Irregular,
    /// It refuses no amount, and neither its words nor its moves show a limit.
    Unbounded,
    /// Only a move that its rules forbid leads from the opening that it seems to show to our first turn.
    ForbiddenFirstMove,
    /// Games do not end where the pile does.
    Unfinished,
    /// Its closing words name no winner that we can read. The hint is for misère, or against it.
    Unread(Option<bool>),
    /// Its closing words do not follow from who moved last.
    Contradictory,
    OutOfTime,
}

impl Learnt {
    /// For a program in which no game was found.
    pub fn nothing(mut setup: Setup, why_unknown: WhyUnknown) -> Self {
        if !setup.has_form() {
            setup.sources = RuleSources::UNKNOWN;
        }
        Self {
            setup,
            profile: Arc::default(),
            asked: None,
            opening: None,
            first: None,
            pile_answer: None,
            other_starter: None,
            why_unknown: Some(why_unknown),
            closings: [None, None],
            may_lack_name: false,
            is_pile_unseen: false,
            refused_write: None,
            games: 0,
        }
    }

    /// With the ending that the user has read from its closings.
    pub fn with_ending(self, misere: bool) -> Self {
        let (rules, sources) =
            (self.setup.rules.clone().misere(misere), RuleSources { ending: RuleSource::Given, ..self.setup.sources });
        Self { setup: Setup { rules, sources, ..self.setup }, why_unknown: None, closings: [None, None], ..self }
    }

    pub fn plays(&self) -> Option<Plays> {
        self.setup.sources.is_complete().then(|| self.setup.plays())
    }

    /// Whether games were read, and ended where its pile does. The winner may still be in doubt.
    pub fn has_found_game(&self) -> bool {
        let is_about_winner = |why: &WhyUnknown| matches!(why, WhyUnknown::Unread(_) | WhyUnknown::Contradictory);
        self.asked.is_some() && self.why_unknown.as_ref().is_none_or(is_about_winner)
    }

    /// Which of [`Plays::parts`] are settled, and are not as in `told`.
    pub fn differences(&self, told: &Setup) -> Vec<usize> {
        let (seen, said) = (&self.setup, told);
        let pile =
            self.opening.or(said.opening.fixed()).unwrap_or(Position::opening(u64::from(seen.rules.usual_take()) * 8));
        let is_same_game = seen.sources.knows_moves() && seen.rules.has_same_moves(&said.rules, pile);
        let differ = [
            // Heaps can pass for one pile until moves are tried.
            if seen.opening.has_heaps() == said.opening.has_heaps() {
                let in_order =
                    |one: Position| if seen.form().is_by_size() { one.in_order_of(said.opening.fixed()) } else { one };
                said.opening.fixed().is_some_and(|given| seen.opening.fixed().map(in_order) != Some(given))
            } else {
                seen.sources.knows_moves()
            },
            !is_same_game && seen.rules.kind() != said.rules.kind(),
            !is_same_game && seen.plays().parts()[2] != said.plays().parts()[2],
            seen.rules.is_misere() != said.rules.is_misere(),
        ];
        let are_known =
            seen.sources.parts().into_iter().zip(said.sources.parts()).map(|(a, b)| a.max(b) < RuleSource::Unknown);
        are_known
            .zip(differ)
            .enumerate()
            .filter_map(|(part, (is_known, differs))| (is_known && differs).then_some(part))
            .chain((seen.rules.has_two_players() != said.rules.has_two_players()).then_some(differ.len()))
            .collect()
    }
}
