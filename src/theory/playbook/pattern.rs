//! Piles that come round again and again, and how to name them without the word "modulo".

use std::fmt;

use crate::text::list;
use crate::theory::solver::Period;

/// The most piles or remainders that a phrase lists.
const MOST_LISTED: usize = 24;

/// The most piles and remainders together that a person is asked to keep in mind.
const MOST_REMEMBERED: usize = 16;

const EXAMPLES: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// The piles below `start`, ascending.
    early: Vec<u64>,
    pub(super) start: u64,
    pub(super) divisor: u64,
    /// Of the piles from `start` on, ascending.
    remainders: Vec<u64>,
}

impl Pattern {
    /// The opening piles that are lost.
    pub fn of(period: &Period) -> Self {
        Self {
            early: period.losing_before.clone(),
            start: period.start,
            divisor: period.length,
            remainders: period.losing_residues.clone(),
        }
    }

    pub(super) fn every(divisor: u64, remainder: u64) -> Self {
        Self { early: Vec::new(), start: 0, divisor, remainders: vec![remainder] }
    }

    pub(super) fn contains(&self, pile: u64) -> bool {
        if pile < self.start {
            self.early.binary_search(&pile).is_ok()
        } else {
            self.remainders.binary_search(&(pile % self.divisor)).is_ok()
        }
    }

    pub(super) fn is_short(&self) -> bool {
        self.early.len() + self.remainders.len() <= MOST_REMEMBERED
    }

    fn repeating_part(&self) -> String {
        let Self { start, divisor, .. } = *self;
        let name = match self.remainders[..] {
            _ if divisor == 1 => return "every pile".to_owned(),
            [0] => format!("the multiples of {divisor}"),
            _ => format!(
                "the piles that leave a remainder of {} when divided by {divisor}",
                shortened(&self.remainders, "or")
            ),
        };
        let piles =
            (start / divisor..).flat_map(|round| self.remainders.iter().map(move |rest| round * divisor + rest));
        let examples: Vec<_> = piles.filter(|&pile| pile >= start).take(EXAMPLES).map(|p| p.to_string()).collect();
        format!("{name} ({} and so on)", examples.join(", "))
    }
}

/// "the multiples of 4 (0, 4, 8, 12, 16 and so on)", or "0 and 2, and no others".
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (early, start) = (shortened(&self.early, "and"), self.start);
        match (self.early.is_empty(), self.remainders.is_empty()) {
            (true, true) => f.write_str("none"),
            (false, true) => write!(f, "{early}, and no others"),
            (true, false) if start == 0 => f.write_str(&self.repeating_part()),
            (true, false) => write!(f, "from {start} on, {}", self.repeating_part()),
            (false, false) => write!(f, "{early}; then from {start} on, {}", self.repeating_part()),
        }
    }
}

fn shortened(piles: &[u64], conjunction: &str) -> String {
    let mut words: Vec<_> = piles.iter().take(MOST_LISTED).map(u64::to_string).collect();
    words.extend((piles.len() > MOST_LISTED).then(|| format!("{} more", piles.len() - MOST_LISTED)));
    list(&words, conjunction)
}
