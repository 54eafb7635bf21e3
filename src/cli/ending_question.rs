//! Asking the person at the terminal which of a program's closings is the human's win.

use super::console;
use super::keyboard::Keyboard;
use crate::session::EndingQuestion;
use crate::text::inert;

pub(super) fn ask(EndingQuestion { closings, answer }: EndingQuestion, mut keyboard: Keyboard) {
    let mut text = "Its closing words name no winner that nehmen can read.\n".to_owned();
    for ((number, mover), closing) in [(1, "the human"), (2, "the program")].into_iter().zip(closings) {
        let words = closing.map_or_else(|| "(no such game could be reached)".to_owned(), |words| inert(&words));
        text += &format!("  {number}) After {mover} moved last: {words}\n");
    }
    console::print_to_stderr(&text);
    let misere = loop {
        console::print_to_stderr("Which one is the human's win? (1, 2, or Enter if you cannot tell) ");
        match keyboard.line().as_deref().map(str::trim) {
            Some("1") => break false,
            Some("2") => break true,
            Some("") | None => return,
            Some(_) => {}
        }
    };
    let _no_longer_wanted = answer.send(misere);
}
