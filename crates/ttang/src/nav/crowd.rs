use super::bits::set_bits;
use super::error::{check_distance, check_point};
use super::node::STEPS;
use super::{FlowField, NavError, Navigator};
use crate::geometry::Vec2;
use crate::grid::{Body, Grid, GridError, greater, lesser};

/// The most parts that one step is cut into. A step longer than that many radii, or half cells, falls short.
const MOST_PARTS: f64 = 64.0;
/// The most parts that a step is cut into just so that small, quick bodies do not pass through each other.
const MOST_SHORT_PARTS: f64 = 4.0;
/// The most bodies looked at in each of the three rows of bins around one, so that a heap costs no more than a throng.
const MOST_IN_ROW: usize = 24;
/// The most bodies that one steers round. No more than six can touch it without overlapping each other.
const MOST_CONTACTS: usize = 12;
/// Bodies keep this many radii between their centres, so that a squeeze takes up spare room before they overlap.
const SPACING: f64 = 2.3;
/// The share of an overlap that each body undoes in one step. With six neighbours, more than a third makes them shake.
const STIFFNESS: f64 = 0.28;
/// A waiting body leans on those ahead with this share of its speed, or a crowd would pile up like sand instead of
/// flowing round its goal.
const LEAN: f64 = 0.3;
/// It stops leaning when it is squeezed by this share of the spacing, so pressure does not add up along a queue.
const MOST_SQUEEZE: f64 = 0.075;

/// Steps many round bodies along a [`FlowField`], keeping them apart.
///
/// A body waits for those nearer the goal and slips round them, and one with nobody ahead is never held back, so doors
/// do not jam. Walls come last, through the mover, so no push can put a body in one. This holds only buffers: the
/// positions are the whole state.
#[derive(Debug, Default)]
pub struct Crowd {
    /// In the order of their bins.
    members: Vec<Member>,
    /// Where each bin starts in `members`.
    starts: Vec<u32>,
    /// Each body's move, in the caller's order.
    ways: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    position: Vec2,
    wish: Vec2,
    /// The way left to the goal. The lesser goes first.
    rank: f64,
    index: u32,
    bin: u32,
}

impl Crowd {
    /// Moves each body up to its distance toward the field's goals. `distances` has one for all, or one each. A body
    /// that can reach no goal only makes room for others. After an error, nothing has moved.
    pub fn step(
        &mut self,
        navigator: &mut Navigator,
        grid: &Grid,
        field: &mut FlowField,
        positions: &mut [Vec2],
        distances: &[f64],
    ) -> Result<(), NavError> {
        if distances.len() != 1 && distances.len() != positions.len() {
            return Err(GridError::BatchLength {
                name: "distances",
                positions: positions.len(),
                found: distances.len(),
            }
            .into());
        }
        positions.iter().try_for_each(|&position| check_point("a position", position))?;
        distances.iter().try_for_each(|&distance| check_distance(distance))?;
        let radius = field.radius();
        let layer = navigator.layer(grid, radius)?;
        field.catch_up(layer, grid);

        let longest = distances.iter().copied().fold(0.0, greater);
        let stride = greater(radius, lesser(layer.lattice.step.x, layer.lattice.step.y));
        let parts = greater(longest / stride, lesser(longest / greater(radius, stride / 64.0), MOST_SHORT_PARTS))
            .ceil()
            .clamp(1.0, MOST_PARTS);
        for _ in 0..parts as u32 {
            let row = self.sort(positions, SPACING * radius + lesser(longest / parts, stride));
            for member in &mut self.members {
                let distance = lesser(distances[(member.index as usize).min(distances.len() - 1)] / parts, stride);
                if let Some(heading) = field.steer(layer, grid, member.position) {
                    (member.wish, member.rank) =
                        (heading.direction * lesser(distance, heading.clear), heading.distance);
                }
            }
            // One buffer serves all the bodies: clearing it for each is a slow call in WebAssembly.
            let (mut contacts, keeps_apart) = (Contacts::default(), radius > 1024.0 * grid.tolerance());
            self.ways.resize(positions.len(), Vec2::ZERO);
            for (place, member) in self.members.iter().enumerate() {
                let way = if keeps_apart { self.among_others(place, row, radius, &mut contacts) } else { member.wish };
                self.ways[member.index as usize] = way;
            }
            grid.move_bodies(positions, &self.ways, |_| Body::Circle(radius), &mut [])?;
        }
        Ok(())
    }

    /// Sorts the bodies into square bins of this side, which wrap around, and gives the number of bins in a row.
    fn sort(&mut self, positions: &[Vec2], side: f64) -> usize {
        let count = (4 * positions.len()).next_power_of_two().max(64);
        let (row, density) = (count.isqrt() | 1, 1.0 / side);
        let bin = |position: Vec2| {
            let (x, y) = ((position.x * density) as i64 as usize, (position.y * density) as i64 as usize);
            y.wrapping_mul(row).wrapping_add(x) & (count - 1)
        };
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        positions.iter().for_each(|&position| self.starts[bin(position)] += 1);
        self.starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        self.members.resize(positions.len(), Member::default());
        for (index, &position) in positions.iter().enumerate() {
            let bin = bin(position);
            self.starts[bin] -= 1;
            self.members[self.starts[bin] as usize] =
                Member { position, wish: Vec2::ZERO, rank: f64::INFINITY, index: index as u32, bin: bin as u32 };
        }
        row
    }

