//! Reading a dialect file: the keys that it names, each checked.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::DialectError;
use super::form::Form;
use super::key::Key;
use super::pattern;
use super::values::{Question, QuestionTable, Typed, Word, in_plain_words, respelled};
use crate::parse::words::visible;
use crate::text::inert;

const VERSION: u64 = 1;
const OTHER_KEYS: [&str; 5] = ["version", "reply", "prefer", "numbers", "question"];

#[derive(Default)]
pub(super) struct File {
    pub reply: Option<String>,
    pub prefer: Vec<String>,
    pub numbers: Option<BTreeMap<String, u32>>,
    pub question: Option<Vec<Question>>,
    pub patterns: BTreeMap<String, Vec<String>>,
}

/// What is wrong with a value, and the byte at which it is, if that is not the key's.
struct Problem(Option<usize>, String);

impl From<toml::de::Error> for Problem {
    fn from(error: toml::de::Error) -> Self {
        Self(error.span().map(|span| span.start), in_plain_words(error.message()))
    }
}

/// A test of a pattern, given the group that it must have.
type Check<'a> = dyn FnMut(&str, Option<&str>) -> Result<(), String> + 'a;

impl File {
    /// A user's file, whose patterns are all counted before any is compiled.
    pub fn checked(text: &str) -> Result<Self, DialectError> {
        let mut tally = pattern::Tally::default();
        Self::read(text, &mut |pattern, _| tally.add(pattern))?;
        Self::read(text, &mut pattern::check)
    }

    pub fn read(text: &str, check: &mut Check<'_>) -> Result<Self, DialectError> {
        let text = &tidied(text);
        let table = DeTable::parse(text).map_err(|error| DialectError::syntax(text, &error))?;
        let mut entries: Vec<_> = table.into_inner().into_iter().collect();
        // A newer file is refused for its version, not for the keys that came with it.
        entries.sort_by_cached_key(|(key, _)| (respelled(key.get_ref()) != "version", key.span().start));
        let mut file = Self::default();
        for (key, value) in entries {
            let name = respelled(key.get_ref());
            file.set(&name, value, check).map_err(|Problem(offset, problem)| {
                let error = DialectError::at(text, offset.unwrap_or(key.span().start), problem);
                let inner = error.key.filter(|_| matches!(name.as_str(), "numbers" | "question"));
                DialectError { key: inner.or_else(|| Some(key.get_ref().to_string())), ..error }
            })?;
        }
        Ok(file)
    }

    fn set(&mut self, name: &str, value: Spanned<DeValue<'_>>, check: &mut Check<'_>) -> Result<(), Problem> {
        let mut checked = |written: &str, group: Option<&str>, offset| {
            // In double quotes TOML makes \b a backspace, which no line holds.
            let written = written.replace('\u{8}', r"\b");
            check(&written, group).map(|()| written).map_err(|problem| Problem(offset, problem))
        };
        match name {
            "version" => {
                let version: u64 = one(value)?;
                if version > VERSION {
                    let problem = format!("dialect version {version} needs a newer nehmen; this reads {VERSION}");
                    return Err(Problem(None, problem));
                }
            }
            "reply" => {
                let Typed(reply) = one(value)?;
                reply.parse::<Form>().map_err(|why| Problem(None, why))?;
                self.reply = Some(reply);
            }
            "prefer" => self.prefer = list(value)?.iter().map(key_with_patterns).collect::<Result<_, _>>()?,
            "numbers" => {
                let numbers: BTreeMap<Word, u32> = one(value)?;
                checked(&pattern::any_word(numbers.keys().map(|Word(word)| word)), None, None)?;
                self.numbers = Some(numbers.into_iter().map(|(Word(word), number)| (word, number)).collect());
            }
            "question" => {
                let questions = list(value)?.into_iter().map(|QuestionTable(question)| {
                    let pattern = checked(&question.get_ref().pattern, None, Some(question.span().start))?;
                    Ok(Question { pattern, ..question.into_inner() })
                });
                self.question = Some(questions.collect::<Result<_, Problem>>()?);
            }
            _ => {
                let key = Key::named(name).ok_or_else(|| unknown_key(name))?;
                let patterns = (list::<Spanned<String>>(value)?.into_iter())
                    .map(|pattern| checked(pattern.get_ref(), key.group(), Some(pattern.span().start)));
                self.patterns.insert(name.to_owned(), patterns.collect::<Result<_, _>>()?);
            }
        }
        Ok(())
    }
}

/// Any TOML file, read as leniently as a dialect.
pub(crate) fn parse_toml(text: &str) -> Result<toml::Table, DialectError> {
    let text = tidied(text);
    text.parse().map_err(|error| DialectError::syntax(&text, &error))
}

fn tidied(text: &str) -> String {
    // Otherwise CRLF would show inside multi-line patterns, and classic Mac endings not parse.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Text pasted from a web page is laid out with spaces that TOML does not know.
    if text.is_ascii() || DeTable::parse(&text).is_ok() { text } else { text.chars().filter_map(visible).collect() }
}

fn one<T: DeserializeOwned>(value: Spanned<DeValue<'_>>) -> Result<T, Problem> {
    Ok(T::deserialize(value.into_deserializer())?)
}

/// A lone value is a list of one.
fn list<T: DeserializeOwned>(value: Spanned<DeValue<'_>>) -> Result<Vec<T>, Problem> {
    if value.get_ref().is_array() { one(value) } else { Ok(vec![one(value)?]) }
}

fn key_with_patterns(name: &Spanned<String>) -> Result<String, Problem> {
    let unknown =
        || Problem(Some(name.span().start), format!("`{}` is not a key with patterns", inert(name.get_ref())));
    Key::named(&respelled(name.get_ref())).map(|key| key.name().to_owned()).ok_or_else(unknown)
}

fn unknown_key(name: &str) -> Problem {
    let known = Key::ALL.iter().map(|key| key.name()).chain(OTHER_KEYS);
    // The distance takes quadratic time, and no key is this long.
    let name: String = name.chars().take(64).collect();
    let nearest = known.min_by_key(|known| strsim::damerau_levenshtein(known, &name)).unwrap_or_default();
    Problem(None, format!("no such key; the nearest is `{nearest}`, and `nehmen dialect` prints them all"))
}

#[cfg(test)]
mod tests;
