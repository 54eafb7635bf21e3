//! Coaching a game whose program is elsewhere: the person types both sides' moves.

use super::hint::{best_move, hint, warning};
use super::{numbers, read_move};
use crate::theory::game::{Bid, Game, Move, Player, Position};
use crate::theory::solver::Table;

pub(crate) struct Remote {
    game: Game,
    table: Table,
    warned_of: Option<Move>,
    has_quit: bool,
}

impl Remote {
    pub fn new(game: Game, table: Table) -> Self {
        Self { game, table, warned_of: None, has_quit: false }
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.game.winner().is_some()
    }

    pub fn is_won(&self) -> bool {
        self.game.winner() == Some(Player::Human)
    }

    /// How it works, and the first advice.
    pub fn open(&self) -> Vec<String> {
        let starter = match self.game.first() {
            Player::Human => "You start; if the program does, use --first computer.",
            Player::Computer => "The program starts; if you do, use --first human.",
        };
        vec![format!("Rules: {}. {starter}", self.game.rules()), self.usage(), String::new(), self.advice()]
    }

    fn usage(&self) -> String {
        let (form, rest) = if self.game.position().has_heaps() {
            ("a heap and an amount, as in `2 1`", "= 3 3 5")
        } else {
            ("an amount", "= 17")
        };
        format!("Type each side's move as {form}, or what it leaves, as in `{rest}`. You can also `undo` and `quit`.")
    }

    pub fn prompt(&self) -> String {
        match best_move(&self.table, self.game.position()) {
            Some(chosen) if self.game.to_move() == Player::Human => format!("Your move (Enter for {chosen}): "),
            _ => "The program's move: ".to_owned(),
        }
    }

    /// What to say to one line from the person.
    pub fn respond(&mut self, line: &str) -> Vec<String> {
        let (position, is_ours) = (self.game.position(), self.game.to_move() == Player::Human);
        let bid = match line.trim().to_lowercase().as_str() {
            "quit" | "exit" | "q" => {
                self.has_quit = true;
                return Vec::new();
            }
            "undo" => {
                self.game.truncate(self.game.moves().len().saturating_sub(1));
                return vec![self.advice()];
            }
            "?" | "hint" | "help" => return vec![self.advice()],
            "" if is_ours => best_move(&self.table, position).map(Bid::from),
            line => line.strip_prefix('=').map_or_else(|| read_move(line, position), |left| move_to(position, left)),
        };
        let Some(bid) = bid else {
            return vec![format!("That is no move from {}. {}", position.describe(), self.usage())];
        };
        if let Some(why) = self.game.rules().objection_to(position, bid) {
            return vec![format!("Taking {bid} is not allowed: {why}. After a slip of the finger, type `undo`.")];
        }
        self.play(bid.or_nothing())
    }

    fn play(&mut self, chosen: Move) -> Vec<String> {
        let (mover, mistake) =
            (self.game.to_move(), warning(&self.table, self.game.position(), chosen, |_, one| one.to_string()));
        if let Some(warning) = mistake.as_ref().filter(|_| mover == Player::Human && self.warned_of != Some(chosen)) {
            self.warned_of = Some(chosen);
            return vec![format!("{warning} Type it again to play it anyway.")];
        }
        self.warned_of = None;
        let _is_known_to_be_legal = self.game.play(chosen);
        let slip =
            mistake.filter(|_| mover == Player::Computer).map(|_| "That was a mistake: now you can win.".to_owned());
        slip.into_iter().chain([self.advice()]).collect()
    }

    fn advice(&self) -> String {
        let position = self.game.position();
        let left = format!("Left: {}.", position.describe());
        match (self.game.winner(), self.game.to_move()) {
            (Some(Player::Human), _) => format!("{left} You have won."),
            (Some(Player::Computer), _) => format!("{left} The program has won."),
            (None, Player::Human) => format!("{left} {}", hint(&self.table, position, |_, chosen| chosen.to_string())),
            (None, Player::Computer) => left,
        }
    }
}

/// The move that leaves the pile or the heaps in `left`.
fn move_to(position: Position, left: &str) -> Option<Bid> {
    let left = numbers(left).filter(|left| left.len() == position.sources().count())?;
    let falls = position
        .sources()
        .zip(left)
        .map(|((heap, size), left)| Bid { heap, take: size.cast_signed().saturating_sub(left) });
    let mut falls = falls.filter(|bid| bid.take != 0);
    falls.next().filter(|_| falls.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::{Amounts, Rules};

    fn remote(rules: Rules, opening: Position, first: Player) -> Remote {
        let table = Table::of(&rules, opening).unwrap();
        Remote::new(Game::from(rules, opening, first), table)
    }

    #[test]
    fn the_advice_wins_after_a_slip() {
        let mut remote = remote(Rules::up_to(3).unwrap(), Position::opening(9), Player::Computer);
        assert_eq!(remote.respond("2")[0], "That was a mistake: now you can win.");
        assert_eq!(remote.prompt(), "Your move (Enter for 3): ");
        assert!(remote.respond("1")[0].contains("throws your win away"));
        for line in ["", "9", "= 1", "undo", "= 2", ""] {
            remote.respond(line);
        }
        assert_eq!((remote.is_won(), remote.game.takes()), (true, vec![2, 3, 2, 2]));
    }

    #[test]
    fn heaps_that_are_left_must_differ_in_one() {
        let mut remote = remote(Rules::of(Amounts::Any), Position::of_heaps(&[3, 4, 5]).unwrap(), Player::Computer);
        for line in ["= 2 3 5", "= 3 4", "0 1", "4 1", "1 9", "= -9223372036854775808 4 5"] {
            remote.respond(line);
            assert_eq!(remote.game.moves(), [0_u32; 0], "{line}");
        }
        remote.respond("= 3 1 5");
        assert_eq!(remote.game.moves(), [Move { heap: Some(1), take: 3 }]);
    }
}
