//! A ground's own cells as a graph. A node is a cell's axial coordinates, counted from the board's corner.

use crate::geometry::bits::run;
use crate::geometry::compass::STEPS;
use crate::geometry::scalar::lesser;
use crate::geometry::{CellRect, Tiling};
use crate::grid::{Cell, Grid, Side};
use crate::nav::clearance::{Node, SIDE, wall_window};
use crate::nav::space::{Bookmark, Space};
use crate::nav::weighted::{Graph, Palette, Prices, Steps, Words};
use crate::query::{Body, Ground};

use super::{CellRules, Place};

/// The most cells along a side of a board, on any ground but a grid. On a larger map it is laid round the start.
const MOST_SIDE: i32 = 4096;
/// Such a board begins at a multiple of this, so that queries near each other share one.
const PITCH: i32 = 512;
/// Every cell this many steps from the start is on the board.
pub(crate) const REACH: i32 = MOST_SIDE / 2 - PITCH;
/// On tile shapes, a step is for a circle of this share of the shortest step, so that it does not graze a wall.
const RADIUS: f64 = 1.0 / 16.0;

/// What is known of one ground's cells, for one way of stepping between them.
#[derive(Debug)]
pub(in crate::nav) struct Board {
    pub shape: Shape,
    pub prices: Prices,
    bookmark: Bookmark,
}

/// Which cells and steps a board has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct Shape {
    tiling: Tiling,
    /// The ground's cells, by column and row.
    cells: CellRect,
    /// The board's, in axial coordinates.
    area: CellRect,
    /// The length of each of the [`STEPS`], or zero if it is never taken.
    lengths: [f64; 8],
}

/// A board's shape with the ground that fills it.
pub(super) struct Cells<'a> {
    pub shape: Shape,
    pub space: &'a Space<'a>,
    /// The ground, if it is a grid.
    grid: Option<&'a Grid>,
}

impl Board {
    pub fn new(space: &Space, shape: Shape) -> Self {
        let (area, mut bookmark) = (shape.area, Bookmark::default());
        space.edits(&mut bookmark);
        let extent = CellRect::sized(0, 0, area.width(), area.height()).blocks(SIDE, SIDE);
        Self { shape, prices: Prices::new(extent, shape.lengths, space.ground.cost_range()), bookmark }
    }

    /// Drops what the edits since the last call may have changed.
    pub fn catch_up(&mut self, space: &Space) {
        let edits = space.edits(&mut self.bookmark).filter(|_| self.prices.suits(space.ground.cost_range()));
        let Some(edits) = edits else { return *self = Self::new(space, self.shape) };
        let Shape { tiling, area, .. } = self.shape;
        for cells in edits {
            let nodes = tiling.axial_cover(space.ground.area_of(cells)).grown(2).intersection(area);
            self.prices.forget(nodes.translated(-area.x0, -area.y0).blocks(SIDE, SIDE));
        }
    }
}

impl Shape {
    /// It depends on nothing else, so no answer depends on earlier ones.
    pub fn new(space: &Space, rules: &CellRules, start: Place) -> Self {
        let (tiling, cells) = space.ground.own_cells();
        let mut area = tiling.axial_region(cells);
        if grid_of(space).is_none() {
            let (a, b) = tiling.axial(start);
            let cut = |first: i32, end: i32, middle: i32| {
                let from = (middle.clamp(first, end) - MOST_SIDE / 2).div_euclid(PITCH) * PITCH;
                if end - first <= MOST_SIDE { (first, end) } else { (from.max(first), (from + MOST_SIDE).min(end)) }
            };
            let ((x0, x1), (y0, y1)) = (cut(area.x0, area.x1.max(area.x0), a), cut(area.y0, area.y1.max(area.y0), b));
            area = CellRect::new(x0, y0, x1, y1);
        }
        let lengths = std::array::from_fn(|step| {
            let is_side = step % 2 == 0 || tiling.is_hexagonal() && step % 4 == 3;
            match (is_side, rules.in_steps) {
                (false, _) if !rules.diagonal || tiling.is_hexagonal() => 0.0,
                (_, false) => tiling.offset(STEPS[step].0, STEPS[step].1).length(),
                (true, true) => 1.0,
                (false, true) => std::f64::consts::SQRT_2,
            }
        });
        Self { tiling, cells, area, lengths }
    }

