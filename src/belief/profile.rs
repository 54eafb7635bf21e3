//! What games so far have settled about one program. It passes from game to game.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::account::Account;
use super::sighting::{Place, Shown};
use super::slot::{Record, Roles, Trust, is_called_move_of, words_for_move, words_for_position};
use crate::dialect::{Line, Seen};
use crate::game::Player;

/// More slots or kinds of line than this are chatter, and would only swell recordings.
const MOST_KEPT: usize = 400;

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub(super) slots: Slots,
    pub wording: Wording,
    /// How many of the user's answers its set-up takes, where a game has shown that.
    pub answers_needed: Option<usize>,
}

/// Which slots show what.
#[derive(Clone, Debug, Default)]
pub(super) struct Slots {
    /// Shared until written, since most accounts of an opening are dropped unused.
    pub records: Arc<FxHashMap<u64, (Place, Record)>>,
    pub habits: Habits,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Habits {
    /// Its moves have been shown by more than a bare number.
    pub shows_moves: bool,
    pub takes_amounts: bool,
    /// Words that the dialect calls its move have been borne out, so a new phrasing starts with that record.
    pub words_hold: bool,
}

/// The kinds of line that it writes during play, each by an example.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wording {
    pub(super) prompts: FxHashMap<(u64, bool), Prompt>,
    pub(super) lines: FxHashMap<u64, Arc<Line>>,
    /// Closing lines, in quotes, that only hint at our win, but that experiment has shown to mean it.
    pub concessions: Vec<String>,
}

/// The line at which a program waits.
#[derive(Clone, Debug)]
pub(crate) struct Prompt {
    pub line: Arc<Line>,
    /// It has no newline.
    pub is_open: bool,
}

impl Profile {
    /// For a program of which only the number of its questions is known.
    pub fn with_answers(count: usize) -> Self {
        Self { answers_needed: Some(count), ..Self::default() }
    }

    pub fn new(account: &Account, wording: Wording, answers_needed: Option<usize>) -> Self {
        let mut slots = account.slots.clone();
        let records = Arc::make_mut(&mut slots.records);
        // One misreport can strip a slot of its role. Unless another has taken that over, its words get a new hearing.
        if !account.states_moves() {
            let tells_of_play = Roles::all() - Roles::IDLE - Roles::HEAP;
            records.retain(|_, (place, record)| {
                record.roles.intersects(tells_of_play) || words_for_move(place) < Trust::Likely
            });
        }
        for (place, record) in records.values_mut() {
            (record.last, record.opened) = (None, false);
            // A toss may give the players each other's names in the next game.
            let has_seat = [Player::Human, Player::Computer].into_iter().any(|seat| is_called_move_of(place, seat));
            if record.roles.intersects(Roles::MOVE) && !has_seat {
                record.roles |= Roles::MOVE;
            }
        }
        Self { slots, wording, answers_needed }
    }
}

impl Slots {
    pub fn get(&self, place: &Place) -> Option<&Record> {
        self.records.get(&place.slot()).map(|(_, record)| record)
    }

    /// Arithmetic never takes a role from the user's own pattern.
    pub fn record(&self, shown: &Shown) -> Record {
        let (place, mut record) = (&shown.place, self.get(&shown.place).copied().unwrap_or(Record::new(&shown.place)));
        if self.habits.words_hold && is_called_move_of(place, Player::Computer) {
            record.moves = record.moves.max(1);
        }
        if words_for_move(place) == Trust::Own {
            record.roles = Roles::ITS_MOVE;
        } else if words_for_position(place, Roles::PILE) == Trust::Own {
            let known = record.roles & Roles::POSITION;
            record.roles = if known.is_empty() { Record::new(place).roles & Roles::POSITION } else { known };
        }
        record
    }

    pub fn insert(&mut self, shown: &Shown, record: Record) {
        let records = Arc::make_mut(&mut self.records);
        if records.len() < MOST_KEPT || records.contains_key(&shown.slot) {
            records.insert(shown.slot, (shown.place.clone(), record));
        }
    }
}

impl Wording {
    pub fn has_prompts(&self) -> bool {
        !self.prompts.is_empty()
    }

    pub fn knows_prompt(&self, prompt: &Prompt) -> bool {
        self.prompts.contains_key(&prompt.key())
    }

    pub fn knows_line(&self, line: &Line) -> bool {
        self.lines.contains_key(&line.shape)
    }

    pub fn add_prompt(&mut self, prompt: Prompt) {
        if self.prompts.len() < MOST_KEPT {
            self.prompts.entry(prompt.key()).or_insert(prompt);
        }
    }

    pub fn add_lines(&mut self, lines: &[Arc<Line>]) {
        for line in lines.iter().filter(|line| line.has_words()) {
            if self.lines.len() < MOST_KEPT {
                self.lines.entry(line.shape).or_insert_with(|| Arc::clone(line));
            }
        }
    }

    /// The words under which each player has been seen to move or been asked to, which place the names in an ending.
    pub fn seen<'a>(&'a self, account: &'a Account, answers: &'a [String]) -> Seen<'a> {
        let leads = |role: Roles| {
            let rivals = Roles::MOVE | Roles::POSITION;
            // One match may be chance. That will do only where the words say the same, or say nothing against it.
            let is_move = |place: &Place, record: &Record| match (role, place.mention()) {
                (Roles::ITS_MOVE, _) if is_called_move_of(place, Player::Human) => record.moves > 1,
                (_, Some(mention)) if mention.mover.is_some() => true,
                // "Your move (not 4)" shows the program's move, but not under its name.
                _ if self.prompts.keys().any(|&(shape, _)| shape == place.line.last_sentence) => false,
                _ => {
                    words_for_move(place) > Trust::Echo && (record.checked > 0 || !record.roles.intersects(Roles::IDLE))
                }
            };
            let slots = (account.slots.records.values()).filter(|(place, record)| {
                record.last.is_some() && record.roles & rivals == role && is_move(place, record)
            });
            sorted(slots.filter_map(|(place, _)| Some(place.line.lead_of(place.mention()?))))
        };
        Seen {
            computer: leads(Roles::ITS_MOVE),
            human: leads(Roles::OUR_MOVE),
            prompts: sorted(self.prompts.values().map(|prompt| prompt.line.text.as_str())),
            asides: sorted(self.lines.values().map(|line| line.text.as_str())),
            answers,
        }
    }
}

/// The order of a hash map must not reach a verdict, or a replay could differ from its game.
fn sorted<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut texts: Vec<_> = texts.collect();
    texts.sort_unstable();
    texts
}

impl Prompt {
    /// The same whatever numbers it holds, and whatever was written before it on its line.
    pub fn key(&self) -> (u64, bool) {
        (self.line.last_sentence, self.is_open)
    }
}
