use ttang::geometry::{ChangeLog, PixelRect, Pixels};
use ttang::pixels::{Image, Premultiplied};
use ttang::render::{Contents, Pass, Picture, Source, Timeline};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawPicture(Picture);

#[wasm_bindgen]
impl RawPicture {
    pub fn blank(width: u32, height: u32, world_width: f64, world_height: f64) -> Outcome<RawPicture> {
        let (mut bytes, length) = (Vec::new(), (u64::from(width) * u64::from(height)).saturating_mul(4));
        let length = usize::try_from(length).ok().filter(|&length| bytes.try_reserve_exact(length).is_ok());
        bytes.resize(length.ok_or("there is not enough memory for the picture")?, 0);
        Ok(Self(Picture::new(Image::from_bytes(width, height, bytes)?).stretched(world_width, world_height)))
    }

    pub fn put(&mut self, width: u32, height: u32, bytes: Vec<u8>, x: i32, y: i32) -> Outcome {
        self.0.put(&Image::from_bytes(width, height, bytes)?, x, y);
        Ok(())
    }
}

super::drawable!(RawPicture, 0);

#[wasm_bindgen]
pub struct RawPainting(Painting);

#[wasm_bindgen]
impl RawPainting {
    pub fn bounded(x0: i32, y0: i32, x1: i32, y1: i32, durations: &[u32]) -> RawPainting {
        let timeline = Timeline::new(durations).filter(|timeline| timeline.frame_count() > 1);
        Self(Painting { bounds: PixelRect::new(x0, y0, x1, y1), timeline, changes: ChangeLog::default() })
    }

    pub fn changed(&mut self, x0: i32, y0: i32, x1: i32, y1: i32) {
        self.0.changes.stamp(PixelRect::new(x0, y0, x1, y1));
    }
}

super::drawable!(RawPainting, 0);

/// What the cache must know of a JavaScript paint callback. JavaScript paints the patches itself.
struct Painting {
    bounds: PixelRect,
    timeline: Option<Timeline>,
    changes: ChangeLog<Pixels>,
}

impl Source for Painting {
    fn bounds(&self) -> PixelRect {
        self.bounds
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        &self.changes
    }

    fn paint(&self, _: PixelRect, _: &Pass, _: &mut [Premultiplied]) {}

    fn survey(&self, area: PixelRect, _: std::ops::Range<u32>) -> Contents {
        if self.timeline.is_some() { Contents { empty: false, moving: area, timelines: 1 } } else { Contents::STILL }
    }

    fn timelines(&self) -> &[Timeline] {
        self.timeline.as_slice()
    }
}
