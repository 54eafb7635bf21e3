//! What a slot may show, and how far it is trusted to.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use super::sighting::{Part, Place, Shown};
use crate::dialect::{Label, Subject};
use crate::game::Player;

bitflags! {
    /// What a slot may show. It keeps only the roles that have fitted in every turn.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub(super) struct Roles: u16 {
        /// What is left.
        const PILE = 1;
        /// What has been taken.
        const TOTAL = 1 << 1;
        const ITS_MOVE = 1 << 2;
        const OUR_MOVE = 1 << 3;
        /// All that one player has taken.
        const TALLY = 1 << 4;
        /// The number of a stick that is being taken.
        const STICK = 1 << 5;
        const CONSTANT = 1 << 6;
        /// The number of the move or the round.
        const COUNTER = 1 << 7;
        /// The label of a heap that was taken from.
        const HEAP = 1 << 8;
    }
}

impl Roles {
    pub const POSITION: Self = Self::PILE.union(Self::TOTAL);
    pub const MOVE: Self = Self::ITS_MOVE.union(Self::OUR_MOVE);
    /// The roles that tell nothing of the game.
    pub const IDLE: Self = Self::CONSTANT.union(Self::COUNTER);
}

/// How good the reasons are to believe that a slot has a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// It may only repeat what we typed.
    Echo,
    Bare,
    Hinted,
    /// Words say so, or arithmetic has. A reading that goes against it is in doubt.
    Likely,
    /// Both do, or arithmetic has again and again. Only this accuses.
    Firm,
    /// The user's own pattern says so.
    Own,
}

/// What the turns so far have shown of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    pub roles: Roles,
    /// The turns in which it showed the position; the move; the move, with a position to bear that out.
    pub positions: u8,
    pub moves: u8,
    pub checked: u8,
    /// It has shown a pile from before the program's move.
    pub lags: bool,
    /// What it shows in the opening is an example or a title.
    pub idle_in_opening: bool,
    /// Its value when this game last showed it.
    #[serde(skip)]
    pub last: Option<i64>,
    /// It stated this game's first move.
    #[serde(skip)]
    pub opened: bool,
}

impl Record {
    /// No count matters beyond this, so a profile stops changing.
    pub const ENOUGH: u8 = 4;

    /// Words narrow the roles at the start: a number that is called a move is no ornament.
    pub fn new(place: &Place) -> Self {
        let is_aside = matches!(place.part, Part::Aside(_));
        let all = Roles::all() - if is_aside { Roles::POSITION | Roles::STICK } else { Roles::HEAP };
        let roles = match place.mention() {
            None if matches!(place.part, Part::Board(..)) => Roles::PILE | Roles::CONSTANT,
            None => Roles::POSITION | Roles::CONSTANT,
            Some(mention) if mention.label == Label::Pile && mention.mover.is_none() && !is_aside => {
                Roles::PILE | Roles::CONSTANT
            }
            Some(_) if words_for_move(place) >= Trust::Likely => all - Roles::IDLE,
            Some(_) => all - Roles::STICK,
        };
        Self {
            roles,
            positions: 0,
            moves: 0,
            checked: 0,
            lags: false,
            idle_in_opening: false,
            last: None,
            opened: false,
        }
    }

    /// Slots agree by chance while they stand still or count the rounds, so bare ones are trusted only once they have varied.
    fn has_varied(&self, shown: &Shown) -> bool {
        let stays = self.roles.contains(Roles::CONSTANT) && self.last.is_none_or(|last| last == shown.value);
        let counts =
            self.roles.contains(Roles::COUNTER) && self.last.is_none_or(|last| Self::counts_on(last, shown.value));
        !stays && !counts
    }

    /// A counter goes up by one a round, or by one a move.
    pub fn counts_on(last: i64, value: i64) -> bool {
        (1..=2).contains(&(value - last))
    }

    /// `role` is `PILE` or `TOTAL`.
    pub fn trust_as_position(&self, shown: &Shown, role: Roles) -> Trust {
        match (words_for_position(&shown.place, role), self.positions) {
            (Trust::Own, _) => Trust::Own,
            (Trust::Likely, 1..) => Trust::Firm,
            (_, 2..) if !self.roles.intersects(Roles::IDLE) => Trust::Firm,
            (_, 1..) => Trust::Likely,
            (words, 0) => words,
        }
    }

    pub fn trust_as_move(&self, shown: &Shown) -> Trust {
        let has_varied = self.has_varied(shown);
        // A perfect answer often follows from the heap that we chose, and then that heap's label passes for it.
        let may_be_label = self.roles.contains(Roles::HEAP);
        match (words_for_move(&shown.place), self.moves, self.checked) {
            (Trust::Own, ..) => Trust::Own,
            (Trust::Likely, 1.., _) => Trust::Firm,
            (Trust::Echo, ..) if may_be_label => Trust::Echo,
            (Trust::Hinted, _, 2..) | (_, _, Self::ENOUGH..) if has_varied && !may_be_label => Trust::Firm,
            (_, _, 1..) | (_, 2.., _) if has_varied => Trust::Likely,
            (words, ..) => words,
        }
    }

    /// Whether it has matched the move too often to be taken for an ornament without a second thought.
    pub fn has_kept_pace(&self, place: &Place) -> bool {
        self.roles.contains(Roles::ITS_MOVE) && self.checked > u8::from(words_for_move(place) <= Trust::Bare)
    }
}

pub(super) fn words_for_position(place: &Place, role: Roles) -> Trust {
    match place.part {
        Part::Board(_, 1..) => return Trust::Hinted,
        Part::Aside(_) => return Trust::Bare,
        _ => {}
    }
    match (place.mention().map(|mention| (mention.label, mention.is_own, mention.mover.is_some())), role) {
        (Some((Label::Pile | Label::Total, true, _)), _) => Trust::Own,
        (Some((Label::Pile, _, false)), _) => Trust::Likely,
        (Some((Label::Total, ..)), _) | (Some((Label::Pile | Label::Count | Label::Start, ..)), Roles::PILE) => {
            Trust::Hinted
        }
        _ => Trust::Bare,
    }
}

pub(super) fn words_for_move(place: &Place) -> Trust {
    let Some(mention) = place.mention() else { return Trust::Echo };
    match (&mention.mover, mention.label) {
        (Some(Subject::Seat(Player::Computer)), Label::None) if mention.is_own => Trust::Own,
        (Some(Subject::Seat(Player::Computer) | Subject::Named(_)), Label::None) => Trust::Likely,
        (Some(Subject::Nobody), _) => Trust::Bare,
        (Some(_), _) => Trust::Hinted,
        (None, Label::Start | Label::Total | Label::Pile) => Trust::Echo,
        (None, _) => match mention.about {
            Some(Player::Computer) => Trust::Hinted,
            Some(Player::Human) => Trust::Echo,
            None if place.line.is_captioned(mention) => Trust::Hinted,
            None => Trust::Bare,
        },
    }
}

/// Whether the words give the number to `player` as a move.
pub(super) fn is_called_move_of(place: &Place, player: Player) -> bool {
    place.mention().is_some_and(|mention| mention.mover == Some(Subject::Seat(player)) && mention.label == Label::None)
}
