//! A wording as recordings and profiles hold it. See docs/recordings.md.
//!
//! Slots and shapes are kept as example lines, and are worked out from those again. So the file can be read by a
//! person, and does not depend on how this release hashes words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::role::{self, Role, is_hopeless};
use super::sighting::{Part, Place};
use super::wording::{Habits, Prompt, Wording};
use crate::parse::dialect::Dialect;

/// The score of a role that a stored slot leaves out.
const LEFT_OUT: f32 = -8.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredWording {
    slots: Vec<StoredSlot>,
    habits: Habits,
    prompts: Vec<StoredPrompt>,
    lines: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    closings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    concessions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredSlot {
    line: String,
    at: Part,
    /// Without them the slot starts from its words. They are by name, so that an unknown role can be passed over.
    #[serde(default)]
    scores: Option<BTreeMap<String, i8>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct StoredPrompt {
    line: String,
    open: bool,
}

fn name(role: Role) -> String {
    serde_json::to_value(role).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

impl From<&Wording> for StoredWording {
    fn from(wording: &Wording) -> Self {
        let slot = |(place, scores): &(Place, role::Scores)| {
            let open = Role::ALL.into_iter().zip(scores).filter(|&(_, &score)| !is_hopeless(score));
            let scores = Some(open.map(|(role, score)| (name(role), score.round() as i8)).collect());
            StoredSlot { line: place.line.text.clone(), at: place.part, scores }
        };
        let prompt = |prompt: &Prompt| StoredPrompt { line: prompt.line.text.clone(), open: prompt.is_open };
        let mut stored = Self {
            slots: wording.slots.values().map(slot).collect(),
            habits: wording.habits,
            prompts: wording.prompts.values().map(prompt).collect(),
            lines: wording.line_texts().into_iter().map(str::to_owned).collect(),
            closings: wording.closing_texts().into_iter().map(str::to_owned).collect(),
            concessions: wording.concessions.clone(),
        };
        stored.slots.sort_by(|a, b| (&a.line, a.at).cmp(&(&b.line, b.at)));
        stored.prompts.sort();
        stored
    }
}

impl StoredWording {
    pub fn read_with(&self, dialect: &Dialect) -> Wording {
        let mut wording = Wording { concessions: self.concessions.clone(), habits: self.habits, ..Wording::default() };
        for (stored, scores) in self.slots.iter().filter_map(|stored| Some((stored, stored.scores.as_ref()?))) {
            let place = Place { line: dialect.read(&stored.line), part: stored.at };
            let priors = role::priors(&place);
            let score =
                |role| scores.get(&name(role)).map_or(LEFT_OUT.min(priors[role as usize]), |&score| score.into());
            wording.add_slot(&place, role::carried(&place, &Role::ALL.map(score)));
        }
        wording.add_lines(&self.lines.iter().map(|line| dialect.read(line)).collect::<Vec<_>>());
        wording.add_closing(&self.closings.iter().map(|line| dialect.read(line)).collect::<Vec<_>>());
        for prompt in &self.prompts {
            wording.add_prompt(Prompt { line: dialect.read(&prompt.line), is_open: prompt.open });
        }
        wording
    }
}
