//! Where in a transcript a game with one pile begins: it is read from each prompt that may be the first to ask for a move.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entry::Entry;
use super::reread::{for_trial, recurs, reread};
use super::walk::{Dialogue, PromptVisit};
use crate::parse::dialect::Form;
use crate::parse::question::{GivenFlags, Topic, stated_amounts};
use crate::reader::fit::MAX_STICKS;
use crate::reader::talk::{RuleSource, Setup};
use crate::text::numbers_in;
use crate::theory::game::{Bid, Family, Opening, Player};

const MOST_ANSWERS: usize = 32;
const PILES_OF_A_KIND: usize = 8;
/// A pile that outlasts any walk.
const PLENTY: u64 = 100_000;

pub(super) fn entries(dialogue: &Dialogue, base: &Setup, flags: &GivenFlags) -> Vec<Entry> {
    let forms = match &base.form {
        None if base.dialect.form().is_amount() => {
            Form::usual().map(|form| (!form.is_amount()).then_some(form)).to_vec()
        }
        given => vec![given.clone()],
    };
    let is_open = base.sources.opening == RuleSource::Unknown;
    let (opening, mut entries) = (if is_open { Opening::DealtPile } else { base.opening }, Vec::<Entry>::new());
    for form in forms {
        for split in splits(&dialogue.visits) {
            let setup = Setup { form: form.clone(), ..for_trial(dialogue, split, base, opening) };
            let shown = read(dialogue, &setup, Vec::new());
            let is_unshown =
                is_open && recurs(dialogue, split) && !shown.as_ref().is_some_and(|entry| entry.trial.knows_pile);
            let guessed = is_unshown.then(|| {
                let ended =
                    read(dialogue, &Setup { opening: Opening::pile(Some(PLENTY)), ..setup.clone() }, Vec::new());
                let taken = ended
                    .filter(Entry::has_ended)
                    .map(|entry| entry.trial.game.takes().into_iter().map(u64::from).sum());
                read(dialogue, &setup, unshown_piles(dialogue, split, base, flags.sticks, taken))
            });
            entries.extend(guessed.flatten().or(shown));
        }
        if entries.iter().any(|entry| entry.trial.our_moves() > 2 && entry.is_strong() && entry.is_whole()) {
            break;
        }
    }
    entries
}

fn read(dialogue: &Dialogue, setup: &Setup, guesses: Vec<u64>) -> Option<Entry> {
    let split = setup.answers.len();
    let (trial, wording) = reread(dialogue, setup, guesses)?;
    let is_told = setup.opening.fixed().is_some() || (trial.shows_opening && trial.knows_pile);
    let setup =
        Setup { opening: if is_told { setup.opening } else { Opening::Fixed(trial.game.opening()) }, ..setup.clone() };
    let first = trial.game.turns().find(|turn| turn.player == Player::Human)?;
    let refused_first = || trial.refusals.iter().filter(|refusal| refusal.turn == 0);
    // At the opening nothing is banned, so what was refused there and taken later answered a question.
    let is_taken = |take| trial.game.moves().iter().any(|&other| Bid::from(other) == take);
    let was_question = trial.game.first() == Player::Human && refused_first().any(|refusal| is_taken(refusal.take));
    // A pile that is the very number typed would also be left by a move from twice as many.
    let gave_pile = !is_told && 2 * u64::from(first.chosen.take) == first.before.sticks();
    let is_move_prompt = recurs(dialogue, split)
        || (dialogue.visits[split].question.topic == Topic::Unknown
            && trial.first_is_confirmed
            && refused_first().next().is_none());
    let has_rival = trial.game.turns().any(|turn| turn.player == Player::Computer && turn.before < first.before);
    // With two players, the position has to fall by our moves alone.
    let has_rival = has_rival || (setup.rules.has_two_players() && trial.moves_on_board > 1);
    let visits = dialogue.visits[..=split].to_vec();
    (is_move_prompt && has_rival && !was_question && !gave_pile).then(|| Entry {
        stated: stated(dialogue, split),
        ceiling: if dialogue.reads_keys { 9 } else { u32::MAX },
        setup,
        visits,
        trial,
        forms: Vec::new(),
        has_clear_board: false,
        profile: Arc::new(wording),
    })
}

