//! Which games a submission still has to play, and when more can show little.

use std::time::Duration;

use super::survey::Errand;
use crate::process::Patience;
use crate::strategy::ProbeKind;

/// Each kind of bad reply is offered at the first move, and once more later in a game.
const OFFERS: u32 = 2;
/// A game may end before the reply has a place, or what follows it may be unreadable.
const TRIES: u32 = 6;

/// Legal play ends after so many games in a row that reach no new position.
const STALE_GAMES: u32 = 20;
/// The most legal games: with nothing found, with a mistake found, and with a fault as well.
const MOST_GAMES: [u32; 3] = [1000, 60, 12];
const MOST_STALLS: u32 = 4;

/// After a bad reply, so much more processor time than any legal turn took is an endless loop.
const SPIN: Duration = Duration::from_secs(2);
/// Once a hang has been shown, another is waited for only so much longer than any turn took.
const HASTE: Duration = Duration::from_secs(1);

#[derive(Debug)]
struct Item {
    kind: ProbeKind,
    begun: u32,
    offered: u32,
    /// The offers whose outcome was read.
    settled: u32,
    is_dropped: bool,
}

#[derive(Debug, Default)]
pub(super) struct Syllabus {
    items: Vec<Item>,
    games_begun: u32,
    legal_games: u32,
    stale_games: u32,
    positions_seen: u64,
    /// The legal games that timed out.
    stalls: u32,
    slowest_turn: Duration,
    pub has_mistake: bool,
    pub has_fault: bool,
}

/// How far the bad replies of one sort have been tried.
#[derive(Debug, Default)]
pub(crate) struct Offers {
    pub settled: Vec<ProbeKind>,
    /// Those whose outcome was never read, or for which there was no time.
    pub open: Vec<ProbeKind>,
}

impl Syllabus {
    pub fn new(kinds: Vec<ProbeKind>) -> Self {
        let item = |kind| Item { kind, begun: 0, offered: 0, settled: 0, is_dropped: false };
        Self { items: kinds.into_iter().map(item).collect(), ..Self::default() }
    }

    /// Of three games, the first is legal, so that a short budget sees some of everything.
    pub fn next_errand(&mut self) -> Errand<'static> {
        let is_legal_turn = self.games_begun.is_multiple_of(3) && !self.has_played_enough();
        self.games_begun += 1;
        let stalls = self.stalls;
        let due = self.items.iter_mut().filter(|item| item.is_due(stalls)).min_by_key(|item| item.begun);
        let Some(item) = due.filter(|_| !is_legal_turn) else { return Errand::Explore };
        item.begun += 1;
        if item.begun == 1 { Errand::OfferAtOnce(item.kind) } else { Errand::Offer(item.kind) }
    }

    pub fn patience(&self, errand: Errand<'_>, timeout: Duration) -> Patience {
        match errand {
            Errand::Explore if self.stalls > 0 => timeout.min(HASTE + 2 * self.slowest_turn).into(),
            Errand::Explore | Errand::Repeat(_, None) => timeout.into(),
            _ => Patience { time: timeout, work: Some(SPIN + 2 * self.slowest_turn) },
        }
    }

    pub fn enter_legal_game(&mut self, positions_seen: u64, slowest_turn: Duration, has_stalled: bool) {
        self.legal_games += 1;
        self.stale_games = if positions_seen > self.positions_seen { 0 } else { self.stale_games + 1 };
        self.positions_seen = positions_seen;
        self.slowest_turn = self.slowest_turn.max(slowest_turn);
        self.stalls += u32::from(has_stalled);
    }

    pub fn enter_offer(&mut self, kind: ProbeKind, was_read: bool, has_stalled: bool) {
        for item in self.items.iter_mut().filter(|item| item.kind == kind) {
            item.offered += 1;
            item.settled += u32::from(was_read);
            item.is_dropped |= has_stalled;
        }
    }

    /// For a check that has failed, which no other reply of its sort can change.
    pub fn drop_sort_of(&mut self, kind: ProbeKind) {
        self.items.iter_mut().for_each(|item| item.is_dropped |= item.kind.is_junk() == kind.is_junk());
    }

    pub fn has_stalled(&self) -> bool {
        self.stalls > 0
    }

    pub fn is_done(&self) -> bool {
        self.has_played_enough() && !self.items.iter().any(|item| item.is_due(self.stalls))
    }

    pub fn offers(&self, of_junk: bool) -> Offers {
        let mut offers = Offers::default();
        for item in self.items.iter().filter(|item| item.kind.is_junk() == of_junk) {
            if item.settled > 0 {
                offers.settled.push(item.kind);
            } else if item.begun == 0 || item.offered > 0 {
                offers.open.push(item.kind);
            }
        }
        offers
    }

    fn has_played_enough(&self) -> bool {
        let most = MOST_GAMES[usize::from(self.has_mistake) + usize::from(self.has_mistake && self.has_fault)];
        self.stale_games >= STALE_GAMES || self.legal_games >= most || self.stalls >= MOST_STALLS
    }
}

impl Item {
    /// A program that hangs in legal play gets one try of each kind, as each may cost a time-out.
    fn is_due(&self, stalls: u32) -> bool {
        !self.is_dropped && self.settled < OFFERS && self.begun < if stalls > 0 { 1 } else { TRIES }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays until the syllabus is done, with a new position in each of the first `news` legal games.
    fn games(syllabus: &mut Syllabus, news: u64) -> (u64, u64) {
        let (mut legal, mut offers) = (0, 0);
        while !syllabus.is_done() {
            if let Errand::Offer(kind) | Errand::OfferAtOnce(kind) = syllabus.next_errand() {
                syllabus.enter_offer(kind, true, false);
                offers += 1;
            } else {
                legal += 1;
                syllabus.enter_legal_game(legal.min(news), Duration::ZERO, false);
            }
        }
        (legal, offers)
    }

    #[test]
    fn play_goes_on_while_it_reaches_new_positions() {
        let new = || Syllabus::new(vec![ProbeKind::Zero, ProbeKind::Letters]);
        assert_eq!(games(&mut new(), 5), (25, 4));
        assert_eq!(games(&mut new(), 480), (500, 4));
        assert_eq!(games(&mut Syllabus { has_mistake: true, has_fault: true, ..new() }, 480), (12, 4));
    }

    #[test]
    fn a_reply_is_open_until_its_outcome_is_read_or_it_finds_no_place() {
        let mut syllabus = Syllabus::new(vec![ProbeKind::Zero, ProbeKind::OverPile, ProbeKind::Negative]);
        (0..3).for_each(|_| _ = syllabus.next_errand());
        syllabus.enter_offer(ProbeKind::Zero, false, false);
        assert_eq!(syllabus.offers(false).open, [ProbeKind::Zero, ProbeKind::Negative]);
        syllabus.enter_offer(ProbeKind::Zero, true, false);
        assert_eq!(syllabus.offers(false).settled, [ProbeKind::Zero]);
    }
}
