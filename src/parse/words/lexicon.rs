//! The files in `languages/`, whose format `any.txt` describes, and a trie for their phrases.

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexeme, WordId, lex, mix};

macro_rules! files {
    ($($name:literal)*) => { &[$(include_str!(concat!("languages/", $name, ".txt")),)*] };
}

/// A language is an index into these. The first holds what all languages share.
pub(super) const FILES: &[&str] =
    files!("any" "en" "de" "fr" "es" "pt" "it" "nl" "ru" "uk" "pl" "sv" "tr" "fi" "id" "zh" "ja" "ko");

/// Each line's language, labels and phrases. The phrases are not yet read, so skipping a line is cheap.
pub(super) fn lines() -> impl Iterator<Item = (usize, &'static str, &'static str)> {
    FILES.iter().enumerate().flat_map(|(language, file)| {
        let lines = file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
        lines.map(move |(labels, phrases)| (language, labels, phrases))
    })
}

/// Visits the lexemes of `phrase`, once with each choice of its `{a|b}`.
pub(super) fn expand(phrase: &str, visit: &mut impl FnMut(&[Lexeme<'_>])) {
    match phrase.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?))) {
        Some((head, (choices, tail))) => choices.split('|').for_each(|one| expand(&[head, one, tail].concat(), visit)),
        None => visit(&lex(phrase).filter(|lexeme| !matches!(lexeme.kind, Kind::Sign(' ' | '\''))).collect::<Vec<_>>()),
    }
}

/// A node is the hash of its root and the words that lead to it. Only the end of a phrase has a meaning.
#[derive(Default)]
pub(super) struct Trie<M>(FxHashMap<u64, Option<M>>);

impl<M: Copy> Trie<M> {
    pub fn entry(&mut self, mut node: u64, phrase: impl Iterator<Item = WordId>) -> &mut Option<M> {
        for word in phrase {
            node = mix(node, word);
            self.0.entry(node).or_default();
        }
        self.0.entry(node).or_default()
    }

    /// The node that `word` leads to and its meaning, if any phrase goes on that way.
    pub fn step(&self, node: u64, word: WordId) -> Option<(u64, Option<M>)> {
        let next = mix(node, word);
        Some((next, *self.0.get(&next)?))
    }
}
