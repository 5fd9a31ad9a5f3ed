//! Moves all the pieces in the air together, so that none passes through the ground or through another.
//!
//! Each piece has a distance to go. A step is a series of rounds, each of three parts:
//!
//! 1. A piece with ground just under it lands, which may land others on top of it.
//! 2. A piece just above one that stops short of the next row is held back, and takes on its distance and its speed.
//! 3. All that still have a whole row to go move down one row, at once.
//!
//! Pieces that move at once keep their relative places, so the invariant holds even for interlocked ones, which no
//! order of single moves could free: no two pieces share a cell, and no piece shares one with the ground.

use super::{Airborne, Motion};
use crate::body::slices;
use crate::geometry::CellRect;
use crate::terrain::islands::{TOP_SPEED, fallen};
use crate::terrain::{Terrain, TerrainError};

/// A piece that has become ground again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    /// The id that it had in the air.
    pub id: u32,
    /// Where its [`ground`](Airborne::ground) came to lie.
    pub region: CellRect,
}

impl Terrain {
    /// Moves the chosen pieces in the air on by `seconds`, as [`Debris::step`](super::Debris::step) does all of them.
    pub fn step_airborne(
        &mut self,
        seconds: f64,
        is_chosen: &dyn Fn(&Airborne) -> bool,
    ) -> Result<Vec<Landing>, TerrainError> {
        let ((count, slice), mut landings) = (slices(seconds)?, Vec::new());
        for _ in 0..count {
            if self.air.is_empty() {
                break;
            }
            self.drop_pieces(&mut landings, &|piece| {
                let (Motion { ahead, speed, gravity }, slice) =
                    (piece.motion, if is_chosen(piece) { slice } else { 0.0 });
                Motion {
                    ahead: ahead + fallen(speed, gravity, slice),
                    speed: (speed + gravity * slice).min(TOP_SPEED),
                    gravity,
                }
            })?;
        }
        Ok(landings)
    }

    /// Moves each piece as far as `advance` asks, or until it is stopped.
    pub(super) fn drop_pieces(
        &mut self,
        landings: &mut Vec<Landing>,
        advance: &dyn Fn(&Airborne) -> Motion,
    ) -> Result<(), TerrainError> {
        let mut pieces = std::mem::take(&mut self.air);
        pieces.iter_mut().for_each(|piece| piece.motion = advance(piece));
        let mut step = Step { is_over: vec![false; pieces.len()], pairs: close_pairs(&pieces), pieces };
        let outcome = step.run(self, landings);
        for (mut piece, is_over) in step.pieces.into_iter().zip(step.is_over) {
            // Only a landing that failed leaves a whole row to go.
            if piece.motion.ahead >= 1.0 {
                piece.motion.ahead = 0.0;
            }
            self.air.extend((!is_over).then_some(piece));
        }
        outcome
    }
}

struct Step {
    pieces: Vec<Airborne>,
    /// For each, whether it has landed or left the map.
    is_over: Vec<bool>,
    /// Those that could meet, each pair in both orders.
    pairs: Vec<(usize, usize)>,
}

impl Step {
    fn run(&mut self, terrain: &mut Terrain, landings: &mut Vec<Landing>) -> Result<(), TerrainError> {
        let mut moved: Vec<_> = (0..self.pieces.len()).collect();
        while !moved.is_empty() {
            self.land(terrain, moved.clone(), landings)?;
            self.hold_back();
            moved.retain(|&index| {
                let piece = &mut self.pieces[index];
                if self.is_over[index] || piece.motion.ahead < 1.0 {
                    return false;
                }
                (piece.row, piece.motion.ahead) = (piece.row + 1, piece.motion.ahead - 1.0);
                self.is_over[index] = piece.row >= terrain.height() as i32;
                true
            });
        }
        Ok(())
    }

    /// Lands those of the `waiting` that have ground under them, and then any that this gives ground to.
    fn land(
        &mut self,
        terrain: &mut Terrain,
        mut waiting: Vec<usize>,
        landings: &mut Vec<Landing>,
    ) -> Result<(), TerrainError> {
        while let Some(index) = waiting.pop() {
            let (piece, solids) = (&self.pieces[index], terrain.solids());
            if self.is_over[index] || piece.motion.ahead == 0.0 || !piece.rests_on(|x, y| solids.word(x, y)) {
                continue;
            }
            terrain.land(&piece.ground, piece.x, piece.row)?;
            self.is_over[index] = true;
            landings.push(Landing { id: piece.id, region: piece.frame() });
            let near = piece.frame().grown(1);
            let is_near = |&other: &usize| !self.is_over[other] && self.pieces[other].frame().intersects(near);
            waiting.extend((0..self.pieces.len()).filter(is_near));
        }
        Ok(())
    }

    /// Each change lowers a distance to another that is already there, so this ends.
    fn hold_back(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(upper, lower) in &self.pairs {
                let (above, below) = (&self.pieces[upper], &self.pieces[lower]);
                let Motion { ahead, speed, .. } = below.motion;
                if ahead < above.motion.ahead.min(1.0)
                    && !(self.is_over[upper] || self.is_over[lower])
                    && above.frame().translated(0, 1).intersects(below.frame())
                    && above.rests_on(|x, y| below.word(x, y))
                {
                    let motion = &mut self.pieces[upper].motion;
                    (motion.ahead, motion.speed, changed) = (ahead, motion.speed.min(speed), true);
                }
            }
        }
    }
}

/// The pieces whose swept boxes overlap, by sweep and prune along x.
fn close_pairs(pieces: &[Airborne]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    if pieces.iter().all(|piece| piece.motion.ahead == pieces[0].motion.ahead) {
        return pairs;
    }
    let swept = |piece: &Airborne| piece.frame().union(piece.frame().translated(0, (piece.motion.ahead + 1.0) as i32));
    let mut boxes: Vec<_> = pieces.iter().map(swept).enumerate().collect();
    boxes.sort_by_key(|(_, area)| area.x0);
    for (at, &(one, area)) in boxes.iter().enumerate() {
        let across = boxes[at + 1..].iter().take_while(|(_, other)| other.x0 < area.x1);
        for &(other, _) in across.filter(|(_, other)| other.intersects(area)) {
            pairs.extend([(one, other), (other, one)]);
        }
    }
    pairs
}
