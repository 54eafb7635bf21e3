//! Which games offer which bad reply, and when more games can show little.

use std::time::Duration;

use super::audit_game::{GamePurpose, Timing};
use crate::outcome::Verdict;
use crate::reader::referee::Reaction;
use crate::system::process::TurnLimit;
use crate::theory::strategy::ProbeKind;

/// Every other game offers a bad reply at first, and one in this many later on.
const EAGER_PROBING_GAMES: u64 = 60;
const LATER_PROBING_INTERVAL: u64 = 10;

// The other limits are for an audit that stops early.

/// Each kind of bad reply is offered at each of these in turn.
const TIMINGS: [Timing; 3] = [Timing::Early, Timing::Middle, Timing::Late];
/// The most games for one kind of bad reply. A game may end before the reply is offered, or be unreadable after it.
const TRIES: u32 = 6;
/// Legal play ends after so many games in a row that reach no new position.
const STALE_GAMES: u32 = 20;
/// The most legal games: with nothing found, with a mistake found, and with a fault as well.
const MOST_GAMES: [u32; 3] = [1000, 60, 12];
const MOST_STALLS: u32 = 4;
/// After a bad reply, a turn that uses this much more processor time than legal turns did is taken for an endless loop.
const SPIN: Duration = Duration::from_secs(2);
/// Once a hang has been seen, later turns get only this much more than twice the slowest one.
const SHORT_WAIT: Duration = Duration::from_secs(1);

struct Item {
    kind: ProbeKind,
    begun: u32,
    offered: u32,
    /// The offers whose outcome was read.
    settled: u32,
    is_dropped: bool,
}

#[derive(Default)]
pub(super) struct ProbeSchedule {
    stops_early: bool,
    items: Vec<Item>,
    legal_games: u32,
    stale_games: u32,
    positions_seen: u64,
    /// The legal games that timed out.
    stalls: u32,
    slowest_turn: Duration,
    pub has_mistake: bool,
    has_fault: bool,
}

/// How far the bad replies of one sort have been tried.
#[derive(Debug, Default)]
pub(crate) struct ProbesTried {
    pub settled: Vec<ProbeKind>,
    /// Those whose outcome could not be read, or for which there was no time.
    pub open: Vec<ProbeKind>,
    /// Those for which no game had a place.
    pub unplaced: Vec<ProbeKind>,
    /// What it did after them.
    pub reactions: Vec<Reaction>,
}

impl ProbeSchedule {
    pub fn new(kinds: Vec<ProbeKind>, stops_early: bool) -> Self {
        let item = |kind| Item { kind, begun: 0, offered: 0, settled: 0, is_dropped: false };
        Self { stops_early, items: kinds.into_iter().map(item).collect(), ..Self::default() }
    }

