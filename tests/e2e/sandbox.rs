//! What `--sandbox` stops. Each program does something first, and then plays only if that went as it should.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, symlink};
use std::process::Command;

use crate::support::{NEHMEN, RULES, Ran, Report, Scratch, assert_has, eventually, game};

/// `own/try` does `first`, and then plays.
fn with_program(first: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_executable("own/game", fs::read(game()).unwrap());
    let (here, game) = (scratch.path(""), scratch.path("own/game"));
    let script =
        format!("#!/bin/bash\nhere={}\n{{\n{first}\n}} 2>/dev/null\nexec {}\n", here.display(), game.display());
    scratch.write_executable("own/try", script);
    scratch.write("marks", "private");
    scratch
}

fn play(scratch: &Scratch, flags: &str) -> Report {
    scratch.play_command(&format!("{RULES} --attempts 1 --timeout 60 {flags}"), "own/try")
}

/// `action` must fail in the sandbox, and work outside it.
#[track_caller]
fn is_stopped(action: &str) {
    // A program that fails to begin is started again, when `rm` would find nothing left to remove.
    let scratch = with_program(&format!("if [ -e $here/worked ] || {action}; then touch $here/worked; exit 3; fi"));
    symlink(scratch.path("marks"), scratch.path("own/link")).unwrap();
    assert_eq!(play(&scratch, "--sandbox").verdict, "won", "{action} works in the sandbox");
    assert_ne!(play(&scratch, "").verdict, "won", "{action} fails even without the sandbox");
}

