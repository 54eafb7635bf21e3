use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Keys, Screen};

const ALTERNATE: &str = "\x1b[?1049h\x1b[H\x1b[2J";

/// The screen after `turns`, with a reply between each two.
fn after(turns: &[&str]) -> Screen {
    let mut screen = Screen::default();
    for (index, turn) in turns.iter().enumerate() {
        if index > 0 {
            screen.replied();
        }
        turn.chars().for_each(|c| screen.push(c.encode_utf8(&mut [0; 4])));
    }
    screen
}

fn news(opening: &str, turn: &str) -> Vec<String> {
    after(&[&format!("{ALTERNATE}{opening}"), turn]).grid().unwrap().frame(|_| false).news
}

fn scrolled(text: &str) -> Vec<String> {
    let mut screen = after(&[text]);
    assert!(screen.grid().is_none());
    let mut lines: Vec<_> = screen.take_lines().collect();
    lines.push(screen.unfinished());
    lines
}

#[test]
fn colours_and_titles_leave_no_trace() {
    assert_eq!(scrolled("\x1b]0;game 7\x07\x1b[1;32m1\x1b[0m0 left\x07\x7f\r\n> "), ["10 left", "> "]);
}

#[test]
fn clearing_the_screen_keeps_what_was_shown() {
    assert_eq!(scrolled("I take 3\x1b[2J\x1b[1;1H9 left"), ["I take 3", "9 left"]);
}

#[test]
fn overwriting_is_applied() {
    assert_eq!(scrolled("thinking 99%\r\x1b[KI take 4\x085"), ["I take 5"]);
    assert_eq!(scrolled("\x1b[1G\x1b[0JMove? \x1b[7G2\r\r\n|\x1b[3b"), ["Move? 2", "||||"]);
}

#[test]
fn whole_lines_drawn_again_need_no_grid() {
    assert_eq!(scrolled("9 left\r\n\x1b[A\x1b[2K7 left\r\n"), ["9 left", "7 left", ""]);
}

#[test]
fn a_patched_row_is_read_whole_each_time() {
    assert_eq!(news("Last wins.\r\n101 left\r\nKey?", "\x1b[2;1H 99\x1b[2;3H7\x1b[3;5H"), ["99 left", "97 left"]);
}

#[test]
fn a_repaint_brings_only_what_differs() {
    assert_eq!(news("Last wins.\r\nI take 1\r\n2 left", "\x1b[H\x1b[2JLast wins.\r\nI take 1\r\n0 left"), ["0 left"]);
    assert_eq!(news("I take 1", "\rYou take 2\r\x1b[KI take 1"), ["You take 2", "I take 1"]);
    assert_eq!(news("Left: 2    I took 1", "\rLeft: 0"), ["Left: 0"]);
}

#[test]
fn an_echo_and_a_bare_caption_are_no_lines() {
    assert_eq!(news("Take: ", "12\r\nLeft:\r\nOK\x1b[2;7H5"), ["OK", "Left: 5"]);
}

#[test]
fn boxes_go_and_sticks_stay() {
    let drawn =
        "\x1b(0lq\x1b[6bk\r\nx x x x x\r\nmq\x1b[6bj\x1b(B\r\n\x1b[7m \x1b[m \x1b[41m \x1b[m \x1b[44m a b \x1b[m";
    assert_eq!(news("", drawn), ["│ │ │", "█ █  a b"]);
}

#[test]
fn a_board_is_read_whole_and_a_list_is_not() {
    assert_eq!(news("Row A: 3\r\nRow B: 4\r\n", "\x1b[2;8H1"), ["Row A: 3", "Row B: 1"]);
    assert_eq!(news("ooo\r\noo\r\n", "\x1b[2;1H\x1b[K"), ["ooo"]);
    assert_eq!(news("Bob took 1\r\nBob took 2\r\n", "\x1b[1;10H2\x1b[2;10H3"), ["Bob took 3"]);
    assert_eq!(news("\r\nAl: 1\r\nBo: 2", "\x1b[HAl: 1\r\nBo: 2\r\nAl: 3"), ["Al: 3"]);
}

#[test]
fn cursor_up_finds_its_row_with_and_without_an_echo() {
    for up in [2, 3] {
        let turn = |left| format!("\r\x1b[{up}A\x1b[6C{left}\r\x1b[2B\x1b[6C");
        let screen = after(&["Title\r\nLeft: 9\r\n\r\nTake? ", &turn(7), &turn(4)]);
        assert_eq!(screen.grid().unwrap().frame(|_| false).shown, ["Title", "Left: 4", "Take?"]);
    }
}

#[test]
fn enter_is_for_fields_only() {
    let cases = [
        ("3", "3", true),
        ("13", "1", true),
        ("3", "\x1b[5;1H3_", true),
        ("3", "", false),
        ("3", "\x1b[1;2H3\x1b[2;7H", false),
        ("3", "3\x1b[1;2H5\x1b[2;7H\x1b[K", false),
    ];
    for (typed, output, wanted) in cases {
        let mut keys = Keys::default();
        keys.push(&format!("{ALTERNATE}19 left\r\nTake? "));
        assert!(keys.type_on_grid(typed));
        keys.push(output);
        assert_eq!(keys.want_enter(), wanted, "{output:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_split_changes_a_frame(
        text in r"(\x1b\[[0-9]{0,3}(;[0-9]{1,3})?[A-MPSTXbdmr@]|\x1b\[\?1049[hl]|\x1b[78Mc]|[a-c1 |界│┌\r\n\x08]{1,9}){0,60}"
    ) {
        let mut whole = Screen::default();
        whole.push(&text);
        let read = |screen: &Screen| screen.grid().map(|grid| (grid.frame(|_| false).news, grid.story()));
        prop_assert_eq!(read(&whole), read(&after(&[&text])));
    }
}
