//! The vocabulary of endings: what each phrase does in a clause, one language at a time.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexeme, WordId};
use super::lexicon::{FILES, Trie, expand, lines};
use super::symbols::{COLON, Symbol};

/// Stands for any number in a phrase.
const NUMBER: WordId = 0;
pub(crate) const ENGLISH: usize = 1;

/// A way to speak of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    I,
    You,
    It,
    MyRival,
    YourRival,
    Rival,
    Machine,
    Person,
    /// The bare noun, which gives way to a name beside it.
    Player,
    /// "Player 2", "second player", "Player B": a way of counting, and the place in it.
    Rank(u8, u8),
    /// An index into the names of this game.
    Name(usize),
    /// Whoever the user's own pattern says.
    Given(crate::theory::game::Player),
    Stranger,
}

macro_rules! tags {
    ($($role:ident)*; $($tag:ident)*) => {
        /// What a phrase does in a clause. `languages/any.txt` says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Tag { Who(Role), Mark(WordId), $($tag,)* }

        const NAMED: &[(&str, Tag)] = &[$((stringify!($role), Tag::Who(Role::$role)),)* $((stringify!($tag), Tag::$tag),)*];
    };
}

tags! {
    I You It MyRival YourRival Rival Machine Person Player;
    Win Lose Winner Loser Beat Beaten Stuck Draw Praise Pity Kidding
    Not Be By To Against And So But Hedge Whoever Tally Almost Always Ahead If Offer
    Move Turn Thing Game Number Filler Unknown
}

impl Tag {
    pub(super) fn parse(name: &str) -> Option<Self> {
        match name.as_bytes() {
            b"Colon" => Some(Self::Mark(COLON)),
            &[series, place @ b'0'..=b'9'] => Some(Self::Who(Role::Rank(series, place - b'0'))),
            _ => NAMED.iter().find(|(known, _)| *known == name).map(|(_, tag)| *tag),
        }
    }

    pub fn is_result(self) -> bool {
        matches!(self, Self::Win | Self::Lose | Self::Winner | Self::Loser | Self::Beat | Self::Beaten)
    }

    fn is_cue(self) -> bool {
        self.is_result() || matches!(self, Self::Stuck | Self::Draw | Self::Praise | Self::Pity | Self::Kidding)
    }
}

pub(crate) static TAGS: LazyLock<Tags> = LazyLock::new(Tags::load);

#[derive(Default)]
pub(crate) struct Tags {
    /// Each language is a root, and each meaning an index into `meanings`.
    phrases: Trie<usize>,
    meanings: Vec<Vec<Tag>>,
    /// A bit for each language that has the word, and for each in which it may tell of a result.
    languages: FxHashMap<WordId, (u32, u32)>,
}

impl Tags {
    fn load() -> Self {
        let mut all = Self::default();
        for (language, labels, phrases) in lines() {
            let tags: Vec<_> = labels.split(' ').filter_map(Tag::parse).collect();
            if !tags.is_empty() {
                let is_cue = tags.iter().any(|tag| tag.is_cue());
                phrases.split(", ").for_each(|phrase| expand(phrase, &mut |words| all.add(language, words, is_cue)));
                all.meanings.push(tags);
            }
        }
        all
    }

    /// Gives a phrase the meaning that is pushed next.
    fn add(&mut self, language: usize, phrase: &[Lexeme<'_>], is_cue: bool) {
        let ids = phrase.iter().map(|word| {
            let id = if word.text == "N" { NUMBER } else { word.id() };
            let is_word = matches!(word.kind, Kind::Word | Kind::Cjk);
            self.languages.entry(id).or_default().0 |= u32::from(is_word) << language;
            id
        });
        *self.phrases.entry(language as u64, ids) = Some(self.meanings.len());
        // The longest word is the least likely to turn up in a line that tells of nothing.
        if is_cue && let Some(longest) = phrase.iter().max_by_key(|word| word.text.len()) {
            self.languages.entry(longest.id()).or_default().1 |= 1 << language;
        }
    }

    /// The languages in which `words` may tell of a result.
    pub fn cued(&self, words: &[Symbol]) -> impl Iterator<Item = usize> + use<> {
        let bits = words.iter().filter_map(|symbol| self.languages.get(&symbol.word)).fold(0, |all, bits| all | bits.1);
        (1..FILES.len()).filter(move |language| bits >> language & 1 == 1)
    }

    /// The language that has most of these words; English in a tie.
    pub fn likeliest(&self, words: &[Symbol]) -> usize {
        let mut counts = [0usize; FILES.len()];
        for (bits, _) in words.iter().filter_map(|symbol| self.languages.get(&symbol.word)) {
            counts.iter_mut().enumerate().for_each(|(language, count)| *count += (bits >> language & 1) as usize);
        }
        (1..FILES.len()).rev().max_by_key(|&language| counts[language]).unwrap_or(ENGLISH)
    }

    /// The length and meaning of the longest phrase at the start of `words`, which must not be empty.
    pub fn phrase(&self, language: usize, words: &[Symbol]) -> (usize, &[Tag]) {
        let mut best = (1, if words[0].is_number { &[Tag::Number][..] } else { &[Tag::Unknown] });
        for mut node in [0, language as u64] {
            for (symbol, length) in words.iter().zip(1..) {
                let any_number = || self.phrases.step(node, NUMBER).filter(|_| symbol.is_number);
                let Some((next, meaning)) = self.phrases.step(node, symbol.word).or_else(any_number) else { break };
                node = next;
                if let Some(meaning) = meaning.filter(|_| length >= best.0) {
                    best = (length, &self.meanings[meaning]);
                }
            }
        }
        best
    }
}
