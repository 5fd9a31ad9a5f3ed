//! All that some rules match and others do not.

use rustc_hash::FxHashMap;

use super::layers::WallLayers;
use super::{CollisionError, Mark, Outline, Raster, WallRules};
use crate::grid::Cell;
use crate::tiles::TileMap;

/// Tiles and values, which follow the map, and outlines and rasters, which do not.
#[derive(Clone, Debug)]
pub struct Selection {
    pub layers: WallLayers,
    /// One that was taken away is left with no points, so that the others keep their indices.
    pub outlines: Vec<Outline>,
    pub rasters: Vec<Raster>,
}

impl Selection {
    /// What any of `adding` matches and none of `except`. An outline is taken away by one that is the very same, and a
    /// raster's cell by one at the same place in a raster with the same corner and cell size.
    pub fn new(map: &TileMap, adding: &[&WallRules], except: &[&WallRules]) -> Result<Self, CollisionError> {
        let (mut outlines, mut rasters) = (Vec::new(), Vec::new());
        for rules in adding {
            outlines.extend_from_slice(&rules.outlines);
            rasters.extend_from_slice(&rules.rasters);
        }
        for rules in except {
            let taken: FxHashMap<u64, u32> = rules.outlines.iter().map(digest).zip(0..).collect();
            for outline in outlines.iter_mut().filter(|_| !taken.is_empty()) {
                if taken.get(&digest(outline)).is_some_and(|&nth| rules.outlines[nth as usize] == *outline) {
                    outline.points.clear();
                }
            }
            for raster in &mut rasters {
                let place = (raster.corner, raster.cell_size);
                for taken in rules.rasters.iter().filter(|taken| (taken.corner, taken.cell_size) == place) {
                    let cells =
                        raster.rows.iter_mut().zip(&taken.rows).flat_map(|(row, taken)| row.iter_mut().zip(taken));
                    cells.filter(|(_, taken)| **taken != Cell::Open).for_each(|(cell, _)| *cell = Cell::Open);
                }
            }
        }
        Ok(Self { layers: WallLayers::new(map, adding, except)?, outlines, rasters })
    }

    /// The walls, with what costs infinity, less what the marks that `opens` accepts match.
    pub fn of_walls(map: &TileMap, rules: &WallRules, opens: fn(Mark) -> bool) -> Result<Self, CollisionError> {
        Self::new(map, &[rules, &rules.costing(f64::is_infinite)], &rules.marked(opens))
    }
}

fn digest(outline: &Outline) -> u64 {
    let bits = outline.points.iter().flat_map(|point| [point.x.to_bits(), point.y.to_bits()]);
    bits.fold(0, |digest, bits| (digest.rotate_left(26) ^ bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
