//! Ways in which a simulated program departs from its usual handling of a line at the move prompt.

use super::SimulatedGame;
use crate::event::Exit;

/// It sees each line first, and tells whether it has dealt with it.
pub(crate) type Habit = fn(&mut SimulatedGame, &str) -> bool;

/// It checks a move against the pile, but not against the rules.
pub(crate) fn accepts_any_amount(game: &mut SimulatedGame, line: &str) -> bool {
    let chosen = game.read(line).filter(|chosen| chosen.take > 0);
    let fitting = chosen.filter(|chosen| game.position.size_of(chosen.heap) >= Some(chosen.take.into()));
    fitting.map(|chosen| game.accept(chosen)).is_some()
}

pub(crate) fn crashes_on_junk(game: &mut SimulatedGame, line: &str) -> bool {
    let is_junk = game.read(line).is_none();
    if is_junk {
        game.exit = Some(Exit::Signal(6));
    }
    is_junk
}

pub(crate) fn hangs_on_junk(game: &mut SimulatedGame, line: &str) -> bool {
    game.hangs = game.read(line).is_none();
    game.hangs
}
