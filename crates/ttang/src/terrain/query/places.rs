//! Where a body fits. A place is where its feet are: the middle of its box's bottom side.

use std::ops::Range;

use super::course::length;
use super::solids::{SLOP, Solids};
use crate::body::BodySize;
use crate::geometry::bits::runs;
use crate::geometry::scalar::{floor, limit};
use crate::geometry::{Bounds, CellRect, NumberError, Rect, Vec2};
use crate::terrain::{MaskTile, Terrain};

/// What [`Terrain::spawn_places`] looks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SpawnConfig {
    /// The body that must fit.
    pub size: BodySize,
    /// How many places are wanted, up to 4,096.
    pub count: u32,
    /// The least distance between two places, in cells. They never overlap, whatever it is.
    pub spacing: f64,
    /// The same seed gives the same places on the same ground.
    pub seed: u32,
    /// Whether there must be no ground above the body, which rules out caves.
    pub open_sky: bool,
}

impl Default for SpawnConfig {
    fn default() -> Self {
        Self { size: BodySize::default(), count: 1, spacing: 0.0, seed: 0, open_sky: false }
    }
}

impl Terrain {
    /// Scattered places where a body is free, wholly in the map, and stands on dry cells. There are fewer than asked
    /// for when no more fit.
    pub fn spawn_places(&self, config: &SpawnConfig) -> Result<Vec<Vec2>, NumberError> {
        config.size.check()?;
        Bounds(0.0, 4096.0, "at most 4096").check("the number of places", config.count.into())?;
        Bounds::NOT_NEGATIVE.check("the spacing", config.spacing)?;
        let (mut places, mut state) = (Vec::new(), u64::from(config.seed));
        let mut below = |bound: usize| {
            state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (state ^ state >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            (((mixed >> 32) * bound as u64) >> 32) as usize
        };
        // A column stays in the draw until it has no more to offer.
        let mut columns: Vec<i32> = (0..self.width() as i32).collect();
        while places.len() < config.count as usize && !columns.is_empty() {
            let index = below(columns.len());
            let first_band = below(self.mask().tile_bounds().y1 as usize) as i32;
            match self.spawn_in_column(columns[index], first_band, config, &places) {
                Some(place) => places.push(place),
                None => drop(columns.swap_remove(index)),
            }
        }
        Ok(places)
    }

    fn spawn_in_column(&self, x: i32, first_band: i32, config: &SpawnConfig, taken: &[Vec2]) -> Option<Vec2> {
        let (size, bands) = (config.size, self.mask().tile_bounds().y1);
        // On cell boundaries, a body fits a gap of just its width.
        let left = f64::from(x - (size.width / 2.0) as i32);
        if left < 0.0 || left + size.width > self.width().into() {
            return None;
        }
        let crowds = |place: Vec2, other: &Vec2| {
            let apart = place - *other;
            (apart.x.abs() < size.width && apart.y.abs() < size.height) || apart.length() < config.spacing
        };
        let is_covered =
            |feet: Vec2| config.open_sky && self.solids().overlaps(Rect::new(left, 0.0, size.width, feet.y));
        for ty in (first_band..bands).chain(0..first_band) {
            let solid = match self.mask().tile(x >> 6, ty) {
                MaskTile::Mixed(rows) => rows.iter().rev().fold(0, |column, row| column << 1 | row >> (x & 63) & 1),
                uniform => uniform.rows()[0],
            };
            for floor in runs(solid)
                .map(|run| 64 * ty + run.start)
                .filter(|&y| !(self.mask().get(x, y - 1) || self.is_liquid(x, y - 1)))
            {
                let place = self.solids().rest(Vec2::new(left + size.width / 2.0, floor.into()), size);
                if place.is_some_and(|place| !is_covered(place) && !taken.iter().any(|other| crowds(place, other))) {
                    return place;
                }
            }
        }
        None
    }
}

/// A search for the nearest free place, one height at a time.
struct Search<'a> {
    solids: Solids<'a>,
    feet: Vec2,
    size: BodySize,
    nearest: Option<Vec2>,
    reach: f64,
    accepts: &'a dyn Fn(Vec2) -> bool,
}

impl Solids<'_> {
    /// Raises a body until it is free, as on a slope, where it rests on its uphill corner. It fails past the map's top,
    /// or past its own width, where it would hang off a ledge.
    fn rest(self, mut feet: Vec2, size: BodySize) -> Option<Vec2> {
        let highest = (feet.y - size.width).max(size.height);
        while feet.y >= highest {
            let cells = self.cells_under(size.at(feet));
            if !self.any(cells) {
                return Some(feet);
            }
            feet.y = (cells.y0..cells.y1).find(|&y| self.any(CellRect::new(cells.x0, y, cells.x1, y + 1)))?.into();
        }
        None
    }

    /// The nearest place within `reach` where the body fits, of those that `accepts` takes.
    pub fn nearest_free(self, feet: Vec2, size: BodySize, reach: f64, accepts: &dyn Fn(Vec2) -> bool) -> Option<Vec2> {
        let mut search = Search { solids: self, feet, size, nearest: None, reach, accepts };
        let own = self.cells_under(size.at(feet));
        search.try_height(feet.y, own.y0..own.y1);
        // Any other height worth trying has the body within the fewest rows that can hold it.
        let tall = -floor(2.0 * SLOP - size.height);
        let last = self.mask.height() as i32 + tall;
        let start = floor(limit(feet.y, 0.0, last.into()));
        for offset in 0..=last {
            let mut in_reach = false;
            for bottom in [start - offset, start + offset + 1].into_iter().filter(|bottom| (0..=last).contains(bottom))
            {
                let y = limit(feet.y, f64::from(bottom - tall) + size.height, bottom.into());
                if search.improves((y - feet.y).abs()) {
                    in_reach = true;
                    search.try_height(y, bottom - tall..bottom);
                }
            }
            if !in_reach {
                break;
            }
        }
        search.nearest
    }
}

impl Search<'_> {
    fn try_height(&mut self, y: f64, rows: Range<i32>) {
        let own = self.solids.cells_under(self.size.at(self.feet));
        if !self.solids.any(CellRect::new(own.x0, rows.start, own.x1, rows.end)) {
            let place = Vec2::new(self.feet.x, y);
            self.offer(place);
            if self.nearest == Some(place) || !self.improves((y - self.feet.y).abs()) {
                return;
            }
        }
        let (wide, width) = (self.size.width + 1.0, f64::from(self.solids.mask.width()));
        let first = floor(limit(self.feet.x - self.reach, 0.0, width) - wide) >> 6;
        let last = floor(limit(self.feet.x + self.reach, 0.0, width) + wide) >> 6;
        let mut gap = 64 * first;
        for tx in first..=last + 1 {
            let solid = if tx > last { u64::MAX } else { self.solids.stacked(tx, rows.clone(), u64::MAX) };
            for run in runs(solid) {
                let (left, right, half) = (f64::from(gap), f64::from(64 * tx + run.start), self.size.width / 2.0);
                if right - left >= self.size.width - SLOP {
                    self.offer(Vec2::new(limit(self.feet.x, left + half, right - half), y));
                }
                gap = 64 * tx + run.end;
            }
        }
    }

    fn improves(&self, distance: f64) -> bool {
        distance < self.reach || (distance == self.reach && self.nearest.is_none())
    }

    fn offer(&mut self, place: Vec2) {
        let distance = length(place - self.feet);
        if self.improves(distance) && (self.accepts)(place) {
            (self.nearest, self.reach) = (Some(place), distance);
        }
    }
}
