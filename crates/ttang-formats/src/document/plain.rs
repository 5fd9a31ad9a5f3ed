//! The engine's types as the plain objects that its JavaScript constructors take.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use ttang::geometry::{PixelRect, Rect, Region, Vec2};
use ttang::tiles::{MapConfig, Orientation, Placed, RenderOrder, RuleArea, Stagger};

#[derive(Serialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct Placement {
    tile: u32,
    x: f64,
    y: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    pivot: Point,
    rotation: f64,
    opacity: f64,
}

impl From<Vec2> for Point {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

pub fn region<Unit: Copy, S: Serializer>(region: &Region<Unit>, out: S) -> Result<S::Ok, S::Error> {
    json!({ "x": region.x0, "y": region.y0, "width": region.width(), "height": region.height() }).serialize(out)
}

pub fn optional_region<S: Serializer>(area: &Option<PixelRect>, out: S) -> Result<S::Ok, S::Error> {
    match area {
        Some(area) => region(area, out),
        None => out.serialize_none(),
    }
}

pub fn rule_cells<S: Serializer>(area: &RuleArea, out: S) -> Result<S::Ok, S::Error> {
    region(&area.cells, out)
}

pub fn rect<S: Serializer>(rect: &Rect, out: S) -> Result<S::Ok, S::Error> {
    json!({ "x": rect.x, "y": rect.y, "width": rect.width, "height": rect.height }).serialize(out)
}

pub fn point<S: Serializer>(point: &Vec2, out: S) -> Result<S::Ok, S::Error> {
    Point::from(*point).serialize(out)
}

pub fn points<S: Serializer>(points: &[Vec2], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(points.iter().copied().map(Point::from))
}

pub fn placed<S: Serializer>(placed: &[Placed], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(placed.iter().map(|&Placed { tile, position: Vec2 { x, y }, size, pivot, rotation, opacity }| {
        let (width, height) = size.map(|size| (size.x, size.y)).unzip();
        Placement { tile: tile.0, x, y, width, height, pivot: pivot.into(), rotation, opacity }
    }))
}

pub fn config<S: Serializer>(config: &MapConfig, out: S) -> Result<S::Ok, S::Error> {
    let (orientation, stagger, side) = match config.orientation {
        Orientation::Orthogonal => ("orthogonal", Stagger::OddRows, 0),
        Orientation::Isometric => ("isometric", Stagger::OddRows, 0),
        Orientation::Staggered(stagger) => ("staggered", stagger, 0),
        Orientation::Hexagonal { stagger, side } => ("hexagonal", stagger, side),
    };
    let options: Value = json!({
        "orientation": orientation,
        "staggerAxis": if matches!(stagger, Stagger::OddRows | Stagger::EvenRows) { "y" } else { "x" },
        "staggerIndex": if matches!(stagger, Stagger::OddRows | Stagger::OddColumns) { "odd" } else { "even" },
        "hexSide": side,
        "tileWidth": config.tile_width,
        "tileHeight": config.tile_height,
        "columns": config.columns,
        "rows": config.rows,
        "infinite": config.infinite,
        "renderOrder": match config.render_order {
            RenderOrder::RightDown => "right-down",
            RenderOrder::RightUp => "right-up",
            RenderOrder::LeftDown => "left-down",
            RenderOrder::LeftUp => "left-up",
        },
        "parallaxOrigin": Point::from(config.parallax_origin),
    });
    options.serialize(out)
}