    /// Whether a cell is one of the ground's, on the board or not.
    pub fn has(&self, (column, row): Place) -> bool {
        self.cells.contains(column, row)
    }

    /// A cell's node, if it is on the board.
    pub fn node(&self, cell: Place) -> Option<Node> {
        let (a, b) = self.tiling.axial(cell);
        (self.has(cell) && self.area.contains(a, b)).then(|| Node::at(a - self.area.x0, b - self.area.y0))
    }

    /// The column and row of a node.
    #[inline]
    pub fn cell(&self, (x, y): (i32, i32)) -> Place {
        self.tiling.numbered((x + self.area.x0, y + self.area.y0))
    }

    /// The cells that are a step from one, whatever lies between.
    pub fn neighbours(&self, cell: Place) -> impl Iterator<Item = Place> {
        let ((a, b), steps) = (self.tiling.axial(cell), STEPS.into_iter().zip(self.lengths));
        let steps = steps.filter(|&(_, length)| length > 0.0);
        steps.map(move |((da, db), _)| self.tiling.numbered((a.wrapping_add(da), b.wrapping_add(db))))
    }

    /// The length of the step between two neighbours.
    pub fn length(&self, from: Node, to: Node) -> f64 {
        let (dx, dy) = (to.xy().0 - from.xy().0, to.xy().1 - from.xy().1);
        self.lengths[if dy == 0 { 0 } else { (2 - dx * dy) as usize }]
    }

    /// Whether a straight line of steps does not keep to a line of columns and rows.
    pub fn zigzags(&self) -> bool {
        self.tiling.numbered((1, 1)) != (1, 1)
    }
}

impl<'a> Cells<'a> {
    pub fn new(shape: Shape, space: &'a Space<'a>) -> Self {
        Self { shape, space, grid: grid_of(space) }
    }

    /// Whether a way may be in a cell.
    pub fn is_open(&self, (column, row): Place) -> bool {
        match self.grid {
            Some(grid) => grid.get(column, row) == Cell::Open,
            None => {
                self.shape.has((column, row)) && self.space.fits(self.shape.tiling.center(column, row), self.body())
            }
        }
    }

    /// What a unit of length costs in a cell.
    pub fn cost(&self, (column, row): Place) -> f64 {
        let (least, most) = self.space.ground.cost_range();
        match self.grid {
            _ if least == most => least,
            Some(grid) => grid.kind(column, row).cost,
            None => self.space.ground.cost_at(self.shape.tiling.center(column, row)),
        }
    }

    fn body(&self) -> Body {
        let [across, down] = [(1, 0), (0, 1)].map(|(a, b)| self.shape.tiling.offset(a, b).length_squared());
        Body::Circle(RADIUS * lesser(across, down).sqrt())
    }

    /// The straight steps between a grid's open cells, but for those across a one-way side. `corner` is the node of bit 0.
    fn grid_steps(grid: &Grid, (left, top): (i32, i32)) -> Steps {
        let (mut open, columns) = ([0; 66], grid.region().x1);
        let window = |x: i32, y: i32| if x < columns { !wall_window(grid, x, y) & run(0, columns - x) } else { 0 };
        for (row, y) in open.iter_mut().zip(top..).filter(|&(_, y)| (0..grid.region().y1).contains(&y)) {
            let ends = u128::from(grid.get(left, y) == Cell::Open) | u128::from(window(left + 65, y) & 1) << 65;
            *row = ends | u128::from(window(left + 1, y)) << 1;
        }
        let mut steps = Steps::between(&open);
        if grid.has_one_way() {
            for (x, y) in CellRect::sized(0, 0, 66, 66).positions() {
                match grid.kind(left + x, top + y).one_way {
                    Some(Side::Top) if y > 0 => steps.down[y as usize - 1] &= !(1 << x),
                    Some(Side::Bottom) => steps.down[y as usize] &= !(1 << x),
                    Some(Side::Left) => steps.across[y as usize] &= !(1 << x >> 1),
                    Some(Side::Right) => steps.across[y as usize] &= !(1 << x),
                    _ => {}
                }
            }
        }
        steps
    }

