//! The compiled regexes of a dialect.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::DialectError;
pub(super) use super::key::Key;
use super::pattern;
use super::source::Source;
use crate::parse::lazy_regex::{Captures, LazyRegex};
use crate::parse::words::plain;

#[derive(Debug)]
pub(super) struct Patterns {
    by_key: Vec<Vec<LazyRegex>>,
    preferred: Vec<Key>,
    pub questions: Vec<LazyRegex>,
    number_words: Option<LazyRegex>,
    numbers: BTreeMap<String, u32>,
}

impl Patterns {
    pub fn compile(source: &Source) -> Result<Self, DialectError> {
        let numbers: BTreeMap<_, _> = (source.numbers.iter())
            .map(|(word, &number)| (plain(word).into_owned(), number))
            .filter(|(word, _)| !word.is_empty())
            .collect();
        let number_words = (!numbers.is_empty()).then(|| pattern::any_word(numbers.keys()));
        let of_key = |key: Key| source.patterns.get(key.name()).into_iter().flatten();
        let questions = || source.question.iter().map(|question| &question.pattern);
        let blame = |key: &str, problem| DialectError { line: None, key: Some(key.to_owned()), problem };

        // A recording's dialect has been through no file's checks.
        let mut tally = pattern::Tally::default();
        (Key::ALL.iter().flat_map(|&key| of_key(key).map(move |text| (key.name(), text))))
            .chain(questions().map(|text| ("question", text)))
            .chain(number_words.iter().map(|text| ("numbers", text)))
            .try_for_each(|(key, text)| tally.add(text).map_err(|problem| blame(key, problem)))?;

        // Every key that is not the built-in one is preferred.
        let compiled = |key: &str, text: &str, group| {
            let is_own = source.prefer.iter().any(|name| name == key);
            if is_own { pattern::compile(text, group) } else { Ok(pattern::unchecked(text)) }
                .map_err(|why| blame(key, why))
        };
        let by_key =
            Key::ALL.iter().map(|&key| of_key(key).map(|text| compiled(key.name(), text, key.group())).collect());
        Ok(Self {
            by_key: by_key.collect::<Result<_, _>>()?,
            preferred: source.prefer.iter().filter_map(|name| Key::named(name)).collect(),
            questions: questions().map(|text| compiled("question", text, None)).collect::<Result<_, _>>()?,
            number_words: number_words.map(|text| compiled("numbers", &text, None)).transpose()?,
            numbers,
        })
    }

    /// The last keys come first, since a reader on another thread begins with the earlier ones.
    pub fn prepare(&self) {
        self.by_key.iter().flatten().rev().for_each(LazyRegex::prepare);
    }

    pub fn is_preferred(&self, key: Key) -> bool {
        self.preferred.contains(&key)
    }

    pub fn is_match(&self, key: Key, text: &str) -> bool {
        self.by_key[key as usize].iter().any(|regex| regex.is_match(text))
    }

    pub fn spans<'a>(&'a self, key: Key, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.by_key[key as usize].iter().flat_map(move |regex| regex.spans(text))
    }

    pub fn captures<'a>(&'a self, key: Key, text: &'a str) -> impl Iterator<Item = Captures<'a>> + 'a {
        self.by_key[key as usize].iter().flat_map(move |regex| regex.captures(text))
    }

    /// `text` with what is to be ignored blanked out. Every byte keeps its place.
    pub fn masked(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        for found in self.captures(Key::Ignore, text) {
            let span = found.name("ignore").unwrap_or_else(|| found.whole()).range();
            masked.replace_range(span.clone(), &" ".repeat(span.len()));
        }
        masked
    }

    /// The numbers that `text` spells out, with their places.
    pub fn spelled<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, u32)> + 'a {
        (self.number_words.iter().flat_map(move |regex| regex.spans(text)))
            .filter_map(|word| Some((word.clone(), *self.numbers.get(&text[word].to_lowercase())?)))
    }
}
