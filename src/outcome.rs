//! Verdicts, findings and results. Their fields are the JSON that the commands print.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text::{count, list};
use crate::theory::game::{Family, Game, Move, Player, Position, Turn};
use crate::theory::solver::Table;

/// How a game, a hunt or an audit ended. Faults sort first, the gravest at the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The program made a move that the rules forbid.
    IllegalMove,
    /// Its pile does not add up, it refused a legal move, it asked for a move with none left, or it named the wrong winner.
    Misreport,
    /// It ended mid-game.
    Crash,
    /// It neither asked nor ended in time.
    Timeout,
    /// It wrote over 1 MiB in one turn.
    Flood,
    /// It is missing or cannot be executed.
    CannotStart,
    /// The harness could not read it. That is no fault of the program's.
    NotUnderstood,
    /// The solver won by the rules, the program stopped playing, and nothing it showed contradicts the win.
    Won,
    /// The attempts or the budget ran out.
    Lost,
    /// In an audit, it let an illegal reply stand.
    AcceptsIllegal,
    /// In a strict audit, a reply that is no amount made it crash, loop or hang.
    Fragile,
    /// In an audit, it threw away a won position.
    Flawed,
    /// In an audit, no fault or mistake was seen. This is no proof.
    Flawless,
}

impl Verdict {
    pub(crate) const ALL: [Self; 13] = [
        Self::IllegalMove,
        Self::Misreport,
        Self::Crash,
        Self::Timeout,
        Self::Flood,
        Self::CannotStart,
        Self::NotUnderstood,
        Self::Won,
        Self::Lost,
        Self::AcceptsIllegal,
        Self::Fragile,
        Self::Flawed,
        Self::Flawless,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::IllegalMove => "illegal-move",
            Self::Misreport => "misreport",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Flood => "flood",
            Self::CannotStart => "cannot-start",
            Self::NotUnderstood => "not-understood",
            Self::Won => "won",
            Self::Lost => "lost",
            Self::AcceptsIllegal => "accepts-illegal",
            Self::Fragile => "fragile",
            Self::Flawed => "flawed",
            Self::Flawless => "flawless",
        }
    }

    /// Whether a game with this verdict was not played to a proper end.
    pub(crate) fn is_fault(self) -> bool {
        !matches!(self, Self::Won | Self::Lost | Self::Flawed | Self::Flawless)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How one game ended, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub verdict: Verdict,
    pub detail: String,
    /// The detail holds something to read even after a success.
    pub has_caveat: bool,
    pub conceded: bool,
}

impl Ending {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self { verdict, detail: detail.into(), has_caveat: false, conceded: false }
    }

    /// Adds a sentence, if there is one, that should be read even after a success.
    #[must_use]
    pub fn but(mut self, caveat: impl Into<Option<String>>) -> Self {
        let caveat = caveat.into();
        self.has_caveat |= caveat.is_some();
        self.and(caveat)
    }

    /// Adds a sentence, if there is one.
    #[must_use]
    pub fn and(mut self, sentence: impl Into<Option<String>>) -> Self {
        if let Some(sentence) = sentence.into() {
            self.detail = format!("{} {sentence}", self.detail);
        }
        self
    }
}

/// The result for one program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// A name that tells programs apart.
    pub game: String,
    /// What was run, with its arguments.
    pub command: Vec<String>,
    /// How it ended.
    pub verdict: Verdict,
    /// The evidence and the next thing to try, for a person.
    pub detail: String,
    /// Whether the game was won and the program's own words surely say so. Any other win rests on the given rules.
    pub conceded: bool,
    /// The rules that the program was seen to play, as flags, if they were learnt or differ from those given.
    pub plays: Option<Vec<String>>,
    /// The opening pile of the reported game, if play began.
    #[serde(skip)]
    pub sticks: Option<u64>,
    /// Who started the reported game, if play began.
    pub first: Option<Player>,
    /// Both players' moves in order: only those really made.
    #[serde(skip)]
    pub moves: Vec<u32>,
    #[serde(flatten)]
    pub(crate) course: Course,
    /// The games played.
    pub attempts: u64,
    /// How much of the program's play was seen.
    pub coverage: Coverage,
    /// Whether the solver could force a win from the start of the reported game, if play began.
    pub forced_win: Option<bool>,
    /// The move with which the program threw away a game that the solver then won.
    pub decisive_mistake: Option<Mistake>,
    /// Whether the opponent was one of the built-in stand-ins.
    pub stand_in: bool,
    /// The saved session as text.
    #[serde(serialize_with = "lossy_path")]
    pub transcript: Option<PathBuf>,
    /// The saved session as an asciicast.
    #[serde(serialize_with = "lossy_path")]
    pub recording: Option<PathBuf>,
    #[serde(flatten)]
    pub(crate) findings: Option<Findings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) verified: Option<bool>,
    #[serde(skip)]
    pub(crate) has_caveat: bool,
    /// How long this result took, by the clock.
    #[serde(skip)]
    pub(crate) duration: Duration,
}

impl Report {
    /// A report with no game in it yet.
    pub(crate) fn new(game: String, command: Vec<String>, ending: Ending) -> Self {
        Self {
            game,
            command,
            verdict: ending.verdict,
            detail: ending.detail,
            conceded: ending.conceded,
            plays: None,
            sticks: None,
            first: None,
            moves: Vec::new(),
            course: Course { start: Start::Sticks(None), moves: Vec::new() },
            attempts: 0,
            coverage: Coverage::default(),
            forced_win: None,
            decisive_mistake: None,
            stand_in: false,
            transcript: None,
            recording: None,
            findings: None,
            verified: None,
            has_caveat: ending.has_caveat,
            duration: Duration::ZERO,
        }
    }

