//! Builds the programs that the tests play against, with the system's C compiler.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use super::fixture;

pub fn compile(sources: &[PathBuf], output: &Path, flags: &[&str]) {
    let built = Command::new("cc").arg("-Wall").arg("-o").arg(output).args(sources).args(flags).output();
    let built = built.expect("the tests need a C compiler named cc");
    assert!(built.status.success(), "cc {flags:?}: {}", String::from_utf8_lossy(&built.stderr));
}

fn game_sources() -> Vec<PathBuf> {
    let files = fs::read_dir(fixture("games")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "c")).collect()
}

pub fn compile_game(output: &Path, flags: &[&str]) {
    compile(&game_sources(), output, flags);
}

/// The game for this machine.
pub fn game() -> &'static Path {
    built_once("game", &game_sources())
}

/// The program in one C file of `fixtures`.
pub fn program(file: &str) -> &'static Path {
    built_once(Path::new(file).file_stem().unwrap().to_str().unwrap(), &[fixture(file)])
}

fn built_once(name: &str, sources: &[PathBuf]) -> &'static Path {
    static BUILT: Mutex<BTreeMap<String, &Path>> = Mutex::new(BTreeMap::new());
    BUILT.lock().unwrap().entry(name.to_owned()).or_insert_with(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        // Under nextest every test is a process that builds it, so it has to appear whole.
        let (draft, program) = (folder.join(format!("{name}.{}", std::process::id())), folder.join(name));
        compile(sources, &draft, &[]);
        fs::rename(draft, &program).unwrap();
        Box::leak(program.into_boxed_path())
    })
}
