//! What each clause claims: who, negation, result and object.

use super::clauses::Clause;
use super::names::{Item, Names};
use crate::parse::dialect::Key;
use crate::parse::words::symbols::{COLON, COMMA};
use crate::parse::words::tags::{Role, Tag};
use crate::theory::game::Player::{self, Computer, Human};

/// What a sure clause may hold, apart from its result and its players.
const BESIDE_RESULT: [Tag; 10] =
    [Tag::Not, Tag::Be, Tag::By, Tag::To, Tag::Against, Tag::Game, Tag::Almost, Tag::Always, Tag::Praise, Tag::Pity];

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// "I never lose".
    Boast,
    /// Praise, consolation, or a result with nobody to it.
    Hint,
    /// "You almost won".
    Almost,
    Stuck,
    /// A result for a name that has no seat.
    Unplaced,
    /// A result in a clause that is not wholly known.
    Guess,
    Score,
    /// Praise or consolation for the computer's player, who may then be the "you" nearby.
    Aimed,
    Sure,
    /// A draw, or a result taken back.
    Void,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub winner: Option<Player>,
    pub weight: Weight,
    pub line: usize,
    /// It rests on who "you" is.
    pub is_to_you: bool,
    /// The dialect key that would replace this reading.
    pub key: Key,
    /// Where the line names whom it is about, and whether they win.
    pub about: Option<(usize, usize, bool)>,
}

pub(super) struct Sentence<'a> {
    pub clauses: &'a [Clause<'a>],
    /// The last clause of the sentence before.
    pub before: Option<&'a Clause<'a>>,
    pub names: &'a Names,
    pub misere: bool,
    /// No more than a banner would say.
    pub is_terse: bool,
}

type Seat = Option<(Player, bool)>;

