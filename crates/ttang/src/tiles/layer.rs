use super::blocks::Blocks;
use super::config::{LayerConfig, LayerStyle, RenderOrder, nearest_pixel};
use super::history::Latest;
use super::layout::{Layout, Slots};
use super::placements::Placements;
use super::stacks::{STACK, Stacks};
use super::tile::Tile;
use super::variant::{Variant, Variants};
use crate::geometry::{CellRect, Cells, ChangeLog, PixelRect, Pixels, Region, Vec2};
use crate::history::Kept;

/// One layer of a [`TileMap`](super::TileMap): a tile or a stack of them in each cell, and in front of them any freely placed tiles.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) id: u32,
    /// The map's look when this layer's variants last came to look different.
    pub(super) look: u32,
    pub(super) config: LayerConfig,
    pub(super) layout: Layout,
    pub(super) variants: Variants,
    /// By slot and line: a variant, or a stack.
    pub(super) cells: Blocks,
    pub(super) stacks: Stacks,
    /// By column and row: IntGrid values.
    pub(super) values: Blocks,
    /// By column and row: the Wang colours that have been painted.
    pub(super) colors: Blocks,
    pub(super) placed: Placements,
    pub(super) extent: CellRect,
    pub(super) changes: ChangeLog<Cells>,
    /// Where placed tiles came and went, before the layer's offset.
    pub(super) placed_areas: ChangeLog<Pixels>,
    pub(super) latest: Kept<Latest>,
}

/// A variant, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub variant: &'a Variant,
    pub index: u32,
    /// The anchor in world pixels.
    pub x: i32,
    pub y: i32,
    pub holder: Holder,
}

#[derive(Clone, Copy)]
pub(super) enum Holder {
    Slot(i32, i32),
    Placed(usize),
}

impl Layer {
    pub(super) fn new(id: u32, config: LayerConfig, layout: Layout) -> Self {
        Self {
            id,
            look: 0,
            config,
            layout,
            variants: Variants::new(),
            cells: Blocks::default(),
            stacks: Stacks::default(),
            values: Blocks::default(),
            colors: Blocks::default(),
            placed: Placements::default(),
            extent: CellRect::EMPTY,
            changes: ChangeLog::default(),
            placed_areas: ChangeLog::default(),
            latest: Kept::default(),
        }
    }

