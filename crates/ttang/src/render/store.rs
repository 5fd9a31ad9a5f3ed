use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::chunk::{Chunk, Frame, Key};
use super::live_view::LiveView;
use super::{CacheConfig, Event, EventKind, Plan, Stats, SurfaceId};

/// What the default budget adds for animation frames.
const FRAME_ALLOWANCE: u64 = 32 << 20;
/// Surfaces kept for reuse, since making a canvas or a texture is slow.
const SPARES: usize = 4;

/// The chunks, and the rules for which of them stay.
#[derive(Debug, Default)]
pub(super) struct Store {
    pub config: CacheConfig,
    pub chunks: FxHashMap<Key, Chunk>,
    pub live_views: Vec<LiveView>,
    pub stats: Stats,
    pub plan: Plan,
    /// Surfaces that the next plan will release.
    retired: Vec<SurfaceId>,
    spares: Vec<SurfaceId>,
    surfaces_made: u32,
    /// The chunks that this draw may evict, the first to go last. Worked out when first needed.
    victims: Option<Vec<Key>>,
}

impl Store {
    /// Starts a new plan.
    pub fn begin(&mut self) {
        self.victims = None;
        self.plan.released.clear();
        self.plan.patches.clear();
        self.plan.pieces.clear();
        self.plan.events.clear();
        (self.plan.stretched, self.plan.reserve) = (false, 0);
    }

    /// Brings the cache within its limits, as far as visible chunks allow.
    pub fn trim(&mut self) {
        self.make_room(0, 0);
        if self.is_over(0, 0) {
            self.shed_frames();
        }
    }

    /// Completes the plan.
    pub fn finish(&mut self) {
        let live_views = &self.live_views;
        self.chunks.retain(|_, chunk| !chunk.frames.is_empty() || live_views.iter().any(|live| live.is_near(chunk)));
        self.plan.released.append(&mut self.retired);
        self.plan.released.extend(self.spares.drain(SPARES.min(self.spares.len())..));
    }

    /// Drops every chunk. `reuse` says whether their surfaces are still good to paint on.
    pub fn clear(&mut self, reuse: bool) {
        for (_, chunk) in self.chunks.drain() {
            self.spares.extend(chunk.frames.iter().map(|frame| frame.surface));
        }
        (self.stats.cached, self.stats.bytes) = (0, 0);
        if !reuse {
            self.retired.append(&mut self.spares);
        }
    }

    pub fn chunk(&mut self, key: Key) -> &mut Chunk {
        self.chunks.get_mut(&key).expect("a key comes from a chunk in the store")
    }

    /// Gives a chunk one more frame, at the front and wholly stale. Others are evicted first, to reuse their surfaces.
    pub fn add_frame(&mut self, key: Key, phase: u64) {
        let is_first = self.chunk(key).frames.is_empty();
        let bytes = self.chunk(key).sheet.frame_bytes();
        self.make_room(u32::from(is_first), bytes);
        if self.spares.is_empty() {
            self.recycle();
        }
        let surface = self.spares.pop().unwrap_or_else(|| {
            self.surfaces_made = self.surfaces_made.wrapping_add(1);
            SurfaceId(self.surfaces_made)
        });
        self.stats.cached += u32::from(is_first);
        self.stats.bytes += bytes;
        let chunk = self.chunk(key);
        chunk.is_changed |= is_first;
        chunk.frames.insert(0, Frame { surface, phase, stale: vec![chunk.sheet.extent] });
    }

    /// Leaves a chunk its `count` most recently shown frames.
    pub fn keep_frames(&mut self, key: Key, count: usize) {
        let Some(Chunk { frames, sheet, .. }) = self.chunks.get_mut(&key) else { return };
        while frames.len() > count {
            self.spares.extend(frames.pop().map(|frame| frame.surface));
            self.stats.cached -= u32::from(frames.is_empty());
            self.stats.bytes -= sheet.frame_bytes();
        }
    }

    /// How many more bytes of animation frames the visible chunks may have, if every other chunk makes way.
    pub fn room_for_frames(&self) -> u64 {
        let (mut firsts, mut all) = (0, 0);
        for chunk in self.chunks.values().filter(|chunk| !chunk.frames.is_empty() && self.is_visible(chunk)) {
            firsts += chunk.sheet.frame_bytes();
            all += chunk.sheet.frame_bytes() * chunk.frames.len() as u64;
        }
        match self.config {
            CacheConfig { max_bytes: Some(bytes), .. } => bytes.saturating_sub(all),
            CacheConfig { max_chunks: Some(_), .. } => u64::MAX,
            _ => FRAME_ALLOWANCE.saturating_sub(all - firsts),
        }
    }

