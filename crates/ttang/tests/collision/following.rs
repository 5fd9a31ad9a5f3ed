//! Colliders and grids after any edits of their map.

use ttang::collision::{TileCollider, TileGrid, WallRules};
use ttang::geometry::{CellRect, Cursor, Dirty, Rect, Vec2};
use ttang::grid::Cell;
use ttang::query::{Body, Ground};
use ttang::tiles::{LayerConfig, LayerStyle, Orientation, Tile, TileMap};

use crate::collider::OPEN;
use crate::scenes::{Dice, ORIENTATIONS, scene, twin};
use crate::{drawing, map};

/// Changes tiles, or now and then the layers. There is always one layer called "walls".
fn edit(dice: &mut Dice, map: &mut TileMap) {
    let (count, kind) = (map.layers().len() as u32, dice.below(24));
    let (layer, column, row) = (dice.below(count) as usize, dice.below(30) - 5, dice.below(28) - 5);
    let tile = if dice.below(3) == 0 { Tile::EMPTY } else { dice.tile() };
    match kind {
        0 => drop(map.add_layer(LayerConfig {
            cell_size: [None, Some((12, 8)), Some((48, 32))][dice.below(3) as usize],
            ..LayerConfig::named("more")
        })),
        1 => {
            let name = map.layers()[layer].name().to_owned();
            map.remove_layer(layer).unwrap();
            map.add_layer(LayerConfig::named(name)).unwrap();
        }
        2 => map.move_layer(layer, dice.below(count) as usize).unwrap(),
        3 => map
            .set_style(layer, LayerStyle { offset: Vec2::new(column.into(), row.into()), ..LayerStyle::default() })
            .unwrap(),
        4..8 => {
            map.fill(layer, CellRect::sized(column, row, 3, 2), if kind == 4 { Tile(1) } else { Tile::EMPTY }).unwrap()
        }
        _ => map.set(layer, column, row, tile).unwrap(),
    }
}

#[test]
fn a_collider_follows_every_edit_and_logs_where() {
    let (mut dice, mut hits, mut logged) = (Dice::new(6), 0, 0);
    for round in 0..12 {
        let (mut map, rules) = scene(&mut dice, ORIENTATIONS[round % 6], round >= 6);
        let (mut collider, mut cursor) = (TileCollider::new(&map, rules.clone()).unwrap(), Cursor::default());
        collider.set_edges(OPEN);
        let area = collider.on(&map).bounds();
        let (places, mut before): (Vec<_>, _) = ((0..600).map(|_| dice.point(area)).collect(), Vec::new());
        for step in 0..25 {
            (0..=dice.below(3)).for_each(|_| edit(&mut dice, &mut map));
            let (twin, ground) = (twin(&map, &rules), collider.on(&map));
            for _ in 0..15 {
                let (from, to) = (dice.point(area), dice.point(area));
                hits += u32::from(twin.compare(&ground, from, to, dice.body(), &format!("round {round}, step {step}")));
            }
            let now: Vec<_> = places.iter().map(|&place| ground.fits(place, Body::POINT)).collect();
            if let Dirty::Regions(regions) = ground.change_log().since(&mut cursor) {
                let areas: Vec<Rect> = regions.map(|cells| ground.area_of(cells)).collect();
                for nth in (0..places.len()).filter(|&nth| before[nth] != now[nth]) {
                    assert!(areas.iter().any(|area| area.contains(places[nth])), "round {round}, step {step}");
                    logged += 1;
                }
            }
            before = now;
        }
    }
    assert!(hits > 1000 && logged > 100, "{hits}, {logged}");
}

#[test]
fn a_grid_follows_layers_and_growth_however_often_it_looks() {
    let mut dice = Dice::new(7);
    for round in 0..40 {
        let (mut map, mut rules) = scene(&mut dice, ORIENTATIONS[round % 2], round % 4 < 2);
        rules.divisions = 1 + dice.below(3) as u32;
        let (mut tiles, mut grid) = TileGrid::new(&map, rules.clone()).unwrap();
        for _ in 0..6 {
            (0..=dice.below(12)).for_each(|_| edit(&mut dice, &mut map));
            tiles.update(&map, &mut grid);
            let solid_layers = map.find_layer("walls").into_iter().collect();
            let fresh = TileGrid::new(&map, WallRules { solid_layers, ..rules.clone() }).unwrap().1;
            assert_eq!((grid.bounds(), drawing(&grid)), (fresh.bounds(), drawing(&fresh)), "round {round}");
        }
    }
}

#[test]
fn a_cell_that_was_set_keeps_its_place_when_the_grid_grows() {
    let mut map = map(Orientation::Orthogonal, 0, 0);
    map.set(1, 0, 0, Tile(1)).unwrap();
    let (mut tiles, mut grid) =
        TileGrid::new(&map, WallRules { solid_layers: vec![0], ..WallRules::default() }).unwrap();
    grid.set(3, 2, Cell::Blocked).unwrap();
    map.set(1, -1, -1, Tile(1)).unwrap();
    tiles.update(&map, &mut grid);
    assert!(!grid.is_open((56.0, 40.0)) && grid.is_open((-8.0, -8.0)) && !tiles.is_outgrown());
    map.set(1, 99_999, 0, Tile(1)).unwrap();
    map.set(0, -1, -1, Tile(1)).unwrap();
    tiles.update(&map, &mut grid);
    assert!(!grid.is_open((-8.0, -8.0)) && tiles.is_outgrown());
}
