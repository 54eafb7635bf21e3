//! What comes of the lines that a person types at a question before play.

use crate::text::quote;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum AtQuestion {
    Type(String),
    /// They are told this, and asked again.
    Say(String),
    /// The solver takes over.
    Auto,
    Quit,
}

pub(crate) const NO_PROPOSAL: &str = "I have no answer for this, so type your own.";

/// `proposal` is what nehmen would answer by itself.
pub(crate) fn at_question(line: String, proposal: Option<&str>) -> AtQuestion {
    // "help" and "exit" are commands at a move, but here they may be entries of the program's menu.
    match line.trim().to_lowercase().as_str() {
        "?" => AtQuestion::Say(proposal.map_or(NO_PROPOSAL.to_owned(), |one| format!("I would type {}.", quote(one)))),
        "auto" => AtQuestion::Auto,
        "quit" => AtQuestion::Quit,
        _ => AtQuestion::Type(line),
    }
}
