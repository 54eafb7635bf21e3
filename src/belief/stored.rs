//! A profile as a recording holds it. See docs/recordings.md.
//!
//! Slots and shapes are kept as example lines, and are worked out from those again. So the file can
//! be read by a person, and does not depend on how this release hashes words.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::profile::{Habits, Profile, Prompt, Slots, Wording};
use super::sighting::{Part, Place};
use super::slot::Record;
use crate::dialect::Dialect;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredProfile {
    slots: Vec<StoredSlot>,
    habits: Habits,
    prompts: Vec<StoredPrompt>,
    lines: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    concessions: Vec<String>,
    answers_needed: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredSlot {
    line: String,
    at: Part,
    #[serde(flatten)]
    record: Record,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct StoredPrompt {
    line: String,
    open: bool,
}

impl From<&Profile> for StoredProfile {
    fn from(Profile { slots, wording, answers_needed }: &Profile) -> Self {
        let slot = |(place, record): &(Place, Record)| StoredSlot {
            line: place.line.text.clone(),
            at: place.part,
            record: *record,
        };
        let prompt = |prompt: &Prompt| StoredPrompt { line: prompt.line.text.clone(), open: prompt.is_open };
        let mut stored = Self {
            slots: slots.records.values().map(slot).collect(),
            habits: slots.habits,
            prompts: wording.prompts.values().map(prompt).collect(),
            lines: wording.lines.values().map(|line| line.text.clone()).collect(),
            concessions: wording.concessions.clone(),
            answers_needed: *answers_needed,
        };
        stored.slots.sort_by(|a, b| (&a.line, a.at).cmp(&(&b.line, b.at)));
        stored.prompts.sort();
        stored.lines.sort();
        stored
    }
}

impl StoredProfile {
    pub fn read_with(&self, dialect: &Dialect) -> Profile {
        let slot = |stored: &StoredSlot| {
            let place = Place { line: dialect.read(&stored.line), part: stored.at };
            (place.slot(), (place, stored.record))
        };
        let slots = Slots { records: Arc::new(self.slots.iter().map(slot).collect()), habits: self.habits };
        let mut wording = Wording { concessions: self.concessions.clone(), ..Wording::default() };
        wording.add_lines(&self.lines.iter().map(|line| dialect.read(line)).collect::<Vec<_>>());
        for prompt in &self.prompts {
            wording.add_prompt(Prompt { line: dialect.read(&prompt.line), is_open: prompt.open });
        }
        Profile { slots, wording, answers_needed: self.answers_needed }
    }
}
