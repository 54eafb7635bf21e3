//! What the rules rest on, and so how much may be said in their name.

use serde::{Deserialize, Serialize};

use super::finding::{Doubt, Fault, Finding, Ground};
use crate::game::IllegalMove;

/// Learning offers every amount up to this. Above it, amounts with no gap so far are taken to be a range.
pub(crate) const ALL_TRIED: u32 = 10;

/// How one part of the rules is known, the surest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Footing {
    #[default]
    Given,
    /// By experiment.
    Learnt,
    /// From the program's words or its own moves, as it refuses nothing.
    Inferred,
    /// A guess stands in for it.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Basis {
    pub opening: Footing,
    pub amounts: Footing,
    pub bans: Footing,
    pub ending: Footing,
}

impl Basis {
    pub const UNKNOWN: Self = Self::all(Footing::Unknown);

    pub const fn all(footing: Footing) -> Self {
        Self { opening: footing, amounts: footing, bans: footing, ending: footing }
    }

    /// In the order of `Plays::parts`.
    pub fn parts(self) -> [Footing; 4] {
        [self.opening, self.amounts, self.bans, self.ending]
    }

    pub fn is_given(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_complete(self) -> bool {
        !self.parts().contains(&Footing::Unknown)
    }

    /// Whether the rules are all known, and some were not given.
    pub fn was_learnt(self) -> bool {
        self.is_complete() && !self.is_given()
    }

    /// Whether the moves of a game can be judged, though perhaps not its result.
    pub fn knows_moves(self) -> bool {
        self.opening.max(self.amounts).max(self.bans) < Footing::Unknown
    }

    /// What is left of a finding, since a clash with rules that we worked out may be our own error.
    /// `is_unprovoked` says that nothing has been typed yet.
    /// `is_untried` says that its move is of an amount that learning does not offer.
    pub(super) fn temper(self, finding: Finding, is_unprovoked: bool, is_untried: bool) -> Finding {
        let moves = self.amounts.max(self.bans);
        let fault = match finding {
            Finding::Doubt(Doubt::Disputed)
            | Finding::Fault(Fault::WrongWinner(_) | Fault::EndedEarly)
            | Finding::Suspicion(Fault::WrongWinner(_) | Fault::EndedEarly)
                if !self.is_complete() =>
            {
                return Finding::Doubt(Doubt::RulesUnknown);
            }
            Finding::Fault(Fault::CannotStart(_)) | Finding::Suspicion(_) | Finding::Doubt(_) => return finding,
            Finding::Fault(Fault::Stopped(_)) if is_unprovoked => return finding,
            _ if !self.knows_moves() => return Finding::Doubt(Doubt::RulesUnknown),
            Finding::Fault(fault) => fault,
            _ if !self.is_complete() => return Finding::Doubt(Doubt::RulesUnknown),
            Finding::Won(Ground::Rules) if !self.is_given() => return Finding::Doubt(Doubt::Unconceded),
            _ => return finding,
        };
        fault.provided(match fault {
            Fault::IllegalMove(IllegalMove::Amount) => {
                self.amounts <= if is_untried { Footing::Given } else { Footing::Learnt }
            }
            Fault::RefusedMove | Fault::SeveralHeaps => moves == Footing::Given,
            Fault::WrongWinner(_) | Fault::EndedEarly | Fault::AsksWithNoMoveLeft => {
                moves.max(self.ending) == Footing::Given
            }
            _ => true,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Player;
    use crate::referee::Stop;

    #[test]
    fn learnt_rules_give_no_win_without_a_concession_and_no_blame_for_the_result() {
        let learnt = |finding| Basis::all(Footing::Learnt).temper(finding, false, false);
        assert_eq!(learnt(Finding::Won(Ground::Rules)), Finding::Doubt(Doubt::Unconceded));
        for fault in [Fault::WrongWinner(Player::Computer), Fault::EndedEarly, Fault::RefusedMove] {
            assert_eq!(learnt(Finding::Fault(fault)), Finding::Suspicion(fault));
            assert_eq!(Basis::default().temper(Finding::Fault(fault), false, false), Finding::Fault(fault));
        }
        for kept in [Finding::Won(Ground::Conceded), Finding::Fault(Fault::IllegalMove(IllegalMove::Amount))] {
            assert_eq!(learnt(kept), kept);
        }
    }

    #[test]
    fn unknown_rules_leave_only_what_a_program_did_by_itself() {
        let hang = Finding::Fault(Fault::Stopped(Stop::TimedOut));
        assert_eq!(Basis::UNKNOWN.temper(hang, true, false), hang);
        for finding in [hang, Finding::Won(Ground::Conceded), Finding::Lost] {
            assert!(Basis::UNKNOWN.temper(finding, false, false).is_unsure());
        }
        let no_ending = Basis { ending: Footing::Unknown, ..Basis::default() };
        assert_eq!(no_ending.temper(hang, false, false), hang);
        assert!(no_ending.temper(Finding::Won(Ground::Conceded), false, false).is_unsure());
    }
}
