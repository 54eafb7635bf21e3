//! The recordings and dialect files of every release still work.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Cast, RULES, Ran, Scratch, assert_has, fixture};

const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));

/// The entries of a folder, of which there must be some.
fn entries(folder: PathBuf) -> Vec<PathBuf> {
    let entries: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!entries.is_empty(), "{} is empty", folder.display());
    entries
}

/// A release's recordings of verdicts, each of which must be named for its own.
fn verdict_casts(release: &str) -> Vec<Cast> {
    let read = |path: PathBuf| {
        let (cast, name) = (Cast::read(&path), path.file_name().unwrap().to_str().unwrap());
        assert!(name.starts_with(cast.header["verdict"].as_str().unwrap()), "{name}");
        cast
    };
    entries(fixture(&format!("recordings/{release}/verdicts"))).into_iter().map(read).collect()
}

/// Sorted, and each once.
fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(BTreeSet::from_iter(words)).join(" ")
}

fn verdicts(casts: &[Cast]) -> String {
    distinct(casts.iter().map(|cast| cast.header["verdict"].as_str().unwrap()))
}

#[test]
fn every_release_has_five_wins_and_a_loss_that_replay() {
    let scratch = Scratch::new();
    for release in entries(fixture("recordings")) {
        let mut casts = entries(release);
        casts.retain(|path| path.extension().is_some_and(|extension| extension == "cast"));
        casts.sort();
        let ran = Ran::from(scratch.command("replay --json").args(casts).output().unwrap()).exits(0);
        let mut verdicts = ran.verdicts();
        verdicts.retain(|verdict| !verdict.ends_with(" lost"));
        assert_eq!(verdicts, ["nehmen1 won", "nehmen2 won", "nehmen3 won", "nehmen4 won", "nehmen5 won"]);
        assert_eq!(ran.reports().len(), 6);
        for report in ran.reports() {
            assert_eq!(report.verified, Some(true));
            assert_has(&fs::read_to_string(report.transcript.unwrap()).unwrap(), "stand-in");
        }
    }
}

