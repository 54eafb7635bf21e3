//! Games for two people: both seats are filled, and there is nobody to beat.

use serde_json::Value;

use crate::support::class::{CAREFUL, outlines};
use crate::support::{Report, Scratch, assert_has, compile};

const RULES: &str = "--sticks 20 --max 2 --rule plain --misere";
const STEADY: &str = "--seed 1 --budget 600";

/// Plays by [`RULES`] faultlessly.
const SOUND: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char names[2][64] = {"Player 1", "Player 2"}, line[4096];
    int left = 20, turn = 0;
    while (left > 0) {
        printf("There are %d stones left.\n%s, take 1 or 2: ", left, names[turn]);
        int take;
        for (;;) {
            if (!fgets(line, sizeof line, stdin)) return 0;
            take = strlen(line) == 2 && line[0] >= '0' && line[0] <= '9' ? atoi(line) : -1;
            if (take >= 1 && take <= 2 && take <= left) break;
            printf("Please type 1 or 2: ");
        }
        left -= take;
        turn = 1 - turn;
    }
    printf("%s wins!\n", names[turn]);
}
"#;

const START: &str = "int left = 20, turn = 0;";
const WINNER: &str = r#"printf("%s wins!\n", names[turn]);"#;

#[track_caller]
fn sound_but(old: &str, new: &str) -> String {
    assert!(SOUND.contains(old), "{old}");
    SOUND.replace(old, new)
}

fn with_names() -> String {
    let asks = r#"for (int i = 0; i < 2; i++) {
        printf("Enter a name: ");
        if (!fgets(names[i], 64, stdin)) return 0;
        names[i][strcspn(names[i], "\n")] = 0;
    }"#;
    sound_but(START, &format!("{START} {asks}"))
}

fn built(source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("two.c", source);
    compile(&[scratch.path("two.c")], &scratch.path("two"), &[]);
    scratch
}

#[track_caller]
fn learn(scratch: &Scratch, words: &str) -> (String, String) {
    let learnt: Value =
        serde_json::from_str(&scratch.nehmen(&format!("learn --json {STEADY} {words}")).stdout).unwrap();
    let plays = learnt["plays"].as_array().into_iter().flatten().filter_map(Value::as_str);
    (plays.collect::<Vec<_>>().join(" "), learnt["detail"].as_str().unwrap().to_owned())
}

#[track_caller]
fn audit(scratch: &Scratch, words: &str) -> Report {
    scratch.nehmen(&format!("audit --json {STEADY} --jobs 1 --attempts 40 {words}")).only_report()
}

#[test]
fn every_family_is_learnt_and_audited() {
    let scratch = Scratch::new();
    for rules in [RULES, "--sticks 23 --max 4 --rule nehmen", "--sticks 30 --max half --rule plain"] {
        let host = format!("-- ./nehmen host {rules} --two-players");
        let (plays, detail) = learn(&scratch, &host);
        assert_eq!(plays, format!("{rules} --two-players"), "{detail}");
        assert_has(&detail, "two people take turns");
        let report = audit(&scratch, &format!("{plays} --strict {host}")).is("flawless").says("both seats");
        assert!(!report.detail.contains("not checked"), "{report:?}");
    }
    let host = "-- ./nehmen host --heaps 3,4,5 --misere --two-players";
    let (plays, detail) = learn(&scratch, host);
    assert_eq!(plays, "--heaps 3,4,5 --rule plain --misere --two-players", "{detail}");
    assert_has(&scratch.nehmen(&format!("audit {STEADY} --attempts 20 {plays} {host}")).exits(0).stdout, "flawless");
}

#[test]
fn there_is_nobody_to_beat() {
    let scratch = built(SOUND);
    for flags in ["", RULES, &format!("{RULES} --two-players")] {
        scratch.play_command(flags, "./two").is("not-understood").says("nobody to beat");
    }
    audit(&scratch, &format!("{RULES} -- ./two")).is("not-understood").says("game for two people");
}

