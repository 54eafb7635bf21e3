//! The flags that make or change a decision. The walk at a terminal takes the same words.

use std::path::PathBuf;

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::class::{Check, Decision, Help, Mark, Points, Status};
use crate::cli::drive_flags::MAX_DIALECT_BYTES;
use crate::error::{Error, Result};
use crate::system::store::read_text;

#[derive(Parser, Clone, Debug, Default, PartialEq)]
pub(super) struct DecisionFlags {
    /// The file that is the program, from the top of the submission
    #[arg(long, value_name = "FILE", help_heading = HELP)]
    entry: Option<String>,

    /// The reply to the next question asked before play; repeat it for each
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true, help_heading = HELP)]
    answers: Vec<String>,

    /// An argument to add to those of the assignment; repeat it for each
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true, help_heading = HELP)]
    args: Vec<String>,

    /// How a move is typed, as in '{heap} {take}'
    #[arg(long, value_name = "FORM", help_heading = HELP)]
    reply: Option<String>,

    /// TOML regexes for reading its output
    #[arg(long, value_name = "FILE", help_heading = HELP)]
    dialect: Option<PathBuf>,

    /// Whether its last mover loses, if the assignment leaves that open
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true",
          hide_possible_values = true, help_heading = HELP)]
    misere: Option<bool>,

    /// Pass a check; repeat it for each
    #[arg(long, value_name = "CHECK", value_parser = check(), ignore_case = true, help_heading = OWN)]
    pass: Vec<Check>,

    /// Fail a check; failing builds also fails all that are unknown
    #[arg(long, value_name = "CHECK", value_parser = check(), ignore_case = true, help_heading = OWN)]
    fail: Vec<Check>,

    /// The whole score, whatever the checks add up to
    #[arg(long, value_name = "N", value_parser = parse_score, allow_negative_numbers = true, help_heading = OWN)]
    score: Option<Points>,

    /// Words for the student; '' removes them
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = OWN)]
    comment: Option<String>,

    /// Apply the earlier decision to files that have changed since
    #[arg(long, help_heading = OWN)]
    keep: bool,

    /// Drop the whole decision, and any help
    #[arg(long, conflicts_with = "keep", help_heading = OWN)]
    undo: bool,
}

const HELP: &str = "Help, to mark the student again with";
const OWN: &str = "Your own decision";

impl DecisionFlags {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The decision about `files` once these flags have changed that of `mark`. `None` if nothing is left of it.
    pub fn decision(&self, mark: &Mark, files: &str) -> Result<Option<Decision>> {
        // A decision about other files must not come into force because of, say, a new comment.
        let earlier = if self.keep { mark.decision.as_ref() } else { mark.applied_decision().filter(|_| !self.undo) };
        let blank = Decision { files: files.to_owned(), max_score: mark.max_score(), ..Decision::default() };
        let Decision { help, mut checks, score, comment, .. } = earlier.unwrap_or(&blank).clone();
        for (named, status) in [(&self.pass, Status::Passed), (&self.fail, Status::Failed)] {
            for &check in named {
                if !mark.checks.iter().any(|marked| marked.name == check) {
                    return Err(Error::Invalid(format!("this assignment has no check {}", check.name())));
                } else if self.pass.contains(&check) && self.fail.contains(&check) {
                    return Err(Error::Invalid(format!("{} cannot be both passed and failed", check.name())));
                }
                checks.insert(check, status);
            }
        }
        let score = self.score.or(score);
        if let Some(score) = score.filter(|&score| score > blank.max_score) {
            return Err(Error::Invalid(format!("a score of {score} is over the maximum of {}", blank.max_score)));
        }
        let comment = self.comment.clone().or(comment).filter(|comment| !comment.trim().is_empty());
        let decision = Decision { help: self.help(help)?, checks, score, comment, ..blank.clone() };
        Ok(Some(decision).filter(|decision| *decision != blank))
    }

    fn help(&self, earlier: Help) -> Result<Help> {
        let or = |given: &Vec<String>, earlier| if given.is_empty() { earlier } else { given.clone() };
        let dialect = self.dialect.as_ref().map(|path| read_text(path, MAX_DIALECT_BYTES)).transpose()?;
        Ok(Help {
            entry: self.entry.clone().or(earlier.entry),
            answers: or(&self.answers, earlier.answers),
            args: or(&self.args, earlier.args),
            reply: self.reply.clone().or(earlier.reply),
            dialect: dialect.or(earlier.dialect),
            misere: self.misere.or(earlier.misere),
        })
    }
}

fn check() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::ALL.map(Check::name)).try_map(|name| {
        Check::ALL.into_iter().find(|check| check.name().eq_ignore_ascii_case(&name)).ok_or("it is no check")
    })
}

fn parse_score(text: &str) -> Result<Points, &'static str> {
    let score = text.trim().replace(',', ".").parse::<f64>().ok().filter(|score| score.is_finite() && *score >= 0.0);
    score.map(|score| Points(score.abs())).ok_or("give a number of points, such as 80 or 7.5")
}
