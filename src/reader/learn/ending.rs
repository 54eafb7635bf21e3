//! Whether the last mover wins or loses, by how games have ended.

use std::collections::BTreeSet;

use super::WhyUnknown;
use super::evidence::{End, Evidence, positions};
use crate::parse::dialect::Said;
use crate::theory::game::{Family, Game, Move, Player, Position, Rules};
use crate::theory::solver::Table;

/// So many moves that could have gone wrong show that a program plays for one ending.
const TELLING_MOVES: usize = 10;

/// An ending whose last move was not read is set aside if it goes against so many others.
const OUTVOTED: usize = 6;

/// Fewer different games than this may agree by chance, if something other than the last move decides them.
const ENOUGH_GAMES: usize = 6;

/// The endings so far, as votes for misère (`true`) or normal play, each with the winner that was named.
#[derive(Debug, Default)]
pub(super) struct Endings {
    sure: BTreeSet<(bool, bool)>,
    hinted: BTreeSet<(bool, bool)>,
    /// The games that ended where the rules can end one, and those that did not.
    proper: usize,
    premature: usize,
    /// The different games that ended fairly.
    votes: BTreeSet<Vec<Move>>,
}

impl Endings {
    pub fn read(evidence: &Evidence, rules: &Rules) -> Self {
        let (mut this, mut sure) = (Self::default(), Vec::new());
        let is_read_surely =
            |closing| evidence.ends.iter().any(|end| end.closing == closing && matches!(end.said, Said::Winner(..)));
        for End { game, said, closing } in &evidence.ends {
            let position = position_under(rules, game);
            let fits = |misere, winner| can_end(&rules.clone().misere(misere), position, game.to_move(), winner);
            if ![false, true].into_iter().any(|misere| fits(misere, Player::Human)) {
                this.premature += 1;
                continue;
            }
            this.proper += 1;
            // What a program says after it has taken more than it may is no word on its rules.
            let last = game.turns().zip(positions(game)).last().filter(|(turn, _)| turn.player == Player::Computer);
            if last.is_some_and(|(turn, before)| before.sticks() > 1 && rules.objection(before, turn.chosen).is_some())
            {
                continue;
            }
            this.votes.insert(game.moves().to_vec());
            let vote = |winner| {
                (fits(true, winner) != fits(false, winner)).then(|| (fits(true, winner), winner == Player::Human))
            };
            match *said {
                Said::Winner(winner, _) => {
                    let has_emptied = game.to_move() == Player::Computer && game.takes().last() > Some(&1);
                    sure.extend(vote(winner).map(|vote| (vote, rules.is_stuck(position), has_emptied)));
                }
                // A short game may leave it open whose name that is.
                Said::Hint(winner, _) if !is_read_surely(closing.as_str()) => this.hinted.extend(vote(winner)),
                Said::Hint(..) | Said::Nothing | Said::Ambiguous(_) => {}
            }
        }
        let times = |misere| sure.iter().filter(|((other, _), ..)| *other == misere).count();
        // A program that praises whoever wins would always name the human.
        let names_both = sure.iter().any(|&((_, is_human), ..)| !is_human);
        let is_outvoted = |misere: bool| names_both && times(!misere) >= OUTVOTED * times(misere);
        // Nobody takes several and loses of their own will, so many a misère program never allowed for that.
        let is_misere = [false, true].into_iter().all(|human| sure.iter().any(|&(vote, ..)| vote == (true, human)));
        let kept = sure.iter().filter(|&&((misere, _), is_played_out, has_emptied)| {
            if is_played_out { misere || !(is_misere && has_emptied) } else { !is_outvoted(misere) }
        });
        this.sure = kept.map(|&(vote, ..)| vote).collect();
        this
    }

    pub fn are_proper(&self) -> bool {
        self.proper > 0 && self.proper >= self.premature
    }

    pub fn are_few(&self) -> bool {
        self.votes.len() < ENOUGH_GAMES
    }

