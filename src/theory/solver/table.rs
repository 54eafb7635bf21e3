//! Every outcome up to some pile, kept for play.

use super::cycle::Cycle;
use super::layout::{Layout, Row};
use super::limits::TABLE_BYTES;
use super::{Outcomes, Sweep};
use crate::error::{Error, Result};
use crate::theory::game::{Family, Move, Position, Rules};

/// Answers quickly for every position that an opening can lead to.
#[derive(Debug)]
pub(crate) struct Table {
    rules: Rules,
    /// Each heap, or the pile, is covered up to its size here.
    reach: Position,
    answers: Answers,
}

#[derive(Debug)]
enum Answers {
    Layers(Box<Layers>),
    Outcomes(Outcomes),
}

impl Table {
    pub fn new(rules: &Rules, sticks: u64) -> Result<Self> {
        Self::of(rules, Position::opening(sticks))
    }

    pub fn of(rules: &Rules, opening: Position) -> Result<Self> {
        let answers = if rules.is_fixed() && !opening.has_heaps() {
            Answers::Layers(Box::new(Layers::new(rules, opening.sticks())?))
        } else {
            Answers::Outcomes(Outcomes::new(rules.kind(), rules.is_misere(), &opening.sizes())?)
        };
        Ok(Self { rules: rules.clone(), reach: opening, answers })
    }

    /// One that covers `opening`, and all that this one does if they have as many heaps.
    pub fn widened(&self, opening: Position) -> Result<Self> {
        let both: Vec<_> = self.reach.heaps().iter().zip(opening.heaps()).map(|(a, b)| *a.max(b)).collect();
        let both = Position::of_heaps(&both).filter(|_| self.reach.heaps().len() == opening.heaps().len());
        both.and_then(|both| Self::of(&self.rules, both).ok()).map_or_else(|| Self::of(&self.rules, opening), Ok)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The largest pile covered.
    pub fn sticks(&self) -> u64 {
        self.reach.sticks()
    }

    pub fn covers(&self, position: Position) -> bool {
        let (reach, heaps) = (self.reach.heaps(), position.heaps());
        position.sticks() <= self.sticks() && reach.len() == heaps.len() && heaps.iter().zip(reach).all(|(a, b)| a <= b)
    }

    /// Whether the player to move can force a win. Outside what is covered, no win is claimed.
    pub fn wins(&self, position: Position) -> bool {
        self.covers(position)
            && match &self.answers {
                Answers::Layers(layers) => layers.layout.wins(layers.layer(position.sticks()), position),
                Answers::Outcomes(outcomes) => outcomes.wins(&position.sizes(), position.ago(1).map(u64::from)),
            }
    }

    /// The moves that force a win, ascending. Outside what is covered, there are none.
    pub fn winning_moves(&self, position: Position) -> Vec<Move> {
        match &self.answers {
            _ if !self.wins(position) => Vec::new(),
            Answers::Layers(_) => {
                self.rules.moves(position).filter(|&chosen| !self.wins(self.rules.after(position, chosen))).collect()
            }
            Answers::Outcomes(outcomes) => {
                let as_move = |(index, take): (usize, u64)| {
                    Some(Move { heap: position.sources().nth(index)?.0, take: take.try_into().ok()? })
                };
                let moves = outcomes.winning_moves(&position.sizes(), position.ago(1).map(u64::from));
                moves.into_iter().filter_map(as_move).collect()
            }
        }
    }
}

/// For one pile with fixed amounts.
#[derive(Debug)]
struct Layers {
    layout: Layout,
    /// The layers from pile 0, up to the largest or to the end of the cycle.
    rows: Vec<Row>,
    cycle: Option<Cycle>,
}

impl Layers {
    fn new(rules: &Rules, sticks: u64) -> Result<Self> {
        let mut sweep = Sweep::new(rules, sticks)?;
        let layer_bytes = (Layout::new(rules, sticks).rows_per_layer() * size_of::<Row>()) as u64;
        let last_kept = sticks.min((TABLE_BYTES / layer_bytes).saturating_sub(1));

        let mut rows = Vec::new();
        let cycle = sweep.find_cycle(last_kept, |layer| rows.extend_from_slice(layer), &mut |_, _| {})?;
        if cycle.is_none() && last_kept < sticks {
            return Err(Error::Limit(format!(
                "under these rules, the memory limit of {} MiB holds a table up to a pile of {last_kept}, not {sticks}",
                TABLE_BYTES >> 20
            )));
        }
        Ok(Self { layout: sweep.into_layout(), rows, cycle })
    }

    fn layer(&self, pile: u64) -> &[Row] {
        let rows = self.layout.rows_per_layer();
        &self.rows[self.cycle.map_or(pile, |cycle| cycle.fold(pile)) as usize * rows..][..rows]
    }
}
