//! `nehmen solve` as a user meets it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn solve(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nehmen"));
    command.arg("solve").args(args.split(' ')).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// The stdout of a command that must succeed without a word on stderr.
fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""), "{command:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn printed(args: &str) -> String {
    stdout_of(&mut solve(args))
}

/// What is printed, with its wrapping undone.
fn said(args: &str) -> String {
    printed(args).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn answer(args: &str) -> Value {
    serde_json::from_str(&printed(&format!("{args} --json"))).unwrap()
}

#[test]
fn the_answer_is_a_sentence() {
    for (args, sentence) in [
        ("--game nehmen5", "With 100 sticks, the player to move (the computer) wins by taking 7 or 19."),
        (
            "--game nehmen2 --after 4",
            "With 96 sticks after a move of 4, the player to move (the computer) loses against perfect play.",
        ),
        ("--sticks 1 --max 5 --last 1", "With 1 stick after a move of 1, the player to move is stuck, and so loses."),
        (
            "--sticks 2 --max 5 --rule last-two --misere --last 1,2",
            "With 2 sticks after moves of 1 and 2, the player to move is stuck, and so wins.",
        ),
    ] {
        assert!(said(args).ends_with(sentence), "{}", said(args));
    }
}

#[test]
fn the_period_is_stated_in_plain_words() {
    for (args, piles) in [
        ("--max 5", "the piles that leave a remainder of 0 or 7 when divided by 13 (0, 7, 13, 20, 26 and so on)."),
        ("--max 4", "the multiples of 5 (0, 5, 10, 15, 20 and so on). The pattern repeats every 5 sticks"),
        ("--moves 1,4,10 --rule plain", "0, 2, 5 and 7; then from 11 on, the piles that leave a remainder of 2, 5,"),
        ("--max 1", "0, and no others. From 1 on, the winner never changes."),
        ("--moves 3 --misere", "from 3 on, every pile."),
    ] {
        let said = said(&format!("{args} --period"));
        assert!(said.contains(&format!("loses. Losing piles for the player who starts: {piles}")), "{said}");
    }
}

#[test]
fn without_a_pile_json_has_no_position() {
    let found = answer("--max 25 --period --strategy");
    let fields: Vec<_> = found.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["losing_before_start", "losing_residues", "period", "rules", "strategy", "table_period"]);
    let paragraphs = found["strategy"].as_array().unwrap();
    let said = said("--max 25 --strategy");
    assert!(said.contains("by 53") && paragraphs.iter().all(|text| said.contains(text.as_str().unwrap())), "{said}");
}

#[test]
fn a_range_gives_what_single_runs_give() {
    for (maxes, first, last, flags) in [
        (&["3", "4", "5"][..], 0_u64, 8, "--values --period --strategy"),
        (&["5"], 10_u64.pow(18) - 15, 10_u64.pow(18), "--misere"),
        (&["4"], 1, 12, "--rule last-two --last 4,1 --values"),
        (&["half"], 1, 6, "--values"),
    ] {
        let single = |max| (first..=last).map(move |pile| answer(&format!("--max {max} --sticks {pile} {flags}")));
        let max = if let [low, .., high] = maxes { format!("{low}..{high}") } else { maxes.concat() };
        let rows = answer(&format!("--max {max} --sticks {first}..{last} {flags}"));
        assert_eq!(rows, Value::from_iter(maxes.iter().flat_map(single)), "{flags}");
    }
    assert_eq!(answer("--max 2..2 --heaps 3,4"), json!([answer("--max 2 --heaps 3,4")]));
    assert_eq!(answer("--max 1e1..1e1 --period"), json!([answer("--max 10 --period")]));
}

