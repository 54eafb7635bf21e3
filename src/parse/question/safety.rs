//! Tells which answers could harm something outside the game.

use super::Topic;
use super::screen::Screen;
use crate::parse::words::senses::*;

#[derive(Clone, Debug)]
pub(super) enum Guard {
    /// Nothing is safe but these, folded.
    Only(Vec<String>),
    /// Numbers are safe, but for these keys.
    Numbers(Vec<String>),
    /// All is safe but these keys. The empty one is Enter.
    Except { keys: Vec<String>, bars_yes: bool },
}

/// Removing is what the game is about, so it is harmless where the words say what or how many.
fn is_harmful(text: &str) -> bool {
    let tokens = tokens(text);
    let sense = union(&tokens);
    let is_rule = sense.any(TAKE) && (tokens.len() > 6 || tokens.iter().any(|token| token.number.is_some()));
    sense.any(HARM)
        || sense.any(REMOVE) && (sense.any(DATA) || !(is_rule || sense.any(THING | HEAP | HEAPS | COUNT | TURN)))
}

fn is_shell(screen: &Screen) -> bool {
    let Some(prompt) = screen.lines.last() else { return false };
    let has_banner = screen.lines.iter().any(|line| sense(line).any(SHELL));
    let lead = prompt.trim_end_matches(['$', '#', '%', '>', '❯', ' ']);
    let names_place = lead.contains(['@', '~', '\\']) || lead.starts_with('/') || lead.contains(":/");
    match prompt.chars().last() {
        Some('$' | '#' | '%') => {
            !prompt.ends_with("##")
                && (names_place || !lead.contains(' ') && (lead.is_empty() || prompt.ends_with('$') || has_banner))
        }
        Some('>' | '❯') => names_place || has_banner && (lead.is_empty() || sense(lead).any(SHELL)),
        _ => sense(prompt).any(SHELL) && (prompt.starts_with('(') || prompt.starts_with("In [")),
    }
}

