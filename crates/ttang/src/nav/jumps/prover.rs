//! Runs copies of a walker, and keeps count of the work and of the ground that the outcome rests on.

use super::coast::{Coasting, is_empty};
use super::lattice::{FINER, Lattice, Place, ladder_at};
use super::pilot::{Keys, Leap, Link, NEVER, Order, Pilot, head_for};
use crate::body::{Footing, Walker};
use crate::geometry::scalar::lesser;
use crate::geometry::{Aabb, Vec2};
use crate::query::{Body, Ground};

/// The seconds after which a flight, or a walk to the next place, is given up.
pub(super) const LONGEST_MOVE: f64 = 20.0;
/// The most ticks that are coasted at once.
const LONGEST_COAST: u32 = 8;

pub(super) struct Prover<'a> {
    pub ground: &'a dyn Ground,
    pub lattice: &'a Lattice,
    coasting: &'a mut Coasting,
    /// Steps taken and stretches tried.
    pub work: u32,
    /// Round every place that the feet have been, and every box that was tested.
    seen: Aabb,
}

/// A walker some ticks into a link.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub walker: Walker,
    pub tick: u32,
}

impl<'a> Prover<'a> {
    pub fn new(ground: &'a dyn Ground, lattice: &'a Lattice, coasting: &'a mut Coasting) -> Self {
        Self { ground, lattice, coasting, work: 0, seen: Aabb::EMPTY }
    }

    /// The part of the world in which an edit could change what was found. A step looks ahead for slopes, ledges and
    /// corners, so this is wider than what the body touched.
    pub fn swept(&self) -> Aabb {
        let Lattice { config, step, spacing, .. } = *self.lattice;
        let stride = config.speed * step + config.gravity * step * step;
        let around =
            Vec2::new(1.5 * config.size.width + spacing.x + stride, 2.0 * (config.step_height + stride) + spacing.x);
        let swept = self.seen.grown(around);
        Aabb { min: swept.min - Vec2::new(0.0, config.size.height), ..swept }
    }

    /// Counts a look at an area.
    pub fn note(&mut self, area: Aabb) {
        (self.seen, self.work) = (self.seen.union(area), self.work + 1);
    }

    /// The walker at rest in a place, if it can still be there.
    pub fn rest(&mut self, place: Place) -> Option<Trial> {
        let Lattice { config, quantum, .. } = *self.lattice;
        let footing = if place.on_ladder { Footing::Climbing } else { Footing::Grounded };
        let mut trial = Trial { walker: Walker { footing, ..Walker::new(place.feet, config) }, tick: 0 };
        // The place may have been rounded into its floor.
        let raised = place.feet - Vec2::new(0.0, quantum);
        if !place.on_ladder && self.fits(raised) {
            trial.walker.position = raised;
        }
        self.seen = self.seen.union(Aabb::at(place.feet));
        // A buried walker would search far and wide for room.
        (self.fits(raised) || self.fits(place.feet)).then_some(())?;
        self.press(&mut trial, Keys::default());
        let stays = trial.walker.footing == footing && trial.walker.position.distance(place.feet) <= 4.0 * quantum;
        stays.then_some(Trial { tick: 0, ..trial })
    }

    pub fn fits(&self, feet: Vec2) -> bool {
        let size = self.lattice.config.size;
        self.ground.fits(feet - Vec2::new(0.0, size.height / 2.0), Body::Box(Vec2::new(size.width, size.height)))
    }

    /// Whether there is nothing in a jump's height over the feet, from `left` to `right` of the body.
    pub fn is_sky_clear(&mut self, feet: Vec2, left: f64, right: f64) -> bool {
        let (size, margin) = (self.lattice.config.size, 2.0 * self.lattice.quantum);
        let top = feet.y - size.height - self.lattice.jump_height() - margin;
        let area = Aabb::between(
            Vec2::new(feet.x - size.width / 2.0 - left, top),
            Vec2::new(feet.x + size.width / 2.0 + right, feet.y - margin),
        );
        self.note(area);
        area.size().is_finite() && is_empty(self.ground, area)
    }

