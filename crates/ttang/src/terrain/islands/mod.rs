//! Ground that edits have cut loose.

mod baseline;

pub(super) use baseline::Baseline;
