//! Which move to make, and why.

use crate::theory::game::{Family, Move, Player, Position};
use crate::theory::playbook::{Guide, WhyLost};
use crate::theory::solver::Table;

/// Of more moves than this, a lost position's are not compared.
const MOST_COMPARED: usize = 200;

/// A move that wins, or else the one that leaves the opponent the most ways to go wrong.
pub(super) fn best_move(table: &Table, position: Position) -> Option<Move> {
    let rules = table.rules();
    let chance_of_slip = |&chosen: &Move| {
        let left = rules.after(position, chosen);
        let slips: Vec<_> =
            rules.moves(left).take(MOST_COMPARED).map(|answer| table.wins(rules.after(left, answer))).collect();
        // The larger the pile that is left, the more turns it has to slip in.
        (slips.iter().filter(|&&is_slip| is_slip).count() * 100 / slips.len().max(1), left.sticks())
    };
    let winning = Guide::default().winning_move(table, position);
    winning.or_else(|| rules.moves(position).take(MOST_COMPARED).max_by_key(chance_of_slip))
}

/// "Take 16. That leaves 84, …". `name` puts a move from a position into words.
pub(super) fn hint(table: &Table, position: Position, name: impl Fn(Position, Move) -> String) -> String {
    let Some(chosen) = best_move(table, position) else { return "No move is left.".to_owned() };
    let (rules, left, chosen) = (table.rules(), table.rules().after(position, chosen), name(position, chosen));
    if table.wins(position) {
        format!("Take {chosen}. {}", reason(table, left))
    } else if rules.decided(position, Player::Human).is_some() {
        format!("The game is lost, whatever you do. Take {chosen}.")
    } else {
        format!(
            "Against perfect play every move loses here, so you need a mistake. Take {chosen}, which leaves it the most \
             ways to make one."
        )
    }
}

/// For a move from a won position that does not win.
pub(super) fn warning(
    table: &Table,
    position: Position,
    chosen: Move,
    name: impl Fn(Position, Move) -> String,
) -> Option<String> {
    let left = table.rules().after(position, chosen);
    (table.wins(position) && table.wins(left)).then(|| {
        let answer =
            table.winning_moves(left).pop().map(|answer| format!(", and it can win by taking {}", name(left, answer)));
        format!(
            "Taking {} throws your win away: that leaves {}{}.",
            name(position, chosen),
            left.describe(),
            answer.unwrap_or_default()
        )
    })
}

/// Why `left` is lost for the opponent.
fn reason(table: &Table, left: Position) -> String {
    let shown = left.describe();
    match WhyLost::of(table, left) {
        WhyLost::Stuck => "It then has no move, so you win.".to_owned(),
        WhyLost::Banned(take) => {
            format!("That leaves {shown}, where it could win only by taking {take}, which would be a banned repeat.")
        }
        WhyLost::Balanced => {
            format!("That leaves {shown}, whose XOR is 0. Any move of its own spoils that, and you can restore it.")
        }
        WhyLost::Answered => {
            format!("That leaves {shown}, and whatever it takes from there, you still have a way to win.")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::Rules;

    fn table(max: u32) -> Table {
        Table::new(&Rules::up_to(max).unwrap().forbid_ago(&[1]).unwrap(), 100).unwrap()
    }

    #[test]
    fn a_hint_names_a_winning_move_and_its_reason() {
        let plain = |_, chosen: Move| chosen.to_string();
        assert!(hint(&table(20), Position::opening(100), plain).starts_with("Take 16. That leaves 84, and whatever"));
        let banned = hint(&table(25), Position::opening(26), plain);
        assert!(banned.starts_with("Take 13. That leaves 13, where it could win only by taking 13"), "{banned}");
        assert!(hint(&table(20), Position::opening(84), plain).starts_with("Against perfect play every move loses"));
    }

    #[test]
    fn only_a_move_that_gives_up_a_win_is_warned_of() {
        let warns =
            |pile, take: u32| warning(&table(20), Position::opening(pile), take.into(), |_, one| one.to_string());
        assert_eq!([warns(100, 16), warns(84, 3)], [None, None]);
        assert!(warns(100, 3).unwrap().contains("leaves 97, and it can win by taking"));
    }
}
