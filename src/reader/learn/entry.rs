//! A way into a game, and how well a walk has shown it to be one.

use std::sync::Arc;

use super::trial::{Trial, TrialEnd};
use super::walk::{Dialogue, PromptVisit};
use super::{TwoPlayers, heaps, pile};
use crate::parse::dialect::{Form, Key};
use crate::parse::question::{GivenFlags, OWN_NAME, Topic};
use crate::reader::fit::Wording;
use crate::reader::talk::{RuleSource, Setup};
use crate::theory::game::{Player, Position};

const MOST_ENTRIES: usize = 3;
/// Where we choose the pile, a smaller one than this makes no real game.
const TINY_PILE: u64 = 10;

/// A way into a game against the computer.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// For a trial: the answers, the form of a move, and the pile unless the program shows it.
    pub(super) setup: Setup,
    /// The questions, and then the first move prompt.
    pub(super) visits: Vec<PromptVisit>,
    pub(super) trial: Trial,
    /// What that game has shown of the wording.
    pub(super) profile: Arc<Wording>,
    /// The amounts that its words allow, the likeliest statement first.
    pub(super) stated: Vec<Vec<u32>>,
    /// The largest amount that can be typed.
    pub(super) ceiling: u32,
    /// For heaps, of which a walk shows no move: the ways to try typing one, and whether their board is beyond doubt.
    pub(super) forms: Vec<Form>,
    pub(super) has_clear_board: bool,
}

impl Entry {
    /// The best first.
    pub(super) fn all_in(dialogue: &Dialogue, base: &Setup, flags: &GivenFlags) -> Vec<Self> {
        let may_have = |heaps| {
            (base.sources.opening == RuleSource::Unknown || base.opening.has_heaps() == heaps)
                && (base.form.is_none() && base.dialect.form().is_amount() || base.form().names_heap() == heaps)
        };
        let mut entries = if may_have(false) { pile::entries(dialogue, base, flags) } else { Vec::new() };
        let has_plain_rules =
            base.sources.amounts.min(base.sources.bans) == RuleSource::Unknown || base.rules.memory() == 0;
        if may_have(true) && has_plain_rules && !entries.iter().any(|entry| entry.is_firm() && entry.is_smooth()) {
            // A move on heaps has two prompts at most, so a falling pile beyond those makes the first a menu.
            let falls = entries.iter().filter(|entry| entry.is_strong() && entry.shows_pile());
            let in_play = falls.map(|entry| entry.visits.len()).min().unwrap_or(0);
            entries.extend(
                heaps::entries(dialogue, base, flags).into_iter().filter(|entry| entry.visits.len() + 1 >= in_play),
            );
        }
        // The sort is stable, so of two that read alike the one with fewer answers stays first.
        let kind = |entry: &Self| (entry.is_strong(), entry.has_heaps() && entry.is_strong());
        let score = |entry: &Self| if entry.has_heaps() { 0.0 } else { entry.trial.score };
        entries.sort_by(|a, b| kind(b).cmp(&kind(a)).then(score(b).total_cmp(&score(a))));
        let mut best: Vec<Self> = Vec::new();
        for entry in entries {
            let is_rival = best.first().is_none_or(|first| {
                entry.visits.len() <= first.visits.len()
                    || entry.visits.last().map(|visit| visit.key) != first.visits.last().map(|visit| visit.key)
            });
            if best.len() < MOST_ENTRIES && is_rival && !best.iter().any(|other| other.is_like(&entry)) {
                best.push(entry);
            }
        }
        best
    }

    pub fn answers(&self) -> &[String] {
        &self.setup.answers
    }

    /// The pile and the starter of the game that was seen.
    pub fn start(&self) -> (Position, Player) {
        (self.trial.game.opening(), self.trial.game.first())
    }

    /// Whether it reads too well to be chance.
    pub(super) fn is_strong(&self) -> bool {
        if self.has_heaps() {
            return self.has_clear_board;
        }
        let is_tiny = self.trial.game.sticks() < TINY_PILE && self.size_answer().is_some();
        self.trial.our_moves() > 1 && !is_tiny && (self.shows_pile() || self.ends_with_pile() || self.is_pile_given())
    }

    /// Which of the answers gave the pile, if one did.
    pub(super) fn pile_answer(&self) -> Option<usize> {
        let gave_pile = |visit: &PromptVisit| {
            visit.question.topic.may_set_pile() && visit.typed.parse() == Ok(self.trial.game.sticks())
        };
        self.visits.iter().take(self.answers().len()).position(gave_pile).filter(|_| !self.has_heaps())
    }

    /// The same, or else the last that may have bounded a tiny deal.
    pub(super) fn size_answer(&self) -> Option<usize> {
        let sizes = self.trial.game.sticks()..TINY_PILE;
        let is_bound = |visit: &PromptVisit| {
            visit.question.topic == Topic::Limit && visit.typed.parse().is_ok_and(|most| sizes.contains(&most))
        };
        self.pile_answer().or_else(|| self.visits[..self.answers().len()].iter().rposition(is_bound))
    }

