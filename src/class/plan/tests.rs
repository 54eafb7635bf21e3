use std::fs;

use super::plans;
use crate::class::{Review, Rubric, sources};

const MAIN: &str = "int main(void) {}";

/// Each plan's first build and its start, or the reason for a review.
fn planned(files: &[(&str, &str)]) -> String {
    let (top, rubric) = (tempfile::tempdir().unwrap(), Rubric::built_in().unwrap());
    for (name, text) in files {
        fs::create_dir_all(top.path().join(name).parent().unwrap()).unwrap();
        fs::write(top.path().join(name), text).unwrap();
    }
    let sources = sources::prepare(top.path(), &rubric.languages, &mut Vec::new()).unwrap();
    let tell = |plan: Result<super::Plan, Review>| match plan {
        Ok(plan) => {
            format!("{}; {}", plan.builds.first().map(|build| build.join(" ")).unwrap_or_default(), plan.run.join(" "))
        }
        Err(Review { why, .. }) => why,
    };
    plans(&sources, &sources::files_in(top.path()).unwrap(), None).into_iter().map(tell).collect::<Vec<_>>().join(" | ")
}

#[test]
fn the_entry_point_is_the_file_that_nothing_else_uses() {
    for (files, wanted) in [
        (
            &[("FLAGS.C", MAIN), ("util.c", "/* int main() */"), ("a.out", "\x7fELF")][..],
            "cc -o a.out FLAGS.c util.c -lm; ./a.out",
        ),
        (&[("a.c", "#include \"b.c\"\nint main() {}"), ("b.c", "")], "cc -o a.out a.c -lm;"),
        (&[("-o.c", "#include <ncurses.h>\nint main() {}")], "a.out ./-o.c -lm -lncurses;"),
        (&[("typo.c", "int mian() {}")], "cc -o a.out typo.c -lm;"),
        (
            &[("play.py", "from lib.nim import train"), ("lib/nim.py", "import os"), ("lib/__init__.py", "")],
            "python3 play.py",
        ),
        (&[("game.py", "input()"), ("test_game.py", "import game"), ("run.sh", "python3 game.py")], "python3 game.py"),
        (&[("latest.py", "input()"), ("GameTest.py", "1"), ("tests/a.py", "2")], "python3 latest.py"),
        (&[("a.c", MAIN), ("util.c", "int f;"), ("util (1).c", "int f;")], "a.out a.c util (1).c -lm;"),
        (&[("game.js", "require('./ask')"), ("ask.js", "1"), ("node_modules/x/index.js", "2")], "node game.js"),
        (&[("game.c", MAIN), ("game (1).c", MAIN)], "./a.out"),
        (&[("game", "#!/bin/sh\r\n"), ("README", "Run it.")], "; ./game"),
        (&[("Makefile", ""), ("a.c", MAIN)], "make -B -f Makefile; {built} | cc -o a.out a.c"),
    ] {
        assert!(planned(files).contains(wanted), "{files:?}: {}", planned(files));
    }
}

#[test]
fn java_is_started_by_its_package_and_class_whatever_the_file_is_called() {
    let code = "package lab.two; // class Fake\nclass Pile { char c = '{'; }\npublic class Flags { class Inner {}\n public static void main(String[] a) {} }";
    assert!(planned(&[("src/flags-1.JAVA", code)]).ends_with("-d . src/Flags.java; java -cp . lab.two.Flags"));
}

#[test]
fn doubt_is_left_to_the_teacher() {
    assert_eq!(
        planned(&[("one.c", MAIN), ("two.py", "input()")]),
        r#"It is not clear which file is the program: "one.c" or "two.py"."#
    );
    assert!(planned(&[("main.py", "print('Hi')"), ("game.py", "input()")]).starts_with("It is not clear"));
    assert_eq!(planned(&[("game.exe", "MZ")]), r#"No program in a known language is among its files: "game.exe"."#);
    assert_eq!(planned(&[]), "It holds no files.");
}

#[test]
fn one_entry_is_found_among_thousands_of_modules() {
    let module = |number: usize| (format!("m{number}.py"), format!("import m{}", number + 1));
    let modules: Vec<_> = (0..5000).map(module).collect();
    let files: Vec<_> = modules.iter().map(|(name, code)| (name.as_str(), code.as_str())).collect();
    assert!(planned(&files).ends_with("python3 m0.py"));
}
