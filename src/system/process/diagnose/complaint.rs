//! Reading what a loader or a wrapper wrote before it gave up.

use std::path::Path;

use super::binary::Binary;
use super::cures::{self, Build};

/// `message` quotes the complaint. `game` is the game's own file, and `folder` is where it ran.
pub(in crate::system::process) fn cure_for_complaint(message: &str, game: &Path, folder: &Path) -> Option<String> {
    // A script may have started the file that failed.
    let binary = speaker(message).and_then(|name| Binary::read(&folder.join(name))).or_else(|| Binary::read(game));
    let build = Build::of(binary.as_ref());
    let has = |words: &str| message.contains(words);
    if has("errno, version GLIBC_2.") || has("errno version GLIBC_2.") {
        Some(cures::errno(build))
    } else if let Some(library) = missing_library(message) {
        Some(cures::library(library, build))
    } else if let Some(library) =
        word_before(message, ": version `NCURSES_5").or(word_before(message, ": version `NCURSES_TINFO_5"))
    {
        Some(format!("Version 6 cannot stand in here. {}", cures::library(library, build)))
    } else if has("version `") {
        Some("It was built against a newer library than this machine has; rebuild it here.".to_owned())
    } else if has("NixOS cannot run") || has("Could not start dynamically linked") {
        Some(
            "NixOS has no loader at the usual path. Enable nix-ld, or unpack glibc into a folder and add --libs DIR."
                .to_owned(),
        )
    } else if let Some(loader) = loader_named_by_qemu(message) {
        Some(cures::loader(loader, build))
    } else if has("shared librar") {
        Some(cures::library("", build))
    } else {
        passed_on(message, game, binary?)
    }
}

/// A wrapper only passes on the kernel's misleading words about the file.
fn passed_on(message: &str, game: &Path, binary: Binary) -> Option<String> {
    let has = |words: &str| message.contains(words);
    let build = Build::of(Some(&binary));
    if has("Exec format error") {
        return binary.is_i386().then(|| cures::emulator(build).to_owned());
    }
    let is_called_absent = has(game.file_name()?.to_str()?) && (has("No such file") || has("not found"));
    let loader = binary.loader.filter(|loader| is_called_absent && !Path::new(loader).exists())?;
    Some(format!("It {}", super::lacks_loader(&loader, build)))
}

/// glibc's loader begins with the program's name, and musl's ends with it.
fn speaker(message: &str) -> Option<&str> {
    let glibc = [": error while loading", ": symbol lookup error", ": relocation error"];
    let musl = || Some(message.split_once("(needed by ")?.1.split_once(')')?.0);
    glibc.iter().find_map(|words| Some(message.split_once(words)?.0.rsplit_once('"')?.1)).or_else(musl)
}

fn missing_library(message: &str) -> Option<&str> {
    let musl = || Some(message.split_once("Error loading shared library ")?.1.split_once(':')?.0);
    [": cannot open shared object", ": wrong ELF class"]
        .iter()
        .find_map(|words| word_before(message, words))
        .or_else(musl)
}

fn loader_named_by_qemu(message: &str) -> Option<&str> {
    Some(message.split_once("Could not open '")?.1.split_once('\'')?.0).filter(|path| path.contains("/ld-"))
}

fn word_before<'a>(message: &'a str, words: &str) -> Option<&'a str> {
    message.split_once(words)?.0.rsplit(' ').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cure(complaint: &str) -> Option<String> {
        cure_for_complaint(&format!("It exited at once: \"{complaint}\"."), Path::new("absent"), Path::new(""))
    }

    #[test]
    fn each_loader_has_its_own_words() {
        for (complaint, wanted) in [
            ("a: error while loading shared libraries: libstdc++.so.5: wrong ELF class: ELFCLASS64", "libstdc++5"),
            ("Error loading shared library libstdc++.so.6: No such file or directory (needed by a)", "libstdc++6"),
            ("a: relocation error: a: symbol h_errno version GLIBC_2.0 not defined in file libc.so.6", "errno.so"),
            ("a: libs/libncurses.so.5: version `NCURSES_5.0.19991023' not found (required by a)", "libncurses5"),
            ("a: /lib/libc.so.6: version `GLIBC_2.99' not found (required by a)", "newer library"),
            ("qemu-i386: Could not open '/lib/ld-linux.so.1': No such file or directory", "libc5"),
            ("Could not start dynamically linked executable: a", "nix-ld"),
        ] {
            assert!(cure(complaint).is_some_and(|cure| cure.contains(wanted)), "{complaint}: {:?}", cure(complaint));
        }
    }

    #[test]
    fn a_library_that_is_only_mentioned_is_not_blamed() {
        assert_eq!(cure("python3: can't open file 'libc.so.6'"), None);
        let complaint = "libc.so.6/a: error while loading shared libraries: libx.so: cannot open shared object file";
        assert!(cure(complaint).unwrap().starts_with("Install that library"));
    }
}
