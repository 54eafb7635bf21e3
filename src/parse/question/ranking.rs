//! Orders the answers to a question of a known topic.

use super::screen::Screen;
use super::{GivenFlags, OWN_NAME, Topic};
use crate::parse::menu::Choice;
use crate::parse::range::{Span, spans, unstated};
use crate::parse::words::senses::*;
use crate::text::commas;
use crate::theory::game::Player;

const PILES: [u64; 6] = [22, 23, 21, 100, 15, 12];
const LIMITS: [u64; 4] = [3, 4, 5, 2];

/// Best first, with repeats and unsafe answers still among them.
pub(super) fn candidates(screen: &Screen, topic: Topic, flags: &GivenFlags) -> Vec<String> {
    let ask = screen.sense;
    let mut choices: Vec<_> = screen.choices.iter().filter(|choice| !choice.sense.any(QUIT)).collect();
    if topic == Topic::Level && flags.is_audit || topic == Topic::Seat && flags.first == Some(Player::Computer) {
        choices.reverse();
    }
    choices.sort_by_cached_key(|choice| -score(screen, topic, flags, choice));
    let mut answers: Vec<_> = choices.iter().map(|choice| choice.key.clone()).collect();
    // "[Y/n]" marks a default, and the program may know only small letters; "(Y/N)" may want either.
    let small: Vec<_> = answers.iter().map(|key| key.to_lowercase()).collect();
    if screen.is_yes_no && answers.iter().zip(&small).any(|(key, small)| key == small) {
        answers.splice(..0, small);
    } else {
        answers.extend(small);
    }
    if choices.len() > 1 && topic != Topic::Unknown {
        if screen.entries.is_empty() {
            let initials =
                choices.iter().filter(|choice| choice.key.is_ascii()).filter_map(|choice| choice.key.get(..1));
            answers.extend(initials.map(str::to_lowercase));
        }
        return answers;
    }

    let span = stated_span(screen, topic);
    let stated = span.as_ref().map(|span| span.values(10)).unwrap_or_default();
    let piles = || fitted(flags.sticks, &PILES, span.as_ref());
    let limits = || fitted(flags.max.map(u64::from), &LIMITS, span.as_ref());
    let keys = |usual: &[u64], reversed: bool| {
        let mut keys = if stated.is_empty() { usual.to_vec() } else { stated.clone() };
        if reversed {
            keys.extend(span.as_ref().and_then(|span| span.high));
            keys.reverse();
        }
        keys
    };
    let (numbers, words): (Vec<u64>, &[&str]) = match topic {
        // Neither name may read as that of a computer player.
        Topic::Name if flags.two_players => (Vec::new(), &["Ann", "Bob", "1"]),
        Topic::Name if screen.is_about_rival() => (Vec::new(), &["Rival", OWN_NAME, "2"]),
        Topic::Name => (Vec::new(), &[OWN_NAME, "Rival", "1"]),
        Topic::Pile if ask.any(HEAPS | VALUES) && !ask.any(COUNT) || ask.contains(SIZE | EACH) => {
            let wished = flags.heaps.map(|all| commas(all.heaps()));
            let usual = commas(&Vec::from_iter((3..).take(screen.values_wanted().unwrap_or(3))));
            answers.extend(wished.into_iter().chain([usual]).flat_map(|sizes| [sizes.replace(',', " "), sizes]));
            (Vec::new(), &["22", "5", ""])
        }
        Topic::Pile => (piles(), &["5", ""]),
        Topic::Limit if ask.any(MIN) => {
            answers.extend(limits().iter().flat_map(|max| [format!("1 {max}"), format!("1,{max}")]).take(6));
            (vec![1], &["3"])
        }
        // The most that there may be in the pile.
        Topic::Limit if ask.any(HEAP) && !ask.any(TAKE | REMOVE | TURN | EACH) => ([piles(), limits()].concat(), &[]),
        Topic::Limit => (limits(), &[]),
        Topic::Level => (
            keys(&[1, 2, 3], flags.is_audit),
            if flags.is_audit { &["hard", "h", ""] } else { &["easy", "e", "0", ""] },
        ),
        Topic::Seat => {
            (keys(&[1, 2], flags.first == Some(Player::Computer)), &["0", "y", "n", "h", "c", OWN_NAME, "computer"])
        }
        Topic::Ending => (keys(&[1, 2], flags.misere == Some(true)), &["0", "y", "n"]),
        Topic::Mode if flags.two_players => (fitted(None, &[2, 1], span.as_ref()), &["h", "human", "n", "y", ""]),
        Topic::Mode => (fitted(None, &[1, 2], span.as_ref()), &["0", "c", "computer", "y", ""]),
        Topic::Other if ask.any(DIGITS) => (fitted(None, &[21, 12345, 1], span.as_ref()), &[]),
        Topic::Other if ask.any(HEAPS) => {
            (fitted(flags.heaps.map(|all| all.heaps().len() as u64), &[3, 1, 2, 4], span.as_ref()), &[])
        }
        Topic::Other if ask.any(MIN | ROUNDS) => (fitted(None, &[1, 2, 3], span.as_ref()), &[]),
        Topic::Other if ask.any(PAUSE) => (Vec::new(), &["", "y", "1"]),
        Topic::Other | Topic::Unknown => {
            // No move's range starts this high, so it is likely a complaint about the pile.
            let is_large = span.as_ref().is_some_and(|span| span.low > Some(3));
            let numbers = if is_large { piles() } else { stated.iter().copied().take(4).collect() };
            (numbers, &["1", "2", "3", "22", "y", "n", "", OWN_NAME, "0", "yes", "no", "1 1"])
        }
    };
    if topic == Topic::Pile && ask.any(MAX) && ask.any(AND | COMMA) {
        let max = flags.max.map_or(LIMITS[0], u64::from);
        answers.extend(numbers.iter().take(2).flat_map(|pile| [format!("{pile} {max}"), format!("{pile},{max}")]));
    }
    answers.extend(numbers.iter().map(u64::to_string).chain(words.iter().map(|word| word.to_string())));
    answers.retain(|answer| {
        !screen.entries.iter().any(|entry| entry.sense.any(QUIT) && entry.key.eq_ignore_ascii_case(answer))
    });
    answers
}

