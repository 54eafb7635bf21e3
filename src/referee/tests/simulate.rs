//! A program made from a seed, honest or with one planted fault, that keeps the truth of its game.

use std::sync::Arc;

use fastrand::Rng;

use super::truth::{Read, Truth};
use super::voice::{Voice, pick};
use super::{Exit, Referee, Step, setup};
use crate::dialect::for_tests;
use crate::fit::{StoredWording, Wording};
use crate::game::{Family, Player, Position, Rules};
use crate::view::Decoder;

const WORDS: [&str; 9] = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight"];

/// More waits than any game here has.
const MOST_WAITS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    IllegalMove,
    WrongPile,
    WrongWinner,
    Crash,
    AsksWithNothingLeft,
    RefusesLegalMove,
}

impl Fault {
    /// Whether a program with this voice would give the fault away.
    fn shows_in(self, voice: &Voice) -> bool {
        match self {
            Self::IllegalMove => voice.states_moves,
            Self::WrongPile => voice.states_moves && !voice.board.is_empty(),
            Self::WrongWinner => voice.names_winner,
            Self::Crash | Self::AsksWithNothingLeft | Self::RefusesLegalMove => true,
        }
    }

    fn verdict(self) -> &'static str {
        match self {
            Self::IllegalMove => "illegal-move",
            Self::Crash => "crash",
            _ => "misreport",
        }
    }
}

pub(super) struct Played {
    pub read: Read,
    pub truth: Truth,
    /// The game in the corpus's notation.
    pub script: String,
    lesson: Option<Wording>,
}

#[derive(Clone)]
pub(super) struct Program {
    profile: Wording,
    rng: Rng,
    voice: Voice,
    rules: Rules,
    sticks: u64,
    position: Position,
    to_move: Player,
    moves: Vec<u32>,
    /// The fault that has yet to strike, and the number of moves before it does.
    fault: Option<(Fault, usize)>,
    /// Set by the fault, or else by the end of the game.
    truth: Option<Truth>,
    output: String,
    exit: Option<Exit>,
    is_over: bool,
}

impl Program {
    pub fn new(seed: u64, fault: Option<Fault>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let voice = std::iter::repeat_with(|| Voice::new(&mut rng))
            .find(|voice| fault.is_none_or(|fault| fault.shows_in(voice)))
            .unwrap();
        let (max, bans) = (rng.u32(3..=6), pick(&mut rng, &[&[][..], &[], &[1], &[1, 2]]));
        let rules = Rules::up_to(max).unwrap().forbid_ago(bans).unwrap().misere(rng.bool());
        // Eight moves at least, so that a fault in mid-game always has its turn.
        let sticks = u64::from(max * 8 + rng.u32(..10));
        let delay = if fault == Some(Fault::Crash) && rng.bool() { usize::MAX } else { rng.usize(4..=5) };
        Self {
            profile: Wording::default(),
            to_move: pick(&mut rng, &[Player::Human, Player::Computer]),
            position: Position::opening(sticks),
            fault: fault.map(|fault| (fault, delay)),
            rng,
            voice,
            rules,
            sticks,
            moves: Vec::new(),
            truth: None,
            output: String::new(),
            exit: None,
            is_over: false,
        }
    }

    /// The same program, once a game without its fault has been read and the profile has been through a recording.
    pub fn met_before(self) -> Self {
        let mut earlier = Self { fault: None, ..self.clone() };
        earlier.rng = earlier.rng.fork();
        earlier.to_move = pick(&mut earlier.rng, &[Player::Human, Player::Computer]);
        let json = serde_json::to_string(&StoredWording::from(&earlier.play(usize::MAX).lesson.unwrap_or_default()));
        Self { profile: serde_json::from_str::<StoredWording>(&json.unwrap()).unwrap().read_with(&for_tests()), ..self }
    }

    /// Both sides move at random, with the output cut into reads of up to `longest_read` bytes.
    pub fn play(mut self, longest_read: usize) -> Played {
        let mut referee =
            Referee::new(Arc::new(setup(self.rules.clone(), self.sticks)), Arc::new(self.profile.clone()));
        let (mut script, mut cuts) = (String::new(), Rng::with_seed(self.sticks));
        self.say(self.voice.intro, 0);
        if self.to_move == Player::Computer {
            self.say(self.voice.board, 0);
            self.make_move();
        }
        self.ask();
        for _ in 0..MOST_WAITS {
            let output = std::mem::take(&mut self.output);
            hear_in_pieces(&mut referee, &output, || cuts.usize(1..=longest_read));
            script += &output;
            let step = match self.exit {
                Some(exit) => referee.exit(exit),
                None => referee.wait(),
            };
            let step = match step {
                Step::Move if referee.choices().is_empty() => referee.give_up(),
                Step::Move => {
                    let take = pick(&mut self.rng, &referee.choices());
                    script += &format!("«{take}»\n");
                    self.reply(Some(take));
                    referee.take(take.into())
                }
                Step::Answer(answer) => {
                    script += &format!("«={answer}»\n");
                    self.reply(None);
                    referee.answer(&answer)
                }
                step => step,
            };
            if let Step::Done(ruling) = step {
                // If the referee gave up in mid-game, no verdict of its can be the right one.
                self.settle("unfinished", false);
                return Played {
                    read: Read::new(&ruling),
                    truth: self.truth.unwrap(),
                    script,
                    lesson: referee.lesson(&ruling),
                };
            }
        }
        panic!("the referee never ends this game:\n{script}");
    }

