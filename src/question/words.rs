//! Reads text as numbers and senses, with the vocabulary of `words.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

macro_rules! senses {
    ($($name:ident)*) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum Bit { $($name),* }
        bitflags::bitflags! {
            /// What a term may mean. The head of `words.toml` explains each.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(super) struct Sense: u64 { $(const $name = 1 << Bit::$name as u32;)* }
        }
        $(pub(super) const $name: Sense = Sense::$name;)*
    };
}
senses! {
    YES NO NOT WANT PRESS PAUSE DEFAULT MENU QUIT HELP PLAY MODE PLAYERS SOLO DUO COMPUTER HUMAN ME YOU LEVEL EASY HARD
    WHO START FIRST SECOND LAST WIN LOSE NAME DIGITS ROUNDS COUNT THING HEAP HEAPS SIZE LEFT TAKE TURN EACH
    MAX MIN ABOVE BELOW BETWEEN TO AND OR COMMA FOR REMOVE HARM KEEP DATA SECRET SHELL SURE
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token {
    pub sense: Sense,
    pub number: Option<u64>,
}

#[derive(Default)]
struct Vocabulary {
    /// Every beginning of a term is a key, so that a search stops early. Only whole terms have a token.
    terms: FxHashMap<String, Option<Token>>,
    /// Each language's usual keys for yes and no.
    keys: Vec<(String, String)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let languages: BTreeMap<String, BTreeMap<String, String>> =
        toml::from_str(include_str!("words.toml")).expect("the built-in vocabulary is valid");
    let mut all = Vocabulary::default();
    for (class, terms) in languages.values().flatten() {
        if class == "keys" {
            all.keys
                .extend(terms.split(' ').filter_map(|pair| pair.split_once('/')).map(|(y, n)| (y.into(), n.into())));
            continue;
        }
        for (term, place) in terms.split_whitespace().zip(1..) {
            let mut text = fold(term);
            if term.ends_with('*') {
                text.pop();
            }
            for (end, _) in text.char_indices().rev() {
                if all.terms.contains_key(&text[..end]) {
                    break;
                }
                all.terms.insert(text[..end].into(), None);
            }
            let token = all.terms.entry(text).or_default().get_or_insert_default();
            match class.as_str() {
                "numbers" => token.number = Some(place),
                "plain" => {}
                _ => token.sense |= Sense::from_name(&class.to_uppercase()).expect("the vocabulary names known senses"),
            }
        }
    }
    all
});

/// Lower-case words without accents, each followed by one space. A number, a sign that joins numbers, and a Chinese,
/// Japanese or Korean character are each a word.
pub(super) fn fold(text: &str) -> String {
    let chars: Vec<char> = text.chars().flat_map(char::to_lowercase).filter(|&c| !is_combining_mark(c)).collect();
    let mut folded = String::with_capacity(text.len() + 1);
    let mut in_number = false;
    for (at, &c) in chars.iter().enumerate() {
        let joins_words = c == '-' && at > 0 && chars[at - 1].is_alphabetic();
        let alone = (",-/~<>≤≥、".contains(c) && !joins_words) || (c >= '\u{2e80}' && c.is_alphabetic());
        let parts = alone || !c.is_alphanumeric() || in_number != c.is_ascii_digit();
        if parts && !folded.is_empty() && !folded.ends_with(' ') {
            folded.push(' ');
        }
        in_number = c.is_ascii_digit();
        if alone {
            folded.extend([c, ' ']);
        } else if c.is_alphanumeric() {
            folded.push(if c.is_ascii() { c } else { c.nfd().next().map_or(c, |c| if c == 'ı' { 'i' } else { c }) });
        }
    }
    if !folded.is_empty() && !folded.ends_with(' ') {
        folded.push(' ');
    }
    folded
}

/// One token for each longest known term, and one for each other word.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let folded = fold(text);
    let (mut rest, mut tokens) = (folded.as_str(), Vec::new());
    while let Some((word, _)) = rest.split_once(' ') {
        let known =
            rest.char_indices().map_while(|(at, c)| Some((at, VOCABULARY.terms.get(&rest[..at + c.len_utf8()])?)));
        let longest = known.filter_map(|(at, token)| Some((at, (*token)?))).last();
        let (at, token) = longest.unwrap_or((0, Token { number: word.parse().ok(), ..Token::default() }));
        tokens.push(token);
        rest = rest[at..].split_once(' ').map_or("", |(_, rest)| rest);
    }
    tokens
}

pub(super) fn union(tokens: &[Token]) -> Sense {
    tokens.iter().map(|token| token.sense).collect()
}

pub(super) fn sense(text: &str) -> Sense {
    union(&tokens(text))
}

/// Whether some language abbreviates yes and no like this.
pub(super) fn are_yes_and_no(yes: &str, no: &str) -> bool {
    VOCABULARY.keys.iter().any(|keys| keys.0 == yes.to_lowercase() && keys.1 == no.to_lowercase())
}

impl Sense {
    pub(super) fn any(self, senses: Self) -> bool {
        self.intersects(senses)
    }
}
