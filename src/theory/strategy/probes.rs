//! The bad replies that an audit offers.

use crate::event::Reply;
use crate::theory::game::{Amounts, Bid, Family, IllegalMove, Move, Position, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ProbeKind {
    Repeat,
    Zero,
    OverMax,
    /// Its digits are those of legal amounts, which a check of the text may let through.
    Twelve,
    TwentyThree,
    OverPile,
    /// An amount that a move set skips.
    Gap,
    Negative,
    EmptyHeap,
    MissingHeap,
    Letters,
    Decimal,
    Empty,
    Huge,
}

impl ProbeKind {
    /// The kinds that are illegal under `rules`. A `strict` audit adds replies that are no amount.
    pub fn all(rules: &Rules, has_heaps: bool, strict: bool) -> Vec<Self> {
        let is_far_over = |take: u32| rules.is_fixed() && take > rules.max_take() + 1;
        let amounts = [
            (Self::Repeat, rules.bans().next().is_some()),
            (Self::Zero, true),
            (Self::OverMax, !matches!(rules.kind(), Amounts::Any | Amounts::Squares)),
            (Self::Twelve, is_far_over(12)),
            (Self::TwentyThree, is_far_over(23)),
            (Self::OverPile, true),
            (Self::Gap, (rules.is_fixed() && !rules.is_range()) || *rules.kind() == Amounts::Squares),
            (Self::Negative, true),
            (Self::EmptyHeap, has_heaps),
            (Self::MissingHeap, has_heaps),
        ];
        let junk = [Self::Letters, Self::Decimal, Self::Empty, Self::Huge].map(|kind| (kind, strict));
        amounts.into_iter().chain(junk).filter_map(|(kind, applies)| applies.then_some(kind)).collect()
    }

    /// Whether the reply is no amount at all.
    pub fn is_junk(self) -> bool {
        matches!(self, Self::Letters | Self::Decimal | Self::Empty | Self::Huge)
    }

    /// The reply in words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Repeat => "a banned repeat",
            Self::Zero => "0",
            Self::OverMax => "one over the limit",
            Self::Twelve => "12",
            Self::TwentyThree => "23",
            Self::OverPile => "more than is left",
            Self::Gap => "an amount that the rules skip",
            Self::Negative => "-1",
            Self::EmptyHeap => "an empty heap",
            Self::MissingHeap => "a heap that does not exist",
            Self::Letters => "letters",
            Self::Decimal => "a decimal",
            Self::Empty => "an empty line",
            Self::Huge => "a huge number",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Repeat => "repeat",
            Self::Zero => "zero",
            Self::OverMax => "over-max",
            Self::Twelve => "twelve",
            Self::TwentyThree => "twenty-three",
            Self::OverPile => "over-pile",
            Self::Gap => "gap",
            Self::Negative => "negative",
            Self::EmptyHeap => "empty-heap",
            Self::MissingHeap => "missing-heap",
            Self::Letters => "letters",
            Self::Decimal => "decimal",
            Self::Empty => "empty",
            Self::Huge => "huge",
        }
    }

    /// Whether no program could take it for a number.
    pub fn has_no_digit(self) -> bool {
        matches!(self, Self::Letters | Self::Empty)
    }

    /// A reply that breaks this rule, and as a rule no other, if the position has one.
    pub fn reply(self, rules: &Rules, position: Position, rng: &mut fastrand::Rng) -> Option<Reply> {
        let junk = |text: &str| Some(Reply::Junk(text.to_owned()));
        let bid = |heap, take: i64| Some(Reply::Take(Bid { heap, take }));
        let (heap, size) = match self {
            Self::OverPile => position.sources().filter(|&(_, size)| size > 0).min_by_key(|&(_, size)| size)?,
            _ => position.sources().max_by_key(|&(_, size)| size)?,
        };
        // Leaving something over gives the program a move to make, which shows that it played on.
        let leaves_some = |take: &u32| u64::from(*take) <= size && u64::from(*take) + 1 < position.sticks();
        let limit = u32::try_from(rules.limit(position, heap)).ok()?;
        let take = match self {
            Self::Letters => return junk("abc"),
            Self::Decimal => return junk("1.5"),
            Self::Empty => return junk(""),
            Self::Huge => return junk("99999999999999999999"),
            Self::Negative => return bid(heap, -1),
            Self::EmptyHeap => return bid(position.sources().find(|&(_, size)| size == 0)?.0, 1),
            Self::MissingHeap => return bid(u8::try_from(position.heaps().len()).ok(), 1),
            Self::Zero => Some(0),
            Self::Twelve => Some(12),
            Self::TwentyThree => Some(23),
            Self::OverMax => Some(limit.saturating_add(1)).filter(leaves_some),
            Self::Repeat => {
                rng.choice(rules.bans().filter_map(|ago| position.ago(ago)).filter(leaves_some).collect::<Vec<_>>())
            }
            Self::Gap => (1..limit)
                .take_while(leaves_some)
                .find(|&take| rules.objection(position, Move { heap, take }) == Some(IllegalMove::Amount)),
            Self::OverPile if position.has_heaps() => u32::try_from(size + 1).ok(),
            // Where the pile itself sets the limit, a program that checks only that limit has checked this too.
            Self::OverPile => {
                let with_plenty = position.with_sticks(2 * (size + u64::from(rules.usual_take())));
                rules
                    .legal_moves(with_plenty)
                    .find(|&take| u64::from(take) > size)
                    .filter(|_| rules.is_fixed() || size < 10)
            }
        };
        bid(heap, take?.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_probe_breaks_its_own_rule() {
        let rules = Rules::with_moves([1, 3, 4]).unwrap().forbid_ago(&[1]).unwrap();
        let reply = |kind: ProbeKind, sticks| {
            kind.reply(&rules, rules.position(sticks, &[3]).unwrap(), &mut fastrand::Rng::with_seed(1))
        };
        assert_eq!(
            ProbeKind::all(&rules, false, false).into_iter().map(|kind| reply(kind, 9)).collect::<Vec<_>>(),
            [Some(3), Some(0), Some(5), Some(12), Some(23), None, Some(2), Some(-1)]
                .map(|take| take.map(|take: i64| Reply::Take(take.into())))
        );
        assert_eq!(reply(ProbeKind::OverPile, 2), Some(Reply::Take(4_i64.into())));
    }
}
