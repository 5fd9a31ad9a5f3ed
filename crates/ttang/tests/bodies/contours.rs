use std::collections::HashSet;

use ttang::geometry::Vec2;
use ttang::terrain::Terrain;

use crate::scenes::{Dice, drawn, random, real, twice_area};

/// Every edge between solid and empty is used once, with the ground on its right, and each point is a turn.
fn check(ground: &Terrain) -> Vec<f64> {
    let (mask, contours, mut used) = (ground.mask(), ground.contours(), HashSet::new());
    for points in contours.iter() {
        let mut heading = None;
        for (index, &[mut x, mut y]) in points.iter().enumerate() {
            let [to_x, to_y] = points[(index + 1) % points.len()];
            let (dx, dy) = ((to_x - x).signum(), (to_y - y).signum());
            let cell =
                |x: i32, y: i32, side: i32| mask.get((2 * x + dx - side * dy) >> 1, (2 * y + dy + side * dx) >> 1);
            assert!(dx.abs() + dy.abs() == 1 && heading.replace(dx.abs()) != Some(dx.abs()));
            while (x, y) != (to_x, to_y) {
                assert!(cell(x, y, 1) && !cell(x, y, -1) && used.insert((x, y, dx, dy)));
                (x, y) = (x + dx, y + dy);
            }
        }
    }
    let edges =
        |(x, y)| usize::from(mask.get(x, y) != mask.get(x - 1, y)) + usize::from(mask.get(x, y) != mask.get(x, y - 1));
    assert_eq!(used.len(), mask.bounds().grown(1).positions().map(edges).sum::<usize>());
    let area = |points: &[[i32; 2]]| {
        twice_area(&points.iter().map(|&[x, y]| Vec2::new(x.into(), y.into())).collect::<Vec<_>>())
    };
    let areas: Vec<_> = contours.iter().map(|points| area(points) / 2.0).collect();
    assert_eq!(areas.iter().sum::<f64>(), f64::from(mask.count()));
    areas
}

#[test]
fn cells_that_touch_at_corners_share_one_loop() {
    assert_eq!(check(&drawn("#. .#")), [2.0]);
    assert_eq!(check(&drawn(".# #.")), [2.0]);
    assert_eq!(check(&drawn(".#. #.# .#.")), [5.0, -1.0]);
    assert_eq!(check(&drawn("#### #.## ##.# ####")), [16.0, -1.0, -1.0]);
}

#[test]
fn a_buried_crater_winds_the_other_way() {
    assert_eq!(check(&drawn("##### #...# #.#.# #...# #####")), [25.0, -9.0, 1.0]);
    assert!(check(&drawn("...")).is_empty());
}

#[test]
fn contours_are_exact_and_whole_on_any_ground() {
    let mut dice = Dice::new(14);
    for ground in (0..120).map(|_| random(&mut dice)).chain(real("hedgewars/Castle/map.png")) {
        check(&ground);
    }
}

#[test]
fn a_limit_on_the_points_is_kept() {
    assert!(drawn("#.#").contours_up_to(8).is_some() && drawn("#.#").contours_up_to(7).is_none());
}
