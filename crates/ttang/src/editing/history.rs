use std::mem::{replace, swap, take};
use std::ops::Range;

use crate::geometry::bits::{ones, run};
use crate::geometry::{CellRect, Vec2};
use crate::grid::{Cell, Grid, Legend};
use crate::level::{LevelDraft, LevelImage, LevelPoint, Properties, Zone};

/// Every step taken, and every step undone. A step costs memory for what it changed, and none is ever dropped.
#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The changes that will make the next step.
    open: Vec<Change>,
    steps_made: u64,
}

struct Step {
    id: u64,
    changes: Vec<Change>,
}

/// The other value of one part of a draft. Exchanging the two both does and undoes the change.
pub(super) enum Change {
    Cells(Vec<Run>),
    Start(Vec2),
    Section(String),
    Point(Splice<LevelPoint>),
    Zone(Splice<Zone>),
    Image(LevelImage),
    Extra(Properties),
    /// No cell may have a symbol that only one of the two legends has.
    Legend(Legend),
    /// A grid of another size over the same world.
    Stretch(Box<Grid>),
}

/// Puts `item`, if any, at `index` of a list, taking out the one that is there if `replaces`.
pub(super) struct Splice<Item> {
    pub index: usize,
    pub replaces: bool,
    pub item: Option<Item>,
}

/// Neighbours in a row that all went from one symbol to another.
#[derive(Clone, Copy)]
pub(super) struct Run {
    x: u16,
    y: u16,
    length: u16,
    before: u8,
    after: u8,
}

/// A grid that notes what is painted on it.
pub(super) struct Sheet<'a> {
    grid: &'a mut Grid,
    /// The symbol of the legend that tools lay down, in place of its wall.
    ink: Option<u8>,
    runs: Vec<Run>,
    /// The part of a row that is being painted, as it was.
    before: Vec<Cell>,
}

impl History {
    /// Makes a change, as part of the next step.
    pub fn apply(&mut self, mut change: Change, draft: &mut LevelDraft) {
        change.exchange(draft);
        self.record(change);
    }

    /// Notes a change that has been made, and so holds the old value.
    pub fn record(&mut self, change: Change) {
        self.open.push(change);
    }

    /// Paints, as part of the next step.
    pub fn paint(&mut self, grid: &mut Grid, ink: Option<u8>, job: impl FnOnce(&mut Sheet)) {
        let mut sheet = Sheet { grid, ink, runs: Vec::new(), before: Vec::new() };
        job(&mut sheet);
        match self.open.last_mut() {
            _ if sheet.runs.is_empty() => {}
            Some(Change::Cells(runs)) => runs.append(&mut sheet.runs),
            _ => self.open.push(Change::Cells(sheet.runs)),
        }
    }

    /// Closes the step, unless nothing changed.
    pub fn commit(&mut self) {
        if !self.open.is_empty() {
            self.steps_made += 1;
            self.open.shrink_to_fit();
            for change in &mut self.open {
                if let Change::Cells(runs) = change {
                    runs.shrink_to_fit();
                }
            }
            self.done.push(Step { id: self.steps_made, changes: take(&mut self.open) });
            self.undone.clear();
        }
    }

    /// Takes back what has not been committed.
    pub fn rewind(&mut self, draft: &mut LevelDraft) {
        reverse(&mut take(&mut self.open), draft);
    }

    pub fn undo(&mut self, draft: &mut LevelDraft) -> bool {
        transfer(&mut self.done, &mut self.undone, draft)
    }

    pub fn redo(&mut self, draft: &mut LevelDraft) -> bool {
        transfer(&mut self.undone, &mut self.done, draft)
    }

    pub fn can_undo(&self) -> bool {
        !(self.done.is_empty() && self.open.is_empty())
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty() && self.open.is_empty()
    }

    /// The last committed step's number, or 0.
    pub fn state(&self) -> u64 {
        self.done.last().map_or(0, |step| step.id)
    }

    /// The grid from before the latest stretches, if no cell has been edited since.
    pub fn unstretched(&self) -> Option<&Grid> {
        let latest_first = self.done.iter().flat_map(|step| &step.changes).chain(&self.open).rev();
        let mut source = None;
        for change in latest_first {
            match change {
                Change::Stretch(grid) => source = Some(&**grid),
                Change::Cells(_) | Change::Legend(_) => break,
                _ => {}
            }
        }
        source
    }
}

