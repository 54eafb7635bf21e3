//! What the passes of a whole class do not cover, in few enough lines to read.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::class::Mark;

/// Each sentence with the students whose passes it limits, the most common first.
pub(super) fn of_class(marks: &[Mark]) -> Vec<(String, Vec<&str>)> {
    let mut students = BTreeMap::<_, Vec<&str>>::new();
    for mark in marks {
        for sentence in mark.shown_checks().flat_map(|check| &check.untested) {
            students.entry(in_general(sentence)).or_default().push(&mark.student);
        }
    }
    students.values_mut().for_each(Vec::dedup);
    let mut sentences = Vec::from_iter(students);
    sentences.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
    sentences
}

/// Without what differs from one program to the next. The student's own page has that.
fn in_general(sentence: &str) -> String {
    static PARTICULARS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let pairs = [
            (r#"".*""#, "something"),
            (r"\d+ other positions?", "some positions"),
            (r"by taking \d.*\.$", "with some of the amounts."),
        ];
        pairs.into_iter().filter_map(|(pattern, general)| Some((Regex::new(pattern).ok()?, general))).collect()
    });
    PARTICULARS.iter().fold(sentence.to_owned(), |text, (pattern, general)| pattern.replace(&text, *general).into())
}
