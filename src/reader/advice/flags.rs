//! Which flag may explain a game that was not understood. One is named only if that game gives a ground for it.
//!
//! An accusation names none: the rules are learnt afresh before it stands, and any that differ are reported instead.

use crate::reader::referee::{Fault, Ruling};
use crate::reader::talk::{RuleSource, Stop};
use crate::theory::game::{Family, IllegalMove, MAX_MEMORY, NAMED_RULES};

pub(super) fn for_suspicion(fault: Fault, ruling: &Ruling) -> Vec<String> {
    let has_moved = ruling.game.as_ref().is_some_and(|game| game.moves().len() > 1);
    let own = match fault {
        Fault::RefusedMove if !has_moved => {
            Some("If it wants a move in another form, give that with --reply.".to_owned())
        }
        Fault::SeveralHeaps | Fault::IllegalMove(IllegalMove::Amount)
            if ruling.sources.amounts != RuleSource::Given =>
        {
            Some("It is held only to rules that are given as flags.".to_owned())
        }
        Fault::Stopped(Stop::TimedOut) if !has_moved => return vec!["If it is only slow, raise --timeout.".to_owned()],
        Fault::WrongStarter(_) => return vec!["To go by what it shows, use --first auto.".to_owned()],
        _ => None,
    };
    [for_refusal(ruling), own, for_pile(ruling), for_question(ruling)].into_iter().flatten().collect()
}

pub(super) fn for_pile(ruling: &Ruling) -> Option<String> {
    let flag = if ruling.all_moves.first()?.at.has_heaps() { "--heaps" } else { "--sticks" };
    (ruling.sources.opening == RuleSource::Given && !ruling.shows_pile)
        .then(|| format!("It has not shown the opening that was given, so check {flag}."))
}

/// Until it has shown that it took a reply for a move, that may have answered a question.
pub(super) fn for_question(ruling: &Ruling) -> Option<String> {
    (!ruling.shows_our_move)
        .then(|| "If it asks a question before play, give the right reply with --answer.".to_owned())
}

/// For what may be a refusal of an amount that no earlier move has shown to be legal.
pub(super) fn for_refusal(ruling: &Ruling) -> Option<String> {
    let (game, take) = (ruling.game.as_ref()?, ruling.offered()?.as_move()?.take);
    let (takes, mut hints) = (game.takes(), Vec::new());
    let ago = takes.iter().rev().take(MAX_MEMORY).position(|&other| other == take);
    let is_untried = |ago: &usize| !takes.windows(ago + 2).any(|moves| moves[0] == moves[ago + 1]);
    if let Some(ago) = ago.filter(is_untried).filter(|_| game.rules().is_fixed() && !game.position().has_heaps()) {
        let named = NAMED_RULES.iter().find(|(_, bans)| *bans == [ago + 1]);
        let flag = named.map_or_else(|| format!("--forbid-ago {}", ago + 1), |(name, _)| format!("--rule {name}"));
        hints.push(format!("If its game bans that repeat, use {flag}."));
    }
    if take > 1 && takes.iter().all(|&other| other < take) && game.rules().is_range() {
        hints.push(format!("If its limit is below {take}, lower --max."));
    }
    if game.position().sticks() == u64::from(take) && !game.rules().is_misere() {
        hints.push(ADD_MISERE.to_owned());
    }
    (!hints.is_empty() && ruling.sources.is_given()).then(|| hints.join(" "))
}

/// Misère programs often stop with one left. Nothing in one game favours the opposite change.
pub(super) fn for_one_left(ruling: &Ruling) -> Option<String> {
    let is_normal = ruling.game.as_ref().is_some_and(|game| !game.rules().is_misere());
    (is_normal && ruling.sources.ending == RuleSource::Given && ruling.all_moves.first()?.now() == 1)
        .then(|| ADD_MISERE.to_owned())
}

const ADD_MISERE: &str = "If taking the last one loses in its game, add --misere.";
