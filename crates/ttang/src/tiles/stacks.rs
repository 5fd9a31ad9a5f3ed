//! Cells that hold more than one plain tile: LDtk stacks tiles, shifts them off their cells and fades them.
//!
//! A cell holds one number. Below [`STACK`] it is a variant. From there up it names the top of a linked list, whose
//! nodes are hash-consed: equal stacks have equal numbers, and share their lower tiles with other stacks. So a cell
//! costs the same whatever it holds, and making a stack that has been seen before is one look-up a tile.
//!
//! Invariants: a node's `below` is older than the node, and a lone tile that is not shifted, faded, clipped or ranked
//! is never a node. Only orthogonal layers have stacks, so here a cell's slot and line are its column and row.
//!
//! A shifted tile has two cells. It is stored with its *owner*, the cell whose rule made it, and `get`, `set` and
//! collision find it in the cell where it *lands*.

use rustc_hash::FxHashMap;

use super::blocks::{covering, slots};
use super::config::{Orientation, RenderOrder};
use super::error::{TileError, at_most, within};
use super::layer::{Holder, Layer, Spot};
use super::map::TileMap;
use super::tile::Tile;
use super::tileset::Tileset;
use super::variant::Shade;
use crate::geometry::{CellRect, PixelRect};

/// The first number of a stack, and the most nodes on a layer.
pub(super) const STACK: u32 = 1 << 23;

/// Nodes that no cell uses are cleared away once this many have been added, and more on a full layer.
const MOST_UNUSED: usize = 1 << 16;

/// One tile of a cell's stack, for [`TileMap::set_stacks`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stacked {
    /// The column of the cell that owns it.
    pub column: i32,
    /// The row of that cell.
    pub row: i32,
    /// Its id and flips.
    pub tile: Tile,
    /// Pixels right and down from where it would be drawn in that cell.
    pub offset: (i16, i16),
    /// A layer draws its tiles by rising rank, and those of one rank cell by cell. A plain tile has rank 0.
    pub rank: u16,
    /// From 0 to 1.
    pub opacity: f64,
}

/// A tile of a stack, apart from its cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Piece {
    pub tile: Tile,
    pub offset: (i16, i16),
    pub rank: u16,
    pub shade: Option<Shade>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// The number of the rest of the stack, or 0.
    below: u32,
    pub variant: u32,
    pub tile: Tile,
    pub offset: (i16, i16),
    pub rank: u16,
    is_shaded: bool,
}

/// The stacks of one layer.
#[derive(Clone, Debug, Default)]
pub(super) struct Stacks {
    nodes: Vec<Node>,
    numbers: FxHashMap<(u64, u64), u32>,
    /// How many nodes were in use when they were last counted.
    used: usize,
    /// Covers (0, 0) and every offset, unless there has been no node.
    pub offsets: PixelRect,
}

impl TileMap {
    /// Gives cells stacks of tiles, in place of what they hold. Each cell's are listed back to front. No rule is run.
    /// Whatever lies outside `clip`, which is in pixels before the layer's offset, is cut off.
    ///
    /// # Errors
    /// If the map is not orthogonal, or a tile is unknown or out of range. Nothing has changed then.
    pub fn set_stacks(&mut self, layer: usize, tiles: &[Stacked], clip: Option<PixelRect>) -> Result<(), TileError> {
        self.layer(layer)?;
        if tiles.is_empty() {
            return Ok(());
        }
        self.check_orthogonal()?;
        let (target, mut numbers) = (&mut self.layers[layer], FxHashMap::<u64, u32>::default());
        let key = |tile: &Stacked| u64::from(tile.row as u32) << 32 | u64::from(tile.column as u32);
        let (mut owners, mut landed) = (CellRect::EMPTY, CellRect::EMPTY);
        for stacked @ &Stacked { column, row, tile, offset, rank, opacity } in tiles {
            let cell = CellRect::sized(column, row, 1, 1);
            target.layout.check(cell)?;
            within("opacity", opacity, 0.0, 1.0)?;
            let piece = Piece { tile, offset, rank, shade: Shade::new(opacity, PixelRect::EMPTY) };
            let number = numbers.entry(key(stacked)).or_default();
            let below = *number;
            *number = target.push_clipped(&self.tileset, below, piece, (column, row), clip)?;
            owners = owners.union(cell);
            if *number != below {
                let (x, y) = target.landing(column, row, offset);
                landed = landed.union(cell).union(CellRect::sized(x, y, 1, 1));
            }
        }
        self.make_room(covering(owners).min(numbers.len() as u64))?;
        let target = &mut self.layers[layer];
        tiles.iter().for_each(|tile| target.cells.set(tile.column, tile.row, numbers[&key(tile)]));
        target.extent = target.extent.union(landed);
        self.stamp_cells(layer, owners);
        Ok(())
    }

    pub(super) fn check_orthogonal(&self) -> Result<(), TileError> {
        if self.config.orientation == Orientation::Orthogonal { Ok(()) } else { Err(TileError::NotOrthogonal) }
    }
}

