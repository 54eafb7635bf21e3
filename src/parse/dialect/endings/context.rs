//! How the other sentences of an ending weaken a claim.

use super::clauses;
use super::grammar::{Claim, Weight};
use super::names::{Item, Names};
use crate::parse::dialect::Key;
use crate::parse::words::symbols::{ASK, COMMA, STOP};
use crate::parse::words::tags::Tag;
use crate::theory::game::Player::{Computer, Human};

#[derive(Default)]
pub(super) struct Context {
    /// The computer's player was the last to be spoken to, and may be the next "you".
    is_turned: bool,
    /// "Impossible! I never lose!" is no boast.
    is_qualified: bool,
    /// "Defeat! My first ever" is not the reader's defeat.
    is_about_itself: bool,
}

impl Context {
    pub fn hear(&mut self, items: &[Item<'_>], names: &Names) {
        let seat = |item: &Item<'_>| Some(names.seat(item.role()?)?.0);
        let mut tags = items.iter().map(|item| item.tag).take_while(|tag| *tag != Tag::Offer);
        self.is_qualified |=
            tags.any(|tag| matches!(tag, Tag::Unknown | Tag::Hedge | Tag::But | Tag::Ahead | Tag::Mark(ASK)));
        for clause in clauses::cut(items).iter().filter(|clause| !clause.acts()) {
            let is_about = |its| clause.items.iter().any(|item| seat(item) == Some(its));
            self.is_about_itself |= is_about(Computer) && !is_about(Human) && !clause.has(Tag::Praise);
        }
        if items.iter().any(|item| item.tag == Tag::Move) && items.iter().all(|item| item.tag != Tag::Stuck) {
            self.is_turned = false;
        } else if let Some(at) = items.iter().position(|item| !matches!(item.tag, Tag::Filler | Tag::Mark(_)))
            && let [first, rest @ ..] = &items[at..]
            && let Some(role) = first.role()
        {
            let next = rest.iter().map(|item| item.tag).find(|tag| *tag != Tag::Be);
            let is_called = next == Some(Tag::Turn) || at > 0 && next == Some(Tag::Mark(STOP));
            if next == Some(Tag::Mark(COMMA)) || is_called && names.is_proper(role) {
                self.is_turned = seat(first) == Some(Computer);
            }
        }
    }

    /// Whether the sentences so far leave it open who this claim's "you" is.
    pub fn clouds(&self, claim: &Claim) -> bool {
        self.is_turned && claim.is_to_you
    }

    /// Whether a claim stands once every sentence is heard.
    pub fn allows(&self, claim: &Claim) -> bool {
        match claim.weight {
            Weight::Boast => !self.is_qualified,
            // Pity is for the reader whatever else is said.
            Weight::Hint if claim.key == Key::Consolation => true,
            Weight::Hint => !self.is_about_itself || claim.winner == Some(Human),
            _ => true,
        }
    }
}
