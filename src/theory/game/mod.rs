//! Rules, positions and legal moves.

mod amounts;
mod family;
mod history;
mod moves;
mod opening;
mod plays;
mod position;
mod preset;
mod rules;

pub(crate) use amounts::Amounts;
pub(crate) use family::Family;
pub use history::Player;
pub(crate) use history::{Game, Turn};
pub(crate) use moves::{Bid, Move};
pub(crate) use opening::Opening;
pub(crate) use plays::Plays;
pub use position::Position;
pub(crate) use preset::Preset;
pub use rules::{IllegalMove, Rules, RulesError};
pub(crate) use rules::{MAX_MEMORY, NAMED_RULES};
