//! Which of a map's layers have walls, and what wall each tile makes there, as layers come and go.

use rustc_hash::FxHashMap;

use super::{CollisionError, Outline, TileWall, WallRules};
use crate::geometry::{CellRect, Cells, Cursor, Dirty, Vec2};
use crate::grid::Cell;
use crate::tiles::{Layer, Orientation, Tile, TileMap};

/// The tile rules of a [`WallRules`], and the layers that they apply to now.
///
/// A rule stays with its layer when that is moved. If the layer is removed, the rule passes to a newer one of the same
/// name. Which layers have walls depends only on the map as it is, never on when it was last looked at.
#[derive(Clone, Debug)]
pub struct WallLayers {
    /// The first is that of later layers, and the rest are those of the layers that the rules name.
    roles: Vec<Role>,
    /// Each tile id's index in `walls`.
    shared: FxHashMap<u64, u32>,
    walls: Vec<TileWall>,
    /// Layers with this id or a higher one were added after the rules were given.
    first_new_id: u32,
    /// The id of each of the map's layers when it was last looked at.
    order: Option<Vec<u32>>,
    /// Those that have walls.
    pub layers: Vec<WallLayer>,
}

/// One layer that has walls.
#[derive(Clone, Debug)]
pub struct WallLayer {
    /// Its index in the map.
    pub index: usize,
    role: usize,
    cursor: Cursor,
    offset: Vec2,
}

/// What the rules say of one layer.
#[derive(Clone, Debug, Default)]
struct Role {
    id: u32,
    name: String,
    is_solid: bool,
    /// Whether the walls that all layers share count here.
    takes_shared: bool,
    /// For each tile id with a wall on this layer alone, its index among the walls.
    own: FxHashMap<u64, u32>,
}

/// The wall of one tile, flipped as it is.
pub enum Placement {
    /// In the map's world, for the tile in cell (0, 0).
    Shapes(Vec<Outline>),
    /// The corners of a part of a square cell that spans −½ to ½, and how far it is moved in the map's world.
    Cell(Outline, Vec2),
}

impl WallLayers {
    /// Takes the tile rules out of `rules`. No layer has walls until [`catch_up`](Self::catch_up).
    pub fn new(map: &TileMap, rules: &mut WallRules) -> Result<Self, CollisionError> {
        let first_new_id = map.layers().iter().map(|layer| layer.id() + 1).max().unwrap_or(0);
        let scan_from = rules.layers_from.filter(|_| !rules.tiles.is_empty());
        let roles = vec![Role { takes_shared: scan_from.is_some(), ..Role::default() }];
        let (shared, walls, layers) = Default::default();
        let mut all = Self { roles, shared, walls, first_new_id, order: None, layers };
        for (id, wall) in std::mem::take(&mut rules.tiles) {
            all.shared.insert(id.into(), all.walls.len() as u32);
            all.walls.push(wall);
        }
        let scanned = scan_from.unwrap_or(usize::MAX)..map.layers().len();
        for (nth, index) in rules.solid_layers.iter().chain(&rules.layers).copied().chain(scanned).enumerate() {
            let role = role_of(&mut all.roles, map.layer(index)?);
            role.takes_shared = true;
            role.is_solid |= nth < rules.solid_layers.len();
        }
        for &(index, id, cell) in &rules.layer_tiles {
            role_of(&mut all.roles, map.layer(index)?).own.insert(id.into(), all.walls.len() as u32);
            all.walls.push(TileWall::Cell(cell));
        }
        Ok(all)
    }

    /// The same rules, for a reader that has seen nothing.
    pub fn anew(&self) -> Self {
        Self { order: None, ..self.clone() }
    }

    /// Whether nothing has happened to the map that could change a tile's wall.
    #[inline]
    pub fn is_current(&self, map: &TileMap) -> bool {
        self.has_same_layers(map)
            && self.layers.iter().all(|own| map.layers()[own.index].changes().is_current(&own.cursor))
    }

    /// The cells that were edited, each with its layer's place in [`layers`](Self::layers). `None` if the layers
    /// themselves have changed, so that all has to be worked out again.
    pub fn catch_up(&mut self, map: &TileMap) -> Option<Vec<(usize, CellRect)>> {
        let mut edits = Vec::new();
        let is_same = self.has_same_layers(map)
            && self.layers.iter_mut().enumerate().all(|(nth, own)| {
                let Dirty::Regions(regions) = map.layers()[own.index].changes().since(&mut own.cursor) else {
                    return false;
                };
                edits.extend(regions.map(|cells| (nth, cells)));
                true
            });
        if !is_same {
            self.assign_roles(map);
        }
        is_same.then_some(edits)
    }

