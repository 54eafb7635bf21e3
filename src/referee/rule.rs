//! The one rule: what follows from the readings that are left.
//!
//! A program is accused when every leading reading holds a [`Finding::Fault`] with the same verdict.
//! `judge.rs` says when one reading does.

use super::finding::{Doubt, Fault, Finding};
use super::judge::judge;
use super::scene::Scene;
use crate::belief::{Reading, Readings, Trust};
use crate::game::{Family, Game, Move};

pub(super) fn conclude(readings: &Readings, scene: &Scene<'_>) -> Finding {
    let mut findings = readings.leading().map(|reading| judge(reading, scene));
    let Some(first) = findings.next() else { return Finding::Doubt(Doubt::NoMove) };
    let mut others = findings.peekable();
    let is_alone = others.peek().is_none();
    let holds = match first {
        _ if is_alone => true,
        // They differ, so play on and let the next turn tell them apart.
        Finding::Asks => {
            let is_refusal = |reading: &Reading| reading.is_refusal();
            others.all(|other| other == first)
                && readings.leading().any(is_refusal) == readings.leading().all(is_refusal)
                && !telling_moves(readings).is_empty()
        }
        Finding::Fault(_) | Finding::Tolerated => others.all(|other| other.verdict() == first.verdict()),
        Finding::Suspicion(_) | Finding::Doubt(_) => others.all(Finding::is_unsure),
        // A result needs one whole game.
        Finding::Won(_) | Finding::Lost | Finding::Unfinished | Finding::Seen { .. } => false,
    };
    if holds { first } else { Finding::Doubt(Doubt::Differ) }
}

/// Where readings differ, the moves that are legal in all of them, those that best tell them apart first.
///
/// Slots agree by chance when an amount is 1 or recurs, so a new and larger one tells the most.
pub(super) fn telling_moves(readings: &Readings) -> Vec<Move> {
    let rivals = || readings.rivals();
    let Some(first) = rivals().next().filter(|_| rivals().count() > 1) else { return Vec::new() };
    let is_safe = |&take: &Move| rivals().all(|one| one.rules().objection(one.position, take).is_none());
    let recurs = |take: u32| rivals().any(|one| [one.flow.its, one.flow.ours].contains(&Some(take.into())));
    let mut moves: Vec<_> = first.rules().moves(first.position).filter(is_safe).collect();
    moves.sort_by_key(|&Move { take, .. }| (recurs(take), take == 1));
    moves
}

/// The moves that were made under every leading reading.
pub(super) fn agreed_game(readings: &Readings, finding: Finding, scene: &Scene<'_>) -> Option<Game> {
    let is_opening = readings.leading().all(|reading| reading.flow.typed.is_none());
    // Another pile may also be ours less a first move that it did not show.
    if matches!(finding, Finding::Doubt(Doubt::OtherPile(_)) | Finding::Fault(Fault::WrongStarter(_)))
        || (is_opening && finding.is_unsure())
    {
        return None;
    }
    let mut games = readings.leading().map(|reading| {
        let mut game = reading.game();
        game.truncate(moves_made(reading, finding, scene));
        game
    });
    games.next().and_then(|first| {
        games.try_fold(first, |mut agreed, game| {
            agreed.truncate(agreed.moves().iter().zip(game.moves()).take_while(|(a, b)| a == b).count());
            ((agreed.opening(), agreed.first()) == (game.opening(), game.first())).then_some(agreed)
        })
    })
}

fn moves_made(reading: &Reading, finding: Finding, scene: &Scene<'_>) -> usize {
    let account = &reading.account;
    let is_shown = reading.told() >= Some(Trust::Likely) && (reading.knows_its_move() || !finding.is_unsure());
    let earlier = account.game.moves().len();
    let with_ours = earlier + usize::from(reading.flow.ours.is_some());
    match finding {
        // The answer to an illegal reply may put another account first, but bears out none of its guesses.
        _ if scene.is_offer && account.was_in_reserve() => account.sure_moves,
        _ if scene.is_offer => earlier,
        Finding::Won(_) | Finding::Seen { .. } => usize::MAX,
        _ if reading.dissent.is_some() && (reading.confirms_our_move() || !finding.is_unsure()) => with_ours,
        _ if reading.dissent.is_some() => account.sure_moves,
        _ if is_shown && (reading.confirms_our_move() || scene.asked_for_move) => usize::MAX,
        _ if reading.confirms_our_move() => with_ours,
        _ if finding.is_unsure() => account.sure_moves,
        _ if scene.asked_for_move || is_shown => usize::MAX,
        _ => earlier,
    }
}