#[test]
fn every_recording_verifies_as_the_game_in_its_header() {
    let ran = Ran::from(Scratch::new().command("replay --json").arg(fixture("recordings")).output().unwrap());
    let reports: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap_or_else(|error| panic!("{error}: {ran:?}"));
    // Of a game that was not understood, 0.1 listed moves that may never have been made.
    let keys = |of: &Value| {
        &["verdict", "sticks", "heaps", "first", "moves"][..if of["verdict"] == "not-understood" { 4 } else { 5 }]
    };
    let game = |of: &Value| keys(of).iter().map(|&key| of[key].to_string()).collect::<Vec<_>>().join(" ");
    // All at once, since a change to the reader seldom breaks only one.
    let mut broken = Vec::new();
    for report in &reports {
        let path = report["recording"].as_str().unwrap();
        let header = Cast::read(path.as_ref()).header;
        let (was, is) = (game(&header), game(report));
        // Format 1 does not say.
        let concedes_alike = header.get("conceded").is_none_or(|conceded| *conceded == report["conceded"]);
        if report["verified"] != true || was != is || !concedes_alike {
            broken.push(format!("{path}\n  was {was}\n  is  {is}\n  {}", report["detail"]));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    ran.exits(0);
}

#[test]
fn an_audit_by_0_1_on_the_easiest_level_verifies() {
    let scratch = Scratch::new();
    let text = fs::read_to_string(fixture("recordings/0.1/verdicts/lost-audit-flawless.cast")).unwrap();
    let (header, events) = text.split_once('\n').unwrap();
    let asked = r#"[0, "o", "Choose a difficulty (1 = easy, 2 = hard): "]
[0, "m", "waiting"]
[0, "m", "answer"]
[0, "i", "1\n"]
[0, "o", "1\r\n"]"#;
    scratch.write("easy.cast", format!("{header}\n{asked}\n{events}"));
    scratch.verify("easy.cast").is("lost");
}

#[test]
fn release_0_1_has_a_recording_of_every_verdict_that_a_game_can_have() {
    assert_eq!(
        verdicts(&verdict_casts("0.1")),
        "accepts-illegal cannot-start crash flood illegal-move lost misreport not-understood timeout won"
    );
}

#[test]
fn release_0_2_has_a_recording_of_every_verdict_but_flood() {
    // A flood is a megabyte of plain output events, which 0.1's recording covers.
    assert_eq!(
        verdicts(&verdict_casts("0.2")),
        "accepts-illegal cannot-start crash fragile illegal-move lost misreport not-understood timeout won"
    );
}

#[test]
fn release_0_2_has_a_recording_of_all_that_format_2_adds() {
    let casts = verdict_casts("0.2");
    assert!(casts.iter().all(|cast| cast.header["version"] == 2));
    let markers = casts.iter().flat_map(Cast::markers).filter_map(|marker| marker.split(' ').next());
    // Which kinds of wait are seen depends on the kernel.
    let markers = markers.filter(|marker| !["waiting", "settled", "quiet"].contains(marker));
    assert_eq!(distinct(markers), "answer end exit grid junk left signal take timeout");
    assert!(casts.iter().any(Cast::has_profile));
    assert!(casts.iter().any(|cast| cast.header["profile"]["answers_needed"].is_u64()));
    for key in ["reply", "reply_is_learnt", "basis"] {
        assert!(casts.iter().any(|cast| cast.header["given"].get(key).is_some()), "{key}");
    }
    assert!(casts.iter().any(|cast| cast.header["chosen_by"].is_array()));
    assert!(casts.iter().any(|cast| cast.header["heaps"].is_array() && cast.has_profile()));
    let amounts = casts.iter().filter_map(|cast| cast.header["rules"]["amounts"].as_str());
    assert_eq!(distinct(amounts), "any fibonacci half squares");
    for conceded in [true, false] {
        assert!(casts.iter().any(|cast| cast.header["verdict"] == "won" && cast.header["conceded"] == conceded));
    }
}

#[test]
fn this_release_is_recorded() {
    for path in [
        format!("recordings/{RELEASE}/verdicts"),
        format!("dialects/{RELEASE}/printed.toml"),
        format!("profiles/{RELEASE}"),
    ] {
        assert!(fixture(&path).exists(), "{path} is missing: run scripts/record-fixtures.sh");
    }
}

#[test]
fn no_recording_holds_an_absolute_path() {
    // A slash that opens a word and is followed by a letter.
    let path = regex::Regex::new(r#"[\s"=]/[A-Za-z]+/"#).unwrap();
    let files = WalkDir::new(fixture("recordings")).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| file.is_file()) {
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(path.find(&text).map(|found| found.as_str()), None, "in {}", file.display());
    }
}

#[test]
fn every_releases_dialect_file_still_reads_the_c_game() {
    for release in entries(fixture("dialects")) {
        let scratch = Scratch::new();
        scratch.write("old.toml", fs::read(release.join("every-kind.toml")).unwrap());
        scratch.play_once("--dialect old.toml", "voice=questions").is("won");
        assert_has(&scratch.read("sessions/game.txt"), "What shall I call you? Ada\n");
        scratch.play_once("--dialect old.toml", "voice=cipher").is("won");
    }
}

#[test]
fn the_keys_that_0_2_added_still_count() {
    let scratch = Scratch::new();
    // The first game uses up this budget, so learning cannot make up for a key.
    let unlearnt = scratch.nehmen(&format!("play --json --budget 0.001 {RULES} --answer 1 -- ./game voice=quaint"));
    unlearnt.exits(1).report().is("not-understood");

    scratch.write("old.toml", fs::read(fixture("dialects/0.2/every-kind.toml")).unwrap());
    // `set_up` keeps a move out of the question.
    let log = scratch.nehmen(&format!("play -v --attempts 1 {RULES} --dialect old.toml -- ./game voice=quaint")).stderr;
    let (first_game, _) = log.split_once("not-understood").unwrap_or_else(|| panic!("{log}"));
    assert!(first_game.contains("Pick a colour") && !first_game.contains(": > "), "{first_game}");
    // `menu` gives the keys, and `no_pause` keeps a bare Enter out of the prompt.
    let won = scratch.play_once("--dialect old.toml --answer 1", "voice=quaint").is("won");
    assert!(!scratch.cast(won.cast()).typed().contains(&""));
    // So it does while the rules are learnt.
    let learnt =
        scratch.nehmen("learn --seed 1 --jobs 1 --dialect old.toml --answer 1 -- ./game voice=quaint").exits(0);
    assert_has(&learnt.stdout, RULES);
}

#[test]
fn every_releases_printed_dialect_still_reads_the_c_game() {
    for release in entries(fixture("dialects")) {
        let scratch = Scratch::new();
        scratch.write("old.toml", fs::read(release.join("printed.toml")).unwrap());
        for voice in ["plain", "pause", "drawn", "counting", "latin-1"] {
            scratch.play_once("--dialect old.toml", &format!("voice={voice}")).is("won");
        }
        scratch.play_once("--dialect old.toml --answer Ada --answer 2", "voice=questions").is("won");
    }
}
