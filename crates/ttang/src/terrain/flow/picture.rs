//! Paints what flows over the art. A cell's colour depends on its place alone, so no pixels travel with it.

use wide::i32x4;

use super::{Flowing, Layer};
use crate::geometry::lanes::integers;
use crate::geometry::{CellRect, PixelRect, Pixels, bits};
use crate::pixels::{Premultiplied, Rgba, draw_over};
use crate::terrain::art::Target;
use crate::terrain::mask::tiles_of;
use crate::terrain::{Paint, Terrain};

/// Where a layer's colour goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    InFront,
    /// In rock that touches it, so that no sky shows through the art's soft edge.
    Behind,
}

pub(super) fn paint(terrain: &Terrain, flowing: &Flowing, target: &mut Target) {
    let scale = terrain.scale() as i32;
    let cells = target.area.blocks(scale, scale).intersection(terrain.mask.bounds());
    for layer in &flowing.layers {
        for (tx, ty) in tiles_of(cells).positions() {
            let part = cells.intersection(CellRect::sized(64 * tx, 64 * ty, 64, 64));
            if let Some(rows) = layer.cells.tile(tx, ty).occupied() {
                paint_cells(layer, rows, part, scale, Place::InFront, target);
            }
            let Some(rock) = terrain.mask.tile(tx, ty).occupied().filter(|_| terrain.art.is_some()) else { continue };
            if layer.cells.uniform(part.grown(1)) != Some(false) {
                let mut seams = [0; 64];
                for (dx, dy) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                    let mut beside = [0; 64];
                    layer.cells.window(64 * tx + dx, 64 * ty + dy, &mut beside);
                    (0..64).for_each(|row| seams[row] |= beside[row] & rock[row]);
                }
                paint_cells(layer, &seams, part, scale, Place::Behind, target);
            }
        }
    }
}

/// Paints those of a tile's cells that are in `part`.
fn paint_cells(layer: &Layer, rows: &[u64; 64], part: CellRect, scale: i32, place: Place, target: &mut Target) {
    let (area, alpha) = (part.scaled::<Pixels>(scale).intersection(target.area), layer.material.alpha());
    let (left, columns) = (part.x0 & !63, bits::run(part.x0 & 63, part.x1 - (part.x0 & !63)));
    let plain;
    let (source, width) = match &layer.material.paint {
        &Paint::Color([red, green, blue]) => {
            plain = [Rgba([red, green, blue, 255]); 64];
            (&plain[..], 64)
        }
        Paint::Texture(texture) => (texture.image().pixels(), texture.image().width() as usize),
    };
    for y in part.y0..part.y1 {
        let cells = rows[y as usize % 64] & columns;
        for line in ((y * scale).max(area.y0)..((y + 1) * scale).min(area.y1)).filter(|_| cells != 0) {
            let source = &source[line as usize * width % source.len()..][..width];
            for run in bits::runs(cells) {
                let (start, end) = (((left + run.start) * scale).max(area.x0), ((left + run.end) * scale).min(area.x1));
                let mut pixels = target.row(PixelRect::new(start, line, end, line + 1), line);
                let mut colors = &source[start as usize % width..];
                while !pixels.is_empty() {
                    let (now, later) = pixels.split_at_mut(pixels.len().min(colors.len()));
                    lay(now, colors, alpha, place);
                    (pixels, colors) = (later, source);
                }
            }
        }
    }
}

/// Composites opaque `colors`, faded to `alpha`, with the pixels.
#[inline(always)]
fn lay(pixels: &mut [Rgba], colors: &[Rgba], alpha: u8, place: Place) {
    let (covers, fade) = (alpha == 255 && place == Place::InFront, integers(i32::from(alpha) << 24 | 0xff_ffff));
    let one = |pixel: &mut Rgba, &Rgba([red, green, blue, _]): &Rgba| {
        let color = Rgba([red, green, blue, alpha]);
        *pixel = match (place, pixel.0[3]) {
            (_, 0) => color,
            (Place::Behind, 255) => *pixel,
            (Place::Behind, _) => over(*pixel, color),
            (Place::InFront, _) if covers => color,
            (Place::InFront, _) => over(color, *pixel),
        };
    };
    let (colors, last_colors) = colors[..pixels.len()].as_chunks::<4>();
    let (groups, last) = pixels.as_chunks_mut::<4>();
    for (group, &colors) in groups.iter_mut().zip(colors) {
        if covers || bytemuck::cast::<_, i32x4>(*group) == i32x4::ZERO {
            *group = bytemuck::cast(bytemuck::cast::<_, i32x4>(colors) & fade);
        } else {
            group.iter_mut().zip(&colors).for_each(|(pixel, color)| one(pixel, color));
        }
    }
    last.iter_mut().zip(last_colors).for_each(|(pixel, color)| one(pixel, color));
}

#[inline(never)]
fn over(front: Rgba, back: Rgba) -> Rgba {
    let mut mixed = [Premultiplied::from(back)];
    draw_over(&mut mixed, &[front.into()]);
    mixed[0].into()
}
