//! What is settled before play: the pile, the starter and the answers to questions.

use crate::support::{RULES, Scratch, assert_has};

#[test]
fn the_pile_is_read_from_the_opening() {
    for voice in ["plain", "drawn", "counting", "only-move", "only-pile", "latin-1"] {
        // The first is won by starting, the second by going second.
        for options in ["sticks=24", "sticks=26 first=computer"] {
            let flags = "--sticks auto --max 5 --rule nehmen --attempts 1";
            Scratch::new().play(flags, &format!("voice={voice} {options}")).is("won");
        }
    }
}

#[test]
fn answers_are_typed_in_order_and_are_no_moves() {
    let scratch = Scratch::new();
    scratch.play_once("--answer 'Ada Lovelace' --answer 2", "voice=questions").is("won");
    let transcript = scratch.read("sessions/game.txt");
    assert_has(&transcript, "What shall I call you? Ada Lovelace\nLevel (1 = gentle, 2 = fierce): 2\n");
}

#[test]
fn an_answer_too_many_is_named_and_not_typed() {
    for (answers, voice, needed) in [("", "plain", &[][..]), ("--answer Ada --answer 2", "questions", &["Ada", "2"])] {
        let scratch = Scratch::new();
        let report = scratch.play_once(&format!("{answers} --answer spare"), &format!("voice={voice}"));
        let report = report.is("won").says(r#"no question for --answer "spare""#);
        let ours = report.moves.iter().step_by(2).map(u32::to_string);
        let wanted: Vec<_> = needed.iter().map(|&answer| answer.to_owned()).chain(ours).collect();
        assert_eq!(scratch.cast(report.cast()).typed(), wanted);
        scratch.verify(report.cast()).is("won");
    }
}

#[test]
fn a_number_too_many_costs_at_most_one_game() {
    // As a move, the first would lose and the second be refused.
    for answer in [2, 9] {
        let scratch = Scratch::new();
        let report = scratch.play(&format!("{RULES} --attempts 2 --answer {answer}"), "").is("won");
        let report = report.says(&format!(r#"no question for --answer "{answer}""#));
        assert!(!scratch.cast(report.cast()).markers().contains(&"answer"));
        scratch.verify_live(report.cast(), "").is("won");
    }
}

#[test]
fn an_unanswered_question_is_answered_by_learning() {
    let won =
        Scratch::new().play_once("", "voice=questions").is("won").says("\"Level (1 = gentle, 2 = fierce):\" with");
    assert_eq!(won.plays, None);
}

#[test]
fn an_answer_that_the_terminal_would_cut_is_refused() {
    let ran = Scratch::new().nehmen(&format!("play --game nehmen2 --answer {} -- ./game", "a".repeat(5000)));
    assert_has(&ran.exits(2).stderr, "4095");
}

#[test]
fn a_starter_other_than_the_one_given_is_not_held_against_the_program() {
    Scratch::new().play_once("--first computer", "first=human").is("not-understood").says("--first auto");
}