    /// Whether a level floor goes on under a clear sky for `distance`, which is negative to the left.
    pub fn is_plain(&mut self, feet: Vec2, distance: f64) -> bool {
        let (width, depth) = (self.lattice.config.size.width, 2.0 * self.lattice.quantum);
        let probes = (distance.abs() / (0.9 * width)).ceil() + 1.0;
        let is_floor = |ground: &dyn Ground, nth| {
            !ground.fits(feet + Vec2::new(distance * f64::from(nth) / probes, depth), Body::POINT)
        };
        probes <= 64.0
            && self.is_sky_clear(feet, (-distance).max(0.0), distance.max(0.0))
            && (0..=probes as u32).all(|nth| is_floor(self.ground, nth))
    }

    /// One tick. Says whether the walker is still on its way: not stuck, buried or gone.
    pub fn press(&mut self, trial: &mut Trial, keys: Keys) -> bool {
        let walker = &mut trial.walker;
        let before = (walker.position, walker.velocity, walker.footing);
        keys.apply(walker);
        let report = walker.step(self.ground, self.lattice.step);
        (trial.tick, self.work) = (trial.tick + 1, self.work + 1);
        self.seen = self.seen.union(Aabb::at(walker.position));
        let is_stuck =
            before == (walker.position, walker.velocity, walker.footing) || report.is_ok_and(|report| report.turned);
        report.is_ok() && !is_stuck && !matches!(walker.footing, Footing::Buried | Footing::Gone)
    }

    /// Plays the rest of a link, with no coasting, until it arrives or `watch` says that it has seen enough.
    pub fn play(
        &mut self,
        walker: Walker,
        link: &Link,
        mut pilot: Pilot,
        stop_at: f64,
        watch: &mut dyn FnMut(&Walker) -> bool,
    ) -> bool {
        let mut trial = Trial { walker, tick: pilot.tick };
        let last = pilot
            .tick
            .max(link.ticks.saturating_mul(2))
            .saturating_add(self.lattice.ticks(3.0 * self.lattice.run_up_time() + 2.0));
        while trial.tick < last && !watch(&trial.walker) {
            match pilot.order(self.lattice, link, stop_at, &trial.walker) {
                Order::Press(keys) if self.press(&mut trial, keys) => {}
                order => return matches!(order, Order::Arrived),
            }
        }
        trial.tick < last
    }

    /// Flies a leap to its end. `ladders` is given the trial as it first crosses each ladder.
    pub fn fly(&mut self, mut trial: Trial, leap: &Leap, ladders: &mut Vec<Trial>) -> Option<Trial> {
        let (last, mut rest, mut banks) = (trial.tick + self.lattice.ticks(LONGEST_MOVE), 0, 0);
        let (mut on_ladder, mut at_wall) = (trial.walker.footing == Footing::Climbing, false);
        let grabs = self.lattice.config.climb_speed > 0.0 && leap.grab == NEVER;
        while !leap.has_ended(trial.tick, &trial.walker) {
            let keys = leap.keys(trial.tick, &trial.walker);
            if trial.walker.footing == Footing::Swimming {
                // Afloat with nowhere to go, or under a bank that is too high, it would bob until its time was up.
                banks += u32::from(keys.jump);
                (keys.direction != 0.0 && banks <= 2).then_some(())?;
            }
            if rest == 0 && !at_wall && trial.walker.footing == Footing::Airborne && !trial.walker.state.dropping {
                (trial.walker.direction, trial.walker.climb) = (keys.direction, 0.0);
                if self.coast(&mut trial, leap) {
                    on_ladder = false;
                    (trial.tick < last).then_some(())?;
                    continue;
                }
                rest = 2;
            }
            (self.press(&mut trial, keys) && trial.tick < last).then_some(())?;
            let Walker { position, wall, footing, .. } = trial.walker;
            (rest, at_wall) = (rest.max(1) - 1, wall != 0);
            if grabs && footing == Footing::Airborne {
                let height = self.lattice.config.size.height;
                let crosses =
                    ladder_at(self.ground, position.x, position.y - 0.9 * height, position.y - 0.1 * height).is_some();
                ladders.extend((crosses && !on_ladder && trial.tick > leap.take_off).then_some(trial));
                on_ladder = crosses;
            }
        }
        matches!(trial.walker.footing, Footing::Grounded | Footing::Climbing).then_some(trial)
    }

