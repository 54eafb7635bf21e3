//! The computer's side of a game, as text in and text out.

use crate::text::{count, list, quote};
use crate::theory::game::{Amounts, Family, Game, IllegalMove, Move, Player};
use crate::theory::strategy::Engine;

/// A longer list of moves in a hint is cut short.
const LONGEST_HINT: usize = 8;

pub(crate) struct Host {
    game: Game,
    engine: Engine,
    /// What the pile is made of, in the singular.
    noun: &'static str,
    resigned: bool,
}

impl Host {
    pub fn new(game: Game, engine: Engine, noun: &'static str) -> Self {
        Self { game, engine, noun, resigned: false }
    }

    #[cfg(test)]
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn is_over(&self) -> bool {
        self.resigned || self.game.winner().is_some()
    }

    /// The rules, the computer's first move if it starts, and the first prompt.
    pub fn open(&mut self) -> String {
        let starter = match self.game.first() {
            _ if self.game.rules().has_two_players() => "Two people play",
            Player::Human => "You start",
            Player::Computer => "I start",
        };
        let opening = self.game.opening();
        let (stock, source) = match opening.heaps().len() {
            0 => (self.things(opening.sticks()), ""),
            heaps => (format!("{heaps} heaps of {}s", self.noun), "choose a heap and "),
        };
        let rules = format!(
            "We play with {stock}. In turn we {source}{}.\nType `hint` for help, or `quit` to stop. {starter}.\n\n",
            self.game.rules()
        );
        rules + &self.play_on()
    }

    /// The response to one line from the human.
    pub fn respond(&mut self, line: &str) -> String {
        let line = line.trim();
        let complaint = match line.to_lowercase().as_str() {
            "" => String::new(),
            "hint" | "h" | "help" | "?" => self.hint(),
            "quit" | "q" | "exit" => {
                self.resigned = true;
                return "Goodbye.\n".to_owned();
            }
            words => match read_move(words, self.has_heaps()) {
                Some(chosen) => match self.game.play(chosen) {
                    Ok(()) => return self.play_on(),
                    Err(why) => format!("Not allowed: {}.\n", self.explain(why, chosen.heap)),
                },
                None => {
                    let form = if self.has_heaps() { "a heap and an amount, as in `2 1`" } else { "a whole number" };
                    format!("{} is not a valid move. Type {form}, `hint` or `quit`.\n", quote(line))
                }
            },
        };
        complaint + &self.prompt()
    }

    fn play_on(&mut self) -> String {
        let mut said = self.board();
        if self.game.to_move() == Player::Computer
            && let Some(chosen) = self.engine.choose(self.game.position())
        {
            let left = self.left();
            if self.game.play(chosen).is_ok() {
                said += &format!("{left}I take {chosen}.\n{}", self.board());
            }
        }
        let Some(winner) = self.game.winner() else { return said + &self.prompt() };
        if let Some(stuck) = self.seat(Player::Human) {
            return format!(
                "{said}{}{stuck} cannot move. {} wins.\n",
                self.left(),
                self.seat(winner).unwrap_or_default()
            );
        }
        let stuck = if self.game.to_move() == Player::Human { "You" } else { "I" };
        let winner = if winner == Player::Human { "you win" } else { "I win" };
        format!("{said}{}{stuck} cannot move, so {winner}.\n", self.left())
    }

    /// In a game for two people, the name of whoever is to move (the human), or of the other.
    fn seat(&self, player: Player) -> Option<String> {
        let number = (self.game.moves().len() + usize::from(player == Player::Computer)) % 2 + 1;
        self.game.rules().has_two_players().then(|| format!("Player {number}"))
    }

    fn has_heaps(&self) -> bool {
        self.game.position().has_heaps()
    }

    /// A row for each heap, and nothing for one pile.
    fn board(&self) -> String {
        (1..).zip(self.game.position().heaps()).map(|(number, size)| format!("Heap {number}: {size}\n")).collect()
    }

    /// How a line about one pile begins.
    fn left(&self) -> String {
        if self.has_heaps() { String::new() } else { format!("{} left. ", self.things(self.game.position().sticks())) }
    }

    fn prompt(&self) -> String {
        let choices = if self.has_heaps() { "HEAP AMOUNT".to_owned() } else { self.choices(None) };
        let request = self.seat(Player::Human).map_or("Your move".to_owned(), |seat| format!("{seat}, your move"));
        format!("{}{request} ({choices}): ", self.left())
    }

    /// The amounts that can be taken now.
    fn choices(&self, heap: Option<u8>) -> String {
        let (rules, position) = (self.game.rules(), self.game.position());
        let most = rules.limit(position, heap).min(position.size_of(heap).unwrap_or(0));
        let takes = rules.moves(position).filter(|chosen| chosen.heap == heap).map(|chosen| chosen.take);
        match rules.kind() {
            Amounts::Squares if most.isqrt() > LONGEST_HINT as u64 => format!("a square up to {most}"),
            Amounts::Any | Amounts::Half | Amounts::Fibonacci if most > 4 => format!("1 to {most}"),
            Amounts::Set(_) if rules.is_range() && most > 4 => {
                let mut banned: Vec<_> =
                    rules.bans().filter_map(|ago| position.ago(ago)).filter(|&take| u64::from(take) <= most).collect();
                banned.sort_unstable();
                banned.dedup();
                if banned.is_empty() {
                    format!("1 to {most}")
                } else {
                    format!("1 to {most}, not {}", list(&banned, "or"))
                }
            }
            _ => list(&takes.collect::<Vec<_>>(), "or"),
        }
    }

