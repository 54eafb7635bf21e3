//! Finds the detours that a plan needs, and proves that it then wins from piles of every size.
//!
//! A plan treats large piles with the same remainder alike, so one pile can stand for them all. That leaves finitely
//! many positions, and the proof visits each that the opponent can bring about. The pile shrinks, so a plan that is
//! never at a loss in them wins. The solver's table only has to suggest good detours.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Pattern;
use super::plan::{Detour, Piles, Plan};
use crate::theory::game::{Family, Position, Rules};
use crate::theory::solver::{Period, Table};

/// A longer list is no rule that a person can follow.
const MOST_DETOURS: usize = 16;

/// Keep the search quick; the games that they cut short have too many detours anyway.
const MOST_PILES: u64 = 5_000;
pub(super) const MOST_MOVES_TRIED: usize = 2_000_000;

/// A detour has to win from this many of the piles that it is for, before the proof tries it.
const SAMPLES: u64 = 12;

pub(super) fn find_plan(rules: &Rules, period: &Period, most_moves: usize) -> Option<Plan> {
    let safe = Some(Pattern::of(period)).filter(Pattern::is_short)?;
    // Positions in mid-game can take longer to repeat than openings.
    let longer = period.table_length.filter(|&length| length > period.length);
    [period.length].into_iter().chain(longer).find_map(|divisor| {
        Search::new(rules, Plan { safe: safe.clone(), divisor, detours: Vec::new(), pair_total: None }, most_moves)?
            .run()
    })
}

struct Search<'a> {
    rules: &'a Rules,
    plan: Plan,
    table: Table,
    /// From here on every amount fits, and leaves a pile in the repeating part of the pattern.
    large: u64,
    moves_left: usize,
}

/// The positions that are still to be visited, with the plan's player to move.
#[derive(Default)]
struct Agenda {
    waiting: BTreeSet<Position>,
    seen: FxHashSet<Position>,
    left_to_opponent: FxHashSet<Position>,
}

impl Agenda {
    fn add(&mut self, position: Position) {
        if self.seen.insert(position) {
            self.waiting.insert(position);
        }
    }
}

impl<'a> Search<'a> {
    fn new(rules: &'a Rules, plan: Plan, moves_left: usize) -> Option<Self> {
        let large = plan.safe.start + u64::from(rules.max_take());
        if large.saturating_add(plan.divisor) > MOST_PILES {
            return None;
        }
        let table = Table::new(rules, large + SAMPLES * plan.divisor).ok()?;
        Some(Self { rules, plan, table, large, moves_left })
    }

    /// A new detour can change a move that was already checked, so only a pass that adds none is a proof.
    fn run(mut self) -> Option<Plan> {
        loop {
            let detours = self.plan.detours.len();
            self.visit_all()?;
            if self.plan.detours.len() == detours {
                return Some(self.plan);
            }
        }
    }

    fn visit_all(&mut self) -> Option<()> {
        let mut agenda = Agenda::default();
        for opening in (0..self.large + self.plan.divisor).map(Position::opening) {
            if self.plan.safe.contains(opening.sticks()) {
                self.let_opponent_move(opening, &mut agenda)?;
            } else {
                agenda.add(opening);
            }
        }
        // Large piles come first, so that small ones can share their detours.
        while let Some(position) = agenda.waiting.pop_last() {
            if self.rules.is_misere() && self.rules.is_stuck(position) {
                continue;
            }
            let take = self.settle(position)?;
            for next in self.after(position, take) {
                self.let_opponent_move(next, &mut agenda)?;
            }
        }
        Some(())
    }

    fn let_opponent_move(&mut self, position: Position, agenda: &mut Agenda) -> Option<()> {
        if self.rules.is_misere() && self.rules.is_stuck(position) {
            return None;
        }
        if agenda.left_to_opponent.insert(position) {
            for take in self.rules.legal_moves(position) {
                let reached = self.after(position, take);
                self.moves_left = self.moves_left.checked_sub(reached.len())?;
                reached.into_iter().for_each(|next| agenda.add(next));
            }
        }
        Some(())
    }

    /// The plan's move, with a new detour if it had no good one.
    fn settle(&mut self, position: Position) -> Option<u32> {
        if let Some(take) = self.plan.choose(self.rules, position).filter(|&take| self.looks_winning(position, take)) {
            return Some(take);
        }
        let take = self.rules.legal_moves(position).find(|&take| self.looks_winning(position, take))?;
        let pile = position.sticks();
        let from =
            if pile < self.large { Piles::Exactly(pile) } else { Piles::WithRemainder(pile % self.plan.divisor) };
        self.plan.add(Detour { from, take });
        // A bad move that comes earlier in the plan cannot be mended.
        self.plan.choose(self.rules, position).filter(|&now| now == take && self.plan.detours.len() <= MOST_DETOURS)
    }

    fn looks_winning(&self, position: Position, take: u32) -> bool {
        let next = self.rules.after(position, take.into());
        let samples = if position.sticks() < self.large { 1 } else { SAMPLES };
        (0..samples).all(|round| !self.table.wins(next.with_sticks(next.sticks() + round * self.plan.divisor)))
    }

    /// Where a move leads from each of the piles that `position` stands for.
    fn after(&self, position: Position, take: u32) -> Vec<Position> {
        let mut reached = vec![self.rules.after(position, take.into())];
        while let Some(&last) =
            reached.last().filter(|last| (last.sticks() + 1..=position.sticks()).contains(&self.large))
        {
            reached.push(last.with_sticks(last.sticks() + self.plan.divisor));
        }
        reached
    }
}
