//! A move in any family: an amount, and the heap that it comes from if there are several.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move<Amount = u32> {
    /// Counted from 0 here, and from 1 wherever it is shown or stored.
    pub heap: Option<u8>,
    pub take: Amount,
}

/// A move that is offered or claimed, and so may be of any amount.
pub(crate) type Bid = Move<i64>;

impl Bid {
    pub fn as_move(self) -> Option<Move> {
        Some(Move { heap: self.heap, take: self.take.try_into().ok()? })
    }

    /// For a position that goes on whatever was claimed: a negative amount takes nothing.
    pub fn or_nothing(self) -> Move {
        self.as_move().unwrap_or(Move { heap: self.heap, take: 0 })
    }
}

/// From the one pile.
impl<Amount> From<Amount> for Move<Amount> {
    fn from(take: Amount) -> Self {
        Self { heap: None, take }
    }
}

impl From<Move> for Bid {
    fn from(Move { heap, take }: Move) -> Self {
        Self { heap, take: take.into() }
    }
}

/// "3", or "3 from heap 2".
impl<Amount: fmt::Display> fmt::Display for Move<Amount> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.take)?;
        self.heap.map_or(Ok(()), |heap| write!(f, " from heap {}", u16::from(heap) + 1))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a move, as an amount or as [heap, amount]")]
enum Stored<Amount> {
    Pile(Amount),
    Heap(u16, Amount),
}

impl<Amount: Copy + Serialize> Serialize for Move<Amount> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.heap
            .map_or(Stored::Pile(self.take), |heap| Stored::Heap(u16::from(heap) + 1, self.take))
            .serialize(serializer)
    }
}

impl<'de, Amount: Deserialize<'de>> Deserialize<'de> for Move<Amount> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Stored::<Amount>::deserialize(deserializer)? {
            Stored::Pile(take) => Ok(take.into()),
            Stored::Heap(heap, take) => {
                let heap = u8::try_from(heap.wrapping_sub(1)).map_err(|_| D::Error::custom("heaps count from 1"))?;
                Ok(Self { heap: Some(heap), take })
            }
        }
    }
}

#[cfg(test)]
impl PartialEq<u32> for Move {
    fn eq(&self, take: &u32) -> bool {
        *self == Self::from(*take)
    }
}
