use ttang::geometry::Region;
use ttang::tiles::{Tile, WangKind, WangMiss, WangPreset, WangSet, WangTile};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::RawTileMap;

#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "numbers cross the boundary far faster than objects do")]
impl RawTileMap {
    /// `names` is the set's and then its colours', each ending with a NUL. `kind` is a kind, or from 3 a preset, whose
    /// tiles have only their ids read. Each tile is an id, eight colours and a probability.
    pub fn add_wang_set(&mut self, names: &str, kind: u8, flags: u8, seed: u32, tiles: &[f64]) -> Outcome<usize> {
        let names: Vec<_> = names.split_terminator('\0').collect();
        let (name, colors) = names.split_first().ok_or("a Wang set needs a name")?;
        let mut set = WangSet { tiles: wang_tiles(tiles), ..WangSet::default() };
        if let Some(preset) = kind.checked_sub(3) {
            let given = set.tiles;
            set = WangSet::preset(
                [WangPreset::Blob, WangPreset::Corners, WangPreset::Edges][usize::from(preset % 3)],
                colors,
                0,
            );
            set.tiles.iter_mut().zip(given).for_each(|(own, given)| own.tile = given.tile);
        } else {
            set.kind = [WangKind::Corner, WangKind::Edge, WangKind::Mixed][usize::from(kind)];
        }
        let [flips_x, flips_y, rotates, prefers_untransformed] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
        let (name, colors) = ((*name).into(), colors.iter().map(|&color| color.into()).collect());
        Ok(self.map_mut().add_wang_set(WangSet {
            name,
            colors,
            flips_x,
            flips_y,
            rotates,
            prefers_untransformed,
            seed,
            ..set
        })?)
    }

    pub fn update_wang_set(&mut self, index: usize, seed: Option<u32>, more: &[f64]) -> Outcome {
        let mut set = self.map().wang_set(index)?.clone();
        set.seed = seed.unwrap_or(set.seed);
        set.tiles.append(&mut wang_tiles(more));
        Ok(self.map_mut().replace_wang_set(index, set)?)
    }

    pub fn wang_set_count(&self) -> usize {
        self.map().wang_sets().len()
    }

    pub fn describe_wang_set(&self, index: usize) -> Outcome<String> {
        let map = self.map();
        let set = map.wang_set(index)?;
        give([(set.kind as u8).into(), set.seed.into()]);
        Ok(set.colors.iter().fold(set.name.clone(), |names, color| names + "\0" + color))
    }

    pub fn get_wang(&self, layer: usize, column: i32, row: i32) -> Outcome<Option<String>> {
        Ok(self.map().get_wang(layer, column, row)?.map(String::from))
    }

    pub fn fill_wang(
        &mut self,
        layer: usize,
        x: i32,
        y: i32,
        columns: u32,
        rows: u32,
        color: Option<String>,
    ) -> Outcome<Vec<f64>> {
        Ok(self.map_mut().fill_wang(layer, Region::sized(x, y, columns, rows), color.as_deref()).map(numbers)?)
    }

    pub fn paint_wang_area(
        &mut self,
        layer: usize,
        set: usize,
        x: i32,
        y: i32,
        columns: u32,
        rows: u32,
        colors: &[u8],
    ) -> Outcome<Vec<f64>> {
        Ok(self.map_mut().paint_wang_area(layer, set, Region::sized(x, y, columns, rows), colors).map(numbers)?)
    }
}

fn wang_tiles(numbers: &[f64]) -> Vec<WangTile> {
    let tile = |&[tile, colors @ .., probability]: &[f64; 10]| WangTile {
        tile: Tile(tile as u32),
        colors: colors.map(|color| color as u8),
        probability,
    };
    numbers.as_chunks().0.iter().map(tile).collect()
}

/// For each miss: the column, row, cells and tile, and eight colours.
fn numbers(misses: Vec<WangMiss>) -> Vec<f64> {
    let mut numbers = Vec::new();
    for WangMiss { colors, cells, column, row, tile } in misses {
        numbers.extend_from_slice(&[column.into(), row.into(), cells.into(), tile.0.into()]);
        numbers.extend_from_slice(&colors.map(f64::from));
    }
    numbers
}
