use std::f64::consts::TAU;

use serde::Serialize;
use ttang::geometry::{Rect, Vec2};

use super::{Properties, plain};

/// A Tiled object with its template applied, an LDtk entity, or a tile's collision shape.
///
/// Places are world pixels, with layer offsets and the isometric projection applied. A collision shape's are pixels of
/// its tile's picture.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    /// Tiled's id, which object properties refer to. 0 in LDtk.
    pub id: u32,
    /// LDtk's id, which entity references refer to. Empty in Tiled.
    pub iid: String,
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
        let radius = match self {
            Self::Point => return vec![Vec2::ZERO],
            Self::Ellipse => size * 0.5,
            Self::Capsule => Vec2::new(0.5, 0.5) * size.x.min(size.y),
            _ => return vec![Vec2::ZERO, Vec2::new(size.x, 0.0), size, Vec2::new(0.0, size.y)],
        };
        let straight = size - radius * 2.0;
        let quarter = move |(quarter, (right, low)): (usize, (f64, f64))| {
            (0..=8).map(move |step| {
                let (sin, cos) = libm::sincos(TAU * (8 * quarter + step) as f64 / 32.0);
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
