//! A layer's saved tiles, as cells and stacks.

use std::collections::HashMap;

use ttang::geometry::{CellRect, PixelRect};
use ttang::tiles::{Rule, Stacked, Tile};

use super::rules::Setting;
use super::schema::TileInstance;
use crate::{Chunk, Layer};

impl Setting<'_> {
    /// The tiles in drawing order, each with its cell and with a rank that keeps that order. Those of a rule get the rule's
    /// own rank where they can, so that they lie rightly among the tiles that it makes later.
    /// Beside them are the tiles that the tileset's picture lacks.
    pub fn saved_tiles(&self, rules: &[Rule]) -> (Vec<Stacked>, Vec<&TileInstance>) {
        let known: HashMap<i32, _> = rules.iter().map(|rule| (rule.seed, (rule.rank, self.overhangs(rule)))).collect();
        let (mut tiles, mut stale, mut overhung) = (Vec::<Stacked>::new(), Vec::new(), false);
        for saved in self.layer.auto_layer_tiles.iter().flatten().chain(&self.layer.grid_tiles) {
            let (rule, owner) = match saved.origin[..] {
                [rule, owner] => (known.get(&(rule as i32)).copied(), Some(owner as u32)),
                _ => (None, None),
            };
            let Ok(Some((mut tile, is_shifted))) = self.saved_tile(saved, owner).map_err(|tile| stale.push(tile))
            else {
                continue;
            };
            let (rank, overhangs) = rule.unwrap_or_default();
            let overhangs = overhangs || is_shifted || self.sheet.tile_width > self.layer.cell_size.0;
            // The engine draws one rank row by row, which is only wrong where a tile leaves its cell.
            let least = tiles.last().map_or(0, |last| {
                let goes_back = (tile.row, tile.column) < (last.row, last.column);
                last.rank.saturating_add((overhangs != overhung || (overhangs && goes_back)).into())
            });
            (tile.rank, overhung) = (rank.max(least), overhangs);
            tiles.push(tile);
        }
        (tiles, stale)
    }

    /// A tile with no rank, and whether it is off its cell. `None` if it is too far outside the level to show.
    fn saved_tile<'a>(
        &self,
        saved: &'a TileInstance,
        owner: Option<u32>,
    ) -> Result<Option<(Stacked, bool)>, &'a TileInstance> {
        let (sheet, side) = (self.sheet, self.layer.cell_size.0 as i32);
        let step = sheet.tile_width + sheet.spacing;
        let index = |place: u32, count: u32| {
            let rest = place.checked_sub(sheet.margin).filter(|rest| rest % step == 0);
            rest.map(|rest| rest / step).filter(|&index| index < count).ok_or(saved)
        };
        let number =
            index(saved.src[1].0, sheet.count / sheet.columns)? * sheet.columns + index(saved.src[0].0, sheet.columns)?;
        let (across, down) = (saved.flips.0 & 1 != 0, saved.flips.0 & 2 != 0);
        let tile =
            Tile((self.first_id + number) | (Tile::FLIP_X * u32::from(across)) | (Tile::FLIP_Y * u32::from(down)));
        let opacity = saved.opacity.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0));

        let ([x, y], base) = (saved.px.map(|place| place.0.round() as i64), self.tile_offset(across, down));
        let (columns, rows) = (i64::from(self.layer.columns.0), i64::from(self.layer.rows.0));
        if columns * rows == 0 {
            return Ok(None);
        }
        let named = owner
            .map(i64::from)
            .filter(|&owner| owner < columns * rows)
            .map(|owner| (owner % columns, owner / columns));
        let under = ((x / i64::from(side)).clamp(0, columns - 1), (y / i64::from(side)).clamp(0, rows - 1));
        Ok(named.into_iter().chain([under]).find_map(|(column, row)| {
            let shift =
                |place: i64, cell: i64, base: i16| i16::try_from(place - cell * i64::from(side) + i64::from(base)).ok();
            let offset = shift(x, column, base.0).zip(shift(y, row, base.1))?;
            Some((Stacked { column: column as i32, row: row as i32, tile, offset, rank: 0, opacity }, offset != base))
        }))
    }
}

/// Puts each cell's top tile in a chunk of `area`, and lists every tile of the cells that hold more than a plain one.
/// Cells are `side` pixels wide, and so far as it matters tiles are `tile_side`.
pub fn lay(mut tiles: Vec<Stacked>, area: CellRect, (side, tile_side): (u32, u32), layer: &mut Layer) {
    let (mut cells, mut is_stack) = (vec![0; area.area() as usize], vec![false; area.area() as usize]);
    let index = |tile: &Stacked| tile.row as usize * area.width() as usize + tile.column as usize;
    for tile in &tiles {
        let cell: PixelRect = CellRect::sized(tile.column, tile.row, 1, 1).scaled(side as i32);
        let drawn = PixelRect::sized(cell.x0, cell.y1 - tile_side as i32, tile_side, tile_side);
        let is_whole = layer.clip.is_none_or(|clip| clip.intersection(drawn) == drawn);
        let is_plain = (tile.offset, tile.rank, tile.opacity) == ((0, 0), 0, 1.0) && is_whole;
        is_stack[index(tile)] |= !is_plain || cells[index(tile)] != 0;
        if 2 * u32::from(tile.offset.0.unsigned_abs().max(tile.offset.1.unsigned_abs())) <= side {
            cells[index(tile)] = tile.tile.0;
        }
    }
    tiles.retain(|tile| is_stack[index(tile)]);
    layer.stacked = tiles;
    layer.chunks.push(Chunk { area, cells });
}
