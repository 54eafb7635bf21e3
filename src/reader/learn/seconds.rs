//! In how many seconds a program has been seen to open. Many seed their dice by the clock, and deal alike for a second.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use crate::theory::game::Game;
use crate::theory::strategy::Observer;

#[derive(Default)]
pub(super) struct Seconds {
    seen: usize,
    /// The end of the last game that counted.
    latest: Option<u64>,
    observer: Observer,
}

impl Seconds {
    /// `during` holds every second that the program could have read from the clock.
    pub fn note(&mut self, game: &Game, during: &RangeInclusive<u64>) {
        self.observer.note(game, Some(*during.start()).filter(|start| start == during.end()));
        if self.latest < Some(*during.start()) {
            (self.seen, self.latest) = (self.seen + 1, Some(*during.end()));
        }
    }

    /// Whether equal openings can no longer be put down to the clock.
    pub fn are_enough(&self, evidence: &Evidence) -> bool {
        let mut replies = FxHashMap::default();
        let has_dice = evidence.its_moves(u32::MAX).any(|(at, chosen)| *replies.entry(at).or_insert(chosen) != chosen)
            || evidence.openings.windows(2).any(|pair| pair[0] != pair[1]);
        // Two seconds deal the same pile by chance about once in as many times as there are piles.
        self.observer.varies_within_a_second() || self.seen >= if has_dice { 3 } else { 2 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::{Player, Rules};

    /// The program opens with each `take` in that second.
    fn are_enough(games: &[(u32, RangeInclusive<u64>)]) -> bool {
        let (mut seconds, mut evidence) = (Seconds::default(), Evidence::default());
        for (take, during) in games {
            let mut game = Game::new(Rules::up_to(5).unwrap(), 30, Player::Computer);
            game.play((*take).into()).unwrap();
            seconds.note(&game, during);
            evidence.games.push(game);
        }
        seconds.are_enough(&evidence)
    }

    #[test]
    fn dice_that_follow_the_clock_need_a_third_second() {
        assert!(!are_enough(&[(1, 7..=7), (1, 7..=8)]));
        assert!(are_enough(&[(1, 7..=7), (1, 8..=8)]));
        assert!(!are_enough(&[(1, 7..=7), (2, 8..=8)]));
        assert!(are_enough(&[(1, 7..=7), (2, 8..=8), (2, 9..=9)]));
    }

    #[test]
    fn dice_that_change_within_a_second_need_no_other() {
        assert!(are_enough(&[(1, 7..=7), (2, 7..=7)]));
    }
}
