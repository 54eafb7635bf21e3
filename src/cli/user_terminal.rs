//! The person's terminal while they play a program. Its input modes are never changed, and what is drawn on it is undone.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anstream::StripStream;
use anstyle::{AnsiColor, Style};

use crate::cli::keyboard::Keyboard;
use crate::cli::results::text_width;
use crate::parse::view::{LEAVE_ALTERNATE, Passthrough, RESET, Screen};
use crate::report::table::wrap;
use crate::session::{Pool, UserTerminal};
use crate::text::inert;

const OURS: Style = AnsiColor::Cyan.on_default();
const CLEAR: &str = "\x1b[H\x1b[2J";
const TO_BOTTOM: &str = "\x1b[999;1H";
/// A program that draws more than this between two clearings is not drawn again.
const MOST_DRAWN: usize = 4 << 20;

pub(super) struct Terminal {
    out: Box<dyn Write + Send>,
    /// What our own lines begin with.
    prefix: &'static str,
    /// Whether the output goes to a terminal, and whether that shows what is typed.
    is_live: bool,
    echoes: bool,
    keyboard: Keyboard,
    passthrough: Passthrough,
    /// The program's own idea of the screen.
    screen: Screen,
    /// What a full-screen program has drawn, to be drawn again where our lines have been.
    drawn: String,
    /// The person's last line, while it stands on the screen as the program's input would.
    typed: Option<String>,
    /// The cursor is where the program left it.
    is_in_place: bool,
    is_mid_line: bool,
    has_shown: bool,
}

impl Terminal {
    pub fn new(prefix: &'static str, uses_stderr: bool, pool: Arc<Pool>) -> Self {
        let is_live = if uses_stderr { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        // A program's drawing has to get through even where our own colours are not wanted.
        let out: Box<dyn Write + Send> = match (is_live, uses_stderr) {
            (true, true) => Box::new(io::stderr()),
            (true, false) => Box::new(io::stdout()),
            (false, true) => Box::new(StripStream::new(io::stderr())),
            (false, false) => Box::new(StripStream::new(io::stdout())),
        };
        Self {
            out,
            prefix,
            is_live,
            echoes: is_live && io::stdin().is_terminal(),
            keyboard: Keyboard::new(pool),
            passthrough: Passthrough::default(),
            screen: Screen::default(),
            drawn: String::new(),
            typed: None,
            is_in_place: true,
            is_mid_line: false,
            has_shown: false,
        }
    }

    /// Makes ready for another start of the program, or for the report.
    pub fn tidy(&mut self) {
        if self.is_live {
            let leave = if self.passthrough.is_alternate() { LEAVE_ALTERNATE } else { "" };
            let below = if self.is_full_screen() && !self.passthrough.is_alternate() { TO_BOTTOM } else { "" };
            self.write(&[RESET, leave, below].concat());
        }
        self.end_line();
        (self.passthrough, self.screen, self.drawn, self.is_in_place) =
            (Passthrough::default(), Screen::default(), String::new(), true);
    }

    /// Whether the person has seen any of the program's output.
    pub fn has_shown(&self) -> bool {
        self.has_shown
    }

    fn is_full_screen(&self) -> bool {
        self.screen.grid().is_some()
    }

    fn write(&mut self, text: &str) {
        let _nobody_is_looking = self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush());
    }

    fn write_own(&mut self, text: &str) {
        let style = if anstream::AutoStream::choice(&io::stderr()) == anstream::ColorChoice::Never {
            Style::new()
        } else {
            OURS
        };
        self.write(&format!("{style}{text}{style:#}"));
        self.is_mid_line = !text.ends_with('\n');
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.is_mid_line) {
            self.write("\n");
        }
    }

    /// Goes to a line of our own.
    fn step_aside(&mut self) {
        if std::mem::take(&mut self.is_in_place) && self.is_full_screen() {
            self.write(&[RESET, TO_BOTTOM].concat());
            self.is_mid_line = true;
        }
        self.end_line();
    }

    /// Puts the program's prompt back before the cursor, or its whole screen.
    fn step_back(&mut self) {
        if std::mem::replace(&mut self.is_in_place, true) {
            return;
        }
        self.end_line();
        if !self.is_full_screen() {
            let prompt = self.screen.unfinished();
            self.is_mid_line = !prompt.is_empty();
            self.write(&prompt);
        } else if self.is_live {
            // The switch of screens is not to be made twice.
            let drawn = self.drawn.replace("\x1b[?1049h", "");
            self.write(&[CLEAR, &drawn].concat());
        }
    }
}

impl UserTerminal for Terminal {
    fn show(&mut self, output: &str) {
        self.has_shown = true;
        self.step_back();
        self.screen.push(output);
        self.screen.take_lines();
        let passed = self.passthrough.pass(output);
        self.drawn += &passed;
        if let Some(cleared) =
            self.drawn.rfind("\x1b[2J").or((self.drawn.len() > MOST_DRAWN).then_some(self.drawn.len()))
        {
            self.drawn.drain(..cleared);
        }
        self.is_mid_line = self.is_full_screen() || !self.screen.unfinished().is_empty();
        self.write(&passed);
    }

    fn echo(&mut self, typed: &str) {
        let stands = self.typed.take().is_some_and(|line| line.trim() == typed);
        if !self.is_full_screen() {
            if !stands {
                self.step_back();
                self.write(&format!("{}\n", inert(typed)));
            }
            self.drawn += &format!("{}\n", inert(typed));
            (self.is_in_place, self.is_mid_line) = (true, false);
        }
        self.screen.replied();
    }

    fn say(&mut self, words: &str) {
        self.step_aside();
        self.typed = None;
        self.write_own(&wrap(words, self.prefix, text_width()));
    }

    fn ask(&mut self, own: Option<&str>) -> Option<String> {
        let own = own.or(self.is_full_screen().then_some("type here, then press Enter: "));
        match own {
            Some(prompt) => {
                self.step_aside();
                self.write_own(&format!("{}{prompt}", self.prefix));
            }
            None => self.step_back(),
        }
        let line = self.keyboard.line()?;
        if !self.echoes {
            self.write(&format!("{}\n", inert(&line)));
        }
        // The first half of a move stands at the program's first prompt.
        self.typed = if own.is_some() { self.typed.take() } else { Some(line.clone()) };
        (self.is_in_place, self.is_mid_line) = (false, false);
        Some(line)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tidy();
    }
}
