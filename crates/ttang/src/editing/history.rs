use std::mem::{replace, swap, take};

use crate::geometry::{CellRect, Vec2};
use crate::grid::{Cell, Grid};
use crate::level::{LevelDraft, LevelImage, LevelPoint, Zone};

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
    /// A grid of another size over the same world.
    Stretch(Box<Grid>),
}

/// Puts `item`, if any, at `index` of a list, taking out the one that is there if `replaces`.
pub(super) struct Splice<Item> {
    pub index: usize,
    pub replaces: bool,
    pub item: Option<Item>,
}

/// Neighbours in a row that all went from one kind of cell to another.
#[derive(Clone, Copy)]
pub(super) struct Run {
    x: u16,
    y: u16,
    length: u16,
    before: Cell,
    after: Cell,
}

/// A grid that notes what is painted on it.
pub(super) struct Sheet<'a> {
    grid: &'a mut Grid,
    runs: Vec<Run>,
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
    pub fn paint(&mut self, grid: &mut Grid, job: impl FnOnce(&mut Sheet)) {
        let mut sheet = Sheet { grid, runs: Vec::new() };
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
                Change::Cells(_) => break,
                _ => {}
            }
        }
        source
    }
}

impl Sheet<'_> {
    pub fn bounds(&self) -> CellRect {
        self.grid.region()
    }

    pub fn get(&self, x: i32, y: i32) -> Cell {
        self.grid.get(x, y)
    }

    /// Replaces each cell of a region by what `paint` makes of its column, row and value.
    pub fn paint(&mut self, region: CellRect, mut paint: impl FnMut(i32, i32, Cell) -> Cell) {
        const { assert!(Grid::MAX_SIDE <= u16::MAX as u32) };
        self.grid.paint(region, |x, y, before| {
            let (after, x, y) = (paint(x, y, before), x as u16, y as u16);
            match self.runs.last_mut() {
                _ if before == after => {}
                Some(run) if (run.x + run.length, run.y, run.before, run.after) == (x, y, before, after) => {
                    run.length += 1
                }
                _ => self.runs.push(Run { x, y, length: 1, before, after }),
            }
            after
        });
    }
}

impl Change {
    fn exchange(&mut self, draft: &mut LevelDraft) {
        match self {
            Self::Cells(runs) => {
                runs.reverse();
                for run in runs {
                    swap(&mut run.before, &mut run.after);
                    let cells = CellRect::sized(run.x.into(), run.y.into(), run.length.into(), 1);
                    draft.grid.paint(cells, |_, _, _| run.after);
                }
            }
            Self::Start(start) => swap(start, &mut draft.start),
            Self::Section(section) => swap(section, &mut draft.section),
            Self::Point(splice) => splice.exchange(&mut draft.points),
            Self::Zone(splice) => splice.exchange(&mut draft.zones),
            Self::Image(image) => swap(image, &mut draft.image),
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
