//! Text in columns that fit a terminal.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const GAP: usize = 2;
/// The first column holds names, and is cut no shorter than this.
const NARROWEST: usize = 12;

/// Each row has the style of its second cell, which holds its result.
pub(crate) struct Columns {
    rows: Vec<(Vec<String>, Option<Style>)>,
}

impl Columns {
    pub fn new(headings: &[&str], rows: Vec<(Vec<String>, Style)>) -> Self {
        let headings = (headings.iter().map(|&heading| heading.to_owned()).collect(), None);
        Self { rows: [headings].into_iter().chain(rows.into_iter().map(|(row, style)| (row, Some(style)))).collect() }
    }

    pub fn width(&self) -> usize {
        self.widths().iter().map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
    }

    pub fn drop_last(&mut self) {
        self.rows.iter_mut().for_each(|(row, _)| drop(row.pop()));
    }

    /// The names lose their beginnings if that is what it takes to fit in `width`.
    pub fn render(mut self, width: usize) -> String {
        let room = self.widths().first().map_or(0, |first| (first + width).saturating_sub(self.width())).max(NARROWEST);
        self.rows.iter_mut().filter_map(|(row, _)| row.first_mut()).for_each(|name| *name = shortened(name, room));
        let (widths, mut text) = (self.widths(), String::new());
        for (row, result) in &self.rows {
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let style = result.map_or(Style::new().bold(), |style| if column == 1 { style } else { Style::new() });
                let padding = if column + 1 == row.len() { 0 } else { width - cell.width() + GAP };
                let _ = write!(text, "{style}{cell}{style:#}{:padding$}", "");
            }
            text.push('\n');
        }
        text
    }

    fn widths(&self) -> Vec<usize> {
        let widest =
            |column| self.rows.iter().filter_map(|(row, _)| row.get(column)).map(|cell: &String| cell.width()).max();
        (0..).map_while(widest).collect()
    }
}

fn shortened(name: &str, room: usize) -> String {
    if name.width() <= room {
        return name.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= room
    };
    let tail: Vec<_> = name.chars().rev().take_while(fits).collect();
    ['…'].into_iter().chain(tail.into_iter().rev()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_its_end() {
        let row = vec![format!("{}/ann/game.py", "x".repeat(90)), "won".to_owned()];
        let text = Columns::new(&["game", "verdict"], vec![(row, Style::new())]).render(24);
        assert_eq!(text.lines().last(), Some("…xx/ann/game.py  won"));
    }
}
