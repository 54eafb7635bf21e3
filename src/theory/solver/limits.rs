//! The solver's limits of work and memory. Work is counted in steps, so a refusal is the same on every machine.

use crate::error::{Error, Result};

/// Told now and then how much of a long job is done, and out of how much.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// The most that a sweep, or the reference DP, may hold.
const MEMORY_BYTES: u64 = 512 << 20;

/// The most that a table for play may hold. It has to be filled before a pile can be refused.
pub(super) const TABLE_BYTES: u64 = 256 << 20;

/// A step settles one row or passes on one lost position. Moving up a pile costs about this many.
pub(super) const STEPS_PER_PILE: usize = 3;

/// The longest sweep.
const SWEEP_STEPS: u64 = 30_000_000_000;

/// The longest run of the reference DP, where a step tries one move.
pub(super) const REFERENCE_STEPS: u64 = 4_000_000_000;

/// How long a sweep looks for a period. It then goes on only if it can reach its pile without one.
pub(super) const SEARCH_STEPS: u64 = 1_000_000_000;

/// The steps between two looks at the limits, and two reports of progress.
pub(super) const STEPS_PER_CHECK: u64 = 1 << 22;

/// The most that chains may do before they leave a position to the sweep. A step visits one pile.
pub(super) const CHAIN_STEPS: u64 = 100_000_000;

/// How many blocks chains may keep while they look for a pattern.
pub(super) const CHAIN_BLOCKS: u64 = 1 << 20;

/// How many forks a walk down the chains may have open.
pub(super) const CHAIN_FORKS: usize = 1 << 20;

/// Stands for the pile of a sweep that only a period can end.
pub(super) const ENDLESS: u64 = u64::MAX;

pub(super) fn check_memory(bytes: u128, what: &str) -> Result<()> {
    if bytes <= MEMORY_BYTES.into() {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "{what} would need {} MiB, past the memory limit of {} MiB; allow fewer amounts, or ban fewer turns back",
        bytes.div_ceil(1 << 20),
        MEMORY_BYTES >> 20
    )))
}

/// How many steps a sweep to `goal` may take in all, judged by the `steps` that its first `piles` took.
pub(super) fn steps_allowed(steps: u64, piles: u64, goal: u64) -> Result<u64> {
    let projected = u128::from(steps) * u128::from(goal) / u128::from(piles.max(1));
    match u64::try_from(projected) {
        Ok(projected) if projected <= SWEEP_STEPS => Ok(projected),
        _ if steps < SEARCH_STEPS => Ok(SEARCH_STEPS),
        _ => {
            let unproven =
                format!("no period was proven in {piles} piles, at the search limit of {SEARCH_STEPS} steps");
            if goal == ENDLESS {
                return Err(Error::Limit(unproven));
            }
            let reach = u128::from(piles) * u128::from(SWEEP_STEPS) / u128::from(steps);
            Err(Error::Limit(format!(
                "{unproven}; without one, the work limit of {SWEEP_STEPS} steps reaches a pile of about {}",
                two_leading_digits(reach)
            )))
        }
    }
}

/// Rounds down an estimate, so that it does not look exact.
fn two_leading_digits(number: u128) -> u128 {
    number - number % 10_u128.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_within_the_work_limit_outlasts_the_search_limit() {
        assert_eq!(steps_allowed(2 * SEARCH_STEPS, 1_000, 3_000).unwrap(), 6 * SEARCH_STEPS);
    }

    #[test]
    fn a_hopeless_sweep_ends_at_the_search_limit_and_says_how_far_it_could_go() {
        assert_eq!(steps_allowed(SEARCH_STEPS - 1, 1_234, 1 << 60).unwrap(), SEARCH_STEPS);
        let refusal = steps_allowed(SEARCH_STEPS, 1_234, 1 << 60).unwrap_err().to_string();
        assert!(refusal.contains("search limit") && refusal.ends_with("a pile of about 37000"), "{refusal}");
    }

    #[test]
    fn a_search_for_a_period_suggests_no_pile() {
        let refusal = steps_allowed(SEARCH_STEPS, 1_234, ENDLESS).unwrap_err().to_string();
        assert!(refusal.contains("search limit") && !refusal.contains("work limit"), "{refusal}");
    }
}
