//! The promises of paths, followers, flow fields and crowds on grounds other than a walled grid.

use ttang::geometry::{CellRect, Shape, Vec2};
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::nav::{Crowd, FlowField, Follower, Navigator, Path, Search};
use ttang::query::{Body, Edges};
use ttang::terrain::{Fill, Mask, Terrain};

use crate::grounds::{ALL, Custom, Kind, SAMPLED, Scene};
use crate::oracle::Oracle;
use crate::scenes::{Dice, rounds};

pub fn cases(kinds: &[Kind], count: u64) -> impl Iterator<Item = (Kind, String, Dice)> {
    kinds.iter().flat_map(move |&kind| rounds(count).map(move |(seed, dice)| (kind, format!("{kind:?} {seed}"), dice)))
}

/// Finds a path, and checks all that holds of any.
#[track_caller]
fn checked_path(scene: &Scene, navigator: &mut Navigator, [from, to]: [Vec2; 2], radius: f64, case: &str) -> Path {
    let case = format!("{case}: {from:?} to {to:?} at {radius}");
    let path = scene.with(|ground| navigator.find_path(ground, from, to, radius)).unwrap();
    assert_eq!(scene.with(|ground| navigator.connected(ground, from, to, radius)), Ok(path.reached), "{case}");
    assert!(path.points[0] == from && (!path.reached || path.points.last() == Some(&to)), "{case}");
    scene.assert_walkable(&path, radius, &case);
    if scene.twin.bounds().contains(from) && radius > 0.0 {
        assert!(path.points.iter().all(|&point| scene.twin.bounds().contains(point)), "{case}: {path:?}");
    }
    path
}

/// Where a body that sets off from a place in some direction soon stops: mostly touching a wall, often in a nook.
fn nook(scene: &Scene, dice: &mut Dice, from: Vec2, radius: f64) -> Vec2 {
    let to = from + Vec2::new(dice.between(-2.0, 2.0), dice.between(-2.0, 2.0)) * radius;
    scene.with(|ground| ground.first_hit(from, to, Body::Circle(radius))).map_or(from, |hit| hit.position)
}

fn random_edges(dice: &mut Dice) -> Edges {
    Edges { left: dice.chance(0.5), right: dice.chance(0.5), top: dice.chance(0.5), bottom: dice.chance(0.5) }
}

#[test]
fn a_way_is_found_wherever_half_as_large_a_body_again_passes() {
    let (mut promised, mut cut_off) = (0, 0);
    for (kind, case, mut dice) in cases(&SAMPLED, 30) {
        let (scene, roughly) = Scene::random(kind, &mut dice, 18.0);
        let (mut oracle, mut navigator) = (Oracle::new(&scene.twin, 2.0 * roughly), Navigator::default());
        for _ in 0..6 {
            let room = 1.5 * scene.counted(roughly * dice.between(0.3, 1.0));
            let (Some(from), Some(to)) = (dice.place(&scene.twin, room), dice.place(&scene.twin, room)) else {
                continue;
            };
            let widest = oracle.widest(from, to).min(2.0 * roughly);
            for radius in [widest.clamp(0.0, room) / 1.500_001, room / 1.5, room, 0.0] {
                let is_promised = 1.5 * scene.counted(radius) <= widest.min(room);
                let path = checked_path(&scene, &mut navigator, [from, to], radius, &case);
                assert!(path.reached || !is_promised, "{case}: missed {from:?} to {to:?} at {radius} of {widest}");
                assert!(!path.reached || radius <= widest + 1e-6 || widest == 2.0 * roughly, "{case}: passed a wall");
                let ends = [from, to].map(|end| nook(&scene, &mut dice, end, radius));
                let reached = checked_path(&scene, &mut navigator, ends, radius, &case).reached;
                assert!(reached || !is_promised, "{case}: missed {ends:?} at {radius}");
                promised += usize::from(is_promised && path.points.len() > 2);
                cut_off += usize::from(!path.reached);
            }
        }
    }
    assert!(promised > 200 && cut_off > 100, "{promised} and {cut_off}");
}

