use rustc_hash::FxHashMap;

use super::{Blit, CacheConfig, ChunkCache, Plan, RenderError, Source, Stats, SurfaceId, View};
use crate::pixels::{Image, Premultiplied, draw_over};

/// A [`ChunkCache`] that keeps its chunks in memory and draws them into a pixel buffer.
#[derive(Debug, Default)]
pub struct Renderer {
    cache: ChunkCache,
    surfaces: FxHashMap<SurfaceId, Image<Premultiplied>>,
}

impl Renderer {
    /// A renderer with nothing baked yet.
    pub fn new(config: CacheConfig) -> Result<Self, RenderError> {
        Ok(Self { cache: ChunkCache::new(config)?, surfaces: FxHashMap::default() })
    }

    /// Draws the view over what `screen` holds. The plan tells what was baked, and where the camera was snapped to.
    pub fn draw(
        &mut self,
        source: &dyn Source,
        view: &View,
        screen: &mut Image<Premultiplied>,
    ) -> Result<&Plan, RenderError> {
        self.update(source, view)?;
        for piece in &self.cache.last_plan().pieces {
            draw_piece(piece, &self.surfaces[&piece.surface], screen);
        }
        Ok(self.cache.last_plan())
    }

    /// Bakes what the view needs and draws nothing: the plan's patches are the changed rectangles of each
    /// [`surface`](Self::surface), and its pieces say where the surfaces go.
    pub fn update(&mut self, source: &dyn Source, view: &View) -> Result<&Plan, RenderError> {
        let plan = self.cache.plan(source, view)?;
        for surface in &plan.released {
            self.surfaces.remove(surface);
        }
        let patches = plan.patches.clone();
        for patch in patches {
            let surface = self.surfaces.entry(patch.surface).or_default();
            if surface.bounds() != patch.extent {
                *surface = Image::new(patch.extent.width(), patch.extent.height());
            }
            let rows = self.cache.paint(source, &patch).chunks_exact(patch.area.width() as usize);
            for (y, row) in (patch.area.y0 as u32..).zip(rows) {
                surface.row_mut(y)[patch.area.x0 as usize..][..row.len()].copy_from_slice(row);
            }
        }
        Ok(self.cache.last_plan())
    }

    /// The pixels of a surface that the latest plan names.
    pub fn surface(&self, surface: SurfaceId) -> Option<&Image<Premultiplied>> {
        self.surfaces.get(&surface)
    }

    /// Changes the settings, as [`ChunkCache::configure`] does.
    pub fn configure(&mut self, config: CacheConfig) -> Result<(), RenderError> {
        self.cache.configure(config)
    }

    /// The cache, for its settings and its list of chunks.
    pub fn cache(&self) -> &ChunkCache {
        &self.cache
    }

    /// What is held, and what has been done so far.
    pub fn stats(&self) -> Stats {
        self.cache.stats()
    }
}

fn draw_piece(&Blit { from, to, .. }: &Blit, surface: &Image<Premultiplied>, screen: &mut Image<Premultiplied>) {
    let seen = to.intersection(screen.bounds());
    let (across, down) = (from.width / f64::from(to.width()), from.height / f64::from(to.height()));
    let column = |x: i32| ((from.x + (f64::from(x - to.x0) + 0.5) * across) as u32).min(surface.width() - 1) as usize;
    let mut stretched = Vec::new();
    for y in seen.y0..seen.y1 {
        let row = surface.row(((from.y + (f64::from(y - to.y0) + 0.5) * down) as u32).min(surface.height() - 1));
        let front = if across == 1.0 {
            &row[column(seen.x0)..]
        } else {
            stretched.clear();
            stretched.extend((seen.x0..seen.x1).map(|x| row[column(x)]));
            &stretched
        };
        draw_over(&mut screen.row_mut(y as u32)[seen.x0 as usize..seen.x1 as usize], front);
    }
}
