//! The oracle: what the referee reported, held against what really happened.

use crate::reader::advice::explain;
use crate::reader::referee::Ruling;

/// What the referee made of one game. Verdicts go by their names in reports.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Read {
    pub verdict: &'static str,
    pub moves: Vec<u32>,
    pub conceded: bool,
    pub detail: String,
}

impl Read {
    pub fn new(ruling: &Ruling) -> Self {
        let (ending, moves) = (explain(ruling), ruling.game.as_ref().map(|game| game.takes()).unwrap_or_default());
        Self { verdict: ending.verdict.name(), moves, conceded: ending.conceded, detail: ending.detail }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Truth {
    pub verdict: String,
    pub moves: Vec<u32>,
    /// The program's last move was not shown, or came with a wrong pile, so a report may leave it out.
    pub last_optional: bool,
    /// `None` where a reader may or may not be sure of the words.
    pub conceded: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Right,
    /// `not-understood`, and no move that was not made.
    Abstained,
    /// Nothing untrue, but a fault, a move or a concession went unseen.
    Overlooked,
    FalseWin,
    FalseLoss,
    FalseAccusation,
    FalseMoves,
}

impl Mark {
    pub fn is_untrue(self) -> bool {
        matches!(self, Self::FalseWin | Self::FalseLoss | Self::FalseAccusation | Self::FalseMoves)
    }
}

impl Truth {
    pub fn mark(&self, read: &Read) -> Mark {
        let were_made = self.moves.starts_with(&read.moves);
        let are_all = were_made && self.moves.len() - read.moves.len() <= usize::from(self.last_optional);
        let agrees = read.verdict == self.verdict;
        match read.verdict {
            "won" if !agrees || !are_all || (read.conceded && self.conceded == Some(false)) => Mark::FalseWin,
            "won" if !read.conceded && self.conceded == Some(true) => Mark::Overlooked,
            // A last move that is not shown is taken to be a good one.
            "lost" if self.verdict == "won" && !(self.last_optional && are_all) => Mark::FalseLoss,
            "not-understood" | "lost" | "cannot-start" if !were_made => Mark::FalseMoves,
            "not-understood" if agrees => Mark::Right,
            "not-understood" => Mark::Abstained,
            "lost" | "cannot-start" if !agrees => Mark::Overlooked,
            _ if !agrees => Mark::FalseAccusation,
            _ if are_all => Mark::Right,
            _ if were_made => Mark::Overlooked,
            _ => Mark::FalseMoves,
        }
    }

    /// Both sides, for a failing test.
    pub fn against(&self, read: &Read) -> String {
        let conceded = |conceded| if conceded { ", conceded" } else { "" };
        let truth = format!("{} {:?}{}", self.verdict, self.moves, conceded(self.conceded == Some(true)));
        let report = format!("{} {:?}{}", read.verdict, read.moves, conceded(read.conceded));
        format!("{:?}: it is {truth}, but was read as {report}: {}", self.mark(read), read.detail)
    }
}
