//! What is short and still true of one pile with fixed amounts, where no whole rule is.

use super::Pattern;
use super::plan::can_trap_oneself;
use crate::theory::game::{Family, Rules};

#[derive(Debug)]
pub(super) struct Hints {
    /// The opening piles that are lost, if their period is within the solver's limits.
    pub lost: Option<Pattern>,
    /// Whether leaving one of them keeps a win whatever moves came before, if the opponent can move.
    pub are_safe_to_leave: bool,
    /// The second player wins from a multiple of this, by making each pair of moves add up to it.
    pub pair_total: Option<u32>,
}

impl Hints {
    pub fn new(rules: &Rules, lost: Option<Pattern>) -> Self {
        // The answer repeats one's own last move only if the opponent repeated theirs. It repeats the opponent's
        // last move but one only if they copied the answer to it, which takes the Nehmen ban to rule out.
        let bans = |ago| rules.bans().any(|banned| banned == ago);
        let pairs =
            rules.is_range() && rules.max_take().is_multiple_of(2) && !rules.is_misere() && (bans(1) || !bans(3));
        Self { lost, are_safe_to_leave: rules.memory() <= 1, pair_total: pairs.then(|| rules.max_take() + 1) }
    }

    pub fn paragraphs(&self, rules: &Rules) -> Vec<String> {
        let mut paragraphs = vec!["No short rule was found that wins every game of this kind.".to_owned()];
        paragraphs.push(match &self.lost {
            None => "The solver reached its limits before it could prove a pattern.".to_owned(),
            Some(lost) if self.are_safe_to_leave => {
                let caution = if can_trap_oneself(rules) { ", as long as they can still move" } else { "" };
                format!("These piles are always safe to leave for your opponent{caution}: {lost}.")
            }
            Some(lost) => format!(
                "Go second if the game starts on one of these piles, and first if not: {lost}. \
                 Later on, the best move depends on the recent moves as well as the pile."
            ),
        });
        paragraphs.extend(self.pair_total.map(|total| {
            format!(
                "One case is easy. If the game starts on a multiple of {total} and you go second, you win by making \
                 your opponent's move and yours add up to {total} each time."
            )
        }));
        paragraphs
    }
}
