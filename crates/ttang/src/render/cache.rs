use super::chunk::{Chunk, Key, Sheet};
use super::fetch::blank;
use super::live_view::LiveView;
use super::scaling::Scaling;
use super::store::Store;
use super::{
    CacheConfig, ChunkInfo, Compositor, Event, EventKind, Filter, Pass, Patch, Plan, RenderError, Source, Stats,
    SurfaceId, View,
};
use crate::geometry::{Cursor, Dirty, PixelRect, Region, Vec2};
use crate::pixels::Premultiplied;

/// Milliseconds of rest for each chunk baked ahead. Twelve frames at 60 Hz may add up to a hair under 200.
const PREFETCH_INTERVAL: f64 = 199.9;
/// The most runs of layers that earlier draws can keep visible.
const MOST_LIVE_VIEWS: usize = 64;
/// Milliseconds on the real clock after which a view that has not been drawn again no longer counts as visible.
const VIEW_LIFE: f64 = 5000.0;
/// An enlarged surface keeps at least this many pixels a side, so that it falls little short of a chunk.
const LEAST_SIDE: u32 = 8;

/// Decides which chunks of one [`Source`] to bake, show and drop, and paints them. The host keeps their pixels, in
/// whatever its graphics library draws fastest; [`Renderer`](super::Renderer) is such a host for plain buffers.
#[derive(Debug)]
pub struct ChunkCache {
    store: Store,
    compositor: Compositor,
    pixels: Vec<Premultiplied>,
    cursor: Cursor,
    /// The source's bounds at the last draw.
    bounds: PixelRect,
    draws: u64,
    sheets_made: u64,
    /// Milliseconds that have passed, and the view's two clocks when they were last read.
    clock: (f64, f64, f64),
    prefetched_at: f64,
}

impl Default for ChunkCache {
    fn default() -> Self {
        Self {
            store: Store::default(),
            compositor: Compositor::new(1.0, Filter::Smooth),
            pixels: Vec::new(),
            cursor: Cursor::default(),
            bounds: PixelRect::EMPTY,
            draws: 0,
            sheets_made: 0,
            clock: (0.0, 0.0, 0.0),
            prefetched_at: 0.0,
        }
    }
}

impl ChunkCache {
    /// An empty cache.
    pub fn new(config: CacheConfig) -> Result<Self, RenderError> {
        let mut cache = Self::default();
        cache.configure(config)?;
        Ok(cache)
    }

    /// The settings in use.
    pub fn config(&self) -> &CacheConfig {
        &self.store.config
    }

    /// Changes the settings. Lower limits take effect at the next draw, and another chunk size empties the cache.
    pub fn configure(&mut self, config: CacheConfig) -> Result<(), RenderError> {
        if ![config.chunk_width, config.chunk_height].iter().all(|side| (8..=4096).contains(side)) {
            return Err(RenderError::ChunkSize(config.chunk_width, config.chunk_height));
        }
        if config.surface(1) != self.config().surface(1) || config.enabled != self.config().enabled {
            self.clear();
        }
        self.store.config = config;
        Ok(())
    }

    /// Works out one draw. The cache takes it that the plan is carried out before the next one is asked for.
    pub fn plan(&mut self, source: &dyn Source, view: &View) -> Result<&Plan, RenderError> {
        let scale = Vec2::new(view.scale.x / source.pixels_per_unit(), view.scale.y / source.pixels_per_unit_down());
        view.check(scale, self.config())?;
        let scaling = Scaling { scale, filter: self.config().filter.unwrap_or(source.filter()) };
        self.draws += 1;
        self.store.begin();
        (self.store.plan.camera, self.store.plan.filter) = (view.snapped_camera(), scaling.filter);
        self.read_clock(view);
        self.read_changes(source);

        let (mut layer, end) = (view.layers.start, view.layers.end.min(source.layer_count()));
        while layer < end && !view.viewport.is_empty() {
            let factor = source.parallax(layer);
            let next = (layer + 1..end).find(|&other| source.parallax(other) != factor).unwrap_or(end);
            let scroll = view.scroll(view.parallax_camera(factor, source.parallax_origin()));
            self.open_live(View { layers: layer..next, ..view.clone() }, scroll, scaling);
            layer = next;
        }
        let live_views: Vec<LiveView> =
            self.store.live_views.iter().filter(|live| live.drawn == self.draws).cloned().collect();

        // Every visible chunk has a picture before any is given a second.
        let time = view.time.max(0.0) as u64;
        for live in &live_views {
            for (column, row) in live.visible.positions() {
                let key = self.look_at(source, &live.sheet, column, row);
                self.store.chunk(key).shown = self.draws;
                self.give_first_frame(source, key, time);
            }
        }
        let mut room = if source.timelines().is_empty() { 0 } else { self.store.room_for_frames() };
        for live in &live_views {
            self.store.plan.stretched |= live.view.scale != live.sheet.view_scale;
            for (column, row) in live.visible.positions() {
                self.show(source, live, live.sheet.key(column, row), time, &mut room);
            }
        }
        self.store.trim();
        if self.config().enabled && !self.store.plan.stretched {
            self.prefetch(source, &live_views, time);
        }
        self.store.finish();
        Ok(&self.store.plan)
    }

