use std::hash::BuildHasher;
use std::sync::Arc;

use super::legend::LegendExtra;
use super::{LevelImage, LevelPoint, Problem, ProblemKind, Problems, Properties, Scalars, Zone, read};
use crate::geometry::{Rect, Vec2};
use crate::grid::{Cell, Grid, GridError, GridLayout};

/// A well-formed level that may be unfinished. Editors open, change and save drafts; games take a [`super::Level`].
#[derive(Clone, Debug)]
pub struct LevelDraft {
    /// The name that games and exits know the level by.
    pub section: String,
    /// The background. Changing its size leaves the world and the grid as they are.
    pub image: LevelImage,
    /// The cells and their legend, stretched over the world. To change their number, use [`LevelDraft::set_cells`].
    pub grid: Grid,
    /// Where the player begins, in world units.
    pub start: Vec2,
    /// Named places.
    pub points: Vec<LevelPoint>,
    /// Named rectangles.
    pub zones: Vec<Zone>,
    /// Keys of the file that the format does not know.
    pub extra: Properties,
    pub(super) world: Vec2,
    /// The unknown keys of `world`, if the file has that key at all.
    pub(super) world_extra: Option<Properties>,
    pub(super) start_extra: Properties,
    pub(super) legend_extra: LegendExtra,
    pub(super) source: Option<Source>,
}

/// It is kept among the unknown keys, so that a file which uses the name for something else still opens.
pub(crate) const BODY_RADIUS: &str = "bodyRadius";

/// Likewise. It is an object, which holds the `jumpHeight`.
pub(crate) const SIDE_VIEW: &str = "sideView";

/// What a draft was read from.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub text: Arc<str>,
    /// Tells most edits at a glance, without reading the text again.
    pub cells_hash: u64,
}

impl LevelDraft {
    /// An open level whose world is the size of its picture, with the start in the middle.
    pub fn new(section: &str, image: LevelImage, columns: u32, rows: u32) -> Result<Self, GridError> {
        let world = image.size();
        let grid = Grid::new(columns, rows, Cell::Open, layout(world, columns, rows))?;
        Ok(Self::around(section.to_owned(), image, world, grid))
    }

    /// Reads a level file. A file that is not well-formed gives all of its problems.
    pub fn parse(text: &str) -> Result<Self, Problems> {
        let draft = read::read(text, false, Scalars::default())?;
        Ok(Self { source: Some(Source { text: text.into(), cells_hash: draft.cells_hash() }), ..draft })
    }

    /// The width and height of the world.
    pub fn world(&self) -> Vec2 {
        self.world
    }

    /// The radius of the body that the level was made for, in world units, if the file gives one.
    pub fn body_radius(&self) -> Option<f64> {
        self.extra.number(BODY_RADIUS).filter(|radius| (0.0..f64::INFINITY).contains(radius))
    }

    /// How high its player jumps, in world units, if the file says that it is seen from the side.
    pub fn jump_height(&self) -> Option<f64> {
        Properties::from_json(self.extra.json(SIDE_VIEW)?)?
            .number("jumpHeight")
            .filter(|height| (0.01..=1e5).contains(height))
    }

    /// Stretches the grid over a world of another size. The start, points and zones keep their numbers.
    pub fn set_world(&mut self, world: Vec2) -> Result<(), GridError> {
        let (columns, rows) = (self.grid.columns(), self.grid.rows());
        let (symbols, legend) = (self.grid.symbols().to_vec(), self.grid.legend().clone());
        self.grid = Grid::from_symbols(columns, rows, symbols, layout(world, columns, rows), legend)?;
        self.world = world;
        Ok(())
    }

    /// Replaces the grid by these cells, row by row, stretched over the world. The legend stays. Returns the old grid.
    pub fn set_cells(&mut self, columns: u32, rows: u32, cells: Vec<Cell>) -> Result<Grid, GridError> {
        let mut grid = Grid::from_cells(columns, rows, cells, layout(self.world, columns, rows))?;
        grid.set_legend(self.grid.legend().clone());
        Ok(std::mem::replace(&mut self.grid, grid))
    }

    /// A world point in the picture's pixels.
    pub fn world_to_image(&self, point: Vec2) -> Vec2 {
        rescaled(point, self.world, self.image.size())
    }

    /// The world point at a place in the picture.
    pub fn image_to_world(&self, pixel: Vec2) -> Vec2 {
        rescaled(pixel, self.image.size(), self.world)
    }

    /// What keeps it from being a [`super::Level`]. The cost does not depend on the number of cells.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        self.each_problem(&mut |problem| problems.push(problem));
        problems
    }

    pub(super) fn around(section: String, image: LevelImage, world: Vec2, grid: Grid) -> Self {
        Self {
            section,
            image,
            grid,
            start: world * 0.5,
            points: Vec::new(),
            zones: Vec::new(),
            extra: Properties::default(),
            world,
            world_extra: None,
            start_extra: Properties::default(),
            legend_extra: Vec::new(),
            source: None,
        }
    }

    pub(super) fn cells_hash(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self.grid.symbols())
    }

    pub(super) fn each_problem(&self, report: &mut dyn FnMut(Problem)) {
        let Vec2 { x: width, y: height } = self.world;
        let world = Rect::new(0.0, 0.0, width, height);
        let outside = |kind, path: &str, what: &str, position: Vec2, index| {
            let message = format!("{what} at ({}, {}) is outside the {width} x {height} world", position.x, position.y);
            Problem { position: Some(position), index, ..Problem::new(kind, path, message) }
        };
        if self.section.is_empty() {
            report(Problem::new(ProblemKind::NoSection, "section", "the section has no name".into()));
        }
        if !world.contains(self.start) {
            report(outside(ProblemKind::StartOutside, "start", "the start", self.start, None));
        } else if !self.grid.is_open(self.start) {
            let (Vec2 { x, y }, (column, row)) = (self.start, self.grid.cell_at(self.start));
            let message = format!("the start at ({x}, {y}) is in the wall at column {column}, row {row}");
            let problem = Problem::new(ProblemKind::StartInWall, "start", message);
            report(Problem { position: Some(self.start), cell: Some((column, row)), ..problem });
        }
        for (index, LevelPoint { name, position, .. }) in self.points.iter().enumerate() {
            if !world.contains(*position) {
                let (path, what) = (format!("points[{index}]"), format!("point \"{name}\""));
                report(outside(ProblemKind::PointOutside, &path, &what, *position, Some(index)));
            }
        }
        for (index, Zone { name, rect, .. }) in self.zones.iter().enumerate() {
            if !(rect.x <= width && rect.y <= height && rect.max().x >= 0.0 && rect.max().y >= 0.0) {
                let (path, what) = (format!("zones[{index}]"), format!("zone \"{name}\""));
                report(outside(ProblemKind::ZoneOutside, &path, &what, rect.min(), Some(index)));
            }
        }
    }
}

pub(super) fn layout(world: Vec2, columns: u32, rows: u32) -> GridLayout {
    GridLayout::new(world.x / f64::from(columns), world.y / f64::from(rows))
}

fn rescaled(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    Vec2::new(point.x * to.x / from.x, point.y * to.y / from.y)
}
