//! Programs in each language run in the sandbox, as whoever runs the tests and as `nobody`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{NEHMEN, Ran, Scratch, assert_has, compile_game};

const NOBODY: u32 = 65_534;

const SHELL: &str = "n=5; while :; do printf \"$n sticks left. How many do you take? \"; read t; n=$((n - t))
[ $n = 0 ] && echo 'You win!' && exit; n=$((n - 1)); echo 'I take 1.'; done";

const PYTHON: &str = "import random, tempfile, words
tempfile.TemporaryFile()
n = 5
while n := n - int(input(f'{n} sticks left. How many do you take? ')):
    n -= 1
    print('I take 1.')
print(words.WON)";

const NODE: &str = "let n = 5; const ask = () => process.stdout.write(`${n} sticks left. How many do you take? `);
require('readline').createInterface({input: process.stdin, terminal: false}).on('line', line => {
  if (!(n -= line)) { console.log('You win!'); process.exit(); }
  n--; console.log('I take 1.'); ask();
}); ask();";

const JAVA: &str = r#"public class Nim { public static void main(String[] words) {
  var in = new java.util.Scanner(System.in);
  for (int n = 5; ; n--) {
    System.out.print(n + " sticks left. How many do you take? ");
    if ((n -= in.nextInt()) == 0) break;
    System.out.println("I take 1.");
  }
  System.out.println("You win!");
} }"#;

/// The win must come with the kernel's word that the program was reading.
#[track_caller]
fn is_beaten_by(mut nehmen: Command, scratch: &Scratch, rest: &str) {
    let words = format!("play -vv --sandbox --sticks 5 --max 3 --rule plain --attempts 1 --timeout 60 {rest}");
    let ran = Ran::from(nehmen.args(words.split(' ')).current_dir(scratch.path("")).output().unwrap()).exits(0);
    assert_has(&ran.stderr, "it waits: Blocked");
}

#[track_caller]
fn is_beaten(scratch: &Scratch, rest: &str) {
    is_beaten_by(Command::new(NEHMEN), scratch, rest);
}

fn with_scripts() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("own/nim.sh", format!("#!/bin/sh\n{SHELL}"));
    scratch.write_executable("own/nim.py", format!("#!/usr/bin/env python3\n{PYTHON}"));
    scratch.write("own/words.py", "WON = 'You win!'");
    scratch.write("own/nim.js", NODE);
    scratch.write("own/Nim.java", JAVA);
    scratch
}

fn compile_java(scratch: &Scratch) {
    assert!(Command::new("javac").arg(scratch.path("own/Nim.java")).status().unwrap().success());
}

#[test]
#[ignore = "needs gcc-multilib, qemu-user and Landlock"]
fn c() {
    let scratch = with_scripts();
    compile_game(&scratch.path("own/game32"), &["-m32"]);
    for start in ["-- ./game", "-- own/game32", "--wrapper qemu-i386 -- own/game32"] {
        is_beaten(&scratch, &format!("{start} sticks=5 max=3 ban=no"));
    }
}

#[test]
#[ignore = "needs Landlock"]
fn shell() {
    let scratch = with_scripts();
    for rest in ["-- own/nim.sh", "-- bash own/nim.sh", "--cwd own -- sh nim.sh"] {
        is_beaten(&scratch, rest);
    }
}

/// Whichever is first on the PATH, which may be pyenv's shim, and then the interpreter behind that.
#[test]
#[ignore = "needs Python and Landlock"]
fn python() {
    let scratch = with_scripts();
    scratch.write_executable("own/launcher", "#!/bin/sh\nexec python3 nim.py\n");
    let real = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    let directly = format!("-- {} own/nim.py", Ran::from(real).stdout.trim());
    for rest in ["-- python3 own/nim.py", "-- own/nim.py", "-- own/launcher", "--cwd own -- python3 -m nim", &directly]
    {
        is_beaten(&scratch, rest);
    }
}

#[test]
#[ignore = "needs Python and Landlock"]
fn python_in_a_virtual_environment() {
    let scratch = with_scripts();
    let made = Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(scratch.path("venv")).status();
    assert!(made.unwrap().success());
    is_beaten(&scratch, "-- venv/bin/python own/nim.py");
}

#[test]
#[ignore = "needs Node and Landlock"]
fn node() {
    is_beaten(&with_scripts(), "-- node own/nim.js");
}

#[test]
#[ignore = "needs a JDK and Landlock"]
fn java() {
    let scratch = with_scripts();
    compile_java(&scratch);
    for rest in ["-- java -cp own Nim", "--cwd own -- java Nim"] {
        is_beaten(&scratch, rest);
    }
}

#[test]
#[ignore = "needs a C compiler and Landlock"]
fn a_compiler() {
    let scratch = with_scripts();
    scratch.write("own/nothing.c", "#include <stdio.h>\nint main(void) { return 0; }");
    scratch.write_executable("own/build", "#!/bin/sh\ncc nothing.c && ./a.out && exec sh nim.sh\n");
    is_beaten(&scratch, "-- own/build");
}

#[test]
#[ignore = "needs root, gcc-multilib, Python and Node and a JDK in /usr and Landlock"]
fn all_as_an_ordinary_user() {
    let scratch = with_scripts();
    compile_java(&scratch);
    compile_game(&scratch.path("own/game32"), &["-m32"]);
    // The build folder may be closed to others.
    scratch.write_executable("copy", fs::read(NEHMEN).unwrap());
    fs::set_permissions(scratch.path(""), Permissions::from_mode(0o777)).unwrap();
    let c = "own/game32 sticks=5 max=3 ban=no";
    for command in [c, "own/nim.sh", "python3 own/nim.py", "node own/nim.js", "java -cp own Nim"] {
        let mut nehmen = Command::new("env");
        nehmen.arg(scratch.path("copy")).uid(NOBODY).gid(NOBODY).env_clear().env("PATH", "/usr/bin:/bin");
        is_beaten_by(nehmen, &scratch, &format!("-- {command}"));
    }
}

#[test]
#[ignore = "needs Python and Landlock"]
fn python_touches_and_truncates_its_own_files() {
    let scratch = with_scripts();
    let first = "import os, pathlib
for _ in 1, 2: pathlib.Path('scores').touch()
os.truncate('scores', 3)
assert os.path.getsize('scores') == 3
try: os.chown('absent', -1, -1); os.abort()
except FileNotFoundError: pass";
    scratch.write("own/nim.py", format!("{first}\n{PYTHON}"));
    is_beaten(&scratch, "-- python3 own/nim.py");
}
