use std::ops::Range;

use super::Filter;
use super::scaling::Scaling;
use crate::geometry::{PixelRect, Rect, Vec2};

/// What the host does for one draw, in this order: drop `released`, paint `patches`, then draw `pieces`.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The camera as snapped to whole screen pixels. Draw sprites from it, and they will not shimmer on the ground.
    pub camera: Vec2,
    /// Surfaces that will not be used again.
    pub released: Vec<SurfaceId>,
    /// The changed rectangles. A surface is made when it is first named here, or named with another size.
    pub patches: Vec<Patch>,
    /// The picture, back to front.
    pub pieces: Vec<Blit>,
    /// What happened to chunks, for tools and tests.
    pub events: Vec<Event>,
    /// The pieces are stretched for a pinch, so a later draw will look sharper.
    pub stretched: bool,
    /// How to scale a piece that is not the size of its place.
    pub filter: Filter,
    /// How many new surfaces the moving camera may soon need in one draw. Where making one is slow, make them ahead.
    pub reserve: u32,
}

/// Names a chunk-sized picture that the host keeps: a canvas, a texture or a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceId(pub u32);

/// A rectangle of a surface whose pixels must be replaced by those from [`ChunkCache::paint`](super::ChunkCache::paint).
#[derive(Clone, Debug)]
pub struct Patch {
    /// The surface to change.
    pub surface: SurfaceId,
    /// All of that surface: a chunk, or less if the view [`enlarges`](super::View::enlarges).
    pub extent: PixelRect,
    /// Which of its pixels.
    pub area: PixelRect,
    /// Scaled pixels from the world's origin to the surface's corner.
    pub origin: Vec2,
    /// Scaled pixels in one world unit.
    pub scale: Vec2,
    /// The layers that it shows.
    pub layers: Range<u32>,
    /// The moment that it shows, in milliseconds.
    pub time: u64,
    pub(super) scaling: Scaling,
}

/// A part of a surface, and where it goes on the screen. Pieces of one layer meet exactly and never overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blit {
    /// The surface to draw from.
    pub surface: SurfaceId,
    /// Its pixels to draw: whole ones, as many as `to` has, unless it is stretched or enlarged.
    pub from: Rect,
    /// The screen pixels to draw over.
    pub to: PixelRect,
}

/// Something that happened to a chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To which chunk.
    pub chunk: ChunkInfo,
    /// How many pixels were painted.
    pub pixels: u64,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// It was visible, and missing or changed.
    Baked,
    /// It was baked ahead of need, while the camera rested.
    Prefetched,
    /// It was dropped to make room.
    Evicted,
}

/// A chunk in the cache.
#[derive(Clone, Debug, PartialEq)]
pub struct ChunkInfo {
    /// Its place across, counted from the world's origin.
    pub column: i32,
    /// Its place down.
    pub row: i32,
    /// The part of the world that it shows.
    pub world: Rect,
    /// The layers that it shows.
    pub layers: Range<u32>,
    /// How many pictures of it are kept: one, unless it is animated.
    pub frames: u32,
    /// How many frames a whole loop of it takes: the product of its animations' frame counts.
    pub loop_frames: u32,
    /// Something in it moves.
    pub animated: bool,
    /// It is on a screen.
    pub visible: bool,
    /// It was baked ahead of need and has not been shown yet.
    pub prefetched: bool,
}

/// What a cache holds, and totals of what it has done. A chunk with nothing in it is never baked and counts nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Chunks held.
    pub cached: u32,
    /// The pixel memory of all their frames.
    pub bytes: u64,
    /// Bakes of a chunk or of its edited parts, those ahead of need included.
    pub baked: u64,
    /// Bakes ahead of need.
    pub prefetched: u64,
    /// Chunks dropped to make room.
    pub evicted: u64,
    /// Paints for animation alone: another frame of a baked chunk, or its moving part where frames are not kept.
    pub repainted: u64,
}