#[test]
fn a_row_past_a_limit_loses_no_other() {
    let args = "--sticks 5000..5001 --rule fibonacci --values";
    let (text, json) = (solve(args).output().unwrap(), solve(args).arg("--json").output().unwrap());
    assert_eq!((text.status.code(), json.status.code()), (Some(2), Some(2)));
    let text = String::from_utf8(text.stdout).unwrap();
    assert!(text.contains("wins: take") && text.contains("5001  not solved: Grundy values"), "{text}");
    let rows: Value = serde_json::from_slice(&json.stdout).unwrap();
    assert_eq!((&rows[0]["wins"], &rows[1]["sticks"]), (&json!(true), &json!(5001)));
    assert!(rows[1]["error"].as_str().unwrap().contains("limit of 5000"));
}

#[test]
fn every_line_fits_eighty_columns() {
    for args in [
        "--sticks 1e18 --max 6 --rule last-two --misere --period --strategy --map",
        "--sticks 999999999999999999..1e18 --max 5..7 --rule last-two --period --strategy",
        "--sticks 8..9 --max 5..7 --rule last-two --period --values",
        "--heaps 1e18,1e18,1e18 --max half --misere --values --strategy",
        "--heaps 9,9,9,9,9,9,9,9,9 --max 1..4",
    ] {
        let shown = printed(args);
        assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    }
}

#[test]
fn only_solve_takes_a_range() {
    for args in ["host --sticks 1..9 --max 3", "play --sticks 9 --max 1..3 -- true", "audit --sticks 1..9 -- true"] {
        let output = Command::new(env!("CARGO_BIN_EXE_nehmen")).args(args.split(' ')).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains("only `nehmen solve` takes a range"), "{message}");
    }
}

#[test]
fn json_holds_the_position_and_all_that_was_asked() {
    let expected = json!({
        "rules": {"max": 5, "forbid_ago": [1], "misere": false},
        "sticks": 6, "last": [5], "wins": true, "winning_moves": [3],
        "grundy": 2, "remoteness": 3,
        "period": {"start": 0, "length": 13}, "table_period": 13, "losing_before_start": [], "losing_residues": [0, 7],
    });
    assert_eq!(answer("--sticks 20 --max 5 --after 5,4,5 --values --period"), expected);
}

#[test]
fn last_forgets_what_the_rules_forget() {
    assert_eq!(answer("--sticks 6 --max 5 --last 5,4,5"), answer("--sticks 20 --max 5 --after 5,4,5"));
}

#[test]
fn remoteness_counts_the_moves_left_and_a_stuck_misere_position_has_grundy_value_one() {
    for (args, grundy, remoteness) in [
        ("--game flags21", 0, 11),
        ("--game flags21 --sticks 0", 1, 0),
        ("--sticks 3 --max 3 --rule plain", 3, 1),
        ("--sticks 8 --max 3 --rule plain", 0, 4),
        ("--sticks 2 --max 9 --rule last-two --last 9,2", 1, 1),
    ] {
        let answer = answer(&format!("{args} --values"));
        assert_eq!((&answer["grundy"], &answer["remoteness"]), (&json!(grundy), &json!(remoteness)), "{args}");
    }
}

#[test]
fn a_bare_table_is_all_that_stdout_holds() {
    let expected = "\
sticks,last,wins,winning_moves,grundy,remoteness
0,,false,,0,0
0,1,false,,0,0
0,2,false,,0,0
1,,true,1,1,1
1,1,false,,0,0
1,2,true,1,1,1
2,,true,1 2,1,1
2,1,true,2,1,1
2,2,true,1,1,1
";
    assert_eq!(printed("--sticks 2 --max 2 --table --values"), expected);
}

#[test]
fn files_leave_stdout_to_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let game = "--sticks 20 --max 5 --rule last-two --after 5,4";
    let shown = stdout_of(solve(&format!("{game} --json --table t.csv --svg m.svg")).current_dir(&folder));
    assert_eq!(shown, printed(&format!("{game} --json")));

    let file = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(file("t.csv"), printed(&format!("{game} --table")));
    assert_eq!(file("t.csv").lines().count(), 1 + 21 * (1 + 5 + 5 * 4));
    assert_eq!(file("m.svg"), printed(&format!("{game} --svg -")));
}

