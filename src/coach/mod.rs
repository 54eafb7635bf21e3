//! Helping a person who chooses the moves: hints, warnings, and reading what they type. Nothing here does I/O.

mod aside;
mod hint;
mod questions;
mod remote;
mod seat;

pub(crate) use aside::hint_for_words;
pub(crate) use questions::{AtQuestion, NO_PROPOSAL, at_question};
pub(crate) use remote::Remote;
pub(crate) use seat::{Coach, Response};

use crate::theory::game::{Bid, Position};

/// "3", or with heaps "2 3" for 3 from heap 2.
fn read_move(line: &str, position: Position) -> Option<Bid> {
    match (numbers(line)?.as_slice(), position.has_heaps()) {
        (&[take], false) => Some(take.into()),
        (&[heap, take], true) => Some(Bid { heap: Some(heap.checked_sub(1)?.try_into().unwrap_or(u8::MAX)), take }),
        _ => None,
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty())
}

fn numbers(line: &str) -> Option<Vec<i64>> {
    words(line).map(|word| word.parse().ok()).collect()
}
