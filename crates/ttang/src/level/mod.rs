//! The level file and its checks.
