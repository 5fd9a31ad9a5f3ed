use crate::geometry::{CellRect, Cursor, Dirty, PixelRect, Vec2};
use crate::tiles::{Layer, TileMap};

/// One reader of where a map's tiles change. Readers do not affect each other.
#[derive(Clone, Debug)]
pub struct MapWatcher {
    layers: Vec<Watched>,
}

/// Cells whose tiles may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayerChange {
    /// The layer's present index, or `None` if it has been removed.
    pub layer: Option<usize>,
    /// For a placed tile, the cells under it.
    pub cells: CellRect,
}

#[derive(Clone, Debug, Default)]
struct Watched {
    id: u32,
    cells: Cursor,
    placed: Cursor,
    /// Covers all that the layer held at the last look.
    extent: CellRect,
}

impl TileMap {
    /// A reader of where tiles change from now on, by edits, restores and changes alike.
    pub fn watch(&self) -> MapWatcher {
        let mut watcher = MapWatcher { layers: Vec::new() };
        watcher.read(self);
        watcher
    }
}

impl MapWatcher {
    /// What changed since the last call. The regions may overlap. A layer that comes or goes gives all that it covers.
    pub fn read(&mut self, map: &TileMap) -> Vec<LayerChange> {
        let (mut changes, mut unmatched) = (Vec::new(), std::mem::take(&mut self.layers));
        for (index, layer) in map.layers.iter().enumerate().rev() {
            let known = unmatched.iter().rposition(|watched| watched.id == layer.id).map(|at| unmatched.remove(at));
            let mut watched = known.unwrap_or_else(|| Watched { id: layer.id, ..Watched::default() });
            let extent = layer.extent.union(cells_under(layer, layer.placed.bounds()));
            let mut add = |cells| changes.push(LayerChange { layer: Some(index), cells });
            match (layer.changes.edits_since(&mut watched.cells), layer.placed_areas.edits_since(&mut watched.placed)) {
                (Dirty::Regions(cells), Dirty::Regions(areas)) => {
                    cells.chain(areas.map(|area| cells_under(layer, area))).for_each(add);
                }
                _ => add(extent.union(watched.extent)),
            }
            self.layers.push(Watched { extent, ..watched });
        }
        self.layers.reverse();
        changes.extend(unmatched.iter().map(|gone| LayerChange { layer: None, cells: gone.extent }));
        changes.retain(|change| !change.cells.is_empty());
        changes
    }
}

/// `area` is in pixels, before the layer's offset.
fn cells_under(layer: &Layer, area: PixelRect) -> CellRect {
    let corners = [(area.x0, area.y0), (area.x1 - 1, area.y0), (area.x0, area.y1 - 1), (area.x1 - 1, area.y1 - 1)];
    corners.into_iter().filter(|_| !area.is_empty()).fold(CellRect::EMPTY, |cells, (x, y)| {
        let (column, row) = layer.layout.cell_at(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5));
        cells.union(CellRect::sized(column, row, 1, 1))
    })
}