    /// Like `scanf`, it skips a reply that holds no number.
    fn reply(&mut self, take: Option<u32>) {
        if self.is_over {
            self.exit = Some(Exit::Status(0));
        }
        let Some(take) = take.filter(|_| !self.is_over) else { return };
        if self.rules.play(self.position, take).is_err() || self.strikes(Fault::RefusesLegalMove) {
            self.say(self.voice.refusal, take);
            return self.say(self.voice.prompt, 0);
        }
        self.enter(take);
        self.say(self.voice.ack, take);
        if self.strikes(Fault::Crash) {
            return self.exit = Some(Exit::Signal(11));
        }
        if !self.rules.is_stuck(self.position) {
            if self.voice.board_every_move {
                self.say(self.voice.board, 0);
            }
            self.make_move();
        }
        if self.rules.is_stuck(self.position) { self.close() } else { self.ask() }
    }

    fn make_move(&mut self) {
        let legal: Vec<_> = self.rules.legal_moves(self.position).collect();
        let mut take = pick(&mut self.rng, &legal);
        if self.strikes(Fault::IllegalMove) {
            let repeats = self.rules.memory() > 0 && self.rng.bool();
            take = if repeats { *self.moves.last().unwrap() } else { self.rules.max_take() + self.rng.u32(1..=2) };
        }
        self.enter(take);
        let phrase = pick(&mut self.rng, self.voice.moves);
        self.say(phrase, take);
        if self.strikes(Fault::WrongPile) {
            self.position = self.position.with_sticks(self.position.sticks() - 1);
        }
        self.say(self.voice.noise, 0);
    }

    fn ask(&mut self) {
        self.say(self.voice.board, 0);
        self.say(self.voice.prompt, 0);
    }

    fn close(&mut self) {
        let human_won = (self.to_move == Player::Human) == self.rules.is_misere();
        // A crash after our winning move takes nothing from the win.
        let fault = self.fault.take().map(|(fault, _)| fault).filter(|&fault| fault != Fault::Crash || !human_won);
        let verdict = fault.map_or(if human_won { "won" } else { "lost" }, Fault::verdict);
        self.settle(verdict, self.to_move == Player::Human && !self.voice.states_moves);
        match fault {
            Some(Fault::AsksWithNothingLeft) => return self.ask(),
            Some(Fault::Crash) => return self.exit = Some(Exit::Signal(11)),
            _ => {}
        }
        self.say(self.voice.results[usize::from(human_won == (fault == Some(Fault::WrongWinner)))], 0);
        self.is_over = true;
        match self.voice.afterwards {
            Some(question) => self.say(question, 0),
            None => self.exit = Some(Exit::Status(0)),
        }
    }

    fn enter(&mut self, take: u32) {
        self.position = self.rules.after(self.position, take.into());
        self.moves.push(take);
        self.to_move = self.to_move.other();
    }

    /// Whether `fault` is the one planted, and is due now.
    fn strikes(&mut self, fault: Fault) -> bool {
        let is_due =
            self.fault.take_if(|&mut (planted, delay)| planted == fault && self.moves.len() >= delay).is_some();
        if is_due {
            self.settle(fault.verdict(), fault == Fault::WrongPile);
        }
        is_due
    }

    /// The first cause decides.
    fn settle(&mut self, verdict: &str, last_optional: bool) {
        let conceded = (!self.voice.names_winner).then_some(false);
        self.truth.get_or_insert(Truth {
            verdict: verdict.to_owned(),
            moves: self.moves.clone(),
            last_optional,
            conceded,
        });
    }

    fn say(&mut self, template: &str, take: u32) {
        let pile = self.position.sticks();
        let blanks = [
            ("{b}", (pile + u64::from(take)).to_string()),
            ("{k}", take.to_string()),
            ("{w}", WORDS[take as usize].to_owned()),
            ("{n}", pile.to_string()),
            ("{p}", "| ".repeat(usize::try_from(pile).unwrap())),
            ("{t}", (self.sticks - pile).to_string()),
            ("{m}", self.rules.max_take().to_string()),
            ("{i}", (self.moves.len() / 2 + 1).to_string()),
            ("{r}", self.rng.u32(1..60).to_string()),
        ];
        self.output += &blanks.iter().fold(template.to_owned(), |text, (blank, value)| text.replace(blank, value));
    }
}

fn hear_in_pieces(referee: &mut Referee, output: &str, mut length: impl FnMut() -> usize) {
    let (mut unread, mut decoder) = (output.as_bytes(), Decoder::default());
    while !unread.is_empty() {
        let mut text = String::new();
        decoder.push(unread.split_off(..length().min(unread.len())).unwrap(), &mut text);
        referee.hear(&text);
    }
}
