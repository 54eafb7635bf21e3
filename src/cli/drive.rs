//! Running programs for a command: the runtime, signals, live progress, and leaving no process behind.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;

use super::console;
use super::drive_flags::DriveFlags;
use super::ending_question::ask;
use super::keyboard::Keyboard;
use super::progress::Display;
use super::results::{Batch, ResultFlags};
use crate::error::{Error, Result};
use crate::outcome::Report;
use crate::report::Graded;
use crate::session::{Limits, Pool, ProgramSpec, Progress, RunContext};
use crate::system::process::{OrphanReaper, Watchdog, is_signal_ignored};
use crate::text::marked;

const REDRAW: Duration = Duration::from_millis(100);
const TIDY: Duration = Duration::from_millis(500);

/// Runs `work`, which must end promptly once `pool` is interrupted. Also gives the signal that did so, if one did.
pub(super) fn supervise<T>(pool: &Pool, work: impl Future<Output = T>) -> Result<(T, Option<i32>)> {
    // A program that crashes in every game of an audit would write thousands of core files.
    let _best_effort = setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) });
    // Before the orphanage, which then leaves it alone, and is dropped first.
    let _watchdog = Watchdog::start()
        .inspect_err(|error| console::tell(&format!("warning: programs may outlive a `kill -9` of nehmen: {error}")));
    // Some sandboxes refuse this. Process groups are still killed there.
    let reaper = OrphanReaper::open().ok();
    let threads = pool.jobs().min(std::thread::available_parallelism().map_or(1, usize::from));
    let mut builder = if threads == 1 {
        tokio::runtime::Builder::new_current_thread()
    } else {
        tokio::runtime::Builder::new_multi_thread()
    };
    let runtime =
        builder.worker_threads(threads).enable_all().build().map_err(|error| Error::io("start the runtime", error))?;
    runtime.block_on(async {
        let listen =
            |number| signal(SignalKind::from_raw(number)).map_err(|error| Error::io("listen for signals", error));
        // While SIGCHLD is ignored the kernel throws exit statuses away, and a handler ends that.
        let _children = is_signal_ignored(libc::SIGCHLD).then(|| listen(libc::SIGCHLD)).transpose()?;
        // Under nohup a hang-up is meant to be ignored.
        let hangup = Some(libc::SIGHUP).filter(|&number| !is_signal_ignored(number));
        let numbers = [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT].into_iter().chain(hangup);
        let mut signals = numbers.map(|number| Ok((number, listen(number)?))).collect::<Result<Vec<_>>>()?;
        let mut tidy = tokio::time::interval_at(tokio::time::Instant::now() + TIDY, TIDY);
        let (mut work, mut caught) = (std::pin::pin!(work), None);
        loop {
            let any_signal = std::future::poll_fn(|context| {
                let arrived = signals
                    .iter_mut()
                    .find_map(|(number, signal)| signal.poll_recv(context).is_ready().then_some(*number));
                arrived.map_or(Poll::Pending, Poll::Ready)
            });
            tokio::select! {
                value = &mut work => return Ok((value, caught)),
                number = any_signal => {
                    caught = Some(number);
                    pool.interrupt();
                }
                _ = tidy.tick() => reaper.iter().for_each(OrphanReaper::tidy),
            }
        }
    })
}

/// The same for `work` that waits for a person, and so blocks while signals have to be heard.
pub(super) fn supervise_blocking<T: Send + 'static>(
    pool: &Pool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<(T, Option<i32>)> {
    let (outcome, signal) = supervise(pool, async { tokio::task::spawn_blocking(work).await })?;
    Ok((outcome.map_err(|error| Error::io("finish", error))?, signal))
}

/// Runs `start` for each job, as many at a time as the pool has slots, and shows their progress under `titles`.
///
/// A job that never ended has no outcome. Also gives the signal that cut them short, if one did.
pub(super) fn all<J, T: Send + 'static, F>(
    jobs: Vec<J>,
    titles: &[String],
    (pool, limits): (Arc<Pool>, Limits),
    start: impl Fn(J, RunContext) -> F,
) -> Result<(Vec<Option<T>>, Option<i32>)>
where
    F: Future<Output = T> + Send + 'static,
{
    let mut outcomes: Vec<_> = jobs.iter().map(|_| None).collect();
    let ((), signal) = supervise(&pool, async {
        let (count, mut display) = (jobs.len(), Display::new(jobs.len()));
        let is_attended = count == 1 && std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
        let mut waiting = jobs.into_iter().zip(titles).enumerate();
        let (mut tasks, mut running, mut finished) = (JoinSet::new(), BTreeMap::new(), 0);
        loop {
            while tasks.len() < pool.jobs()
                && !pool.is_interrupted()
                && let Some((index, (job, title))) = waiting.next()
            {
                let progress = Arc::new(Progress::new(is_attended));
                running.insert(index, (title.clone(), Arc::clone(&progress)));
                let work = start(job, RunContext::new(Arc::clone(&pool), limits, progress));
                tasks.spawn(async move { (index, work.await) });
            }
            match tokio::time::timeout(REDRAW, tasks.join_next()).await {
                Ok(None) => return,
                Ok(Some(Ok((index, outcome)))) => {
                    running.remove(&index);
                    (outcomes[index], finished) = (Some(outcome), finished + 1);
                }
                Ok(Some(Err(_panic_has_been_printed))) => {}
                Err(_time_to_redraw) => {}
            }
            if let Some(question) = running.values().find_map(|(_, progress)| progress.take_question()) {
                drop(display);
                let keyboard = Keyboard::new(Arc::clone(&pool));
                let _no_answer_after_a_panic = tokio::task::spawn_blocking(move || ask(question, keyboard)).await;
                display = Display::new(count);
            }
            display.show(finished, running.values());
        }
    })?;
    Ok((outcomes, signal))
}

/// Hunts or audits each program. The results keep their order.
///
/// The harness's failure with one program does not stop the others.
pub(super) fn each<F>(
    specs: Vec<ProgramSpec>,
    (flags, results): (&DriveFlags, &ResultFlags),
    start: impl Fn(ProgramSpec, RunContext) -> F,
    passes: impl Fn(&Report) -> bool,
) -> Result<Batch>
where
    F: Future<Output = Result<Option<Report>>> + Send + 'static,
{
    specs.iter().try_for_each(ProgramSpec::check)?;
    let titles: Vec<_> = specs.iter().map(|spec| marked(&spec.name, spec.stand_in)).collect();
    let (outcomes, signal) = all(specs, &titles, (Pool::new(flags.trial.jobs), flags.limits(results)), start)?;
    let mut batch = Batch { signal, ..Batch::default() };
    for (title, outcome) in titles.into_iter().zip(outcomes) {
        match outcome {
            Some(Ok(Some(report))) => batch.results.push(Graded { passed: passes(&report), report }),
            Some(Err(error)) => batch.unfinished.push((title, error.to_string())),
            Some(Ok(None)) | None => batch.unfinished.push((title, "stopped before any game ended".to_owned())),
        }
    }
    Ok(batch)
}
