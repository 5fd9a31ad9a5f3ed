//! Chooses how finely to cut a map's tiles.

use ttang::collision::{CollisionError, Flaw, FlawKind, TileGrid, WallRules};
use ttang::grid::Grid;
use ttang::tiles::TileMap;

/// The most that are chosen unasked. At 8, a door of half a tile always keeps open cells.
const MOST: u32 = 8;

/// A map's walls as a grid.
pub struct Rounded {
    pub divisions: u32,
    pub tiles: TileGrid,
    pub grid: Grid,
    pub flaws: Vec<Flaw>,
}

impl Rounded {
    /// `divisions` come on top of those that the map's layers need.
    pub fn new(map: &TileMap, walls: &WallRules, divisions: u32) -> Result<Self, CollisionError> {
        let rules = WallRules { divisions: walls.divisions.saturating_mul(divisions), ..walls.clone() };
        let (mut tiles, grid) = TileGrid::new(map, rules)?;
        Ok(Self { divisions, flaws: tiles.flaws(map), tiles, grid })
    }

    /// With the fewest divisions that close no door, or else the fewest doors. No rounding ever opens a wall.
    pub fn fewest(map: &TileMap, walls: &WallRules) -> Result<Self, CollisionError> {
        let mut best = Self::new(map, walls, 1)?;
        for divisions in 2..=MOST {
            // The only error left is that the grid would be too large.
            let Some(Ok(finer)) = (best.closed() > 0).then(|| Self::new(map, walls, divisions)) else { break };
            if finer.closed() < best.closed() {
                best = finer;
            }
        }
        Ok(best)
    }

    fn closed(&self) -> usize {
        self.flaws.iter().filter(|flaw| flaw.kind == FlawKind::Closed).count()
    }
}
