//! Learning a program from its path alone, against the C game and fixtures/games/parlour.py.

use std::fs;

use serde::Deserialize;

use crate::support::{PARLOUR, RULES, Report, Scratch, assert_has};

/// One job and a seed give the same games on any machine.
const REPEATABLY: &str = "--seed 1 --jobs 1";

const LONG_SET_UP: &str = "setup=mode,name,pile,limit,seat";

/// What `learn --json` prints.
#[derive(Debug, Deserialize)]
struct Learnt {
    plays: Option<Vec<String>>,
    answers: Vec<String>,
    reply: Option<String>,
    games: usize,
    detail: String,
}

impl Learnt {
    #[track_caller]
    fn plays(self, flags: &str) -> Self {
        assert_eq!(self.plays.as_ref().map(|words| words.join(" ")).as_deref(), Some(flags), "{self:?}");
        self
    }

    #[track_caller]
    fn could_not_tell(self, what: &str) -> Self {
        assert_eq!(self.plays, None, "{self:?}");
        assert_has(&self.detail, &format!("Could not tell {what}"));
        self
    }
}

#[track_caller]
fn learn(scratch: &Scratch, flags: &str, command: &str) -> Learnt {
    let ran = scratch.nehmen(&format!("learn --json --budget 600 {REPEATABLY} {flags} -- {command}"));
    let learnt: Learnt = serde_json::from_str(&ran.stdout).unwrap_or_else(|error| panic!("{error}: {ran:?}"));
    ran.exits(i32::from(learnt.plays.is_none()));
    learnt
}

/// Holds any claim of a win against the parlour's own account.
#[track_caller]
fn play_parlour(scratch: &Scratch, flags: &str, options: &str) -> Report {
    let report = scratch.play_command(&format!("{REPEATABLY} --attempts 3 {flags}"), &format!("{PARLOUR} {options}"));
    if report.verdict == "won" {
        scratch.confirm_win(&report);
    }
    report
}

#[track_caller]
fn play_c_game(scratch: &Scratch, flags: &str, options: &str) -> Report {
    scratch.play(&format!("{REPEATABLY} --attempts 3 {flags}"), options)
}

fn plays(report: &Report) -> Option<String> {
    report.plays.as_ref().map(|words| words.join(" "))
}

/// Runs the `nehmen play` command that `text` ends with, which must win its first game and try nothing else.
#[track_caller]
fn assert_command_wins_at_once(scratch: &Scratch, text: &str) {
    let (_, command) = text.rsplit_once("nehmen play ").unwrap_or_else(|| panic!("no command in {text}"));
    let (flags, program) = command.lines().next().unwrap().split_once(" -- ").unwrap();
    scratch.write("ledger", "");
    let report = scratch.play_command(&format!("--attempts 1 {flags}"), program).is("won");
    scratch.confirm_win(&report);
    assert_eq!((scratch.count_in_ledger("started"), scratch.count_in_ledger("refused")), (1, 0));
    assert_eq!(report.plays, None);
}

#[test]
fn a_path_alone_gives_a_win_that_replays_without_the_program() {
    let scratch = Scratch::new();
    let won = play_c_game(&scratch, "", "").is("won");
    assert_eq!((plays(&won).as_deref(), won.conceded, won.attempts), (Some(RULES), true, 1));
    assert_eq!(scratch.cast(won.cast()).header["given"]["basis"]["bans"], "learnt");

    fs::remove_file(scratch.path("game")).unwrap();
    let replayed = scratch.verify(won.cast()).is("won");
    assert_eq!((replayed.moves, replayed.plays), (won.moves, won.plays));
}

#[test]
fn a_long_set_up_leads_to_a_game_against_the_computer() {
    let scratch = Scratch::with_python();
    let won = play_parlour(&scratch, "", LONG_SET_UP).is("won").says("\"What is your name?\" with \"Student\"");
    let answers = scratch.cast(won.cast()).header["given"]["answers"].take();
    let answer = |at: usize| answers[at].as_str().unwrap();
    assert_eq!(answer(0), "2");
    assert_eq!(plays(&won).unwrap(), format!("--sticks {} --max {} --rule plain", answer(2), answer(3)));
}

#[test]
fn it_takes_the_seat_that_wins() {
    for (sticks, first) in [(20, "computer"), (21, "human")] {
        let won = play_parlour(
            &Scratch::with_python(),
            &format!("--sticks {sticks}"),
            &format!("setup=seat sticks={sticks}"),
        )
        .is("won");
        assert_eq!((won.first.as_deref(), won.forced_win), (Some(first), Some(true)));
    }
}

