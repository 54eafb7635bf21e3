//! One theory of fixed amounts: a ban, with the amounts that it leaves proven and disproven.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Evidence, Offer, Response};
use crate::reader::referee::ALL_TRIED;
use crate::theory::game::{Move, Position, Rules};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Candidate {
    /// The turns ago whose amounts may not be repeated.
    pub bans: Vec<usize>,
    legal: BTreeSet<u32>,
    illegal: BTreeSet<u32>,
    /// The amounts that the program has taken itself.
    taken: BTreeSet<u32>,
    /// How many games were spoilt by a move that it holds legal.
    pub surprises: usize,
}

impl Candidate {
    /// `None` if the offers rule the ban out. `given` holds the amounts, if the user gave them.
    pub fn fit(bans: Vec<usize>, evidence: &Evidence, given: Option<&Rules>) -> Option<Self> {
        let taken = evidence.its_moves(u32::MAX).map(|(_, chosen)| chosen.take).filter(|_| given.is_none()).collect();
        let mut this = Self { bans, taken, legal: BTreeSet::new(), illegal: BTreeSet::new(), surprises: 0 };
        let mut spoilt = BTreeMap::<u32, usize>::new();
        for &Offer { position, chosen: Move { take, .. }, response } in evidence.telling_offers() {
            match (response, this.is_banned(position, take)) {
                _ if given.is_some_and(|rules| !rules.amounts().contains(&take)) => {}
                (Response::Accepted, true) => return None,
                (_, true) => {}
                (Response::Accepted, false) => drop(this.legal.insert(take)),
                (Response::Refused, false) => drop(this.illegal.insert(take)),
                (Response::Spoilt | Response::Ended, false) => *spoilt.entry(take).or_default() += 1,
            }
        }
        if let Some(rules) = given {
            this.legal.extend(rules.amounts());
        }
        if !this.legal.is_disjoint(&this.illegal) {
            return None;
        }
        // Once it is known to leave on a bad amount, once will do for those that hardly matter.
        let leaves = spoilt.keys().filter(|take| !this.legal.contains(take)).count() > 2;
        for (take, times) in spoilt {
            // A program that errs in its own moves spoils games whatever we take, and that opens no gap in a range.
            let is_within_range = this.taken.contains(&take) && take < this.largest() && !this.has_gap();
            if this.legal.contains(&take) || (is_within_range && times > 1) {
                this.legal.insert(take);
                this.surprises += times;
            } else if times > 1 || (leaves && take > this.largest() + 1 && !this.taken.contains(&take)) {
                this.illegal.insert(take);
            }
        }
        if given.is_some() {
            let others: Vec<_> = (1..=this.horizon()).filter(|take| !this.legal.contains(take)).collect();
            this.illegal.extend(others);
        }
        Some(this)
    }

    pub fn is_banned(&self, position: Position, take: u32) -> bool {
        self.bans.iter().any(|&ago| position.ago(ago) == Some(take))
    }

    pub fn largest(&self) -> u32 {
        self.legal.last().copied().unwrap_or(0)
    }

    /// No amount above this is worth trying yet.
    pub fn horizon(&self) -> u32 {
        ALL_TRIED.max(3 * self.largest()).max(self.taken.last().copied().unwrap_or(0))
    }

    pub fn has_gap(&self) -> bool {
        self.illegal.first().is_some_and(|&least| least < self.largest())
    }

    /// Whether some amount above the legal ones has been turned down.
    pub fn is_bounded(&self) -> bool {
        self.illegal.last().is_some_and(|&most| most > self.largest())
    }

    /// Whether the amount is ever allowed, if that is known or too likely to test.
    pub fn allows_amount(&self, take: u32) -> Option<bool> {
        if self.legal.contains(&take) || self.illegal.contains(&take) {
            Some(self.legal.contains(&take))
        } else if take <= ALL_TRIED
            || (self.taken.contains(&take) && (self.has_gap() || self.is_bounded() && take > self.largest()))
        {
            None
        } else if self.has_gap() {
            (take > self.horizon()).then_some(false)
        } else if take < self.largest() {
            Some(true)
        } else {
            self.illegal.first().is_some_and(|&least| least < take).then_some(false)
        }
    }

    pub fn allows(&self, position: Position, take: u32) -> Option<bool> {
        if self.is_banned(position, take) { Some(false) } else { self.allows_amount(take) }
    }

    /// The rules, unless an amount that matters is untried. One above a refused one matters least.
    pub fn rules(&self) -> Option<Rules> {
        let amounts = (1..=self.largest()).map(|take| Some((take, self.allows_amount(take)?)));
        let amounts = amounts.collect::<Option<Vec<_>>>()?.into_iter().filter_map(|(take, is)| is.then_some(take));
        let is_tight = !self.is_bounded() || self.allows_amount(self.largest() + 1) == Some(false);
        Rules::with_moves(amounts).ok().filter(|_| is_tight)?.forbid_ago(&self.bans).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Response::{Accepted, Ended};

    /// What offers of `(pile, amount, response)` show of taking 4.
    fn allows_four(offers: &[(u64, u32, Response)]) -> Option<bool> {
        let offer = |&(pile, take, response)| Offer {
            position: Position::opening(pile),
            chosen: Move { heap: None, take },
            response,
        };
        let evidence = Evidence { offers: offers.iter().map(offer).collect(), ..Evidence::default() };
        Candidate::fit(Vec::new(), &evidence, None).unwrap().allows_amount(4)
    }

    #[test]
    fn an_amount_is_not_illegal_because_the_program_may_have_taken_the_rest() {
        assert_eq!(allows_four(&[(29, 9, Accepted), (29, 4, Ended), (29, 4, Ended)]), None);
        assert_eq!(allows_four(&[(29, 25, Accepted), (29, 4, Ended), (20, 4, Ended)]), None);
    }

    #[test]
    fn an_amount_that_forfeits_the_game_is_illegal() {
        assert_eq!(allows_four(&[(29, 3, Accepted), (29, 4, Ended), (29, 4, Ended)]), Some(false));
        assert_eq!(allows_four(&[(29, 9, Accepted), (29, 4, Ended), (19, 4, Ended)]), Some(false));
    }
}
