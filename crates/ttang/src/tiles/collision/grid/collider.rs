//! A tile map's grid that cannot be read while it is out of date.

use super::TileGrid;
use crate::grid::Grid;
use crate::tiles::TileMap;
use crate::tiles::collision::{CollisionError, WallRules};

/// The walls of a [`TileMap`], rounded to a [`Grid`]. It is used as a [`TileCollider`](crate::collision::TileCollider) is.
///
/// ```
/// use ttang::collision::{GridCollider, WallRules};
/// use ttang::pixels::Image;
/// use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};
///
/// let mut map = TileMap::new(MapConfig { columns: 3, rows: 1, ..MapConfig::new(16, 16) })?;
/// map.add_tileset(1, Image::new(16, 16), &Sheet::new(16, 16))?;
/// let walls = map.add_layer(LayerConfig::named("walls"))?;
/// let mut collider = GridCollider::new(&map, WallRules { solid_layers: vec![walls], ..WallRules::default() })?;
///
/// map.set(walls, 1, 0, Tile(1))?;
/// assert_eq!(collider.on(&map).row_text(0), ".#.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GridCollider {
    tiles: TileGrid,
    grid: Grid,
}

impl GridCollider {
    /// A grid for this map.
    ///
    /// # Errors
    /// As [`TileGrid::new`].
    pub fn new(map: &TileMap, rules: WallRules) -> Result<Self, CollisionError> {
        TileGrid::new(map, rules).map(|(tiles, grid)| Self { tiles, grid })
    }

    /// The grid of the map as that is now. A cell that is set in it stays until the tiles make it something else.
    pub fn on<'a>(&'a mut self, map: &'a TileMap) -> &'a mut Grid {
        self.tiles.update(map, &mut self.grid);
        &mut self.grid
    }

    /// Replaces its rules.
    ///
    /// # Errors
    /// As [`new`](Self::new). It keeps its old rules then.
    pub fn set_rules(&mut self, map: &TileMap, rules: WallRules) -> Result<(), CollisionError> {
        self.tiles.set_rules(map, rules, &mut self.grid)
    }

    /// What rounds the map: it has the grid's space, and how much was rounded.
    pub fn tiles(&self) -> &TileGrid {
        &self.tiles
    }
}
