//! The chunk cache and the compositor. They know [`Source`], and not who implements it.
//!
//! ```
//! use ttang::pixels::{Image, Premultiplied};
//! use ttang::render::{Picture, Renderer, View};
//!
//! let picture = Picture::new(Image::from_bytes(1000, 1000, vec![255; 4_000_000])?);
//! let (mut renderer, mut screen) = (Renderer::default(), Image::new(640, 360));
//!
//! renderer.draw(&picture, &View::new((100.0, 50.0), 0.73, 640, 360), &mut screen)?;
//! assert_eq!(screen.row(0)[0], Premultiplied([255; 4]));
//!
//! // A small move only copies what is baked.
//! let plan = renderer.draw(&picture, &View::new((110.0, 50.0), 0.73, 640, 360), &mut screen)?;
//! assert!(plan.patches.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Renderer`] draws into pixel buffers. For textures, use the [`ChunkCache`] under it and carry out its [`Plan`].
//! [`Compositor`] paints a rectangle with no cache at all.

mod cache;
mod chunk;
mod compositor;
mod fetch;
mod live_view;
mod pattern;
mod picture;
mod plan;
mod renderer;
mod resample;
mod scaling;
mod source;
mod store;
mod timeline;
mod view;

pub use cache::ChunkCache;
pub use compositor::Compositor;
pub use pattern::{Pattern, Plain};
pub use picture::Picture;
pub use plan::{Blit, ChunkInfo, Event, EventKind, Patch, Plan, Stats, SurfaceId};
pub use renderer::Renderer;
pub use source::{Contents, Filter, Pass, Source};
pub use timeline::Timeline;
pub use view::{CacheConfig, RenderError, View};
