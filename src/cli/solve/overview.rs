//! What `--period` and `--strategy` say about a game as a whole, whatever the pile.

use serde::{Serialize, Serializer};

use super::SolveArgs;
use super::progress::with_progress;
use super::words::wrapped;
use crate::error::{Error, Result};
use crate::text::count;
use crate::theory::game::Rules;
use crate::theory::playbook::{self, Pattern};
use crate::theory::solver::Period;

#[derive(Serialize)]
pub(super) struct Overview {
    #[serde(flatten, serialize_with = "period_fields")]
    pub period: Option<Period>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<Vec<String>>,
}

impl Overview {
    pub fn check(args: &SolveArgs, rules: &Rules) -> Result<()> {
        if args.period && (args.rules.has_heaps() || !rules.is_fixed()) {
            return Err(Error::Invalid(
                "--period is for one pile with fixed amounts; --strategy, --values and --table work for every game"
                    .to_owned(),
            ));
        }
        Ok(())
    }

    pub fn new(args: &SolveArgs, rules: &Rules) -> Result<Self> {
        let find_period = || with_progress("Looking for a period", |progress| Period::find(rules, progress));
        Ok(Self {
            period: args.period.then(find_period).transpose()?,
            strategy: args.strategy.then(|| playbook::in_words(rules, args.rules.has_heaps())).transpose()?,
        })
    }

    pub fn period_in_words(&self, rules: &Rules) -> String {
        let Some(period) = &self.period else { return String::new() };
        let from = if period.start > 0 { format!("From {} on, the", period.start) } else { "The".to_owned() };
        let repeats = match period.length {
            1 => "winner never changes".to_owned(),
            length => format!("pattern repeats every {length} sticks (its period)"),
        };
        let mut proof = format!("{from} {repeats}. This is proven, however large the pile.");
        // Without a ban, a position in mid-game is just another opening.
        if let Some(length) = period.table_length.filter(|_| rules.memory() > 0) {
            let length = count(length, "stick");
            proof +=
                &format!(" In mid-game, where amounts can be banned, wins and losses settle into a cycle of {length}.");
        }
        wrapped(&format!("Losing piles for the player who starts: {}.", Pattern::of(period))) + &wrapped(&proof)
    }

    /// Each paragraph follows an empty line.
    pub fn strategy_in_words(&self) -> String {
        self.strategy.iter().flatten().map(|paragraph| "\n".to_owned() + &wrapped(paragraph)).collect()
    }
}

fn period_fields<S: Serializer>(period: &Option<Period>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Fields<'a> {
        period: Span,
        table_period: Option<u64>,
        losing_before_start: &'a [u64],
        losing_residues: &'a [u64],
    }

    #[derive(Serialize)]
    struct Span {
        start: u64,
        length: u64,
    }

    let fields = period.as_ref().map(|period| Fields {
        period: Span { start: period.start, length: period.length },
        table_period: period.table_length,
        losing_before_start: &period.losing_before,
        losing_residues: &period.losing_residues,
    });
    fields.serialize(serializer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_table_period_is_null_and_gets_no_sentence() {
        let rules = Rules::up_to(4).unwrap().forbid_ago(&[1]).unwrap();
        let period = Period { table_length: None, ..Period::find(&rules, &mut |_, _| {}).unwrap() };
        let overview = Overview { period: Some(period), strategy: None };
        assert!(!overview.period_in_words(&rules).contains("mid-game"));
        assert!(serde_json::to_string(&overview).unwrap().contains(r#""table_period":null"#));
    }
}
