//! One game of a simulated program, as text in and text out, with the truth about it.

use fastrand::Rng;

use super::{Design, Fault, pick};
use crate::event::Exit;
use crate::outcome::Verdict;
use crate::theory::game::{Family, Game, Move, Player, Position};
use crate::theory::host::read_move;
use crate::theory::solver::Table;
use crate::theory::strategy::{Engine, Strength};

const WORDS: [&str; 9] = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight"];

/// How a game really went, up to its fault or its end.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub verdict: Verdict,
    pub moves: Vec<u32>,
    /// Its output does not show the last move.
    pub hides_last_move: bool,
}

pub(crate) struct SimulatedGame {
    /// Its fault is taken out when it strikes.
    design: Design,
    pub rng: Rng,
    pub position: Position,
    to_move: Player,
    pub moves: Vec<u32>,
    /// Set by the fault, or else by the end of the game.
    pub outcome: Option<Outcome>,
    /// What it has written that nobody has taken yet.
    pub output: String,
    pub exit: Option<Exit>,
    /// It will never read or write again.
    pub hangs: bool,
    is_over: bool,
}

impl SimulatedGame {
    /// Plays up to the first prompt.
    pub fn start(design: Design, rng: Rng) -> Self {
        let mut game = Self {
            position: design.opening,
            to_move: design.first,
            design,
            rng,
            moves: Vec::new(),
            outcome: None,
            output: String::new(),
            exit: None,
            hangs: false,
            is_over: false,
        };
        game.say(game.design.voice.intro, Move::default());
        if game.to_move == Player::Computer && !game.design.has_two_players {
            game.show_board();
            game.make_move();
        }
        game.ask();
        game
    }

    /// Like `scanf`, it skips an empty line.
    pub fn type_line(&mut self, line: &str) {
        if self.is_over {
            return self.exit = Some(Exit::Status(0));
        }
        if line.trim().is_empty() || self.design.habits.clone().iter().any(|habit| habit(self, line)) {
            return;
        }
        let chosen = self.read(line).unwrap_or_default();
        if self.design.rules.try_move(self.position, chosen).is_err() || self.strikes(Fault::RefusesLegalMove) {
            self.say(self.design.voice.refusal, chosen);
            return self.say(self.design.voice.prompt, Move::default());
        }
        self.accept(chosen);
    }

    pub fn read(&self, line: &str) -> Option<Move> {
        read_move(line.trim(), self.position.has_heaps())
    }

    /// Makes the human's move, legal or not, and plays on.
    pub fn accept(&mut self, chosen: Move) {
        self.enter(chosen);
        self.say(self.design.voice.ack, chosen);
        if self.strikes(Fault::Crash) {
            return self.exit = Some(Exit::Signal(11));
        }
        if !self.design.rules.is_stuck(self.position) && !self.design.has_two_players {
            if self.design.voice.board_every_move {
                self.show_board();
            }
            self.make_move();
        }
        if self.design.rules.is_stuck(self.position) { self.close() } else { self.ask() }
    }

    fn make_move(&mut self) {
        let mut chosen = self.choose();
        if self.strikes(Fault::IllegalMove) {
            let rules = &self.design.rules;
            let repeats = rules.bans().next().is_some() && self.rng.bool();
            let limit = u32::try_from(rules.limit(self.position, chosen.heap)).unwrap();
            chosen.take = if repeats { *self.moves.last().unwrap() } else { limit + self.rng.u32(1..=2) };
        }
        self.enter(chosen);
        let phrase = pick(&mut self.rng, self.design.voice.moves);
        self.say(phrase, chosen);
        if self.position.size_of(chosen.heap) > Some(0) && self.strikes(Fault::WrongPile) {
            self.position = match chosen.heap {
                None => self.position.with_sticks(self.position.sticks() - 1),
                heap => self.position.after_any(Move { heap, take: 1 }).without_history(),
            };
        }
        self.say(self.design.voice.noise, Move::default());
    }

