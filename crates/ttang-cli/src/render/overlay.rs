//! A level's walls, unreachable floor, zones, points and start, painted over its picture.

use anyhow::Result;
use ttang::editing::{Survey, kind_mark};
use ttang::geometry::{PixelRect, Vec2};
use ttang::grid::Cell;
use ttang::level::LevelDraft;
use ttang::nav::Reach;
use ttang::pixels::{Premultiplied, Rgba, draw_over};

use super::over;

pub const WALL: Rgba = Rgba([226, 48, 56, 120]);
pub const WALL_EDGE: Rgba = Rgba([255, 72, 72, 255]);
const UNREACHABLE: Rgba = Rgba([104, 56, 232, 140]);
const ZONE: Rgba = Rgba([32, 208, 232, 56]);
const ZONE_EDGE: Rgba = Rgba([32, 208, 232, 255]);
const POINT: Rgba = Rgba([255, 212, 40, 255]);
const START: Rgba = Rgba([48, 220, 96, 255]);
pub const RIM: Rgba = Rgba([16, 16, 24, 255]);

/// Along one axis: a cell, and how far from its middle, in cells.
type Sample = (i32, f64);

pub struct Overlay<'a> {
    level: &'a LevelDraft,
    /// Output pixels in a world unit.
    scale: Vec2,
    /// The width of lines in pixels, which grows with the picture.
    pen: f64,
    survey: Survey,
}

impl<'a> Overlay<'a> {
    /// `size` is that of the whole world in output pixels.
    pub fn new(level: &'a LevelDraft, size: Vec2, radius: f64) -> Result<Self> {
        let mut survey = Survey::default();
        // A point could squeeze through where no walker does.
        let radius =
            if radius == 0.0 && level.jump_height().is_some() { level.body_radius().unwrap_or(0.0) } else { radius };
        survey.follow(level, radius, u64::MAX)?;
        let scale = Vec2::new(size.x / level.world().x, size.y / level.world().y);
        Ok(Self { level, scale, pen: (size.x.max(size.y) / 1000.0).round().clamp(1.0, 6.0), survey })
    }

    pub fn paint(&self, band: PixelRect, pixels: &mut [Premultiplied]) {
        self.paint_cells(band, pixels);
        for zone in &self.level.zones {
            let (low, high) = (self.to_pixels(zone.rect.min()), self.to_pixels(zone.rect.max()));
            shade(band, pixels, low, high, |at| {
                let inset = (at.x - low.x).min(at.y - low.y).min(high.x - at.x).min(high.y - at.y);
                (inset >= 0.0).then_some(if inset < 2.0 * self.pen { ZONE_EDGE } else { ZONE })
            });
        }
        let points = self.level.points.iter().map(|point| (point.position, 4.0, POINT));
        for (place, size, color) in points.chain([(self.level.start, 6.0, START)]) {
            let (center, inner) = (self.to_pixels(place), size * self.pen);
            let outer = inner + 1.5 * self.pen;
            for (radius, Rgba([red, green, blue, _])) in [(outer, RIM), (inner, color)] {
                let reach = Vec2::new(radius + 1.0, radius + 1.0);
                let alpha = |at: Vec2| ((radius + 0.5 - at.distance(center)).clamp(0.0, 1.0) * 255.0) as u8;
                shade(band, pixels, center - reach, center + reach, |at| Some(Rgba([red, green, blue, alpha(at)])));
            }
        }
    }

    fn paint_cells(&self, band: PixelRect, pixels: &mut [Premultiplied]) {
        let grid = &self.level.grid;
        let cell = self.to_pixels(grid.cell_size());
        // A line would hide cells as small as itself.
        let pen = if cell.x.min(cell.y) >= 4.0 * self.pen { self.pen } else { 0.0 };
        let world = self.to_pixels(self.level.world());
        let area = PixelRect::new(0, 0, world.x.ceil() as i32, world.y.ceil() as i32).intersection(band);
        let columns: Vec<_> = (area.x0..area.x1).map(|x| samples(x, pen, cell.x, grid.columns())).collect();
        let is_wall = |(column, x): Sample, (row, y): Sample| match grid.get(column, row) {
            Cell::Open => false,
            cell => cell.open_corner().is_none_or(|(right, down)| x * f64::from(right) + y * f64::from(down) < 0.0),
        };
        let [wall, edge, unreachable] = [WALL, WALL_EDGE, UNREACHABLE].map(Premultiplied::from);
        let mut colors = Vec::new();
        for y in area.y0..area.y1 {
            let [above, here, below] = samples(y, pen, cell.y, grid.rows());
            colors.clear();
            colors.extend(columns.iter().map(|&[left, x, right]| match is_wall(x, here) {
                true if is_wall(left, here) && is_wall(right, here) && is_wall(x, above) && is_wall(x, below) => wall,
                true => edge,
                false if self.survey.reach(x.0, here.0) == Reach::Reached => Premultiplied::default(),
                false => unreachable,
            }));
            for (color, &[_, x, _]) in colors.iter_mut().zip(&columns).take_while(|_| !grid.legend().is_empty()) {
                let mark = kind_mark(&grid.kind(x.0, here.0), Vec2::new(x.1 + 0.5, here.1 + 0.5));
                *color = mark.map_or(*color, |mark| over(mark.into(), *color));
            }
            let start = (y - band.y0) as usize * band.width() as usize + (area.x0 - band.x0) as usize;
            draw_over(&mut pixels[start..][..colors.len()], &colors);
        }
    }

    fn to_pixels(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.x * self.scale.x, point.y * self.scale.y)
    }
}

/// The places a pen before a pixel's centre, at it, and a pen after, among `count` cells of `side` pixels.
fn samples(pixel: i32, pen: f64, side: f64, count: u32) -> [Sample; 3] {
    [-pen, 0.0, pen].map(|step| {
        let place = ((f64::from(pixel) + 0.5 + step) / side).clamp(0.0, f64::from(count) - 1e-6);
        (place as i32, place.fract() - 0.5)
    })
}

/// Draws the colour that `color_at` gives the centre of each pixel between two corners.
pub fn shade(
    band: PixelRect,
    pixels: &mut [Premultiplied],
    low: Vec2,
    high: Vec2,
    color_at: impl Fn(Vec2) -> Option<Rgba>,
) {
    let area = PixelRect::new(low.x.floor() as i32, low.y.floor() as i32, high.x.ceil() as i32, high.y.ceil() as i32);
    for (x, y) in area.intersection(band).positions() {
        if let Some(color) = color_at(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)) {
            let pixel = &mut pixels[(y - band.y0) as usize * band.width() as usize + (x - band.x0) as usize];
            *pixel = over(color.into(), *pixel);
        }
    }
}