/// The visits that may be the first move prompt. One that has come back with several kinds of news is past that.
fn splits(visits: &[PromptVisit]) -> Vec<usize> {
    const MOST_COMPLAINTS: usize = 2;
    let may_be_first = |&split: &usize| {
        let earlier = visits[..split]
            .iter()
            .filter(|visit| visit.key == visits[split].key && visit.question.topic == Topic::Unknown);
        earlier.map(|visit| &visit.lines).collect::<BTreeSet<_>>().len() <= MOST_COMPLAINTS
    };
    let is_in_row = |split: usize| {
        let around = &visits[split.saturating_sub(1)..visits.len().min(split + 2)];
        around.windows(2).any(|pair| pair[0].is_followed_in_row_by(&pair[1]))
    };
    (0..visits.len().min(MOST_ANSWERS)).take_while(may_be_first).filter(|&split| !is_in_row(split)).collect()
}

/// Guesses at a pile that the opening does not show as one. `taken` is the sum of the moves, if the game has ended.
fn unshown_piles(dialogue: &Dialogue, split: usize, base: &Setup, wished: Option<u64>, taken: Option<u64>) -> Vec<u64> {
    let before = dialogue.visits[..=split].iter().rev().enumerate();
    let written = before.flat_map(|(back, visit)| visit.lines.iter().rev().chain((back > 0).then_some(&visit.typed)));
    let written = written.flat_map(|text| numbers_in(text).rev()).filter(|&number| number > 4).take(PILES_OF_A_KIND);
    // What is left after the first exchange, with both moves put back.
    let restored = dialogue.visits[split..].windows(2).take(2).flat_map(|pair| {
        let lines: Vec<_> = pair[1].lines.iter().map(|line| base.dialect.read(line)).collect();
        let mentions = lines.iter().flat_map(|line| line.mentions.iter().map(|mention| mention.value));
        let shown = mentions.chain(lines.iter().flat_map(|line| line.glyphs.iter().map(|&(_, count)| count)));
        let shown: Vec<_> = shown.filter_map(|number| u64::try_from(number).ok()).collect();
        let (ours, left) = (pair[0].typed.parse().unwrap_or(0_u32), shown.iter().copied().max().unwrap_or(0));
        let its = shown.into_iter().filter(move |&take| take < left);
        [0].into_iter().chain(its).map(move |take| left + take + u64::from(ours)).take(PILES_OF_A_KIND)
    });
    let mut piles = Vec::new();
    for pile in
        wished.into_iter().chain(written).chain(restored).chain(taken.into_iter().flat_map(|sum| [sum, sum + 1]))
    {
        if (5..=MAX_STICKS).contains(&pile) && !piles.contains(&pile) {
            piles.push(pile);
        }
    }
    piles
}

/// What its words say of the amounts. A limit that changes from turn to turn is none.
pub(super) fn stated(dialogue: &Dialogue, split: usize) -> Vec<Vec<u32>> {
    let read = |visit: &PromptVisit| stated_amounts(&visit.lines.iter().map(String::as_str).collect::<Vec<_>>());
    let in_play: Vec<_> = dialogue.visits[split..].iter().take(3).filter_map(|visit| read(visit).pop()).collect();
    if in_play.len() > 2 && in_play.iter().any(|stated| *stated != in_play[2]) {
        return Vec::new();
    }
    let is_limit = |visit: &&PromptVisit| visit.question.topic == Topic::Limit;
    let answered = dialogue.visits[..split].iter().filter(is_limit).filter_map(|visit| visit.typed.parse::<u16>().ok());
    let earlier = dialogue.visits[..=split].iter().rev().flat_map(|visit| read(visit).into_iter().rev());
    in_play.into_iter().rev().chain(answered.map(|max| (1..=max.into()).collect())).chain(earlier).collect()
}
