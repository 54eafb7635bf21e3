//! Advice for a program that relies on `fflush(stdin)`, which drops the typed line only on Windows.

use std::sync::LazyLock;

use regex::Regex;

use super::sources::Source;
use crate::event::Event;
use crate::reader::record::{Cast, Entry};
use crate::session::ExampleGame;

pub(super) const ADVICE: &str = "Its source calls `fflush(stdin)`, which does nothing on Linux, so what was typed stays \
    unread. In its place, read the rest of the line with `int c; while ((c = getchar()) != '\\n' && c != EOF) {}`, or \
    read each line with `fgets` and take the number from it with `sscanf`.";

pub(super) fn is_called_in(sources: &[Source<'_>]) -> bool {
    sources.iter().any(|source| !source.is_test && is_called(&source.code))
}

fn is_called(code: &str) -> bool {
    static CALL: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\bfflush\s*\(\s*stdin\s*\)").ok());
    CALL.as_ref().is_some_and(|call| call.is_match(code))
}

/// Whether the program looped or hung in this game. Unread input does not explain a crash.
pub(super) fn may_explain(game: &ExampleGame) -> bool {
    let cast = Cast::parse(&String::from_utf8_lossy(&game.cast));
    cast.is_ok_and(|cast| matches!(cast.entries.last(), Some((_, Entry::Event(Event::TimedOut | Event::Output(_))))))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_flush_of_the_input_counts() {
        let calls = ["fflush(stdin);", "std::fflush (\n stdin );", "fflush(stdout);", "my_fflush(stdin);"];
        assert_eq!(calls.map(super::is_called), [true, true, false, false]);
    }
}
