use super::drawing::is_picture;
use super::menu::leading_key;
use super::range::first_label;

#[test]
fn a_key_is_a_number_or_a_lone_letter_before_a_mark() {
    assert_eq!(leading_key(" [12] Quit"), Some(("12", " Quit")));
    assert_eq!(leading_key("б - выход"), Some(("б", " выход")));
    for line in ["", "Row: 3", "3 sticks", "-- 1 --"] {
        assert_eq!(leading_key(line), None, "{line}");
    }
}

#[test]
fn a_picture_repeats_one_glyph() {
    for text in ["| | |", " OOOO", "🔥🔥"] {
        assert!(is_picture(text), "{text}");
    }
    for text in ["", "|", "-----", "─────", "=-=-=-", "...", ">>>", "|| left"] {
        assert!(!is_picture(text), "{text}");
    }
}

#[test]
fn a_range_gives_its_first_label() {
    let prompts = ["Player 1, which row (0-2)?", "Pick a heap, A to C:", "行(1-3)", "How many?"];
    assert_eq!(prompts.map(first_label), [Some('0'), Some('A'), Some('1'), None]);
}
