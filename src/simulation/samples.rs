//! The honest programs that the tests of learning, hunting, auditing and marking share.

use super::questions::{LAST_STICK_LOSES, LEVEL, PILE, TWO_PLAYERS, WHO_STARTS};
use super::{Design, Voice};
use crate::theory::game::{Amounts, Position, Rules};

/// A small game of each family, in the plain voice. The human starts from a won position.
pub(crate) fn every_family() -> [(&'static str, Design); 8] {
    let (up_to, pile) = (|max| Rules::up_to(max).unwrap(), Position::opening);
    [
        ("plain", up_to(3), pile(14)),
        ("misere", up_to(3).misere(true), pile(15)),
        ("no-repeat", up_to(4).forbid_ago(&[1]).unwrap(), pile(17)),
        ("set", Rules::with_moves([1, 3, 4]).unwrap(), pile(17)),
        ("half", Rules::of(Amounts::Half), pile(20)),
        ("squares", Rules::of(Amounts::Squares), pile(29)),
        ("fibonacci", Rules::of(Amounts::Fibonacci), pile(20)),
        ("heaps", Rules::of(Amounts::Any), Position::of_heaps(&[3, 4, 5]).unwrap()),
    ]
    .map(|(name, rules, opening)| (name, Design::new(rules, opening, Voice::plain(opening))))
}

/// The seeds of the voices for each of [`every_family`]. The last of each names no winner, or hides the moves.
const VOICES: [[u64; 3]; 8] = [
    [0, 5, 8],
    [0, 101, 107],
    [0, 201, 203],
    [0, 303, 307],
    [401, 402, 403],
    [0, 505, 502],
    [0, 603, 602],
    [705, 701, 702],
];

pub(crate) fn in_several_voices() -> impl Iterator<Item = (String, Design)> {
    let families = every_family().into_iter().zip(VOICES);
    families.flat_map(|((name, design), seeds)| {
        seeds.map(|seed| (format!("{name} in voice {seed}"), design.in_voice(seed)))
    })
}

/// Take 1 to 3 from 16, which is lost for whoever starts, after each question and after all of them.
pub(crate) fn with_each_question() -> [(&'static str, Design); 6] {
    let opening = Position::opening(16);
    let design = Design::new(Rules::up_to(3).unwrap(), opening, Voice::plain(opening));
    [
        ("who starts", vec![WHO_STARTS]),
        ("pile", vec![PILE]),
        ("level", vec![LEVEL]),
        ("ending", vec![LAST_STICK_LOSES]),
        ("two players", vec![TWO_PLAYERS]),
        ("all questions", vec![TWO_PLAYERS, LEVEL, LAST_STICK_LOSES, PILE, WHO_STARTS]),
    ]
    .map(|(name, questions)| (name, Design { questions, ..design.clone() }))
}
