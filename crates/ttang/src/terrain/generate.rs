//! Landscapes from seeded value noise: a fractal skyline, caves where a 2D field passes a threshold, and floating islands.

use super::mask::tiles_of;
use super::{Mask, MaskTile, TerrainError};
use crate::geometry::{Bounds, CellRect, bits};
use crate::history::digest;

/// What [`Mask::generate`] makes. Features are sized by the map's height, and each amount is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Landscape {
    /// The same seed, size and amounts give the same cells on every platform.
    pub seed: u32,
    /// The share of the map's height that is ground, on average.
    pub ground: f64,
    /// How tall the hills are. At 0 the ground is flat.
    pub hills: f64,
    /// How much of the ground is hollow.
    pub caves: f64,
    /// How many of the places in the sky with room for a floating island get one, rounded up.
    pub islands: f64,
}

impl Default for Landscape {
    fn default() -> Self {
        Self { seed: 0, ground: 0.42, hills: 0.5, caves: 0.3, islands: 0.3 }
    }
}

impl Mask {
    /// Hills, caves and floating islands.
    pub fn generate(width: u32, height: u32, landscape: &Landscape) -> Result<Self, TerrainError> {
        let Landscape { seed, ground, hills, caves, islands } = *landscape;
        for (name, amount) in [("ground", ground), ("hills", hills), ("caves", caves), ("islands", islands)] {
            Bounds::SHARE.check(name, amount)?;
        }
        let (mut mask, tall) = (Self::new(width, height)?, f64::from(height));
        let noise = |layer| Noise(digest::term(layer, seed.into()));
        let surface = |x: u32| tall * (1.0 - ground + 0.36 * hills * noise(0).fractal(x.into(), 0.6 * tall));
        let columns: Vec<_> = (0..width).map(|x| [surface(x).round() as i32, height as i32]).collect();
        mask.fill_columns(0, &columns);
        if caves > 0.0 {
            mask.dig_caves(noise(1), caves, &columns);
        }
        mask.float_islands(noise(2), islands, &columns);
        Ok(mask)
    }

    /// Sets the rows `top..bottom` that `columns` gives for each column from `left` on.
    fn fill_columns(&mut self, left: i32, columns: &[[i32; 2]]) {
        let (top, bottom) =
            columns.iter().fold((i32::MAX, 0), |(top, bottom), span| (top.min(span[0]), bottom.max(span[1])));
        let area = CellRect::new(left, top, left + columns.len() as i32, bottom).intersection(self.bounds());
        for (tx, ty) in tiles_of(area).positions() {
            // Each column is switched on at one row and off at another.
            let mut switches = [0u64; 65];
            for x in area.x0.max(64 * tx)..area.x1.min(64 * tx + 64) {
                let [top, bottom] = columns[(x - left) as usize];
                for y in [top, bottom.max(top)] {
                    switches[(y - 64 * ty).clamp(0, 64) as usize] ^= 1 << (x & 63);
                }
            }
            let (mut rows, mut on) = (*self.tile(tx, ty).rows(), 0);
            for (row, switch) in rows.iter_mut().zip(switches) {
                on ^= switch;
                *row |= on;
            }
            self.set_tile(tx, ty, &rows);
        }
    }

    /// Hollows the ground where a smooth field is positive. It is sampled on a lattice and interpolated bilinearly.
    fn dig_caves(&mut self, noise: Noise, amount: f64, ground: &[[i32; 2]]) {
        let tall = f64::from(self.height());
        let size = (0.13 * tall).clamp(8.0, 200.0);
        let step: usize = if size > 100.0 { 8 } else { 2 };
        let field = |x: i32, y: i32| {
            let depth = f64::from(y - ground[(x as usize).min(ground.len() - 1)][0]);
            let (x, y) = (f64::from(x) / size, f64::from(y) / size);
            // Caves close up towards the surface and the bottom of the map.
            let closing = (1.0 - depth / size).max(0.0) + (1.0 - 2.0 * (tall / size - y)).max(0.0);
            noise.at(0.45 * x, y) + 0.3 * noise.at(1.3 * x + 40.5, 2.3 * y + 0.5)
                - (0.8 - 0.75 * amount.sqrt())
                - 1.3 * closing
        };
        let (side, mut lattice) = (64 / step + 1, Vec::new());
        for (tx, ty) in self.tile_bounds().positions() {
            let mut rows = match self.tile(tx, ty) {
                MaskTile::Empty => continue,
                tile => *tile.rows(),
            };
            lattice.clear();
            lattice.extend(
                (0..side * side)
                    .map(|at| field(64 * tx + (at % side * step) as i32, 64 * ty + (at / side * step) as i32)),
            );
            for (y, row) in rows.iter_mut().enumerate() {
                let (above, down) = (&lattice[y / step * side..], (y % step) as f64 / step as f64);
                let at = |column: usize| lerp(above[column], above[column + side], down);
                for column in 0..side - 1 {
                    let (left, right, start) = (at(column), at(column + 1), (column * step) as i32);
                    let crossing = || start + (left / (left - right) * step as f64 + 0.5) as i32;
                    *row &= !match (left > 0.0, right > 0.0) {
                        (false, false) => 0,
                        (true, true) => bits::run(start, start + step as i32),
                        (true, false) => bits::run(start, crossing()),
                        (false, true) => bits::run(crossing(), start + step as i32),
                    };
                }
            }
            self.set_tile(tx, ty, &rows);
        }
    }

