//! Untouched textured ground from far away, worked out from counts of cells.
//!
//! Smoothing moves the surface by less than a cell, and evenly to both sides. So where one pixel stands for 16 × 16, its
//! alpha is very nearly the share of its cells that are solid, and its colour follows from the share that is in the band.

use super::{Art, Base, Node, Texturing};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::pixels::{Premultiplied, Rgba};
use crate::render::SKETCH_REDUCTION;
use crate::terrain::Mask;

impl Art {
    /// See [`Source::sketch`](crate::render::Source::sketch).
    pub(in crate::terrain) fn sketch(&self, area: PixelRect, target: &mut [Premultiplied]) -> bool {
        let Base::Textured(texturing, mask) = &*self.base else { return false };
        let mut is_untouched = true;
        self.tree.walk(cells_under(area, self.scale).blocks(self.span, self.span), &mut |_, node| {
            is_untouched &= matches!(node, Node::Base | Node::Branch(_));
            is_untouched && matches!(node, Node::Branch(_))
        });
        let is_known = is_untouched && texturing.paint.plain().paint(area, SKETCH_REDUCTION, target);
        if is_known {
            // A strip's cells, with the band's depth on each side, fit in a word.
            let step = ((30 * self.scale) >> SKETCH_REDUCTION).max(1);
            for x0 in (area.x0..area.x1).step_by(step as usize) {
                let strip = PixelRect::new(x0, area.y0, area.x1.min(x0 + step), area.y1);
                texturing.sketch(mask, strip, &mut target[(x0 - area.x0) as usize..], area.width() as usize);
            }
        }
        is_known
    }
}

impl Texturing {
    /// Gives the band and the outline to a strip of pixels that hold the paint.
    fn sketch(&self, mask: &Mask, strip: PixelRect, target: &mut [Premultiplied], stride: usize) {
        let (scale, depth) = (self.scale as i32, self.edge_width as i32);
        let cells = cells_under(strip, scale);
        let mut window = vec![0; cells.grown(depth).height() as usize];
        mask.window_clamped(cells.x0 - depth, cells.y0 - depth, &mut window);
        for (y, line) in (strip.y0..strip.y1).zip(target.chunks_mut(stride)) {
            let own = cells_under(PixelRect::new(strip.x0, y, strip.x1, y + 1), scale);
            let mut rows = [(0, 0); 16];
            let rows = &mut rows[..own.height() as usize];
            for (row, pair) in ((own.y0 - cells.y0) as usize..).zip(&mut *rows) {
                let ground = window[row + depth as usize];
                *pair =
                    (ground >> depth, if ground == 0 { 0 } else { (ground & !self.erode(&window[row..])) >> depth });
            }
            for (x, pixel) in (strip.x0..strip.x1).zip(line) {
                let own = cells_under(PixelRect::sized(x, y, 1, 1), scale);
                let columns = bits::run(own.x0 - cells.x0, own.x1 - cells.x0);
                let count = |(solid, band), &(ground, edge): &(u64, u64)| {
                    (solid + (ground & columns).count_ones(), band + (edge & columns).count_ones())
                };
                let (solid, band) = rows.iter().fold((0, 0), count);
                *pixel = mixed(*pixel, self.edge_color, solid, band, own.area() as u32);
            }
        }
    }
}

fn cells_under(area: PixelRect, scale: i32) -> CellRect {
    area.scaled::<()>(1 << SKETCH_REDUCTION).blocks(scale, scale)
}

/// The mean of `all` cells, of which some are `solid`, and some of those in the `band`.
fn mixed(paint: Premultiplied, Rgba(edge): Rgba, solid: u32, band: u32, all: u32) -> Premultiplied {
    if band == 0 && (solid == 0 || solid == all) {
        return if solid == 0 { Premultiplied::default() } else { paint };
    }
    let (tinted, whole) = (band * u32::from(edge[3]), 255 * all);
    let mix = |own: u8, edge: u8| {
        ((u32::from(own) * (255 * solid - tinted) + u32::from(edge) * tinted + whole / 2) / whole) as u8
    };
    let [red, green, blue, _] = paint.0;
    Premultiplied([mix(red, edge[0]), mix(green, edge[1]), mix(blue, edge[2]), mix(255, 255)])
}
