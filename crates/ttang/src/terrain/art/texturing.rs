//! Art that is worked out from the cells whenever it is read, and so takes no memory.

use super::Paint;
use super::block::{CLEAR, Cell, SIDE, Target, index, zero_transparent};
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
        match mask.uniform(cells.grown(2)) {
            Some(false) => return,
            Some(true) if mask.uniform(cells.grown(self.margin())).is_some() => return self.paint.read(part, target),
            _ => {}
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
        for ((Rgba(pixel), outer), inner) in block.iter_mut().zip(outer).zip(inner) {
            pixel[3] = outer;
            if inner < outer {
                let share = i32::from(outer - inner) * i32::from(edge[3]) / i32::from(outer);
                for (channel, edge) in pixel[..3].iter_mut().zip(edge) {
                    *channel = ((i32::from(*channel) * (255 - share) + i32::from(edge) * share + 127) / 255) as u8;
                }
            }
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
    fn erode(&self, rows: &[u64]) -> u64 {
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

/// The alphas of a block of cells with their steps rounded off. `rows` start two cells above and to the left.
fn smooth(rows: &[u64; 20], cells: CellRect, scale: i32) -> [u8; 256] {
    // A 3 × 3 binomial blur gives each cell 0 to 16, clamped so that solid ones stay over 8 and empty ones under it.
    // The surface is where the bilinear interpolation of that is 8.
    let mut blur = [[0.0f32; 18]; 18];
    for (blurred, rows) in blur.iter_mut().zip(rows.windows(3)).take(cells.height() as usize + 2) {
        for (x, blurred) in blurred.iter_mut().enumerate().take(cells.width() as usize + 2) {
            let weigh = |row: u64| [0, 1, 2, 3, 1, 2, 3, 4][(row >> x & 7) as usize];
            let total: i32 = weigh(rows[0]) + 2 * weigh(rows[1]) + weigh(rows[2]);
            let kept = if rows[1] >> (x + 1) & 1 != 0 { total.max(10) } else { total.min(6) };
            *blurred = ((kept - 8) * scale * 32 + 128) as f32;
        }
    }
    // For each pixel along a side: the nearest cell before it, and how far it is towards the next.
    let steps: [(usize, f32); 16] = std::array::from_fn(|pixel| {
        let halves = 2 * pixel as i32 + 1 + scale;
        ((halves / (2 * scale)) as usize, (halves % (2 * scale)) as f32 / (2 * scale) as f32)
    });
    let mut alphas = [0; 256];
    for (y, &(row, down)) in (0..cells.height() as i32 * scale).zip(&steps) {
        let line: [f32; 18] = std::array::from_fn(|x| blur[row][x] + (blur[row + 1][x] - blur[row][x]) * down);
        for (x, &(column, across)) in (0..cells.width() as i32 * scale).zip(&steps) {
            alphas[index(x, y)] = (line[column] + (line[column + 1] - line[column]) * across) as u8;
        }
    }
    alphas
}
