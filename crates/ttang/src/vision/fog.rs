//! Fog of war: a bit a cell for what is seen now, and one for what has ever been seen.

use std::ops::Range;

use super::{FieldOfView, FogStyle, Viewer, visibility_polygon};
use crate::geometry::{CellRect, ChangeLog, NumberError, Pixels, Rect, Scan, Shape, Vec2, bits};
use crate::grid::{Grid, GridError, GridLayout};
use crate::history::{BytesError, Kind, Reader, Writer};
use crate::query::Ground;

const SAVE: Kind = Kind { magic: b"ttangFG", name: "a saved fog", newest: 1 };

/// What some viewers see and have seen. It is a [`Source`](crate::render::Source), to draw over the world.
///
/// ```
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::vision::{Fog, Viewer, Visibility};
///
/// let grid = Grid::from_rows(&["..#.."], GridLayout::square(32.0))?;
/// let mut fog = Fog::new(grid.bounds(), grid.cell_size())?;
/// fog.update(&grid, &[Viewer::new((16.0, 16.0), 200.0)])?;
/// assert_eq!(fog.at((48.0, 16.0)), Visibility::Seen);
///
/// fog.update(&grid, &[Viewer::new((144.0, 16.0), 200.0)])?;
/// assert_eq!(fog.at((48.0, 16.0)), Visibility::Explored);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fog {
    pub(super) layout: GridLayout,
    pub(super) cells: CellRect,
    pub(super) style: FogStyle,
    pub(super) art_changes: ChangeLog<Pixels>,
    /// The words in a row of each plane.
    stride: usize,
    seen: Vec<u64>,
    explored: Vec<u64>,
    /// What is being seen in this update. It is empty between updates.
    next: Vec<u64>,
    /// Regions that cover all that is seen.
    views: Vec<CellRect>,
    field: FieldOfView,
}

/// What is known of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Visibility {
    /// It has never been seen.
    Hidden,
    /// It has been seen, but is not now.
    Explored,
    /// A viewer sees it.
    Seen,
}

