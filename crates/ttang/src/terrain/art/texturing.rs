//! Art that is worked out from the cells whenever it is read, and so takes no memory.

use wide::{f32x4, i32x4};

use super::Paint;
use super::block::{CLEAR, Cell, SIDE, Target, pixel_groups, with_alpha, zero_transparent};
use crate::geometry::lanes::{floats, integers};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::pixels::Rgba;
use crate::terrain::Mask;

/// The most that [`Texturing::edge_width`] can be: a tile and this much on each side fit in a word.
pub(super) const WIDEST_EDGE: u32 = 16;

/// Art from a repeating texture, with a band of colour along the ground's first surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Texturing {
    /// The ground.
    pub paint: Paint,
    /// Pixels of art along one side of a cell, from 1 to 16. Each crater's memory grows with its square.
    pub scale: u32,
    /// The band's colour. Its alpha lets the ground show through.
    pub edge_color: Rgba,
    /// How deep the band is, in cells, from 0 to 16.
    pub edge_width: u32,
    /// Only ground that faces up has the band, as with grass or snow.
    pub top_only: bool,
}

impl Default for Texturing {
    fn default() -> Self {
        Self {
            paint: Paint::default(),
            scale: 1,
            edge_color: Rgba([0x59, 0xc9, 0x4f, 255]),
            edge_width: 3,
            top_only: false,
        }
    }
}

impl Texturing {
    /// Paints `part` of the art for `mask`.
    pub(super) fn read(&self, mask: &Mask, part: PixelRect, target: &mut Target) {
        let scale = self.scale as i32;
        let cells: CellRect = part.blocks(scale, scale);
        match self.uniform(mask, cells) {
            Some(false) => return,
            Some(true) => return self.paint.read(part, target),
            None => {}
        }
        let span = (SIDE / scale) as u32;
        if cells.width().max(cells.height()) <= span {
            return self.read_surface(mask, cells, part, target);
        }
        let half = |length: u32| (length.div_ceil(span) / 2 * span) as i32;
        let (mut first, mut second) = (part, part);
        if cells.width() > cells.height() {
            first.x1 = (cells.x0 + half(cells.width())) * scale;
            second.x0 = first.x1;
        } else {
            first.y1 = (cells.y0 + half(cells.height())) * scale;
            second.y0 = first.y1;
        }
        self.read(mask, first, target);
        self.read(mask, second, target);
    }

    /// Whether the cells show nothing but paint, or nothing at all. It is `None` near the surface.
    pub(super) fn uniform(&self, mask: &Mask, cells: CellRect) -> Option<bool> {
        let is_solid = mask.get(cells.x0, cells.y0);
        mask.uniform(cells.grown(if is_solid { self.margin() } else { 2 }))
    }

    /// How far away a cell can be and still affect a pixel.
    fn margin(&self) -> i32 {
        self.edge_width as i32 + 2
    }

    /// Paints `part`, which lies in `cells`, which fit in a block.
    fn read_surface(&self, mask: &Mask, cells: CellRect, part: PixelRect, target: &mut Target) {
        let (scale, depth, margin) = (self.scale as i32, self.edge_width as i32, self.margin());
        let mut window = [0; 64];
        mask.window_clamped(cells.x0 - margin, cells.y0 - margin, &mut window[..cells.grown(margin).height() as usize]);
        let (mut ground, mut core) = ([0; 20], [0; 20]);
        for row in 0..cells.height() as usize + 4 {
            ground[row] = window[row + depth as usize] >> depth;
            core[row] = self.erode(&window[row..]) >> depth;
        }
        let (outer, inner) = (smooth(&ground, cells, scale), smooth(&core, cells, scale));
        let (area, mut block) = (cells.scaled(scale), CLEAR);
        self.paint.read(area, &mut Target::block(area, &mut block));
        let Rgba(edge) = self.edge_color;
        for ((pixels, &outer), &inner) in pixel_groups(&mut block).iter_mut().zip(&outer).zip(&inner) {
            if inner.simd_lt(outer).any() {
                let (band, whole) = ((outer - inner).max(i32x4::ZERO), outer.max(integers(1)));
                let share = quotients(band * integers(edge[3].into()), whole);
                let own: i32x4 = bytemuck::cast(*pixels);
                let mix = |channel: usize| {
                    let (own, edge) = (own >> (8 * channel as i32) & integers(255), integers(edge[channel].into()));
                    let sum = own * (integers(255) - share) + edge * share + integers(127);
                    quotients(sum, integers(255)) << (8 * channel as i32)
                };
                *pixels = bytemuck::cast(mix(0) | mix(1) | mix(2));
            }
            *pixels = with_alpha(*pixels, outer);
        }
        for y in 0..cells.height() as i32 {
            let [above, row, below] = [1, 2, 3].map(|step| ground[(y + step) as usize]);
            let (any, all) = (above | row | below, above & row & below);
            let surface = (any | any << 1 | any >> 1) & !(all & all << 1 & all >> 1);
            for x in bits::ones(surface >> 2 & bits::below(cells.width() as i32)) {
                Cell { x, y, scale }.conform(&mut block, row >> (x + 2) & 1 != 0);
            }
        }
        zero_transparent(&mut block);
        target.copy(part, &block, SIDE as usize, area.x0, area.y0);
    }

