//! nehmen replaces only files that it wrote and that nobody has changed since.

use std::fs;

use crate::support::class::{CAREFUL, GRADE};
use crate::support::{RULES, Ran, Scratch, assert_has, fixture, with_bom_and_crlf};

#[test]
fn a_flag_replaces_an_empty_file_or_one_of_its_kind_and_no_other() {
    let scratch = Scratch::new();
    scratch.write("one/a.c", CAREFUL);
    scratch.play_once("", "").is("won");
    for command in [
        "learn --save out -- ./game".to_owned(),
        format!("audit {RULES} --attempts 2 --junit out -- ./game"),
        "report sessions --html out".to_owned(),
        "replay sessions/game.cast --svg out".to_owned(),
        "solve --game nehmen2 --svg out".to_owned(),
        "solve --game nehmen2 --table out".to_owned(),
        "solve --heaps 2,3 --table out".to_owned(),
        format!("{GRADE} --no-sandbox --gradescope out one"),
    ] {
        for theirs in
            [&b"print('<html> <svg> <testsuites> tests')"[..], b"{}", &fs::read(scratch.path("game")).unwrap()]
        {
            scratch.write("out", theirs);
            assert_has(&scratch.nehmen(&command).exits(2).stderr, "out exists and is not");
            assert_eq!(fs::read(scratch.path("out")).unwrap(), theirs, "{command}");
        }
        scratch.write("out", "");
        for _ in 0..2 {
            scratch.nehmen(&command).exits(0);
        }
        assert!(!scratch.read("out").is_empty() && !scratch.has("out-2"), "{command}");
    }
}

#[test]
fn a_page_that_is_the_users_or_was_edited_gets_a_number() {
    let (scratch, page) = (Scratch::new(), "sessions/stand-ins/report.html");
    scratch.write(page, "<p>My essay</p>");
    assert_has(&scratch.nehmen("run --only nehmen2").exits(0).stderr, "kept as sessions/stand-ins/report-2.html");
    scratch.nehmen("run --only nehmen3").exits(0);
    let edited = scratch.read(page).replace("<h1>", "<h1>Ann's ");
    scratch.write(page, &edited);
    scratch.nehmen("report sessions/stand-ins").exits(0);
    let kept = [2, 3].map(|number| scratch.read(&format!("sessions/stand-ins/report-{number}.html")));
    assert_eq!(kept, ["<p>My essay</p>", &edited]);
    assert!(!scratch.has("sessions/stand-ins/report-4.html"));
}

#[test]
fn a_transcript_that_was_edited_stays_with_its_recording() {
    let scratch = Scratch::new();
    scratch.play_once("", "").is("won");
    let edited = format!("Ann Lee, 04CS1001\n{}", scratch.read("sessions/game.txt"));
    scratch.write("sessions/game.txt", &edited);
    for _ in 0..2 {
        assert_eq!(scratch.play_once("", "").cast(), "sessions/game-2.cast");
    }
    assert_eq!(scratch.read("sessions/game.txt"), edited);
}

#[test]
fn a_coached_win_is_not_replaced_by_an_automatic_one() {
    let (scratch, words) = (Scratch::new(), "--sticks 3 --max 3 --rule plain --json -- ./game sticks=3 max=3 ban=no");
    scratch.write("typed", "3\n");
    let coach = || {
        let mut command = scratch.command(&format!("coach {words}"));
        Ran::from(command.stdin(fs::File::open(scratch.path("typed")).unwrap()).output().unwrap()).report()
    };
    assert_eq!(coach().is("won").cast(), "sessions/game.cast");
    assert_eq!(scratch.nehmen(&format!("play {words}")).report().cast(), "sessions/game-2.cast");
    assert_eq!(scratch.cast("sessions/game.cast").header["chosen_by"][0], "person");
    assert_eq!(coach().cast(), "sessions/game.cast");
}

#[test]
fn a_transcript_passes_replay_only_as_it_was_saved() {
    let scratch = Scratch::new();
    scratch.play_once("", "").is("won");
    let saved = scratch.read("sessions/game.txt");
    scratch.write("sessions/game.txt", with_bom_and_crlf(&format!("{saved}\n")));
    scratch.nehmen("replay sessions/game.txt --expect won").exits(0);
    for edited in [saved.replacen("23", "24", 1), format!("{saved}Top marks!"), String::new()] {
        scratch.write("sessions/game.txt", edited);
        for paths in ["sessions/game.txt", "sessions/game.cast sessions/game.txt"] {
            let report = scratch.nehmen(&format!("replay --json {paths}")).exits(1).only_report();
            assert_eq!(report.says("is not the transcript").verified, Some(false));
        }
        scratch.verify("sessions").says("is not the transcript");
    }
}

#[test]
fn every_releases_transcripts_pass_replay() {
    let files = walkdir::WalkDir::new(fixture("recordings")).into_iter().map(|entry| entry.unwrap().into_path());
    let transcripts: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "txt")).collect();
    assert!(transcripts.len() >= 12);
    Ran::from(Scratch::new().command("replay").args(transcripts).output().unwrap()).exits(0);
}
