//! The human's seat in a trial: offer what is in doubt, and otherwise play on.

use super::ending::position_under;
use super::evidence::{OurReplies, positions};
use super::moves::Theories;
use crate::event::Reply;
use crate::parse::dialect::Form;
use crate::reader::referee::ALL_TRIED;
use crate::reader::talk::Conversation;
use crate::theory::game::{Family, Game, Move, Player, Position, Rules};
use crate::theory::solver::Table;

/// More refusals than this in one turn end the trial.
const MOST_REFUSALS: usize = 16;
/// So many exchanges bear out an opening, or a form.
const SHORT_GAME: usize = 3;

/// What a trial is for.
pub(super) enum Aim {
    /// Seeing whether moves on heaps are typed in this way.
    Form(Form),
    /// Telling the theories apart. With `insists`, one refusal is followed by another experiment.
    Moves {
        insists: bool,
    },
    /// Ending the game as well as can be by these rules.
    Ending(Rules),
    /// Ending it in some other way, by any legal moves.
    AnyEnding(Rules),
    Opening(Rules),
}

pub(crate) struct Seat {
    theories: Theories,
    pub(super) aim: Aim,
    table: Option<Table>,
    /// Amounts that the program has taken or named, which it will probably let us take.
    likely: Vec<u32>,
    /// The largest amount worth offering.
    ceiling: u32,
    rng: fastrand::Rng,
    /// The moves made when we were last asked, and what we have offered since.
    turn: (usize, Vec<Move>),
    /// The most moves of ours that a reading has had, and the replies since. Readings can trade places without end.
    progress: (usize, usize),
    /// The untried amounts that this game has offered.
    offered: Vec<u32>,
    pub(super) our_replies: OurReplies,
}

impl Seat {
    pub(super) fn new(theories: Theories, aim: Aim, likely: Vec<u32>, ceiling: u32, rng: fastrand::Rng) -> Self {
        let (turn, offered, our_replies) = ((usize::MAX, Vec::new()), Vec::new(), OurReplies::default());
        Self { theories, aim, table: None, likely, ceiling, rng, turn, progress: (0, 0), offered, our_replies }
    }

    pub fn reply(&mut self, talk: &Conversation) -> Option<Reply> {
        let game = talk.game()?;
        let (ours, listed) = (game.turns().filter(|turn| turn.player == Player::Human).count(), talk.listed_moves());
        if self.turn.0 != ours {
            self.our_replies.replies.truncate(ours);
            self.turn = (ours, Vec::new());
            self.our_replies.menus.resize(ours, Vec::new());
            self.our_replies.menus.push(listed.clone());
        }
        let has_seen_enough = match self.aim {
            Aim::Form(_) => ours >= SHORT_GAME || !self.turn.1.is_empty(),
            Aim::Opening(_) => ours >= SHORT_GAME,
            Aim::Moves { .. } | Aim::Ending(_) | Aim::AnyEnding(_) => false,
        };
        self.progress = if ours > self.progress.0 { (ours, 0) } else { (self.progress.0, self.progress.1 + 1) };
        if has_seen_enough || self.turn.1.len() > MOST_REFUSALS || self.progress.1 > 4 * MOST_REFUSALS {
            return None;
        }
        let (position, telling) = (positions(game).pop()?, talk.telling_moves());
        let is_open = |chosen: &Move| {
            let is_on_offer =
                if listed.is_empty() { chosen.take <= self.ceiling } else { listed.contains(&chosen.take) };
            is_on_offer
                && !self.turn.1.contains(chosen)
                && (telling.is_empty() || telling.contains(chosen))
                && talk.can_type(*chosen)
        };
        let open: Vec<_> = game.rules().moves(game.position()).filter(is_open).collect();
        let experiment = self.experiment(position, &open);
        let chosen = experiment.or_else(|| self.aimed_move(game, &open)).or_else(|| self.safe_move(position, &open))?;
        self.turn.1.push(chosen);
        if self.our_replies.replies.len() <= ours {
            self.our_replies.replies.push((chosen, experiment.is_some()));
        }
        Some(chosen.into())
    }

