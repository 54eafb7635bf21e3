//! Questions before play whose answers change the game.

use super::Design;
use crate::theory::game::{Player, Position};
use crate::theory::strategy::Strength;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub text: &'static str,
    /// `None` refuses the answer.
    pub apply: fn(&mut Design, &str) -> Option<()>,
}

pub(crate) const WHO_STARTS: Question = Question {
    text: "Do you want to go first? (y/n) ",
    apply: |design, answer| {
        design.first = if yes_or_no(answer)? { Player::Human } else { Player::Computer };
        Some(())
    },
};

pub(crate) const PILE: Question = Question {
    text: "How many sticks shall we start with? (10-40) ",
    apply: |design, answer| {
        design.opening = Position::opening(answer.parse().ok().filter(|sticks| (10..=40).contains(sticks))?);
        Some(())
    },
};

pub(crate) const LEVEL: Question = Question {
    text: "Difficulty (1 = hard, 2 = easy): ",
    apply: |design, answer| {
        design.strength = match answer {
            "1" => Strength::Perfect,
            "2" => Strength::Random,
            _ => return None,
        };
        Some(())
    },
};

pub(crate) const LAST_STICK_LOSES: Question = Question {
    text: "Should the last stick lose? (y/n) ",
    apply: |design, answer| {
        design.rules = design.rules.clone().misere(yes_or_no(answer)?);
        Some(())
    },
};

pub(crate) const TWO_PLAYERS: Question = Question {
    text: "Two players? (y/n) ",
    apply: |design, answer| {
        design.has_two_players = yes_or_no(answer)?;
        Some(())
    },
};

fn yes_or_no(answer: &str) -> Option<bool> {
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    }
}
