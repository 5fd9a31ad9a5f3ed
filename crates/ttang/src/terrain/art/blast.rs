//! Round craters: erasing and scorching in one pass, four pixels at a time.

use wide::{f32x4, i32x4};

use super::block::{Block, Cell};
use super::{Brush, Cover, Outline, Relation};
use crate::geometry::{CellRect, NumberError, Shape, Vec2, circle_takes};
use crate::pixels::Rgba;
use crate::terrain::Mask;
use crate::terrain::lanes::{ROUNDER, floats, integers};
use crate::terrain::mask::bits;

/// A centre farther than this many pixels is moved nearer, since `f32` would blur the rim. The rim's curve differs by
/// a hundredth of a pixel at most.
const FARTHEST_CENTER: f64 = 16_384.0;

/// The soot around a crater: a radial gradient that colours the ground and never the air.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Clone)]
pub(in crate::terrain) struct Blast<'a> {
    pub(in crate::terrain) center: Vec2,
    pub(in crate::terrain) radius: f64,
    pub(in crate::terrain) scorch: Option<&'a Scorch>,
}

impl<'a> Blast<'a> {
    pub(in crate::terrain) fn checked(center: Vec2, radius: f64, scorch: &'a Scorch) -> Result<Self, NumberError> {
        NumberError::check_share("the scorch's start", scorch.start)?;
        NumberError::check_share("the scorch's middle", scorch.middle)?;
        NumberError::check("the scorch's reach", scorch.reach, 0.0, 4096.0, "from 0 to 4096")?;
        let Shape::Circle { center, radius } = Shape::circle(center, radius).checked()? else { unreachable!() };
        Ok(Self { center, radius, scorch: Some(scorch) })
    }

    pub(in crate::terrain) fn circle(&self) -> Shape<'static> {
        Shape::circle(self.center, self.radius)
    }

    fn reach(&self) -> f64 {
        self.scorch.map_or(0.0, |scorch| scorch.reach)
    }

    /// The blast as the tile at `cells` sees it.
    fn burner(&self, cells: CellRect, scale: i32) -> Burner {
        let fine = f64::from(scale);
        let offset = (self.center - Vec2::new(cells.x0.into(), cells.y0.into())) * fine;
        let nearer = (offset.length() - FARTHEST_CENTER).max(0.0);
        let center = offset * (FARTHEST_CENTER / (FARTHEST_CENTER + nearer));
        let in_pixels = |radius: f64| (radius * fine - nearer) as f32;
        let radius = in_pixels(self.radius);
        let square = |radius: f32| floats(radius.max(0.0) * radius.max(0.0));
        let across = |column: f32| {
            let gap = f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + floats(column - center.x as f32);
            gap * gap
        };
        Burner {
            across: [across(0.0), across(4.0), across(8.0), across(12.0)],
            center_y: center.y as f32,
            rim: [square(radius - 0.75), square(radius + 0.75)],
            untouched: square(in_pixels(self.radius + self.reach())).fast_max(square(radius + 0.75)),
            gone: square(radius - 0.71 * scale as f32 - 0.5),
            edge: floats(0.5 - radius),
            least_kept: floats((1.0 - 2.0 * self.radius * fine).max(0.0) as f32),
            soot: self.scorch.map(|scorch| {
                Soot::new(scorch, in_pixels(scorch.start * self.radius), in_pixels(self.radius + scorch.reach))
            }),
            units: Units { one: f32x4::ONE, opaque: floats(255.0), rounder: ROUNDER, low_byte: integers(255) },
        }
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
        Outline::new(self.circle()).cover(cells, scale, solid, cover);
    }

    fn erase(&mut self, cells: CellRect, scale: i32, solid: &Mask, before: &Block, after: &mut Block) {
        let rim = self.burner(cells, scale).burn(after);
        let mut still_solid = [0; 16];
        if rim != [0; 16] {
            solid.window(cells.x0, cells.y0, &mut still_solid[..cells.height() as usize]);
        }
        for (y, rows) in (0..cells.height() as i32).zip(rim.chunks(scale as usize)) {
            let mut pixels = u64::from(rows.iter().fold(0, |any, row| any | row));
            for x in 0..cells.width() as i32 {
                if pixels == 0 {
                    break;
                }
                if pixels & bits::below(scale) != 0 {
                    let taken = still_solid[y as usize] >> x & 1 == 0
                        && circle_takes(self.center, self.radius, cells.x0 + x, cells.y0 + y);
                    Cell { x, y, scale }.settle_erasure(before, after, taken);
                }
                pixels >>= scale;
            }
        }
    }
}

