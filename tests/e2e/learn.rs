//! Learning a program from its path alone, against the C game and fixtures/small-games/parlour.c.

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

/// Learns a shell script, which may ask its questions with these functions. A reply that should be a number
/// and is none ends it with an error.
#[track_caller]
fn learn_script(flags: &str, script: &str) -> Learnt {
    let functions = r#"
ask() { printf "$1"; read -r reply || exit; }
ask_number() { ask "$1"; [ "$reply" -eq "$reply" ] || exit 1; take=$reply; }
ask_up_to() { until ask_number "$2"; [ $take -ge 1 ] && [ $take -le $1 ]; do echo "$3"; done; }
"#;
    let scratch = Scratch::new();
    scratch.write("game.sh", format!("{functions}{script}"));
    learn(&scratch, flags, "sh game.sh")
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
    let scratch = Scratch::with_small_games();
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
            &Scratch::with_small_games(),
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
            &Scratch::with_small_games(),
            "--sticks 30 --misere=false",
            &format!("{PARLOUR} sticks=30 moves=1,2,3,4,5 ago={ago}"),
        )
        .plays(&format!("--sticks 30 --max 5 {rule}"));
    }
}

#[test]
fn a_set_of_amounts_is_learnt() {
    let won = play_parlour(&Scratch::with_small_games(), "--sticks 22", "sticks=22 moves=1,3,4").is("won");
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
        let scratch = Scratch::with_small_games();
        let won = play_parlour(&scratch, "--sticks 21", &format!("typed={form}")).is("won").says("Moves were typed as");
        assert_eq!(plays(&won).unwrap(), "--sticks 21 --max 3 --rule plain");
        assert_eq!(scratch.cast(won.cast()).header["given"]["reply"], format!("{{{form}}}"));
        scratch.verify(won.cast());
    }
}

#[test]
fn a_dealt_pile_is_told_from_a_fixed_one() {
    for (sticks, opening) in [("25", "25"), ("random", "auto"), ("clock", "auto")] {
        let scratch = Scratch::with_small_games();
        let learnt = learn(&scratch, "", &format!("{PARLOUR} sticks={sticks}"));
        let learnt = learnt.plays(&format!("--sticks {opening} --max 3 --rule plain"));
        assert_eq!((learnt.answers.len(), learnt.reply), (0, None));
        assert_eq!(learnt.games, scratch.count_in_ledger("started"));
        assert!(learnt.games <= 100, "{} games", learnt.games);
    }
}

#[test]
fn a_program_that_quits_on_an_illegal_move_is_learnt() {
    let won = play_parlour(&Scratch::with_small_games(), "--sticks 21", "illegal=quit").is("won");
    assert_eq!(plays(&won).unwrap(), "--sticks 21 --max 3 --rule plain");
}

#[test]
fn a_program_that_refuses_nothing_is_beaten_within_its_stated_limit() {
    let won = play_parlour(&Scratch::with_small_games(), "--sticks 21", "illegal=accept")
        .is("won")
        .says("it refuses nothing");
    assert_eq!(plays(&won).unwrap(), "--sticks 21 --max 3 --rule plain");
    assert!(won.moves.iter().all(|take| (1..=3).contains(take)), "{won:?}");
}

#[test]
fn nothing_destructive_is_chosen_or_confirmed() {
    // The pile is lost, so every other answer is tried in search of a better start.
    let scratch = Scratch::with_small_games();
    play_parlour(&scratch, "--sticks 20", "setup=erase,overwrite sticks=20").is("lost");
    assert_eq!(scratch.count_in_ledger("harm"), 0, "{}", scratch.read("ledger"));
}

#[test]
fn only_the_user_names_a_file() {
    let (scratch, command) = (Scratch::with_small_games(), format!("{PARLOUR} setup=file"));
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
        let scratch = Scratch::with_small_games();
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
    let report = play_parlour(&Scratch::with_small_games(), "--sticks 20", "sticks=20 flatters=yes");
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
    let scratch = Scratch::with_small_games();
    let ran = scratch.nehmen(&format!("learn --budget 600 {REPEATABLY} -- {PARLOUR} {LONG_SET_UP} typed=left"));
    assert_command_wins_at_once(&scratch, &ran.exits(0).stdout);
}

