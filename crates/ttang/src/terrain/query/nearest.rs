//! A terrain's side of the search for the nearest place where a body fits.

use super::course::{Area, length};
use super::solids::SLOP;
use crate::body::BodySize;
use crate::geometry::{CellRect, Vec2};
use crate::query::Body;
use crate::query::nearest::{self, Room};
use crate::query::placement::{Curve, Obstacles, Placement};
use crate::terrain::Terrain;

/// A terrain's solid cells, as one body meets them. No body is a point.
#[derive(Clone, Copy)]
struct Walls<'a> {
    terrain: &'a Terrain,
    body: Option<Body>,
}

impl Terrain {
    pub(super) fn nearest_fit(&self, point: Vec2, body: Option<Body>, within: f64) -> Option<Vec2> {
        // Whole rows of cells give a box's answer far sooner.
        if let Some(Body::Box(Vec2 { x: width, y: height })) = body
            && let size = (BodySize { width, height })
            && size.check().is_ok()
        {
            let down = Vec2::new(0.0, height / 2.0);
            return self.solids().nearest_free(point + down, size, within + SLOP, &|_| true).map(|feet| feet - down);
        }
        let mut room = Placement::new(Walls { terrain: self, body });
        nearest::search(self, &mut room, point, body.unwrap_or(Body::POINT), within)
    }
}

impl Room for Placement<Walls<'_>> {
    /// Whether the block is all solid, or the part of the body that every place in it shares does not fit.
    fn rules_out(&self, block: CellRect, min: Vec2, max: Vec2) -> bool {
        let Walls { terrain, body } = self.obstacles;
        match body.and_then(|body| body.core((max - min) * 0.5 + Vec2::new(1e-4, 1e-4))) {
            Some(core) => !terrain.fits((min + max) * 0.5, core),
            None => terrain.solids().all(block),
        }
    }

    fn nearest_in(&mut self, _: (i32, i32), [min, max]: [Vec2; 2], target: Vec2, distance: f64) -> Option<Vec2> {
        match self.obstacles.body {
            Some(_) => self.nearest([min, max], target, distance),
            None => Some(Area { min, max }.nearest(target)),
        }
    }
}

impl Walls<'_> {
    /// The body as a box, by its half size, grown by a radius.
    fn rounded(&self) -> (Vec2, f64) {
        match self.body.unwrap_or(Body::POINT) {
            Body::Circle(radius) => (Vec2::ZERO, radius),
            Body::Box(size) => (size * 0.5, 0.0),
        }
    }
}

impl Obstacles for Walls<'_> {
    type Wall = Area;

    fn tolerance(&self) -> f64 {
        SLOP
    }

    fn wall_at(&self, center: Vec2) -> Option<Area> {
        let (x, y) = self.terrain.cell_in_body(center, self.body?)?;
        let cell = Area::from(CellRect::sized(x, y, 1, 1));
        Some(self.terrain.solids().outside().find(|side| side.holds(cell.min)).unwrap_or(cell))
    }

    fn depth(&self, wall: &Area, center: Vec2) -> f64 {
        let (half, radius) = self.rounded();
        let (before, after) = (center + half - wall.min, wall.max - (center - half));
        let depth = if radius > 0.0 {
            radius - length(wall.nearest(center) - center)
        } else {
            before.x.min(before.y).min(after.x).min(after.y)
        };
        depth / SLOP
    }

    fn each_curve(&self, &Area { min, max }: &Area, add: &mut dyn FnMut(Curve)) {
        let (half, radius) = self.rounded();
        let reach = half + Vec2::new(radius, radius);
        Curve::sides(min - reach, max + reach).into_iter().for_each(&mut *add);
        if radius > 0.0 {
            for center in [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)] {
                add(Curve::Circle { center, radius });
            }
        }
    }
}
