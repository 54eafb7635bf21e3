//! A program's output, made fit to pass on to a person's own terminal: its text, colours and drawing, and nothing else.

use std::fmt::Write;

use vte::{Params, Parser, Perform};

/// Colours, moving the cursor, erasing, inserting and scrolling. A query would type its answer into our input.
const DRAWING: &str = "mABCDEFGHJKLMPSTX@`bdfr";
/// The cursor's visibility, and the alternate screen.
const MODES: [u16; 4] = [25, 47, 1047, 1049];

/// Undoes all that is passed through, but for the alternate screen. Resetting the margins would move the cursor.
pub(crate) const RESET: &str = "\x1b[0m\x1b(B\x1b[?25h\x1b7\x1b[r\x1b8";
pub(crate) const LEAVE_ALTERNATE: &str = "\x1b[?1049l";

#[derive(Default)]
pub(crate) struct Passthrough {
    parser: Parser,
    filter: Filter,
}

#[derive(Default)]
struct Filter {
    passed: String,
    is_alternate: bool,
}

impl Passthrough {
    pub fn pass(&mut self, output: &str) -> String {
        self.parser.advance(&mut self.filter, output.as_bytes());
        std::mem::take(&mut self.filter.passed)
    }

    pub fn is_alternate(&self) -> bool {
        self.filter.is_alternate
    }
}

impl Perform for Filter {
    fn print(&mut self, c: char) {
        self.passed.extend((!c.is_control()).then_some(c));
    }

    fn execute(&mut self, byte: u8) {
        self.passed.extend(b"\n\r\t\x08".contains(&byte).then_some(char::from(byte)));
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], is_cut: bool, action: char) {
        let join = |numbers: &[u16]| numbers.iter().map(u16::to_string).collect::<Vec<_>>().join(":");
        let first = params.iter().next().and_then(|numbers| numbers.first()).copied().unwrap_or(0);
        match (intermediates, action) {
            // That would erase the person's scrollback.
            ([], 'J') if first == 3 => {}
            ([], _) if DRAWING.contains(action) && !is_cut => {
                let _ = write!(self.passed, "\x1b[{}{action}", params.iter().map(join).collect::<Vec<_>>().join(";"));
            }
            ([b'?'], 'h' | 'l') if MODES.contains(&first) => {
                self.is_alternate = if first == MODES[0] { self.is_alternate } else { action == 'h' };
                let _ = write!(self.passed, "\x1b[?{first}{action}");
            }
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _is_cut: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'7' | b'8' | b'D' | b'E' | b'M') => self.passed.extend(['\x1b', byte.into()]),
            ([b'('], b'0' | b'B') => self.passed.extend(['\x1b', '(', byte.into()]),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_passes_and_titles_clipboards_and_queries_do_not() {
        let mut passthrough = Passthrough::default();
        let passed = passthrough
            .pass("\x1b]0;title\x07\x1b]52;c;aGk=\x07\x1b[6n\x1b[c\x1b[?1000h\x1b[3J\x07\x1b[1;31mhi\x1b[2;3H\r\n");
        assert_eq!(passed, "\x1b[1;31mhi\x1b[2;3H\r\n");
        assert_eq!([passthrough.pass("\x1b[?10"), passthrough.pass("49h")], ["", "\x1b[?1049h"]);
        assert!(passthrough.is_alternate());
    }
}
