use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    questions: Vec<Case>,
    amounts: Vec<(String, Vec<Vec<u32>>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    text: String,
    topic: Option<String>,
    first: Option<String>,
    #[serde(default)]
    also: Vec<String>,
    #[serde(default)]
    forbid: Vec<String>,
    #[serde(default)]
    flags: String,
}

fn table() -> Table {
    toml::from_str(include_str!("../../../fixtures/questions.toml")).unwrap()
}

fn flags(name: &str) -> GivenFlags {
    let none = GivenFlags::default();
    match name {
        "" => none,
        "audit" => GivenFlags { is_audit: true, ..none },
        "second" => GivenFlags { first: Some(Player::Computer), ..none },
        "misere" => GivenFlags { misere: Some(true), ..none },
        "40 by 7" => GivenFlags { sticks: Some(40), max: Some(7), ..none },
        _ => panic!("no flags are called {name}"),
    }
}

#[test]
fn questions_get_their_labelled_answers() {
    let mut wrong = Vec::new();
    for case in table().questions {
        let question = Question::read(&case.text.lines().collect::<Vec<_>>(), &flags(&case.flags));
        let is_right = question.answers.first() == case.first.as_ref()
            && case.topic.is_none_or(|topic| topic == format!("{:?}", question.topic))
            && case.also.iter().all(|answer| question.answers.contains(answer))
            && !case.forbid.iter().any(|answer| question.is_safe(answer) || question.answers.contains(answer));
        if !is_right {
            wrong.push(format!("{:?}: {question:?}", case.text));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn statements_give_their_labelled_amounts() {
    let mut wrong = Vec::new();
    for (text, amounts) in table().amounts {
        let found = stated_amounts(&text.lines().collect::<Vec<_>>());
        if found != amounts {
            wrong.push(format!("{text:?}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Pieces of the table's questions, joined by the signs and numbers that the readers look for.
fn jumbles() -> impl Strategy<Value = String> {
    let texts = table().questions.into_iter().map(|case| case.text);
    let words: Vec<_> = texts.flat_map(|text| text.split(' ').map(String::from).collect::<Vec<_>>()).collect();
    let signs = "[-()\\[\\]/,.:='\" \n0-3aİß]{1,4}|18446744073709551615|4294967296|.{0,3}";
    prop::collection::vec((prop::sample::select(words), signs), 0..12)
        .prop_map(|pieces| pieces.into_iter().map(|(word, sign)| word + &sign).collect())
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gets_few_distinct_safe_answers(text in jumbles(), sticks: Option<u64>, max: Option<u32>, is_audit: bool) {
        let lines: Vec<_> = text.lines().collect();
        let question = Question::read(&lines, &GivenFlags { sticks, max, is_audit, ..GivenFlags::default() });
        prop_assert!(question.answers.len() <= MAX_ANSWERS);
        for (at, answer) in question.answers.iter().enumerate() {
            prop_assert!(question.is_safe(answer) && !question.answers[..at].contains(answer));
        }
        prop_assert!(!question.is_safe("1\ny"));
        for amounts in stated_amounts(&lines) {
            prop_assert!(amounts.first() > Some(&0) && amounts.is_sorted_by(|a, b| a < b));
        }
    }
}

#[test]
fn a_request_for_a_move_is_no_question_for_the_way_out_that_it_names() {
    for prompt in
        ["enter your move to play (or enter 0 to exit game):", "Your turn (press 0 to quit, or 9 to start a new game):"]
    {
        let question = Question::read(&["The running total is currently zero.", prompt], &GivenFlags::default());
        assert!(question.may_ask_move, "{prompt}: {question:?}");
    }
}

#[test]
fn playing_a_number_may_be_a_move_but_playing_so_many_things_is_not() {
    let may_ask_move = |prompt| Question::read(&[prompt], &GivenFlags::default()).may_ask_move;
    assert!(may_ask_move("Which number will you play?"));
    assert!(!may_ask_move("How many sticks shall we play?") && !may_ask_move("How many do we play with?"));
}

#[test]
fn questions_about_the_player_are_told_from_those_that_sound_alike() {
    use Personal::{Name, Roll};
    for (prompt, wanted) in [
        ("Name : ", &[Name][..]),
        ("User name:", &[Name]),
        ("Please enter your name to play:", &[Name]),
        ("Player 1, what shall I call you?", &[Name]),
        ("Enter ur Roll No. : ", &[Roll]),
        ("Roll number (8 characters):", &[Roll]),
        ("Student ID:", &[Roll]),
        ("Matrikelnummer:", &[Roll]),
        ("Your name and roll number:", &[Name, Roll]),
        ("Roll no and name:", &[Roll, Name]),
        ("Name of player 2:", &[]),
        ("Give the computer a name:", &[]),
        ("Name of the file to save to:", &[]),
        ("Name the number of sticks that you take:", &[]),
        ("Do you want to roll? (y/n)", &[]),
        ("How old are you?", &[]),
        ("Random seed?", &[]),
    ] {
        assert_eq!(Question::read(&[prompt], &GivenFlags::default()).personal, wanted, "{prompt}");
    }
}
