use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::{Bounds, Vec2, check_point};
use crate::grid::GridError;
use crate::nav::{FlowField, NavError};

/// The bodies of a mixed crowd that follow one flow field, and so have one radius and the same goals.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{Crowd, FlowField, Group, Navigator};
///
/// let grid = Grid::from_rows(&["......."; 3], GridLayout::square(32.0))?;
/// let (mut east, mut west) = (FlowField::new(6.0)?, FlowField::new(16.0)?);
/// east.set_goals(&[Vec2::new(200.0, 48.0)])?;
/// west.set_goals(&[Vec2::new(20.0, 48.0)])?;
/// let (mut rats, mut ogres) = ([Vec2::new(16.0, 48.0); 5], [Vec2::new(200.0, 48.0)]);
/// let (mut navigator, mut crowd) = (Navigator::default(), Crowd::default());
/// for _ in 0..250 {
///     let ogres = Group { mass: 10.0, ..Group::new(&mut west, &mut ogres, &[1.0]) };
///     crowd.step_groups(&mut [(&mut navigator, &grid)], &mut [Group::new(&mut east, &mut rats, &[1.5]), ogres])?;
/// }
/// assert!(rats.iter().all(|rat| rat.x > 160.0));
/// assert!(ogres[0].distance(Vec2::new(20.0, 48.0)) < 0.1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Group<'a> {
    /// What its bodies follow.
    pub field: &'a mut FlowField,
    /// Their centres, which a step changes.
    pub positions: &'a mut [Vec2],
    /// How far they may go: one for all, or one each. A body whose distance is 0 stands, and nobody pushes it.
    pub distances: &'a [f64],
    /// Lighter bodies make way for them, and never push them. Only the order of masses counts.
    pub mass: f64,
    /// The ground that they walk on, as an index into the step's grounds.
    pub ground: usize,
}

impl<'a> Group<'a> {
    /// A group of mass 1, on the first ground.
    pub fn new(field: &'a mut FlowField, positions: &'a mut [Vec2], distances: &'a [f64]) -> Self {
        Self { field, positions, distances, mass: 1.0, ground: 0 }
    }

    pub(super) fn check(&self) -> Result<(), NavError> {
        let (positions, found) = (self.positions.len(), self.distances.len());
        if found != 1 && found != positions {
            return Err(GridError::BatchLength { name: "distances", positions, found }.into());
        }
        // Only a number that is not finite gives anything but zero when multiplied by it.
        let zeros = self.positions.iter().fold(doubles(0.0), |all, &position| all | (lanes(position) * doubles(0.0)));
        if !zeros.simd_eq(doubles(0.0)).all() {
            self.positions.iter().try_for_each(|&position| check_point("a position", position).map(drop))?;
        }
        self.distances.iter().try_for_each(|&distance| Bounds::NOT_NEGATIVE.check("a distance", distance))?;
        Ok(Bounds::POSITIVE.check("a mass", self.mass)?)
    }
}
