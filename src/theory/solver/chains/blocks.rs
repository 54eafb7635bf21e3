//! The piles as blocks, each from one cold pile up to the next, and which piles can give another a move.

use crate::theory::solver::cycle::Cycle;

/// A pile, as its block and its distance above that block's cold pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub block: u64,
    pub offset: u32,
}

/// A block has M + 1 piles, or M + 2 if it is *long*.
pub(super) struct Blocks {
    max: u32,
    misere: bool,
    /// From block 0, as far as is known or to the end of the pattern's first round.
    long: Vec<bool>,
    /// Counted in blocks.
    pattern: Option<Cycle>,
}

impl Blocks {
    /// `max` is at least 2. No block is known yet.
    pub fn new(max: u32, misere: bool) -> Self {
        Self { max, misere, long: Vec::new(), pattern: None }
    }

    pub fn push(&mut self, long: bool) {
        self.long.push(long);
    }

    /// The pattern must be proven, and its first round known.
    pub fn repeat(&mut self, pattern: Cycle) {
        self.long.truncate((pattern.start + pattern.length) as usize);
        self.pattern = Some(pattern);
    }

    pub fn max(&self) -> u32 {
        self.max
    }

    pub fn known(&self) -> &[bool] {
        &self.long
    }

    pub fn pattern(&self) -> Option<Cycle> {
        self.pattern
    }

    /// For odd M, the one move that cannot be answered with M + 1 minus itself.
    pub fn middle(&self) -> u32 {
        self.max.div_ceil(2)
    }

    /// The cold pile of each known block, and of the one after them.
    pub fn cold_piles(&self) -> impl Iterator<Item = u64> + '_ {
        let first = if self.misere { 2 } else { 0 };
        let later = self.long.iter().scan(first, |pile, &long| {
            *pile += u64::from(self.size(long));
            Some(*pile)
        });
        [first].into_iter().chain(later)
    }

    /// Nothing if the pile is below the first cold one. It must be in a known block, or in the pattern.
    pub fn locate(&self, pile: u64) -> Option<Spot> {
        let (mut leapt_piles, mut leapt_blocks) = (0, 0);
        if let Some(pattern) = self.pattern {
            let round_start = self.cold_piles().nth(pattern.start as usize)?;
            let round = self.cold_piles().last()? - round_start;
            let rounds = pile.saturating_sub(round_start) / round;
            (leapt_piles, leapt_blocks) = (rounds * round, rounds * pattern.length);
        }
        let pile = pile - leapt_piles;
        let (cold, block) = self.cold_piles().take_while(|&cold| cold <= pile).zip(leapt_blocks..).last()?;
        Some(Spot { block, offset: (pile - cold) as u32 })
    }

    /// The piles that give `spot` a winning move if they are single. That move is their own offset.
    pub fn feeders(&self, Spot { block, offset }: Spot) -> [Option<Spot>; 2] {
        let halved = |block, doubled: u32| {
            (doubled.is_multiple_of(2) && doubled / 2 <= self.max).then_some(Spot { block, offset: doubled / 2 })
        };
        let below = block.checked_sub(1).and_then(|below| halved(below, offset + self.size(self.is_long(below))));
        [halved(block, offset), below]
    }

    /// A second winning move that needs no walk: to the top of a long block, or in misère to one stick.
    pub fn given_move(&self, Spot { block, offset }: Spot) -> Option<u32> {
        match block.checked_sub(1) {
            Some(below) => (offset + 1 == self.middle() && self.is_long(below)).then_some(self.middle()),
            None => (self.misere && offset < self.max).then_some(offset + 1),
        }
    }

    fn is_long(&self, block: u64) -> bool {
        self.long[self.pattern.map_or(block, |pattern| pattern.fold(block)) as usize]
    }

    fn size(&self, long: bool) -> u32 {
        self.max + 1 + u32::from(long)
    }
}
