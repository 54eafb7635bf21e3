//! What passes between us and a program.

use std::fmt;

use crate::theory::game::{Bid, Move};

/// One thing that a program did, or that we did to it. A recording is the list of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Output(String),
    Waiting(Wait),
    Exited(Exit),
    TimedOut,
    /// We took an amount by typing `typed`, and perhaps an answer at a second prompt. An audit may offer an illegal one.
    Move {
        bid: Bid,
        typed: String,
    },
    /// In place of a move, an audit typed something that is no amount.
    Junk(String),
    /// We gave no move, which ends the game.
    Left,
    /// We typed something at a question or a pause.
    Answer(String),
}

impl Event {
    /// What we typed, if this is an input to the program.
    pub fn typed(&self) -> Option<&str> {
        if let Self::Move { typed, .. } | Self::Junk(typed) | Self::Answer(typed) = self { Some(typed) } else { None }
    }

    /// Our reply, if this is one to a move prompt.
    pub fn reply(&self) -> Option<Reply> {
        match self {
            Self::Move { bid, .. } => Some(Reply::Take(*bid)),
            Self::Junk(text) => Some(Reply::Junk(text.clone())),
            _ => None,
        }
    }
}

/// What whoever fills the human's seat gives when asked for a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Take(Bid),
    Junk(String),
}

impl From<Move> for Reply {
    fn from(take: Move) -> Self {
        Self::Take(take.into())
    }
}

/// How sure it is that the program waits for input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    /// The kernel cannot tell, and there has been no output for so many milliseconds.
    Quiet(u32),
    /// The kernel shows it blocked on its terminal.
    Blocked,
    /// It has stayed blocked for long enough that no output can be on its way.
    Settled,
}

impl Wait {
    /// Enough quiet after a prompt that has been answered before.
    pub const BRIEF: u32 = 15;
    /// Enough after other text that asks for something.
    pub const SHORT: u32 = 250;
    /// Enough to believe that the program is not about to make the first move itself.
    pub const LONG: u32 = 1000;

    pub fn at_least(self, quiet: u32) -> bool {
        !matches!(self, Self::Quiet(so_far) if so_far < quiet)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Status(i32),
    Signal(i32),
}

impl Exit {
    /// "exit 1" or "signal 11".
    pub fn label(self) -> String {
        match self {
            Self::Status(status) => format!("exit {status}"),
            Self::Signal(signal) => format!("signal {signal}"),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match *self {
            Self::Status(status) => return write!(f, "exited with status {status}"),
            Self::Signal(4) => " (illegal instruction)",
            Self::Signal(6) => " (abort)",
            Self::Signal(8) => " (arithmetic error)",
            Self::Signal(11) => " (segmentation fault)",
            Self::Signal(_) => "",
        };
        let (Self::Signal(signal) | Self::Status(signal)) = self;
        write!(f, "was killed by signal {signal}{name}")
    }
}

/// What the loop around a program is to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Listen,
    /// An event of our own, which is typed if it has a text.
    Give(Event),
    End,
}
