//! Things that move on any [`Ground`](crate::query::Ground): sliding bodies, walkers and projectiles. Each is plain
//! data, so a copy is a saved state.
//!
//! ```
//! use ttang::body::{Footing, Walker, WalkerConfig};
//! use ttang::grid::{Grid, GridLayout};
//!
//! let grid = Grid::from_rows(&["....", "..7#", "####"], GridLayout::square(16.0))?;
//! let mut walker = Walker::new((8.0, 32.0), WalkerConfig::default());
//! walker.step(&grid, 2.5)?;
//! assert_eq!((walker.footing, walker.position.y), (Footing::Grounded, 16.0)); // It has walked up the slope.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aim;
mod clock;
mod gaps;
mod projectile;
mod size;
mod slide;
mod stairs;
mod walker;

pub use aim::{Aim, Shot};
pub use clock::Clock;
pub(crate) use clock::slices;
pub(crate) use gaps::may_turn_in;
pub use projectile::{Flight, Impact, Projectile, ProjectileConfig, ProjectileStep, Target};
pub use size::BodySize;
pub(crate) use slide::{Cast, NEGLIGIBLE, OneWay, Slide, along_wall, move_fenced};
pub use slide::{move_and_slide, move_nudged};
pub use walker::{Footing, Platform, Walker, WalkerConfig, WalkerState, WalkerStep};
