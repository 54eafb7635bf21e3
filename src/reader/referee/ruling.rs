//! From the verdict on each reading that is left to one ruling, with its evidence.

use rustc_hash::FxHashSet;

use super::case::Case;
use super::finding::{Doubt, Evidence, Fault, Finding, Ground, Note, Ruling, Shows};
use super::offer::reaction;
use super::table::judge;
use crate::event::Exit;
use crate::parse::dialect::{Key, Line, Said, Subject};
use crate::reader::fit::{Exchange, Reading, Testimony, Witness, Wording, is_likely};
use crate::reader::talk::{Facts, RuleSource, Setup, Stop, TurnSummary, TypedRoll};
use crate::text::quote;
use crate::theory::game::{Game, IllegalMove, Player};

/// Learning offers every amount up to this. Above it, amounts with no gap so far are taken to be a range.
pub(crate) const ALL_TRIED: u32 = 10;

/// An opening with more different lines than this is no set of instructions.
const PROGRESS_LINES: usize = 200;

pub(super) fn rule(setup: &Setup, earlier: &Wording, facts: &Facts) -> Ruling {
    let (summary, near) = (&facts.summary, facts.fit.near());
    let cases: Vec<_> = near.iter().filter_map(|reading| Case::new(setup, earlier, reading, summary)).collect();
    let (finding, has_begun) = match (summary.obstacle, summary.stop) {
        (Some(obstacle), _) => (Finding::Doubt(Doubt::Obstacle(obstacle)), summary.reply.is_some()),
        (_, Some(stop)) if summary.reply.is_none() && !has_opened(&cases) => {
            (before_play(setup, earlier, summary, &cases, stop), false)
        }
        _ => (agreed(&cases, near), true),
    };
    let finding = match downgraded(finding, setup, summary, near) {
        Finding::Fault(fault) if summary.bad_reply.is_some() && !summary.is_offer => Finding::Unsound(fault),
        // A game that is hard to follow after a bad reply shows nothing more than that reply did.
        _ if summary.bad_reply.is_some() && !summary.is_offer => Finding::Tolerated,
        finding => finding,
    };
    let mut reactions = near.iter().map(|reading| {
        let (ago, turn) = reading.exchanges().enumerate().find(|(_, turn)| turn.context().is_offer)?;
        reaction(&turn, ago == 0, summary)
    });
    let reaction = reactions.next().flatten().filter(|&first| reactions.all(|other| other == Some(first)));
    let games = cases.iter().zip(near).map(|(case, reading)| moves_made(setup, case, reading, finding));
    let is_misread = matches!(finding, Finding::Doubt(Doubt::OtherPile(_)) | Finding::Fault(Fault::WrongStarter(_)))
        || (summary.reply.is_none() && finding.is_unsure());
    let game = games.map(Some).reduce(common_start).flatten().filter(|_| has_begun && !is_misread);

    let culprits = cases.iter().map(|case| culprit(case, finding));
    let (culprit, all_moves) = (culprits.clone().next(), culprits.map(|turn| turn.turn_moves).collect());
    let lines = telling_lines(setup, summary, culprit.filter(|_| has_begun), finding);
    let quotes: Vec<_> = lines.iter().map(|line| quote(line)).collect();
    let words = if quotes.is_empty() { summary.text.quote_end() } else { quotes.join(", then ") };
    let mut evidence = game.as_ref().zip(near.first()).map(|(game, best)| evidence(game, best)).unwrap_or_default();
    let after = game.as_ref().map_or(0, |game| game.moves().len());
    evidence.extend(lines.iter().map(|line| Evidence {
        after,
        shows: Shows::Verdict,
        value: None,
        line: line.trim().to_owned(),
    }));
    let shapes = summary.text.lines.iter().filter(|line| line.has_words()).map(|line| line.shape).collect();
    Ruling {
        finding,
        words,
        shapes,
        all_moves,
        game,
        evidence,
        ignored: facts.ignored.clone(),
        notes: notes(facts, finding),
        bad_reply: summary.bad_reply.clone(),
        reaction,
        names_winner: summary.names_winner(),
        sources: setup.sources,
        shows_pile: !cases.is_empty() && cases.iter().all(Case::knows_pile),
        shows_our_move: near.first().is_some_and(|best| best.exchanges().any(|turn| turn.shows_ours())),
    }
}

