//! What the art shows where nothing has touched it.

use super::Texturing;
use super::block::{Target, any_visible};
use super::brush::{FRINGE, near};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::pixels::Image;
use crate::terrain::{Mask, MaskTile};

#[derive(Debug)]
pub(in crate::terrain) enum Base {
    Blank,
    /// With its [`ground`](Self::ground).
    Picture(Image, Mask),
    /// With the cells as they first were.
    Textured(Texturing, Mask),
}

impl Base {
    /// A picture of the size of the `solid` cells. Its ground is those, and any air that shows something far from them.
    pub(in crate::terrain) fn picture(image: Image, scale: u32, solid: &Mask) -> Self {
        let (mut ground, map) = (solid.clone(), solid.bounds());
        for (tx, ty) in
            solid.tile_bounds().positions().filter(|&(tx, ty)| !matches!(solid.tile(tx, ty), MaskTile::Full))
        {
            let tile = CellRect::sized(64 * tx, 64 * ty, 64, 64).intersection(map);
            if matches!(solid.tile(tx, ty), MaskTile::Empty) && !is_visible(&image, scale, tile) {
                continue;
            }
            // A tile with its fringe is wider than a word.
            let [mut left, mut right] = [[0; 64 + 2 * FRINGE as usize]; 2];
            solid.window(tile.x0 - FRINGE, tile.y0 - FRINGE, &mut left);
            solid.window(tile.x0 + FRINGE, tile.y0 - FRINGE, &mut right);
            let mut strays = [0; 64];
            for (row, y) in (tile.y0..tile.y1).enumerate() {
                let far =
                    !(near(&left[row..]) | near(&right[row..]) << (2 * FRINGE)) & bits::below(tile.width() as i32);
                for run in bits::runs(far) {
                    if is_visible(&image, scale, CellRect::new(tile.x0 + run.start, y, tile.x0 + run.end, y + 1)) {
                        strays[row] |= bits::run(run.start, run.end);
                    }
                }
            }
            ground.assign(tx, tile.y0, &strays, true);
        }
        Self::Picture(image, ground)
    }

    /// It shows nothing farther than [`FRINGE`] from these cells.
    pub(super) fn ground(&self) -> Option<&Mask> {
        match self {
            Self::Blank => None,
            Self::Picture(_, ground) | Self::Textured(_, ground) => Some(ground),
        }
    }

    /// Whether these cells are known to be transparent.
    pub(super) fn is_blank(&self, cells: CellRect) -> bool {
        self.ground().is_none_or(|ground| ground.uniform(cells.grown(FRINGE)) == Some(false))
    }

    /// Covers those of these cells that are not transparent.
    pub(super) fn extent(&self, cells: CellRect) -> CellRect {
        let ground = self.ground().map_or(CellRect::EMPTY, |ground| ground.extent(cells.grown(FRINGE)));
        if ground.is_empty() { ground } else { ground.grown(FRINGE).intersection(cells) }
    }

    pub(super) fn read(&self, part: PixelRect, target: &mut Target) {
        match self {
            Self::Blank => {}
            Self::Picture(image, _) => target.copy(part, image.pixels(), image.width() as usize, 0, 0),
            Self::Textured(texturing, mask) => texturing.read(mask, part, target),
        }
    }
}

/// Whether a picture shows anything in these cells.
#[inline(never)]
fn is_visible(image: &Image, scale: u32, cells: CellRect) -> bool {
    let [x0, y0, x1, y1] =
        [cells.x0 as u32 * scale, cells.y0 as u32 * scale, cells.x1 as u32 * scale, cells.y1 as u32 * scale];
    (y0..y1).any(|y| any_visible(&image.row(y)[x0 as usize..x1 as usize]))
}
