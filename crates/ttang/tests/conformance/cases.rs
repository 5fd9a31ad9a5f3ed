//! The contract, a case at a time.

use ttang::geometry::{Rect, Vec2};
use ttang::query::{Body, Edges, Ground, Surface};

use crate::grounds::with_grounds;

const OPEN: Edges = Edges { left: false, right: false, top: false, bottom: false };

const ROOM: &str = "
    ........
    ....#...
    .....#..
    ........
    ########";

type Pair = (f64, f64);

fn each(drawing: &str, edges: Edges, check: impl Fn(&str, &dyn Ground)) {
    with_grounds(drawing, edges, |grounds| grounds.iter().for_each(|&(name, ground)| check(name, ground)));
}

/// Checks where a body stops, and the normal there.
#[track_caller]
fn check_sweep(edges: Edges, body: Body, from: Pair, to: Pair, expected: Option<(Pair, Pair)>) {
    each(ROOM, edges, |name, ground| {
        let hit = ground.sweep(from.into(), to.into(), body).unwrap();
        let is_right = match (hit, expected) {
            (Some(hit), Some((at, normal))) => {
                hit.position.distance(at.into()) < 1e-9 && hit.normal.distance(normal.into()) < 0.3
            }
            (hit, expected) => hit.is_none() && expected.is_none(),
        };
        assert!(is_right, "{name}: {body:?} from {from:?} to {to:?} gave {hit:?}");
    });
}

#[test]
fn a_face_is_open_and_a_seam_is_not() {
    each(ROOM, OPEN, |name, ground| {
        let is_open = |x, y| ground.fits(Vec2::new(x, y), Body::POINT);
        assert!(is_open(2.0, 4.0) && is_open(4.0, 1.5) && is_open(5.0, 1.5) && is_open(5.0, 2.0), "{name}");
        assert!(!is_open(2.0, 4.5) && !is_open(4.5, 1.5), "{name}");
    });
}

#[test]
fn a_ray_leaves_a_face_grazes_it_or_ends_on_it_freely() {
    for (from, to) in
        [((2.0, 4.0), (1.0, 0.0)), ((0.0, 4.0), (8.0, 4.0)), ((2.5, 0.0), (2.5, 4.0)), ((3.0, 2.0), (5.0, 0.0))]
    {
        check_sweep(Edges::SOLID, Body::POINT, from, to, None);
    }
}

#[test]
fn a_ray_is_stopped_by_a_seam_and_by_walls_that_touch() {
    check_sweep(OPEN, Body::POINT, (1.0, 0.0), (1.0, 9.0), Some(((1.0, 4.0), (0.0, -1.0))));
    each(ROOM, OPEN, |name, ground| {
        for (from, to) in [((4.0, 3.0), (6.0, 1.0)), ((0.0, 2.0), (8.0, 2.0)), ((5.0, 3.5), (5.0, 0.0))] {
            let hit = ground.first_hit(from.into(), to.into(), Body::POINT);
            assert_eq!(hit.map(|hit| hit.position), Some(Vec2::new(5.0, 2.0)), "{name} from {from:?}");
        }
    });
}

#[test]
fn a_start_in_a_wall_has_no_normal_and_one_on_its_face_has() {
    for body in [Body::POINT, Body::Circle(0.3), Body::Box(Vec2::new(0.5, 0.5))] {
        check_sweep(OPEN, body, (1.5, 4.5), (1.5, 0.0), Some(((1.5, 4.5), (0.0, 0.0))));
        let y = 4.0 - body.reach().y;
        check_sweep(OPEN, body, (3.5, y), (3.7, 9.0), Some(((3.5, y), (0.0, -1.0))));
    }
}

