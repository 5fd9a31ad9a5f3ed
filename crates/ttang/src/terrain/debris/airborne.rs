use std::sync::Arc;

use crate::geometry::{CellRect, Vec2};
use crate::history::digest;
use crate::terrain::islands::{GRAVITY, Support, check_motion};
use crate::terrain::{Edges, Mask, MaskTile, Terrain, TerrainError};

/// A piece of a terrain that is in the air. It is one connected component, and overlaps no other ground.
#[derive(Clone, Debug)]
pub struct Airborne {
    pub(in crate::terrain) id: u32,
    /// The terrain's cell that the ground's first cell is on. Between two rows, it counts as being on the upper one.
    pub(in crate::terrain) x: i32,
    pub(in crate::terrain) row: i32,
    /// The row that it was lifted from, where a peer finds its own art for it.
    pub(in crate::terrain) source_row: i32,
    pub(in crate::terrain) motion: Motion,
    pub(in crate::terrain) ground: Arc<Terrain>,
    cells: u32,
    /// The cells that have none below them. Only these can meet anything on the way down.
    underside: Arc<[Word]>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::terrain) struct Motion {
    /// How far it is below its row: less than 1, except during a step. This is kept apart from the row so that pieces
    /// which fall together round alike.
    pub ahead: f64,
    pub speed: f64,
    pub gravity: f64,
}

/// 64 cells from (x, y) rightwards.
#[derive(Debug)]
struct Word {
    x: i32,
    y: i32,
    bits: u64,
}

impl Motion {
    pub const AT_REST: Self = Self { ahead: 0.0, speed: 0.0, gravity: GRAVITY };
}

impl Airborne {
    /// Tells it from the other pieces in the air. It stays the same through edits and restores, and on every peer.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its cells, materials and art, as a small terrain that is drawn like any other.
    pub fn ground(&self) -> &Terrain {
        &self.ground
    }

    /// Where the top left corner of its ground is. The x is a whole number.
    pub fn position(&self) -> Vec2 {
        Vec2::new(self.x.into(), f64::from(self.row) + self.motion.ahead)
    }

    /// Downwards, in cells a second.
    pub fn speed(&self) -> f64 {
        self.motion.speed
    }

    /// Downward acceleration, in cells/s².
    pub fn gravity(&self) -> f64 {
        self.motion.gravity
    }

    /// How many cells it has.
    pub fn cells(&self) -> u32 {
        self.cells
    }

    pub(in crate::terrain) fn new(mut ground: Terrain, (x, row): (i32, i32), source_row: i32, motion: Motion) -> Self {
        // Nothing holds a piece, and no part of it floats by design.
        ground.edges = Edges { left: false, right: false, top: false, bottom: false };
        ground.support = Support::new(ground.mask.blank(), &ground.mask);
        let (cells, underside) = (ground.mask.count(), underside(&ground.mask));
        Self { id: 0, x, row, source_row, motion, ground: Arc::new(ground), cells, underside }
    }

    /// Gives it an id that none of the others has. The id comes from its cells, so that no counter need be rolled back.
    pub(super) fn named(mut self, others: &[Self]) -> Self {
        self.id = digest::of_words(&[self.x as u64, self.source_row as u64, self.ground.hash()]) as u32;
        while others.iter().any(|other| other.id == self.id) {
            self.id = self.id.wrapping_add(1);
        }
        self
    }

    /// The same piece with other cells or art.
    pub(in crate::terrain) fn with_ground(&self, ground: Terrain) -> Self {
        if ground.mask == self.ground.mask {
            return Self { ground: Arc::new(ground), ..self.clone() };
        }
        Self { id: self.id, ..Self::new(ground, (self.x, self.row), self.source_row, self.motion) }
    }

    /// The terrain's cells that its ground lies over.
    pub(in crate::terrain) fn frame(&self) -> CellRect {
        self.ground.mask.bounds().translated(self.x, self.row)
    }

