//! The vocabulary of questions: reads text as numbers and senses, in all languages at once.

use std::sync::LazyLock;

use super::lexer::{Kind, Lexeme, lex, mix};
use super::lexicon::{Trie, expand, lines};
use super::plain::folded;

macro_rules! senses {
    ($($name:ident)*) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum Bit { $($name),* }
        bitflags::bitflags! {
            /// What a term may mean. `languages/any.txt` explains each.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(crate) struct Sense: u64 { $(const $name = 1 << Bit::$name as u32;)* }
        }
        $(pub(crate) const $name: Sense = Sense::$name;)*
    };
}
senses! {
    YES NO NOT WANT PRESS PAUSE DEFAULT MENU QUIT HELP PLAY MODE PLAYERS SOLO DUO COMPUTER HUMAN ME YOU LEVEL EASY HARD
    WHO START FIRST SECOND LAST WIN LOSE NAME DIGITS ROLL ROUNDS COUNT THING HEAP HEAPS SIZE VALUES LEFT TAKE TURN
    EACH MAX MIN ABOVE BELOW BETWEEN TO AND OR COMMA FOR REMOVE HARM KEEP DATA SECRET SHELL SURE BOARD
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Token {
    pub sense: Sense,
    pub number: Option<u64>,
}

pub(super) static TERMS: LazyLock<Trie<Token>> = LazyLock::new(|| {
    let mut terms = Trie::<Token>::default();
    for (_, labels, phrases) in lines() {
        let sense: Sense = labels.split(' ').filter_map(Sense::from_name).collect();
        let is_wanted = !sense.is_empty() || matches!(labels, "NUMBERS" | "PLAIN");
        for (phrase, place) in phrases.split(", ").take_while(|_| is_wanted).zip(1..) {
            expand(phrase, &mut |words| {
                let token = terms.entry(0, words.iter().map(Lexeme::id)).get_or_insert_default();
                token.sense |= sense;
                token.number = token.number.or((labels == "NUMBERS").then_some(place));
            });
        }
    }
    terms
});

/// The words and numbers of `text`, and the signs that may join numbers.
fn words(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    lex(text).filter(|lexeme| match lexeme.kind {
        Kind::Sign('-') => !text[..lexeme.start].ends_with(char::is_alphabetic),
        Kind::Sign(sign) => ",/~<>≤≥、".contains(sign),
        _ => true,
    })
}

/// Those words without case or accents, each followed by one space.
pub(crate) fn fold(text: &str) -> String {
    words(text).flat_map(|word| folded(word.text).chain([' '])).collect()
}

/// One token for each longest known term, and one for each other word.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let (words, mut tokens, mut at) = (words(text).collect::<Vec<_>>(), Vec::new(), 0);
    while let Some(first) = words.get(at) {
        let unknown = || (1, Token { number: first.text.parse().ok(), ..Token::default() });
        let (length, token) = longest_term(&words[at..]).unwrap_or_else(unknown);
        tokens.push(token);
        at += length;
    }
    tokens
}

/// How many of `words` it covers, and its meaning. A whole word beats a stem, and a stem a shorter one.
fn longest_term(words: &[Lexeme<'_>]) -> Option<(usize, Token)> {
    let (mut node, mut best) = (0, None);
    for (word, length) in words.iter().zip(1..) {
        let mut stem = 0;
        for letter in folded(word.text) {
            stem = mix(stem, letter);
            let token = TERMS.step(mix(node, stem), '*'.into()).and_then(|(_, token)| token);
            best = token.map(|token| (length, token)).or(best);
        }
        let Some((next, token)) = TERMS.step(node, word.id()) else { break };
        (node, best) = (next, token.map(|token| (length, token)).or(best));
    }
    best
}

pub(crate) fn union(tokens: &[Token]) -> Sense {
    tokens.iter().map(|token| token.sense).collect()
}

pub(crate) fn sense(text: &str) -> Sense {
    union(&tokens(text))
}

/// Whether some language abbreviates yes and no like this.
pub(crate) fn are_yes_and_no(yes: &str, no: &str) -> bool {
    static KEYS: LazyLock<Vec<&str>> =
        LazyLock::new(|| lines().filter(|line| line.1 == "KEYS").flat_map(|line| line.2.split(", ")).collect());
    KEYS.contains(&format!("{yes}/{no}").to_lowercase().as_str())
}

impl Sense {
    pub(crate) fn any(self, senses: Self) -> bool {
        self.intersects(senses)
    }
}
