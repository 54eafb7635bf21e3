//! Why a hunt was lost, and whether trying longer can help.

use crate::outcome::Report;
use crate::text::list;
use crate::theory::game::{Family, Game, Player, Turn};
use crate::theory::solver::Table;
use crate::theory::strategy::Randomness;

pub(crate) fn loss(report: &Report, temper: Option<Randomness>, was_interrupted: bool) -> String {
    let theory = match report.forced_win {
        Some(true) => "Perfect play wins from this start, yet no game was won; check the rules.",
        _ => "Perfect play beats the human from this start, so a win needs a mistake by the program.",
    };
    let has_tried_all = report.coverage.seen >= report.coverage.total;
    let looks = match temper {
        None => "That is too few to tell how it chooses its moves.",
        Some(Randomness::Steady) => "It looked perfect, and always answered a game in the same way.",
        Some(Randomness::Random) => "It looked perfect, though it chooses among good moves at random.",
        Some(Randomness::Clocked) => {
            "Its choices change only from one second to the next, so it seems to be seeded by the clock."
        }
    };
    let advice = match (temper, has_tried_all) {
        _ if was_interrupted => "The hunt was interrupted.",
        (Some(Randomness::Clocked), _) => "A larger --budget can help, as each second is a new chance.",
        (None, _) | (_, false) => "Trying longer can help: raise --budget or --attempts.",
        (Some(Randomness::Random), true) => "Trying longer helps only if it slips by rare chance.",
        (Some(Randomness::Steady), true) => "Trying longer is unlikely to help.",
    };
    format!("{theory} None led to a win in {}. {looks} {advice}", report.coverage.describe(report.attempts))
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
