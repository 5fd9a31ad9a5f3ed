//! Round craters: erasing and scorching in one pass, four pixels at a time.

use wide::{f32x4, i32x4};

use super::block::{Block, Cell, Marks, rounded};
use super::coverage::brought_near;
use super::{Brush, Cover, Relation, ShapeBrush};
use crate::geometry::lanes::{floats, integers};
use crate::geometry::{Bounds, CellRect, NumberError, Shape, Vec2, bits, checked_circle, circle_takes};
use crate::pixels::Rgba;
use crate::terrain::Mask;

/// The soot around a crater: a radial gradient that colours the ground and never the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scorch {
    /// Where it starts, as a share of the radius from 0 to 1. Lower values make the rim paler.
    pub start: f64,
    /// Where it ends, in cells beyond the radius.
    pub reach: f64,
    /// The colour at the start.
    pub inner_color: Rgba,
    /// The colour at the middle, from where it fades to nothing.
    pub middle_color: Rgba,
    /// Where the middle is, from 0 at the start to 1 at the end.
    pub middle: f64,
}

impl Default for Scorch {
    fn default() -> Self {
        Self {
            start: 0.9,
            reach: 4.0,
            inner_color: Rgba([30, 12, 5, 217]),
            middle_color: Rgba([60, 25, 10, 115]),
            middle: 0.5,
        }
    }
}

/// Erases a checked circle.
#[derive(Clone, Copy)]
pub(in crate::terrain) struct Blast<'a> {
    pub(in crate::terrain) center: Vec2,
    pub(in crate::terrain) radius: f64,
    pub(in crate::terrain) scorch: Option<&'a Scorch>,
}

impl<'a> Blast<'a> {
    pub(in crate::terrain) fn checked(center: Vec2, radius: f64, scorch: &'a Scorch) -> Result<Self, NumberError> {
        Bounds::SHARE.check("the scorch's start", scorch.start)?;
        Bounds::SHARE.check("the scorch's middle", scorch.middle)?;
        Bounds(0.0, 4096.0, "from 0 to 4096").check("the scorch's reach", scorch.reach)?;
        let (center, radius) = checked_circle(center, radius)?;
        Ok(Self { center, radius, scorch: Some(scorch) })
    }

    fn circle(&self) -> Shape<'static> {
        Shape::circle(self.center, self.radius)
    }

    fn reach(&self) -> f64 {
        self.scorch.map_or(0.0, |scorch| scorch.reach)
    }

    /// Erases and scorches a tile. Returns the pixels that the circle's edge passes near.
    fn burn(&self, cells: CellRect, scale: i32, block: &mut Block) -> Marks {
        let fine = f64::from(scale);
        let (center, nearer) = brought_near(self.center, cells, scale);
        let in_pixels = |radius: f64| (radius * fine - nearer) as f32;
        let radius = in_pixels(self.radius);
        let soot = self.scorch.map(|scorch| {
            Soot::new(scorch, in_pixels(scorch.start * self.radius), in_pixels(self.radius + scorch.reach))
        });

        let square = |radius: f32| floats(radius.max(0.0) * radius.max(0.0));
        let (rim_start, rim_end) = (square(radius - 0.75), square(radius + 0.75));
        let untouched = square(in_pixels(self.radius + self.reach())).fast_max(rim_end);
        // Inside this radius a pixel's whole cell is removed, so no correction will restore it, and it can be zeroed.
        let gone = square(radius - 0.71 * scale as f32 - 0.5);
        // A circle thinner than a pixel cannot clear one.
        let least_kept = floats((1.0 - 2.0 * self.radius * fine).max(0.0) as f32);
        let across: [f32x4; 4] = std::array::from_fn(|group| {
            let gap = f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + floats(4.0 * group as f32 - center.x as f32);
            gap * gap
        });

        let mut rim = Marks::default();
        let rows = block.as_chunks_mut::<4>().0.as_chunks_mut::<4>().0;
        for (y, row) in rows.iter_mut().enumerate() {
            let down = y as f32 + 0.5 - center.y as f32;
            for (group, pixels) in row.iter_mut().enumerate() {
                let squared = across[group] + floats(down * down);
                if squared.simd_ge(untouched).all() {
                    continue;
                }
                if squared.simd_lt(gone).all() {
                    *pixels = bytemuck::cast(i32x4::ZERO);
                    continue;
                }
                rim.note(4 * y + group, bytemuck::cast(squared.simd_ge(rim_start) & squared.simd_le(rim_end)));
                let (packed, distance): (i32x4, _) = (bytemuck::cast(*pixels), squared.sqrt());
                let kept = (distance + floats(0.5 - radius)).fast_max(least_kept).fast_min(f32x4::ONE);
                let alpha = byte(packed, 3).min(rounded(kept * floats(255.0)));
                let color = match &soot {
                    Some(soot) => soot.over(packed, distance),
                    None => packed & integers(0xff_ffff),
                };
                *pixels = bytemuck::cast(color | alpha << 24);
            }
        }
        rim
    }
}

