//! Each kind of ground beside a grid with the same walls, on which the oracles work.

use std::cell::RefCell;

use ttang::geometry::{CellRect, Cells, ChangeLog, Rect, Shape, Vec2};
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::nav::Path;
use ttang::pixels::Image;
use ttang::query::{Body, Edges, Ground, Hit};
use ttang::terrain::{Fill, Terrain};
use ttang::tiles::collision::{TileCollider, TileWall, WallRules};
use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};

use crate::scenes::{Dice, shorter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Terrain,
    Collider,
    /// A ground of a game's own, which has only the kernels.
    Custom,
    Grid,
}

pub const SAMPLED: [Kind; 3] = [Kind::Terrain, Kind::Collider, Kind::Custom];
pub const ALL: [Kind; 4] = [Kind::Terrain, Kind::Collider, Kind::Custom, Kind::Grid];

pub struct Scene {
    pub kind: Kind,
    pub twin: Grid,
    terrain: Option<Terrain>,
    tiles: Option<(TileMap, RefCell<TileCollider>)>,
}

impl Scene {
    /// A terrain's twin has whole cells of 1 × 1. A collider's has cells of whole pixels, and begins at one of them.
    pub fn new(kind: Kind, twin: Grid) -> Self {
        let terrain = (kind == Kind::Terrain).then(|| {
            let cells: Vec<_> = twin.cells().iter().map(|&cell| u8::from(cell != Cell::Open)).collect();
            let mut terrain = Terrain::from_mask(twin.columns(), twin.rows(), &cells).unwrap();
            terrain.set_edges(twin.edges());
            terrain
        });
        let tiles = (kind == Kind::Collider).then(|| {
            let map = empty_map(MapConfig::new(twin.cell_size().x as u32, twin.cell_size().y as u32));
            let tiles = (1..).zip(&Cell::ALL[1..]).map(|(id, &cell)| (id, TileWall::Cell(cell))).collect();
            let rules = WallRules { layers: vec![0], tiles, cells: Some(map_cells(&twin)), ..WallRules::default() };
            let mut collider = TileCollider::new(&map, rules).unwrap();
            collider.set_edges(twin.edges());
            (map, RefCell::new(collider))
        });
        let mut scene = Self { kind, twin, terrain, tiles };
        scene.copy_to_map(None);
        scene
    }

    fn copy_to_map(&mut self, before: Option<Grid>) {
        let (Some((map, _)), cells) = (&mut self.tiles, map_cells(&self.twin)) else { return };
        for (column, row) in self.twin.region().positions() {
            let cell = self.twin.get(column, row);
            if cell != before.as_ref().map_or(Cell::Open, |grid| grid.get(column, row)) {
                let id = Cell::ALL.iter().position(|&other| other == cell).unwrap();
                map.set(0, cells.x0 + column, cells.y0 + row, Tile(id as u32)).unwrap();
            }
        }
    }

    /// Walls and tunnels about as wide as a body, over a square `radii` wide, and that body's radius.
    pub fn random(kind: Kind, dice: &mut Dice, radii: f64) -> (Self, f64) {
        if kind != Kind::Terrain {
            let cells = dice.between(0.1, 0.9);
            let (side, walls) = ((radii * cells) as i32 + 4, dice.between(0.03, 0.12) / cells);
            let mut grid = dice.grid(side, side, walls.min(0.4));
            if kind == Kind::Collider {
                let cell_size = Vec2::from(dice.pick(&[(32.0, 32.0), (16.0, 16.0), (7.0, 9.0), (48.0, 24.0)]));
                let layout = GridLayout { cell_size, origin: cell_size * dice.pick(&[0.0, -5.0, 1000.0]) };
                grid = Grid::from_cells(grid.columns(), grid.rows(), grid.cells().to_vec(), layout).unwrap();
            }
            let radius = cells * shorter(&grid);
            return (Self::new(kind, grid), radius);
        }
        let radius = dice.between(1.0, 9.0);
        let (side, fill) = ((radii * radius) as u32, dice.pick(&[Cell::Open, Cell::Blocked]));
        let mut scene = Self::new(kind, Grid::new(side, side + 3, fill, GridLayout::default()).unwrap());
        (0..(radii * radii / 25.0) as u32).for_each(|_| scene.edit(dice, radius));
        (scene, radius)
    }

