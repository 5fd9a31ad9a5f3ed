use crate::geometry::Vec2;

/// A way that a round body can walk in straight legs.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Path {
    /// The start, each turn, and the end.
    pub points: Vec<Vec2>,
    /// Whether it ends at the goal. If not, it ends at the nearest point that the body can reach.
    pub reached: bool,
    /// The body overlaps a wall at the start, so the start is the only point.
    pub start_blocked: bool,
    /// Its length in each cell, times that cell's cost.
    pub cost: f64,
}

impl Path {
    /// The length in world units.
    pub fn length(&self) -> f64 {
        length_of(&self.points)
    }
}

/// A cheapest way from cell to cell.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CellPath {
    /// The column and row of the first cell, each turn, and the last cell.
    pub turns: Vec<(i32, i32)>,
    /// From centre to centre, in world units unless the rules say steps.
    pub length: f64,
    /// The length of each step, times the mean of its two cells' costs.
    pub cost: f64,
    /// Whether `turns` lists every cell, as on a staggered or hexagonal map, where a straight way zigzags among the columns
    /// and rows.
    pub zigzags: bool,
}

impl CellPath {
    /// The number of cells on the way, with both ends.
    pub fn cell_count(&self) -> usize {
        if self.zigzags {
            return self.turns.len();
        }
        let steps = |leg: &[(i32, i32)]| leg[0].0.abs_diff(leg[1].0).max(leg[0].1.abs_diff(leg[1].1)) as usize;
        self.turns.len().min(1) + self.turns.windows(2).map(steps).sum::<usize>()
    }

    /// The column and row of every cell on the way.
    pub fn cells(&self) -> impl Iterator<Item = (i32, i32)> {
        let (mut turns, mut next) = (self.turns.iter().peekable(), self.turns.first().copied());
        std::iter::from_fn(move || {
            let (x, y) = next?;
            turns.next_if_eq(&&(x, y));
            let toward = |turn: (i32, i32)| (x + (turn.0 - x).signum(), y + (turn.1 - y).signum());
            next = turns.peek().map(|&&turn| if self.zigzags { turn } else { toward(turn) });
            Some((x, y))
        })
    }
}

pub(super) fn length_of(points: &[Vec2]) -> f64 {
    points.windows(2).fold(0.0, |length, leg| length + leg[0].distance(leg[1]))
}
