//! Wang tiles, as in Tiled's terrain sets: a game paints colours, and each cell gets a tile that has them.
//!
//! `set` is what a set says, `index` finds tiles by their colours, `colors` keeps what was painted, and `brush` paints.
//!
//! Invariant: a cell's tile depends only on the colours of its own points, its place and the set's seed.

mod brush;
mod colors;
mod index;
mod set;

use std::sync::Arc;

use brush::Brush;
pub(super) use index::Index;
pub use set::{WangKind, WangPreset, WangSet, WangTile};

use super::{MOST_CELLS, listed};
use crate::geometry::CellRect;
use crate::tiles::blocks::{covering, slots};
use crate::tiles::error::{at_most, within};
use crate::tiles::variant::MOST_VARIANTS;
use crate::tiles::{Tile, TileError, TileMap};

const MOST_SETS: usize = 1 << 16;

/// Colours that a paint needed and the set has no tile for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WangMiss {
    /// As in a [`WangTile`].
    pub colors: [u8; 8],
    /// How many cells needed them.
    pub cells: u32,
    /// The column of the first of those.
    pub column: i32,
    /// Its row.
    pub row: i32,
    /// The nearest tile, which it got instead.
    pub tile: Tile,
}

impl TileMap {
    /// Adds a set, and returns its index.
    ///
    /// # Errors
    /// If a tile is unknown, or has a colour that the set lacks or a negative probability.
    pub fn add_wang_set(&mut self, set: WangSet) -> Result<usize, TileError> {
        at_most(self.autotiles.wang.len() as u64 + 1, MOST_SETS, "Wang sets in a map")?;
        self.autotiles.wang.push(Arc::new(Index::new(self, set)?));
        Ok(self.autotiles.wang.len() - 1)
    }

    /// Gives a set more tiles, or another seed, say. Cells keep their tiles until they are painted again.
    ///
    /// # Errors
    /// As [`add_wang_set`](Self::add_wang_set), or if there is no set with this index.
    pub fn replace_wang_set(&mut self, index: usize, set: WangSet) -> Result<(), TileError> {
        self.wang_set(index)?;
        self.autotiles.wang[index] = Arc::new(Index::new(self, set)?);
        Ok(())
    }

    /// The sets, in the order of their indexes.
    pub fn wang_sets(&self) -> impl ExactSizeIterator<Item = &WangSet> {
        self.autotiles.wang.iter().map(|index| &index.set)
    }

    /// The set with this index.
    ///
    /// # Errors
    /// If there is none.
    pub fn wang_set(&self, index: usize) -> Result<&WangSet, TileError> {
        let count = self.autotiles.wang.len();
        self.autotiles.wang.get(index).map(|index| &index.set).ok_or(TileError::NoWangSet { index, count })
    }

    /// The name of the colour that [`paint_wang`](Self::paint_wang) would paint over, if there is one.
    ///
    /// # Errors
    /// If there is no such layer, or the cell is out of range.
    pub fn get_wang(&self, layer: usize, column: i32, row: i32) -> Result<Option<&str>, TileError> {
        self.layer(layer)?.layout.check(CellRect::sized(column, row, 1, 1))?;
        let found = self.sets_at(layer, column, row).next();
        Ok(found.and_then(|(set, color)| Some(&**self.autotiles.wang[set].set.colors.get(usize::from(color) - 1)?)))
    }

    /// Paints a cell, or in a corner set its top left corner, and gives the cells round it matching tiles. `color` is a
    /// name or `"Set/Name"`, and `None` erases. Returns what the set had no tile for.
    ///
    /// # Errors
    /// If there is no such layer or colour, or the cell is out of range. Nothing has changed then.
    pub fn paint_wang(
        &mut self,
        layer: usize,
        column: i32,
        row: i32,
        color: Option<&str>,
    ) -> Result<Vec<WangMiss>, TileError> {
        self.fill_wang(layer, CellRect::sized(column, row, 1, 1), color)
    }

    /// The same for every cell of a rectangle.
    ///
    /// # Errors
    /// As [`paint_wang`](Self::paint_wang), or if it has more than 2²⁴ cells.
    pub fn fill_wang(
        &mut self,
        layer: usize,
        cells: CellRect,
        color: Option<&str>,
    ) -> Result<Vec<WangMiss>, TileError> {
        self.check_painting(layer, cells)?;
        let Some(name) = color else {
            let held = cells.intersection(self.layers[layer].extent.grown(2)).positions();
            let mut sets = held.filter_map(|(column, row)| self.sets_at(layer, column, row).next());
            let set = sets.next().map(|found| found.0).or((self.autotiles.wang.len() == 1).then_some(0));
            return set
                .map_or(Ok(Vec::new()), |set| self.paint(layer, set, cells, &vec![0; cells.width() as usize], 0));
        };
        let color_in = |set: usize| {
            let WangSet { name: own, colors, .. } = &self.autotiles.wang[set].set;
            let short = name.strip_prefix(&**own).and_then(|rest| rest.strip_prefix('/'));
            colors.iter().position(|color| color == name || Some(&**color) == short).map(|nth| (set, nth as u8 + 1))
        };
        // Of several sets with the name, it is the one that the cell is already in.
        let near = (!cells.is_empty()).then(|| self.sets_at(layer, cells.x0, cells.y0)).into_iter().flatten();
        let found = near.map(|found| found.0).chain(0..self.autotiles.wang.len()).find_map(color_in);
        let (set, color) = found.ok_or_else(|| {
            let names = self.wang_sets().flat_map(|set| &set.colors).take(41).map(|name| format!("\"{name}\""));
            TileError::UnknownColor { name: name.into(), known: listed(names.collect()) }
        })?;
        self.paint(layer, set, cells, &vec![color; cells.width() as usize], 0)
    }

