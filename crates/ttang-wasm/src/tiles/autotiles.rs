//! IntGrids, stacks and LDtk's rules. The last two come as the numbers that `ttang-wasm-formats/src/autotiles.rs` writes.

use ttang::geometry::{CellRect, PixelRect, Region};
use ttang::tiles::{Checker, IntGridEntry, Noise, Rule, RuleArea, Stacked, Stamp, Tile};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::RawTileMap;

#[wasm_bindgen]
impl RawTileMap {
    /// Each name ends with a NUL. `numbers` has a value and a tile for each.
    pub fn define_int_grid(&mut self, layer: usize, names: &str, numbers: &[u32]) -> Outcome {
        let entry =
            |(name, &[value, tile]): (&str, &[u32; 2])| IntGridEntry { value, name: name.into(), tile: Tile(tile) };
        let legend = names.split('\0').zip(numbers.as_chunks().0).map(entry).collect();
        Ok(self.map_mut().define_int_grid(layer, legend)?)
    }

    pub fn int_grid_value_named(&self, layer: usize, name: &str) -> Outcome<u32> {
        Ok(self.map().int_grid_value_named(layer, name)?)
    }

    pub fn get_int_grid(&self, layer: usize, column: i32, row: i32) -> Outcome<u32> {
        Ok(self.map().get_int_grid(layer, column, row)?)
    }

    pub fn get_int_grid_area(&self, layer: usize, column: i32, row: i32, columns: u32, rows: u32) -> Outcome<Vec<u32>> {
        Ok(self.map().get_int_grid_area(layer, whole_region(column, row, columns, rows)?)?)
    }

    pub fn fill_int_grid(&mut self, layer: usize, x: i32, y: i32, columns: u32, rows: u32, value: u32) -> Outcome {
        Ok(self.map_mut().fill_int_grid(layer, Region::sized(x, y, columns, rows), value)?)
    }

    pub fn set_int_grid_area(
        &mut self,
        layer: usize,
        x: i32,
        y: i32,
        columns: u32,
        rows: u32,
        values: &[u32],
    ) -> Outcome {
        Ok(self.map_mut().set_int_grid_area(layer, Region::sized(x, y, columns, rows), values)?)
    }

    pub fn load_int_grid(&mut self, layer: usize, x: i32, y: i32, columns: u32, rows: u32, values: &[u32]) -> Outcome {
        Ok(self.map_mut().load_int_grid(layer, Region::sized(x, y, columns, rows), values)?)
    }

    pub fn clear(&mut self, layer: usize, column: i32, row: i32, columns: u32, rows: u32) -> Outcome {
        Ok(self.map_mut().clear(layer, Region::sized(column, row, columns, rows))?)
    }

    /// The tiles' cells count from `column` and `row`.
    pub fn set_stacks(&mut self, layer: usize, column: i32, row: i32, clip: &[i32], numbers: &[f64]) -> Outcome {
        let stacked = |&[x, y, tile, dx, dy, rank, opacity]: &[f64; 7]| Stacked {
            column: column.saturating_add(x as i32),
            row: row.saturating_add(y as i32),
            tile: Tile(tile as u32),
            offset: (dx as i16, dy as i16),
            rank: rank as u16,
            opacity,
        };
        let tiles: Vec<_> = numbers.as_chunks().0.iter().map(stacked).collect();
        Ok(self.map_mut().set_stacks(layer, &tiles, region(clip))?)
    }

    /// `places` is the level's cells, and then its clip if it has one.
    pub fn add_rules(
        &mut self,
        layer: usize,
        source: usize,
        killer: Option<usize>,
        places: &[i32],
        numbers: &[f64],
        applies: bool,
    ) -> Outcome {
        let (cells, mut numbers): (CellRect, _) = (region(places).unwrap_or_default(), Numbers(numbers));
        let clip: Option<PixelRect> = places.get(4..).and_then(region);
        let (seed, tile_offsets) = (numbers.next() as i32, [numbers.pair(), numbers.pair()]);
        let groups = numbers.list(|numbers| (numbers.next() as u32, numbers.next() as u32));
        let area = RuleArea { source, killer, cells, clip, seed, groups, tile_offsets, rules: numbers.list(rule) };
        self.map_mut().add_rules(layer, area)?;
        Ok(if applies { self.map_mut().apply_rules(layer, cells) } else { Ok(()) }?)
    }
}

/// Refuses a region that would be cut short, since its numbers are to be read row by row.
pub(super) fn whole_region(column: i32, row: i32, columns: u32, rows: u32) -> Outcome<CellRect> {
    let cells = Region::sized(column, row, columns, rows);
    if (cells.width(), cells.height()) != (columns, rows) {
        return Err("the region must end before column and row 2147483648".into());
    }
    Ok(cells)
}

fn region<Unit: Copy>(numbers: &[i32]) -> Option<Region<Unit>> {
    numbers.first_chunk().map(|&[x, y, width, height]| Region::sized(x, y, width as u32, height as u32))
}

fn rule(numbers: &mut Numbers) -> Rule {
    Rule {
        seed: numbers.next() as i32,
        outside: Some(numbers.next()).filter(|&value| value >= 0.0).map(|value| value as u32),
        flips: (numbers.next() != 0.0, numbers.next() != 0.0),
        breaks_on_match: numbers.next() != 0.0,
        chance: numbers.next(),
        modulo: (numbers.next() as i32, numbers.next() as i32),
        modulo_offset: (numbers.next() as i32, numbers.next() as i32),
        checker: [Checker::None, Checker::Horizontal, Checker::Vertical][numbers.next() as usize % 3],
        noise: Some(Noise { seed: numbers.next() as i32, scale: numbers.next(), octaves: numbers.next() as u32 })
            .filter(|noise| noise.scale >= 0.0),
        offset_x: numbers.pair(),
        offset_y: numbers.pair(),
        opacity: numbers.next(),
        rank: numbers.next() as u16,
        pattern: numbers.list(|numbers| numbers.next() as i32),
        stamps: numbers.list(|numbers| Stamp {
            is_opaque: numbers.next() != 0.0,
            tiles: numbers.list(|numbers| (Tile(numbers.next() as u32), numbers.pair())),
        }),
    }
}

struct Numbers<'a>(&'a [f64]);

impl Numbers<'_> {
    #[inline(never)]
    fn next(&mut self) -> f64 {
        self.0.split_off_first().copied().unwrap_or_default()
    }

    fn pair(&mut self) -> (i16, i16) {
        (self.next() as i16, self.next() as i16)
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        (0..(self.next() as usize).min(self.0.len())).map(|_| item(self)).collect()
    }
}
