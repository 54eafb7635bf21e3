//! The kinds of value in a dialect file, as serde reads them.

use std::fmt;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::untypable;

/// A key as the code spells it. A file may use capitals and hyphens.
pub(super) fn respelled(key: &str) -> String {
    key.to_lowercase().replace('-', "_")
}

/// Text that can be typed at a terminal.
#[derive(Deserialize)]
#[serde(try_from = "TextOrNumber")]
pub(super) struct Typed(pub String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text in quotes")]
enum TextOrNumber {
    Text(String),
    Number(u64),
}

impl TryFrom<TextOrNumber> for Typed {
    type Error = String;

    fn try_from(value: TextOrNumber) -> Result<Self, String> {
        let text = match value {
            // Enter follows every reply, so a line break written at its end means nothing more.
            TextOrNumber::Text(text) => text.trim_end_matches(['\r', '\n']).to_owned(),
            TextOrNumber::Number(number) => number.to_string(),
        };
        untypable(&text).map_or(Ok(Self(text)), |why| Err(format!("cannot be typed: {why}")))
    }
}

/// A word for a number, in lower case.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub(super) struct Word(pub String);

impl TryFrom<String> for Word {
    type Error = &'static str;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        if word.contains(char::is_control) {
            return Err("the word holds a control character, which no line does; write it plainly, as it is no regex");
        }
        Ok(Self(word.to_lowercase()))
    }
}

/// A question and its answers, in the form that recordings hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Question {
    pub pattern: String,
    pub answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer_to_go_second: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub during_play: bool,
}

/// A `[[question]]`, with the place of its pattern.
pub(super) struct QuestionTable(pub Spanned<Question>);

#[derive(Deserialize)]
#[serde(try_from = "String")]
enum Field {
    Pattern,
    Answer,
    AnswerToGoSecond,
    DuringPlay,
}

impl TryFrom<String> for Field {
    type Error = &'static str;

    fn try_from(key: String) -> Result<Self, Self::Error> {
        match respelled(&key).as_str() {
            "pattern" => Ok(Self::Pattern),
            "answer" => Ok(Self::Answer),
            "answer_to_go_second" => Ok(Self::AnswerToGoSecond),
            "during_play" => Ok(Self::DuringPlay),
            _ => Err("a question takes pattern, answer, answer_to_go_second and during_play; \
                      other keys must stand above the first [[question]]"),
        }
    }
}

// Not derived, since a derived struct knows only one spelling of each key.
impl<'de> Deserialize<'de> for QuestionTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(QuestionVisitor)
    }
}

struct QuestionVisitor;

impl<'de> Visitor<'de> for QuestionVisitor {
    type Value = QuestionTable;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<QuestionTable, A::Error> {
        let (mut pattern, mut answer, mut answer_to_go_second, mut during_play) = (None, None, None, false);
        while let Some(field) = map.next_key()? {
            match field {
                Field::Pattern => pattern = Some(map.next_value::<Spanned<String>>()?),
                Field::Answer => answer = Some(map.next_value::<Typed>()?.0),
                Field::AnswerToGoSecond => answer_to_go_second = Some(map.next_value::<Typed>()?.0),
                Field::DuringPlay => during_play = map.next_value()?,
            }
        }
        let (pattern, answer) =
            pattern.zip(answer).ok_or_else(|| de::Error::custom("a question needs a pattern and an answer"))?;
        let (span, pattern) = (pattern.span(), pattern.into_inner());
        Ok(QuestionTable(Spanned::new(span, Question { pattern, answer, answer_to_go_second, during_play })))
    }
}

/// A message of serde's about a value's type, without Rust's names for types.
pub(super) fn in_plain_words(message: &str) -> String {
    let expected = message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid "));
    match expected.map(|(_, kind)| kind) {
        Some("a string") => "expected text in quotes".to_owned(),
        Some("a boolean") => "expected true or false".to_owned(),
        Some("a map" | "a table") => "expected a table".to_owned(),
        Some("u64") => "expected a whole number, 0 or more".to_owned(),
        Some("u32") => format!("expected a whole number, 0 to {}; other keys must stand above [numbers]", u32::MAX),
        _ => message.to_owned(),
    }
}
