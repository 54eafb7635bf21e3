//! Small helpers for the sentences that people read.

use std::fmt::Display;

/// "1", "1 or 2", "1, 2 or 3".
pub(crate) fn list<T: Display>(items: &[T], conjunction: &str) -> String {
    let words: Vec<_> = items.iter().map(T::to_string).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "1,3,4", as a flag takes it.
pub(crate) fn commas<T: Display>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(",")
}

/// The runs of digits in `text`, as numbers.
pub(crate) fn numbers_in(text: &str) -> impl DoubleEndedIterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// Words as they would be typed at a shell.
pub(crate) fn shell_line(words: &[String]) -> String {
    let is_plain = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.,/:+@".contains(c));
    let quoted =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// "1 game", "2 games".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text`, marked if it is about a stand-in.
pub(crate) fn marked(text: impl Display, stand_in: bool) -> String {
    format!("{text}{}", if stand_in { " (stand-in)" } else { "" })
}

/// The end of `text`: as many whole characters as fit in `bytes`.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..=text.len()).find_map(|at| text.get(at..)).unwrap_or_default()
}

/// Spells out the characters that would act on a terminal or that XML forbids.
pub(crate) fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A program's words as evidence: inert, in quotes, and cut in the middle if long.
pub(crate) fn quote(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 100;
    let chars: Vec<char> = text.trim().chars().collect();
    let shown: String = if chars.len() > 2 * KEPT_AT_EACH_END {
        let tail = &chars[chars.len() - KEPT_AT_EACH_END..];
        chars[..KEPT_AT_EACH_END].iter().chain(&['…']).chain(tail).collect()
    } else {
        chars.iter().collect()
    };
    format!("\"{}\"", inert(&shown))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english() {
        assert_eq!(list::<u32>(&[], "or"), "");
        assert_eq!(list(&[1], "or"), "1");
        assert_eq!(list(&[1, 3, 4], "or"), "1, 3 or 4");
    }

    #[test]
    fn a_tail_holds_whole_characters() {
        assert_eq!([0, 1, 2, 3, 9].map(|bytes| tail("aéb", bytes)), ["", "b", "b", "éb", "aéb"]);
    }

    #[test]
    fn quotes_are_inert_and_short() {
        assert_eq!(quote(" \x1b[2Jhi\u{9b}\n"), r#""\u{1b}[2Jhi\u{9b}""#);
        assert_eq!(quote(&"é".repeat(999)).chars().count(), 203);
    }
}
