//! Proving that the table repeats.
//!
//! A layer follows from the `reach` layers below it, so once such a run of layers comes round again,
//! everything after it does too. Brent's method finds that with one saved run. A rolling fingerprint
//! only says when to look: the proof is the comparison of every row.

use super::layout::Row;
use super::window::Window;

/// Any large odd number would do.
pub(super) const FINGERPRINT_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// From pile `start` on, every layer equals the one `length` piles above it. `start` need not be the least.
/// Chains use the same for the lengths of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cycle {
    pub start: u64,
    pub length: u64,
}

impl Cycle {
    /// The pile before the end of the first round that plays like `pile`.
    pub fn fold(self, pile: u64) -> u64 {
        pile.checked_sub(self.start).map_or(pile, |past| self.start + past % self.length)
    }
}

pub(super) struct CycleFinder {
    /// A polynomial hash of the top `reach` layers.
    fingerprint: u64,
    /// The weight in it of the layer that drops out.
    leaving_weight: u64,
    saved_rows: Vec<Row>,
    saved_fingerprint: u64,
    saved_start: Option<u64>,
    next_save: u64,
}

impl CycleFinder {
    pub fn new(window: &Window) -> Self {
        Self {
            fingerprint: 0,
            leaving_weight: FINGERPRINT_BASE.wrapping_pow(window.reach() as u32),
            saved_rows: Vec::new(),
            saved_fingerprint: 0,
            saved_start: None,
            // In a pile below `reach`, being stuck depends on the pile, so such layers prove nothing.
            next_save: 2 * window.reach(),
        }
    }

    /// Must see the window before every step. Says whether to [`Self::examine`] it after that step.
    #[inline(always)]
    pub fn observe<const KEY: usize>(&mut self, window: &Window) -> bool {
        let top = window.piles();
        let entering = digest(window.sized_layer::<KEY>(top));
        // Below pile 0 the ring is still empty, and so adds nothing.
        let leaving = digest(window.sized_layer::<KEY>(top.wrapping_sub(window.reach())));
        let change = entering.wrapping_sub(leaving.wrapping_mul(self.leaving_weight));
        self.fingerprint = self.fingerprint.wrapping_mul(FINGERPRINT_BASE).wrapping_add(change);
        self.fingerprint == self.saved_fingerprint || top + 1 == self.next_save
    }

    /// The cycle, if the window has just closed one.
    pub fn examine(&mut self, window: &mut Window) -> Option<Cycle> {
        let cycle = self.compare(window);
        if window.piles() == self.next_save {
            self.save(window);
        }
        cycle
    }

    fn compare(&self, window: &mut Window) -> Option<Cycle> {
        let start = self.saved_start?;
        let bottom = window.piles() - window.reach();
        let rows = (bottom..window.piles()).flat_map(|pile| window.layer(pile));
        let equal = rows.zip(&self.saved_rows).take_while(|(row, saved)| row == saved).count();
        window.charge(equal);
        (equal == self.saved_rows.len()).then_some(Cycle { start, length: bottom - start })
    }

    fn save(&mut self, window: &Window) {
        let bottom = window.piles() - window.reach();
        self.saved_rows.clear();
        (bottom..window.piles()).for_each(|pile| self.saved_rows.extend_from_slice(window.layer(pile)));
        self.saved_fingerprint = self.fingerprint;
        self.saved_start = Some(bottom);
        self.next_save *= 2;
    }
}

#[inline(always)]
fn digest(layer: &[Row]) -> u64 {
    layer.iter().fold(0, |sum: Row, &row| sum.wrapping_add(row)).into()
}
