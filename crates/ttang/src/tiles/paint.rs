use std::ops::Range;

use super::atlas::Atlas;
use super::layer::{Layer, Spot};
use super::map::TileMap;
use super::mipmap::{MOST_REDUCTION, MipLevel};
use super::sample::Sampler;
use super::sprite::{Sprite, Target};
use super::variant::Variant;
use crate::geometry::{ChangeLog, PixelRect, Pixels, Vec2};
use crate::pixels::Premultiplied;
use crate::render::{Contents, Filter, Pass, Source, Timeline};

/// A variant is cut into sprites of this many art pixels a side, so that a backdrop costs only the part that is seen.
const PIECE: i32 = 256;

impl Source for TileMap {
    fn bounds(&self) -> PixelRect {
        self.painted
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        &self.art_changes
    }

    fn paint(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) {
        self.paint_through(MipLevel::reduced(pass.reduction), pass, Target { pixels: target, area });
    }

    fn filter(&self) -> Filter {
        self.config.filter
    }

    fn survey(&self, area: PixelRect, layers: Range<u32>) -> Contents {
        let mut survey = Contents::EMPTY;
        for layer in self.shown(layers) {
            let animated = layer.variants.animated;
            if !animated && !survey.empty {
                continue;
            }
            layer.visit(area, self.config.render_order, false, &mut |spot| {
                survey.empty = false;
                if let Some(timeline) = spot.variant.timeline {
                    let moving = if spot.variant.pose.is_some() { layer.repeated(spot.area()) } else { spot.area() };
                    survey.add_animation(moving, timeline as usize);
                }
                animated
            });
        }
        survey
    }

    fn timelines(&self) -> &[Timeline] {
        &self.tileset.timelines
    }

    fn layer_count(&self) -> u32 {
        self.layers.len() as u32
    }

    fn parallax(&self, layer: u32) -> Vec2 {
        self.layers.get(layer as usize).map_or(Vec2::new(1.0, 1.0), |layer| layer.style().parallax)
    }

    fn parallax_origin(&self) -> Vec2 {
        self.config.parallax_origin
    }

    /// A cell keeps two pixels each way, and a tile needs sprites for at most 4 × 4 phases.
    fn max_reduction(&self) -> u32 {
        let layout = self.layout();
        (layout.width.min(layout.height) / 2).max(1).ilog2().min(layout.alignment() + 2).min(MOST_REDUCTION)
    }

    /// Enlarging is left to the renderer: blitting a ninth of the pixels and repeating them is the quicker way.
    fn paint_scaled(&self, area: PixelRect, scale: f64, pass: &Pass, target: &mut [Premultiplied]) -> bool {
        let mip = MipLevel::nearest(scale, self.layout().alignment() + 2);
        mip.inspect(|&mip| self.paint_through(mip, pass, Target { pixels: target, area })).is_some()
    }
}

impl TileMap {
    /// The index of the frame that a variant shows at a time.
    #[inline]
    pub(super) fn frame_of(&self, variant: &Variant, time: u64) -> usize {
        variant.timeline.map_or(0, |timeline| self.tileset.timelines[timeline as usize].frame_at(time))
    }

    fn shown(&self, layers: Range<u32>) -> impl Iterator<Item = &Layer> {
        self.layers.iter().take(layers.end as usize).skip(layers.start as usize).filter(|layer| layer.is_shown())
    }

    fn paint_through(&self, mip: MipLevel, pass: &Pass, mut target: Target) {
        let (area, mut atlases) = (mip.unscaled(target.area), self.sprites.take());
        for layer in self.shown(pass.layers.clone()) {
            let atlas = atlases.atlas(layer, mip);
            let mut painter = Painter { map: self, layer, mip, atlas, time: pass.time, beat: (None, 0) };
            layer.visit_cells(area, self.config.render_order, |spot| painter.paint(spot, &mut target));
            layer.visit_placed(area, true, &mut |spot| painter.paint_pieces(spot, &mut target));
        }
        self.sprites.give_back(atlases);
    }
}

/// Paints the tiles of one layer.
struct Painter<'a> {
    map: &'a TileMap,
    layer: &'a Layer,
    mip: MipLevel,
    atlas: &'a mut Atlas,
    time: u64,
    /// The timeline last met, and its frame.
    beat: (Option<u32>, usize),
}

impl Painter<'_> {
    /// The usual case: a small tile, whose sprite is the one that it used last time.
    #[inline(always)]
    fn paint(&mut self, spot: Spot, target: &mut Target) -> bool {
        let ((x, phase_x), (y, phase_y)) = (self.mip.split(spot.x), self.mip.split(spot.y));
        let key = key(spot.index, self.frame(spot.variant), (phase_x, phase_y));
        match self.atlas.recent(spot.index, key) {
            Some(sprite) => sprite.blit(x, y, target),
            None => return self.paint_pieces(spot, target),
        }
        true
    }

    #[inline(never)]
    fn paint_pieces(&mut self, spot: Spot, target: &mut Target) -> bool {
        let (mip, frame, variant) = (self.mip, self.frame(spot.variant), spot.variant);
        let ((x, phase_x), (y, phase_y)) = (mip.split(spot.x), mip.split(spot.y));
        let (phase, whole) = ((phase_x, phase_y), mip.scaled(variant.area.translated(phase_x, phase_y)));
        let side = mip.split(PIECE).0;
        let seen = target.area.translated(-x, -y).intersection(whole).translated(-whole.x0, -whole.y0);
        let single = whole.width().max(whole.height()) <= side as u32;
        for (column, row) in seen.blocks::<Pixels>(side, side).positions() {
            let piece = if single { 0 } else { 1 << 20 | (row << 10 | column) as u64 };
            let make = || {
                let area = PixelRect::sized(whole.x0 + column * side, whole.y0 + row * side, side as u32, side as u32);
                let area = area.intersection(whole);
                Sprite::new(area, &Sampler::new(self.layer, variant, frame, &self.map.tileset).sample(area, mip, phase))
            };
            self.atlas.sprite(spot.index, key(spot.index, frame, phase) | piece << 43, make).blit(x, y, target);
        }
        true
    }

    #[inline(always)]
    fn frame(&mut self, variant: &Variant) -> usize {
        if variant.timeline.is_none() {
            return 0;
        }
        if self.beat.0 != variant.timeline {
            self.beat = (variant.timeline, self.map.frame_of(variant, self.time));
        }
        self.beat.1
    }
}

/// 21 bits of variant, 12 of frame and 10 of phase. The top 21 are left for the piece.
#[inline(always)]
fn key(variant: u32, frame: usize, phase: (i32, i32)) -> u64 {
    u64::from(variant) | (frame as u64) << 21 | ((phase.0 << 5 | phase.1) as u64) << 33
}
