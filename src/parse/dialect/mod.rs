//! Vocabulary: patterns that label text. Nothing here knows the state of a game.

mod digits;
mod endings;
mod error;
mod explain;
mod file;
mod form;
mod key;
mod line;
mod pattern;
mod patterns;
mod source;
mod subject;
mod values;

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) use endings::{Said, Seen};
pub(crate) use error::DialectError;
pub(crate) use file::parse_toml;
pub(crate) use form::{Clues, Form, label};
pub(crate) use key::Key;
pub(crate) use line::{Label, Line, Mention};
use patterns::Patterns;
pub(crate) use source::{BUILT_IN, Source};
pub(crate) use subject::Subject;

use super::lazy_regex::Captures;
use super::words;

/// The longest reply that a terminal passes on whole, with its newline.
pub(crate) const MAX_REPLY_BYTES: usize = 4095;

/// Lines remembered at once. A hunt sees the same few thousand again and again.
const CACHED_LINES: usize = 8192;

/// A compiled dialect: the regexes with which a program's output is read.
#[derive(Debug)]
pub(crate) struct Dialect {
    source: Source,
    patterns: Patterns,
    form: Form,
    cache: Mutex<FxHashMap<Box<str>, Arc<Line>>>,
}

/// What a reply to a question before play can depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occasion {
    pub sticks: Option<u64>,
    pub max: u32,
    pub playing: bool,
    pub go_first: bool,
}

impl Dialect {
    pub fn compile(source: Source) -> Result<Self, DialectError> {
        Ok(Self {
            patterns: Patterns::compile(&source)?,
            form: Form(source.reply.clone()),
            source,
            cache: Mutex::default(),
        })
    }

    /// Has another thread compile the patterns and load the vocabulary, so that a first game waits for less of that.
    pub fn prepare_meanwhile(self: &Arc<Self>) {
        let dialect = Arc::clone(self);
        let _only_slower_without = std::thread::Builder::new().spawn(move || {
            dialect.patterns.prepare();
            words::load();
        });
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The numbers in one line of plain text, and what the regexes take them for.
    pub fn read(&self, text: &str) -> Arc<Line> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = cache().get(text) {
            return Arc::clone(line);
        }
        let line = Arc::new(Line::read(&self.patterns, text));
        if text.len() <= line::LONGEST_LINE {
            let mut cache = cache();
            if cache.len() >= CACHED_LINES {
                cache.clear();
            }
            cache.insert(text.into(), Arc::clone(&line));
        }
        line
    }

    /// Whom the lines of a closing turn call the winner.
    pub fn result(&self, lines: &[&str], seen: &Seen<'_>, misere: bool) -> Said {
        endings::read(&self.patterns, lines, seen, misere)
    }

    pub fn matches(&self, key: Key, line: &Line) -> bool {
        *line.matches[key as usize].get_or_init(|| self.patterns.is_match(key, &line.text))
    }

    /// Whether a line asks for Enter, and for nothing to be typed before it.
    pub fn is_pause(&self, line: &Line) -> bool {
        let is_own = self.patterns.is_preferred(Key::Pause) && !self.patterns.is_preferred(Key::NoPause);
        self.matches(Key::Pause, line) && (is_own || !self.matches(Key::NoPause, line))
    }

    /// Whether the user says that a line is no pause, however much it reads like one.
    pub fn denies_pause(&self, line: &Line) -> bool {
        self.patterns.is_preferred(Key::NoPause) && self.matches(Key::NoPause, line)
    }

    /// What to type and the amount that it takes, for each entry of a menu on this line.
    pub fn menu_entries<'a>(&self, line: &'a Line) -> &'a [(String, u32)] {
        let entry =
            |found: Captures<'_>| Some((found.name("key")?.text.to_owned(), found.name("take")?.text.parse().ok()?));
        line.menu.get_or_init(|| {
            let (mut text, words) = (line.text.clone(), self.patterns.spelled(&line.text).collect::<Vec<_>>());
            words.into_iter().rev().for_each(|(span, number)| text.replace_range(span, &number.to_string()));
            self.patterns.captures(Key::Menu, &text).filter_map(entry).collect()
        })
    }

    /// The dialect's answer, if `line` is one of its questions.
    pub fn answer(&self, line: &Line, occasion: impl FnOnce() -> Occasion) -> Option<String> {
        let questions = &self.patterns.questions;
        if !line.is_question.get_or_init(|| questions.iter().any(|regex| regex.is_match(&line.text))) {
            return None;
        }
        let asked = (questions.iter().zip(&self.source.question))
            .filter_map(|(regex, question)| Some((regex, question, regex.captures(&line.text).next()?)));
        let occasion = occasion();
        asked.filter(|(_, question, _)| question.during_play || !occasion.playing).find_map(
            |(regex, question, found)| {
                let second = question.answer_to_go_second.as_ref().filter(|_| !occasion.go_first);
                let mut answer = second.unwrap_or(&question.answer).replace("{max}", &occasion.max.to_string());
                if answer.contains("{sticks}") {
                    answer = answer.replace("{sticks}", &occasion.sticks?.to_string());
                }
                for group in regex.group_names() {
                    answer = answer.replace(&format!("{{{group}}}"), found.name(group).map_or("", |part| part.text));
                }
                Some(answer)
            },
        )
    }

    pub fn form(&self) -> &Form {
        &self.form
    }
}

/// Why `text` cannot be typed as one reply, if it cannot.
pub(crate) fn untypable(text: &str) -> Option<String> {
    if text.len() >= MAX_REPLY_BYTES {
        Some(format!("it is {} bytes long, and a terminal cuts a line at {MAX_REPLY_BYTES}", text.len()))
    } else {
        text.chars().any(|c| c.is_control() && c != '\t').then(|| "it holds a line break or a control character".into())
    }
}

#[cfg(test)]
pub(crate) fn for_tests() -> Arc<Dialect> {
    static SHARED: std::sync::LazyLock<Arc<Dialect>> =
        std::sync::LazyLock::new(|| Arc::new(Dialect::compile(Source::built_in().unwrap()).unwrap()));
    Arc::clone(&SHARED)
}
