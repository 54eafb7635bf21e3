//! What all topics share: the C game, a folder to work in, and checks of a command's output.

mod cast;
pub mod class;
mod game;
mod ran;
mod scratch;

use std::path::{Path, PathBuf};

pub use cast::Cast;
pub use game::{compile, compile_game, game, program};
pub use ran::{Ran, Report, assert_has};
pub use scratch::Scratch;

/// The C game's default rules. The human starts, and can force a win.
pub const RULES: &str = "--sticks 23 --max 5 --rule nehmen";

/// These start the games of [`Scratch::with_small_games`].
pub const PARLOUR: &str = "./parlour ledger=ledger";
pub const QUARRY: &str = "./quarry ledger=ledger";

pub const NEHMEN: &str = env!("CARGO_BIN_EXE_nehmen");

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

/// A text file as Windows Notepad would save it.
pub fn with_bom_and_crlf(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// Each test case's name, with `failure`, `error` or `passed`.
pub fn junit_cases(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    cases
        .map(|case| {
            let outcome =
                case.children().map(|child| child.tag_name().name()).find(|&tag| matches!(tag, "failure" | "error"));
            format!("{} {}", case.attribute("name").unwrap(), outcome.unwrap_or("passed"))
        })
        .collect()
}

/// Waits for what another process is about to do. The limit is only so that a broken build fails and does not hang.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let is_reached = (0..12_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        holds()
    });
    assert!(is_reached, "it did not happen within two minutes");
}
