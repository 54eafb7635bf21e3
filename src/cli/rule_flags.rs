//! The flags that state a game, shared by every command that takes RULES.

use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::{Error, Result};
use crate::reader::talk::{RuleSource, RuleSources};
use crate::theory::game::{Amounts, Family, NAMED_RULES, Opening, Plays, Preset, Rules};

/// The largest pile that any command accepts.
const MAX_STICKS: u64 = 1_000_000_000_000_000_000;

const FIBONACCI: &str = "fibonacci";

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// A preset; other flags override its parts
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = preset_parser(Preset::all()))]
    pub game: Option<Preset>,

    /// The pile; for play and audit, `auto` reads it from the program's opening; solve takes a range, as in 1..100
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_sticks)]
    sticks: Option<Sticks>,

    /// In place of --sticks: several heaps, as in 3,4,5, or `auto`; a move takes from one
    #[arg(long, value_name = "LIST", conflicts_with_all = ["sticks", "game"], value_parser = parse_heaps)]
    heaps: Option<Heaps>,

    /// Take 1 to M, or with `half`, 1 to half of what is there; solve takes a range, as in 1..40
    #[arg(long, value_name = "M", conflicts_with = "moves", allow_negative_numbers = true, value_parser = parse_max)]
    max: Option<Max>,

    /// Take one of these amounts, as in 1,3,4, or with `squares`, any square number
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_amount)]
    moves: Option<Vec<Amount>>,

    /// Which repeats are banned: nehmen bans the opponent's last move, plain bans none; fibonacci allows up to twice the last move
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with = "forbid_ago",
          value_parser = PossibleValuesParser::new(NAMED_RULES.map(|(name, _)| name).into_iter().chain([FIBONACCI])))]
    rule: Option<String>,

    /// In place of --rule: a move may not equal the one made so many turns ago, as in 1,3
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    forbid_ago: Option<Vec<usize>>,

    /// Whoever makes the last move loses (--misere=false undoes a preset's)
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true,
          default_missing_value = "true", hide_possible_values = true)]
    misere: Option<bool>,

    /// The program has no player of its own: two people take turns
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true,
          default_missing_value = "true", hide_possible_values = true)]
    two_players: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
enum Sticks {
    Auto,
    Exactly(u64),
    Range(u64, u64),
}

/// Empty for `auto`.
#[derive(Clone, Debug)]
struct Heaps(Vec<u64>);

#[derive(Clone, Copy, Debug)]
enum Max {
    Half,
    Exactly(u32),
    Range(u32, u32),
}

#[derive(Clone, Copy, Debug)]
enum Amount {
    Squares,
    Exactly(u32),
}

impl RuleFlags {
    /// For `solve` and `host`: the heaps, or the one pile, are numbers, and the rule is `nehmen` where none is implied.
    pub fn own_game(&self) -> Result<(Rules, Vec<u64>)> {
        self.refuse_ranges()?;
        let sizes = match (&self.heaps, self.sticks, self.game) {
            (Some(Heaps(sizes)), ..) => sizes.clone(),
            (_, Some(Sticks::Auto), _) => Vec::new(),
            (_, Some(Sticks::Exactly(sticks)), _) | (_, _, Some(Preset { sticks, .. })) => vec![sticks],
            _ => {
                return Err(invalid(
                    "give the pile with --sticks N, heaps with --heaps 3,4,5, or a preset with --game",
                ));
            }
        };
        if sizes.is_empty() {
            let flag = if self.heaps.is_some() { "--heaps" } else { "--sticks" };
            return Err(Error::Invalid(format!("{flag} auto needs a program to read; give a number")));
        }
        Ok((self.own_rules()?, sizes))
    }

    /// The rules of [`Self::own_game`], which need no pile.
    pub fn own_rules(&self) -> Result<Rules> {
        let (rules, sources) = self.rules_over(Rules::up_to(1)?.forbid_ago(&[1])?, RuleSources::UNKNOWN)?;
        if sources.amounts == RuleSource::Unknown {
            return Err(invalid("give the moves with --max M or --moves 1,3,4, or a preset with --game"));
        }
        Ok(rules)
    }

    pub fn has_opening(&self) -> bool {
        self.sticks.is_some() || self.has_heaps() || self.game.is_some()
    }

    pub fn has_heaps(&self) -> bool {
        self.heaps.is_some()
    }

    pub fn has_range(&self) -> bool {
        self.pile_range().is_some() || self.max_range().is_some()
    }

    pub fn pile_range(&self) -> Option<RangeInclusive<u64>> {
        if let Some(Sticks::Range(first, last)) = self.sticks { Some(first..=last) } else { None }
    }

