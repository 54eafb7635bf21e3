//! One spelling for text that looks the same, so that a pattern and a line agree on it.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// `text` with accents composed, odd spaces made plain, invisible characters dropped and full-width ASCII narrowed.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().filter_map(visible).map(narrow).nfc().collect() }
}

/// The same for a regex, in which a full-width `？` or `（` stands for itself and must go on doing so.
pub(crate) fn plain_pattern(pattern: &str) -> Cow<'_, str> {
    if pattern.is_ascii() {
        return pattern.into();
    }
    let (mut escaped, mut after_backslash) = (String::new(), false);
    for c in pattern.chars().filter_map(visible) {
        if !c.is_ascii() && regex_syntax::is_meta_character(narrow(c)) && !after_backslash {
            escaped.push('\\');
        }
        escaped.push(c);
        after_backslash = c == '\\' && !after_backslash;
    }
    plain(&escaped).into_owned().into()
}

/// What a reader sees of `c`: a space for any kind of space, and nothing for a character without width.
pub(crate) fn visible(c: char) -> Option<char> {
    match c {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' => None,
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    }
}

/// The letters of a word without case or accents.
pub(super) fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter_map(|c| if c.is_ascii() { Some(c.to_ascii_lowercase()) } else { base_letter(c) })
}

fn base_letter(c: char) -> Option<char> {
    match narrow(c).to_lowercase().next().filter(|&c| !is_combining_mark(c))? {
        // Unicode does not take these three apart.
        'ı' => Some('i'),
        'ł' => Some('l'),
        'ß' => Some('s'),
        // Kana and Hangul come apart too, but not into a letter and its accent.
        c @ '\u{2e80}'.. => Some(c),
        c => c.nfd().next(),
    }
}

/// East Asian text often has full-width digits and punctuation.
pub(super) fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c) } else { c }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_looks_the_same_becomes_the_same() {
        assert_eq!(
            plain("gagne\u{301}\u{202f}! 3\u{a0}ba\u{200b}\u{302}tons\u{3000}（１２）"),
            "gagné ! 3 bâtons (12)"
        );
        assert_eq!(plain("x² ½ ｱ\t│"), "x² ½ ｱ\t│");
        assert!(matches!(plain("3 left"), Cow::Borrowed("3 left")));
    }

    #[test]
    fn full_width_signs_in_a_pattern_do_not_become_operators() {
        assert_eq!(plain_pattern(r"（([０-９]+)）\？\\＊："), r"\(([0-9]+)\)\?\\\*:");
    }
}
