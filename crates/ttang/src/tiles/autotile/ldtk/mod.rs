//! LDtk's auto-layer rules, which give the tiles that LDtk 1.5.3 does.
//!
//! `rule` is what a rule says, `program` turns a level's rules into tests on bit planes, `matcher` runs them, and
//! `chance` has LDtk's random numbers and noise.

mod chance;
mod gradients;
mod matcher;
mod program;
mod rule;

use std::sync::Arc;

pub(super) use program::Program;
pub use rule::{Checker, Noise, Rule, RuleArea, Stamp};

use super::MOST_CELLS;
use crate::geometry::CellRect;
use crate::tiles::blocks::{changed, covering, slots};
use crate::tiles::error::at_most;
use crate::tiles::{TileError, TileMap};

impl TileMap {
    /// Makes the tiles in an area of a layer follow an IntGrid from now on, in place of any rules for the same cells.
    /// The tiles that are there stay until an edit, or [`apply_rules`](Self::apply_rules), reaches them.
    ///
    /// # Errors
    /// If the map is not orthogonal, a layer or a tile is unknown, or a rule's number is out of range.
    pub fn add_rules(&mut self, layer: usize, area: RuleArea) -> Result<(), TileError> {
        self.check_orthogonal()?;
        let program = Program::new(self, layer, area)?;
        self.autotiles.areas.retain(|area| (area.layer, area.cells) != (program.layer, program.cells));
        self.autotiles.areas.push(Arc::new(program));
        Ok(())
    }

    /// Forgets the rules of a layer's areas that lie inside `cells`. Their tiles stay.
    ///
    /// # Errors
    /// If there is no such layer.
    pub fn remove_rules(&mut self, layer: usize, cells: CellRect) -> Result<(), TileError> {
        let id = self.layer(layer)?.id;
        self.autotiles.areas.retain(|area| area.layer != id || area.cells.intersection(cells) != area.cells);
        Ok(())
    }

    /// Gives those of these cells that have rules the tiles that the rules make, whatever they hold now.
    ///
    /// # Errors
    /// If there is no such layer, or more than 2²⁴ cells of one area are asked for.
    pub fn apply_rules(&mut self, layer: usize, cells: CellRect) -> Result<(), TileError> {
        let id = self.layer(layer)?.id;
        self.repair(&|area| if area.layer == id { cells } else { CellRect::EMPTY })
    }

    /// Runs each area's rules on the cells that `reached` gives for it.
    pub(super) fn repair(&mut self, reached: &dyn Fn(&Program) -> CellRect) -> Result<(), TileError> {
        let (mut plans, mut blocks) = (Vec::new(), 0);
        for area in &self.autotiles.areas {
            let cells = reached(area).intersection(area.cells);
            let index = |id: u32| self.layers.iter().position(|layer| layer.id == id);
            if !cells.is_empty()
                && let (Some(layer), Some(source)) = (index(area.layer), index(area.source))
            {
                at_most(cells.area(), MOST_CELLS, "cells of an IntGrid in one call")?;
                let roles = matcher::Roles { layer, source, killer: area.killer.and_then(index) };
                plans.push((layer, cells, area.cells, area.run(&mut self.layers, &self.tileset, roles, cells)?));
                blocks += covering(cells);
            }
        }
        self.make_room(blocks)?;
        for &(layer, cells, level, ref numbers) in &plans {
            let target = &mut self.layers[layer];
            let edited = changed(cells, &target.cells.read(slots(cells)), numbers);
            if !edited.is_empty() {
                let filled = target.cells.put(slots(cells), numbers);
                target.extent = target.extent.union(target.with_shifts(filled).intersection(level));
                self.stamp_cells(layer, edited);
            }
        }
        plans.iter().for_each(|plan| self.layers[plan.0].tidy_stacks());
        Ok(())
    }
}
