//! The session as a person would have seen it, replies included, without escape codes.

use std::io::{self, Write};

use super::Recording;
use crate::referee::Event;
use crate::view::{Grid, Screen};

impl Recording<'_> {
    pub fn write_transcript(&self, out: &mut dyn Write) -> io::Result<()> {
        // Paper needs the echo written on it, and a grid must not have it.
        let (mut paper, mut screen, mut lines) = (Screen::default(), Screen::default(), Vec::new());
        for (index, (_, event)) in self.events.iter().enumerate() {
            if let Event::Output(output) = event {
                if screen.grid().is_none() {
                    paper.push(output);
                    lines.extend(paper.take_lines());
                }
                screen.push(output);
            } else if let Some(typed) = event.typed() {
                if let Some(grid) = screen.grid() {
                    lines.extend(grid.story().into_iter().flatten());
                    lines.extend([
                        format!("[typed: {}]", if typed.is_empty() { "Enter" } else { typed }),
                        String::new(),
                    ]);
                } else {
                    paper.push(&self.echo(index, typed));
                    lines.extend(paper.take_lines());
                }
                screen.replied();
            }
        }
        lines.extend(screen.grid().and_then(Grid::story).into_iter().flatten());
        lines.extend(Some(paper.unfinished()).filter(|line| !line.trim().is_empty()));
        // A stand-in introduces itself, unless it was cut short.
        if self.header.stand_in && !lines.iter().any(|line| line.contains("stand-in")) {
            writeln!(out, "[This game was against a stand-in.]")?;
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))
    }
}
