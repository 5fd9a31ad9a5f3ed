use super::form::{Form, covering};
use super::layer::Layer;
use super::lens::Lens;
use super::tileset::{Art, Tileset};
use super::transform::Transform;
use crate::geometry::{PixelRect, Rect, Vec2};
use crate::pixels::{Premultiplied, Rgba, premultiply};

/// An index that stays negative whatever index of a pixel, or copy of itself, is added to it.
const OUTSIDE: i32 = -(1 << 30);

/// Reads one frame of a form as its layer shows it: flipped, turned, scaled, tinted and faded.
pub(super) struct Sampler<'a> {
    layer: &'a Layer,
    form: &'a Form,
    art: &'a Art,
    transform: Transform,
}

impl<'a> Sampler<'a> {
    pub fn new(layer: &'a Layer, form: &'a Form, frame: usize, tileset: &'a Tileset) -> Self {
        let art = tileset.frame(form.art, frame);
        Self { layer, form, art, transform: form.transform(art, tileset, &layer.layout) }
    }

    /// The rows of `area`, in scaled pixels, when the form's anchor is `phase` art pixels right of and below (0, 0).
    pub fn sample(&self, area: PixelRect, lens: Lens, phase: (i32, i32)) -> Vec<Premultiplied> {
        let (grid, points) = if lens.averages { (lens.unscaled(area), Lens::reduced(0)) } else { (area, lens) };
        let centers = |first: i32, end: i32, phase: i32| -> Vec<f64> {
            (first..end).map(|scaled| f64::from(points.center(scaled) - phase) + 0.5).collect()
        };
        let mut pixels = self.read(&centers(grid.x0, grid.x1, phase.0), &centers(grid.y0, grid.y1, phase.1));
        premultiply(&mut pixels);
        let mut pixels = bytemuck::cast_vec(pixels);
        self.shade(&mut pixels);
        if lens.averages {
            self.reduce(&pixels, grid.translated(-phase.0, -phase.1), 1 << lens.halvings)
        } else {
            pixels
        }
    }

    /// The picture's pixel at each x of each y.
    fn read(&self, xs: &[f64], ys: &[f64]) -> Vec<Rgba> {
        let (Art { image, source, .. }, back) = (self.art, self.transform.inverse());
        // A point on the edge between two pixels takes the first.
        let part = |at: f64, first: i32, end: i32, pitch: u32| {
            let inside = at > 0.0 && at <= f64::from(end - first);
            if inside { (first + (at - 1e-9) as i32) * pitch as i32 } else { OUTSIDE }
        };
        let column = |point: Vec2| part(back.apply(point).x, source.x0, source.x1, 1);
        let row = |point: Vec2| part(back.apply(point).y, source.y0, source.y1, image.width());
        let pixel = |index: i32| image.pixels().get(index as usize).copied().unwrap_or_default();
        // Unless the tile is turned by an odd angle, x decides one of its picture's coordinates and y the other.
        let (upright, sideways) = (back.x_axis.y == 0.0, back.x_axis.x == 0.0);
        let index = |point: Vec2, is_column: bool| if is_column { column(point) } else { row(point) };
        let across: Vec<_> = xs.iter().map(|&x| index(Vec2::new(x, 0.0), upright)).collect();
        let mut pixels = Vec::with_capacity(xs.len() * ys.len());
        for &y in ys {
            if upright || sideways {
                let down = index(Vec2::new(0.0, y), sideways);
                pixels.extend(across.iter().map(|across| pixel(across + down)));
            } else {
                pixels.extend(xs.iter().map(|&x| pixel(column(Vec2::new(x, y)) + row(Vec2::new(x, y)))));
            }
        }
        pixels
    }

    fn shade(&self, pixels: &mut [Premultiplied]) {
        let style = self.layer.style();
        let times = |a: u8, b: u8| ((u32::from(a) * u32::from(b) + 127) / 255) as u8;
        let opacity = style.opacity * self.form.pose.as_ref().map_or(1.0, |pose| pose.opacity);
        let (tint, fade) = (style.tint.0, ((opacity * 256.0) as u32 * 255 / 256) as u8);
        let tinted = tint != [255; 4];
        if !tinted && fade == 255 {
            return;
        }
        for Premultiplied(pixel) in pixels {
            let alpha = pixel[3];
            // Tiled tints a pixel as it would look over white.
            for channel in (0..3).filter(|_| tinted) {
                pixel[channel] = times(times(pixel[channel] + (255 - alpha), tint[channel]), alpha);
            }
            *pixel = pixel.map(|channel| times(times(channel, tint[3]), fade));
        }
    }

    /// Averages squares of `side` pixels. `area` is measured from the anchor.
    ///
    /// Two tiles that each half cover a pixel would leave a quarter of it showing through, as a grid of lines. So where
    /// tiles may meet, the pixel goes wholly to whichever covers its centre.
    fn reduce(&self, pixels: &[Premultiplied], area: PixelRect, side: usize) -> Vec<Premultiplied> {
        let width = area.width() as usize;
        let picture = Rect::new(0.0, 0.0, self.art.source.width().into(), self.art.source.height().into());
        let edges = covering(self.transform.bounds(picture));
        let mut reduced = Vec::with_capacity(pixels.len() / (side * side));
        for (x, y) in PixelRect::sized(0, 0, area.width() / side as u32, area.height() / side as u32).positions() {
            let (x, y) = (x as usize * side, y as usize * side);
            let (mut sums, mut covered) = ([0u32; 4], 0);
            for row in 0..side {
                for Premultiplied(pixel) in &pixels[(y + row) * width + x..][..side] {
                    sums = std::array::from_fn(|channel| sums[channel] + u32::from(pixel[channel]));
                    covered += u32::from(pixel[3] != 0);
                }
            }
            let mut count = (side * side) as u32;
            let square = PixelRect::sized(area.x0 + x as i32, area.y0 + y as i32, side as u32, side as u32);
            if covered > 0 && covered < count && (square.intersection(edges) != square || self.crosses_cells(square)) {
                count = if pixels[(y + side / 2) * width + x + side / 2].0[3] == 0 { u32::MAX / 2 } else { covered };
            }
            reduced.push(Premultiplied(sums.map(|sum| ((sum + count / 2) / count) as u8)));
        }
        reduced
    }

    /// Whether a slanted edge between cells runs through these pixels, or beside them.
    fn crosses_cells(&self, square: PixelRect) -> bool {
        let layout = &self.layer.layout;
        let (x, y) = layout.anchor(0, 0);
        let PixelRect { x0, y0, x1, y1, .. } = square.translated(x, y).grown(1);
        let cell = |(x, y): (i32, i32)| layout.cell_at(Vec2::new(x.into(), y.into()));
        !layout.is_rectangular()
            && [(x1, y0), (x0, y1), (x1, y1)].into_iter().any(|corner| cell(corner) != cell((x0, y0)))
    }
}
