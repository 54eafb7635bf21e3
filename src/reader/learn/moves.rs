//! Which moves are legal: the theories that the evidence leaves, and what follows once they agree.

use std::collections::{BTreeMap, BTreeSet};

use super::WhyUnknown;
use super::candidate::Candidate;
use super::evidence::{Evidence, Offer, Response};
use super::formula::Formula;
use crate::reader::talk::{RuleSource, Setup};
use crate::theory::game::{Amounts, Family, Move, Position, Rules};

/// Every ban that `--forbid-ago` names, the simplest first.
const BANS: [&[usize]; 8] = [&[], &[1], &[2], &[1, 2], &[1, 3], &[3], &[2, 3], &[1, 2, 3]];

/// With no refusal and no word of a limit, so many of its own moves have to show one.
const ENOUGH_MOVES: usize = 20;

/// A formula with fewer offers than this still wanted has been confirmed on both sides.
const ENOUGH_OPEN: usize = 3;
/// Where so many have been taken from a heap, and nothing was refused, any amount can be.
const HEAP_WITHOUT_LIMIT: u64 = 5;
/// More than this suggests the same, unless the program's words name it as the limit.
const USUAL_HEAP_LIMIT: u32 = 3;
/// A program that allows these, and none between them, allows squares.
const SQUARES_TRIED: u32 = 17;

#[derive(Clone, Debug)]
pub(super) struct Theories {
    fixed: Vec<Candidate>,
    formulas: Vec<Formula>,
    /// Offers that would tell nothing more from the same position.
    fruitless: Vec<Offer>,
}

impl Theories {
    pub fn fit(evidence: &Evidence, told: &Setup, has_heaps: bool) -> Self {
        if told.sources.amounts.max(told.sources.bans) < RuleSource::Unknown {
            return Self { fixed: Vec::new(), formulas: vec![Formula::given(&told.rules)], fruitless: Vec::new() };
        }
        let amounts = (told.sources.amounts != RuleSource::Unknown).then_some(&told.rules);
        let is_possible = |bans: &[usize]| {
            (bans.is_empty() || !has_heaps)
                && (told.sources.bans == RuleSource::Unknown || told.rules.bans().eq(bans.iter().copied()))
        };
        let fit = |bans: &[usize]| Candidate::fit(bans.to_vec(), evidence, amounts);
        let mut fixed: Vec<_> = BANS.into_iter().filter(|bans| is_possible(bans)).filter_map(fit).collect();
        let mut formulas =
            if amounts.is_none() && !has_heaps && is_possible(&[]) { Formula::usual(evidence) } else { Vec::new() };
        // A program that breaks down now and then surprises every theory alike.
        let fewest =
            fixed.iter().map(|one| one.surprises).chain(formulas.iter().map(|one| one.surprises)).min().unwrap_or(0);
        fixed.retain(|one| one.surprises <= fewest + 1);
        formulas.retain(|one| one.surprises <= fewest + 1);
        let is_tried = |one: &Candidate| {
            one.largest() >= 9 && (1..=SQUARES_TRIED.min(evidence.room())).all(|take| one.allows_amount(take).is_some())
        };
        if formulas.iter().any(|one| *one.rules.kind() == Amounts::Squares)
            && fixed.first().is_some_and(|plain| plain.bans.is_empty() && is_tried(plain))
            && fixed[1..].iter().all(|other| other.bans == [3])
        {
            fixed.clear();
        }
        let fruitless = evidence.offers.iter().filter(|offer| evidence.may_be_fair_end(offer)).copied().collect();
        Self { fixed, formulas, fruitless }
    }

    pub fn count(&self) -> usize {
        self.fixed.len() + self.formulas.len()
    }

    /// For when no more can be tried: drops the theories that the program's own moves break, if that leaves any.
    pub fn heed_its_moves(&mut self, evidence: &Evidence) {
        let its = || evidence.its_moves(u32::MAX);
        let mut kept = self.clone();
        kept.fixed.retain(|one| its().all(|(position, chosen)| !one.is_banned(position, chosen.take)));
        kept.formulas.retain(|one| its().all(|(position, chosen)| one.allows(position, chosen)));
        if kept.count() > 0 {
            *self = kept;
        }
        // Short games may never reach three moves back, and such a ban is a rarity.
        if let Some(simplest) = self.fixed.first().map(|one| one.bans.clone()) {
            self.fixed.retain(|one| one.bans.split_last() != Some((&3, &simplest)));
        }
    }

    /// Whether the move is legal, if all agree on that.
    pub fn allow(&self, position: Position, chosen: Move) -> Option<bool> {
        let fixed = self.fixed.iter().map(|one| one.allows(position, chosen.take));
        let mut answers = fixed.chain(self.formulas.iter().map(|one| Some(one.allows(position, chosen))));
        let first = answers.next()??;
        answers.all(|other| other == Some(first)).then_some(first)
    }

    /// Whether offering the move would tell us anything.
    pub fn doubt(&self, position: Position, chosen: Move) -> bool {
        let is_open = self.allow(position, chosen).is_none()
            || (self.fixed.is_empty() && self.formulas.iter().any(|one| one.wants(position, chosen)));
        is_open && !self.fruitless.iter().any(|offer| (offer.position, offer.chosen) == (position, chosen))
    }

