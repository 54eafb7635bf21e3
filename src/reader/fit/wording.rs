//! What games so far have shown of how one program writes. It passes from game to game.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::exchange::LIKELY;
use super::role::{self, Kind, Scores};
use super::sighting::Place;
use crate::parse::dialect::Line;
use crate::theory::game::Game;

/// More slots or kinds of line than this are chatter, and would only swell recordings.
const MOST_KEPT: usize = 400;

#[derive(Clone, Debug, Default)]
pub(crate) struct Wording {
    pub(super) slots: FxHashMap<u64, (Place, Scores)>,
    pub(super) prompts: FxHashMap<(u64, bool), Prompt>,
    /// The kinds of line that it writes during play, each by an example.
    pub(super) lines: FxHashMap<u64, Arc<Line>>,
    /// Those that it writes at the end of a legal game.
    pub(super) closings: FxHashMap<u64, Arc<Line>>,
    /// The keys of prompts at which it ignored what we typed.
    pub pauses: FxHashSet<(u64, bool)>,
    /// Hashes of the screens at which it asked for the first move.
    pub openings: FxHashSet<u64>,
    /// Closing lines, in quotes, that only hint at our win, but that experiment has shown to mean it.
    pub concessions: Vec<String>,
    pub habits: Habits,
}

/// What a program has been seen to put up with. A win that it does not concede rests on this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Habits {
    /// The largest amount that either side has taken.
    pub largest_take: u32,
    /// One move has repeated the one before it.
    pub has_repeated: bool,
    /// The status with which it ends a game that it has won. Old C programs end with whatever `printf` last returned.
    pub usual_status: i32,
}

/// The line at which a program waits.
#[derive(Clone, Debug)]
pub(crate) struct Prompt {
    pub line: Arc<Line>,
    /// It has no newline.
    pub is_open: bool,
}

impl Wording {
    pub(super) fn scores_of(&self, slot: u64) -> Option<Scores> {
        self.slots.get(&slot).map(|&(_, scores)| scores)
    }

    pub(super) fn add_slot(&mut self, place: &Place, scores: Scores) {
        if self.slots.len() < MOST_KEPT || self.slots.contains_key(&place.slot()) {
            self.slots.insert(place.slot(), (place.clone(), scores));
        }
    }

    /// Whether any exchange has been read.
    pub fn has_prompts(&self) -> bool {
        !self.prompts.is_empty()
    }

    pub fn knows_prompt(&self, prompt: &Prompt) -> bool {
        self.prompts.contains_key(&prompt.key())
    }

    pub fn has_prompt_like(&self, line: &Line) -> bool {
        [false, true].into_iter().any(|is_open| self.prompts.contains_key(&(line.last_sentence, is_open)))
    }

    /// A prompt that ends in no newline, and gets no reply, runs into the line that is written next.
    pub fn is_prompt_and_usual_line(&self, line: &Line) -> bool {
        let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
        let is_usual =
            |rest: &str| self.lines.values().chain(self.closings.values()).any(|one| letters(&one.text) == rest);
        let (line, prompts) = (letters(&line.text), self.prompts.values().map(|prompt| letters(&prompt.line.text)));
        prompts.filter(|prompt| !prompt.is_empty()).any(|prompt| line.strip_prefix(&prompt).is_some_and(is_usual))
    }

    pub fn knows_line(&self, line: &Line) -> bool {
        self.lines.contains_key(&line.shape)
    }

    pub fn add_prompt(&mut self, prompt: Prompt) {
        if self.prompts.len() < MOST_KEPT {
            self.prompts.entry(prompt.key()).or_insert(prompt);
        }
    }

    pub fn add_opening(&mut self, screen: u64) {
        if self.openings.len() < MOST_KEPT {
            self.openings.insert(screen);
        }
    }

    pub fn add_lines(&mut self, lines: &[Arc<Line>]) {
        add_kinds(&mut self.lines, lines);
    }

    pub fn add_closing(&mut self, lines: &[Arc<Line>]) {
        add_kinds(&mut self.closings, lines);
    }

    /// Whether legal play has shown this very line in mid-game, but for its numbers and word endings.
    pub fn is_usual(&self, line: &Line) -> bool {
        let prompts = self.prompts.values().map(|prompt| &prompt.line);
        let wordless =
            self.slots.values().map(|(place, _)| &place.line).chain(prompts).filter(|usual| !usual.has_words());
        let mut examples = self.lines.get(&line.shape).into_iter().chain(wordless.filter(|_| !line.has_words()));
        examples.any(|usual| line.has_only_signs_of(usual))
    }

    pub fn shows_position(&self, line: &Line) -> bool {
        let mut slots = self.slots.values().filter(|(place, _)| place.line.shape == line.shape);
        slots.any(|(_, scores)| matches!(role::leading(scores), (role, LIKELY..) if role.kind() == Kind::Position))
    }

    pub fn is_usual_closing(&self, line: &Line) -> bool {
        self.closings.get(&line.shape).is_some_and(|usual| line.has_only_signs_of(usual))
    }

    pub(super) fn closing_texts(&self) -> Vec<&str> {
        sorted(self.closings.values().map(Arc::as_ref))
    }

    /// An example of each prompt.
    pub fn prompt_texts(&self) -> Vec<&str> {
        sorted(self.prompts.values().map(|prompt| &*prompt.line))
    }

    pub fn line_texts(&self) -> Vec<&str> {
        sorted(self.lines.values().map(Arc::as_ref))
    }
}

fn add_kinds(kinds: &mut FxHashMap<u64, Arc<Line>>, lines: &[Arc<Line>]) {
    for line in lines.iter().filter(|line| line.has_words()) {
        if kinds.len() < MOST_KEPT {
            kinds.entry(line.shape).or_insert_with(|| Arc::clone(line));
        }
    }
}

/// The order of a hash map must not reach a verdict.
fn sorted<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<&'a str> {
    let mut texts: Vec<_> = lines.map(|line| line.text.as_str()).collect();
    texts.sort_unstable();
    texts
}

impl Habits {
    /// With the moves of `game` as well.
    pub fn after(self, game: &Game) -> Self {
        let takes = game.takes();
        let has_repeated = self.has_repeated || takes.windows(2).any(|pair| pair[0] == pair[1]);
        Self { largest_take: takes.into_iter().fold(self.largest_take, u32::max), has_repeated, ..self }
    }
}

impl Prompt {
    /// The same whatever numbers it holds, and whatever was written before it on its line.
    pub fn key(&self) -> (u64, bool) {
        (self.line.last_sentence, self.is_open)
    }
}
