use super::{EditError, Survey, kind_mark};
use crate::geometry::{CellRect, Cursor, Dirty, PixelRect, Vec2};
use crate::grid::stencil::Quarters;
use crate::grid::{Cell, CellKind, Grid};
use crate::nav::Reach;
use crate::pixels::{Image, Rgba};

const WALL: [u8; 3] = [232, 58, 92];
const OUTLINE: Rgba = Rgba([255, 64, 104, 255]);
const CUT_OFF: Rgba = Rgba([58, 104, 255, 130]);
const NO_ROOM: Rgba = Rgba([255, 190, 40, 100]);
const CLEAR: Rgba = Rgba([0; 4]);
const GRID_LINE: Rgba = Rgba([128, 128, 128, 255]);

/// Cells smaller than this many times the outline and a grid line get no lines, which would drown them.
const ROOM_FOR_LINES: i32 = 3;

/// The longest side of a view, in pixels.
const MAX_SIDE: u32 = 8192;

/// What an [`Overlay`] shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OverlayView {
    /// The world point at the top left corner.
    pub origin: Vec2,
    /// Pixels a world unit.
    pub scale: f64,
    /// The width in pixels, up to 8192.
    pub width: u32,
    /// The height in pixels, up to 8192.
    pub height: u32,
    /// The width of the walls' outline, in pixels.
    pub line_width: u8,
    /// The opacity of the walls' tint, out of 255.
    pub wall_opacity: u8,
    /// Whether to draw the lines between cells.
    pub grid_lines: bool,
    /// Whether to shade floor that is cut off, in blue, or too tight for the body, in amber.
    pub reach: bool,
}

/// Paints walls and reach for a screen. While the view stays the same, it repaints only what changed.
#[derive(Default)]
pub struct Overlay {
    view: Option<OverlayView>,
    cursor: Cursor,
    patch: Image,
}

/// A column or row of cells, and the pixels `from..to` that show it.
#[derive(Clone, Copy)]
struct Band {
    cell: i32,
    from: i32,
    to: i32,
}

impl Overlay {
    /// The part of the view that differs from the last call, with its pixels; `None` if nothing does. The survey must
    /// be up to date with the grid.
    pub fn repaint(
        &mut self,
        grid: &Grid,
        survey: &Survey,
        view: OverlayView,
    ) -> Result<Option<(PixelRect, &Image)>, EditError> {
        let sound = view.origin.is_finite() && view.scale > 0.0 && view.scale.is_finite();
        if !sound || view.width.max(view.height) > MAX_SIDE {
            return Err(EditError::View { width: view.width, height: view.height, scale: view.scale });
        }
        // Far enough off screen that nothing is lost, and near enough that sums do not overflow.
        let pixel = |world: f64| (world * view.scale).round().clamp(-5e8, 5e8) as i32;
        let left = |column: i32| pixel(f64::from(column) * grid.cell_size().x - view.origin.x);
        let top = |row: i32| pixel(f64::from(row) * grid.cell_size().y - view.origin.y);
        let mut area = PixelRect::sized(0, 0, view.width, view.height);
        let mut cells = grid.region();
        if let (Dirty::Regions(regions), true) = (survey.changes().since(&mut self.cursor), self.view == Some(view)) {
            let changed = regions.fold(CellRect::EMPTY, CellRect::union);
            if changed.is_empty() {
                return Ok(None);
            }
            // A wall's outline depends on its neighbours.
            cells = cells.intersection(changed.grown(1));
            area = area.intersection(PixelRect::new(left(cells.x0), top(cells.y0), left(cells.x1), top(cells.y1)));
        }
        self.view = Some(view);
        if area.is_empty() {
            return Ok(None);
        }
        // The old patch goes first, so that two screens are never held at once.
        self.patch = Image::default();
        self.patch = Image::new(area.width(), area.height());
        let smaller_side = grid.cell_size().x.min(grid.cell_size().y) * view.scale;
        let lines = smaller_side >= f64::from(ROOM_FOR_LINES * (i32::from(view.line_width) + 1));
        let mut painter = Painter { grid, survey, view, lines, area, patch: &mut self.patch };
        let columns = bands(cells.x0..cells.x1, left, area.x0..area.x1);
        for row in bands(cells.y0..cells.y1, top, area.y0..area.y1) {
            columns.iter().for_each(|&column| painter.cell(column, row));
        }
        Ok(Some((area, &self.patch)))
    }
}

/// The columns or rows that show in at least one of the pixels.
fn bands(cells: std::ops::Range<i32>, edge: impl Fn(i32) -> i32, pixels: std::ops::Range<i32>) -> Vec<Band> {
    let bands = cells.map(|cell| Band { cell, from: edge(cell), to: edge(cell + 1) });
    bands.filter(|band| band.from.max(pixels.start) < band.to.min(pixels.end)).collect()
}

struct Painter<'a> {
    grid: &'a Grid,
    survey: &'a Survey,
    view: OverlayView,
    lines: bool,
    area: PixelRect,
    patch: &'a mut Image,
}

