//! The chunk cache and the compositor. They know [`Source`], and not who implements it.

mod source;
mod timeline;

pub use source::{Filter, Pass, Source, Survey};
pub use timeline::Timeline;
