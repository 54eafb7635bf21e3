//! The file that `learn --save` writes and `--profile` reads. See docs/learning.md.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::parse::dialect::{Form, Source, untypable};
use crate::reader::fit::StoredWording;
use crate::reader::learn::Learnt;
use crate::reader::talk::{RuleSource, RuleSources};
use crate::theory::game::{Opening, Rules};

pub(crate) const MAX_PROFILE_BYTES: u64 = 16 << 20;

const VERSION_KEY: &str = "nehmen_profile";
/// The format that this release writes, and the newest that it reads.
const VERSION: u64 = 2;
/// Far more than is ever saved. Each example has to be read with the dialect.
const MOST_EXAMPLES: usize = 10_000;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedProfile {
    nehmen_profile: u64,
    /// `None` if the pile is dealt. The key is required, so that a lost line does not pass for that.
    #[serde(deserialize_with = "Option::deserialize")]
    sticks: Option<u64>,
    /// In place of `sticks`. It is empty if they are dealt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heaps: Option<Vec<u64>>,
    pub rules: Rules,
    #[serde(with = "WholeBasis")]
    #[serde(rename = "basis")]
    pub sources: RuleSources,
    pub answers: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Form>,
    #[serde(default)]
    pub wording: StoredWording,
    /// Only the user's own keys, so that a later release reads the rest with its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<Source>,
}

/// In a recording a missing part counts as given. Here that would let a slip turn a guess into the law.
#[derive(Serialize, Deserialize)]
#[serde(remote = "RuleSources", deny_unknown_fields)]
struct WholeBasis {
    opening: RuleSource,
    amounts: RuleSource,
    bans: RuleSource,
    ending: RuleSource,
}

impl SavedProfile {
    pub fn of(Learnt { setup, profile, .. }: &Learnt) -> Self {
        let (source, (sticks, heaps)) = (setup.dialect.source(), setup.opening.fields());
        Self {
            nehmen_profile: VERSION,
            sticks,
            heaps,
            rules: setup.rules.clone(),
            sources: setup.sources,
            answers: setup.answers.clone(),
            reply: setup.form.clone(),
            wording: profile.as_ref().into(),
            dialect: Some(source.own()).filter(|own| *own != Source::default()),
        }
    }

    pub fn opening(&self) -> Result<Opening, String> {
        Opening::stored(self.sticks, self.heaps.as_deref())
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let json: Value = serde_json::from_str(text).map_err(|error| format!("it is cut, or is not JSON: {error}"))?;
        let version = json
            .get(VERSION_KEY)
            .ok_or_else(|| format!("it has no `{VERSION_KEY}` key, so `nehmen learn --save` did not write it"))?;
        match version.as_u64() {
            Some(version) if version > VERSION => Err(format!(
                "it is in profile format version {version}, and this nehmen reads up to version {VERSION}; upgrade nehmen"
            )),
            Some(1..) => Self::read(text, &json).map_err(|why| format!("the profile is damaged: {why}")),
            _ => Err(format!("the profile is damaged: `{VERSION_KEY}` must be a version number, such as {VERSION}")),
        }
    }

    /// From `text` rather than `json`, so that an error names its line.
    fn read(text: &str, json: &Value) -> Result<Self, String> {
        let saved: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if json["rules"].get("max").is_some() && json["rules"].get("moves").is_some() {
            return Err("`rules` holds both `max` and `moves`; keep one".to_owned());
        }
        let lists = ["slots", "prompts", "lines"].into_iter().filter_map(|key| json["wording"][key].as_array());
        if lists.map(Vec::len).sum::<usize>() > MOST_EXAMPLES {
            return Err(format!("`wording` holds more than the limit of {MOST_EXAMPLES} examples"));
        }
        match saved.answers.iter().zip(1..).find_map(|(answer, number)| Some((number, untypable(answer)?))) {
            Some((number, why)) => Err(format!("answer {number} cannot be typed: {why}")),
            None => Ok(saved),
        }
    }
}
