//! A command's man page: what clap_mangen makes of it, tidied until `mandoc -Tlint` has nothing to say.

use std::io::{self, Write};

use clap::Command;
use clap::builder::Resettable;
use clap_mangen::Man;

/// Of the release and not of the build, so that every build gives the same pages.
const DATE: &str = "2026-12-29";
const LONGEST_LINE: usize = 78;

pub(super) fn name(command: &Command) -> &str {
    command.get_display_name().unwrap_or(command.get_name())
}

pub(super) fn write(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Vec::new();
    Man::new(command.clone().after_help(Resettable::Reset))
        .title(name(command).to_uppercase())
        .date(DATE)
        .source(concat!("nehmen ", env!("CARGO_PKG_VERSION")))
        .manual("User Commands")
        .render(&mut page)?;
    // A break before or after an empty line does nothing.
    let page = String::from_utf8_lossy(&page).replace(".br\n\n", "\n").replace("\n\n.br\n", "\n\n");
    let mut is_tag = false;
    for line in page.lines().map(str::trim_end) {
        if is_tag || line.is_empty() || line.starts_with('.') {
            writeln!(out, "{line}")?;
        } else {
            write_filled(line, out)?;
        }
        is_tag = line == ".TP";
    }
    let closing = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    closing.split("\n\n").filter(|block| !block.trim().is_empty()).try_for_each(|block| write_section(block, out))
}

/// A block of the help's closing text. One with a heading keeps its columns, which filling would run together.
fn write_section(block: &str, out: &mut dyn Write) -> io::Result<()> {
    let Some((heading, body)) = block.split_once(":\n").filter(|(heading, _)| !heading.contains('\n')) else {
        writeln!(out, ".SH NOTES")?;
        return write_filled(&escaped(&block.replace('\n', " ")), out);
    };
    writeln!(out, ".SH \"{}\"\n.nf", heading.to_uppercase())?;
    for line in body.lines() {
        write_text(&escaped(line.strip_prefix("  ").unwrap_or(line)), out)?;
    }
    writeln!(out, ".fi")
}

fn write_filled(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if !line.is_empty() && line.len() + word.len() > LONGEST_LINE {
            write_text(&std::mem::take(&mut line), out)?;
        }
        line.extend([word, " "]);
    }
    write_text(&line, out)
}

fn write_text(line: &str, out: &mut dyn Write) -> io::Result<()> {
    let guard = if line.starts_with(['.', '\'']) { r"\&" } else { "" };
    writeln!(out, "{guard}{}", line.trim_end())
}

/// So that an example can be pasted into a shell.
fn escaped(text: &str) -> String {
    text.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq").replace('`', r"\(ga").replace('~', r"\(ti")
}
