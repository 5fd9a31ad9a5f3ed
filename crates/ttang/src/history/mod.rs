//! What the snapshots, hashes and changes of every ground share: the hash function, and the envelope around bytes.

mod bytes;
pub(crate) mod digest;

pub use bytes::BytesError;
pub(crate) use bytes::{Kind, Reader, Writer};