impl Brush for Blast<'_> {
    fn area(&self) -> CellRect {
        self.circle().cell_bounds(self.reach().max(0.5))
    }

    fn relation(&self, cells: CellRect) -> Relation {
        Relation::of(&self.circle(), self.reach(), cells)
    }

    fn cover(&mut self, cells: CellRect, scale: i32, solid: &Mask, cover: &mut Cover) {
        ShapeBrush::new(self.circle()).cover(cells, scale, solid, cover);
    }

    fn erase(&mut self, cells: CellRect, scale: i32, solid: &Mask, before: &Block, after: &mut Block) {
        let rim = self.burn(cells, scale, after);
        for y in 0..cells.height() as i32 {
            let marked = rim.cells(y, scale) & bits::below(cells.width() as i32);
            let still_solid = if marked == 0 { 0 } else { solid.word(cells.x0, cells.y0 + y) };
            for x in bits::ones(marked) {
                let taken =
                    (still_solid >> x & 1 == 0) & circle_takes(self.center, self.radius, cells.x0 + x, cells.y0 + y);
                Cell { x, y, scale }.settle_erasure(before, after, taken);
            }
        }
    }
}

/// A [`Scorch`] measured in pixels.
struct Soot {
    start: f32x4,
    end: f32x4,
    /// One over the width of the inner and of the outer half.
    rates: [f32x4; 2],
    /// Red, green and blue out of 255 and alpha out of 1, at the start, and how much each gains by the middle.
    channels: [[f32x4; 2]; 4],
}

impl Soot {
    fn new(scorch: &Scorch, start: f32, end: f32) -> Self {
        let rate = |share: f64| floats(1.0 / (share as f32 * (end - start)).max(1e-3));
        let channel = |index: usize, unit: f32| {
            let inner = f32::from(scorch.inner_color.0[index]) * unit;
            [floats(inner), floats(f32::from(scorch.middle_color.0[index]) * unit - inner)]
        };
        Self {
            start: floats(start),
            end: floats(end),
            rates: [rate(scorch.middle), rate(1.0 - scorch.middle)],
            channels: [channel(0, 1.0), channel(1, 1.0), channel(2, 1.0), channel(3, 1.0 / 255.0)],
        }
    }

    /// The colours of four pixels with the soot laid over them, and no alpha.
    #[inline(always)]
    fn over(&self, pixels: i32x4, distance: f32x4) -> i32x4 {
        let share = |value: f32x4| value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        let (outwards, unfaded) =
            (share((distance - self.start) * self.rates[0]), share((self.end - distance) * self.rates[1]));
        let soot = |channel: usize| outwards * self.channels[channel][1] + self.channels[channel][0];
        let strength = soot(3) * unfaded;
        blend(byte(pixels, 0), soot(0), strength)
            | blend(byte(pixels, 1), soot(1), strength) << 8
            | blend(byte(pixels, 2), soot(2), strength) << 16
    }
}

#[inline(always)]
fn byte(pixels: i32x4, index: i32) -> i32x4 {
    pixels >> (8 * index) & integers(255)
}

#[inline(always)]
fn blend(ground: i32x4, soot: f32x4, strength: f32x4) -> i32x4 {
    rounded(ground.round_float() + (soot - ground.round_float()) * strength)
}
