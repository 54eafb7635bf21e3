//! Finds the choices that a line offers, by their punctuation.

use std::sync::LazyLock;

use super::drawing::is_picture;
use super::lazy_regex::LazyRegex;
use crate::parse::words::senses::*;
use crate::parse::words::{Kind, lex};

/// The senses that choose a seat or an ending.
const SIDE: Sense = COMPUTER.union(HUMAN).union(ME).union(YOU).union(FIRST).union(SECOND).union(WIN).union(LOSE);

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub key: String,
    pub label: String,
    pub sense: Sense,
}

impl Choice {
    pub(crate) fn new(key: &str, label: &str) -> Self {
        Self { key: key.into(), label: label.into(), sense: sense(label) }
    }
}

/// `L` stands for a letter, roughly: the true class takes too long to compile.
fn compile(pattern: &str) -> LazyRegex {
    LazyRegex::new(format!("(?-i){}", pattern.replace('L', r"[A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]")).into())
}

/// "1) X", "[a] X", "(h)uman", "1 = X", "'go' for X". The word after a key with no mark is checked in `key_first`.
static KEY_FIRST: LazyLock<LazyRegex> = LazyLock::new(|| {
    compile(r#"[(\[<]([0-9]{1,2}|L)[)\]>]|["'](L+|[0-9]+)["']|([0-9]+|L+)( ?(?:[)\]:=]|-+>?|[.、])>?)?"#)
});
/// "X - 1", "X (h)", "for X press 1".
static KEY_LAST: LazyLock<LazyRegex> = LazyLock::new(|| {
    compile(r#"(?:([-=:>]) *| )["']?([0-9]{1,2}|[A-Za-z])["']?(?: *[,;/.?:)]| +|$)|[(\[]([0-9]{1,2}|L)[)\]]"#)
});

/// The number or lone letter that opens a line as in "2) Two players", and the rest. It is cheap enough for every turn.
pub(crate) fn leading_key(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '\t', '(', '[']);
    let key =
        lex(line).next().filter(|key| key.kind == Kind::Number || key.text.parse().is_ok_and(char::is_alphabetic))?;
    Some((key.text, line[key.end..].trim_start().strip_prefix([')', ']', '.', ':', '-'])?))
}

/// The menu entries on a line, and the text before them.
pub(crate) fn entries(line: &str) -> (&str, Vec<Choice>) {
    let (first, last) = (key_first(line), key_last(line));
    let starts_with_key = !first.1.is_empty() && !first.0.contains(char::is_alphabetic);
    if !starts_with_key && last.1.len() > first.1.len() { last } else { first }
}

