use super::chunk::{Chunk, Sheet};
use super::{Blit, SurfaceId, View};
use crate::geometry::{PixelRect, Rect, Region, Vec2};

/// A pinch stretches chunks between these ratios. Past them it would draw too many, or look too soft.
const STRETCH: std::ops::RangeInclusive<f64> = 0.6..=2.5;
/// How many frames ahead a moving camera's surfaces are reserved.
const LOOK_AHEAD: f64 = 10.0;

/// The unit of a range of chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Chunks;

/// Something that is drawn every frame: one run of layers in one viewport. Its chunks stay until it is drawn again, so
/// the draws of a frame cannot evict each other's, and no one has to say where a frame begins.
#[derive(Clone, Debug)]
pub(super) struct LiveView {
    pub sheet: Sheet,
    pub view: View,
    /// Screen pixels from the world's origin to the screen's.
    pub scroll: Vec2,
    pub visible: Region<Chunks>,
    /// `visible` and the chunks around it, as far as the source goes.
    pub ring: Region<Chunks>,
    /// The most chunks that a ring of this viewport can have.
    pub capacity: u64,
    /// The draw that made it.
    pub drawn: u64,
    /// The cache's clock when the camera last moved.
    pub moved_at: f64,
    /// How far it has scrolled since the frame before, if that had the same scale.
    pub motion: Vec2,
    /// `visible` and the chunks of the ring that this motion is about to bring in.
    pub ahead: Region<Chunks>,
    /// How many frames running the scale has changed a little.
    pub zoom_frames: u32,
}

impl LiveView {
    /// Whether `view`, which has one run of layers, is this live view's next frame. It may have been shaken or resized.
    pub fn is_continued_by(&self, view: &View) -> bool {
        let (old, new) = (self.view.viewport, view.viewport);
        let shared = old.intersection(new).area();
        let shift = view.origin - self.view.origin;
        self.view.id == view.id
            && self.view.layers == view.layers
            && 3 * shared >= old.area().max(new.area())
            && 4.0 * shift.x.abs() <= f64::from(new.width())
            && 4.0 * shift.y.abs() <= f64::from(new.height())
    }

    /// How many frames running the scale will have changed a little, counting `view`.
    pub fn zoom_frames_at(&self, view: &View) -> u32 {
        let step = view.scale.x / self.view.scale.x;
        if step != 1.0 && (0.9..=1.1).contains(&step) { self.zoom_frames.saturating_add(1) } else { 0 }
    }

    /// Whether `view` should stretch this live view's chunks.
    pub fn stretches_to(&self, view: &View) -> bool {
        view.zooming.unwrap_or(self.zoom_frames_at(view) >= 3)
            && STRETCH.contains(&(view.scale.x / self.sheet.view_scale.x))
            && STRETCH.contains(&(view.scale.y / self.sheet.view_scale.y))
    }

    /// Works out which chunks the viewport shows of a source with these bounds.
    pub fn frame(&mut self, bounds: PixelRect) {
        let (step, viewport, chunk) = (self.step(), self.view.viewport, self.sheet.extent);
        let seen_from = |scroll: Vec2| {
            let across = |edge: i32| (scroll.x + f64::from(edge)) / step.x;
            let down = |edge: i32| (scroll.y + f64::from(edge)) / step.y;
            chunks(across(viewport.x0), down(viewport.y0), across(viewport.x1), down(viewport.y1))
        };
        let (seen, soon) = (seen_from(self.scroll), seen_from(self.scroll + self.motion * LOOK_AHEAD));
        let scale = self.sheet.scaling.scale;
        let across = |edge: i32| (f64::from(edge) * scale.x - 0.5).ceil() / f64::from(chunk.x1);
        let down = |edge: i32| (f64::from(edge) * scale.y - 0.5).ceil() / f64::from(chunk.y1);
        let all = chunks(across(bounds.x0), down(bounds.y0), across(bounds.x1), down(bounds.y1));
        self.visible = seen.intersection(all);
        self.ring = seen.grown(1).intersection(all);
        self.ahead = seen.union(soon).intersection(self.ring);
        let most = |pixels: u32, step: f64| (f64::from(pixels) / step).ceil() as u64 + 3;
        self.capacity = most(viewport.width(), step.x) * most(viewport.height(), step.y);
    }

