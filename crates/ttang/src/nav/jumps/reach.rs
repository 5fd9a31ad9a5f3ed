use super::lattice::{Lattice, check_step};
use super::search::{MOST_PLACES, Meter, Outcome, Search};
use crate::body::Walker;
use crate::geometry::{NumberError, Vec2};
use crate::nav::Navigator;
use crate::query::Ground;

/// The places that a walker can get to, by the moves of a [`WalkerFollower`](super::WalkerFollower). They are found a
/// budget at a time, so that an editor can show them as they come.
///
/// ```
/// use ttang::body::{BodySize, Walker};
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{JumpReach, Navigator};
///
/// let grid = Grid::from_rows(&["....", "..#.", "..#.", "..#."], GridLayout::square(16.0))?;
/// let walker = Walker::platformer((8.0, 64.0), BodySize { width: 12.0, height: 14.0 }, 40.0, 0.6)?;
/// let mut reach = JumpReach::new(walker, 1.0 / 60.0)?;
/// assert!(reach.advance(&mut Navigator::default(), &grid, u64::MAX));
/// assert!(reach.places().all(|feet| feet.x < 32.0), "the wall is higher than its jump");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct JumpReach {
    walker: Walker,
    step: f64,
    search: Option<Search>,
    meter: Meter,
}

impl JumpReach {
    /// The most places that it, or a follower's search, looks at.
    pub const MAX_PLACES: usize = MOST_PLACES;

    /// For a walker that sets out as it is now, and is stepped by `step` seconds at a time.
    ///
    /// # Errors
    /// If a field of the walker is out of range, or the step is not from 0.001 to 0.1.
    pub fn new(walker: Walker, step: f64) -> Result<Self, NumberError> {
        walker.check()?;
        check_step(step)?;
        Ok(Self { walker, step, search: None, meter: Meter::default() })
    }

    /// Starts again from a place for the feet, as after an edit. Links that are still the same then cost little.
    pub fn restart(&mut self, feet: Vec2) {
        (self.walker.position, self.search) = (feet, None);
    }

    /// Spends about `budget` steps of simulation, and says whether all the places have been found.
    pub fn advance(&mut self, navigator: &mut Navigator, ground: &dyn Ground, budget: u64) -> bool {
        let lattice = Lattice::new(ground, &self.walker, self.step);
        let graph = navigator.jumps.select(ground, &lattice);
        if self.search.is_none() {
            self.search =
                graph.prover(ground).entry(&self.walker).map(|link| Search::new(&lattice, link.to, None, &[]));
        }
        let outcome = self.search.as_mut().map(|search| search.advance(graph, ground, &mut self.meter, budget, &[]));
        !matches!(outcome, Some(Outcome::Paused))
    }

    /// The feet at each place found so far, on the ground or on a ladder. They are about a body's width apart.
    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        self.search.iter().flat_map(Search::places).map(|place| place.feet)
    }
}
