use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::query::{Body, Edges, Ground};
use ttang::terrain::Terrain;
use ttang::vision::{Cone, Viewer, visibility_polygon};

use crate::{Dice, for_rays, grid};

fn holds(corners: &[Vec2], point: Vec2) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    sides.filter(crosses).count() % 2 == 1
}

/// Compares a viewer's polygon on `ground` with rays on `walls`, and gives how many of the points tried were seen.
fn compare(dice: &mut Dice, ground: &dyn Ground, walls: &dyn Ground, story: &str) -> u32 {
    let size = ground.bounds().max() + Vec2::new(4.0, 4.0);
    let point = |dice: &mut Dice| Vec2::new(dice.below(size.x) - 2.0, dice.below(size.y) - 2.0);
    let cone = (dice.below(2.0) < 1.0).then(|| Cone { direction: dice.below(14.0) - 7.0, angle: dice.below(7.0) });
    let viewer = Viewer { position: point(dice), range: dice.below(size.length()), cone };
    if !walls.fits(viewer.position, Body::Circle(1e-3)) {
        return 0;
    }
    let (corners, mut seen) = (visibility_polygon(ground, &viewer).unwrap(), 0);
    for target in (0..300).map(|_| point(dice)) {
        let way = target - viewer.position;
        let in_cone = cone.is_none_or(|Cone { direction, angle }| {
            let (sin, cos) = libm::sincos(direction);
            libm::acos(way.dot(Vec2::new(cos, sin)) / way.length()) < angle / 2.0
        });
        let expected = in_cone && way.length() < viewer.range && walls.can_sweep(viewer.position, target, Body::POINT);
        if (way.length() / viewer.range - 1.0).abs() > 1e-3 {
            assert_eq!(holds(&corners, target), expected, "{target:?} by {viewer:?}, {:?}\n{story}", ground.edges());
            seen += u32::from(expected);
        }
    }
    seen
}

#[test]
fn a_polygon_holds_what_rays_reach() {
    let (mut dice, mut seen) = (Dice::new(2), [0; 2]);
    for round in 0..400 {
        let (columns, rows, chance) = ([7, 40, 150][round % 3], 3 + round % 80, [0.002, 0.03, 0.2, 0.4][round % 4]);
        let [left, right, top, bottom] = [(); 4].map(|()| dice.below(2.0) < 1.0);
        let edges = Edges { left, right, top, bottom };

        let drawing = dice.rows(columns, rows, chance, "##ow7931");
        let (mut ground, mut walls) = (grid(&drawing), for_rays(&drawing));
        ground.set_edges(edges);
        walls.set_edges(edges);
        seen[0] += compare(&mut dice, &ground, &walls, &drawing.join("\n"));

        let cells: Vec<_> = drawing.concat().bytes().map(|symbol| u8::from(symbol != b'.')).collect();
        let mut terrain = Terrain::from_mask(columns as u32, rows as u32, &cells).unwrap();
        terrain.carve_circle((columns as f64 / 2.0, rows as f64 / 2.0), dice.below(30.0)).unwrap();
        terrain.set_edges(edges);
        seen[1] += compare(&mut dice, &terrain, &terrain, &drawing.join("\n"));
    }
    assert!(seen.iter().all(|&count| count > 5000), "{seen:?}");
}

#[test]
fn a_room_is_its_four_corners_even_from_its_wall() {
    let room = grid(&["#####", "#...#", "#...#", "#####"]);
    for eye in [(2.2, 1.7), (2.0, 3.0), (1.0, 1.0)] {
        let corners = visibility_polygon(&room, &Viewer::new(eye, 1e9)).unwrap();
        assert_eq!(corners.len(), 4, "{eye:?}: {corners:?}");
        for corner in [(1.0, 1.0), (4.0, 1.0), (4.0, 3.0), (1.0, 3.0)] {
            assert!(corners.iter().any(|found| found.distance(corner.into()) < 1e-6), "{eye:?}: {corners:?}");
        }
    }
}

#[test]
fn a_viewer_sees_nothing_from_a_wall_but_sees_from_water_and_out_of_grass() {
    let ground = grid(&["#.o.w..w."]);
    let sees = |x: f64, target: f64| {
        holds(&visibility_polygon(&ground, &Viewer::new((x, 0.5), 20.0)).unwrap(), Vec2::new(target, 0.4))
    };
    assert_eq!(visibility_polygon(&ground, &Viewer::new((0.5, 0.5), 20.0)), Ok(vec![]));
    assert_eq!([sees(2.5, 1.5), sees(2.5, 5.5), sees(4.5, 6.5), sees(4.5, 8.5)], [true, false, true, false]);
}

#[test]
fn a_grid_of_whole_cells_gives_the_polygon_that_its_faces_do() {
    let (mut dice, mut compared) = (Dice::new(7), 0);
    let mut below = |end: u32| dice.below(end.into()) as u32;
    let area =
        |corners: &[Vec2]| corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, &b)| a.cross(b)).sum::<f64>();
    let length =
        |corners: &[Vec2]| corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, &b)| a.distance(b)).sum::<f64>();
    for round in 0..1500 {
        let layout = GridLayout::new([1.0, 0.3, 32.0][round % 3], [1.0, 0.7, 24.0][round % 3]);
        let (mut grid, share) = (Grid::new(70, 14, Cell::Open, layout).unwrap(), 3 + below(20));
        grid.paint(grid.region(), |column, row, open| {
            if column % 69 == 0 || row % 13 == 0 || below(share) == 0 { Cell::Blocked } else { open }
        });
        // Many eyes are on the lines between cells, where rays graze corners.
        let parts = [1, 2, 4, 1000][below(4) as usize];
        let place = Vec2::new(f64::from(below(70 * parts)), f64::from(below(14 * parts))) / f64::from(parts);
        let cone = (round % 4 == 0)
            .then(|| Cone { direction: f64::from(below(70)) / 10.0, angle: f64::from(1 + below(60)) / 10.0 });
        let range = f64::from(8 + below(60)) * layout.cell_size.y;
        let viewer = Viewer { position: layout.cell_to_world(place), range, cone };
        let quick = visibility_polygon(&grid, &viewer).unwrap();
        // With an open edge in range, though behind a wall, it is found from the faces.
        grid.set_edges(Edges { top: false, ..Edges::SOLID });
        let slow = visibility_polygon(&grid, &viewer).unwrap();
        if place.y > 0.0 {
            assert!((area(&quick) - area(&slow)).abs() <= 1e-4 * area(&slow), "round {round}: {quick:?} {slow:?}");
            assert!(
                (length(&quick) - length(&slow)).abs() <= 1e-4 * length(&slow),
                "round {round}: {quick:?} {slow:?}"
            );
            compared += u32::from(!slow.is_empty());
        }
    }
    assert!(compared > 900, "{compared}");
}
