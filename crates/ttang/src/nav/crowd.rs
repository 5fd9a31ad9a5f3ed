use super::error::{check_distance, check_point};
use super::node::STEPS;
use super::{FlowField, NavError, Navigator};
use crate::geometry::Vec2;
use crate::grid::{Grid, GridError, greater, lesser};

/// The most parts that one step is cut into. A step longer than that many radii, or half cells, falls short.
const MOST_PARTS: f64 = 64.0;
/// The most bodies looked at in each of the three rows of bins around one, so that a heap costs no more than a throng.
const MOST_IN_ROW: usize = 24;
/// The share of an overlap by which the body nearer the goal gives way. The other takes the rest, so jams clear from
/// the front.
const LEADER_SHARE: f64 = 0.3;

/// Steps many round bodies along a [`FlowField`], keeping them apart.
///
/// A body waits for those nearer the goal and slips round them, so a queue builds no pressure. Walls come last, through
/// the mover, so no push can put a body in one. This holds only buffers: the positions are the whole state.
#[derive(Debug, Default)]
pub struct Crowd {
    /// In the order of their bins.
    members: Vec<Member>,
    /// Where each bin starts in `members`.
    starts: Vec<u32>,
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
        let parts = (longest / stride).ceil().clamp(1.0, MOST_PARTS);
        for _ in 0..parts as u32 {
            let row = self.sort(positions, 2.0 * radius + lesser(longest / parts, stride));
            for member in &mut self.members {
                let distance = lesser(distances[member.index as usize % distances.len()] / parts, stride);
                if let Some(heading) = field.steer(layer, grid, member.position) {
                    (member.wish, member.rank) =
                        (heading.direction * lesser(distance, heading.clear), heading.distance);
                }
            }
            for (place, member) in self.members.iter().enumerate() {
                let way = if radius > 0.0 { self.among_others(place, row, radius) } else { member.wish };
                positions[member.index as usize] = grid.move_circle(member.position, way, radius)?.position;
            }
        }
        Ok(())
    }

    /// Sorts the bodies into square bins of this side, which wrap around, and gives the number of bins in a row.
    fn sort(&mut self, positions: &[Vec2], side: f64) -> usize {
        let count = (4 * positions.len()).next_power_of_two().max(64);
        let (row, density) = (count.isqrt() | 1, 1.0 / side);
        let bin = |position: Vec2| {
            let (x, y) =
                ((position.x * density).floor() as i64 as usize, (position.y * density).floor() as i64 as usize);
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

    /// A body's wish, less what would take it into those ahead, plus what takes it out of any that it overlaps.
    fn among_others(&self, place: usize, row: usize, radius: f64) -> Vec2 {
        let (own, count) = (&self.members[place], self.starts.len() - 1);
        let range = 2.0 * radius + own.wish.length();
        let (mut way, mut push, mut ahead, mut blockers) = (own.wish, Vec2::ZERO, [(Vec2::ZERO, 0.0); 8], 0);
        let mut meet = |other: &Member| {
            let offset = own.position - other.position;
            if offset.length_squared() >= range * range || other.index == own.index {
                return;
            }
            let distance = offset.length();
            let away = if distance > 1e-9 * radius { offset / distance } else { apart(own.index, other.index) };
            let (gap, follows) = (distance - 2.0 * radius, (other.rank, other.index) < (own.rank, own.index));
            push += away * (greater(-gap, 0.0) * if follows { 1.0 - LEADER_SHARE } else { LEADER_SHARE });
            if follows && blockers < ahead.len() {
                ahead[blockers] = (away, greater(gap, 0.0));
                blockers += 1;
            }
        };
        for middle in [count - row, count, count + row] {
            let first = (own.bin as usize + middle - 1) & (count - 1);
            let (start, end) = (self.starts[first] as usize, self.starts[(first + 3).min(count)] as usize);
            // In a heap, each body looks at a different few.
            let skipped = if end - start > MOST_IN_ROW { place % (end - start - MOST_IN_ROW + 1) } else { 0 };
            self.members[start + skipped..end].iter().take(MOST_IN_ROW).for_each(&mut meet);
            if first + 3 > count {
                self.members[..self.starts[first + 3 - count] as usize].iter().take(MOST_IN_ROW).for_each(&mut meet);
            }
        }
        for &(away, gap) in &ahead[..blockers] {
            way += away * greater(-way.dot(away) - gap, 0.0);
        }
        // Slipping round one may lead into another, and then it stops short.
        for &(away, gap) in &ahead[..blockers] {
            if -way.dot(away) > gap + 1e-6 * radius {
                way = way * (gap / -way.dot(away));
            }
        }
        way + if push.length_squared() > radius * radius { push * (radius / push.length()) } else { push }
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
