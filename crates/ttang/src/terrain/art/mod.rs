//! The terrain's picture: small copy-on-write tiles over a base that never changes.

mod base;
mod blast;
mod block;
mod brush;
mod coverage;
mod moved;
mod paint;
mod painting;
mod sketch;
mod texturing;
mod tree;

use std::sync::Arc;

pub(super) use base::Base;
pub(super) use blast::Blast;
pub use blast::Scorch;
pub(super) use block::{Block, CLEAR, Target, alpha, flat_rows, index, lay_over};
pub(super) use brush::{Brush, Cover, Cutout, Relation};
pub(super) use coverage::ShapeBrush;
pub(super) use moved::Moved;
pub use paint::{Paint, Texture};
pub use texturing::Texturing;
pub(super) use tree::{Node, Place, Tree};

use self::block::{SIDE, zero_transparent};
use super::{Mask, TerrainError};
use crate::geometry::{Bounds, CellRect, NumberError};
use crate::history::digest;
use crate::pixels::Premultiplied;
use crate::render::Plain;

/// The most memory that tiles may take.
pub(super) const MOST_BYTES: usize = 1 << 30;

#[derive(Clone, Debug)]
pub(super) struct Art {
    /// Pixels along a cell's side.
    pub(super) scale: i32,
    /// Cells along a tile's side.
    span: i32,
    cells: CellRect,
    pub(super) base: Arc<Base>,
    /// Equal for arts with equal bases, whose tiles can therefore be exchanged.
    pub(super) fingerprint: u64,
    pub(super) tree: Tree,
    /// The last few textures added, so that the same one given again is not kept twice.
    textures: Vec<Paint>,
}

impl Art {
    /// Untouched art for `cells`. A picture must be of their size.
    pub(super) fn new(cells: CellRect, scale: u32, mut base: Base) -> Result<Self, TerrainError> {
        check_scale(scale)?;
        let contents = match &mut base {
            Base::Blank => 0,
            Base::Picture(image, _) => {
                zero_transparent(image.pixels_mut());
                digest::of_bytes(image.as_bytes())
            }
            Base::Textured(Texturing { paint, edge_color, edge_width, top_only, .. }, mask) => {
                let widest = texturing::WIDEST_EDGE.into();
                Bounds(0.0, widest, "from 0 to 16").check("the edge's width", (*edge_width).into())?;
                let band = [u32::from_le_bytes(edge_color.0), *edge_width, u32::from(*top_only)].map(u64::from);
                digest::of_words(&[digest::of_bytes(paint.bytes()), mask.hash(), band[0], band[1], band[2]])
            }
        };
        let span = SIDE / scale as i32;
        Ok(Self {
            scale: scale as i32,
            span,
            cells,
            base: Arc::new(base),
            fingerprint: digest::term(scale.into(), contents),
            tree: Tree::new(cells.width().max(cells.height()).div_ceil(span as u32)),
            textures: Vec::new(),
        })
    }

    /// The same base with no tile touched.
    pub(super) fn untouched(&self) -> Tree {
        Tree::new(self.cells.width().max(self.cells.height()).div_ceil(self.span as u32))
    }

    /// Notes where a picture is transparent, so that neither drawing nor blasts read it there.
    pub(super) fn mark_air(&mut self) {
        let step = 8 * self.span;
        for (x, y) in self.cells.blocks::<()>(step, step).positions() {
            let place = Place { level: self.tree.top().level.min(1), x: 8 * x, y: 8 * y };
            if self.base.is_blank(self.cells_of(place)) {
                self.tree.set(place, Node::Clear);
            }
        }
    }

    /// Paints the part of the target's area that the art covers.
    pub(super) fn read(&self, target: &mut Target) {
        let side = self.span * self.scale;
        let area = target.area.intersection(self.cells.scaled(self.scale));
        self.tree.walk(area.blocks(side, side), &mut |place, node| self.read_node(place, node, target));
    }

    /// Whether these cells are known to be transparent. False means only that they may not be.
    pub(super) fn is_blank(&self, cells: CellRect) -> bool {
        let mut blank = true;
        self.tree.walk(cells.intersection(self.cells).blocks(self.span, self.span), &mut |place, node| {
            let branches = matches!(node, Node::Branch(_));
            blank &= branches || self.shows_nothing(node, self.cells_of(place).intersection(cells));
            blank && branches
        });
        blank
    }

