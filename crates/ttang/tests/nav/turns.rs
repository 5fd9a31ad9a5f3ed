//! Ways from cell to cell, against Dijkstra's algorithm written plainly.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Cell, CellKind, Grid, GridLayout, Legend, Side};
use ttang::nav::{CellRules, NavError, Navigator};
use ttang::pixels::Image;
use ttang::query::{Body, Ground};
use ttang::tiles::collision::{TileCollider, WallRules};
use ttang::tiles::{LayerConfig, MapConfig, Orientation, Sheet, Stagger, Tile, TileMap};

use crate::costs::{paint_costs, sampled_cost};
use crate::grounds::empty_map;
use crate::scenes::{Dice, rounds, shorter};

type Place = (i32, i32);

/// What the twin knows of a map.
pub struct Twin<'a> {
    pub cells: CellRect,
    pub center: &'a dyn Fn(Place) -> Vec2,
    /// None for a wall.
    pub cost: &'a dyn Fn(Place) -> Option<f64>,
    /// The ways to the centres of the cells that share a side with one. Each stands for its opposite too.
    pub sides: Vec<Vec2>,
}

pub const ORIENTATIONS: [Orientation; 8] = [
    Orientation::Orthogonal,
    Orientation::Isometric,
    Orientation::Staggered(Stagger::OddRows),
    Orientation::Staggered(Stagger::EvenColumns),
    Orientation::Hexagonal { stagger: Stagger::OddRows, side: 12 },
    Orientation::Hexagonal { stagger: Stagger::EvenRows, side: 12 },
    Orientation::Hexagonal { stagger: Stagger::OddColumns, side: 12 },
    Orientation::Hexagonal { stagger: Stagger::EvenColumns, side: 12 },
];

/// By tile id. None is a wall.
const TILE_COSTS: [Option<f64>; 5] = [Some(1.0), None, Some(0.5), Some(2.5), Some(7.0)];

/// A map of 32 × 24 cells with noise of [`TILE_COSTS`].
fn priced_map(dice: &mut Dice, orientation: Orientation, (columns, rows): (u32, u32)) -> (TileMap, TileCollider) {
    let mut map = TileMap::new(MapConfig { orientation, columns, rows, ..MapConfig::new(32, 24) }).unwrap();
    map.add_tileset(1, Image::new(128, 24), &Sheet::new(32, 24)).unwrap();
    map.add_layer(LayerConfig::default()).unwrap();
    for (column, row) in CellRect::sized(0, 0, columns, rows).positions() {
        map.set(0, column, row, Tile(dice.pick(&[0, 0, 0, 1, 2, 3, 4, 4]))).unwrap();
    }
    let tile_costs = (1..).zip(&TILE_COSTS[1..]).map(|(id, cost)| (id, cost.unwrap_or(f64::INFINITY))).collect();
    let rules = WallRules { tile_costs, layers_from: Some(0), ..WallRules::default() };
    let collider = TileCollider::new(&map, rules).unwrap();
    (map, collider)
}

/// [`Twin::sides`] for cells of 32 × 24.
pub fn sides(orientation: Orientation) -> Vec<Vec2> {
    let ways: &[_] = match orientation {
        Orientation::Orthogonal => &[(32.0, 0.0), (0.0, 24.0)],
        Orientation::Hexagonal { stagger: Stagger::OddRows | Stagger::EvenRows, .. } => {
            &[(16.0, 18.0), (-16.0, 18.0), (32.0, 0.0)]
        }
        Orientation::Hexagonal { .. } => &[(22.0, 12.0), (22.0, -12.0), (0.0, 24.0)],
        _ => &[(16.0, 12.0), (-16.0, 12.0)],
    };
    ways.iter().map(|&way| way.into()).collect()
}

