use super::layer::Layer;
use super::mipmap::MipLevel;
use super::tileset::{Art, Tileset};
use super::transform::Transform;
use super::variant::{Variant, covering};
use crate::geometry::{PixelRect, Rect, Vec2};
use crate::pixels::{Premultiplied, Rgba, premultiply};

/// An index that stays negative whatever index of a pixel, or copy of itself, is added to it.
const OUTSIDE: i32 = -(1 << 30);

/// Reads one frame of a variant as its layer shows it: flipped, turned, scaled, tinted and faded.
pub(super) struct Sampler<'a> {
    layer: &'a Layer,
    variant: &'a Variant,
    art: &'a Art,
    transform: Transform,
}

impl<'a> Sampler<'a> {
    #[inline(never)]
    pub fn new(layer: &'a Layer, variant: &'a Variant, frame: usize, tileset: &'a Tileset) -> Self {
        let art = tileset.frame(variant.art, frame);
        Self { layer, variant, art, transform: variant.transform(art, tileset, &layer.layout) }
    }

    /// The rows of `area`, in scaled pixels, when the variant's anchor is `phase` art pixels right of and below (0, 0).
    pub fn sample(&self, area: PixelRect, mip: MipLevel, phase: (i32, i32)) -> Vec<Premultiplied> {
        let (grid, points) = if mip.averages { (mip.unscaled(area), MipLevel::reduced(0)) } else { (area, mip) };
        let mut pixels = self.read(grid, points, phase);
        premultiply(&mut pixels);
        let mut pixels = bytemuck::cast_vec(pixels);
        self.shade(&mut pixels);
        if mip.averages {
            self.reduce(&mut pixels, grid.translated(-phase.0, -phase.1), 1 << mip.halvings);
        }
        pixels
    }

    /// The picture's pixel at the centre of each pixel of `area`.
    fn read(&self, area: PixelRect, mip: MipLevel, phase: (i32, i32)) -> Vec<Rgba> {
        let (back, picture) = (self.transform.inverse(), self.art.image.pixels());
        let center = |scaled: i32, phase: i32| f64::from(mip.center(scaled) - phase) + 0.5;
        // Unless the tile is turned by an odd angle, x decides one of its picture's coordinates and y the other.
        let (upright, sideways) = (back.x_axis.y == 0.0, back.x_axis.x == 0.0);
        let mut across = vec![0; area.width() as usize];
        let mut pixels: Vec<Rgba> = bytemuck::zeroed_vec(area.area() as usize);
        let mut is_run = false;
        for (y, row) in (area.y0..).zip(pixels.chunks_exact_mut(across.len().max(1))) {
            let y = center(y, phase.1);
            let mut down = self.index(back.apply(Vec2::new(0.0, y)), sideways);
            if !upright && !sideways {
                down = 0;
                for (x, index) in (area.x0..).zip(&mut across) {
                    let point = back.apply(Vec2::new(center(x, phase.0), y));
                    *index = self.index(point, true) + self.index(point, false);
                }
            } else if y == center(area.y0, phase.1) {
                for (x, index) in (area.x0..).zip(&mut across) {
                    *index = self.index(back.apply(Vec2::new(center(x, phase.0), 0.0)), upright);
                }
                is_run = across.windows(2).all(|pair| pair[1] == pair[0] + 1);
            }
            match picture.get((across[0] + down) as usize..).and_then(|rest| rest.get(..row.len())) {
                Some(run) if is_run => row.copy_from_slice(run),
                _ => row.iter_mut().zip(&across).for_each(|(pixel, across)| {
                    *pixel = picture.get((across + down) as usize).copied().unwrap_or_default();
                }),
            }
        }
        pixels
    }

    /// What a point's x or y adds to the index of its pixel. On the edge between two pixels it takes the first.
    #[inline(never)]
    fn index(&self, point: Vec2, of_x: bool) -> i32 {
        let Art { image, source, .. } = self.art;
        let (at, first, end, pitch) =
            if of_x { (point.x, source.x0, source.x1, 1) } else { (point.y, source.y0, source.y1, image.width()) };
        if at > 0.0 && at <= f64::from(end - first) { (first + (at - 1e-9) as i32) * pitch as i32 } else { OUTSIDE }
    }

