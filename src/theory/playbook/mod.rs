//! How to win, as a rule that a person can follow.
//!
//! Each rule is data. The words are made from it, and the tests play it against the solver.

mod heaps;
mod hints;
mod pattern;
mod plan;
mod proof;
#[cfg(test)]
mod tests;
mod varying;

use self::heaps::Balance;
use self::hints::Hints;
pub(crate) use self::pattern::Pattern;
use self::plan::Plan;
use self::varying::{Doubling, Fibonacci, Squares};
use crate::error::{Error, Result};
use crate::theory::game::{Amounts, Family, Rules};
use crate::theory::solver::Period;

/// Short plain paragraphs, unwrapped. Where no short rule is found, they say so and give what is known.
pub(crate) fn in_words(rules: &Rules, has_heaps: bool) -> Result<Vec<String>> {
    Ok(match Playbook::of(rules, has_heaps)? {
        Playbook::Plan(plan) => plan.paragraphs(rules),
        Playbook::Hints(hints) => hints.paragraphs(rules),
        Playbook::Heaps(balance) => balance.paragraphs(),
        Playbook::Half(doubling) => doubling.paragraphs(),
        Playbook::Fibonacci(fibonacci) => fibonacci.paragraphs(),
        Playbook::Squares(squares) => squares.paragraphs(),
    })
}

#[derive(Debug)]
enum Playbook {
    Plan(Plan),
    Hints(Hints),
    Heaps(Balance),
    Half(Doubling),
    Fibonacci(Fibonacci),
    Squares(Squares),
}

impl Playbook {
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
        Ok(proof::find_plan(rules, &period).map_or_else(hints, Self::Plan))
    }
}