    pub(crate) fn forget_game(&mut self) {
        (self.sticks, self.first, self.moves, self.forced_win) = (None, None, Vec::new(), None);
        self.course = Course { start: Start::Sticks(None), moves: Vec::new() };
    }

    /// Fills in the fields that describe the reported game. Some of them need `table`.
    pub(crate) fn set_game(&mut self, game: &Game, table: Option<&Table>) {
        (self.sticks, self.first, self.moves) = (Some(game.sticks()), Some(game.first()), game.takes());
        self.course = Course { start: game.opening().into(), moves: game.moves().to_vec() };
        let table = table.filter(|_| !game.rules().has_two_players());
        self.forced_win = table.map(|table| table.wins(game.opening()) == (game.first() == Player::Human));
        self.decisive_mistake =
            table.filter(|_| self.verdict == Verdict::Won).and_then(|table| Mistake::decisive(table, game));
    }
}

/// A position in JSON, which has `heaps` in place of `sticks` where there are several.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Start {
    Sticks(Option<u64>),
    Heaps(Vec<u64>),
}

impl From<Position> for Start {
    fn from(position: Position) -> Self {
        if position.has_heaps() { Self::Heaps(position.sizes()) } else { Self::Sticks(Some(position.sticks())) }
    }
}

/// A game in JSON. The public fields of a report can hold only one pile.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Course {
    #[serde(flatten)]
    start: Start,
    moves: Vec<Move>,
}

/// Positions in which the program has both a winning and a losing move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Those in which its answer was seen.
    pub seen: u64,
    /// Those it could be led to, going by the answers seen.
    pub total: u64,
}

impl Coverage {
    /// "12 games, which tried 3 of the 40 known positions where it could go wrong".
    pub(crate) fn describe(self, games: u64) -> String {
        let Self { seen, total } = self;
        format!("{}, which tried {seen} of the {total} known positions where it could go wrong", count(games, "game"))
    }
}

/// A won position that the program threw away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The pile before its move.
    pub sticks: u64,
    /// The recent moves that the rules remember, oldest first.
    pub last: Vec<u32>,
    /// Its move.
    pub took: u32,
    /// The moves that would have won.
    pub winning_moves: Vec<u32>,
    /// Where the move stands in its game's moves.
    pub(crate) index: usize,
    /// The same as the public fields, for any family.
    pub(crate) position: Position,
    pub(crate) chosen: Move,
    pub(crate) better: Vec<Move>,
}

impl Serialize for Mistake {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            start: Start,
            last: &'a [u32],
            took: Move,
            winning_moves: &'a [Move],
        }
        Json { start: self.position.into(), last: &self.last, took: self.chosen, winning_moves: &self.better }
            .serialize(serializer)
    }
}

impl Mistake {
    /// Each of the computer's mistakes in a game.
    pub(crate) fn all<'a>(table: &'a Table, game: &'a Game) -> impl Iterator<Item = Self> + 'a {
        let throws_away =
            |turn: &Turn| table.wins(turn.before) && table.wins(game.rules().after(turn.before, turn.chosen));
        game.turns().enumerate().filter(move |(_, turn)| turn.player == Player::Computer && throws_away(turn)).map(
            |(index, Turn { before: position, chosen, .. })| {
                let better = table.winning_moves(position);
                let winning_moves = better.iter().map(|one| one.take).collect();
                Self {
                    sticks: position.sticks(),
                    last: position.recent(),
                    took: chosen.take,
                    winning_moves,
                    index,
                    position,
                    chosen,
                    better,
                }
            },
        )
    }

    /// "took 5 from 62, after a move of 12, when taking 19 would have won".
    pub(crate) fn in_words(&self) -> String {
        let after = match self.last.as_slice() {
            [] => String::new(),
            [last] => format!(", after a move of {last}"),
            recent => format!(", after moves of {}", list(recent, "and")),
        };
        let (took, better) = (self.position.describe_move(self.chosen.into()), list(&self.better, "or"));
        format!("took {took}{after}, when taking {better} would have won")
    }

    /// The last mistake of a game that the computer went on to lose.
    pub(crate) fn decisive(table: &Table, game: &Game) -> Option<Self> {
        let human_wins = table.wins(game.position()) == (game.to_move() == Player::Human);
        Self::all(table, game).last().filter(|_| human_wins)
    }
}

/// In short: "took 5 from 62 after 12; 19 wins".
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "took {}", self.position.describe_move(self.chosen.into()))?;
        if !self.last.is_empty() {
            write!(f, " after {}", list(&self.last, "and"))?;
        }
        write!(f, "; {} wins", list(&self.better, "or"))
    }
}

/// What an audit found.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Findings {
    pub mistakes: Vec<Recorded<Mistake>>,
    pub faults: Vec<Recorded<Fault>>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Fault {
    pub verdict: Verdict,
    pub detail: String,
}

/// A finding with the recording that reproduces it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Recorded<T> {
    #[serde(flatten)]
    pub finding: T,
    #[serde(serialize_with = "lossy_path")]
    pub recording: Option<PathBuf>,
}

/// A path that is not UTF-8 should not cost the whole report.
fn lossy_path<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_have_one_spelling_and_sort_gravest_first() {
        assert!(Verdict::ALL.is_sorted());
        for verdict in Verdict::ALL {
            assert_eq!(serde_json::to_value(verdict).unwrap(), verdict.name());
        }
    }
}
