//! A walker is a plain object in JavaScript. Its state and then its settings are sent before each call, in the order
//! that js/src/physics/walker-fields.ts lists them.

use ttang::body::{BodySize, Footing, Platform, Walker, WalkerConfig, WalkerState, WalkerStep};
use ttang::geometry::{Rect, Vec2};
use ttang::query::Ground;
use ttang_wasm_support::{Outcome, give, with_scratch};
use wasm_bindgen::prelude::*;

/// How many numbers a walker's state is.
const STATE: usize = 16;

/// Gives a `Holder` the methods that step walkers on its ground.
macro_rules! walker_bindings {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            pub fn step_walker(&self, seconds: f64) -> Outcome<u32> {
                self.with(|ground| $crate::bodies::walkers::step(ground, seconds, &[]))
            }

            pub fn step_walker_among(&self, seconds: f64, platforms: &[f64]) -> Outcome<u32> {
                self.with(|ground| $crate::bodies::walkers::step(ground, seconds, platforms))
            }
        }

        #[cfg(feature = "full")]
        #[wasm_bindgen]
        impl $raw {
            pub fn step_walkers(&self, columns: &mut [f64], seconds: f64, platforms: &[f64]) -> Outcome {
                self.with(|ground| $crate::bodies::walkers::step_batch(ground, columns, seconds, platforms))
            }
        }
    };
}
pub(crate) use walker_bindings;

#[wasm_bindgen]
pub fn walker_defaults() {
    give_config(&WalkerConfig::default());
}

#[wasm_bindgen]
pub fn walker_platformer(width: f64, height: f64, jump_height: f64, jump_duration: f64) -> Outcome {
    give_config(&WalkerConfig::platformer(BodySize { width, height }, jump_height, jump_duration)?);
    Ok(())
}

#[wasm_bindgen]
pub fn walker_check() -> Outcome {
    Ok(read_walker().check()?)
}

/// Works a control: 0 jumps, 1 releases the jump, 2 drops, and 3 knocks. Returns whether it jumped.
#[wasm_bindgen]
pub fn walker_control(control: u8, vx: f64, vy: f64) -> Outcome<bool> {
    let mut walker = read_walker();
    walker.check()?;
    let jumped = control == 0 && walker.jump();
    match control {
        1 => walker.release_jump(),
        2 => walker.drop(),
        3 => walker.knock((vx, vy)),
        _ => {}
    }
    walker.check()?;
    give_walker(&walker);
    Ok(jumped)
}

/// Leaves the landing speed after the state, and returns the other events as bits.
pub(crate) fn step(ground: &dyn Ground, seconds: f64, platforms: &[f64]) -> Outcome<u32> {
    let mut walker = read_walker();
    let step = walker.step_among(ground, seconds, &read_platforms(platforms))?;
    give_walker(&walker);
    with_scratch(|scratch| scratch[STATE].set(step.landing_speed));
    Ok(event_bits(step))
}

/// `columns` has one for each number of the state, and then the events and the landing speeds. The settings were sent.
#[cfg(feature = "full")]
pub(crate) fn step_batch(ground: &dyn Ground, columns: &mut [f64], seconds: f64, platforms: &[f64]) -> Outcome {
    let (count, mut walker, platforms) = (columns.len() / (STATE + 2), read_walker(), read_platforms(platforms));
    // One walker stands for each in turn, since a vector of them would cost more to fill than to step.
    let before = columns.to_vec();
    for index in 0..count {
        read_state(&mut walker, |column| before[column * count + index]);
        let step = walker.step_among(ground, seconds, &platforms).inspect_err(|_| columns.copy_from_slice(&before))?;
        each_number(&walker, |column, number| columns[column * count + index] = number);
        (columns[STATE * count + index], columns[(STATE + 1) * count + index]) =
            (event_bits(step).into(), step.landing_speed);
    }
    Ok(())
}

#[inline(always)]
pub(crate) fn read_walker() -> Walker {
    with_scratch(|scratch| walker_of(|index| scratch[index].get()))
}

