//! A temporary folder in which one test runs `nehmen`. The C game is there as `./game`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{Cast, NEHMEN, RULES, Ran, Report, game, program};

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        symlink(game(), scratch.path("game")).unwrap();
        symlink(NEHMEN, scratch.path("nehmen")).unwrap();
        scratch
    }

    /// With the parlour and the quarry as well.
    pub fn with_small_games() -> Self {
        let scratch = Self::new();
        for name in ["parlour", "quarry"] {
            symlink(program(&format!("small-games/{name}.c")), scratch.path(name)).unwrap();
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a folder, hidden ones too, in order.
    #[track_caller]
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn write_executable(&self, name: &str, content: impl AsRef<[u8]>) {
        self.write(name, content);
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    /// The C game with its options built in, for the commands that take only a path.
    pub fn install(&self, name: &str, options: &str) {
        self.write_executable(name, format!("#!/bin/sh\nexec ./game ledger=ledger {options}\n"));
    }

    /// `args` is split as a shell would split it. Programs run in a copy of this folder, and find the real one as `$SCRATCH`.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(NEHMEN);
        command
            .args(shlex::split(args).unwrap())
            .current_dir(self.0.path())
            .env("SCRATCH", self.0.path())
            .stdin(Stdio::null());
        for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "RUST_LOG"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn nehmen(&self, args: &str) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// Plays any command. `flags` must bound the attempts if a win is not certain: the budget is
    /// out of reach, so that no result depends on the machine's speed.
    #[track_caller]
    pub fn play_command(&self, flags: &str, command: &str) -> Report {
        let ran = self.nehmen(&format!("play --json --budget 600 {flags} -- {command}"));
        let report = ran.report();
        ran.exits(i32::from(report.verdict != "won"));
        report
    }

    /// Plays the C game, and holds any claim of a win against the game's own account.
    #[track_caller]
    pub fn play(&self, flags: &str, options: &str) -> Report {
        let report = self.play_command(flags, &format!("./game ledger=ledger {options}"));
        if report.verdict == "won" {
            self.confirm_win(&report);
        }
        report
    }

    /// Audits the C game under the default rules. One job and a seed give the same games on any machine.
    #[track_caller]
    pub fn audit(&self, flags: &str, options: &str) -> Report {
        let fixed = format!("{RULES} --json --seed 1 --jobs 1 --budget 600");
        let ran = self.nehmen(&format!("audit {fixed} {flags} -- ./game ledger=ledger {options}"));
        let report = ran.only_report();
        ran.exits(i32::from(report.verdict != "flawless"));
        report
    }

    /// One game under the default rules.
    #[track_caller]
    pub fn play_once(&self, flags: &str, options: &str) -> Report {
        self.play(&format!("{RULES} --attempts 1 {flags}"), options)
    }

    #[track_caller]
    pub fn confirm_win(&self, report: &Report) {
        let entry = report.moves.iter().fold("human".to_owned(), |entry, take| format!("{entry} {take}"));
        let ledger = self.read("ledger");
        assert!(ledger.lines().any(|line| line == entry), "a false win: {report:?}\nThe game's account:\n{ledger}");
    }

    #[track_caller]
    pub fn count_in_ledger(&self, entry: &str) -> usize {
        self.read("ledger").lines().filter(|line| line.starts_with(entry)).count()
    }

    /// Replays a recording that must verify.
    #[track_caller]
    pub fn verify(&self, recording: &str) -> Report {
        let report = self.nehmen(&format!("replay --json '{recording}'")).exits(0).only_report();
        assert_eq!(report.verified, Some(true));
        report
    }

    /// Replays a recording alone, and then against the C game. Both must verify as the same game.
    #[track_caller]
    pub fn verify_live(&self, recording: &str, options: &str) -> Report {
        let alone = self.verify(recording);
        let live = self.nehmen(&format!("replay --json '{recording}' -- ./game {options}")).exits(0).only_report();
        assert_eq!((live.verified, &live.verdict, &live.moves), (Some(true), &alone.verdict, &alone.moves));
        live
    }

    #[track_caller]
    pub fn cast(&self, recording: &str) -> Cast {
        Cast::read(&self.path(recording))
    }

    /// The processes that the C game listed for `pids=pids`.
    pub fn pids(&self) -> Vec<u32> {
        let listed = fs::read_to_string(self.path("pids")).unwrap_or_default();
        listed.lines().map(|pid| pid.parse().unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_no_survivors(&self) {
        let pids = self.pids();
        assert!(!pids.is_empty(), "no process listed itself");
        // By its environment, since the number alone may have gone to another process by now.
        let mark = format!("SCRATCH={}\0", self.0.path().display());
        let is_ours = |pid: &&u32| {
            fs::read(format!("/proc/{pid}/environ")).is_ok_and(|all| String::from_utf8_lossy(&all).contains(&mark))
        };
        let alive: Vec<_> = pids.iter().filter(is_ours).collect();
        assert!(alive.is_empty(), "still running: {alive:?}");
    }
}