    /// A number that stays with the layer when layers are reordered or removed, and is never reused in its map.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.config.name
    }

    /// How it is shown.
    pub fn style(&self) -> &LayerStyle {
        &self.config.style
    }

    /// Its offset, rounded to the whole pixel that it is drawn at.
    pub fn drawn_offset(&self) -> Vec2 {
        let (x, y) = self.shift();
        Vec2::new(x.into(), y.into())
    }

    /// Where its cells lie, before its offset.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The tile in a cell, which may be any cell at all. Of a stack it is the top one.
    pub fn get(&self, column: i32, row: i32) -> Tile {
        if !self.has_stacks() {
            return self.variants.list[self.variant_at(column, row) as usize].tile;
        }
        let mut top = (0, Tile::EMPTY);
        self.each_landed(CellRect::sized(column, row, 1, 1), &mut |_, _, node| {
            if node.rank >= top.0 {
                top = (node.rank, node.tile);
            }
        });
        top.1
    }

    /// Hands over the column, row and tile of each tile in these cells, those under others in a stack included. A shifted
    /// tile is in the cell nearest to it. Empty regions cost nothing.
    pub fn each_tile(&self, cells: CellRect, each: &mut dyn FnMut(i32, i32, Tile)) {
        if self.has_stacks() {
            self.each_landed(cells, &mut |column, row, node| each(column, row, node.tile));
        } else {
            self.each_plain_tile(cells, each);
        }
    }

    /// The same, but for the cells that hold stacks.
    pub(super) fn each_plain_tile(&self, cells: CellRect, each: &mut dyn FnMut(i32, i32, Tile)) {
        let cells = cells.intersection(self.extent);
        if cells.is_empty() {
            return;
        }
        let slots = self.layout.slots_in(self.layout.anchors(cells));
        self.cells.visit(slots, RenderOrder::RightDown, |slot, line, variant| {
            let (column, row) = self.layout.cell(slot.into(), line.into());
            if variant < STACK && cells.contains(column, row) {
                each(column, row, self.variants.list[variant as usize].tile);
            }
            true
        });
    }

    /// Hands over the column, row, anchor and tile of at least each cell whose anchor is in `area`, before the layer's
    /// offset, until `each` returns false.
    pub(super) fn each_anchored_in(&self, area: PixelRect, each: &mut dyn FnMut(i32, i32, Vec2, Tile) -> bool) -> bool {
        if self.has_stacks() {
            let (slots, mut top_last) = (self.layout.slots_in(area), Vec::new());
            self.each_node(
                self.with_shifts(CellRect::new(slots.x0, slots.y0, slots.x1, slots.y1)),
                &mut |x, y, node| {
                    top_last.push((x, y, node.offset, node.tile));
                    true
                },
            );
            return top_last.into_iter().rev().all(|(column, row, (dx, dy), tile)| {
                let ((x, y), (column, row)) = (self.layout.anchor(column, row), self.landing(column, row, (dx, dy)));
                each(column, row, Vec2::new((x + i32::from(dx)).into(), (y + i32::from(dy)).into()), tile)
            });
        }
        self.cells.visit(self.layout.slots_in(area), RenderOrder::RightDown, |slot, line, variant| {
            let ((column, row), (x, y)) = (self.layout.cell(slot.into(), line.into()), self.layout.anchor(slot, line));
            each(column, row, Vec2::new(x.into(), y.into()), self.variants.list[variant as usize].tile)
        })
    }

    /// Hands over at least each different tile in these cells, at no more cost than a list of all that it has held.
    pub(super) fn each_kind_of_tile(&self, cells: CellRect, each: &mut dyn FnMut(Tile)) {
        if cells.area() < self.variants.list.len() as u64 {
            return self.each_tile(cells, &mut |_, _, tile| each(tile));
        }
        self.variants
            .list
            .iter()
            .skip(1)
            .filter(|variant| variant.pose.is_none())
            .for_each(|variant| each(variant.tile));
    }

    /// Covers every cell that has held a tile, a value or a colour. Only a restore makes it smaller.
    pub fn extent(&self) -> CellRect {
        self.extent
    }

    /// The cells that edits have touched. It starts anew when one of its tiles comes to sit differently in its cell, so
    /// that a reader drops what it knows from [`cell_transform`](super::TileMap::cell_transform).
    pub fn changes(&self) -> &ChangeLog<Cells> {
        &self.changes
    }

    /// Covers all that the layer would paint, counting what repeats once. It does not shrink when tiles are removed.
    #[inline(never)]
    pub fn bounds(&self) -> PixelRect {
        let (x, y) = self.shift();
        self.painted_by(self.extent).union(self.placed.bounds().translated(x, y))
    }

    #[inline(never)]
    pub(super) fn variant_at(&self, column: i32, row: i32) -> u32 {
        let (slot, line) = self.layout.slot(column, row);
        if self.extent.contains(column, row) { self.cells.get(slot as i32, line as i32) } else { 0 }
    }

    pub(super) fn is_shown(&self) -> bool {
        let style = self.style();
        style.visible && style.opacity > 0.0 && style.tint.0[3] > 0
    }

    /// The offset as drawn.
    pub(super) fn shift(&self) -> (i32, i32) {
        nearest_pixel(self.style().offset)
    }

    /// Covers what the tiles in these cells may paint.
    #[inline(never)]
    pub(super) fn painted_by(&self, cells: CellRect) -> PixelRect {
        let (reach, (x, y)) = (self.reach(), self.shift());
        if cells.is_empty() || reach.is_empty() {
            return PixelRect::EMPTY;
        }
        let at = self.layout.anchors(cells).translated(x, y);
        PixelRect::new(at.x0 + reach.x0, at.y0 + reach.y0, at.x1 - 1 + reach.x1, at.y1 - 1 + reach.y1)
    }

    /// Covers what a cell's tiles may paint, measured from its anchor.
    fn reach(&self) -> PixelRect {
        let (reach, by) = (self.variants.reach, self.stacks.offsets);
        if by.is_empty() || reach.is_empty() {
            return reach;
        }
        PixelRect::new(reach.x0 + by.x0, reach.y0 + by.y0, reach.x1 + by.x1 - 1, reach.y1 + by.y1 - 1)
    }

    /// Covers the slots whose tiles may paint in `area`.
    pub(super) fn slots_painting(&self, area: PixelRect) -> Region<Slots> {
        let (reach, (dx, dy)) = (self.reach(), self.shift());
        let (first, last) =
            (area.translated(-dx - reach.x1, -dy - reach.y1), area.translated(-dx - reach.x0, -dy - reach.y0));
        self.layout.slots_in(PixelRect::new(first.x0, first.y0, last.x1, last.y1))
    }

    /// Hands over each tile in a cell that paints in `area`, back to front, until `each` returns false.
    #[inline]
    pub(super) fn visit_cells(&self, area: PixelRect, order: RenderOrder, mut each: impl FnMut(Spot) -> bool) -> bool {
        if self.has_stacks() {
            return self.visit_stacks(area, order, &mut each);
        }
        let (dx, dy) = self.shift();
        self.cells.visit(self.slots_painting(area), order, |slot, line, index| {
            let (variant, (x, y)) = (&self.variants.list[index as usize], self.layout.anchor(slot, line));
            let spot = Spot { variant, index, x: x + dx, y: y + dy, holder: Holder::Slot(slot, line) };
            let own = spot.area();
            let misses = own.x0 >= area.x1 || own.x1 <= area.x0 || own.y0 >= area.y1 || own.y1 <= area.y0;
            misses || own.x0 == own.x1 || each(spot)
        })
    }

    /// The same for cells and then placed tiles, with or without the `copies` of those that repeat.
    #[inline(never)]
    pub(super) fn visit(
        &self,
        area: PixelRect,
        order: RenderOrder,
        copies: bool,
        each: &mut dyn FnMut(Spot) -> bool,
    ) -> bool {
        self.visit_cells(area, order, &mut *each) && self.visit_placed(area, copies, each)
    }
}

impl Spot<'_> {
    /// Covers what it paints, in world pixels.
    #[inline(always)]
    pub fn area(&self) -> PixelRect {
        let area = self.variant.area;
        PixelRect::new(area.x0 + self.x, area.y0 + self.y, area.x1 + self.x, area.y1 + self.y)
    }
}