#[test]
fn every_edit_is_seen_and_no_answer_depends_on_the_past() {
    let mut compared = 0;
    for (kind, case, mut dice) in cases(&ALL, 6) {
        let (mut scene, radius) = Scene::random(kind, &mut dice, 80.0);
        let mut navigator = Navigator::default();
        for _ in 0..12 {
            scene.edit(&mut dice, radius);
            if dice.chance(0.2) {
                scene.set_edges(random_edges(&mut dice));
            }
            let Some(from) = dice.place(&scene.twin, radius) else { continue };
            let to = dice.point(&scene.twin) * dice.pick(&[1.0, 1.0, 1.0, 1.2]);
            let path = checked_path(&scene, &mut navigator, [from, to], radius, &case);
            let (mut search, mut fresh) = (Search::new(from, to, radius).unwrap(), Navigator::default());
            let again = (0..).find_map(|_| scene.with(|ground| search.advance(&mut fresh, ground, 500)).unwrap());
            assert_eq!(Some(path), again, "{case}");
            compared += 1;
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn paths_are_about_as_short_as_on_a_grid_and_end_about_as_near() {
    let (mut ours, mut theirs, mut turns) = (0.0, 0.0, [0, 0]);
    for (kind, case, mut dice) in cases(&SAMPLED, 12) {
        let (scene, radius) = Scene::random(kind, &mut dice, 50.0);
        let (mut navigator, mut exact) = (Navigator::default(), Navigator::default());
        let room = 1.5 * scene.counted(radius);
        for _ in 0..6 {
            let (Some(from), to) = (dice.place(&scene.twin, room), dice.point(&scene.twin)) else { continue };
            let path = checked_path(&scene, &mut navigator, [from, to], radius, &case);
            let [same, wide] = [radius, room].map(|radius| exact.find_path(&scene.twin, from, to, radius).unwrap());
            let miss = |path: &Path| path.points.last().unwrap().distance(to);
            assert!(miss(&path) <= miss(&wide) + 1e-6, "{case}: {path:?} for {wide:?}");
            if path.reached && wide.reached {
                assert!(path.length() <= 1.1 * wide.length() + radius, "{case}: {path:?} for {wide:?}");
                (ours, theirs) = (ours + path.length() / radius, theirs + same.length() / radius);
                turns = [turns[0] + path.points.len(), turns[1] + same.points.len()];
            }
        }
    }
    assert!(theirs > 500.0 && ours < 1.04 * theirs && turns[0] < 2 * turns[1], "{ours} for {theirs}, {turns:?}");
}

#[test]
fn a_door_between_whole_tiles_is_passed_with_a_tenth_to_spare() {
    for (seed, mut dice) in rounds(60) {
        let mut grid = Grid::new(30, 30, Cell::Open, dice.layout()).unwrap();
        let (upright, depth, cells, door) = (dice.chance(0.5), 1 + dice.below(4), 1 + dice.below(2), 8 + dice.below(9));
        grid.paint(grid.region(), |column, row, open| {
            let (through, along) = if upright { (column, row) } else { (row, column) };
            let is_wall = (13..13 + depth).contains(&through) && !(door..door + cells).contains(&along);
            if is_wall { Cell::Blocked } else { open }
        });
        let half = f64::from(cells) * if upright { grid.cell_size().y } else { grid.cell_size().x } / 2.0;
        let [from, to] = [6.0, 24.0].map(|through| {
            let along = dice.between(4.0, 26.0);
            grid.layout().cell_to_world(if upright { Vec2::new(through, along) } else { Vec2::new(along, through) })
        });
        let ground = Custom { grid: &grid, is_aligned: dice.chance(0.8) };
        for (radius, passes) in [(half / 1.1, true), (half * 1.001, false)] {
            assert_eq!(
                Navigator::default().find_path(&ground, from, to, radius).unwrap().reached,
                passes,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_body_gets_into_and_out_of_a_crack_that_the_lattice_misses() {
    for (seed, mut dice) in rounds(30) {
        let mut terrain = Terrain::from_mask(400, 400, &[1; 400 * 400]).unwrap();
        let (radius, hall) = (dice.between(4.0, 12.0), Vec2::new(60.0, dice.between(60.0, 340.0)));
        let bend = Vec2::new(220.0, dice.between(60.0, 340.0));
        let end = bend + Vec2::new(dice.between(20.0, 120.0), dice.between(-40.0, 40.0));
        terrain.carve(&Shape::capsule((60.0, 50.0), (60.0, 350.0), 30.0)).unwrap();
        for (from, to) in [(hall, bend), (bend, end)] {
            terrain.carve(&Shape::capsule(from, to, radius + 1.0)).unwrap();
        }
        let (mut navigator, out) = (Navigator::default(), Vec2::new(60.0, 400.0 - hall.y));
        for (from, to) in [(end, out), (out, end)] {
            let path = navigator.find_path(&terrain, from, to, radius).unwrap();
            assert!(path.reached, "seed {seed}: {path:?}");
            assert!(path.points.windows(2).all(|leg| terrain.can_sweep(leg[0], leg[1], Body::Circle(radius))));
        }
    }
}

#[test]
fn paths_stay_in_bounds_where_edges_are_open() {
    for kind in ALL {
        let mut grid = Grid::new(64, 32, Cell::Open, GridLayout::default()).unwrap();
        grid.set_edges(Edges::default());
        grid.paint(CellRect::new(30, 0, 34, 32), |_, _, _| Cell::Blocked);
        let (sealed, navigator) = (Scene::new(kind, grid.clone()), &mut Navigator::default());
        let mut path = |scene: &Scene, from: (f64, f64), to: (f64, f64)| {
            let path = checked_path(scene, navigator, [from.into(), to.into()], 4.0, &format!("{kind:?}"));
            (path.reached, *path.points.last().unwrap())
        };
        assert_eq!(path(&sealed, (5.0, 20.0), (60.0, 20.0)), (false, Vec2::new(26.0, 20.0)), "{kind:?}");
        assert_eq!(path(&sealed, (5.0, 20.0), (10.0, -50.0)), (false, Vec2::new(10.0, 0.0)), "{kind:?}");

        grid.paint(CellRect::new(30, 0, 34, 7), |_, _, _| Cell::Open);
        let open = Scene::new(kind, grid);
        // From a corner, where most of the body is outside, and from beyond an edge.
        assert!(path(&open, (0.0, 27.0), (64.0, 27.0)).0, "{kind:?}");
        assert!(path(&open, (-40.0, 25.0), (60.0, 25.0)).0, "{kind:?}");
    }
}

#[test]
fn followers_flow_fields_and_crowds_arrive_while_the_ground_changes() {
    let mut arrivals = 0;
    for (kind, case, mut dice) in cases(&ALL, 8) {
        let (mut scene, radius) = Scene::random(kind, &mut dice, 40.0);
        scene.set_edges(random_edges(&mut dice));
        let (room, body, mut navigator) = (1.5 * scene.counted(radius), Body::Circle(radius), Navigator::default());
        let Some(goal) = dice.place(&scene.twin, room) else { continue };
        let (mut follower, mut field) = (Follower::new(radius).unwrap(), FlowField::new(radius).unwrap());
        follower.set_goal(Some(goal)).unwrap();
        field.set_goals(&[goal]).unwrap();
        for _ in 0..4 {
            scene.edit(&mut dice, radius);
            let Some(start) = dice.place(&scene.twin, room) else { continue };
            let wide = Navigator::default().find_path(&scene.twin, start, goal, room).unwrap();
            if !wide.reached {
                continue;
            }
            let start = Some(nook(&scene, &mut dice, start, radius)).filter(|&nook| scene.twin.bounds().contains(nook));
            let (Some(start), stride) = (start, 0.4 * radius) else { continue };
            let (mut walker, mut steered, mut rat, mut crowd) = (start, start, [start], Crowd::default());
            scene.with(|ground| {
                for _ in 0..(1.5 * wide.length() / stride) as u32 + 40 {
                    walker = follower.step(&mut navigator, ground, walker, stride).unwrap().position;
                    let heading = field.heading(&mut navigator, ground, steered).unwrap().expect(&case);
                    steered += heading.direction * heading.clear.min(stride);
                    crowd.step(&mut navigator, ground, &mut field, &mut rat, &[stride]).unwrap();
                    assert!([walker, steered, rat[0]].iter().all(|&at| ground.nearest_place(at, body, 1e-6).is_some()));
                }
            });
            for (name, end) in [("follower", walker), ("field", steered), ("crowd", rat[0])] {
                assert!(end.distance(goal) < 0.01 * radius, "{case}: the {name} is at {end:?}, not {goal:?}");
            }
            arrivals += 1;
        }
    }
    assert!(arrivals > 30, "{arrivals}");
}

#[test]
fn a_flyer_finds_the_tunnel_that_was_just_blasted_in_the_largest_terrain() {
    let side = f64::from(Mask::MAX_SIDE);
    let mut terrain = Terrain::from(Mask::new(Mask::MAX_SIDE, Mask::MAX_SIDE).unwrap());
    terrain.add(&Shape::capsule((side - 300.0, side), (side, side - 300.0), 10.0), &Fill::default()).unwrap();
    let (mut navigator, from, to) =
        (Navigator::default(), Vec2::new(side - 500.0, side - 9.0), Vec2::new(side, side - 9.0));
    assert_eq!(navigator.connected(&terrain, from, to, 2.0), Ok(false));
    terrain.carve_circle((side - 150.0, side - 150.0), 12.0).unwrap();
    assert!(navigator.find_path(&terrain, from, to, 2.0).unwrap().reached);
}

#[test]
fn a_window_slides_over_a_ground_too_large_for_one_lattice() {
    // At this radius a window is 2,048 cells wide. Each wall has its door at the other side from the last.
    let mut grid = Grid::new(9000, 4, Cell::Open, GridLayout::default()).unwrap();
    for wall in 1..30 {
        grid.paint(CellRect::sized(300 * wall, wall % 2, 1, 3), |_, _, _| Cell::Blocked);
    }
    let (scene, navigator) = (Scene::new(Kind::Custom, grid), &mut Navigator::default());
    let [left, near, right] = [0.5, 8600.5, 8999.5].map(|x| Vec2::new(x, 2.0));
    for ends in [[near, right], [left, right], [right, left]] {
        let path = checked_path(&scene, navigator, ends, 0.1, "far");
        assert!(path.reached && path.length() < ends[0].distance(ends[1]) + 10.0, "{path:?}");
        let mut search = Search::new(ends[0], ends[1], 0.1).unwrap();
        assert_eq!(
            (0..).find_map(|_| scene.with(|ground| search.advance(navigator, ground, 5000)).unwrap()),
            Some(path)
        );
    }
    let mut field = FlowField::new(0.1).unwrap();
    for (goal, from) in [(right, near), (left, Vec2::new(400.0, 2.0))] {
        field.set_goals(&[goal]).unwrap();
        let heading = scene.with(|ground| field.heading(navigator, ground, from)).unwrap().unwrap();
        assert!((heading.distance - goal.distance(from)).abs() < 3.0, "{heading:?}");
    }
}
