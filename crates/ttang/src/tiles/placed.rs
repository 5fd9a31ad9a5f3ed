use super::config::{FARTHEST, check_point, nearest_pixel};
use super::error::{TileError, at_most};
use super::layer::{Holder, Layer, Spot};
use super::map::TileMap;
use super::placements::Item;
use super::tile::Tile;
use super::variant::Pose;
use crate::geometry::{PixelRect, Vec2};

pub(super) const MOST_PLACED: usize = 1 << 22;

/// Numbers are never used again, and fit 31 bits.
pub(super) const MOST_NUMBERS: usize = (1 << 31) - 1;

/// What repeats is drawn this far from the origin, in pixels.
const ENDLESS: i32 = 1 << 30;

/// A tile that belongs to no cell: scenery, a backdrop, or a tile stacked on another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Placed {
    /// Its id and flips.
    pub tile: Tile,
    /// Where its pivot is, in pixels, before the layer's offset.
    pub position: Vec2,
    /// Its width and height in pixels, where they are not its picture's.
    pub size: Option<Vec2>,
    /// The point of the tile that it is placed by and turns about: (0, 0) is top left and (1, 1) bottom right.
    pub pivot: Vec2,
    /// Degrees clockwise.
    pub rotation: f64,
    /// From 0 to 1.
    pub opacity: f64,
}

impl Placed {
    /// A tile at its own size, with its top left corner at `position`.
    pub fn new(tile: Tile, position: impl Into<Vec2>) -> Self {
        Self { tile, position: position.into(), size: None, pivot: Vec2::ZERO, rotation: 0.0, opacity: 1.0 }
    }
}

impl TileMap {
    /// Puts a tile in front of all else on a layer. Returns its number, which that layer gives again only after
    /// a restore to a time before it.
    pub fn place(&mut self, layer: usize, placed: &Placed) -> Result<usize, TileError> {
        self.layer(layer)?;
        let source = self.tileset.art(self.tileset.index(placed.tile.id())?).source;
        let own_size = Vec2::new(source.width().into(), source.height().into());
        let Placed { tile, mut position, mut pivot, rotation, opacity, .. } = *placed;
        let size = placed.size.unwrap_or(own_size);
        check_point("a tile's position", position, FARTHEST)?;
        Pose { size, pivot, nudge: Vec2::ZERO, rotation, opacity }.check()?;
        // A tile that is neither scaled nor turned goes to the nearest whole pixel, and so shares its variant with its like.
        let plain = size == own_size && rotation == 0.0;
        if plain {
            position -= Vec2::new(pivot.x * size.x, pivot.y * size.y);
            pivot = Vec2::ZERO;
        }
        let (x, y) = nearest_pixel(position);
        let nudge = if plain { Vec2::ZERO } else { position - Vec2::new(x.into(), y.into()) };
        let target = &mut self.layers[layer];
        let number = target.placed.next;
        at_most(target.placed.count() as u64 + 1, MOST_PLACED, "placed tiles on a layer")?;
        at_most(u64::from(number) + 1, MOST_NUMBERS, "tiles ever placed on a layer")?;
        let pose = Pose { size, pivot, nudge, rotation, opacity };
        let item =
            Item { number, variant: target.variants.index(tile, Some(pose), &self.tileset, &target.layout)?, x, y };
        target.placed.insert(&mut [item], &target.variants);
        target.placed.next += 1;
        self.stamp_placed(layer, item);
        Ok(number as usize)
    }

    /// Takes away a placed tile. The others keep their numbers. Returns whether it was there.
    pub fn remove_placed(&mut self, layer: usize, number: usize) -> Result<bool, TileError> {
        self.layer(layer)?;
        let placed = &mut self.layers[layer].placed;
        let Some(item) = u32::try_from(number).ok().and_then(|number| placed.remove(number)) else { return Ok(false) };
        self.stamp_placed(layer, item);
        self.tidy_placed(layer);
        Ok(true)
    }

    pub(super) fn tidy_placed(&mut self, layer: usize) {
        let Layer { variants, placed, .. } = &mut self.layers[layer];
        if placed.tidy(variants) {
            self.renew_look(layer);
        }
    }

    #[inline(never)]
    pub(super) fn stamp_placed(&mut self, layer: usize, item: Item) {
        let target = &mut self.layers[layer];
        let ((x, y), area) = (target.shift(), item.area(&target.variants));
        target.placed_areas.stamp(area);
        self.stamp(layer, self.layers[layer].repeated(area.translated(x, y)));
    }
}

impl Layer {
    /// `area`, stretched along each axis on which the layer repeats.
    #[inline(never)]
    pub(super) fn repeated(&self, mut area: PixelRect) -> PixelRect {
        if self.config.repeat_x && !area.is_empty() {
            (area.x0, area.x1) = (-ENDLESS, ENDLESS);
        }
        if self.config.repeat_y && !area.is_empty() {
            (area.y0, area.y1) = (-ENDLESS, ENDLESS);
        }
        area
    }

    /// Hands over each placed tile that paints in `area`, back to front, until `each` returns false. A tile that
    /// repeats is handed over for each copy, or else once, where it was placed.
    pub(super) fn visit_placed(&self, area: PixelRect, copies: bool, each: &mut dyn FnMut(Spot) -> bool) -> bool {
        let (dx, dy) = self.shift();
        // Wherever along its axis a repeating tile was placed, a copy comes by.
        let reach = self.repeated(area.translated(-dx, -dy));
        for Item { number, variant: index, x, y } in self.placed.within(reach, &self.variants) {
            let variant = &self.variants.list[index as usize];
            let spot = Spot { variant, index, x: x + dx, y: y + dy, holder: Holder::Placed(number as usize) };
            let (own, seen) = (spot.area(), self.repeated(spot.area()).intersection(area));
            let Some(pose) = variant.pose.as_ref().filter(|_| !seen.is_empty()) else { continue };
            let (width, height) = nearest_pixel(pose.size);
            let across = shifts(copies && self.config.repeat_x, width, (own.x0, own.x1), (seen.x0, seen.x1));
            let down = shifts(copies && self.config.repeat_y, height, (own.y0, own.y1), (seen.y0, seen.y1));
            for y in down.map(|shift| (i64::from(spot.y) + shift) as i32) {
                if !across.clone().all(|shift| each(Spot { x: (i64::from(spot.x) + shift) as i32, y, ..spot })) {
                    return false;
                }
            }
        }
        true
    }
}

/// The multiples of `period` that move the interval `own` onto a part of `seen`.
fn shifts(repeats: bool, period: i32, own: (i32, i32), seen: (i32, i32)) -> impl Iterator<Item = i64> + Clone {
    let period = i64::from(period.max(1));
    let beyond = |gap: i64| gap.div_euclid(period) + 1;
    let counts = beyond(i64::from(seen.0) - i64::from(own.1))..beyond(i64::from(seen.1) - i64::from(own.0) - 1);
    if repeats { counts } else { 0..1 }.map(move |count| count * period)
}
