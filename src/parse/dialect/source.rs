//! A whole dialect, and how a user's file is laid over it, key by key.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::error::DialectError;
use super::file::File;
use super::values::Question;
use crate::digest;

/// The built-in dialect, as `nehmen dialect` prints it.
pub(crate) const BUILT_IN: &str = include_str!("built_in.toml");

/// The digest of each key in the built-in dialect of each release. Users' files, recordings and profiles hold copies.
const RELEASED: &str = include_str!("released.txt");

/// A dialect, not yet compiled. Recordings and profiles hold it in this form, whole or as [`Source::own`] gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Source {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) reply: String,
    /// The user's own keys, whose reading of a line beats that of the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) prefer: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) numbers: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) question: Vec<Question>,
    #[serde(flatten)]
    pub(super) patterns: BTreeMap<String, Vec<String>>,
}

/// One key's value. That of a key with patterns is `None` if the key is absent, which differs from `[]`.
#[derive(PartialEq, Serialize)]
#[serde(untagged)]
enum Value {
    Reply(String),
    Numbers(BTreeMap<String, u32>),
    Questions(Vec<Question>),
    Patterns(Option<Vec<String>>),
}

impl Value {
    /// Its line in `released.txt`.
    fn digest(&self, name: &str) -> String {
        format!("{name} {:.16}", digest::of(serde_json::to_vec(self).unwrap_or_default()))
    }
}

impl Source {
    pub fn built_in() -> Result<Self, DialectError> {
        Self::embedded(BUILT_IN)
    }

    /// This dialect with the keys that a user's file names replaced. Those it changes are preferred.
    /// A key copied from the built-in file, today's or a release's, is unchanged and has today's value.
    pub fn with_file(self, text: &str) -> Result<Self, DialectError> {
        Ok(self.overlaid(File::checked(text)?, &Self::built_in()?))
    }

    /// Only the user's own keys, for storing.
    pub fn own(&self) -> Self {
        let mut own = Self { prefer: self.prefer.clone(), ..Self::default() };
        self.prefer.iter().for_each(|name| own.set(name, self.get(name)));
        own
    }

    /// A stored dialect, whole or only the user's own keys, laid over today's built-in one.
    pub fn over_built_in(self) -> Result<Self, DialectError> {
        let today = Self::built_in()?;
        Ok(today.clone().overlaid(self.into_file(), &today))
    }

    fn into_file(self) -> File {
        let Self { reply, prefer, numbers, question, patterns } = self;
        // An empty value is not stored, so only `prefer` tells that the user emptied it.
        let is_written = |name, is_empty: bool| !is_empty || prefer.iter().any(|own| own == name);
        File {
            reply: (!reply.is_empty()).then_some(reply),
            numbers: is_written("numbers", numbers.is_empty()).then_some(numbers),
            question: is_written("question", question.is_empty()).then_some(question),
            prefer,
            patterns,
        }
    }

    fn embedded(text: &str) -> Result<Self, DialectError> {
        let File { reply, prefer, numbers, question, patterns } = File::read(text, &mut |_, _| Ok(()))?;
        let (reply, numbers) = (reply.unwrap_or_default(), numbers.unwrap_or_default());
        Ok(Self { reply, prefer, numbers, question: question.unwrap_or_default(), patterns })
    }

    fn overlaid(mut self, file: File, today: &Self) -> Self {
        let File { reply, prefer, numbers, question, patterns } = file;
        self.prefer.extend(prefer.iter().cloned());
        let others = [
            ("reply", reply.map(Value::Reply)),
            ("numbers", numbers.map(Value::Numbers)),
            ("question", question.map(Value::Questions)),
        ];
        let written = (patterns.into_iter().map(|(name, patterns)| (name, Value::Patterns(Some(patterns)))))
            .chain(others.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        for (name, value) in written {
            let digest = value.digest(&name);
            if !prefer.contains(&name) && (today.get(&name) == value || RELEASED.lines().any(|line| line == digest)) {
                self.set(&name, today.get(&name));
                self.prefer.retain(|own| *own != name);
            } else if self.get(&name) != value {
                self.set(&name, value);
                self.prefer.push(name);
            }
        }
        let mut seen = BTreeSet::new();
        self.prefer.retain(|name| seen.insert(name.clone()));
        self
    }

    fn get(&self, name: &str) -> Value {
        match name {
            "reply" => Value::Reply(self.reply.clone()),
            "numbers" => Value::Numbers(self.numbers.clone()),
            "question" => Value::Questions(self.question.clone()),
            _ => Value::Patterns(self.patterns.get(name).cloned()),
        }
    }

    fn set(&mut self, name: &str, value: Value) {
        match value {
            Value::Reply(reply) => self.reply = reply,
            Value::Numbers(numbers) => self.numbers = numbers,
            Value::Questions(questions) => self.question = questions,
            Value::Patterns(Some(patterns)) => drop(self.patterns.insert(name.to_owned(), patterns)),
            Value::Patterns(None) => drop(self.patterns.remove(name)),
        }
    }
}

#[cfg(test)]
mod tests;