#[test]
fn a_computer_player_is_preferred_unless_two_players_are_asked_for() {
    let menu = r#"printf("1) Two players\n2) Against the computer\nChoose a mode: ");
        if (!fgets(line, sizeof line, stdin)) return 0;
        int is_alone = atoi(line) == 2;"#;
    let its_move = r#"turn = 1 - turn;
        if (is_alone && left > 0) { puts("The computer takes 1."); left--; turn = 0; }"#;
    let source = sound_but(START, &format!("{START} {menu}")).replace("turn = 1 - turn;", its_move);
    let scratch =
        built(&source.replace(WINNER, &format!(r#"if (is_alone) puts(turn ? "I win!" : "You win!"); else {WINNER}"#)));
    assert_eq!(learn(&scratch, "-- ./two").0, RULES);
    assert_eq!(learn(&scratch, "--two-players -- ./two").0, format!("{RULES} --two-players"));
}

#[test]
fn each_fault_fails_its_own_check_and_optimal_is_left_out() {
    let scratch = Scratch::new();
    for (name, source) in [
        ("against-computer", CAREFUL.replace("21", "20")),
        ("always-one-wins", sound_but(WINNER, r#"puts("Player 1 wins!");"#)),
        ("miscounts", sound_but("left -= take;", "left -= take + (left == 9);")),
        ("moves-twice", sound_but("turn = 1 - turn;", "if (left != 6) turn = 1 - turn;")),
        ("named", with_names()),
        ("named-wrong-winner", with_names().replace(WINNER, r#"printf("%s loses.\n", names[turn]);"#)),
        ("overdraws", sound_but(" && take <= left", "")),
        ("sound", SOUND.to_owned()),
        ("takes-three", sound_but("take <= 2", "take <= 3")),
        ("takes-zero", sound_but("take >= 1", "take >= 0")),
        ("unread-winner", sound_but(WINNER, r#"printf("Zorp %s!\n", names[1 - turn]);"#)),
    ] {
        scratch.write(&format!("class/{name}.c"), source);
    }
    let marks = scratch.marks(&format!("grade {RULES} --two-players {STEADY} --no-sandbox class"));
    let wanted = [
        "against-computer review",
        "always-one-wins 75 follows-rules",
        "miscounts 75 follows-rules",
        "moves-twice 75 follows-rules",
        "named 100",
        "named-wrong-winner 75 follows-rules",
        "overdraws 75 rejects-illegal",
        "sound 100",
        "takes-three 75 rejects-illegal",
        "takes-zero 75 rejects-illegal",
        "unread-winner 100",
    ];
    assert_eq!(outlines(&marks), wanted, "{marks:#?}");
    assert!(marks.iter().all(|mark| mark.checks.iter().all(|check| check.name != "optimal")));
    let ran = scratch.nehmen(&format!("grade {RULES} --two-players {STEADY} --no-sandbox --json class"));
    assert_has(&ran.stdout, "The winner was not checked");
}

#[test]
fn a_rubric_can_ask_for_two_players_and_its_points_hold() {
    let scratch = Scratch::new();
    scratch.write("class/overdraws.c", sound_but(" && take <= left", ""));
    scratch.write(
        "rubric.toml",
        "[game]\ntwo-players = true\n[points]\nfollows-rules = 7\nrejects-illegal = 2\noptimal = 5",
    );
    let marks = scratch.marks(&format!("grade --rubric rubric.toml {STEADY} --no-sandbox class"));
    assert_eq!((outlines(&marks), marks[0].max_score), (vec!["overdraws 7 rejects-illegal".to_owned()], 9.0));
}

#[test]
fn a_missing_computer_player_needs_a_review() {
    let scratch = Scratch::new();
    scratch.write("class/sound.c", SOUND);
    for rules in [RULES, "--max 2"] {
        let marks = scratch.marks(&format!("grade {rules} {STEADY} --no-sandbox class"));
        assert_eq!(outlines(&marks), ["sound review"]);
        assert_has(marks[0].review.as_deref().unwrap(), "leads to a computer player");
    }
}

#[test]
fn recordings_and_profiles_hold_both_seats() {
    let scratch = built(&sound_but(WINNER, r#"puts("Player 1 wins!");"#));
    let report = audit(&scratch, &format!("{RULES} --two-players --out found -- ./two")).is("misreport");
    assert_eq!(report.moves.iter().sum::<u32>(), 20);
    assert_eq!(scratch.verify(report.cast()).is("misreport").moves, report.moves);
    let live = scratch.nehmen(&format!("replay --json '{}' -- ./two", report.cast())).exits(0).only_report();
    assert_eq!(live.verified, Some(true));

    let scratch = built(&with_names());
    assert_eq!(learn(&scratch, "--save two.profile -- ./two").0, format!("{RULES} --two-players"));
    let report = audit(&scratch, "--profile two.profile --out found -- ./two").is("flawless");
    assert_eq!(scratch.verify(report.cast()).moves, report.moves);
}