    /// Keeps those of some steps that a small body can take between two centres, each given from the step's own node.
    fn keep_swept(&self, rows: &mut [u128; 66], (left, top): (i32, i32), ends: [(i32, i32); 2]) {
        let body = self.body();
        for (row, y) in rows.iter_mut().zip(top..).filter(|(row, _)| **row != 0) {
            for x in 0..66 {
                let center = |(dx, dy): (i32, i32)| {
                    let (column, row) = self.shape.cell((left + x + dx, y + dy));
                    self.shape.tiling.center(column, row)
                };
                if *row >> x & 1 != 0 && !self.space.can_sweep(center(ends[0]), center(ends[1]), body) {
                    *row &= !(1 << x);
                }
            }
        }
    }

    /// Every step on any other ground.
    fn swept_steps(&self, corner: (i32, i32)) -> Steps {
        let (mut open, Shape { area, tiling, lengths, .. }) = ([0; 66], self.shape);
        let nodes = CellRect::sized(0, 0, area.width(), area.height());
        for (x, y) in CellRect::sized(corner.0, corner.1, 66, 66).intersection(nodes).positions() {
            open[(y - corner.1) as usize] |= u128::from(self.is_open(self.shape.cell((x, y)))) << (x - corner.0);
        }
        let mut steps = Steps::between(&open);
        self.keep_swept(&mut steps.across, corner, [(0, 0), (1, 0)]);
        self.keep_swept(&mut steps.down, corner, [(0, 0), (0, 1)]);
        if tiling.is_hexagonal() {
            (0..65).for_each(|y| steps.rising[y] = open[y] >> 1 & open[y + 1]);
        } else if lengths[1] > 0.0 {
            steps.add_diagonals();
        }
        self.keep_swept(&mut steps.falling, corner, [(0, 0), (1, 1)]);
        self.keep_swept(&mut steps.rising, corner, [(1, 0), (0, 1)]);
        steps
    }
}

impl Graph for Cells<'_> {
    fn fill(&mut self, (column, row): (i32, i32), palette: &mut Palette, words: &mut Words) -> u64 {
        let (left, top) = (column * SIDE, row * SIDE);
        let Some(grid) = self.grid else {
            self.swept_steps((left - 1, top - 1)).write(words);
            for (nth, word) in (0..).zip(words).filter(|(_, word)| **word != 0) {
                *word |= palette.class(&[self.cost(self.shape.cell((left + nth % 64, top + nth / 64))); 8]);
            }
            return 0;
        };
        let (mut steps, mut classes) = (Self::grid_steps(grid, (left - 1, top - 1)), [0; 256]);
        if self.shape.lengths[1] > 0.0 {
            steps.add_diagonals();
        }
        steps.write(words);
        classes.fill(palette.class(&[1.0; 8]));
        for &(symbol, kind) in grid.legend().entries() {
            classes[symbol as usize % 256] = palette.class(&[kind.cost; 8]);
        }
        let rows = grid.symbols().chunks(grid.columns() as usize).skip(top as usize);
        for (words, symbols) in words.chunks_exact_mut(64).zip(rows) {
            let symbols = &symbols[left as usize..];
            words.iter_mut().zip(symbols).for_each(|(word, &symbol)| *word |= classes[usize::from(symbol)]);
        }
        0
    }
}

/// Unlike `space.grid`, also one with one-way sides.
fn grid_of<'a>(space: &Space<'a>) -> Option<&'a Grid> {
    space.ground.as_any()?.downcast_ref()
}
