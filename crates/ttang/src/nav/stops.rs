use super::lattice::Lattice;
use crate::grid::Grid;

/// Where a straight scan across one chunk must stop: at a wall, at a link, or where a wall beside it has just ended.
#[derive(Debug)]
pub(super) struct Stops {
    /// A word for each row or column, for scans east, south, west and north.
    pub straight: [[u64; 64]; 4],
    /// The starts of links, by rows.
    pub links: [u64; 64],
}

impl Stops {
    pub fn find(lattice: &mut Lattice, grid: &Grid, (column, row): (i32, i32)) -> Self {
        let mut stops = Self { straight: [[0; 64]; 4], links: [0; 64] };
        for axis in 0..2 {
            // The chunk's lines with one more on each side, and the same for the chunks before and after it.
            let mut lines = [[0; 66]; 3];
            for (along, lines) in (-1..).zip(&mut lines) {
                for (across, to, from) in [(-1, 0, 63..64), (0, 1, 0..64), (1, 65, 0..1)] {
                    let chunk = if axis == 0 { (column + along, row + across) } else { (column + across, row + along) };
                    lines[to..to + from.len()].copy_from_slice(&lattice.free(grid, chunk)[axis][from]);
                }
            }
            let ([before, own, after], links) = (&lines, lattice.linked(grid, (column, row)).1);
            let rising = |line: usize| own[line] & !(own[line] << 1 | before[line] >> 63);
            let falling = |line: usize| own[line] & !(own[line] >> 1 | after[line] << 63);
            for line in 0..64 {
                let always = !own[line + 1] | links.starts(axis, line);
                stops.links[line] = links.starts(0, line);
                stops.straight[axis][line] = always | rising(line) | rising(line + 2);
                stops.straight[axis + 2][line] = always | falling(line) | falling(line + 2);
            }
        }
        stops
    }
}