#[test]
fn a_saved_profile_needs_no_learning() {
    let (scratch, options) = (Scratch::with_small_games(), format!("{LONG_SET_UP} typed=left misere=yes"));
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
pile=26
while [ $pile != 0 ]; do
    take=1
    for left in 1 3 7 15; do [ $left -lt $pile ] && [ $pile -le $((2 * left)) ] && take=$((pile - left)); done
    pile=$((pile - take))
    echo "Red takes $take chips."
    ask_up_to $((pile > 1 ? pile / 2 : 1)) "$pile left. Your move: " "That is not allowed."
    echo "$pile - $take = $((pile - take))"
    pile=$((pile - take))
done
echo "I win."
"#;
    learn_script("", game).plays("--sticks 26 --max half --rule plain --misere");
}

#[test]
fn the_pile_is_that_of_the_games_and_not_the_first_guess() {
    let game = r#"
pile=23
echo "Two players, 23 coins."
until ask "Menu\n 1. Play a friend\n 2. Play the bot\n> "; [ "$reply" = 2 ]; do echo "Choose 2 or 1."; done
ask "Difficulty (1-3): "
echo "Position is: $pile"
while [ $pile != 0 ]; do
    ask_up_to $((pile > 1 ? pile / 2 : 1)) "How many do you take? " "Nice try, but no."
    echo "$pile - $take = $((pile - take))"
    echo "Position is: $((pile -= take))"
    take=1
    for left in 0 2 5 11; do [ $left -lt $pile ] && [ $pile -le $((2 * left + 1)) ] && take=$((pile - left)); done
    echo "Second player takes $take coins."
    echo "Position is: $((pile -= take))"
done
echo "First player loses."
"#;
    learn_script("", game).plays("--sticks 23 --max half --rule plain");
}

#[test]
fn a_move_at_two_terse_prompts_is_no_set_up() {
    let game = r#"
heap1=3 heap2=3 heap3=6 row=3 take=6
is_legal() {
    for index in 1 2 3; do
        for amount in $(seq $((heap$index))); do [ "$row,$take" = $index,$amount ] && return; done
    done
    false
}
while true; do
    : $((heap$row -= take))
    echo "I take $take from row $row."
    [ $heap1,$heap2,$heap3 = 0,0,0 ] && { echo "I win."; exit; }
    for index in 1 2 3; do
        printf "Row $index: "; for _ in $(seq $((heap$index))); do printf 'o '; done; echo
    done
    until ask "Row? "; row=$reply; ask "Amount? "; take=$reply; is_legal; do echo "That is not allowed."; done
    : $((heap$row -= take))
    row=$((3 - row))
done
"#;
    let learnt = learn_script("--heaps 3,3,6 --rule plain", game);
    assert_eq!((learnt.answers, learnt.reply.as_deref()), (Vec::new(), Some("{heap}{enter}{take}")));
}

#[test]
fn a_winner_by_another_rule_than_the_last_move_is_no_ending() {
    let game = r#"
pile=23 ours=0
while [ $pile != 0 ]; do
    ask_up_to $((pile < 3 ? pile : 3)) "$pile left. Your move: " "That is not allowed."
    pile=$((pile - take)) ours=$((ours + take))
    [ $pile = 0 ] && break
    echo "I take $((take = pile % 4 ? pile % 4 : 1))"
    pile=$((pile - take))
done
[ $((ours % 2)) = 1 ] && echo "You win." || echo "I win."
"#;
    learn_script("", game).could_not_tell("who wins");
}

