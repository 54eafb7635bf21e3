//! Whether a program's choices are fixed, random or seeded by the clock, by how it answers the same game twice.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::theory::game::{Game, Player};

const MOST_REMEMBERED: usize = 200_000;
/// This many repeats have to be seen before anything is said.
const ENOUGH: u32 = 8;
/// A program may seed its dice again in mid-game, so a few changes within a second mean nothing.
const RARER_BY: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Randomness {
    Steady,
    Random,
    Clocked,
}

#[derive(Debug, Default)]
pub(crate) struct Observer {
    /// For each game so far, hashed: when it was last seen, and what came next.
    continuations: FxHashMap<u64, (Option<u64>, u64)>,
    within_second: Repeats,
    across_seconds: Repeats,
}

#[derive(Debug, Default)]
struct Repeats {
    all: u32,
    changed: u32,
}

impl Observer {
    /// `second` is the one in which the program would have read the clock, if that is sure.
    pub fn note(&mut self, game: &Game, second: Option<u64>) {
        let mut so_far = FxHasher::default();
        (game.opening(), game.first()).hash(&mut so_far);
        self.compare(0, so_far.finish(), second);
        for turn in game.turns() {
            let before = so_far.finish();
            turn.chosen.hash(&mut so_far);
            if turn.player == Player::Computer {
                self.compare(before, so_far.finish(), second);
            }
        }
    }

    fn compare(&mut self, before: u64, after: u64, second: Option<u64>) {
        if self.continuations.len() >= MOST_REMEMBERED && !self.continuations.contains_key(&before) {
            return;
        }
        if let Some((then, earlier)) = self.continuations.insert(before, (second, after)) {
            let repeats =
                if then == second && then.is_some() { &mut self.within_second } else { &mut self.across_seconds };
            repeats.all = repeats.all.saturating_add(1);
            repeats.changed = repeats.changed.saturating_add((earlier != after).into());
        }
    }

    pub fn varies_within_a_second(&self) -> bool {
        self.within_second.changed > 0
    }

    /// `None` if too little was seen.
    pub fn randomness(&self) -> Option<Randomness> {
        let (within, across) = (&self.within_second, &self.across_seconds);
        let is_far_rarer_within = RARER_BY * u64::from(within.changed) * u64::from(across.all)
            < u64::from(across.changed) * u64::from(within.all);
        match (within.changed, across.changed) {
            (0, 0) => (within.all.saturating_add(across.all) >= ENOUGH && across.all > 0).then_some(Randomness::Steady),
            _ if within.all < ENOUGH => None,
            _ if is_far_rarer_within => Some(Randomness::Clocked),
            _ => Some(Randomness::Random),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::Rules;

    /// Twenty games a second, in which the program opens with what `choose` gives for that second.
    fn randomness(seconds: u64, mut choose: impl FnMut(u64) -> u32) -> Option<Randomness> {
        let mut observer = Observer::default();
        for second in (0..20 * seconds).map(|game| game / 20) {
            let mut game = Game::new(Rules::up_to(5).unwrap(), 30, Player::Computer);
            game.play(choose(second).into()).unwrap();
            observer.note(&game, Some(second));
        }
        observer.randomness()
    }

    #[test]
    fn fixed_random_and_clocked_play_are_told_apart_once_a_second_has_passed() {
        let mut rng = fastrand::Rng::with_seed(1);
        assert_eq!(randomness(4, |_| 2), Some(Randomness::Steady));
        assert_eq!(randomness(4, |_| rng.u32(1..=3)), Some(Randomness::Random));
        assert_eq!(randomness(4, |second| 1 + second as u32), Some(Randomness::Clocked));
        assert_eq!(randomness(1, |second| 1 + second as u32), None);
    }
}
