//! A walk up the piles that keeps to the limits, and leaps once the table is proven to repeat.

use super::cycle::{Cycle, CycleFinder};
use super::layout::{Layout, Row};
use super::limits::{Progress, SEARCH_STEPS, STEPS_PER_CHECK, steps_allowed};
use super::window::Window;
use crate::error::Result;
use crate::theory::game::{Position, Rules};

/// Knows the outcomes at the pile that it has reached, and at those within a move below it.
pub(crate) struct Sweep {
    layout: Layout,
    window: Window,
    finder: CycleFinder,
    cycle: Option<Cycle>,
    /// The piles leapt over: a whole number of cycles.
    leapt: u64,
    largest_pile: u64,
}

impl Sweep {
    pub fn new(rules: &Rules, largest_pile: u64) -> Result<Self> {
        let layout = Layout::new(rules, largest_pile);
        let window = Window::new(&layout)?;
        let finder = CycleFinder::new(&window);
        Ok(Self { layout, window, finder, cycle: None, leapt: 0, largest_pile })
    }

    /// Goes up to `pile`, which must not be past the largest pile.
    pub fn advance_to(&mut self, pile: u64, progress: Progress) -> Result<()> {
        let Some(cycle) = self.find_cycle(pile, |_| {}, progress)? else { return Ok(()) };
        let ahead = pile.saturating_sub(self.window.piles() - 1 + self.leapt);
        self.leapt += ahead - ahead % cycle.length;
        // Less than a cycle is left, which is less than the search took.
        while self.window.piles() <= pile - self.leapt {
            self.run(pile - self.leapt, &mut |_| {});
        }
        Ok(())
    }

    /// Whether the player to move wins, at or within a move below the pile reached.
    pub fn wins(&self, position: Position) -> bool {
        self.layout.wins(self.window.layer(position.sticks().wrapping_sub(self.leapt)), position)
    }

    /// Shows each layer to `visit`, until a cycle is proven or `last_pile` is settled.
    pub(super) fn find_cycle(
        &mut self,
        last_pile: u64,
        mut visit: impl FnMut(&[Row]),
        progress: Progress,
    ) -> Result<Option<Cycle>> {
        while self.cycle.is_none() && self.window.piles() <= last_pile {
            let steps = self.window.steps();
            if steps >= STEPS_PER_CHECK {
                progress(steps, steps_allowed(steps, self.window.piles(), self.largest_pile)?);
            }
            self.run(last_pile, &mut visit);
        }
        Ok(self.cycle)
    }

    pub(super) fn into_layout(self) -> Layout {
        self.layout
    }

    fn run(&mut self, last_pile: u64, visit: &mut impl FnMut(&[Row])) {
        let run = match self.layout.key_length() {
            0 => run_steps::<0>,
            1 => run_steps::<1>,
            _ => run_steps::<2>,
        };
        let searching = self.cycle.is_none() && self.window.steps() < SEARCH_STEPS;
        if run(&mut self.window, searching.then_some(&mut self.finder), last_pile, visit) {
            self.cycle = self.finder.examine(&mut self.window);
        }
    }
}

/// Steps until `last_pile` is settled, it is time to check the limits, or (true) the finder wants a look.
// On its own, the loop keeps the window's fields in registers.
#[inline(never)]
fn run_steps<const KEY: usize>(
    window: &mut Window,
    mut finder: Option<&mut CycleFinder>,
    last_pile: u64,
    visit: &mut impl FnMut(&[Row]),
) -> bool {
    let next_check = window.steps() + STEPS_PER_CHECK;
    while window.piles() <= last_pile && window.steps() < next_check {
        // The next layer is already complete, and is quicker to read before the step than after it.
        visit(window.sized_layer::<KEY>(window.piles()));
        let wants_a_look = finder.as_mut().is_some_and(|finder| finder.observe::<KEY>(window));
        window.step::<KEY>();
        if wants_a_look {
            return true;
        }
    }
    false
}
