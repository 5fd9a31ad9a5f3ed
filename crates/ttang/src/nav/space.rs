//! The planner's view of a ground. It finds out once a query which kind of ground that is, so that a grid's kernels are
//! called directly and nothing else in `nav` is generic.

use super::error::NavError;
use crate::body::move_fenced;
use crate::geometry::scalar::limit;
use crate::geometry::{CellRect, Cursor, Dirty, Rect, Vec2};
use crate::grid::Grid;
use crate::query::{Body, Edges, Ground, Hit, Ledges, check_move};
use crate::terrain::Terrain;

/// The ground that paths cross. A body's centre stays within its bounds, also where an edge is open.
#[derive(Clone, Copy)]
pub(super) struct Space<'a> {
    pub ground: &'a dyn Ground,
    /// The same ground, if it is a grid whose cells are all that is in the way.
    pub grid: Option<&'a Grid>,
    /// Its one-way edges, if it has any. They are walls here.
    pub ledges: Option<Ledges<'a>>,
}

/// One reader's place among a ground's edits. Unlike a plain cursor, it notices a change of edges or bounds.
#[derive(Clone, Debug, Default)]
pub(super) struct Bookmark {
    cursor: Cursor,
    border: Option<(Edges, Rect, bool)>,
}

/// Calls a method of [`Ground`], without the virtual call where the ground is a grid.
macro_rules! dispatch {
    ($space:ident.$method:ident($($argument:expr),*)) => {
        match $space.grid {
            Some(grid) => Ground::$method(grid, $($argument),*),
            None => $space.ground.$method($($argument),*),
        }
    };
}

impl<'a> Space<'a> {
    #[inline]
    pub fn new(ground: &'a dyn Ground) -> Self {
        let ledges = ground.has_one_way().then_some(Ledges(ground));
        Self { ground, grid: ground.as_any().filter(|_| ledges.is_none()).and_then(|any| any.downcast_ref()), ledges }
    }

    /// A grid's walls, without its one-way edges.
    #[inline]
    pub fn of_cells(grid: &'a Grid) -> Self {
        Self { ground: grid, grid: Some(grid), ledges: None }
    }

    pub fn terrain(&self) -> Option<&'a Terrain> {
        self.ground.as_any()?.downcast_ref()
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        dispatch!(self.bounds())
    }

    #[inline]
    pub fn edges(&self) -> Edges {
        dispatch!(self.edges())
    }

    #[inline]
    pub fn cell_size(&self) -> Vec2 {
        dispatch!(self.cell_size())
    }

    #[inline]
    pub fn tolerance(&self) -> f64 {
        dispatch!(self.tolerance())
    }

    #[inline]
    pub fn fits(&self, center: Vec2, body: Body) -> bool {
        self.ledges.map_or_else(|| dispatch!(self.fits(center, body)), |ledges| ledges.fits(center, body))
    }

    #[inline]
    pub fn can_sweep(&self, from: Vec2, to: Vec2, body: Body) -> bool {
        match self.ledges {
            Some(ledges) => ledges.first_hit(from, to, body).is_none(),
            None => dispatch!(self.can_sweep(from, to, body)),
        }
    }

    pub fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        self.ledges.map_or_else(|| self.ground.first_hit(from, to, body), |ledges| ledges.first_hit(from, to, body))
    }

    #[inline]
    pub fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        match self.ledges {
            Some(ledges) => ledges.nearest_place(point, body, within),
            None => dispatch!(self.nearest_place(point, body, within)),
        }
    }

    /// The nearest place within the bounds where a body fits. It gives none if the nearest of all is beyond an open edge,
    /// unless the body fits on that edge.
    pub fn nearest_inside(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        let nearest = self.nearest_place(point, body, within)?;
        if self.holds(nearest) {
            return Some(nearest);
        }
        Some(clamped(point, self.bounds())).filter(|&edge| edge.distance(point) <= within && self.fits(edge, body))
    }

    /// Whether a path may end at a point where the body fits.
    #[inline]
    pub fn holds(&self, point: Vec2) -> bool {
        self.edges() == Edges::SOLID || self.bounds().contains(point)
    }

    /// Where the mover leaves a circle.
    pub fn slid(&self, from: Vec2, delta: Vec2, radius: f64) -> Result<Vec2, NavError> {
        if self.ledges.is_some() {
            check_move(from, delta, Body::Circle(radius))?;
            return Ok(move_fenced(self.ground, from, delta, Body::Circle(radius)).position);
        }
        Ok(dispatch!(self.move_body(from, delta, Body::Circle(radius)))?.position)
    }

    /// [`Space::slid`] for many, in place.
    pub fn slide_all(&self, positions: &mut [Vec2], ways: &[Vec2], radius: f64) -> Result<(), NavError> {
        if let Some(grid) = self.grid {
            return Ok(grid.move_bodies(positions, ways, |_| Body::Circle(radius), &mut [])?);
        }
        for (position, &way) in positions.iter_mut().zip(ways) {
            *position = self.slid(*position, way, radius)?;
        }
        Ok(())
    }

    /// Whether the reader has seen every change.
    #[inline]
    pub fn is_current(&self, bookmark: &Bookmark) -> bool {
        dispatch!(self.change_log()).is_current(&bookmark.cursor) && self.has_same_border(bookmark)
    }

    /// Whether the edges and bounds are those that the reader last saw.
    #[inline]
    pub fn has_same_border(&self, bookmark: &Bookmark) -> bool {
        bookmark.border == Some((self.edges(), self.bounds(), self.ledges.is_some()))
    }

    /// The cells edited since the reader last looked, or `None` if it can trust nothing that it knows.
    pub fn edits(&self, bookmark: &mut Bookmark) -> Option<impl Iterator<Item = CellRect> + use<'a>> {
        let border = Some((self.edges(), self.bounds(), self.ledges.is_some()));
        let is_same = std::mem::replace(&mut bookmark.border, border) == border;
        match self.ground.change_log().since(&mut bookmark.cursor) {
            Dirty::Regions(regions) if is_same => Some(regions),
            _ => None,
        }
    }
}

/// The point of a rectangle that is nearest to another.
pub(super) fn clamped(point: Vec2, area: Rect) -> Vec2 {
    Vec2::new(limit(point.x, area.x, area.max().x), limit(point.y, area.y, area.max().y))
}
