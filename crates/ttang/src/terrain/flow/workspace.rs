//! Copies of the tiles in which one layer is moving. They are loaded when first needed, and written back once a tick.

use super::{Flowing, Layer, Rows};
use crate::geometry::{CellRect, bits};
use crate::terrain::{Airborne, MaskTile};

/// One tile, as the moving layer sees it.
#[derive(Debug)]
pub(super) struct Patch {
    pub tx: i32,
    pub ty: i32,
    /// The layer's cells.
    pub own: Rows,
    /// Those, and all that they cannot enter. Slides leave it as the fall left it.
    pub full: Rows,
    /// The cells that have arrived in this tick.
    pub moved: Rows,
    /// The cells of each lighter layer, or nothing if none of those is here.
    pub lighter: Vec<Rows>,
    /// How many more cells of its own it has than it had.
    pub gain: i32,
    /// Covers where its cells fell from and to.
    pub fell: CellRect,
    pub is_changed: bool,
    /// Whether all of it is in the map.
    pub is_inside: bool,
    /// The last pass that took it up.
    pub pass: u8,
}

#[derive(Debug, Default)]
pub(super) struct Patches {
    /// Those from `count` on are spare.
    all: Vec<Patch>,
    count: usize,
    /// For each tile of the map, and of the border beside and below it: the index of its patch plus 1, or 0.
    slots: Vec<u32>,
    across: usize,
    /// The patches of the pass under way, and room to sort them.
    pub queue: Vec<usize>,
}

/// One layer in the middle of its move.
pub(super) struct Workspace<'a> {
    pub flowing: &'a Flowing,
    pub index: usize,
    /// The index of the first layer that this one sinks in.
    pub lighter: usize,
    pub map: CellRect,
    /// The pieces that stop it. Liquid flows through them.
    air: &'a [Airborne],
    /// Whether the terrain's solid cells are just those that are full.
    is_plain: bool,
    pub patches: &'a mut Patches,
}

impl Patches {
    pub fn in_use(&mut self) -> &mut [Patch] {
        &mut self.all[..self.count]
    }

    pub fn clear(&mut self) {
        for index in 0..std::mem::take(&mut self.count) {
            let slot = self.slot(self.all[index].tx, self.all[index].ty);
            self.slots[slot] = 0;
        }
    }

    /// The index of a tile's patch, if it is loaded.
    #[inline(always)]
    pub fn find(&self, tx: i32, ty: i32) -> Option<usize> {
        (self.slots[self.slot(tx, ty)] as usize).checked_sub(1)
    }

    #[inline(always)]
    fn slot(&self, tx: i32, ty: i32) -> usize {
        ty as usize * self.across + (tx + 1) as usize
    }
}

impl std::ops::Index<usize> for Patches {
    type Output = Patch;

    #[inline(always)]
    fn index(&self, index: usize) -> &Patch {
        &self.all[index]
    }
}

impl std::ops::IndexMut<usize> for Patches {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut Patch {
        &mut self.all[index]
    }
}

impl<'a> Workspace<'a> {
    pub fn new(flowing: &'a Flowing, index: usize, air: &'a [Airborne], patches: &'a mut Patches) -> Self {
        let (layers, tiles) = (&flowing.layers, flowing.solid.tile_bounds());
        let (own, later) = (&layers[index], &layers[index + 1..]);
        let is_alike = |other: &&Layer| !other.is_liquid() && other.material.density == own.material.density;
        let lighter = index + 1 + later.iter().take_while(is_alike).count();
        let is_plain = !own.is_liquid() && air.is_empty() && layers.get(lighter).is_none_or(Layer::is_liquid);
        patches.across = tiles.x1 as usize + 2;
        patches.slots.resize(patches.across * (tiles.y1 as usize + 1), 0);
        let air = if own.is_liquid() { &[] } else { air };
        Self { flowing, index, lighter, map: flowing.solid.bounds(), air, is_plain, patches }
    }

    /// Queues each tile that has cells of the layer and touches the region, unless this pass has it already.
    #[inline]
    pub fn wake(&mut self, region: CellRect, pass: u8) {
        let (right, bottom) = (region.x1.min(self.map.x1) - 1, region.y1.min(self.map.y1) - 1);
        for ty in region.y0.max(0) >> 6..(bottom >> 6) + 1 {
            for tx in region.x0.max(0) >> 6..(right >> 6) + 1 {
                let index = match self.patches.find(tx, ty) {
                    Some(index) => index,
                    None if matches!(self.flowing.layers[self.index].cells.tile(tx, ty), MaskTile::Empty) => continue,
                    None => self.load(tx, ty),
                };
                if std::mem::replace(&mut self.patches[index].pass, pass) != pass {
                    self.patches.queue.push(index);
                }
            }
        }
    }

