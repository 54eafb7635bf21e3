//! Whether a recording is the game that its header says. No reading of words comes into this, so a better reader
//! cannot break a recording.

use super::rerun::Blame;
use super::{Cast, Entry, Header, passages};
use crate::event::{Event, Exit};
use crate::outcome::Verdict;
use crate::parse::dialect::Form;
use crate::parse::words::plain;
use crate::reader::referee::{Evidence, Shows};
use crate::reader::talk::FLOOD_BYTES;
use crate::text::quote;
use crate::theory::game::{Bid, Family, Game, Player};

/// What is wrong with a recording.
pub(super) enum Defect {
    At(Blame),
    /// The transcript lacks this line, after so many of our moves.
    Missing(usize, String),
}

/// The header's game, if play began. `form` is how moves were typed, unless the header says.
pub(super) fn verify(cast: &Cast, form: &Form) -> Result<Option<Game>, Defect> {
    let header = &cast.header;
    let game = game_of(header).map_err(|problem| Defect::At((1, problem)))?;
    if let Some(game) = &game {
        check_replies(cast, game, header.form().unwrap_or(form)).map_err(Defect::At)?;
    }
    let passages = passages(&cast.events(), false);
    if let Some(evidence) = header.evidence.iter().find(|evidence| !adds_up(evidence, game.as_ref())) {
        return Err(Defect::At((1, format!("the header's moves do not lead to {}", quote(&evidence.line)))));
    }
    if let Some(evidence) = header.evidence.iter().find(|evidence| !is_shown(evidence, header, &passages)) {
        return Err(Defect::Missing(our_moves(header, evidence.after), evidence.line.clone()));
    }
    check_verdict(cast, game.as_ref())
        .map_err(|why| Defect::At((1, format!("the header says {}, but {why}", header.verdict))))?;
    Ok(game)
}

/// Drops the evidence that `verify` would not find, and each number that is drawn or spelt out.
pub(super) fn keep_checkable(header: &mut Header, passages: &[Vec<String>]) {
    let (game, mut evidence) = (game_of(header).ok().flatten(), std::mem::take(&mut header.evidence));
    for one in &mut evidence {
        one.value = one.value.filter(|&value| has_digits(&one.line, value) && header.heaps.is_none());
    }
    evidence.retain(|one| adds_up(one, game.as_ref()) && is_shown(one, header, passages));
    header.evidence = evidence;
}

fn game_of(header: &Header) -> Result<Option<Game>, String> {
    let Some((opening, first)) = header.opening().zip(header.first) else {
        return if header.moves.is_empty() { Ok(None) } else { Err("the header has moves, but no opening".to_owned()) };
    };
    let mut game = Game::from(header.rules.clone(), opening, first);
    for (number, &chosen) in (1..).zip(&header.moves) {
        game.play(chosen).map_err(|why| format!("move {number} of the header is {chosen}, and {why}"))?;
    }
    Ok(Some(game))
}

/// What was typed has to be our moves. Only a game that was not won can have other replies after them.
fn check_replies(cast: &Cast, game: &Game, form: &Form) -> Result<(), Blame> {
    let mut replies = cast.entries.iter().filter_map(|(line, entry)| match entry {
        Entry::Reply { typed, take } => Some((*line, typed, *take)),
        Entry::Event(_) => None,
    });
    for (number, turn) in (1..).zip(game.turns()).filter(|(_, turn)| turn.player == Player::Human) {
        let (line, typed, noted) = replies.next().ok_or((1, format!("move {number} of the header was never typed")))?;
        let bid = Bid::from(turn.chosen);
        let is_typed = form.fill(bid, turn.before, game.sticks()).0 == *typed;
        // The key of a menu's entry can be anything.
        if noted.is_some_and(|noted| noted != bid) || !(is_typed || (noted.is_some() && form.is_amount())) {
            return Err((line, format!("the reply is {}, but move {number} of the header is {bid}", quote(typed))));
        }
    }
    match replies.next().filter(|_| cast.header.verdict == Verdict::Won) {
        Some((line, typed, _)) => Err((line, format!("the reply {} comes after the header's last move", quote(typed)))),
        None => Ok(()),
    }
}

fn our_moves(header: &Header, moves: usize) -> usize {
    if header.rules.has_two_players() {
        return moves;
    }
    moves.saturating_add(usize::from(header.first == Some(Player::Human))) / 2
}

