//! Things that move over a terrain. Each is plain data, so a copy is a saved state.

mod aim;
mod clock;
mod motion;
mod projectile;
mod walker;

pub use aim::{Aim, Shot};
pub use clock::Clock;
pub(super) use clock::slices;
pub use projectile::{Flight, Impact, Projectile, ProjectileConfig, ProjectileStep, Target};
pub use walker::{Footing, Walker, WalkerConfig, WalkerStep};
