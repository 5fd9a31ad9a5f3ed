//! A map's exact collision, painted over its picture.

use ttang::collision::{TileCollider, TileGround};
use ttang::editing::kind_mark;
use ttang::geometry::{PixelRect, Rect, Vec2};
use ttang::grid::{CellKind, Side};
use ttang::pixels::{Premultiplied, Rgba};
use ttang::query::{Barrier, Edges, Ground};
use ttang::tiles::TileMap;

use super::over;
use super::overlay::{RIM, WALL, WALL_EDGE, shade};

/// How far to the side of a face it looks for open ground, in world pixels.
const ASIDE: f64 = 0.01;

pub struct Collision {
    collider: TileCollider,
    /// Output pixels in a world pixel.
    scale: f64,
    /// The width of lines in output pixels.
    pen: f64,
}

impl Collision {
    pub fn new(mut collider: TileCollider, scale: f64) -> Self {
        collider.set_edges(Edges { left: false, right: false, top: false, bottom: false });
        Self { collider, scale, pen: (scale / 2.0).round().clamp(1.0, 4.0) }
    }

    pub fn paint(&mut self, map: &TileMap, band: PixelRect, pixels: &mut [Premultiplied]) {
        let (ground, scale, pen) = (self.collider.on(map), self.scale, self.pen);
        let near = band.grown(16);
        let corner = |x: i32, y: i32| Vec2::new(x.into(), y.into()) / scale;
        let area = Rect::between(corner(near.x0, near.y0), corner(near.x1, near.y1));
        let [walls, sight] = [Barrier::Bodies, Barrier::Sight].map(|barrier| {
            let mut faces = Vec::new();
            ground.each_face(area, barrier, &mut |from, to| faces.push([from, to]));
            faces
        });
        let mut canvas = Canvas { band, pixels, scale };
        canvas.fill(&ground, walls.iter().chain(&sight));

        let plain = CellKind::default();
        ground.each_climbable(area, &mut |ladder| {
            let (low, high) = (ladder.min() * scale - Vec2::new(0.5, 0.0), ladder.max() * scale + Vec2::new(0.5, 0.0));
            let place = |at: Vec2| {
                Vec2::new((at.x - low.x) / (high.x - low.x), (at.y - low.y) / (high.x - low.x - 1.0).max(4.0))
            };
            shade(band, canvas.pixels, low, high, |at| kind_mark(&CellKind { climb: true, ..plain }, place(at)));
        });
        let color = |kind, y| kind_mark(&kind, Vec2::new(0.5, y)).unwrap_or(WALL_EDGE);
        for (faces, color, is_wall) in
            [(&sight, color(CellKind { opaque: true, ..plain }, 1.0), false), (&walls, WALL_EDGE, true)]
        {
            for &[from, to] in faces {
                let aside = (to - from).perp().normalized().unwrap_or_default() * ASIDE;
                let is_surface = |at: Vec2| ground.is_open(at - aside) && (is_wall || ground.is_open(at + aside));
                canvas.line([from, to], pen, color, &is_surface);
            }
        }
        let one_way = color(CellKind { one_way: Some(Side::Top), ..plain }, 0.0);
        let mut lines = Vec::new();
        ground.each_one_way(area, &mut |from, to| {
            // A tooth points the way in which bodies are stopped.
            let (middle, inwards) = ((from + to) * 0.5, (to - from).perp().normalized().unwrap_or_default());
            lines.extend([[from, to], [middle, middle + inwards * (from.distance(to) / 3.0).min(12.0 / scale)]]);
        });
        // A dark rim shows them on grass.
        for (width, color) in [(2.0 * pen + 2.0, RIM), (2.0 * pen, one_way)] {
            lines.iter().for_each(|&ends| canvas.line(ends, width, color, &|_| true));
        }
    }
}

struct Canvas<'a> {
    band: PixelRect,
    pixels: &'a mut [Premultiplied],
    scale: f64,
}

impl Canvas<'_> {
    /// Shades walls and costs. Along a row, the ground is asked about walls only where a face passes.
    fn fill<'a>(&mut self, ground: &TileGround, faces: impl Iterator<Item = &'a [Vec2; 2]>) {
        let mut is_crossed = vec![false; self.pixels.len()];
        faces.for_each(|&ends| self.each_pixel(ends, 3.0, &mut |index, _| is_crossed[index] = true));
        let (mut kind, has_costs) = ((false, false), ground.cost_range().0 != ground.cost_range().1);
        for (index, (x, y)) in self.band.positions().enumerate() {
            let pixel = Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
            let point = pixel / self.scale;
            if x == self.band.x0 || is_crossed[index] {
                kind = (!ground.is_open(point), !ground.is_open(point) && !ground.hides(point));
            }
            let (is_wall, see_through) = kind;
            let cost = if has_costs && !is_wall { ground.cost_at(point) } else { 1.0 };
            let place = Vec2::new(pixel.x.rem_euclid(16.0), pixel.y.rem_euclid(16.0)) / 16.0;
            let mark = kind_mark(&CellKind { cost, see_through, ..CellKind::default() }, place);
            for color in is_wall.then_some(WALL).into_iter().chain(mark) {
                self.pixels[index] = over(color.into(), self.pixels[index]);
            }
        }
    }

    /// Draws the parts of a line at whose points `is_drawn` holds.
    fn line(&mut self, ends: [Vec2; 2], width: f64, color: Rgba, is_drawn: &dyn Fn(Vec2) -> bool) {
        let (mut covered, mut last) = (Vec::new(), None);
        self.each_pixel(ends, width, &mut |index, at| {
            if last.is_none_or(|(known, _)| known != at) {
                last = Some((at, is_drawn(at)));
            }
            covered.extend(last.filter(|last| last.1).map(|_| index));
        });
        covered
            .into_iter()
            .for_each(|index| self.pixels[index] = Rgba([color.0[0], color.0[1], color.0[2], 255]).into());
    }

    /// Steps along a line, and hands over the index of each pixel under a square pen, with the point of the line.
    fn each_pixel(&self, [from, to]: [Vec2; 2], width: f64, each: &mut dyn FnMut(usize, Vec2)) {
        let (band, start, way) = (self.band, from * self.scale, (to - from) * self.scale);
        // Only the steps that are near the band.
        let (count, mut span) = (way.length().ceil().max(1.0), [0.0, 1.0_f64]);
        for (start, way, low, high) in [(start.x, way.x, band.x0, band.x1), (start.y, way.y, band.y0, band.y1)] {
            let [a, b] = [f64::from(low) - width - 1.0, f64::from(high) + width + 1.0].map(|side| (side - start) / way);
            span = [span[0].max(a.min(b)), span[1].min(a.max(b))];
        }
        for step in (span[0] * count) as u64..(span[1] * count).ceil() as u64 {
            let share = (step as f64 + 0.5) / count;
            let corner = start + way * share - Vec2::new(width, width) * 0.5;
            let square = PixelRect::sized(corner.x.round() as i32, corner.y.round() as i32, width as u32, width as u32);
            for (x, y) in square.intersection(band).positions() {
                each(
                    (y - band.y0) as usize * band.width() as usize + (x - band.x0) as usize,
                    from + (to - from) * share,
                );
            }
        }
    }
}
