use super::brush::Trail;
use super::history::{Change, History, Sheet, Splice};
use super::{Brush, EditError, MaskRule, Wand, fill, mask, stretch};
use crate::geometry::{CellRect, Vec2};
use crate::grid::stencil::Stencil;
use crate::grid::{Cell, Grid};
use crate::level::{BODY_RADIUS, LevelDraft, LevelImage, LevelPoint, Zone};
use crate::pixels::Image;

/// How far from the grid's corner a tool may be, in cells. It keeps sums of cell numbers within 32 bits.
const FARTHEST: f64 = 1e8;

/// A level draft with the tools that change it.
///
/// Each edit is one undo step, except that all edits between [`Editor::begin_stroke`] and [`Editor::end_stroke`] make
/// one together. An edit that changes nothing makes no step.
///
/// ```
/// use ttang::editing::{Brush, Editor};
/// use ttang::geometry::Vec2;
/// use ttang::level::{LevelDraft, LevelImage};
///
/// let mut editor = Editor::new(LevelDraft::new("hall", LevelImage::new(None, 40, 10), 4, 1)?);
/// editor.begin_stroke();
/// editor.brush(Vec2::new(5.0, 5.0), Brush::default())?;
/// editor.brush(Vec2::new(25.0, 5.0), Brush::default())?;
/// editor.end_stroke();
/// assert_eq!(editor.draft().grid.row_text(0), "###.");
/// assert!(editor.undo() && !editor.can_undo());
/// # Ok::<(), ttang::editing::EditError>(())
/// ```
pub struct Editor {
    draft: LevelDraft,
    history: History,
    in_stroke: bool,
    trail: Option<Trail>,
}

type Edited<T = ()> = Result<T, EditError>;

impl Editor {
    /// Starts editing, with nothing to undo.
    pub fn new(draft: LevelDraft) -> Self {
        Self { draft, history: History::default(), in_stroke: false, trail: None }
    }

    /// The level as it is now.
    pub fn draft(&self) -> &LevelDraft {
        &self.draft
    }

    /// Ends the editing.
    pub fn into_draft(self) -> LevelDraft {
        self.draft
    }

    /// Paints at a point. Within a stroke it sweeps there from the last point, so a fast pointer leaves no gap.
    pub fn brush(&mut self, to: Vec2, brush: Brush) -> Edited {
        let (to, fresh) = (self.in_cells(to)?, Trail::new(brush)?);
        let mut trail = self.trail.take().filter(|trail| trail.brush == brush).unwrap_or(fresh);
        self.paint(|sheet| trail.extend(to, sheet));
        self.trail = self.in_stroke.then_some(trail);
        Ok(())
    }

    /// Sweeps the brush from the cell at one point to the cell at another.
    pub fn line(&mut self, from: Vec2, to: Vec2, brush: Brush) -> Edited {
        let (ends, mut trail) = ([self.in_cells(from)?, self.in_cells(to)?], Trail::new(brush)?);
        self.paint(|sheet| ends.into_iter().for_each(|end| trail.extend(end, sheet)));
        Ok(())
    }

    /// Paints the cells at two opposite corners, and all between them.
    pub fn rectangle(&mut self, corner: Vec2, opposite: Vec2, cell: Cell) -> Edited {
        let around = |at: Vec2| CellRect::sized(at.x.floor() as i32, at.y.floor() as i32, 1, 1);
        let region = around(self.in_cells(corner)?).union(around(self.in_cells(opposite)?));
        self.paint(|sheet| sheet.set(region, cell));
        Ok(())
    }

    /// Paints the cells that lie mostly inside a polygon, by the even-odd rule. With `slants`, slanted edges get half
    /// cells.
    pub fn polygon(&mut self, corners: &[Vec2], cell: Cell, slants: bool) -> Edited {
        if corners.len() < 3 {
            return Err(EditError::Corners(corners.len()));
        }
        let corners = corners.iter().map(|&corner| self.in_cells(corner)).collect::<Edited<Vec<_>>>()?;
        if let Some(stencil) = Stencil::fit_polygon(&corners, self.draft.grid.region(), slants && is_whole(cell)) {
            self.stencil(&stencil, cell, None);
        }
        Ok(())
    }

    /// Paints the whole stretch of floor, or of wall, that holds the point. Like a body, it does not pass between
    /// walls that touch at a corner.
    pub fn fill(&mut self, at: Vec2, cell: Cell) -> Edited {
        let at = self.in_cells(at)?;
        self.paint(|sheet| fill::fill(at, cell, sheet));
        Ok(())
    }