impl Twin<'_> {
    /// Each neighbour, with the step's length and whether it can be taken.
    fn steps(&self, cell: Place, rules: &CellRules) -> Vec<(Place, f64, bool)> {
        let at = |way: Vec2| {
            let near = CellRect::sized(cell.0 - 2, cell.1 - 2, 5, 5).positions();
            let is_there =
                |&other: &Place| ((self.center)(other) - (self.center)(cell) - way).length() < 1e-4 * way.length();
            { near }.find(is_there).unwrap()
        };
        let is_open = |way| self.is_open(at(way));
        let length = |way: Vec2, steps| if rules.in_steps { steps } else { way.length() };
        let sides = self.sides.iter().flat_map(|&way| [way, -way]);
        let mut steps: Vec<_> = sides.map(|way| (at(way), length(way, 1.0), is_open(way))).collect();
        if let (true, &[u, v]) = (rules.diagonal, &self.sides[..]) {
            for (u, v) in [(u, v), (u, -v), (-u, v), (-u, -v)] {
                steps.push((at(u + v), length(u + v, 2f64.sqrt()), is_open(u) && is_open(v) && is_open(u + v)));
            }
        }
        steps
    }

    fn is_open(&self, cell: Place) -> bool {
        self.cells.contains(cell.0, cell.1) && (self.cost)(cell).is_some()
    }

    fn price(&self, from: Place, to: Place, length: f64) -> f64 {
        length * ((self.cost)(from).unwrap() + (self.cost)(to).unwrap()) / 2.0
    }

    fn spread(&self, from: Place, rules: &CellRules) -> BTreeMap<Place, f64> {
        let (mut costs, mut open) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, from))]));
        while let Some(Reverse((bits, cell))) = open.pop().filter(|_| self.is_open(from)) {
            if costs.contains_key(&cell) {
                continue;
            }
            costs.insert(cell, f64::from_bits(bits));
            for (other, length, is_open) in self.steps(cell, rules) {
                if is_open && !rules.avoid.contains(&other) {
                    open.push(Reverse(((f64::from_bits(bits) + self.price(cell, other, length)).to_bits(), other)));
                }
            }
        }
        costs
    }

    /// Asks every kind of question from one start, and gives the number of paths that there were.
    pub fn check(&self, dice: &mut Dice, navigator: &mut Navigator, ground: &dyn Ground, seed: u64) -> u32 {
        let CellRect { x0, y0, x1, y1, .. } = self.cells;
        let some = |dice: &mut Dice, count| -> Vec<_> {
            (0..count).map(|_| (x0 + dice.below(x1 - x0), y0 + dice.below(y1 - y0))).collect()
        };
        let count = dice.pick(&[0, 0, 6]);
        let (from, avoid, mut found) = (some(dice, 1)[0], some(dice, count), 0);
        let mut rules =
            CellRules { diagonal: dice.chance(0.6), in_steps: dice.chance(0.3), beside: false, avoid: &avoid };
        let costs = self.spread(from, &rules);
        // With costs from 0.001 to 1,000,000, the cheapest are kept to fewer digits.
        let (least, most) = ground.cost_range();
        let agree = |a: f64, b: f64| (a - b).abs() <= (1e-9 + 1e-13 * most / least) * b;
        for _ in 0..8 {
            let count = dice.pick(&[1, 1, 3]);
            let goals = some(dice, count);
            rules.beside = dice.chance(0.25);
            let beside = |&goal: &Place| self.steps(goal, &rules).into_iter().map(|step| step.0);
            let ends: Vec<_> = if rules.beside { goals.iter().flat_map(beside).collect() } else { goals.clone() };
            let cheapest = ends.iter().filter_map(|end| costs.get(end).copied()).reduce(f64::min);
            let path = navigator.find_cell_path_with(ground, from, &goals, &rules).unwrap();
            assert_eq!(path.is_some(), cheapest.is_some(), "seed {seed}: {from:?} to {goals:?}, {rules:?}");
            let (Some(path), Some(cheapest)) = (path, cheapest) else { continue };
            let (cells, mut length, mut cost) = (path.cells().collect::<Vec<_>>(), 0.0, 0.0);
            for pair in cells.windows(2) {
                let step = self.steps(pair[0], &rules).into_iter().find(|step| step.0 == pair[1]).unwrap();
                assert!(step.2 && !avoid.contains(&pair[1]), "seed {seed}");
                (length, cost) = (length + step.1, cost + self.price(pair[0], pair[1], step.1));
            }
            assert!(cells[0] == from && ends.contains(&cells[cells.len() - 1]) && cells.len() == path.cell_count());
            assert!(agree(path.length, length) && agree(path.cost, cost), "seed {seed}");
            assert!(agree(cost, cheapest), "seed {seed}: {cost} for {cheapest}");
            found += 1;
        }
        let budget =
            costs.values().nth(dice.below(costs.len().max(1) as i32) as usize).map_or(9.0, |cost| cost * 1.000_37);
        let within = navigator.cells_within(ground, from, budget, &rules).unwrap();
        assert_eq!(within.len(), costs.values().filter(|&&cost| cost <= budget).count(), "seed {seed}");
        assert!(within.iter().all(|one| agree(one.cost, costs[&one.cell])), "seed {seed}");
        assert!(within.is_sorted_by_key(|one| one.cost));
        found
    }
}

