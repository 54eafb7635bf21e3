//! Where in a dialogue a game with several heaps begins. How a move is typed is left to trials.

use std::sync::Arc;

use super::entry::Entry;
use super::pile::stated;
use super::reread::{for_trial, recurs, reread};
use super::walk::{Dialogue, PromptVisit};
use crate::parse::board::{Board, boards};
use crate::parse::dialect::{Clues, Form};
use crate::parse::question::{GivenFlags, Topic};
use crate::parse::range;
use crate::reader::talk::{RuleSource, Setup};
use crate::text::numbers_in;
use crate::theory::game::{Opening, Position};

const MOST_FORMS: usize = 28;
/// The likeliest forms are tried again at the end, since one game may be misread.
const FORMS_RETRIED: usize = 3;
const MOST_QUESTIONS: usize = 32;

pub(super) fn entries(dialogue: &Dialogue, base: &Setup, flags: &GivenFlags) -> Vec<Entry> {
    let visits = &dialogue.visits;
    let may_ask_move = |&split: &usize| {
        let question = &visits[split].question;
        let is_open =
            matches!(question.topic, Topic::Unknown | Topic::Other | Topic::Pile) && !question.is_about_one_heap;
        // A program may leave at the first reply that it cannot use.
        let is_second_prompt =
            split > 0 && visits[split + 1..].iter().any(|later| later.identity() == visits[split - 1].identity());
        is_open && !is_second_prompt && (recurs(dialogue, split) || split + 2 >= visits.len())
    };
    let mut entries: Vec<Entry> = Vec::new();
    for split in (0..visits.len().min(MOST_QUESTIONS)).filter(may_ask_move) {
        let is_in_play = |entry: &Entry| recurs(dialogue, entry.answers().len()) && entry.has_clear_board;
        if entries.len() > 2 || entries.iter().any(is_in_play) {
            break;
        }
        let fixed = |heaps: Option<Position>| heaps.map(Opening::Fixed);
        let openings = match base.sources.opening {
            RuleSource::Unknown => [fixed(answered(&visits[..split])), Some(Opening::DealtHeaps), fixed(flags.heaps)],
            _ => [Some(base.opening), None, None],
        };
        entries.extend(openings.into_iter().flatten().find_map(|opening| entry(dialogue, split, base, opening)));
    }
    entries
}

fn entry(dialogue: &Dialogue, split: usize, base: &Setup, opening: Opening) -> Option<Entry> {
    let (visits, setup) = (&dialogue.visits, for_trial(dialogue, split, base, opening));
    let (trial, profile) = reread(dialogue, &setup, Vec::new())?;
    if opening.fixed().is_some_and(|wished| wished != trial.game.opening())
        && base.sources.opening == RuleSource::Unknown
    {
        return None;
    }
    let count = trial.game.opening().heaps().len();
    let shown = |visits: &[PromptVisit]| -> Vec<Board> {
        let on_page =
            |visit: &PromptVisit| boards(&visit.lines.iter().map(String::as_str).collect::<Vec<_>>(), Some(count));
        visits.iter().flat_map(on_page).filter(|board| board.likeness > 0).collect()
    };
    let (before, later) = (shown(&visits[..=split]), shown(&visits[split + 1..visits.len().min(split + 4)]));
    let best = before.iter().chain(&later).max_by_key(|board| (board.likeness, board.first_label.is_some()));
    let prompt = &visits[split];
    let first_label = best.and_then(|board| board.first_label).or_else(|| range::first_label(prompt.wording()));
    // Our first replies may have been refused.
    let asks_on = visits[split + 1..].iter().find(|next| next.wording() != prompt.wording()).is_some_and(|other| {
        visits.iter().any(|later| later.at > other.at && later.wording() == prompt.wording())
            || other.at == visits[split + 1].at
    });
    let has_two_prompts = asks_on || first_label.is_some_and(char::is_alphabetic);
    let mut forms =
        Form::for_heaps(Clues { first_label, has_two_prompts, asks_amount_first: prompt.question.asks_amount_first });
    forms.truncate(MOST_FORMS);
    forms.extend_from_within(..FORMS_RETRIED);
    let is_our_own = answered(&visits[..split]) == opening.fixed() && prompt.question.topic == Topic::Unknown;
    let has_clear_board = before.iter().any(|board| board.likeness > 1)
        || (opening.fixed().is_some() && (best.is_some() || is_our_own) && recurs(dialogue, split));
    Some(Entry {
        forms: if setup.has_form() { vec![setup.form().clone(); FORMS_RETRIED] } else { forms },
        setup,
        visits: visits[..=split].to_vec(),
        trial,
        profile: Arc::new(profile),
        stated: [stated(dialogue, split), ranges_in(prompt)].concat(),
        ceiling: if dialogue.reads_keys { 9 } else { u32::MAX },
        has_clear_board,
    })
}

/// Where a prompt gives two ranges from 1, one of them is of the amounts, whatever its words say.
fn ranges_in(prompt: &PromptVisit) -> Vec<Vec<u32>> {
    let numbers: Vec<_> = numbers_in(prompt.wording()).filter_map(|number| u16::try_from(number).ok()).collect();
    let [1, first, 1, second] = numbers[..] else { return Vec::new() };
    [first, second].map(|most| (1..=most.into()).collect()).into()
}

/// The heaps that our answers may have set.
fn answered(visits: &[PromptVisit]) -> Option<Position> {
    // Where each heap has a question of its own, any other number is their count.
    let asks_each = visits.iter().filter(|visit| visit.question.is_about_one_heap).count() > 1;
    let is_size =
        |visit: &&PromptVisit| visit.question.is_about_one_heap || (visit.question.topic == Topic::Pile && !asks_each);
    Position::of_heaps(&visits.iter().filter(is_size).flat_map(|visit| numbers_in(&visit.typed)).collect::<Vec<_>>())
}
