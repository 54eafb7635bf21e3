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
//! With `default-features = false` the crate is that solver alone, and does not need Linux. The default
//! feature, `referee`, adds the `nehmen` command and all that plays against a program.
#![cfg_attr(
    feature = "referee",
    doc = r#"
A [`Hunt`] starts a program on a pseudo-terminal and plays it until a game is won. The program
is the *computer*, and the solver sits in the *human's* seat:

```no_run
# async fn example() -> Result<(), nehmen::Error> {
use nehmen::{Hunt, Rules};

let rules = Rules::up_to(3)?.misere(true);
let report = Hunt::new(rules, ["python3", "game.py"]).sticks(21).save_in("sessions").play().await?;
println!("{}: {}", report.verdict, report.detail);
# Ok(())
# }
```"#
)]

#[cfg(all(feature = "referee", not(target_os = "linux")))]
compile_error!(
    "nehmen drives programs through Linux's ptys and /proc; `default-features = false` gives the solver alone"
);

mod error;
pub mod heaps;
// These two also hold what only the referee calls. The default build still finds what nothing calls.
#[cfg_attr(not(feature = "referee"), allow(dead_code))]
mod text;
#[cfg_attr(not(feature = "referee"), allow(dead_code, unused_imports))]
mod theory;

#[cfg(feature = "referee")]
mod class;
#[cfg(feature = "referee")]
mod cli;
#[cfg(feature = "referee")]
mod coach;
#[cfg(feature = "referee")]
mod digest;
#[cfg(feature = "referee")]
mod event;
#[cfg(feature = "referee")]
mod outcome;
#[cfg(feature = "referee")]
mod parse;
#[cfg(feature = "referee")]
mod reader;
#[cfg(feature = "referee")]
mod report;
#[cfg(feature = "referee")]
mod session;
#[cfg(all(feature = "referee", test))]
mod simulation;
#[cfg(feature = "referee")]
mod system;

pub use error::Error;
pub use theory::game::{IllegalMove, Player, Position, Rules, RulesError};
pub use theory::solver::{Period, Solution, Value, period, solve, value};

/// The binary's entry point, which is no part of the library's interface.
#[cfg(feature = "referee")]
#[doc(hidden)]
pub use cli::main as cli_main;
#[cfg(feature = "referee")]
pub use outcome::{Coverage, Mistake, Report, Verdict};
#[cfg(feature = "referee")]
pub use session::Hunt;
