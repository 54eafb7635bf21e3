//! Why a hunt was lost, and whether trying longer can help.

use crate::outcome::Report;
use crate::text::{count, list};
use crate::theory::game::{Family, Game, Player, Turn};
use crate::theory::solver::Table;
use crate::theory::strategy::Randomness;

/// A program that is seeded by the clock looks steady until its first slip. One that slips in one second of a hundred
/// gets through so many seconds only one time in twenty.
const ENOUGH_SECONDS: u64 = 300;

/// `seconds` counts the different seconds of the clock in which games began.
pub(crate) fn loss(report: &Report, temper: Option<Randomness>, seconds: u64, was_interrupted: bool) -> String {
    let theory = match report.forced_win {
        Some(true) => "Perfect play wins from this start, yet no game was won; check the rules.",
        _ => "Perfect play beats the human from this start, so a win needs a mistake by the program.",
    };
    let has_tried_all = report.coverage.seen >= report.coverage.total;
    let (tried, coverage) = (count(seconds, "second"), report.coverage.describe(report.attempts));
    let effort = match temper {
        Some(Randomness::Clocked) => format!(
            "None led to a win in the {tried} tried. Its choices change only from one second to the next, so it seems \
             to be seeded by the clock."
        ),
        None => format!("None led to a win in {coverage}. That is too few to tell how it chooses its moves."),
        Some(Randomness::Steady) => format!(
            "None led to a win in {coverage}. It looked perfect, and answered a game in the same way in the {tried} tried."
        ),
        Some(Randomness::Random) => {
            format!("None led to a win in {coverage}. It looked perfect, though it chooses among good moves at random.")
        }
    };
    let advice = match (temper, has_tried_all) {
        _ if was_interrupted => "The hunt was interrupted.",
        (Some(Randomness::Clocked), _) => "A larger --budget can help, as each second is a new chance.",
        (None, _) | (_, false) => "Trying longer can help: raise --budget or --attempts.",
        (Some(Randomness::Random), true) => "Trying longer helps only if it slips by rare chance.",
        (Some(Randomness::Steady), true) if seconds < ENOUGH_SECONDS => {
            "If it is seeded by the clock and slips only in a rare second, a larger --budget can help."
        }
        (Some(Randomness::Steady), true) => "Trying longer is unlikely to help.",
    };
    format!("{theory} {effort} {advice}")
}

/// For one game with a person in the human's seat. `None` if it was left while it could be won.
pub(crate) fn coached_loss(game: &Game, table: &Table) -> Option<String> {
    if table.wins(game.position()) == (game.to_move() == Player::Human) {
        return None;
    }
    let chances = game.turns().filter(|turn| turn.player == Player::Human && table.wins(turn.before));
    let gave_away = |turn: &Turn| table.wins(game.rules().after(turn.before, turn.chosen));
    Some(match chances.filter(gave_away).last() {
        Some(Turn { before, chosen, .. }) => format!(
            "You took {}, when taking {} would have won.",
            before.describe_move(chosen.into()),
            list(&table.winning_moves(before), "or")
        ),
        None => {
            "Perfect play beats you from this start, and it made no mistake. `nehmen play` can hunt for one.".to_owned()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::{Coverage, Ending, Verdict};

    fn detail(temper: Randomness, seconds: u64) -> String {
        let report = Report::new(String::new(), Vec::new(), Ending::new(Verdict::Lost, ""));
        loss(
            &Report { attempts: 9000, coverage: Coverage { seen: 5, total: 5 }, ..report },
            Some(temper),
            seconds,
            false,
        )
    }

    #[test]
    fn a_program_seeded_by_the_clock_gets_its_seconds_counted_and_not_its_games() {
        for seconds in [30, 3000] {
            let detail = detail(Randomness::Clocked, seconds);
            assert!(detail.contains(&format!("{seconds} seconds")) && detail.contains("can help"), "{detail}");
            assert!(!detail.contains("9000"), "{detail}");
        }
    }

    #[test]
    fn a_steady_program_is_given_up_only_after_many_seconds() {
        let short = detail(Randomness::Steady, 30);
        assert!(short.contains("30 seconds") && short.contains("can help") && !short.contains("unlikely"), "{short}");
        assert!(detail(Randomness::Steady, ENOUGH_SECONDS).contains("unlikely to help"));
    }
}
