//! One line of output as evidence: its numbers, and what the regexes take each for.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHasher;

use super::digits;
use super::patterns::{Key, Patterns};
use super::subject::{self, Subject};
use crate::parse::drawing::glyph_counts;
use crate::parse::words::{Lexeme, letter_runs, lex, plain};
use crate::text::tail;
use crate::theory::game::Player;

/// Of a longer line only the end is read, which is where a prompt would be.
pub(super) const LONGEST_LINE: usize = 4096;

/// Larger numbers are dates or serial numbers, and would overflow the arithmetic.
const LARGEST_NUMBER: i64 = 1_000_000_000_000;

#[derive(Debug)]
pub(crate) struct Line {
    pub text: String,
    /// The same for lines that differ only in numbers, drawings or word endings.
    pub shape: u64,
    /// The shape of its last sentence, which is where a prompt would be.
    pub last_sentence: u64,
    pub mentions: Vec<Mention>,
    /// The characters of a drawing, each with its count.
    pub glyphs: Vec<(char, i64)>,
    /// The text in which the mentions were found.
    spelling: String,
    // Few lines are ever asked about the rest, so it is worked out on demand.
    pub(super) menu: OnceLock<Vec<(String, u32)>>,
    pub(super) matches: [OnceLock<bool>; Key::ALL.len()],
    pub(super) is_question: OnceLock<bool>,
}

/// A number in a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mention {
    pub value: i64,
    /// Where it ends if it counts aloud, as "21 22" may.
    pub counts_to: i64,
    /// The same wherever the same words surround a number, so that its role can be learnt.
    pub slot: u64,
    /// Whose move it is, if the words call it a move.
    pub mover: Option<Subject>,
    pub label: Label,
    /// Whom the clause is about, where its words call the number neither a move nor the pile.
    pub about: Option<Player>,
    /// As the 9 in "You took 3, leaving 9", which says nothing of the program's move.
    pub follows_our_move: bool,
    /// One of the user's own patterns has labelled it.
    pub is_own: bool,
    is_spelled: bool,
    span: Range<usize>,
}

/// What the words call a number, apart from a move. Later labels are the more definite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Label {
    #[default]
    None,
    /// "21 sticks": of what is counted, but not said to be the pile.
    Count,
    /// The opening pile or the target.
    Start,
    /// A running total, which may count up or down.
    Total,
    Pile,
}

const NUMBER_KEYS: [Key; 7] =
    [Key::Move, Key::HumanMove, Key::ComputerMove, Key::Count, Key::Start, Key::Total, Key::Pile];

impl Line {
    pub(super) fn read(patterns: &Patterns, text: &str) -> Self {
        let text = &*plain(tail(text, LONGEST_LINE));
        let (spelling, mut mentions) = (digits::respelled(text), Vec::new());
        if text.chars().any(char::is_alphanumeric) {
            mentions = Numbers::in_text(patterns, &spelling).into_mentions(patterns);
        }
        let drawings =
            patterns.captures(Key::Picture, text).filter_map(|found| Some(found.name("picture")?.text.trim()));
        let last = last_sentence(text.trim_end_matches(|c: char| !c.is_alphabetic()));
        Self {
            text: text.to_owned(),
            shape: hash(stems(text).collect::<Vec<_>>()),
            last_sentence: hash(stems(last).collect::<Vec<_>>()),
            mentions,
            spelling,
            glyphs: glyph_counts(drawings.max_by_key(|drawing| drawing.len()).unwrap_or_default()),
            menu: OnceLock::new(),
            matches: [const { OnceLock::new() }; Key::ALL.len()],
            is_question: OnceLock::new(),
        }
    }

    /// The line up to one of its numbers.
    pub fn lead_of(&self, mention: &Mention) -> &str {
        self.spelling.get(..mention.span.start).unwrap_or_default()
    }