impl Layer {
    /// The number of the stack that has `piece` on top of `below`.
    #[inline]
    pub(super) fn push(&mut self, tileset: &Tileset, below: u32, piece: &Piece) -> Result<u32, TileError> {
        let Piece { tile, offset, rank, shade } = *piece;
        let mut node = Node { below, variant: 0, tile, offset, rank, is_shaded: shade.is_some() };
        if node.is_shaded {
            node.variant = self.variants.shaded(tile, shade, tileset, &self.layout)?;
        }
        match self.stacks.numbers.get(&node.key()) {
            Some(&number) => Ok(number),
            None => self.add_node(tileset, node),
        }
    }

    /// The same for a piece of this cell, of which only what is inside `clip` shows. One wholly outside is left out.
    #[inline(never)]
    pub(super) fn push_clipped(
        &mut self,
        tileset: &Tileset,
        below: u32,
        mut piece: Piece,
        (column, row): (i32, i32),
        clip: Option<PixelRect>,
    ) -> Result<u32, TileError> {
        let source = tileset.art(tileset.index(piece.tile.id()).map_err(|error| error.at(column, row))?).source;
        if let Some(clip) = clip {
            let (x, y) = self.layout.anchor(column, row);
            let (x, y) = (x + i32::from(piece.offset.0), y + i32::from(piece.offset.1));
            let whole = PixelRect::sized(x, y - source.height() as i32, source.width(), source.height());
            let seen = whole.intersection(clip);
            if seen.is_empty() {
                return Ok(below);
            } else if seen != whole {
                piece.shade = Shade::new(piece.shade.map_or(1.0, |shade| shade.opacity), seen.translated(-x, -y));
            }
        }
        self.push(tileset, below, &piece)
    }

    #[inline(never)]
    fn add_node(&mut self, tileset: &Tileset, mut node: Node) -> Result<u32, TileError> {
        if !node.is_shaded {
            node.variant = self.variants.index(node.tile, None, tileset, &self.layout)?;
        }
        let stacks = &mut self.stacks;
        let mut number = node.variant;
        if (node.below, node.offset, node.rank, node.is_shaded) != (0, (0, 0), 0, false) {
            at_most(stacks.nodes.len() as u64 + 1, STACK as usize, "different stacks of tiles on a layer")?;
            number = STACK + stacks.nodes.len() as u32;
            stacks.nodes.push(node);
            let offset = PixelRect::sized(node.offset.0.into(), node.offset.1.into(), 1, 1);
            stacks.offsets = stacks.offsets.union(offset).union(PixelRect::sized(0, 0, 1, 1));
        }
        stacks.numbers.insert(node.key(), number);
        Ok(number)
    }

    /// Fills `nodes` with the tiles of a cell's number, back to front.
    pub(super) fn unstack(&self, mut number: u32, nodes: &mut Vec<Node>) {
        nodes.clear();
        while number != 0 {
            let node = match number.checked_sub(STACK) {
                Some(index) => self.stacks.nodes[index as usize],
                None => Node { variant: number, tile: self.variants.list[number as usize].tile, ..Node::default() },
            };
            nodes.push(node);
            number = node.below;
        }
        nodes.reverse();
    }

    pub(super) fn piece_of(&self, &Node { tile, offset, rank, variant, .. }: &Node) -> Piece {
        Piece { tile, offset, rank, shade: self.variants.list[variant as usize].shade.as_deref().copied() }
    }

    /// The cell nearest to a tile that is shifted from this one. Half way goes to the owner's side.
    pub(super) fn landing(&self, column: i32, row: i32, offset: (i16, i16)) -> (i32, i32) {
        let cells = |offset: i32, side: i32| (offset + offset.signum() * ((side - 1) / 2)) / side;
        (column + cells(offset.0.into(), self.layout.width), row + cells(offset.1.into(), self.layout.height))
    }

    /// `cells`, grown by as far as any tile is shifted either way. It covers where their tiles reach, and the owners of
    /// the tiles that reach them.
    pub(super) fn with_shifts(&self, cells: CellRect) -> CellRect {
        let PixelRect { x0, y0, x1, y1, .. } = self.stacks.offsets;
        if cells.is_empty() || !self.has_stacks() {
            return cells;
        }
        let span = |least: i32, end: i32, side: i32| ((-least).max(end - 1) + side - 1) / side;
        let (across, down) = (span(x0, x1, self.layout.width), span(y0, y1, self.layout.height));
        let (x0, y0) = (cells.x0.saturating_sub(across), cells.y0.saturating_sub(down));
        CellRect::new(x0, y0, cells.x1.saturating_add(across), cells.y1.saturating_add(down))
    }

    #[inline]
    pub(super) fn has_stacks(&self) -> bool {
        !self.stacks.offsets.is_empty()
    }