    pub fn max_range(&self) -> Option<RangeInclusive<u32>> {
        if let Some(Max::Range(first, last)) = self.max { Some(first..=last) } else { None }
    }

    /// With `max`, if given, in place of its range, and with the first pile in place of a range of piles.
    pub fn narrowed(&self, max: Option<u32>) -> Self {
        let sticks = self.pile_range().map(|piles| Sticks::Exactly(*piles.start())).or(self.sticks);
        Self { sticks, max: max.map(Max::Exactly).or(self.max), ..self.clone() }
    }

    /// These flags, with each part of the game that they leave open taken from `lower`.
    pub fn or(&self, lower: &Self) -> Self {
        let has_amounts = self.max.is_some() || self.moves.is_some() || self.is_fibonacci();
        // Fibonacci's rule sets the amounts, so other amounts replace it too.
        let has_bans = self.rule.is_some() || self.forbid_ago.is_some() || (has_amounts && lower.is_fibonacci());
        let [opening, amounts, bans] = [self.sticks.is_some() || self.has_heaps(), has_amounts, has_bans]
            .map(|is_given| if is_given { self } else { lower });
        Self {
            game: self.game.or(lower.game),
            sticks: opening.sticks,
            heaps: opening.heaps.clone(),
            max: amounts.max,
            moves: amounts.moves.clone(),
            rule: bans.rule.clone(),
            forbid_ago: bans.forbid_ago.clone(),
            misere: self.misere.or(lower.misere),
            two_players: self.two_players.or(lower.two_players),
        }
    }

    fn is_fibonacci(&self) -> bool {
        self.rule.as_ref().is_some_and(|rule| rule.eq_ignore_ascii_case(FIBONACCI))
    }

    fn refuse_ranges(&self) -> Result<()> {
        if !self.has_range() {
            return Ok(());
        }
        let flag = if self.pile_range().is_some() { "--sticks" } else { "--max" };
        Err(Error::Invalid(format!("only `nehmen solve` takes a range; give {flag} one number")))
    }

    /// `known`, whose parts rest on `sources`, with those that the flags give in their place.
    pub fn over(&self, known: Plays, sources: RuleSources) -> Result<(Plays, RuleSources)> {
        let given = match (&self.heaps, self.sticks, self.game) {
            (Some(Heaps(sizes)), ..) => Some(Opening::stored(None, Some(sizes)).map_err(Error::Limit)?),
            (_, Some(Sticks::Auto), _) => Some(Opening::DealtPile),
            (_, Some(Sticks::Exactly(sticks)), _) | (_, _, Some(Preset { sticks, .. })) => {
                Some(Opening::pile(Some(sticks)))
            }
            _ => None,
        };
        let (rules, sources) = self.rules_over(known.rules, sources)?;
        let (opening, source) = given.map_or((known.opening, sources.opening), |given| (given, RuleSource::Given));
        check_rule(&rules, opening.has_heaps())?;
        Ok((Plays { opening, rules }, RuleSources { opening: source, ..sources }))
    }

    fn rules_over(&self, known: Rules, sources: RuleSources) -> Result<(Rules, RuleSources)> {
        self.refuse_ranges()?;
        let two_players = self.two_players.unwrap_or(known.has_two_players());
        let (known, mut sources) = self
            .game
            .map_or(Ok((known, sources)), |preset| preset.rules().map(|rules| (rules, RuleSources::default())))?;
        let amounts = self.amounts()?;
        let named =
            self.rule.as_ref().and_then(|rule| NAMED_RULES.iter().find(|(name, _)| name.eq_ignore_ascii_case(rule)));
        let is_plain = self.heaps.is_some() || amounts.as_ref().is_some_and(|amounts| !amounts.is_fixed());
        let bans = named.map(|(_, bans)| bans.to_vec()).or_else(|| self.forbid_ago.clone()).or(is_plain.then(Vec::new));
        let is_whole = (self.sticks.is_some() || self.heaps.is_some()) && amounts.is_some() && bans.is_some();
        let misere = self.misere.or((is_whole && self.game.is_none()).then_some(false));
        for (source, is_given) in [
            (&mut sources.amounts, amounts.is_some()),
            (&mut sources.bans, bans.is_some()),
            (&mut sources.ending, misere.is_some()),
        ] {
            *source = if is_given { RuleSource::Given } else { *source };
        }
        let (bans, misere) = (bans.unwrap_or_else(|| known.bans().collect()), misere.unwrap_or(known.is_misere()));
        let rules = amounts.unwrap_or(known).forbid_ago(&bans)?.misere(misere).two_players(two_players);
        check_rule(&rules, self.heaps.is_some())?;
        Ok((rules, sources))
    }

