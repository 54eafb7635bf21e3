//! The Grundy value of one heap in normal play, and the moves that reach a given value.

use super::half;
use super::values::ValueTable;
use crate::error::{Error, Result};
use crate::theory::game::Amounts;

#[derive(Clone, Debug)]
pub(super) enum Grundy {
    Any,
    /// Take 1 to this many.
    Range(u64),
    Half,
    Table(Amounts, ValueTable),
}

impl Grundy {
    /// Covers every heap up to `largest`.
    pub fn new(amounts: &Amounts, largest: u64) -> Result<Self> {
        Ok(match amounts {
            Amounts::Any => Self::Any,
            Amounts::Half => Self::Half,
            Amounts::Set(set) if amounts.limit(largest, None) == set.len() as u64 => Self::Range(set.len() as u64),
            Amounts::Set(set) => Self::Table(amounts.clone(), ValueTable::of_set(set, largest)?),
            Amounts::Squares => Self::Table(amounts.clone(), ValueTable::of_squares(largest)?),
            Amounts::Fibonacci => return Err(Error::Invalid("the Fibonacci rule is for one pile".to_owned())),
        })
    }

    pub fn of(&self, heap: u64) -> u64 {
        match self {
            Self::Any => heap,
            Self::Range(max) => heap % (max + 1),
            Self::Half => half::value(heap),
            Self::Table(_, table) => table.of(heap),
        }
    }

    /// The amounts that leave a heap of the value `wanted`, ascending.
    pub fn takes_to(&self, heap: u64, wanted: u64) -> Vec<u64> {
        let only = match self {
            Self::Any => heap.checked_sub(wanted),
            Self::Range(max) => heap.checked_sub(wanted).filter(|_| wanted <= *max).map(|gap| gap % (max + 1)),
            Self::Half => half::take_to(heap, wanted),
            Self::Table(amounts, table) => {
                return amounts.takes(heap, None).filter(|take| table.of(heap - take) == wanted).collect();
            }
        };
        only.into_iter().filter(|&take| take > 0).collect()
    }
}
