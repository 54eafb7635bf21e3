//! Why the move that the program missed would have won, and why the one that it made does not.

use super::moves::some_of;
use crate::outcome::Mistake;
use crate::theory::game::{Family, Move};
use crate::theory::playbook::{Guide, WhyLost};
use crate::theory::solver::Table;

/// Of more replies than this, none is listed.
const MOST_REPLIES: usize = 40;

pub(super) struct Explanation {
    pub paragraphs: Vec<String>,
    /// Each reply of the human's to the better move, with the program's winning answer.
    pub answers: Vec<(Move, String)>,
}

pub(super) fn explain(table: &Table, mistake: &Mistake) -> Option<Explanation> {
    let (rules, guide) = (table.rules(), Guide::default());
    let better = guide.winning_move(table, mistake.position)?;
    let (lost, given) = (rules.after(mistake.position, better), rules.after(mistake.position, mistake.chosen));
    let why = match WhyLost::of(table, lost) {
        WhyLost::Stuck => "where the human has no move".to_owned(),
        WhyLost::Banned(banned) => {
            format!("where the human could win only by taking {banned}, and that repeat is banned")
        }
        WhyLost::Balanced => {
            "whose XOR is 0: any move of the human's spoils that, and the program can restore it".to_owned()
        }
        WhyLost::Answered => "where every move of the human's leaves the program a won position again".to_owned(),
    };
    // The strategy above calls the lost openings so, unless the ban reaches further back than one move.
    let has_safe_piles = rules.is_fixed() && rules.memory() <= 1 && !lost.has_heaps();
    let safe = if has_safe_piles && !table.wins(lost.without_history()) { ", a safe pile" } else { "" };
    let chance = match &table.winning_moves(given)[..] {
        [] => "the human has no move, and so has won".to_owned(),
        moves => format!("the human wins by taking {}", some_of(moves)),
    };
    let answer = |reply| guide.winning_move(table, rules.after(lost, reply)).map(|answer| answer.to_string());
    let replies: Vec<_> = rules.moves(lost).take(MOST_REPLIES + 1).collect();
    let replies = replies.iter().filter(|_| replies.len() <= MOST_REPLIES);
    Some(Explanation {
        paragraphs: vec![
            format!(
                "At move {} the program took {}. That left {}, where {chance}.",
                mistake.index + 1,
                mistake.chosen,
                given.describe()
            ),
            format!("Taking {better} would have left {}{safe}, {why}.", lost.describe()),
        ],
        answers: replies.map(|&reply| (reply, answer(reply).unwrap_or_else(|| "none needed".to_owned()))).collect(),
    })
}
