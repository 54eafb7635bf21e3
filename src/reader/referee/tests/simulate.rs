//! A simulated program made from a seed, honest or with one planted fault, played against the referee alone.

use std::sync::Arc;

use fastrand::Rng;

use super::truth::{Read, Truth};
use super::{Referee, Step, setup};
use crate::parse::dialect::for_tests;
use crate::parse::view::Decoder;
use crate::reader::fit::{StoredWording, Wording};
pub(super) use crate::simulation::Fault;
use crate::simulation::{Design, SimulatedGame, Voice, pick};
use crate::theory::game::{Player, Position, Rules};
use crate::theory::strategy::Strength;

/// More waits than any game here has.
const MOST_WAITS: usize = 500;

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
    design: Design,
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
        let design = Design {
            first: pick(&mut rng, &[Player::Human, Player::Computer]),
            strength: Strength::Random,
            fault: fault.map(|fault| (fault, delay)),
            ..Design::new(rules, Position::opening(sticks), voice)
        };
        Self { profile: Wording::default(), rng, design }
    }

    /// The same program, once a game without its fault has been read and the profile has been through a recording.
    pub fn met_before(self) -> Self {
        let mut earlier = self.clone();
        earlier.design.fault = None;
        earlier.rng = earlier.rng.fork();
        earlier.design.first = pick(&mut earlier.rng, &[Player::Human, Player::Computer]);
        let json = serde_json::to_string(&StoredWording::from(&earlier.play(usize::MAX).lesson.unwrap_or_default()));
        Self { profile: serde_json::from_str::<StoredWording>(&json.unwrap()).unwrap().read_with(&for_tests()), ..self }
    }

    /// Both sides move at random, with the output cut into reads of up to `longest_read` bytes.
    pub fn play(self, longest_read: usize) -> Played {
        let (sticks, names_winner) = (self.design.opening.sticks(), self.design.voice.names_winner);
        let mut referee = Referee::new(Arc::new(setup(self.design.rules.clone(), sticks)), Arc::new(self.profile));
        let (mut script, mut cuts) = (String::new(), Rng::with_seed(sticks));
        let mut game = SimulatedGame::start(self.design, self.rng);
        for _ in 0..MOST_WAITS {
            let output = std::mem::take(&mut game.output);
            hear_in_pieces(&mut referee, &output, || cuts.usize(1..=longest_read));
            script += &output;
            let step = match game.exit {
                Some(exit) => referee.exit(exit),
                None => referee.wait(),
            };
            let step = match step {
                Step::Move if referee.choices().is_empty() => referee.give_up(),
                Step::Move => {
                    let take = pick(&mut game.rng, &referee.choices());
                    script += &format!("«{take}»\n");
                    game.type_line(&take.to_string());
                    referee.take(take.into())
                }
                Step::Answer(answer) => {
                    script += &format!("«={answer}»\n");
                    game.type_line("");
                    referee.answer(&answer)
                }
                step => step,
            };
            if let Step::Done(ruling) = step {
                let (read, truth) = (Read::new(&ruling), truth_of(game, names_winner));
                return Played { read, truth, script, lesson: referee.lesson(&ruling) };
            }
        }
        panic!("the referee never ends this game:\n{script}");
    }
}

fn truth_of(game: SimulatedGame, names_winner: bool) -> Truth {
    let (verdict, moves, last_optional) = match game.outcome {
        Some(outcome) => (outcome.verdict.name(), outcome.moves, outcome.hides_last_move),
        // If the referee gave up in mid-game, no verdict of its can be the right one.
        None => ("unfinished", game.moves, false),
    };
    Truth { verdict: verdict.to_owned(), moves, last_optional, conceded: (!names_winner).then_some(false) }
}

fn hear_in_pieces(referee: &mut Referee, output: &str, mut length: impl FnMut() -> usize) {
    let (mut unread, mut decoder) = (output.as_bytes(), Decoder::default());
    while !unread.is_empty() {
        let mut text = String::new();
        decoder.push(unread.split_off(..length().min(unread.len())).unwrap(), &mut text);
        referee.hear(&text);
    }
}