fn key_first(line: &str) -> (&str, Vec<Choice>) {
    // Each mark is its start, its key and the start of its label.
    let mut marks = Vec::new();
    for found in KEY_FIRST.captures(line) {
        let (Some(all), Some(key)) = (found.get(0), found.get(1).or(found.get(2)).or(found.get(3))) else { continue };
        let (before, after) = (&line[..all.start], &line[all.end..]);
        let next = after.trim_start_matches([' ', '-', '=', ':', '>', '.', '|', '│']);
        let is_short = key.text.chars().count() == 1 || key.text.parse::<u8>().is_ok();
        if !is_short && found.get(2).is_none() {
            continue;
        }
        let is_numeric = next.starts_with(|c: char| c.is_ascii_digit());
        let follows = tokens(before.trim_end().rsplit(' ').next().unwrap_or_default()).pop().unwrap_or_default().sense;
        let mut words = next.split(' ');
        let (word, second) = (sense(words.next().unwrap_or_default()), words.next().unwrap_or_default());
        let linked = word.any(FOR) && (second.starts_with(char::is_alphabetic) || !word.any(TO));
        let stands_apart = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/-'".contains(c));
        let is_mark = if found.get(1).is_some() {
            // "stick(s)" is a plural, "e(x)it" a key.
            stands_apart || after.starts_with(char::is_alphabetic)
        } else if found.get(2).is_some() {
            !word.any(OR | COMMA)
        } else if let Some(mark) = found.get(4) {
            let closes = mark.text.ends_with([')', ']']);
            let unopened = before.matches(['(', '[']).count() <= before.matches([')', ']']).count();
            let counts =
                !is_numeric || closes || after.starts_with(' ') && mark.text == "." || sense(next).any(SOLO | DUO);
            let is_label = follows.any(HUMAN | HEAP | TO) && !is_next(&marks, key.text);
            stands_apart && counts && if closes { unopened } else { !is_label }
        } else {
            let leads = !before.trim_end().ends_with(char::is_alphanumeric)
                && key.text.parse::<u8>().is_ok()
                && word.any(PLAY | QUIT | HELP | REMOVE | HARM | EASY | HARD | COMPUTER | YOU | YES | NO);
            stands_apart && after.starts_with(' ') && (leads || linked && !follows.any(HUMAN | HEAP))
        };
        if is_mark && next.contains(char::is_alphabetic) && !is_picture(next) {
            let in_word =
                found.get(1).is_some() && after.starts_with(char::is_alphabetic) && key.text.parse::<u8>().is_err();
            let start = if in_word { before.trim_end_matches(char::is_alphabetic).len() } else { all.start };
            marks.push((start, key.text, if in_word { start } else { all.end }));
        }
    }
    let heading = marks.first().map_or(line, |mark| &line[..mark.0]);
    let ends = marks.iter().skip(1).map(|mark| mark.0).chain([line.len()]);
    let label = |from, to| line.get(from..to).unwrap_or_default().replace(['(', ')', '[', ']', '<', '>'], "");
    let found: Vec<_> = marks.iter().zip(ends).map(|(mark, end)| Choice::new(mark.1, &label(mark.2, end))).collect();
    // A lone key in mid-line is most often a number that ends a sentence.
    let is_announced =
        !heading.contains(char::is_alphabetic) || tokens(heading).last().is_some_and(|t| t.sense.any(PRESS));
    let leaves_game = |lone: &Choice| lone.sense.any(QUIT | HELP | HARM) || lone.sense & (REMOVE | TAKE) == REMOVE;
    if found.len() != 1 || is_announced || leaves_game(&found[0]) { (heading, found) } else { (line, Vec::new()) }
}

/// "1 - player 2 - computer": the 2 counts on from the last key, so it names no player.
fn is_next(marks: &[(usize, &str, usize)], key: &str) -> bool {
    marks.last().and_then(|mark| mark.1.parse::<u8>().ok()?.checked_add(1)).is_some_and(|next| key.parse() == Ok(next))
}

fn key_last(line: &str) -> (&str, Vec<Choice>) {
    let (mut heading, mut found, mut from) = (line, Vec::new(), 0);
    for mark in KEY_LAST.captures(line) {
        let (Some(all), Some(key)) = (mark.get(0), mark.get(2).or(mark.get(3))) else { continue };
        let text = &line[from..all.start];
        let cut = if found.is_empty() { text.trim_end().rfind(['?', ':', '(']).map_or(0, |at| at + 1) } else { 0 };
        let choice = Choice::new(key.text, &text[cut..]);
        let is_action = choice.sense.any(YES | NO | EASY | HARD | PLAY | QUIT | HELP | SOLO | DUO | HARM | DATA)
            || choice.sense & (REMOVE | TAKE) == REMOVE;
        let is_side = choice.sense.any(SIDE);
        let is_mark = match mark.get(1) {
            Some(sign) => is_action || is_side && sign.text != ":",
            None if mark.get(3).is_some() => (is_action || is_side) && (text.ends_with(' ') || key.text != "s"),
            None => {
                (is_action || is_side) && key.text != "a" && tokens(text).last().is_some_and(|t| t.sense.any(PRESS))
            }
        };
        if is_mark && !choice.sense.any(LEFT | COUNT) {
            heading = if found.is_empty() { &text[..cut] } else { heading };
            found.push(choice);
            from = all.end;
        }
    }
    // With a question after it, a lone key is part of something else.
    if found.len() == 1 && line[from..].contains(char::is_alphanumeric) { (line, Vec::new()) } else { (heading, found) }
}