    /// Whether what is left to try depends on the position, so that a game should pass through many.
    pub fn need_positions(&self) -> bool {
        self.count() > 1 || self.formulas.iter().any(|one| one.open_questions() > 0)
    }

    /// Whether large amounts have to be tried one by one, as they are no range.
    pub fn has_gap(&self) -> bool {
        self.fixed.iter().any(Candidate::has_gap)
    }

    /// No amount above this is worth offering, unless the pile is the only bound.
    pub fn horizon(&self) -> Option<u32> {
        self.fixed.iter().map(Candidate::horizon).max().filter(|_| self.formulas.is_empty())
    }

    /// How much there is left to try.
    pub fn open_questions(&self, room: u32) -> usize {
        let untried =
            |one: &Candidate| (1..=room.min(one.horizon())).filter(|&take| one.allows_amount(take).is_none()).count();
        let open = self.fixed.iter().map(untried).chain(self.formulas.iter().map(Formula::open_questions));
        (self.count() + open.sum::<usize>()).saturating_sub(1)
    }

    /// The rules, in normal play, and what the amounts rest on. `stated` is what the program's words allow.
    pub fn rules(
        &self,
        evidence: &Evidence,
        stated: &[Vec<u32>],
        told: &Setup,
    ) -> Result<(Rules, RuleSource), WhyUnknown> {
        let (opening, is_usual) = (evidence.largest_opening(), |surprises| surprises < 3.max(evidence.games.len() / 4));
        let first = match (self.fixed.first(), self.formulas.as_slice()) {
            (None, [only]) if is_usual(only.surprises) && only.has_met_limit() => {
                let is_proven = !only.rounds_up && only.open_questions() < ENOUGH_OPEN;
                let source =
                    if is_proven { told.sources.amounts.min(RuleSource::Learnt) } else { RuleSource::Inferred };
                return Ok((only.rules.clone(), source));
            }
            (Some(first), []) if is_usual(first.surprises) => first,
            _ => return Err(WhyUnknown::Irregular),
        };
        let tested = first.rules().filter(|rules| {
            self.fixed[1..].iter().all(|other| other.rules().is_some_and(|other| other.has_same_moves(rules, opening)))
        });
        let with_bans = |rules: Rules| {
            if rules.is_fixed() {
                rules.forbid_ago(&first.bans).ok()
            } else {
                Some(rules).filter(|_| first.bans.is_empty())
            }
        };
        if told.sources.amounts != RuleSource::Unknown {
            return tested.map(|rules| (rules, told.sources.amounts)).ok_or(WhyUnknown::Irregular);
        }
        if opening.has_heaps() {
            // It may cut the large heaps down before we can.
            let reaches = |take: u32| u64::from(take) >= opening.largest().min(HEAP_WITHOUT_LIMIT);
            let (is_free, seen) =
                (!first.is_bounded() && !first.has_gap(), first.largest().max(evidence.its_largest()));
            let is_stated =
                seen as usize != opening.heaps().len() && stated.iter().any(|said| said.last() == Some(&seen));
            let own = evidence.its_largest();
            if is_free && own > 1 && stated.iter().any(|said| said.last() == Some(&own)) {
                // It may check nothing, and yet keep to its own words. But those may only give a heap's size, and the
                // same opening move in every game shows no limit.
                let had_room = |(at, chosen): &(Position, Move)| at.size_of(chosen.heap) > Some(u64::from(own) + 1);
                let positions: BTreeSet<_> = evidence.its_moves(u32::MAX).filter(had_room).map(|(at, _)| at).collect();
                let is_kept = positions.len() >= ENOUGH_MOVES / 2;
                return Rules::up_to(own)
                    .ok()
                    .filter(|_| is_kept)
                    .map(|rules| (rules, RuleSource::Inferred))
                    .ok_or(WhyUnknown::Unbounded);
            }
            let seems_free = reaches(seen) || (seen > USUAL_HEAP_LIMIT && !is_stated);
            return match tested {
                _ if is_free && reaches(first.largest()) => Ok((Rules::of(Amounts::Any), RuleSource::Learnt)),
                _ if is_free && seems_free => Ok((Rules::of(Amounts::Any), RuleSource::Inferred)),
                Some(rules)
                    if first.is_bounded() && rules.amounts().len() > 1 && is_limit(evidence, rules.max_take()) =>
                {
                    Ok((rules, RuleSource::Learnt))
                }
                _ => Err(if is_free { WhyUnknown::Unbounded } else { WhyUnknown::Irregular }),
            };
        }
        // A program that checks nothing may yet break down on a large amount, which is no refusal.
        let has_refused = evidence
            .offers
            .iter()
            .any(|offer| offer.response == Response::Refused && first.allows_amount(offer.chosen.take) == Some(false));
        let is_narrower = |said: &Rules| {
            tested.as_ref().is_none_or(|rules| said.amounts().iter().all(|take| rules.amounts().contains(take)))
        };
        let said = from_words(evidence, stated).filter(|said| !has_refused && is_narrower(said)).and_then(with_bans);
        let is_bounded = first.is_bounded();
        let (rules, source) = match (tested, said) {
            (Some(rules), said) if is_bounded && said.as_ref().is_none_or(|said| *said == rules) => {
                (rules, RuleSource::Learnt)
            }
            (_, Some(said)) if self.fixed.len() == 1 => (said, RuleSource::Inferred),
            _ if is_bounded || self.fixed.len() > 1 => return Err(WhyUnknown::Irregular),
            _ => (
                from_its_moves(evidence)
                    .or_else(|| formula_of_its_moves(evidence))
                    .and_then(with_bans)
                    .ok_or(WhyUnknown::Unbounded)?,
                RuleSource::Inferred,
            ),
        };
        // With one amount nobody has a choice, and a limit of the whole pile ends the game at once.
        if rules.amounts().len() != 1 { Ok((rules, source)) } else { Err(WhyUnknown::Irregular) }
    }
}

