//! Edits of the art. Each is planned first, which may fail, and then carried out, which cannot.

use std::sync::Arc;

use wide::i32x4;

use super::block::{
    Block, CEILING, CLEAR, Cell, FLOOR, Marks, NONE, Target, alpha, pixel_groups, same, with_alpha, zero_transparent,
};
use super::{Art, Base, Brush, Cover, Cutout, MOST_BYTES, Moved, Node, Paint, Place, Relation};
use crate::geometry::lanes::integers;
use crate::geometry::{CellRect, bits};
use crate::pixels::Rgba;
use crate::terrain::{Mask, TerrainError};

/// The squares that an edit covers wholly, and the single tiles that it crosses.
#[derive(Default)]
pub(in crate::terrain) struct Plan {
    whole: Vec<Place>,
    moved: Vec<(Place, Moved)>,
    crossed: Vec<Place>,
}

impl Art {
    pub(in crate::terrain) fn plan_erasing(
        &self,
        brush: &dyn Brush,
        fixed: Option<&Mask>,
    ) -> Result<Plan, TerrainError> {
        self.plan(brush.area(), &|_, _| None, &|cells, node| {
            if self.shows_nothing(node, cells) {
                return Relation::Outside;
            }
            match (brush.relation(cells), fixed.map_or(Some(false), |fixed| fixed.uniform(cells))) {
                (Relation::Outside, _) | (_, Some(true)) => Relation::Outside,
                (Relation::Inside, Some(false)) => Relation::Inside,
                _ => Relation::Crossing,
            }
        })
    }

    /// Erases all but the `fixed` cells, given the cells as they are after the edit. Returns where anything changed.
    pub(in crate::terrain) fn erase(
        &mut self,
        plan: &Plan,
        brush: &mut dyn Brush,
        solid: &Mask,
        fixed: Option<&Mask>,
    ) -> CellRect {
        let (scale, area) = (self.scale, brush.area());
        let changed = self.carry_out(plan, &Node::Clear, &mut |cells, before, after| {
            if same(before, &NONE) {
                return;
            }
            brush.erase(cells, scale, solid, before, after);
            let Some(fixed) = fixed else { return };
            let mut rows = [0; 16];
            fixed.window(cells.x0, cells.y0, &mut rows[..cells.height() as usize]);
            for (y, row) in (0..cells.height() as i32).zip(rows) {
                for x in bits::ones(row & bits::below(cells.width() as i32)) {
                    Cell { x, y, scale }.pixels().for_each(|pixel| after[pixel] = before[pixel]);
                }
            }
        });
        changed.intersection(area)
    }

    pub(in crate::terrain) fn plan_adding(&self, brush: &dyn Brush, solid: &Mask) -> Result<Plan, TerrainError> {
        let moved = |cells, node: &Node| {
            let is_free = || self.shows_nothing(node, cells) && solid.uniform(cells) == Some(false);
            brush.untouched_art(cells, self.scale).filter(|_| is_free())
        };
        self.plan(brush.area(), &moved, &|cells, _| match brush.relation(cells) {
            Relation::Outside => Relation::Outside,
            Relation::Inside if solid.uniform(cells) == Some(false) => Relation::Inside,
            _ if solid.uniform(cells.grown(1)) == Some(true) => Relation::Outside,
            _ => Relation::Crossing,
        })
    }

    /// Paints behind what is there, given the cells as they are after the edit. Returns where anything changed.
    pub(in crate::terrain) fn add(
        &mut self,
        plan: &Plan,
        brush: &mut dyn Brush,
        paint: Option<&Paint>,
        solid: &Mask,
    ) -> CellRect {
        let (scale, area, paint) = (self.scale, brush.area(), self.choose(paint));
        let changed = self.carry_out(plan, &Node::Paint(paint.clone()), &mut |cells, before, after| {
            let (mut cover, pixels) = (Cover::default(), cells.scaled(scale));
            paint.read(pixels, &mut Target::block(pixels, &mut cover.pixels));
            pixel_groups(&mut cover.pixels).iter_mut().for_each(|pixels| *pixels = with_alpha(*pixels, i32x4::ZERO));
            brush.cover(cells, scale, solid, &mut cover);
            paint_behind(&mut cover, cells, scale, solid, before, after);
        });
        changed.intersection(area)
    }

