//! A given budget holds, and nothing waits for the clock unless its answer is printed. A simulated turn takes 1 ms.

use std::time::Duration;

use tokio::time::Instant;

use crate::outcome::{Report, Verdict};
use crate::reader::talk::Setup;
use crate::session::{Limits, ProgramSpec, RunContext, audit, hunt};
use crate::simulation::{Design, SimulatedProgram, every_family};
use crate::theory::game::{Player, Position, Rules};

const BUDGET: Duration = Duration::from_millis(5);
const TIMEOUT: Duration = Duration::from_millis(5);

/// A game of 100 turns, which the side that starts wins.
fn long_game(first: Player) -> Design {
    let [(_, plain), ..] = every_family();
    Design { rules: Rules::up_to(2).unwrap(), opening: Position::opening(301), first, ..plain }
}

async fn timed<F: Future<Output = crate::error::Result<Option<Report>>>>(
    (design, setup): (&Design, Setup),
    limit: impl FnOnce(Limits) -> Limits,
    run: impl FnOnce(ProgramSpec, RunContext) -> F,
) -> (Report, Duration) {
    let ((spec, context), began) = (SimulatedProgram::new(design).job(setup, 50), Instant::now());
    let report = run(spec, RunContext { limits: limit(context.limits), ..context }).await.unwrap().unwrap();
    (report, began.elapsed())
}

fn short(limits: Limits) -> Limits {
    Limits { budget: BUDGET, is_budget_given: true, timeout: TIMEOUT, ..limits }
}

#[tokio::test(start_paused = true)]
async fn only_a_sure_win_goes_on_past_the_budget() {
    let (won, lost) = (long_game(Player::Human), long_game(Player::Computer));
    assert_eq!(timed((&won, won.given_setup()), short, hunt).await.0.verdict, Verdict::Won);
    for (setup, verdict) in [(lost.given_setup(), Verdict::Lost), (Design::unknown_setup(), Verdict::NotUnderstood)] {
        let (report, time) = timed((&lost, setup), short, hunt).await;
        assert!(report.verdict == verdict && time <= BUDGET + TIMEOUT, "{time:?}: {report:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_audit_that_finished_no_game_calls_nothing_flawless() {
    let design = long_game(Player::Computer);
    let (report, time) =
        timed((&design, design.audit_setup()), short, |spec, context| audit(spec, true, context)).await;
    assert!(report.verdict == Verdict::NotUnderstood && report.detail.contains("Raise --budget"), "{report:?}");
    assert!(time <= BUDGET + TIMEOUT, "{time:?}");
}

#[tokio::test(start_paused = true)]
async fn a_pile_is_called_fixed_only_after_the_wait_that_shows_it() {
    let design = Design { opening: Position::opening(13), ..long_game(Player::Human) };
    let play =
        |prints_plays| timed((&design, Design::unknown_setup()), move |limits| Limits { prints_plays, ..limits }, hunt);
    let ((printed, _), (unprinted, _)) = (play(true).await, play(false).await);
    assert_eq!([printed.verdict, unprinted.verdict], [Verdict::Won; 2]);
    assert!(printed.detail.contains("The pile is 13"), "{}", printed.detail);
    assert!(unprinted.detail.contains("It opened with 13 while it was learnt"), "{}", unprinted.detail);
}
