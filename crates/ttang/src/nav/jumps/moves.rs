//! The moves that are tried from a place. They are in groups, so that a search pays for leaps only where walking fails.

use super::lattice::{FINER, Lattice, Place, ladder_at};
use super::pilot::{Keys, Leap, Link, Move, Pilot};
use super::prover::{Prover, Trial};
use crate::body::{Footing, Walker};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};

/// A set of moves that are proved, kept and dropped together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Group {
    /// Walks and climbs to the next place.
    Steps,
    /// Falls from an edge before the next place, and a drop.
    Falls,
    /// Jumps straight up.
    Upright,
    /// One full jump, which clears most obstacles.
    JumpLeft,
    JumpRight,
    /// All the other leaps towards a side.
    LeapsLeft,
    LeapsRight,
}

impl Group {
    pub const ALL: [Self; 7] =
        [Self::Steps, Self::Falls, Self::Upright, Self::JumpLeft, Self::JumpRight, Self::LeapsLeft, Self::LeapsRight];

    /// -1 for left, 1 for right, or 0.
    pub fn side(self) -> i8 {
        match self {
            Self::JumpLeft | Self::LeapsLeft => -1,
            Self::JumpRight | Self::LeapsRight => 1,
            _ => 0,
        }
    }

    /// Whether its moves go the right way to land this far off.
    pub fn heads_for(self, lattice: &Lattice, way: Vec2) -> bool {
        let (ahead, half) = (way.x * f64::from(self.side()), lattice.spacing.x / 2.0);
        match self {
            Self::Steps => true,
            Self::Falls => way.y > 0.0,
            Self::Upright => way.y < 0.0 && way.x.abs() <= half,
            Self::JumpLeft | Self::JumpRight => ahead > half,
            Self::LeapsLeft | Self::LeapsRight => ahead >= -half,
        }
    }
}

/// Leaps from one place, gathered into links.
struct Leaps<'a, 'b> {
    prover: &'a mut Prover<'b>,
    start: Trial,
    /// Where the feet were on each tick of a run from the start. A leap that lands on it gains nothing.
    track: Vec<Vec2>,
    links: Vec<Link>,
}

impl Prover<'_> {
    /// The links of one group from a place, with at most one to each other place.
    pub fn links(&mut self, from: Place, group: Group) -> Vec<Link> {
        let Some(start) = self.rest(from) else { return Vec::new() };
        let mut leaps = Leaps { prover: self, start, track: Vec::new(), links: Vec::new() };
        match group {
            Group::Steps => leaps.steps(from),
            Group::Falls => leaps.falls(from),
            Group::Upright => leaps.upright(),
            _ if leaps.is_plain(group.side()) => {}
            Group::JumpLeft | Group::JumpRight => leaps.full_jump(group.side()),
            Group::LeapsLeft | Group::LeapsRight => leaps.sideways(group.side()),
        }
        leaps.links.retain(|link| link.to != from);
        leaps.links
    }

    /// A link from wherever a walker is, as after a knock, to some place. In the air it lets go of the keys, unless
    /// steering saves it from a long fall or from leaving the map.
    pub fn entry(&mut self, walker: &Walker) -> Option<Link> {
        let start = Trial { walker: *walker, tick: 0 };
        if matches!(walker.footing, Footing::Grounded | Footing::Climbing)
            && let Some(link) = self.settle(&start, None)
        {
            return Some(link);
        }
        let can_jump = walker.footing != Footing::Airborne || walker.state.coyote_left > 0.0;
        let mut leaps = Leaps { prover: self, start, track: Vec::new(), links: Vec::new() };
        for kind in [Move::Fall, Move::Jump].into_iter().take(1 + usize::from(can_jump)) {
            for quarters in [0, 4, -4, 2, -2] {
                leaps.try_leap(start, Leap::new(kind, 0, quarters));
            }
        }
        let links = leaps.links;
        let highest = links.iter().fold(f64::INFINITY, |y, link| lesser(y, link.to.feet.y));
        links
            .into_iter()
            .find(|link| link.to.feet.y <= greater(highest, walker.position.y) + self.lattice.jump_height())
    }
}

impl Leaps<'_, '_> {
    fn steps(&mut self, from: Place) {
        let (lattice, ground, start) = (self.prover.lattice, self.prover.ground, self.start);
        for sign in [-1.0, 1.0] {
            let stop = match self.prover.walk(start, lattice.next_stop(ground, from.feet, sign)) {
                Ok(there) => {
                    self.links.push(self.prover.link(&there, None));
                    continue;
                }
                Err(stop) => stop,
            };
            // A wall or an edge that is well short of the next column gets a place of its own.
            let x = lattice.columns_round(stop.x - sign * lattice.spacing.x / FINER / 2.0, FINER)[0];
            if !from.on_ladder
                && (x - from.feet.x) * sign >= 0.3 * lattice.spacing.x
                && let Ok(there) = self.prover.walk(start, x)
            {
                self.links.push(self.prover.link(&there, None));
            }
        }
        let (Vec2 { x, y }, height) = (from.feet, lattice.config.size.height);
        if lattice.config.climb_speed > 0.0 && ladder_at(ground, x, y - height, y + height / 8.0).is_some() {
            for side in [-1.0, 1.0] {
                self.links.extend(self.prover.climb(start, lattice.rungs_round(y + side * lattice.spacing.y)[0], None));
            }
        }
    }