    /// Which of the answers chose the starter, and the likeliest that would choose the other.
    pub(super) fn other_starter(&self) -> Option<(usize, String)> {
        let at = self.visits[..self.answers().len()].iter().rposition(|visit| visit.question.topic == Topic::Seat)?;
        let initial = |answer: &str| answer.to_lowercase().chars().next();
        let PromptVisit { question, typed, .. } = &self.visits[at];
        Some((at, question.answers.iter().find(|answer| initial(answer) != initial(typed))?.clone()))
    }

    /// Which answers after the first `given` are numbers that it may have taken for a name.
    pub(super) fn numbers_for_names(&self, given: usize) -> impl Iterator<Item = usize> {
        (given..self.answers().len()).filter(|&at| {
            let PromptVisit { question, typed, .. } = &self.visits[at];
            let takes_name = question.answers.iter().any(|answer| answer == OWN_NAME);
            takes_name && typed.parse::<u64>().is_ok() && Some(at) != self.pile_answer()
        })
    }

    /// Whether an answer went to the prompt that asks for moves, just before or in a short game of its own. That is
    /// sound only if it was refused.
    pub fn answers_move_prompt(&self) -> bool {
        let [earlier @ .., prompt] = self.visits.as_slice() else { return false };
        let is_move_like = |visit: &PromptVisit| visit.is_repeated_by(prompt) && visit.question.topic == Topic::Unknown;
        // A menu may end in the same "> ".
        let is_same = |visit: &PromptVisit| is_move_like(visit) && visit.prompt().split_whitespace().count() > 1;
        // A move at two prompts comes round as a pair, however short their words are.
        let repeats_pair = earlier.last().is_some_and(|last| {
            last.key != prompt.key
                && earlier.windows(2).any(|pair| (pair[0].key, pair[1].key) == (last.key, prompt.key))
        });
        let dialect = &self.setup.dialect;
        let offers_more = |visit: &PromptVisit| dialect.matches(Key::AnotherGame, &dialect.read(visit.wording()));
        let has_played = earlier.iter().skip_while(|visit| !is_move_like(visit)).any(offers_more);
        has_played
            || earlier.last().is_some_and(is_move_like)
            || earlier.iter().any(is_same)
            || (self.has_heaps() && repeats_pair)
    }

    pub(super) fn has_heaps(&self) -> bool {
        self.setup.opening.has_heaps()
    }

    /// A heap and then an amount look like a refusal and then a move.
    fn is_smooth(&self) -> bool {
        self.trial.refusals.len() + 1 < self.trial.our_moves() || self.trial.refusals.is_empty()
    }

    fn shows_pile(&self) -> bool {
        self.setup.opening.fixed().is_none() && self.trial.knows_pile
    }

    fn is_pile_given(&self) -> bool {
        self.setup.sources.opening != RuleSource::Unknown
    }

    fn ends_with_pile(&self) -> bool {
        let game = &self.trial.game;
        let unshown = game.takes().into_iter().max().filter(|_| game.to_move() == Player::Computer);
        self.has_ended() && game.position().sticks() <= u64::from(unshown.unwrap_or(0)) + 1
    }

    /// Whether more of the same game could not improve on it.
    pub(super) fn is_firm(&self) -> bool {
        self.has_clear_board || self.trial.our_moves() > 2 && (self.shows_pile() || self.is_pile_given())
    }

    /// Whether it is a game on one pile, which the program has shown or ended at.
    pub(super) fn is_firm_pile(&self) -> bool {
        !self.has_heaps() && (self.is_firm() || (self.is_strong() && self.has_ended()))
    }

    /// What follows if it reads as a game for two people. Names and sizes cannot have chosen that.
    pub fn odds_of_two_players(&self) -> TwoPlayers {
        let is_no_choice =
            |visit: &PromptVisit| matches!(visit.question.topic, Topic::Name | Topic::Pile | Topic::Limit);
        if self.visits[..self.answers().len()].iter().all(is_no_choice) {
            TwoPlayers::Likely
        } else {
            TwoPlayers::Possible
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.trial.end != TrialEnd::Spoilt
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.trial.end, TrialEnd::Over { .. })
    }

    /// Whether `other`, which reads less well, adds nothing. No guess at the pile does where the program shows it.
    fn is_like(&self, other: &Self) -> bool {
        let outline = |entry: &Self| (entry.visits.len(), entry.setup.form.clone(), entry.has_heaps());
        outline(self) == outline(other) && (self.setup.opening == other.setup.opening || self.shows_pile())
    }

    /// The answers without those that seem to have been refused, if any were.
    pub(super) fn pruned(&self) -> Option<Vec<String>> {
        let kept = self.visits.windows(2).filter(|pair| {
            let is_same =
                pair[0].prompt() == pair[1].prompt() || Some(pair[1].key) == self.visits.last().map(|last| last.key);
            // Input that is read word by word skips an empty line.
            let is_skipped = pair[0].typed.is_empty() && pair[1].lines.is_empty();
            !(is_skipped || (is_same && pair[0].is_repeated_by(&pair[1])))
        });
        Some(kept.map(|pair| pair[0].typed.clone()).collect::<Vec<_>>()).filter(|kept| kept != self.answers())
    }

    pub(super) fn asked(&self) -> Vec<(String, String)> {
        self.visits
            .iter()
            .zip(self.answers())
            .map(|(visit, answer)| (visit.wording().to_owned(), answer.clone()))
            .collect()
    }
}
