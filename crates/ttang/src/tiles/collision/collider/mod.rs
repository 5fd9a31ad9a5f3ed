//! Collision with a tile map's exact shapes.

mod border;
mod broad_phase;
mod casts;
mod chunk;
mod nearest;
mod shapes;
mod walls;

use std::cell::RefCell;

use border::Border;
use chunk::{Bins, Chunks};
use walls::Walls;

use super::layers::{WallLayers, frame_cells};
use super::{CollisionError, WallRules};
use crate::body::move_and_slide;
use crate::geometry::{Aabb, CellRect, Cells, ChangeLog, Rect, Tiling, Vec2};
use crate::query::{Barrier, Body, Edges, Ground, Hit, Movement, inherent_queries};
use crate::tiles::TileMap;

/// How near a wall must come to a bin to be listed in it, in pixels. It is far more than any tolerance.
const PAD: f64 = 1.0 / 64.0;

/// Walls farther than this from the origin are left out, so that bins can be counted in 32 bits.
const FARTHEST: f64 = 2e9;

/// The walls of a [`TileMap`], exactly as they are drawn, in any orientation.
///
/// It reads the map only where queries go, so making one is quick however large the map is.
///
/// ```
/// use ttang::pixels::Image;
/// use ttang::tiles::collision::{TileCollider, WallRules};
/// use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};
///
/// let mut map = TileMap::new(MapConfig { columns: 3, rows: 1, ..MapConfig::new(16, 16) })?;
/// map.add_tileset(1, Image::new(16, 16), &Sheet::new(16, 16))?;
/// let walls = map.add_layer(LayerConfig::named("walls"))?;
/// let mut collider = TileCollider::new(&map, WallRules { solid_layers: vec![walls], ..WallRules::default() })?;
///
/// map.set(walls, 1, 0, Tile(1))?;
/// let hit = collider.on(&map).raycast((4.0, 8.0), (44.0, 8.0))?.expect("the new tile is in the way");
/// assert_eq!((hit.position.x, hit.column), (16.0, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TileCollider {
    layers: WallLayers,
    /// [`WallRules::cells`].
    cells: Option<CellRect>,
    scene: Scene,
    chunks: Chunks,
}

/// A [`TileCollider`] together with its map: the [`Ground`] that queries, bodies and paths take.
///
/// A hit on a tile gives that tile's column and row, even where its shape reaches out of its cell. Any other hit gives
/// the map's cell at the place that was touched.
#[derive(Debug)]
pub struct TileGround<'a> {
    map: &'a TileMap,
    scene: &'a Scene,
    chunks: RefCell<&'a mut Chunks>,
}

/// All that queries read and do not change.
#[derive(Clone, Debug)]
struct Scene {
    walls: Walls,
    border: Border,
    bins: Bins,
    /// Covers every wall but the straight sides of the outside.
    extent: Aabb,
    tolerance: f64,
    /// [`Ground::tile_corner`].
    corner: Option<Vec2>,
    /// In bins.
    changes: ChangeLog<Cells>,
}

impl TileCollider {
    /// The most memory that [`cached_bytes`](Self::cached_bytes) reaches.
    pub const MAX_CACHED_BYTES: usize = chunk::BUDGET;

    /// A collider for this map. [`WallRules::divisions`] plays no part.
    ///
    /// # Errors
    /// If the rules name a layer that the map lacks, or a corner or the cells are out of range.
    pub fn new(map: &TileMap, mut rules: WallRules) -> Result<Self, CollisionError> {
        rules.check_corners()?;
        if let Some(cells) = rules.cells {
            map.layout().check(cells)?;
            if cells.is_empty() {
                return Err(CollisionError::NoCells);
            }
        }
        Ok(Self::of(map, WallLayers::new(map, &mut rules)?, rules))
    }

    /// `rules` are those that are left when `layers` has taken its own, and are sound.
    pub(super) fn of(map: &TileMap, layers: WallLayers, rules: WallRules) -> Self {
        let scene = Scene {
            walls: Walls::new(rules.outlines, rules.rasters),
            border: Border::new(map, rules.cells.unwrap_or_else(|| frame_cells(map)), Edges::SOLID),
            bins: Bins::default(),
            extent: Aabb::EMPTY,
            tolerance: 0.0,
            corner: None,
            changes: ChangeLog::default(),
        };
        Self { layers, cells: rules.cells, scene, chunks: Chunks::default() }
    }

