//! The map of won and lost positions, and a game's route across it.

mod figure;
mod route;
mod svg;
mod terminal;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

pub(crate) use figure::Figure;
pub(crate) use route::Route;

use crate::error::{Error, Result};
use crate::theory::game::{Family, Game, Position, Rules};
use crate::theory::solver::{Outcomes, Progress, Sweep};

/// A larger pile is shown in part: about this many piles, around the place of interest.
const PILES_SHOWN: u64 = 200;

/// With more amounts than this, there is no room for a line each.
const MAX_LINES: usize = 100;

/// Where any last move is possible, those up to this get a line, and so do those on the route.
const LAST_MOVES_SHOWN: u32 = 12;

pub(crate) fn refuse_heaps() -> Error {
    Error::Invalid("a map (--map or --svg) is drawn for one pile, and this game has several heaps".to_owned())
}

/// Draws `game` over the map, marking the move at index `mistake` as the decisive mistake.
pub(crate) fn game_svg(game: &Game, mistake: Option<usize>) -> Result<String> {
    Ok(game_map(game, mistake)?.svg().to_string())
}

/// The same, for a page.
pub(crate) fn game_figure(game: &Game, mistake: Option<usize>) -> Result<Figure> {
    Ok(Figure::new(&game_map(game, mistake)?))
}

fn game_map(game: &Game, mistake: Option<usize>) -> Result<Map> {
    if game.opening().has_heaps() {
        return Err(refuse_heaps());
    }
    Map::new(game.rules(), Route::of(game, mistake), &mut |_, _| {})
}

pub(crate) struct Map {
    rules: Rules,
    route: Route,
    piles: RangeInclusive<u64>,
    /// The opening piles first; then, where the last move decides a position, one line for each amount.
    lines: Vec<Line>,
    /// The route's positions among the piles shown, in the order played.
    stops: Vec<Stop>,
}

struct Line {
    history: Position,
    /// By column.
    wins: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Stop {
    /// How many moves lead here.
    ply: usize,
    line: usize,
    column: usize,
    wins: bool,
}

impl Map {
    pub fn new(rules: &Rules, route: Route, progress: Progress) -> Result<Self> {
        let piles = piles_to_show(&route);
        let mut lines: Vec<_> =
            histories(rules, &route, &piles).map(|history| Line { history, wins: Vec::new() }).collect();
        let mut stops = Vec::new();

        let mut solver = Solver::new(rules, *piles.end())?;
        for (column, pile) in piles.clone().enumerate() {
            solver.advance_to(pile, progress)?;
            for line in &mut lines {
                line.wins.push(solver.wins(line.history.with_sticks(pile)));
            }
            if let Some((ply, position)) = route.visit_to(pile) {
                let line = lines.iter().position(|line| line.history == position.with_sticks(0)).unwrap_or(0);
                stops.push(Stop { ply, line, column, wins: solver.wins(position) });
            }
        }
        stops.reverse();
        Ok(Self { rules: rules.clone(), route, piles, lines, stops })
    }

    /// For a terminal of so many columns, with colour codes.
    pub fn text(&self, columns: usize) -> impl Display {
        terminal::Text { map: self, columns }
    }

    pub fn svg(&self) -> impl Display {
        svg::Picture::new(self)
    }

    fn columns(&self) -> usize {
        self.piles.clone().count()
    }

    fn is_by_last_move(&self) -> bool {
        self.lines.len() > 1
    }

    /// Whether a cell is a position's own outcome, and not only that of its pile at the opening.
    fn is_exact(&self) -> bool {
        self.is_by_last_move() || self.rules.memory() == 0
    }

    /// "by pile and last move", with the range if some piles are left out.
    fn scope(&self) -> String {
        let axes = match (self.is_by_last_move(), self.is_exact()) {
            (true, _) => "by pile and last move",
            (false, true) => "by pile",
            (false, false) => "by opening pile",
        };
        if self.piles == (0..=self.route.sticks()) {
            return axes.to_owned();
        }
        format!("{axes} (only piles {} to {})", self.piles.start(), self.piles.end())
    }
}

impl Line {
    fn label(&self) -> String {
        self.history.ago(1).map_or_else(|| "none".to_owned(), |take| take.to_string())
    }
}

/// Starts at a multiple of ten, so that the axis has round numbers.
fn piles_to_show(route: &Route) -> RangeInclusive<u64> {
    let last = route.focus().saturating_add(PILES_SHOWN / 2).max(PILES_SHOWN).min(route.sticks());
    last.saturating_sub(PILES_SHOWN) / 10 * 10..=last
}

fn histories(rules: &Rules, route: &Route, piles: &RangeInclusive<u64>) -> impl Iterator<Item = Position> {
    let last_moves: BTreeSet<_> = match rules.memory() {
        1 if !rules.is_fixed() => {
            let played = piles.clone().filter_map(|pile| route.visit_to(pile)?.1.ago(1));
            (1..=LAST_MOVES_SHOWN).chain(played).collect()
        }
        1 if rules.amounts().len() <= MAX_LINES => rules.amounts().iter().copied().collect(),
        _ => BTreeSet::new(),
    };
    let opening = Position::opening(0);
    std::iter::once(opening).chain(last_moves.into_iter().map(move |take| rules.after(opening, take.into())))
}

enum Solver {
    Fixed(Box<Sweep>),
    Other(Outcomes),
}

impl Solver {
    fn new(rules: &Rules, largest_pile: u64) -> Result<Self> {
        Ok(if rules.is_fixed() {
            Self::Fixed(Box::new(Sweep::new(rules, largest_pile)?))
        } else {
            Self::Other(Outcomes::new(rules.kind(), rules.is_misere(), &[largest_pile])?)
        })
    }

    fn advance_to(&mut self, pile: u64, progress: Progress) -> Result<()> {
        if let Self::Fixed(sweep) = self { sweep.advance_to(pile, progress) } else { Ok(()) }
    }

    fn wins(&self, position: Position) -> bool {
        match self {
            Self::Fixed(sweep) => sweep.wins(position),
            Self::Other(outcomes) => outcomes.wins(&[position.sticks()], position.ago(1).map(u64::from)),
        }
    }
}