    /// The latest plan.
    pub fn last_plan(&self) -> &Plan {
        &self.store.plan
    }

    /// The pixels of one of the latest plan's patches, row by row. Pass them to
    /// [`unpremultiply`](crate::pixels::unpremultiply) for a library that takes straight alpha.
    pub fn paint(&mut self, source: &dyn Source, patch: &Patch) -> &mut [Premultiplied] {
        blank(&mut self.pixels, patch.area);
        self.compositor.scaling = patch.scaling;
        let pass = Pass { layers: patch.layers.clone(), time: patch.time, reduction: 0 };
        self.compositor.paint_from(source, patch.origin, patch.area, &pass, &mut self.pixels);
        &mut self.pixels
    }

    /// What is held, and what has been done so far.
    pub fn stats(&self) -> Stats {
        Stats { cached: if self.config().enabled { self.store.stats.cached } else { 0 }, ..self.store.stats }
    }

    /// The chunks held, from the next to be evicted to the most recently shown.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkInfo> {
        self.store.oldest_first(&|_| self.config().enabled).into_iter().map(|key| {
            let chunk = &self.store.chunks[&key];
            chunk.info(self.store.is_visible(chunk))
        })
    }

    /// Forgets every chunk, as after a lost graphics context. The next plan releases their surfaces.
    pub fn clear(&mut self) {
        self.store.clear(false);
        self.store.live_views.clear();
    }

    /// Takes note that one surface has lost its pixels or could not be made. It is painted again when next shown.
    pub fn lose(&mut self, surface: SurfaceId) {
        for chunk in self.store.chunks.values_mut() {
            if let Some(frame) = chunk.frames.iter_mut().find(|frame| frame.surface == surface) {
                frame.spoil(chunk.sheet.extent);
                chunk.is_changed = true;
            }
        }
    }

    fn read_clock(&mut self, view: &View) {
        let (elapsed, time, now) = self.clock;
        let step = if view.time == time { view.now - now } else { view.time - time };
        self.clock = (elapsed + step.clamp(0.0, PREFETCH_INTERVAL + 1.0), view.time, view.now);
    }

    fn read_changes(&mut self, source: &dyn Source) {
        let (old, new) = (self.bounds, source.bounds());
        self.bounds = new;
        let dirty = source.art_changes().since(&mut self.cursor);
        let (Dirty::Regions(regions), true) = (dirty, self.store.config.enabled) else {
            return self.store.clear(true);
        };
        let mut touch = |art: PixelRect| self.store.chunks.values_mut().for_each(|chunk| chunk.touch(art));
        regions.for_each(&mut touch);
        // Chunks are painted only as far as the bounds, and filtering repeats the edge there.
        let all = PixelRect::new(old.x0.min(new.x0), old.y0.min(new.y0), old.x1.max(new.x1), old.y1.max(new.y1));
        let strips = [
            PixelRect::new(all.x0, all.y0, old.x0.max(new.x0), all.y1),
            PixelRect::new(old.x1.min(new.x1), all.y0, all.x1, all.y1),
            PixelRect::new(all.x0, all.y0, all.x1, old.y0.max(new.y0)),
            PixelRect::new(all.x0, old.y1.min(new.y1), all.x1, all.y1),
        ];
        strips.into_iter().filter(|strip| !strip.is_empty()).for_each(touch);
    }

    /// Notes what a run of layers shows now, in place of what it showed in the frame before.
    fn open_live(&mut self, view: View, scroll: Vec2, scaling: Scaling) {
        let live_views = &mut self.store.live_views;
        let before =
            live_views.iter().position(|live| live.is_continued_by(&view)).map(|index| live_views.remove(index));
        // What has not been drawn since this live view's last frame has left the screen.
        let since = before.as_ref().map_or(0, |live| live.drawn);
        live_views.retain(|live| live.drawn >= since && view.now - live.view.now < VIEW_LIFE);
        if live_views.len() >= MOST_LIVE_VIEWS && live_views[0].drawn != self.draws {
            live_views.remove(0);
        }

        let before = before.filter(|live| live.sheet.scaling.filter == scaling.filter);
        let sheet = match &before {
            Some(live) if self.config().enabled && live.stretches_to(&view) => live.sheet.clone(),
            _ => self.sheet(&view, scaling),
        };
        let is_same_scale = |live: &&LiveView| live.view.scale == view.scale;
        let is_resting = |live: &&LiveView| live.scroll == scroll && is_same_scale(live);
        let mut live = LiveView {
            moved_at: before.as_ref().filter(is_resting).map_or(self.clock.0, |live| live.moved_at),
            motion: before.as_ref().filter(is_same_scale).map_or(Vec2::ZERO, |live| scroll - live.scroll),
            zoom_frames: before.map_or(0, |live| live.zoom_frames_at(&view)),
            sheet,
            view,
            scroll,
            visible: Region::EMPTY,
            ring: Region::EMPTY,
            ahead: Region::EMPTY,
            capacity: 0,
            drawn: self.draws,
        };
        live.frame(self.bounds);
        self.store.live_views.push(live);
    }

    /// The sheet that a view shows: one that is in use if possible.
    fn sheet(&mut self, view: &View, scaling: Scaling) -> Sheet {
        let (config, times) = (self.config(), scaling.scale.x as u32);
        let (layers, scale) = (view.layers.clone(), view.scale);
        let mut sheet = Sheet { id: 0, layers, scale, view_scale: scale, scaling, extent: config.surface(1) };
        if view.enlarges
            && scaling == (Scaling { scale: Vec2::new(times.into(), times.into()), filter: Filter::Nearest })
            && times <= config.chunk_width.min(config.chunk_height) / LEAST_SIDE
        {
            sheet.scale = scale / f64::from(times);
            (sheet.scaling.scale, sheet.extent) = (Vec2::new(1.0, 1.0), config.surface(times));
        }
        let of_chunks = self.store.chunks.values().map(|chunk| &chunk.sheet);
        for known in self.store.live_views.iter().map(|live| &live.sheet).chain(of_chunks) {
            sheet.id = known.id;
            if sheet == *known {
                return sheet;
            }
        }
        self.sheets_made += 1;
        Sheet { id: self.sheets_made, ..sheet }
    }

    /// Makes sure that the store has the chunk and knows what is in it.
    fn look_at(&mut self, source: &dyn Source, sheet: &Sheet, column: i32, row: i32) -> Key {
        let key = sheet.key(column, row);
        let chunk = self.store.chunks.entry(key).or_insert_with(|| Chunk::new(sheet, column, row, self.draws));
        let useful = chunk.resurvey(source);
        if useful < chunk.frames.len() {
            self.store.keep_frames(key, useful);
        }
        key
    }

    fn give_first_frame(&mut self, source: &dyn Source, key: Key, time: u64) {
        let chunk = self.store.chunk(key);
        if chunk.frames.is_empty() && !chunk.survey.empty {
            let phase = chunk.phase(source.timelines(), time);
            self.store.add_frame(key, phase);
        }
    }

    /// Brings a visible chunk up to date, and puts it in the picture.
    fn show(&mut self, source: &dyn Source, live: &LiveView, key: Key, time: u64, room: &mut u64) {
        let chunk = self.store.chunk(key);
        if chunk.frames.is_empty() {
            return;
        }
        let phase = chunk.phase(source.timelines(), time);
        match chunk.frames.iter().position(|frame| frame.phase == phase) {
            Some(index) => chunk.frames.swap(0, index),
            None if chunk.keeps_frames() && *room >= chunk.sheet.frame_bytes() => {
                *room -= chunk.sheet.frame_bytes();
                self.store.add_frame(key, phase);
            }
            None => {}
        }
        let chunk = &self.store.chunks[&key];
        let piece = live.piece(chunk, chunk.frames[0].surface, self.bounds);
        self.store.plan.pieces.extend(piece);
        if !self.config().enabled {
            let from = piece.map(|piece| piece.from).unwrap_or_default();
            let seen = PixelRect::sized(from.x as i32, from.y as i32, from.width as u32, from.height as u32);
            self.store.chunk(key).frames[0].stale = vec![seen];
        }
        self.bake(key, phase, time, EventKind::Baked);
    }

    /// Plans the painting that makes a chunk's first frame show `phase`.
    fn bake(&mut self, key: Key, phase: u64, time: u64, kind: EventKind) {
        let Store { chunks, plan, stats, .. } = &mut self.store;
        let Some(chunk) = chunks.get_mut(&key) else { return };
        let is_changed = std::mem::take(&mut chunk.is_changed);
        if std::mem::replace(&mut chunk.frames[0].phase, phase) != phase {
            let moving = chunk.affected(chunk.survey.moving);
            chunk.frames[0].spoil(moving);
        }
        if chunk.frames[0].stale.is_empty() {
            return;
        }
        let Sheet { layers, scale, scaling, extent, .. } = chunk.sheet.clone();
        // A stretched piece reads a little past its edge, where an earlier chunk's pixels must not be left.
        let useful = scaling.covered(self.bounds, chunk.origin).grown(2);
        let (surface, origin, mut pixels) = (chunk.frames[0].surface, chunk.origin, 0);
        for area in chunk.frames[0].stale.drain(..).map(|area| area.intersection(useful)) {
            if !area.is_empty() {
                pixels += area.area();
                plan.patches.push(Patch {
                    surface,
                    extent,
                    area,
                    origin,
                    scale,
                    layers: layers.clone(),
                    time,
                    scaling,
                });
            }
        }
        if is_changed {
            stats.baked += 1;
            stats.prefetched += u64::from(kind == EventKind::Prefetched);
            plan.events.push(Event { kind, chunk: chunk.info(kind == EventKind::Baked), pixels });
        } else {
            stats.repainted += 1;
        }
    }

    /// If the camera has rested long enough, bakes the nearest chunk of the ring that is missing or changed. If it has
    /// just moved, reserves surfaces for those that it is heading for.
    fn prefetch(&mut self, source: &dyn Source, live_views: &[LiveView], time: u64) {
        let now = self.clock.0;
        for live in live_views {
            let is_moving = live.motion != Vec2::ZERO;
            if !is_moving && now - live.moved_at.max(self.prefetched_at) < PREFETCH_INTERVAL {
                continue;
            }
            let (mut nearest, mut missing) = ((f64::INFINITY, None), 0);
            let near = if is_moving { live.ahead } else { live.ring };
            for (column, row) in near.positions().filter(|&(column, row)| !live.visible.contains(column, row)) {
                let key = self.look_at(source, &live.sheet, column, row);
                let chunk = &self.store.chunks[&key];
                let is_missing = !chunk.survey.empty && chunk.frames.is_empty();
                let is_due = is_missing || !chunk.survey.empty && chunk.is_changed;
                let distance = live.distance(column, row);
                missing += u32::from(is_missing);
                if is_due && distance < nearest.0 && !self.store.is_visible(chunk) {
                    nearest = (distance, Some(key));
                }
            }
            let bytes = live.sheet.frame_bytes();
            if is_moving {
                self.store.reserve(missing, bytes);
            } else if let Some(key) = nearest.1
                && (!self.store.chunk(key).frames.is_empty() || self.store.make_room_in_ring(bytes))
            {
                self.give_first_frame(source, key, time);
                let phase = self.store.chunk(key).phase(source.timelines(), time);
                self.bake(key, phase, time, EventKind::Prefetched);
                self.prefetched_at = now;
            }
        }
    }
}
