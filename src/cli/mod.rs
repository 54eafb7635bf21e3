//! The command line: the commands, their flags, and the terminal.

mod assignment;
mod audit;
mod case_flags;
mod check;
mod coach;
mod console;
mod drive;
mod drive_flags;
mod ending_question;
mod export;
mod game_flags;
mod generate;
mod grade;
mod gradebook;
mod host;
mod keyboard;
mod learn;
mod play;
mod progress;
mod recordings;
mod replay;
mod report;
mod results;
mod review;
mod rule_flags;
mod run;
mod solve;
mod student_flags;
mod user_terminal;

use std::process::ExitCode;

use clap::{ArgAction, Parser, Subcommand};

use crate::error::Result;
use crate::parse::dialect::BUILT_IN;
use crate::system::process::{run_as_watchdog, survive_file_size_limit};

/// Bad usage, a refusal past a limit, or the harness's own I/O failure.
const TROUBLE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  nehmen run                           Win five games against stand-ins
  nehmen run ~/assignment              Win against nehmen1 to nehmen5 there
  nehmen play -- ./game                Learn any such program, and win against it
  nehmen coach -- ./game               Play it yourself, with hints
  nehmen grade --game flags21 all.zip  Mark a class, and write its feedback
  nehmen check --game flags21 lab.py   Mark your own work before handing it in
  nehmen replay sessions               Verify what was saved
  nehmen solve --game nehmen2          Who wins, and with which moves
  nehmen host --game flags21           Play 21 Flags yourself

Exit status:
  0 everything was won, verified or flawless; 1 something was not;
  2 bad usage, a request past a limit, or a failure to read or write;
  130 or 143 stopped by Ctrl-C or SIGTERM

Programs run in a private copy of the current folder. grade, review and check
also confine them in a sandbox, as --sandbox does elsewhere.";

/// Beat, record and audit console programs that play take-away games
#[derive(Parser)]
#[command(name = "nehmen", version, after_help = EXAMPLES, max_term_width = 80)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Trace each exchange on stderr; twice for more. RUST_LOG also works
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "Logging")]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Win the five Nehmen games, and save the sessions
    Run(run::RunArgs),
    /// Win against any one program
    Play(play::PlayArgs),
    /// Work out a program's rules by playing it
    Learn(learn::LearnArgs),
    /// Play a program yourself, with hints
    Coach(coach::CoachArgs),
    /// Make one page to hand in from recordings
    Report(report::ReportArgs),
    /// Verify recordings
    Replay(replay::ReplayArgs),
    /// Say who wins, and with which moves
    Solve(solve::SolveArgs),
    /// Be the computer, for a person or a harness to play against
    Host(host::HostArgs),
    /// Check programs: is their play legal, and is it perfect?
    Audit(audit::AuditArgs),
    /// Build and mark a class's submissions, with feedback for each
    Grade(grade::GradeArgs),
    /// Settle the marks that need a person, or enter your own
    Review(review::ReviewArgs),
    /// Put the marks into a file for Moodle or Canvas to import
    Export(export::ExportArgs),
    /// Mark one submission, and print its feedback
    Check(check::CheckArgs),
    /// Print the built-in dialect file, as a starting point for your own
    #[command(after_help = "Examples:\n  nehmen dialect > mine.toml\n  nehmen run ~/assignment --dialect mine.toml")]
    Dialect,
    /// Print a completion script for a shell
    Completions(generate::CompletionsArgs),
    /// Print the man page, or write one for each command
    Man(generate::ManArgs),
}

/// Runs the `nehmen` command.
pub fn main() -> ExitCode {
    if let Some(status) = run_as_watchdog() {
        return status;
    }
    survive_file_size_limit();
    let cli = Cli::parse();
    progress::start_logging(cli.verbose);
    dispatch(cli.command).unwrap_or_else(|error| {
        console::tell(&format!("error: {error}"));
        ExitCode::from(TROUBLE)
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(args) => run::run(args),
        Command::Play(args) => play::run(args),
        Command::Learn(args) => learn::run(args),
        Command::Coach(args) => coach::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Solve(args) => solve::run(args),
        Command::Host(args) => host::run(&args),
        Command::Audit(args) => audit::run(args),
        Command::Grade(args) => grade::run(&args),
        Command::Review(args) => review::run(args),
        Command::Export(args) => export::run(&args),
        Command::Check(args) => check::run(args),
        Command::Dialect => console::print(BUILT_IN).map(|()| ExitCode::SUCCESS),
        Command::Completions(args) => generate::completions(&args),
        Command::Man(args) => generate::man(&args),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_command_line_is_consistent() {
        super::Cli::command().debug_assert();
    }
}
