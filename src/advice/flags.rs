//! A fault may only mean that the user gave the wrong rules. These sentences say which flag to check.

use crate::game::{Family, Game, IllegalMove, MAX_MEMORY, NAMED_RULES, Rules};
use crate::referee::{Fault, Ruling};
use crate::talk::Stop;

pub(super) fn for_fault(fault: Fault, ruling: &Ruling) -> Option<String> {
    let take = ruling.flows.first().and_then(|flow| flow.its).map_or(0, |bid| bid.take);
    let is_range = ruling.game.as_ref().is_some_and(|game| game.rules().is_range());
    Some(match fault {
        Fault::IllegalMove(IllegalMove::Repeat(_)) => {
            "If its game allows that repeat, check --rule: plain bans none.".to_owned()
        }
        Fault::IllegalMove(IllegalMove::Amount) if take > 0 && is_range => {
            format!("If its game allows {take}, raise --max.")
        }
        Fault::IllegalMove(IllegalMove::Amount) if take > 0 => format!("If its game allows {take}, check --moves."),
        Fault::RefusedMove => for_refusal(ruling)?,
        Fault::Discord(_) => for_refusal(ruling)?,
        Fault::WrongWinner(_) | Fault::EndedEarly => for_refusal(ruling).or(ruling.game.as_ref().map(for_result))?,
        Fault::AsksWithNoMoveLeft => for_ban(ruling.game.as_ref()?)?.to_owned(),
        Fault::WrongStarter(_) => "To go by what it shows, use --first auto.".to_owned(),
        Fault::Stopped(Stop::TimedOut) => "If it is only slow, raise --timeout.".to_owned(),
        _ => return None,
    })
}

/// What on our side could explain a fault that is only suspected.
pub(super) fn for_suspicion(fault: Fault, ruling: &Ruling) -> Option<String> {
    let check = match fault {
        Fault::WrongStarter(_) => return None,
        Fault::RefusedMove => "If it wants the move in another form, give that with --reply.",
        Fault::EndedEarly => "Only a game played to its end counts. Check --sticks.",
        Fault::Discord(_) => "Check --sticks and --max.",
        _ => "Check --sticks.",
    };
    Some(for_question(ruling).map_or_else(|| check.to_owned(), |hint| format!("{check} {hint}")))
}

/// Early on, what we took for a move may have answered a question.
pub(super) fn for_question(ruling: &Ruling) -> Option<String> {
    let is_early = ruling.game.as_ref().is_none_or(|game| game.moves().len() < 4);
    is_early.then(|| "If it asks a question before play, give the right reply with --answer.".to_owned())
}

/// For a refusal of the amount that we last typed.
pub(super) fn for_refusal(ruling: &Ruling) -> Option<String> {
    let (game, take) = (ruling.game.as_ref()?, ruling.offered()?.as_move()?.take);
    let takes = game.takes();
    let mut hints = Vec::new();
    if let Some(ago) = takes
        .iter()
        .rev()
        .take(MAX_MEMORY)
        .position(|&other| other == take)
        .filter(|_| game.rules().is_fixed() && !game.position().has_heaps())
    {
        let named = NAMED_RULES.iter().find(|(_, bans)| *bans == [ago + 1]);
        let flag = named.map_or_else(|| format!("--forbid-ago {}", ago + 1), |(name, _)| format!("--rule {name}"));
        hints.push(format!("If its game bans that repeat, use {flag}."));
    }
    if take > 1 && takes.iter().all(|&other| other < take) {
        hints.push(format!("If its limit is below {take}, lower --max."));
    }
    if game.position().sticks() == u64::from(take) && !game.rules().is_misere() {
        hints.push("If taking the last one loses in its game, add --misere.".to_owned());
    }
    (!hints.is_empty()).then(|| hints.join(" "))
}

/// For a result that goes against the rules.
pub(super) fn for_result(game: &Game) -> String {
    let misere = for_ending(game.rules());
    for_ban(game).map_or_else(|| misere.to_owned(), |ban| format!("{misere} {ban}"))
}

pub(super) fn for_ending(rules: &Rules) -> &'static str {
    if rules.is_misere() {
        "If the last mover wins in its game, drop --misere."
    } else {
        "If the last mover loses in its game, add --misere."
    }
}

/// Where only a repeat is left, the ban decides whether the game is over.
fn for_ban(game: &Game) -> Option<&'static str> {
    let only_repeat_left =
        game.position().sticks() == 1 && game.moves().last() == Some(&1.into()) && game.rules().is_fixed();
    only_repeat_left.then(|| {
        if game.rules().bans().any(|ago| ago == 1) {
            "If it allows repeats, use --rule plain."
        } else {
            "If it bans repeats, use --rule nehmen."
        }
    })
}
