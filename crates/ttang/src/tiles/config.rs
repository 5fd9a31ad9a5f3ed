use super::error::{TileError, within};
use crate::geometry::Vec2;
use crate::pixels::Rgba;
use crate::render::Filter;

/// The farthest that a cell, a placed tile or a layer's offset may lie from the origin, in pixels. Their sums fit `i32`.
pub(super) const FARTHEST: f64 = (1 << 29) as f64;

/// The longest side of a cell or a tile, in pixels.
pub(super) const LONGEST: f64 = 65536.0;

/// The shape of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MapConfig {
    /// How cells are arranged.
    pub orientation: Orientation,
    /// The width of the box round one cell, in pixels.
    pub tile_width: u32,
    /// The height of the box round one cell, in pixels.
    pub tile_height: u32,
    /// The width of the map's frame in cells. Tiles may be set outside it.
    pub columns: u32,
    /// The height of the map's frame in cells. An isometric map is moved right so that this many rows start at x = 0.
    pub rows: u32,
    /// Whether the frame follows the tiles, as it also does when `columns` or `rows` is 0.
    pub infinite: bool,
    /// Which of an orthogonal map's overlapping tiles is in front.
    pub render_order: RenderOrder,
    /// How the art is scaled. `Nearest` suits pixel art, and shimmers on painted art when zoomed out.
    pub filter: Filter,
    /// The world point that is at the middle of the view when parallax moves nothing.
    pub parallax_origin: Vec2,
}

impl MapConfig {
    /// An orthogonal map without a frame, whose cells have this size in pixels.
    pub fn new(tile_width: u32, tile_height: u32) -> Self {
        Self {
            orientation: Orientation::Orthogonal,
            tile_width,
            tile_height,
            columns: 0,
            rows: 0,
            infinite: false,
            render_order: RenderOrder::default(),
            filter: Filter::Nearest,
            parallax_origin: Vec2::ZERO,
        }
    }
}

/// How cells are arranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Orientation {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds, whose columns run down to the right and rows down to the left.
    Isometric,
    /// Diamonds in zigzag rows or columns.
    Staggered(Stagger),
    /// Hexagons.
    Hexagonal {
        /// Which rows or columns are shifted.
        stagger: Stagger,
        /// The length in pixels of the two upright or level sides.
        side: u32,
    },
}

/// Which rows are shifted right, or which columns down, by half a cell. Tiled's axis y is rows, and x columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stagger {
    /// Rows 1, 3, 5…
    #[default]
    OddRows,
    /// Rows 0, 2, 4…
    EvenRows,
    /// Columns 1, 3, 5…
    OddColumns,
    /// Columns 0, 2, 4…
    EvenColumns,
}

/// The direction in which each row is drawn, then the direction in which rows follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RenderOrder {
    /// The bottom right tile is in front.
    #[default]
    RightDown,
    /// The top right tile is in front.
    RightUp,
    /// The bottom left tile is in front.
    LeftDown,
    /// The top left tile is in front.
    LeftUp,
}

/// A new layer.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LayerConfig {
    /// Any text. Names need not differ.
    pub name: String,
    /// The width and height of its cells in pixels, where they are not the map's.
    pub cell_size: Option<(u32, u32)>,
    /// Whether its placed tiles repeat side by side without end, as a backdrop does.
    pub repeat_x: bool,
    /// Whether its placed tiles repeat up and down without end.
    pub repeat_y: bool,
    /// How it is shown.
    pub style: LayerStyle,
}

impl LayerConfig {
    /// A plain layer with this name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// How a layer is shown. It can be changed at any time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LayerStyle {
    /// Whether it is drawn and picked.
    pub visible: bool,
    /// From 0 to 1. It applies to each tile, so tiles that overlap show through each other.
    pub opacity: f64,
    /// Multiplies each tile's colour and alpha.
    pub tint: Rgba,
    /// Moves the layer, in pixels. It is drawn at the nearest whole pixel.
    pub offset: Vec2,
    /// How fast it scrolls: (1, 1) with the world, (0, 0) not at all.
    pub parallax: Vec2,
}

impl Default for LayerStyle {
    fn default() -> Self {
        Self { visible: true, opacity: 1.0, tint: Rgba([255; 4]), offset: Vec2::ZERO, parallax: Vec2::new(1.0, 1.0) }
    }
}

impl LayerStyle {
    pub(super) fn check(&self) -> Result<(), TileError> {
        within("opacity", self.opacity, 0.0, 1.0)?;
        check_point("offset", self.offset, FARTHEST)?;
        check_point("parallax", self.parallax, 1000.0)
    }
}

#[inline(never)]
pub(super) fn check_point(name: &'static str, point: Vec2, most: f64) -> Result<(), TileError> {
    within(name, point.x, -most, most)?;
    within(name, point.y, -most, most)
}

/// The nearest whole pixel, with halves going right and down.
#[inline(never)]
pub(super) fn nearest_pixel(point: Vec2) -> (i32, i32) {
    ((point.x + 0.5).floor() as i32, (point.y + 0.5).floor() as i32)
}