    fn amounts(&self) -> Result<Option<Rules>> {
        let is_fibonacci = self.is_fibonacci();
        let exact = |amount: &Amount| if let Amount::Exactly(take) = amount { Some(*take) } else { None };
        Ok(Some(match (self.max, self.moves.as_deref()) {
            (None, None) if is_fibonacci => Rules::of(Amounts::Fibonacci),
            _ if is_fibonacci => {
                return Err(invalid("--rule fibonacci sets the amounts itself, so drop --max and --moves"));
            }
            (Some(Max::Exactly(max) | Max::Range(max, _)), _) => Rules::up_to(max)?,
            (Some(Max::Half), _) => Rules::of(Amounts::Half),
            (_, Some([Amount::Squares])) => Rules::of(Amounts::Squares),
            (_, Some(moves)) => {
                let moves = moves.iter().map(exact).collect::<Option<Vec<_>>>();
                Rules::with_moves(moves.ok_or_else(|| invalid("--moves takes numbers or `squares`, but not both"))?)?
            }
            (None, None) if self.heaps.is_some() => Rules::of(Amounts::Any),
            (None, None) => return Ok(None),
        }))
    }
}

fn check_rule(rules: &Rules, has_heaps: bool) -> Result<()> {
    match rules.bans().next() {
        _ if has_heaps && rules.memory() > 0 => Err(invalid("with --heaps the only rule is `plain`")),
        Some(_) if !rules.is_fixed() => Err(invalid("with `half` or `squares` the only rule is `plain`")),
        _ => Ok(()),
    }
}

pub(super) fn preset_parser(presets: impl IntoIterator<Item = Preset>) -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(presets.into_iter().map(|preset| preset.name))
        .try_map(|name| Preset::named(&name).ok_or("no such game"))
}

fn parse_sticks(text: &str) -> Result<Sticks, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Sticks::Auto);
    }
    let pile = |text: &str| parse_number(text).filter(|&sticks| sticks <= MAX_STICKS);
    let sticks = parse_range(text, pile)?.map(|(first, last)| Sticks::Range(first, last));
    (sticks.or_else(|| pile(text).map(Sticks::Exactly))).ok_or_else(|| {
        "the pile is a whole number from 0 to 10^18, or `auto`; solve takes a range, as in 1..100".to_owned()
    })
}

/// The ends of `FIRST..LAST`, if the text is that.
fn parse_range<T: Ord>(text: &str, end: impl Fn(&str) -> Option<T>) -> Result<Option<(T, T)>, String> {
    let Some((left, right)) = text.split_once("..") else { return Ok(None) };
    match end(left).zip(end(right)) {
        Some((first, last)) if first > last => {
            Err(format!("the range runs backwards; put the smaller number first, as in {right}..{left}"))
        }
        ends => Ok(ends),
    }
}

fn parse_heaps(text: &str) -> Result<Heaps, &'static str> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Heaps(Vec::new()));
    }
    let sizes: Option<Vec<_>> =
        text.split(',').map(|size| parse_number(size).filter(|&size| size <= MAX_STICKS)).collect();
    match sizes.ok_or("each heap is a whole number from 0 to 10^18, as in 3,4,5")? {
        sizes if sizes.len() < 2 => Err("give two heaps or more, as in 3,4,5; one pile is --sticks"),
        sizes => Ok(Heaps(sizes)),
    }
}

fn parse_max(text: &str) -> Result<Max, String> {
    if text.eq_ignore_ascii_case("half") {
        return Ok(Max::Half);
    }
    let amount = |text: &str| parse_number(text).and_then(|max| u32::try_from(max).ok());
    let max = parse_range(text, amount)?.map(|(first, last)| Max::Range(first, last));
    (max.or_else(|| amount(text).map(Max::Exactly)))
        .ok_or_else(|| "give a whole number from 1 to 10^6, or `half`; solve takes a range, as in 1..40".to_owned())
}

fn parse_amount(text: &str) -> Result<Amount, &'static str> {
    let exact = || parse_number(text).and_then(|take| take.try_into().ok()).map(Amount::Exactly);
    text.eq_ignore_ascii_case("squares")
        .then_some(Amount::Squares)
        .or_else(exact)
        .ok_or("give whole numbers from 1 to 10^6, or `squares`")
}

/// A whole number, which may be written `1_000`, `1e12`, `2.5e6` or `10^18`.
pub(super) fn parse_number(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "");
    if let Some((base, power)) = text.split_once('^') {
        return base.parse::<u64>().ok()?.checked_pow(power.parse().ok()?);
    }
    let Some((digits, power)) = text.split_once(['e', 'E']) else { return text.parse().ok() };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let power = power.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(power)?)
}

fn invalid(message: &str) -> Error {
    Error::Invalid(message.to_owned())
}