    /// Hands over the owner and the node of each tile that these cells own, until `each` returns false.
    #[inline(never)]
    pub(super) fn each_node(&self, cells: CellRect, each: &mut dyn FnMut(i32, i32, &Node) -> bool) -> bool {
        let mut nodes = Vec::new();
        self.cells.each(slots(cells.intersection(self.extent)), &mut |column, row, number| {
            self.unstack(number, &mut nodes);
            nodes.iter().all(|node| each(column, row, node))
        })
    }

    /// Hands over each tile that lands in these cells, with that cell. Those of one rank come back to front.
    pub(super) fn each_landed(&self, cells: CellRect, each: &mut dyn FnMut(i32, i32, &Node)) {
        self.each_node(self.with_shifts(cells), &mut |column, row, node| {
            let (column, row) = self.landing(column, row, node.offset);
            if cells.contains(column, row) {
                each(column, row, node);
            }
            true
        });
    }

    /// [`visit_cells`](Self::visit_cells) on a layer with stacks, whose tiles have to be sorted by rank.
    #[inline(never)]
    pub(super) fn visit_stacks(&self, area: PixelRect, order: RenderOrder, each: &mut dyn FnMut(Spot) -> bool) -> bool {
        let ((dx, dy), mut nodes, mut spots, mut places) = (self.shift(), Vec::new(), Vec::new(), Vec::new());
        self.cells.visit(self.slots_painting(area), order, |column, row, number| {
            let (x, y) = self.layout.anchor(column, row);
            self.unstack(number, &mut nodes);
            for &Node { variant: index, offset, rank, .. } in &nodes {
                let (x, y) = (x + dx + i32::from(offset.0), y + dy + i32::from(offset.1));
                let (column, row) = if offset == (0, 0) { (column, row) } else { self.landing(column, row, offset) };
                let variant = &self.variants.list[index as usize];
                let spot = Spot { variant, index, x, y, holder: Holder::Slot(column, row) };
                if spot.area().intersects(area) {
                    places.push(u64::from(rank) << 32 | spots.len() as u64);
                    spots.push(spot);
                }
            }
            true
        });
        places.sort_unstable();
        places.into_iter().all(|place| each(spots[place as u32 as usize]))
    }

    /// What a write to `cells` spares of the stacks that it touches: each owner, with its tiles that land elsewhere.
    pub(super) fn spared_by(&self, cells: CellRect) -> Vec<(i32, i32, Vec<Piece>)> {
        let (mut spared, mut nodes) = (Vec::new(), Vec::new());
        if self.with_shifts(cells) != cells {
            self.cells.each(slots(self.with_shifts(cells).intersection(self.extent)), &mut |column, row, number| {
                self.unstack(number, &mut nodes);
                let count = nodes.len();
                nodes.retain(|node| {
                    let (column, row) = self.landing(column, row, node.offset);
                    !cells.contains(column, row)
                });
                if nodes.len() != if cells.contains(column, row) { 0 } else { count } {
                    spared.push((column, row, nodes.iter().map(|node| self.piece_of(node)).collect()));
                }
                true
            });
        }
        spared
    }

    /// Mark and compact, once enough nodes have been added to pay for it. It renumbers the stacks in the cells.
    pub(super) fn tidy_stacks(&mut self) {
        let stacks = &mut self.stacks;
        if stacks.nodes.len() < 2 * stacks.used + MOST_UNUSED + 256 * self.cells.count() {
            return;
        }
        let (mut renumbered, mut stacked) = (vec![0; stacks.nodes.len()], Vec::new());
        self.cells.each(slots(self.extent), &mut |column, row, mut number| {
            stacked.extend((number >= STACK).then_some((column, row, number)));
            while number >= STACK && std::mem::replace(&mut renumbered[(number - STACK) as usize], 1) == 0 {
                number = stacks.nodes[(number - STACK) as usize].below;
            }
            true
        });
        stacks.numbers = FxHashMap::default();
        for (index, mut node) in std::mem::take(&mut stacks.nodes).into_iter().enumerate() {
            if renumbered[index] != 0 {
                node.below = node.below.checked_sub(STACK).map_or(node.below, |below| renumbered[below as usize]);
                renumbered[index] = STACK + stacks.nodes.len() as u32;
                stacks.numbers.insert(node.key(), renumbered[index]);
                stacks.nodes.push(node);
            }
        }
        stacks.used = stacks.nodes.len();
        for (column, row, number) in stacked {
            self.cells.set(column, row, renumbered[(number - STACK) as usize]);
        }
    }
}

impl Node {
    /// An unshaded tile's variant is left out, so that a known node is found without looking that up.
    #[inline(always)]
    fn key(&self) -> (u64, u64) {
        let variant = if self.is_shaded { self.variant } else { 0 };
        (
            u64::from(self.below) | u64::from(variant) << 24 | u64::from(self.rank) << 48,
            u64::from(self.tile.0) | u64::from(self.offset.0 as u16) << 32 | u64::from(self.offset.1 as u16) << 48,
        )
    }
}
