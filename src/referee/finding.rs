//! What a reading of the output amounts to. `advice` puts it into words.

use super::event::Exit;
use crate::belief::{Flow, Witness};
use crate::dialect::Said;
use crate::game::{Bid, Game, IllegalMove, Player, Position};
use crate::outcome::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// The program asks for our move.
    Asks,
    Won(Ground),
    Lost,
    /// An audit's reply was refused, or nothing shows that it did harm.
    Tolerated,
    /// We gave no move.
    Unfinished,
    /// A trial has ended with these words. `is_confirmed` says that our last move was shown to be taken.
    Seen {
        said: Said,
        is_confirmed: bool,
    },
    Fault(Fault),
    /// It looks like a fault, but we may have misread.
    Suspicion(Fault),
    Doubt(Doubt),
}

/// What a win rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Conceded,
    /// It conceded with one move to go, which is this player's.
    ConcededBefore(Player),
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    IllegalMove(IllegalMove),
    /// It took from more than one heap in a turn.
    SeveralHeaps,
    /// This witness goes against the others.
    Discord(Witness),
    RefusedMove,
    AsksWithNoMoveLeft,
    /// It names this player, who has lost.
    WrongWinner(Player),
    /// It names a winner with the game still open.
    EndedEarly,
    /// This player should have started.
    WrongStarter(Player),
    Stopped(Stop),
    CannotStart(i32),
    Accepted(IllegalMove),
    BrokenByJunk(Stop),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// The readings that are left give different games.
    Differ,
    NoMove,
    NoPile,
    /// It plays with another pile than this one, which was given.
    OtherPile(Position),
    /// Its closing words may go against our win.
    Disputed,
    /// It stopped, and nothing shows that it took our last move or who won.
    Unconfirmed,
    /// It asks something before play that we have no answer to.
    Question,
    /// What we took for the first move prompt may have been a question.
    MayBeQuestion,
    /// An answer was typed at what seems to be the move prompt.
    AnswerWasMove,
    /// Our reply may have chosen from a list, and not been taken as an amount.
    UnreadMenu,
    AskedMidGame,
    KeepsAsking,
    /// It is quiet, after output that is no known prompt.
    MayBeWaiting,
    StarterUnseen,
    NeverBegan(Exit),
    TooMuchOutput,
    /// The game was played by a guess at the rules.
    RulesUnknown,
    /// It was won by rules that were learnt, and the program did not say so.
    Unconceded,
}

/// Why no more output will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It named a winner, offered another game or began one.
    LeftTheGame,
    Exited(Exit),
    TimedOut,
    Flooded,
}

impl Finding {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Won(_) => Verdict::Won,
            Self::Asks | Self::Lost | Self::Tolerated | Self::Unfinished | Self::Seen { .. } => Verdict::Lost,
            Self::Suspicion(_) | Self::Doubt(_) => Verdict::NotUnderstood,
            Self::Fault(Fault::IllegalMove(_) | Fault::SeveralHeaps) => Verdict::IllegalMove,
            Self::Fault(Fault::Stopped(Stop::TimedOut)) => Verdict::Timeout,
            Self::Fault(Fault::Stopped(Stop::Flooded)) => Verdict::Flood,
            Self::Fault(Fault::Stopped(_)) => Verdict::Crash,
            Self::Fault(Fault::CannotStart(_)) => Verdict::CannotStart,
            Self::Fault(Fault::Accepted(_)) => Verdict::AcceptsIllegal,
            Self::Fault(Fault::BrokenByJunk(_)) => Verdict::Fragile,
            Self::Fault(_) => Verdict::Misreport,
        }
    }

    pub fn is_unsure(self) -> bool {
        self.verdict() == Verdict::NotUnderstood
    }
}

impl Fault {
    /// A fault is only a suspicion unless nothing on our side could explain it.
    pub(super) fn provided(self, is_sure: bool) -> Finding {
        if is_sure { Finding::Fault(self) } else { Finding::Suspicion(self) }
    }
}

/// How a game ended, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ruling {
    pub finding: Finding,
    /// The output that shows it, in quotes.
    pub words: String,
    /// The kinds of line in the last turn, whatever numbers they hold.
    pub shapes: Vec<u64>,
    /// What each of the readings that were left says of the last turn.
    pub flows: Vec<Flow>,
    /// The moves that were surely made; none if play never began.
    pub game: Option<Game>,
    pub notes: Vec<Note>,
}

impl Ruling {
    /// The last amount that we typed, if it is not among the moves.
    pub fn offered(&self) -> Option<Bid> {
        let (flow, game) = self.flows.first().zip(self.game.as_ref())?;
        flow.typed_bid().filter(|_| game.position().sticks().cast_signed() == flow.before)
    }
}

/// Something that changes no verdict, but that the user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// What it did after the game was over.
    Afterwards(Stop),
    MovedAfterConceding,
    /// Questions that the dialect answered, with its answers.
    Answered(Vec<(String, String)>),
    UnusedAnswers(Vec<String>),
    /// The junk that an audit typed.
    Junk(String),
}