#[test]
fn every_ban_is_told_from_the_others() {
    let bans = [
        ("", "--rule plain"),
        ("1", "--rule nehmen"),
        ("2", "--rule own-last"),
        ("1,2", "--rule last-two"),
        ("1,3", "--rule opponent-last-two"),
        ("3", "--forbid-ago 3"),
        ("2,3", "--forbid-ago 2,3"),
        ("1,2,3", "--forbid-ago 1,2,3"),
    ];
    for (ago, rule) in bans {
        learn(
            &Scratch::with_python(),
            "--sticks 30 --misere=false",
            &format!("{PARLOUR} sticks=30 moves=1,2,3,4,5 ago={ago}"),
        )
        .plays(&format!("--sticks 30 --max 5 {rule}"));
    }
}

#[test]
fn a_set_of_amounts_is_learnt() {
    let won = play_parlour(&Scratch::with_python(), "--sticks 22", "sticks=22 moves=1,3,4").is("won");
    assert_eq!(plays(&won).unwrap(), "--sticks 22 --moves 1,3,4 --rule plain");
}

#[test]
fn misere_is_learnt() {
    for voice in ["plain", "last-one"] {
        let options = format!("voice={voice} sticks=22 max=3 ban=no misere=yes");
        let won = play_c_game(&Scratch::new(), "--sticks 22", &options).is("won");
        assert_eq!(plays(&won).unwrap(), "--sticks 22 --max 3 --rule plain --misere");
    }
}

#[test]
fn a_game_that_counts_up_is_learnt() {
    learn(&Scratch::new(), "", "./game voice=counting").plays(RULES);
}

#[test]
fn a_move_may_be_chosen_from_a_menu() {
    assert_eq!(plays(&play_c_game(&Scratch::new(), "--sticks 23", "voice=menu").is("won")).unwrap(), RULES);
}

#[test]
fn a_move_may_be_typed_as_the_new_total_or_as_what_is_left() {
    for form in ["total", "left"] {
        let scratch = Scratch::with_python();
        let won = play_parlour(&scratch, "--sticks 21", &format!("typed={form}")).is("won").says("A move is typed as");
        assert_eq!(plays(&won).unwrap(), "--sticks 21 --max 3 --rule plain");
        assert_eq!(scratch.cast(won.cast()).header["given"]["reply"], format!("{{{form}}}"));
        scratch.verify(won.cast());
    }
}

#[test]
fn a_dealt_pile_is_told_from_a_fixed_one() {
    for (sticks, opening) in [("25", "25"), ("random", "auto"), ("clock", "auto")] {
        let scratch = Scratch::with_python();
        let learnt = learn(&scratch, "", &format!("{PARLOUR} sticks={sticks}"));
        let learnt = learnt.plays(&format!("--sticks {opening} --max 3 --rule plain"));
        assert_eq!((learnt.answers.len(), learnt.reply), (0, None));
        assert_eq!(learnt.games, scratch.count_in_ledger("started"));
        assert!(learnt.games <= 100, "{} games", learnt.games);
    }
}

#[test]
fn a_program_that_quits_on_an_illegal_move_is_learnt() {
    let won = play_parlour(&Scratch::with_python(), "--sticks 21", "illegal=quit").is("won");
    assert_eq!(plays(&won).unwrap(), "--sticks 21 --max 3 --rule plain");
}

#[test]
fn a_program_that_refuses_nothing_is_beaten_within_its_stated_limit() {
    let won =
        play_parlour(&Scratch::with_python(), "--sticks 21", "illegal=accept").is("won").says("it refuses nothing");
    assert_eq!(plays(&won).unwrap(), "--sticks 21 --max 3 --rule plain");
    assert!(won.moves.iter().all(|take| (1..=3).contains(take)), "{won:?}");
}

#[test]
fn nothing_destructive_is_chosen_or_confirmed() {
    // The pile is lost, so every other answer is tried in search of a better start.
    let scratch = Scratch::with_python();
    play_parlour(&scratch, "--sticks 20", "setup=erase,overwrite sticks=20").is("lost");
    assert_eq!(scratch.count_in_ledger("harm"), 0, "{}", scratch.read("ledger"));
}