    pub(in crate::terrain) fn hash(&self) -> u64 {
        let Motion { ahead, speed, gravity } = self.motion;
        let place = u64::from(self.x as u32) << 32 | u64::from(self.row as u32);
        digest::of_words(&[place, ahead.to_bits(), speed.to_bits(), gravity.to_bits(), self.ground.hash()])
    }

    /// Whether a move of one row down would meet any of the cells that `word` gives, 64 from (x, y) rightwards.
    #[inline]
    pub(super) fn rests_on(&self, word: impl Fn(i32, i32) -> u64) -> bool {
        self.underside.iter().any(|own| own.bits & word(self.x + own.x, self.row + own.y + 1) != 0)
    }

    /// Its cells among the terrain's 64 from (x, y) rightwards.
    #[inline]
    pub(in crate::terrain) fn word(&self, x: i32, y: i32) -> u64 {
        self.ground.mask.word(x - self.x, y - self.row)
    }
}

impl Terrain {
    /// The pieces that a [`Debris`](super::Debris) has lifted and that have not landed, oldest first. Shells hit them and
    /// edits carve them, but they are not in the [`mask`](Self::mask), so other queries and bodies pass through.
    #[inline]
    pub fn airborne(&self) -> &[Airborne] {
        &self.air
    }

    /// Removes every piece that is in the air.
    pub fn clear_airborne(&mut self) {
        self.air.clear();
    }

    /// Moves a piece in the air, or changes how it falls. A place where it would overlap other ground is refused.
    pub fn steer_airborne(
        &mut self,
        id: u32,
        (x, y): (i32, f64),
        speed: f64,
        gravity: f64,
    ) -> Result<(), TerrainError> {
        check_motion(x, y, speed, gravity)?;
        let index = self.air.iter().position(|piece| piece.id == id).ok_or(TerrainError::NoSuchPiece)?;
        let mut piece = self.air[index].clone();
        if piece.position() != Vec2::new(x.into(), y) {
            (piece.x, piece.row, piece.motion.ahead) = (x, y.floor() as i32, (y - y.floor()).min(1.0f64.next_down()));
            let others = [&self.air[..index], &self.air[index + 1..]];
            if others.iter().any(|others| self.obstructs(&piece.ground.mask, x, piece.row, others)) {
                return Err(TerrainError::Obstructed { x, y });
            }
        }
        piece.motion = Motion { speed, gravity, ..piece.motion };
        self.air[index] = piece;
        Ok(())
    }

    /// Whether any of the cells, placed at (x, y), is in the ground, or in one of the pieces.
    pub(in crate::terrain) fn obstructs(&self, cells: &Mask, x: i32, y: i32, pieces: &[Airborne]) -> bool {
        let (solids, frame) = (self.solids(), cells.bounds().translated(x, y));
        let near: Vec<_> = pieces.iter().filter(|piece| piece.frame().intersects(frame)).collect();
        cells.occupied().any(|((tx, ty), rows)| {
            let (left, top) = (x + 64 * tx, y + 64 * ty);
            let taken = |y| near.iter().fold(solids.word(left, y), |taken, piece| taken | piece.word(left, y));
            (!near.is_empty() || solids.any(CellRect::sized(left, top, 64, 64)))
                && (top..).zip(rows).any(|(y, &row)| row != 0 && row & taken(y) != 0)
        })
    }
}

fn underside(mask: &Mask) -> Arc<[Word]> {
    let mut words = Vec::new();
    for ((tx, ty), rows) in mask.occupied() {
        let first = if matches!(mask.tile(tx, ty), MaskTile::Full) { 63 } else { 0 };
        for row in first..64 {
            let bits = rows[row] & !rows.get(row + 1).unwrap_or(&mask.rows(tx, ty + 1)[0]);
            if bits != 0 {
                words.push(Word { x: 64 * tx, y: 64 * ty + row as i32, bits });
            }
        }
    }
    words.into()
}
