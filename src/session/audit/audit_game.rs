//! The games of an audit: each steers to where the program has not been seen, or offers it a bad reply.

use std::sync::Mutex;

use crate::error::Result;
use crate::event::Reply;
use crate::session::game::Played;
use crate::session::lock;
use crate::session::prepared_program::PreparedProgram;
use crate::system::process::{Child, TurnLimit};
use crate::theory::game::{Family, Position};
use crate::theory::strategy::{Explorer, Goal, Plan, ProbeKind, random_move};

/// A bad reply: where it was offered, and how many times in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub kind: ProbeKind,
    pub position: Position,
    pub times: u64,
}

/// What a game is played for.
#[derive(Clone, Copy)]
pub(super) enum GamePurpose<'a> {
    Explore,
    /// Offer this kind of reply, mostly after an exchange or two.
    Offer(ProbeKind),
    OfferAtOnce(ProbeKind),
    /// Give that game's replies, its bad one too, wherever its positions are met.
    Repeat(&'a Played, Option<Probe>),
}

pub(super) struct AuditPlayer {
    pub prepared: PreparedProgram,
    pub explorer: Mutex<Explorer>,
}

impl AuditPlayer {
    pub fn new(prepared: PreparedProgram, rng: fastrand::Rng) -> Self {
        Self { prepared, explorer: Mutex::new(Explorer::new(Goal::Cover, rng)) }
    }

    /// The bad replies that its game has. A `strict` audit adds replies that are no amount.
    pub fn probe_kinds(&self, strict: bool) -> Vec<ProbeKind> {
        let setup = &self.prepared.spec.setup;
        ProbeKind::all(&setup.rules, setup.opening.has_heaps(), strict)
    }

    /// Also gives the bad reply that was offered, if one was.
    pub async fn play(
        &self,
        purpose: GamePurpose<'_>,
        turn_limit: TurnLimit,
    ) -> Result<(Played, Option<Probe>, Box<dyn Child>)> {
        let (kind, model) = match purpose {
            GamePurpose::Explore => (None, None),
            GamePurpose::Offer(kind) | GamePurpose::OfferAtOnce(kind) => (Some(kind), None),
            GamePurpose::Repeat(played, probe) => (probe.map(|probe| probe.kind), Some((played, probe))),
        };
        let (mut plan, mut offer, mut probe) = (Plan::default(), None, None::<Probe>);
        let played = self.prepared.play(turn_limit, |table, game, telling| {
            let (mut explorer, position) = (lock(&self.explorer), game.position());
            if let Some(probe) = &mut probe {
                // It refused. Some programs check only the first reply, so it gets the same once more.
                return offer.take().inspect(|_| probe.times += 1);
            }
            let copied = model.and_then(|(played, _)| played.reply_in(position)).cloned();
            let was_offer = model.and_then(|(_, probe)| probe).is_some_and(|probe| probe.position == position);
            if !was_offer && let Some(reply) = copied.clone().or(telling.map(Reply::from)) {
                return Some(reply);
            }
            let Some(kind) = kind else { return explorer.choose(table, position, &mut plan).map(Reply::from) };
            let rng = explorer.rng();
            // Mostly after an exchange or two, when the program's wording is known, but before the game can end.
            let is_late =
                position.sticks() <= 2 * game.rules().moves(position).map(|one| u64::from(one.take)).max()? + 1;
            let is_time = matches!(purpose, GamePurpose::OfferAtOnce(_))
                || matches!(kind, ProbeKind::OverPile | ProbeKind::EmptyHeap)
                || (is_late && rng.bool())
                || rng.u8(..4) < if game.moves().len() < 2 { 1 } else { 3 };
            offer = copied.or_else(|| kind.reply(game.rules(), position, rng).filter(|_| is_time));
            probe = offer.is_some().then_some(Probe { kind, position, times: 1 });
            offer.clone().or_else(|| random_move(table, position, rng).map(Reply::from))
        });
        let (played, child) = played.await?;
        self.prepared.teach(&mut lock(&self.explorer), &played, plan)?;
        Ok((played, probe, child))
    }
}
