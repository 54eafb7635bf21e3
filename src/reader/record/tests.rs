//! Recordings written, read back and damaged.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Cast, Header, Recording, Replay};
use crate::event::{Event, Exit, Wait};
use crate::outcome::{Report, Verdict};
use crate::parse::dialect::for_tests;
use crate::parse::view::decode_file;
use crate::reader::referee::{Evidence, Shows};
use crate::reader::talk::Setup;
use crate::theory::game::{Bid, Move, Opening, Player, Rules};

/// The cast and the transcript of a short game, whose program shows the second move itself.
fn saved(verdict: Verdict) -> (String, String) {
    let (rules, answers) = (Rules::up_to(3).unwrap(), vec!["Ann".to_owned()]);
    let setup = Setup { answers, ..Setup::new(rules, Opening::pile(Some(5)), for_tests()) };
    let (output, waiting) = (|text: &str| Event::Output(text.to_owned()), || Event::Waiting(Wait::Blocked));
    let take = |take: i64| Event::Move { bid: Bid::from(take), typed: take.to_string() };
    let events = [
        [output("Who? "), waiting(), Event::Answer("Ann".to_owned())],
        [output("\x1b[1m5\x1b[0m left: "), waiting(), take(1)],
        [output("I take 2.\r\n2 left: "), waiting(), take(2)],
        [output("2\r\n"), output("You win"), Event::Exited(Exit::Status(0))],
    ];
    let header = Header {
        version: Header::VERSION,
        game: "game".to_owned(),
        command: vec!["./game".to_owned()],
        cwd: None,
        identity: None,
        finding: None,
        sha256: None,
        stand_in: false,
        verdict,
        detail: String::new(),
        sleeps_skipped: false,
        conceded: verdict == Verdict::Won,
        sticks: Some(5),
        first: Some(Player::Human),
        heaps: None,
        moves: [1, 2, 2].map(Move::from).to_vec(),
        files: std::collections::BTreeMap::new(),
        chosen_by: Vec::new(),
        offered: None,
        evidence: [
            (Shows::Pile, 0, "5 left:", Some(5)),
            (Shows::Move, 2, "I take 2.", Some(2)),
            (Shows::Verdict, 3, "You win", None),
        ]
        .map(|(shows, after, line, value)| Evidence { shows, after, line: line.to_owned(), value })
        .to_vec(),
        rules: setup.rules.clone(),
        given: (&setup).into(),
        profile: crate::reader::fit::StoredWording::default(),
        dialect: setup.dialect.source().clone(),
    };
    let events: Vec<_> = events.into_iter().flatten().map(|event| (Duration::ZERO, event)).collect();
    let (recording, mut cast, mut transcript) =
        (Recording { header, timestamp: 0, events: &events }, Vec::new(), Vec::new());
    recording.write_cast(&mut cast).unwrap();
    recording.write_transcript(&mut transcript).unwrap();
    (String::from_utf8(cast).unwrap(), String::from_utf8(transcript).unwrap())
}

fn replayed(text: &str) -> Result<Report, String> {
    let (cast, dialect) = (Cast::parse(text).map_err(|error| error.to_string())?, for_tests());
    let report = Replay::of(&cast, &dialect, Arc::clone(&dialect)).report(&cast.header);
    if report.verified == Some(true) { Ok(report) } else { Err(report.detail) }
}

#[test]
fn the_transcript_shows_each_reply_once_and_no_escape_code() {
    assert_eq!(saved(Verdict::Won).1, "Who? Ann\n5 left: 1\nI take 2.\n2 left: 2\nYou win\n");
}

#[test]
fn a_recording_cut_at_any_line_fails_there() {
    let (cast, _) = saved(Verdict::Won);
    assert_eq!(replayed(&cast).unwrap().verdict, Verdict::Won);
    let lines: Vec<_> = cast.lines().collect();
    for kept in 1..lines.len() {
        let problem = replayed(&lines[..kept].join("\n")).unwrap_err();
        assert!(problem.starts_with(&format!("line {kept}: ")) && problem.contains("cut"), "{problem}");
    }
}

#[test]
fn an_edit_is_traced_to_its_line() {
    let (cast, _) = saved(Verdict::Won);
    for (old, new) in [
        (r#""i", "1\n""#, r#""i", "3\n""#),
        ("I take 2.\\r\\n2 left", "I take 1.\\r\\n3 left"),
        ("I take 2.", "I take 9."),
        ("\"You win\"]", "\"You lose\"]"),
        ("\"exit 0\"", "exit"),
    ] {
        let line = cast.lines().position(|line| line.contains(old)).unwrap() + 1;
        let problem = replayed(&cast.replacen(old, new, 1)).unwrap_err();
        assert!(problem.starts_with(&format!("line {line}: ")), "{new}: {problem}");
    }
}

#[test]
fn an_edited_header_fails_at_the_first_line_that_goes_against_it() {
    for (old, new, blame) in [
        (r#""first":"human""#, r#""first":"computer""#, "line 9: the reply is"),
        (r#""verdict":"won""#, r#""verdict":"crash""#, "line 1: the header says crash"),
    ] {
        let problem = replayed(&saved(Verdict::Won).0.replacen(old, new, 1)).unwrap_err();
        assert!(problem.starts_with(blame), "{new}: {problem}");
    }
}

#[test]
fn other_tools_events_are_skipped_at_any_line_and_hide_no_cut() {
    let (cast, _) = saved(Verdict::Won);
    let lines: Vec<_> = cast.lines().collect();
    let markers = ["", "chapter one", "exit strategy", "take two", "end"].map(|label| format!(r#""m", "{label}""#));
    let others = [r#""r", "100x30""#, r#""z", {"any": [1]}"#, r#""m", null"#].map(str::to_owned);
    for event in markers.iter().chain(&others).map(|event| format!("[0, {event}]")) {
        for at in 1..=lines.len() {
            let before = format!("{}\n{event}\n", lines[..at].join("\n"));
            assert_eq!(replayed(&(before.clone() + &lines[at..].join("\n"))).map(|it| it.verdict), Ok(Verdict::Won));
            assert!(at >= lines.len() - 1 || replayed(&before).is_err(), "{event} after line {at}");
        }
    }
}

#[test]
fn a_game_that_now_reads_better_is_reported_and_not_failed() {
    let report = replayed(&saved(Verdict::NotUnderstood).0).unwrap();
    assert_eq!(report.verdict, Verdict::NotUnderstood);
    assert!(report.detail.contains("reads differently now: as won"), "{}", report.detail);
    assert!(replayed(&saved(Verdict::Lost).0).is_err());
    assert!(
        replayed(
            &saved(Verdict::NotUnderstood)
                .0
                .replace("\"sticks\":5,\"first\":\"human", "\"sticks\":7,\"first\":\"human")
        )
        .is_err()
    );
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn arbitrary_bytes_are_no_recording(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(replayed(&decode_file(&bytes)).is_err());
    }

    #[test]
    fn damage_to_the_events_is_harmless_or_names_a_line(damage in prop::collection::vec((1..600usize, any::<u8>()), 1..4)) {
        let mut bytes = saved(Verdict::Won).0.into_bytes();
        for (from_end, byte) in damage {
            let at = bytes.len() - from_end;
            bytes[at] = byte;
        }
        match replayed(&decode_file(&bytes)) {
            Ok(report) => prop_assert_eq!(report.verdict, Verdict::Won),
            Err(problem) => prop_assert!(problem.starts_with("line "), "{}", problem),
        }
    }
}
