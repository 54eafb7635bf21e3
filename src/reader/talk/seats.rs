//! Who is who in a game for two people. The label that stands before a seat's prompts is that seat's.
//!
//! No vocabulary is needed to find a label: it is the word that alternates from turn to turn. It has to be there in the
//! opening too, so the name in a line that tells of the last move is not taken for one.

use std::ops::Range;

use super::page::Text;
use crate::parse::dialect::{Dialect, Said, Seen};
use crate::theory::game::Player;

/// A label stands no more than so many lines with words above the prompt.
const DEEPEST: usize = 8;
/// So many turns show that a word alternates, and one more that a label out of turn is the program's fault.
const LEAST_TURNS: usize = 3;
const PROVING_TURNS: usize = 4;

/// Closing words are read with these in place of the labels, since the grammar takes them for names in any language.
const STAND_INS: [&str; 2] = ["Zorvan", "Quelith"];

/// A word in lower case, with the one before it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Word {
    before: String,
    own: String,
}

/// The words of the last lines before a move, the prompt first.
type Address = Vec<Vec<Word>>;

#[derive(Debug)]
struct Labels {
    /// How far above the prompt they stand.
    depth: usize,
    /// That of the seat that starts, and the other's.
    words: [Word; 2],
}

#[derive(Debug, Default)]
pub(super) struct Seats {
    /// Those of the first turns.
    addresses: Vec<Address>,
    labels: Option<Labels>,
    turns: usize,
    /// The latest turn did not show its seat's label, or had a refusal, which may have passed the turn.
    is_unsure: bool,
    has_had_refusal: bool,
}

impl Seats {
    /// The program asks for a new move.
    pub fn ask(&mut self, text: &Text) {
        let address = address(text);
        self.turns += 1;
        if self.turns <= PROVING_TURNS {
            self.addresses.push(address.clone());
            self.labels = labels(&self.addresses);
        }
        self.is_unsure = self.seat_in(&address) != Some(self.asked());
    }

    /// It has refused a reply, and asks again.
    pub fn ask_again(&mut self) {
        (self.is_unsure, self.has_had_refusal) = (true, true);
    }

    /// Whether `text` asks the other seat than the one that has just replied, if that can be told.
    pub fn has_passed(&self, text: &Text) -> Option<bool> {
        let is_proven = self.turns >= PROVING_TURNS && !self.is_unsure && !self.has_had_refusal;
        self.seat_in(&address(text)).filter(|_| is_proven).map(|seat| seat != self.asked())
    }

    /// Whom `lines` call the winner. The human is the seat that would move next, and the computer the one that moved last.
    pub fn result(&self, dialect: &Dialect, lines: &[&str], answers: &[String], misere: bool) -> Said {
        let labels = self.labels.as_ref().filter(|labels| !self.is_unsure && labels.are_in_order(answers));
        let renamed: Vec<_> = lines
            .iter()
            .map(|&line| labels.map_or_else(|| line.to_owned(), |labels| labels.replaced_in(line)))
            .collect();
        let (lines, leads) =
            (Vec::from_iter(renamed.iter().map(String::as_str)), STAND_INS.map(|name| format!("{name} takes ")));
        let read = |human: usize| {
            let seen = Seen { human: vec![&leads[human]], computer: vec![&leads[1 - human]], ..Seen::default() };
            dialect.result(&lines, &seen, misere)
        };
        let next = 1 - self.asked();
        let is_said_to = |seat: usize, at: usize| {
            let rest = lines[at].trim_start().strip_prefix(STAND_INS[seat]);
            rest.is_some_and(|rest| rest.trim_start().starts_with(',') && !rest.contains(STAND_INS[1 - seat]))
        };
        // A result that stays the same when the names change sides rests on a word such as "you", and not on a name.
        match (read(next), read(1 - next)) {
            (Said::Winner(one, at), Said::Winner(other, _)) if one != other => Said::Winner(one, at),
            (Said::Winner(one, at), _) if is_said_to(next, at) => Said::Winner(one, at),
            (_, Said::Winner(other, at)) if is_said_to(1 - next, at) => Said::Winner(Player::other(other), at),
            (Said::Winner(_, at) | Said::Hint(_, at) | Said::Ambiguous(at), _) => Said::Ambiguous(at),
            (Said::Nothing, _) => Said::Nothing,
        }
    }

    /// The seat whose turn it was when a move was last asked for.
    fn asked(&self) -> usize {
        (self.turns + 1) % 2
    }

    fn seat_in(&self, address: &Address) -> Option<usize> {
        let labels = self.labels.as_ref()?;
        let line = address.get(labels.depth)?;
        let [first, second] = labels.words.each_ref().map(|word| line.contains(word));
        (first != second).then_some(usize::from(second))
    }
}

impl Word {
    /// A name is known by itself, but a number or a letter only with the word before it.
    fn stands_for(&self, label: &Self) -> bool {
        self == label || (self.is_name() && self.own == label.own)
    }

    fn is_name(&self) -> bool {
        self.own.chars().filter(|c| c.is_alphabetic()).count() > 1
    }
}

impl Labels {
    /// Whether the seat that starts has the lower number, or the name that was typed first. If not, each prompt may name
    /// the seat that waits.
    fn are_in_order(&self, answers: &[String]) -> bool {
        let [first, second] = &self.words;
        let typed_at = |word: &Word| answers.iter().position(|answer| answer.to_lowercase() == word.own);
        match typed_at(first).zip(typed_at(second)) {
            Some((one, other)) if first.is_name() => one < other,
            _ => first.is_name() || first.own < second.own,
        }
    }

