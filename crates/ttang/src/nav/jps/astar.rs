//! A* over jump points, with the octile distance as its heuristic and a bucket queue as its open list.
//!
//! Scans do not know the goal, so that their results can be shared. Instead, each expanded node whose scan passed over
//! the goal's place is tested for a direct route to it. A bucket holds a range of keys in no order, so a node may be
//! reopened, and the search ends only when the lowest bucket is no cheaper than the best whole route.

use super::cache::JumpCache;
use super::scan::{ANY_WAY, is_direct};
use crate::geometry::bits::ones;
use crate::nav::bucket_queue::BucketQueue;
use crate::nav::clearance::{COST_BITS, Lattice, Node};
use crate::nav::components::OutOfWork;
use crate::nav::space::Space;

const NONE: u32 = u32::MAX;
/// A bucket of the queue is half a step wide.
const BUCKET_BITS: u32 = COST_BITS - 1;

/// One search, which can be paused.
#[derive(Debug, Default)]
pub(crate) struct AStar {
    queue: BucketQueue,
    /// By node number.
    visits: Vec<Visit>,
    /// The cost given to the start. It falls with each search by more than any route costs, so the costs that earlier
    /// searches left in `visits` are higher than any new one, and need no clearing.
    base: i64,
    goal: Node,
    /// The cheapest whole route so far, and its last arrival before the goal.
    best: (i64, u32),
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    cost: i64,
    /// The arrival before this one.
    parent: u32,
    /// The arrival that is queued and worth following.
    open: u32,
}

impl AStar {
    pub fn begin(&mut self, lattice: &Lattice, jumps: &mut JumpCache, start: Node, goal: Node) {
        // No route has more steps than the lattice has nodes, and none of them costs 2.
        let dearest = (lattice.chunk_count() as i64) << (13 + COST_BITS);
        self.base -= dearest;
        if self.base <= 0 {
            self.visits.clear();
            self.base = i64::MAX / 2;
        }
        (self.goal, self.best) = (goal, (i64::MAX, NONE));
        let first = jumps.jump_to(lattice, start, ANY_WAY);
        self.make_room(jumps);
        self.visits[first.number as usize] = Visit { cost: self.base, parent: NONE, open: first.arrival };
        // Buckets must fall in the same places whatever the base is, so keys leave it out.
        let estimate = lattice.costs.octile(goal.xy().0 - start.xy().0, goal.xy().1 - start.xy().1);
        self.queue.reset(BUCKET_BITS, estimate);
        self.queue.push(estimate, u64::from(first.number) << 32 | u64::from(first.arrival));
    }

    /// The nodes where the shortest route turns, from start to goal.
    pub fn advance(
        &mut self,
        lattice: &mut Lattice,
        space: &Space,
        jumps: &mut JumpCache,
        limit: u64,
    ) -> Result<Option<Vec<Node>>, OutOfWork> {
        let (costs, base, (goal_x, goal_y)) = (lattice.costs, self.base, self.goal.xy());
        while let Some(item) = self.queue.pop() {
            if self.queue.floor() >= self.best.0 {
                break;
            }
            let (index, visit) = (item as u32, &mut self.visits[(item >> 32) as usize]);
            if visit.open != index {
                continue;
            }
            visit.open = NONE;
            let cost = visit.cost;
            let arrival = jumps.current(lattice, space, index as usize);
            self.make_room(jumps);
            let (x, y) = arrival.node.xy();
            if arrival.covers(goal_x, goal_y) {
                let total = cost - base + costs.octile(goal_x - x, goal_y - y);
                if total < self.best.0 && is_direct(lattice, space, arrival.node, self.goal) {
                    self.best = (total, index);
                }
            }
            // A branch on whether a jump improves its node is often mispredicted, so those are gathered in a mask first.
            for some in jumps.jumps[arrival.jumps()].chunks(32) {
                let mut better = 0;
                for (nth, jump) in some.iter().enumerate() {
                    better |= u64::from(cost + jump.cost < self.visits[jump.number as usize].cost) << nth;
                }
                for jump in ones(better).map(|nth| &some[nth as usize]) {
                    let (cost, visit) = (cost + jump.cost, &mut self.visits[jump.number as usize]);
                    // A link and a scan may end at one node.
                    if cost >= visit.cost {
                        continue;
                    }
                    *visit = Visit { cost, parent: index, open: jump.arrival };
                    let (x, y) = jumps.arrivals[jump.arrival as usize].node.xy();
                    let estimate = cost - base + costs.octile(goal_x - x, goal_y - y);
                    self.queue.push(estimate, u64::from(jump.number) << 32 | u64::from(jump.arrival));
                }
            }
            lattice.work += 1;
            if lattice.work > limit {
                return Err(OutOfWork);
            }
        }
        Ok((self.best.1 != NONE).then(|| self.route(jumps)))
    }

    fn route(&self, jumps: &JumpCache) -> Vec<Node> {
        let (mut route, mut index) = (vec![self.goal], self.best.1);
        while let Some(arrival) = jumps.arrivals.get(index as usize) {
            if route.last() != Some(&arrival.node) {
                route.push(arrival.node);
            }
            index = self.visits[arrival.number as usize].parent;
        }
        route.reverse();
        route
    }

    #[inline(always)]
    fn make_room(&mut self, jumps: &JumpCache) {
        if self.visits.len() < jumps.node_count() {
            self.visits.resize(jumps.node_count() + 256, Visit { cost: i64::MAX, parent: NONE, open: NONE });
        }
    }
}
