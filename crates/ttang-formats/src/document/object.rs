use std::f64::consts::TAU;

use serde::Serialize;
use ttang::geometry::{Rect, Vec2};
use ttang::tiles::Transform;

use super::{Properties, plain};

/// How far a wall may be from the curve that it stands for, in pixels.
const CURVE_ERROR: f64 = 0.04;

/// A Tiled object with its template applied, an LDtk entity, or a tile's collision shape.
///
/// Places are world pixels, with layer offsets and the isometric projection applied. A collision shape's are pixels of
/// its tile's picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    /// Tiled's id, which object properties refer to. 0 in LDtk.
    pub id: u32,
    /// LDtk's id, which entity references refer to. Empty in Tiled.
    pub iid: String,
    /// In a world, the name of its level.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub level: String,
    /// An entity's is its kind.
    pub name: String,
    /// Its class or its tile's, or an entity's kind.
    pub class: String,
    /// What [`points`](Self::points) outlines.
    pub shape: Shape,
    /// The place that the editor shows: a rectangle's top left, a tile object's anchor, an entity's pivot.
    pub x: f64,
    /// See [`x`](Self::x).
    pub y: f64,
    /// As the editor shows it.
    pub width: f64,
    /// As the editor shows it.
    pub height: f64,
    /// Degrees clockwise about (x, y).
    pub rotation: f64,
    /// Whether the editor shows it.
    pub visible: bool,
    /// From 0 to 1, before its layer's.
    pub opacity: f64,
    /// Its outline, turned and in place. A curve has 32 corners or more.
    #[serde(serialize_with = "plain::points")]
    pub points: Vec<Vec2>,
    /// The upright rectangle round the outline.
    #[serde(serialize_with = "plain::rect")]
    pub bounds: Rect,
    /// A tile object's tile id and flip bits.
    pub tile: Option<u32>,
    /// A text object's `text`, and its style under Tiled's names.
    pub text: Option<Properties>,
    /// The rectangle of a picture that LDtk shows for the entity: `path`, `x`, `y`, `width` and `height`.
    pub sprite: Option<Properties>,
    /// An entity's tags.
    pub tags: Vec<String>,
    /// Its own, over its template's, over its tile's.
    pub properties: Properties,
}

/// The form of an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    /// Four corners from the top left, clockwise.
    #[default]
    Rectangle,
    /// Fills its width and height.
    Ellipse,
    /// A rectangle with half circles for its short sides.
    Capsule,
    /// One point.
    Point,
    /// A closed outline.
    Polygon,
    /// An open line.
    Polyline,
    /// The corners of a tile's picture.
    Tile,
    /// The corners of a box of text.
    Text,
}

impl Shape {
    /// The outline of this shape in a box whose top left is the origin.
    pub(crate) fn outline(self, size: Vec2) -> Vec<Vec2> {
        self.outline_in_steps(size, 8)
    }

    /// The same with this many edges to each quarter of a curve.
    fn outline_in_steps(self, size: Vec2, steps: usize) -> Vec<Vec2> {
        let radius = match self {
            Self::Point => return vec![Vec2::ZERO],
            Self::Ellipse => size * 0.5,
            Self::Capsule => Vec2::new(0.5, 0.5) * size.x.min(size.y),
            _ => return vec![Vec2::ZERO, Vec2::new(size.x, 0.0), size, Vec2::new(0.0, size.y)],
        };
        let straight = size - radius * 2.0;
        let quarter = move |(quarter, (right, low)): (usize, (f64, f64))| {
            (0..=steps).map(move |step| {
                let (sin, cos) = libm::sincos(TAU * (steps * quarter + step) as f64 / (4 * steps) as f64);
                Vec2::new(radius.x * (1.0 + cos) + right * straight.x, radius.y * (1.0 + sin) + low * straight.y)
            })
        };
        let mut points: Vec<_> =
            [(1.0, 1.0), (0.0, 1.0), (0.0, 0.0), (1.0, 0.0)].into_iter().enumerate().flat_map(quarter).collect();
        points.dedup();
        points
    }
}

impl Object {
    /// Whether its outline stands for a curve.
    pub(crate) fn is_curved(&self) -> bool {
        matches!(self.shape, Shape::Ellipse | Shape::Capsule)
    }

    /// Its outline, with as many corners as keep it within [`CURVE_ERROR`] of its curve when it is `scale` times as
    /// large, but no more than `most` to a quarter.
    pub(crate) fn fine_outline(&self, scale: f64, most: usize) -> Vec<Vec2> {
        let size = Vec2::new(self.width, self.height);
        let radius = 0.5 * scale * Vec2::new(self.bounds.width, self.bounds.height).length();
        // A chord over the angle a misses its arc by r a² / 8.
        let steps = ((TAU / 4.0 * (radius / (8.0 * CURVE_ERROR)).sqrt()).ceil() as usize).min(most);
        let coarse = if self.is_curved() && steps > 8 { self.shape.outline(size) } else { Vec::new() };
        if coarse.len() != self.points.len() || coarse.is_empty() || size.x * size.y == 0.0 {
            return self.points.clone();
        }
        // Three corners tell how the shape was turned, projected and moved.
        let frame = |points: &[Vec2]| {
            let (origin, third) = (points[0], points.len() / 3);
            Transform { origin, x_axis: points[third] - origin, y_axis: points[2 * third] - origin }
        };
        let (from, to) = (frame(&coarse).inverse(), frame(&self.points));
        // Rounding to 2⁻²⁰ px gives back the whole pixels at a curve's ends.
        let tidy = |value: f64| (value * 1_048_576.0).round() / 1_048_576.0;
        let placed = self.shape.outline_in_steps(size, steps).into_iter().map(|point| to.apply(from.apply(point)));
        placed.map(|point| Vec2::new(tidy(point.x), tidy(point.y))).collect()
    }

    /// Sets the outline from points relative to (x, y) before the rotation.
    pub(crate) fn set_outline(&mut self, points: impl Iterator<Item = Vec2>) {
        let (mut sin, mut cos) = libm::sincos(self.rotation.to_radians());
        if self.rotation % 90.0 == 0.0 {
            (sin, cos) = (sin.round(), cos.round());
        }
        let turned = |p: Vec2| Vec2::new(self.x + p.x * cos - p.y * sin, self.y + p.x * sin + p.y * cos);
        self.points = points.map(turned).collect();
        let first = self.points.first().copied().unwrap_or(Vec2::new(self.x, self.y));
        let (low, high) = self.points.iter().fold((first, first), |(low, high), point| {
            (Vec2::new(low.x.min(point.x), low.y.min(point.y)), Vec2::new(high.x.max(point.x), high.y.max(point.y)))
        });
        self.bounds = Rect::new(low.x, low.y, high.x - low.x, high.y - low.y);
    }
}
