use super::FallingPiece;
use super::patches::{Patches, Rows};
use crate::geometry::CellRect;
use crate::terrain::mask::Tally;
use crate::terrain::{Edit, Mask, Terrain, TerrainError};

/// Cells of a terrain that an edit has cut loose, as they were when they were found.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its tiles line up with the terrain's.
    mask: Mask,
    /// The terrain's tile that is the mask's first.
    first_tile: (i32, i32),
    bounds: CellRect,
    cells: u32,
}

impl Piece {
    /// How many cells it has.
    pub fn cells(&self) -> u32 {
        self.cells
    }

    /// The smallest region of the terrain that covers it.
    pub fn bounds(&self) -> CellRect {
        self.bounds
    }

    /// Whether this cell of the terrain is one of its own.
    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.bounds.contains(x, y) && self.mask.get(x - 64 * self.first_tile.0, y - 64 * self.first_tile.1)
    }

    /// One of its cells, which depends on nothing but its shape and place.
    pub(in crate::terrain) fn first_cell(&self) -> Option<(i32, i32)> {
        self.mask.first_cell().map(|(x, y)| (x + 64 * self.first_tile.0, y + 64 * self.first_tile.1))
    }

    /// Joins patches, of which those of one tile are listed together.
    pub(super) fn of(patches: &Patches, members: &[u32]) -> Option<Self> {
        let tile_of = |patch: u32| patches.all[patch as usize].tile;
        let single = |(tx, ty)| CellRect::sized(tx, ty, 1, 1);
        let tiles = members.iter().map(|&patch| single(tile_of(patch))).reduce(CellRect::union)?;
        let mask = Mask::new(64 * tiles.width(), 64 * tiles.height()).ok()?;
        let mut piece = Self { mask, first_tile: (tiles.x0, tiles.y0), bounds: CellRect::EMPTY, cells: 0 };
        for members in members.chunk_by(|&a, &b| tile_of(a) == tile_of(b)) {
            let ((tx, ty), mut rows) = (tile_of(members[0]), [0; 64]);
            for &patch in members {
                patches.each_row(patch, |row, bits| rows[row] |= bits);
                piece.cells += patches.all[patch as usize].cells;
            }
            piece.bounds = piece.bounds.union(Tally::of(&rows).bounds(64 * tx, 64 * ty));
            piece.mask.set_tile(tx - tiles.x0, ty - tiles.y0, &rows);
        }
        Some(piece)
    }

    /// The terrain's tiles that it has cells in, with those cells.
    pub(super) fn tiles(&self) -> impl Iterator<Item = ((i32, i32), &Rows)> {
        self.mask.occupied().map(|((tx, ty), rows)| ((self.first_tile.0 + tx, self.first_tile.1 + ty), rows))
    }

    /// Its cells with a margin of one for the art's soft edge, as far as the map goes, and where that mask lies.
    fn cut_out(&self, map: CellRect) -> Result<(Mask, CellRect), TerrainError> {
        let frame = self.bounds.grown(1).intersection(map.union(self.bounds));
        let mut mask = Mask::new(frame.width(), frame.height())?;
        let (x, y) = (frame.x0 - 64 * self.first_tile.0, frame.y0 - 64 * self.first_tile.1);
        for (tx, ty) in mask.tile_bounds().positions() {
            let mut rows = [0; 64];
            self.mask.window(x + 64 * tx, y + 64 * ty, &mut rows);
            mask.set_tile(tx, ty, &rows);
        }
        Ok((mask, frame))
    }
}

impl Terrain {
    /// Takes a piece away, cells and art.
    pub fn remove_piece(&mut self, piece: &Piece) -> Result<Edit, TerrainError> {
        let (mask, frame) = piece.cut_out(self.mask().bounds())?;
        self.erase_ground(&mask, frame.x0, frame.y0)
    }

    /// Takes a piece out with its art and materials, to keep or to let fall. It is then the game's own, and no part of
    /// the terrain's state.
    pub fn lift_piece(&mut self, piece: &Piece) -> Result<FallingPiece, TerrainError> {
        let (mask, frame) = piece.cut_out(self.mask().bounds())?;
        let (ground, _) = self.lift(&mask, frame.x0, frame.y0)?;
        Ok(FallingPiece::new(ground, frame.x0, frame.y0.into()))
    }
}
