//! The games of an audit: each steers to where the program has not been seen, or offers it a bad reply.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::event::Reply;
use crate::reader::talk::Setup;
use crate::session::deadline::Deadline;
use crate::session::game::Played;
use crate::session::lock;
use crate::session::prepared_program::PreparedProgram;
use crate::system::process::{Child, TurnLimit};
use crate::theory::game::{Family, Game, Move, Player, Position};
use crate::theory::strategy::{Explorer, Goal, Plan, ProbeKind, random_move};

/// A bad reply: where it was offered, and how many times in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub kind: ProbeKind,
    pub position: Position,
    pub times: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    Early,
    Middle,
    Late,
}

/// What a game is played for.
#[derive(Clone, Copy)]
pub(super) enum GamePurpose<'a> {
    Explore,
    /// Offer this kind of reply, and play on legally. Where legal play has a fault, the game `stops_short` of that.
    Offer {
        kind: ProbeKind,
        timing: Timing,
        stops_short: bool,
    },
    /// Give that game's legal moves wherever its positions are met, and the bad reply if one is given.
    Repeat(&'a Played, Option<Probe>),
}

/// A game that has ended, the bad reply that was offered in it, and its program.
pub(super) type AuditGame = (Played, Option<Probe>, Box<dyn Child>);

pub(super) struct AuditPlayer {
    pub prepared: PreparedProgram,
    pub explorer: Mutex<Explorer>,
    /// The amounts with which we have ended a game.
    pub last_takes: Mutex<BTreeSet<u32>>,
    /// In a game for two people, the positions that legal games have met.
    met: Mutex<BTreeSet<Position>>,
    /// How many legal games have begun, and how many others. Each sort takes the starts in turn.
    begun: [AtomicUsize; 2],
}

impl AuditPlayer {
    pub fn new(prepared: PreparedProgram, rng: fastrand::Rng) -> Self {
        let explorer = Mutex::new(Explorer::new(Goal::Cover, rng));
        Self { prepared, explorer, last_takes: Mutex::default(), met: Mutex::default(), begun: Default::default() }
    }

    pub fn positions_seen(&self) -> u64 {
        lock(&self.explorer).coverage().seen + lock(&self.met).len() as u64
    }

    /// The bad replies that its game has. A `strict` audit adds replies that are no amount.
    pub fn probe_kinds(&self, strict: bool) -> Vec<ProbeKind> {
        let setup = &self.prepared.spec.setup;
        ProbeKind::all(&setup.rules, setup.opening.has_heaps(), strict)
    }

    pub async fn play(
        &self,
        purpose: GamePurpose<'_>,
        turn_limit: TurnLimit,
        deadline: &mut Deadline,
    ) -> Result<AuditGame> {
        let (wanted, model, stops_short) = match purpose {
            GamePurpose::Explore => (None, None, false),
            GamePurpose::Offer { kind, timing, stops_short } => (Some((kind, timing)), None, stops_short),
            GamePurpose::Repeat(played, probe) => {
                (probe.map(|probe| (probe.kind, Timing::Late)), Some((played, probe)), false)
            }
        };
        let setup = model.map_or_else(|| self.next_start(wanted.is_some()), |(played, _)| &played.setup);
        let (mut plan, mut offer, mut probe, mut has_gone_on) = (Plan::default(), None, None::<Probe>, false);
        let played = self.prepared.play_from(setup, turn_limit, |table, game, telling| {
            if !deadline.allows_turn() {
                return None;
            }
            let (mut explorer, position) = (lock(&self.explorer), game.position());
            let copied = model.and_then(|(played, _)| played.move_in(position)).cloned();
            let was_offer = model.and_then(|(_, probe)| probe).is_some_and(|probe| probe.position == position);
            if let Some(probe) = &mut probe {
                // Some programs check only the first reply, so one that refuses gets the same once more.
                if let Some(again) = offer.take().filter(|_| probe.position == position) {
                    probe.times += 1;
                    return Some(again);
                }
                let chosen = telling.or_else(|| random_move(table, position, explorer.rng()))?;
                let may_end = game.rules().may_end(game.rules().after(position, chosen), Player::Computer);
                let stops = stops_short && (std::mem::replace(&mut has_gone_on, true) || may_end);
                return Some(copied.unwrap_or(chosen.into())).filter(|_| !stops);
            }
            if !was_offer && let Some(reply) = copied.or(telling.map(Reply::from)) {
                return Some(reply);
            }
            let Some((kind, timing)) = wanted else {
                // With no player of its own, there is nowhere to steer it to.
                if game.rules().has_two_players() {
                    lock(&self.met).insert(position);
                    let any = || random_move(table, position, explorer.rng());
                    return self.untried_ending(game).or_else(any).map(Reply::from);
                }
                return self
                    .untried_ending(game)
                    .or_else(|| explorer.choose(table, position, &mut plan))
                    .map(Reply::from);
            };
            let rng = explorer.rng();
            let repeated = model.and_then(|(played, _)| played.reply_in(position)).filter(|_| was_offer).cloned();
            offer =
                repeated.or_else(|| kind.reply(game.rules(), position, rng).filter(|_| is_time(kind, timing, game)));
            probe = offer.is_some().then_some(Probe { kind, position, times: 1 });
            // Where the last move sets the limit, only a small one leaves room above it.
            let least =
                game.rules().moves(position).next().filter(|_| kind == ProbeKind::OverMax && !game.rules().is_fixed());
            offer.clone().or_else(|| least.or_else(|| random_move(table, position, rng)).map(Reply::from))
        });
        let (played, child) = played.await?;
        self.prepared.teach(&mut lock(&self.explorer), &played, plan)?;
        Ok((played, probe, child))
    }

    fn next_start(&self, has_offer: bool) -> &Arc<Setup> {
        let (starts, number) =
            (&self.prepared.starts.setups, self.begun[usize::from(has_offer)].fetch_add(1, Ordering::Relaxed));
        number.checked_rem(starts.len()).map_or(&self.prepared.setup, |at| &starts[at])
    }

    /// A move that ends the game by an amount that has ended none yet.
    fn untried_ending(&self, game: &Game) -> Option<Move> {
        let (rules, position) = (game.rules(), game.position());
        let mut moves = rules.may_end(position, Player::Human).then(|| rules.moves(position))?;
        moves
            .find(|&chosen| rules.is_stuck(rules.after(position, chosen)) && lock(&self.last_takes).insert(chosen.take))
    }
}

fn is_time(kind: ProbeKind, timing: Timing, game: &Game) -> bool {
    let (left, whole) = (game.position().sticks(), game.sticks());
    let may_end = || game.rules().may_end(game.position(), Player::Human);
    match (kind, timing) {
        (ProbeKind::OverPile, Timing::Late) => left <= 1 || (game.position().has_heaps() && may_end()),
        (ProbeKind::OverPile | ProbeKind::EmptyHeap, _) | (_, Timing::Early) => true,
        (_, Timing::Middle) => 3 * left <= 2 * whole || may_end(),
        (_, Timing::Late) => 3 * left <= whole || may_end(),
    }
}
