use super::brush::Trail;
use super::history::{Change, History, Sheet, Splice};
use super::{Brush, EditError, MaskRule, Wand, fill, kinds, mask, stretch};
use crate::geometry::{CellRect, Vec2};
use crate::grid::stencil::{Quarters, Stencil};
use crate::grid::{Cell, Grid, Legend};
use crate::level::{BODY_RADIUS, LEGEND, LevelDraft, LevelImage, LevelPoint, Properties, SIDE_VIEW, Zone};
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
    /// The legend's symbol, within [`Editor::with_symbol`].
    ink: Option<u8>,
}

type Edited<T = ()> = Result<T, EditError>;

impl Editor {
    /// Starts editing, with nothing to undo.
    pub fn new(draft: LevelDraft) -> Self {
        Self { draft, history: History::default(), in_stroke: false, trail: None, ink: None }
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
        let brush = Brush { slants: brush.slants && self.ink.is_none(), ..brush };
        let (to, fresh) = (self.in_cells(to)?, Trail::new(brush)?);
        let mut trail = self.trail.take().filter(|trail| trail.brush == brush).unwrap_or(fresh);
        self.paint(|sheet| trail.extend(to, sheet));
        self.trail = self.in_stroke.then_some(trail);
        Ok(())
    }

    /// Sweeps the brush from the cell at one point to the cell at another.
    pub fn line(&mut self, from: Vec2, to: Vec2, brush: Brush) -> Edited {
        let brush = Brush { slants: brush.slants && self.ink.is_none(), ..brush };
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
        if let Some(stencil) = Stencil::fit_polygon(&corners, self.draft.grid.region(), slants && self.has_slants(cell))
        {
            self.cover(&stencil, cell);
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
    /// Opening floor in a level with no walls would do nothing, so there it blocks everything else. A cell of the
    /// legend that already has the wall stays as it is.
    pub fn wand(&mut self, picture: &Image, at: Vec2, wand: Wand) -> Edited {
        let (at, grid) = (self.in_cells(at)?, &self.draft.grid);
        mask::check_picture(picture)?;
        if grid.region().contains(at.x.floor() as i32, at.y.floor() as i32) {
            let first = wand.cell == Cell::Open
                && self.ink.is_none()
                && grid.symbols().iter().all(|&symbol| symbol == Cell::Open as u8);
            let stencil =
                Wand { slants: wand.slants && self.has_slants(wand.cell), ..wand }.fit(picture, grid.region(), at);
            match self.ink {
                Some(_) => self.cover(&stencil, wand.cell),
                None => self.stencil(&stencil, wand.cell, first.then_some(Cell::Blocked)),
            }
        }
        Ok(())
    }

    /// Takes every cell from a mask picture, or from a picture's alpha, as [`super::trace_mask`] does. A cell of the
    /// legend stays where the mask agrees with its wall.
    pub fn trace_mask(&mut self, mask: &Image, rule: MaskRule) -> Edited {
        let walls = mask::walls(mask, rule, self.draft.grid.region())?;
        self.stencil(&walls, Cell::Blocked, Some(Cell::Open));
        Ok(())
    }

    /// Runs a tool that paints with any symbol, plain or of the legend. The tool is given the symbol's wall to paint with.
    ///
    /// ```
    /// # use ttang::editing::Editor;
    /// # use ttang::grid::Legend;
    /// # use ttang::level::{LevelDraft, LevelImage};
    /// let mut editor = Editor::new(LevelDraft::new("hall", LevelImage::new(None, 40, 10), 4, 1)?);
    /// editor.set_legend(Legend::from_json(r#"{ "~": { "cost": 4 } }"#)?)?;
    /// editor.with_symbol('~', |editor, cell| editor.rectangle((15.0, 5.0).into(), (25.0, 5.0).into(), cell))?;
    /// assert_eq!(editor.draft().grid.row_text(0), ".~~.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the symbol is unknown, or as the tool does.
    pub fn with_symbol(&mut self, symbol: char, tool: impl FnOnce(&mut Self, Cell) -> Edited) -> Edited {
        let kind = self.draft.grid.legend().kind(symbol).ok_or(EditError::Symbol(symbol))?;
        let outer = std::mem::replace(&mut self.ink, Cell::from_symbol(symbol).is_none().then_some(symbol as u8));
        let outcome = tool(self, kind.wall);
        self.ink = outer;
        outcome
    }

    /// Replaces the legend. A cell whose symbol the new one lacks keeps only its wall.
    ///
    /// # Errors
    /// If the level was opened from a version 1 file that uses the key `legend` for something of its own.
    pub fn set_legend(&mut self, legend: Legend) -> Edited {
        let old = self.draft.grid.legend().clone();
        if legend == old {
            return Ok(());
        }
        if self.draft.extra.json(LEGEND).is_some() {
            return Err(EditError::LegendKeyTaken);
        }
        if old.entries().iter().any(|&(symbol, _)| legend.kind(symbol).is_none()) {
            self.history.paint(&mut self.draft.grid, None, |sheet| {
                sheet.paint_symbols(sheet.grid().region(), &mut |_, _, symbols| {
                    for symbol in symbols.iter_mut().filter(|symbol| legend.kind((**symbol).into()).is_none()) {
                        *symbol = old.kind((*symbol).into()).unwrap_or_default().wall as u8;
                    }
                });
            });
        }
        self.change(Change::Legend(legend));
        Ok(())
    }

    /// Changes the number of columns and rows, and keeps walls and the legend's cells where they are in the world as nearly as it can.
    /// On a coarser grid, floors that a wall divided stay apart, and doors stay open wherever there is room for them.
    /// Resizing again before any cell is edited starts over from the first grid, so trying sizes loses nothing.
    pub fn resize(&mut self, columns: u32, rows: u32) -> Edited {
        Grid::check_size(columns as usize, rows as usize)?;
        if (columns, rows) != (self.draft.grid.columns(), self.draft.grid.rows()) {
            let source = self.history.unstretched().unwrap_or(&self.draft.grid);
            let cells = stretch::stretch(source, columns, rows);
            let kinds = (!source.legend().is_empty()).then(|| source.clone());
            let old = self.draft.set_cells(columns, rows, cells)?;
            if let Some(source) = kinds {
                kinds::carry_kinds(&source, &mut self.draft.grid);
            }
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

    /// Makes it a side-view level whose player jumps this high, in world units, or with `None` a top-down one.
    ///
    /// # Errors
    /// If the height is not from 0.01 to 100,000.
    pub fn set_jump_height(&mut self, height: Option<f64>) -> Edited {
        let mut extra = self.draft.extra.clone();
        if let Some(height) = height {
            let mut view = extra.json(SIDE_VIEW).and_then(Properties::from_json).unwrap_or_default();
            let written = view
                .set_json("jumpHeight", &height.to_string())
                .and_then(|()| extra.set_json(SIDE_VIEW, &view.to_json()));
            written.ok().filter(|()| (0.01..=1e5).contains(&height)).ok_or(EditError::JumpHeight(height))?;
        } else {
            extra.remove(SIDE_VIEW);
        }
        if self.draft.jump_height() != height {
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

    /// Paints through a stencil, giving the paint's own symbol to each cell that it wholly covers. It cuts no cell of the
    /// legend in half.
    fn cover(&mut self, stencil: &Stencil, cell: Cell) {
        if self.draft.grid.legend().is_empty() {
            return self.stencil(stencil, cell, None);
        }
        self.paint(|sheet| {
            let paint = sheet.symbol_for(cell);
            sheet.paint_symbols(stencil.region(), &mut |x, y, symbols| {
                for (x, symbol) in (x..).zip(symbols) {
                    *symbol = match (stencil.get(x, y), Cell::from_symbol((*symbol).into())) {
                        (Quarters::ALL, _) => paint,
                        (part, Some(below)) => part.paint(below, cell) as u8,
                        _ => *symbol,
                    };
                }
            });
        });
    }

    /// Whether slanted edges painted with this cell can get half cells.
    fn has_slants(&self, cell: Cell) -> bool {
        cell.open_corner().is_none() && self.ink.is_none()
    }

    fn paint(&mut self, job: impl FnOnce(&mut Sheet)) {
        let ink = self.ink.filter(|&ink| self.draft.grid.legend().kind(ink.into()).is_some());
        self.history.paint(&mut self.draft.grid, ink, job);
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
