//! Simplified outlines by region, for physics engines.
