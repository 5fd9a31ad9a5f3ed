//! What bodies ask of a terrain besides its sweeps. A move along an axis only has to look at the rows or columns that
//! the box comes into, which is several times quicker than a sweep.

use crate::body::BodySize;
use crate::geometry::{CellRect, Rect, Vec2};
use crate::query::{Bitmap, Body, Edges, Ground};
use crate::terrain::Terrain;

impl Bitmap for Terrain {
    fn is_solid(&self, column: i32, row: i32) -> bool {
        self.is_solid(column, row)
    }

    fn wall_across(&self, rect: Rect, dx: f64) -> Option<f64> {
        let solids = self.solids();
        let (now, then) = (solids.cells_under(rect), solids.cells_under(Rect { x: rect.x + dx, ..rect }));
        let blocked = |&x: &i32| solids.any(CellRect::new(x, now.y0, x + 1, now.y1));
        let side = if dx > 0.0 { (now.x1..then.x1).find(blocked)? } else { (then.x0..now.x0).rfind(blocked)? + 1 };
        Some(side.into())
    }

    fn wall_down(&self, rect: Rect, dy: f64) -> Option<f64> {
        let solids = self.solids();
        let (now, then) = (solids.cells_under(rect), solids.cells_under(Rect { y: rect.y + dy, ..rect }));
        let blocked = |&y: &i32| solids.any(CellRect::new(now.x0, y, now.x1, y + 1));
        let side = if dy > 0.0 { (now.y1..then.y1).find(blocked)? } else { (then.y0..now.y0).rfind(blocked)? + 1 };
        Some(side.into())
    }

    fn has_liquid(&self, rect: Rect) -> bool {
        let (min, max) = (rect.min(), rect.max());
        let cells = CellRect::new(min.x as i32, min.y as i32, (max.x + 1.0) as i32, (max.y + 1.0) as i32);
        self.layers().iter().filter(|layer| layer.is_liquid()).any(|layer| {
            let cells = cells.intersection(layer.cells.bounds());
            !cells.is_empty() && layer.cells.uniform(cells) != Some(false)
        })
    }

    fn immersion(&self, x: f64, top: f64, bottom: f64) -> f64 {
        self.flowing.as_ref().map_or(0.0, |flowing| (flowing.hooks.immersion)(self, x, top, bottom))
    }

    fn rescue(&self, feet: Vec2, size: Vec2, within: f64, walled: bool) -> Option<Vec2> {
        let (mut solids, standing) = (self.solids(), BodySize { width: size.x, height: size.y });
        solids.edges.left |= walled;
        solids.edges.right |= walled;
        let risen =
            self.flowing.as_ref().and_then(|flowing| (flowing.hooks.rise)(self, standing.at(feet), solids.edges));
        if let Some(y) = risen.filter(|y| feet.y - y <= within) {
            return Some(Vec2::new(feet.x, y));
        }
        let Some(rock) = self.indestructible() else { return solids.nearest_free(feet, standing, within, &|_| true) };
        let mut rock = Terrain::from(rock.clone());
        rock.set_edges(Edges { bottom: false, ..Edges::default() });
        // Where the rock itself was put over a part of the body, the rest of the body must get clear.
        let center = |feet: Vec2| feet - Vec2::new(0.0, size.y / 2.0);
        let core = [1.0, 0.5, 0.0]
            .map(|share| Body::Box(size * share))
            .into_iter()
            .find(|&core| rock.fits(center(feet), core))?;
        solids
            .nearest_free(feet, standing, within, &|place| Ground::can_sweep(&rock, center(feet), center(place), core))
    }
}