    /// The same with a colour of one set for each cell, row by row: 0 for none, 1 for its first, and so on.
    ///
    /// # Errors
    /// As [`fill_wang`](Self::fill_wang), or if there is no such set.
    pub fn paint_wang_area(
        &mut self,
        layer: usize,
        set: usize,
        cells: CellRect,
        colors: &[u8],
    ) -> Result<Vec<WangMiss>, TileError> {
        self.check_painting(layer, cells)?;
        if colors.len() as u64 != cells.area() {
            return Err(TileError::WrongCount { columns: cells.width(), rows: cells.height(), given: colors.len() });
        }
        let (sixteens, rest) = colors.as_chunks::<16>();
        let most = sixteens.iter().fold(wide::u8x16::ZERO, |most, &sixteen| most.max(bytemuck::cast(sixteen)));
        let most = most.to_array().iter().chain(rest).copied().max().unwrap_or(0);
        within("a Wang colour", most, 0.0, self.wang_set(set)?.colors.len() as f64)?;
        self.paint(layer, set, cells, colors, cells.width() as usize)
    }

    /// Forgets the colours of these cells, so that they are read from whatever tiles are put there.
    pub(super) fn forget_colors(&mut self, layer: usize, cells: CellRect) {
        let target = &mut self.layers[layer];
        let mut stale = Vec::new();
        target.colors.each(slots(cells.grown(2)), &mut |column, row, number| {
            let (x, y) = target.layout.to_lattice(column, row);
            let set = self.autotiles.wang.get((number >> 8) as usize);
            let count = if set.is_some_and(|index| index.set.kind == WangKind::Corner) { 4 } else { 1 };
            let owners = (0..count).map(|nth| target.layout.lattice_cell(x - nth % 2, y - nth / 2));
            // No colour among no tiles says nothing, and would be left round every area that a game paints and clears.
            let is_idle = number as u8 == 1 && owners.clone().all(|(column, row)| target.get(column, row).is_empty());
            if is_idle || owners.into_iter().any(|(column, row)| cells.contains(column, row)) {
                stale.push((column, row));
            }
            true
        });
        stale.iter().for_each(|&(column, row)| target.colors.set(column, row, 0));
        if !stale.is_empty() {
            target.changes.stamp(cells.grown(2).intersection(target.extent));
        }
    }

    fn check_painting(&self, layer: usize, cells: CellRect) -> Result<(), TileError> {
        let layout = self.layer(layer)?.layout;
        at_most(cells.area(), MOST_CELLS, "cells painted in one call")?;
        if cells.is_empty() { Ok(()) } else { layout.check(cells).and(layout.check(cells.grown(2))) }
    }

    /// Each set that has a colour at a cell, with that colour. One that was painted there comes first.
    fn sets_at(&self, layer: usize, column: i32, row: i32) -> impl Iterator<Item = (usize, u8)> {
        let (layer, sets) = (&self.layers[layer], &self.autotiles.wang);
        let painted = layer.stored_color(column, row).map(|(set, _)| set).filter(|&set| set < sets.len());
        let color = move |set: usize| (set, layer.wang_color(set, &sets[set], layer.layout.to_lattice(column, row)));
        painted.into_iter().chain(0..sets.len()).map(color).filter(|&(_, color)| color != 0)
    }

    /// Each row of `colors` starts `pitch` after the one before.
    fn paint(
        &mut self,
        layer: usize,
        set: usize,
        cells: CellRect,
        colors: &[u8],
        pitch: usize,
    ) -> Result<Vec<WangMiss>, TileError> {
        let (config, target, index) = (&self.config, &self.layers[layer], self.autotiles.wang[set].clone());
        let is_staggered = target.layout.is_staggered();
        let reached = cells.grown(1 + i32::from(is_staggered));
        // A map of fixed size gets no tiles outside it. Its last corners belong to cells that are outside.
        let is_sized = !config.infinite && config.columns > 0 && config.rows > 0 && target.config.cell_size.is_none();
        let limit = if is_sized { CellRect::sized(0, 0, config.columns, config.rows) } else { reached };
        if cells.is_empty() || !reached.intersects(limit) {
            return Ok(Vec::new());
        }
        self.make_room(3 * covering(reached))?;
        at_most(
            (target.variants.list.len() + 8 * index.set.tiles.len()) as u64,
            MOST_VARIANTS,
            "different tiles on a layer",
        )?;

        self.layers[layer].extent = self.layers[layer].extent.union(reached);
        let mut brush = Brush::new(&mut self.layers[layer], &self.tileset, (set, &index), limit);
        if is_staggered {
            brush.paint_staggered(cells, colors, pitch);
        } else {
            brush.paint(cells, colors, pitch);
        }
        let mut misses = brush.misses;
        misses.retain(|miss| miss.cells > 0);
        self.stamp_cells(layer, reached);
        Ok(misses)
    }
}
