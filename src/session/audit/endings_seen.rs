//! The ways in which an audit's legal games have ended, and those that it could not reach or read.

use std::collections::BTreeSet;

use crate::outcome::Verdict;
use crate::session::game::Played;
use crate::text::list;
use crate::theory::game::{Family, Player, Rules};

/// More amounts than this are not listed.
const MOST_LISTED: usize = 10;

#[derive(Default)]
pub(super) struct EndingsSeen {
    has_won: bool,
    has_lost: bool,
    has_faced_one: bool,
    has_read_winner: bool,
    /// The first closing words that named no winner for certain: of a game that it won, and of one that it lost.
    unread: [Option<String>; 2],
}

impl EndingsSeen {
    pub fn note(&mut self, played: &Played) {
        let (Some(game), Some(winner)) = (&played.game, played.winner) else { return };
        self.has_won |= winner == Player::Computer;
        self.has_lost |= played.ending.verdict == Verdict::Won;
        let faced = game.turns().filter(|turn| turn.player == Player::Computer).map(|turn| turn.before);
        let last = (game.to_move() == Player::Computer).then(|| game.position());
        self.has_faced_one |= faced.chain(last).any(|position| position.sticks() == 1);
        self.has_read_winner |= played.unread_closing.is_none();
        if let Some(words) = &played.unread_closing {
            self.unread[usize::from(winner == Player::Human)].get_or_insert_with(|| words.clone());
        }
    }

    /// For a game for two people, a sentence if no closing words were seen to name one of them.
    pub fn unchecked_winner(&self) -> Option<String> {
        let words = self.unread.iter().flatten().next().filter(|_| !self.has_read_winner)?;
        Some(format!("The winner was not checked, since {words} could not be matched to a name in its prompts."))
    }

    /// `last_takes` are the amounts with which we have ended a game.
    pub fn untested(&self, rules: &Rules, last_takes: &BTreeSet<u32>) -> Vec<String> {
        if rules.has_two_players() {
            return self.unchecked_winner().into_iter().collect();
        }
        let mut sentences = Vec::new();
        for (is_seen, sentence) in [
            (self.has_lost, "It never lost, so its losing ending was not seen."),
            (self.has_won, "It never won, so its winning ending was not seen."),
            (self.has_faced_one, "It never had to move with just one left."),
        ] {
            sentences.extend((!is_seen).then(|| sentence.to_owned()));
        }
        let amounts = rules.is_fixed().then(|| rules.amounts()).into_iter().flatten();
        let untried: Vec<_> = amounts.filter(|take| !last_takes.contains(take)).collect();
        if (1..=MOST_LISTED).contains(&untried.len()) {
            sentences.push(format!("The human never had the chance to end a game by taking {}.", list(&untried, "or")));
        }
        for (words, result) in self.unread.iter().zip(["won", "lost"]) {
            sentences.extend(
                words.iter().map(|words| format!("When it had {result} it wrote {words}, which was not read.")),
            );
        }
        sentences
    }
}
