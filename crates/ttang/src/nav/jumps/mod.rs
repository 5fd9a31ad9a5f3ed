//! Routes for a side-view [`Walker`](crate::body::Walker): walking, jumping, falling, dropping and climbing.
//!
//! The algorithm is weighted A* with partial expansion, on a graph that is made by simulation as the search goes.
//!
//! ```text
//!                 .--->o--o          o   a place: the walker at rest, on a lattice about a body wide
//!                /   #######         --  a walk
//!     o--o--o--o'                    ->  a leap: keys by tick, then a walk to the nearest place
//!    ############
//! ```
//!
//! A link is proved by running the walker's own step at the game's own rate, under the `pilot` that later plays it.
//! So there is no second model of the physics. `lattice` says where places are, `moves` which keys are tried, and
//! `prover` runs them, with `coast` to skip open air. `graph` keeps the links until an edit touches what they swept.
//! `search` finds a route to a `target`, and puts off the leaps whose likely `landings` it has already reached. `plan`
//! decides when to look for a route, and `follower` plays it.
//!
//! Invariant: a place's links and landings are a function of the ground as it is, the walker's settings and the step.
//! A follower decides only from those and its own state, and never from what happens to be cached or logged. That is
//! why peers agree after a rollback.

mod coast;
mod follower;
mod graph;
mod landings;
mod lattice;
mod moves;
mod pilot;
mod plan;
mod prover;
mod reach;
mod route;
mod search;
mod target;

pub use follower::{Pursuit, WalkerFollower, WalkerFollowerSnapshot};
pub(super) use graph::Graphs;
pub use pilot::{Keys, Move};
pub use reach::JumpReach;
pub use route::RouteLeg;