/// A verdict has to hold under every reading that is left, and a result needs one whole game.
fn agreed(cases: &[Case<'_>], near: &[Reading]) -> Finding {
    let findings: Vec<_> = cases.iter().map(judge).collect();
    let (Some(&first), Some(best)) = (findings.first(), near.first()) else { return Finding::Doubt(Doubt::NoPile) };
    // A forced last move may be left out.
    let is_same_game = |other: &Reading| {
        other.all_moves().skip(1).eq(best.all_moves().skip(1))
            && other.opening == best.opening
            && other.turn_moves().ours == best.turn_moves().ours
    };
    let is_agreed = findings.iter().all(|other| other.verdict() == first.verdict());
    let other_pile = findings.iter().find(|other| matches!(other, Finding::Doubt(Doubt::OtherPile(_))));
    match first {
        Finding::Won(_) | Finding::Lost if is_agreed && near.iter().all(is_same_game) => first,
        Finding::Tolerated | Finding::Asks if cases[0].summary.is_offer => Finding::Tolerated,
        Finding::Fault(Fault::Accepted(_)) if !is_agreed => Finding::Tolerated,
        Finding::Fault(_) | Finding::Unfinished if is_agreed => first,
        Finding::Fault(fault) => Finding::Suspicion(fault),
        Finding::Suspicion(_) | Finding::Doubt(_) => first,
        _ => other_pile.copied().unwrap_or(Finding::Doubt(Doubt::Differ)),
    }
}

/// Whether a program that stopped before our first reply has shown a game, and a move in it.
fn has_opened(cases: &[Case<'_>]) -> bool {
    !cases.is_empty() && cases.iter().all(|case| is_likely(case.last.stated) && case.knows_pile())
}

fn before_play(setup: &Setup, earlier: &Wording, summary: &TurnSummary, cases: &[Case<'_>], stop: Stop) -> Finding {
    // Our answer may be what broke it, unless the same answers have led to a game before.
    let is_blameless = !summary.has_answered || earlier.has_prompts();
    let complains = summary.text.lines.iter().any(|line| setup.dialect.matches(Key::CannotStart, line));
    let claims_win = matches!(summary.said, Said::Winner(Player::Computer, _) | Said::Hint(Player::Computer, _));
    let has_failed = summary.failure.is_some() || cases.iter().any(Case::knows_pile);
    match stop {
        // It may have dealt itself a pile that it could take at once.
        Stop::Exited(Exit::Status(0)) if claims_win && earlier.has_prompts() && setup.opening.fixed().is_none() => {
            Finding::Lost
        }
        Stop::Exited(Exit::Status(status @ 1..)) if complains && !summary.has_answered => {
            Finding::Fault(Fault::CannotStart(status))
        }
        Stop::Exited(exit @ Exit::Status(_)) if !(is_blameless && has_failed) => {
            Finding::Doubt(Doubt::NeverBegan(exit))
        }
        // A program that reports its progress may only need longer to get ready.
        Stop::TimedOut
            if FxHashSet::from_iter(summary.text.lines.iter().map(|line| &line.text)).len() > PROGRESS_LINES =>
        {
            Finding::Suspicion(Fault::Stopped(stop))
        }
        _ => Fault::Stopped(stop).provided(is_blameless),
    }
}

/// What is left of a finding, since a clash with rules that we worked out may be our own error.
fn downgraded(finding: Finding, setup: &Setup, summary: &TurnSummary, near: &[Reading]) -> Finding {
    let (sources, tried) = (setup.sources, i64::from(ALL_TRIED.max(setup.rules.max_take() + 1)));
    let moves = sources.amounts.max(sources.bans);
    let is_untried = near.iter().any(|reading| reading.turn_moves().its.is_some_and(|bid| bid.take > tried));
    let is_about_result = |fault| matches!(fault, Fault::WrongWinner(_) | Fault::EndedEarly);
    let unknown = Finding::Doubt(Doubt::RulesUnknown);
    match finding {
        Finding::Fault(fault) | Finding::Suspicion(fault) if is_about_result(fault) && !sources.is_complete() => {
            unknown
        }
        Finding::Doubt(Doubt::Disputed | Doubt::Unproven) if !sources.is_complete() => unknown,
        Finding::Fault(Fault::CannotStart(_)) | Finding::Doubt(Doubt::Obstacle(_) | Doubt::NeverBegan(_)) => finding,
        Finding::Fault(Fault::Stopped(_)) if summary.reply.is_none() && !summary.has_answered => finding,
        Finding::Fault(Fault::Stopped(_)) if near.iter().all(has_taken_only_one) => finding,
        Finding::Won(Ground::Rules) | Finding::Doubt(Doubt::Unproven)
            if sources.is_complete() && sources.ending != RuleSource::Given =>
        {
            Finding::Doubt(Doubt::Unconceded)
        }
        _ if !sources.knows_moves() && summary.reply.is_some() => unknown,
        Finding::Suspicion(Fault::IllegalMove(_)) if !sources.knows_moves() => unknown,
        Finding::Doubt(_) | Finding::Suspicion(_) => finding,
        _ if !sources.knows_moves() => unknown,
        Finding::Fault(fault) => fault.provided(match fault {
            Fault::IllegalMove(IllegalMove::Amount) => {
                sources.amounts <= if is_untried { RuleSource::Given } else { RuleSource::Learnt }
            }
            Fault::RefusedMove => moves == RuleSource::Given && !setup.is_form_learnt,
            Fault::SeveralHeaps => moves == RuleSource::Given,
            Fault::SkippedTurn => moves <= RuleSource::Learnt,
            Fault::WrongWinner(_) | Fault::EndedEarly | Fault::AsksWithNoMoveLeft => {
                moves.max(sources.ending) == RuleSource::Given
            }
            _ => true,
        }),
        _ if !sources.is_complete() => unknown,
        _ => finding,
    }
}

/// Whether all that we did was to take 1 from plenty, and the program showed that. No rules excuse a breakdown there.
fn has_taken_only_one(reading: &Reading) -> bool {
    let is_least =
        |turn: Exchange<'_>| turn.turn_moves.ours.is_some_and(|bid| bid.take == 1) && is_likely(turn.between);
    reading.all_moves().count() == 2
        && reading.turn_moves().now() > ALL_TRIED.into()
        && reading.exchanges().next().is_some_and(is_least)
}

/// The turn that a finding is about.
fn culprit<'a>(case: &Case<'a>, finding: Finding) -> Exchange<'a> {
    let is_discord = matches!(finding, Finding::Suspicion(Fault::Discord(_)));
    case.contradicted().filter(|_| is_discord).or_else(|| case.culprit()).unwrap_or(case.last)
}

/// The moves that were surely made under one reading.
fn moves_made(setup: &Setup, case: &Case<'_>, reading: &Reading, finding: Finding) -> Game {
    let (mut game, mut shown) = (Game::from(setup.rules.clone(), reading.opening, reading.first), 0);
    let (turns, culprit) = (reading.exchanges().collect::<Vec<_>>(), culprit(case, finding));
    for turn in turns.into_iter().rev() {
        let (before, context) = (game.moves().len(), turn.context());
        if context.is_offer {
            break;
        }
        let (is_whole, with_ours) =
            (turn.turn_moves.enter(&mut game), before + usize::from(turn.turn_moves.ours.is_some()));
        let is_doubted = turn.against.is_some() && (turn.turn_moves == culprit.turn_moves || finding.is_unsure());
        let is_asked = turn.turn_moves.is_opening() || context.asked_for_move;
        if turn.shows_its() && (is_asked || turn.shows_ours()) && !is_doubted {
            shown = game.moves().len();
        } else if turn.shows_ours() && !is_doubted {
            shown = with_ours;
        }
        if is_doubted || !is_whole {
            game.truncate(with_ours);
            break;
        }
        if turn.turn_moves == case.last.turn_moves
            && !is_asked
            && shown <= before
            && !turn.shows_its()
            && !matches!(finding, Finding::Won(_))
        {
            game.truncate(before);
        }
    }
    if finding.is_unsure() {
        game.truncate(shown);
    }
    game
}

fn common_start(game: Option<Game>, other: Option<Game>) -> Option<Game> {
    let (mut game, other) = game.zip(other)?;
    game.truncate(game.moves().iter().zip(other.moves()).take_while(|(a, b)| a == b).count());
    ((game.opening(), game.first()) == (other.opening(), other.first())).then_some(game)
}

/// The lines that show the finding, if any particular ones do.
fn telling_lines<'a>(
    setup: &Setup,
    summary: &'a TurnSummary,
    turn: Option<Exchange<'a>>,
    finding: Finding,
) -> Vec<&'a str> {
    let of_summary =
        |line: Option<usize>| Vec::from_iter(line.and_then(|at| summary.text.lines.get(at)).map(|line| &*line.text));
    let of_turn = |witnesses: fn(&Exchange<'_>) -> [Option<Witness>; 2]| {
        let Some(turn) = turn else { return Vec::new() };
        let mut witnesses: Vec<_> = witnesses(&turn).into_iter().flatten().collect();
        witnesses.sort_by_key(|witness| witness.line);
        witnesses.dedup_by_key(|witness| witness.line);
        witnesses.into_iter().map(|witness| turn.line(witness)).collect()
    };
    let result = match summary.said {
        Said::Winner(_, line) | Said::Hint(_, line) | Said::Ambiguous(line) => Some(line),
        Said::Nothing => None,
    };
    match finding {
        Finding::Won(_) | Finding::Doubt(Doubt::Disputed) => of_summary(result),
        Finding::Doubt(Doubt::OtherPile(_)) => of_turn(|turn| [turn.pile, None]),
        Finding::Fault(fault) | Finding::Suspicion(fault) | Finding::Unsound(fault) => match fault {
            Fault::IllegalMove(_) => of_turn(|turn| [turn.stated.or(turn.pile), None]),
            Fault::Discord(_) => of_turn(|turn| [turn.stated.or(turn.pile), turn.against]),
            Fault::RefusedMove => of_summary(summary.complaint),
            Fault::WrongWinner(_) | Fault::EndedEarly => of_summary(result),
            Fault::Stopped(_) | Fault::BrokenByReply(_) => {
                of_summary(summary.failure.and_then(|at| error_line(summary, at)))
            }
            Fault::CannotStart(_) => {
                of_summary(summary.text.lines.iter().position(|line| setup.dialect.matches(Key::CannotStart, line)))
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// The line of a runtime's report that names the error. Its stack frames may come before or after that.
fn error_line(summary: &TurnSummary, report: usize) -> Option<usize> {
    let names_error = |line: &Line| {
        let is_name = |word: &str| word.ends_with("Error") || word.ends_with("Exception") && word != "Exception";
        !line.text.starts_with(char::is_whitespace) && line.text.split([' ', ':']).any(is_name)
    };
    (report..summary.text.lines.len()).find(|&at| names_error(&summary.text.lines[at]))
}

/// For each of the program's moves in `game`, the lines that state it and show what it leaves.
fn evidence(game: &Game, reading: &Reading) -> Vec<Evidence> {
    let (turns, mut after, mut evidence) = (reading.exchanges().collect::<Vec<_>>(), 0, Vec::new());
    for turn in turns.into_iter().rev() {
        after += turn.turn_moves.ours.iter().chain(&turn.turn_moves.its).count();
        for witness in [turn.stated, turn.pile].into_iter().flatten().filter(|_| after <= game.moves().len()) {
            let (shows, value) = match witness.testimony {
                Testimony::Pile(value) => (Shows::Pile, value),
                Testimony::Total(value) => (Shows::Total, value),
                Testimony::ItsMove(value) | Testimony::OurMove(value) => (Shows::Move, value.abs()),
            };
            evidence.push(Evidence { after, shows, value: Some(value), line: turn.line(witness).trim().to_owned() });
        }
    }
    evidence
}

/// What a program does once the game is over is only a note.
fn notes(Facts { summary, answered, fit, .. }: &Facts, finding: Finding) -> Vec<Note> {
    let is_early = fit.best().is_none_or(|reading| reading.exchanges().nth(2).is_none());
    let is_result = matches!(finding, Finding::Won(_) | Finding::Lost | Finding::Tolerated);
    let is_amiss = |stop: &Stop| match stop {
        Stop::Exited(Exit::Status(status)) => *status != 0 && finding == Finding::Won(Ground::Rules),
        _ => *stop != Stop::LeftTheGame,
    };
    let mut later = summary.text.lines[summary.lines_of_play..].iter().flat_map(|line| &line.mentions);
    let has_moved = matches!(summary.said, Said::Winner(Player::Human, _))
        && !summary.starts_again
        && later.any(|mention| mention.mover == Some(Subject::Seat(Player::Computer)));
    let notes = [
        (is_result && has_moved).then_some(Note::MovedAfterConceding),
        summary.stop.filter(|stop| is_result && is_amiss(stop)).map(Note::Afterwards),
        (!answered.chosen.is_empty()).then(|| Note::Answered(answered.chosen.clone(), answered.flags.clone())),
        (!answered.unused.is_empty()).then(|| Note::UnusedAnswers(answered.unused.clone())),
        answered.roll.filter(|&roll| roll == TypedRoll::AskedAgain || (is_early && !is_result)).map(Note::Roll),
    ];
    notes.into_iter().flatten().collect()
}
