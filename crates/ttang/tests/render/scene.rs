//! A source made of coloured rectangles, and the ways to look at it.

use std::cell::Cell;
use std::ops::Range;

use ttang::geometry::{ChangeLog, PixelRect, Pixels, Vec2};
use ttang::pixels::{Image, Premultiplied, Rgba};
use ttang::render::{CacheConfig, Contents, Filter, Pass, Plan, Renderer, Source, Timeline, View};

pub struct Scene {
    pub bounds: PixelRect,
    pub filter: Filter,
    pub parallax: Vec<Vec2>,
    /// How many pixels have been surveyed.
    pub surveyed: Cell<u64>,
    /// Each one's area, layer, and the timeline that it follows. Later ones hide earlier ones.
    blocks: Vec<(PixelRect, u32, Option<usize>)>,
    timelines: Vec<Timeline>,
    changes: ChangeLog<Pixels>,
}

impl Scene {
    pub fn empty(bounds: PixelRect) -> Self {
        let timelines = [&[250; 4][..], &[100, 300, 50]].map(|durations| Timeline::new(durations).unwrap()).to_vec();
        let parallax = vec![Vec2::new(1.0, 1.0); 2];
        let (surveyed, blocks, changes) = Default::default();
        Self { bounds, filter: Filter::Smooth, parallax, surveyed, blocks, timelines, changes }
    }

    /// Still ground on both layers, far in every direction.
    pub fn wide() -> Self {
        let mut scene = Self::empty(PixelRect::new(-100_000, -100_000, 100_000, 100_000));
        (0..2).for_each(|layer| scene.add(scene.bounds, layer, None));
        scene
    }

    pub fn add(&mut self, area: PixelRect, layer: u32, timeline: Option<usize>) {
        self.bounds = self.bounds.union(area);
        self.blocks.push((area, layer, timeline));
        self.changes.stamp(area);
    }

    pub fn remove_last(&mut self) {
        self.blocks.pop().inspect(|&(area, ..)| self.changes.stamp(area));
    }

    /// Noise with every kind of alpha, so that any misplaced pixel shows.
    pub fn pixel(&self, x: i32, y: i32, pass: &Pass) -> Premultiplied {
        let found = self.blocks.iter().rposition(|(area, layer, _)| area.contains(x, y) && pass.layers.contains(layer));
        found.map_or(Premultiplied::default(), |index| {
            let frame = self.blocks[index].2.map_or(0, |timeline| self.timelines[timeline].frame_at(pass.time));
            let seed = (x as u32).wrapping_mul(0x9e37_79b9) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
            let [red, green, blue, _] =
                (seed ^ (index * 31 + frame * 7919) as u32).wrapping_mul(0xc2b2_ae35).to_be_bytes();
            Rgba([red, green, blue, [255, 128, red][index % 3]]).into()
        })
    }
}

impl Source for Scene {
    fn bounds(&self) -> PixelRect {
        self.bounds
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        &self.changes
    }

    fn paint(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) {
        assert_eq!((area.intersection(self.bounds), area.area()), (area, target.len() as u64));
        for (pixel, (x, y)) in target.iter_mut().zip(area.positions()) {
            assert_eq!(*pixel, Premultiplied::default());
            *pixel = self.pixel(x, y, pass);
        }
    }

    fn filter(&self) -> Filter {
        self.filter
    }

    fn survey(&self, area: PixelRect, layers: Range<u32>) -> Contents {
        let mut survey = Contents::EMPTY;
        self.surveyed.set(self.surveyed.get().saturating_add(area.area()));
        for &(block, layer, timeline) in &self.blocks {
            if block.intersects(area) && layers.contains(&layer) {
                survey.empty = false;
                timeline.inspect(|&timeline| survey.add_animation(block, timeline));
            }
        }
        survey
    }

    fn timelines(&self) -> &[Timeline] {
        &self.timelines
    }

    fn layer_count(&self) -> u32 {
        2
    }

    fn parallax(&self, layer: u32) -> Vec2 {
        self.parallax[layer as usize]
    }
}

/// The bytes of a chunk of [`small`].
pub const CHUNK_BYTES: u64 = 32 * 16 * 4;

/// Chunks of 32 × 16, of which [`view`] shows 3 × 3 when it is at a chunk's corner.
pub fn small() -> CacheConfig {
    CacheConfig { chunk_width: 32, chunk_height: 16, ..CacheConfig::default() }
}

pub fn renderer(max_chunks: Option<u32>, max_bytes: Option<u64>) -> Renderer {
    Renderer::new(CacheConfig { max_chunks, max_bytes, ..small() }).unwrap()
}

pub fn view(x: f64, y: f64) -> View {
    View::new((x, y), 1.0, 96, 48)
}

pub fn draw(renderer: &mut Renderer, source: &dyn Source, view: &View) -> (Image<Premultiplied>, Plan) {
    let mut screen = Image::new(view.viewport.x1 as u32, view.viewport.y1 as u32);
    let plan = renderer.draw(source, view, &mut screen).unwrap().clone();
    (screen, plan)
}

/// The picture from a new renderer with chunks of another size.
pub fn fresh(source: &dyn Source, view: &View) -> Image<Premultiplied> {
    let config = CacheConfig { chunk_width: 57, chunk_height: 43, ..CacheConfig::default() };
    draw(&mut Renderer::new(config).unwrap(), source, view).0
}

/// Draws a still camera at 50 Hz, from one time in milliseconds up to another.
pub fn rest(renderer: &mut Renderer, source: &dyn Source, view: &View, times: Range<u32>) {
    for time in times.step_by(20) {
        renderer.update(source, &view.clone().at(time.into())).unwrap();
    }
}
