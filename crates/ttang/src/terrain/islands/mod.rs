//! Ground that an edit cut loose.
