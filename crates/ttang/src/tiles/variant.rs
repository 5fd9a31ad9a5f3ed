//! A layer's palette. A variant is a tile with its flips and, if it was placed freely, its pose.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::config::{LONGEST, check_point};
use super::error::{TileError, at_most, within};
use super::layout::Layout;
use super::tile::Tile;
use super::tileset::{Art, Tileset};
use super::transform::Transform;
use crate::geometry::{PixelRect, Rect, Vec2};

pub(super) const MOST_VARIANTS: usize = 1 << 21;

/// No variant reaches farther from its anchor than this many pixels. Only a huge offset, scaled up, could.
const REACH: i32 = 120_000;

/// The different ways in which tiles appear on one layer. Cells hold indexes into it, and index 0 is no tile.
#[derive(Clone, Debug, Default)]
pub(super) struct Variants {
    pub list: Vec<Variant>,
    indexes: FxHashMap<u64, u32>,
    /// The indexes of variants that were only used by placed tiles that are gone.
    unused: Vec<u32>,
    /// Covers the areas of the variants that cells use.
    pub reach: PixelRect,
    /// Whether any variant has ever had a timeline.
    pub animated: bool,
}

/// One tile with its flips, size and rotation: all that decides its pixels, apart from where it stands.
#[derive(Clone, Debug, Default)]
pub(super) struct Variant {
    pub tile: Tile,
    pub art: u32,
    /// Covers what it paints in any frame, measured from its anchor.
    pub area: PixelRect,
    pub timeline: Option<u32>,
    /// Those of its art when it was measured.
    pub reshapings: u32,
    /// `None` in a cell.
    pub pose: Option<Box<Pose>>,
    /// Only in a stack.
    pub shade: Option<Box<Shade>>,
}

/// How a tile in a stack is faded and cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shade {
    pub opacity: f64,
    /// The part that shows, measured from its anchor. If it is empty, all does.
    pub clip: PixelRect,
}

impl Shade {
    /// None if it would change nothing.
    #[inline]
    pub fn new(opacity: f64, clip: PixelRect) -> Option<Self> {
        let clip = if clip.is_empty() { PixelRect::EMPTY } else { clip };
        (opacity != 1.0 || !clip.is_empty()).then_some(Self { opacity, clip })
    }
}

/// How a placed tile stands on its anchor.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Pose {
    pub size: Vec2,
    pub pivot: Vec2,
    /// From the anchor, which is a whole pixel, to the pivot.
    pub nudge: Vec2,
    pub rotation: f64,
    pub opacity: f64,
}

impl Pose {
    pub fn check(&self) -> Result<(), TileError> {
        check_point("the pivot", self.pivot, 1.0)?;
        check_point("a tile's distance from a whole pixel", self.nudge, 1.0)?;
        within("a tile's width", self.size.x, 0.001, LONGEST)?;
        within("a tile's height", self.size.y, 0.001, LONGEST)?;
        within("the rotation", self.rotation, -1e9, 1e9)?;
        within("opacity", self.opacity, 0.0, 1.0)
    }
}

impl Variants {
    pub fn new() -> Self {
        Self { list: vec![Variant::default()], ..Self::default() }
    }

    /// The index of a variant, which is added if it is new.
    pub fn index(
        &mut self,
        tile: Tile,
        pose: Option<Pose>,
        tileset: &Tileset,
        layout: &Layout,
    ) -> Result<u32, TileError> {
        if tile.is_empty() { Ok(0) } else { self.find_or_add(tile, pose, None, tileset, layout) }
    }

    /// The same for a tile in a stack.
    pub fn shaded(
        &mut self,
        tile: Tile,
        shade: Option<Shade>,
        tileset: &Tileset,
        layout: &Layout,
    ) -> Result<u32, TileError> {
        self.find_or_add(tile, None, shade, tileset, layout)
    }

    fn find_or_add(
        &mut self,
        tile: Tile,
        pose: Option<Pose>,
        shade: Option<Shade>,
        tileset: &Tileset,
        layout: &Layout,
    ) -> Result<u32, TileError> {
        let mut hasher = FxHasher::default();
        pose.iter().for_each(|pose| hasher.write(bytemuck::bytes_of(pose)));
        if let Some(Shade { opacity, clip }) = shade {
            hasher.write_u64(opacity.to_bits());
            hasher.write(bytemuck::bytes_of(&[clip.x0, clip.y0, clip.x1, clip.y1]));
        }
        let key = hasher.finish() << 32 | u64::from(tile.0);
        if let Some(&index) = self.indexes.get(&key)
            && self.list[index as usize].pose.as_deref() == pose.as_ref()
            && self.list[index as usize].shade.as_deref() == shade.as_ref()
        {
            return Ok(index);
        }
        let (art, pose, shade) = (tileset.index(tile.id())?, pose.map(Box::new), shade.map(Box::new));
        let variant = Variant { tile, art, pose, shade, ..Variant::default() };
        let index = self.unused.pop().map_or(self.list.len(), |index| index as usize);
        at_most(index as u64 + 1, MOST_VARIANTS, "different tiles on a layer")?;
        match self.list.get_mut(index) {
            Some(old) => *old = variant,
            None => self.list.push(variant),
        }
        self.indexes.insert(key, index as u32);
        self.measure(index, tileset, layout);
        Ok(index as u32)
    }

