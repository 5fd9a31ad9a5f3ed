//! Walkers and projectiles.
