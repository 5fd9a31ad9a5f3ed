//! What bodies ask of powders and liquids.

use crate::geometry::Rect;
use crate::terrain::{Edges, Terrain};

/// See [`Bitmap::immersion`](crate::query::Bitmap::immersion).
pub(super) fn immersion(terrain: &Terrain, x: f64, top: f64, bottom: f64) -> f64 {
    let (column, first) = (x.floor() as i32, top.floor() as i32);
    if bottom <= top {
        return u8::from(terrain.is_liquid(column, first)).into();
    }
    let rows = first.max(0)..(bottom.ceil() as i32).min(terrain.height() as i32);
    let wet = rows.filter(|&row| terrain.is_liquid(column, row));
    wet.map(|row| bottom.min((row + 1).into()) - top.max(row.into())).fold(0.0, |sum, part| sum + part) / (bottom - top)
}

/// The top of a heap that has grown into the lower half of a box, if the box fits there. The nearest free place is
/// often to the side, and a body that went there would be pushed along the floor by the heap's foot.
pub(super) fn rise(terrain: &Terrain, body: Rect, edges: Edges) -> Option<f64> {
    let (mut solids, mut rock) = (terrain.solids(), terrain.solids());
    (solids.edges, rock.mask, rock.edges) = (edges, &terrain.mask, edges);
    let raised = |steps: i32| body.max().y.ceil() - f64::from(steps);
    let at = |feet: f64| Rect { y: feet - body.height, ..body };
    let most = ((body.height / 2.0).ceil() as i32).min(terrain.height() as i32);
    if rock.overlaps(body) {
        return None;
    }
    (1..=most).map(raised).take_while(|&feet| !rock.overlaps(at(feet))).find(|&feet| !solids.overlaps(at(feet)))
}
