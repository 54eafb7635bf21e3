//! Builds the C game with the system's compiler, and finds Python for the others.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::fixture;

pub fn compile_game(output: &Path, flags: &[&str]) {
    let files = fs::read_dir(fixture("games")).unwrap().map(|entry| entry.unwrap().path());
    let sources = files.filter(|path| path.extension().is_some_and(|extension| extension == "c"));
    let built = Command::new("cc").arg("-Wall").arg("-o").arg(output).args(sources).args(flags).output();
    let built = built.expect("the tests need a C compiler named cc");
    assert!(built.status.success(), "cc {flags:?}: {}", String::from_utf8_lossy(&built.stderr));
}

/// The game for this machine, built on first use.
pub fn game() -> &'static Path {
    static GAME: OnceLock<PathBuf> = OnceLock::new();
    GAME.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        // Under nextest every test is a process that builds it, so it has to appear whole.
        let (draft, game) = (folder.join(format!("game.{}", std::process::id())), folder.join("game"));
        compile_game(&draft, &[]);
        fs::rename(draft, &game).unwrap();
        game
    })
}

/// The interpreter itself, since a version manager's shim on the PATH takes longer to start than a game to play.
pub fn python() -> &'static str {
    static PYTHON: OnceLock<String> = OnceLock::new();
    PYTHON.get_or_init(|| {
        let found = Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output();
        String::from_utf8(found.expect("the tests need python3").stdout).unwrap()
    })
}
