//! `nehmen completions` and `nehmen man`, both made from the command line's own definition.

mod manual;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, console};
use crate::error::Result;
use crate::system::store::write_whole;

#[derive(Args)]
#[command(after_help = "Examples:\n  source <(nehmen completions bash)\n  \
    nehmen completions fish | source")]
pub(super) struct CompletionsArgs {
    /// The shell to complete for
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Examples:\n  nehmen man | man -l -\n  nehmen man --out ~/.local/share/man/man1")]
pub(super) struct ManArgs {
    /// Write nehmen.1 and a page for each command into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionsArgs) -> Result<ExitCode> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "nehmen", &mut script);
    console::print_with(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn man(args: &ManArgs) -> Result<ExitCode> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let Some(folder) = &args.out else {
        console::print_with(|out| manual::write(&command, out))?;
        return Ok(ExitCode::SUCCESS);
    };
    for page in command.get_subcommands().chain([&command]) {
        write_whole(&folder.join(format!("{}.1", manual::name(page))), |out| manual::write(page, out))?;
    }
    Ok(ExitCode::SUCCESS)
}