    /// The wall that a tile makes on the `nth` of [`layers`](Self::layers), if any.
    pub fn wall(&self, map: &TileMap, nth: usize, tile: Tile) -> Option<Placement> {
        let WallLayer { index, role, offset, .. } = self.layers[nth];
        let (role, id) = (&self.roles[role], u64::from(tile.id()));
        let listed = role.own.get(&id).or(self.shared.get(&id).filter(|_| role.takes_shared));
        let cell = match listed.map(|&wall| &self.walls[wall as usize]) {
            Some(TileWall::Shapes(shapes)) => {
                let transform = map.cell_transform(index, 0, 0, tile).ok()?;
                return Some(Placement::Shapes(
                    shapes.iter().map(|shape| shape.map(&|at| transform.apply(at))).collect(),
                ));
            }
            Some(&TileWall::Cell(cell)) => cell,
            None if role.is_solid => Cell::Blocked,
            None => Cell::Open,
        };
        let orientation = map.config().orientation;
        let flipped = |Vec2 { x, y }: Vec2| {
            let (x, y) = if tile.has(Tile::FLIP_DIAGONAL) { (y, x) } else { (x, y) };
            Vec2::new(if tile.has(Tile::FLIP_X) { -x } else { x }, if tile.has(Tile::FLIP_Y) { -y } else { y })
        };
        let turn = |corner: Vec2| {
            if !matches!(orientation, Orientation::Isometric | Orientation::Staggered(_)) {
                return flipped(corner);
            }
            // Flips are about the screen's axes, which on a diamond are its diagonals.
            let on_screen = flipped(Vec2::new(corner.x - corner.y, corner.x + corner.y));
            Vec2::new(on_screen.x + on_screen.y, on_screen.y - on_screen.x) * 0.5
        };
        // An isometric layer's offset is its height above the ground, and moves no cell.
        let shift = if orientation == Orientation::Isometric { Vec2::ZERO } else { offset };
        let part = || Outline::of_cell(cell, Vec2::new(-0.5, -0.5), Vec2::new(1.0, 1.0)).map(&turn);
        (cell != Cell::Open).then(|| Placement::Cell(part(), shift))
    }

    #[inline]
    fn has_same_layers(&self, map: &TileMap) -> bool {
        self.order.as_ref().is_some_and(|order| order.iter().copied().eq(map.layers().iter().map(Layer::id)))
            && self.layers.iter().all(|own| map.layers()[own.index].drawn_offset() == own.offset)
    }

    fn assign_roles(&mut self, map: &TileMap) {
        let order: Vec<_> = map.layers().iter().map(Layer::id).collect();
        let named = || self.roles.iter().enumerate().skip(1);
        let vacant: Vec<_> = named().filter(|(_, role)| !role.name.is_empty() && !order.contains(&role.id)).collect();
        self.layers.clear();
        for (index, layer) in map.layers().iter().enumerate() {
            let role = if layer.id() < self.first_new_id {
                named().find(|(_, role)| role.id == layer.id()).map(|(nth, _)| nth)
            } else {
                let inherited = vacant.iter().find(|(_, role)| role.name == layer.name()).map(|&(nth, _)| nth);
                inherited.or(self.roles[0].takes_shared.then_some(0))
            };
            if let Some(role) = role {
                let mut cursor = Cursor::default();
                layer.changes().since(&mut cursor);
                self.layers.push(WallLayer { index, role, cursor, offset: layer.drawn_offset() });
            }
        }
        self.order = Some(order);
    }
}

/// The map's own cells, or where it has no size, the squares of 16 × 16 that hold its tiles.
#[inline]
pub fn frame_cells(map: &TileMap) -> CellRect {
    let sized = CellRect::sized(0, 0, map.config().columns, map.config().rows);
    if !map.config().infinite && !sized.is_empty() {
        return sized;
    }
    let used = map.layers().iter().fold(CellRect::EMPTY, |used, layer| used.union(layer.extent()));
    if used.is_empty() { sized.union(CellRect::sized(0, 0, 1, 1)) } else { used.blocks::<Cells>(16, 16).scaled(16) }
}

/// The layer's role, which is added if it has none.
fn role_of<'a>(roles: &'a mut Vec<Role>, layer: &Layer) -> &'a mut Role {
    let place = (1..roles.len()).rev().find(|&nth| roles[nth].id == layer.id()).unwrap_or(roles.len());
    if place == roles.len() {
        roles.push(Role { id: layer.id(), name: layer.name().to_owned(), ..Role::default() });
    }
    &mut roles[place]
}
