//! The solver's benchmark: `cargo bench --bench solver`. It exits with 1 if a target is missed.

use std::error::Error;
use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs};

use nehmen::{Position, Rules, heaps, solve};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HUGE_PILE: u64 = 10_u64.pow(18);

fn main() -> Result<ExitCode> {
    let args: Vec<_> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--measure", max, sticks] => print_time_and_memory(max.parse()?, sticks.parse()?)?,
        ["--bench"] => {
            let met = [
                against_the_textbook()?,
                any_largest_move()?,
                at_ten_times_the_pile()?,
                longer_memories()?,
                other_families()?,
            ];
            if met.contains(&false) {
                return Ok(ExitCode::FAILURE);
            }
        }
        ["chains", "--bench"] => return Ok(if any_largest_move()? { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        ["families", "--bench"] => return Ok(if other_families()? { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        // `cargo test --all-targets` comes here, without optimisation.
        _ => println!("run this with `cargo bench --bench solver`"),
    }
    Ok(ExitCode::SUCCESS)
}

/// The O(N·M²) program: for each pile and last move, try moves until one wins.
fn textbook_winning_moves(sticks: usize, max: usize) -> Vec<u32> {
    let at = |pile: usize, last: usize| pile * (max + 1) + last;
    let mut wins = vec![false; at(sticks + 1, 0)];
    for pile in 0..=sticks {
        for last in 0..=max {
            wins[at(pile, last)] = (1..max.min(pile) + 1).any(|take| take != last && !wins[at(pile - take, take)]);
        }
    }
    (1..=max.min(sticks)).filter(|&take| !wins[at(sticks - take, take)]).map(|take| take as u32).collect()
}

fn against_the_textbook() -> Result<bool> {
    const STICKS: u64 = 100_000;
    println!("Nehmen with N = {STICKS}, against the textbook DP (target: 1000 times as fast at M = 100)");
    let mut met = true;
    for max in [100, 114] {
        let rules = nehmen(max)?;
        let (slow, expected) =
            fastest_run(|| textbook_winning_moves(black_box(STICKS as usize), black_box(max as usize)));
        let (fast, solution) = fastest_run(|| solve(&rules, Position::opening(black_box(STICKS))));
        if solution?.winning_moves != expected {
            return Err(format!("the two programs disagree for M = {max}").into());
        }
        let ratio = slow.div_duration_f64(fast);
        met &= report(
            &format!("M = {max}: {fast:.1?} against {slow:.1?}, {ratio:.0} times as fast"),
            max != 100 || ratio >= 1000.0,
        );
    }
    Ok(met)
}

fn any_largest_move() -> Result<bool> {
    println!("Nehmen with N = 10^18 (target: every M settled, each in under a second)");
    let mut rng = fastrand::Rng::with_seed(2004);
    let halves: Vec<_> = (0..200).map(|_| rng.u32(501..500_000)).collect();
    let groups: [(_, Vec<_>); 4] = [
        ("M = 1 to 1,000", (1..=1000).collect()),
        ("200 random even M up to 10^6", halves.iter().map(|half| 2 * half).collect()),
        ("200 random odd M up to 10^6", halves.iter().map(|half| 2 * half + 1).collect()),
        ("the last 100 M up to 10^6", (999_901..=1_000_000).collect()),
    ];
    let mut met = true;
    for (name, group) in groups {
        let (mut settled, mut slowest) = ([0, 0], (Duration::ZERO, 0));
        for (&max, misere) in group.iter().flat_map(|max| [(max, false), (max, true)]) {
            let rules = nehmen(max)?.misere(misere);
            let started = Instant::now();
            settled[usize::from(misere)] += usize::from(solve(&rules, Position::opening(HUGE_PILE)).is_ok());
            slowest = slowest.max((started.elapsed(), max));
        }
        let ([normal, misere], (time, max)) = (settled, slowest);
        let line = format!("{name}: {normal} settled, and {misere} in misère; slowest {time:.1?}, at M = {max}");
        met &= report(&line, settled == [group.len(); 2] && time.as_secs() < 1);
    }
    Ok(met)
}

fn at_ten_times_the_pile() -> Result<bool> {
    println!("Even moves at ten times the pile (target: at most 20 times the time, and 1.2 times the peak memory)");
    let mut met = true;
    for (max, power) in [(228, 5), (2_000, 7), (1_000_000, 7)] {
        let (time, kib) = measure_in_child(max, 10_u64.pow(power))?;
        let (more_time, more_kib) = measure_in_child(max, 10_u64.pow(power + 1))?;
        let line = format!(
            "M = {max}: 10^{power} in {time:.1?} and {kib} KiB, 10^{} in {more_time:.1?} and {more_kib} KiB",
            power + 1
        );
        met &= report(&line, more_time <= time * 20 && more_kib * 10 <= kib * 12);
    }
    Ok(met)
}

fn longer_memories() -> Result<bool> {
    println!("N = 10^18, normal and misère (target: under a second for every M)");
    let mut met = true;
    for (name, bans, largest) in [("last-two", &[1, 2], 60), ("opponent-last-two", &[1, 3], 40)] {
        let mut slowest = (Duration::ZERO, 0);
        for (max, misere) in (1..=largest).flat_map(|max| [(max, false), (max, true)]) {
            let rules = Rules::up_to(max)?.forbid_ago(bans)?.misere(misere);
            let started = Instant::now();
            black_box(solve(&rules, Position::opening(HUGE_PILE))?);
            slowest = slowest.max((started.elapsed(), max));
        }
        let (time, max) = slowest;
        met &= report(&format!("{name}, M up to {largest}: slowest {time:.1?}, at M = {max}"), time.as_secs() < 1);
    }
    Ok(met)
}

fn other_families() -> Result<bool> {
    println!("Other families (target: 10 ms with a formula or a period, and 2 s for squares)");
    let mut rng = fastrand::Rng::with_seed(1901);
    let thousand: Vec<_> = (0..1000).map(|_| rng.u64(..=10_u64.pow(18))).collect();
    let mut met = true;
    for (name, rules, sizes, target_ms) in [
        ("1,000 heaps up to 10^18, any amount", heaps::Rules::any(), &thousand[..], 10),
        ("the same, misère", heaps::Rules::any().misere(true), &thousand, 10),
        ("the same heaps, half, misère", heaps::Rules::half().misere(true), &thousand, 10),
        ("the same heaps, 1, 3 or 4, misère", heaps::Rules::with_moves([1, 3, 4])?.misere(true), &thousand, 10),
        ("squares, a pile of 10^7", heaps::Rules::squares(), &[10_000_000], 2000),
        ("squares, two heaps of 10^6", heaps::Rules::squares(), &[1_000_000; 2], 2000),
    ] {
        let (time, solution) = fastest_run(|| heaps::solve(&rules, black_box(sizes)));
        solution?;
        met &= report(&format!("{name}: {time:.1?}"), time.as_millis() < target_ms);
    }
    Ok(met)
}

/// Peak memory is a figure of a whole process, so each measurement gets its own.
fn measure_in_child(max: u32, sticks: u64) -> Result<(Duration, u64)> {
    let output =
        Command::new(env::current_exe()?).args(["--measure", &max.to_string(), &sticks.to_string()]).output()?;
    let text = String::from_utf8(output.stdout)?;
    let (seconds, kib) = text.trim().split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr))?;
    Ok((Duration::from_secs_f64(seconds.parse()?), kib.parse()?))
}

fn print_time_and_memory(max: u32, sticks: u64) -> Result<()> {
    // With every amount doubled, the table repeats as late as Nehmen's, but chains do not apply.
    let rules = Rules::with_moves((2..=max).step_by(2))?.forbid_ago(&[1])?;
    let (time, solution) = fastest_run(|| solve(&rules, Position::opening(black_box(sticks))));
    solution?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    println!("{} {}", time.as_secs_f64(), peak.ok_or("no peak memory in /proc/self/status")?.trim());
    Ok(())
}

/// Repeats `work` for a second, or once if it takes longer. The fastest run is the least disturbed.
fn fastest_run<T>(mut work: impl FnMut() -> T) -> (Duration, T) {
    let (first_started, mut fastest) = (Instant::now(), Duration::MAX);
    loop {
        let started = Instant::now();
        let result = black_box(work());
        fastest = fastest.min(started.elapsed());
        if first_started.elapsed().as_secs() >= 1 {
            return (fastest, result);
        }
    }
}

fn report(line: &str, met: bool) -> bool {
    println!("  {line}{}", if met { "" } else { "  MISSED" });
    met
}

fn nehmen(max: u32) -> Result<Rules> {
    Ok(Rules::up_to(max)?.forbid_ago(&[1])?)
}
