//! Bindings for jump routes. The walker is sent before each call, as for its own step.

use ttang::nav::{JumpReach, Navigator, Pursuit, WalkerFollower, WalkerFollowerSnapshot};
use ttang::query::Ground;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::RawNavigator;
use crate::bodies::walkers::read_walker;
use crate::collision::RawTileCollider;
use crate::grid::RawGrid;
use crate::ground::Holder;
use crate::terrain::RawTerrain;

#[wasm_bindgen]
pub struct RawWalkerFollower(WalkerFollower);

#[wasm_bindgen]
pub struct RawWalkerFollowerSnapshot(WalkerFollowerSnapshot);

#[wasm_bindgen]
impl RawWalkerFollower {
    #[wasm_bindgen(constructor)]
    pub fn new(step: f64, budget: Option<f64>) -> Outcome<Self> {
        let mut follower = WalkerFollower::new(step)?;
        follower.budget = budget.map_or(follower.budget, |budget| budget as u64);
        Ok(Self(follower))
    }

    pub fn set_goal(&mut self, x: f64, y: f64) -> Outcome {
        Ok(self.0.set_goal((x, y))?)
    }

    pub fn stop(&mut self) {
        self.0.stop();
    }

    pub fn snapshot(&self) -> RawWalkerFollowerSnapshot {
        RawWalkerFollowerSnapshot(self.0.snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawWalkerFollowerSnapshot) {
        self.0.restore(&snapshot.0);
    }
}

macro_rules! jumps {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            pub fn steer_walker(&self, known: &mut RawNavigator, follower: &mut RawWalkerFollower) -> Outcome<u8> {
                self.with(|ground| steer(&mut known.0, ground, &mut follower.0))
            }

            pub fn walker_route(&self, known: &mut RawNavigator, follower: &RawWalkerFollower) -> Vec<f64> {
                self.with(|ground| route(&mut known.0, ground, &follower.0))
            }

            pub fn walker_places(&self, known: &mut RawNavigator, step: f64) -> Outcome<Vec<f64>> {
                self.with(|ground| places(&mut known.0, ground, step))
            }
        }
    };
}

jumps!(RawGrid);
jumps!(RawTileCollider);
jumps!(RawTerrain);

/// The direction and the climb are left in the scratch area, and the rest is bits.
fn steer(navigator: &mut Navigator, ground: &dyn Ground, follower: &mut WalkerFollower) -> Outcome<u8> {
    let Pursuit { arrived, reached, reachable, planning, keys } =
        follower.steer(navigator, ground, &mut read_walker())?;
    give([keys.direction, keys.climb]);
    let flags = [arrived, reached, reachable, planning, keys.jump, keys.release_jump, keys.drop];
    Ok(flags.iter().rfold(0, |bits, &flag| bits << 1 | u8::from(flag)))
}

/// Each leg is its move, its number of points, and those points.
fn route(navigator: &mut Navigator, ground: &dyn Ground, follower: &WalkerFollower) -> Vec<f64> {
    let mut flat = Vec::new();
    for leg in follower.route(navigator, ground, &read_walker()) {
        flat.extend([f64::from(leg.kind as u8), leg.points.len() as f64]);
        flat.extend_from_slice(bytemuck::cast_slice(&leg.points));
    }
    flat
}

fn places(navigator: &mut Navigator, ground: &dyn Ground, step: f64) -> Outcome<Vec<f64>> {
    let mut reach = JumpReach::new(read_walker(), step)?;
    reach.advance(navigator, ground, u64::MAX);
    Ok(reach.places().flat_map(|feet| [feet.x, feet.y]).collect())
}