    /// Shows a body the others in the nine bins around it.
    #[inline]
    fn among_others(&self, place: usize, row: usize, radius: f64, contacts: &mut Contacts) -> Vec2 {
        let (own, count) = (&self.members[place], self.starts.len() - 1);
        let mut jostle = Jostle::new(own, SPACING * radius, contacts);
        for middle in [count - row, count, count + row] {
            let first = (own.bin as usize + middle - 1) & (count - 1);
            let (start, end) = (self.starts[first] as usize, self.starts[(first + 3).min(count)] as usize);
            // In a heap, each body looks at a different few.
            let skipped = if end - start > MOST_IN_ROW { place % (end - start - MOST_IN_ROW + 1) } else { 0 };
            jostle.meet(&self.members[start + skipped..end]);
            if first + 3 > count {
                jostle.meet(&self.members[..self.starts[first + 3 - count] as usize]);
            }
        }
        jostle.way()
    }
}

/// The direction away from each body in range, and how far one may go toward that body.
type Contacts = [(Vec2, f64); MOST_CONTACTS];

/// What the bodies around one do to it.
struct Jostle<'a> {
    own: &'a Member,
    spacing: f64,
    /// The square of the distance past which another body does not matter.
    range: f64,
    /// The way out of all overlaps, and out of those with bodies ahead.
    push: [Vec2; 2],
    deepest: f64,
    /// Whether its wish runs into a body that is ahead of it.
    waits: bool,
    contacts: &'a mut Contacts,
    met: usize,
}

impl<'a> Jostle<'a> {
    #[inline]
    fn new(own: &'a Member, spacing: f64, contacts: &'a mut Contacts) -> Self {
        let (push, deepest, waits, met) = Default::default();
        let range = spacing + own.wish.length();
        Self { own, spacing, range: range * range, push, deepest, waits, contacts, met }
    }

    #[inline]
    fn meet(&mut self, others: &[Member]) {
        let own = self.own;
        // Which are in range is a coin toss, so they are picked out without branching.
        let is_near = |other: &Member| {
            ((own.position - other.position).length_squared() < self.range) & (other.index != own.index)
        };
        let near = others.iter().take(MOST_IN_ROW).rfold(0, |near, other| near << 1 | u64::from(is_near(other)));
        for other in set_bits(near).map(|nth| &others[nth as usize]) {
            let offset = own.position - other.position;
            let distance = offset.length();
            let away =
                if distance > 1e-9 * self.spacing { offset * (1.0 / distance) } else { apart(own.index, other.index) };
            let (gap, overlap) = (greater(distance - self.spacing, 0.0), greater(self.spacing - distance, 0.0));
            let is_ahead = (other.rank < own.rank) | (other.rank == own.rank) & (other.index < own.index);
            self.push[0] += away * overlap;
            self.push[1] += away * (overlap * f64::from(is_ahead));
            self.deepest = greater(self.deepest, overlap);
            self.waits |= is_ahead & (-own.wish.dot(away) > gap);
            self.contacts[self.met.min(MOST_CONTACTS - 1)] = (away, gap * 0.5);
            self.met += 1;
        }
    }

    #[inline]
    fn way(&self) -> Vec2 {
        let (wish, contacts) = (self.own.wish, &self.contacts[..self.met.min(MOST_CONTACTS)]);
        if self.met == 0 {
            return wish;
        }
        let push = self.push[usize::from(!self.waits && self.own.rank.is_finite())] * STIFFNESS;
        let push = push * (self.spacing / greater(2.0 * push.length(), self.spacing));
        if !self.waits {
            return wish + push;
        }
        let way = contacts.iter().fold(wish, |way, &(away, gap)| way + away * greater(-way.dot(away) - gap, 0.0));
        // Slipping round one may lead into another, and then it stops short.
        let allowed = |&(away, gap): &(Vec2, f64)| {
            let gap = gap + 1e-6 * self.spacing;
            gap / greater(-way.dot(away), gap)
        };
        let way = way * contacts.iter().map(allowed).fold(1.0, lesser);
        way + (wish - way) * (LEAN * greater(1.0 - self.deepest / (MOST_SQUEEZE * self.spacing), 0.0)) + push
    }
}

/// A direction for one of two bodies in the same place. The other gets the opposite.
#[cold]
fn apart(own: u32, other: u32) -> Vec2 {
    let mixed = (own ^ other).wrapping_add(own.min(other) << 12).wrapping_mul(0x9e37_79b9);
    let (dx, dy) = STEPS[(mixed >> 29) as usize];
    let side = Vec2::new(dx.into(), dy.into());
    let way = side + side.perp() * (f64::from(mixed >> 16 & 0xff) / 256.0 - 0.5);
    way / way.length() * if own < other { 1.0 } else { -1.0 }
}