    fn falls(&mut self, from: Place) {
        let (lattice, ground, start) = (self.prover.lattice, self.prover.ground, self.start);
        self.track.push(start.walker.position);
        for side in [-1, 1] {
            if self.prover.walk(start, lattice.next_stop(ground, from.feet, side.into())).is_err() {
                self.walk_off(4 * side);
            }
        }
        self.try_leap(start, Leap::new(Move::Drop, 0, 0));
    }

    fn upright(&mut self) {
        let (start, rise) = (self.start, self.rise());
        if self.prover.is_sky_clear(start.walker.position, 0.0, 0.0) {
            return;
        }
        self.track.push(start.walker.position);
        self.try_leap(start, Leap::new(Move::Jump, 0, 0));
        // Of platforms one above another, a full jump finds only the highest.
        if !self.links.is_empty() {
            self.try_leap(start, Leap { release: rise / 4 + 1, ..Leap::new(Move::Jump, 0, 0) });
        }
    }

    /// Whether jumps towards a side gain nothing. Whatever lies beyond their top can be reached as well from further
    /// along the floor.
    fn is_plain(&mut self, side: i8) -> bool {
        let (lattice, Walker { position, footing, .. }) = (self.prover.lattice, self.start.walker);
        let ahead = lattice.config.speed * (lattice.rise_time() + lattice.run_up_time()) + lattice.spacing.x;
        footing != Footing::Climbing && self.prover.is_plain(position, ahead * f64::from(side))
    }

    fn full_jump(&mut self, side: i8) {
        self.track.push(self.start.walker.position);
        self.try_leap(self.start, Leap::new(Move::Jump, 0, 4 * side));
    }

    fn sideways(&mut self, side: i8) {
        let (lattice, start, full) = (self.prover.lattice, self.start, 4 * side);
        let (config, rise, run_up) = (lattice.config, self.rise(), lattice.ticks(lattice.run_up_time()));
        let on_ladder = start.walker.footing == Footing::Climbing;
        let stride = self.stride();
        let run = self.run(full, run_up + if on_ladder { 0 } else { stride.max(2 * rise) });
        self.track.extend(
            run.iter().filter(|trial| trial.walker.footing == Footing::Grounded).map(|trial| trial.walker.position),
        );

        self.shaped_jumps(start, side);
        if !on_ladder && run_up > 0 {
            for &trial in [run_up / 2, run_up]
                .iter()
                .filter_map(|&tick| run.get(tick as usize))
                .skip(usize::from(config.air_control > 0.0))
            {
                self.try_leap(trial, Leap::new(Move::Jump, trial.tick, full));
            }
        }

        if on_ladder {
            return;
        }
        let [.., edge, over] = run[..] else { return };
        if over.walker.footing == Footing::Grounded || edge.tick > run_up + stride {
            return;
        }
        self.try_leap(edge, Leap::new(Move::Fall, edge.tick, full));
        self.walk_off(side);
        // The longest jumps leave on the last tick of the floor, or of coyote time.
        self.try_leap(edge, Leap::new(Move::Jump, edge.tick, full));
        self.shaped_jumps(edge, side);
        let (mut late, keys) = (over, Keys { direction: side.into(), ..Keys::default() });
        while late.walker.state.coyote_left > 1.5 * lattice.step && self.prover.press(&mut late, keys) {}
        if late.walker.state.coyote_left > 0.0 {
            let jump = Leap::new(Move::Jump, late.tick, full);
            self.try_leap(late, jump);
            self.try_leap(late, jump.then(0, -full));
        }
    }

    /// The jumps towards a side but for the full one, from rest or from a run.
    fn shaped_jumps(&mut self, from: Trial, side: i8) {
        let (config, rise, full) = (self.prover.lattice.config, self.rise(), 4 * side);
        let jump = Leap::new(Move::Jump, from.tick, full);
        self.try_leap(from, jump.then(0, 2 * side));
        if config.jump_cut < 1.0 {
            self.try_leap(from, Leap { release: from.tick + rise / 4 + 1, ..jump });
        }
        if config.air_control == 0.0 {
            self.try_leap(from, jump.then(0, 3 * side));
            self.try_leap(from, jump.then(0, side));
            return;
        }
        // Up and then over; over and then down; out and back, round a ledge overhead.
        self.try_leap(from, jump.then(0, 0).then(2 * rise / 3, full));
        self.try_leap(from, jump.then(3 * rise / 2, 0));
        if !self.prover.is_sky_clear(from.walker.position, config.size.width, config.size.width) {
            self.try_leap(from, jump.then(rise / 2, -full));
        }
    }

