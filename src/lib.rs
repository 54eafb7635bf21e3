//! A referee for console programs that play take-away games, such as Nehmen and 21 Flags.
//!
//! [`solve`] tells who wins a [`Position`] under some [`Rules`]:
//!
//! ```
//! use nehmen::{Position, Rules};
//!
//! // Take 1 to 15, but never the amount that the opponent just took.
//! let rules = Rules::up_to(15)?.forbid_ago(&[1])?;
//! assert_eq!(nehmen::solve(&rules, Position::opening(100))?.winning_moves, [4]);
//! # Ok::<(), nehmen::Error>(())
//! ```
//!
//! [`value`] adds the Grundy value and the remoteness, and [`period`] the losing piles of every size.
//! The module [`heaps`] is for Nim and other games on several heaps.
//!
//! A [`Hunt`] starts a program on a pseudo-terminal and plays it until a game is won. The program
//! is the *computer*, and the solver sits in the *human's* seat:
//!
//! ```no_run
//! # async fn example() -> Result<(), nehmen::Error> {
//! use nehmen::{Hunt, Rules};
//!
//! let rules = Rules::up_to(3)?.misere(true);
//! let report = Hunt::new(rules, ["python3", "game.py"]).sticks(21).save_in("sessions").play().await?;
//! println!("{}: {}", report.verdict, report.detail);
//! # Ok(())
//! # }
//! ```

#[cfg(not(target_os = "linux"))]
compile_error!("nehmen needs Linux: it drives programs through ptys and /proc");

mod class;
mod cli;
mod coach;
mod digest;
mod error;
mod event;
pub mod heaps;
mod outcome;
mod parse;
mod reader;
mod report;
mod session;
#[cfg(test)]
mod simulation;
mod system;
mod text;
mod theory;

/// The binary's entry point, which is no part of the library's interface.
#[doc(hidden)]
pub use cli::main as cli_main;
pub use error::Error;
pub use outcome::{Coverage, Mistake, Report, Verdict};
pub use session::Hunt;
pub use theory::game::{IllegalMove, Player, Position, Rules, RulesError};
pub use theory::solver::{Period, Solution, Value, period, solve, value};
