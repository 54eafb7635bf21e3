//! `--libs`: libraries and a loader that are unpacked in a folder, and not installed.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::{RULES, Report, Scratch, assert_has, compile_game};

/// Builds `old/game`, which needs `libold.so.2`, and that library in `folder`.
fn with_old_game(folder: &str, flags: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    let library = scratch.path(folder).join("libold.so.2");
    for made in [folder, "old"] {
        fs::create_dir_all(scratch.path(made)).unwrap();
    }
    let mut cc = Command::new("cc");
    cc.args(flags).args(["-shared", "-xc", "/dev/null", "-Wl,-soname,libold.so.2", "-o"]).arg(&library);
    assert!(cc.status().unwrap().success());
    compile_game(&scratch.path("old/game"), &[flags, &["-Wl,--no-as-needed", library.to_str().unwrap()]].concat());
    scratch
}

/// A 32-bit game whose loader is nowhere but in `libs`, behind an absolute link as a package would have it.
fn with_unpacked_loader() -> Scratch {
    let scratch = with_old_game("libs/usr/lib/i386-linux-gnu", &["-m32", "-Wl,--dynamic-linker=/absent/ld-linux.so.2"]);
    scratch.write_executable("libs/lib/i386-linux-gnu/ld-2.3.so", fs::read("/lib/ld-linux.so.2").unwrap());
    symlink("/lib/i386-linux-gnu/ld-2.3.so", scratch.path("libs/lib/ld-linux.so.2")).unwrap();
    scratch
}

fn play(scratch: &Scratch, flags: &str, command: &str) -> Report {
    scratch.play_command(&format!("{RULES} --attempts 1 {flags}"), command)
}

#[test]
fn a_missing_library_is_found_there() {
    let scratch = with_old_game("libs/usr/lib", &[]);
    play(&scratch, "", "old/game").is("cannot-start").says("libold.so.2");
    scratch.confirm_win(&play(&scratch, "--libs libs", "old/game ledger=ledger").is("won"));
    play(&scratch, "--libs libs --cwd old", "./game").is("won");
}

#[test]
fn neither_a_wrapper_nor_an_interpreter_is_given_libraries_that_it_could_load() {
    let scratch = with_old_game("libs/lib", &[]);
    // A shell that took this for its C library could not start.
    fs::copy(scratch.path("libs/lib/libold.so.2"), scratch.path("libs/lib/libc.so.6")).unwrap();
    scratch.write_executable("launcher", "#!/bin/sh\nexec ./game\n");
    for command in ["./launcher", "sh launcher"] {
        play(&scratch, "--libs libs", command).is("won");
    }
    scratch.write_executable("wrapper", "#!/bin/sh\nrm $SCRATCH/libs/lib/libc.so.6\nexec \"$@\"\n");
    play(&scratch, "--libs libs --wrapper ./wrapper", "old/game").is("won");
}

#[test]
fn a_folder_without_libraries_is_refused() {
    let scratch = Scratch::new();
    scratch.write("debs/libc6.deb", "not unpacked");
    for (folder, complaint) in [("absent", "is not a folder"), ("debs", "dpkg -x")] {
        assert_has(&scratch.nehmen(&format!("play {RULES} --libs {folder} -- ./game")).exits(2).stderr, complaint);
    }
}

#[test]
#[ignore = "needs gcc-multilib and qemu-user"]
fn the_loader_comes_from_there_too() {
    let scratch = with_unpacked_loader();
    play(&scratch, "", "old/game").is("cannot-start");
    for mode in [0o755, 0o644] {
        fs::set_permissions(scratch.path("old/game"), Permissions::from_mode(mode)).unwrap();
        for wrapper in ["", "--wrapper qemu-i386"] {
            play(&scratch, &format!("--libs libs {wrapper}"), "old/game").is("won");
        }
    }
    let traced = scratch.nehmen(&format!("play -vv {RULES} --libs libs -- old/game")).exits(0);
    assert_has(&traced.stderr, "it waits: Blocked");
}

#[test]
#[ignore = "needs gcc-multilib, qemu-user and Landlock"]
fn in_the_sandbox() {
    let scratch = with_unpacked_loader();
    fs::set_permissions(scratch.path("old/game"), Permissions::from_mode(0o644)).unwrap();
    for wrapper in ["", "--wrapper qemu-i386"] {
        play(&scratch, &format!("--libs libs --sandbox {wrapper}"), "old/game").is("won");
    }
}

#[test]
#[ignore = "needs gcc-multilib"]
fn a_script_passes_32_bit_libraries_on_to_its_game() {
    let scratch = with_old_game("libs/usr/lib32", &["-m32"]);
    scratch.write_executable("launcher", "#!/bin/sh\nexec old/game\n");
    play(&scratch, "--libs libs", "./launcher").is("won");
}
