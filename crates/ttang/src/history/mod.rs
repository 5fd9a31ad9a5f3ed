//! What the snapshots, hashes and changes of every ground share: the hash function, the envelope around bytes, and
//! the copy-on-write store in which grids and tile maps keep their cells' past.

mod bytes;
pub(crate) mod digest;
mod plane;
mod trie;

pub use bytes::BytesError;
pub(crate) use bytes::{Kind, Reader, Writer};
pub use plane::Restored;
pub(crate) use plane::{Kept, Plane, Visit};
pub(crate) use trie::{Key, Trie};
