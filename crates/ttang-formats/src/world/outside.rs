//! What follows from which levels are in: the world's objects, its bounds, the gaps between levels, and what storeys hide.

use std::sync::Arc;

use ttang::collision::Outline;
use ttang::geometry::{CellRect, Cells, PixelRect, Rect, Vec2};
use ttang::grid::Cell;
use ttang::tiles::Orientation;

use super::{Contents, Part, Patch, World};
use crate::problem::{Problem, ProblemCode};

impl World {
    /// A level as it is written into the map, once it has been read. Of one that another covers in part, the shifted
    /// tiles that would reach into the other are made clear.
    pub fn shown(&self, level: usize) -> Option<Arc<Part>> {
        let mut part = self.parts.get(level)?.clone()?;
        for front in (0..self.levels.len()).filter(|&front| self.levels[front].is_loaded && self.covers(front, level)) {
            let (cover, Part { document, corner, .. }) = (self.levels[front].entry.bounds(), Arc::make_mut(&mut part));
            for layer in &mut document.layers {
                let side = layer.cell_size.unwrap_or(document.config.tile_width) as i32;
                for tile in layer.stacked.iter_mut().filter(|tile| tile.offset != (0, 0)) {
                    let x = (corner.0.div_euclid(side) + tile.column) * side + i32::from(tile.offset.0);
                    let y = (corner.1.div_euclid(side) + tile.row) * side + i32::from(tile.offset.1);
                    let (corner, side) = (Vec2::new(x.into(), y.into()) + layer.offset, f64::from(side));
                    if overlap(Rect::new(corner.x, corner.y, side, side), cover) {
                        tile.opacity = 0.0;
                    }
                }
            }
        }
        Some(part)
    }

    /// Brings the document up to date.
    pub(super) fn gather(&mut self, is_in: &[bool]) {
        let loaded = || (0..is_in.len()).filter(|&index| is_in[index]);
        let parts = loaded().filter_map(|index| self.shown(index));
        let parts: Vec<_> = parts.map(|part| (part.clone(), self.layers_of(&part))).collect();
        let covered: Vec<_> = loaded().flat_map(|index| self.covered(index, is_in)).collect();
        let hidden = loaded().find(|&back| loaded().any(|front| self.covers(front, back)));
        let frame = self.levels.iter().fold(PixelRect::EMPTY, |frame, level| frame.union(pixels(level.entry.bounds())));
        let (cells, gaps) = self.outside(&loaded().collect::<Vec<_>>());
        let document = &mut self.document;

        document.levels = self.levels.iter().map(|level| level.entry.clone()).collect();
        document.layers.iter_mut().for_each(|layer| layer.objects.clear());
        for (own, &layer) in parts.iter().flat_map(|(part, layers)| part.document.layers.iter().zip(layers)) {
            document.layers[layer].objects.extend_from_slice(&own.objects);
        }
        if let Some(level) =
            hidden.filter(|_| !document.warnings.iter().any(|known| known.code == ProblemCode::Overlap))
        {
            let fault = "it overlaps a level of another depth, and is left out where it does; load one depth at a time";
            let fault = Problem::new(&document.path, fault).coded(ProblemCode::Overlap);
            document.warnings.push(fault.within("level", &self.levels[level].entry.name));
        }
        document.world = Some(Contents { frame, cells, gaps, parts, covered });
    }

    /// The cells of a level whose middles lie in a level that covers it.
    pub(super) fn covered(&self, level: usize, is_in: &[bool]) -> Vec<Patch> {
        let (Some(part), mut patches) = (self.part(level), Vec::new()) else { return Vec::new() };
        for front in (0..is_in.len()).filter(|&front| is_in[front] && self.covers(front, level)) {
            let (bounds, layers) = (self.levels[front].entry.bounds(), self.layers_of(part));
            for ((own, (_, areas)), layer) in part.document.layers.iter().zip(&part.layers).zip(layers) {
                let side = f64::from(own.cell_size.unwrap_or(part.document.config.tile_width));
                let [min, max] = [bounds.min(), bounds.max()].map(|corner| (corner - own.offset) / side);
                let [x0, y0, x1, y1] = [min.x, min.y, max.x, max.y].map(|edge| edge.round() as i32);
                let hidden = areas.iter().map(|area| area.intersection(CellRect::new(x0, y0, x1, y1)));
                patches.extend(hidden.filter(|cells| !cells.is_empty()).map(|cells| Patch { layer, cells }));
            }
        }
        patches
    }

    /// The cells round these levels, and the parts of those cells that are in none of them.
    fn outside(&self, levels: &[usize]) -> (CellRect, Vec<Outline>) {
        let Some(any) = self.parts.iter().flatten().next() else { return Default::default() };
        let config = &self.document.config;
        let own_cells = || levels.iter().filter_map(|&level| Some(self.part(level)?.cells));
        // Levels are rectangles of pixels, but on an isometric map, of cells.
        let is_skewed = config.orientation == Orientation::Isometric;
        let rooms: Vec<PixelRect> = match is_skewed {
            true => own_cells().map(|cells| PixelRect::new(cells.x0, cells.y0, cells.x1, cells.y1)).collect(),
            false => levels.iter().map(|&level| pixels(self.levels[level].entry.bounds())).collect(),
        };
        let mut all = rooms.iter().fold(PixelRect::EMPTY, |all, &room| all.union(room));
        let mut cells = own_cells().fold(CellRect::EMPTY, CellRect::union);
        if config.orientation == Orientation::Orthogonal || levels.is_empty() {
            let (width, height) = (config.tile_width as i32, config.tile_height as i32);
            cells = if all.is_empty() { CellRect::sized(0, 0, 1, 1) } else { all.blocks::<Cells>(width, height) };
            all = PixelRect::new(cells.x0 * width, cells.y0 * height, cells.x1 * width, cells.y1 * height);
        }
        let gaps = if self.options.open_gaps { Vec::new() } else { rooms.into_iter().fold(vec![all], without) };
        let outline = |gap: PixelRect| {
            let (corner, size) =
                (Vec2::new(gap.x0.into(), gap.y0.into()), Vec2::new(gap.width().into(), gap.height().into()));
            let outline = Outline::of_cell(Cell::Blocked, corner, size);
            if is_skewed { outline.map(&|point| any.world_layout.project(point)) } else { outline }
        };
        (cells, gaps.into_iter().map(outline).collect())
    }
}

/// What is left of some rectangles when `hole` is cut out of each: the bands above and below it, and its two sides.
fn without(mut pieces: Vec<PixelRect>, hole: PixelRect) -> Vec<PixelRect> {
    for piece in pieces.extract_if(.., |piece| piece.intersects(hole)).collect::<Vec<_>>() {
        let cut = piece.intersection(hole);
        let rest = [
            PixelRect::new(piece.x0, piece.y0, piece.x1, cut.y0),
            PixelRect::new(piece.x0, cut.y1, piece.x1, piece.y1),
            PixelRect::new(piece.x0, cut.y0, cut.x0, cut.y1),
            PixelRect::new(cut.x1, cut.y0, piece.x1, cut.y1),
        ];
        pieces.extend(rest.into_iter().filter(|rest| !rest.is_empty()));
    }
    pieces
}

/// Touching is not overlapping.
pub(super) fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.max().x && b.x < a.max().x && a.y < b.max().y && b.y < a.max().y
}

pub(super) fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect::new(x, y, a.max().x.max(b.max().x) - x, a.max().y.max(b.max().y) - y)
}

fn pixels(area: Rect) -> PixelRect {
    PixelRect::sized(area.x as i32, area.y as i32, area.width as u32, area.height as u32)
}
