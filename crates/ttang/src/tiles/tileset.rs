use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::config::LONGEST;
use super::error::{TileError, at_most, within};
use super::tile::Tile;
use crate::geometry::PixelRect;
use crate::pixels::Image;
use crate::render::Timeline;

const MOST_TILES: usize = 1 << 20;
pub(super) const MOST_FRAMES: usize = 1 << 12;

const FITTING_WIDTH: &str = "the tile width, to fit the picture,";
const FITTING_HEIGHT: &str = "the tile height, to fit the picture,";

/// How a picture is cut into tiles. They are numbered row by row, and a part tile at an edge does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sheet {
    /// The width of a tile in pixels.
    pub tile_width: u32,
    /// The height of a tile in pixels.
    pub tile_height: u32,
    /// The pixels above and to the left of the first tile.
    pub margin: u32,
    /// The pixels between tiles.
    pub spacing: u32,
    /// Takes no more than this many tiles.
    pub count: Option<u32>,
    /// How the tiles sit in their cells.
    pub style: TileStyle,
}

impl Sheet {
    /// Tiles of this size, packed edge to edge.
    pub fn new(tile_width: u32, tile_height: u32) -> Self {
        Self { tile_width, tile_height, margin: 0, spacing: 0, count: None, style: TileStyle::default() }
    }
}

/// One tile of an atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cut {
    /// The id that it gets.
    pub id: u32,
    /// Its part of the picture.
    pub source: PixelRect,
    /// How it sits in its cell.
    pub style: TileStyle,
}

/// How a tile sits in its cell. By default it has its picture's size, and their bottom left corners meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TileStyle {
    /// Moves it right and down, in its picture's pixels.
    pub offset: (i32, i32),
    /// Scales it to the size of its cell.
    pub fit_cell: bool,
    /// Wherever it is scaled, keeps its proportions and centres it.
    pub keep_aspect: bool,
}

/// One frame of an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frame {
    /// The tile whose own picture shows.
    pub id: u32,
    /// For how many milliseconds. At a frame of 0 the animation stops, as in Tiled.
    pub duration: u32,
}

/// The pictures and animations of a map's tile ids.
#[derive(Clone, Debug, Default)]
pub(super) struct Tileset {
    indexes: FxHashMap<u64, u32>,
    arts: Vec<Art>,
    pub timelines: Vec<Timeline>,
    /// One past the largest id so far.
    pub end: u32,
}

/// What one id looks like.
#[derive(Clone, Debug)]
pub(super) struct Art {
    id: u32,
    pub image: Arc<Image>,
    pub source: PixelRect,
    pub style: TileStyle,
    /// The indexes of the arts that show in its place. Empty if it is not animated.
    frames: Vec<u32>,
    pub timeline: Option<u32>,
    /// How many times it has been given another size or style.
    pub reshapings: u32,
}

impl Tileset {
    #[inline(never)]
    pub fn index(&self, id: u32) -> Result<u32, TileError> {
        self.indexes.get(&id.into()).copied().ok_or(TileError::UnknownTile(id))
    }

    pub fn art(&self, index: u32) -> &Art {
        &self.arts[index as usize]
    }

    pub fn frame_count(&self, index: u32) -> usize {
        self.art(index).frames.len().max(1)
    }

    /// What shows in an art's place during a frame.
    pub fn frame(&self, index: u32, frame: usize) -> &Art {
        self.art(self.art(index).frames.get(frame).copied().unwrap_or(index))
    }

    pub fn has_frame_among(&self, index: u32, ids: &Range<u32>) -> bool {
        self.art(index).frames.iter().any(|&frame| ids.contains(&self.art(frame).id))
    }

    /// Returns the number of tiles.
    pub fn add_sheet(&mut self, first_id: u32, image: &Arc<Image>, sheet: &Sheet) -> Result<u32, TileError> {
        within("the margin", sheet.margin, 0.0, LONGEST)?;
        within("the spacing", sheet.spacing, 0.0, LONGEST)?;
        let fitting = |name, side: u32, tile: u32| {
            let room = side.saturating_sub(sheet.margin).min(1 << 30);
            within(name, tile, 1.0, LONGEST.min(room.into())).map(|()| (room + sheet.spacing) / (tile + sheet.spacing))
        };
        let columns = fitting(FITTING_WIDTH, image.width(), sheet.tile_width)?;
        let rows = fitting(FITTING_HEIGHT, image.height(), sheet.tile_height)?;
        let count = columns.saturating_mul(rows).min(sheet.count.unwrap_or(u32::MAX));
        self.make_room(count.into())?;
        check(first_id, count, sheet.style)?;
        for index in 0..count {
            let x = sheet.margin + index % columns * (sheet.tile_width + sheet.spacing);
            let y = sheet.margin + index / columns * (sheet.tile_height + sheet.spacing);
            let source = PixelRect::sized(x as i32, y as i32, sheet.tile_width, sheet.tile_height);
            self.define(first_id + index, image, source, sheet.style);
        }
        Ok(count)
    }

