//! What one reading of a turn amounts to, and when it is sure enough to accuse.

use super::ending;
use super::finding::{Doubt, Fault, Finding, Stop};
use super::scene::Scene;
use crate::belief::{Reading, Testimony, Trust, Witness, trust};
use crate::dialect::Said;
use crate::game::{Amounts, Family, IllegalMove, Player};

pub(super) fn judge(reading: &Reading, scene: &Scene<'_>) -> Finding {
    if scene.is_offer || (scene.is_trial && reading.is_refusal() && reading.dissent.is_none()) {
        return offer(reading, scene);
    }
    if let Some(given) = scene.opening.filter(|_| !reading.account.is_given) {
        return Finding::Doubt(Doubt::OtherPile(given));
    }
    let is_opening = reading.flow.typed.is_none();
    // Otherwise what we typed may have answered a question, or chosen from a menu.
    let is_playing = is_opening || scene.is_playing(reading);
    let took_as_meant = scene.took_as_meant(reading);
    let is_asked_again = scene.stop.is_none() && !scene.was_nudged && (scene.at_move_prompt || scene.refusal.is_some());

    if reading.takes_from_several && scene.refusal.is_none() {
        return Finding::Fault(Fault::SeveralHeaps);
    }
    if let Some(against) = reading.dissent.filter(|_| !is_opening) {
        return Fault::Discord(against)
            .provided(took_as_meant && !scene.may_be_forfeit(reading) && is_firm_discord(reading, against));
    }
    if let Some((_, why)) = reading.breach {
        return Fault::IllegalMove(why)
            .provided(is_playing && (why != IllegalMove::MoreThanPile || reading.knows_pile()));
    }
    if reading.is_refusal() {
        return Fault::RefusedMove.provided(is_asked_again && took_as_meant && reading.knows_pile());
    }
    if let Some(stop) = scene.stop.or_else(|| has_left(reading, scene).then_some(Stop::LeftTheGame)) {
        if scene.is_trial {
            let is_confirmed = reading.confirms_our_move() || reading.told() >= Some(Trust::Likely);
            return Finding::Seen { said: scene.said, is_confirmed };
        }
        return ending::judge(reading, scene, stop);
    }
    match (reading.to_move, reading.rules().is_stuck(reading.position)) {
        (_, true) if scene.at_move_prompt => {
            let is_usual = !scene.has_news || scene.refusal.is_some();
            Fault::AsksWithNoMoveLeft.provided(is_usual && took_as_meant && reading.knows_pile())
        }
        (_, false) if scene.asks_yes_or_no && !is_opening => Finding::Doubt(Doubt::AskedMidGame),
        (_, true) | (Player::Computer, _) => Finding::Doubt(Doubt::NoMove),
        _ if scene.had_unread_menu && !reading.confirms_our_move() => Finding::Doubt(Doubt::UnreadMenu),
        _ if scene.at_move_prompt || is_opening => Finding::Asks,
        _ if is_playing => Finding::Asks,
        _ => Finding::Doubt(Doubt::MayBeQuestion),
    }
}

/// A stated move and a pile, each firmly known for what it is, with nothing else that could stand for either.
fn is_firm_discord(reading: &Reading, against: Witness) -> bool {
    let (other_kind, same_kind) = match against.testimony {
        Testimony::Pile(_) | Testimony::Total(_) => (reading.stated, reading.pile),
        Testimony::ItsMove(_) => (reading.pile, reading.stated),
        Testimony::OurMove(_) => return false,
    };
    trust(other_kind).min(Some(against.trust)) >= Some(Trust::Firm) && same_kind.is_none()
}

/// Whether the program, though it waits, has finished with this game.
fn has_left(reading: &Reading, scene: &Scene<'_>) -> bool {
    let (rules, position, mover) = (reading.rules(), reading.position, reading.to_move);
    let decided = rules.decided(position, mover);
    let is_over = rules.is_stuck(position);
    // A ban that is not known yet may leave no move, or a set of amounts none small enough.
    let may_be_stuck = scene.is_trial && !scene.at_move_prompt;
    let may_be_over =
        decided.is_some() || may_be_stuck || (mover == Player::Computer && rules.may_end(position, mover));
    let names_winner = matches!(scene.said, Said::Winner(..));
    // Some programs name the winner first, and then have us take the last one.
    let asks_for_last = scene.at_move_prompt && mover == Player::Human && !is_over && decided == Some(Player::Human);
    if scene.starts_again {
        may_be_over || names_winner
    } else if names_winner {
        may_be_over && !asks_for_last
    } else if scene.at_move_prompt {
        false
    } else {
        let has_shown_end = reading.confirms_our_move() || scene.said != Said::Nothing;
        (is_over && decided == Some(Player::Computer)) || (decided.is_some() && scene.was_nudged && has_shown_end)
    }
}

/// After an illegal amount a program may refuse, quit, crash, cut it down or let the turn lapse. It may not play on with it.
fn offer(reading: &Reading, scene: &Scene<'_>) -> Finding {
    // Where the last move sets the limit, taking nothing leaves it without a move.
    let concedes = matches!(scene.said, Said::Winner(Player::Human, _)) && scene.refusal.is_none();
    let is_far_from_over = *reading.rules().kind() == Amounts::Fibonacci && reading.flow.before > 3;
    if reading.flow.typed == Some(0) && concedes && is_far_from_over && scene.asked_for_move && !scene.is_trial {
        return Finding::Fault(Fault::Accepted(IllegalMove::Amount));
    }
    let Some((Player::Human, why)) = reading.breach.filter(|_| reading.dissent.is_none()) else {
        let asks_again = reading.is_refusal() && scene.stop.is_none() && !scene.starts_again;
        return if asks_again && !matches!(scene.said, Said::Winner(..)) { Finding::Asks } else { Finding::Tolerated };
    };
    let likely = Some(Trust::Likely);
    let has_moved = reading.told() >= likely && reading.flow.its != Some(0);
    let is_restated = trust(reading.restated) >= likely;
    let is_shown = trust(reading.between) >= likely || (trust(reading.pile) >= likely && reading.stated.is_some());
    let takes_from_nothing =
        reading.flow.our_heap.is_some() && reading.flow.at.size_of(reading.flow.our_heap).unwrap_or(0) == 0;
    let plays_on = match (reading.flow.ours, reading.flow.between()) {
        // New words may have told us that we lose the turn.
        (take, _) if take == Some(0) || takes_from_nothing => {
            has_moved && (!scene.has_news || (is_restated && scene.refusal.is_none()))
        }
        (_, ..=0) => is_shown,
        _ if has_moved => is_shown || !scene.has_news,
        // One that makes both moves add up to a fixed sum answers one over the limit with 0.
        _ if reading.flow.its == Some(0) => is_shown,
        _ => scene.stop.is_some() && scene.refusal.is_none() && trust(reading.between) >= Some(Trust::Firm),
    };
    if plays_on && scene.asked_for_move { Finding::Fault(Fault::Accepted(why)) } else { Finding::Tolerated }
}

/// After junk a program may refuse, use a leading number, wait for more, or leave with a message of its own.
pub(super) fn junk(scene: &Scene<'_>) -> Finding {
    match scene.stop.filter(|&stop| scene.asked_for_move && ending::is_breakdown(scene, stop)) {
        Some(stop) => Finding::Fault(Fault::BrokenByJunk(stop)),
        None => Finding::Tolerated,
    }
}
