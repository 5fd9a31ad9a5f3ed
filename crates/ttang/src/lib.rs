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
//!
//! | Feature   | Default | Adds                                                                       |
//! | --------- | ------- | -------------------------------------------------------------------------- |
//! | `tiles`   | Yes     | Tile maps and their collision                                              |
//! | `nav`     | Yes     | Paths, flow fields and crowds                                              |
//! | `level`   | Yes     | The level file. It depends on `serde_json`                                 |
//! | `editing` | Yes     | The level editor's tools                                                   |
//! | `serde`   | No      | `Serialize` and `Deserialize` for plain data: bodies, hits, paths, settings |
//! | `glam`    | No      | `From` between [`geometry::Vec2`] and glam's `Vec2` and `DVec2`            |
//! | `mint`    | No      | The same for mint's `Vector2` and `Point2`, and so for most other crates   |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(all(feature = "editing", feature = "tiles")),
    allow(dead_code, unused_imports, reason = "shared helpers serve the modules that are left out")
)]

pub mod body;
#[cfg(feature = "editing")]
pub mod editing;
pub mod geometry;
pub mod grid;
pub mod history;
#[cfg(feature = "level")]
pub mod level;
#[cfg(feature = "nav")]
pub mod nav;
pub mod outline;
pub mod pixels;
pub mod query;
pub mod render;
pub mod terrain;
#[cfg(feature = "tiles")]
pub mod tiles;
pub mod vision;

#[cfg(feature = "tiles")]
pub use tiles::collision;
