//! Tiled and LDtk readers for the ttang terrain engine.
//!
//! [`read`] makes a [`Document`] of a map and every file that it names, through a [`Resolver`]. The document holds the
//! objects and properties, and makes the engine's `TileMap`.
//!
//! ```
//! use std::collections::HashMap;
//! use ttang_formats::{ReadOptions, read};
//!
//! let map = r#"<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
//!   <objectgroup name="actors"><object name="hero" x="24" y="8"><point/></object></objectgroup>
//! </map>"#;
//! // `ttang_formats::Files` would read from disk.
//! let mut files = HashMap::from([("town.tmx".to_owned(), map.as_bytes().to_vec())]);
//! let document = read("town.tmx", &mut files, &ReadOptions::default())?;
//! assert_eq!(document.objects().next().map(|hero| hero.x), Some(24.0));
//! assert_eq!(document.frame(&document.to_tile_map()?).width(), 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! PNG, zlib and gzip are always read. The default features `jpeg`, `webp`, `gif`, `bmp`, `aseprite` and
//! `zstd` each add that format.

#[cfg(feature = "aseprite")]
mod aseprite;
mod autotiles;
mod build;
mod codecs;
mod collision;
mod document;
mod kind;
mod ldtk;
mod limits;
mod picture;
mod problem;
mod read;
mod resolver;
mod session;
mod text;
mod tiled;
mod world;

pub use codecs::Codecs;
pub use collision::{CollisionRule, UnclearRule};
pub use document::{
    Chunk, Document, Frame, Group, IntGrid, IntGridValue, Layer, LayerKind, LayerRules, LevelEntry, Neighbour, Object,
    Properties, Shape, Sheet, Tile, TileImage, Tileset, WangKind, WangSet, WangTile,
};
pub use kind::FileKind;
pub use picture::PictureFile;
pub use problem::{Problem, ProblemCode, ReadError};
pub use read::{MapFile, Pictures, ReadOptions, read};
pub use resolver::{Files, Resolver, resolve};
pub use world::{Part, Patch, Plan, World, WorldCollider, WorldLevel, WorldOptions, load_world, read_world};
