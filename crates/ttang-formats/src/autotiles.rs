//! Gives the engine's tile map a document's stacks, IntGrids and rules.

use ttang::geometry::{CellRect, PixelRect};
use ttang::tiles::{IntGridEntry, RuleArea, Stacked, Tile, TileError, TileMap};

use crate::{Document, Layer, Problem};

impl Document {
    /// Adds the layers' stacks, IntGrids and rules to a map that has their chunks, as
    /// [`to_tile_map`](Self::to_tile_map) does. `indexes` gives each layer's index in the map, and `corner` is where the
    /// level lies, in pixels. What is left over from whole cells is for each layer's offset.
    ///
    /// # Errors
    /// If the map lacks one of those layers or a tile, or would pass a limit.
    pub fn add_autotiles(&self, map: &mut TileMap, indexes: &[usize], corner: (i32, i32)) -> Result<(), Problem> {
        let blame = |layer: &Layer, error: TileError| Problem::new(&self.path, error).within("layer", &layer.name);
        let index_of =
            |name: &str| self.layers.iter().zip(indexes).find(|(layer, _)| layer.name == name).map(|pair| *pair.1);
        // Rules may read a layer in front of their own, so all values come first.
        for (layer, &index) in self.layers.iter().zip(indexes) {
            add_cells(map, layer, index, self.place(layer, corner)).map_err(|error| blame(layer, error))?;
        }
        for (layer, &index) in self.layers.iter().zip(indexes) {
            let Some((rules, source)) = layer.rules.as_ref().and_then(|rules| Some((rules, index_of(&rules.source)?)))
            else {
                continue;
            };
            // A caller may leave out the picture of a tileset that no layer shows.
            if rules.tiles().take(1).any(|tile| map.tile_size(tile.id()).is_none()) {
                continue;
            }
            let ((column, row), clip) = self.place(layer, corner);
            let (killer, cells) =
                (rules.killer.as_deref().and_then(index_of), rules.area.cells.translated(column, row));
            map.add_rules(index, RuleArea { source, killer, cells, clip, ..rules.area.clone() })
                .and_then(|()| if rules.is_unapplied { map.apply_rules(index, cells) } else { Ok(()) })
                .map_err(|error| blame(layer, error))?;
        }
        Ok(())
    }

    /// A layer's first cell and its clip, where its level lies at (x, y).
    fn place(&self, layer: &Layer, (x, y): (i32, i32)) -> ((i32, i32), Option<PixelRect>) {
        let side = layer.cell_size.unwrap_or(self.config.tile_width) as i32;
        let (column, row) = (x.div_euclid(side), y.div_euclid(side));
        ((column, row), layer.clip.map(|clip| clip.translated(column * side, row * side)))
    }
}

fn add_cells(
    map: &mut TileMap,
    layer: &Layer,
    index: usize,
    ((column, row), clip): ((i32, i32), Option<PixelRect>),
) -> Result<(), TileError> {
    let moved = |&tile: &Stacked| Stacked { column: tile.column + column, row: tile.row + row, ..tile };
    map.set_stacks(index, &layer.stacked.iter().map(moved).collect::<Vec<_>>(), clip)?;
    let Some(grid) = &layer.int_grid else { return Ok(()) };
    let legend = (0..).zip(&grid.legend).filter(|(_, entry)| entry.value != 0).map(|(nth, entry)| IntGridEntry {
        value: entry.value,
        name: entry.name.clone(),
        tile: grid.first_tile.map_or(Tile::EMPTY, |first| Tile(first + nth)),
    });
    map.define_int_grid(index, legend.collect())?;
    map.load_int_grid(index, CellRect::sized(column, row, grid.columns, grid.rows), &grid.values)
}
