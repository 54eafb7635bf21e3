//! The fast recurrence: a ring of layers that slides up the piles.
//!
//! A row does not search its moves for a lost position. Each lost position tells the one row that can
//! move to it, and as lost positions are rare, that takes constant amortised time a row.

use std::hint::select_unpredictable;

use super::layout::{Layout, NO_MOVE, NO_WINNER, Row, SEVERAL_WINNERS, Slot};
use super::limits::{STEPS_PER_PILE, check_memory};
use crate::error::Result;
use crate::theory::game::{Family, MAX_MEMORY};

/// The remembered moves, newest first.
type Recent = [Slot; MAX_MEMORY];

pub(super) struct Window {
    /// The settled layers within a move of the top pile, and the layers above it that are being filled in.
    ring: Vec<Row>,
    /// The number of layers is a power of two, and this is one less.
    layer_mask: usize,
    rows_per_layer: usize,
    reach: usize,
    /// By slot.
    amounts: Vec<u32>,
    /// Index 0 bans the move made one turn ago.
    bans: [bool; MAX_MEMORY],
    /// Below this pile, a position without a winning move may be a stuck one, which wins a misère game.
    stuck_wins_below: u64,
    /// Where [`Self::pass_on_nehmen_row`] holds: under the Nehmen rule, once being stuck does not matter.
    nehmen_rows_from: u64,
    /// Every pile below this is settled.
    piles: u64,
    steps: u64,
}

impl Window {
    pub fn new(layout: &Layout) -> Result<Self> {
        let (rules, reach, rows_per_layer) = (layout.rules(), layout.reach(), layout.rows_per_layer());
        let layers = (2 * reach + 1).next_power_of_two();
        // The search for a cycle keeps a copy of `reach` layers.
        let rows = (layers + reach) as u128 * rows_per_layer as u128;
        check_memory(rows * size_of::<Row>() as u128, "solving these rules")?;

        let always_a_move_from = layout.amounts().get(rules.bans().count()).map_or(u64::MAX, |&take| take.into());
        let stuck_wins_below = if rules.is_misere() { always_a_move_from } else { 0 };
        Ok(Self {
            ring: vec![NO_WINNER; layers * rows_per_layer],
            layer_mask: layers - 1,
            rows_per_layer,
            reach,
            amounts: [&[0], layout.amounts()].concat(),
            bans: std::array::from_fn(|index| rules.bans().any(|ago| ago == index + 1)),
            stuck_wins_below,
            nehmen_rows_from: if rules.memory() == 1 { stuck_wins_below } else { u64::MAX },
            piles: 0,
            steps: 0,
        })
    }

    /// How many piles are settled, from 0 up.
    pub fn piles(&self) -> u64 {
        self.piles
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn charge(&mut self, steps: usize) {
        self.steps += steps as u64;
    }

    pub fn reach(&self) -> u64 {
        self.reach as u64
    }

    /// The layer of the next pile to settle, of the top settled one, or of one within a move below that.
    pub fn layer(&self, pile: u64) -> &[Row] {
        &self.ring[self.layer_start(pile, self.rows_per_layer)..][..self.rows_per_layer]
    }

    /// The same as [`Self::layer`], for a loop that is compiled for one key length.
    #[inline(always)]
    pub fn sized_layer<const KEY: usize>(&self, pile: u64) -> &[Row] {
        let rows = self.rows::<KEY>();
        &self.ring[self.layer_start(pile, rows)..][..rows]
    }

    /// Settles the next pile. `KEY` is the layout's key length: as a constant, it unrolls the loops.
    #[inline(always)]
    pub fn step<const KEY: usize>(&mut self) {
        let rows = self.rows::<KEY>();
        let entering = self.layer_start(self.piles + self.reach(), rows);
        self.ring[entering..][..rows].fill(NO_WINNER);

        let layer = self.layer_start(self.piles, rows);
        for key in 0..rows {
            let row = self.ring[layer + key];
            if KEY == 0 && row != NO_WINNER && self.piles >= self.nehmen_rows_from {
                self.pass_on_nehmen_row(row);
            } else if row != SEVERAL_WINNERS {
                self.pass_on_row::<KEY>(key as Slot, row);
            }
        }
        self.charge(rows + STEPS_PER_PILE);
        self.piles += 1;
    }

    /// Under the Nehmen rule, rows with one winner and with several come too irregularly for a branch
    /// to be predicted. So a row with several tells itself, zero piles up, which changes nothing.
    #[inline(always)]
    fn pass_on_nehmen_row(&mut self, row: Row) {
        let take = select_unpredictable(row == SEVERAL_WINNERS, NO_MOVE, row);
        let above = self.layer_start(self.piles + u64::from(self.amounts[take as usize]), 1);
        add_winner(&mut self.ring[above], take);
    }

    /// Without a winner all the positions of a row are lost, and with one, the position that bans it.
    #[inline(always)]
    fn pass_on_row<const KEY: usize>(&mut self, key: Slot, row: Row) {
        let slots = self.amounts.len() as Slot;
        let with_oldest = |oldest| match KEY {
            0 => [oldest, NO_MOVE, NO_MOVE],
            1 => [key, oldest, NO_MOVE],
            _ => [key / slots, key % slots, oldest],
        };
        if row == NO_WINNER {
            for oldest in 0..slots {
                self.pass_on_loss::<KEY>(with_oldest(oldest));
            }
            self.charge(slots as usize);
        } else if self.bans[KEY] {
            self.pass_on_loss::<KEY>(with_oldest(row));
            self.charge(1);
        }
    }

    /// The position has no legal winning move, so the move that led to it is a winning one.
    #[inline(always)]
    fn pass_on_loss<const KEY: usize>(&mut self, recent: Recent) {
        let (take, key_before) = (recent[0], &recent[1..=KEY]);
        let was_banned = key_before.iter().zip(self.bans).any(|(&earlier, banned)| banned && earlier == take);
        if take == NO_MOVE || was_banned || (self.piles < self.stuck_wins_below && self.is_stuck(recent)) {
            return;
        }
        let layer = self.layer_start(self.piles + u64::from(self.amounts[take as usize]), self.rows::<KEY>());
        let key = key_before.iter().fold(0, |key, &earlier| key * self.amounts.len() + earlier as usize);
        add_winner(&mut self.ring[layer + key], take);
    }

    #[inline(always)]
    fn is_stuck(&self, recent: Recent) -> bool {
        let (pile, bans) = (self.piles, self.bans);
        let is_banned = |slot| recent.iter().zip(bans).any(|(&earlier, banned)| banned && earlier == slot);
        self.amounts[1..].iter().take_while(|&&take| u64::from(take) <= pile).zip(1..).all(|(_, slot)| is_banned(slot))
    }

    #[inline(always)]
    fn rows<const KEY: usize>(&self) -> usize {
        if KEY == 0 { 1 } else { self.rows_per_layer }
    }

    #[inline(always)]
    fn layer_start(&self, pile: u64, rows: usize) -> usize {
        (pile as usize & self.layer_mask) * rows
    }
}

/// No move reaches a row twice, so a second winner is another one.
#[inline(always)]
fn add_winner(row: &mut Row, take: Slot) {
    *row = select_unpredictable(*row == NO_WINNER, take, SEVERAL_WINNERS);
}