    fn replaced_in(&self, line: &str) -> String {
        let (mut replaced, mut done, mut last) = (String::new(), 0, 0);
        for (word, span) in words(line) {
            if let Some(seat) = self.words.iter().position(|label| word.stands_for(label)) {
                // "Player 1" goes as a whole, but the comma of "Your turn, Ann" shows where the name begins.
                let has_title = self.words[seat] == word
                    && !word.before.is_empty()
                    && (done..span.start).contains(&last)
                    && !line[last..span.start].contains([',', '.', '!', ':']);
                replaced += &line[done..if has_title { last } else { span.start }];
                replaced += STAND_INS[seat];
                done = span.end;
            }
            last = span.start;
        }
        replaced + &line[done..]
    }
}

/// The first pair of words, nearest to the prompt, that alternate after the same word.
fn labels(addresses: &[Address]) -> Option<Labels> {
    let [first, second, ..] = addresses.get(..LEAST_TURNS)? else { return None };
    first.iter().zip(second).enumerate().find_map(|(depth, (first, second))| {
        let marks = |seat: usize, word: &Word| {
            let has_word = |address: &Address| address.get(depth).is_some_and(|line| line.contains(word));
            addresses.iter().enumerate().all(|(turn, address)| has_word(address) == (turn % 2 == seat))
        };
        let mut pairs =
            first.iter().filter(|word| marks(0, word)).flat_map(|one| second.iter().map(move |other| (one, other)));
        let (one, other) = pairs.find(|(one, other)| one.before == other.before && marks(1, other))?;
        // A line that names both does not show which of them it asks.
        let names_both = first.iter().any(|word| word.stands_for(other));
        (!names_both).then(|| Labels { depth, words: [one.clone(), other.clone()] })
    })
}

fn address(text: &Text) -> Address {
    let lines = text.latest().filter(|line| line.has_words()).take(DEEPEST);
    lines.map(|line| words(&line.text).into_iter().map(|(word, _)| word).collect()).collect()
}

/// The runs of letters and of digits, each with its place in the line.
fn words(line: &str) -> Vec<(Word, Range<usize>)> {
    let mut spans: Vec<(Range<usize>, bool)> = Vec::new();
    for (at, c) in line.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match spans.last_mut() {
            Some((span, is_number)) if span.end == at && *is_number == c.is_numeric() => span.end += c.len_utf8(),
            _ => spans.push((at..at + c.len_utf8(), c.is_numeric())),
        }
    }
    let mut before = String::new();
    let word = |(span, _): (Range<usize>, bool)| {
        let own = line[span.clone()].to_lowercase();
        (Word { before: std::mem::replace(&mut before, own.clone()), own }, span)
    };
    spans.into_iter().map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::super::page::Page;
    use super::*;
    use crate::parse::dialect::for_tests;

    /// The winner after five turns, which `first` began, so that `second` would move next.
    fn winner(opening: &str, [first, second]: [&str; 2], closing: &str) -> Option<Player> {
        let (dialect, mut seats) = (for_tests(), Seats::default());
        for turn in [opening, second, first, second, first] {
            let mut page = Page::default();
            page.push(&turn.replace('\n', "\r\n"));
            seats.ask(&page.text(&dialect));
        }
        if let Said::Winner(winner, _) = seats.result(&dialect, &[closing], &[], false) { Some(winner) } else { None }
    }

    #[test]
    fn the_closing_words_name_a_seat_by_its_label() {
        let numbers = ["Player 1, take 1 or 2: ", "Player 2, take 1 or 2: "];
        let names = ["It is your turn, Ann\nHow many? ", "It is your turn, Bob\nHow many? "];
        for (turns, closing, wanted) in [
            (numbers, "Player 1 wins!", Some(Player::Computer)),
            (numbers, "PLAYER 1 loses.", Some(Player::Human)),
            (numbers, "Player 1 took the last stone. Player 2 wins!", Some(Player::Human)),
            (numbers, "Player 1, you win!", Some(Player::Computer)),
            (numbers, "You win!", None),
            (numbers, "Player 3 wins!", None),
            (names, "The winner is Bob.", Some(Player::Human)),
            (names, "Ann hat gewonnen!", Some(Player::Computer)),
            (names, "Ann took the last one. You lose!", None),
        ] {
            assert_eq!(winner(turns[0], turns, closing), wanted, "{closing}");
        }
    }

    #[test]
    fn a_prompt_that_names_both_has_no_label() {
        let turns = ["Next is Bob. Ann, how many? ", "Next is Ann. Bob, how many? "];
        assert_eq!(winner(turns[0], turns, "Ann wins!"), None);
    }

    #[test]
    fn a_prompt_that_names_the_seat_that_waits_tells_no_winner() {
        let turns = ["How many before Player 2 moves? ", "How many before Player 1 moves? "];
        assert_eq!(winner(turns[0], turns, "Player 1 wins!"), None);
    }

    #[test]
    fn a_name_that_tells_of_the_last_move_is_no_label() {
        let turns = ["Bob has moved.\nHow many? ", "Ann has moved.\nHow many? "];
        assert_eq!(winner("Let us begin.\nHow many? ", turns, "Ann wins!"), None);
    }
}
