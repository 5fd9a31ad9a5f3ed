//! Untouched textured ground from far away, worked out from counts of cells.
//!
//! Smoothing moves the surface by less than a cell, and evenly to both sides. So where one pixel stands for many
//! cells, its alpha is very nearly the share of them that are solid, and its colour follows from the share in the band.

use super::{Art, Base, Node, Texturing};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::pixels::{Premultiplied, Rgba};
use crate::terrain::Mask;

impl Art {
    /// See [`Source::sketch`](crate::render::Source::sketch). It leaves the pixels whose cells `is_covered` by anything.
    pub(in crate::terrain) fn sketch(
        &self,
        area: PixelRect,
        reduction: u32,
        is_covered: &dyn Fn(CellRect) -> bool,
        target: &mut [Premultiplied],
    ) -> u64 {
        let Base::Textured(texturing, mask) = &*self.base else { return u64::MAX };
        let size = 1 << reduction;
        // Fewer than 4 × 4 cells a pixel would look rough, until the art is too small to make out.
        if size < (4 * self.scale).min(16) || !texturing.paint.plain().paint(area, reduction, target) {
            return u64::MAX;
        }
        let cells = texturing.cells_under(area, size);
        let in_map =
            PixelRect::new(0, 0, (self.cells.x1 * self.scale) >> reduction, (self.cells.y1 * self.scale) >> reduction);
        let mut left = bits_in(area, area) & !bits_in(area, in_map);
        self.tree.walk(cells.blocks(self.span, self.span), &mut |place, node| {
            if !matches!(node, Node::Base | Node::Branch(_)) {
                left |= bits_in(area, self.cells_of(place).scaled::<()>(self.scale).blocks(size, size));
            }
            matches!(node, Node::Branch(_))
        });
        if is_covered(cells) {
            for pixel in area.positions().map(|(x, y)| PixelRect::sized(x, y, 1, 1)) {
                left |= if is_covered(texturing.cells_under(pixel, size)) { bits_in(area, pixel) } else { 0 };
            }
        }
        // A strip's cells, with the band's depth on each side, fit in a word.
        let step = (62 - 2 * texturing.edge_width as i32) * self.scale / size;
        for x0 in (area.x0..area.x1).step_by(step as usize) {
            let strip = PixelRect::new(x0, area.y0, area.x1.min(x0 + step), area.y1);
            texturing.sketch(mask, strip, size, &mut target[(x0 - area.x0) as usize..], area.width() as usize);
        }
        left
    }
}

impl Texturing {
    /// Gives the band and the outline to a strip of pixels that hold the paint. Each is `size` of the art's each way.
    fn sketch(&self, mask: &Mask, strip: PixelRect, size: i32, target: &mut [Premultiplied], stride: usize) {
        let (cells, depth) = (self.cells_under(strip, size), self.edge_width as i32);
        let mut window = vec![0; cells.grown(depth).height() as usize];
        mask.window_clamped(cells.x0 - depth, cells.y0 - depth, &mut window);
        let mut columns = [0; 8];
        for (x, columns) in (strip.x0..strip.x1).zip(&mut columns) {
            let own = self.cells_under(PixelRect::sized(x, 0, 1, 1), size);
            *columns = bits::run(own.x0 - cells.x0, own.x1 - cells.x0);
        }
        for (y, line) in (strip.y0..strip.y1).zip(target.chunks_mut(stride)) {
            let own = self.cells_under(PixelRect::sized(0, y, 1, 1), size);
            let (mut rows, mut any, mut deep) = ([(0, 0); 16], 0, u64::MAX);
            let rows = &mut rows[..own.height() as usize];
            for (row, pair) in ((own.y0 - cells.y0) as usize..).zip(&mut *rows) {
                let ground = window[row + depth as usize] >> depth;
                let core = if ground == 0 { 0 } else { self.erode(&window[row..]) >> depth };
                (*pair, any, deep) = ((ground, ground & !core), any | ground, deep & core);
            }
            for (pixel, &columns) in line.iter_mut().zip(&columns[..strip.width() as usize]) {
                if any & columns == 0 {
                    *pixel = Premultiplied::default();
                } else if !deep & columns != 0 {
                    let count = |(solid, band), &(ground, edge): &(u64, u64)| {
                        (solid + (ground & columns).count_ones(), band + (edge & columns).count_ones())
                    };
                    let (solid, band) = rows.iter().fold((0, 0), count);
                    *pixel = mixed(*pixel, self.edge_color, solid, band, columns.count_ones() * own.height());
                }
            }
        }
    }

    /// The cells under pixels of the map that are each `size` of the art's.
    fn cells_under(&self, area: PixelRect, size: i32) -> CellRect {
        let down = |edge: i32| ((edge * size) as u32 / self.scale) as i32;
        let up = |edge: i32| ((edge * size) as u32).div_ceil(self.scale) as i32;
        CellRect::new(down(area.x0), down(area.y0), up(area.x1), up(area.y1))
    }
}

/// A bit for each pixel of a small `area` that is among `pixels`.
#[inline(never)]
fn bits_in(area: PixelRect, pixels: PixelRect) -> u64 {
    let own = pixels.intersection(area);
    let columns = bits::run(own.x0 - area.x0, own.x1 - area.x0);
    (own.y0..own.y1).fold(0, |all, y| all | columns << (8 * (y - area.y0)))
}

/// The mean of `all` cells, of which some are `solid`, and some of those in the `band`.
fn mixed(paint: Premultiplied, Rgba(edge): Rgba, solid: u32, band: u32, all: u32) -> Premultiplied {
    let (tinted, whole) = (band * u32::from(edge[3]), 255 * all);
    let mix = |own: u8, edge: u8| {
        ((u32::from(own) * (255 * solid - tinted) + u32::from(edge) * tinted + whole / 2) / whole) as u8
    };
    let [red, green, blue, _] = paint.0;
    Premultiplied([mix(red, edge[0]), mix(green, edge[1]), mix(blue, edge[2]), mix(255, 255)])
}
