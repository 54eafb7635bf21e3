//! The named games: the assignment's five, and 21 Flags.

use super::{Player, Rules, RulesError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preset {
    pub name: &'static str,
    pub sticks: u64,
    pub first: Player,
    max: u32,
    forbid_ago: &'static [usize],
    misere: bool,
}

impl Preset {
    pub const ASSIGNMENT: [Self; 5] = [
        Self::nehmen("nehmen1", 10, Player::Computer),
        Self::nehmen("nehmen2", 15, Player::Human),
        Self::nehmen("nehmen3", 20, Player::Human),
        Self::nehmen("nehmen4", 25, Player::Computer),
        Self::nehmen("nehmen5", 30, Player::Computer),
    ];

    pub const FLAGS21: Self =
        Self { name: "flags21", sticks: 21, first: Player::Human, max: 3, forbid_ago: &[], misere: true };

    const fn nehmen(name: &'static str, max: u32, first: Player) -> Self {
        Self { name, sticks: 100, first, max, forbid_ago: &[1], misere: false }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ASSIGNMENT.into_iter().chain([Self::FLAGS21])
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    pub fn rules(&self) -> Result<Rules, RulesError> {
        Ok(Rules::up_to(self.max)?.forbid_ago(self.forbid_ago)?.misere(self.misere))
    }
}
