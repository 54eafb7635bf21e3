//! The flags of each case: the command line's, over the rubric's `[[case]]`, over its `[game]`.

use std::error::Error as _;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};

use super::drive_flags::TrialFlags;
use super::game_flags::GameFlags;
use crate::class::GameTable;
use crate::text::{inert, quote};

#[derive(Parser, Clone, Debug)]
pub(super) struct CaseFlags {
    #[command(flatten)]
    pub game: GameFlags,

    #[command(flatten)]
    pub trial: TrialFlags,

    /// An argument to start each program with; repeat it for each
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true, help_heading = "Program")]
    pub args: Vec<String>,
}

impl CaseFlags {
    /// The command line's flags, with what they leave open taken from the tables. The error names the key.
    pub fn over_tables(&self, case: &GameTable, game: &GameTable) -> Result<Self, String> {
        let (of_case, of_game) = (Self::of_table(case)?, Self::of_table(game)?);
        let mut flags = self.clone();
        flags.fill_rules(&of_case);
        // A preset states a whole game and its starter, and so replaces those of [game].
        if flags.game.rules.game.is_none() {
            flags.fill_rules(&of_game);
        }
        let program = &mut flags.trial.program;
        program.reply = program.reply.take().or(of_case.trial.program.reply).or(of_game.trial.program.reply);
        for (own, of_case, of_game) in
            [(&mut program.answers, &case.answers, &game.answers), (&mut flags.args, &case.args, &game.args)]
        {
            if own.is_empty() {
                *own = of_case.as_ref().or(of_game.as_ref()).cloned().unwrap_or_default();
            }
        }
        Ok(flags)
    }

    fn fill_rules(&mut self, lower: &Self) {
        self.game.rules = self.game.rules.or(&lower.game.rules);
        self.trial.first = self.trial.first.or(lower.trial.first);
    }

    fn of_table(table: &GameTable) -> Result<Self, String> {
        let words: Vec<_> = table.flags.iter().map(|(key, value)| (*key, format!("--{key}={value}"))).collect();
        let place = &table.place;
        // Each is parsed alone, and then with each earlier one, so that an error can name the keys.
        for (index, (key, word)) in words.iter().enumerate() {
            let blame = |why: String| format!("`{key}` in {place}: {why}");
            let alone = Self::try_parse_from(["", word]).map_err(|error| blame(reason(&error)))?;
            alone.game.given().map_err(|error| blame(error.to_string()))?;
            let conflicts = |(_, earlier): &&(_, String)| Self::try_parse_from(["", earlier, word]).is_err();
            if let Some((other, _)) = words.iter().take(index).find(conflicts) {
                return Err(format!("`{other}` and `{key}` cannot both stand in {place}"));
            }
        }
        Self::try_parse_from([""].into_iter().chain(words.iter().map(|(_, word)| word.as_str())))
            .map_err(|error| format!("{place}: {}", reason(&error)))
    }
}

/// What is wrong, without clap's advice on the command line.
pub(super) fn reason(error: &clap::Error) -> String {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let value = quote(&context(ContextKind::InvalidValue));
    match (error.kind(), error.source()) {
        (ErrorKind::UnknownArgument, _) => "this release of nehmen does not support it".to_owned(),
        (ErrorKind::InvalidValue, _) => format!("{value} is none of {}", context(ContextKind::ValidValue)),
        (_, Some(cause)) => format!("{value} is not valid: {}", inert(&cause.to_string())),
        (kind, None) => kind.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::Rubric;

    fn flags(words: &str) -> CaseFlags {
        CaseFlags::try_parse_from([""].into_iter().chain(words.split_whitespace())).unwrap()
    }

    fn first_case(words: &str, text: &str) -> Result<CaseFlags, String> {
        let rubric = Rubric::built_in()?.with_file(text)?;
        flags(words).over_tables(&rubric.cases.first().cloned().unwrap_or_default(), &rubric.game)
    }

    #[test]
    fn flags_override_a_case_and_a_case_overrides_the_game() {
        for (words, text, same) in [
            ("--max 4", "[game]\nmax = 3\nsticks = 9\n[[case]]\nsticks = 8\nmax = 2", "--max 4 --sticks 8"),
            ("--moves 1,3", "[game]\nmax = 3\nheaps = [3, 4]\n[[case]]\nsticks = 8", "--moves 1,3 --sticks 8"),
            ("--rule Plain", "[game]\nforbid-ago = 2\nmisere = true", "--rule Plain --misere"),
            ("--misere=false", "[game]\ngame = 'Flags21'\nmisere = true", "--game flags21 --misere=false"),
            ("--rule fibonacci", "[game]\nmax = 3", "--rule fibonacci"),
            ("--max 3", "[game]\nrule = 'fibonacci'", "--max 3"),
            (
                "--game flags21",
                "[game]\nmax = 5\nfirst = 'computer'\n[[case]]\nsticks = 22",
                "--game flags21 --sticks 22",
            ),
            ("--first auto", "[game]\nfirst = 'Human'\nreply = '{left}'", "--first auto --reply {left}"),
            ("--answer y", "[game]\nanswers = ['a', 'b']", "--answer y"),
            (
                "",
                "[game]\nanswers = 'a'\ntwo-players = true\n[[case]]\nanswers = []\ntwo-players = false",
                "--two-players=false",
            ),
        ] {
            assert_eq!(format!("{:?}", first_case(words, text).unwrap()), format!("{:?}", flags(same)), "{text}");
        }
    }

    #[test]
    fn what_a_flag_refuses_is_refused_with_its_key() {
        for (text, cause) in [
            ("[game]\nmax = 'lots'", "`max` in [game]: \"lots\" is not valid: give a whole number"),
            ("[game]\nmax = 0", "`max` in [game]: "),
            ("[[case]]\nsticks = '1..9'", "`sticks` in [[case]] 1: only `nehmen solve` takes a range"),
            ("[game]\nfirst = 'me'", "`first` in [game]: \"me\" is none of computer, human, auto"),
            ("[game]\nreply = 'go'", "`reply` in [game]: "),
            ("[game]\nmax = 3\nmoves = [1, 2]", "`max` and `moves` cannot both stand in [game]"),
        ] {
            let error = first_case("", text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