#[test]
fn only_the_user_names_a_file() {
    let (scratch, command) = (Scratch::with_python(), format!("{PARLOUR} setup=file"));
    assert_has(&learn(&scratch, "", &command).could_not_tell("how to play it").detail, "no answer looks harmless");
    play_parlour(&scratch, "", "setup=file").is("not-understood").says("--answer");
    assert_eq!(scratch.count_in_ledger("harm"), 0, "{}", scratch.read("ledger"));

    play_parlour(&scratch, "--sticks 21 --answer log", "setup=file").is("won");
    assert_eq!(scratch.count_in_ledger("harm"), scratch.count_in_ledger("harm: wrote to log"));
}

#[test]
fn wrong_flags_are_named_with_a_command_that_works() {
    for (flags, options, contrast) in [
        ("--sticks 21 --max 3 --rule plain", "moves=1,2,3,4,5", "`--max 5`, not 3"),
        ("--sticks 22 --max 3 --rule plain", "sticks=22 misere=yes", "`--misere`, which was not given"),
        ("--sticks 23 --max 5 --rule nehmen", "sticks=23 moves=1,2,3,4,5", "`--rule plain`, not nehmen"),
    ] {
        let scratch = Scratch::with_python();
        let report =
            scratch.play_command(&format!("{REPEATABLY} --attempts 40 {flags}"), &format!("{PARLOUR} {options}"));
        let report = report.is("not-understood").says(contrast);
        assert_has(&report.detail, &format!("nehmen play {} -- ", plays(&report).unwrap()));
        assert_command_wins_at_once(&scratch, &report.detail);
    }
}

#[test]
fn an_audit_holds_a_program_to_the_given_rules_and_names_its_own() {
    let report = Scratch::new().audit("--attempts 40", "max=7").is("illegal-move").says("`--max 7`, not 5");
    assert_eq!(plays(&report).unwrap(), "--sticks 23 --max 7 --rule nehmen");
    assert_eq!(Scratch::new().audit("--attempts 10", "").is("flawless").plays, None);
}

#[test]
fn an_audit_needs_no_rules() {
    let ran = Scratch::new().nehmen(&format!("audit --json --budget 600 --attempts 20 {REPEATABLY} ./game"));
    assert_eq!(plays(&ran.exits(0).only_report().is("flawless")).as_deref(), Some(RULES));
}

#[test]
fn a_program_that_is_no_game_is_neither_beaten_nor_accused() {
    for script in
        ["echo 'Hello, world'", "echo 'You win!'", "printf 'Your age: '; read -r age; echo $age is a fine age"]
    {
        let scratch = Scratch::new();
        scratch.write("other.sh", script);
        learn(&scratch, "", "sh other.sh").could_not_tell("how to play it");
        assert_eq!(scratch.play_command("--attempts 3", "sh other.sh").is("not-understood").plays, None);
    }
}

#[test]
fn a_program_that_always_says_you_win_gives_no_win() {
    let report = play_parlour(&Scratch::with_python(), "--sticks 20", "sticks=20 flatters=yes");
    report.is("not-understood").says("Could not tell who wins");
}

#[test]
fn learnt_rules_give_no_win_without_a_concession() {
    let scratch = Scratch::new();
    play_c_game(&scratch, "--sticks 23", "voice=curt").is("not-understood").says("Could not tell who wins");
    assert!(!scratch.has("sessions/game.cast"));
    // The ending is given here, and the program shows the last move.
    assert!(!play_c_game(&scratch, "--sticks 23 --misere=false", "voice=curt").is("won").conceded);
    assert!(!scratch.play_once("", "voice=curt").is("won").conceded);
}

#[test]
fn the_printed_command_needs_no_learning() {
    let scratch = Scratch::with_python();
    let ran = scratch.nehmen(&format!("learn --budget 600 {REPEATABLY} -- {PARLOUR} {LONG_SET_UP} typed=left"));
    assert_command_wins_at_once(&scratch, &ran.exits(0).stdout);
}

#[test]
fn a_saved_profile_needs_no_learning() {
    let (scratch, options) = (Scratch::with_python(), format!("{LONG_SET_UP} typed=left misere=yes"));
    let learnt = learn(&scratch, "--save kept.profile", &format!("{PARLOUR} {options}"));
    assert_has(&learnt.detail, "saved in kept.profile");
    scratch.write("ledger", "");
    assert_eq!(play_parlour(&scratch, "--profile kept.profile", &options).is("won").plays, learnt.plays);
    assert_eq!((scratch.count_in_ledger("started"), scratch.count_in_ledger("refused")), (1, 0));
}