impl Painter<'_> {
    fn cell(&mut self, column: Band, row: Band) {
        let place = PixelRect::new(column.from, row.from, column.to, row.to);
        let open = self.open(column.cell, row.cell).unwrap_or(Quarters::NONE);
        let wall = Rgba([WALL[0], WALL[1], WALL[2], self.view.wall_opacity]);
        let floor = match self.survey.reach(column.cell, row.cell) {
            Reach::CutOff if self.view.reach => CUT_OFF,
            Reach::NoRoom if self.view.reach => NO_ROOM,
            _ => CLEAR,
        };
        match open {
            Quarters::ALL if floor == CLEAR => {}
            Quarters::ALL => self.fill(place, floor),
            Quarters::NONE => self.fill(place, wall),
            half => self.half(place, half, floor, wall),
        }
        if Cell::from_symbol(self.grid.symbol(column.cell, row.cell)).is_none() {
            self.mark(place, &self.grid.kind(column.cell, row.cell));
        }
        if !self.lines {
            return;
        }
        if self.view.grid_lines {
            for side in [Quarters::NORTH, Quarters::WEST] {
                self.fill(
                    edge(place, side, 1),
                    if open.has(side) { over(floor, GRID_LINE, 0.4) } else { over(wall, GRID_LINE, 0.2) },
                );
            }
        }
        for (side, dx, dy) in Quarters::SIDES {
            if !open.has(side)
                && self.open(column.cell + dx, row.cell + dy).is_some_and(|next| next.has(side.opposite()))
            {
                self.fill(edge(place, side, self.view.line_width.into()), OUTLINE);
            }
        }
    }

    fn open(&self, column: i32, row: i32) -> Option<Quarters> {
        self.grid.region().contains(column, row).then(|| Quarters::open(self.grid.get(column, row)))
    }

    fn fill(&mut self, place: PixelRect, colour: Rgba) {
        let place = place.intersection(self.area);
        for y in place.y0..place.y1 {
            let row = self.patch.row_mut((y - self.area.y0) as u32);
            row[(place.x0 - self.area.x0) as usize..(place.x1 - self.area.x0) as usize].fill(colour);
        }
    }

    fn mark(&mut self, place: PixelRect, kind: &CellKind) {
        let share = |pixel: i32, first: i32, count: u32| (f64::from(pixel - first) + 0.5) / f64::from(count);
        for (x, y) in place.intersection(self.area).positions() {
            let at = Vec2::new(share(x, place.x0, place.width()), share(y, place.y0, place.height()));
            if let Some(mark) = kind_mark(kind, at) {
                let pixel = &mut self.patch.row_mut((y - self.area.y0) as u32)[(x - self.area.x0) as usize];
                *pixel = over(*pixel, mark, f64::from(mark.0[3]) / 255.0);
            }
        }
    }

    fn half(&mut self, place: PixelRect, open: Quarters, floor: Rgba, wall: Rgba) {
        let (width, height) = (f64::from(place.width()), f64::from(place.height()));
        let centre = Vec2::new(f64::from(place.x0) + width / 2.0, f64::from(place.y0) + height / 2.0);
        let (toward_x, toward_y) = open.corner();
        let outward = Vec2::new(f64::from(toward_x) * height, f64::from(toward_y) * width);
        let outward = outward / outward.length();
        let line = if self.lines { f64::from(self.view.line_width) } else { 0.0 };
        for (x, y) in place.intersection(self.area).positions() {
            let distance = (Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) - centre).dot(outward);
            let on_line = (line / 2.0 + 0.5 - (distance + line / 2.0).abs()).min(line);
            let under = if distance > -line / 2.0 { floor } else { wall };
            self.patch.row_mut((y - self.area.y0) as u32)[(x - self.area.x0) as usize] = over(under, OUTLINE, on_line);
        }
    }
}

/// The strip inside one side of a rectangle.
fn edge(place: PixelRect, side: Quarters, width: i32) -> PixelRect {
    let PixelRect { x0, y0, x1, y1, .. } = place;
    match side {
        Quarters::NORTH => PixelRect::new(x0, y0, x1, y0 + width),
        Quarters::SOUTH => PixelRect::new(x0, y1 - width, x1, y1),
        Quarters::WEST => PixelRect::new(x0, y0, x0 + width, y1),
        _ => PixelRect::new(x1 - width, y0, x1, y1),
    }
}

/// An opaque line laid over a colour, covering `share` of the pixel.
fn over(under: Rgba, line: Rgba, share: f64) -> Rgba {
    if share <= 0.0 {
        return under;
    }
    let share = share.min(1.0);
    let alpha = share + f64::from(under.0[3]) / 255.0 * (1.0 - share);
    let mix = |part: usize| (f64::from(line.0[part]) * share + f64::from(under.0[part]) * (alpha - share)) / alpha;
    Rgba([mix(0) as u8, mix(1) as u8, mix(2) as u8, (alpha * 255.0) as u8])
}