#[inline(always)]
fn walker_of(sent: impl Fn(usize) -> f64) -> Walker {
    let number = |index: usize| sent(STATE + index);
    let config = WalkerConfig {
        size: BodySize { width: number(0), height: number(1) },
        speed: number(2),
        acceleration: number(3),
        gravity: number(4),
        max_fall_speed: number(5),
        step_height: number(6),
        max_slope: number(7),
        jump_speed: number(8),
        jump_cut: number(9),
        coyote_time: number(10),
        jump_buffer: number(11),
        ceiling_nudge: number(12),
        climb_speed: number(13),
        friction: number(14),
        air_control: number(15),
        turn_at_walls: number(16) != 0.0,
        turn_at_ledges: number(17) != 0.0,
        stay_in_map: number(18) != 0.0,
        rescue_distance: number(19),
        buoyancy: number(20),
    };
    let mut walker = Walker::new(Vec2::ZERO, config);
    read_state(&mut walker, sent);
    walker
}

/// Leaves its state, which `receive` reads.
pub(crate) fn give_walker(walker: &Walker) {
    with_scratch(|scratch| each_number(walker, |index, number| scratch[index].set(number)));
}

fn give_config(config: &WalkerConfig) {
    give([
        config.size.width,
        config.size.height,
        config.speed,
        config.acceleration,
        config.gravity,
        config.max_fall_speed,
        config.step_height,
        config.max_slope,
        config.jump_speed,
        config.jump_cut,
        config.coyote_time,
        config.jump_buffer,
        config.ceiling_nudge,
        config.climb_speed,
        config.friction,
        config.air_control,
        config.turn_at_walls.into(),
        config.turn_at_ledges.into(),
        config.stay_in_map.into(),
        config.buoyancy,
    ]);
}

#[inline(always)]
fn read_state(walker: &mut Walker, number: impl Fn(usize) -> f64) {
    use Footing::{Airborne, Buried, Climbing, Gone, Grounded, Swimming};
    walker.position = Vec2::new(number(0), number(1));
    walker.velocity = Vec2::new(number(2), number(3));
    (walker.direction, walker.climb) = (number(4), number(5));
    walker.footing =
        *[Grounded, Airborne, Buried, Gone, Climbing, Swimming].get(number(6) as usize).unwrap_or(&Airborne);
    walker.wall = number(7) as i8;
    walker.state = WalkerState {
        coyote_left: number(8),
        buffer_left: number(9),
        buffer_released: number(10) != 0.0,
        jumping: number(11) != 0.0,
        dropping: number(12) != 0.0,
        letting_go: number(13) != 0.0,
        floor_velocity: Vec2::new(number(14), number(15)),
    };
}

/// The reverse of [`read_state`].
#[inline(always)]
fn each_number(walker: &Walker, mut put: impl FnMut(usize, f64)) {
    let state = &walker.state;
    put(0, walker.position.x);
    put(1, walker.position.y);
    put(2, walker.velocity.x);
    put(3, walker.velocity.y);
    put(4, walker.direction);
    put(5, walker.climb);
    put(6, (walker.footing as u8).into());
    put(7, walker.wall.into());
    put(8, state.coyote_left);
    put(9, state.buffer_left);
    put(10, state.buffer_released.into());
    put(11, state.jumping.into());
    put(12, state.dropping.into());
    put(13, state.letting_go.into());
    put(14, state.floor_velocity.x);
    put(15, state.floor_velocity.y);
}

fn event_bits(step: WalkerStep) -> u32 {
    let events = [step.landed, step.fell, step.turned, step.bumped, step.rescued, step.left, step.jumped, step.crushed];
    events.iter().rfold(0, |bits, &event| bits << 1 | u32::from(event))
}

fn read_platforms(numbers: &[f64]) -> Vec<Platform> {
    let platform = |&[x, y, width, height, vx, vy, one_way]: &[f64; 7]| Platform {
        rect: Rect::new(x, y, width, height),
        velocity: Vec2::new(vx, vy),
        one_way: one_way != 0.0,
    };
    numbers.as_chunks().0.iter().map(platform).collect()
}
