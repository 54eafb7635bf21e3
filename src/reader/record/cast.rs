//! Asciicast v2, written and read. See docs/recordings.md.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::{COLUMNS, Header, ROWS, Recording, echo, full_echo, passages};
use crate::event::{Event, Exit, Wait};
use crate::text::{marked, quote};
use crate::theory::game::Bid;

/// No game that the referee lets run makes a larger file.
pub(crate) const MAX_CAST_BYTES: u64 = 512 << 20;

const ANSWER: &str = "answer";
const JUNK: &str = "junk";
const LEFT: &str = "left";
const GRID: &str = "grid";
const END: &str = "end";

#[derive(Serialize)]
struct FirstLine<'a> {
    version: u8,
    width: u16,
    height: u16,
    timestamp: u64,
    title: String,
    nehmen: &'a Header,
}

impl Recording<'_> {
    pub fn write_cast(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = &self.header;
        let title = format!("{}: {}", marked(&header.game, header.stand_in), header.verdict);
        let first =
            FirstLine { version: 2, width: COLUMNS, height: ROWS, timestamp: self.timestamp, title, nehmen: header };
        serde_json::to_writer(&mut *out, &first)?;
        let mut row = |at: Duration, code: &str, data: &str| {
            write!(out, "\n[{:.6}, \"{code}\", ", at.as_secs_f64())?;
            serde_json::to_writer(&mut *out, data)?;
            write!(out, "]")
        };
        let (grid_start, unechoed) = self.on_grid();
        for (index, &(at, ref event)) in self.events.iter().enumerate() {
            if grid_start == Some(index) {
                row(at, "m", GRID)?;
            }
            match event {
                Event::Output(output) => row(at, "o", output)?,
                Event::Move { typed, .. } | Event::Junk(typed) | Event::Answer(typed) => {
                    match event {
                        Event::Move { bid, .. } if *typed == bid.to_string() => {}
                        Event::Move { bid, .. } => row(at, "m", &format!("take {bid}"))?,
                        Event::Junk(_) => row(at, "m", JUNK)?,
                        _ => row(at, "m", ANSWER)?,
                    }
                    row(at, "i", &format!("{typed}\n"))?;
                    let is_echoed = unechoed.binary_search(&index).is_err();
                    let later = self.events[index + 1..].iter().map(|(_, event)| event);
                    row(at, "o", &if is_echoed { echo(typed, later) } else { String::new() })?;
                }
                Event::Waiting(Wait::Blocked) => row(at, "m", "waiting")?,
                Event::Waiting(Wait::Settled) => row(at, "m", "settled")?,
                Event::Waiting(Wait::Quiet(millis)) => row(at, "m", &format!("quiet {millis}"))?,
                Event::Exited(exit) => row(at, "m", &exit.label())?,
                Event::TimedOut => row(at, "m", "timeout")?,
                Event::Left => row(at, "m", LEFT)?,
            }
        }
        row(self.events.last().map_or(Duration::ZERO, |(at, _)| *at), "m", END)?;
        writeln!(out)
    }
}

/// A recording as read from a file.
#[derive(Debug)]
pub(crate) struct Cast {
    pub header: Header,
    /// Each with its line number.
    pub entries: Vec<(usize, Entry)>,
    /// It was read on a grid. Older releases read every program as if it scrolled.
    pub has_grid: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Event(Event),
    /// A move as it was typed, with its amount if the recording notes that.
    Reply {
        typed: String,
        take: Option<Bid>,
    },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CastError {
    #[error("line {0}: {1}")]
    Damaged(usize, String),
    #[error("it is in recording format version {0}, and this nehmen reads up to version {max}; upgrade nehmen", max = Header::VERSION)]
    Newer(u64),
}

fn damaged(line: usize, problem: impl Into<String>) -> CastError {
    CastError::Damaged(line, problem.into())
}

impl Header {
    pub fn parse(first_line: &str) -> Result<Self, CastError> {
        let mut first: Value = serde_json::from_str(first_line)
            .map_err(|_| damaged(1, "the header is cut or is not JSON, so this is no whole asciicast"))?;
        let own = first.get_mut("nehmen").map(Value::take);
        let own = own.ok_or_else(|| damaged(1, "the header has no `nehmen` key, so nehmen did not record this"))?;
        match own.get("version").and_then(Value::as_u64) {
            Some(version) if version > Self::VERSION => Err(CastError::Newer(version)),
            _ if first.get("version") != Some(&Value::from(2)) => {
                Err(damaged(1, "the header is not that of asciicast version 2"))
            }
            _ => serde_json::from_value(own).map_err(|error| damaged(1, format!("the header is damaged: {error}"))),
        }
    }
}

impl Cast {
    /// The transcript, cut after each of our moves.
    pub fn passages(&self) -> Vec<Vec<String>> {
        passages(&self.events(), self.header.has_two_prompts())
    }

    pub fn personal_answers(&self) -> Vec<super::PersonalAnswer> {
        super::personal_answers(&self.events())
    }