    /// Paints what looks like the point in a picture that is stretched over the world.
    ///
    /// Opening floor in a level with no walls would do nothing, so there it blocks everything else.
    pub fn wand(&mut self, picture: &Image, at: Vec2, wand: Wand) -> Edited {
        let (at, grid) = (self.in_cells(at)?, &self.draft.grid);
        mask::check_picture(picture)?;
        if grid.region().contains(at.x.floor() as i32, at.y.floor() as i32) {
            let first = wand.cell == Cell::Open && grid.cells().iter().all(|&cell| cell == Cell::Open);
            let stencil = Wand { slants: wand.slants && is_whole(wand.cell), ..wand }.fit(picture, grid.region(), at);
            self.stencil(&stencil, wand.cell, first.then_some(Cell::Blocked));
        }
        Ok(())
    }

    /// Takes every cell from a mask picture, or from a picture's alpha, as [`super::trace_mask`] does.
    pub fn trace_mask(&mut self, mask: &Image, rule: MaskRule) -> Edited {
        let walls = mask::walls(mask, rule, self.draft.grid.region())?;
        self.stencil(&walls, Cell::Blocked, Some(Cell::Open));
        Ok(())
    }

    /// Changes the number of columns and rows, and keeps walls where they are in the world as nearly as it can.
    /// On a coarser grid, floors that a wall divided stay apart, and doors stay open wherever there is room for them.
    /// Resizing again before any cell is edited starts over from the first grid, so trying sizes loses nothing.
    pub fn resize(&mut self, columns: u32, rows: u32) -> Edited {
        Grid::check_size(columns as usize, rows as usize)?;
        if (columns, rows) != (self.draft.grid.columns(), self.draft.grid.rows()) {
            let source = self.history.unstretched().unwrap_or(&self.draft.grid);
            let cells = stretch::stretch(source, columns, rows);
            let old = self.draft.set_cells(columns, rows, cells)?;
            self.history.record(Change::Stretch(Box::new(old)));
            self.finish_edit();
        }
        Ok(())
    }

    /// Moves the start, into a wall if so told.
    pub fn set_start(&mut self, start: Vec2) -> Edited {
        self.in_cells(start)?;
        if start != self.draft.start {
            self.change(Change::Start(start));
        }
        Ok(())
    }

    /// Renames the section.
    pub fn set_section(&mut self, section: &str) {
        if section != self.draft.section {
            self.change(Change::Section(section.to_owned()));
        }
    }

    /// Records the radius of the body that the level is made for.
    pub fn set_body_radius(&mut self, radius: f64) -> Edited {
        let mut extra = self.draft.extra.clone();
        // Neither NaN nor infinity is JSON.
        if radius < 0.0 || extra.set_json(BODY_RADIUS, &(radius + 0.0).to_string()).is_err() {
            return Err(EditError::BodyRadius(radius));
        }
        if self.draft.body_radius() != Some(radius) {
            self.change(Change::Extra(extra));
        }
        Ok(())
    }

    /// Names another background, of any size. The world, the grid and every position stay as they are.
    pub fn set_image(&mut self, image: LevelImage) -> Edited {
        let LevelImage { width, height, .. } = image;
        if ![width, height].iter().all(|side| (1..=1_000_000_000).contains(side)) {
            return Err(EditError::ImageSize { width, height });
        }
        if image != self.draft.image {
            self.change(Change::Image(image));
        }
        Ok(())
    }

    /// Adds a point, and returns its index.
    pub fn add_point(&mut self, point: LevelPoint) -> Edited<usize> {
        self.in_cells(point.position)?;
        let index = self.draft.points.len();
        self.change(Change::Point(Splice { index, replaces: false, item: Some(point) }));
        Ok(index)
    }

    /// Replaces a point.
    pub fn set_point(&mut self, index: usize, point: LevelPoint) -> Edited {
        self.in_cells(point.position)?;
        if *self.point(index)? != point {
            self.change(Change::Point(Splice { index, replaces: true, item: Some(point) }));
        }
        Ok(())
    }

    /// Removes a point. Those after it move down by one.
    pub fn remove_point(&mut self, index: usize) -> Edited {
        self.point(index)?;
        self.change(Change::Point(Splice { index, replaces: true, item: None }));
        Ok(())
    }

