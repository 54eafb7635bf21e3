//! The starts that an audit plays from, where the pile or the starter is open and the program asks for it.
//!
//! They depend on the rules alone, so that every student gets the same.

use std::sync::Arc;

use super::prepared_program::PreparedProgram;
use super::run_context::RunContext;
use crate::error::Result;
use crate::event::Reply;
use crate::reader::learn::Learnt;
use crate::reader::talk::Setup;
use crate::theory::game::{Family, Game, Opening, Player, Position, Rules};
use crate::theory::solver::Table;

const LEAST_PILE: u64 = 20;

#[derive(Default)]
pub(super) struct Starts {
    /// Empty if there is only the program's usual one.
    pub setups: Vec<Arc<Setup>>,
    /// A sentence on each that the program did not take.
    pub untried: Vec<String>,
}

/// `learnt` is what led to the game, unless `told` said all of that.
pub(super) async fn starts(
    prepared: &PreparedProgram,
    told: &Setup,
    learnt: Option<&Learnt>,
    context: &RunContext,
) -> Result<Starts> {
    let (usual, mut starts) = (&*prepared.setup, Starts::default());
    let Some(learnt) = learnt.filter(|learnt| learnt.asked.is_some() && usual.sources.is_complete()) else {
        let preferring = |first| Arc::new(Setup { preferred_first: Some(first), ..usual.clone() });
        starts
            .setups
            .extend([Player::Human, Player::Computer].map(preferring).into_iter().filter(|_| told.first.is_none()));
        return Ok(starts);
    };
    let answering = |setup: &Setup, at: usize, answer: String| {
        let mut setup = setup.clone();
        setup.answers[at] = answer;
        setup
    };
    if let Some(at) = learnt.pile_answer.filter(|_| told.given_flags().sticks.is_none()) {
        for pile in both_piles(&usual.rules)? {
            let opening = if usual.opening.fixed().is_some() { Opening::pile(Some(pile)) } else { usual.opening };
            let setup = Arc::new(Setup { opening, ..answering(usual, at, pile.to_string()) });
            match opening_game(prepared, &setup, context).await? {
                Some(game) if game.sticks() == pile => starts.setups.push(setup),
                _ => starts.untried.push(format!("It was not seen to play from {pile} when that was asked for.")),
            }
        }
    }
    if starts.setups.len() < 2 {
        starts.setups.push(Arc::clone(&prepared.setup));
    }
    if let Some((at, answer)) = learnt.other_starter.clone().filter(|_| told.first.is_none()) {
        for setup in starts.setups.clone() {
            let other = Arc::new(answering(&setup, at, answer.clone()));
            if opening_game(prepared, &other, context).await?.is_some_and(|game| Some(game.first()) != learnt.first) {
                starts.setups.push(other);
            }
        }
    }
    Ok(starts)
}

/// The least pile of a real game that whoever starts wins, and the least that they lose.
fn both_piles(rules: &Rules) -> Result<Vec<u64>> {
    let least = LEAST_PILE.max(if rules.is_fixed() { 3 * u64::from(rules.max_take()) } else { 0 });
    let table = Table::of(rules, Position::opening(2 * least))?;
    let first_with = |wins| (least..=2 * least).find(|&pile| table.wins(Position::opening(pile)) == wins);
    Ok([true, false].into_iter().filter_map(first_with).collect())
}

/// The first exchange from `setup`, if it can be read.
async fn opening_game(prepared: &PreparedProgram, setup: &Arc<Setup>, context: &RunContext) -> Result<Option<Game>> {
    let game = Box::pin(async {
        let first_move = |_: &Table, game: &Game, _| {
            game.rules().moves(game.position()).next().filter(|_| game.moves().len() < 2).map(Reply::from)
        };
        let (played, child) = prepared.play_from(setup, prepared.timeout.into(), first_move).await?;
        child.stop().await;
        Ok(played.understood().cloned())
    });
    Ok(context.in_slot(async { context.within_budget(game).await.transpose() }).await?.flatten().flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pile_is_won_and_the_other_lost() {
        assert_eq!(both_piles(&Rules::up_to(3).unwrap().misere(true)).unwrap(), [20, 21]);
        assert_eq!(both_piles(&Rules::up_to(28).unwrap()).unwrap(), [84, 87]);
    }
}