/// A [`Blast`] measured in one tile's pixels.
struct Burner {
    /// Each column's distance from the centre, squared, as are `rim`, `untouched` and `gone`.
    across: [f32x4; 4],
    center_y: f32,
    rim: [f32x4; 2],
    untouched: f32x4,
    /// Deeper than this, a pixel's whole cell is taken, so its colour cannot be wanted again.
    gone: f32x4,
    /// Added to a pixel's distance, this gives the share of it that is kept.
    edge: f32x4,
    /// A circle thinner than a pixel cannot clear one.
    least_kept: f32x4,
    soot: Option<Soot>,
    units: Units,
}

impl Burner {
    /// Erases and scorches a tile. Returns, for each row, the pixels that the circle's edge passes near.
    ///
    /// Inlined, a browser's compiler would work out the fields and constants again for every four pixels.
    #[inline(never)]
    fn burn(&self, block: &mut Block) -> [u16; 16] {
        let (mut rim, units) = ([0; 16], &self.units);
        let rows = block.as_chunks_mut::<4>().0.as_chunks_mut::<4>().0;
        for (y, (row, rim)) in rows.iter_mut().zip(&mut rim).enumerate() {
            let down = y as f32 + 0.5 - self.center_y;
            for (group, pixels) in row.iter_mut().enumerate() {
                let squared = self.across[group] + floats(down * down);
                if squared.simd_ge(self.untouched).all() {
                    continue;
                }
                if squared.simd_lt(self.gone).all() {
                    *pixels = bytemuck::cast(i32x4::ZERO);
                    continue;
                }
                *rim |=
                    ((squared.simd_ge(self.rim[0]) & squared.simd_le(self.rim[1])).to_bitmask() as u16) << (4 * group);
                let (packed, distance): (i32x4, _) = (bytemuck::cast(*pixels), squared.sqrt());
                let kept = (distance + self.edge).fast_max(self.least_kept).fast_min(units.one);
                let alpha = units.byte(packed, 3).min(units.rounded(kept * units.opaque));
                let color = match &self.soot {
                    Some(soot) => soot.over(packed, distance, units),
                    None => packed & integers(0xff_ffff),
                };
                *pixels = bytemuck::cast(color | alpha << 24);
            }
        }
        rim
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
    fn over(&self, pixels: i32x4, distance: f32x4, units: &Units) -> i32x4 {
        let share = |value: f32x4| value.fast_max(f32x4::ZERO).fast_min(units.one);
        let (outwards, unfaded) =
            (share((distance - self.start) * self.rates[0]), share((self.end - distance) * self.rates[1]));
        let soot = |channel: usize| outwards * self.channels[channel][1] + self.channels[channel][0];
        let strength = soot(3) * unfaded;
        units.blend(units.byte(pixels, 0), soot(0), strength)
            | units.blend(units.byte(pixels, 1), soot(1), strength) << 8
            | units.blend(units.byte(pixels, 2), soot(2), strength) << 16
    }
}

/// Constants, held as data so that each is loaded and not built anew.
struct Units {
    one: f32x4,
    opaque: f32x4,
    rounder: f32x4,
    low_byte: i32x4,
}

impl Units {
    #[inline(always)]
    fn byte(&self, pixels: i32x4, index: i32) -> i32x4 {
        pixels >> (8 * index) & self.low_byte
    }

    #[inline(always)]
    fn blend(&self, ground: i32x4, soot: f32x4, strength: f32x4) -> i32x4 {
        self.rounded(ground.round_float() + (soot - ground.round_float()) * strength)
    }

    /// The nearest whole numbers to values from 0 to 255.
    #[inline(always)]
    fn rounded(&self, values: f32x4) -> i32x4 {
        bytemuck::cast::<_, i32x4>(values + self.rounder) & self.low_byte
    }
}