#[test]
fn the_map_shows_each_last_move() {
    let expected = "
pile 0         10
none ■······■·····■·
   1 ■■·····■·····■■
   2 ■······■·····■·
   3 ■··■··■■···W·■·
   4 ■···■··■···■·■·
   5 ■····■·■····■■·
";
    let shown = printed("--sticks 14 --max 5 --after 3 --map");
    assert!(shown.ends_with(expected), "{shown}");
}

#[test]
fn the_map_of_a_huge_pile_shows_its_top() {
    let shown = printed("--sticks 1000000000000000000 --max 3 --rule plain --map");
    assert!(shown.replace('\n', " ").contains("only piles 999999999999999800 to 1000000000000000000"), "{shown}");
    assert!(shown.ends_with("■···■···L\n"), "{shown}");
}

#[test]
fn colour_follows_the_environment() {
    let is_coloured = |settings: &[&str]| {
        stdout_of(solve("--game flags21 --map").envs(settings.iter().map(|name| (name, "1")))).contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(&[]));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut child =
        solve("--sticks 500000 --max 9 --table").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (header.as_str(), output.status.code(), output.stderr),
        ("sticks,last,wins,winning_moves", Some(0), vec![])
    );
}

#[test]
fn a_refusal_gives_its_reason_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (args, reason) in [
        ("--sticks 9 --max 3 --after 2,2", "move 2 of --after takes 2 of 7 sticks, but that repeats"),
        ("--sticks 4 --max 3 --after 3,2", "more than the pile holds"),
        ("--sticks 9 --max 3 --last 4", "--last holds a move of 4"),
        ("--sticks 9 --max 3 --last 1 --after 2", "cannot be used with"),
        ("--max 5", "give the pile"),
        ("--period", "give the moves"),
        ("--max 5 --period --map", "--map needs a pile"),
        ("--max 5 --strategy --values", "--values needs a pile"),
        ("--game nehmen1 --table --strategy", "give --table a FILE"),
        ("--sticks 9 --max 5..1", "runs backwards"),
        ("--sticks 9.. --max 5", "as in 1..100"),
        ("--sticks 9 --max 0..5", "between 1 and"),
        ("--sticks 9 --max 1e6..1000001", "between 1 and"),
        ("--sticks 0..1e18 --max 1..1e6", "past the limit of 10000"),
        ("--sticks 9 --max 1..5 --last 4", "--last holds a move of 4"),
        ("--sticks 1..9 --max half --period", "fixed amounts"),
        ("--sticks 1..9 --max 3 --map", "--map is about one game"),
        ("--sticks 1..9 --max 3 --svg out", "--svg is about one game"),
        ("--sticks 9 --max 1..3 --table", "--table is about one game"),
        ("--sticks 9 --max 1..3 --after 1", "--after is about one game"),
        ("--game nehmen1 --map --json", "cannot be used with"),
        ("--game nehmen1 --table --json", "give --table a FILE"),
        ("--game nehmen1 --table --period", "give --table a FILE"),
        ("--game nehmen1 --svg - --values", "give --svg a FILE"),
        ("--game nehmen1 --table out --svg out", "a FILE each"),
        ("--game nehmen1 --table out --svg .", "cannot write ."),
        ("--sticks 1000000000000 --max 5 --svg out --table t.csv", "past its limit of 10000000"),
        ("--sticks 1000000000000 --max 5 --svg out --values", "work limit"),
        ("--sticks 1000000000000 --max 1000000 --forbid-ago 1,2,3", "memory limit"),
    ] {
        let output = solve(args).current_dir(&folder).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(reason), "{args}: {message}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{args}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn the_picture_in_the_docs_is_current() {
    assert_eq!(printed("--sticks 20 --max 5 --after 5,4,5,3,2,1 --svg -"), include_str!("../docs/img/sample-game.svg"));
}
