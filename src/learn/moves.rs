//! Which moves are legal: the theories that the evidence leaves, and what follows once they agree.

use std::collections::BTreeMap;

use super::Gap;
use super::candidate::Candidate;
use super::evidence::{Evidence, Response};
use crate::game::{Family, Position, Rules};
use crate::referee::{Footing, Setup};

/// Every ban that `--forbid-ago` names, the simplest first.
const BANS: [&[usize]; 8] = [&[], &[1], &[2], &[1, 2], &[1, 3], &[3], &[2, 3], &[1, 2, 3]];

/// With no refusal and no word of a limit, so many of its own moves have to show one.
const ENOUGH_MOVES: usize = 20;

#[derive(Clone, Debug)]
pub(super) struct Theories(pub Vec<Candidate>);

impl Theories {
    pub fn fit(evidence: &Evidence, told: &Setup) -> Self {
        let amounts = (told.basis.amounts != Footing::Unknown).then_some(&told.rules);
        let is_possible =
            |bans: &&[usize]| told.basis.bans == Footing::Unknown || told.rules.bans().eq(bans.iter().copied());
        let fit = |bans: &[usize]| Candidate::fit(bans.to_vec(), evidence, amounts);
        let mut left: Vec<_> = BANS.into_iter().filter(is_possible).filter_map(fit).collect();
        // A program that breaks down now and then surprises every theory alike.
        let fewest = left.iter().map(|one| one.surprises).min().unwrap_or(0);
        left.retain(|one| one.surprises <= fewest + 1);
        Self(left)
    }

    /// For when no more can be tried: drops the bans that the program itself does not keep, if that leaves any.
    pub fn heed_its_moves(&mut self, evidence: &Evidence) {
        let is_kept =
            |one: &Candidate| evidence.its_moves(u32::MAX).all(|(position, take)| !one.is_banned(position, take));
        if self.0.iter().any(is_kept) {
            self.0.retain(is_kept);
        }
    }

    /// Whether the move is legal, if all agree on that.
    pub fn allow(&self, position: Position, take: u32) -> Option<bool> {
        let mut answers = self.0.iter().map(|one| one.allows(position, take));
        let first = answers.next()??;
        answers.all(|other| other == Some(first)).then_some(first)
    }

    pub fn horizon(&self) -> u32 {
        self.0.iter().map(Candidate::horizon).max().unwrap_or(0)
    }

    /// How much there is left to try.
    pub fn open_questions(&self, room: u32) -> usize {
        let untried =
            |one: &Candidate| (1..=room.min(one.horizon())).filter(|&take| one.allows_amount(take).is_none()).count();
        self.0.iter().map(|one| 1 + untried(one)).sum::<usize>().saturating_sub(1)
    }

    /// The rules, in normal play, and what the amounts rest on. `stated` is what the program's words allow.
    pub fn rules(&self, evidence: &Evidence, stated: &[Vec<u32>], told: &Setup) -> Result<(Rules, Footing), Gap> {
        let first =
            self.0.first().filter(|one| one.surprises < 3.max(evidence.games.len() / 4)).ok_or(Gap::Irregular)?;
        let pile = evidence.games.iter().map(|game| game.sticks()).max().unwrap_or(0);
        let tested = first.rules().filter(|rules| {
            self.0[1..].iter().all(|other| other.rules().is_some_and(|other| other.has_same_moves(rules, pile)))
        });
        let with_bans = |rules: Rules| rules.forbid_ago(&first.bans).ok();
        if told.basis.amounts != Footing::Unknown {
            return tested.map(|rules| (rules, told.basis.amounts)).ok_or(Gap::Irregular);
        }
        // A program that checks nothing may yet break down on a large amount, which is no refusal.
        let has_refused = evidence
            .offers
            .iter()
            .any(|offer| offer.response == Response::Refused && first.allows_amount(offer.take) == Some(false));
        let is_narrower = |said: &Rules| {
            tested.as_ref().is_none_or(|rules| said.amounts().iter().all(|take| rules.amounts().contains(take)))
        };
        let said = from_words(evidence, stated).filter(|said| !has_refused && is_narrower(said)).and_then(with_bans);
        let is_bounded = first.is_bounded();
        let (rules, footing) = match (tested, said) {
            (Some(rules), said) if is_bounded && said.as_ref().is_none_or(|said| *said == rules) => {
                (rules, Footing::Learnt)
            }
            (_, Some(said)) if self.0.len() == 1 => (said, Footing::Inferred),
            _ if is_bounded || self.0.len() > 1 => return Err(Gap::Irregular),
            _ => (from_its_moves(evidence).and_then(with_bans).ok_or(Gap::Unbounded)?, Footing::Inferred),
        };
        // With one amount nobody has a choice, and a limit of the whole pile ends the game at once.
        if rules.amounts().len() > 1 { Ok((rules, footing)) } else { Err(Gap::Irregular) }
    }
}

/// The largest amount worth offering to a program that keeps to its own words, but has yet to refuse anything.
pub(super) fn lax_ceiling(evidence: &Evidence, stated: &[Vec<u32>]) -> Option<u32> {
    let is_lax = evidence.offers.iter().all(|offer| offer.response != Response::Refused);
    let said = from_words(evidence, stated)
        .filter(|said| is_lax && evidence.its_moves(said.max_take()).count() >= ENOUGH_MOVES / 4)?;
    Some(said.max_take() + 2)
}

/// The first statement of the amounts that nearly all of its own moves keep to.
fn from_words(evidence: &Evidence, stated: &[Vec<u32>]) -> Option<Rules> {
    let is_kept = |rules: &Rules| {
        let kept: Vec<_> =
            evidence.its_moves(rules.max_take()).map(|(at, take)| rules.objection(at, take).is_none()).collect();
        2 * rules.max_take() <= evidence.room() + 2 && 10 * kept.iter().filter(|&&is| is).count() >= 9 * kept.len()
    };
    stated.iter().filter_map(|amounts| Rules::with_moves(amounts.iter().copied()).ok()).find(is_kept)
}

/// The range that its own moves fill, if its largest is no rarity.
fn from_its_moves(evidence: &Evidence) -> Option<Rules> {
    let (largest, mut times) = (evidence.its_largest(), BTreeMap::<u32, usize>::new());
    evidence.its_moves(u32::MAX).for_each(|(_, take)| *times.entry(take).or_default() += 1);
    let total: usize = times.values().sum();
    let is_usual = |take| times.get(&take).is_some_and(|&count| count > 1 && 6 * count * largest as usize >= total);
    Rules::up_to(largest)
        .ok()
        .filter(|_| total >= ENOUGH_MOVES && 2 * largest <= evidence.room() && (1..=largest).all(is_usual))
}
