//! Whether the games so far opened with one fixed position, or the program deals a new one each time.

use std::collections::BTreeMap;

use super::evidence::Evidence;
use crate::theory::game::{Family, Player, Position, Rules};

/// So many equal openings are no chance, even if only three can be dealt.
pub(super) const EQUAL_OPENINGS: usize = 10;
/// An odd opening may have been misread, so long as there are this many usual ones to it.
const USUAL_TO_ODD: usize = 4;
/// So many running are a new deal by the clock, however many came before.
const ODD_IN_A_ROW: usize = 4;

#[derive(Debug)]
pub(super) struct Openings {
    pub usual: Position,
    /// How many games count as opening with it, and how many of those were read to.
    alike: usize,
    read_alike: usize,
    /// How many opened otherwise, and how many of the latest did so in a row.
    odd: usize,
    odd_in_a_row: usize,
}

impl Openings {
    /// `wished` is the opening that the user gave, and `guess` stands in while no game has shown one.
    pub fn of(evidence: &Evidence, rules: Option<&Rules>, wished: Option<Position>, guess: Position) -> Self {
        let seen = &evidence.openings;
        let whole = seen.iter().find(|(_, first)| *first == Player::Computer).map(|&(opening, _)| opening);
        let whole = whole.or(wished).filter(|&whole| rules.is_some_and(|rules| explains(whole, rules, seen)));
        let counted: Vec<_> = seen.iter().map(|&(opening, _)| whole.unwrap_or(opening)).collect();
        // A pile that is not shown is confirmed by the games that ended, which may have corrected the guess.
        let ended = evidence.ends.iter().map(|end| end.game.opening());
        let usual = commonest(counted.iter().copied()).or_else(|| commonest(ended)).unwrap_or(guess);
        let alike = counted.iter().filter(|&&opening| opening == usual).count();
        Self {
            usual,
            alike,
            read_alike: seen.iter().filter(|&&(opening, _)| opening == usual).count(),
            odd: seen.len() - alike,
            odd_in_a_row: counted.iter().rev().take_while(|&&opening| opening != usual).count(),
        }
    }

    pub fn are_dealt(&self) -> bool {
        self.odd_in_a_row >= ODD_IN_A_ROW || (self.odd > 1 && self.alike < (USUAL_TO_ODD - 1) * self.odd)
    }

    /// Whether more games could not change that.
    pub fn are_plainly_dealt(&self) -> bool {
        self.odd_in_a_row >= ODD_IN_A_ROW || self.odd >= self.alike.max(ODD_IN_A_ROW)
    }

    /// Whether too few are alike to call the opening fixed. If most only count as the usual one, that may be just the
    /// largest of a few deals.
    pub fn are_few(&self) -> bool {
        self.alike < EQUAL_OPENINGS + USUAL_TO_ODD * self.odd || 2 * self.read_alike < EQUAL_OPENINGS
    }

    pub fn is_latest_odd(&self) -> bool {
        self.odd_in_a_row > 0
    }

    pub fn were_all_read_alike(&self) -> bool {
        self.read_alike == self.alike + self.odd
    }
}

/// A first move that goes unread looks like a deal, so openings that one move would leave of `whole` count as that.
fn explains(whole: Position, rules: &Rules, seen: &[(Position, Player)]) -> bool {
    let sizes = |position: Position| position.sizes().into_iter().filter(|&size| size > 0);
    let is_left = |left: Position| rules.moves(whole).any(|chosen| sizes(whole.after_any(chosen)).eq(sizes(left)));
    let fits =
        |&(opening, first): &(Position, Player)| opening == whole || (first == Player::Human && is_left(opening));
    seen.windows(2).any(|pair| pair[0].0 != pair[1].0) && seen.iter().all(fits)
}

fn commonest(openings: impl Iterator<Item = Position>) -> Option<Position> {
    let mut times = BTreeMap::<Position, usize>::new();
    openings.for_each(|opening| *times.entry(opening).or_default() += 1);
    times.into_iter().max_by_key(|&(_, times)| times).map(|(opening, _)| opening)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One game from 21 that the program began, and then one that we began from each of `piles`.
    fn after(piles: &[u64]) -> Openings {
        let ours = piles.iter().map(|&pile| (Position::opening(pile), Player::Human));
        let openings = [(Position::opening(21), Player::Computer)].into_iter().chain(ours).collect();
        let evidence = Evidence { openings, ..Evidence::default() };
        Openings::of(&evidence, Some(&Rules::up_to(3).unwrap()), None, Position::opening(0))
    }

    #[test]
    fn piles_that_one_move_leaves_count_as_the_whole_once_that_was_seen_often() {
        let seldom = after(&[20, 19, 18, 20, 19, 18, 20, 19, 18, 20]);
        assert_eq!((seldom.usual.sticks(), seldom.are_dealt(), seldom.are_few()), (21, false, true));
        assert!(!after(&[20, 21, 18, 21, 19, 21, 20, 21, 18, 20]).are_few());
    }

    #[test]
    fn one_odd_pile_needs_more_games_and_several_are_a_deal() {
        let one = after(&[21, 21, 21, 9, 21, 21, 21, 21, 21, 21, 21]);
        assert_eq!((one.are_dealt(), one.are_few()), (false, true));
        assert!(after(&[21, 21, 21, 21, 21, 21, 21, 21, 21, 9, 9, 9, 9]).are_plainly_dealt());
    }
}