fn check_grid(dice: &mut Dice, navigator: &mut Navigator, grid: &Grid, seed: u64) -> u32 {
    let size = grid.cell_size();
    let twin = Twin {
        cells: grid.region(),
        center: &|(column, row)| Vec2::new(f64::from(column) * size.x, f64::from(row) * size.y),
        cost: &|(column, row)| (grid.get(column, row) == Cell::Open).then(|| grid.kind(column, row).cost),
        sides: vec![Vec2::new(size.x, 0.0), Vec2::new(0.0, size.y)],
    };
    twin.check(dice, navigator, grid, seed)
}

#[test]
fn a_grid_gives_the_cheapest_ways_through_edits() {
    let mut found = 0;
    for (seed, mut dice) in rounds(40) {
        let (columns, rows) = dice.pick(&[(9, 7), (70, 20), (20, 130), (64, 65), (129, 5)]);
        let (mut grid, mut navigator) = (dice.grid(columns, rows, 0.15), Navigator::default());
        if seed % 5 != 0 {
            paint_costs(&mut dice, &mut grid);
        }
        for _ in 0..4 {
            found += check_grid(&mut dice, &mut navigator, &grid, seed);
            dice.edit(&mut grid, 0.2);
            let (column, row) = dice.cell(&grid);
            grid.set_symbol(column, row, if seed % 5 != 0 { '=' } else { '.' }).unwrap();
        }
    }
    assert!(found > 600, "{found}");
}

#[test]
fn a_path_is_the_same_after_any_number_of_others() {
    for (seed, mut dice) in rounds(12) {
        let (mut grid, mut navigator) = (dice.grid(100, 90, 0.1), Navigator::default());
        paint_costs(&mut dice, &mut grid);
        let radius = 0.3 * shorter(&grid);
        for nth in 0..240 {
            let (from, to) = (dice.cell(&grid), dice.cell(&grid));
            let path = navigator.find_cell_path(&grid, from, to);
            if nth % 4 == 0 {
                assert_eq!(path, Navigator::default().find_cell_path(&grid, from, to), "seed {seed}");
                let [from, to] = [from, to].map(|(column, row)| grid.cell_center(column, row));
                let path = navigator.find_path(&grid, from, to, radius);
                assert!(
                    nth % 16 != 0 || path == Navigator::default().find_path(&grid, from, to, radius),
                    "seed {seed}"
                );
            }
            if nth == 200 {
                grid.set_rows(20, 45, &["=".repeat(60)]).unwrap();
            }
        }
    }
}

#[test]
fn a_collider_gives_the_cheapest_ways_in_its_maps_own_cells_in_every_orientation() {
    let mut found = 0;
    for ((seed, mut dice), orientation) in rounds(16).zip(ORIENTATIONS.into_iter().cycle()) {
        let (columns, rows) = dice.pick(&[(70, 9), (11, 70), (15, 14)]);
        let (mut map, mut collider) = priced_map(&mut dice, orientation, (columns, rows));
        let mut navigator = Navigator::default();
        for _ in 0..3 {
            for _ in 0..9 {
                let (column, row) = (dice.below(columns as i32), dice.below(rows as i32));
                map.set(0, column, row, Tile(dice.below(5) as u32)).unwrap();
            }
            let twin = Twin {
                cells: CellRect::sized(0, 0, columns, rows),
                center: &|(column, row)| map.layout().center(column, row),
                cost: &|(column, row)| TILE_COSTS[map.layers()[0].get(column, row).0 as usize],
                sides: sides(orientation),
            };
            found += twin.check(&mut dice, &mut navigator, &collider.on(&map), seed);
        }
    }
    assert!(found > 150, "{found}");
}