#[test]
fn an_amount_that_is_cut_down_is_not_explained_by_a_larger_opening() {
    let game = r#"
pile=22
echo "There are $pile sticks."
while [ $pile -gt 0 ]; do
    ask_number "How many? "
    for most in 3 $pile; do take=$((take < most ? take : most)); done
    echo "You took $take sticks. There are $((pile -= take)) left."
    [ $pile = 0 ] && { echo "You win."; exit; }
    take=$((pile % 4 ? pile % 4 : 1))
    echo "I took $take sticks. There are $((pile -= take)) left."
done
echo "I win."
"#;
    learn_script("", game).plays("--sticks 22 --max 3 --rule plain");
    learn_script("", &game.replacen("echo \"There are $pile sticks.\"", "", 1))
        .plays("--sticks 22 --max 3 --rule plain");
}

#[test]
fn an_amount_that_is_cut_down_in_silence_is_not_learnt_as_legal() {
    let game = r#"
pile=30
echo "Sticks left: $pile"
while [ $pile -gt 0 ]; do
    ask_number "How many? "
    echo "Sticks left: $((pile -= take > 3 ? 3 : take))"
    [ $pile -le 0 ] && echo "You win." && exit
    echo "Sticks left: $((pile -= pile % 3 + 1 > pile ? pile : pile % 3 + 1))"
done
echo "I win."
"#;
    learn_script("", game).plays("--sticks 30 --max 3 --rule plain");
}

#[test]
fn a_short_first_game_at_a_bare_prompt_is_no_set_up() {
    let game = r#"
pile=3
while :; do
    while [ $pile -gt 0 ]; do
        ask_up_to $((pile < 3 ? pile : 3)) "$pile left\n> " "No."
        [ $((pile -= take)) = 0 ] && echo "You win." && break
        echo "I take $((take = pile % 4 ? pile % 4 : 1))"
        [ $((pile -= take)) = 0 ] && echo "I win."
    done
    ask "Play again? (y/n) "
    [ "$reply" = y ] || exit 0
    pile=23
done
"#;
    assert_eq!(learn_script("", game).answers, [""; 0]);
}

#[test]
fn a_pile_that_is_never_shown_and_the_starter_are_told_only_as_they_were_seen() {
    let scratch = Scratch::new();
    let script = "#!/bin/sh\nleft=21\nwhile [ $left -gt 1 ]; do\n\
        printf 'Take 1 to 4 matches: '; read -r take || exit\n\
        case $take in [1-4]) echo \"I take $((5 - take)).\"; left=$((left - 5));; *) echo 'Not allowed.';; esac\n\
        done\necho 'You lose.'\n";
    scratch.write_executable("hidden", script);
    let detail = learn(&scratch, "", "./hidden").detail;
    assert_has(&detail, "It plays as from a pile of 20, and the human started each trial game.");
}

#[test]
fn a_limit_in_the_prompt_that_matches_every_move_is_no_first_move() {
    let game = r#"pile=12
while :; do
    echo "Enter a number 1 -3"; read -r take || exit
    case $take in [1-3]) ;; *) echo "Not allowed."; continue;; esac
    [ "$take" -gt $pile ] && { echo "Not allowed."; continue; }
    echo "There are $((pile -= take)) left"
    [ $pile -eq 0 ] && { echo "You win!"; exit; }
    take=$((pile < ITS ? pile : ITS))
    echo "The computer took $take"
    echo "There are $((pile -= take)) left"
    [ $pile -eq 0 ] && { echo "Computer wins!"; exit; }
done
"#;
    for its in ["1", "3"] {
        learn_script("", &game.replace("ITS", its)).plays("--sticks 12 --max 3 --rule plain");
    }
}

/// A game from 14 that the human starts. `show` shows the pile.
fn learn_under_banner(banner: &str, show: &str) -> Learnt {
    let game = r#"
draw() { i=0; while [ $((i += 1)) -le $pile ]; do printf "$1"; done; echo; }
pile=14
printf '%s\n' BANNER
while :; do
    SHOW
    ask_up_to $((pile < 3 ? pile : 3)) 'You take: ' 'Not allowed.'
    [ $((pile -= take)) -eq 0 ] && { echo "You win!"; exit; }
    take=$((pile % 3 + 1 > pile ? pile : pile % 3 + 1))
    echo "The computer takes $take."
    [ $((pile -= take)) -eq 0 ] && { echo "You lose!"; exit; }
done
"#;
    learn_script("", &game.replace("BANNER", banner).replace("SHOW", show))
}

