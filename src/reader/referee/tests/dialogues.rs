//! Dialogues that the corpus's notation cannot say: the length of a silence, an exact size, and a second game.

use std::sync::Arc;

use super::{Event, Referee, Setup, Step, Wait, referee, script, setup};
use crate::outcome::Verdict::{Flood, Misreport};
use crate::theory::game::{Amounts, Opening, Position, Rules};

#[test]
fn quiet_alone_needs_a_prompt_and_a_move() {
    let mut referee = referee(setup(Rules::up_to(3).unwrap(), 9));
    let mut quiet = |output: &str, millis| (referee.hear(output), referee.feed(&Event::Waiting(Wait::Quiet(millis)))).1;
    assert_eq!(quiet("Tossing a coin...", Wait::LONG), Step::Listen);
    assert_eq!(quiet("\n9 left. How many? ", Wait::SHORT), Step::Listen);
    assert_eq!(quiet("", Wait::LONG), Step::Move);
    referee.take(1);
    let mut quiet = |output: &str, millis| (referee.hear(output), referee.feed(&Event::Waiting(Wait::Quiet(millis)))).1;
    assert_eq!(quiet("8 left. What now? ", Wait::LONG), Step::Listen);
    assert_eq!(quiet("I take 2.\n6 left. How many? ", Wait::BRIEF), Step::Move);
}

#[test]
fn a_flood_begins_past_one_mebibyte_once_the_program_has_asked() {
    let mut referee = referee(setup(Rules::up_to(3).unwrap(), 9));
    assert_eq!(referee.hear(&format!("{}\n", "training".repeat(1 << 10)).repeat(1 << 8)), Step::Listen);
    referee.feed(&Event::Answer(String::new()));
    assert_eq!(referee.hear(&"1234567\n".repeat(1 << 17)), Step::Listen);
    assert!(matches!(referee.hear("x"), Step::Done(ruling) if ruling.finding.verdict() == Flood));
}

#[test]
fn a_heaps_label_hides_no_misreport() {
    let opening = Opening::Fixed(Position::of_heaps(&[5, 6]).unwrap());
    let form = Some("{heap} {take}".parse().unwrap());
    let setup = Setup { opening, form, ..setup(Rules::of(Amounts::Any), 0) };
    // The heap's label is the amount that is really gone.
    let hidden = "Heaps: 5 6\nYour move? «1 3»\nHeaps: 2 6\nI take 1 from heap 2.\nHeaps: 2 4\nYour move? «1 1»\n\
                  Heaps: 1 4\nI take 3 from heap 2.\nHeaps: 1 1\nYour move? «leave»";
    let mut first = referee(setup);
    let ruling = script::play(&mut first, hidden).unwrap().ruling;
    assert_eq!(ruling.finding.verdict(), Misreport);
}

#[test]
fn a_row_of_the_opening_board_keeps_no_first_move_from_us() {
    let opening = Opening::Fixed(Position::of_heaps(&[4, 2]).unwrap());
    let (form, answers) = (Some("{heap} {take}".parse().unwrap()), vec!["2".to_owned()]);
    let setup = Setup { opening, form, answers, ..setup(Rules::of(Amounts::Any), 0) };
    // Its prompt looks like a row too, so the rows below are no first sight of that.
    let (menu, board) = ("1. Play a friend\n2. Play the computer\n> ", "o o o o\no o\nYour move? ");
    let ends_on_one_row = format!("{menu}«=2»\n{board}«2 2»\nI take 3 from heap 1.\no\n\nYour move? «leave»");
    let mut first = referee(setup.clone());
    let ruling = script::play(&mut first, &ends_on_one_row).unwrap().ruling;

    let mut second = Referee::new(Arc::new(setup), Arc::new(first.lesson(&ruling).unwrap()));
    second.hear(menu);
    assert_eq!(second.wait(), Step::Answer("2".to_owned()));
    second.answer("2");
    second.hear(board);
    assert_eq!(second.wait(), Step::Move);
    assert!(second.talk.telling_moves().is_empty(), "only one account is open, so any move may be made");
}