    /// A move on which the theories disagree, or of an amount that is untried.
    fn experiment(&mut self, position: Position, open: &[Move]) -> Option<Move> {
        let Aim::Moves { insists } = self.aim else { return None };
        let floor = self.turn.1.last().map_or(Some(0), |refused| insists.then_some(refused.take))?;
        let recent = position.recent();
        // Whether an amount is allowed may depend on the last moves, or on the pile.
        let is_new =
            |take| recent.contains(&take) || !self.offered.contains(&take) || self.theories.horizon().is_none();
        let is_doubtful = |&&chosen: &&Move| {
            let leaves_game = u64::from(chosen.take) + 1 < position.sticks();
            chosen.take > floor && leaves_game && is_new(chosen.take) && self.theories.doubt(position, chosen)
        };
        let has_gap = self.theories.has_gap();
        let (mut singles, range): (Vec<Move>, Vec<Move>) = open
            .iter()
            .filter(is_doubtful)
            .partition(|one| one.take <= ALL_TRIED || has_gap || recent.contains(&one.take));
        // Halving finds the end of a range.
        singles.extend(range.get(range.len() / 2));
        singles.sort_by_key(|one| one.take);
        let mut draw = || self.rng.choice(0..singles.len());
        let index = match floor {
            // A large heap is soon cut down, and its amounts out of reach.
            0 if position.has_heaps() => draw().max(draw()),
            // Small amounts are the likelier to be accepted, and leave more turns to try others in.
            0 => draw().min(draw()),
            _ => Some(0),
        };
        let chosen = *singles.get(index?)?;
        self.offered.push(chosen.take);
        Some(chosen)
    }

    fn aimed_move(&mut self, game: &Game, open: &[Move]) -> Option<Move> {
        let rules = match &self.aim {
            Aim::Ending(rules) | Aim::AnyEnding(rules) | Aim::Opening(rules) => rules,
            Aim::Form(form) => {
                let edge = (game.moves().len() < 2).then(|| form.telltale_heap(game.position())).flatten();
                return self.telltale_move(game.position(), open, edge, form.first_label());
            }
            Aim::Moves { .. } => return None,
        };
        let position = position_under(rules, game);
        if self.table.as_ref().is_none_or(|table| !table.covers(game.opening())) {
            self.table = Table::of(rules, game.opening()).ok();
        }
        let among_open =
            |moves: Vec<Move>| moves.into_iter().filter(|one| open.binary_search(one).is_ok()).collect::<Vec<_>>();
        let winning = among_open(self.table.as_ref()?.winning_moves(position));
        self.rng
            .choice(winning)
            .filter(|_| !matches!(self.aim, Aim::AnyEnding(_)))
            .or_else(|| self.rng.choice(among_open(rules.moves(position).collect())))
    }

    /// A small move whose heap, amount and remainder are three numbers, so that no other form would mean the same.
    /// It is from `heap`, if that has any.
    fn telltale_move(
        &mut self,
        position: Position,
        open: &[Move],
        heap: Option<u8>,
        first_label: Option<char>,
    ) -> Option<Move> {
        let (mut open, is_elsewhere) = (open.to_vec(), |chosen: Move| heap.is_some() && chosen.heap != heap);
        let is_refused = |chosen| self.theories.allow(position, chosen) == Some(false);
        self.rng.shuffle(&mut open);
        let drawbacks = |&&chosen: &&Move| {
            let (heap, size, take) = (
                u64::from(chosen.heap.unwrap_or(0)),
                position.size_of(chosen.heap).unwrap_or(0),
                u64::from(chosen.take),
            );
            let is_ambiguous = take == heap || take == heap + 1 || 2 * take == size;
            // Typed in either order it is the same, so it tells nothing of the order.
            let is_palindrome =
                first_label.and_then(|label| label.to_digit(10)).is_some_and(|first| take == heap + u64::from(first));
            // A heap that holds as many as its number says is named alike by either.
            let is_own_size =
                first_label.unwrap_or('1').to_digit(10).is_some_and(|first| size == heap + u64::from(first));
            (is_refused(chosen), is_elsewhere(chosen), is_own_size, is_palindrome, take > 2, is_ambiguous, take == size)
        };
        open.iter().min_by_key(drawbacks).copied()
    }

