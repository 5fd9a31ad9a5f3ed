use std::ops::Range;

use super::scaling::Scaling;
use super::{ChunkInfo, Contents, Source, SurfaceId, Timeline};
use crate::geometry::{PixelRect, Rect, Vec2};

/// A chunk whose animations have more combinations than this repaints its moving part rather than keep them all.
const MOST_FRAMES: u32 = 32;
/// More stale rectangles than this in one frame are painted as one.
const MOST_RECTANGLES: usize = 24;
/// Painting a rectangle apart costs about as much as this many more pixels.
const RECTANGLE_COST: u64 = 1024;
/// A chunk of more art pixels than this, as on a minimap, looks only at what was edited. It may then stay animated or
/// baked when it no longer needs to be.
const WIDEST_SURVEY: u64 = 1 << 24;

/// A chunk's sheet, column and row in one number.
pub(super) type Key = u128;

/// Some layers at one scale: the endless picture that chunks are cut from.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sheet {
    pub id: u64,
    pub layers: Range<u32>,
    /// Scaled pixels in one world unit.
    pub scale: Vec2,
    /// The scale of the view that it was made for: its own, or a whole multiple.
    pub view_scale: Vec2,
    pub scaling: Scaling,
    /// All of one chunk, from its own corner.
    pub extent: PixelRect,
}

/// One rectangle of a sheet. It has no frames while it is empty.
#[derive(Debug)]
pub(super) struct Chunk {
    pub sheet: Sheet,
    pub column: i32,
    pub row: i32,
    /// Scaled pixels from the world's origin to its corner.
    pub origin: Vec2,
    /// The art pixels that it depends on.
    pub art: PixelRect,
    pub survey: Contents,
    /// Covers its pixels that are not transparent.
    pub painted: PixelRect,
    /// Covers the art pixels that have changed since `survey` was made.
    pub unsurveyed: PixelRect,
    /// How many looks its animations have between them, at most.
    pub looks: u32,
    /// It is new or has been edited, so painting it counts as a bake. Painting its other frames does not.
    pub is_changed: bool,
    /// The most recently shown comes first.
    pub frames: Vec<Frame>,
    /// The draw that last showed it, or 0.
    pub shown: u64,
    /// The draw that made it.
    pub born: u64,
}

/// One picture of a chunk.
#[derive(Debug)]
pub(super) struct Frame {
    pub surface: SurfaceId,
    /// Stands for the frame that each of the chunk's timelines is at.
    pub phase: u64,
    /// The pixels that are out of date.
    pub stale: Vec<PixelRect>,
}

impl Sheet {
    pub fn key(&self, column: i32, row: i32) -> Key {
        Key::from(self.id) << 64 | Key::from(row as u32) << 32 | Key::from(column as u32)
    }

    /// The memory of one frame of one chunk.
    pub fn frame_bytes(&self) -> u64 {
        4 * self.extent.area()
    }
}

impl Chunk {
    pub fn new(sheet: &Sheet, column: i32, row: i32, born: u64) -> Self {
        let extent = sheet.extent;
        let origin = Vec2::new(f64::from(column) * f64::from(extent.x1), f64::from(row) * f64::from(extent.y1));
        let art = sheet.scaling.needed(extent, origin);
        let (survey, frames) = (Contents::EMPTY, Vec::new());
        Self {
            sheet: sheet.clone(),
            column,
            row,
            origin,
            art,
            survey,
            painted: extent,
            unsurveyed: art,
            looks: 1,
            is_changed: true,
            frames,
            shown: 0,
            born,
        }
    }

    /// Takes note that these art pixels have changed.
    pub fn touch(&mut self, art: PixelRect) {
        if self.art.intersects(art) {
            self.unsurveyed = self.unsurveyed.union(art.intersection(self.art));
            let area = self.affected(art);
            self.is_changed |= !area.is_empty();
            self.frames.iter_mut().for_each(|frame| frame.spoil(area));
        }
    }

    /// Looks at the source again after an edit, and returns how many frames are still of use.
    pub fn resurvey(&mut self, source: &dyn Source) -> usize {
        let (edited, before) = (std::mem::take(&mut self.unsurveyed), self.survey);
        if edited.is_empty() {
            return self.frames.len();
        }
        let is_partial = edited != self.art && self.art.area() > WIDEST_SURVEY;
        let art = if is_partial { edited } else { self.art }.intersection(source.bounds());
        let mut survey = if art.is_empty() { Contents::EMPTY } else { source.survey(art, self.sheet.layers.clone()) };
        if is_partial {
            survey.empty &= before.empty;
            survey.moving = survey.moving.union(before.moving);
            survey.timelines |= before.timelines;
        }
        self.survey = survey;
        if !survey.empty && self.art.area() <= WIDEST_SURVEY {
            // A clear pixel all round keeps the edge soft for a host that filters.
            self.painted = self.affected(source.extent(art, self.sheet.layers.clone())).grown(1);
        }
        let counts = self.timelines(source.timelines()).map(|timeline| timeline.frame_count() as u32);
        self.looks = counts.fold(1, u32::saturating_mul);
        if survey.empty {
            0
        } else if before.timelines == survey.timelines {
            self.frames.len()
        } else {
            // Phases are numbered differently now.
            let moving = self.affected(before.moving.union(survey.moving));
            self.frames.iter_mut().for_each(|frame| frame.spoil(moving));
            1
        }
    }

    /// The chunk's pixels that depend on these art pixels.
    pub fn affected(&self, art: PixelRect) -> PixelRect {
        self.sheet.scaling.affected(art, self.origin).intersection(self.sheet.extent)
    }

    /// A number that is the same whenever the chunk looks the same.
    pub fn phase(&self, timelines: &[Timeline], time: u64) -> u64 {
        self.timelines(timelines).fold(0, |phase, timeline| {
            // An odd multiplier loses no digit when the number wraps.
            phase.wrapping_mul(timeline.frame_count() as u64 | 1).wrapping_add(timeline.frame_at(time) as u64)
        })
    }

    /// Whether its looks are few enough to keep a frame of each.
    pub fn keeps_frames(&self) -> bool {
        self.looks <= MOST_FRAMES
    }

    fn timelines<'a>(&self, all: &'a [Timeline]) -> impl Iterator<Item = &'a Timeline> + use<'a> {
        let followed = self.survey.timelines;
        let all = if followed == 0 { &[] } else { all };
        all.iter().enumerate().filter(move |(index, _)| followed >> (index % 64) & 1 != 0).map(|(_, timeline)| timeline)
    }

    pub fn info(&self, visible: bool) -> ChunkInfo {
        let Vec2 { x, y } = self.sheet.scale;
        let (width, height) = (f64::from(self.sheet.extent.x1), f64::from(self.sheet.extent.y1));
        ChunkInfo {
            column: self.column,
            row: self.row,
            world: Rect::new(self.origin.x / x, self.origin.y / y, width / x, height / y),
            layers: self.sheet.layers.clone(),
            frames: self.frames.len() as u32,
            loop_frames: self.looks,
            animated: self.survey.timelines != 0,
            visible,
            prefetched: self.shown == 0,
        }
    }
}

impl Frame {
    /// Marks an area as out of date, joined with any others where one rectangle is cheaper than two.
    pub fn spoil(&mut self, mut area: PixelRect) {
        if area.is_empty() {
            return;
        }
        while let Some(index) = self.stale.iter().position(|&other| {
            self.stale.len() >= MOST_RECTANGLES
                || area.union(other).area() <= area.area() + other.area() + RECTANGLE_COST
        }) {
            area = area.union(self.stale.swap_remove(index));
        }
        self.stale.push(area);
    }
}