    pub fn add(&mut self, image: &Arc<Image>, cuts: &[Cut]) -> Result<(), TileError> {
        let (width, height) = (f64::from(image.width()), f64::from(image.height()));
        self.make_room(cuts.len() as u64)?;
        for &Cut { id, source, style } in cuts {
            within("the tile's x in its picture", source.x0, 0.0, width - 1.0)?;
            within("the tile's y in its picture", source.y0, 0.0, height - 1.0)?;
            within(FITTING_WIDTH, source.width(), 1.0, LONGEST.min(width - f64::from(source.x0)))?;
            within(FITTING_HEIGHT, source.height(), 1.0, LONGEST.min(height - f64::from(source.y0)))?;
            check(id, 1, style)?;
        }
        cuts.iter().for_each(|cut| self.define(cut.id, image, cut.source, cut.style));
        Ok(())
    }

    pub fn animate(&mut self, id: u32, frames: &[Frame]) -> Result<(), TileError> {
        at_most(frames.len() as u64, MOST_FRAMES, "frames in an animation")?;
        let index = self.index(id)?;
        let (mut indexes, mut durations) = (Vec::new(), Vec::new());
        for frame in frames {
            indexes.push(self.index(frame.id)?);
            durations.push(frame.duration);
        }
        let stop = durations.iter().position(|&duration| duration == 0);
        indexes.truncate(stop.map_or(usize::MAX, |stop| stop + 1));
        let timeline = stop.map_or_else(|| Timeline::new(&durations), |stop| Some(Timeline::once(&durations[..stop])));
        let timeline = timeline.filter(|_| indexes.len() > 1).map(|timeline| {
            self.timelines.iter().position(|known| *known == timeline).unwrap_or_else(|| {
                self.timelines.push(timeline);
                self.timelines.len() - 1
            }) as u32
        });
        let art = &mut self.arts[index as usize];
        (art.frames, art.timeline) = (indexes, timeline);
        Ok(())
    }

    fn make_room(&self, count: u64) -> Result<(), TileError> {
        at_most(self.arts.len() as u64 + count, MOST_TILES, "tile ids in a map")
    }

    fn define(&mut self, id: u32, image: &Arc<Image>, source: PixelRect, style: TileStyle) {
        let art = Art { id, image: image.clone(), source, style, frames: Vec::new(), timeline: None, reshapings: 0 };
        if let Ok(index) = self.index(id) {
            let (old, shape) =
                (&mut self.arts[index as usize], |art: &Art| (art.source.width(), art.source.height(), art.style));
            *old = Art { reshapings: old.reshapings.wrapping_add((shape(old) != shape(&art)).into()), ..art };
        } else {
            self.indexes.insert(id.into(), self.arts.len() as u32);
            self.arts.push(art);
        }
        self.end = self.end.max(id + 1);
    }
}

impl Art {
    /// The part of the picture that is not wholly transparent, measured from the tile's top left corner.
    pub fn visible(&self) -> PixelRect {
        let mut visible = PixelRect::EMPTY;
        for y in 0..self.source.height() {
            let row = &self.image.row(self.source.y0 as u32 + y)[self.source.x0 as usize..self.source.x1 as usize];
            if let Some(first) = row.iter().position(|pixel| pixel.0[3] != 0) {
                let last = row.iter().rposition(|pixel| pixel.0[3] != 0).unwrap_or(first);
                visible = visible.union(PixelRect::new(first as i32, y as i32, last as i32 + 1, y as i32 + 1));
            }
        }
        visible
    }
}

fn check(first_id: u32, count: u32, style: TileStyle) -> Result<(), TileError> {
    within("a tile id", first_id, 1.0, (Tile::MAX_ID + 1 - count.max(1)).into())?;
    within("the tile offset", style.offset.0, -LONGEST, LONGEST)?;
    within("the tile offset", style.offset.1, -LONGEST, LONGEST)
}
