//! How a line was read, in words, for `replay --explain`.

use super::{Dialect, Key, Label, Mention, Occasion, Subject, endings};
use crate::text::quote;

const WHOLE_LINE_KEYS: [Key; 6] =
    [Key::Prompt, Key::SetUp, Key::AnotherGame, Key::Refusal, Key::Failure, Key::CannotStart];

impl Dialect {
    /// Each piece of evidence in a line, led by the dialect's key where one matched.
    pub fn explain(&self, text: &str) -> Vec<String> {
        let line = self.read(text);
        let mut notes: Vec<_> = line.mentions.iter().map(describe_mention).collect();
        notes.extend(
            line.glyphs
                .iter()
                .filter(|(_, count)| *count > 1)
                .map(|(glyph, count)| format!("picture of {count} '{glyph}'")),
        );
        notes.extend(endings::explain(&self.patterns, &line.text));
        notes.extend(self.is_pause(&line).then(|| Key::Pause.name().to_owned()));
        notes.extend(WHOLE_LINE_KEYS.iter().filter(|&&key| self.matches(key, &line)).map(|key| key.name().to_owned()));
        let any_occasion = || Occasion { sticks: Some(0), max: 0, playing: false, go_first: true };
        notes.extend(self.answer(&line, any_occasion).map(|_| "question".to_owned()));
        notes
    }
}

fn describe_mention(Mention { value, mover, label, .. }: &Mention) -> String {
    let as_move = mover.as_ref().map(|mover| format!("move {value} by {}", describe(mover)));
    let key = match label {
        Label::None => return as_move.unwrap_or_else(|| format!("number {value}")),
        Label::Count => "count",
        Label::Start => "start",
        Label::Total => "total",
        Label::Pile => "pile",
    };
    as_move.map_or_else(|| format!("{key} {value}"), |as_move| format!("{as_move} or {key} {value}"))
}

fn describe(subject: &Subject) -> String {
    match subject {
        Subject::Seat(player) => format!("the {player}"),
        Subject::Named(name) => quote(name),
        Subject::Nobody => "somebody".to_owned(),
    }
}