    fn safe_move(&mut self, position: Position, open: &[Move]) -> Option<Move> {
        let allowed = |&chosen: &Move| self.theories.allow(position, chosen);
        let mut sure: Vec<_> = open.iter().filter(|one| allowed(one) == Some(true)).collect();
        sure.sort_by_key(|one| one.take);
        let doubts = |one: &&Move| {
            (
                allowed(one) == Some(false),
                position.recent().contains(&one.take),
                !self.likely.contains(&one.take),
                one.take,
            )
        };
        // A longer game has more turns in which to tell theories apart, or to meet a limit that moves.
        let draws = if self.theories.need_positions() { 3 } else { 1 };
        let index = (0..draws).filter_map(|_| self.rng.choice(0..sure.len())).min();
        index.map(|index| sure[index]).or_else(|| open.iter().min_by_key(doubts)).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::dialect::for_tests;
    use crate::reader::learn::evidence::{Evidence, Offer, Response};
    use crate::reader::talk::{RuleSource, RuleSources, Setup};
    use crate::theory::game::{Amounts, Opening};

    #[test]
    fn a_form_is_tried_with_a_move_that_tells_the_heap_from_the_amount() {
        let (rules, opening) = (Rules::of(Amounts::Any), Position::of_heaps(&[3, 3]).unwrap());
        let told = Setup::new(rules.clone(), Opening::Fixed(opening), for_tests());
        let (game, open) = (Game::from(rules.clone(), opening, Player::Human), Vec::from_iter(rules.moves(opening)));
        for seed in 0..20 {
            let (theories, aim) =
                (Theories::fit(&Evidence::default(), &told, true), Aim::Form("{heap} {take}".parse().unwrap()));
            let mut seat = Seat::new(theories, aim, Vec::new(), u32::MAX, fastrand::Rng::with_seed(seed));
            assert_eq!(seat.aimed_move(&game, &open), Some(Move { heap: Some(1), take: 1 }));
        }
    }

    #[test]
    fn a_limit_that_is_still_to_be_met_is_sought_in_long_games() {
        let (rules, opening) = (Rules::of(Amounts::Any), Position::opening(30));
        let sources = RuleSources { amounts: RuleSource::Unknown, bans: RuleSource::Unknown, ..RuleSources::default() };
        let told = Setup { sources, ..Setup::new(rules.clone(), Opening::Fixed(opening), for_tests()) };
        let offer = |position, take, response| Offer { position, chosen: Move { heap: None, take }, response };
        let after_one = opening.after_any(Move { heap: None, take: 1 });
        // Only Fibonacci fits these, and neither is at its limit.
        let offers = vec![offer(opening, 20, Response::Accepted), offer(after_one, 20, Response::Refused)];
        let theories = Theories::fit(&Evidence { offers, ..Evidence::default() }, &told, false);
        assert_eq!(theories.count(), 1);
        let (aim, open) = (Aim::Moves { insists: false }, Vec::from_iter(rules.moves(opening)));
        let mut seat = Seat::new(theories, aim, Vec::new(), u32::MAX, fastrand::Rng::with_seed(1));
        // From a third of the pile on, the program can take all the rest.
        let long = (0..100).filter(|_| seat.safe_move(opening, &open).unwrap().take < 10).count();
        assert!(long > 50, "{long} of 100 first moves leave a game to play");
    }
}
