use super::numbering::Numbering;
use super::scan::{ANY_WAY, Found, Scan};
use crate::geometry::CellRect;
use crate::nav::clearance::{Lattice, Node, SIDE};
use crate::nav::space::Space;

const NEVER: u32 = u32::MAX;

/// The jump graph: the results of scans, kept so that each is made once. It is JPS+ computed on demand.
///
/// An edit erases nothing here. A result remembers the area that its scan passed over, and is checked against the
/// lattice's stamps when it is next used. So a search gives the same route whatever was asked before it.
#[derive(Debug, Default)]
pub(crate) struct JumpCache {
    /// Each node's place in `ways`.
    numbers: Numbering,
    /// A node's arrival for each way of reaching it.
    ways: Vec<[u32; 5]>,
    pub arrivals: Vec<Arrival>,
    pub jumps: Vec<Jump>,
    found: Found,
}

/// A node together with the direction that it was reached in, which decides its successors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub node: Node,
    /// The same for all arrivals at the node.
    pub number: u32,
    /// The lattice's epoch when the rest was last known to be right.
    epoch: u32,
    first: u32,
    count: u16,
    way: u8,
    /// The first and last column and row that the scan passed over.
    area: [u16; 4],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jump {
    pub arrival: u32,
    pub number: u32,
    pub cost: i64,
}

impl Arrival {
    #[inline]
    pub fn jumps(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// Whether its scan may have passed over a lattice point.
    #[inline(always)]
    pub fn covers(&self, x: i32, y: i32) -> bool {
        let ([x0, y0, x1, y1], x, y) = (self.area, x as u16, y as u16);
        (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)
    }
}

impl JumpCache {
    pub fn node_count(&self) -> usize {
        self.ways.len()
    }

    pub fn bytes(&self) -> usize {
        self.numbers.bytes()
            + self.ways.len() * 20
            + self.arrivals.len() * size_of::<Arrival>()
            + self.jumps.len() * size_of::<Jump>()
    }

    /// The jump that ends at a node, reaching it this way.
    pub fn jump_to(&mut self, lattice: &Lattice, node: Node, way: u8) -> Jump {
        let number = self.numbers.number(lattice, node);
        if number as usize == self.ways.len() {
            self.ways.push([NEVER; 5]);
        }
        let arrival = &mut self.ways[number as usize][usize::from(way)];
        if *arrival == NEVER {
            *arrival = self.arrivals.len() as u32;
            self.arrivals.push(Arrival { node, number, epoch: NEVER, first: 0, count: 0, way, area: [0; 4] });
        }
        Jump { arrival: *arrival, number, cost: 0 }
    }

    /// An arrival, with its jumps up to date.
    #[inline(always)]
    pub fn current(&mut self, lattice: &mut Lattice, space: &Space, arrival: usize) -> Arrival {
        if self.arrivals[arrival].epoch != lattice.epoch {
            self.refresh(lattice, space, arrival);
        }
        self.arrivals[arrival]
    }

    #[inline(never)]
    fn refresh(&mut self, lattice: &mut Lattice, space: &Space, index: usize) {
        let mut arrival = self.arrivals[index];
        let [x0, y0, x1, y1] = arrival.area.map(i32::from);
        let read = CellRect::new(x0, y0, x1 + 1, y1 + 1).grown(1).blocks(SIDE, SIDE);
        if arrival.epoch == NEVER || !lattice.unchanged(read, arrival.epoch) {
            self.scan(lattice, space, &mut arrival);
        }
        self.arrivals[index] = Arrival { epoch: lattice.epoch, ..arrival };
    }

    fn scan(&mut self, lattice: &mut Lattice, space: &Space, arrival: &mut Arrival) {
        lattice.linked(space, arrival.node.chunk());
        let (node, (x, y)) = (arrival.node, arrival.node.xy());
        let mut scan = Scan { lattice, space, found: &mut self.found, area: CellRect::sized(x, y, 1, 1) };
        scan.found.clear();
        if !node.is_pocket() {
            scan.around(x, y, arrival.way);
        }
        let area = scan.area;
        arrival.area = [area.x0 as u16, area.y0 as u16, area.x1 as u16 - 1, area.y1 as u16 - 1];

        let (end, costs) = (self.jumps.len(), lattice.costs);
        for nth in 0..self.found.len() {
            let (to_x, to_y, way) = self.found[nth];
            let jump = self.jump_to(lattice, Node::at(to_x, to_y), way);
            self.jumps.push(Jump { cost: costs.octile(to_x - x, to_y - y), ..jump });
        }
        for link in lattice.links(node.chunk()).leaving(node).map(|(_, link)| link) {
            let jump = self.jump_to(lattice, link.to, ANY_WAY);
            // A link costs at least the octile distance, which keeps the heuristic consistent.
            let least = costs.octile(link.to.xy().0 - x, link.to.xy().1 - y) + 1;
            self.jumps.push(Jump { cost: costs.of(link.length).max(least), ..jump });
        }
        let count = self.jumps.len() - end;
        if count <= usize::from(arrival.count) {
            self.jumps.copy_within(end.., arrival.first as usize);
            self.jumps.truncate(end);
        } else {
            arrival.first = end as u32;
        }
        arrival.count = count as u16;
    }
}