    /// Erosion by the band's width: the cells of `rows[edge_width]` that are deeper than the band.
    pub(super) fn erode(&self, rows: &[u64]) -> u64 {
        let depth = self.edge_width as i32;
        if self.top_only {
            return rows[..=depth as usize].iter().fold(u64::MAX, |core, row| core & row);
        }
        (-depth..=depth).zip(rows).fold(u64::MAX, |core, (down, row)| {
            let reach = (0..=depth).take_while(|across| across * across + down * down <= depth * (depth + 1));
            reach.fold(core, |core, across| core & row << across & row >> across)
        })
    }
}

/// Whole-number division of numbers under 2¹⁶, which floats do exactly.
#[inline(always)]
fn quotients(dividends: i32x4, divisors: i32x4) -> i32x4 {
    (dividends.round_float() / divisors.round_float()).trunc_int()
}

/// The alphas of a block of cells with their steps rounded off, in fours. `rows` start two cells above and to the left.
///
/// A 3 × 3 binomial blur gives each cell 0 to 16, clamped so that solid ones stay over 8 and empty ones under it. The
/// surface is where the bilinear interpolation of that is 8.
fn smooth(rows: &[u64; 20], cells: CellRect, scale: i32) -> [i32x4; 64] {
    let (width, height) = (cells.width() as i32, cells.height() as usize);
    let (rows, columns) = (&rows[..height + 4], bits::below(width + 4));
    // For each pixel along a side: the nearest cell before it, and how far it is towards the next.
    let step = |pixel: i32| {
        let halves = 2 * pixel + 1 + scale;
        ((halves / (2 * scale)) as usize, (halves % (2 * scale)) as f32 / (2 * scale) as f32)
    };
    let mut steps = [(0, 0.0); 16];
    (0..).zip(&mut steps).for_each(|(pixel, entry)| *entry = step(pixel));

    let mut lines = [[0.0f32; 16]; 18];
    for (line, rows) in lines.iter_mut().zip(rows.windows(3)) {
        let level = |total: u8| ((i32::from(total) - 8) * scale * 32 + 128) as f32;
        let (any, all) = ((rows[0] | rows[1] | rows[2]) & columns, rows[0] & rows[1] & rows[2] & columns);
        if any == 0 || all == columns {
            *line = bytemuck::cast([floats(level(if any == 0 { 0 } else { 16 })); 4]);
            continue;
        }
        // Eight cells at a time, one to a byte.
        let mut totals = [0u64; 3];
        for (eight, total) in (0..width + 2).step_by(8).zip(&mut totals) {
            let bytes = |row: u64, shift: i32| u64::from_le_bytes(bits::unpack(row >> (eight + shift)));
            let weigh = |row: u64| bytes(row, 0) + 2 * bytes(row, 1) + bytes(row, 2);
            *total = (weigh(rows[0]) + 2 * weigh(rows[1]) + weigh(rows[2])).to_le();
        }
        let (totals, mut blur) = (bytemuck::cast::<_, [u8; 24]>(totals), [0.0; 18]);
        for (x, (blurred, &total)) in blur.iter_mut().zip(&totals).enumerate().take(width as usize + 2) {
            *blurred = level(if rows[1] >> (x + 1) & 1 != 0 { total.max(10) } else { total.min(6) });
        }
        for (pixel, &(column, across)) in line.iter_mut().zip(&steps) {
            *pixel = blur[column] + (blur[column + 1] - blur[column]) * across;
        }
    }

    let (lines, mut alphas) = (bytemuck::cast::<_, [[f32x4; 4]; 18]>(lines), [i32x4::ZERO; 64]);
    for (alphas, &(row, down)) in alphas.as_chunks_mut::<4>().0.iter_mut().zip(&steps).take(height * scale as usize) {
        for ((alphas, &above), &below) in alphas.iter_mut().zip(&lines[row]).zip(&lines[row + 1]) {
            *alphas = (above + (below - above) * floats(down)).trunc_int().max(i32x4::ZERO).min(integers(255));
        }
    }
    alphas
}
