//! The dynamic programs of the games on the page and of a variant, each with what the solver makes of the openings.

use super::moves::some_of;
use super::recurrence::Recurrence;
use crate::theory::game::{Family, Game, Player, Position, Preset, Rules};
use crate::theory::solver::Table;

/// A short program for the recurrence of one pile with moves 1 to M.
pub(super) const PROGRAM: &str = include_str!("../../../../templates/dp.c");

/// The program is not offered for a game that would take it more steps than this.
const MOST_STEPS: u64 = 10_000_000_000;

/// A game before its first move.
pub(super) struct Start {
    pub title: String,
    rules: Rules,
    opening: Position,
    first: Player,
}

/// One recurrence, and the games that follow it.
pub(super) struct Solved {
    /// The rules in words, with M for the largest move.
    pub rules: String,
    /// Why its state is larger than Nehmen's, if it is.
    pub gist: Option<&'static str>,
    pub recurrence: Recurrence,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub title: String,
    pub opening: String,
    pub first: &'static str,
    pub winner: &'static str,
    pub first_moves: String,
    /// The arguments with which [`PROGRAM`] solves it, if it can.
    pub arguments: Option<String>,
}

impl Start {
    pub fn of(title: String, game: &Game) -> Self {
        Self { title, rules: game.rules().clone(), opening: game.opening(), first: game.first() }
    }

    pub fn assignment() -> impl Iterator<Item = Self> {
        Preset::ASSIGNMENT.into_iter().filter_map(|preset| {
            let (title, opening) = (preset.name.to_owned(), Position::opening(preset.sticks));
            Some(Self { title, rules: preset.rules().ok()?, opening, first: preset.first })
        })
    }

    pub fn is_assigned(&self) -> bool {
        Self::assignment().any(|assigned| assigned.is_same_game(self))
    }

    /// With the starter of the same game among `played`, as the real program may differ from the preset.
    pub fn begun_as_in(self, played: &[Self]) -> Self {
        let first = played.iter().find(|other| self.is_same_game(other)).map_or(self.first, |other| other.first);
        Self { first, ..self }
    }

    fn is_same_game(&self, other: &Self) -> bool {
        (&self.rules, self.opening) == (&other.rules, other.opening)
    }

    /// The same with other bans. Only one pile with fixed amounts can have any.
    pub fn varied(&self, bans: &[usize]) -> Option<Self> {
        let rules = self.rules.clone().forbid_ago(bans).ok()?;
        (rules.is_fixed() && !self.opening.has_heaps()).then(|| Self { title: self.title.clone(), rules, ..*self })
    }

    fn row(&self) -> Row {
        let Self { rules, opening, first, .. } = self;
        let table = Table::of(rules, *opening).ok();
        let winner = table.as_ref().map(|table| if table.wins(*opening) { *first } else { first.other() });
        let moves = table.map(|table| table.winning_moves(*opening));
        let pile = if opening.has_heaps() { opening.describe() } else { format!("N\u{a0}=\u{a0}{}", opening.sticks()) };
        let limit = rules.is_range().then(|| format!(", M\u{a0}=\u{a0}{}", rules.max_take()));
        Row {
            title: self.title.clone(),
            opening: pile + &limit.unwrap_or_default(),
            first: side(*first),
            winner: winner.map_or("too large to solve", side),
            first_moves: moves
                .map(|moves| if moves.is_empty() { "none".to_owned() } else { some_of(&moves) })
                .unwrap_or_default(),
            arguments: self.arguments(),
        }
    }

    fn arguments(&self) -> Option<String> {
        let (rules, pile) = (&self.rules, self.opening.sticks());
        let steps = (u64::from(rules.max_take()) + 1).checked_pow(rules.memory() as u32 + 1)?.checked_mul(pile)?;
        let bans: String = rules.bans().map(|ago| ago.to_string()).collect();
        let (bans, ending) =
            (if bans.is_empty() { "0" } else { &bans }, if rules.is_misere() { " misere" } else { "" });
        (rules.is_range() && !self.opening.has_heaps() && steps <= MOST_STEPS)
            .then(|| format!("{pile} {} {bans}{ending}", rules.max_take()))
    }

    fn rules_in_words(&self) -> String {
        let (words, amounts) = (self.rules.to_string(), self.rules.describe_amounts());
        let general = if self.rules.is_range() { "1 to M" } else { &amounts };
        let heap = if self.opening.has_heaps() { " from one heap" } else { "" };
        words.replacen(&amounts, &format!("{general}{heap}"), 1)
    }
}

impl Solved {
    pub fn has_program(&self) -> bool {
        self.rows.iter().any(|row| row.arguments.is_some())
    }
}

fn gist(rules: &Rules) -> Option<&'static str> {
    match rules.memory() {
        2 => Some("The ban reaches two turns back, so the state has to hold the last two moves."),
        3 => Some("The ban reaches three turns back, so the state has to hold the last three moves."),
        _ => None,
    }
}

fn side(player: Player) -> &'static str {
    if player == Player::Human { "human" } else { "program" }
}

/// In the order in which their recurrences first appear.
pub(super) fn solve(starts: &[Start]) -> Vec<Solved> {
    let mut all: Vec<Solved> = Vec::new();
    for start in starts {
        let recurrence = Recurrence::of(&start.rules, start.opening.has_heaps());
        match all.iter_mut().find(|solved| solved.recurrence == recurrence) {
            Some(solved) => solved.rows.push(start.row()),
            None => all.push(Solved {
                rules: start.rules_in_words(),
                gist: gist(&start.rules),
                recurrence,
                rows: vec![start.row()],
            }),
        }
    }
    all
}
