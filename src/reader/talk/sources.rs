//! What the rules rest on, and so how much may be said in their name.

use serde::{Deserialize, Serialize};

/// How one part of the rules is known, the surest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RuleSource {
    #[default]
    Given,
    /// By experiment.
    Learnt,
    /// From the program's words or its own moves, as it refuses nothing.
    Inferred,
    /// A guess stands in for it.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RuleSources {
    pub opening: RuleSource,
    pub amounts: RuleSource,
    pub bans: RuleSource,
    pub ending: RuleSource,
}

impl RuleSources {
    pub const UNKNOWN: Self = Self::all(RuleSource::Unknown);

    pub const fn all(source: RuleSource) -> Self {
        Self { opening: source, amounts: source, bans: source, ending: source }
    }

    /// In the order of `Plays::parts`.
    pub fn parts(self) -> [RuleSource; 4] {
        [self.opening, self.amounts, self.bans, self.ending]
    }

    pub fn is_given(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_complete(self) -> bool {
        !self.parts().contains(&RuleSource::Unknown)
    }

    /// Whether the rules are all known, and some were not given.
    pub fn was_learnt(self) -> bool {
        self.is_complete() && !self.is_given()
    }

    /// Whether the moves of a game can be judged, though perhaps not its result.
    pub fn knows_moves(self) -> bool {
        self.opening.max(self.amounts).max(self.bans) < RuleSource::Unknown
    }
}