#[test]
fn nothing_is_saved_where_no_game_was_found() {
    let scratch = Scratch::new();
    learn(&scratch, "--save kept.profile", "true").could_not_tell("how to play it");
    assert!(!scratch.has("kept.profile"));
}

#[test]
fn a_large_first_move_is_no_example() {
    let game = r#"
pile = 26
while pile:
    take = next((pile - left for left in (15, 7, 3, 1) if left < pile <= 2 * left), 1)
    pile -= take
    print(f"Red takes {take} chips.")
    while not 1 <= (take := int(input(f"{pile} left. Your move: "))) <= max(1, pile // 2):
        print("That is not allowed.")
    print(f"{pile} - {take} = {pile - take}")
    pile -= take
print("I win.")
"#;
    let scratch = Scratch::with_python();
    scratch.write("game.py", game);
    learn(&scratch, "", "python3 game.py").plays("--sticks 26 --max half --rule plain --misere");
}

#[test]
fn the_pile_is_that_of_the_games_and_not_the_first_guess() {
    let game = r#"
pile = 23
print("Two players, 23 coins.")
while input("Menu\n 1. Play a friend\n 2. Play the bot\n> ") != "2":
    print("Choose 2 or 1.")
input("Difficulty (1-3): ")
print(f"Position is: {pile}")
while pile:
    while not 1 <= (take := int(input("How many do you take? "))) <= max(1, pile // 2):
        print("Nice try, but no.")
    print(f"{pile} - {take} = {pile - take}\nPosition is: {pile - take}")
    pile -= take
    take = next((pile - left for left in (11, 5, 2, 0) if left < pile <= 2 * left + 1), 1)
    pile -= take
    print(f"Second player takes {take} coins.\nPosition is: {pile}")
print("First player loses.")
"#;
    let scratch = Scratch::with_python();
    scratch.write("game.py", game);
    learn(&scratch, "", "python3 game.py").plays("--sticks 23 --max half --rule plain");
}

#[test]
fn a_move_at_two_terse_prompts_is_no_set_up() {
    let game = r#"
heaps, heap, take = [3, 3, 6], 2, 6
while True:
    heaps[heap] -= take
    print(f"I take {take} from row {heap + 1}.")
    if not any(heaps):
        raise SystemExit(print("I win."))
    for index, size in enumerate(heaps):
        print(f"Row {index + 1}: {'o ' * size}")
    legal = [(str(index + 1), str(take)) for index, size in enumerate(heaps) for take in range(1, size + 1)]
    while (move := (input("Row? "), input("Amount? "))) not in legal:
        print("That is not allowed.")
    heaps[int(move[0]) - 1] -= int(move[1])
    heap, take = 2 - int(move[0]), int(move[1])
"#;
    let scratch = Scratch::with_python();
    scratch.write("game.py", game);
    let learnt = learn(&scratch, "--heaps 3,3,6 --rule plain", "python3 game.py");
    assert_eq!((learnt.answers, learnt.reply.as_deref()), (Vec::new(), Some("{heap}{enter}{take}")));
}

#[test]
fn a_winner_by_another_rule_than_the_last_move_is_no_ending() {
    let game = r#"
pile, ours = 23, 0
while pile:
    while not 1 <= (take := int(input(f"{pile} left. Your move: "))) <= min(3, pile):
        print("That is not allowed.")
    pile, ours = pile - take, ours + take
    if pile:
        print("I take", reply := pile % 4 or 1)
        pile -= reply
print("You win." if ours % 2 else "I win.")
"#;
    let scratch = Scratch::with_python();
    scratch.write("game.py", game);
    learn(&scratch, "", "python3 game.py").could_not_tell("who wins");
}

#[test]
fn an_amount_that_is_cut_down_is_not_explained_by_a_larger_opening() {
    let game = r#"
pile = 22
print(f"There are {pile} sticks.")
while pile > 0:
    pile -= (take := min(3, pile, int(input("How many? "))))
    print(f"You took {take} sticks. There are {pile} left.")
    if not pile:
        exit(print("You win."))
    pile -= (take := pile % 4 or 1)
    print(f"I took {take} sticks. There are {pile} left.")
print("I win.")
"#;
    let scratch = Scratch::with_python();
    scratch.write("game.py", game);
    learn(&scratch, "", "python3 game.py").plays("--sticks 22 --max 3 --rule plain");
    scratch.write("game.py", game.replacen("print(f\"There are {pile} sticks.\")", "", 1));
    learn(&scratch, "", "python3 game.py").plays("--sticks 22 --max 3 --rule plain");
}
