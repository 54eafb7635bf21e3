//! `replay --explain`: each line of a game, with how it was read.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::parse::dialect::Dialect;
use crate::reader::record::Trace;
use crate::text::{inert, quote};

pub(crate) fn render(trace: &[Trace], dialect: &Dialect) -> String {
    const EVIDENCE: Style = AnsiColor::Cyan.on_default();
    const DECISION: Style = Style::new().bold();
    let mut text = String::new();
    for item in trace {
        let _ = match item {
            Trace::Shown(_, shown) if shown.trim().is_empty() => Ok(()),
            Trace::Shown(line, shown) => {
                let notes = dialect.explain(shown);
                let notes = if notes.is_empty() { "nothing".to_owned() } else { inert(&notes.join("; ")) };
                writeln!(
                    text,
                    "{line:>5} < {}\n{:7}   {EVIDENCE}read: {notes}{EVIDENCE:#}",
                    inert(shown.trim_end()),
                    ""
                )
            }
            Trace::Typed(line, typed) => writeln!(text, "{line:>5} > {}", quote(typed)),
            Trace::Decided(decision) => writeln!(text, "{:5} {DECISION}= {decision}{DECISION:#}", ""),
        };
    }
    text
}
