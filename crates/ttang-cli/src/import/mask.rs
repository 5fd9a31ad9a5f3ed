//! A level from a picture whose floor stands out from its walls.

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;
use ttang::editing::{MaskRule, trace_mask};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::level::{LevelDraft, LevelImage};
use ttang::pixels::Image;

use super::{Arguments, Imported};
use crate::input;

/// By default, cells are the smallest power of two that gives no more than this many along the longer side.
const USUAL_CELLS: u32 = 128;

#[derive(Default, PartialEq, clap::Args)]
#[group(id = "mask")]
#[command(next_help_heading = "Mask pictures")]
pub struct Options {
    /// A cell's side in pixels [default: the smallest power of two that gives at most 128 cells a side]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..), conflicts_with_all = ["columns", "rows"])]
    cell: Option<u32>,
    /// Cells across; alone, it gives square cells
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    columns: Option<u32>,
    /// Cells down; alone, it gives square cells
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rows: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Floor {
    Light,
    Dark,
    Opaque,
    Clear,
}

/// Whether `--floor` names pixels, and not a rule.
pub fn is_floor(name: &str) -> bool {
    Floor::from_str(name, false).is_ok()
}

pub fn import(path: &str, arguments: &Arguments) -> Result<Imported> {
    let (options, mask) = (&arguments.mask, input::picture(path)?);
    let has_clear = || mask.pixels().iter().any(|&pixel| MaskRule::Clear.is_floor(pixel));
    let floor = match &arguments.rule.floor[..] {
        [] => None,
        [name] if is_floor(name) => Floor::from_str(name, false).ok(),
        _ => bail!("for a mask picture, --floor is one of light, dark, opaque and clear"),
    };
    let (rule, floor, walls) = match floor.unwrap_or_else(|| if has_clear() { Floor::Clear } else { Floor::Light }) {
        Floor::Light => (MaskRule::Light, "light", "dark"),
        Floor::Dark => (MaskRule::Dark, "dark", "light"),
        Floor::Opaque => (MaskRule::Opaque, "opaque", "clear"),
        Floor::Clear => (MaskRule::Clear, "clear", "opaque"),
    };
    let (columns, rows) = options.cells(mask.width(), mask.height());
    let image = LevelImage::new(Some(super::link(&arguments.output, Path::new(path))?), mask.width(), mask.height());
    let mut draft = LevelDraft::new("", image, 1, 1)?;
    draft.set_cells(columns, rows, trace_mask(&mask, rule, columns, rows)?)?;
    let rounded = match wrong_pixels(&mask, rule, &draft) {
        0 => "rounded: nothing".to_owned(),
        wrong => {
            let share = 100.0 * wrong as f64 / mask.pixels().len() as f64;
            format!("rounded: {wrong} pixels ({share:.2}% of the picture); a smaller --cell rounds less")
        }
    };
    let report = vec![format!("walls: the {walls} pixels (--floor {floor}; --floor {walls} swaps them)"), rounded];
    Ok(Imported {
        draft,
        start: None,
        is_painted: Box::new(|_| true),
        picture: None,
        inputs: vec![path.to_owned()],
        report,
    })
}

impl Options {
    fn cells(&self, width: u32, height: u32) -> (u32, u32) {
        let side = match (self.columns, self.rows) {
            (Some(columns), Some(rows)) => return (columns, rows),
            (Some(columns), None) => f64::from(width) / f64::from(columns),
            (None, Some(rows)) => f64::from(height) / f64::from(rows),
            (None, None) => self.cell.unwrap_or(width.max(height).div_ceil(USUAL_CELLS).next_power_of_two()).into(),
        };
        let count = |length: u32| (f64::from(length) / side).round().max(1.0) as u32;
        (count(width), count(height))
    }
}

/// How many pixels are floor in the mask and wall in the level, or the other way round.
fn wrong_pixels(mask: &Image, rule: MaskRule, draft: &LevelDraft) -> usize {
    let (grid, mut wrong) = (&draft.grid, 0);
    let center = |x: usize, y: u32| Vec2::new(x as f64 + 0.5, f64::from(y) + 0.5);
    let columns: Vec<_> = (0..mask.width() as usize).map(|x| grid.cell_at(center(x, 0)).0).collect();
    let spans: Vec<_> = columns.chunk_by(|a, b| a == b).map(|span| (span[0], span.len())).collect();
    for y in 0..mask.height() {
        let (row, mut left) = (grid.cell_at(center(0, y)).1, 0);
        for &(column, length) in &spans {
            let floors = mask.row(y)[left..left + length].iter().map(|&pixel| rule.is_floor(pixel));
            wrong += match grid.get(column, row) {
                Cell::Open => floors.filter(|is_floor| !is_floor).count(),
                Cell::Blocked => floors.filter(|&is_floor| is_floor).count(),
                _ => floors.zip(left..).filter(|&(is_floor, x)| is_floor != grid.is_open(center(x, y))).count(),
            };
            left += length;
        }
    }
    wrong
}
