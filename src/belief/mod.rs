//! What we believe of a game, found by elimination.
//!
//! An [`Account`] is one whole hypothesis: the opening pile, the starter, the moves, and which slots
//! show what. Each turn gives every account some [`Reading`]s, one for each move that a slot
//! witnesses. Those that a trusted slot contradicts are dropped, and those that are shown best lead.

mod account;
mod candidates;
mod flow;
mod opening;
mod profile;
mod reading;
mod sighting;
mod slot;
mod stored;
mod turn;
mod witness;

use std::cmp::Reverse;
use std::sync::Arc;

pub(crate) use account::Account;
pub(crate) use flow::Flow;
use opening::Proviso;
pub(crate) use opening::{Given, MAX_STICKS};
pub(crate) use profile::{Profile, Prompt, Wording};
pub(crate) use reading::Reading;
pub(crate) use slot::Trust;
pub(crate) use stored::StoredProfile;
use turn::Aftermath;
pub(crate) use turn::{End, Turn};
pub(crate) use witness::{Testimony, Witness, trust};

use crate::dialect::Line;
use crate::game::{Bid, Family, Player};

/// More accounts than this come only from a program that shows tables of numbers.
const MOST_ACCOUNTS: usize = 32;

/// The accounts that are left, the leading ones first.
#[derive(Debug, Default)]
pub(crate) struct Belief {
    accounts: Vec<Arc<Account>>,
}

/// The readings of one turn, each with its rank. The best come first, and have rank 0.
#[derive(Debug)]
pub(crate) struct Readings {
    ranked: Vec<(usize, Reading)>,
    turn: Turn,
}

impl Belief {
    pub fn accounts(&self) -> &[Arc<Account>] {
        &self.accounts
    }

    /// The readings of the turn after a reply of ours.
    pub fn read(&self, turn: Turn, typed: Bid) -> Readings {
        let all = self.accounts.iter().flat_map(|account| candidates::after_reply(account, &turn, typed));
        let all: Vec<_> = all.filter(|reading| reading.account.proviso.is_met_by(reading, &turn)).collect();
        let ranked = rank(all, |reading| {
            let detail = (reading.told().max(reading.shows_refusal(&turn)), reading.checked(), turn.naming(reading));
            let fits_opening = reading.follows_opening(&turn) || reading.proves_first_move();
            (standing(reading, &turn), fits_opening, Reverse(reading.account.rank), detail)
        });
        Readings { ranked, turn }
    }

    /// Goes on from the readings in which the program has moved and nothing is amiss.
    ///
    /// Those that do not lead stay in reserve, for the next turn may put them first. Firm evidence ends that.
    pub fn accept(&mut self, Readings { mut ranked, turn }: Readings) {
        let Some((_, best)) = ranked.first() else { return };
        let is_firm = best.told() >= Some(Trust::Firm) || best.checked() >= Some(Trust::Likely);
        let (bar, dissent, is_given) = (standing(best, &turn), trust(best.dissent), best.account.is_given);
        let fallen = best.flow.its.and(best.pile).filter(|pile| pile.trust >= Trust::Likely);
        // One number can be the given pile, or fall by a move, by chance, but a whole board cannot.
        let has_moved = best.pile.zip(best.between).is_some_and(|(left, whole)| left.slot == whole.slot);
        let is_settled =
            (is_given || has_moved) && best.position.has_heaps() && trust(best.between) >= Some(Trust::Likely);
        let opening = best.account.game.opening();
        ranked.retain(|(rank, reading)| match turn.typed {
            _ if *rank == 0 => true,
            None if is_settled && !reading.account.is_given && reading.account.game.opening() != opening => false,
            // An account that is blind to the position would outlive the true one at the first fault.
            _ if fallen.is_some_and(|pile| reading.is_blind_to(pile, &turn)) => false,
            _ if reading.breach.is_some() || reading.rules().is_stuck(reading.position) => false,
            None => trust(reading.dissent) <= dissent.max(Some(Trust::Likely)),
            Some(_) => {
                let holds = reading.flow.its.is_some()
                    && reading.dissent.is_none()
                    && reading.account.proviso != Proviso::Leads;
                holds && reading.account.is_given == is_given && !(is_firm && standing(reading, &turn) < bar)
            }
        });
        ranked.truncate(MOST_ACCOUNTS);
        // An account with one reading left is then moved, not copied.
        self.accounts.clear();
        self.accounts.extend(ranked.into_iter().map(|(rank, reading)| Arc::new(reading.into_account(&turn, rank))));
    }

    /// Where a turn goes on to something else than this game, by every account.
    pub fn aftermath(&self, lines: &[Arc<Line>], typed: Bid) -> Aftermath {
        let latest = |a: Option<usize>, b: Option<usize>| a.zip(b).map(|(a, b)| a.max(b));
        let all = self.accounts.iter().map(|account| account.aftermath(lines, typed));
        all.reduce(|a, b| Aftermath { refill: latest(a.refill, b.refill), recap: a.recap }).unwrap_or_default()
    }

