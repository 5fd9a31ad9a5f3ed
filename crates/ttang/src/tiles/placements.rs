use rustc_hash::FxHashMap;

use super::form::Forms;
use crate::geometry::{PixelRect, Pixels};

/// The smallest buckets are 2⁸ pixels a side.
const LEAST_LEVEL: u32 = 8;

/// Removed items are cleared away once there are this many, and more on a full layer.
const MOST_REMOVED: usize = 1024;

/// A layer's placed tiles, found by where they paint. Each is in the bucket that holds its top left corner, on the
/// finest of the grids whose buckets are as large as it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Placements {
    /// By rising number. One that has been removed has form 0, which paints nothing.
    items: Vec<Item>,
    removed: usize,
    /// Indexes into `items`, by level and by column and row on the grid of squares `1 << level` pixels a side.
    buckets: FxHashMap<(u32, i32, i32), Vec<u32>>,
    /// A bit for each level that has been used.
    levels: u32,
    /// Covers every item that there has been.
    bounds: PixelRect,
    /// The number that the next item gets.
    pub next: u32,
}

/// A placed tile: its number, its form and its anchor. A higher number is in front.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub number: u32,
    pub form: u32,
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

    /// Adds an item whose number is above all that are held.
    pub fn add(&mut self, item: Item, forms: &Forms) {
        let area = item.area(forms);
        let level = area.width().max(area.height()).next_power_of_two().ilog2().max(LEAST_LEVEL);
        self.buckets.entry((level, area.x0 >> level, area.y0 >> level)).or_default().push(self.items.len() as u32);
        self.items.push(item);
        self.levels |= 1 << level;
        self.bounds = self.bounds.union(area);
    }

    pub fn remove(&mut self, number: u32) -> Option<Item> {
        let index = self.items.binary_search_by_key(&number, |item| item.number).ok()?;
        let item = Item { form: std::mem::take(&mut self.items[index].form), ..self.items[index] };
        self.removed += usize::from(item.form != 0);
        (item.form != 0).then_some(item)
    }

    /// If enough items have been removed, clears them away and frees the forms that only they had. Returns whether
    /// any form was freed, since its index may come to look different.
    pub fn tidy(&mut self, forms: &mut Forms) -> bool {
        if self.removed < MOST_REMOVED + (self.items.len() + forms.list.len()) / 4 {
            return false;
        }
        self.refile(forms);
        forms.keep_placed(self.items.iter().map(|item| item.form))
    }

    /// Catches up with forms whose areas have changed.
    pub fn refile(&mut self, forms: &Forms) {
        (self.buckets, self.removed) = Default::default();
        std::mem::take(&mut self.items)
            .into_iter()
            .filter(|item| item.form != 0)
            .for_each(|item| self.add(item, forms));
    }

    /// The items that paint in `area`, back to front.
    pub fn within(&self, area: PixelRect, forms: &Forms) -> impl Iterator<Item = Item> {
        let reaching = |level: u32| {
            let (x, y) = (area.x0.saturating_sub(1 << level), area.y0.saturating_sub(1 << level));
            PixelRect::new(x, y, area.x1, area.y1).blocks::<Pixels>(1 << level, 1 << level)
        };
        let levels = (LEAST_LEVEL..u32::BITS - self.levels.leading_zeros()).filter(|at| self.levels >> at & 1 != 0);
        let paints = |&index: &u32| self.items[index as usize].area(forms).intersects(area);
        let mut found = Vec::new();
        if levels.clone().map(|level| reaching(level).area()).sum::<u64>() > self.items.len() as u64 {
            found.extend((0..self.items.len() as u32).filter(paints));
        } else {
            let buckets = levels.flat_map(|level| reaching(level).positions().map(move |(x, y)| (level, x, y)));
            found.extend(buckets.filter_map(|bucket| self.buckets.get(&bucket)).flatten().copied().filter(paints));
            found.sort_unstable();
        }
        found.into_iter().map(|index| self.items[index as usize])
    }
}

impl Item {
    /// Covers what it paints, before its layer's offset.
    #[inline]
    pub fn area(self, forms: &Forms) -> PixelRect {
        forms.list[self.form as usize].area.translated(self.x, self.y)
    }
}