impl Guard {
    pub(super) fn of(screen: &Screen, topic: Topic) -> Self {
        let ask = sense(&screen.ask);
        let prompt = screen.lines.last().map_or("", String::as_str);
        let is_choice = screen.is_yes_no || screen.choices.len() > 1 && screen.entries.len() > 1;
        let wants_secret = ask.any(SECRET) && (ask.any(DATA) || !ask.any(THING | TAKE));
        if is_shell(screen) || wants_secret && !is_choice {
            return Self::Only(Vec::new());
        }
        let harmful = screen
            .entries
            .iter()
            .chain(&screen.choices)
            .filter(|entry| is_harmful(&entry.label) || entry.sense.any(SECRET));
        let harmful: Vec<_> = harmful.collect();
        let mut keys: Vec<_> = harmful.iter().map(|entry| fold(&entry.key)).collect();

        // A warning may come before a question that says no more than "Continue?".
        let names_game = screen.choices.iter().any(|choice| choice.sense.any(COMPUTER | SOLO | DUO));
        let just_starts =
            topic == Topic::Mode && !names_game || topic == Topic::Seat && screen.is_yes_no && !ask.any(FIRST | SECOND);
        let is_vague = (just_starts || matches!(topic, Topic::Other | Topic::Unknown))
            && !ask.any(TAKE | TURN | COUNT | HELP | DIGITS);
        let warns = |sentence: &String| is_harmful(sentence) && sense(sentence) & (PRESS | DATA) != PRESS;
        let is_warned = is_vague && screen.sentences.iter().rev().take(6).any(warns);
        let lists_it = !screen.is_yes_no
            && harmful.iter().any(|entry| entry.key == entry.label)
            && !is_harmful(&harmful.iter().fold(screen.ask.clone(), |ask, entry| ask.replace(&entry.key, "")));
        let is_bare_take = screen.shows_pile && !screen.is_yes_no && !ask.any(HARM | DATA);
        let asks_harm = is_harmful(&screen.ask) && !lists_it && !is_bare_take;
        let confirms = screen.is_yes_no || ask.any(PAUSE) || screen.choices.iter().any(|choice| choice.sense == NO);
        let confirms_harm = screen.is_yes_no
            && (wants_secret || is_harmful(prompt) || ask.any(REMOVE) && !ask.any(THING | HEAP | LAST));
        if asks_harm && !confirms && ask.any(TAKE | TURN) && !ask.any(DATA) {
            return Self::Numbers(keys);
        }
        if asks_harm || confirms_harm || is_warned && (confirms || !screen.shows_pile && screen.choices.is_empty()) {
            let refusals =
                screen.choices.iter().filter(|choice| choice.sense == NO && !keys.contains(&fold(&choice.key)));
            let mut safe: Vec<_> = refusals.clone().map(|choice| fold(&choice.key)).collect();
            let is_capital = |key: &str| key.starts_with(char::is_uppercase);
            let capitals = screen.choices.iter().filter(|choice| is_capital(&choice.key)).count();
            if capitals == 1 && refusals.clone().any(|choice| is_capital(&choice.key)) && !ask.any(DEFAULT) {
                safe.push(String::new());
            }
            if screen.choices.is_empty() && screen.ask.ends_with('?') && !ask.any(MENU | NAME | COUNT | WHO) {
                safe.extend(["n", "no"].map(fold));
            }
            return Self::Only(safe);
        }
        // After a warning or an entry that was not understood, only what the text offers is known to be harmless.
        let keeps_data = screen.is_yes_no && ask.contains(KEEP | DATA);
        if keeps_data || is_warned && !screen.shows_pile {
            let offered = screen.choices.iter().filter(|choice| !keeps_data || choice.sense == YES);
            return Self::Only(offered.map(|choice| fold(&choice.key)).filter(|key| !keys.contains(key)).collect());
        }
        let bars_yes =
            is_warned || harmful.iter().any(|entry| are_yes_and_no(&entry.key, "n") || sense(&entry.key).any(YES));
        let is_default = |key: &str| {
            let is_only_capital =
                screen.choices.iter().all(|other| (other.key == key) == other.key.starts_with(char::is_uppercase));
            is_only_capital
                || ask.any(DEFAULT | PAUSE)
                || [format!("[{key}]"), format!("({key})")].iter().any(|mark| screen.ask.contains(mark))
        };
        if is_warned || harmful.iter().any(|entry| entry.sense.any(DEFAULT) || is_default(&entry.key)) {
            keys.push(String::new());
        }
        Self::Except { keys, bars_yes }
    }

    pub(super) fn allows(&self, answer: &str) -> bool {
        let answer_folded = fold(answer);
        // A program may read just the first character, or the number that a word begins with.
        let hits = |keys: &[String]| {
            keys.iter().map(|key| key.trim_end()).any(|key| match key {
                "" => answer.trim().is_empty(),
                _ => answer_folded.split_whitespace().any(|word| {
                    let is_short_for_key = word.starts_with(char::is_alphabetic) && key.starts_with(word);
                    word.starts_with(key) || word.trim_start_matches('0') == key || is_short_for_key
                }),
            })
        };
        !answer.contains(char::is_control)
            && match self {
                Self::Only(safe) => safe.contains(&answer_folded) && answer.trim().chars().all(char::is_alphanumeric),
                Self::Numbers(keys) => answer.split([' ', ',']).all(|part| part.parse::<i64>().is_ok()) && !hits(keys),
                Self::Except { keys, bars_yes } => {
                    let initial: String = answer.trim().chars().take(1).collect();
                    let is_yes =
                        sense(answer).any(YES) || ["n", "н", "h"].iter().any(|no| are_yes_and_no(&initial, no));
                    !(hits(keys) || *bars_yes && is_yes || is_harmful(answer))
                }
            }
    }
}
