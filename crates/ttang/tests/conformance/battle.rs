//! One scripted battle over all three grounds. tests/support/battle.mjs plays it in Node and in Chromium.

use ttang::body::{Projectile, ProjectileConfig, Walker, WalkerConfig};
use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::nav::{Follower, Navigator};
use ttang::pixels::Image;
use ttang::query::Ground;
use ttang::terrain::Terrain;
use ttang::tiles::collision::{Outline, TileCollider, TileWall, WallRules};
use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};

const ROWS: [&str; 8] = [
    "................",
    "................",
    "......##........",
    "................",
    "...........7#...",
    "..7#9.....7##...",
    "################",
    "################",
];

/// The bodies on one ground.
struct Squad {
    walker: Walker,
    shell: Projectile,
    puck: Vec2,
    flyer: Vec2,
    follower: Follower,
    navigator: Navigator,
}

fn shell(frame: i32) -> Projectile {
    let config = ProjectileConfig { bounce: 0.6, radius: 1.5, ..ProjectileConfig::default() };
    Projectile::new((12.0, 12.0), (20.0 + f64::from(frame) / 4.0, -10.0), config)
}

impl Squad {
    fn new() -> Self {
        let (walker, place) = (Walker::new((6.0, 30.0), WalkerConfig::default()), Vec2::new(8.0, 8.0));
        let (follower, navigator) = (Follower::new(3.0).unwrap(), Navigator::default());
        Self { walker, shell: shell(0), puck: place, flyer: place, follower, navigator }
    }

    fn step(&mut self, ground: &dyn Ground, frame: i32) -> [Vec2; 4] {
        if frame % 50 == 0 {
            self.walker.jump();
            self.shell = shell(frame);
            self.follower.set_goal(Some(Vec2::new(f64::from(120 - frame % 100), 42.0))).unwrap();
        }
        self.walker.step(ground, 1.0 / 60.0).unwrap();
        self.shell.step(ground, 1.0 / 60.0, &[]).unwrap();
        self.puck = ground.move_circle(self.puck, Vec2::new(0.4, 0.3), 3.0).unwrap().position;
        self.flyer = self.follower.step(&mut self.navigator, ground, self.flyer, 1.5).unwrap().position;
        [self.walker.position, self.shell.position, self.puck, self.flyer]
    }
}

#[test]
fn the_battle_over_three_grounds_has_its_pinned_hash() {
    let mut grid = Grid::from_rows(&ROWS, GridLayout::square(8.0)).unwrap();
    let cells =
        (0..128 * 64).map(|at| u8::from(!grid.is_open((f64::from(at % 128) + 0.5, f64::from(at / 128) + 0.25))));
    let mut terrain = Terrain::from_mask(128, 64, &cells.collect::<Vec<_>>()).unwrap();

    let mut map = TileMap::new(MapConfig { columns: 16, rows: 8, ..MapConfig::new(8, 8) }).unwrap();
    map.add_tileset(1, Image::new(24, 8), &Sheet::new(8, 8)).unwrap();
    let layer = map.add_layer(LayerConfig::named("walls")).unwrap();
    let tiles: Vec<_> = ROWS.concat().chars().map(|symbol| Tile(".#79".find(symbol).unwrap() as u32)).collect();
    map.set_tiles(layer, grid.region(), &tiles).unwrap();
    let ramp = Outline { points: vec![(0.0, 8.0).into(), (8.0, 3.0).into(), (8.0, 8.0).into()], closed: true };
    let tiles = vec![(2, TileWall::Shapes(vec![ramp])), (3, TileWall::Cell(Cell::from_symbol('9').unwrap()))];
    let rules = WallRules { solid_layers: vec![layer], tiles, ..WallRules::default() };
    let mut collider = TileCollider::new(&map, rules).unwrap();

    let (mut squads, mut hash) = ([Squad::new(), Squad::new(), Squad::new()], 0u32);
    let mut mix = |bits: u64| {
        hash = [bits as u32, (bits >> 32) as u32].iter().fold(hash, |hash, word| (hash ^ word).wrapping_mul(16_777_619))
    };
    let start = (terrain.snapshot(), grid.snapshot(), map.snapshot());
    for frame in 0..300 {
        if frame % 20 == 10 {
            let (column, row) = (frame * 7 / 10 % 16, 4 + frame / 20 % 3);
            terrain.explode((f64::from(8 * column + 4), f64::from(8 * row + 4)), 6.5).unwrap();
            grid.set(column, row, Cell::Open).unwrap();
            map.set(layer, column, row, Tile(0)).unwrap();
        }
        if frame == 160 {
            terrain.restore(&start.0).unwrap();
            grid.restore(&start.1).unwrap();
            map.restore(&start.2).unwrap();
        }
        let grounds: [&dyn Ground; 3] = [&terrain, &grid, &collider.on(&map)];
        for place in squads.iter_mut().zip(grounds).flat_map(|(squad, ground)| squad.step(ground, frame)) {
            [place.x, place.y].into_iter().for_each(|number| mix(number.to_bits()));
        }
    }
    [terrain.hash(), grid.hash(), map.hash()].into_iter().for_each(&mut mix);
    assert_eq!(hash, 1_725_761_735);
}
