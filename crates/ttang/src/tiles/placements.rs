use rustc_hash::FxHashMap;

use super::variant::Variants;
use crate::geometry::{CellRect, Cells, ChangeLog, PixelRect, Pixels};

/// The smallest buckets are 2⁸ pixels a side.
const LEAST_LEVEL: u32 = 8;

/// Removed items are cleared away once there are this many, and more on a full layer.
const MOST_REMOVED: usize = 1024;

/// A layer's placed tiles, in a hierarchical spatial hash. Each is in the bucket that holds its top left corner, on the
/// finest of the grids whose buckets are as large as it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Placements {
    /// By rising number. One that has been removed has variant 0, which paints nothing.
    items: Vec<Item>,
    removed: usize,
    /// The removed items that have been given a tile again. Each may still be listed in its old bucket too.
    refilled: usize,
    /// Indexes into `items`, by level and by column and row on the grid of squares `1 << level` pixels a side.
    buckets: FxHashMap<(u32, i32, i32), Vec<u32>>,
    /// A bit for each level that has been used.
    levels: u32,
    /// Covers every item that there has been.
    bounds: PixelRect,
    /// The number that the next item gets.
    pub next: u32,
    /// The numbers that came or went, as columns of row 0.
    pub changes: ChangeLog<Cells>,
}

/// A placed tile: its number, its variant and its anchor. A higher number is in front.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub number: u32,
    pub variant: u32,
    pub x: i32,
    pub y: i32,
}

impl Placements {
    pub fn bounds(&self) -> PixelRect {
        self.bounds
    }

    pub fn count(&self) -> usize {
        self.items.len() - self.removed
    }

    /// An item that has been removed has variant 0.
    pub fn get(&self, number: u32) -> Option<Item> {
        self.items.binary_search_by_key(&number, |item| item.number).ok().map(|index| self.items[index])
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.items.iter().map(|item| item.number)
    }

    /// Adds items whose numbers are not in use.
    pub fn insert(&mut self, new: &mut [Item], variants: &Variants) {
        sort(new);
        let mut between = Vec::new();
        for &mut item in new {
            self.changes.stamp(CellRect::sized(item.number as i32, 0, 1, 1));
            if self.items.last().is_none_or(|last| last.number < item.number) {
                self.add(item, variants);
            } else if let Ok(index) = self.items.binary_search_by_key(&item.number, |item| item.number) {
                (self.items[index], self.removed, self.refilled) = (item, self.removed - 1, self.refilled + 1);
                self.file(index, variants);
            } else {
                between.push(item);
            }
        }
        if !between.is_empty() {
            self.items.append(&mut between);
            sort(&mut self.items);
            self.refile(variants);
        }
    }

    fn add(&mut self, item: Item, variants: &Variants) {
        self.items.push(item);
        self.file(self.items.len() - 1, variants);
    }

    /// Lists an item in its bucket.
    fn file(&mut self, index: usize, variants: &Variants) {
        let area = self.items[index].area(variants);
        let level = area.width().max(area.height()).next_power_of_two().ilog2().max(LEAST_LEVEL);
        self.buckets.entry((level, area.x0 >> level, area.y0 >> level)).or_default().push(index as u32);
        self.levels |= 1 << level;
        self.bounds = self.bounds.union(area);
    }

    pub fn remove(&mut self, number: u32) -> Option<Item> {
        let index = self.items.binary_search_by_key(&number, |item| item.number).ok()?;
        let item = Item { variant: std::mem::take(&mut self.items[index].variant), ..self.items[index] };
        (item.variant != 0).then(|| {
            self.removed += 1;
            self.changes.stamp(CellRect::sized(number as i32, 0, 1, 1));
            item
        })
    }

    /// If enough items have been removed, clears them away and frees the variants that only they had. Returns whether
    /// any variant was freed, since its index may come to look different.
    pub fn tidy(&mut self, variants: &mut Variants) -> bool {
        if self.removed + self.refilled < MOST_REMOVED + (self.items.len() + variants.list.len()) / 4 {
            return false;
        }
        self.refile(variants);
        variants.keep_placed(self.items.iter().map(|item| item.variant))
    }

    /// Catches up with variants whose areas have changed.
    pub fn refile(&mut self, variants: &Variants) {
        (self.buckets, self.removed, self.refilled) = Default::default();
        std::mem::take(&mut self.items)
            .into_iter()
            .filter(|item| item.variant != 0)
            .for_each(|item| self.add(item, variants));
    }

    /// The items that paint in `area`, back to front.
    pub fn within(&self, area: PixelRect, variants: &Variants) -> impl Iterator<Item = Item> {
        let reaching = |level: u32| {
            let (x, y) = (area.x0.saturating_sub(1 << level), area.y0.saturating_sub(1 << level));
            PixelRect::new(x, y, area.x1, area.y1).blocks::<Pixels>(1 << level, 1 << level)
        };
        let levels = (LEAST_LEVEL..u32::BITS - self.levels.leading_zeros()).filter(|at| self.levels >> at & 1 != 0);
        let paints = |&index: &u32| self.items[index as usize].area(variants).intersects(area);
        let mut found = Vec::new();
        if levels.clone().map(|level| reaching(level).area()).sum::<u64>() > self.items.len() as u64 {
            found.extend((0..self.items.len() as u32).filter(paints));
        } else {
            let buckets = levels.flat_map(|level| reaching(level).positions().map(move |(x, y)| (level, x, y)));
            found.extend(buckets.filter_map(|bucket| self.buckets.get(&bucket)).flatten().copied().filter(paints));
            found.sort_unstable();
            found.dedup();
        }
        found.into_iter().map(|index| self.items[index as usize])
    }
}

impl Item {
    /// Covers what it paints, before its layer's offset.
    #[inline]
    pub fn area(self, variants: &Variants) -> PixelRect {
        variants.list[self.variant as usize].area.translated(self.x, self.y)
    }
}

fn sort(items: &mut [Item]) {
    items.sort_unstable_by_key(|item| item.number);
}