fn adds_up(evidence: &Evidence, game: Option<&Game>) -> bool {
    let (Some(value), Some(game)) = (evidence.value, game) else { return evidence.value.is_none() };
    let Some(moves) = game.moves().get(..evidence.after) else { return false };
    let taken = || moves.iter().map(|chosen| i64::from(chosen.take)).sum::<i64>();
    has_digits(&evidence.line, value)
        && match evidence.shows {
            Shows::Pile => value == game.sticks().cast_signed() - taken(),
            Shows::Total => value == taken(),
            Shows::Move => moves.last().is_some_and(|chosen| i64::from(chosen.take) == value),
            Shows::Verdict => false,
        }
}

fn has_digits(line: &str, value: i64) -> bool {
    line.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.parse() == Ok(value))
}

fn is_shown(evidence: &Evidence, header: &Header, passages: &[Vec<String>]) -> bool {
    // A fault may come after replies that are no moves.
    let reach = if evidence.shows == Shows::Verdict { usize::MAX } else { 1 };
    let mut lines = passages.iter().skip(our_moves(header, evidence.after)).take(reach).flatten();
    lines.any(|line| plain(line).contains(&evidence.line))
}

/// The bytes of the last turn, if the recording ends with some of them.
fn unfinished_output(cast: &Cast) -> usize {
    let mut events = cast.entries.iter().rev().map_while(|(_, entry)| match entry {
        Entry::Event(event) => Some(event),
        Entry::Reply { .. } => None,
    });
    let bytes = |event: &Event| if let Event::Output(text) = event { text.len() } else { 0 };
    events.next().map(bytes).filter(|&last| last > 0).map_or(0, |last| last + events.map(bytes).sum::<usize>())
}

/// The error says why the verdict cannot follow from the game and the way that the recording ends.
fn check_verdict(cast: &Cast, game: Option<&Game>) -> Result<(), &'static str> {
    let header = &cast.header;
    let last =
        cast.entries.last().and_then(|(_, entry)| if let Entry::Event(event) = entry { Some(event) } else { None });
    let has_junk = || cast.entries.iter().any(|(_, entry)| matches!(entry, Entry::Event(Event::Junk(_))));
    let is_illegal =
        |game: &Game| header.offered.is_none_or(|bid| game.rules().objection_to(game.position(), bid).is_some());
    let (holds, why) = match header.verdict {
        _ if last.is_none_or(|event| event.typed().is_some()) => {
            (false, "the recording ends before the program has answered")
        }
        Verdict::Won if header.rules.has_two_players() => (false, "a game for two people has nobody to beat"),
        Verdict::Lost if header.rules.has_two_players() => (true, ""),
        Verdict::Won if (1..FLOOD_BYTES).contains(&unfinished_output(cast)) => {
            (false, "it ends in the midst of output")
        }
        Verdict::Won => {
            let game = game.ok_or("play never began")?;
            let (rules, position, mover) = (game.rules(), game.position(), game.to_move());
            match rules.decided(position, mover) {
                Some(winner) => (winner == Player::Human, "by the rules the game is lost"),
                None => (rules.is_one_move_from_won(position, mover), "the game is still open"),
            }
        }
        Verdict::Lost => (game.and_then(Game::winner) != Some(Player::Human), "by the rules the game is won"),
        Verdict::Crash if last == Some(&Event::Exited(Exit::Status(0))) && header.offered.is_none() => {
            (game.is_none_or(|game| game.winner().is_none()), "the program ended in order when the game was over")
        }
        Verdict::Crash | Verdict::CannotStart => (matches!(last, Some(Event::Exited(_))), "the program did not end"),
        Verdict::Timeout => (last == Some(&Event::TimedOut), "no turn timed out"),
        Verdict::Flood => (matches!(last, Some(Event::Output(_))), "its output came to an end"),
        Verdict::AcceptsIllegal => (game.is_some_and(is_illegal), "no illegal move was offered"),
        Verdict::Fragile => (has_junk() || header.offered.is_some(), "no bad reply was typed"),
        Verdict::IllegalMove | Verdict::Misreport | Verdict::NotUnderstood => (true, ""),
        Verdict::Flawed | Verdict::Flawless => (false, "no single game ends so"),
    };
    if holds { Ok(()) } else { Err(why) }
}