    /// Frees the variants of placed tiles, other than these, for reuse. Returns whether there are any such.
    pub fn keep_placed(&mut self, kept: impl Iterator<Item = u32>) -> bool {
        let mut is_used: Vec<bool> = self.list.iter().map(|variant| variant.pose.is_none()).collect();
        kept.for_each(|variant| is_used[variant as usize] = true);
        self.indexes.retain(|_, &mut index| is_used[index as usize]);
        self.unused = (0..is_used.len() as u32).rev().filter(|&index| !is_used[index as usize]).collect();
        !self.unused.is_empty()
    }

    /// Works out a variant's area and timeline from its art.
    pub fn measure(&mut self, index: usize, tileset: &Tileset, layout: &Layout) {
        let variant = &mut self.list[index];
        (variant.timeline, variant.reshapings) =
            (tileset.art(variant.art).timeline, tileset.art(variant.art).reshapings);
        self.animated |= variant.timeline.is_some();
        variant.area = PixelRect::EMPTY;
        for frame in 0..tileset.frame_count(variant.art) {
            let art = tileset.frame(variant.art, frame);
            let part = art.visible();
            let part = Rect::new(part.x0.into(), part.y0.into(), part.width().into(), part.height().into());
            if part.width > 0.0 {
                variant.area = variant.area.union(covering(variant.transform(art, tileset, layout).bounds(part)));
            }
        }
        variant.area = variant.area.intersection(PixelRect::new(-REACH, -REACH, REACH, REACH));
        if let Some(shade) = variant.shade.as_ref().filter(|shade| !shade.clip.is_empty()) {
            variant.area = variant.area.intersection(shade.clip);
        }
        if variant.pose.is_none() {
            self.reach = self.reach.union(variant.area);
        }
    }
}

impl Variant {
    /// From the pixels of `shown`, which is its art or one of that art's frames, to pixels measured from its anchor.
    pub fn transform(&self, shown: &Art, tileset: &Tileset, layout: &Layout) -> Transform {
        let size_of = |art: &Art| Vec2::new(art.source.width().into(), art.source.height().into());
        let own = tileset.art(self.art);
        let Pose { size, pivot, nudge, rotation, .. } = self.pose.as_deref().copied().unwrap_or(Pose {
            size: if own.style.fit_cell { Vec2::new(layout.width.into(), layout.height.into()) } else { size_of(own) },
            pivot: Vec2::new(0.0, 1.0),
            ..bytemuck::Zeroable::zeroed()
        });
        let picture = size_of(shown);
        let mut scale = Vec2::new(size.x / picture.x, size.y / picture.y);
        if shown.style.keep_aspect {
            scale = Vec2::new(scale.x.min(scale.y), scale.x.min(scale.y));
        }
        let mut center = Vec2::new(
            (0.5 - pivot.x) * size.x + f64::from(shown.style.offset.0) * scale.x,
            (0.5 - pivot.y) * size.y + f64::from(shown.style.offset.1) * scale.y,
        );
        let sign = |flag| if self.tile.has(flag) { -1.0 } else { 1.0 };
        let (across, down) = (Vec2::new(sign(Tile::FLIP_X), 0.0), Vec2::new(0.0, sign(Tile::FLIP_Y)));
        let (mut x_axis, mut y_axis, mut turn) = (across * scale.x, down * scale.y, 0.0);
        if layout.hexagonal {
            turn = 30.0 * (1.0 - sign(Tile::FLIP_DIAGONAL)) + 60.0 * (1.0 - sign(Tile::TURN_120));
        } else if self.tile.has(Tile::FLIP_DIAGONAL) {
            (x_axis, y_axis) = (down * scale.x, across * scale.y);
            // A tile that is not square keeps its bottom left corner.
            center += Vec2::new(size.y - size.x, size.y - size.x) / 2.0;
        }
        let origin = (x_axis * picture.x + y_axis * picture.y) / -2.0;
        Transform { x_axis, y_axis, origin }.turned(turn).moved(center).turned(rotation).moved(nudge)
    }
}

/// The whole pixels that a rectangle touches.
#[inline(never)]
pub(super) fn covering(rect: Rect) -> PixelRect {
    PixelRect::new(rect.x.floor() as i32, rect.y.floor() as i32, rect.max().x.ceil() as i32, rect.max().y.ceil() as i32)
}
