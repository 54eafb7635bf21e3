//! The file that `learn --save` writes and `--profile` reads. See docs/learning.md.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::belief::StoredProfile;
use crate::dialect::{Form, Source};
use crate::game::Rules;
use crate::learn::Learnt;
use crate::referee::Basis;

pub(crate) const MAX_PROFILE_BYTES: u64 = 16 << 20;

const VERSION_KEY: &str = "nehmen_profile";
/// The format that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedProfile {
    nehmen_profile: u64,
    /// `None` if the pile is dealt.
    pub sticks: Option<u64>,
    pub rules: Rules,
    pub basis: Basis,
    pub answers: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Form>,
    #[serde(default)]
    pub wording: StoredProfile,
    /// Left out if it is the built-in one, so that a later release reads with its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<Source>,
}

impl SavedProfile {
    pub fn of(Learnt { setup, profile, .. }: &Learnt) -> Self {
        let source = setup.dialect.source();
        Self {
            nehmen_profile: VERSION,
            sticks: setup.sticks,
            rules: setup.rules.clone(),
            basis: setup.basis,
            answers: setup.answers.clone(),
            reply: setup.form.clone(),
            wording: profile.as_ref().into(),
            dialect: Source::built_in().is_ok_and(|built_in| built_in != *source).then(|| source.clone()),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let json: Value = serde_json::from_str(text).map_err(|error| format!("it is cut, or is not JSON: {error}"))?;
        match json.get(VERSION_KEY).and_then(Value::as_u64) {
            None => Err(format!("it has no `{VERSION_KEY}` number, so `nehmen learn --save` did not write it")),
            Some(version) if version > VERSION => Err(format!(
                "it is in profile format version {version}, and this nehmen reads up to version {VERSION}; upgrade nehmen"
            )),
            Some(_) => serde_json::from_str(text).map_err(|error| format!("the profile is damaged: {error}")),
        }
    }
}
