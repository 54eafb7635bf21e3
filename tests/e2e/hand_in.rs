//! The page to hand in, from `run` and from `report`.

use crate::support::{RULES, Scratch, assert_has};

#[test]
fn run_writes_a_page_that_names_stand_ins_and_keeps_earlier_wins() {
    let scratch = Scratch::new();
    scratch.nehmen("run --only nehmen2").exits(0);
    assert_has(&scratch.nehmen("run --only nehmen3").exits(0).stderr, "sessions/stand-ins/report.html");
    let page = scratch.read("sessions/stand-ins/report.html");
    for wanted in [
        "Won: 2 of 2.",
        "Stand-ins, not the original programs.",
        "is on this page for:</strong> nehmen1, nehmen4 and nehmen5",
        "With 100 left, the human takes 16. <span>It was a won position: taking 16 wins.",
        "How to win",
        "<svg",
    ] {
        assert_has(&page, wanted);
    }
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("<script"));
}

#[test]
fn a_win_outranks_a_later_loss_and_shows_the_mistake_and_the_digest() {
    let scratch = Scratch::new();
    let rules = "--sticks 20 --max 5 --rule nehmen";
    let won = scratch.play(&format!("{rules} --attempts 200"), "sticks=20 flaw=9").is("won");
    scratch.play(&format!("{rules} --attempts 1"), "sticks=20").is("lost");
    scratch.nehmen("report sessions --html page.html").exits(0);
    let page = scratch.read("page.html");
    assert_has(&page, "Won: 1 of 1.");
    assert_has(&page, "The decisive mistake: taking");
    assert_has(&page, scratch.cast(won.cast()).header["sha256"].as_str().unwrap());
}

#[test]
fn a_game_that_was_not_won_or_does_not_verify_is_never_shown_as_won() {
    let scratch = Scratch::new();
    let lost = scratch.play("--sticks 20 --max 5 --rule nehmen --attempts 1", "sticks=20").is("lost");
    scratch.nehmen("report sessions").exits(0);
    assert_has(&scratch.read("sessions/report.html"), "<strong>Not won:</strong> game.");

    scratch.write("forged/game.cast", scratch.read(lost.cast()).replace(r#""verdict":"lost""#, r#""verdict":"won""#));
    scratch.write("forged/cut.cast", "{");
    assert_has(&scratch.nehmen("report forged").exits(1).stderr, "cut.cast is left out");
    let page = scratch.read("forged/report.html");
    assert_has(&page, "Won: 0 of 1.");
    assert_has(&page, "not verified");
}

#[test]
fn namesakes_are_told_apart_and_no_recording_is_overwritten() {
    let scratch = Scratch::new();
    scratch.install("old/nim", "");
    scratch.install("new/nim", "fault=crash");
    scratch.play_command(RULES, "old/nim").is("won");
    scratch.play_command(RULES, "new/nim").is("crash");
    scratch.nehmen("report sessions").exits(0);
    assert_has(&scratch.read("sessions/report.html"), "<strong>Not won:</strong> nim (SHA-256 ");
    assert_has(&scratch.nehmen("report sessions --html sessions/nim.cast").exits(2).stderr, "is not a web page");
}

#[test]
fn a_programs_text_stays_text() {
    let scratch = Scratch::new();
    scratch.write_executable("<b>", "#!/bin/sh\nprintf '</pre><script>alert(1)</script>\\007\\n'\nexec ./game\n");
    scratch.play_command(RULES, "'./<b>'").is("won");
    scratch.nehmen("report sessions").exits(0);
    let page = scratch.read("sessions/report.html");
    assert_has(&page, "alert(1)");
    assert!(!page.contains("<script") && !page.contains("<b>") && !page.contains('\x07'), "{page}");
}