impl Sheet<'_> {
    pub fn grid(&self) -> &Grid {
        self.grid
    }

    /// The symbol that a tool lays down when it paints with a cell.
    pub fn symbol_for(&self, cell: Cell) -> u8 {
        self.ink.unwrap_or(cell as u8)
    }

    /// Hands `paint(x, y, cells)` the part of each row that is in a region, with the place of its first cell. A cell
    /// whose wall stays keeps its symbol.
    pub fn paint(&mut self, region: CellRect, mut paint: impl FnMut(i32, i32, &mut [Cell])) {
        if !self.grid.legend().is_empty() {
            let (legend, mut cells) = (self.grid.legend().clone(), Vec::new());
            let wall = |symbol: u8| legend.kind(symbol.into()).unwrap_or_default().wall;
            return self.paint_symbols(region, &mut |x, y, symbols| {
                cells.clear();
                cells.extend(symbols.iter().map(|&symbol| wall(symbol)));
                paint(x, y, &mut cells);
                for (symbol, &cell) in symbols.iter_mut().zip(&cells).filter(|(symbol, cell)| wall(**symbol) != **cell)
                {
                    *symbol = cell as u8;
                }
            });
        }
        let CellRect { x0, y0, x1, y1, .. } = region.intersection(self.grid.region());
        self.grid.edit_rows(y0..y1, &mut |y, row| {
            let cells = &mut row[x0 as usize..x1 as usize];
            self.before.clear();
            self.before.extend_from_slice(cells);
            paint(x0, y, cells);
            let known = self.runs.len();
            note_runs(&mut self.runs, (x0, y), &self.before, cells);
            let noted = &self.runs[known..];
            noted.first().zip(noted.last()).map_or(0..0, |(first, last)| first.columns().start..last.columns().end)
        });
    }

    /// As [`paint`](Self::paint), by symbol. It is slower.
    pub fn paint_symbols(&mut self, region: CellRect, paint: &mut dyn FnMut(i32, i32, &mut [u8])) {
        let (region, mut before) = (region.intersection(self.grid.region()), Vec::new());
        self.grid.edit_symbols(region, &mut |y, symbols| {
            before.clear();
            before.extend_from_slice(symbols);
            paint(region.x0, y, symbols);
            for (x, (&before, &after)) in (region.x0 as u16..).zip(before.iter().zip(&*symbols)) {
                match self.runs.last_mut() {
                    _ if before == after => {}
                    Some(run) if (run.x + run.length, run.y, run.before, run.after) == (x, y as u16, before, after) => {
                        run.length += 1;
                    }
                    _ => self.runs.push(Run { x, y: y as u16, length: 1, before, after }),
                }
            }
        });
    }

    /// Paints a region with one kind of cell.
    pub fn set(&mut self, region: CellRect, cell: Cell) {
        if self.grid.legend().is_empty() {
            return self.paint(region, |_, _, cells| cells.fill(cell));
        }
        let symbol = self.symbol_for(cell);
        self.paint_symbols(region, &mut |_, _, symbols| symbols.fill(symbol));
    }
}

impl Run {
    #[inline(always)]
    fn columns(&self) -> Range<usize> {
        self.x.into()..usize::from(self.x + self.length)
    }
}

impl Change {
    fn exchange(&mut self, draft: &mut LevelDraft) {
        match self {
            Self::Cells(runs) if !draft.grid.legend().is_empty() => {
                runs.reverse();
                for run in runs {
                    swap(&mut run.before, &mut run.after);
                    let region = CellRect::sized(run.x.into(), run.y.into(), run.length.into(), 1);
                    draft.grid.edit_symbols(region, &mut |_, symbols| symbols.fill(run.after));
                }
            }
            Self::Cells(runs) => {
                runs.reverse();
                for runs in runs.chunk_by_mut(|a, b| a.y == b.y) {
                    let y = i32::from(runs[0].y);
                    draft.grid.edit_rows(y..y + 1, &mut |_, row| {
                        let (mut start, mut end) = (row.len(), 0);
                        for run in &mut *runs {
                            swap(&mut run.before, &mut run.after);
                            row[run.columns()].fill(Cell::from_symbol(run.after.into()).unwrap_or_default());
                            (start, end) = (start.min(run.columns().start), end.max(run.columns().end));
                        }
                        start..end
                    });
                }
            }
            Self::Start(start) => swap(start, &mut draft.start),
            Self::Section(section) => swap(section, &mut draft.section),
            Self::Point(splice) => splice.exchange(&mut draft.points),
            Self::Zone(splice) => splice.exchange(&mut draft.zones),
            Self::Image(image) => swap(image, &mut draft.image),
            Self::Extra(extra) => swap(extra, &mut draft.extra),
            Self::Legend(legend) => {
                let other = replace(legend, draft.grid.legend().clone());
                draft.grid.set_legend(other);
            }
            Self::Stretch(grid) => swap(&mut **grid, &mut draft.grid),
        }
    }
}

impl<Item> Splice<Item> {
    fn exchange(&mut self, list: &mut Vec<Item>) {
        let removed = replace(&mut self.replaces, self.item.is_some()).then(|| list.remove(self.index));
        if let Some(item) = replace(&mut self.item, removed) {
            list.insert(self.index, item);
        }
    }
}

/// Notes how the cells of a row from (x, y) on have changed.
fn note_runs(runs: &mut Vec<Run>, (x, y): (i32, i32), before: &[Cell], after: &[Cell]) {
    const { assert!(Grid::MAX_SIDE <= u16::MAX as u32) };
    let mut start = 0;
    for first in (0..before.len()).step_by(64) {
        let next = first + 1..before.len().min(first + 65);
        let goes_on = Cell::alike(&before[next.clone()], &before[first..]) & Cell::alike(&after[next], &after[first..]);
        for last in ones(!goes_on & run(0, (before.len() - first) as i32)) {
            let end = first + last as usize + 1;
            if before[start] != after[start] {
                let (x, y, length) = (x as u16 + start as u16, y as u16, (end - start) as u16);
                runs.push(Run { x, y, length, before: before[start] as u8, after: after[start] as u8 });
            }
            start = end;
        }
    }
}

fn transfer(from: &mut Vec<Step>, to: &mut Vec<Step>, draft: &mut LevelDraft) -> bool {
    let Some(mut step) = from.pop() else { return false };
    reverse(&mut step.changes, draft);
    to.push(step);
    true
}

/// Takes the changes back, last first, which leaves them ready to be taken back again.
fn reverse(changes: &mut [Change], draft: &mut LevelDraft) {
    changes.reverse();
    changes.iter_mut().for_each(|change| change.exchange(draft));
}