const BOX: &str = "'****************' '*   Marbles    *' '****************'";

#[test]
fn a_banner_is_no_pile_before_a_first_move() {
    let count = r#"echo "There are $pile marbles.""#;
    for banner in [BOX, "Marbles ================", "'Marbles, lab 16'"] {
        for show in [count, "echo On the table:; draw '|'", &format!(r"{count}; draw '  O\n'")] {
            learn_under_banner(banner, show).plays("--sticks 14 --max 3 --rule plain");
        }
    }
}

#[test]
fn a_banner_that_is_drawn_like_the_pile_is_not_stated_as_the_pile() {
    let learnt = learn_under_banner(BOX, "echo On the table:; draw '*'");
    assert_eq!(learnt.plays, None, "{learnt:?}");
    assert!(!learnt.detail.contains("The pile is"), "{learnt:?}");
}

#[test]
fn a_move_prompt_that_seems_to_ask_for_the_pile_is_played_at() {
    let game = r#"total=0 slips=0
echo "Whoever brings the total to 21 wins."
while :; do
    echo "Running total is: $total"
    until ask 'What number do you play> '; case $reply in [1-3]) [ $((total + reply)) -le 21 ];; *) false;; esac; do
        case $((slips += 1)) in 1) echo "Hmm, $reply will not do.";; 2) echo "Come on, $reply will not do.";; *) echo "Oh dear, $reply will not do.";; esac
    done
    [ $((total += reply)) -eq 21 ] && { echo "Human wins."; exit; }
    take=$((total > 18 ? 1 : total % 3 + 1))
    echo "Computer plays: $take"
    [ $((total += take)) -eq 21 ] && { echo "Computer wins."; exit; }
done
"#;
    learn_script("", game).plays("--sticks 21 --max 3 --rule plain");
}

#[test]
fn an_answer_that_gives_the_pile_is_no_move_from_twice_as_many() {
    let game = r#"
until ask_number 'How many sticks are on the table initially?\n>'; [ $take -ge 10 ]; do
    echo 'Choose between 10-100 sticks.'
done
pile=$take turn=-1
while :; do
    echo "Start of turn $((turn += 2))."
    ask_up_to $((pile < 3 ? pile : 3)) "There are $pile sticks left. How many do you take (1-3)?\n>" 'Not allowed.'
    [ $((pile -= take)) -eq 0 ] && { echo "You win!"; exit; }
    echo "Start of turn $((turn + 1))."
    [ $((pile -= turn == 3 ? 3 : 1)) -eq 0 ] && { echo "You lose!"; exit; }
done
"#;
    let learnt = learn_script("", game);
    let pile = learnt.answers.concat();
    learnt.plays(&format!("--sticks {pile} --max 3 --rule plain"));
}

#[test]
fn a_number_in_the_title_is_not_learnt_as_its_first_move() {
    // It starts two games of three, and then always with 2.
    let game = r#"pile=23 take=2
show() { echo "[$pile]"; }
move() { echo "Red has moved."; : $((pile -= take)); show; }
echo "*** NIM 2.0 ***"; show
echo >> "$GAMES"; [ $(($(wc -l < "$GAMES") % 3)) -ne 0 ] && move
while :; do
    ask_up_to $((pile < 3 ? pile : 3)) 'Your move: ' 'Invalid move, try again.'
    : $((pile -= take)); show
    [ $pile -eq 0 ] && { echo "You win."; exit; }
    take=$((pile % 3 + 1 > pile ? pile : pile % 3 + 1)); move
    [ $pile -eq 0 ] && { echo "I win."; exit; }
done
"#;
    let shared = Scratch::new();
    let game = game.replace("$GAMES", &shared.path("games").display().to_string());
    assert_has(&learn_script("", &game).detail, "The pile is 23, and either side may start.");
}
