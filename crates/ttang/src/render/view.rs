use std::ops::Range;

use super::Filter;
use crate::geometry::{PixelRect, Vec2};

/// What one draw shows, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The world point that lands on `origin`.
    pub camera: Vec2,
    /// Screen pixels in one world unit, across and down.
    pub scale: Vec2,
    /// A place on the screen, in pixels. Move it to shake the picture.
    pub origin: Vec2,
    /// The screen pixels to cover.
    pub viewport: PixelRect,
    /// The layers to draw. The end may lie past the last layer.
    pub layers: Range<u32>,
    /// The clock of every animation, in milliseconds. It also paces the baking done while the camera rests.
    pub time: f64,
    /// A real clock in milliseconds, which paces that baking while `time` stands still. It may be left at 0.
    pub now: f64,
    /// Whether a pinch is under way, so that the chunks at hand are stretched rather than baked anew. With `None`, that
    /// starts once the scale has changed a little in three frames running, and ends when it holds still.
    pub zooming: Option<bool>,
    /// Tells apart draws of one frame that have the same layers and about the same place on their screens.
    pub id: u32,
    /// Whether the host can draw a piece enlarged, with hard edges. Where [`Filter::Nearest`] makes an art pixel a whole
    /// number of screen pixels, surfaces then hold the art's own pixels: a ninth of the memory and baking at 3 times.
    pub enlarges: bool,
}

/// How a [`ChunkCache`](super::ChunkCache) cuts the picture up, and how much of it is kept.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CacheConfig {
    /// A chunk's width in screen pixels, 8 to 4,096. Small chunks cost more copies, and large ones longer bakes.
    pub chunk_width: u32,
    /// A chunk's height in screen pixels, 8 to 4,096.
    pub chunk_height: u32,
    /// The most pixel memory to keep, though visible chunks stay whatever it is. With neither limit set, the cache holds
    /// the view, the ring of chunks around it and up to 32 MiB of animation frames. Too low, and scrolling back bakes.
    pub max_bytes: Option<u64>,
    /// The most chunks to keep, though visible ones stay whatever it is.
    pub max_chunks: Option<u32>,
    /// Overrides the source's own filter.
    pub filter: Option<Filter>,
    /// False paints every frame afresh, to show what the cache saves.
    pub enabled: bool,
}

/// Why a setting or a view was refused. The cache is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RenderError {
    /// A side of a chunk is out of range.
    #[error("a chunk's sides must be 8 to 4096 pixels, not {0} x {1}")]
    ChunkSize(u32, u32),
    /// The named part of the view is NaN or infinite.
    #[error("the view's {0} must be finite")]
    NotFinite(&'static str),
    /// The art would be drawn mirrored, or absurdly small or large.
    #[error("the zoom must make an art pixel 0.000001 to 1000000 screen pixels, not {0}")]
    Scale(f64),
    /// The viewport is larger than any screen, or its chunks are too small for it.
    #[error("a {0} x {1} viewport is too large: the limits are 32768 pixels a side and 65536 chunks")]
    Viewport(u32, u32),
}

impl View {
    /// Every layer on a screen of this size, with `camera` at its top left corner and `zoom` pixels a world unit.
    pub fn new(camera: impl Into<Vec2>, zoom: f64, width: u32, height: u32) -> Self {
        Self {
            camera: camera.into(),
            scale: Vec2::new(zoom, zoom),
            origin: Vec2::ZERO,
            viewport: PixelRect::sized(0, 0, width, height),
            layers: 0..u32::MAX,
            time: 0.0,
            now: 0.0,
            zooming: None,
            id: 0,
            enlarges: false,
        }
    }

    /// The same view at another time, in milliseconds.
    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// The camera moved by under a pixel, so that the world's origin falls on a pixel's corner. The ground is drawn from
    /// there, and so should sprites be.
    pub fn snapped_camera(&self) -> Vec2 {
        let corner = self.scroll(self.camera) + self.origin;
        let snapped = Vec2::new(corner.x / self.scale.x, corner.y / self.scale.y);
        if snapped.is_finite() { snapped } else { self.camera }
    }

    /// The whole scaled pixels from the world's origin to the screen's, seen from `camera`.
    pub(super) fn scroll(&self, camera: Vec2) -> Vec2 {
        let snap = |camera: f64, scale: f64, origin: f64| (camera * scale - origin + 0.5).floor();
        Vec2::new(snap(camera.x, self.scale.x, self.origin.x), snap(camera.y, self.scale.y, self.origin.y))
    }

    /// Where the camera is for a layer that scrolls at `factor`.
    pub(super) fn parallax_camera(&self, factor: Vec2, anchor: Vec2) -> Vec2 {
        let PixelRect { x0, y0, x1, y1, .. } = self.viewport;
        let middle = Vec2::new(f64::from(x0) + f64::from(x1), f64::from(y0) + f64::from(y1)) / 2.0 - self.origin;
        let away = self.camera + Vec2::new(middle.x / self.scale.x, middle.y / self.scale.y) - anchor;
        self.camera - Vec2::new((1.0 - factor.x) * away.x, (1.0 - factor.y) * away.y)
    }

    pub(super) fn check(&self, art_scale: Vec2, config: &CacheConfig) -> Result<(), RenderError> {
        let parts = [("camera", self.camera), ("origin", self.origin), ("time", Vec2::new(self.time, self.now))];
        if let Some((name, _)) = parts.iter().find(|(_, value)| !value.is_finite()) {
            return Err(RenderError::NotFinite(name));
        }
        if let Some(&scale) = [art_scale.x, art_scale.y].iter().find(|scale| !(1e-6..=1e6).contains(*scale)) {
            return Err(RenderError::Scale(scale));
        }
        let (width, height) = (self.viewport.width(), self.viewport.height());
        if width.max(height) > 32768 || (width / config.chunk_width) * (height / config.chunk_height) > 65536 {
            return Err(RenderError::Viewport(width, height));
        }
        Ok(())
    }
}

impl Default for CacheConfig {
    fn default() -> Self {
        Self { chunk_width: 512, chunk_height: 256, max_bytes: None, max_chunks: None, filter: None, enabled: true }
    }
}

impl CacheConfig {
    /// A whole surface, from its own corner, if each of its pixels is drawn `enlargement` screen pixels wide.
    pub(super) fn surface(&self, enlargement: u32) -> PixelRect {
        PixelRect::sized(0, 0, self.chunk_width / enlargement, self.chunk_height / enlargement)
    }
}