    /// What a cutout covers, as art of the size of its mask.
    pub(in crate::terrain) fn cut_out(&self, cutout: &mut Cutout, solid: &Mask) -> Result<Self, TerrainError> {
        let (x, y) = (cutout.x, cutout.y);
        let mut piece = Self::new(cutout.mask.bounds(), self.scale as u32, Base::Blank)?;
        let moved =
            |cells: CellRect, _: &Node| Some(self.taken_whole(cutout, solid, cells.translated(x, y))?.shifted(x, y));
        let plan = piece.plan(piece.cells, &moved, &|cells, _| match cutout.relation(cells.translated(x, y)) {
            Relation::Outside => Relation::Outside,
            _ => Relation::Crossing,
        })?;
        piece.carry_out(&plan, &Node::Clear, &mut |cells, _, after| {
            let cells = cells.translated(x, y);
            self.read(&mut Target::block(cells.scaled(self.scale), after));
            if cutout.relation(cells) != Relation::Inside {
                let mut cover = Cover::default();
                cutout.cover(cells, self.scale, solid, &mut cover);
                after.iter_mut().zip(cover.pixels).for_each(|(pixel, covering)| pixel.0[3] &= covering.0[3]);
            }
        });
        Ok(piece)
    }

    /// `moved` gives the untouched art that a square is to show, if there is any.
    fn plan(
        &self,
        area: CellRect,
        moved: &dyn Fn(CellRect, &Node) -> Option<Moved>,
        relation: &dyn Fn(CellRect, &Node) -> Relation,
    ) -> Result<Plan, TerrainError> {
        let room = MOST_BYTES.saturating_sub(self.tree.bytes()) / size_of::<Block>();
        let (mut plan, mut new) = (Plan::default(), 0);
        self.tree.walk(area.intersection(self.cells).blocks(self.span, self.span), &mut |place, node| {
            let cells = self.cells_of(place);
            if let Some(art) = moved(cells, node).filter(|_| cells == place.tiles().scaled(self.span)) {
                new += 1 << (6 * place.level);
                plan.moved.push((place, art));
                return false;
            }
            match relation(cells, node) {
                Relation::Outside => {}
                Relation::Inside => plan.whole.push(place),
                Relation::Crossing if place.level > 0 => return new <= room,
                Relation::Crossing => {
                    new += usize::from(!matches!(node, Node::Pixels(_)));
                    plan.crossed.push(place);
                }
            }
            false
        });
        if new > room { Err(TerrainError::TooMuchArt) } else { Ok(plan) }
    }

    /// Sets the whole squares to `whole`, and has `edit` change a copy of each crossed tile.
    fn carry_out(&mut self, plan: &Plan, whole: &Node, edit: &mut dyn FnMut(CellRect, &Block, &mut Block)) -> CellRect {
        let mut changed = CellRect::EMPTY;
        for &place in &plan.whole {
            self.tree.set(place, whole.clone());
            changed = changed.union(self.cells_of(place));
        }
        for (place, art) in &plan.moved {
            self.tree.set(*place, Node::Moved(Arc::new(art.clone())));
            changed = changed.union(self.cells_of(*place));
        }
        for &place in &plan.crossed {
            let (cells, mut read) = (self.cells_of(place), CLEAR);
            let before = match self.tree.tile(place) {
                Node::Pixels(block) => &**block,
                node => {
                    self.read_node(place, node, &mut Target::block(cells.scaled(self.scale), &mut read));
                    &read
                }
            };
            let mut after = *before;
            edit(cells, before, &mut after);
            let visible = zero_transparent(&mut after);
            if !same(&after, before) {
                self.tree.set(place, if visible { Node::Pixels(Arc::new(after)) } else { Node::Clear });
                changed = changed.union(cells);
            }
        }
        changed
    }

