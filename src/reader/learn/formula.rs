//! One theory that says of every move whether it is legal, as "up to half" does.

use super::evidence::{Evidence, Offer, Response};
use crate::theory::game::{Amounts, Family, Move, Position, Rules};

/// So many offers on each side of the limit confirm it.
const CONFIRMATIONS: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub rules: Rules,
    /// How many games were spoilt by a move that it holds legal.
    pub surprises: usize,
    /// The program lets half be rounded up, which no flag can say.
    pub rounds_up: bool,
    /// The offers still wanted at the limit, and just past it.
    wanted: [usize; 2],
}

impl Formula {
    /// Those that programs with one pile are tried for.
    pub fn usual(evidence: &Evidence) -> Vec<Self> {
        let kinds = [Amounts::Half, Amounts::Fibonacci, Amounts::Squares];
        kinds.into_iter().filter_map(|amounts| Self::fit(Rules::of(amounts), evidence)).collect()
    }

    /// For rules that are not in question.
    pub fn given(rules: &Rules) -> Self {
        Self { rules: rules.clone().misere(false), surprises: 0, rounds_up: false, wanted: [0; 2] }
    }

    fn fit(rules: Rules, evidence: &Evidence) -> Option<Self> {
        let has_limit = *rules.kind() != Amounts::Squares;
        let mut this = Self { wanted: [if has_limit { CONFIRMATIONS } else { 0 }; 2], ..Self::given(&rules) };
        for &Offer { position, chosen, response } in evidence.telling_offers() {
            let side = this.side_of_limit(position, chosen);
            let is_rounded_up = *rules.kind() == Amounts::Half && side == Some(1) && position.sticks() % 2 == 1;
            match (response, this.allows(position, chosen)) {
                (Response::Accepted, false) if is_rounded_up => this.rounds_up = true,
                (Response::Accepted, false) | (Response::Refused, true) => return None,
                (Response::Spoilt | Response::Ended, true) => this.surprises += 1,
                _ => side.into_iter().for_each(|side| this.wanted[side] = this.wanted[side].saturating_sub(1)),
            }
        }
        Some(this)
    }

    pub fn allows(&self, position: Position, chosen: Move) -> bool {
        self.rules.objection(position, chosen).is_none()
    }

    /// Whether the move would confirm the limit.
    pub fn wants(&self, position: Position, chosen: Move) -> bool {
        self.side_of_limit(position, chosen).is_some_and(|side| self.wanted[side] > 0)
    }

    pub fn open_questions(&self) -> usize {
        self.wanted.iter().sum()
    }

    /// Whether it has held on both sides of the limit. A program that plays well may leave few piles to try.
    pub fn has_met_limit(&self) -> bool {
        self.wanted.iter().all(|&wanted| wanted < CONFIRMATIONS)
    }

    /// 0 at the limit, and 1 just past it. A limit of 1 or 2 fits too many rules to confirm any.
    fn side_of_limit(&self, position: Position, chosen: Move) -> Option<usize> {
        let limit = Some(self.rules.limit(position, chosen.heap)).filter(|&limit| limit > 2)?;
        usize::try_from(u64::from(chosen.take).checked_sub(limit)?).ok().filter(|&side| side < 2)
    }
}
