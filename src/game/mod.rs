//! Rules, positions and legal moves.

#[allow(dead_code)]
mod amounts;
mod family;
mod history;
mod plays;
mod position;
mod preset;
mod rules;

#[allow(unused_imports)]
pub(crate) use amounts::Amounts;
pub(crate) use family::Family;
pub use history::Player;
pub(crate) use history::{Game, Turn};
pub(crate) use plays::Plays;
pub use position::Position;
pub(crate) use preset::Preset;
pub use rules::{IllegalMove, Rules, RulesError};
pub(crate) use rules::{MAX_MEMORY, NAMED_RULES};
