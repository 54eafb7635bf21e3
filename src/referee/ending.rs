//! The decision table for a game that has stopped. This is the only place that says `won`.

use super::event::Exit;
use super::finding::{Doubt, Fault, Finding, Ground, Stop};
use super::scene::Scene;
use crate::belief::{Reading, Trust, trust};
use crate::dialect::Said;
use crate::game::{Family, Player};
use crate::solver::Table;

/// How the program stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Manner {
    Clean,
    /// With a failure status after words of its own. Old C programs end with whatever `printf` last returned.
    Odd,
    /// It hung or flooded, after words of its own.
    Stalled,
    /// By a signal, with a runtime's report, or badly and without a word.
    Died,
}

pub(super) fn judge(reading: &Reading, scene: &Scene<'_>, stop: Stop) -> Finding {
    use Manner::{Clean, Died, Odd, Stalled};
    use Player::{Computer, Human};
    use Said::{Leans, Muddle, Nothing, Winner};

    let decided = reading.rules().decided(reading.position, reading.to_move);
    let is_over = reading.rules().is_stuck(reading.position);
    // Our empty line may be what broke it.
    let manner = if scene.was_nudged && is_over && reading.confirms_our_move() { Clean } else { manner(scene, stop) };
    let is_playing = (scene.is_playing(reading) || reading.told() >= Some(Trust::Likely)) && !scene.was_nudged;
    let stopped = |is_sure| Fault::Stopped(stop).provided(is_playing && is_sure);

    match (decided, scene.said, manner) {
        (Some(Human), Winner(Human, _), _) => Finding::Won(Ground::Conceded),
        (Some(Computer), Winner(Computer, _), _) => Finding::Lost,
        (Some(_), Winner(named, _), _) => Fault::WrongWinner(named).provided(
            knows_moves(reading) && reading.knows_its_move() && reading.knows_pile() && !scene.may_be_forfeit(reading),
        ),
        (None, Winner(named, _), _) => early_result(reading, scene, named),

        (_, Nothing, Died) | (None, _, Died | Stalled) => stopped(true),
        (Some(_), Nothing, Clean) if !is_over && scene.text.lines.is_empty() => stopped(true),
        (Some(Human), Leans(Computer, _) | Muddle(_), _) => Finding::Doubt(Doubt::Disputed),
        (Some(Human), Leans(Human, _), Clean | Odd | Stalled) | (Some(Human), Nothing, Clean) => {
            unconceded(reading, scene)
        }
        (Some(Human), Nothing, Odd) if matches!(stop, Stop::Exited(Exit::Status(1 | 2 | 255))) => stopped(false),
        (Some(Human), Nothing, Odd) if is_over && reading.confirms_our_move() => unconceded(reading, scene),
        (Some(Computer), _, Clean | Odd | Stalled) => Finding::Lost,
        (None, _, Clean | Odd) if scene.has_news && could_decide(reading, Computer) => Finding::Lost,
        (None, Nothing, Clean) if stop != Stop::LeftTheGame => stopped(!scene.has_news),
        (None, Nothing, Odd) => stopped(reading.knows_pile() && scene.took_as_meant(reading)),
        _ => Finding::Doubt(Doubt::Unconfirmed),
    }
}

/// Whether the program crashed, hung or flooded, as opposed to leaving of its own accord.
pub(super) fn is_breakdown(scene: &Scene<'_>, stop: Stop) -> bool {
    match stop {
        Stop::Exited(Exit::Status(status)) if status < 128 => {
            status != 0 && (scene.reports_failure || scene.text.lines.is_empty())
        }
        _ => manner(scene, stop) != Manner::Odd,
    }
}

fn manner(scene: &Scene<'_>, stop: Stop) -> Manner {
    match stop {
        Stop::LeftTheGame => Manner::Clean,
        Stop::Exited(Exit::Signal(_)) => Manner::Died,
        Stop::Exited(_) if scene.reports_failure => Manner::Died,
        Stop::Exited(Exit::Status(0)) => Manner::Clean,
        // A shell reports a signal as 128 and its number.
        Stop::Exited(Exit::Status(status)) if scene.has_news && !(129..160).contains(&status) => Manner::Odd,
        Stop::TimedOut | Stop::Flooded if scene.has_news => Manner::Stalled,
        _ => Manner::Died,
    }
}

/// A win that no words confirm needs a game that was read well, and a last move that was taken.
fn unconceded(reading: &Reading, scene: &Scene<'_>) -> Finding {
    let is_over = reading.rules().is_stuck(reading.position);
    // Stopping before our winning move is what a misère program does when we have lost.
    let is_played_out = is_over || reading.to_move == Player::Computer;
    let is_shown = reading.flow.its.is_some() || trust(reading.between) >= Some(Trust::Likely);
    let is_plausible = reading.confirms_our_move() || (scene.asked_for_move && !is_untried(reading));
    let was_taken = is_shown || scene.said != Said::Nothing || (is_plausible && !scene.may_want_confirming);
    if is_played_out && was_taken && knows_moves(reading) {
        Finding::Won(Ground::Rules)
    } else {
        Finding::Doubt(Doubt::Unconfirmed)
    }
}

/// Whether our last move is larger than any before it, or the first repeat. Other rules than ours could refuse that.
fn is_untried(reading: &Reading) -> bool {
    let moves = reading.account.game.takes();
    let Some(take) = reading.flow.ours.and_then(|take| u32::try_from(take).ok()) else { return false };
    let is_first_repeat = moves.last() == Some(&take) && !moves.windows(2).any(|pair| pair[0] == pair[1]);
    is_first_repeat || moves.iter().all(|&earlier| earlier < take)
}

/// Whether none of the program's moves rests on a bare number alone.
fn knows_moves(reading: &Reading) -> bool {
    reading.account.sure_moves == reading.account.game.moves().len()
        || reading.told() >= Some(Trust::Likely)
        || (reading.knows_pile() && reading.between.is_some())
}

/// It names a winner with the game still open.
fn early_result(reading: &Reading, scene: &Scene<'_>, named: Player) -> Finding {
    let (rules, position, mover) = (reading.rules(), reading.position, reading.to_move);
    // As misère games stop with one left, some others stop once the next player can take the rest.
    let can_finish =
        || rules.moves(position).any(|take| rules.winner(rules.after(position, take), mover.other()) == Some(mover));
    let in_theory = || {
        let table = Table::of(rules, position).ok().filter(|_| reading.knows_pile())?;
        Some(if table.wins(position) { mover } else { mover.other() })
    };
    match named {
        // A last move that is not shown is taken to be a good one, whatever is said.
        _ if could_decide(reading, Player::Computer) => Finding::Lost,
        Player::Computer if in_theory() == Some(named) => Finding::Lost,
        Player::Human if knows_moves(reading) && (could_decide(reading, named) || (mover == named && can_finish())) => {
            Finding::Won(Ground::ConcededBefore(mover))
        }
        // If its moves show only in the pile, the fault may as well be a last move that is illegal.
        _ => Fault::EndedEarly.provided(
            in_theory() == Some(named.other())
                && (mover == Player::Human || reading.account.states_moves())
                && reading.knows_its_move()
                && scene.took_as_meant(reading)
                && !scene.may_be_forfeit(reading),
        ),
    }
}

/// Whether a last move that the program did not show could have decided the game for `winner`.
fn could_decide(reading: &Reading, winner: Player) -> bool {
    reading.to_move == Player::Computer && reading.rules().could_decide(reading.position, Player::Computer, winner)
}