#[test]
fn a_smoothed_path_on_a_collider_is_no_dearer_than_the_cell_path_in_every_orientation() {
    let mut compared = 0;
    for ((seed, mut dice), orientation) in rounds(24).zip(ORIENTATIONS.into_iter().cycle()) {
        let (map, mut collider) = priced_map(&mut dice, orientation, (14, 14));
        let (ground, mut navigator, radius) = (collider.on(&map), Navigator::default(), dice.pick(&[3.0, 6.0, 9.0]));
        for _ in 0..12 {
            let [from, to] = [(); 2].map(|()| (dice.below(14), dice.below(14)));
            let Ok(Some(cells)) = navigator.find_cell_path_with(&ground, from, &[to], &CellRules::default()) else {
                continue;
            };
            let centers: Vec<_> = cells.cells().map(|(column, row)| map.layout().center(column, row)).collect();
            let is_walkable =
                |points: &[Vec2]| points.windows(2).all(|leg| ground.can_sweep(leg[0], leg[1], Body::Circle(radius)));
            if cells.cell_count() == 1 || !is_walkable(&centers) {
                continue;
            }
            let path = navigator.find_path(&ground, centers[0], centers[centers.len() - 1], radius).unwrap();
            assert!(path.reached && is_walkable(&path.points), "seed {seed}");
            assert!(path.cost <= cells.cost * (1.0 + 1e-9), "seed {seed}");
            // The map's own picking says which cell a point is in. Beside the point stands for either side of an edge.
            let cost_at = |point: Vec2| {
                let cells = [(1e-7, 2e-7), (-1e-7, -2e-7)].map(|nudge| map.layout().cell_at(point + Vec2::from(nudge)));
                let costs = cells.map(|(column, row)| TILE_COSTS[map.layers()[0].get(column, row).0 as usize]);
                costs[0].unwrap().min(costs[1].unwrap())
            };
            let sampled = sampled_cost(&path.points, cost_at);
            assert!((sampled - path.cost).abs() < 0.01 * path.cost, "seed {seed}: {sampled} for {path:?}");
            compared += 1;
        }
    }
    assert!(compared > 120, "{compared}");
}

#[test]
fn a_tower_cuts_the_way_exactly_when_building_it_would() {
    let mut answers = [0; 2];
    for (seed, mut dice) in rounds(150) {
        let mut grid = Grid::new(9, 6, Cell::Open, GridLayout::default()).unwrap();
        grid.paint(grid.region(), |_, _, open| if dice.chance(0.12) { Cell::Blocked } else { open });
        paint_costs(&mut dice, &mut grid);
        let mut navigator = Navigator::default();
        for _ in 0..4 {
            let [tower, starts, goals] =
                [6, 3, 2].map(|count| (0..count).map(|_| dice.cell(&grid)).collect::<Vec<_>>());
            let mut built = grid.clone();
            tower.iter().for_each(|&(column, row)| built.set(column, row, Cell::Blocked).unwrap());
            let has_way =
                |&from: &Place| goals.iter().any(|&to| Navigator::default().find_cell_path(&built, from, to).is_some());
            let is_cut = !starts.iter().all(has_way);
            assert_eq!(navigator.would_cut(&grid, &tower, &starts, &goals), Ok(is_cut), "seed {seed}");
            assert_eq!(Navigator::would_stop(&grid, &tower, &starts, &goals, 0.4), Ok(is_cut), "seed {seed}");
            answers[usize::from(is_cut)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 100), "{answers:?}");
    let hall = Grid::from_rows(&["........"; 3], GridLayout::default()).unwrap();
    let stops = |row| Navigator::would_stop(&hall, &[(4, row)], &[(0, 0)], &[(7, 2)], 0.8);
    assert_eq!([stops(0), stops(1)], [Ok(false), Ok(true)]);
}

#[test]
fn no_step_crosses_a_one_way_side() {
    let legend = Legend::new([('-', CellKind { one_way: Some(Side::Top), ..CellKind::default() })]).unwrap();
    let grid = Grid::from_rows_with(&["...", "--.", "..."], GridLayout::default(), legend).unwrap();
    let length = |from, to| Navigator::default().find_cell_path(&grid, from, to).unwrap().length;
    assert_eq!([length((0, 0), (0, 1)), length((0, 1), (0, 0)), length((0, 1), (0, 2))], [5.0, 5.0, 1.0]);
}

#[test]
fn on_a_huge_map_a_goal_past_the_reach_is_refused() {
    let mut map = empty_map(MapConfig { infinite: true, ..MapConfig::new(16, 16) });
    let layer = map.add_layer(LayerConfig::default()).unwrap();
    [-50_000, 50_000].into_iter().for_each(|place| map.set(layer, place, place, Tile(1)).unwrap());
    let mut collider =
        TileCollider::new(&map, WallRules { solid_layers: vec![layer], ..WallRules::default() }).unwrap();
    let (ground, reach, rules) = (collider.on(&map), Navigator::CELL_REACH as i32, CellRules::default());
    let find = |column| Navigator::default().find_cell_path_with(&ground, (-7, 3), &[(column, 3)], &rules);
    assert_eq!(find(reach - 7).unwrap().unwrap().cell_count(), reach as usize + 1);
    assert_eq!(find(9000), Err(NavError::TooFar { column: 9000, row: 3 }));
}