/// Why a fog could not be made or restored. It is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum FogError {
    #[error("the fog's cells are out of range, so give it another cell size: {0}")]
    Cells(#[from] GridError),
    #[error("the saved fog has {columns} x {rows} cells, and this one has not")]
    OtherFog { columns: u32, rows: u32 },
    #[error(transparent)]
    Bytes(#[from] BytesError),
}

impl Fog {
    /// Fog over a part of the world, all of it hidden. It has the limits of a [`Grid`].
    ///
    /// # Errors
    /// If there could be no grid of such cells there.
    pub fn new(bounds: Rect, cell_size: Vec2) -> Result<Self, FogError> {
        let layout = GridLayout { cell_size, origin: bounds.min() };
        let [columns, rows] =
            [bounds.width / cell_size.x, bounds.height / cell_size.y].map(|cells| (cells - 1e-6).ceil() as u32);
        Grid::check_layout(columns, rows, layout)?;
        let stride = columns.div_ceil(64) as usize;
        let [seen, explored, next] = [(); 3].map(|()| vec![0; stride * rows as usize]);
        let (style, art_changes, views, field) = Default::default();
        let cells = CellRect::sized(0, 0, columns, rows);
        Ok(Self { layout, cells, style, art_changes, stride, seen, explored, next, views, field })
    }

    /// What is known of the cell that holds a point. Outside the fog is hidden.
    pub fn at(&self, point: impl Into<Vec2>) -> Visibility {
        let (column, row) = self.cell_at(point.into());
        self.cell(column, row)
    }

    /// Sees what these viewers see, and no more. What is no longer seen stays explored.
    ///
    /// On a grid with the fog's own cells, a viewer without a cone sees its [`FieldOfView`]. Any other sees the cells
    /// whose centres are in its [`visibility_polygon`], and those of the walls that bound it.
    ///
    /// # Errors
    /// If a viewer's numbers are out of range. Nothing is changed.
    pub fn update(&mut self, ground: &dyn Ground, viewers: &[Viewer]) -> Result<(), NumberError> {
        viewers.iter().try_for_each(Viewer::check)?;
        let cell = self.layout.cell_size;
        let grid = ground.as_any().and_then(|any| any.downcast_ref::<Grid>());
        let grid = grid.filter(|grid| grid.layout() == self.layout && cell.x == cell.y);
        let before = std::mem::take(&mut self.views);
        for viewer in viewers {
            let region = match grid.filter(|_| viewer.cone.is_none()) {
                Some(grid) => self.see_cells(grid, viewer)?,
                None => self.see_polygon(visibility_polygon(ground, viewer)?, viewer),
            };
            self.views.push(region.intersection(self.cells));
        }
        for region in before.into_iter().chain(self.views.clone()) {
            self.take_next(region);
        }
        for (_, words) in self.views.clone().into_iter().flat_map(|region| words_of(region, self.stride)) {
            self.next[words].fill(0);
        }
        Ok(())
    }

    /// Marks a part of the world as explored, as a found map would, or as hidden again.
    pub fn set_explored(&mut self, area: Rect, explored: bool) {
        let (min, max) = (self.layout.world_to_cell(area.min()), self.layout.world_to_cell(area.max()));
        let region =
            CellRect::new(min.x.floor() as i32, min.y.floor() as i32, max.x.ceil() as i32, max.y.ceil() as i32);
        let region = region.intersection(self.cells);
        for (_, words) in words_of(region, self.stride) {
            for index in words {
                let left = 64 * (index % self.stride) as i32;
                let wanted = bits::run(region.x0 - left, region.x1 - left);
                self.explored[index] = if explored {
                    self.explored[index] | wanted
                } else {
                    self.explored[index] & !wanted | self.seen[index]
                };
            }
        }
        self.stamp(region);
    }

    /// What is seen and explored, for [`restore`](Self::restore): the size, and then the lengths of alternate runs of
    /// clear and set cells in each plane.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn save(&self) -> Result<Vec<u8>, FogError> {
        let mut writer = Writer::new(&SAVE, 1);
        writer.numbers(&[self.cells.width(), self.cells.height()]);
        for plane in [&self.seen, &self.explored] {
            let (mut last, mut carry) = (0, 0);
            for (index, &word) in (0u32..).zip(plane) {
                for change in bits::ones(word ^ (word << 1 | carry)).map(|bit| 64 * index + bit as u32) {
                    writer.numbers(&[change - std::mem::replace(&mut last, change)]);
                }
                carry = word >> 63;
            }
            writer.numbers(&[64 * plane.len() as u32 - last]);
        }
        Ok(writer.finish()?)
    }

    /// Goes back to what a fog of this size saved.
    ///
    /// # Errors
    /// If the bytes are damaged, or are of another fog.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), FogError> {
        let mut reader = Reader::open(bytes, &SAVE)?;
        let (columns, rows) = (reader.number()?, reader.number()?);
        if self.cells != CellRect::sized(0, 0, columns, rows) {
            return Err(FogError::OtherFog { columns, rows });
        }
        let mut planes = [(); 2].map(|()| vec![0; self.seen.len()]);
        for plane in &mut planes {
            let (mut at, mut is_set, total) = (0u32, false, 64 * plane.len() as u32);
            while at < total {
                let end = at.checked_add(reader.number()?).filter(|&end| end <= total).ok_or(BytesError::Damaged)?;
                if is_set {
                    set_run(plane, at as i32..end as i32);
                }
                (at, is_set) = (end, !is_set);
            }
        }
        if !reader.is_done() {
            return Err(BytesError::Damaged.into());
        }
        [self.seen, self.explored] = planes;
        self.views = vec![self.cells];
        self.stamp(self.cells);
        Ok(())
    }

    #[inline]
    pub(super) fn cell(&self, column: i32, row: i32) -> Visibility {
        let has = |plane: &[u64]| plane[row as usize * self.stride + column as usize / 64] >> (column % 64) & 1 != 0;
        match () {
            () if !self.cells.contains(column, row) => Visibility::Hidden,
            () if has(&self.seen) => Visibility::Seen,
            () if has(&self.explored) => Visibility::Explored,
            () => Visibility::Hidden,
        }
    }

    fn cell_at(&self, point: Vec2) -> (i32, i32) {
        let place = self.layout.world_to_cell(point);
        if place.is_finite() { (place.x.floor() as i32, place.y.floor() as i32) } else { (-1, -1) }
    }

    fn see_cells(&mut self, grid: &Grid, viewer: &Viewer) -> Result<CellRect, NumberError> {
        let (mut field, (column, row)) = (std::mem::take(&mut self.field), grid.cell_at(viewer.position));
        field.look(grid, column, row, viewer.range / self.layout.cell_size.x)?;
        field.runs().for_each(|(columns, row)| self.see(columns, row));
        self.field = field;
        Ok(self.field.bits().0)
    }

    fn see_polygon(&mut self, mut corners: Vec<Vec2>, viewer: &Viewer) -> CellRect {
        let Some(&last) = corners.last() else { return CellRect::EMPTY };
        // A wall's own cell lies just beyond the polygon.
        let step = 0.5 * self.layout.cell_size.x.min(self.layout.cell_size.y);
        let size = self.layout.cell_size * f64::from(self.cells.x1.max(self.cells.y1));
        for (&from, &to) in [&last].into_iter().chain(&corners).zip(&corners) {
            let outward = -(to - from).perp().normalized().unwrap_or_default();
            let faces_viewer = outward.dot(from - viewer.position) > 1e-3 * step;
            let count = (from.distance(to).min(2.0 * size.length()) / step).ceil();
            for index in (0..count as u32).filter(|_| faces_viewer) {
                let point = from + (to - from) * ((f64::from(index) + 0.5) / count);
                if point.distance(viewer.position) < 0.999 * viewer.range {
                    let (column, row) = self.cell_at(point + outward * (0.01 * step));
                    self.see(column..column.saturating_add(1), row);
                }
            }
        }
        let (column, row) = self.cell_at(viewer.position);
        self.see(column..column.saturating_add(1), row);

        corners.iter_mut().for_each(|corner| *corner = self.layout.world_to_cell(*corner));
        let shape = Shape::Polygon(&corners);
        let (region, mut scan) = (shape.cell_bounds(2.0).intersection(self.cells), Scan::new(shape));
        scan.enter_band(region.y0, region.y1);
        for row in region.y0..region.y1 {
            scan.runs(row, &mut |start, end| self.see(start..end, row));
        }
        region
    }

    fn see(&mut self, columns: Range<i32>, row: i32) {
        if (0..self.cells.y1).contains(&row) {
            set_run(&mut self.next[row as usize * self.stride..], columns.start.max(0)..columns.end.min(self.cells.x1));
        }
    }

    /// Makes what is being seen in a region the present.
    fn take_next(&mut self, region: CellRect) {
        let mut changed = CellRect::EMPTY;
        for (row, words) in words_of(region, self.stride) {
            for index in words {
                let (word, left) = (self.next[index], 64 * (index % self.stride) as i32);
                let flipped = std::mem::replace(&mut self.seen[index], word) ^ word;
                self.explored[index] |= word;
                let (first, end) = (flipped.trailing_zeros() as i32, 64 - flipped.leading_zeros() as i32);
                changed = changed.union(CellRect::new(left + first, row, left + end, row + 1));
            }
        }
        self.stamp(changed);
    }
}

/// For each row of a region, the words of a plane that hold it.
fn words_of(region: CellRect, stride: usize) -> impl Iterator<Item = (i32, Range<usize>)> {
    let (first, end) = (region.x0 as usize / 64, (region.x1 as usize).div_ceil(64));
    (region.y0..region.y1).map(move |row| (row, row as usize * stride + first..row as usize * stride + end))
}

fn set_run(words: &mut [u64], run: Range<i32>) {
    for index in run.start / 64..(run.end + 63) / 64 {
        words[index as usize] |= bits::run(run.start - 64 * index, run.end - 64 * index);
    }
}