    fn shade(&self, pixels: &mut [Premultiplied]) {
        let style = self.layer.style();
        let times = |a: u8, b: u8| ((u32::from(a) * u32::from(b) + 127) / 255) as u8;
        let Variant { pose, shade, .. } = self.variant;
        let own = pose.as_ref().map(|pose| pose.opacity).or(shade.as_ref().map(|shade| shade.opacity));
        let opacity = style.opacity * own.unwrap_or(1.0);
        let (tint, fade) = (style.tint.0, ((opacity * 256.0) as u32 * 255 / 256) as u8);
        let tinted = tint != [255; 4];
        if !tinted && fade == 255 {
            return;
        }
        for Premultiplied(pixel) in pixels {
            let alpha = pixel[3];
            for (index, channel) in pixel.iter_mut().enumerate() {
                if tinted && index < 3 {
                    // Tiled tints a pixel as it would look over white.
                    *channel = times(times(*channel + (255 - alpha), tint[index]), alpha);
                }
                *channel = times(times(*channel, tint[3]), fade);
            }
        }
    }

    /// Averages squares of `side` pixels. `area` is measured from the anchor.
    ///
    /// Two tiles that each half cover a pixel would leave a quarter of it showing through, as a grid of lines. So where
    /// tiles may meet, the pixel goes wholly to whichever covers its centre.
    fn reduce(&self, pixels: &mut Vec<Premultiplied>, area: PixelRect, side: usize) {
        let (width, height) = (area.width() as usize, area.height() as usize);
        let picture = Rect::new(0.0, 0.0, self.art.source.width().into(), self.art.source.height().into());
        let edges = covering(self.transform.bounds(picture));
        let mut done = 0;
        for y in (0..height).step_by(side) {
            for x in (0..width).step_by(side) {
                // Red, blue, green and alpha, in 16 bits each.
                let (mut sums, mut covered) = (0, 0);
                for row in y..y + side {
                    for pixel in &pixels[row * width + x..][..side] {
                        let pixel = u64::from(u32::from_le_bytes(pixel.0));
                        sums += (pixel | pixel << 24) & 0x00ff_00ff_00ff_00ff;
                        covered += u32::from(pixel != 0);
                    }
                }
                let mut count = (side * side) as u32;
                let (left, top) = (area.x0 + x as i32, area.y0 + y as i32);
                if covered > 0
                    && covered < count
                    && self.may_meet(PixelRect::sized(left, top, side as u32, side as u32), edges)
                {
                    count = covered;
                    sums *= u64::from(pixels[(y + side / 2) * width + x + side / 2].0[3] != 0);
                }
                let mean = |shift: u32| ((u32::from((sums >> shift) as u16) + count / 2) / count) as u8;
                pixels[done] = Premultiplied([mean(0), mean(32), mean(16), mean(48)]);
                done += 1;
            }
        }
        pixels.truncate(done);
    }

    /// Whether the picture's `edges` run through these pixels, or a slanted edge between cells through or beside them.
    #[inline(never)]
    fn may_meet(&self, square: PixelRect, edges: PixelRect) -> bool {
        let layout = &self.layer.layout;
        let (x, y) = layout.anchor(0, 0);
        let cell = |dx: i32, dy: i32| layout.cell_at(Vec2::new((x + dx).into(), (y + dy).into()));
        let (left, top, right, bottom) = (square.x0 - 1, square.y0 - 1, square.x1 + 1, square.y1 + 1);
        let crosses_cells = || {
            let first = cell(left, top);
            first != cell(right, bottom) || first != cell(right, top) || first != cell(left, bottom)
        };
        !edges.contains(square.x0, square.y0)
            || !edges.contains(square.x1 - 1, square.y1 - 1)
            || (!layout.is_rectangular() && crosses_cells())
    }
}
