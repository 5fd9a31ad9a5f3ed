//! Each kind of ground beside a grid with the same walls, on which the oracles work.

use ttang::geometry::{CellRect, Cells, ChangeLog, Rect, Shape, Vec2};
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::nav::Path;
use ttang::query::{Body, Edges, Ground, Hit};
use ttang::terrain::{Fill, Terrain};

use crate::scenes::{Dice, shorter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Terrain,
    /// A ground of a game's own, which has only the kernels.
    Custom,
    Grid,
}

pub const SAMPLED: [Kind; 2] = [Kind::Terrain, Kind::Custom];
pub const ALL: [Kind; 3] = [Kind::Terrain, Kind::Custom, Kind::Grid];

pub struct Scene {
    pub kind: Kind,
    pub twin: Grid,
    terrain: Option<Terrain>,
}

impl Scene {
    /// A terrain's twin has whole cells of 1 × 1.
    pub fn new(kind: Kind, twin: Grid) -> Self {
        let terrain = (kind == Kind::Terrain).then(|| {
            let cells: Vec<_> = twin.cells().iter().map(|&cell| u8::from(cell != Cell::Open)).collect();
            let mut terrain = Terrain::from_mask(twin.columns(), twin.rows(), &cells).unwrap();
            terrain.set_edges(twin.edges());
            terrain
        });
        Self { kind, twin, terrain }
    }

    /// Walls and tunnels about as wide as a body, over a square `radii` wide, and that body's radius.
    pub fn random(kind: Kind, dice: &mut Dice, radii: f64) -> (Self, f64) {
        if kind != Kind::Terrain {
            let cells = dice.between(0.1, 0.9);
            let (side, walls) = ((radii * cells) as i32 + 4, dice.between(0.03, 0.12) / cells);
            let grid = dice.grid(side, side, walls.min(0.4));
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
        let Some(terrain) = &mut self.terrain else { return dice.edit(&mut self.twin, 0.3) };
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

/// A grid that does not let the planner see its cells.
pub struct Custom<'a> {
    pub grid: &'a Grid,
    /// Whether it says where its tiles lie.
    pub is_aligned: bool,
}

impl Ground for Custom<'_> {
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
