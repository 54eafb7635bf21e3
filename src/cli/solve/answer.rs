//! All that one run of `solve` says, as sentences and as JSON.

use std::fmt;

use serde::Serialize;

use super::finding::Finding;
use super::overview::Overview;
use super::words::wrapped;
use crate::theory::game::Rules;

#[derive(Serialize)]
pub(super) struct Answer<'a> {
    pub rules: &'a Rules,
    /// There is none without a pile.
    #[serde(flatten)]
    pub finding: Option<Finding>,
    #[serde(flatten)]
    pub overview: &'a Overview,
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&wrapped(&format!("Rules: {}.", self.rules)))?;
        if let Some(finding) = &self.finding {
            write!(f, "{finding}")?;
        }
        write!(f, "{}{}", self.overview.period_in_words(self.rules), self.overview.strategy_in_words())
    }
}
