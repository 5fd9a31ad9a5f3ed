use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::EditError;
use crate::geometry::lanes::integers;
use crate::geometry::{BitPlane, CellRect};
use crate::grid::stencil::{SAMPLES, Stencil, sampled_pixel};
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
    Ok(walls(mask, rule, CellRect::sized(0, 0, columns, rows))?.as_walls())
}

/// Fits the walls of a mask picture that is stretched over the cells.
pub(super) fn walls(mask: &Image, rule: MaskRule, cells: CellRect) -> Result<Stencil, EditError> {
    check_picture(mask)?;
    let (width, height) = (mask.width().min(cells.width() * SAMPLES), mask.height().min(cells.height() * SAMPLES));
    let columns: Vec<_> = (0..width).map(|x| sampled_pixel(x, width, mask.width()) as usize).collect();
    let (mut walls, mut picked) = (BitPlane::new(width, height), vec![Rgba([0; 4]); width as usize]);
    for y in 0..height {
        let mut row = mask.row(sampled_pixel(y, height, mask.height()));
        if width < mask.width() {
            picked.iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = row[x]);
            row = &picked;
        }
        match rule {
            MaskRule::Light => walls.mark(
                y,
                row,
                #[inline(always)]
                |four| is_faint(four, 0),
            ),
            MaskRule::Dark => walls.mark(
                y,
                row,
                #[inline(always)]
                |four| is_faint(four, 255),
            ),
            // Alpha's highest bit is the sign.
            MaskRule::Opaque => walls.mark(
                y,
                row,
                #[inline(always)]
                |four| !four,
            ),
            MaskRule::Clear => walls.mark(
                y,
                row,
                #[inline(always)]
                |four| four,
            ),
        }
    }
    Ok(Stencil::fit_bitmap(&walls, cells, true))
}

pub(super) fn check_picture(picture: &Image) -> Result<(), EditError> {
    if picture.bounds().is_empty() { Err(EditError::EmptyPicture) } else { Ok(()) }
}

/// Which of four pixels stand out by less than half against a backdrop whose brightness is 0 or 255.
#[inline(always)]
fn is_faint(four: i32x4, backdrop: i32) -> i32x4 {
    let (red_and_blue, green_and_alpha) = (four & integers(0x00ff_00ff), four >> 8 & integers(0x00ff_00ff));
    let weigh = |pair: i32x4, low: i32, high: i32| cast::<_, i16x8>(pair).dot(cast(integers(high << 16 | low)));
    let brightness: i32x4 = (weigh(red_and_blue, 54, 19) + weigh(green_and_alpha, 183, 0)) >> 8;
    let strength = cast::<_, i16x8>((brightness ^ integers(backdrop)) << 16).dot(cast(green_and_alpha));
    strength.simd_lt(integers(128 * 255))
}
