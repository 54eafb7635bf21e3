//! The files of `learn --save`: those of every release still work, and damaged ones are refused by name.

use std::fs;

use serde_json::{Value, json};

use crate::support::{PARLOUR, QUARRY, Report, Scratch, assert_has, fixture, with_bom_and_crlf};

const C_GAME: &str = "./game ledger=ledger";

/// Each frozen profile, with its program and the rules in it. The dealt pile is one that the human wins.
const FROZEN: [(&str, &str, &str, &str); 6] = [
    ("dealt", PARLOUR, "sticks=22 moves=1,3,4", "--sticks auto --moves 1,3,4 --rule plain"),
    ("half", QUARRY, "heaps=20 amounts=half", "--sticks 20 --max half --rule plain"),
    ("heaps", QUARRY, "typed=line labels=A bars=yes", "--heaps 3,4,5 --rule plain"),
    ("own-dialect", C_GAME, "voice=quaint", "--sticks 23 --max 5 --rule nehmen"),
    ("questions", C_GAME, "voice=questions", "--sticks 23 --max 5 --rule nehmen"),
    (
        "set-up",
        PARLOUR,
        "setup=mode,name,pile,limit,seat typed=left misere=yes",
        "--sticks 22 --max 3 --rule plain --misere",
    ),
];

fn sample() -> String {
    fs::read_to_string(fixture("profiles/0.2/questions.profile")).unwrap()
}

fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut profile = serde_json::from_str(&sample()).unwrap();
    edit(&mut profile);
    profile.to_string()
}

#[track_caller]
fn play_with(scratch: &Scratch, profile: &str, flags: &str, options: &str) -> Report {
    scratch.write("kept.profile", profile);
    scratch.play(&format!("--profile kept.profile --attempts 1 {flags}"), &format!("voice=questions {options}"))
}

#[test]
fn every_releases_profiles_win_in_one_game() {
    for release in fs::read_dir(fixture("profiles")).unwrap().map(|entry| entry.unwrap().path()) {
        assert_eq!(fs::read_dir(&release).unwrap().count(), FROZEN.len());
        for (name, program, options, plays) in FROZEN {
            let scratch = Scratch::with_small_games();
            scratch.write("old.profile", fs::read(release.join(format!("{name}.profile"))).unwrap());
            scratch.write("counted.sh", format!("echo >>$SCRATCH/starts; exec {program} {options}"));
            let ran = scratch.nehmen("play --json --budget 600 --profile old.profile --attempts 1 -- sh counted.sh");
            let won: Value = serde_json::from_str(&ran.exits(0).stdout).unwrap();
            assert_eq!((scratch.read("starts").lines().count(), scratch.count_in_ledger("human")), (1, 1), "{name}");
            assert_eq!(won["plays"], json!(plays.split(' ').collect::<Vec<_>>()));
        }
    }
}

#[test]
fn a_profile_may_have_been_saved_on_windows() {
    play_with(&Scratch::new(), &with_bom_and_crlf(&sample()), "", "").is("won");
}

#[test]
fn flags_override_the_parts_of_a_profile() {
    let scratch = Scratch::new();
    let won = play_with(&scratch, &sample(), "--max 3 --rule plain --answer Ada --answer 2", "max=3 ban=no").is("won");
    assert_eq!(scratch.cast(won.cast()).typed()[..2], ["Ada", "2"]);
    assert_eq!(won.plays.unwrap().join(" "), "--sticks 23 --max 3 --rule plain");
}

#[test]
fn a_damaged_or_newer_profile_is_refused_with_its_name_and_the_cause() {
    let without = |value: &mut Value, key| drop(value.as_object_mut().unwrap().remove(key));
    for (text, cause) in [
        (String::new(), "it is cut, or is not JSON"),
        (sample()[..200].to_owned(), "it is cut, or is not JSON"),
        ("[1, 2]".to_owned(), "`nehmen learn --save` did not write it"),
        (json!({"nehmen_profile": 3, "heaps": [3, 4]}).to_string(), "version 3, and this nehmen reads up to version 2"),
        (edited(|it| it["nehmen_profile"] = json!("1")), "must be a version number"),
        (edited(|it| it["nehmen_profile"] = json!(0)), "must be a version number"),
        (edited(|it| without(it, "sticks")), "missing field `sticks`"),
        (edited(|it| without(&mut it["basis"], "ending")), "missing field `ending`"),
        (edited(|it| it["stick"] = json!(9)), "unknown field `stick`"),
        (edited(|it| it["rules"]["max"] = json!(0)), "a move must be between 1 and"),
        (edited(|it| it["rules"]["moves"] = json!([1, 3])), "both `max` and `moves`"),
        (edited(|it| it["reply"] = json!("take")), "the reply must hold {take}"),
        (edited(|it| it["answers"][1] = json!("1\n2")), "answer 2 cannot be typed"),
        (edited(|it| it["wording"]["lines"] = json!(vec!["a line"; 10_001])), "the limit of 10000 examples"),
    ] {
        let scratch = Scratch::new();
        scratch.write("bad.profile", text);
        let stderr = scratch.nehmen(&format!("play --profile bad.profile -- {C_GAME}")).exits(2).stderr;
        assert_has(&stderr, "bad.profile: ");
        assert_has(&stderr, cause);
        assert!(!scratch.has("ledger"));
    }
}
