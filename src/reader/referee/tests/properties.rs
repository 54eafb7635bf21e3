//! What must hold for any program, checked on simulated ones whose true games are known.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::simulate::{Fault, Program};
use super::truth::Mark;
use super::{Event, Exit, Step, Wait, referee, setup};
use crate::theory::game::Rules;

const HONEST_SEEDS: Range<u64> = 0..1000;
const FAULTY_SEEDS: Range<u64> = 0..150;

/// Which of a program's games is read. Each bar below is for a first game, and then for a later one.
#[derive(Clone, Copy, Debug)]
enum Round {
    First,
    Later,
}

/// The least share of honest programs whose verdict and moves are both right, in percent.
const HONEST_READ: [usize; 2] = [97, 97];

/// The least share of each planted fault that is found, in percent. Many of these programs show no pile or state no
/// move, and against them a fault can only be suspected.
const FAULTS_FOUND: [(Fault, [usize; 2]); 6] = [
    (Fault::IllegalMove, [88, 92]),
    (Fault::WrongPile, [94, 98]),
    (Fault::WrongWinner, [94, 94]),
    (Fault::Crash, [98, 98]),
    (Fault::AsksWithNothingLeft, [74, 76]),
    (Fault::RefusesLegalMove, [78, 77]),
];

/// The most reports on faulty programs that may list a wrong move. A wrong pile can pass for a larger move.
const FAULTY_MISCOUNTS: [usize; 2] = [0, 0];

/// The marks of many games, each with its story.
struct Tally(Vec<(Mark, String)>);

impl Tally {
    fn of(seeds: Range<u64>, fault: Option<Fault>, round: Round) -> Self {
        let mark = |seed| {
            let program = Program::new(seed, fault);
            let played = if let Round::Later = round { program.met_before() } else { program }.play(usize::MAX);
            let story = format!("seed {seed}, {fault:?}: {}\n{}", played.truth.against(&played.read), played.script);
            (played.truth.mark(&played.read), story)
        };
        Self(seeds.map(mark).collect())
    }

    /// A complaint with a few examples, if more than `most` games have a mark that is `bad`.
    fn excess(&self, what: &str, bad: impl Fn(Mark) -> bool, most: usize) -> Option<String> {
        let stories: Vec<_> = self.0.iter().filter(|(mark, _)| bad(*mark)).map(|(_, story)| story.as_str()).collect();
        let count = format!("{what}: {} of {}, and {most} may be", stories.len(), self.0.len());
        println!("{count}");
        (stories.len() > most)
            .then(|| format!("{count}. For example:\n\n{}", stories[..stories.len().min(4)].join("\n\n")))
    }

    fn shortfall(&self, what: &str, percent_right: usize) -> Option<String> {
        self.excess(what, |mark| mark != Mark::Right, self.0.len() * (100 - percent_right) / 100)
    }
}

#[track_caller]
fn assert_none(complaints: impl IntoIterator<Item = Option<String>>) {
    let complaints: Vec<_> = complaints.into_iter().flatten().collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
}

fn read_honest_programs(round: Round) {
    let tally = Tally::of(HONEST_SEEDS, None, round);
    assert_none([tally.shortfall("not read", HONEST_READ[round as usize]), tally.excess("untrue", Mark::is_untrue, 0)]);
}

fn find_planted_faults(round: Round) {
    let (mut all, mut complaints) = (Tally(Vec::new()), Vec::new());
    for (fault, percent) in FAULTS_FOUND {
        let tally = Tally::of(FAULTY_SEEDS, Some(fault), round);
        complaints.push(tally.shortfall(&format!("{fault:?} not found"), percent[round as usize]));
        all.0.extend(tally.0);
    }
    complaints.push(all.excess("miscounted", |mark| mark == Mark::FalseMoves, FAULTY_MISCOUNTS[round as usize]));
    complaints.push(all.excess("untrue", |mark| mark.is_untrue() && mark != Mark::FalseMoves, 0));
    assert_none(complaints);
}

#[test]
fn honest_programs_are_read_at_first_contact() {
    read_honest_programs(Round::First);
}

#[test]
fn honest_programs_are_read_in_a_later_game() {
    read_honest_programs(Round::Later);
}

#[test]
fn planted_faults_are_found_at_first_contact() {
    find_planted_faults(Round::First);
}

#[test]
fn planted_faults_are_found_in_a_later_game() {
    find_planted_faults(Round::Later);
}

fn events() -> impl Strategy<Value = Event> {
    let words = [
        "I take ",
        "You win",
        " left",
        "\n",
        "? ",
        "-",
        "0",
        "1",
        "2",
        "7",
        "99999999999",
        "|",
        "\x1b[",
        "\r",
        "é",
        "one",
        " ",
    ];
    let decoded = |bytes: Vec<u8>| crate::parse::view::decode_file(&bytes);
    prop_oneof![
        2 => prop::collection::vec(any::<u8>(), 0..40).prop_map(decoded).prop_map(Event::Output),
        1 => any::<String>().prop_map(Event::Output),
        6 => prop::collection::vec(select(words.to_vec()), 0..12).prop_map(|words| Event::Output(words.concat())),
        5 => select(vec![Wait::Blocked, Wait::Settled, Wait::Quiet(Wait::LONG)]).prop_map(Event::Waiting),
        1 => select(vec![Event::Exited(Exit::Status(0)), Event::Exited(Exit::Signal(11)), Event::TimedOut]),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn how_output_is_split_changes_nothing(
        seed in any::<u64>(),
        fault in prop::option::of(select(FAULTS_FOUND.map(|(fault, _)| fault).to_vec())),
        longest_read in 1..9usize,
    ) {
        let play = |longest_read| Program::new(seed, fault).play(longest_read).read;
        prop_assert_eq!(play(longest_read), play(usize::MAX));
    }

    #[test]
    fn no_output_panics_the_referee(events in prop::collection::vec(events(), 0..30), sticks in prop::option::of(0..12u64), take in 0..5i64) {
        let mut referee = referee(super::Setup { opening: crate::theory::game::Opening::pile(sticks), ..setup(Rules::up_to(3).unwrap(), 0) });
        for event in &events {
            match referee.feed(event) {
                Step::Listen => {}
                Step::Move => drop(referee.take(take)),
                Step::Answer(answer) => drop(referee.answer(&answer)),
                Step::Done(ruling) => {
                    let ending = crate::reader::advice::explain(&ruling);
                    prop_assert!(!ending.detail.chars().any(char::is_control), "{:?}", ending.detail);
                    break;
                }
            }
        }
    }
}
