//! How a move is typed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::untypable;

/// A template: `{take}` is the amount, `{left}` the pile after it, and `{total}` all that has then been taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Form(pub(super) String);

const AMOUNT: &str = "{take}";
const PLACEHOLDERS: [&str; 3] = [AMOUNT, "{total}", "{left}"];

impl Form {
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
            other => format!("`{other}`"),
        }
    }

    /// Each amount that `typed` could stand for in some form.
    pub fn amounts_in(typed: &str, pile: u64, sticks: u64) -> impl Iterator<Item = i64> {
        let (left, gone) = (pile.cast_signed(), sticks.saturating_sub(pile).cast_signed());
        let numbers = typed.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok());
        numbers.map(i64::from).flat_map(move |number| [number, left - number, left + number, number - gone])
    }

    /// What to type in order to take `take` from `pile`, in a game that opened with `sticks`.
    pub fn fill(&self, take: i64, pile: u64, sticks: u64) -> String {
        if self.is_amount() {
            return take.to_string();
        }
        let left = i128::from(pile) - i128::from(take);
        (self.0.replace(AMOUNT, &take.to_string()))
            .replace("{left}", &left.to_string())
            .replace("{total}", &(i128::from(sticks) - left).to_string())
    }
}

impl FromStr for Form {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder)) {
            return Err("the reply must hold {take}, {left} or {total}".to_owned());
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