    /// The index of a tile's patch, which is loaded if need be.
    #[inline]
    pub fn patch(&mut self, tx: i32, ty: i32) -> usize {
        self.patches.find(tx, ty).unwrap_or_else(|| self.load(tx, ty))
    }

    /// Makes sure that [`full_rows`](Self::full_rows) can answer for a tile.
    #[inline]
    pub fn prepare(&mut self, tx: i32, ty: i32) {
        if !(self.is_plain && self.is_inside(tx, ty)) {
            self.patch(tx, ty);
        }
    }

    /// The full cells of a tile that has been prepared.
    #[inline]
    pub fn full_rows(&self, tx: i32, ty: i32) -> &Rows {
        self.patches.find(tx, ty).map_or_else(|| self.flowing.solid.rows(tx, ty), |index| &self.patches[index].full)
    }

    /// The full cells in the top row of any tile.
    #[inline]
    pub fn top_row(&mut self, tx: i32, ty: i32) -> u64 {
        if self.patches.find(tx, ty).is_none() && self.is_liquid() && self.is_inside(tx, ty) {
            return self
                .liquids()
                .fold(self.flowing.solid.rows(tx, ty)[0], |full, liquid| full | liquid.cells.rows(tx, ty)[0]);
        }
        self.prepare(tx, ty);
        self.full_rows(tx, ty)[0]
    }

    /// The moving layer and the heavier ones, if they are liquids.
    pub fn liquids(&self) -> impl Iterator<Item = &'a Layer> + use<'a> {
        self.flowing.layers[..=self.index].iter().filter(|layer| layer.is_liquid())
    }

    /// The cells of a lighter layer in a patch, to be changed. The layers are counted from the first lighter one.
    pub fn lighter_rows(&mut self, patch: usize, layer: usize) -> &mut Rows {
        let lighter = &mut self.patches[patch].lighter;
        lighter.resize(self.flowing.layers.len() - self.lighter, [0; 64]);
        &mut lighter[layer]
    }

    #[inline]
    pub fn is_liquid(&self) -> bool {
        self.flowing.layers[self.index].is_liquid()
    }

    #[inline]
    fn is_inside(&self, tx: i32, ty: i32) -> bool {
        tx >= 0 && 64 * tx + 64 <= self.map.x1 && 64 * ty + 64 <= self.map.y1
    }

    fn load(&mut self, tx: i32, ty: i32) -> usize {
        let (Flowing { solid, layers, edges, .. }, index) = (self.flowing, self.patches.count);
        let (is_inside, liquids, slot) = (self.is_inside(tx, ty), self.liquids(), self.patches.slot(tx, ty));
        if index == self.patches.all.len() {
            self.patches.all.push(Patch::BLANK);
        }
        (self.patches.count, self.patches.slots[slot]) = (index + 1, index as u32 + 1);
        let patch = &mut self.patches[index];
        if patch.is_changed {
            patch.moved = [0; 64];
        }
        (patch.tx, patch.ty, patch.gain, patch.is_changed, patch.is_inside, patch.pass) =
            (tx, ty, 0, false, is_inside, 0);
        patch.fell = CellRect::EMPTY;
        patch.own = *layers[self.index].cells.rows(tx, ty);
        patch.full = *solid.rows(tx, ty);
        liquids.for_each(|liquid| liquid.add_to(&mut patch.full, tx, ty));
        patch.lighter.clear();
        let lighter = &layers[self.lighter..];
        if lighter.iter().any(|layer| !matches!(layer.cells.tile(tx, ty), MaskTile::Empty)) {
            for layer in lighter {
                let rows = layer.cells.rows(tx, ty);
                patch.full.iter_mut().zip(rows).for_each(|(full, row)| *full &= !row);
                patch.lighter.push(*rows);
            }
        }
        for piece in self.air.iter().filter(|piece| piece.frame().intersects(CellRect::sized(64 * tx, 64 * ty, 64, 64)))
        {
            (64 * ty..).zip(&mut patch.full).for_each(|(y, full)| *full |= piece.word(64 * tx, y));
        }
        if !is_inside {
            let when =
                |solid: bool, start: i32, end: i32| if solid { bits::run(start - 64 * tx, end - 64 * tx) } else { 0 };
            let sides = when(edges.left, -64, 0) | when(edges.right, self.map.x1, self.map.x1 + 128);
            let floor = sides | when(edges.bottom, 0, self.map.x1);
            (64 * ty..).zip(&mut patch.full).for_each(|(y, full)| *full |= if y < self.map.y1 { sides } else { floor });
        }
        index
    }
}

impl Patch {
    const BLANK: Self = Self {
        tx: 0,
        ty: 0,
        own: [0; 64],
        full: [0; 64],
        moved: [0; 64],
        lighter: Vec::new(),
        gain: 0,
        fell: CellRect::EMPTY,
        is_changed: false,
        is_inside: false,
        pass: 0,
    };
}