    /// Whether the line is only a caption and this number, as in "Red: 2".
    pub fn is_captioned(&self, mention: &Mention) -> bool {
        let (lead, rest) = self.spelling.split_at_checked(mention.span.start).unwrap_or_default();
        let is_caption =
            |caption: &str| caption.starts_with(char::is_alphabetic) && caption.split_whitespace().count() <= 3;
        lead.trim().strip_suffix(':').is_some_and(is_caption)
            && rest.trim_end().bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn is_one_sentence(&self) -> bool {
        !self.text.trim_end_matches(|c: char| !c.is_alphabetic()).contains(['.', '!'])
    }

    /// Whether it has a fraction or an ordinal, which is no mention.
    pub fn has_fraction(&self) -> bool {
        self.spelling.matches('#').count() > self.text.matches('#').count()
    }

    /// Whether it has no sign or picture that `usual` lacks. Those can make a protest or a result of the same words.
    pub fn has_only_signs_of(&self, usual: &Self) -> bool {
        self.text.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || usual.text.contains(c))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn has_words(&self) -> bool {
        self.text.chars().any(char::is_alphabetic)
    }
}

/// The numbers of a line while they are being labelled.
struct Numbers {
    /// The line with number words turned to digits and ignored parts blanked; bytes keep their places.
    masked: String,
    found: Vec<Mention>,
}

impl Numbers {
    fn in_text(patterns: &Patterns, text: &str) -> Self {
        let (mut plain, mut masked) = (text.to_owned(), patterns.masked(text));
        let mut spelled = Vec::new();
        for (span, number) in patterns.spelled(text) {
            let digits = format!("{number:<width$}", width = span.len());
            if digits.len() == span.len() && masked.get(span.clone()) == text.get(span.clone()) {
                plain.replace_range(span.clone(), &digits);
                masked.replace_range(span.clone(), &digits);
                spelled.push(span.start);
            }
        }
        let mut numbers = Self { found: digit_runs(&plain, &spelled), masked };
        if numbers.found.is_empty() {
            return numbers;
        }
        // The user's own patterns see the line unmasked, and their word is final.
        for key in NUMBER_KEYS.into_iter().filter(|&key| patterns.is_preferred(key)) {
            numbers.label(patterns, key, Some(&plain));
        }
        let names: Vec<_> = patterns.spans(Key::Name, &numbers.masked).collect();
        // The target is given in a sentence of the rules, which is otherwise ignored.
        let targets: Vec<_> = patterns.captures(Key::Start, &plain).filter_map(|found| found.name("pile")).collect();
        for number in numbers.found.iter_mut().filter(|number| !number.is_own) {
            if targets.iter().any(|target| target.range().contains(&number.span.start)) {
                number.label = Label::Start;
            }
        }
        let masked = numbers.masked.as_bytes();
        numbers.found.retain(|number| {
            let hidden =
                masked[number.span.start] == b' ' || names.iter().any(|name| name.contains(&number.span.start));
            number.is_own || number.label == Label::Start || !hidden
        });
        for key in NUMBER_KEYS {
            numbers.label(patterns, key, None);
        }
        numbers.fold_runs();
        numbers
    }

    /// "7 8 9" counts aloud and "1 2 3" lists the pile. Either is one number, the last, in the place of the first.
    fn fold_runs(&mut self) {
        let fold = |run: &[Mention]| match run {
            [first, .., last] => {
                let has_no_words = !self.masked[..first.span.start].chars().any(char::is_alphabetic);
                let lists_pile = first.value == 1 && (first.label != Label::None || has_no_words);
                let (span, label) = (first.span.start..last.span.end, first.label.max(last.label));
                let folded = Mention { span, label, mover: None, ..last.clone() };
                if run.len() > 2 || last.label == Label::Total || lists_pile { vec![folded] } else { run.to_vec() }
            }
            _ => run.to_vec(),
        };
        self.found = self.found.chunk_by(|this, next| self.counts_on(this, next)).flat_map(fold).collect();
    }

