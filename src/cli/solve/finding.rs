//! What `solve` found about one position, as sentences and as JSON fields.

use std::fmt;

use serde::Serialize;

use super::board::Board;
use super::words::{shortened, wrapped};
use crate::error::Result;
use crate::text::{count, list};
use crate::theory::game::{Family, Player, Position, Rules};
use crate::theory::solver::{GrundyValues, Outcomes, Solution, Value};

#[derive(Serialize)]
pub(super) struct Finding {
    #[serde(skip)]
    situation: String,
    /// Known when a preset says who starts.
    #[serde(skip)]
    to_move: Option<Player>,
    #[serde(skip)]
    pub is_stuck: bool,
    #[serde(flatten)]
    stock: Stock,
    last: Vec<u64>,
    pub wins: bool,
    pub winning_moves: Vec<WinningMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grundy: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remoteness: Option<u32>,
    /// Of each heap alone, in normal play.
    #[serde(skip_serializing_if = "Option::is_none")]
    heap_values: Option<Vec<u64>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Stock {
    Pile { sticks: u64 },
    Heaps { heaps: Vec<u64> },
}

impl Stock {
    pub fn of(sizes: &[u64]) -> Self {
        if let [sticks] = *sizes { Self::Pile { sticks } } else { Self::Heaps { heaps: sizes.to_vec() } }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum WinningMove {
    Pile(u64),
    /// The heap counts from 1.
    Heap(usize, u64),
}

/// Answers for every [`Board`] with no heap above the largest that it was made for.
pub(super) struct BoardSolver {
    outcomes: Outcomes,
    values: Option<GrundyValues>,
}

impl BoardSolver {
    pub fn new(rules: &Rules, heaps: &[u64], with_values: bool) -> Result<Self> {
        let values = with_values.then(|| GrundyValues::new(rules.kind(), rules.is_misere(), heaps)).transpose()?;
        Ok(Self { outcomes: Outcomes::new(rules.kind(), rules.is_misere(), heaps)?, values })
    }
}

impl Finding {
    /// For one pile with fixed amounts.
    pub fn of_pile(rules: &Rules, position: Position, solution: Solution, value: Option<Value>) -> Self {
        let last: Vec<_> = position.recent().into_iter().map(u64::from).collect();
        Self {
            situation: situation(&[position.sticks()], &last),
            to_move: None,
            is_stuck: rules.is_stuck(position),
            stock: Stock::Pile { sticks: position.sticks() },
            last,
            wins: solution.wins,
            winning_moves: solution.winning_moves.into_iter().map(|take| WinningMove::Pile(take.into())).collect(),
            grundy: value.map(|value| value.grundy.into()),
            remoteness: value.map(|value| value.remoteness),
            heap_values: None,
        }
    }

    pub fn of_board(rules: &Rules, board: &Board, BoardSolver { outcomes, values }: &BoardSolver) -> Self {
        let (heaps, last, pile) = (&board.heaps[..], board.last, board.pile());
        let named = |(index, take)| pile.map_or(WinningMove::Heap(index + 1, take), |_| WinningMove::Pile(take));
        Self {
            situation: situation(heaps, last.as_slice()),
            to_move: None,
            is_stuck: board.is_stuck(rules.kind()),
            stock: Stock::of(heaps),
            last: Vec::from_iter(last),
            wins: outcomes.wins(heaps, last),
            winning_moves: outcomes.winning_moves(heaps, last).into_iter().map(named).collect(),
            grundy: values.as_ref().map(|values| values.of(heaps, last)),
            remoteness: None,
            heap_values: values.as_ref().filter(|_| pile.is_none()).and_then(|values| values.of_each(heaps)),
        }
    }

    pub fn for_player(self, to_move: Option<Player>) -> Self {
        Self { to_move, ..self }
    }

    fn outcome(&self) -> String {
        match (self.is_stuck, self.wins) {
            (true, true) => "is stuck, and so wins".to_owned(),
            (true, false) => "is stuck, and so loses".to_owned(),
            (false, true) => format!("wins by taking {}", shortened(&self.winning_moves, "or")),
            (false, false) => "loses against perfect play".to_owned(),
        }
    }
}

/// "21 sticks after a move of 3", or "heaps of 3, 4 and 5".
pub(super) fn situation(sizes: &[u64], last: &[u64]) -> String {
    let stock = match sizes {
        [pile] => count(*pile, "stick"),
        heaps => format!("heaps of {}", shortened(heaps, "and")),
    };
    stock + &after_moves(last)
}

/// " after a move of 3", or nothing.
pub(super) fn after_moves(last: &[u64]) -> String {
    match last {
        [] => String::new(),
        [last] => format!(" after a move of {last}"),
        recent => format!(" after moves of {}", list(recent, "and")),
    }
}

pub(super) const GRUNDY_MEANS: &str = "a score that is 0 just when the player to move loses";
pub(super) const REMOTENESS_MEANS: &str = "the moves left if the winner hurries and the loser stalls";

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seat = self.to_move.map(|player| format!(" (the {player})")).unwrap_or_default();
        let sentences = [
            Some(format!("With {}, the player to move{seat} {}.", self.situation, self.outcome())),
            self.grundy.map(|grundy| format!("Grundy value {grundy}: {GRUNDY_MEANS}.")),
            self.remoteness.map(|remoteness| format!("Remoteness {remoteness}: {REMOTENESS_MEANS}.")),
            (self.heap_values.as_ref()).map(|values| {
                format!("The score of each heap alone, if the last move wins: {}.", shortened(values, "and"))
            }),
        ];
        sentences.iter().flatten().try_for_each(|sentence| f.write_str(&wrapped(sentence)))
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
