//! Taking at most half a heap, in closed form.
//!
//! From 2k, for k ≥ 2, the moves reach each of the values 0 to k − 1 once, so its value is k. From 2k + 1 they
//! reach 2k in place of k, which frees the value of k.

use std::iter::successors;

use crate::theory::game::Amounts;

pub(super) fn value(mut heap: u64) -> u64 {
    while heap > 1 && heap % 2 == 1 {
        heap /= 2;
    }
    match heap {
        1 => 1,
        2 => 0,
        even => even / 2,
    }
}

/// The one amount, if any, that leaves a heap of the value `wanted`.
pub(super) fn take_to(heap: u64, wanted: u64) -> Option<u64> {
    let least = match wanted {
        0 if heap == 1 => return Some(1),
        0 => 2,
        1 => 1,
        _ => wanted.checked_mul(2)?,
    };
    let of_that_value = successors(Some(least), |left| left.checked_mul(2)?.checked_add(1));
    let nearest = of_that_value.take_while(|&left| left < heap).last()?;
    Some(heap - nearest).filter(|&take| Amounts::Half.allows(heap, None, take))
}
