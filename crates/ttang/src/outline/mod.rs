//! Simplified outlines of any ground, by region, for physics engines.
//!
//! ```
//! use ttang::outline::Outlines;
//! use ttang::terrain::Terrain;
//!
//! let mut terrain = Terrain::from_mask(400, 200, &[1; 400 * 200])?;
//! let mut outlines = Outlines::new(1.0)?;
//! outlines.update(&terrain)?;
//!
//! terrain.carve_circle((160.0, 96.0), 15.0)?;
//! let changed = outlines.update(&terrain)?;
//! assert_eq!(changed.len(), 1);
//! for chain in outlines.chains(changed[0]) {
//!     assert!(chain.closed && chain.points.len() < 24); // One collider replaces the region's old ones.
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod faces;
mod grid;
mod regions;
mod simplify;
mod source;
mod terrain;

pub use regions::{Chain, OutlineError, Outlines, RegionId};
pub use source::OutlineSource;
