//! Points, rectangles, shapes and the record of what changed.
//!
//! ```
//! use ttang::geometry::{CellRect, Cursor, Dirty, Shape};
//! use ttang::terrain::Terrain;
//!
//! let mut terrain = Terrain::from_mask(100, 100, &[1; 100 * 100])?;
//! let mut cursor = Cursor::default();
//! terrain.changes().since(&mut cursor);
//!
//! terrain.carve(&Shape::capsule((10.0, 50.0), (30.0, 50.0), 2.0))?;
//! let Dirty::Regions(regions) = terrain.changes().since(&mut cursor) else { unreachable!("it has looked before") };
//! assert_eq!(regions.collect::<Vec<_>>(), [CellRect::new(8, 48, 32, 52)]);
//! # Ok::<(), ttang::terrain::TerrainError>(())
//! ```

mod aabb;
mod bit_plane;
pub(crate) mod bits;
mod bvh;
mod changes;
pub(crate) mod compass;
pub(crate) mod components;
pub(crate) mod course;
mod interop;
pub(crate) mod lanes;
mod number;
mod rect;
mod region;
pub(crate) mod scalar;
mod scan;
mod shape;
mod tiling;
mod union_find;
mod vec2;

pub(crate) use aabb::Aabb;
pub(crate) use bit_plane::{BitPlane, Sides};
pub(crate) use bvh::Bvh;
pub(crate) use changes::cheaper_whole;
pub use changes::{ChangeLog, Cursor, Dirty};
pub use number::NumberError;
pub(crate) use number::{Bounds, check_point};
pub use rect::Rect;
pub use region::{CellRect, Cells, PixelRect, Pixels, Region};
pub(crate) use scan::{Scan, circle_run, circle_takes};
pub use shape::Shape;
pub(crate) use shape::{checked_circle, crossing, edges_downwards};
pub use tiling::Tiling;
pub(crate) use tiling::Zigzag;
pub(crate) use union_find::UnionFind;
pub use vec2::Vec2;
