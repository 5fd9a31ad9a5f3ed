//! 2D terrain for games, where what is drawn, what bodies hit and what paths cross never disagree.
//!
//! ```
//! use ttang::terrain::Terrain;
//!
//! let mut terrain = Terrain::from_mask(100, 100, &[1; 100 * 100])?;
//! terrain.carve_circle((50.0, 0.0), 20.0)?;
//! let floor = terrain.raycast((50.0, 1.0), (50.0, 99.0))?.expect("the crater has a floor");
//! assert_eq!(floor.position.y, 20.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The three kinds of ground are [`terrain`], [`tiles`] and [`grid`]. [`render`] draws, and [`nav`] finds paths.
//!
//! x runs right and y down. The engine has no files, clock or global state, and gives the same bits natively and in
//! WebAssembly.

pub mod body;
pub mod editing;
pub mod geometry;
pub mod grid;
pub mod history;
pub mod level;
pub mod nav;
pub mod outline;
pub mod pixels;
pub mod query;
pub mod render;
pub mod terrain;
pub mod tiles;
pub mod vision;

pub use tiles::collision;
