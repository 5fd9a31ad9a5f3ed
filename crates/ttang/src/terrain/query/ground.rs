//! A terrain as a [`Ground`].

use super::solids::{POINT, SLOP};
use crate::body::move_and_slide;
use crate::geometry::{CellRect, Cells, ChangeLog, Rect, Vec2};
use crate::query::{self, Barrier, Bitmap, Body, Edges, Ground, Hit, Movement};
use crate::terrain::Terrain;

query::inherent_queries!(Terrain);

/// A ray's normal is that of the ground within 3 cells, so a slope gives a slanted one.
///
/// ```
/// # use ttang::terrain::Terrain;
/// let terrain = Terrain::from_mask(4, 1, &[0, 0, 1, 0])?;
/// let hit = terrain.raycast((0.5, 0.5), (1e300, 0.5))?.expect("a wall is in the way");
/// assert_eq!((hit.position.x, hit.column, hit.row), (2.0, 2, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Ground for Terrain {
    fn as_any(&self) -> Option<&dyn std::any::Any> {
        Some(self)
    }

    fn bounds(&self) -> Rect {
        self.area_of(self.mask().bounds())
    }

    #[inline]
    fn edges(&self) -> Edges {
        self.edges()
    }

    fn cell_size(&self) -> Vec2 {
        Vec2::new(1.0, 1.0)
    }

    fn tolerance(&self) -> f64 {
        SLOP
    }

    fn change_log(&self) -> &ChangeLog<Cells> {
        self.changes()
    }

    fn area_of(&self, cells: CellRect) -> Rect {
        Rect::new(cells.x0.into(), cells.y0.into(), cells.width().into(), cells.height().into())
    }

    #[inline]
    fn fits(&self, center: Vec2, body: Body) -> bool {
        match sized(body) {
            Some(Body::Circle(radius)) => self.cell_in_circle(center, radius).is_none(),
            Some(Body::Box(size)) => !self.solids().overlaps(Rect::around(center, size)),
            None => self.solids().is_open(center),
        }
    }

    #[inline]
    fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        match sized(body) {
            Some(body) => self.cast_body(from, to, body),
            None => self.trace(from, to),
        }
    }

    fn first_airborne_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        let hits = self.airborne().iter().filter_map(|piece| piece.first_hit(from, to, body));
        hits.min_by(|one, other| one.distance.total_cmp(&other.distance))
    }

    fn overtaking_hit(&self, center: Vec2, speed: f64, body: Body, seconds: f64) -> Option<(Hit, f64)> {
        self.airborne().iter().find_map(|piece| Some((piece.overtakes(center, speed, body, seconds)?, piece.speed())))
    }

    fn each_face(&self, area: Rect, _: Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        let (solids, map) = (self.solids(), self.mask().bounds());
        let cells = solids.cells_under(area).grown(1).intersection(CellRect::new(0, 0, map.x1 + 1, map.y1 + 1));
        solids.each_edge(cells, visit);
    }

    #[inline]
    fn bitmap(&self) -> Option<&dyn Bitmap> {
        Some(self)
    }

    fn slide(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) {
        *movement = move_and_slide(self, from, delta, body);
    }

    fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        if self.fits(point, body) {
            return Some(point);
        }
        (point.is_finite() && body.checked().is_ok()).then(|| self.nearest_fit(point, sized(body), within))?
    }
}

/// The body, unless it is so small that it moves as a point. A box with no thickness gets enough to overlap.
#[inline]
fn sized(body: Body) -> Option<Body> {
    match body {
        Body::Circle(radius) => (radius >= POINT).then_some(body),
        Body::Box(Vec2 { x, y }) => {
            (x >= POINT || y >= POINT).then(|| Body::Box(Vec2::new(x.max(POINT), y.max(POINT))))
        }
    }
}
