use super::Grid;
use crate::geometry::{CellRect, Vec2};

/// One cell's stretch of the boundary between wall and open ground. On screen, the wall is on its right hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallEdge {
    /// Where it starts, in world units.
    pub from: Vec2,
    /// Where it ends.
    pub to: Vec2,
}

impl WallEdge {
    /// The point of the edge that is nearest to another.
    #[inline]
    pub fn closest_point(&self, point: Vec2) -> Vec2 {
        let way = self.to - self.from;
        self.from + way * (way.dot(point - self.from) / way.length_squared()).clamp(0.0, 1.0)
    }
}

impl Grid {
    /// Visits the edges of the walls in a region. The grid's border belongs to the cells just outside it, so all
    /// edges are in `grid.region().grown(1)`.
    pub fn each_edge(&self, region: CellRect, mut visit: impl FnMut(WallEdge)) {
        // Clockwise: the corners that a side joins, the way to the neighbour, and that neighbour's facing side.
        const SIDES: [(u32, u32, i32, i32, u8); 4] =
            [(0, 1, 0, -1, 0b1100), (1, 3, 1, 0, 0b0101), (3, 2, 0, 1, 0b0011), (2, 0, -1, 0, 0b1010)];
        let region = region.intersection(self.region().grown(1));
        if region.is_empty() {
            return;
        }
        self.each_wall_in(((region.x0, region.x1 - 1), (region.y0, region.y1 - 1)), |column, row| {
            let wall = self.wall(column, row);
            for (index, (from, to, x, y, facing)) in SIDES.into_iter().enumerate() {
                let end = if !wall.has_corner(from) {
                    continue;
                } else if !wall.has_corner(to) {
                    SIDES[(index + 1) % 4].1
                } else if self.get(column + x, row + y).wall_corners() & facing != facing {
                    to
                } else {
                    continue;
                };
                visit(WallEdge { from: wall.corner(from), to: wall.corner(end) });
            }
            true
        });
    }
}
