//! Collision with a tile map's exact shapes.

mod border;
mod broad_phase;
mod by_cell;
mod casts;
mod chunk;
mod marks;
mod nearest;
mod shapes;
mod trace;
mod walls;

use std::cell::RefCell;

use border::Border;
use by_cell::Floor;
use chunk::{Bins, Chunks};
use marks::Marks;
use walls::Walls;

use super::layers::frame_cells;
use super::selection::Selection;
use super::{CollisionError, Mark, WallRules};
use crate::body::move_and_slide;
use crate::geometry::{Aabb, CellRect, Cells, ChangeLog, Cursor, Dirty, Rect, Tiling, Vec2};
use crate::grid::Side;
use crate::query::{Barrier, Body, Edges, Ground, Hit, Movement, Room, inherent_queries};
use crate::tiles::TileMap;

/// How far past its own place a query looks for walls, in pixels. It is far more than any tolerance.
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
    /// [`WallRules::cells`].
    cells: Option<CellRect>,
    scene: Scene,
    chunks: Chunks,
    /// The walls that stop sight, if some do not, and its place in their change log.
    sight: Option<Box<(TileCollider, Cursor)>>,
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
    sight: Option<RefCell<&'a mut TileCollider>>,
}

/// All that queries read and do not change.
#[derive(Clone, Debug)]
struct Scene {
    walls: Walls,
    marks: Marks,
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
    /// The most memory that [`cached_bytes`](Self::cached_bytes) reaches, or half of it with see-through walls.
    pub const MAX_CACHED_BYTES: usize = chunk::BUDGET;

    /// A collider for this map. [`WallRules::divisions`] plays no part.
    ///
    /// # Errors
    /// If the rules name a layer that the map lacks, or a corner, a cost or the cells are out of range.
    pub fn new(map: &TileMap, rules: WallRules) -> Result<Self, CollisionError> {
        rules.check()?;
        if let Some(cells) = rules.cells {
            map.layout().check(cells)?;
            if cells.is_empty() {
                return Err(CollisionError::NoCells);
            }
        }
        let mut collider = Self::of_walls(map, &rules, Mark::is_passable)?;
        collider.scene.marks = Marks::new(map, &rules)?;
        if rules.marks.iter().any(|(mark, _)| *mark == Mark::SeeThrough) {
            let sight = Self::of_walls(map, &rules, |mark| mark.is_passable() || mark == Mark::SeeThrough)?;
            collider.sight = Some(Box::new((sight, Cursor::default())));
        }
        Ok(collider)
    }

    /// Replaces its rules, and keeps its edges.
    ///
    /// # Errors
    /// As [`new`](Self::new). It keeps its old rules then.
    pub fn set_rules(&mut self, map: &TileMap, rules: WallRules) -> Result<(), CollisionError> {
        let edges = self.edges();
        *self = Self::new(map, rules)?;
        self.set_edges(edges);
        Ok(())
    }

    /// The walls alone, less what the marks that `opens` accepts match.
    fn of_walls(map: &TileMap, rules: &WallRules, opens: fn(Mark) -> bool) -> Result<Self, CollisionError> {
        let scene = Scene {
            walls: Walls::new(Selection::of_walls(map, rules, opens)?, Floor::new(map, rules, opens)?),
            marks: Marks::default(),
            border: Border::new(map, rules.cells.unwrap_or_else(|| frame_cells(map)), Edges::SOLID),
            bins: Bins::default(),
            extent: Aabb::EMPTY,
            tolerance: 0.0,
            corner: None,
            changes: ChangeLog::default(),
        };
        Ok(Self { cells: rules.cells, scene, chunks: Chunks::default(), sight: None })
    }

    /// The ground that it makes of the map as that is now. This costs next to nothing.
    #[inline]
    pub fn on<'a>(&'a mut self, map: &'a TileMap) -> TileGround<'a> {
        let cells = self.cells.unwrap_or_else(|| frame_cells(map));
        if cells != self.scene.border.cells || !self.is_current(map) {
            self.catch_up(map, cells);
        }
        let sight = self.sight.as_mut().map(|sight| RefCell::new(&mut sight.0));
        TileGround { map, scene: &self.scene, chunks: RefCell::new(&mut self.chunks), sight }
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
        self.sight.iter_mut().for_each(|sight| sight.0.set_edges(edges));
    }

    /// About how much memory its index of the places that queries have been takes.
    pub fn cached_bytes(&self) -> usize {
        self.chunks.bytes() + self.sight.as_ref().map_or(0, |sight| sight.0.chunks.bytes())
    }

    /// Whether it has seen every edit of the map's layers.
    #[inline]
    pub(super) fn is_current(&self, map: &TileMap) -> bool {
        self.scene.walls.is_current(map)
            && self.scene.marks.is_current(map)
            && self.sight.as_ref().is_none_or(|sight| sight.0.scene.walls.is_current(map))
    }

