//! Among the moves that win, the one that the words of the playbook lead to.

use std::sync::OnceLock;

use super::plan::Plan;
use super::proof::find_plan;
use crate::theory::game::{Move, Position, Rules};
use crate::theory::solver::{Period, Table};

/// A game must not wait for its plan, so the search stops far sooner than the one for the words.
const MOST_ROWS: u64 = 20_000;
const MOST_MOVES_TRIED: usize = 100_000;

/// For the tables of one set of rules.
#[derive(Debug, Default)]
pub(crate) struct Guide {
    plan: OnceLock<Option<Plan>>,
}

impl Guide {
    /// `None` if no move wins.
    pub fn winning_move(&self, table: &Table, position: Position) -> Option<Move> {
        let (rules, winning) = (table.rules(), table.winning_moves(position));
        // The least is what the rule for Fibonacci takes, and the other families' rules allow any.
        let least = winning.first().copied();
        if winning.len() < 2 || !rules.is_fixed() || position.has_heaps() {
            return least;
        }
        // The safe piles are the lost openings, so the table knows them, and only a detour needs the plan.
        let is_safe = |chosen: &&Move| !table.wins(Position::opening(position.sticks() - u64::from(chosen.take)));
        let detour = || self.plan.get_or_init(|| quick_plan(rules)).as_ref()?.choose(rules, position).map(Move::from);
        winning.iter().find(is_safe).copied().or_else(|| detour().filter(|take| winning.contains(take))).or(least)
    }
}

fn quick_plan(rules: &Rules) -> Option<Plan> {
    Plan::by_pairing(rules).or_else(|| find_plan(rules, &Period::within(rules, MOST_ROWS)?, MOST_MOVES_TRIED))
}