    /// The ground that it makes of the map as that is now. This costs next to nothing, so ask again after any edit.
    #[inline]
    pub fn on<'a>(&'a mut self, map: &'a TileMap) -> TileGround<'a> {
        let cells = self.cells.unwrap_or_else(|| frame_cells(map));
        if cells != self.scene.border.cells || !self.layers.is_current(map) {
            self.catch_up(map, cells);
        }
        TileGround { map, scene: &self.scene, chunks: RefCell::new(&mut self.chunks) }
    }

    /// Which sides of the map have solid wall beyond them: by default, all. On an isometric map the left is the side of
    /// column 0, and the top that of row 0.
    pub fn edges(&self) -> Edges {
        self.scene.border.edges
    }

    /// Changes what lies outside the map.
    pub fn set_edges(&mut self, edges: Edges) {
        if std::mem::replace(&mut self.scene.border.edges, edges) != edges {
            self.chunks = Chunks::default();
        }
    }

    /// About how much memory its index of the places that queries have been takes.
    pub fn cached_bytes(&self) -> usize {
        self.chunks.bytes()
    }

    #[cold]
    fn catch_up(&mut self, map: &TileMap, cells: CellRect) {
        let (scene, pad) = (&mut self.scene, Vec2::new(PAD, PAD));
        let world = Aabb::at(Vec2::ZERO).grown(Vec2::new(FARTHEST, FARTHEST));
        let edits = self.layers.catch_up(map);
        for &(nth, edited) in edits.iter().flatten() {
            let area = scene.walls.learn(map, &self.layers, nth, edited).grown(pad).intersection(world);
            if !area.is_empty() {
                self.chunks.forget(scene.bins.meeting(area));
                scene.changes.stamp(scene.bins.meeting(area.grown(pad * -1.5).union(Aabb::at(area.center()))));
            }
        }
        if edits.is_none() {
            scene.walls.reset(map, &self.layers);
        }
        let bins = Bins::new(scene.walls.finest_cell(map));
        let corner = scene.walls.tile_corner(map, bins.size);
        if edits.is_none() || cells != scene.border.cells || bins != scene.bins || corner != scene.corner {
            scene.corner = corner;
            (scene.border, scene.bins) = (Border::new(map, cells, scene.border.edges), bins);
            (scene.changes, self.chunks) = Default::default();
            let Aabb { min, max } = scene.border.bounds;
            scene.tolerance = [-min.x, -min.y, max.x, max.y].into_iter().fold(256.0, f64::max) / (1u64 << 44) as f64;
        }
        scene.extent = scene.walls.bounds(map).union(scene.border.bounds).grown(pad).intersection(world);
    }
}

impl Ground for TileGround<'_> {
    fn bounds(&self) -> Rect {
        self.scene.border.bounds.rect()
    }

    fn edges(&self) -> Edges {
        self.scene.border.edges
    }

    fn cell_size(&self) -> Vec2 {
        self.scene.bins.size
    }

    fn tolerance(&self) -> f64 {
        self.scene.tolerance
    }

    fn tiling(&self) -> Tiling {
        self.map.layout().tiling()
    }

    fn tile_corner(&self) -> Option<Vec2> {
        self.scene.corner
    }

    fn change_log(&self) -> &ChangeLog<Cells> {
        &self.scene.changes
    }

    fn area_of(&self, cells: CellRect) -> Rect {
        self.scene.bins.area(cells).grown(Vec2::new(PAD, PAD)).rect()
    }

    fn fits(&self, center: Vec2, body: Body) -> bool {
        center.is_finite() && self.sized(body).map_or_else(|| self.is_open_at(center), |body| self.holds(center, body))
    }

    fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        (from.is_finite() && to.is_finite() && body.checked().is_ok()).then(|| self.cast(from, to, body))?
    }

    fn each_face(&self, area: Rect, _: Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        let half = Vec2::new(area.width, area.height) * 0.5;
        self.each_near(area.min() + half, half + Vec2::new(PAD, PAD), |edge, part| {
            visit(edge.a, edge.b);
            if !part.is_solid {
                visit(edge.b, edge.a);
            }
            true
        });
    }

    fn slide(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) {
        *movement = move_and_slide(self, from, delta, body);
    }

    fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        (point.is_finite() && body.checked().is_ok()).then(|| self.nearest_fit(point, body, within))?
    }
}

inherent_queries!(TileGround<'_>);
