//! A position: the pile or the heaps, and the recent moves that the rules remember.

use std::fmt;

use super::{Bid, MAX_MEMORY, Move};
use crate::text::commas;

/// The limits of a game that is played. `solve` takes more.
pub(super) const MOST_HEAPS: usize = 16;
pub(super) const LARGEST_HEAP: u16 = u16::MAX;

/// The pile and the recent moves, as the player to move finds them.
///
/// Start from [`Position::opening`] and go on with [`Rules::play`](super::Rules::play).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    sticks: u64,
    /// Newest first; 0 where no move is remembered.
    recent: [u32; MAX_MEMORY],
    /// How `sticks` is divided. There are none in a game with one pile.
    heap_count: u8,
    heaps: [u16; MOST_HEAPS],
}

impl Position {
    /// A pile from which nobody has taken yet.
    pub const fn opening(sticks: u64) -> Self {
        Self { sticks, recent: [0; MAX_MEMORY], heap_count: 0, heaps: [0; MOST_HEAPS] }
    }

    /// `None` for fewer than two heaps, or past the limits.
    pub(crate) fn of_heaps<T: Copy + TryInto<u16>>(sizes: &[T]) -> Option<Self> {
        let mut position = Self::opening(0);
        position.heap_count = u8::try_from(sizes.len()).ok().filter(|_| (2..=MOST_HEAPS).contains(&sizes.len()))?;
        for (heap, &size) in position.heaps.iter_mut().zip(sizes) {
            *heap = size.try_into().ok()?;
            position.sticks += u64::from(*heap);
        }
        Some(position)
    }

    /// Empty in a game with one pile.
    pub(crate) fn heaps(&self) -> &[u16] {
        &self.heaps[..self.heap_count.into()]
    }

    pub(crate) fn has_heaps(self) -> bool {
        self.heap_count > 0
    }

    /// Each place that a move can take from, with its size.
    pub(crate) fn sources(self) -> impl Iterator<Item = (Option<u8>, u64)> + Clone {
        let heaps = (0..self.heap_count).map(move |heap| (Some(heap), self.heaps[usize::from(heap)].into()));
        heaps.chain((!self.has_heaps()).then_some((None, self.sticks)))
    }

    /// The heaps, or the one pile.
    pub(crate) fn sizes(self) -> Vec<u64> {
        self.sources().map(|(_, size)| size).collect()
    }

    /// `None` if there is no such heap.
    pub(crate) fn size_of(self, heap: Option<u8>) -> Option<u64> {
        heap.map_or((!self.has_heaps()).then_some(self.sticks), |heap| {
            Some((*self.heaps().get(usize::from(heap))?).into())
        })
    }

    /// For heaps whose order means nothing: `model` if it has the same ones, and otherwise these with the largest first.
    pub(crate) fn in_order_of(self, model: Option<Self>) -> Self {
        let sorted = |mut position: Self| {
            position.heaps.sort_unstable_by(|a, b| b.cmp(a));
            position
        };
        model.filter(|&model| sorted(model) == sorted(self)).unwrap_or(sorted(self))
    }

    pub(crate) fn largest(self) -> u64 {
        self.sources().map(|(_, size)| size).max().unwrap_or(0)
    }

    /// The size of the pile.
    pub const fn sticks(self) -> u64 {
        self.sticks
    }

    /// The remembered moves, oldest first.
    pub fn recent(self) -> Vec<u32> {
        self.recent.into_iter().rev().filter(|&take| take > 0).collect()
    }

    /// The move made `turns` turns ago, where 1 is the opponent's last move.
    pub(crate) fn ago(self, turns: usize) -> Option<u32> {
        self.recent.get(turns.checked_sub(1)?).copied().filter(|&take| take > 0)
    }

    /// The same recent moves with another pile.
    pub(crate) const fn with_sticks(self, sticks: u64) -> Self {
        Self { sticks, ..self }
    }

    /// The position after a move under any rules, remembering as much as any can.
    pub(crate) fn after_any(mut self, Move { heap, take }: Move) -> Self {
        let taken = self.size_of(heap).unwrap_or(0).min(take.into());
        if let Some(size) = heap.and_then(|heap| self.heaps.get_mut(usize::from(heap))) {
            *size -= u16::try_from(taken).unwrap_or(0);
        }
        Self { sticks: self.sticks - taken, recent: [take, self.recent[0], self.recent[1]], ..self }
    }

    /// The same pile or heaps, as at an opening.
    pub(crate) fn without_history(self) -> Self {
        self.forgetting(0)
    }

    /// Forgetting moves past `memory` makes positions that play alike compare equal.
    pub(super) fn forgetting(mut self, memory: usize) -> Self {
        self.recent[memory..].fill(0);
        self
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Position");
        fields.field("sticks", &self.sticks).field("recent", &self.recent);
        if self.has_heaps() {
            fields.field("heaps", &self.heaps());
        }
        fields.finish()
    }
}

impl Position {
    /// "3 from 21", or "3 from heap 2 of 3,4,5".
    pub(crate) fn describe_move(self, bid: Bid) -> String {
        if self.has_heaps() {
            format!("{bid} of {}", commas(self.heaps()))
        } else {
            format!("{bid} from {}", self.sticks)
        }
    }

    /// "21", or "heaps of 3,4,5".
    pub(crate) fn describe(self) -> String {
        if self.has_heaps() { format!("heaps of {}", commas(self.heaps())) } else { self.sticks.to_string() }
    }
}
