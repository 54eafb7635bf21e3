//! What trials have shown, apart from any theory of it.

use super::trial::{Trial, TrialEnd};
use crate::parse::dialect::Said;
use crate::reader::referee::ALL_TRIED;
use crate::theory::game::{Bid, Family, Game, Move, Player, Position, Rules};

/// What came of an amount that we offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Response {
    Accepted,
    /// It asked again, or left the amount off its menu.
    Refused,
    /// It quit, crashed or took another amount. That may also be chance, so once proves nothing.
    Spoilt,
    /// It spoke of a winner at once. That is a forfeit, unless it took all the rest.
    Ended,
}

/// Its positions remember as many moves as any rule can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Offer {
    pub position: Position,
    pub chosen: Move,
    pub response: Response,
}

#[derive(Clone, Debug)]
pub(super) struct End {
    pub game: Game,
    pub said: Said,
    pub closing: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    pub offers: Vec<Offer>,
    pub games: Vec<Game>,
    pub ends: Vec<End>,
    /// The opening and the starter of each game that showed them well.
    pub openings: Vec<(Position, Player)>,
}

/// What the seat did in a trial.
#[derive(Clone, Debug, Default)]
pub(super) struct OurReplies {
    /// For each of our turns, our first reply, and whether it was an experiment. What goes wrong in the turn is put down to it.
    pub replies: Vec<(Move, bool)>,
    /// For each of our turns, the amounts on the program's menu.
    pub menus: Vec<Vec<u32>>,
}

impl Evidence {
    pub fn enter(&mut self, trial: &Trial, our_replies: &OurReplies) {
        let mut game = trial.game.clone();
        let is_silent =
            matches!(trial.end, TrialEnd::Spoilt | TrialEnd::Over { said: Said::Nothing | Said::Hint(..), .. });
        let mut is_spoilt = trial.end == TrialEnd::Spoilt;
        if let TrialEnd::Over { said, is_confirmed } = trial.end {
            if is_confirmed || our_replies.replies.last().is_none_or(|(_, is_experiment)| !is_experiment) {
                self.ends.push(End { game: game.clone(), said, closing: trial.closing.clone() });
            }
            if !is_confirmed
                && let Some(ours) =
                    game.turns().collect::<Vec<_>>().iter().rposition(|turn| turn.player == Player::Human)
            {
                game.truncate(ours);
                is_spoilt = true;
            }
        }
        if trial.has_read_opening() {
            self.openings.push((game.opening(), game.first()));
        }
        let positions = positions(&game);
        let ours = game.turns().zip(&positions).filter(|(turn, _)| turn.player == Player::Human);
        for (index, (turn, &position)) in ours.enumerate() {
            let refusals = trial.refusals.iter().filter(|refusal| refusal.turn == index);
            let refused: Vec<_> = refusals.filter_map(|refusal| Bid::as_move(refusal.take)).collect();
            let menu = our_replies.menus.get(index).filter(|menu| !menu.is_empty());
            let unlisted = menu.into_iter().flat_map(|menu| {
                let most = menu.iter().fold(ALL_TRIED, |most, take| most.max(take.saturating_mul(3)));
                (1..=most).filter(|take| !menu.contains(take)).map(Move::from)
            });
            // Some programs check only the first reply.
            let accepted = refused.is_empty().then_some((turn.chosen, Response::Accepted));
            for (chosen, response) in
                refused.into_iter().chain(unlisted).map(|take| (take, Response::Refused)).chain(accepted)
            {
                self.offer(Offer { position, chosen, response });
            }
        }
        let spoiler = our_replies.replies.get(game.turns().filter(|turn| turn.player == Player::Human).count());
        self.games.push(game);
        // Near the end, a game may stop on a last move that the program does not show.
        let is_early = |left: Position| {
            left.sticks() > left.largest().min(self.its_largest().into()) + 1
                || (left.sticks() > 1 && is_silent && spoiler.is_some_and(|&(_, is_experiment)| is_experiment))
        };
        if let Some((&(chosen, _), &position)) = spoiler.zip(positions.last()).filter(|_| is_spoilt)
            && is_early(position.after_any(chosen))
        {
            let has_result = matches!(trial.end, TrialEnd::Over { said, .. } if said != Said::Nothing);
            self.offer(Offer {
                position,
                chosen,
                response: if has_result { Response::Ended } else { Response::Spoilt },
            });
        }
    }

