//! The plain dynamic program: every move of every position, from the smallest pile up.
//!
//! It shares nothing with the fast path, which is tested against it. It also gives the Grundy value and
//! the remoteness, for which the shortcut and the period of the outcomes do not hold.

use rustc_hash::FxHashMap;

use super::limits::{Progress, REFERENCE_STEPS, STEPS_PER_CHECK, check_memory};
use crate::error::{Error, Result};
use crate::theory::game::{Family, Position, Rules};

/// What a position costs besides its moves.
const STEPS_PER_POSITION: u128 = 8;

/// Two measures of a position, beyond who wins it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Value {
    /// The least number that is not the Grundy value after some move. It is 0 exactly when the player to move
    /// loses, so a stuck player in a misère game has 1.
    pub grundy: u32,
    /// The moves left when the winner hurries and the loser stalls.
    pub remoteness: u32,
}

impl Value {
    /// The recurrence: the value of a position whose legal moves lead to `options`.
    fn of(options: &[Self], misere: bool, taken: &mut Vec<bool>) -> Self {
        let Some(slowest) = options.iter().map(|option| option.remoteness).max() else {
            return Self { grundy: misere.into(), remoteness: 0 };
        };
        let quickest_win = options.iter().filter(|option| option.grundy == 0).map(|option| option.remoteness).min();

        // The least number that is no option's Grundy value is at most their count.
        taken.clear();
        taken.resize(options.len() + 1, false);
        for option in options {
            taken[options.len().min(option.grundy as usize)] = true;
        }
        let grundy = taken[..options.len()].iter().take_while(|&&taken| taken).count() as u32;
        Self { grundy, remoteness: 1 + quickest_win.unwrap_or(slowest) }
    }
}

/// An amount that some recent moves allow, and the number of the history that taking it makes.
#[derive(Clone, Copy)]
struct Move {
    take: u32,
    history: u32,
}

/// A position is a pile and a *history*: its recent moves, numbered so that they can index the table.
pub(crate) struct Reference {
    misere: bool,
    /// The keys have an empty pile.
    numbers: FxHashMap<Position, u32>,
    /// By history, ascending.
    moves: Vec<Vec<Move>>,
    /// By pile, then history. It wraps round, since a move reaches back only so far.
    values: Vec<Value>,
    piles_kept: u64,
    next_pile: u64,
}

impl Reference {
    /// Covers every pile up to that of `start`, with its recent moves or any that play can bring about.
    pub fn new(rules: &Rules, start: Position) -> Result<Self> {
        let amounts: Vec<_> = rules.legal_moves(Position::opening(start.sticks())).collect();
        let piles_kept = (u64::from(amounts.last().copied().unwrap_or(0)) + 1).next_power_of_two();
        check_limits(rules, start.sticks(), amounts.len() as u128, piles_kept.into())?;

        let (numbers, moves) = number_histories(rules, start);
        let values = vec![Value::default(); piles_kept as usize * moves.len()];
        Ok(Self { misere: rules.is_misere(), numbers, moves, values, piles_kept, next_pile: 0 })
    }

    pub fn advance_to(&mut self, last_pile: u64, progress: Progress) {
        let (mut options, mut taken, mut steps) = (Vec::new(), Vec::new(), 0);
        for pile in self.next_pile..=last_pile {
            for (history, moves) in (0..).zip(&self.moves) {
                let legal = &moves[..moves.partition_point(|next| u64::from(next.take) <= pile)];
                options.clear();
                options.extend(
                    legal.iter().map(|next| self.values[self.index(pile - u64::from(next.take), next.history)]),
                );
                let index = self.index(pile, history);
                self.values[index] = Value::of(&options, self.misere, &mut taken);
                steps += 1 + legal.len() as u64;
            }
            self.next_pile = pile + 1;
            if steps >= STEPS_PER_CHECK {
                progress(pile, last_pile);
                steps = 0;
            }
        }
    }

    /// Goes up to the pile of a covered position, and gives its value.
    pub fn reach(&mut self, position: Position, progress: Progress) -> Option<Value> {
        self.advance_to(position.sticks(), progress);
        self.value(position)
    }

    /// The value of a covered position, at or within a move below the pile reached.
    pub fn value(&self, position: Position) -> Option<Value> {
        let history = *self.numbers.get(&position.with_sticks(0))?;
        Some(self.values[self.index(position.sticks(), history)])
    }

    fn index(&self, pile: u64, history: u32) -> usize {
        (pile & (self.piles_kept - 1)) as usize * self.moves.len() + history as usize
    }
}

/// Walks every history that can follow the opening or `start`.
fn number_histories(rules: &Rules, start: Position) -> (FxHashMap<Position, u32>, Vec<Vec<Move>>) {
    let mut histories = vec![Position::opening(0), start.with_sticks(0)];
    histories.dedup();
    let mut numbers: FxHashMap<_, _> = histories.iter().copied().zip(0..).collect();
    let mut moves = Vec::new();
    while let Some(&history) = histories.get(moves.len()) {
        let allowed = rules.legal_moves(history.with_sticks(start.sticks())).map(|take| {
            let next = rules.after(history, take.into());
            let number = numbers.entry(next).or_insert_with(|| {
                histories.push(next);
                histories.len() as u32 - 1
            });
            Move { take, history: *number }
        });
        moves.push(allowed.collect());
    }
    (numbers, moves)
}

fn check_limits(rules: &Rules, sticks: u64, amounts: u128, piles_kept: u128) -> Result<()> {
    let histories = (amounts + 1).pow(rules.memory() as u32);
    let bytes_per_history = amounts * size_of::<Move>() as u128 + piles_kept * size_of::<Value>() as u128;
    check_memory(histories * bytes_per_history, "Grundy values and remoteness")?;

    let piles_allowed = u128::from(REFERENCE_STEPS) / (histories * (amounts + STEPS_PER_POSITION));
    if u128::from(sticks) < piles_allowed {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "Grundy values and remoteness need every pile solved in full, and under these rules \
         their work limit of {REFERENCE_STEPS} steps reaches a pile of {}",
        piles_allowed.saturating_sub(1)
    )))
}