    /// Whether far more games ended where they should than did not, `mispredicted` ones included.
    pub fn outnumber(&self, mispredicted: usize) -> bool {
        self.proper >= 3 * (self.premature + mispredicted)
    }

    /// Whether it has named each side under one ending, so that more games could add nothing.
    pub fn are_complete(&self) -> bool {
        let has_our_win = |misere| self.sure.contains(&(misere, true)) || self.hinted.contains(&(misere, true));
        [false, true].into_iter().any(|misere| self.sure.contains(&(misere, false)) && has_our_win(misere))
    }

    /// The lines that hint at our win and come only with it, if the program says plainly when we lose by `rules`, or
    /// plays perfectly by them alone.
    pub fn concessions(&self, evidence: &Evidence, rules: &Rules) -> Vec<String> {
        let winner = |end: &End| rules.decided(position_under(rules, &end.game), end.game.to_move());
        let is_ours =
            |closing| evidence.ends.iter().all(|end| end.closing != closing || winner(end) != Some(Player::Computer));
        let hints = evidence.ends.iter().filter(|end| matches!(end.said, Said::Hint(Player::Human, _)));
        let proven = hints.filter(|end| winner(end) == Some(Player::Human) && is_ours(end.closing.as_str()));
        let is_plain = self.sure.iter().eq([&(rules.is_misere(), false)]);
        let is_confirmed = is_plain || plays_for(&evidence.games, rules) == Ok(Some(rules.is_misere()));
        proven.filter(|_| is_confirmed).map(|end| end.closing.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `wished` is what the user said, which counts as a hint.
    pub fn misere(&self, evidence: &Evidence, rules: &Rules, wished: Option<bool>) -> Result<bool, WhyUnknown> {
        if !self.are_proper() {
            return Err(WhyUnknown::Unfinished);
        }
        let votes = || self.sure.union(&self.hinted);
        let played = plays_for(&evidence.games, rules).ok().flatten();
        let Some(&(misere, _)) = self.sure.first().or(self.hinted.first()) else {
            return Err(WhyUnknown::Unread(played));
        };
        let is_denied = |votes: &BTreeSet<(bool, bool)>| votes.iter().any(|&(other, _)| other != misere);
        // A program that congratulates whoever wins would seem to lose every game.
        let only_concedes = votes().all(|&(_, human)| human) && played == Some(!misere);
        if is_denied(&self.sure) || only_concedes {
            return Err(if self.sure.is_empty() { WhyUnknown::Unread(played) } else { WhyUnknown::Contradictory });
        }
        // A hint may be misread, so it can leave the ending open, but cannot show the program to be wrong.
        if is_denied(&self.hinted) && self.sure.len() < 2 {
            return Err(WhyUnknown::Unread(played));
        }
        // Polite words may be said to either side, so they need its play or the user to agree.
        let is_mirrored = self.hinted.len() > 1 && played != Some(!misere) && are_mirrored(&evidence.ends);
        if !self.sure.is_empty() || is_mirrored || played.or(wished) == Some(misere) {
            Ok(misere)
        } else {
            Err(WhyUnknown::Unread(played))
        }
    }
}

/// Whether the hints for the two sides are one sentence with other names or scores in it.
fn are_mirrored(ends: &[End]) -> bool {
    let words = |side| {
        let end = ends.iter().find(|end| matches!(end.said, Said::Hint(winner, _) if winner == side));
        let words = end.into_iter().flat_map(|end| end.closing.split(|c: char| !c.is_alphanumeric()));
        words.filter(|word| !word.is_empty()).collect::<BTreeSet<_>>()
    };
    let (ours, its) = (words(Player::Human), words(Player::Computer));
    2 * ours.intersection(&its).count() >= ours.len().min(its.len()).max(1)
}

/// Where the game stands. A move that broke the rules has changed the pile all the same.
pub(super) fn position_under(rules: &Rules, game: &Game) -> Position {
    game.moves().iter().fold(game.opening(), |position, &chosen| rules.after(position, chosen))
}

/// Whether a program may stop here and name `winner`. It may leave its own last move unshown.
fn can_end(rules: &Rules, position: Position, mover: Player, winner: Player) -> bool {
    match rules.decided(position, mover) {
        Some(decided) => decided == winner,
        None if mover == Player::Computer => rules.could_decide(position, mover, winner),
        None => winner == mover && rules.is_one_move_from_won(position, mover),
    }
}

/// Its last words in a game that the human ended, and in one that it did.
pub(super) fn closings(evidence: &Evidence, rules: &Rules) -> [Option<String>; 2] {
    let normal = rules.clone().misere(false);
    let last_mover = |end: &End| normal.decided(position_under(rules, &end.game), end.game.to_move());
    [Player::Human, Player::Computer]
        .map(|mover| evidence.ends.iter().rfind(|end| last_mover(end) == Some(mover)).map(|end| end.closing.clone()))
}

/// Whether the program plays perfectly for misère (`true`) or for normal play, and errs under the other. The error says
/// for each, normal play first, whether more games could still show that it plays for it.
pub(crate) fn plays_for(games: &[Game], rules: &Rules) -> Result<Option<bool>, [bool; 2]> {
    let largest = games.iter().map(Game::opening).max().unwrap_or(Position::opening(0));
    let [normal, misere] = [false, true].map(|misere| {
        let rules = rules.clone().misere(misere);
        let table = Table::of(&rules, largest).ok()?;
        let fair = games.iter().filter(|game| {
            game.moves().iter().try_fold(game.opening(), |at, &chosen| rules.try_move(at, chosen)).is_ok()
        });
        let turns =
            fair.flat_map(|game| game.turns().zip(positions(game))).filter(|(turn, _)| turn.player == Player::Computer);
        let moves = turns.map(|(turn, position)| (rules.forgetful(position), turn.chosen));
        let mut could_err =
            moves.filter(|&(at, _)| table.wins(at) && rules.moves(at).any(|take| table.wins(rules.after(at, take))));
        could_err.try_fold(0, |kept, (at, take)| (!table.wins(rules.after(at, take))).then_some(kept + 1))
    });
    match (normal, misere) {
        (Some(TELLING_MOVES..), None) => Ok(Some(false)),
        (None, Some(TELLING_MOVES..)) => Ok(Some(true)),
        (None, None) => Ok(None),
        _ => Err([normal.is_some(), misere.is_some()]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(takes: &[u32], said: Said) -> End {
        let mut game = Game::from(Rules::up_to(3).unwrap(), Position::opening(4), Player::Human);
        takes.iter().for_each(|&take| game.play(take.into()).unwrap());
        End { game, said, closing: format!("{said:?}") }
    }

    #[test]
    fn a_win_for_each_side_under_different_endings_needs_more_games() {
        let are_complete = |takes| {
            let ends =
                vec![end(&[1, 2], Said::Winner(Player::Computer, 0)), end(takes, Said::Winner(Player::Human, 0))];
            Endings::read(&Evidence { ends, ..Evidence::default() }, &Rules::up_to(3).unwrap()).are_complete()
        };
        assert!(!are_complete(&[1, 1, 2]));
        assert!(are_complete(&[3]));
    }

    #[test]
    fn only_plain_words_can_show_that_the_winner_does_not_follow() {
        let rules = Rules::up_to(3).unwrap();
        let misere = |other| {
            let ends = vec![end(&[1, 1, 2], Said::Winner(Player::Computer, 0)), end(&[1, 3], other)];
            let evidence = Evidence { ends, ..Evidence::default() };
            Endings::read(&evidence, &rules).misere(&evidence, &rules, None)
        };
        assert_eq!(misere(Said::Winner(Player::Computer, 0)), Err(WhyUnknown::Contradictory));
        assert_eq!(misere(Said::Hint(Player::Computer, 0)), Err(WhyUnknown::Unread(None)));
    }
}