#[test]
fn a_box_is_given_by_its_centre_and_a_rectangle_by_its_corner() {
    each(ROOM, OPEN, |name, ground| {
        assert_eq!(ground.overlaps(Vec2::new(2.0, 2.0), Body::Box(Vec2::new(4.0, 4.0))), Ok(false), "{name}");
        assert_eq!(ground.overlaps_rect(Rect::new(2.0, 2.0, 4.0, 4.0)), Ok(true), "{name}");
        assert_eq!(ground.overlaps_rect(Rect::new(0.0, 0.0, 4.0, 4.0)), Ok(false), "{name}");
        let place = ground.nearest_place(Vec2::new(1.5, 3.75), Body::Box(Vec2::new(1.0, 2.0)), 9.0);
        assert_eq!(place, Some(Vec2::new(1.5, 3.0)), "{name}");
    });
}

#[test]
fn a_body_slides_along_a_floor_and_meets_its_top_at_a_seam() {
    let square = Body::Box(Vec2::new(1.0, 1.0));
    for body in [Body::Circle(0.5), square] {
        check_sweep(OPEN, body, (0.5, 3.5), (7.5, 3.5), None);
        check_sweep(OPEN, body, (0.5, 2.5), (3.5, 5.5), Some(((1.5, 3.5), (0.0, -1.0))));
    }
}

#[test]
fn edges_say_what_is_outside() {
    let left_only = Edges { left: true, ..OPEN };
    for body in [Body::POINT, Body::Circle(0.5), Body::Box(Vec2::new(1.0, 1.0))] {
        let x = body.reach().x;
        check_sweep(OPEN, body, (1.0, 1.0), (-50.0, 1.0), None);
        check_sweep(left_only, body, (1.0, 1.0), (-1e300, 1.0), Some(((x, 1.0), (1.0, 0.0))));
        check_sweep(left_only, body, (90.0, -700.0), (-90.0, -700.0), Some(((x, -700.0), (1.0, 0.0))));
        check_sweep(OPEN, body, (2.5, 900.0), (2.5, 0.0), Some(((2.5, 5.0 + x), (0.0, 1.0))));
    }
    each(ROOM, left_only, |name, ground| {
        let hit = ground.first_hit(Vec2::new(1.0, 0.5), Vec2::new(-9.0, 0.5), Body::POINT).unwrap();
        assert_eq!((hit.surface, hit.column, hit.row), (Surface::Edge, -1, 0), "{name}");
    });
}

#[test]
fn numbers_that_are_not_finite_are_an_error_everywhere() {
    let (sound, nan) = (Vec2::new(1.0, 1.0), Vec2::new(f64::NAN, 1.0));
    each(ROOM, Edges::SOLID, |name, ground| {
        assert!(
            ground.sweep(sound, nan, Body::POINT).is_err() && ground.sweep(nan, sound, Body::POINT).is_err(),
            "{name}"
        );
        assert!(
            ground.overlaps(nan, Body::POINT).is_err() && ground.overlaps(sound, Body::Circle(-1.0)).is_err(),
            "{name}"
        );
    });
}

#[test]
fn no_number_makes_a_kernel_panic_or_hang() {
    let numbers = [f64::NAN, f64::INFINITY, -f64::MAX, 1e300, -3e9, -1.0, 0.0, 4.5];
    for edges in [OPEN, Edges::default(), Edges::SOLID] {
        each(ROOM, edges, |name, ground| {
            for (x, y, size) in
                numbers.iter().flat_map(|&x| numbers.iter().flat_map(move |&y| numbers.map(|size| (x, y, size))))
            {
                for body in [Body::Circle(size), Body::Box(Vec2::new(size, 1.0))] {
                    let (point, is_sound) = (Vec2::new(x, y), body.checked().is_ok() && Vec2::new(x, y).is_finite());
                    let (fits, hit) = (ground.fits(point, body), ground.first_hit(point, Vec2::new(y, 2.5), body));
                    assert!(!is_sound || fits || hit.is_some(), "{name}: {body:?} at {point:?}");
                    ground.can_sweep(Vec2::new(2.5, 2.5), point, body);
                    ground.nearest_place(point, body, f64::INFINITY);
                }
            }
        });
    }
}
