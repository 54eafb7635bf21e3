//! How a move is typed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::untypable;
use crate::theory::game::{Bid, Position};

/// A template: `{take}` is the amount, `{left}` what it leaves in its heap, and `{total}` all that has then been taken.
/// `{heap}` counts heaps from 1, `{heap0}` from 0, `{HEAP}` from A and `{heap_a}` from a, and `{size}` names one by
/// what it holds. `{enter}` leads to a second prompt.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Form(pub(super) String);

const AMOUNT: &str = "{take}";
const PLACEHOLDERS: [&str; 3] = [AMOUNT, "{total}", "{left}"];

const ENTER: &str = "{enter}";
const SIZE: &str = "{size}";
/// Each with the label of the first heap.
const LABELS: [(&str, char); 4] = [("{heap}", '1'), ("{heap0}", '0'), ("{HEAP}", 'A'), ("{heap_a}", 'a')];

/// What a prompt and a board suggest of how a move on heaps is typed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clues {
    pub first_label: Option<char>,
    pub has_two_prompts: bool,
    pub asks_amount_first: bool,
}

impl Form {
    /// The ways in which programs with heaps want a move, the likeliest first.
    pub fn for_heaps(clues: Clues) -> Vec<Self> {
        let mut forms = Vec::new();
        for (rarity, (heap, first)) in LABELS.into_iter().enumerate() {
            for (oddness, gap) in [(0, ENTER), (0, " "), (1, ","), (2, "")] {
                for (amount, amount_cost) in [(AMOUNT, 0), ("{left}", 5)] {
                    for amount_first in [false, true] {
                        let label_cost =
                            clues.first_label.map_or(rarity, |shown| if shown == first { 0 } else { 2 + rarity });
                        let cost = label_cost
                            + oddness
                            + amount_cost
                            + 2 * usize::from(amount_first != clues.asks_amount_first)
                            + 5 * usize::from((gap == ENTER) != clues.has_two_prompts);
                        forms.push((
                            cost,
                            if amount_first { [amount, gap, heap] } else { [heap, gap, amount] }.concat(),
                        ));
                    }
                }
            }
        }
        // Heaps that show no labels may have none.
        let gap = if clues.has_two_prompts { ENTER } else { " " };
        let by_size = ["{left}", AMOUNT].map(|amount| (4, [SIZE, gap, amount].concat()));
        forms.extend(by_size.into_iter().filter(|_| clues.first_label.is_none()));
        forms.sort_by_key(|&(cost, _)| cost);
        forms.into_iter().map(|(_, text)| Self(text)).collect()
    }

    /// The label of the first heap, if it names one.
    pub fn first_label(&self) -> Option<char> {
        LABELS.into_iter().find(|(heap, _)| self.0.contains(heap)).map(|(_, first)| first)
    }

    /// Whether it names a heap by its size. The order of the heaps then means nothing.
    pub fn is_by_size(&self) -> bool {
        self.0.contains(SIZE)
    }

    pub fn names_heap(&self) -> bool {
        self.is_by_size() || self.first_label().is_some()
    }

    /// The heap whose number a program that counts the other way has to refuse. Equal heaps hide any other slip.
    pub fn telltale_heap(&self, position: Position) -> Option<u8> {
        match self.first_label()? {
            '0' => Some(0),
            '1' => position.sources().last()?.0,
            _ => None,
        }
    }

    pub fn has_two_prompts(&self) -> bool {
        self.0.contains(ENTER)
    }

    /// The ways in which programs with one pile want a move, the commonest first.
    pub fn usual() -> [Self; 3] {
        PLACEHOLDERS.map(|text| Self(text.to_owned()))
    }

    pub fn is_amount(&self) -> bool {
        self.0 == AMOUNT
    }

    pub fn describe(&self) -> String {
        match self.0.as_str() {
            AMOUNT => "the amount".to_owned(),
            "{total}" => "the new total".to_owned(),
            "{left}" => "what is to be left".to_owned(),
            other if !self.names_heap() => format!("`{other}`"),
            other => {
                let amount = if other.contains(AMOUNT) { "the amount" } else { "what is to be left" };
                let naming =
                    self.first_label().map_or("by its size".to_owned(), |first| format!("counted from {first}"));
                let heap = format!("the heap ({naming})");
                let place = if self.has_two_prompts() { "at two prompts" } else { "on one line" };
                if other.to_lowercase().starts_with("{heap") || other.starts_with(SIZE) {
                    format!("{heap} and {amount}, {place}")
                } else {
                    format!("{amount} and {heap}, {place}")
                }
            }
        }
    }

    /// Each amount that `typed` could stand for in some form.
    pub fn amounts_in(typed: &str, pile: u64, sticks: u64) -> impl Iterator<Item = i64> {
        let (left, gone) = (pile.cast_signed(), sticks.saturating_sub(pile).cast_signed());
        let numbers = typed.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok());
        numbers.map(i64::from).flat_map(move |number| [number, left - number, left + number, number - gone])
    }

    /// What to type for `bid` in a game that opened with `sticks`: at the first prompt, and at the second if there is one.
    pub fn fill(&self, bid: Bid, position: Position, sticks: u64) -> (String, Option<String>) {
        if self.is_amount() {
            return (bid.take.to_string(), None);
        }
        let (take, heap) = (i128::from(bid.take), bid.heap.unwrap_or(0));
        // A heap that is not there must not be taken for one that is.
        let missing = if self.is_by_size() { position.largest() + 1 } else { 1 };
        let size = i128::from(position.size_of(bid.heap).unwrap_or(missing));
        let mut text = (self.0.replace(AMOUNT, &take.to_string()))
            .replace(SIZE, &size.to_string())
            .replace("{left}", &(size - take).to_string())
            .replace("{total}", &(i128::from(sticks) - i128::from(position.sticks()) + take).to_string());
        for (placeholder, first) in LABELS {
            text = text.replace(placeholder, &label(first, heap));
        }
        text.split_once(ENTER)
            .map_or((text.clone(), None), |(first, second)| (first.to_owned(), Some(second.to_owned())))
    }
}

/// What a heap, counted from 0, is called where the first is called `first`.
pub(crate) fn label(first: char, heap: u8) -> String {
    match first.to_digit(10) {
        Some(base) => (base + u32::from(heap)).to_string(),
        None => char::from_u32(u32::from(first) + u32::from(heap.min(25))).unwrap_or(first).to_string(),
    }
}

impl FromStr for Form {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder)) {
            return Err("the reply must hold {take}, {left} or {total}".to_owned());
        }
        if text.matches(ENTER).count() > 1 {
            return Err("the reply can go to two prompts at most, so it may hold {enter} only once".to_owned());
        }
        untypable(text).map_or_else(|| Ok(Self(text.to_owned())), |why| Err(format!("cannot be typed: {why}")))
    }
}

impl TryFrom<String> for Form {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