    /// The link that ends a leap, if any, at a place near where the walker now stands or hangs.
    pub fn settle(&mut self, trial: &Trial, leap: Option<Leap>) -> Option<Link> {
        let (lattice, Walker { position, footing, .. }) = (self.lattice, trial.walker);
        let x = self.stopping_point(&trial.walker);
        let [near, far] = self.landing_columns(&trial.walker);
        let [finer, other] = lattice.columns_round(x, FINER);
        let ladder = ladder_at(self.ground, position.x, position.y - lattice.config.size.height, position.y);
        let first = ladder.filter(|_| footing == Footing::Climbing).map_or(near, |ladder| {
            if ladder.size().x < 3.0 * lattice.spacing.x { lattice.round(ladder.center().x) } else { near }
        });
        [first, far, finer, other, lattice.round(x)].into_iter().find_map(|x| {
            let there = self.walk(*trial, x).ok()?;
            if there.walker.footing == Footing::Grounded {
                return Some(self.link(&there, leap));
            }
            lattice.rungs_round(position.y).into_iter().find_map(|y| self.climb(there, y, leap))
        })
    }

    /// The columns at which a walker would best come to rest. It would rather run on a little than turn back.
    pub fn landing_columns(&self, walker: &Walker) -> [f64; 2] {
        let lead =
            if walker.velocity.x == 0.0 { 0.0 } else { (0.4 * self.lattice.spacing.x).copysign(walker.velocity.x) };
        let [first, second] = self.lattice.columns_round(self.stopping_point(walker), 1.0);
        let aim = self.stopping_point(walker) + lead;
        if (first - aim).abs() <= (second - aim).abs() { [first, second] } else { [second, first] }
    }

    /// Roughly where a walker would come to rest if it braked now.
    fn stopping_point(&self, walker: &Walker) -> f64 {
        let (speed, acceleration) = (walker.velocity.x, self.lattice.config.acceleration);
        let skids = acceleration > 0.0 && walker.footing == Footing::Grounded;
        walker.position.x + if skids { speed * speed.abs() / (2.0 * acceleration) } else { 0.0 }
    }

    /// Walks, or edges along a ladder, to rest at `x`. Otherwise it gives where it was stopped or lost its footing.
    pub fn walk(&mut self, mut trial: Trial, x: f64) -> Result<Trial, Vec2> {
        let (footing, last) = (trial.walker.footing, trial.tick + self.lattice.ticks(LONGEST_MOVE));
        while let Some(direction) = head_for(self.lattice, x, &trial.walker) {
            let before = trial.walker.position;
            if !self.press(&mut trial, Keys { direction, ..Keys::default() })
                || trial.walker.footing != footing
                || trial.tick > last
            {
                return Err(before);
            }
        }
        Ok(trial)
    }

    /// Climbs from rest towards a height, and ends there or on the floor that comes first.
    pub fn climb(&mut self, mut trial: Trial, y: f64, leap: Option<Leap>) -> Option<Link> {
        let (start, slack) = (trial.walker.position, self.lattice.climb_step() / 2.0);
        let keys = Keys { climb: (y - start.y).signum(), ..Keys::default() };
        let last = trial.tick + self.lattice.ticks(LONGEST_MOVE);
        while trial.walker.footing != Footing::Climbing || (y - trial.walker.position.y).abs() > slack {
            let goes_on = self.press(&mut trial, keys) && trial.tick < last;
            let Walker { position, footing, .. } = trial.walker;
            (goes_on && position.x == start.x && footing != Footing::Airborne).then_some(())?;
            if footing == Footing::Grounded {
                return ((position.y - start.y).abs() > lesser(slack, self.lattice.spacing.y / 8.0))
                    .then(|| self.link(&trial, leap));
            }
        }
        Some(Link { leap, to: self.lattice.place(Vec2::new(start.x, y), true), ticks: trial.tick })
    }

    /// The link that ends where a trial rests on the ground.
    pub fn link(&self, trial: &Trial, leap: Option<Leap>) -> Link {
        let to = self.lattice.place(trial.walker.position, trial.walker.footing == Footing::Climbing);
        Link { leap, to, ticks: trial.tick }
    }

    /// Tries a long stretch of open air, and then shorter ones.
    fn coast(&mut self, trial: &mut Trial, leap: &Leap) -> bool {
        let mut ticks = leap.steady_ticks(trial.tick).min(LONGEST_COAST);
        while ticks >= 2 {
            let (area, moved) = self.coasting.coast(self.lattice, self.ground, &mut trial.walker, ticks);
            self.note(area);
            if moved {
                trial.tick += ticks;
                return true;
            }
            ticks /= 2;
        }
        false
    }
}
