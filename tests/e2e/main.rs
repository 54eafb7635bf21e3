//! The `nehmen` command, tested from outside, mostly against the C game in fixtures/games.
//!
//! One binary for all topics, so that the game is built once and slow tests overlap.

mod audit;
mod cannot_start;
mod coach;
mod dialects;
mod fairness;
mod families;
mod faults;
mod files;
mod frozen;
mod full_screen;
mod grade_builds;
mod grade_downloads;
mod grade_marks;
mod grade_output;
mod hand_in;
mod hints;
mod host;
mod hunt;
mod i386;
mod junit;
mod keeping;
mod learn;
mod leftovers;
mod libs;
mod manuals;
mod old_binaries;
mod old_systems;
mod opening;
mod profiles;
mod reaudit;
mod replay;
mod replies;
mod run;
mod sandbox;
mod sandbox_languages;
mod signals;
mod support;
mod terminal;
mod turns;
mod voices;
mod walkthroughs;
mod wins;