/// Whether `most` is the limit on a heap. Heaps are small, so one misread game could be all that suggests it. Only plain
/// refusals outweigh a larger move of the program's own.
fn is_limit(evidence: &Evidence, most: u32) -> bool {
    let counts = |offer: &&Offer| offer.response == Response::Refused || evidence.its_largest() <= most;
    evidence.offers.iter().filter(|offer| offer.chosen.take > most).filter(counts).count() > 1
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

/// The range that its own moves fill, if its largest is no rarity and no limit that moves would explain them too.
fn from_its_moves(evidence: &Evidence) -> Option<Rules> {
    let (largest, mut times) = (evidence.its_largest(), BTreeMap::<u32, usize>::new());
    evidence.its_moves(u32::MAX).for_each(|(_, chosen)| *times.entry(chosen.take).or_default() += 1);
    let total: usize = times.values().sum();
    let is_usual = |take| times.get(&take).is_some_and(|&count| count > 1 && 6 * count * largest as usize >= total);
    // In Fibonacci Nim good moves are small as well. Only a 3 or more after a small move tells the two apart.
    let may_be_fibonacci = largest > 2 && keeps_to(evidence, &Rules::of(Amounts::Fibonacci));
    let is_filled = total >= ENOUGH_MOVES && 2 * largest <= evidence.room() && (1..=largest).all(is_usual);
    Rules::up_to(largest).ok().filter(|_| is_filled && !may_be_fibonacci)
}

/// The one formula that nearly all of its own moves keep to, if they vary too much for a small limit.
fn formula_of_its_moves(evidence: &Evidence) -> Option<Rules> {
    let formulas = [Amounts::Squares, Amounts::Half, Amounts::Fibonacci].map(Rules::of);
    let mut kept = formulas.into_iter().filter(|rules| keeps_to(evidence, rules));
    let are_enough = evidence.its_moves(u32::MAX).count() >= ENOUGH_MOVES;
    kept.next().filter(|_| are_enough && evidence.its_largest() > 6 && kept.next().is_none())
}

/// Whether its own moves are all legal, but for those near the end, where many a program takes what it has to.
fn keeps_to(evidence: &Evidence, rules: &Rules) -> bool {
    evidence.its_moves(u32::MAX).all(|(at, chosen)| at.sticks() < 5 || rules.objection(at, chosen).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::dialect::for_tests;
    use crate::reader::talk::RuleSources;
    use crate::theory::game::{Game, Opening, Player};

    /// Ten games from 40 sticks, in which we and the program take these amounts in turn.
    fn range_after(takes: [u32; 6]) -> Option<Rules> {
        let mut game = Game::from(Rules::of(Amounts::Any), Position::opening(40), Player::Human);
        takes.into_iter().for_each(|take| game.play(take.into()).unwrap());
        from_its_moves(&Evidence { games: vec![game; 10], ..Evidence::default() })
    }

    #[test]
    fn one_opening_move_in_every_game_bears_out_no_stated_limit() {
        let rules = Rules::of(Amounts::Any);
        let mut game = Game::from(rules.clone(), Position::of_heaps(&[3, 5]).unwrap(), Player::Computer);
        for (heap, take) in [(1, 2), (0, 2), (1, 3)] {
            game.play(Move { heap: Some(heap), take }).unwrap();
        }
        let evidence = Evidence { games: vec![game; 30], ..Evidence::default() };
        let told = Setup { sources: RuleSources::UNKNOWN, ..Setup::new(rules, Opening::DealtHeaps, for_tests()) };

        let learnt = Theories::fit(&evidence, &told, true).rules(&evidence, &[vec![1, 2, 3]], &told);
        assert_eq!(learnt.err(), Some(WhyUnknown::Unbounded));
    }

    #[test]
    fn small_moves_that_keep_to_twice_ours_show_no_range() {
        assert_eq!(range_after([2, 3, 1, 2, 1, 1]), None);
        assert_eq!(range_after([1, 3, 2, 2, 3, 1]), Rules::up_to(3).ok());
    }
}
