//! The session as a person would have seen it, replies included, without escape codes.

use std::io::{self, Write};

use super::{Cast, Recording, echo};
use crate::event::Event;
use crate::parse::view::{Grid, Screen};

/// The lines of a session, cut after each of our moves. With `has_two_prompts`, an answer that follows is part of it.
pub(crate) fn passages<'a>(events: impl IntoIterator<Item = &'a Event>, has_two_prompts: bool) -> Vec<Vec<String>> {
    passages_on(Screen::default, events, has_two_prompts)
}

fn passages_on<'a>(
    blank: fn() -> Screen,
    events: impl IntoIterator<Item = &'a Event>,
    has_two_prompts: bool,
) -> Vec<Vec<String>> {
    let events: Vec<_> = events.into_iter().collect();
    // Paper needs the echo written on it, and a grid must not have it.
    let (mut paper, mut screen) = (blank(), blank());
    let (mut passages, mut lines, mut is_half_done) = (Vec::new(), Vec::new(), false);
    for (index, event) in events.iter().enumerate() {
        let later = || events[index + 1..].iter().copied();
        if let Event::Output(output) = event {
            if screen.grid().is_none() {
                paper.push(output);
                lines.extend(paper.take_lines());
            }
            screen.push(output);
        } else if let Some(typed) = event.typed() {
            if let Some(grid) = screen.grid() {
                lines.extend(grid.story().into_iter().flatten());
                lines.extend([format!("[typed: {}]", if typed.is_empty() { "Enter" } else { typed }), String::new()]);
            } else {
                paper.push(&echo(typed, later()));
                lines.extend(paper.take_lines());
            }
            screen.replied();
            let is_move = matches!(event, Event::Move { .. });
            let goes_on = || matches!(later().find(|next| next.typed().is_some()), Some(Event::Answer(_)));
            let was_half_done = std::mem::replace(&mut is_half_done, is_move && has_two_prompts && goes_on());
            if (is_move || was_half_done) && !is_half_done {
                passages.push(std::mem::take(&mut lines));
            }
        }
    }
    lines.extend(screen.grid().and_then(Grid::story).into_iter().flatten());
    lines.extend(Some(paper.unfinished()).filter(|line| !line.trim().is_empty()));
    passages.push(lines);
    passages.iter_mut().flatten().for_each(|line| line.truncate(line.trim_end().len()));
    passages
}

fn transcript<'a>(blank: fn() -> Screen, events: impl IntoIterator<Item = &'a Event>, stand_in: bool) -> Vec<String> {
    let mut lines = passages_on(blank, events, false).concat();
    // A stand-in introduces itself, unless it was cut short.
    if stand_in && !lines.iter().any(|line| line.contains("stand-in")) {
        lines.insert(0, "[This game was against a stand-in.]".to_owned());
    }
    lines
}

impl Recording<'_> {
    pub fn write_transcript(&self, out: &mut dyn Write) -> io::Result<()> {
        let lines = transcript(Screen::default, self.events.iter().map(|(_, event)| event), self.header.stand_in);
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

impl Cast {
    /// The number of the first line at which `text` is not this game's transcript. What editors do on saving is passed over.
    pub fn first_difference(&self, text: &str) -> Option<usize> {
        let (events, text) = (self.events(), text.replace("\r\n", "\n"));
        let difference = |blank| {
            let own = transcript(blank, &events, self.header.stand_in).join("\n");
            let [own, given] = [&own, &text].map(|text| {
                text.trim_start_matches('\u{feff}')
                    .trim_end()
                    .split(['\n', '\r'])
                    .map(str::trim_end)
                    .collect::<Vec<_>>()
            });
            (own != given).then(|| 1 + own.iter().zip(&given).take_while(|(own, given)| own == given).count())
        };
        // Format 1 has no grid, so its transcripts scroll whatever the program drew.
        difference(Screen::default).filter(|_| self.has_grid || difference(Screen::without_grid).is_some())
    }
}
