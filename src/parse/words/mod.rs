//! The one tokenizer, and the vocabulary of every language. Nothing here knows what a line is for.

mod lexer;
mod lexicon;
mod plain;
pub(crate) mod senses;
pub(crate) mod symbols;
pub(crate) mod tags;
#[cfg(test)]
mod tests;

pub(crate) use lexer::{Kind, Lexeme, WordId, letter_runs, lex};
pub(crate) use plain::{plain, plain_pattern, visible};

/// Reads the vocabulary now, and not when a word is first looked up.
pub(super) fn load() {
    std::sync::LazyLock::force(&senses::TERMS);
    std::sync::LazyLock::force(&tags::TAGS);
}
