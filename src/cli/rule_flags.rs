//! The flags that state a game, shared by every command that takes RULES.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::{Error, Result};
use crate::game::{Family, NAMED_RULES, Plays, Preset, Rules};
use crate::referee::{Basis, Footing};

/// The largest pile that any command accepts.
const MAX_STICKS: u64 = 1_000_000_000_000_000_000;

#[derive(Args, Debug)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// A preset; other flags override its parts
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = preset_parser(Preset::all()))]
    pub game: Option<Preset>,

    /// The pile; for play and audit, `auto` reads it from the program's opening
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_sticks)]
    sticks: Option<Sticks>,

    /// Take 1 to M
    #[arg(long, value_name = "M", conflicts_with = "moves", allow_negative_numbers = true)]
    max: Option<u32>,

    /// Take one of these amounts, as in 1,3,4
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    moves: Option<Vec<u32>>,

    /// Which repeats are banned: nehmen bans the opponent's last move, plain bans none
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with = "forbid_ago",
          value_parser = NAMED_RULES.map(|(name, _)| name))]
    rule: Option<String>,

    /// In place of --rule: a move may not equal the one made so many turns ago, as in 1,3
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    forbid_ago: Option<Vec<usize>>,

    /// Whoever cannot move wins, so the last mover loses (--misere=false undoes a preset's)
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true,
          default_missing_value = "true", hide_possible_values = true)]
    misere: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
enum Sticks {
    Auto,
    Exactly(u64),
}

impl RuleFlags {
    /// For `solve` and `host`: the pile is a number, and the rule is `nehmen` unless stated.
    pub fn own_game(&self) -> Result<(Rules, u64)> {
        let nehmen = Plays { sticks: None, rules: Rules::up_to(1)?.forbid_ago(&[1])? };
        let (Plays { sticks, rules }, basis) = self.over(nehmen, Basis::UNKNOWN)?;
        if basis.opening == Footing::Unknown {
            return Err(invalid("give the pile with --sticks N, or a preset with --game"));
        }
        let sticks = sticks.ok_or_else(|| invalid("--sticks auto needs a program to read; give a number"))?;
        if basis.amounts == Footing::Unknown {
            return Err(invalid("give the moves with --max M or --moves 1,3,4, or a preset with --game"));
        }
        Ok((rules, sticks))
    }

    /// `known`, whose parts rest on `basis`, with those that the flags give in their place.
    pub fn over(&self, known: Plays, basis: Basis) -> Result<(Plays, Basis)> {
        let (Plays { mut sticks, rules: known }, mut basis) = match self.game {
            Some(preset) => (Plays { sticks: Some(preset.sticks), rules: preset.rules()? }, Basis::default()),
            None => (known, basis),
        };
        if let Some(given) = self.sticks {
            (sticks, basis.opening) =
                (if let Sticks::Exactly(sticks) = given { Some(sticks) } else { None }, Footing::Given);
        }
        let amounts = self.max.map(Rules::up_to).or_else(|| self.moves.clone().map(Rules::with_moves)).transpose()?;
        let named =
            self.rule.as_ref().and_then(|rule| NAMED_RULES.iter().find(|(name, _)| name.eq_ignore_ascii_case(rule)));
        let bans = named.map(|(_, bans)| bans.to_vec()).or_else(|| self.forbid_ago.clone());
        let is_whole = self.sticks.is_some() && amounts.is_some() && bans.is_some();
        let misere = self.misere.or((is_whole && self.game.is_none()).then_some(false));
        for (footing, is_given) in [
            (&mut basis.amounts, amounts.is_some()),
            (&mut basis.bans, bans.is_some()),
            (&mut basis.ending, misere.is_some()),
        ] {
            *footing = if is_given { Footing::Given } else { *footing };
        }
        let (bans, misere) = (bans.unwrap_or_else(|| known.bans().collect()), misere.unwrap_or(known.is_misere()));
        Ok((Plays { sticks, rules: amounts.unwrap_or(known).forbid_ago(&bans)?.misere(misere) }, basis))
    }
}

pub(super) fn preset_parser(presets: impl IntoIterator<Item = Preset>) -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(presets.into_iter().map(|preset| preset.name))
        .try_map(|name| Preset::named(&name).ok_or("no such game"))
}

fn parse_sticks(text: &str) -> Result<Sticks, &'static str> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Sticks::Auto);
    }
    match text.replace('_', "").parse() {
        Ok(sticks) if sticks <= MAX_STICKS => Ok(Sticks::Exactly(sticks)),
        _ => Err("the pile is a whole number from 0 to 10^18, or `auto`"),
    }
}

fn invalid(message: &str) -> Error {
    Error::Invalid(message.to_owned())
}