    fn choose(&mut self) -> Move {
        let Design { rules, opening, first, strength, .. } = &self.design;
        if *strength == Strength::Random {
            return pick(&mut self.rng, &rules.moves(self.position).collect::<Vec<_>>());
        }
        let (table, game) = (Table::of(rules, *opening).unwrap(), Game::from(rules.clone(), *opening, *first));
        Engine::new(table, &game, *strength, Some(self.rng.u64(..))).choose(self.position).unwrap()
    }

    fn ask(&mut self) {
        self.show_board();
        if self.design.has_two_players {
            self.output += &format!("Player {}: ", self.moves.len() % 2 + 1);
        }
        self.say(self.design.voice.prompt, Move::default());
    }

    fn close(&mut self) {
        let (voice, is_misere) = (self.design.voice.clone(), self.design.rules.is_misere());
        if self.design.has_two_players {
            self.output += &format!("Player {} wins!\n", (self.moves.len() + usize::from(!is_misere)) % 2 + 1);
            return self.exit = Some(Exit::Status(0));
        }
        let human_won = (self.to_move == Player::Human) == is_misere;
        // A crash after our winning move takes nothing from the win, and it is too late for an illegal move.
        let is_due = |fault: &Fault| *fault != Fault::IllegalMove && (*fault != Fault::Crash || !human_won);
        let fault = self.design.fault.take().map(|(fault, _)| fault).filter(is_due);
        let verdict = fault.map_or(if human_won { Verdict::Won } else { Verdict::Lost }, Fault::verdict);
        self.settle(verdict, self.to_move == Player::Human && !voice.states_moves);
        match fault {
            Some(Fault::AsksWithNothingLeft) => return self.ask(),
            Some(Fault::Crash) => return self.exit = Some(Exit::Signal(11)),
            _ => {}
        }
        self.say(voice.results[usize::from(human_won == (fault == Some(Fault::WrongWinner)))], Move::default());
        self.is_over = true;
        match voice.afterwards {
            Some(question) => self.say(question, Move::default()),
            None => self.exit = Some(Exit::Status(0)),
        }
    }

    fn enter(&mut self, chosen: Move) {
        self.position = self.design.rules.after(self.position, chosen);
        self.moves.push(chosen.take);
        self.to_move = self.to_move.other();
    }

    /// Whether `fault` is the one planted, and is due now.
    fn strikes(&mut self, fault: Fault) -> bool {
        let is_due = |&mut (planted, delay): &mut _| planted == fault && self.moves.len() >= delay;
        let strikes = self.design.fault.take_if(is_due).is_some();
        if strikes {
            self.settle(fault.verdict(), fault == Fault::WrongPile);
        }
        strikes
    }

    /// The first cause decides.
    fn settle(&mut self, verdict: Verdict, hides_last_move: bool) {
        self.outcome.get_or_insert(Outcome { verdict, moves: self.moves.clone(), hides_last_move });
    }

    fn show_board(&mut self) {
        for (heap, _) in self.position.sources() {
            self.say(self.design.voice.board, Move { heap, take: 0 });
        }
    }

    /// Writes one of the voice's templates. Its pile is the heap of the move, if that names one.
    pub fn say(&mut self, template: &str, Move { heap, take }: Move) {
        let pile = self.position.size_of(heap).unwrap_or(self.position.sticks());
        let blanks = [
            ("{b}", (pile + u64::from(take)).to_string()),
            ("{k}", take.to_string()),
            ("{w}", WORDS.get(take as usize).map_or(take.to_string(), |&word| word.to_owned())),
            ("{h}", (u32::from(heap.unwrap_or(0)) + 1).to_string()),
            ("{n}", pile.to_string()),
            ("{p}", "| ".repeat(usize::try_from(pile).unwrap())),
            ("{t}", (self.design.opening.sticks() - pile).to_string()),
            ("{m}", self.design.rules.limit(self.position, heap).to_string()),
            ("{i}", (self.moves.len() / 2 + 1).to_string()),
            ("{r}", self.rng.u32(1..60).to_string()),
        ];
        self.output += &blanks.iter().fold(template.to_owned(), |text, (blank, value)| text.replace(blank, value));
    }
}