    fn explain(&self, why: IllegalMove, heap: Option<u8>) -> String {
        let (rules, position) = (self.game.rules(), self.game.position());
        let source = heap.map_or("the pile".to_owned(), |heap| format!("heap {}", u16::from(heap) + 1));
        let size = position.size_of(heap).unwrap_or(0);
        match (why, rules.kind()) {
            (IllegalMove::NoSuchHeap, _) => format!("the heaps are numbered 1 to {}", position.heaps().len()),
            _ if size == 0 => format!("{source} is empty"),
            (IllegalMove::Amount, Amounts::Any) => format!("a move takes at least 1, and at most all of {source}"),
            (IllegalMove::Amount, Amounts::Half | Amounts::Fibonacci) => {
                format!("a move takes {} now", self.choices(heap))
            }
            (IllegalMove::Amount, _) => format!("a move takes {}", rules.describe_amounts()),
            (IllegalMove::MoreThanPile, _) => format!("{source} holds only {}", self.things(size)),
            (IllegalMove::Repeat(_), _) if rules.has_two_players() => why.to_string(),
            (IllegalMove::Repeat(1), _) => "that is what I just took".to_owned(),
            (IllegalMove::Repeat(2), _) => "that is what you took last time".to_owned(),
            (IllegalMove::Repeat(_), _) => "that is what I took the time before last".to_owned(),
        }
    }

    fn hint(&self) -> String {
        let mut moves = self.engine.table().winning_moves(self.game.position());
        moves.truncate(LONGEST_HINT);
        if moves.is_empty() {
            "Hint: against perfect play every move loses. Take little, and wait for a slip.\n".to_owned()
        } else {
            format!("Hint: taking {} wins.\n", list(&moves, "or"))
        }
    }

    fn things(&self, number: u64) -> String {
        count(number, self.noun)
    }
}

/// A number that is out of all range is read as one that no rules allow.
pub(crate) fn read_move(line: &str, has_heaps: bool) -> Option<Move> {
    let number = |word: &str| {
        let is_number = word.trim_start_matches(['+', '-']).bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| word.parse::<u32>().unwrap_or(0))
    };
    if !has_heaps {
        return number(line).map(Move::from);
    }
    let words: Vec<_> = line.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty()).collect();
    let [heap, take] = words[..] else { return None };
    Some(Move { heap: Some(number(heap)?.wrapping_sub(1).try_into().unwrap_or(u8::MAX)), take: number(take)? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::{Preset, Rules};
    use crate::theory::solver::Table;
    use crate::theory::strategy::Strength;

    fn host(rules: Rules, sticks: u64, first: Player) -> Host {
        let game = Game::new(rules, sticks, first);
        let engine = Engine::new(Table::new(game.rules(), sticks).unwrap(), &game, Strength::Perfect, None);
        Host::new(game, engine, "stick")
    }

    /// Plays every line open to the human, and gives each finished game.
    fn every_game(start: &impl Fn() -> Host, replies: &mut Vec<u32>, games: &mut Vec<Game>) {
        let mut host = start();
        host.open();
        replies.iter().for_each(|take| drop(host.respond(&take.to_string())));
        if host.is_over() {
            return games.push(host.game);
        }
        assert_eq!(host.game.to_move(), Player::Human, "the host failed to make a legal move");
        for take in host.game.rules().legal_moves(host.game.position()) {
            replies.push(take);
            every_game(start, replies, games);
            replies.pop();
        }
    }

    fn flags21_games(first: Player) -> Vec<Game> {
        let mut games = Vec::new();
        every_game(
            &|| host(Preset::FLAGS21.rules().unwrap(), Preset::FLAGS21.sticks, first),
            &mut Vec::new(),
            &mut games,
        );
        games
    }

    #[test]
    fn flags21_cannot_be_beaten() {
        let games = flags21_games(Preset::FLAGS21.first);
        assert_eq!(games.len(), 3usize.pow(5));
        assert!(games.iter().all(|game| game.winner() == Some(Player::Computer)));
    }

    #[test]
    fn from_a_lost_start_every_move_is_still_legal() {
        let games = flags21_games(Player::Computer);
        assert!(games.iter().all(
            |game| game.takes().iter().sum::<u32>() == 21 && game.takes().iter().all(|take| (1..=3).contains(take))
        ));
        assert_eq!(games.iter().filter(|game| game.winner() == Some(Player::Human)).count(), 1);
    }

    #[test]
    fn refusals_are_explained_and_hints_given() {
        let mut host = host(Rules::up_to(5).unwrap().forbid_ago(&[1]).unwrap(), 11, Player::Computer);
        assert!(host.open().ends_with("11 sticks left. I take 4.\n7 sticks left. Your move (1 to 5, not 4): "));
        for (line, wanted) in [
            ("4", "Not allowed: that is what I just took."),
            ("99999999999", "Not allowed: a move takes 1 to 5."),
            ("-1", "Not allowed: a move takes 1 to 5."),
            ("two\x1b", r#""two\u{1b}" is not a valid move."#),
            (" HINT\r", "Hint: against perfect play every move loses."),
        ] {
            let response = host.respond(line);
            assert!(response.starts_with(wanted) && response.ends_with("not 4): "), "{response}");
        }
        let mut host = self::host(Rules::up_to(5).unwrap(), 2, Player::Human);
        assert!(host.respond("3").starts_with("Not allowed: the pile holds only 2 sticks."));
        assert!(host.respond("?").starts_with("Hint: taking 2 wins."));
    }
}
