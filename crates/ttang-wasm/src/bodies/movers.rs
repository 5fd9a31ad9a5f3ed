//! Bodies are plain objects in JavaScript. Their numbers are sent before each call, in the order that js/src/physics lists them.

use ttang::body::{Aim, Clock, Flight, Impact, Projectile, ProjectileConfig, Target};
use ttang::geometry::{Rect, Vec2};
use ttang::query::Ground;
use ttang_wasm_support::{Outcome, give, give_at, take};
use wasm_bindgen::prelude::*;

use crate::ground::hit_numbers;

/// Gives a `Holder` the methods that step and aim projectiles on its ground.
macro_rules! mover_bindings {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            pub fn step_projectile(&self, seconds: f64, targets: &[f64]) -> Outcome<usize> {
                self.with(|ground| $crate::bodies::movers::step_projectile(ground, seconds, targets))
            }

            pub fn aim_over(&self, kind: u8, value: f64) -> Outcome<bool> {
                self.with(|ground| $crate::bodies::movers::aim(Some(ground), kind, value))
            }
        }
    };
}
pub(crate) use mover_bindings;

#[wasm_bindgen]
pub fn projectile_defaults() {
    let ProjectileConfig { gravity, wind, radius, bounce, friction, rest_speed, proximity, arm_time, liquid_drag } =
        ProjectileConfig::default();
    give([gravity, wind, radius, bounce, friction, rest_speed, proximity, arm_time, liquid_drag]);
}

#[wasm_bindgen]
pub fn projectile_check() -> Outcome {
    Ok(read_projectile().check()?)
}

#[wasm_bindgen]
pub fn projectile_aim(kind: u8, value: f64) -> Outcome<bool> {
    aim(None, kind, value)
}

#[wasm_bindgen]
pub fn clock_defaults() {
    give([Clock::default().rate, Clock::default().max_frame]);
}

#[wasm_bindgen]
pub fn clock_advance(rate: f64, max_frame: f64, alpha: f64, seconds: f64) -> Outcome<u32> {
    let mut clock = Clock { rate, max_frame, alpha };
    let steps = clock.advance(seconds)?;
    give([clock.alpha]);
    Ok(steps)
}

pub(crate) fn aim(ground: Option<&dyn Ground>, kind: u8, value: f64) -> Outcome<bool> {
    let [x0, y0, x1, y1, gravity, wind, radius] = take();
    let config = ProjectileConfig { gravity, wind, radius, ..Default::default() };
    let aim = [Aim::Gentlest, Aim::Time(value), Aim::Low(value), Aim::High(value)][usize::from(kind & 3)];
    let shot = match ground {
        Some(ground) => config.aim_over(ground, (x0, y0), (x1, y1), aim)?,
        None => config.aim((x0, y0), (x1, y1), aim)?,
    };
    Ok(shot.map(|shot| give([shot.velocity.x, shot.velocity.y, shot.time])).is_some())
}

/// Returns 0 for no event, 1 for a bounce, 2 for the ground, 3 for leaving, and 4 or more for a target.
pub(crate) fn step_projectile(ground: &dyn Ground, seconds: f64, targets: &[f64]) -> Outcome<usize> {
    let mut shell = read_projectile();
    let target = |&[x, y, width, height, radius]: &[f64; 5]| Target { rect: Rect::new(x, y, width, height), radius };
    let targets: Vec<_> = targets.as_chunks().0.iter().map(target).collect();
    let step = shell.step(ground, seconds, &targets)?;
    let (event, hit) = match step.impact {
        Some(Impact::Ground(hit)) => (2, Some(hit)),
        Some(Impact::Target(index)) => (4 + index, None),
        None if step.left => (3, None),
        None => (step.bounce.is_some().into(), step.bounce),
    };
    let Projectile { position, velocity, age, flight, .. } = shell;
    give([position.x, position.y, velocity.x, velocity.y, age, (flight as u8).into()]);
    if let Some(hit) = hit {
        give_at(6, hit_numbers(hit));
    }
    Ok(event)
}

fn reader() -> impl FnMut() -> f64 {
    let mut numbers = take::<18>().into_iter();
    move || numbers.next().unwrap_or(f64::NAN)
}

fn read_projectile() -> Projectile {
    let mut next = reader();
    Projectile {
        position: Vec2::new(next(), next()),
        velocity: Vec2::new(next(), next()),
        age: next(),
        flight: [Flight::Flying, Flight::Resting, Flight::Hit, Flight::Gone][next() as usize & 3],
        config: ProjectileConfig {
            gravity: next(),
            wind: next(),
            radius: next(),
            bounce: next(),
            friction: next(),
            rest_speed: next(),
            proximity: next(),
            arm_time: next(),
            liquid_drag: next(),
        },
    }
}