    fn offer(&mut self, offer: Offer) {
        // Many a misère program will not have the last one taken, which changes no result.
        let is_whole_pile = u64::from(offer.chosen.take) >= offer.position.sticks();
        let counts_again = matches!(offer.response, Response::Spoilt | Response::Ended);
        if !is_whole_pile && (counts_again || !self.offers.contains(&offer)) {
            self.offers.push(offer);
        }
    }

    /// The offers that bear on which amounts are legal.
    pub fn telling_offers(&self) -> impl Iterator<Item = &Offer> {
        let tells = |&(index, offer): &(usize, &Offer)| {
            !self.may_be_fair_end(offer) || !(self.leaves_a_move(offer) || self.offers[..index].contains(offer))
        };
        self.offers.iter().enumerate().filter(tells).map(|(_, offer)| offer)
    }

    /// Whether the program may have taken all that the offer left. Only another position can then tell.
    pub fn may_be_fair_end(&self, offer: &Offer) -> bool {
        offer.response == Response::Ended
            && (self.accepted().any(|take| take > offer.chosen.take) || self.leaves_a_move(offer))
    }

    /// Whether the offer left an amount that either side has been seen to take.
    fn leaves_a_move(&self, offer: &Offer) -> bool {
        let mut taken = self.accepted().chain(self.its_moves(u32::MAX).map(|(_, chosen)| chosen.take));
        taken.any(|take| u64::from(take) == offer.position.after_any(offer.chosen).sticks())
    }

    fn accepted(&self) -> impl Iterator<Item = u32> + '_ {
        self.offers.iter().filter(|offer| offer.response == Response::Accepted).map(|offer| offer.chosen.take)
    }

    /// The program's own moves, in games up to where we took more than `limit`.
    pub fn its_moves(&self, limit: u32) -> impl Iterator<Item = (Position, Move)> + '_ {
        self.games.iter().flat_map(move |game| {
            let turns = game.turns().zip(positions(game));
            let fair = turns.take_while(move |(turn, _)| turn.player == Player::Computer || turn.chosen.take <= limit);
            fair.filter(|(turn, _)| turn.player == Player::Computer).map(|(turn, position)| (position, turn.chosen))
        })
    }

    /// Whether every game was read to begin with a move of the program's that `rules` forbid.
    pub fn always_opens_against(&self, rules: &Rules) -> bool {
        let mut first_turns = self.games.iter().filter_map(|game| game.turns().next());
        first_turns.all(|turn| turn.player == Player::Computer && rules.objection(turn.before, turn.chosen).is_some())
    }

    pub fn its_largest(&self) -> u32 {
        self.its_moves(u32::MAX).map(|(_, chosen)| chosen.take).max().unwrap_or(0)
    }

    /// The largest amount that can usually be offered with a game left to play after it.
    pub fn room(&self) -> u32 {
        let first = |game: &Game| game.turns().find(|turn| turn.player == Player::Human).map(|turn| turn.before);
        let mut met: Vec<_> = self.games.iter().filter_map(first).collect();
        met.sort_unstable();
        let room = match met.get(met.len() / 2) {
            Some(usual) if !usual.has_heaps() => usual.sticks().saturating_sub(2),
            _ => met.iter().map(|position| position.largest()).max().unwrap_or(0),
        };
        u32::try_from(room).unwrap_or(u32::MAX)
    }

    /// Whether most games that were long enough have borne out their opening. One may do so by chance.
    pub fn shows_openings(&self) -> bool {
        3 * self.openings.len() >= self.games.iter().filter(|game| game.moves().len() > 3).count().max(1)
    }

    /// The opening with the most in it.
    pub fn largest_opening(&self) -> Position {
        self.games.iter().map(Game::opening).max().unwrap_or(Position::opening(0))
    }
}

/// The position before each move, and the one that the game has reached.
pub(super) fn positions(game: &Game) -> Vec<Position> {
    let mut all = vec![game.opening()];
    game.moves().iter().for_each(|&take| all.extend(all.last().map(|last| last.after_any(take))));
    all
}