    /// Drops the accounts in which our move is illegal. Tells whether it is legal in the first.
    pub fn allow(&mut self, take: Bid) -> bool {
        let allows =
            |account: &Arc<Account>| account.game.rules().objection_to(account.game.position(), take).is_none();
        let is_legal = self.accounts.first().is_some_and(allows);
        if is_legal {
            self.accounts.retain(allows);
        }
        is_legal
    }
}

impl Readings {
    pub fn of_opening(given: Given<'_>, profile: &Profile, turn: Turn) -> Self {
        let all = opening::readings(given, &profile.slots, &turn);
        Self { ranked: rank(all, |reading| opening::prior(reading, given, &turn)), turn }
    }

    pub fn all(&self) -> impl Iterator<Item = &Reading> {
        self.ranked.iter().map(|(_, reading)| reading)
    }

    /// The best readings, between which the evidence does not decide.
    pub fn leading(&self) -> impl Iterator<Item = &Reading> + Clone {
        let best = self.ranked.first().map(|&(rank, _)| rank);
        self.ranked.iter().take_while(move |&&(rank, _)| Some(rank) == best).map(|(_, reading)| reading)
    }

    /// The readings that our next move must allow for. Until a position is shown last, a first move may have been made.
    pub fn rivals(&self) -> impl Iterator<Item = &Reading> {
        let best = self.ranked.first();
        let is_rival = move |(rank, other): &&(usize, Reading)| {
            best.is_some_and(|(top, best)| {
                let is_guess = self.turn.typed.is_none()
                    && best.told() < Some(Trust::Likely)
                    && best.pile.is_none_or(|own| {
                        other.pile.is_some_and(|later| later.is_telling() && later.order > own.order)
                    });
                rank == top || (is_guess && other.flow.at == best.flow.at && other.breach.is_none())
            })
        };
        self.ranked.iter().filter(is_rival).map(|(_, reading)| reading)
    }

    /// Keeps only the readings that pass, if any does. Tells whether any did.
    pub fn narrow(&mut self, passes: impl Fn(&Reading) -> bool) -> bool {
        let any = self.all().any(&passes);
        if any {
            self.ranked.retain(|(_, reading)| passes(reading));
        }
        any
    }

    /// Lets the readings that pass lead for this turn. The others keep their ranks for the next.
    pub fn prefer(&mut self, passes: impl Fn(&Reading) -> bool) {
        self.ranked.sort_by_key(|(_, reading)| !passes(reading));
    }
}

/// The tests that a reading is put to, the gravest first. Only if two fare alike does their past decide between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    /// The most trusted slot that contradicts it.
    contradiction: Reverse<Option<Trust>>,
    /// Where a rule is broken, a stated move that a firm pile agrees with settles what happened.
    is_proven: bool,
    /// A pile shows what came of an illegal reply.
    shows_outcome: bool,
    is_innocent: bool,
    blemish: Reverse<Option<bool>>,
    /// A pile agrees with its stated move, or with the pile that our move left.
    is_borne_out: bool,
    /// The program asks when it is our turn, and stops when the game is decided.
    is_in_step: bool,
    /// Its move rests on more than a bare number, or none was needed.
    is_shown: bool,
}

fn standing(reading: &Reading, turn: &Turn) -> Standing {
    let (game, rules, position) = (&reading.account.game, reading.rules(), reading.position);
    let is_offer = turn.typed.and_then(|take| rules.objection_to(game.position(), take)).is_some();
    let outcome = if reading.is_refusal() { reading.pile } else { reading.between };
    let has_ended = turn.is_closing && rules.decided(position, reading.to_move).is_some();
    let is_our_turn = reading.to_move == Player::Human && !rules.is_stuck(position);
    let is_complete = reading.flow.its.is_some() || rules.is_stuck(position);
    let both_piles = trust(reading.pile).min(trust(reading.between)).filter(|_| is_complete);
    Standing {
        contradiction: Reverse(trust(reading.dissent)),
        is_proven: (is_offer || reading.breach.is_some())
            && reading.agreement() >= Some(Trust::Likely)
            && trust(reading.pile) >= Some(Trust::Firm),
        shows_outcome: is_offer && trust(outcome) >= Some(Trust::Likely),
        is_innocent: reading.breach.is_none(),
        blemish: Reverse(reading.blemish),
        is_borne_out: reading.checked().max(both_piles) >= Some(Trust::Likely),
        is_in_step: has_ended || reading.is_refusal() || (is_our_turn && !turn.has_stopped),
        is_shown: has_ended || reading.told().max(reading.shows_refusal(turn)) >= Some(Trust::Likely),
    }
}

/// Best first, with equal keys sharing a rank.
fn rank<K: Ord>(readings: Vec<Reading>, key: impl Fn(&Reading) -> K) -> Vec<(usize, Reading)> {
    let mut keyed: Vec<_> = readings.into_iter().map(|reading| (Reverse(key(&reading)), reading)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
    let (mut rank, mut last) = (0, None);
    let ranked = keyed.into_iter().map(|(key, reading)| {
        rank += usize::from(last.as_ref().is_some_and(|last| *last != key));
        last = Some(key);
        (rank, reading)
    });
    ranked.collect()
}