/// The range in the question, or else in a complaint just before it.
fn stated_span(screen: &Screen, topic: Topic) -> Option<Span> {
    let earlier = screen.sentences.iter().rev().take(3).map(|sentence| tokens(sentence));
    let earlier = earlier.filter(|tokens| topic == Topic::Unknown || !union(tokens).any(TAKE | TURN | EACH));
    [tokens(&screen.ask)].into_iter().chain(earlier).find_map(|tokens| spans(&tokens).pop())
}

/// The given number, then the usual numbers that the span allows, then some of its own.
fn fitted(flags: Option<u64>, usual: &[u64], span: Option<&Span>) -> Vec<u64> {
    let mut numbers: Vec<_> = flags.iter().chain(usual).copied().collect();
    if let Some(span) = span {
        let nearest = usual.first().map(|&first| first.max(span.low.unwrap_or(0)).min(span.high.unwrap_or(u64::MAX)));
        numbers.extend(
            nearest.into_iter().flat_map(|n| [n, n.saturating_add(1), n.saturating_sub(1)]).chain(span.values(1)),
        );
        numbers.retain(|&number| span.allows(number));
        // The range may be about something else, so what lies outside it is still worth a late try.
        numbers.extend(flags.iter().chain(usual.first()));
    }
    numbers
}

fn score(screen: &Screen, topic: Topic, flags: &GivenFlags, choice: &Choice) -> i32 {
    let sign = |is_wanted| if is_wanted { 1 } else { -1 };
    let is_answer = screen.is_yes_no && choice.sense.any(YES | NO);
    // A yes is as good as what the question proposes.
    let tokens = unstated(&tokens(if is_answer { &screen.ask } else { &choice.label }));
    let sense = union(&tokens);
    let times = |sense| tokens.iter().filter(|token| token.sense.any(sense)).count();
    let either = |good, bad| i32::from(sense.any(good)) - i32::from(sense.any(bad));
    let level = either(EASY, HARD) * sign(!flags.is_audit);
    let our_seat = if flags.first == Some(Player::Computer) { 2 } else { 1 };
    let wants_human = flags.two_players || screen.seat() == Some(our_seat);
    let score = match topic {
        _ if sense.any(HELP | QUIT) && !sense.any(COMPUTER | LAST) => -4,
        Topic::Level => level,
        Topic::Ending => {
            // Under "How to win:", the choices need not say it again.
            let outcome = if sense.any(WIN | LOSE) {
                either(LOSE, WIN)
            } else if sense.any(LAST) {
                sign(screen.sense.any(LOSE))
            } else {
                0
            };
            outcome * sign(flags.misere == Some(true)) * sign(!sense.any(NOT))
        }
        Topic::Seat => {
            let others: Sense = screen.choices.iter().map(|other| other.sense).collect();
            // The program is the speaker, unless it calls itself the computer or the choices are all ours.
            let me_is_program = is_answer || others.any(YOU | HUMAN) && !others.any(COMPUTER);
            let program = if me_is_program { COMPUTER | ME } else { COMPUTER };
            let subject = tokens.iter().find(|token| token.sense.any(COMPUTER | HUMAN | ME | YOU));
            let is_program =
                if is_answer { sense.any(program) } else { subject.is_some_and(|token| token.sense.any(program)) };
            let is_second = sense.any(SECOND) && !(is_answer && sense.any(FIRST))
                || !is_answer && sense.any(HUMAN) && tokens.iter().any(|t| t.number == Some(2));
            let is_told = is_answer || subject.is_some() || sense.any(FIRST | SECOND | START);
            i32::from(is_told) * sign((is_program != is_second) == (flags.first == Some(Player::Computer)))
        }
        _ if times(COMPUTER) > 1 && !sense.any(HUMAN | YOU | ME) => -6,
        _ if sense.any(COMPUTER | SOLO) => (4 + level) * sign(!wants_human),
        _ if sense.any(DUO) || topic == Topic::Mode && sense.any(HUMAN) => 5 * sign(wants_human),
        _ => i32::from(is_answer || sense.any(PLAY | START)),
    };
    if is_answer && choice.sense == NO { -score } else { score }
}