    /// The paint to add with.
    fn choose(&mut self, paint: Option<&Paint>) -> Paint {
        match (paint, &*self.base) {
            (None, Base::Textured(texturing, _)) => texturing.paint.clone(),
            (Some(paint @ Paint::Texture(_)), _) => {
                if let Some(known) = self.textures.iter().find(|known| known.is(paint) || *known == paint) {
                    return known.clone();
                }
                self.textures.truncate(7);
                self.textures.insert(0, paint.clone());
                paint.clone()
            }
            _ => paint.cloned().unwrap_or_default(),
        }
    }
}

/// Lays a cover behind one tile. `after` starts as a copy of `before`, and `solid` is already edited.
fn paint_behind(cover: &mut Cover, cells: CellRect, scale: i32, solid: &Mask, before: &Block, after: &mut Block) {
    let (mut mixed, mut faint, mut raised) = (Marks::default(), Marks::default(), Marks::default());
    for (group, (pixels, new)) in pixel_groups(after).iter_mut().zip(pixel_groups(&mut cover.pixels)).enumerate() {
        let (had, offered) = (alpha(*pixels), alpha(*new));
        let (was_clear, gains) = (had.simd_eq(i32x4::ZERO), had.simd_lt(integers(255)) & offered.simd_gt(i32x4::ZERO));
        mixed.note(group, gains & !was_clear);
        faint.note(group, had.max(offered).simd_lt(integers(FLOOR as i32)));
        raised.note(group, gains);
        *pixels = bytemuck::cast(was_clear.select::<i32x4>(bytemuck::cast(*new), bytemuck::cast(*pixels)));
    }
    let mut rows = [0; 18];
    solid.window_clamped(cells.x0 - 1, cells.y0 - 1, &mut rows);
    for ((y, taken), around) in (0..cells.height() as i32).zip(cover.taken).zip(rows.windows(3)) {
        let (mixed, air) = (mixed.cells(y, scale), !taken & !(around[1] >> 1));
        let marked = mixed | faint.cells(y, scale) & taken | raised.cells(y, scale) & air;
        for x in bits::ones(marked & bits::below(cells.width() as i32)) {
            let cell = Cell { x, y, scale };
            if mixed >> x & 1 != 0 {
                let buried = (around[0] & around[1] & around[2]) >> x & 7 == 7;
                cell.pixels().for_each(|pixel| after[pixel] = behind(before[pixel], cover.pixels[pixel], buried));
            }
            if taken >> x & 1 != 0 {
                cell.conform(after, true);
            } else if air >> x & 1 != 0 {
                let most = cell.weight(before).max(cell.weight_at(CEILING));
                if cell.weight(after) > most {
                    cell.shift(after, before, most);
                }
            }
        }
    }
}

/// Composites new ground behind a pixel. At the surface the greater alpha wins, so that adding again changes nothing.
/// In a `buried` cell the alphas add up, so that two edges that meet leave no seam.
fn behind(Rgba(old): Rgba, Rgba(new): Rgba, buried: bool) -> Rgba {
    let (had, offered) = (u32::from(old[3]), u32::from(new[3]));
    if had == 0 {
        return Rgba(new);
    }
    let alpha = match buried && offered > 0 {
        true if had + offered >= 224 => 255,
        true => had + offered,
        false => had.max(offered),
    };
    let mix = |channel: usize| {
        ((u32::from(old[channel]) * had + u32::from(new[channel]) * (alpha - had) + alpha / 2) / alpha) as u8
    };
    if alpha == had { Rgba(old) } else { Rgba([mix(0), mix(1), mix(2), alpha as u8]) }
}
