//! Which of a map's layers some rules apply to, and what wall each tile makes there, as layers come and go.

use super::matcher::Matcher;
use super::source::Source;
use super::{CollisionError, Outline, TileWall, WallRules};
use crate::geometry::{CellRect, Cells, Cursor, Dirty, Vec2};
use crate::tiles::{Layer, Orientation, Tile, TileMap};

/// The tiles and values that some rules match and others do not, and the layers that those are on now.
#[derive(Clone, Debug)]
pub struct WallLayers {
    /// Those that add, and then those that take away.
    matchers: Vec<Matcher>,
    adding: usize,
    /// The id of each of the map's layers when it was last looked at.
    order: Option<Vec<u32>>,
    /// For each matcher, the role of each of those layers.
    roles: Vec<Vec<Option<usize>>>,
    /// From the back. A layer is here once for each rule that reads its tiles, and each that reads its values.
    pub layers: Vec<WallLayer>,
}

/// One layer, as one rule reads it.
#[derive(Clone, Debug)]
pub struct WallLayer {
    pub source: Source,
    pub offset: Vec2,
    /// `offset` before it was rounded, which is quicker to compare on every query.
    unrounded: Vec2,
    matcher: usize,
    role: usize,
    cursor: Cursor,
}

/// The wall of one tile, flipped as it is.
pub enum Placement {
    /// In the map's world, for the tile in cell (0, 0).
    Shapes(Vec<Outline>),
    /// The corners of a part of a square cell that spans −½ to ½, and how far it is moved in the map's world.
    Cell(Outline, Vec2),
}

impl WallLayers {
    /// What any of `adding` matches and none of `except`. There are no layers until [`catch_up`](Self::catch_up).
    pub fn new(map: &TileMap, adding: &[&WallRules], except: &[&WallRules]) -> Result<Self, CollisionError> {
        let mut matchers = Vec::new();
        for rules in adding.iter().chain(except) {
            matchers.push(Matcher::new(map, rules)?);
        }
        Ok(Self { matchers, adding: adding.len(), order: None, roles: Vec::new(), layers: Vec::new() })
    }

    /// Whether nothing has happened to the map that could change a tile's wall.
    #[inline]
    pub fn is_current(&self, map: &TileMap) -> bool {
        self.has_same_layers(map)
            && self.layers.iter().all(|own| own.source.layer(map).changes().is_current(&own.cursor))
    }

    /// The cells that were edited, each with its layer's place in [`layers`](Self::layers). `None` if the layers
    /// themselves have changed, so that all has to be worked out again.
    pub fn catch_up(&mut self, map: &TileMap) -> Option<Vec<(usize, CellRect)>> {
        let mut edits = Vec::new();
        let is_same = self.has_same_layers(map)
            && self.layers.iter_mut().enumerate().all(|(nth, own)| {
                let Dirty::Regions(regions) = own.source.layer(map).changes().since(&mut own.cursor) else {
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

    /// [`Matcher::find`] for a tile on the `nth` of [`layers`](Self::layers), whatever is taken away.
    #[inline]
    pub fn find(&self, nth: usize, tile: Tile) -> Option<usize> {
        let own = &self.layers[nth];
        self.matchers[own.matcher].find(own.role, own.source.values.is_some(), tile.id())
    }

    /// The wall that a tile makes on the `nth` of [`layers`](Self::layers), if any.
    pub fn wall(&self, map: &TileMap, nth: usize, tile: Tile) -> Option<Placement> {
        let WallLayer { ref source, offset, matcher, .. } = self.layers[nth];
        let mut taken = self.matchers.iter().zip(&self.roles).skip(self.adding).filter_map(|(matcher, roles)| {
            Some(&matcher.walls[matcher.find(roles[source.index]?, source.values.is_some(), tile.id())?])
        });
        let cell = match &self.matchers[matcher].walls[self.find(nth, tile)?] {
            TileWall::Shapes(shapes) => {
                // A rule that names only some of a tile's shapes leaves the others.
                let mut left: Vec<_> = shapes.iter().collect();
                for taken in taken {
                    let TileWall::Shapes(taken) = taken else { return None };
                    let is_part = taken.iter().all(|shape| shapes.contains(shape));
                    left.retain(|shape| is_part && !taken.contains(shape));
                }
                let transform = map.cell_transform(source.index, 0, 0, tile).ok()?;
                return Some(Placement::Shapes(
                    left.iter().map(|shape| shape.map(&|at| transform.apply(at))).collect(),
                ));
            }
            &TileWall::Cell(cell) => taken.next().is_none().then_some(cell)?,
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
        let part = Outline::of_cell(cell, Vec2::new(-0.5, -0.5), Vec2::new(1.0, 1.0)).map(&turn);
        Some(Placement::Cell(part, shift))
    }

    #[inline]
    fn has_same_layers(&self, map: &TileMap) -> bool {
        self.order.as_ref().is_some_and(|order| order.iter().copied().eq(map.layers().iter().map(Layer::id)))
            && self.layers.iter().all(|own| {
                let layer = own.source.layer(map);
                layer.style().offset == own.unrounded || layer.drawn_offset() == own.offset
            })
    }

    fn assign_roles(&mut self, map: &TileMap) {
        self.roles = self.matchers.iter().map(|matcher| matcher.roles_in(map)).collect();
        self.layers.clear();
        for (index, layer) in map.layers().iter().enumerate() {
            let roles = || self.roles.iter().enumerate().filter_map(|(matcher, roles)| Some((matcher, roles[index]?)));
            let mut listed: Vec<_> = roles().flat_map(|(nth, role)| self.matchers[nth].listed_values(role)).collect();
            listed.sort_unstable();
            for (matcher, role) in roles().take_while(|&(matcher, _)| matcher < self.adding) {
                for is_values in [true, false].into_iter().filter(|&values| self.matchers[matcher].reads(role, values))
                {
                    let (source, mut cursor) =
                        (Source { index, values: is_values.then(|| listed.clone()) }, Cursor::default());
                    layer.changes().since(&mut cursor);
                    let (offset, unrounded) = (layer.drawn_offset(), layer.style().offset);
                    self.layers.push(WallLayer { source, offset, unrounded, matcher, role, cursor });
                }
            }
        }
        self.order = Some(map.layers().iter().map(Layer::id).collect());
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