    /// The first game is legal, since it teaches the program's wording.
    pub fn purpose_of(&mut self, number: u64) -> GamePurpose<'static> {
        let interval = if number <= EAGER_PROBING_GAMES { 2 } else { LATER_PROBING_INTERVAL };
        let is_time = number.is_multiple_of(interval) || self.has_played_enough();
        let Some(item) = self.next_due().filter(|_| is_time).map(|at| &mut self.items[at]) else {
            return GamePurpose::Explore;
        };
        let timing = TIMINGS[item.begun as usize % TIMINGS.len()];
        item.begun += 1;
        GamePurpose::Offer { kind: item.kind, timing, stops_short: self.has_fault }
    }

    fn next_due(&self) -> Option<usize> {
        // A program that hangs in legal play gets one try of each kind, as each may cost a time-out.
        let tries = if self.stalls > 0 { 1 } else { TRIES };
        let is_due = |item: &Item| {
            !item.is_dropped && (!self.stops_early || ((item.settled as usize) < TIMINGS.len() && item.begun < tries))
        };
        (0..self.items.len()).filter(|&at| is_due(&self.items[at])).min_by_key(|&at| self.items[at].begun)
    }

    pub fn turn_limit(&self, purpose: GamePurpose<'_>, timeout: Duration) -> TurnLimit {
        let real_time = matches!(purpose, GamePurpose::Repeat(model, _) if model.needs_real_time());
        let usual = TurnLimit { real_time, ..timeout.into() };
        match purpose {
            GamePurpose::Explore if self.shortens_waits() => timeout.min(SHORT_WAIT + 2 * self.slowest_turn).into(),
            GamePurpose::Explore | GamePurpose::Repeat(_, None) => usual,
            _ => TurnLimit { work: self.stops_early.then(|| SPIN + 2 * self.slowest_turn), ..usual },
        }
    }

    /// Whether hangs in legal play are no longer waited for in full.
    pub fn shortens_waits(&self) -> bool {
        self.stops_early && self.stalls > 0
    }

    pub fn enter_legal_game(&mut self, positions_seen: u64, slowest_turn: Duration, verdict: Verdict) {
        self.legal_games += 1;
        self.stale_games = if positions_seen > self.positions_seen { 0 } else { self.stale_games + 1 };
        self.positions_seen = positions_seen;
        self.slowest_turn = self.slowest_turn.max(slowest_turn);
        self.stalls += u32::from(verdict == Verdict::Timeout);
        self.has_fault |= verdict.is_fault() && verdict != Verdict::NotUnderstood;
    }

    pub fn enter_offer(&mut self, kind: ProbeKind, verdict: Verdict, breakdown: Option<Verdict>) {
        let has_failed = matches!(verdict, Verdict::AcceptsIllegal | Verdict::Fragile);
        for item in &mut self.items {
            if item.kind == kind {
                item.offered += 1;
                item.settled += u32::from(has_failed || !verdict.is_fault());
                // One failure settles a kind, and a program that hangs on it would use up the budget.
                item.is_dropped |= has_failed || matches!(breakdown, Some(Verdict::Timeout | Verdict::Flood));
            }
            // No other reply of its sort can change a check that has failed.
            item.is_dropped |= self.stops_early && has_failed && item.kind.is_junk() == kind.is_junk();
        }
    }

    pub fn is_done(&self) -> bool {
        self.has_played_enough() && self.next_due().is_none()
    }

    /// A kind that `is_unread` stays open whatever its other offers showed, since that game may hide a fault.
    pub fn tried(&self, of_junk: bool, is_unread: impl Fn(&ProbeKind) -> bool) -> ProbesTried {
        let mut tried = ProbesTried::default();
        for item in self.items.iter().filter(|item| item.kind.is_junk() == of_junk) {
            if item.settled > 0 && !is_unread(&item.kind) {
                tried.settled.push(item.kind);
            } else if item.begun == 0 || item.offered > 0 {
                tried.open.push(item.kind);
            } else {
                tried.unplaced.push(item.kind);
            }
        }
        tried
    }

    fn has_played_enough(&self) -> bool {
        let most = MOST_GAMES[usize::from(self.has_mistake) + usize::from(self.has_mistake && self.has_fault)];
        self.stops_early && (self.stale_games >= STALE_GAMES || self.legal_games >= most || self.stalls >= MOST_STALLS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays at most 600 games, with a new position in each of the first `news` legal ones.
    fn games(mut schedule: ProbeSchedule, news: u64) -> (u64, u64) {
        let (mut legal, mut offers) = (0, 0);
        while !schedule.is_done() && legal + offers < 600 {
            if let GamePurpose::Offer { kind, .. } = schedule.purpose_of(legal + offers + 1) {
                schedule.enter_offer(kind, Verdict::Lost, None);
                offers += 1;
            } else {
                legal += 1;
                schedule.enter_legal_game(legal.min(news), Duration::ZERO, Verdict::Lost);
            }
        }
        (legal, offers)
    }

    #[test]
    fn play_goes_on_while_it_reaches_new_positions() {
        let new = || ProbeSchedule::new(vec![ProbeKind::Zero, ProbeKind::Letters], true);
        assert_eq!(games(new(), 5), (25, 6));
        assert_eq!(games(new(), 480), (500, 6));
        assert_eq!(games(ProbeSchedule { has_mistake: true, has_fault: true, ..new() }, 480), (12, 6));
    }

    #[test]
    fn offers_thin_out_but_go_on_while_there_is_budget() {
        assert_eq!(games(ProbeSchedule::new(vec![ProbeKind::Zero], false), 5), (516, 30 + 54));
    }

    #[test]
    fn a_reply_is_open_until_its_outcome_is_read_or_it_finds_no_place() {
        let mut schedule = ProbeSchedule::new(vec![ProbeKind::Zero, ProbeKind::OverPile, ProbeKind::Negative], true);
        (1..=4).for_each(|number| _ = schedule.purpose_of(number));
        schedule.enter_offer(ProbeKind::Zero, Verdict::NotUnderstood, None);
        assert_eq!(schedule.tried(false, |_| false).open, [ProbeKind::Zero, ProbeKind::Negative]);
        schedule.enter_offer(ProbeKind::Zero, Verdict::Lost, None);
        assert_eq!(schedule.tried(false, |_| false).settled, [ProbeKind::Zero]);
        assert_eq!(schedule.tried(false, |&kind| kind == ProbeKind::Zero).settled, []);
    }
}