    /// The point with this index.
    pub fn point(&self, index: usize) -> Edited<&LevelPoint> {
        self.draft.points.get(index).ok_or(EditError::NoSuch { what: "point", index, count: self.draft.points.len() })
    }

    /// Adds a zone, and returns its index.
    pub fn add_zone(&mut self, zone: Zone) -> Edited<usize> {
        self.check_zone(&zone)?;
        let index = self.draft.zones.len();
        self.change(Change::Zone(Splice { index, replaces: false, item: Some(zone) }));
        Ok(index)
    }

    /// Replaces a zone.
    pub fn set_zone(&mut self, index: usize, zone: Zone) -> Edited {
        self.check_zone(&zone)?;
        if *self.zone(index)? != zone {
            self.change(Change::Zone(Splice { index, replaces: true, item: Some(zone) }));
        }
        Ok(())
    }

    /// Removes a zone. Those after it move down by one.
    pub fn remove_zone(&mut self, index: usize) -> Edited {
        self.zone(index)?;
        self.change(Change::Zone(Splice { index, replaces: true, item: None }));
        Ok(())
    }

    /// The zone with this index.
    pub fn zone(&self, index: usize) -> Edited<&Zone> {
        self.draft.zones.get(index).ok_or(EditError::NoSuch { what: "zone", index, count: self.draft.zones.len() })
    }

    /// Starts gathering edits into one step. It ends any stroke that is under way.
    pub fn begin_stroke(&mut self) {
        self.end_stroke();
        self.in_stroke = true;
    }

    /// Takes back what the stroke has done, and leaves it open. Doing so before each edit makes a live preview.
    pub fn rewind_stroke(&mut self) {
        self.trail = None;
        self.history.rewind(&mut self.draft);
    }

    /// Makes the stroke's edits one step. With no stroke under way it does nothing.
    pub fn end_stroke(&mut self) {
        self.in_stroke = false;
        self.finish_edit();
    }

    /// Ends any stroke and takes back the last step. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.end_stroke();
        self.history.undo(&mut self.draft)
    }

    /// Ends any stroke and makes the last undone step again. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        self.end_stroke();
        self.history.redo(&mut self.draft)
    }

    /// Whether [`Editor::undo`] would do anything.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether [`Editor::redo`] would do anything.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// A number for the place in the history: 0 at first, new after each step, and back to an old one after undo.
    /// Note it when saving, and compare to know whether there is unsaved work.
    pub fn state(&self) -> u64 {
        self.history.state()
    }

    fn in_cells(&self, point: Vec2) -> Edited<Vec2> {
        let cells = self.draft.grid.layout().world_to_cell(point);
        let near = cells.x.abs() <= FARTHEST && cells.y.abs() <= FARTHEST;
        // The same allowance for rounding as the grid's own, so that a point on a cell's edge paints that cell.
        let (column, row) = self.draft.grid.cell_at(point);
        let cells = Vec2::new(cells.x.max(column.into()), cells.y.max(row.into()));
        if near { Ok(cells) } else { Err(EditError::Place { x: point.x, y: point.y }) }
    }

    fn check_zone(&self, Zone { rect, .. }: &Zone) -> Edited {
        self.in_cells(rect.min())?;
        let sound = rect.width >= 0.0 && rect.height >= 0.0 && rect.max().is_finite();
        if sound { Ok(()) } else { Err(EditError::ZoneSize { width: rect.width, height: rect.height }) }
    }

    /// Paints through a stencil, over the cells that are there or else over `ground`.
    fn stencil(&mut self, stencil: &Stencil, cell: Cell, ground: Option<Cell>) {
        self.paint(|sheet| {
            sheet.paint(stencil.region(), |x, y, cells| {
                ground.inspect(|&ground| cells.fill(ground));
                stencil.paint(x, y, cells, cell);
            });
        });
    }

    fn paint(&mut self, job: impl FnOnce(&mut Sheet)) {
        self.history.paint(&mut self.draft.grid, job);
        self.finish_edit();
    }

    fn change(&mut self, change: Change) {
        self.history.apply(change, &mut self.draft);
        self.finish_edit();
    }

    fn finish_edit(&mut self) {
        self.trail = None;
        if !self.in_stroke {
            self.history.commit();
        }
    }
}

fn is_whole(cell: Cell) -> bool {
    cell.open_corner().is_none()
}
