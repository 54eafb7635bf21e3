//! What `solve` found for a [`Board`], as sentences and as JSON.

use std::fmt;

use serde::Serialize;

use super::answer::{outcome, shortened};
use super::board::Board;
use crate::error::Result;
use crate::game::{Family, Player, Rules};
use crate::solver::{GrundyValues, Outcomes};

#[derive(Serialize)]
pub(super) struct BoardAnswer<'a> {
    rules: &'a Rules,
    #[serde(skip)]
    board: &'a Board,
    #[serde(skip)]
    to_move: Option<Player>,
    #[serde(flatten)]
    position: PositionJson<'a>,
    wins: bool,
    winning_moves: Vec<WinningMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u64>,
    /// Of each heap alone, in normal play.
    #[serde(skip_serializing_if = "Option::is_none")]
    heap_values: Option<Vec<u64>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PositionJson<'a> {
    Pile { sticks: u64, last: &'a [u64] },
    Heaps { heaps: &'a [u64], last: &'a [u64] },
}

#[derive(Serialize)]
#[serde(untagged)]
enum WinningMove {
    Pile(u64),
    /// The heap counts from 1.
    Heap(usize, u64),
}

impl<'a> BoardAnswer<'a> {
    pub fn new(rules: &'a Rules, board: &'a Board, to_move: Option<Player>, with_values: bool) -> Result<Self> {
        let (heaps, last, pile) = (&board.heaps[..], board.last, board.pile());
        let values = with_values.then(|| GrundyValues::new(rules.kind(), rules.is_misere(), heaps)).transpose()?;
        let outcomes = Outcomes::new(rules.kind(), rules.is_misere(), heaps)?;
        let named = |(index, take)| pile.map_or(WinningMove::Heap(index + 1, take), |_| WinningMove::Pile(take));
        Ok(Self {
            rules,
            board,
            to_move,
            position: match pile {
                Some(sticks) => PositionJson::Pile { sticks, last: board.last.as_slice() },
                None => PositionJson::Heaps { heaps, last: &[] },
            },
            wins: outcomes.wins(heaps, last),
            winning_moves: outcomes.winning_moves(heaps, last).into_iter().map(named).collect(),
            grundy: values.as_ref().map(|values| values.of(heaps, last)),
            heap_values: values.filter(|_| pile.is_none()).and_then(|values| values.of_each(heaps)),
        })
    }
}

impl fmt::Display for BoardAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Rules: {}.", self.rules)?;
        let seat = self.to_move.map(|player| format!(" (the {player})")).unwrap_or_default();
        let moves = shortened(&self.winning_moves, "or");
        let outcome = outcome(self.board.is_stuck(self.rules.kind()), self.wins, &moves);
        writeln!(f, "With {}, the player to move{seat} {outcome}.", self.board)?;
        if let Some(grundy) = self.grundy {
            writeln!(f, "Grundy value {grundy}.")?;
        }
        if let Some(values) = &self.heap_values {
            writeln!(f, "Of each heap alone, in normal play: {}.", shortened(values, "and"))?;
        }
        Ok(())
    }
}

impl fmt::Display for WinningMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pile(take) => write!(f, "{take}"),
            Self::Heap(heap, take) => write!(f, "{take} from heap {heap}"),
        }
    }
}
