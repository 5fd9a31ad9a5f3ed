//! A grid's open ground as a navigation mesh for `polyanya`.

use polyanya::geo::{LineString, Polygon};
use polyanya::{Mesh, Triangulation};
use ttang::terrain::Terrain;

/// The mesh of the `open` cells, which are one region, less a margin that keeps walls that touch at a corner shut. Its
/// polygons are merged and it is baked, as the crate advises.
pub fn navmesh(columns: i32, rows: i32, open: &dyn Fn(i32, i32) -> bool, margin: f32) -> Mesh {
    let cells = (-1..=rows).flat_map(|y| (-1..=columns).map(move |x| u8::from(!open(x, y)))).collect::<Vec<_>>();
    let contours =
        Terrain::from_mask(columns as u32 + 2, rows as u32 + 2, &cells).expect("the size is allowed").contours();
    let mut loops = Vec::new();
    for points in contours.iter() {
        let corner = |nth: usize| points[nth % points.len()].map(|place| place as f32 - 1.0);
        // The normal of a side that points into open ground.
        let normal = |nth: usize| {
            let ([x, y], [to_x, to_y]) = (corner(nth), corner(nth + 1));
            let [dx, dy] = [to_x - x, to_y - y].map(|way| way.clamp(-1.0, 1.0));
            let is_right = open((x + (dx - dy) / 2.0).floor() as i32, (y + (dy + dx) / 2.0).floor() as i32);
            if is_right { [-dy, dx] } else { [dy, -dx] }
        };
        let moved = |nth: usize| {
            [0, 1].map(|axis| corner(nth + 1)[axis] + margin * (normal(nth)[axis] + normal(nth + 1)[axis]))
        };
        // One loop goes round the padding.
        if corner(0)[0] >= 0.0 && corner(0)[0] <= columns as f32 {
            loops.push((0..points.len()).map(moved).collect::<Vec<_>>());
        }
    }
    let left = |ring: &Vec<[f32; 2]>| ring.iter().map(|point| point[0]).fold(f32::MAX, f32::min);
    loops.sort_by(|a, b| left(a).total_cmp(&left(b)));
    let mut rings = loops.into_iter().map(LineString::from);
    let outer = rings.next().expect("some ground is open");
    let mut mesh = Triangulation::from_geo_polygon(Polygon::new(outer, rings.collect())).as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}