impl Sentence<'_> {
    pub fn claim(&self, index: usize) -> Option<Claim> {
        let clause = &self.clauses[index];
        let line = clause.items.last()?.symbols[0].line;
        let plain = |winner, weight, key| Claim { winner, weight, line, is_to_you: false, key, about: None };
        if clause.has(Tag::Kidding) {
            return Some(plain(None, Weight::Void, Key::Ignore));
        } else if clause.is_idle {
            return None;
        } else if clause.has(Tag::Draw) {
            let is_plain = clause.items.iter().all(|item| matches!(item.tag, Tag::Draw | Tag::Be | Tag::Game));
            let is_counted = self.clauses.get(index + 1).is_some_and(|next| next.items[0].tag == Tag::Number);
            return (is_plain && !is_counted).then(|| plain(None, Weight::Void, Key::Wins));
        }
        let stuck = clause.items.iter().position(|item| item.tag == Tag::Stuck);
        let Some(at) = clause.result().or(stuck) else {
            let (winner, weight) = self.hint(index)?;
            let key = if clause.has(Tag::Praise) { Key::Praise } else { Key::Consolation };
            return Some(plain(Some(winner), weight, key));
        };
        let verb = clause.items[at];
        let (subject, wins, is_sure) = self.parse(index, at)?;
        let key = match verb.tag {
            Tag::Stuck => Key::Stuck,
            Tag::Win | Tag::Winner | Tag::Beat => Key::Wins,
            _ => Key::Loses,
        };
        let loose = [(Tag::Almost, Weight::Almost), (Tag::Always, Weight::Boast)];
        if let Some((_, weight)) = loose.into_iter().find(|&(tag, _)| clause.has(tag)) {
            let (seat, _) = self.seat(index, subject?.role()?)?;
            let is_plain = is_sure && !clause.is_doubtful && key != Key::Stuck;
            return is_plain.then(|| plain(Some(if wins { seat } else { seat.other() }), weight, key));
        }
        let Some(subject) = subject else {
            // A bare "Winner!" is said to the reader, unless the computer's player was just named.
            let opener = self.before.and_then(|before| before.items[0].role()).filter(|&who| self.names.is_proper(who));
            let is_theirs = matches!(opener.and_then(|role| self.names.seat(role)), Some((Computer, _)));
            return (key != Key::Stuck && self.is_terse && !is_theirs)
                .then(|| plain(Some(if wins { Human } else { Computer }), Weight::Hint, key));
        };
        // "The opponent" of the computer's player is the human.
        let is_relative = subject.role() == Some(Role::Rival)
            && !self.names.has_moved(Role::Rival)
            && matches!(self.last_named(index), Some((Computer, _)));
        if is_relative || self.names.is_blank(subject.role()?) {
            return None;
        }
        let seat = self.seat(index, subject.role()?);
        let winner = seat.map(|(seat, _)| if wins { seat } else { seat.other() });
        let weight = match seat {
            None if key == Key::Stuck => return None,
            _ if key == Key::Stuck => Weight::Stuck,
            Some((_, true)) if is_sure && !clause.is_doubtful => Weight::Sure,
            Some(_) if subject.role() != Some(Role::Stranger) => Weight::Guess,
            _ => Weight::Unplaced,
        };
        let is_phrase = key != Key::Stuck && (verb.is_idiom || matches!(verb.tag, Tag::Beat | Tag::Beaten));
        let key = match winner {
            Some(Human) if is_phrase => Key::HumanWins,
            Some(Computer) if is_phrase => Key::ComputerWins,
            _ => key,
        };
        let about = subject.symbols.first().zip(subject.symbols.last()).map(|(from, to)| (from.start, to.end, wins));
        let is_to_you = matches!(subject.role(), Some(Role::You | Role::YourRival));
        Some(Claim { winner, weight, line, is_to_you, key, about })
    }

    /// Whom the result at `at` is about, whether they win, and whether the grammar leaves no doubt.
    fn parse(&self, index: usize, at: usize) -> Option<(Option<Item<'_>>, bool, bool)> {
        let clause = &self.clauses[index];
        let (items, verb) = (&clause.items[..], clause.items[at].tag);
        let is_title = matches!(verb, Tag::Winner | Tag::Loser);
        let marker = |who: usize| items[..who].iter().map(|item| item.tag).rfind(|tag| *tag != Tag::Unknown);
        let is_object = |who: usize| match marker(who) {
            Some(Tag::Against) => true,
            Some(Tag::By) if verb == Tag::Beaten => true,
            Some(Tag::To) => who > at && verb != Tag::Winner && (verb != Tag::Win || clause.roles().count() > 1),
            _ => who > at && matches!(verb, Tag::Beat | Tag::Beaten),
        };
        let object = clause.roles().map(|(who, _)| who).find(|&who| is_object(who));
        let subjects = || clause.roles().map(|(who, _)| who).filter(|&who| !is_object(who));
        let subject = subjects().rfind(|&who| who < at).or_else(|| subjects().next());
        let has_be = clause.has(Tag::Be);
        let is_passive = object.map_or(verb == Tag::Beaten || has_be, |who| marker(who) == Some(Tag::By));
        let negations = items.iter().filter(|item| item.tag == Tag::Not).count();
        let wins = match verb {
            Tag::Stuck => self.misere,
            Tag::Beat | Tag::Beaten => !is_passive,
            _ => matches!(verb, Tag::Win | Tag::Winner),
        } != (negations % 2 == 1);

        let fits = |item: &Item<'_>| item.role().is_some() || BESIDE_RESULT.contains(&item.tag);
        let is_known = items.iter().enumerate().all(|(place, item)| place == at || fits(item));
        let seat = |who: usize| self.seat(index, items[who].role()?).map(|(seat, _)| seat);
        let agree = |one: usize| {
            clause
                .roles()
                .all(|(who, _)| seat(who).is_none() || (seat(who) == seat(one)) == (is_object(who) == is_object(one)))
        };
        let is_whole = !matches!(verb, Tag::Beat | Tag::Beaten) || object.is_some() || has_be && verb == Tag::Beaten;
        // "Rival" beside another player may be that one's rival.
        let is_owned = subjects().count() > 1 && clause.roles().any(|(_, role)| role == Role::Rival);
        let is_sure = is_known && is_whole && negations < 2;

        if let Some(who) = subject {
            let between = &items[who.min(at)..who.max(at)];
            // "I salute the winner" does not say who that is.
            let is_linked = between.iter().any(|item| item.tag == Tag::Be);
            let is_mention = is_title && !is_linked && !is_known;
            // "Red wins the wooden spoon": an article was dropped before the unknown word.
            let is_prize = verb == Tag::Win
                && items.get(at + 1).is_some_and(|next| next.tag == Tag::Unknown && !items[at].touches(next));
            // "Red's rival Blue wins".
            let is_apposed =
                who > 1 && items[who - 1].tag == Tag::Not && items[who - 2].role().is_some() && !items[who].is_idiom;
            // "Winner of Red vs Blue".
            let is_pairing = is_title
                && who > at
                && object.is_some()
                && self.clauses.get(index + 1).is_some_and(|next| next.joint == Tag::Mark(COLON));
            // "Goodbye, my victory".
            let is_called = is_title && !has_be && who < at && clause.joint == Tag::Mark(COMMA);
            if is_mention || is_called || is_prize || is_apposed || is_owned || is_pairing {
                return None;
            }
            let is_oblique = who > at && verb == Tag::Lose && marker(who) == Some(Tag::By);
            return Some((Some(items[who]), wins, is_sure && agree(who) && !is_oblique));
        }
        if let Some(who) = object {
            let is_agent = marker(who) == Some(Tag::By);
            return (!is_title).then(|| (Some(items[who]), !wins, is_sure && agree(who) && is_agent));
        }
        if let Some(first) = items.iter().position(|item| item.tag == Tag::Unknown) {
            let count = items.iter().filter(|item| item.tag == Tag::Unknown).count();
            let is_name = count <= 3 && if is_title { has_be && first > at } else { first < at };
            if is_name && clause.joint != Tag::And && !clause.has(Tag::Thing) {
                return Some((Some(Item { tag: Tag::Who(Role::Stranger), ..items[first] }), wins, false));
            }
        }
        // "Ada cannot move and loses": a clause with no subject borrows from the one before it.
        let earlier = self.clauses[..index].iter().rev().take(3);
        let lender = earlier.enumerate().find_map(|(back, lender)| Some((back, lender, lender.roles().next()?.0)));
        match lender.filter(|_| !is_title || clause.joint != Tag::Mark(COMMA)) {
            // "Ada, not Red, wins"; "Red, your old rival, loses".
            Some((_, lender, _)) if !lender.acts() && (lender.has(Tag::Not) || lender.has(Tag::Who(Role::Rival))) => {
                None
            }
            Some((back, lender, who)) => {
                let is_plain = who == 0
                    && !self.clauses[index - 1 - back..index]
                        .iter()
                        .any(|c| c.has(Tag::Unknown) || c.has(Tag::Not) || c.is_idle)
                    && lender.acts()
                    && matches!(clause.joint, Tag::And | Tag::So | Tag::But)
                    && !items[..at].iter().any(|item| item.tag == Tag::Game)
                    && (!is_title || items[0].tag == Tag::Be);
                Some((Some(lender.items[who]), wins, is_sure && is_plain))
            }
            // "Taking the last stick loses" is a rule.
            None => (!clause.has(Tag::By) && !clause.has(Tag::Thing)).then_some((None, wins, false)),
        }
    }

    /// The seat of `role` here, where "you" is whoever is addressed and "I" whoever speaks.
    fn seat(&self, index: usize, role: Role) -> Seat {
        if let Role::MyRival | Role::YourRival = role
            && !self.names.has_moved(role)
        {
            let owner = self.seat(index, if role == Role::MyRival { Role::I } else { Role::You });
            return owner.map(|(seat, sure)| (seat.other(), sure));
        }
        if role == Role::Rank(b'z', 9)
            && !self.names.has_moved(role)
            && let Some((seat, _)) = self.last_named(index)
        {
            return Some((seat.other(), false));
        }
        let usual = self.names.seat(role);
        let (clause, after) = (&self.clauses[index], self.clauses.get(index + 1));
        let earlier = |back: usize| index.checked_sub(back).map(|at| &self.clauses[at]);
        if role == Role::I {
            let speaker = earlier(1).filter(|_| clause.joint == Tag::Mark(COLON)).and_then(addressee);
            let is_ours = speaker.is_some_and(|role| matches!(self.names.seat(role), Some((Human, _))));
            return if is_ours { Some((Human, false)) } else { usual };
        } else if role != Role::You {
            return usual;
        }
        // "Sorry Red you lose".
        if let Some(pair) = clause.items.windows(2).find(|pair| pair[1].role() == Some(Role::You))
            && let Some(role @ (Role::Name(_) | Role::Rank(..))) = pair[0].role()
        {
            return self.names.seat(role).map(|(seat, sure)| (seat, sure && seat == Human));
        }
        // Only a name that opens the line can be the speaker's.
        let is_address =
            clause.joint == Tag::Mark(COLON) && (index > 1 || earlier(1).is_some_and(|c| c.items.len() > 1));
        let beside = [
            (earlier(1), if is_address { Tag::Filler } else { clause.joint }),
            (after, after.map_or(Tag::Filler, |after| after.joint)),
            (earlier(2), Tag::Mark(COMMA)),
            (earlier(3), Tag::Filler),
            (self.before, Tag::Filler),
        ];
        for (other, joint) in beside {
            let Some((other, role)) = other.and_then(|other| Some((other, addressee(other)?))) else { continue };
            let is_bare = joint == Tag::Mark(COMMA) && !other.has(Tag::Unknown) && !other.has(Tag::To);
            match (self.names.seat(role), role) {
                (_, Role::Stranger) if self.names.knows_computer() => {}
                (Some((Human, false)), Role::Name(_)) if self.names.speaks() => {}
                (Some((Human, true)), _) if is_bare || joint == Tag::Mark(COLON) && self.names.shares_you => {
                    return Some((Human, true));
                }
                (Some((Human, true)), _) => {}
                (Some((Computer, sure)), _) if is_bare && role != Role::Stranger => return Some((Computer, sure)),
                // "CPU: you win" names the speaker.
                (Some((Computer, _)), _) if !self.names.is_proper(role) || self.names.speaks() => {
                    if joint != Tag::Mark(COLON) {
                        return Some((Human, false));
                    }
                }
                (Some((Computer, _)), Role::Rank(..)) => return Some((Computer, false)),
                (Some((Computer, _)), Role::Name(_)) if joint != Tag::Mark(COLON) => return Some((Computer, false)),
                _ => return Some((Human, false)),
            }
        }
        let named = || [earlier(1), self.before].into_iter().flatten().flat_map(Clause::roles).map(|(_, role)| role);
        match named().find(|&role| self.names.shares_you && self.names.is_proper(role)) {
            Some(role) => self.names.seat(role).map(|(seat, _)| (seat, false)),
            None => usual,
        }
    }

    /// The seat of whoever opens the clause before.
    fn last_named(&self, index: usize) -> Seat {
        let earlier = index.checked_sub(1).map(|at| &self.clauses[at]).or(self.before)?;
        self.names.seat(earlier.items[0].role()?)
    }

    /// Praise and consolation are for the reader, unless they are aimed at the computer.
    fn hint(&self, index: usize) -> Option<(Player, Weight)> {
        let clause = &self.clauses[index];
        let is_praise = clause.has(Tag::Praise);
        if is_praise == clause.has(Tag::Pity) || clause.has(Tag::Not) {
            return None;
        }
        let is_theirs = |role| matches!(self.names.seat(role), Some((Computer, _))) && role != Role::Stranger;
        let near = &self.clauses[index.saturating_sub(1)..self.clauses.len().min(index + 2)];
        let target = near.iter().filter(|c| !c.has(Tag::Unknown) && (c.items.len() > 1 || c.joint == Tag::Mark(COMMA)));
        if let Some(role) = target.filter_map(addressee).find(|&role| is_theirs(role)) {
            let weight = if self.names.is_proper(role) { Weight::Aimed } else { Weight::Hint };
            return Some((if is_praise { Computer } else { Human }, weight));
        }
        // "Sorry, I am out of ideas" pities nobody but the computer.
        let is_own = near.iter().any(|c| c.has(Tag::Almost) || c.roles().any(|(_, role)| is_theirs(role)));
        (is_praise || !is_own).then_some((if is_praise { Human } else { Computer }, Weight::Hint))
    }
}

/// The player that a clause only calls by name, as "sorry, Red" does.
fn addressee(clause: &Clause<'_>) -> Option<Role> {
    let is_name = |item: &Item<'_>| item.tag == Tag::Unknown && item.is_capital();
    // A name may end in a number, as a robot's does.
    if matches!(&clause.items[..], [name, number] if is_name(name) && number.tag == Tag::Number) {
        return Some(Role::Stranger);
    }
    if clause.acts() || [Tag::Be, Tag::By, Tag::Not, Tag::Number, Tag::Thing].into_iter().any(|tag| clause.has(tag)) {
        return None;
    }
    // "Red scowls" calls nobody.
    let is_verb = |item: &Item<'_>| item.tag == Tag::Unknown && !item.is_capital();
    if matches!(&clause.items[..], [who, .., last] if who.role().is_some() && is_verb(last)) {
        return None;
    }
    let is_noun = |role: &Role| !matches!(role, Role::I | Role::You | Role::It | Role::MyRival | Role::YourRival);
    let named = clause.roles().map(|(_, role)| role).rfind(is_noun);
    let last = clause.items.last().filter(|last| is_name(last) && clause.items.len() <= 2);
    named.or(last.map(|_| Role::Stranger))
}