    pub fn shows(&self, chunk: &Chunk) -> bool {
        chunk.sheet.id == self.sheet.id && self.visible.contains(chunk.column, chunk.row)
    }

    pub fn is_near(&self, chunk: &Chunk) -> bool {
        chunk.sheet.id == self.sheet.id && self.ring.contains(chunk.column, chunk.row)
    }

    /// The part of a chunk that is in the viewport and in the source's bounds, less any wide transparent margin.
    pub fn piece(&self, chunk: &Chunk, surface: SurfaceId, bounds: PixelRect) -> Option<Blit> {
        let stretch = self.stretch();
        let mut inside = self.sheet.scaling.covered(bounds, chunk.origin).intersection(self.sheet.extent);
        // Trimming would move a stretched piece's pixels. And a canvas copies a part at half the speed of the whole.
        let painted = inside.intersection(chunk.painted);
        if self.view.scale == self.sheet.view_scale && 2 * painted.area() <= inside.area() {
            inside = painted;
        }
        // Neighbours round their common edge alike, so that even stretched chunks meet.
        let x = |edge: i32| (((chunk.origin.x + f64::from(edge)) * stretch.x + 0.5).floor() - self.scroll.x) as i32;
        let y = |edge: i32| (((chunk.origin.y + f64::from(edge)) * stretch.y + 0.5).floor() - self.scroll.y) as i32;
        let whole = PixelRect::new(x(inside.x0), y(inside.y0), x(inside.x1), y(inside.y1));
        let to = whole.intersection(self.view.viewport);
        let across = f64::from(inside.width()) / f64::from(whole.width());
        let down = f64::from(inside.height()) / f64::from(whole.height());
        let from = Rect::new(
            f64::from(inside.x0) + f64::from(to.x0.abs_diff(whole.x0)) * across,
            f64::from(inside.y0) + f64::from(to.y0.abs_diff(whole.y0)) * down,
            f64::from(to.width()) * across,
            f64::from(to.height()) * down,
        );
        (!to.is_empty()).then_some(Blit { surface, from, to })
    }

    /// How far a chunk's middle is outside the viewport, in screen pixels.
    pub fn distance(&self, column: i32, row: i32) -> f64 {
        let (step, viewport) = (self.step(), self.view.viewport);
        let outside = |place: f64, low: i32, high: i32| (f64::from(low) - place).max(place - f64::from(high)).max(0.0);
        outside((f64::from(column) + 0.5) * step.x - self.scroll.x, viewport.x0, viewport.x1)
            + outside((f64::from(row) + 0.5) * step.y - self.scroll.y, viewport.y0, viewport.y1)
    }

    /// Screen pixels for one of the sheet's.
    fn stretch(&self) -> Vec2 {
        // A whole enlargement has to come out whole, which dividing by the sheet's own scale might not.
        let (scale, made_for) = (self.view.scale, self.sheet.view_scale);
        Vec2::new(scale.x / made_for.x, scale.y / made_for.y) * (made_for.x / self.sheet.scale.x + 0.5).floor()
    }

    /// A chunk's size on the screen.
    fn step(&self) -> Vec2 {
        let (chunk, stretch) = (self.sheet.extent, self.stretch());
        Vec2::new(f64::from(chunk.x1) * stretch.x, f64::from(chunk.y1) * stretch.y)
    }
}

fn chunks(x0: f64, y0: f64, x1: f64, y1: f64) -> Region<Chunks> {
    if x0 < x1 && y0 < y1 {
        Region::new(x0.floor() as i32, y0.floor() as i32, x1.ceil() as i32, y1.ceil() as i32)
    } else {
        Region::EMPTY
    }
}
