//! Several heaps, half, squares and Fibonacci, as a user of `solve`, `host` and the library meets them.

use assert_cmd::Command;
use nehmen::heaps;
use serde_json::{Value, json};

/// The exit status, stdout and stderr.
fn nehmen(args: &str, input: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nehmen"));
    let output = command.args(args.split(' ')).env_remove("CLICOLOR_FORCE").write_stdin(input).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn printed(args: &str) -> String {
    let (status, out, errors) = nehmen(&format!("solve {args}"), "");
    assert_eq!((status, errors.as_str()), (Some(0), ""), "{args}");
    out
}

fn answer(args: &str) -> Value {
    serde_json::from_str(&printed(&format!("{args} --json"))).unwrap()
}

fn hosted(args: &str, input: &str) -> String {
    let (status, out, errors) = nehmen(&format!("host {args}"), input);
    assert_eq!((status, errors.as_str()), (Some(0), ""), "{args}: {out}");
    out
}

#[test]
fn the_answer_is_a_sentence() {
    for (args, situation, outcome) in [
        ("--heaps 3,4,5", "heaps of 3, 4 and 5", "wins by taking 2 from heap 1"),
        ("--heaps 3,4,5 --after 1:2", "heaps of 1, 4 and 5", "loses against perfect play"),
        ("--heaps 1,1 --moves 2,3 --misere", "heaps of 1 and 1", "is stuck, and so wins"),
        ("--sticks 100 --max half --misere", "100 sticks", "wins by taking 37"),
        ("--sticks 20 --rule fibonacci --after 1", "19 sticks after a move of 1", "wins by taking 1"),
        ("--sticks 1 --rule fibonacci", "1 stick", "is stuck, and so loses"),
        ("--sticks 11 --moves squares", "11 sticks", "wins by taking 1, 4 or 9"),
    ] {
        let said = printed(args).replace('\n', " ");
        assert!(said.ends_with(&format!("With {situation}, the player to move {outcome}. ")), "{said}");
    }
}

#[test]
fn json_has_heaps_in_place_of_sticks() {
    let found = answer("--heaps 7,5,10 --max 3 --values");
    assert_eq!((&found["heaps"], found.get("sticks")), (&json!([7, 5, 10]), None));
    assert_eq!((&found["grundy"], &found["heap_values"]), (&json!(0), &json!([3, 1, 2])));
    assert_eq!(answer("--heaps 7,5,8 --max 3")["winning_moves"], json!([[1, 2], [2, 2], [3, 2]]));
}

#[test]
fn moves_can_be_as_large_as_the_pile() {
    let huge = 10_u64.pow(18);
    assert_eq!(answer("--heaps 1e18,1")["winning_moves"], json!([[1, huge - 1]]));
    assert_eq!(answer("--sticks 1e18 --max half --misere")["winning_moves"], json!([huge - (1 << 59) + 1]));
    let found = answer("--sticks 1e18 --rule fibonacci --after 4e17");
    assert_eq!((&found["sticks"], &found["last"]), (&json!(huge / 10 * 6), &json!([huge / 10 * 4])));
    assert_eq!(found["winning_moves"].as_array().unwrap().last(), Some(&found["sticks"]));
}

#[test]
fn tables_list_every_position() {
    assert_eq!(
        printed("--heaps 1,2 --table --values"),
        "heaps,last,wins,winning_moves,grundy\n0 0,,false,,0\n0 1,,true,2:1,1\n0 2,,true,2:2,2\n\
         1 0,,true,1:1,1\n1 1,,false,,0\n1 2,,true,2:1,3\n"
    );
    assert!(printed("--sticks 3 --rule fibonacci --table").ends_with("\n3,,false,\n3,1,false,\n3,2,true,3\n"));
}

#[test]
fn maps_show_one_pile() {
    assert!(printed("--sticks 16 --max half --misere --map").ends_with(" ·■·■···■·······■W\n"));
    let fibonacci = printed("--sticks 60 --rule fibonacci --after 26 --map");
    assert!(fibonacci.contains("none ■■■■·■··■····■·······■"), "{fibonacci}");
    assert!(fibonacci.lines().any(|line| line.starts_with("  26 ") && line.contains('W')), "{fibonacci}");
    for args in ["--sticks 1e18 --max half --after 4e17", "--sticks 30 --moves squares --after 25,1"] {
        assert!(roxmltree::Document::parse(&printed(&format!("{args} --svg -"))).is_ok());
    }
}

#[test]
fn what_makes_no_sense_is_refused_with_its_reason() {
    for (args, reason) in [
        ("solve --heaps 3,4 --map", "one pile"),
        ("solve --heaps 3,4 --svg -", "one pile"),
        ("solve --heaps 3,4 --period", "one pile with fixed amounts"),
        ("solve --sticks 9 --max half --period", "one pile with fixed amounts"),
        ("solve --heaps 3,4 --last 1", "remember no move"),
        ("solve --heaps 3,4 --after 2", "names no heap"),
        ("solve --heaps 3,4 --after 0:1", "the heaps are 1 to 2"),
        ("solve --heaps 3,4 --after 1:1,1:3", "move 2 of --after takes 3 of 2 sticks"),
        ("solve --sticks 9 --max 3 --after 1:1", "there is one pile"),
        ("solve --sticks 9 --max 3 --after 1e12", "not an amount the rules allow"),
        ("solve --sticks 9 --rule fibonacci --last 1,3", "a move of 3"),
        ("solve --sticks 1e18 --rule fibonacci --values", "limit of 5000"),
        ("solve --sticks 1e18 --rule fibonacci --table", "limit"),
        ("solve --sticks 1e18 --rule fibonacci --last 1e12 --map", "a map shows"),
        ("solve --sticks 1e18 --moves squares", "limit"),
        ("solve --heaps 1e18,1e18,1e18 --table", "limit"),
        ("host --heaps 1e9,1", "at most 65535"),
        ("host --sticks 1e9 --max half", "limit of 1000000"),
    ] {
        let (status, out, errors) = nehmen(args, "");
        assert!(status == Some(2) && out.is_empty() && errors.contains(reason), "{args}: {errors}");
    }
}

#[test]
fn the_host_shows_the_heaps_after_every_move() {
    let game = hosted("--heaps 1,2", "hint\n3 1\n1 2\n2 0\n2\n2, 1\n2 1\n");
    for said in [
        "Heap 1: 1\nHeap 2: 2\nYour move (HEAP AMOUNT): ",
        "Hint: taking 1 from heap 2 wins.",
        "Not allowed: the heaps are numbered 1 to 2.",
        "Not allowed: heap 1 holds only 1 stick.",
        "Not allowed: a move takes at least 1, and at most all of heap 2.",
        "\"2\" is not a valid move.",
        "Heap 1: 1\nHeap 2: 1\nI take 1 from heap 1.\nHeap 1: 0\nHeap 2: 1\n",
    ] {
        assert!(game.contains(said), "{said}\n{game}");
    }
    assert!(game.ends_with("Heap 1: 0\nHeap 2: 0\nI cannot move, so you win.\n"), "{game}");
}

#[test]
fn the_host_says_what_may_be_taken_now() {
    for (args, input, said) in [
        ("--sticks 20 --max half", "11\nquit\n", "(1 to 10): Not allowed: a move takes 1 to 10 now."),
        ("--sticks 13 --rule fibonacci", "1\nquit\n", "I take 1.\n11 sticks left. Your move (1 or 2): "),
        ("--sticks 900 --moves squares", "2\nquit\n", "(a square up to 900): Not allowed: a move takes a square"),
    ] {
        let game = hosted(args, input);
        assert!(game.contains(said), "{game}");
    }
}

#[test]
fn the_library_gives_the_values_and_the_refusals_of_the_command() {
    let value = heaps::value(&heaps::Rules::half().misere(true), &[9, 14, 30]).unwrap();
    let printed = answer("--heaps 9,14,30 --max half --misere --values");
    assert_eq!((&printed["grundy"], &printed["heap_values"]), (&json!(value.grundy), &json!(value.heap_values)));

    for (args, rules, pile) in [
        ("--moves squares", heaps::Rules::squares(), 1_000_001),
        ("--rule fibonacci", heaps::Rules::fibonacci(None).unwrap(), 5_001),
    ] {
        let refusal = heaps::value(&rules, &[pile]).unwrap_err().to_string();
        let (status, _, errors) = nehmen(&format!("solve --sticks {pile} {args} --values"), "");
        assert!(status == Some(2) && errors.contains(&refusal), "{errors}");
    }
}
