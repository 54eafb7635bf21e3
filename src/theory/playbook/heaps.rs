//! Several heaps: Bouton's rule, played on what each heap is worth.

use crate::error::{Error, Result};
use crate::text::list;
use crate::theory::game::{Amounts, Family, Rules};
use crate::theory::solver::GrundyValues;

/// The most values that are listed.
const MOST_VALUES: usize = 30;

#[derive(Debug)]
pub(super) struct Balance {
    pub worth: Worth,
    pub misere: bool,
}

/// The Grundy value of one heap.
#[derive(Debug)]
pub(super) enum Worth {
    Size,
    Remainder(u64),
    Half,
    /// From a heap of 0 up. If the last so many `repeat` for ever, that is proven.
    Listed {
        values: Vec<u64>,
        repeat: Option<usize>,
    },
}

impl Balance {
    pub fn of(rules: &Rules) -> Result<Self> {
        let worth = match rules.kind() {
            _ if rules.memory() > 0 => return Err(Error::Invalid("with heaps the only rule is `plain`".to_owned())),
            Amounts::Any => Worth::Size,
            Amounts::Half => Worth::Half,
            _ if rules.is_range() => Worth::Remainder(u64::from(rules.max_take()) + 1),
            _ => Worth::listed(rules)?,
        };
        Ok(Self { worth, misere: rules.is_misere() })
    }

    pub fn paragraphs(&self) -> Vec<String> {
        let noun = if matches!(self.worth, Worth::Size) { "size" } else { "value" };
        let mut paragraphs = Vec::from_iter(self.worth.in_words());
        paragraphs.push(format!(
            "Split each heap's {noun} into different powers of two (1, 2, 4, 8 and so on), as in 13 = 8 + 4 + 1. \
             The heaps are balanced if each power appears an even number of times, which is to say that the XOR of \
             the {noun}s is 0. Always leave the heaps balanced."
        ));
        paragraphs.push(format!(
            "To find the move, pick a heap that has the largest unpaired power. Take enough from it to make its {noun} the \
             sum of the powers that are unpaired among the other heaps."
        ));
        paragraphs.extend(self.misere.then(|| {
            format!(
                "The end is different, because the last move loses. Once you can leave no heap with a {noun} above 1, \
                 forget the balance: do so, and leave an odd number of heaps of {noun} 1."
            )
        }));
        paragraphs.push("If there is no such move, you lose unless your opponent makes a mistake.".to_owned());
        paragraphs
    }
}

impl Worth {
    fn listed(rules: &Rules) -> Result<Self> {
        // The values within a move below a heap decide its own. So once a run that long recurs, all that follow do.
        let run = rules.amounts().last().map(|&max| max as usize).filter(|&max| max <= MOST_VALUES);
        let largest = (MOST_VALUES + run.unwrap_or(0)) as u64;
        let source = GrundyValues::new(rules.kind(), false, &[largest])?;
        let mut values: Vec<_> = (0..=largest).map(|heap| source.of(&[heap], None)).collect();

        let mut spans = (1..=MOST_VALUES).flat_map(|end| (0..end).map(move |start| start..end));
        let cycle = run.and_then(|run| spans.find(|span| values[span.start..][..run] == values[span.end..][..run]));
        values.truncate(cycle.as_ref().map_or(MOST_VALUES, |cycle| cycle.end));
        Ok(Self::Listed { values, repeat: cycle.map(|cycle| cycle.len()) })
    }

    fn in_words(&self) -> Option<String> {
        let how = match self {
            Self::Size => return None,
            Self::Remainder(divisor) => format!("It is the remainder when you divide the heap by {divisor}."),
            Self::Half => {
                "Heaps of 0 and 2 have the value 0, and a heap of 1 has the value 1. Any other even heap has \
                           half its size. For any other odd heap, halve it, round down, and use the value of that."
                    .to_owned()
            }
            Self::Listed { values, repeat } => {
                let (last, all) = (values.len().saturating_sub(1), list(values, "and"));
                match *repeat {
                    Some(length) if length == values.len() => format!(
                        "Divide the heap by {length}. The remainders 0 to {last} have the values {all}, in that order."
                    ),
                    Some(length) => format!(
                        "Heaps of 0 to {last} have the values {all}, in that order. \
                         A larger heap has the same value as one with {length} fewer."
                    ),
                    None => format!(
                        "Heaps of 0 to {last} have the values {all}, in that order. \
                         No short pattern was found for larger ones."
                    ),
                }
            }
        };
        Some(format!("First give each heap a value. {how}"))
    }
}