    #[cold]
    fn catch_up(&mut self, map: &TileMap, cells: CellRect) {
        let (scene, pad) = (&mut self.scene, Vec2::new(PAD, PAD));
        let world = Aabb::at(Vec2::ZERO).grown(Vec2::new(FARTHEST, FARTHEST));
        let mut edited = Vec::new();
        let mut is_same = scene.walls.catch_up(map, &mut edited);
        let of_walls = edited.len();
        is_same &= scene.marks.catch_up(map, &mut edited);
        if let Some((sight, cursor)) = self.sight.as_deref_mut() {
            let scene = sight.on(map).scene;
            match scene.changes.since(cursor) {
                Dirty::Regions(regions) => edited.extend(regions.map(|bins| scene.bins.area(bins))),
                Dirty::Everything => is_same = false,
            }
        }
        for (nth, area) in edited.into_iter().enumerate().filter(|_| is_same) {
            let area = area.grown(pad).intersection(world);
            if !area.is_empty() {
                if nth < of_walls {
                    self.chunks.forget(scene.bins.meeting(area));
                }
                scene.changes.stamp(scene.bins.meeting(area.grown(pad * -1.5).union(Aabb::at(area.center()))));
            }
        }
        let bins = Bins::new(scene.walls.finest_cell(map));
        let corner = scene.walls.tile_corner(map, bins.size);
        if !is_same || cells != scene.border.cells || bins != scene.bins || corner != scene.corner {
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
        self.scene.marks.costs.as_ref().map_or_else(|| self.map.layout().tiling(), |costs| costs.cells.tiling())
    }

    fn cost_range(&self) -> (f64, f64) {
        self.scene.marks.costs.as_ref().map_or((1.0, 1.0), |costs| costs.range)
    }

    fn cell_cost(&self, column: i32, row: i32) -> f64 {
        self.scene.marks.costs.as_ref().map_or(1.0, |costs| costs.of_cell(self.map, column, row))
    }

    fn own_cells(&self) -> (Tiling, CellRect) {
        (self.map.layout().tiling(), self.scene.border.cells)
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

    fn room(&self, min: Vec2, max: Vec2) -> Room {
        self.glance(Aabb { min, max })
    }

    fn covers(&self, point: Vec2) -> bool {
        self.is_inside(point)
    }

    fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        (from.is_finite() && to.is_finite() && body.checked().is_ok()).then(|| self.cast(from, to, body))?
    }

    fn each_face(&self, area: Rect, barrier: Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        if barrier == Barrier::Sight {
            self.scene.marks.each_opaque_face(self.map, around(area), visit);
            if let Some(sight) = &self.sight {
                return sight.borrow_mut().on(self.map).each_face(area, Barrier::Bodies, visit);
            }
        }
        let half = Vec2::new(area.width, area.height) * 0.5;
        self.each_near(area.min() + half, half + Vec2::new(PAD, PAD), |edge, part| {
            visit(edge.a, edge.b);
            if !part.is_solid {
                visit(edge.b, edge.a);
            }
            true
        });
    }

    fn hides(&self, point: Vec2) -> bool {
        !self.fits(point, Body::POINT) && !self.sees_through(point)
    }

    #[inline]
    fn has_one_way(&self) -> bool {
        self.scene.marks.has_one_way()
    }

    fn each_one_way(&self, area: Rect, visit: &mut dyn FnMut(Vec2, Vec2)) {
        self.each_sided_edge(area, &mut |_, from, to| visit(from, to));
    }

    fn each_climbable(&self, area: Rect, visit: &mut dyn FnMut(Rect)) {
        self.scene.marks.each_climbable(self.map, around(area), visit);
    }

    fn slide(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) {
        *movement = move_and_slide(self, from, delta, body);
    }

    fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        (point.is_finite() && body.checked().is_ok()).then(|| self.nearest_fit(point, body, within))?
    }
}

inherent_queries!(TileGround<'_>);

/// What a [`TileGrid`](super::TileGrid) asks besides.
impl TileGround<'_> {
    /// [`Ground::each_one_way`], with the side that each edge's rule names.
    #[inline]
    pub(super) fn each_sided_edge(&self, area: Rect, visit: &mut dyn FnMut(Side, Vec2, Vec2)) {
        self.scene.marks.each_one_way(self.map, around(area), visit);
    }

    /// Whether there are see-through walls, and no other wall holds the point.
    pub(super) fn sees_through(&self, point: Vec2) -> bool {
        self.sight.as_ref().is_some_and(|sight| sight.borrow_mut().on(self.map).fits(point, Body::POINT))
    }

    pub(super) fn is_opaque(&self, point: Vec2) -> bool {
        self.scene.marks.is_opaque(self.map, point)
    }

    /// Whether there is a floor rule, and the point's cell is not floor.
    pub(super) fn is_void(&self, point: Vec2) -> bool {
        self.scene.walls.floor().is_some_and(|floor| floor.is_void_at(self.map, point))
    }
}

/// Covers a rectangle, with what touches it.
#[inline]
fn around(area: Rect) -> Aabb {
    Aabb { min: area.min(), max: area.max() }.grown(Vec2::new(PAD, PAD))
}
