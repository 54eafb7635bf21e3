//! How to win, as a rule that a person can follow.
//!
//! Each rule is data. The words are made from it, and the tests play it against the solver.

mod guide;
mod heaps;
mod hints;
mod pattern;
mod plan;
mod proof;
#[cfg(test)]
mod tests;
mod varying;
mod why_lost;

pub(crate) use self::guide::Guide;
use self::heaps::{Balance, Worth};
use self::hints::Hints;
pub(crate) use self::pattern::Pattern;
use self::plan::Plan;
use self::varying::{Doubling, Fibonacci, Squares};
pub(crate) use self::why_lost::WhyLost;
use crate::error::{Error, Result};
use crate::theory::game::{Amounts, Family, Move, Position, Rules};
use crate::theory::solver::Period;

/// [`Playbook::paragraphs`], and then the commands that tell what those do not.
pub(crate) fn in_words(rules: &Rules, has_heaps: bool) -> Result<Vec<String>> {
    let playbook = Playbook::of(rules, has_heaps)?;
    Ok(playbook.paragraphs(rules).into_iter().chain(playbook.further_help(rules).map(str::to_owned)).collect())
}

#[derive(Debug)]
pub(crate) struct Playbook(Rule);

#[derive(Debug)]
enum Rule {
    Plan(Plan),
    Hints(Hints),
    Heaps(Balance),
    Half(Doubling),
    Fibonacci(Fibonacci),
    Squares(Squares),
}

impl Playbook {
    pub fn of(rules: &Rules, has_heaps: bool) -> Result<Self> {
        Rule::of(rules, has_heaps).map(Self)
    }

    /// Short plain paragraphs, unwrapped. Where no short rule is found, they say so and give what is known.
    pub fn paragraphs(&self, rules: &Rules) -> Vec<String> {
        match &self.0 {
            Rule::Plan(plan) => plan.paragraphs(rules),
            Rule::Hints(hints) => hints.paragraphs(rules),
            Rule::Heaps(balance) => balance.paragraphs(),
            Rule::Half(doubling) => doubling.paragraphs(),
            Rule::Fibonacci(fibonacci) => fibonacci.paragraphs(),
            Rule::Squares(squares) => squares.paragraphs(),
        }
    }

    /// The move that a whole rule for one pile with fixed amounts names, if it names one.
    pub fn choose(&self, rules: &Rules, position: Position) -> Option<Move> {
        if let Rule::Plan(plan) = &self.0 { plan.choose(rules, position).map(Move::from) } else { None }
    }

    fn further_help(&self, rules: &Rules) -> Option<&'static str> {
        match &self.0 {
            Rule::Plan(_) if rules.memory() > 1 => Some("`nehmen coach` can spot such a mistake."),
            Rule::Hints(_) => Some(
                "For the rest, give `nehmen solve` a pile with --sticks: --map draws the won and lost positions, and \
                 --table lists every winning move. `nehmen coach` tells you what to take as you play.",
            ),
            Rule::Heaps(Balance { worth: Worth::Listed { repeat: None, .. }, .. }) => {
                Some("`nehmen solve --values` gives the values of larger heaps.")
            }
            Rule::Squares(_) => {
                Some("For a larger pile, ask `nehmen solve` with --sticks, or play with `nehmen coach`.")
            }
            _ => None,
        }
    }
}

impl Rule {
    fn of(rules: &Rules, has_heaps: bool) -> Result<Self> {
        let misere = rules.is_misere();
        Ok(match (rules.kind(), has_heaps) {
            (_, true) | (Amounts::Any, _) => Self::Heaps(Balance::of(rules)?),
            (Amounts::Half, _) => Self::Half(Doubling::new(misere)),
            (Amounts::Fibonacci, _) => Self::Fibonacci(Fibonacci::new(misere)),
            (Amounts::Squares, _) => Self::Squares(Squares::new(misere)?),
            (Amounts::Set(_), _) => Self::of_fixed_amounts(rules)?,
        })
    }

    fn of_fixed_amounts(rules: &Rules) -> Result<Self> {
        if let Some(plan) = Plan::by_pairing(rules) {
            return Ok(Self::Plan(plan));
        }
        let period = match Period::find(rules, &mut |_, _| {}) {
            Ok(period) => period,
            Err(Error::Limit(_)) => return Ok(Self::Hints(Hints::new(rules, None))),
            Err(error) => return Err(error),
        };
        let hints = || Self::Hints(Hints::new(rules, Some(Pattern::of(&period))));
        Ok(proof::find_plan(rules, &period, proof::MOST_MOVES_TRIED).map_or_else(hints, Self::Plan))
    }
}
