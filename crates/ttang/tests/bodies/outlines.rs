use std::collections::{BTreeMap, HashMap};

use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::outline::{OutlineSource, Outlines, RegionId};

use crate::scenes::{Dice, build, random, real, terrain, twice_area};

/// Each region's chains, with their ghost vertices at the ends.
type Chains = BTreeMap<RegionId, Vec<Vec<Vec2>>>;
type Edge = [Vec2; 2];

/// Keeps a copy up to date from the reports alone, as a physics engine would.
fn follow(outlines: &mut Outlines, source: OutlineSource, copy: &mut Chains) -> Vec<RegionId> {
    let changed = outlines.update(source).unwrap();
    for &id in &changed {
        let chains: Vec<_> =
            outlines.chains(id).map(|chain| [&[chain.before], chain.points, &[chain.after]].concat()).collect();
        assert!(outlines.chains(id).flat_map(|chain| chain.points).all(|&point| outlines.bounds(id).contains(point)));
        if chains.is_empty() {
            copy.remove(&id)
        } else {
            copy.insert(id, chains)
        };
    }
    changed
}

fn fresh(source: OutlineSource, tolerance: f64) -> Chains {
    let mut chains = Chains::new();
    follow(&mut Outlines::new(tolerance).unwrap(), source, &mut chains);
    chains
}

fn edges(chains: &Chains) -> Vec<Edge> {
    chains
        .values()
        .flatten()
        .flat_map(|chain| chain[1..chain.len() - 1].windows(2))
        .map(|pair| [pair[0], pair[1]])
        .collect()
}

fn area(chains: &Chains) -> f64 {
    edges(chains).iter().map(|[a, b]| a.cross(*b) / 2.0).sum()
}

fn distance([a, b]: Edge, point: Vec2) -> f64 {
    point.distance(a + (b - a) * ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0))
}

/// The edges near each square of 4 × 4 units.
fn buckets(edges: &[Edge], margin: f64) -> HashMap<(i32, i32), Vec<Edge>> {
    let mut buckets = HashMap::<_, Vec<_>>::new();
    for &[a, b] in edges {
        let span =
            |a: f64, b: f64| ((a.min(b) - margin) / 4.0).floor() as i32..=((a.max(b) + margin) / 4.0).floor() as i32;
        for key in span(a.y, b.y).flat_map(|y| span(a.x, b.x).map(move |x| (x, y))) {
            buckets.entry(key).or_default().push([a, b]);
        }
    }
    buckets
}