    /// Cuts the sky into slots, and puts an island in some of those that are clear of the ground.
    fn float_islands(&mut self, noise: Noise, amount: f64, ground: &[[i32; 2]]) {
        let (wide, tall) = (f64::from(self.width()), f64::from(self.height()));
        let size = (0.17 * tall).min(0.3 * wide).clamp(6.0, 260.0);
        let across = (wide / (3.0 * size)) as i32;
        let mut slots = Vec::new();
        for (column, row) in CellRect::new(0, 0, across, (tall / (2.2 * size)) as i32).positions() {
            let chance = |which: i32| noise.corner(3 * column + which, row);
            let x = (f64::from(column) + 0.5 + 0.12 * chance(0)) * wide / f64::from(across);
            let (y, reach) =
                ((2.2 * f64::from(row) + 1.15 + 0.25 * chance(1)) * size, (0.85 + 0.15 * chance(2)) * size);
            if ground[(x - reach) as usize..(x + reach) as usize].iter().all(|span| f64::from(span[0]) > y + size) {
                slots.push((x, y, reach));
            }
        }
        for pick in 0..(amount * slots.len() as f64).ceil() as u64 {
            let (x, y, reach) = slots.swap_remove((digest::term(pick, noise.0) % slots.len() as u64) as usize);
            let profile = |column: i32| {
                let (along, offset) = (f64::from(column) + 7.0 * y, (f64::from(column) + 0.5 - x) / reach);
                let middle = (1.0 - offset * offset).max(0.0);
                let top = y - reach * middle.sqrt() * (0.16 + 0.08 * noise.fractal(along, reach));
                let underside =
                    middle.sqrt() * 0.15 + middle * middle * (0.4 + 0.16 * noise.fractal(-along, 0.4 * reach));
                [top.round() as i32, (y + reach * underside).round() as i32]
            };
            let left = (x - reach) as i32;
            self.fill_columns(left, &(left..(x + reach) as i32).map(profile).collect::<Vec<_>>());
        }
    }
}

/// Smooth value noise from -1 to 1.
#[derive(Clone, Copy)]
struct Noise(u64);

impl Noise {
    fn corner(self, x: i32, y: i32) -> f64 {
        f64::from(digest::term(u64::from(x as u32) << 32 | u64::from(y as u32), self.0) as i32) / 2_147_483_648.0
    }

    fn at(self, x: f64, y: f64) -> f64 {
        let ease = |share: f64| share * share * (3.0 - 2.0 * share);
        let (column, row, across) = (x.floor() as i32, y.floor() as i32, ease(x - x.floor()));
        let along = |row| lerp(self.corner(column, row), self.corner(column + 1, row), across);
        lerp(along(row), along(row + 1), ease(y - y.floor()))
    }

    /// Fractal noise (fBm) along a line, from about -1 to 1. Its octaves run from this wavelength down to 14 cells.
    fn fractal(self, x: f64, mut length: f64) -> f64 {
        let (mut total, mut height) = (0.0, 0.62);
        for octave in 0.. {
            total += height * self.at(x / length + 0.37 * f64::from(octave), f64::from(-1 - octave));
            (length, height) = (length / 2.1, height * 0.42);
            if length < 14.0 {
                break;
            }
        }
        total
    }
}

fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}