    pub(super) fn events(&self) -> Vec<Event> {
        let event = |(_, entry): &(usize, Entry)| match entry {
            Entry::Event(event) => event.clone(),
            Entry::Reply { typed, take } => Event::Move { bid: take.unwrap_or_default(), typed: typed.clone() },
        };
        self.entries.iter().map(event).collect()
    }

    pub fn parse(text: &str) -> Result<Self, CastError> {
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        let mut lines = (1..).zip(text.split(ending)).filter(|(_, line)| !line.trim().is_empty());
        let (mut last_line, first) = lines.next().ok_or_else(|| damaged(1, "the file is empty"))?;
        let header = Header::parse(first)?;
        let mut rows = lines.filter_map(|(number, line)| parse_row(number, line).transpose());
        let mut entries = Vec::new();
        // The marker that says what the next input is.
        let mut kind = String::new();
        // Only the last `end` is ours, as anybody may give a marker that label.
        let mut has_ended = false;
        let mut after_end = None;
        let mut has_grid = false;
        while let Some((line, code, data)) = rows.next().transpose()? {
            last_line = line;
            if std::mem::replace(&mut has_ended, is_end(&code, &data)) {
                after_end = Some(line);
            }
            let entry = match (code.as_str(), data.as_str()) {
                ("o", _) => Entry::Event(Event::Output(data)),
                ("i", _) => {
                    let typed = data.trim_end_matches(['\r', '\n']).to_owned();
                    let next = rows.find(|row| !row.as_ref().is_ok_and(|(_, code, data)| is_end(code, data)));
                    let Some((echo_line, code, echo)) = next.transpose()? else { break };
                    if code != "o" || !(echo.is_empty() || echo == full_echo(&typed)) {
                        return Err(damaged(
                            line,
                            format!("the reply {} differs from its echo on the next line", quote(&typed)),
                        ));
                    }
                    last_line = echo_line;
                    match std::mem::take(&mut kind).as_str() {
                        ANSWER => Entry::Event(Event::Answer(typed)),
                        JUNK => Entry::Event(Event::Junk(typed)),
                        kind => Entry::Reply { typed, take: noted_amount(kind) },
                    }
                }
                (_, GRID) => {
                    has_grid = true;
                    continue;
                }
                (_, marker) if describes_input(marker) => {
                    kind = data;
                    continue;
                }
                (_, marker) => match parse_marker(marker) {
                    Some(event) => Entry::Event(event),
                    None => continue,
                },
            };
            entries.push((line, entry));
        }
        match (has_ended, after_end) {
            (true, _) => Ok(Self { header, entries, has_grid }),
            (false, Some(line)) => Err(damaged(line, "there are events after the end")),
            (false, None) => Err(damaged(last_line, "the recording stops here without an ending, so it was cut")),
        }
    }
}

/// The line's number, code and text. `None` for what other tools may add: a resize, their own marker, or any other code.
fn parse_row(number: usize, line: &str) -> Result<Option<(usize, String, String)>, CastError> {
    let malformed = || damaged(number, "the line is cut, or is not an event of the form [time, code, text]");
    let (_, code, data) = serde_json::from_str::<(f64, String, Value)>(line).map_err(|_| malformed())?;
    let is_ours =
        |marker: &str| [END, GRID].contains(&marker) || describes_input(marker) || parse_marker(marker).is_some();
    match (code.as_str(), data) {
        ("o" | "i", Value::String(text)) => Ok(Some((number, code, text))),
        ("o" | "i", _) => Err(malformed()),
        ("m", Value::String(marker)) if is_ours(&marker) => Ok(Some((number, code, marker))),
        _ => Ok(None),
    }
}

fn is_end(code: &str, data: &str) -> bool {
    (code, data) == ("m", END)
}

fn describes_input(marker: &str) -> bool {
    [ANSWER, JUNK].contains(&marker) || noted_amount(marker).is_some()
}

fn noted_amount(marker: &str) -> Option<Bid> {
    let text = marker.strip_prefix("take ")?;
    let (take, heap) = match text.split_once(" from heap ") {
        Some((take, heap)) => (take, Some(heap.parse::<u8>().ok()?.checked_sub(1)?)),
        None => (text, None),
    };
    Some(Bid { heap, take: take.parse::<i32>().ok()?.into() })
}

fn parse_marker(marker: &str) -> Option<Event> {
    Some(match marker.split_once(' ').unwrap_or((marker, "")) {
        ("waiting", "") => Event::Waiting(Wait::Blocked),
        ("settled", "") => Event::Waiting(Wait::Settled),
        ("quiet", millis) => Event::Waiting(Wait::Quiet(millis.parse().ok()?)),
        ("exit", status) => Event::Exited(Exit::Status(status.parse().ok()?)),
        ("signal", signal) => Event::Exited(Exit::Signal(signal.parse().ok()?)),
        ("timeout", "") => Event::TimedOut,
        (LEFT, "") => Event::Left,
        _ => return None,
    })
}
