//! A move that is chosen from a numbered list, and so is not typed as its amount.

use std::borrow::Cow;
use std::sync::Arc;

use super::Setup;
use super::page::Text;
use crate::parse::dialect::{Dialect, Line};
use crate::parse::menu::leading_key;
use crate::theory::game::Game;

/// The most lines between a menu and the cursor: the prompt, and one above it.
const LINES_BELOW: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Menu {
    #[default]
    None,
    /// What to type for each amount.
    Entries(Vec<(String, u32)>),
    /// A list whose entries we cannot match with the moves.
    Unread,
}

impl Menu {
    /// The menu that the output ends in. A lone entry looks like any two numbers, so it counts only after a `last` menu.
    pub fn read(setup: &Setup, text: &Text, game: &Game, last: &Self) -> Self {
        // Numbered rows are the heaps.
        if game.position().has_heaps() {
            return Self::None;
        }
        let (_, entries) = last_entries(&setup.dialect, text);
        let is_listed = |take| entries.iter().filter(|(_, amount)| *amount == take).count() == 1;
        let is_whole = if setup.known_rules().is_none() {
            entries.iter().all(|&(_, take)| is_listed(take))
        } else {
            game.rules().legal_moves(game.position()).all(is_listed)
        };
        if is_menu(&entries, last) && is_whole {
            Self::Entries(entries)
        } else if ends_in_list(text) {
            Self::Unread
        } else {
            Self::None
        }
    }

    pub fn amounts(&self) -> Vec<u32> {
        let Self::Entries(entries) = self else { return Vec::new() };
        entries.iter().map(|&(_, amount)| amount).collect()
    }

    /// Whether the digits of an amount that it does not list may choose an entry all the same.
    pub fn may_select(&self, take: i64) -> bool {
        match self {
            Self::Entries(entries) => entries.iter().any(|(key, _)| *key == take.to_string()),
            other => *other == Self::Unread,
        }
    }

    pub fn key_for(&self, take: i64) -> Option<&str> {
        let Self::Entries(entries) = self else { return None };
        entries.iter().find(|&&(_, amount)| i64::from(amount) == take).map(|(key, _)| key.as_str())
    }
}

/// The first `count` lines, with those of a menu of moves left blank. Its amounts are choices, and tell of no move.
pub(super) fn blanked<'a>(dialect: &Dialect, text: &'a Text, count: usize) -> Cow<'a, [Arc<Line>]> {
    let lines = &text.lines[..count];
    let (menu, entries) = last_entries(dialect, text);
    if !is_menu(&entries, &Menu::None) {
        return Cow::Borrowed(lines);
    }
    let is_entry = |line: &Line| menu.iter().any(|entry| entry.text == line.text);
    lines.iter().map(|line| if is_entry(line) { dialect.read("") } else { Arc::clone(line) }).collect()
}

/// The last run of lines with entries, and those entries.
fn last_entries<'a>(dialect: &Dialect, text: &'a Text) -> (Vec<&'a Line>, Vec<(String, u32)>) {
    let lines = block(text, |line| !dialect.menu_entries(line).is_empty());
    let entries = lines.iter().flat_map(|line| dialect.menu_entries(line)).cloned().collect();
    (lines, entries)
}

fn is_menu(entries: &[(String, u32)], last: &Menu) -> bool {
    entries.first().is_some_and(|(key, _)| ["0", "1", "a", "A"].contains(&key.as_str()))
        && entries.windows(2).all(|pair| (pair[0].0.len(), &pair[0].0) < (pair[1].0.len(), &pair[1].0))
        && (entries.len() > 1 || matches!(last, Menu::Entries(_)))
}

/// Whether the prompt stands below lines that are numbered from 1.
pub(super) fn ends_in_list(text: &Text) -> bool {
    let number = |line: &Line| leading_key(&line.text)?.0.parse::<usize>().ok();
    let lines = block(text, |line| number(line).is_some());
    lines.len() > 1 && lines.into_iter().map(number).zip(1..).all(|(number, wanted)| number == Some(wanted))
}

/// The last run of entries, in order.
fn block(text: &Text, is_entry: impl Fn(&Line) -> bool) -> Vec<&Line> {
    let below = text.latest().take(LINES_BELOW).take_while(|line| !is_entry(line)).count();
    let mut lines: Vec<_> = text.latest().skip(below).take_while(|line| is_entry(line)).collect();
    lines.reverse();
    lines
}
