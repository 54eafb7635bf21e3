//! What a reading of the output amounts to. `advice` puts it into words.

use serde::{Deserialize, Serialize};

use crate::event::{Exit, Reply};
use crate::outcome::Verdict;
use crate::reader::fit::{Testimony, TurnMoves};
use crate::reader::talk::{Obstacle, RuleSources, Stop, TypedRoll};
use crate::theory::game::{Bid, Game, IllegalMove, Player, Position};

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
    Fault(Fault),
    /// A fault that came later in a game with a bad reply.
    Unsound(Fault),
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
    /// It asked for our move again without making one.
    SkippedTurn,
    /// In a game for two people, it asked the one who had just moved.
    SameSeat,
    /// This goes against its other numbers.
    Discord(Testimony),
    RefusedMove,
    AsksWithNoMoveLeft,
    /// It names this player, who has lost.
    WrongWinner(Player),
    /// It stops at the end of the game with no word on who won.
    NoWinner,
    /// It names a winner with the game still open.
    EndedEarly,
    /// This player should have started.
    WrongStarter(Player),
    Stopped(Stop),
    CannotStart(i32),
    Accepted(IllegalMove),
    BrokenByReply(Stop),
    /// After junk it ran to the end of the game, and waited at none of its prompts.
    PlaysAlone,
}

/// How a program went on after a bad reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reaction {
    AskedAgain,
    /// It took a legal amount in its place.
    CutDown,
    PassedTurn,
    EndedGame,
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
    /// The human won by the rules, but only another game can show that it took our last move.
    Unproven,
    Obstacle(Obstacle),
    /// What we took for the first move prompt may have been a question.
    MayBeQuestion,
    /// Our reply may have chosen from a list, and not been taken as an amount.
    UnreadMenu,
    AskedMidGame,
    NeverBegan(Exit),
    /// The game was played by a guess at the rules.
    RulesUnknown,
    /// It was won by rules that were learnt, and the program did not say so.
    Unconceded,
}

impl Finding {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Won(_) => Verdict::Won,
            Self::Asks | Self::Lost | Self::Tolerated | Self::Unfinished => Verdict::Lost,
            Self::Suspicion(_) | Self::Doubt(_) => Verdict::NotUnderstood,
            Self::Fault(Fault::IllegalMove(_) | Fault::SeveralHeaps | Fault::SkippedTurn) => Verdict::IllegalMove,
            Self::Fault(Fault::Stopped(Stop::TimedOut)) => Verdict::Timeout,
            Self::Fault(Fault::Stopped(Stop::Flooded)) => Verdict::Flood,
            Self::Fault(Fault::Stopped(_)) => Verdict::Crash,
            Self::Fault(Fault::CannotStart(_)) => Verdict::CannotStart,
            Self::Fault(Fault::Accepted(_)) => Verdict::AcceptsIllegal,
            Self::Fault(Fault::BrokenByReply(_) | Fault::PlaysAlone) | Self::Unsound(_) => Verdict::Fragile,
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
    pub all_moves: Vec<TurnMoves>,
    /// The moves that were surely made; none if play never began.
    pub game: Option<Game>,
    /// The lines that show them, and the result.
    pub evidence: Vec<Evidence>,
    /// Which of our replies were no moves, but ended a pause.
    pub ignored: Vec<usize>,
    pub notes: Vec<Note>,
    /// The game's first bad reply, and what came of the last.
    pub bad_reply: Option<Reply>,
    pub reaction: Option<Reaction>,
    /// Its closing words name the winner for certain.
    pub names_winner: bool,
    /// What the rules rested on.
    pub sources: RuleSources,
    /// The program has borne out the opening, and that it took a reply of ours for a move.
    pub shows_pile: bool,
    pub shows_our_move: bool,
}

impl Ruling {
    pub fn has_two_players(&self) -> bool {
        self.all_moves.first().is_some_and(|moves| moves.has_two_players)
    }

    /// "the human", or with two players, one of them by who moved last.
    pub fn name_of(&self, player: Player) -> String {
        match player {
            _ if !self.has_two_players() => format!("the {player}"),
            Player::Human => "the player whose turn came next".to_owned(),
            Player::Computer => "the player who moved last".to_owned(),
        }
    }

    /// The first amount that we typed and that is not among the moves.
    pub fn offered(&self) -> Option<Bid> {
        if let Some(reply) = &self.bad_reply {
            return if let Reply::Take(bid) = reply { Some(*bid) } else { None };
        }
        let (moves, game) = self.all_moves.first().zip(self.game.as_ref())?;
        moves.typed.bid().filter(|_| game.position().sticks().cast_signed() == moves.before)
    }
}

/// A line of output, and what it shows once `after` moves have been made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub after: usize,
    pub shows: Shows,
    /// The number, if the line has it in digits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<i64>,
    pub line: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shows {
    Pile,
    Total,
    /// The last of those moves.
    Move,
    /// The result, or the fault.
    Verdict,
}

/// Something that changes no verdict, but that the user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// What it did after the game was over.
    Afterwards(Stop),
    MovedAfterConceding,
    /// Questions that we chose answers to, with those answers.
    Answered(Vec<(String, String)>, Vec<&'static str>),
    UnusedAnswers(Vec<String>),
    Roll(TypedRoll),
}
