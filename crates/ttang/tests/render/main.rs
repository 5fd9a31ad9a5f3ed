//! The compositor against a per-pixel reference, and the chunk cache against its rules.

mod animation;
mod cache;
mod compositor;
mod pixels;
mod scene;
