use ttang::geometry::{PixelRect, Rect, Vec2};
use ttang::pixels::{is_opaque, unpremultiply};
use ttang::render::{CacheConfig, ChunkCache, ChunkInfo, EventKind, Filter, Source, SurfaceId, View};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawCache {
    cache: ChunkCache,
    view: View,
    /// The latest plan or list of chunks, laid out as `js/src/render/plan.ts` reads it.
    numbers: Vec<f64>,
}

#[wasm_bindgen]
impl RawCache {
    pub fn empty() -> RawCache {
        Self { cache: ChunkCache::default(), view: View::new(Vec2::ZERO, 1.0, 0, 0), numbers: Vec::new() }
    }

    // A negative limit is no limit.
    pub fn configure(&mut self, width: u32, height: u32, bytes: f64, chunks: f64, filter: i32, on: bool) -> Outcome {
        Ok(self.cache.configure(CacheConfig {
            chunk_width: width,
            chunk_height: height,
            max_bytes: (bytes >= 0.0).then_some(bytes as u64),
            max_chunks: (chunks >= 0.0).then_some(chunks as u32),
            filter: [Filter::Nearest, Filter::Smooth].get(filter as usize).copied(),
            enabled: on,
        })?)
    }

    pub fn set_camera(&mut self, x: f64, y: f64, scale_x: f64, scale_y: f64, origin_x: f64, origin_y: f64) {
        self.view.camera = Vec2::new(x, y);
        self.view.scale = Vec2::new(scale_x, scale_y);
        self.view.origin = Vec2::new(origin_x, origin_y);
    }

    pub fn set_viewport(&mut self, x0: i32, y0: i32, x1: i32, y1: i32, id: u32, enlarges: bool) {
        (self.view.viewport, self.view.id, self.view.enlarges) = (PixelRect::new(x0, y0, x1, y1), id, enlarges);
    }

    pub fn set_moment(&mut self, from_layer: u32, to_layer: u32, time: f64, now: f64, zooming: Option<bool>) {
        self.view = View { layers: from_layer..to_layer, time, now, zooming, ..self.view };
    }

    pub fn list_chunks(&mut self) -> usize {
        self.numbers.clear();
        self.cache.chunks().for_each(|chunk| push_chunk(&mut self.numbers, &chunk));
        give([self.numbers.len() as f64]);
        self.numbers.as_ptr() as usize
    }

    pub fn stats(&self) {
        let stats = self.cache.stats();
        let counts = [stats.cached.into(), stats.bytes, stats.baked, stats.prefetched, stats.evicted, stats.repainted];
        give(counts.map(|count| count as f64));
    }

    pub fn lose(&mut self, surface: u32) {
        self.cache.lose(SurfaceId(surface));
    }
}

impl RawCache {
    pub(crate) fn plan(&mut self, source: &dyn Source) -> Outcome<usize> {
        let plan = self.cache.plan(source, &self.view)?;
        let numbers = &mut self.numbers;
        numbers.clear();
        let counts = [plan.released.len(), plan.patches.len(), plan.pieces.len(), plan.events.len()];
        let (stretched, smooth) = (plan.stretched.into(), (plan.filter == Filter::Smooth).into());
        numbers.extend_from_slice(&[plan.camera.x, plan.camera.y, stretched, smooth, plan.reserve.into()]);
        numbers.extend_from_slice(&counts.map(|count| count as f64));
        plan.released.iter().for_each(|surface| numbers.push(surface.0.into()));
        for patch in &plan.patches {
            let frame = source.timelines().first().map_or(0, |timeline| timeline.frame_at(patch.time));
            let (origin, scale) = (patch.origin, patch.scale);
            numbers.extend_from_slice(&[patch.surface.0.into(), origin.x, origin.y, scale.x, scale.y, frame as f64]);
            push_pixels(numbers, patch.extent);
            push_pixels(numbers, patch.area);
        }
        for piece in &plan.pieces {
            numbers.push(piece.surface.0.into());
            push_rect(numbers, piece.from);
            push_pixels(numbers, piece.to);
        }
        for event in &plan.events {
            numbers.extend_from_slice(&[f64::from(event.kind == EventKind::Evicted), event.pixels as f64]);
            push_chunk(numbers, &event.chunk);
        }
        give([numbers.len() as f64]);
        Ok(numbers.as_ptr() as usize)
    }

    /// The address of a patch's pixels, with straight alpha. Gives whether they are all opaque.
    pub(crate) fn paint(&mut self, source: &dyn Source, index: usize) -> usize {
        let Some(patch) = self.cache.last_plan().patches.get(index).cloned() else { return 0 };
        let pixels = self.cache.paint(source, &patch);
        let opaque = is_opaque(pixels);
        give([f64::from(opaque)]);
        if opaque { pixels.as_ptr() as usize } else { unpremultiply(pixels).as_ptr() as usize }
    }
}

fn push_rect(numbers: &mut Vec<f64>, rect: Rect) {
    numbers.extend_from_slice(&[rect.x, rect.y, rect.width, rect.height]);
}

fn push_pixels(numbers: &mut Vec<f64>, area: PixelRect) {
    push_rect(numbers, Rect::new(area.x0.into(), area.y0.into(), area.width().into(), area.height().into()));
}

fn push_chunk(numbers: &mut Vec<f64>, chunk: &ChunkInfo) {
    numbers.extend_from_slice(&[chunk.column.into(), chunk.row.into()]);
    push_rect(numbers, chunk.world);
    numbers.extend_from_slice(&[chunk.layers.start, chunk.layers.end, chunk.frames, chunk.loop_frames].map(f64::from));
    numbers.extend_from_slice(&[chunk.animated, chunk.visible, chunk.prefetched].map(f64::from));
}
