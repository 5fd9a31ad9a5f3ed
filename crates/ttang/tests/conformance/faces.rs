//! Outlines and sight, which are made from the faces of walls.

use ttang::collision::{Outline, TileCollider, TileWall, WallRules};
use ttang::geometry::Vec2;
use ttang::outline::{OutlineSource, Outlines};
use ttang::pixels::Image;
use ttang::query::{Body, Edges, Ground};
use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};
use ttang::vision::{Viewer, visibility_polygon};

use crate::grounds::with_grounds;
use crate::random::Dice;

fn area(corners: impl Iterator<Item = (Vec2, Vec2)>) -> f64 {
    corners.map(|(a, b)| a.cross(b)).sum::<f64>() / 2.0
}

/// Every edge, after checking that each open chain goes on in exactly one other, with the ghosts of both.
fn edges(outlines: &Outlines) -> Vec<(Vec2, Vec2)> {
    let chains: Vec<_> = outlines.regions().flat_map(|id| outlines.chains(id)).collect();
    for chain in chains.iter().filter(|chain| !chain.closed) {
        let [.., last, end] = *chain.points else { unreachable!() };
        let goes_on =
            chains.iter().filter(|next| !next.closed && next.points[..2] == [end, chain.after] && next.before == last);
        assert_eq!(goes_on.count(), 1, "{chain:?}");
    }
    chains.iter().flat_map(|chain| chain.points.windows(2).map(|pair| (pair[0], pair[1]))).collect()
}

#[test]
fn outlines_enclose_the_walls_and_sight_reaches_as_far() {
    let mut dice = Dice::new(3);
    for round in 0..24 {
        let (width, height) = ([5, 40, 70][round % 3], [3, 35][round % 2]);
        let drawing = dice.drawing(width, height, [2, 5][round / 12]);
        let walls = drawing.matches('#').count() as f64;
        let eye = Vec2::new(dice.below(width as f64), dice.below(height as f64));
        with_grounds(&drawing, Edges { left: false, right: false, top: false, bottom: false }, |grounds| {
            let seen = |ground| {
                let corners = visibility_polygon(ground, &Viewer::new(eye, 20.0)).unwrap();
                area(corners.iter().copied().zip(corners.iter().copied().cycle().skip(1)))
            };
            for &(name, ground) in grounds {
                let mut outlines = Outlines::new(0.0).unwrap();
                outlines.update(OutlineSource::Faces(ground)).unwrap();
                assert_eq!(area(edges(&outlines).into_iter()), walls, "{name}\n{drawing}");
                assert!((seen(ground) - seen(grounds[0].1)).abs() < 0.5, "{name} from {eye:?}\n{drawing}");
            }
        });
    }
}

#[test]
fn a_colliders_outline_is_where_its_shapes_meet_open_ground_after_any_edits() {
    let outline =
        |points: &[(f64, f64)], closed| Outline { points: points.iter().map(|&point| point.into()).collect(), closed };
    let shapes = [
        outline(&[(0.0, 16.0), (16.0, 5.3), (16.0, 16.0)], true),
        outline(&[(-3.1, 2.0), (21.7, 4.9), (8.2, 7.0), (6.3, 19.1)], true),
        outline(&[(0.0, 0.0), (16.0, 0.0), (16.0, 16.0), (0.0, 16.0)], true),
        outline(&[(0.0, 8.0), (9.0, 3.0), (16.0, 8.0)], false),
    ];
    let mut map = TileMap::new(MapConfig { columns: 40, rows: 36, ..MapConfig::new(16, 16) }).unwrap();
    map.add_tileset(1, Image::new(64, 16), &Sheet::new(16, 16)).unwrap();
    let layer = map.add_layer(LayerConfig::named("walls")).unwrap();
    let tiles = (1..).zip(shapes).map(|(id, shape)| (id, TileWall::Shapes(vec![shape]))).collect();
    let mut collider =
        TileCollider::new(&map, WallRules { tiles, layers: vec![layer], ..WallRules::default() }).unwrap();
    let (mut dice, mut outlines, mut hits) = (Dice::new(4), Outlines::new(0.0).unwrap(), 0);
    for _ in 0..8 {
        for _ in 0..150 {
            map.set(layer, dice.below(40.0) as i32, dice.below(36.0) as i32, Tile(dice.below(5.0) as u32)).unwrap();
        }
        let ground = collider.on(&map);
        outlines.update(&ground).unwrap();
        let edges = edges(&outlines);
        for _ in 0..150 {
            let [from, to] = [(); 2].map(|()| Vec2::new(dice.below(640.0), dice.below(576.0)));
            let crossings =
                edges.iter().filter(|&&(a, b)| (to - from).cross(a - from) * (to - from).cross(b - from) < 0.0);
            let shares = crossings.map(|&(a, b)| (a - from).cross(b - a) / (to - from).cross(b - a));
            let first = shares.filter(|share| (0.0..1.0).contains(share)).reduce(f64::min);
            if let Some(hit) = ground.first_hit(from, to, Body::POINT).filter(|hit| !hit.started_inside()) {
                assert!(
                    first.is_some_and(|share| (share * from.distance(to) - hit.distance).abs() < 0.05),
                    "{from:?} {to:?}"
                );
                hits += 1;
            }
        }
    }
    assert!(hits > 600, "{hits}");
}
