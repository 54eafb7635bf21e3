//! A win that the program has not conceded rests on the given rules, so further games get a chance to veto it.

use std::sync::Arc;

use super::game::Played;
use super::prepared_program::PreparedProgram;
use super::run_context::RunContext;
use crate::error::Result;
use crate::event::Reply;
use crate::outcome::Report;
use crate::reader::advice;
use crate::reader::learn::plays_for;
use crate::theory::game::{Family, Game, Move};
use crate::theory::strategy::random_move;

const MOST_GAMES: usize = 12;

/// Plays legal games until the program has put up with our last move, and has erred under the other ending.
/// Gives the game as it is then judged. If the program errs under the given ending and never under the other, the
/// inner error is the report that says so, for `attempts` games.
pub(super) async fn confirm(
    prepared: &PreparedProgram,
    mut played: Played,
    attempts: u64,
    context: &RunContext,
) -> Result<Result<Played, Report>> {
    let (setup, mut rng) = (&prepared.spec.setup, context.limits.rng());
    let Some(won) = played.game.clone().filter(|_| !played.ending.conceded) else { return Ok(Ok(played)) };
    let (other, last) = (!setup.rules.is_misere(), played.offered.and_then(|bid| bid.as_move()));
    let (mut games, mut deadline) = (vec![won], context.deadline());
    for _ in 0..MOST_GAMES {
        let is_ending_open = plays_for(&games, &setup.rules).is_err_and(|may_play| may_play[usize::from(other)]);
        let may_go_on =
            if played.is_unproven { !context.pool.is_interrupted() } else { is_ending_open && context.has_time() };
        if !may_go_on || !deadline.allows_turn() {
            break;
        }
        context.announce(Some("checking a win that it did not concede".to_owned()));
        let game = prepared.play(prepared.timeout.into(), |table, game, telling| {
            let like_last = last.filter(|_| played.is_unproven).and_then(|last| untried_move(game, last, prepared));
            let chosen = telling.or(like_last).or_else(|| random_move(table, game.position(), &mut rng));
            chosen.filter(|_| deadline.allows_turn()).map(Reply::from)
        });
        let stopped = async {
            let (further, child) = game.await?;
            child.stop().await;
            Ok(further)
        };
        let Some(further) = context.in_slot(Box::pin(stopped)).await? else { break };
        games.extend(further.understood().cloned());
        if played.is_unproven {
            Arc::make_mut(&mut played.profile).habits = prepared.wording().habits;
            played = played.rejudged(setup);
        }
    }
    context.announce(None);
    if played.ending.conceded || plays_for(&games, &setup.rules) != Ok(Some(other)) {
        return Ok(Ok(played));
    }
    Ok(Err(Report { detail: advice::plays_other_ending(setup), ..prepared.conclude_unjudged(played, attempts)? }))
}

/// A legal move that is as large as `last`, or repeats the program's, if none has been seen yet.
fn untried_move(game: &Game, last: Move, prepared: &PreparedProgram) -> Option<Move> {
    let (habits, repeat) = (prepared.wording().habits.after(game), game.moves().last().map(|chosen| chosen.take));
    let is_untried = |take| {
        if last.take > habits.largest_take { take >= last.take } else { !habits.has_repeated && Some(take) == repeat }
    };
    game.rules().moves(game.position()).find(|chosen| is_untried(chosen.take))
}