    pub fn with<R>(&self, look: impl FnOnce(&dyn Ground) -> R) -> R {
        if let Some((map, collider)) = &self.tiles {
            return look(&collider.borrow_mut().on(map));
        }
        match &self.terrain {
            Some(terrain) => look(terrain),
            None if self.kind == Kind::Grid => look(&self.twin),
            None => look(&Custom { grid: &self.twin, is_aligned: true }),
        }
    }

    /// The radius that the promises count a body as.
    pub fn counted(&self, radius: f64) -> f64 {
        radius.max(if self.kind == Kind::Terrain { 2.0 } else { shorter(&self.twin) / 8.0 })
    }

    pub fn edit(&mut self, dice: &mut Dice, radius: f64) {
        let Some(terrain) = &mut self.terrain else {
            let before = self.twin.clone();
            dice.edit(&mut self.twin, 0.3);
            return self.copy_to_map(Some(before));
        };
        let from = dice.point(&self.twin);
        let to = from + Vec2::new(dice.between(-12.0, 12.0), dice.between(-12.0, 12.0)) * radius;
        if dice.chance(0.55) {
            terrain.carve(&Shape::capsule(from, to, radius * dice.between(0.9, 3.0))).unwrap();
        } else {
            terrain.add(&Shape::capsule(from, to, dice.pick(&[0.6, radius])), &Fill::default()).unwrap();
        }
        let (x, y) = self.twin.cell_at(from);
        let near = CellRect::sized(x, y, 1, 1).grown(16 * radius as i32 + 18);
        self.twin.paint(near, |x, y, _| if terrain.is_solid(x, y) { Cell::Blocked } else { Cell::Open });
    }

    pub fn set_edges(&mut self, edges: Edges) {
        self.twin.set_edges(edges);
        self.tiles.iter_mut().for_each(|(_, collider)| collider.get_mut().set_edges(edges));
        self.terrain.iter_mut().for_each(|terrain| terrain.set_edges(edges));
    }

    /// Fails unless the ground's own sweep and the twin's both pass each leg.
    #[track_caller]
    pub fn assert_walkable(&self, path: &Path, radius: f64, case: &str) {
        for leg in path.points.windows(2) {
            assert!(self.with(|ground| ground.can_sweep(leg[0], leg[1], Body::Circle(radius))), "{case}: {leg:?}");
            assert!(self.twin.can_sweep(leg[0], leg[1], Body::Circle((radius - 1e-5).max(0.0))), "{case}: {leg:?}");
        }
    }
}

/// A map with five tiles and one layer.
pub fn empty_map(config: MapConfig) -> TileMap {
    let (width, height) = (config.tile_width, config.tile_height);
    let mut map = TileMap::new(config).unwrap();
    map.add_tileset(1, Image::new(5 * width, height), &Sheet::new(width, height)).unwrap();
    map.add_layer(LayerConfig::default()).unwrap();
    map
}

fn map_cells(twin: &Grid) -> CellRect {
    let (origin, size) = (twin.origin(), twin.cell_size());
    twin.region().translated((origin.x / size.x) as i32, (origin.y / size.y) as i32)
}

/// A grid that does not let the planner see its cells.
pub struct Custom<'a> {
    pub grid: &'a Grid,
    /// Whether it says where its tiles lie.
    pub is_aligned: bool,
}

impl Ground for Custom<'_> {
    fn slide(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut ttang::query::Movement) {
        *movement = ttang::body::move_and_slide(self, from, delta, body);
    }

    fn bounds(&self) -> Rect {
        self.grid.bounds()
    }

    fn edges(&self) -> Edges {
        self.grid.edges()
    }

    fn cell_size(&self) -> Vec2 {
        self.grid.cell_size()
    }

    fn tolerance(&self) -> f64 {
        self.grid.tolerance()
    }

    fn change_log(&self) -> &ChangeLog<Cells> {
        self.grid.changes()
    }

    fn area_of(&self, cells: CellRect) -> Rect {
        self.grid.area_of(cells)
    }

    fn fits(&self, center: Vec2, body: Body) -> bool {
        self.grid.fits(center, body)
    }

    fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        self.grid.first_hit(from, to, body)
    }

    fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        self.grid.nearest_place(point, body, within)
    }

    fn each_face(&self, area: Rect, barrier: ttang::query::Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        self.grid.each_face(area, barrier, visit);
    }

    fn tile_corner(&self) -> Option<Vec2> {
        self.is_aligned.then(|| self.grid.origin())
    }
}