/// `output` is the file's name, and any flags.
fn compile(scratch: &Scratch, output: &str, source: &str) {
    scratch.write("source.c", source);
    assert!(
        Command::new("cc")
            .args(["source.c", "-o"])
            .args(output.split(' '))
            .current_dir(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[ignore = "needs Landlock"]
fn it_reads_nothing_else_of_ours() {
    for action in ["read -n1 < $here/marks", "read -n1 < $here/own/link", "ls $here >/dev/null"] {
        is_stopped(action);
    }
    is_stopped("[[ $CARGO_MANIFEST_DIR ]]");
}

#[test]
#[ignore = "needs Landlock"]
fn it_changes_nothing_outside_its_private_folder() {
    for action in ["echo > $here/new", "echo > $here/own/new", "rm $here/marks", "chmod 600 $here/marks"] {
        is_stopped(action);
    }
    let scratch =
        with_program("touch -d 2001-01-01 $here/own/game; chown 1:1 $here/own/game; truncate -s0 $here/own/game");
    let by_path = with_program("perl -e 'truncate shift, 0' $here/own/game");
    play(&by_path, "--sandbox").is("won");
    let state =
        || fs::metadata(scratch.path("own/game")).map(|found| (found.mtime(), found.uid(), found.len())).unwrap();
    let before = state();
    play(&scratch, "--sandbox").is("won");
    assert_eq!(state(), before);
}

#[test]
#[ignore = "needs Landlock"]
fn it_sets_the_modes_of_its_own_files_but_not_through_a_link() {
    let own = "echo >new; chmod 751 new; [[ $(stat -c %a new) == 751 ]] || exit 3";
    play(&with_program(own), "--sandbox").is("won");
    is_stopped("(ln -sf $here/marks out && chmod 600 out)");
}

#[test]
#[ignore = "needs Landlock"]
fn it_leaves_no_process_and_no_folder_even_if_nehmen_is_killed() {
    const NAP: &str = "sleep 600.0417";
    let scratch = with_program(&format!("ulimit -x 5; setsid -f {NAP}; echo >made; {NAP}"));
    scratch.write("tmp/.keep", "");
    let mut command = scratch.command(&format!("play {RULES} --sandbox --real-time --timeout 600 -- own/try"));
    let mut nehmen = command.env("TMPDIR", scratch.path("tmp")).spawn().unwrap();
    let is_nap = |entry: &fs::DirEntry| {
        fs::read(entry.path().join("cmdline")).is_ok_and(|line| line == format!("{NAP} ").replace(' ', "\0").as_bytes())
    };
    let naps = || fs::read_dir("/proc").unwrap().flatten().filter(is_nap).count();
    eventually(|| naps() == 2);
    nehmen.kill().unwrap();
    nehmen.wait().unwrap();
    eventually(|| naps() == 0 && scratch.list("tmp") == [".keep"]);
}

#[test]
#[ignore = "needs Landlock"]
fn it_has_no_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    is_stopped(&format!("(: <>/dev/tcp/127.0.0.1/{})", listener.local_addr().unwrap().port()));
    is_stopped(&format!("(: <>/dev/udp/127.0.0.1/{})", listener.local_addr().unwrap().port()));
}

#[test]
#[ignore = "needs gcc-multilib and Landlock"]
fn it_cannot_even_make_a_socket_whatever_its_word_size() {
    let scratch = with_program("$here/own/wide || $here/own/narrow && exit 3");
    let source = "#include <sys/socket.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n\
        int main(void) { return socket(AF_UNIX, SOCK_STREAM, 0) < 0 && syscall(SYS_socket, AF_UNIX, SOCK_STREAM, 0) < 0; }";
    compile(&scratch, "own/wide", source);
    compile(&scratch, "own/narrow -m32", source);
    play(&scratch, "--sandbox").is("won");
    play(&scratch, "").says("status 3");
}

#[test]
#[ignore = "needs the Landlock of Linux 6.12"]
fn it_signals_nothing_outside() {
    is_stopped(&format!("kill -0 {}", std::process::id()));
}

#[test]
#[ignore = "needs Landlock"]
fn it_has_no_capabilities_and_no_way_to_gain_them() {
    is_stopped("unshare --user true");
    play(&with_program("grep -q 'CapPrm:\t0*$' /proc/self/status || exit"), "--sandbox").is("won");
}

#[test]
#[ignore = "needs Landlock"]
fn each_game_has_a_fresh_folder_with_the_program_s_files() {
    let checks = "[[ $HOME -ef . && $TMPDIR -ef . && ! -e saved && $(<scores) == old ]]";
    let scratch = with_program(&format!("{checks} && echo > saved && echo new >> scores || exit 3"));
    scratch.write("own/scores", "old");
    let audit = scratch.nehmen(&format!("audit {RULES} --sandbox --attempts 8 --jobs 2 --json own/try"));
    assert!(audit.only_report().is("flawless").attempts > 1);
    assert_eq!((scratch.read("own/scores").as_str(), scratch.has("own/saved")), ("old", false));
}

#[test]
#[ignore = "needs Landlock"]
fn files_are_bounded_one_by_one_and_together() {
    // The status shows that SIGXFSZ has its default disposition.
    play(&with_program("head -c 70M /dev/zero > big; (($? == 153)) || exit 3"), "--sandbox").is("won");
    let many = "for n in 1 2 3 4 5; do head -c 60M /dev/zero > $n; done; sleep 600";
    play(&with_program(many), "--sandbox").says("storing more than 256 MiB");
}

#[test]
#[ignore = "needs Landlock"]
fn memory_is_bounded_over_all_its_processes() {
    let scratch = with_program("./hog & ./hog; wait");
    let hog = "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n\
        int main(void) { memset(malloc(600 << 20), 1, 600 << 20); pause(); }";
    compile(&scratch, "own/hog", hog);
    assert_ne!(play(&scratch, "--sandbox").says("more than 1024 MiB of memory").verdict, "won");
}

#[test]
#[ignore = "needs Landlock"]
fn processes_are_bounded() {
    let scratch = with_program("./crowd || exit 3");
    let crowd = "#include <unistd.h>\nint main(void) {\n\
        for (int n = 0; n < 300; n++) { int pid = fork(); if (pid < 0) return 1; if (!pid) pause(); }\n\
        pause(); }";
    compile(&scratch, "own/crowd", crowd);
    play(&scratch, "--sandbox").says("more than 256 processes");
}

#[test]
#[ignore = "needs Landlock"]
fn every_command_that_starts_a_program_confines_it() {
    let scratch = with_program("[[ $HOME -ef . ]] || exit 3");
    let recording = play(&scratch, "--sandbox").is("won").cast().to_owned();
    scratch.nehmen(&format!("replay {recording} --sandbox -- own/try")).exits(0);
    scratch.nehmen(&format!("replay {recording} -- own/try")).exits(1);
    scratch.write_executable("own/nehmen2", "#!/bin/sh\n[ $HOME = $PWD ] && exec ./game sticks=100 max=15\n");
    scratch.nehmen("run own --only nehmen2 --sandbox").exits(0);
    scratch.nehmen("run --stand-ins --only nehmen2 --sandbox").exits(0);
}

#[test]
#[ignore = "needs Landlock"]
fn a_program_that_cannot_start_is_explained_as_usual() {
    let scratch = Scratch::new();
    for text in ["#!/absent/python3\n", "print('no first line')\n"] {
        scratch.write_executable("own/try", text);
        assert_eq!(play(&scratch, "--sandbox").is("cannot-start").detail, play(&scratch, "").detail);
    }
}

/// Runs its arguments as on a kernel that lacks the system call whose number comes first.
const WITHOUT: &str = r"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(words[1]), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {4, filter};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) || execv(words[2], words + 2);
}";

#[test]
#[ignore = "needs Landlock"]
fn without_landlock_or_seccomp_no_game_is_played() {
    let scratch = with_program("echo > $here/started");
    compile(&scratch, "without", WITHOUT);
    for (call, missing) in
        [(libc::SYS_landlock_create_ruleset, "no Landlock"), (libc::SYS_seccomp, "seccomp is refused")]
    {
        let mut command = Command::new(scratch.path("without"));
        command.args([&call.to_string(), NEHMEN]).args(format!("play {RULES} --sandbox -- own/try").split(' '));
        let ran = Ran::from(command.current_dir(scratch.path("")).output().unwrap()).exits(2);
        assert_has(&ran.stderr, missing);
        assert!(!scratch.has("started") && !scratch.has("sessions"));
    }
}

#[test]
#[ignore = "needs Landlock"]
fn it_is_confined_where_namespaces_are_forbidden() {
    let scratch = with_program("read -n1 < $here/marks && exit 3");
    compile(&scratch, "without", WITHOUT);
    let mut command = Command::new(scratch.path("without"));
    command
        .args([&libc::SYS_unshare.to_string(), NEHMEN])
        .args(format!("play {RULES} --sandbox -- own/try").split(' '));
    Ran::from(command.current_dir(scratch.path("")).output().unwrap()).exits(0);
}
