//! Which of a program's set-ups to take, where it offers a choice.

use super::{Entry, Learnt};
use crate::parse::question::{GivenFlags, Topic};
use crate::reader::talk::{RuleSource, Setup};
use crate::theory::game::{Family, Player, Position};
use crate::theory::solver::Table;

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub flags: GivenFlags,
    /// The rules to look for. With none, any will do that we can win.
    pub(super) told: Option<Setup>,
    /// Games have been read already, so a long search for one would be in vain.
    pub(super) knows_way: bool,
}

impl Goal {
    /// A real game, from a start that wins if there is one. An audit takes any start.
    pub fn win(told: &Setup) -> Self {
        Self { flags: told.given_flags(), told: None, knows_way: false }
    }

    /// The game that `told` describes, if the program has it.
    pub fn find(told: &Setup, knows_way: bool) -> Self {
        Self { told: Some(told.clone()), knows_way, ..Self::win(told) }
    }

    /// The same, among games for two people.
    pub fn for_two_players(&self) -> Self {
        let flags = GivenFlags { two_players: true, ..self.flags };
        Self { flags, told: self.told.as_ref().map(Setup::for_two_players), ..*self }
    }

    pub fn is_met_by(&self, learnt: &Learnt) -> bool {
        learnt.setup.sources.is_complete() && self.suits(learnt)
    }

    fn suits(&self, learnt: &Learnt) -> bool {
        match &self.told {
            Some(told) => learnt.differences(told).is_empty(),
            None if learnt.may_lack_name && !self.flags.is_audit => false,
            None => learnt.setup.opening.fixed().or(learnt.opening).is_none_or(|opening| {
                let seats = [Player::Human, Player::Computer].into_iter();
                seats
                    .filter(|&seat| learnt.first.is_none_or(|first| first == seat))
                    .any(|seat| self.is_good(learnt, opening, seat))
            }),
        }
    }

    /// Whether another way into the game promises more than `best`, whose rules are known.
    pub fn is_worth(&self, best: &Learnt, entry: &Entry) -> bool {
        let (opening, first) = entry.start();
        // Answers that stop short of a known game's, or go on past them, are another reading of that same game.
        let Some(fork) = entry.answers().iter().zip(&best.setup.answers).position(|(new, old)| new != old) else {
            return false;
        };
        match &self.told {
            Some(told) => told.opening.fixed().is_none_or(|wished| wished == opening),
            None if entry.visits[fork].question.topic == Topic::Ending => true,
            // Where either side may start, the one that was seen says nothing.
            None => {
                self.is_good(best, opening, first)
                    || (best.first.is_none() && self.is_good(best, opening, first.other()))
            }
        }
    }

    /// For choosing among set-ups of which none meets the goal.
    pub fn merit(&self, learnt: &Learnt) -> impl Ord + use<> {
        let sources = learnt.setup.sources;
        (
            sources.knows_moves(),
            sources.is_complete(),
            sources.knows_moves() && self.suits(learnt),
            sources.amounts < RuleSource::Unknown,
        )
    }

    /// The next few piles above that of `start` that would be good with its starter.
    pub(super) fn good_piles(&self, learnt: &Learnt, (opening, first): (Position, Player)) -> Vec<u64> {
        let larger = (opening.sticks() + 1..).take(8 * learnt.setup.rules.usual_take().min(100) as usize);
        larger
            .filter(|&pile| self.told.is_none() && self.is_good(learnt, Position::opening(pile), first))
            .take(2)
            .collect()
    }

    fn is_good(&self, learnt: &Learnt, opening: Position, first: Player) -> bool {
        let rules = &learnt.setup.rules;
        let is_real = opening.has_heaps() || opening.sticks() > 2 * u64::from(rules.usual_take()) + 1;
        let is_won = || Table::of(rules, opening).is_ok_and(|table| table.wins(opening) == (first == Player::Human));
        is_real && (self.flags.is_audit || rules.has_two_players() || is_won())
    }
}
