//! Traces one region of a grid. Each edge belongs to the cell on its open side, so the grid's border has edges too.

use super::draft::{Dot, Draft, Gate};
use crate::geometry::CellRect;
use crate::geometry::compass::STEPS;
use crate::grid::Grid;

pub(super) const SIDE: i32 = 32;

/// For each pair of wedges: its cell's offset from the point, and the side of that cell that each wedge lies along.
const QUARTERS: [((i32, i32), [u8; 2]); 4] = [
    ((0, 0), [0b0011, 0b0101]),
    ((-1, 0), [0b1010, 0b0011]),
    ((-1, -1), [0b1100, 0b1010]),
    ((0, -1), [0b0101, 0b1100]),
];

/// An edge by its start and its way. The wall is on its right hand.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    point: (i32, i32),
    way: u32,
}

pub(super) fn trace(grid: &Grid, region: (i32, i32), draft: &mut Draft) {
    const POINTS: usize = SIDE as usize + 1;
    let area = CellRect::sized(SIDE * region.0, SIDE * region.1, POINTS as u32, POINTS as u32);
    let slot = |(x, y): (i32, i32)| (y - area.y0) as usize * POINTS + (x - area.x0) as usize;
    let mut walls = [0; POINTS * POINTS];
    area.positions().for_each(|point| walls[slot(point)] = wall_wedges(grid, point));
    let mut unvisited = walls.map(|walls| walls & !walls.rotate_left(1));
    let owner = |(x, y): (i32, i32), wedge: u32| {
        let (dx, dy) = QUARTERS[wedge as usize / 2 % 4].0;
        ((x + dx).div_euclid(SIDE), (y + dy).div_euclid(SIDE))
    };
    // Chains come first, so whatever is left is a loop.
    for closed in [false, true] {
        for point in area.positions() {
            if unvisited[slot(point)] == 0 {
                continue;
            }
            for way in 0..8 {
                if unvisited[slot(point)] >> way & 1 == 0 || owner(point, way + 7) != region {
                    continue;
                }
                let open_wedges = walls[slot(point)].rotate_right(way).leading_zeros();
                let entry = Gate { beyond: owner(point, way + 8 - open_wedges), lane: way as u8 };
                if !closed && entry.beyond == region {
                    continue;
                }
                let first = Edge { point, way };
                let mut edge = first;
                draft.push(Dot::new(2 * point.0, 2 * point.1), true);
                let exit = loop {
                    unvisited[slot(edge.point)] &= !(1 << edge.way);
                    let (dx, dy) = STEPS[edge.way as usize];
                    let point = (edge.point.0 + dx, edge.point.1 + dy);
                    draft.push(Dot::new(2 * point.0, 2 * point.1), false);
                    // It keeps to the same open wedges, so walls that touch at a corner stay joined.
                    let back = edge.way + 4;
                    edge = Edge { point, way: (back + walls[slot(point)].rotate_right(back).trailing_zeros()) % 8 };
                    let exit = Gate { beyond: owner(point, edge.way + 7), lane: edge.way as u8 };
                    if edge == first || exit.beyond != region {
                        break exit;
                    }
                };
                draft.finish((!closed).then_some([entry, exit]));
            }
        }
    }
}

/// Which of the eight wedges round a lattice point are wall.
fn wall_wedges(grid: &Grid, (x, y): (i32, i32)) -> u8 {
    QUARTERS.iter().rev().fold(0, |wedges, &((dx, dy), sides)| {
        let corners = grid.get(x + dx, y + dy).wall_corners();
        let [first, second] = sides.map(|side| u8::from(corners & side == side));
        wedges << 2 | second << 1 | first
    })
}
