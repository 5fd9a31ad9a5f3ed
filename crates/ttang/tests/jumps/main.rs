//! Jump routes. Levels are drawn in cells of 16, with the walker's feet at the bottom of `S` and the goal at that of `G`.

mod brute;
mod changes;
mod coverage;
mod laziness;
mod moves;

use brute::{STEP, follow, landed};
use ttang::body::{BodySize, Walker, WalkerConfig};
use ttang::geometry::Vec2;
use ttang::grid::{Grid, GridLayout, Legend};
use ttang::nav::{Navigator, Pursuit, WalkerFollower};
use ttang::query::Edges;

const SIZE: BodySize = BodySize { width: 12.0, height: 14.0 };

/// Each clears three cells upward, and not four: a hero, one with no inertia, a slippery one, and one that cannot steer
/// in the air and turns at walls.
fn kinds() -> [WalkerConfig; 4] {
    let hero = WalkerConfig::platformer(SIZE, 56.0, 0.7).unwrap();
    let plain = WalkerConfig {
        size: SIZE,
        speed: hero.speed,
        gravity: hero.gravity,
        jump_speed: hero.jump_speed,
        ..WalkerConfig::default()
    };
    [
        hero,
        WalkerConfig { air_control: 1e5, turn_at_walls: false, ..plain },
        WalkerConfig { acceleration: 400.0, air_control: 400.0, ..hero },
        plain,
    ]
}

struct Scene {
    grid: Grid,
    navigator: Navigator,
    walker: Walker,
    follower: WalkerFollower,
    goal: Vec2,
}

/// With nothing under its bottom row.
fn grid(rows: &[impl AsRef<str>]) -> Grid {
    let legend =
        Legend::from_json(r#"{ "-": { "oneWay": "top" }, "H": { "climb": true }, "S": {}, "G": {} }"#).unwrap();
    let mut grid = Grid::from_rows_with(rows, GridLayout::square(16.0), legend).unwrap();
    grid.set_edges(Edges { bottom: false, top: false, ..Edges::SOLID });
    grid
}

fn feet(column: i32, row: i32) -> Vec2 {
    Vec2::new(f64::from(column) * 16.0 + 8.0, f64::from(row) * 16.0 + 16.0)
}

impl Scene {
    fn new(drawing: &str, config: WalkerConfig) -> Self {
        let grid = grid(&drawing.split_whitespace().collect::<Vec<_>>());
        let find = |symbol| {
            grid.region().positions().find(|&(x, y)| grid.symbol(x, y) == symbol).map(|(x, y)| feet(x, y)).unwrap()
        };
        let (walker, goal) = (landed(&grid, Walker::new(find('S'), config)), find('G'));
        let mut follower = WalkerFollower::new(STEP).unwrap();
        follower.set_goal(goal).unwrap();
        Self { grid, navigator: Navigator::default(), walker, follower, goal }
    }

    fn tick(&mut self) -> Pursuit {
        let steering = self.follower.steer(&mut self.navigator, &self.grid, &mut self.walker).unwrap();
        assert!(!self.walker.step(&self.grid, STEP).unwrap().left);
        steering
    }

    #[track_caller]
    fn run_until(&mut self, is_over: impl Fn(&Walker, Pursuit) -> bool) -> Pursuit {
        for _ in 0..3000 {
            let steering = self.tick();
            if is_over(&self.walker, steering) {
                return steering;
            }
        }
        panic!("it is still at {:?}", self.walker.position);
    }

    #[track_caller]
    fn finish(&mut self) -> Pursuit {
        self.run_until(|_, steering| steering.arrived)
    }
}

/// Numbers below a limit.
fn random(mut seed: u64) -> impl FnMut(i32) -> i32 {
    move |limit| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as i32 % limit
    }
}

/// Ledges, blocks, slopes, platforms, ladders and pits, strewn over 40 by 22 cells. The bottom left corner is clear.
fn strewn(seed: u64) -> Grid {
    let (mut grid, mut random) = (grid(&vec![".".repeat(40); 22]), random(seed));
    let mut put = |x: i32, y: i32, width: i32, height: i32, symbol| {
        (0..width * height).for_each(|nth| drop(grid.set_symbol(x + nth % width, y + nth / width, symbol)));
    };
    put(0, 21, 40, 1, '#');
    for _ in 0..42 {
        let (x, y, length) = (random(40), 2 + random(19), 1 + random(5));
        match random(9) {
            0..3 => put(x, y, length, 1, '#'),
            3 => put(x, y, 1 + random(2), length, '#'),
            4 | 5 => put(x, y, length, 1, '-'),
            6 => put(x, y, 1, length + 2, 'H'),
            7 => (0..length).for_each(|nth| {
                put(x + nth, y - nth, 1, 1, '7');
                put(x + nth + 1, y - nth, 1, 1, '#');
            }),
            _ => put(x, 21, length, 1, '.'),
        }
    }
    put(0, 18, 3, 3, '.');
    put(0, 21, 3, 1, '#');
    grid
}
