use super::EditError;
use super::stencil::{SAMPLES, Stencil};
use crate::geometry::CellRect;
use crate::grid::{Cell, Grid};
use crate::pixels::{Image, Rgba};

/// Which pixels of a mask picture are floor. The rest are wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MaskRule {
    /// Those at least half bright, seen over black.
    #[default]
    Light,
    /// Those less than half bright, seen over white.
    Dark,
    /// Those at least half opaque.
    Opaque,
    /// Those less than half opaque.
    Clear,
}

impl MaskRule {
    /// Whether the pixel is floor.
    pub fn is_floor(self, Rgba([red, green, blue, alpha]): Rgba) -> bool {
        let brightness = (54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8;
        match self {
            Self::Light => brightness * u32::from(alpha) >= 128 * 255,
            Self::Dark => (255 - brightness) * u32::from(alpha) >= 128 * 255,
            Self::Opaque => alpha >= 128,
            Self::Clear => alpha < 128,
        }
    }
}

/// The cells, row by row, of a grid stretched over a mask picture. Slanted edges become half cells, and a cell that
/// is exactly half wall along a level edge is wall.
pub fn trace_mask(mask: &Image, rule: MaskRule, columns: u32, rows: u32) -> Result<Vec<Cell>, EditError> {
    Grid::check_size(columns as usize, rows as usize)?;
    if mask.bounds().is_empty() {
        return Err(EditError::EmptyPicture);
    }
    let is_wall = |x, y| !rule.is_floor(mask.row(y)[x as usize]);
    let walls = fit_picture((mask.width(), mask.height()), is_wall, CellRect::sized(0, 0, columns, rows), true);
    Ok(walls.as_walls())
}

/// Fits the pixels for which `inside(x, y)` holds, of a picture that is stretched over the cells.
pub(super) fn fit_picture(
    (width, height): (u32, u32),
    inside: impl Fn(u32, u32) -> bool,
    cells: CellRect,
    slants: bool,
) -> Stencil {
    let pixel = |sample: u32, cells: u32, pixels: u32| {
        ((2 * u64::from(sample) + 1) * u64::from(pixels) / u64::from(2 * cells * SAMPLES)) as u32
    };
    let columns: Vec<_> = (0..cells.width() * SAMPLES).map(|sample| pixel(sample, cells.width(), width)).collect();
    let mut scanned = None;
    Stencil::fit(cells, slants, &mut |line, bits| {
        let y = pixel(line, cells.height(), height);
        if scanned.replace(y) != Some(y) {
            for (byte, columns) in bits.iter_mut().zip(columns.chunks_exact(SAMPLES as usize)) {
                *byte = columns.iter().rev().fold(0, |byte, &x| byte << 1 | u8::from(inside(x, y)));
            }
        }
    })
}