    /// Covers those of these cells that are not transparent.
    pub(super) fn extent(&self, cells: CellRect) -> CellRect {
        let mut extent = CellRect::EMPTY;
        self.tree.walk(cells.blocks(self.span, self.span), &mut |place, node| {
            let part = self.cells_of(place).intersection(cells);
            extent = extent.union(match node {
                Node::Branch(_) => return extent.union(part) != extent,
                Node::Clear => return false,
                Node::Base => self.base.extent(part),
                _ => part,
            });
            false
        });
        extent
    }

    /// Whether these cells are all transparent, or all one paint.
    pub(super) fn plain(&self, cells: CellRect) -> Plain<'_> {
        // `None` among the paints is transparency.
        let (mut paint, mut otherwise) = (None::<Option<&Paint>>, None);
        self.tree.walk(cells.blocks(self.span, self.span), &mut |place, node| {
            if otherwise.is_some() || matches!(node, Node::Branch(_)) {
                return otherwise.is_none();
            }
            let part = self.cells_of(place).intersection(cells);
            let own = match (node, &*self.base) {
                (Node::Clear, _) | (Node::Base, Base::Blank) => Some(None),
                (Node::Paint(paint), _) => Some(Some(paint)),
                (Node::Base, Base::Textured(texturing, mask)) => {
                    texturing.uniform(mask, part).map(|solid| solid.then_some(&texturing.paint))
                }
                _ => None,
            };
            let is_same = |(one, other): (Option<&Paint>, Option<&Paint>)| {
                one.zip(other).map_or(one.is_none() == other.is_none(), |(one, other)| one.is(other))
            };
            if !own.is_some_and(|own| is_same((*paint.get_or_insert(own), own))) {
                let is_picture = matches!((node, &*self.base), (Node::Base, Base::Picture(..)) | (Node::Moved(_), _));
                otherwise = Some(if is_picture && part == cells { Plain::No } else { Plain::InParts });
            }
            false
        });
        otherwise.unwrap_or_else(|| paint.flatten().map_or(Plain::Color(Premultiplied::default()), Paint::plain))
    }

    /// The cells of the map that a square of tiles covers.
    pub(super) fn cells_of(&self, place: Place) -> CellRect {
        place.tiles().scaled(self.span).intersection(self.cells)
    }

    /// Sets a square of tiles that was read from bytes.
    pub(super) fn put(&mut self, place: Place, node: Node) -> Result<(), TerrainError> {
        let fits = place.level <= self.tree.top().level
            && self.tree.top().tiles().contains(place.x, place.y)
            && (place.x | place.y).trailing_zeros() >= 3 * place.level
            && (place.level == 0 || !matches!(node, Node::Pixels(_)));
        if !fits {
            return Err(TerrainError::Damaged);
        }
        self.tree.set(place, node);
        // Edits plan for tiles but not for branches, so a terrain may have been saved a little over the limit.
        if self.tree.bytes() > MOST_BYTES / 2 * 3 { Err(TerrainError::TooMuchArt) } else { Ok(()) }
    }

    /// The bytes that it holds, but for what it shares with masks that are already counted.
    pub(super) fn memory(&self, counted: &[&Mask]) -> usize {
        let base = match &*self.base {
            Base::Blank => 0,
            Base::Picture(image, ground) => image.as_bytes().len() + ground.memory_beside(counted),
            Base::Textured(texturing, mask) => texturing.paint.bytes().len() + mask.memory_beside(counted),
        };
        base + self.tree.bytes() + self.textures.iter().map(|paint| paint.bytes().len()).sum::<usize>()
    }

    /// Paints what the target's area shows of a node, or returns true if that is up to its children.
    fn read_node(&self, place: Place, node: &Node, target: &mut Target) -> bool {
        let area = self.cells_of(place).scaled(self.scale);
        let part = area.intersection(target.area);
        match node {
            Node::Branch(_) => return true,
            Node::Clear => {}
            Node::Pixels(block) => target.copy(part, &**block, SIDE as usize, area.x0, area.y0),
            Node::Paint(paint) => paint.read(part, target),
            Node::Base => self.base.read(part, target),
            Node::Moved(moved) => moved.read(part, target),
        }
        false
    }

    fn shows_nothing(&self, node: &Node, cells: CellRect) -> bool {
        match node {
            Node::Clear => true,
            Node::Base => self.base.is_blank(cells),
            Node::Moved(moved) => moved.is_blank(cells),
            _ => false,
        }
    }
}

pub(super) fn check_scale(scale: u32) -> Result<(), NumberError> {
    Bounds(1.0, SIDE.into(), "from 1 to 16 pixels a cell").check("scale", scale.into())
}