/// Each chain goes on where another begins, and they know each other's next points. No edge meets another but at its ends.
fn check_joined_and_apart(chains: &Chains, may_touch: bool) {
    let key = |points: &[Vec2]| format!("{points:?}");
    let mut starts: Vec<_> = chains.values().flatten().map(|chain| key(&chain[..3])).collect();
    let mut ends: Vec<_> = chains.values().flatten().map(|chain| key(&chain[chain.len() - 3..])).collect();
    starts.sort();
    ends.sort();
    assert!(starts == ends, "there is a gap, or a wrong ghost vertex");
    let edges = edges(chains);
    for near in buckets(&edges, 0.0).values() {
        for (index, &[a, b]) in near.iter().enumerate() {
            assert_ne!(a, b);
            for &[c, d] in &near[..index] {
                let crosses = (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
                    && (d - c).cross(a - c) * (d - c).cross(b - c) < 0.0;
                let rests_on = |edge: Edge, point| !edge.contains(&point) && distance(edge, point) < 1e-9;
                let touches = rests_on([a, b], c) || rests_on([c, d], a) || a == c || (a, b) == (d, c);
                assert!(!crosses && (may_touch || !touches), "{a:?}-{b:?} meets {c:?}-{d:?}");
            }
        }
    }
}

fn check_within(from: &Chains, to: &Chains, tolerance: f64) {
    let near = buckets(&edges(to), tolerance);
    for point in edges(from).iter().flat_map(|&[a, b]| [0.0, 0.3, 0.5].map(|share| a + (b - a) * share)) {
        let edges = &near[&((point.x / 4.0).floor() as i32, (point.y / 4.0).floor() as i32)];
        assert!(
            edges.iter().any(|&edge| distance(edge, point) <= tolerance + 1e-9),
            "{point:?} is over {tolerance} off"
        );
    }
}

#[test]
fn simplified_outlines_never_cross_or_part_and_keep_their_tolerance() {
    let mut dice = Dice::new(15);
    let grounds = (0..60).map(|_| random(&mut dice)).chain(real("hedgewars/Castle/map.png"));
    for (round, ground) in grounds.enumerate() {
        let tolerance = [1.0, 0.5, 2.5, 12.0][round % 4];
        let (exact, simple) = (fresh((&ground).into(), 0.0), fresh((&ground).into(), tolerance));
        assert_eq!(area(&exact), f64::from(ground.mask().count()));
        check_joined_and_apart(&simple, false);
        check_within(&simple, &exact, tolerance);
        check_within(&exact, &simple, tolerance);
    }
}

#[test]
fn the_reported_regions_keep_a_copy_equal_to_a_fresh_one() {
    let mut dice = Dice::new(16);
    for round in 0..40 {
        let (mut ground, tolerance) = (random(&mut dice), [1.0, 0.0][round % 2]);
        let (mut outlines, mut copy, start) = (Outlines::new(tolerance).unwrap(), Chains::new(), ground.snapshot());
        for edit in 0..16 {
            let at = dice.point(&ground, 0.0);
            match edit % 8 {
                7 => drop(ground.restore(&start)),
                0..4 => build(
                    &mut ground,
                    (at.x as i32 | 63) - 3 + edit % 7,
                    (at.y as i32 | 63) - edit % 5,
                    1 + edit % 3,
                    3,
                ),
                _ => drop(ground.carve_circle(at, dice.between(0.5, 20.0))),
            }
            follow(&mut outlines, (&ground).into(), &mut copy);
            assert!(copy == fresh((&ground).into(), tolerance), "round {round}, edit {edit}");
        }
    }
}

#[test]
fn a_hundred_blasts_in_a_frame_report_each_region_once() {
    let (mut ground, mut dice) = (terrain(1024, 256, |_, y| y > 100), Dice::new(17));
    let (mut outlines, mut copy) = (Outlines::new(1.0).unwrap(), Chains::new());
    follow(&mut outlines, (&ground).into(), &mut copy);
    for _ in 0..100 {
        ground.carve_circle((dice.between(210.0, 300.0), dice.between(90.0, 110.0)), 8.0).unwrap();
    }
    let changed = follow(&mut outlines, (&ground).into(), &mut copy);
    assert!(
        (2..=4).contains(&changed.len()) && (1..changed.len()).all(|index| !changed[..index].contains(&changed[index]))
    );
    assert_eq!(follow(&mut outlines, (&ground).into(), &mut copy), []);
}

#[test]
fn slopes_have_no_snag_where_regions_meet() {
    for rise in [0.0, 0.03, 0.1, 0.25, 0.37, 0.5, 0.8, 1.0, 1.7] {
        let ground = terrain(400, 720, |x, y| f64::from(y) > 20.3 + rise * f64::from(x));
        let slope = Vec2::new(1.0, rise).normalized().unwrap();
        for [a, b] in edges(&fresh((&ground).into(), 1.0)) {
            // An edge leans at most 30 degrees from the slope, and by under a cell from end to end.
            let is_surface = a.x > 4.0 && b.x < 396.0 && a.y < 719.0;
            assert!(
                !is_surface || ((b - a).normalized().unwrap().dot(slope) > 0.86 && (b - a).cross(slope).abs() < 1.0),
                "{rise}: {a:?}-{b:?}"
            );
        }
    }
}

#[test]
fn outlines_are_the_same_at_the_far_end_of_the_widest_map() {
    let mut dice = Dice::new(19);
    let noise: Vec<_> = (0..256 * 128).map(|_| dice.between(0.0, 1.0) < 0.5).collect();
    // Chords from corner to corner of a region, beside regions that are as ragged as can be.
    let solid = |x: i32, y: i32| if y < 128 { (x + y) % 128 < 64 } else { noise[(256 * (y - 128) + x) as usize] };
    let at = |left: i32, tolerance: f64| {
        let ground = terrain(32768, 256, |x, y| (left..left + 256).contains(&x) && solid(x - left, y));
        fresh((&ground).into(), tolerance)
    };
    for tolerance in [1.0, 200.0] {
        let near = at(0, tolerance);
        check_joined_and_apart(&near, false);
        for left in [16256, 32512] {
            let moved = edges(&near).into_iter().map(|edge| edge.map(|point| point + Vec2::new(left.into(), 0.0)));
            assert!(moved.eq(edges(&at(left, tolerance))), "at {left}, within {tolerance}");
        }
    }
}

#[test]
fn a_box_keeps_its_corners_wherever_it_lies() {
    for offset in 58..70 {
        let ground = terrain(200, 200, |x, y| (offset..offset + 64).contains(&x) && (offset..offset + 20).contains(&y));
        let chains = fresh((&ground).into(), 1.0);
        assert!(area(&chains) == 1280.0 && edges(&chains).iter().all(|[a, b]| a.x == b.x || a.y == b.y));
    }
}

#[test]
fn a_grid_has_its_exact_walls_and_its_border() {
    let layout = GridLayout { origin: Vec2::new(100.0, 0.0), ..GridLayout::new(10.0, 20.0) };
    let grid = Grid::from_rows(&["3..", "..."], layout).unwrap();
    let chains = fresh((&grid).into(), 0.0);
    let points = &chains[&RegionId(0)][0][1..6];
    assert_eq!(points, [(110.0, 0.0), (100.0, 20.0), (100.0, 40.0), (130.0, 40.0), (130.0, 0.0)].map(Vec2::from));
    assert_eq!(twice_area(points), -2200.0);
}

#[test]
fn grid_outlines_follow_edits_and_never_cross_or_part() {
    let mut dice = Dice::new(18);
    for round in 0..40 {
        let (columns, rows) = (dice.between(1.0, 80.0) as u32, [64, 37][round % 2]);
        let mut grid = Grid::new(columns, rows, Cell::Open, GridLayout::new(2.0, 1.0)).unwrap();
        let tolerance = [0.0, 0.0, 1.5][round % 3];
        let (mut outlines, mut copy) = (Outlines::new(tolerance).unwrap(), Chains::new());
        for edits in [round * round * 3, 1, 1, 30] {
            for _ in 0..edits {
                let [column, row, kind] = [columns, rows, 6].map(|bound| dice.between(0.0, bound.into()) as i32);
                grid.set(column, row, Cell::ALL[kind as usize]).unwrap();
            }
            follow(&mut outlines, (&grid).into(), &mut copy);
            assert!(copy == fresh((&grid).into(), tolerance));
        }
        check_joined_and_apart(&copy, true);
        let open = |cell: &Cell| if *cell == Cell::Open { 2.0 } else { f64::from(*cell != Cell::Blocked) };
        assert!(tolerance > 0.0 || -area(&copy) == grid.cells().iter().map(open).sum::<f64>());
    }
}