    fn counts_on(&self, this: &Mention, next: &Mention) -> bool {
        next.value == this.value + 1
            && self.masked[this.span.end..next.span.start].chars().all(|c| " ,|[]()!".contains(c))
    }

    fn label(&mut self, patterns: &Patterns, key: Key, unmasked: Option<&str>) {
        let text = unmasked.unwrap_or(&self.masked);
        for found in patterns.captures(key, text) {
            let Some(group) = key.group().and_then(|name| found.name(name)) else { continue };
            let inside = |number: &&mut Mention| group.range().contains(&number.span.start);
            let Some(number) = self.found.iter_mut().find(inside) else { continue };
            if number.is_own && unmasked.is_none() {
                continue;
            }
            number.is_own = unmasked.is_some();
            match key {
                Key::Move if !matches!(number.mover, Some(Subject::Seat(_))) => {
                    number.mover = Some(subject::of(patterns, text, &found));
                }
                Key::Move => {}
                Key::HumanMove => number.mover = Some(Subject::Seat(Player::Human)),
                Key::ComputerMove => number.mover = Some(Subject::Seat(Player::Computer)),
                Key::Count if number.mover.is_some() => {}
                Key::Count => number.label = Label::Count,
                Key::Start => number.label = Label::Start,
                Key::Total => number.label = Label::Total,
                _ => number.label = Label::Pile,
            }
        }
    }

    fn into_mentions(self, patterns: &Patterns) -> Vec<Mention> {
        let mut mentions: Vec<Mention> = Vec::new();
        let mut since = 0;
        for (index, number) in self.found.iter().enumerate() {
            let &Mention { ref span, value, ref mover, label, is_spelled, .. } = number;
            // "One moment" and "the last one" count nothing.
            if is_spelled && mover.is_none() && label == Label::None {
                continue;
            }
            let part = |range| self.masked.get(range).unwrap_or_default();
            let (before, rest) = (part(since..span.start), part(span.end..self.masked.len()));
            let after = rest.split(|c: char| c.is_ascii_digit() || ".,;!)]|".contains(c)).next().unwrap_or_default();
            let previous = mentions.last().filter(|_| !before.contains(subject::SENTENCE_ENDS));
            let is_unplaced = mover.is_none() && label <= Label::Count;
            let about = || subject::seat_in(patterns, before).or_else(|| subject::seat_in(patterns, after));
            let next = self.found.get(index + 1).filter(|next| self.counts_on(number, next));
            mentions.push(Mention {
                counts_to: next.map_or(value, |next| next.value),
                slot: hash((place(before, after, rest, previous), mover.as_ref().filter(|_| label != Label::Total))),
                about: is_unplaced.then(about).flatten(),
                follows_our_move: previous.is_some_and(|last| last.mover == Some(Subject::Seat(Player::Human))),
                ..number.clone()
            });
            since = span.end;
        }
        mentions
    }
}

/// What tells a number's place from others: the words `before` and `after` it, or else the `rest` of its line and the
/// `previous` number in its sentence.
fn place(before: &str, after: &str, rest: &str, previous: Option<&Mention>) -> impl Hash + use<> {
    // What a program writes earlier on the line varies, so another sentence counts only for want of this one.
    let next = stems(after).next();
    let has_own_words = next.is_some() || stems(last_sentence(before)).next().is_some();
    let lead: Vec<_> = stems(if has_own_words { last_sentence(before) } else { before }).rev().take(3).collect();
    // With no words at all, the sign after it tells "[7]" from "7!" and "7.".
    let sign = rest.chars().next().filter(|c| lead.is_empty() && next.is_none() && !c.is_whitespace());
    // In a table or in "5 = 4 + 1", the number before marks its place.
    let chain = previous.filter(|_| lead.is_empty() && sign != Some(']')).map(|previous| previous.slot);
    (lead, next, sign, chain)
}

fn last_sentence(text: &str) -> &str {
    text.rsplit(subject::SENTENCE_ENDS).next().unwrap_or(text)
}

fn digit_runs(text: &str, spelled: &[usize]) -> Vec<Mention> {
    let number = |Lexeme { text: digits, start, end, .. }| {
        let value = digits.parse::<i64>().ok().filter(|&value| value <= LARGEST_NUMBER)?;
        let negative = matches!(text.as_bytes()[..start], [b'-'] | [.., b' ' | b':' | b'=' | b'(' | b'[', b'-']);
        let (value, is_spelled) = (if negative { -value } else { value }, spelled.contains(&start));
        Some(Mention { span: start..end, value, is_spelled, ..Mention::default() })
    };
    lex(text).filter_map(number).collect()
}

/// The first letters of each word, which singular and plural share.
fn stems(text: &str) -> impl DoubleEndedIterator<Item = [u32; 4]> + '_ {
    letter_runs(text).map(|word| {
        let mut letters = word.chars().flat_map(char::to_lowercase);
        let mut stem: [u32; 4] = std::array::from_fn(|_| letters.next().map_or(0, u32::from));
        // Chinese and Japanese have no plurals and no spaces, so such a word is a whole clause.
        if word.contains(|c| ('\u{3040}'..='\u{9fff}').contains(&c)) {
            stem[3] = letters.fold(stem[3], |sum, c| sum.wrapping_mul(31).wrapping_add(c.into()));
        }
        stem
    })
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::dialect::{Dialect, Source, for_tests};

