//! The chunk cache and the compositor. They know [`Source`], and not who implements it.

mod source;

pub use source::Source;