    /// The ways down from an edge that is within a stride, if there is one.
    fn walk_off(&mut self, quarters: i8) {
        let run_up = self.prover.lattice.ticks(self.prover.lattice.run_up_time());
        let [.., edge, over] = self.run(quarters, run_up + 4 * self.stride() / u32::from(quarters.unsigned_abs()))[..]
        else {
            return;
        };
        if over.walker.footing == self.start.walker.footing {
            return;
        }
        let (fall, rise, full) = (Leap::new(Move::Fall, edge.tick, quarters), self.rise(), 4 * quarters.signum());
        self.try_leap(edge, fall);
        if self.prover.lattice.config.air_control > 0.0 {
            self.try_leap(edge, fall.then(1, 0));
            // Back under the edge, or into an opening in the far wall.
            self.try_leap(edge, fall.then(rise / 3, -full));
            self.try_leap(edge, if quarters == full { fall.then(rise, 0) } else { fall.then(1, 0).then(rise, full) });
        }
    }

    /// Each tick of holding a direction, from the start until the footing changes or a wall stops it.
    fn run(&mut self, quarters: i8, ticks: u32) -> Vec<Trial> {
        let (mut trial, keys) = (self.start, Keys { direction: f64::from(quarters) / 4.0, ..Keys::default() });
        let mut run = Vec::with_capacity(ticks.min(256) as usize + 1);
        run.push(trial);
        while trial.tick < ticks
            && trial.walker.footing == self.start.walker.footing
            && self.prover.press(&mut trial, keys)
        {
            run.push(trial);
        }
        run
    }

    /// Flies a leap from a tick no later than its take-off, and again with a grab at each ladder that it crosses.
    fn try_leap(&mut self, from: Trial, leap: Leap) {
        let mut ladders = Vec::new();
        let landed = self.prover.fly(from, &leap, &mut ladders);
        self.keep(landed, leap);
        for at_ladder in ladders {
            let leap = Leap { grab: at_ladder.tick, ..leap };
            let held = self.prover.fly(at_ladder, &leap, &mut Vec::new());
            self.keep(held, leap);
        }
    }

    fn keep(&mut self, landed: Option<Trial>, leap: Leap) {
        let Some(landed) = landed.filter(|landed| !self.is_known(&landed.walker)) else { return };
        let Some(link) = self.prover.settle(&landed, Some(leap)) else { return };
        if self.links.iter().all(|known| known.to != link.to) && self.is_forgiving(&link) {
            self.links.push(link);
        }
    }

    /// Whether a landing is on the run's track, or leads to a place that has its link.
    fn is_known(&self, walker: &Walker) -> bool {
        let (lattice, feet) = (self.prover.lattice, walker.position);
        let is_level = |y: f64| (y - feet.y).abs() <= 8.0 * lattice.quantum;
        let passes = |pair: &[Vec2]| {
            let (a, b) = (pair[0], pair[1]);
            (a.x - feet.x) * (b.x - feet.x) <= 0.0
                && (is_level(a.y) || is_level(b.y) || (a.y - feet.y) * (b.y - feet.y) < 0.0)
        };
        let is_back = |start: &Vec2| is_level(start.y) && (start.x - feet.x).abs() < lattice.config.size.width;
        let column = self.prover.landing_columns(walker)[0];
        walker.footing == Footing::Grounded
            && (self.track.first().is_some_and(is_back)
                || self.track.windows(2).any(passes)
                || self.links.iter().any(|link| link.to.feet.x == column && is_level(link.to.feet.y)))
    }

    /// Whether a link from a stop on a ladder also works from as high and as low as the walker may really hang.
    fn is_forgiving(&mut self, link: &Link) -> bool {
        let (walker, slack) = (self.start.walker, self.prover.lattice.climb_step() / 2.0);
        walker.footing != Footing::Climbing
            || [-slack, slack].into_iter().all(|error| {
                let walker = Walker { position: walker.position + Vec2::new(0.0, error), ..walker };
                !self.prover.fits(walker.position)
                    || self.prover.play(walker, link, Pilot::default(), link.to.feet.x, &mut |_| false)
            })
    }

    /// The ticks at full speed to the next column, and past an edge there.
    fn stride(&self) -> u32 {
        let (lattice, config) = (self.prover.lattice, self.prover.lattice.config);
        let speed = if self.start.walker.footing == Footing::Climbing { config.climb_speed } else { config.speed };
        lattice.ticks(lesser((lattice.spacing.x + config.size.width / 2.0) / speed, 5.0))
    }

    /// The ticks to the top of a jump.
    fn rise(&self) -> u32 {
        self.prover.lattice.ticks(self.prover.lattice.rise_time()).max(3)
    }
}