    fn reading(dialect: &Dialect, text: &str) -> String {
        let describe = |mention: &Mention| match (&mention.mover, mention.label) {
            (Some(Subject::Seat(seat)), Label::None) => format!("{seat}:{}", mention.value),
            (Some(Subject::Named(name)), Label::None) => format!("{name}:{}", mention.value),
            (Some(_), label) => format!("move/{label:?}:{}", mention.value),
            (None, label) => format!("{label:?}:{}", mention.value),
        };
        dialect.read(text).mentions.iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_get_their_labels() {
        for (text, wanted) in [
            ("Sticks left : 11.  Player I takes 5 sticks.", "Pile:11 playeri:5"),
            ("You removed 3, which leaves 18", "human:3 Pile:18"),
            ("Player 2 picks up two matches", "player2:2"),
            ("Matches picked by the computer: 4", "computer:4"),
            ("Turn 7: choose 1, 2 or 3 (max 3) [1-3]", ""),
            ("I take 1, 2 left", "computer:1 Pile:2"),
            ("There are -1 stones", "Pile:-1"),
            ("Ada takes 2.0 and the sum is 9", "ada:2 Total:9"),
            ("Der Rechner nimmt 3. Es bleiben 7", "computer:3 Pile:7"),
            ("Kone ottaa 2", "None:2"),
            ("One moment, the last one is mine", ""),
        ] {
            assert_eq!(reading(&for_tests(), text), wanted, "{text}");
        }
    }

    #[test]
    fn singular_and_plural_share_a_slot_and_a_shape() {
        let (one, many) = (for_tests().read("Ada takes 1 stick"), for_tests().read("Ada takes 12 sticks"));
        assert_eq!((one.shape, one.mentions[0].slot), (many.shape, many.mentions[0].slot));
    }

    #[test]
    fn a_users_pattern_beats_the_built_in_ones() {
        let own = Source::built_in().unwrap().with_file(r"computer_move = 'you lose (?<take>\d+)-'").unwrap();
        assert_eq!(reading(&Dialect::compile(own).unwrap(), "If you lose 1-3 left"), "computer:1");
    }

    #[test]
    fn drawings_are_counted() {
        for (text, wanted) in [("| | | ", vec![('|', 3)]), ("Pile: ooo", vec![('o', 3)]), ("I take 2.", vec![])] {
            assert_eq!(for_tests().read(text).glyphs, wanted, "{text}");
        }
    }
}
