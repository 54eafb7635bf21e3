//! A CSV file as a platform wrote it, or as a spreadsheet saved it again.

use std::io::{self, Write};

use csv::{ReaderBuilder, StringRecord, Terminator, WriterBuilder};

use super::names::plain;
use crate::text::quote;

const SEPARATORS: [u8; 3] = *b",;\t";
/// Both platforms' headers have this many cells. A title above the header has fewer.
const NARROWEST_HEADER: usize = 4;
const MOST_ROWS_ABOVE_HEADER: usize = 20;
const MAX_CELLS: usize = 5_000_000;
/// Added as a last row. The reader lets an open quote swallow all that follows, and this shows whether one did.
const END: &str = "end";

#[derive(Clone)]
pub(super) struct Table {
    pub separator: u8,
    pub header: Vec<String>,
    /// Each is as wide as the header, and none is blank.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn parse(text: &str) -> Result<Self, String> {
        // Excel's `sep=` line is too narrow for a header, so it is passed over like a title.
        let text = format!("{text}\n{END}");
        let header_with = |separator| {
            let widths = records(&text, separator).take(MOST_ROWS_ABOVE_HEADER).map(|row| filled(&row));
            let (above, width) = widths.enumerate().find(|&(_, width)| width >= NARROWEST_HEADER)?;
            Some((above, usize::MAX - width, separator))
        };
        let found = SEPARATORS.into_iter().filter_map(header_with).min();
        let (above, _, separator) =
            found.ok_or("it is no CSV file with a header; give the file as it was downloaded")?;
        let mut all = records(&text, separator).skip(above);
        let header = all.next().unwrap_or_default();
        let mut rows: Vec<_> = all.filter(|row| filled(row) > 0).take(MAX_CELLS / header.len() + 2).collect();
        if rows.len() > MAX_CELLS / header.len() + 1 {
            return Err(format!("it has more than the limit of {MAX_CELLS} cells"));
        }
        let last = rows.pop().unwrap_or_else(|| header.clone());
        let line = |row: &StringRecord| row.position().map_or(0, csv::Position::line);
        if last != [END][..] {
            return Err(format!("a quote in the row at line {} is never closed", line(&last)));
        }
        if let Some(row) = rows.iter().find(|row| row.iter().skip(header.len()).any(|cell| !is_blank(cell))) {
            return Err(format!("the row at line {} has more cells than the header", line(row)));
        }
        let is_used = |&at: &usize| [&header].into_iter().chain(&rows).any(|row| !is_blank(row.get(at).unwrap_or("")));
        let used: Vec<_> = (0..header.len()).filter(is_used).collect();
        let cells = |row: &StringRecord| used.iter().map(|&at| row.get(at).unwrap_or("").to_owned()).collect();
        Ok(Self { separator, header: cells(&header), rows: rows.iter().map(cells).collect() })
    }

    /// The column with this title, in any letter case.
    pub fn column(&self, title: &str) -> Result<Option<usize>, String> {
        let mut found = (0..self.header.len()).filter(|&at| plain(&self.header[at]) == plain(title));
        match (found.next(), found.next()) {
            (only, None) => Ok(only),
            _ => Err(format!("more than one column is called {}", quote(title))),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut file = WriterBuilder::new().delimiter(self.separator).terminator(Terminator::CRLF).from_writer(out);
        [&self.header].into_iter().chain(&self.rows).try_for_each(|row| file.write_record(row))?;
        file.flush()
    }
}

/// Reading text with rows of any length cannot fail.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes()).into_records().flatten()
}

fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !is_blank(cell)).count()
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_habits_change_nothing() {
        for text in [
            "a,b,c,d\n1,\"x, y, z, v, w\",3,\n",
            "sep=;\r\na;b;c;d\r\n1;x, y, z, v, w;3;\r\n;;;\r\n\r\n",
            "Lab 3\t\t\t\t\n\n\ta\tb\tc\td\t\n\t1\tx, y, z, v, w\t3",
        ] {
            let table = Table::parse(text).unwrap();
            assert_eq!(table.header, ["a", "b", "c", "d"]);
            assert_eq!(table.rows, [["1", "x, y, z, v, w", "3", ""]]);
        }
    }

    #[test]
    fn a_damaged_row_is_named() {
        let why = |text| Table::parse(text).err().unwrap();
        assert_eq!(why("a,b,c,d\n1,\"2,3,4\n5,6,7,8\n"), "a quote in the row at line 2 is never closed");
        assert_eq!(why("a,b,c,d\n1,2,3,4\n1,2,3,4,5\n"), "the row at line 3 has more cells than the header");
    }
}
