//! How many may be taken from one heap. This is all that tells the families of one-heap moves apart.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Amounts {
    /// Ascending, distinct and never empty.
    Set(Arc<[u32]>),
    Any,
    /// 1 to half the heap, rounded down, and always at least 1.
    Half,
    Squares,
    /// First anything short of the whole heap, and then up to twice the last move.
    Fibonacci,
}

const NAMED: [(&str, Amounts); 4] =
    [("any", Amounts::Any), ("half", Amounts::Half), ("squares", Amounts::Squares), ("fibonacci", Amounts::Fibonacci)];

impl Amounts {
    pub fn named(name: &str) -> Option<Self> {
        NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, amounts)| amounts)
    }

    pub fn name(&self) -> Option<&'static str> {
        NAMED.iter().find(|(_, amounts)| amounts == self).map(|&(name, _)| name)
    }

    /// No move from `heap` is larger than this. `last` is the opponent's last move.
    pub fn limit(&self, heap: u64, last: Option<u64>) -> u64 {
        match self {
            Self::Set(amounts) => amounts.last().map_or(0, |&max| max.into()),
            Self::Any | Self::Squares => heap,
            Self::Half => (heap / 2).max(1),
            Self::Fibonacci => last.map_or(heap.saturating_sub(1), |last| last.saturating_mul(2)),
        }
    }

    /// Whether the amount is allowed, if the heap holds that many.
    pub fn allows(&self, heap: u64, last: Option<u64>, take: u64) -> bool {
        match self {
            Self::Set(amounts) => u32::try_from(take).is_ok_and(|take| amounts.binary_search(&take).is_ok()),
            Self::Any => take > 0,
            Self::Squares => take > 0 && take.isqrt().pow(2) == take,
            Self::Half | Self::Fibonacci => (1..=self.limit(heap, last)).contains(&take),
        }
    }

    /// The amounts that can be taken from `heap`, ascending.
    pub fn takes(&self, heap: u64, last: Option<u64>) -> impl Iterator<Item = u64> + '_ {
        self.takes_over(0, heap, last)
    }

    /// Those of them that are over `floor`.
    pub fn takes_over(&self, floor: u64, heap: u64, last: Option<u64>) -> impl Iterator<Item = u64> + '_ {
        let passed = match self {
            Self::Set(amounts) => amounts.partition_point(|&take| u64::from(take) <= floor) as u64,
            Self::Squares => floor.isqrt(),
            Self::Any | Self::Half | Self::Fibonacci => floor,
        };
        let most = self.limit(heap, last).min(heap);
        let nth = move |index: u64| match self {
            Self::Set(amounts) => amounts.get(usize::try_from(index).ok()?).map(|&take| take.into()),
            Self::Squares => (index + 1).checked_pow(2),
            Self::Any | Self::Half | Self::Fibonacci => Some(index + 1),
        };
        (passed..).map_while(nth).take_while(move |&take| take <= most)
    }
}
