//! `nehmen replay`: verifying recordings, and noticing when one was cut or edited.

use crate::support::{Report, Scratch, assert_has, junit_cases, with_bom_and_crlf};

const WIN: &str = "sessions/game.cast";

fn with_a_win() -> Scratch {
    let scratch = Scratch::new();
    scratch.play_once("", "").is("won");
    scratch
}

/// Replays a changed copy of the win, which must fail.
#[track_caller]
fn rejects(scratch: &Scratch, cast: &str) -> Report {
    scratch.write("changed.cast", cast);
    let report = scratch.nehmen("replay changed.cast --json").exits(1).only_report();
    assert_eq!(report.verified, Some(false));
    report
}

fn line_of(cast: &str, text: &str) -> usize {
    1 + cast.lines().skip(1).position(|line| line.contains(text)).unwrap() + 1
}

#[test]
fn an_intact_recording_verifies_without_the_program() {
    let scratch = with_a_win();
    std::fs::remove_file(scratch.path("game")).unwrap();
    scratch.confirm_win(&scratch.verify(WIN).is("won"));
}

#[test]
fn a_cut_recording_names_where_it_stops() {
    let scratch = with_a_win();
    let cast = scratch.read(WIN);
    let lines: Vec<_> = cast.split_inclusive('\n').collect();
    for kept in [1, 6, lines.len() - 1] {
        rejects(&scratch, &lines[..kept].concat()).says(&format!("line {kept}:")).says("cut");
    }
    rejects(&scratch, &cast[..cast.len() - 5]).says(&format!("line {}:", lines.len()));
    rejects(&scratch, &cast[..100]).says("line 1:");
}

#[test]
fn an_edited_move_names_its_line() {
    let scratch = with_a_win();
    let cast = scratch.read(WIN);
    let (header, events) = cast.split_once('\n').unwrap();
    let edited = format!("{header}\n{}", events.replacen("removes 1.", "removes 2.", 1));
    rejects(&scratch, &edited).says(&format!("line {}:", line_of(&cast, "removes 1.")));
}

#[test]
fn an_edited_reply_names_its_line() {
    let scratch = with_a_win();
    let cast = scratch.read(WIN);
    let edited = cast.replacen(r#""i", ""#, r#""i", "1"#, 1);
    rejects(&scratch, &edited).says(&format!("line {}:", line_of(&cast, r#""i", ""#)));
}

#[test]
fn a_loss_relabelled_as_a_win_fails() {
    let scratch = Scratch::new();
    let loss = scratch.play("--sticks 20 --max 5 --rule nehmen --attempts 1", "sticks=20").is("lost");
    let forged = scratch.read(loss.cast()).replacen(r#""verdict":"lost""#, r#""verdict":"won""#, 1);
    rejects(&scratch, &forged).says("lost");
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let scratch = with_a_win();
    scratch.write("new.cast", scratch.read(WIN).replacen(r#""nehmen":{"version":3"#, r#""nehmen":{"version":91"#, 1));
    assert_has(&scratch.nehmen("replay new.cast").exits(2).stderr, "version 91");
}

#[test]
fn a_bom_and_crlf_are_fine() {
    let scratch = with_a_win();
    scratch.write("mailed.cast", with_bom_and_crlf(&scratch.read(WIN)));
    scratch.verify("mailed.cast").is("won");
}

#[test]
fn expect_fails_a_sound_recording_of_another_ending() {
    let scratch = Scratch::new();
    scratch.play_once("", "fault=crash").is("crash");
    scratch.nehmen("replay sessions --expect crash").exits(0);
    scratch.nehmen("replay sessions --expect won --json").exits(1).only_report().is("crash").says("--expect");
}

#[test]
fn folders_are_searched_to_any_depth_and_must_hold_a_recording() {
    let scratch = with_a_win();
    scratch.write("class/a/b/deep.cast", scratch.read(WIN));
    scratch.write("notes/notes.txt", "");
    assert_eq!(scratch.nehmen("replay class sessions --json").exits(0).verdicts(), ["game won", "game won"]);
    assert_has(&scratch.nehmen("replay notes").exits(2).stderr, "no recording");
}

#[test]
fn a_live_replay_confirms_the_same_game() {
    let scratch = with_a_win();
    let report = scratch.nehmen(&format!("replay {WIN} --json -- ./game ledger=live")).exits(0).only_report();
    assert_eq!(report.verified, Some(true));
    assert_eq!(scratch.read("live"), scratch.read("ledger"));
}

#[test]
fn a_live_replay_says_where_the_games_diverge() {
    let scratch = Scratch::new();
    let flags = "--sticks 23 --max 5 --rule nehmen --attempts 50";
    let win = scratch.play(flags, "first=computer flaw=23").is("won");
    let ran = scratch.nehmen(&format!("replay {} --json -- ./game first=computer", win.cast())).exits(1);
    assert_eq!(ran.only_report().says("move 1").verified, Some(false));
}

#[test]
fn svg_draws_the_game() {
    let scratch = with_a_win();
    scratch.nehmen(&format!("replay {WIN} --svg game.svg")).exits(0);
    let svg = scratch.read("game.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(picture.root_element().has_tag_name("svg"));

    // The same rules' bare map must lack the game's path.
    scratch.nehmen("solve --sticks 23 --max 5 --svg map.svg").exits(0);
    let map = scratch.read("map.svg");
    assert!(picture.descendants().count() > roxmltree::Document::parse(&map).unwrap().descendants().count());
}

#[test]
fn junit_lists_every_recording() {
    let scratch = with_a_win();
    scratch.write("sessions/spoilt.cast", scratch.read(WIN).replace("removes 1.", "removes 2."));
    scratch.nehmen("replay sessions --junit replay.xml").exits(1);
    let cases = junit_cases(&scratch.read("replay.xml"));
    assert!(cases.len() == 2 && cases[0].ends_with("passed") && cases[1].ends_with("failure"), "{cases:?}");
}

#[test]
fn other_tools_may_add_events_anywhere_and_hide_no_damage() {
    let scratch = with_a_win();
    let added = "\n[0, \"r\", \"100x30\"]\n[0, \"m\", \"chapter one\"]\n[0, \"z\", {\"any\": 1}]\n";
    let cast = scratch.read(WIN).replace('\n', added);
    scratch.write("marked.cast", &cast);
    scratch.confirm_win(&scratch.verify("marked.cast").is("won"));

    let lines: Vec<_> = cast.split_inclusive('\n').collect();
    rejects(&scratch, &lines[..lines.len() - 4].concat()).says("cut");
    rejects(&scratch, &cast.replacen(r#""i", ""#, r#""i", "1"#, 1));
    rejects(&scratch, &cast.replacen(r#""i", ""#, r#""z", ""#, 1));
    rejects(&scratch, &format!("{cast}[9, \"o\", \"I give up.\"]\n")).says("after the end");
}

#[test]
fn a_transcript_stands_for_the_recording_beside_it() {
    let scratch = with_a_win();
    assert_eq!(scratch.verify("sessions/game.txt").is("won").cast(), WIN);
    assert_eq!(scratch.nehmen(&format!("replay {WIN} sessions/game.txt --json")).exits(0).verdicts(), ["game won"]);

    scratch.write("mailed.txt", scratch.read(WIN));
    scratch.verify("mailed.txt").is("won");
    std::fs::remove_file(scratch.path(WIN)).unwrap();
    scratch.nehmen("replay sessions/game.txt --json").exits(1).only_report().says("sessions/game.cast is missing");
}
