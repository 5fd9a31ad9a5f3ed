//! Sight: fields of view on a grid, visibility polygons on any ground, and fog of war.
//!
//! ```
//! use ttang::grid::{Grid, GridLayout};
//! use ttang::vision::{FieldOfView, Viewer, visibility_polygon};
//!
//! let grid = Grid::from_rows(&[".....", "..#..", "....."], GridLayout::square(32.0))?;
//! let view = FieldOfView::new(&grid, 0, 1, 10.0)?;
//! assert!(view.has(2, 1) && !view.has(4, 1));
//!
//! let light = visibility_polygon(&grid, &Viewer::new((16.0, 48.0), 200.0))?;
//! assert!(light.iter().any(|corner| corner.distance((64.0, 32.0).into()) < 1e-9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Sight passes walls that are see-through, and stops at floor that is opaque. Rays are about bodies, and do neither.

mod envelope;
mod fog;
mod fog_art;
mod polygon;
mod rows;
mod shadowcasting;

pub use fog::{Fog, FogError, Visibility};
pub use fog_art::FogStyle;
pub use polygon::{Cone, Viewer, visibility_polygon};
pub use shadowcasting::FieldOfView;