    /// Asks the host to have surfaces ready for so many more chunks, as far as they would be new ones.
    pub fn reserve(&mut self, chunks: u32, frame_bytes: u64) {
        let (most_chunks, most_bytes) = self.limits();
        let by_bytes = most_bytes.saturating_sub(self.stats.bytes) / frame_bytes;
        let room = most_chunks.saturating_sub(self.stats.cached.into()).min(by_bytes);
        self.plan.reserve += (room.min(chunks.into()) as u32).saturating_sub(self.spares.len() as u32);
    }

    /// Makes room for a chunk of the ring by evicting outside it, and tells whether there is room.
    pub fn make_room_in_ring(&mut self, bytes: u64) -> bool {
        for key in self.oldest_first(&|chunk| !self.live_views.iter().any(|live| live.is_near(chunk))) {
            if self.is_over(1, bytes) {
                self.evict(key);
            }
        }
        self.victims = None;
        !self.is_over(1, bytes)
    }

    pub fn is_visible(&self, chunk: &Chunk) -> bool {
        self.live_views.iter().any(|live| live.shows(chunk))
    }

    /// The baked chunks that pass a test, from the least recently shown to the most.
    pub fn oldest_first(&self, test: &dyn Fn(&Chunk) -> bool) -> Vec<Key> {
        let mut heap = BinaryHeap::new();
        for (&key, chunk) in self.chunks.iter().filter(|(_, chunk)| !chunk.frames.is_empty() && test(chunk)) {
            heap.push((chunk.shown, chunk.born, key));
        }
        heap.into_sorted_vec().iter().map(|&(_, _, key)| key).collect()
    }

    /// Whether so many more chunks and bytes would break a limit.
    fn is_over(&self, chunks: u32, bytes: u64) -> bool {
        let (most_chunks, most_bytes) = self.limits();
        u64::from(self.stats.cached + chunks) > most_chunks || self.stats.bytes + bytes > most_bytes
    }

    /// The most chunks and the most bytes to hold.
    fn limits(&self) -> (u64, u64) {
        match (self.config.max_chunks, self.config.max_bytes) {
            (None, None) => {
                let capacity = self.live_views.iter().map(|live| live.capacity).sum();
                (capacity, capacity * 4 * self.config.surface(1).area() + FRAME_ALLOWANCE)
            }
            (chunks, bytes) => (chunks.map_or(u64::MAX, u64::from), bytes.unwrap_or(u64::MAX)),
        }
    }

    fn make_room(&mut self, chunks: u32, bytes: u64) {
        while self.is_over(chunks, bytes) {
            let Some(key) = self.victims().pop() else { return };
            self.evict(key);
        }
    }

    /// The default budget is for the view and its ring, so a chunk of a scale that has been left gives up its surface.
    /// The first frame after a zoom would otherwise make a screenful of new ones.
    fn recycle(&mut self) {
        if self.config.max_bytes.is_some() || self.config.max_chunks.is_some() {
            return;
        }
        let Some(&key) = self.victims().last() else { return };
        let sheet = &self.chunks[&key].sheet;
        if self.live_views.iter().all(|live| live.sheet.view_scale != sheet.view_scale) {
            self.victims().pop();
            self.evict(key);
        }
    }

    fn victims(&mut self) -> &mut Vec<Key> {
        let victims = self.victims.take().unwrap_or_else(|| {
            let mut victims = self.oldest_first(&|chunk| !self.is_visible(chunk));
            victims.reverse();
            victims
        });
        self.victims.insert(victims)
    }

    fn evict(&mut self, key: Key) {
        let chunk = self.chunk(key).info(false);
        self.plan.events.push(Event { kind: EventKind::Evicted, chunk, pixels: 0 });
        self.stats.evicted += 1;
        self.keep_frames(key, 0);
        self.chunks.remove(&key);
    }

    /// With only visible chunks left and too many bytes, their other frames go.
    fn shed_frames(&mut self) {
        for key in self.oldest_first(&|chunk| chunk.frames.len() > 1) {
            if self.stats.bytes > self.limits().1 {
                self.keep_frames(key, 1);
            }
        }
    }
}
