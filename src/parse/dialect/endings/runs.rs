//! Where the names stand in a line of play.

use super::names::{Item, Name, Names};
use crate::parse::words::WordId;
use crate::parse::words::symbols::{self, COLON, COMMA};
use crate::parse::words::tags::{Role, TAGS, Tag};

/// Only the end of a wording can name the mover.
const LAST_SYMBOLS: usize = 40;
const LONGEST_LABEL: usize = 3;

/// Items that may together be one name.
pub(super) struct Run {
    pub start: usize,
    pub end: usize,
}

impl Run {
    pub fn name(&self, items: &[Item<'_>]) -> Name {
        let mut run = &items[self.start..self.end];
        if let [first, rest @ ..] = run
            && first.tag == Tag::Who(Role::Player)
            && rest.first().is_some_and(|next| next.tag != Tag::Number)
        {
            run = rest;
        }
        let words = || run.iter().flat_map(|item| item.symbols).map(|symbol| symbol.word).collect();
        match run.iter().map(Item::role).collect::<Option<Vec<_>>>().as_deref() {
            Some([Role::Machine | Role::Person, ..]) => Name::Common(words()),
            Some(&[role, ..]) => Name::Role(role),
            _ => Name::Proper(words()),
        }
    }

    pub fn next(&self, items: &[Item<'_>]) -> Option<Tag> {
        items[self.end..].iter().map(|item| item.tag).find(|tag| !matches!(tag, Tag::Filler | Tag::Be))
    }

    pub fn before(&self, items: &[Item<'_>]) -> Option<Tag> {
        items[..self.start].iter().map(|item| item.tag).rfind(|tag| !matches!(tag, Tag::Filler | Tag::Be))
    }

    pub fn opens(&self, items: &[Item<'_>]) -> bool {
        matches!(self.before(items), None | Some(Tag::Mark(_) | Tag::Turn))
    }

    pub fn follows_comma(&self, items: &[Item<'_>]) -> bool {
        self.before(items) == Some(Tag::Mark(COMMA)) && items[self.start].is_capital()
    }
}

pub(super) fn with_runs(text: &str, mut visit: impl FnMut(&[Item<'_>], &[Run])) {
    let symbols = symbols::split(text, 0);
    let symbols = &symbols[symbols.len().saturating_sub(LAST_SYMBOLS)..];
    let mut items = Names::default().tag(TAGS.likeliest(symbols), symbols, |_| None);
    // A name may be a word of the vocabulary: "Lucky takes", "Iron Will took".
    for at in 1..items.len() {
        let (word, verb) = (items[at - 1], items[at].symbols[0]);
        let is_surname = at > 1 && items[at - 2].tag == Tag::Unknown && items[at - 2].is_capital();
        if items[at].tag == Tag::Move
            && matches!(word.symbols, [only] if only.is_capital && !verb.is_capital)
            && !matches!(word.tag, Tag::Who(_) | Tag::Move | Tag::And)
            && (is_surname || text[..verb.end].ends_with('s'))
        {
            items[at - 1].tag = Tag::Unknown;
        }
        // "Not Sam takes".
        if word.tag == Tag::Not && word.is_capital() && verb.is_capital {
            items[at - 1].tag = Tag::Unknown;
        }
    }
    let mut runs: Vec<Run> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let is_word = |item: &Item<'_>| {
            matches!(item.tag, Tag::Unknown | Tag::Winner | Tag::Who(Role::Machine | Role::Person | Role::Player))
        };
        let is_first = runs.is_empty();
        let last = runs.last_mut().filter(|run| run.end == index && is_word(&items[run.start]));
        // The unknown verb in "Red snatches " is no part of the name.
        let is_verb = |run: &Run| {
            let is_label = run.start + 1 == index && items[run.start].role() == Some(Role::Player);
            let is_lower = items[run.start].is_capital() && !item.is_capital() && !is_label;
            item.tag == Tag::Unknown && (is_lower || index + 1 == items.len())
        };
        let is_bracketed = index > 0 && item.symbols[0].is_bracketed && !items[index - 1].symbols[0].is_bracketed;
        // "R2D2" is one word.
        let is_glued = index > 0
            && items[index - 1].tag == Tag::Number
            && items[index - 1].symbols[0].end == item.symbols[0].start;
        // "Sam's twin" is not Sam.
        let is_owned = |at: usize| {
            text[..items[at].symbols[0].start].ends_with(['\'', '’'])
                && items[at + 1..].iter().any(|item| item.tag == Tag::Move)
                && (items[at].tag == Tag::Not || items[at].tag == Tag::Be && is_word(&items[at + 1]))
        };
        match last {
            Some(run) if is_owned(index) || is_owned(index - 1) && is_word(item) => run.end += 1,
            Some(run) if is_glued && item.is_capital() => run.end += 1,
            Some(run) if is_verb(run) => {}
            Some(run) if !is_bracketed && (is_word(item) || item.tag == Tag::Number) => run.end += 1,
            _ if item.tag == Tag::Unknown && !item.is_capital() && !is_first => {}
            _ if is_word(item) || item.role().is_some() => runs.push(Run { start: index, end: index + 1 }),
            _ => {}
        }
    }
    visit(&items, &runs);
}

/// The runs that name the maker of the move whose number comes next.
pub(super) fn movers<'a>(items: &'a [Item<'_>], runs: &'a [Run]) -> impl Iterator<Item = &'a Run> {
    let sentence = items.iter().rposition(|item| item.symbols[0].ends_sentence()).unwrap_or(0);
    let verb = items.iter().rposition(|item| matches!(item.tag, Tag::Move | Tag::Turn)).unwrap_or(items.len());
    let runs = &runs[runs.partition_point(|run| run.start < sentence)..];
    let agent = runs.iter().rposition(|run| run.before(items) == Some(Tag::By));
    let main = agent
        .or_else(|| runs.iter().rposition(|run| run.end <= verb))
        .or_else(|| runs.iter().rposition(|run| items[run.start].is_capital() || items[run.start].role().is_some()));
    // A second name stands beside the first: "Red (CPU) takes", "HAL: I take", "Red, you take".
    let second = main.and_then(|main| Some((runs.get(main.checked_sub(1)?)?, &runs[main]))).filter(|(run, main)| {
        let between: Vec<_> = items[run.end..main.start].iter().map(|item| item.tag).collect();
        match (&between[..], items[main.start].role()) {
            ([Tag::Mark(COLON)], Some(Role::I | Role::You)) | ([Tag::Mark(COMMA)], Some(Role::You)) => true,
            ([], role) => role != Some(Role::I) && run.name(items).is_proper(),
            _ => false,
        }
    });
    // With no verb, as in "Red: row B, 2", the caption is the mover whatever follows it.
    let caption =
        runs.first().filter(|run| verb == items.len() && run.opens(items) && run.next(items) == Some(Tag::Mark(COLON)));
    main.map(|main| &runs[main]).into_iter().chain(second.map(|(run, _)| run)).chain(caption)
}

/// The word for a turn, and the numbered player whose turn the line announces, as "Turn 4: Player 2" does. One that goes
/// on to a number may tell of a move instead.
pub(super) fn heading(text: &str) -> Option<(WordId, Name)> {
    let mut found = None;
    with_runs(text, |items, runs| {
        let Some(turn) = items.iter().position(|item| item.tag == Tag::Turn) else { return };
        let Some(run) = runs.iter().find(|run| run.opens(items)) else { return };
        let is_aside = |item: &Item<'_>| item.symbols[0].is_bracketed || matches!(item.tag, Tag::Mark(_) | Tag::Filler);
        let number = items[run.end..turn.max(run.end)].iter().find(|item| item.tag == Tag::Number);
        let place = number.and_then(|item| text.get(item.symbols[0].start..item.symbols[0].end)?.parse().ok());
        let name = match (run.name(items), place) {
            _ if !items[run.end.max(turn + 1)..].iter().all(is_aside) => None,
            (Name::Role(Role::Player), Some(place)) => Some(Name::Role(Role::Rank(b'n', place))),
            (name, _) => Some(name).filter(|name| matches!(name, Name::Role(Role::Rank(..)))),
        };
        found = items[turn].symbols.last().map(|symbol| symbol.word).zip(name);
    });
    found
}

/// The labels that open our prompt and the computer's move, if that is shown as a filled-in copy of the prompt.
pub(super) fn labels_of_copy(prompt: &str, lead: &str) -> Option<(Name, Name)> {
    let [ours, its] = [prompt, lead].map(|text| {
        let mut words = symbols::split(text, 0).to_vec();
        words.retain(|symbol| !symbol.is_mark());
        words
    });
    let shared = ours.iter().rev().zip(its.iter().rev()).take_while(|(a, b)| a.word == b.word).count();
    let [ours, its] = [ours, its].map(|words| {
        let label = Some(&words[..words.len() - shared]).filter(|label| (1..=LONGEST_LABEL).contains(&label.len()))?;
        let items = Names::default().tag(TAGS.likeliest(&words), label, |_| None);
        Some(Run { start: 0, end: items.len() }.name(&items))
    });
    ours.zip(its).filter(|_| shared > 1)
}
