//! How a game begins, as far as that is known before it does.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Position;
use super::position::{LARGEST_HEAP, MOST_HEAPS};
use crate::text::commas;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) enum Opening {
    Fixed(Position),
    DealtPile,
    DealtHeaps,
}

impl Opening {
    /// One pile, which is dealt if its size is `None`.
    pub fn pile(sticks: Option<u64>) -> Self {
        sticks.map_or(Self::DealtPile, |sticks| Self::Fixed(Position::opening(sticks)))
    }

    /// From the fields of a file. An empty list stands for heaps that are dealt.
    pub fn stored(sticks: Option<u64>, heaps: Option<&[u64]>) -> Result<Self, String> {
        let past_limit = || format!("a game is played with 2 to {MOST_HEAPS} heaps of at most {LARGEST_HEAP} each");
        match heaps {
            None => Ok(Self::pile(sticks)),
            Some([]) => Ok(Self::DealtHeaps),
            Some(heaps) => Position::of_heaps(heaps).map(Self::Fixed).ok_or_else(past_limit),
        }
    }

    /// The fields that [`Opening::stored`] reads.
    pub fn fields(self) -> (Option<u64>, Option<Vec<u64>>) {
        (self.sticks(), self.has_heaps().then(|| self.fixed().map(Position::sizes).unwrap_or_default()))
    }

    /// Of the same kind as `position`, but dealt.
    pub fn dealt_like(position: Position) -> Self {
        if position.has_heaps() { Self::DealtHeaps } else { Self::DealtPile }
    }

    pub fn fixed(self) -> Option<Position> {
        if let Self::Fixed(position) = self { Some(position) } else { None }
    }

    /// The size of the one pile, if that is what it is.
    pub fn sticks(self) -> Option<u64> {
        self.fixed().filter(|position| !position.has_heaps()).map(Position::sticks)
    }

    pub fn has_heaps(self) -> bool {
        self.fixed().map_or(self == Self::DealtHeaps, Position::has_heaps)
    }

    pub fn flag(self) -> &'static str {
        if self.has_heaps() { "--heaps" } else { "--sticks" }
    }
}

/// As the value of its flag.
impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fixed().map_or("auto".to_owned(), |position| commas(&position.sizes())))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    sticks: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heaps: Option<Vec<u64>>,
}

impl From<Opening> for Stored {
    fn from(opening: Opening) -> Self {
        let (sticks, heaps) = opening.fields();
        Self { sticks, heaps }
    }
}

impl TryFrom<Stored> for Opening {
    type Error = String;

    fn try_from(Stored { sticks, heaps }: Stored) -> Result<Self, String> {
        Self::stored(sticks, heaps.as_deref())
    }
}