/// Words to be typed as they stand: "y/n", "(John, Jack)", "'go' or 'stop'", "yes or no".
pub(crate) fn literals(text: &str) -> Vec<Choice> {
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
    let bare = |word| str::trim_matches(word, |c: char| !c.is_alphanumeric());
    let is_or = |word: &str| sense(word).any(OR);
    let slashed = text.replace(" / ", "/").replace(['[', ']'], " ").replace(" /", "/").replace("/ ", "/");
    let slashed =
        slashed.split([' ', '(', ')', '?', ':']).map(|run| run.split(['/', '|']).map(bare).collect::<Vec<_>>());
    let bracketed = text.split(['(', '[']).skip(1).filter_map(|rest| {
        let inside = rest.split_once([')', ']'])?.0;
        let mut items: Vec<_> = inside.split([',', ' ']).map(bare).filter(|word| !word.is_empty()).collect();
        let or = items.len().checked_sub(2).filter(|&at| at > 0 && is_or(items[at])).map(|at| items.remove(at));
        (items.len() <= inside.matches(',').count() + 1 + usize::from(or.is_some())).then_some(items)
    });
    let quoted = ['"', '\''].map(|quote| {
        let is_quoted = |piece: &&str| piece.starts_with(quote) && piece.matches(quote).count() == 2;
        text.split([' ', ',', '(', ')', '/']).filter(is_quoted).map(bare).collect::<Vec<_>>()
    });
    let words: Vec<_> = text.split(' ').map(bare).filter(|word| !word.is_empty()).collect();
    let is_option = |word: &&str| word.chars().count() == 1 || sense(word).any(YES | NO | EASY | HARD | SIDE);
    let is_either = |three: &[&str]| is_or(three[1]) && is_option(&three[0]) && is_option(&three[2]);
    let spoken = words.windows(3).enumerate().rev().filter(|(_, three)| is_either(three)).map(|(at, three)| {
        let is_listed = |word: &&&str| text.contains(&format!("{word}, {}", three[0])) && is_option(word);
        words[..at].last().filter(is_listed).into_iter().chain([&three[0], &three[2]]).copied().collect()
    });
    let lists = slashed.rev().chain(bracketed).chain(quoted).chain(spoken);
    let list = lists.into_iter().find(|list| list.len() > 1 && list.iter().all(is_word)).unwrap_or_default();
    let mut found: Vec<_> = list.iter().map(|word| Choice::new(word, word)).collect();
    // A letter stands for the word that it begins.
    for choice in found.iter_mut().filter(|choice| choice.key.len() == 1) {
        let initial = choice.key.to_lowercase();
        let usual = ["computer", "human", "player", "easy", "first", "second"];
        let mut begun =
            words.iter().rev().chain(&usual).filter(|word| word.len() > 1 && word.to_lowercase().starts_with(&initial));
        *choice = Choice::new(&choice.key, begun.find(|word| is_option(word)).unwrap_or(&""));
    }
    found
}

/// Gives the choices of a question that is answered yes or no just those senses, and tells whether it is one.
pub(crate) fn mark_yes_and_no(choices: &mut [Choice]) -> bool {
    let is_graded = choices.iter().any(|choice| choice.sense.any(HARD));
    let pairs = (0..choices.len()).flat_map(|yes| (0..choices.len()).map(move |no| (yes, no)));
    let mut pairs = pairs.filter(|&(yes, no)| {
        let opens = |at: usize, sense| tokens(&choices[at].label).iter().take(2).any(|token| token.sense.any(sense));
        let by_key = !is_graded && are_yes_and_no(&choices[yes].key, &choices[no].key);
        by_key
            || yes != no && choices[yes].sense.any(YES) && choices[no].sense.any(NO) && opens(yes, YES) && opens(no, NO)
    });
    let Some((yes, no)) = pairs.next() else { return false };
    (choices[yes].sense, choices[no].sense) = (YES, NO);
    true
}
