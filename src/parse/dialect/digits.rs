//! Numbers as programs write them, made into plain runs of digits.

use std::borrow::Cow;

use crate::parse::lazy_regex::LazyRegex;

/// Digits with whatever may group them or mark a fraction, and a letter that follows at once.
static NUMBER: LazyRegex = LazyRegex::new(Cow::Borrowed(
    r"(?<digits>[0-9]+(?:[.,'’_][0-9]+)*)(?:(?<ordinal>(?:st|nd|rd|th)\b)|(?<letter>(?-i:[A-Za-z])))?",
));

/// `text` with "1,005" as "1005", "2.0" as "2" and "took 4computer" as "took 4 computer". Fractions and ordinals count no sticks, and go.
pub(super) fn respelled(text: &str) -> String {
    let (mut respelled, mut from) = (String::new(), 0);
    for found in NUMBER.captures(text) {
        let digits = found.name("digits").filter(|_| found.name("ordinal").is_none());
        respelled += &text[from..found.whole().start];
        respelled += &digits.map_or_else(|| "#".to_owned(), |digits| whole(digits.text));
        respelled.extend(found.name("letter").into_iter().flat_map(|letter| [" ", letter.text]));
        from = found.whole().end;
    }
    respelled + &text[from..]
}

fn whole(written: &str) -> String {
    let groups: Vec<_> = written.split(|c: char| !c.is_ascii_digit()).collect();
    match groups[..] {
        [head, ref rest @ ..]
            if head.len() <= 3 && !head.starts_with('0') && rest.iter().all(|group| group.len() == 3) =>
        {
            groups.concat()
        }
        [head, fraction] if written.contains('.') && fraction.bytes().all(|digit| digit == b'0') => head.to_owned(),
        _ if written.contains('.') => "#".to_owned(),
        _ => written.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_joined_and_fractions_dropped() {
        for (written, wanted) in [
            ("1,005 left, or 12.345.678, or 1'000.", "1005 left, or 12345678, or 1000."),
            ("took 0.001 s, 2.50 s and 1.2.3", "took # s, # s and #"),
            ("takes 2.0 of 1,2,3 or 1234,567", "takes 2 of 1,2,3 or 1234,567"),
            ("plays 2nd with 3sticks", "plays # with 3 sticks"),
            ("took 4computer takes 1.", "took 4 computer takes 1."),
        ] {
            assert_eq!(respelled(written), wanted);
        }
    }
}
