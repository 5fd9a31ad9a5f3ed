//! Walkers and projectiles on grounds whose slopes are exact.

use ttang::body::{BodySize, Flight, Footing, Impact, Projectile, ProjectileConfig, Walker, WalkerConfig};
use ttang::geometry::Vec2;
use ttang::grid::{Grid, GridLayout};
use ttang::query::{Body, Edges, Ground};

use crate::scenes::{Dice, STEP, grid, rubble};

const HILL: [&str; 5] = ["............", "............", ".....79.....", "..7####9..79", "############"];

fn fits(ground: &impl Ground, walker: &Walker) -> bool {
    !ground.overlaps_rect(walker.bounds()).unwrap()
}

#[test]
fn it_keeps_its_horizontal_speed_and_its_footing_over_slopes_of_any_cell_size() {
    let mut dice = Dice::new(30);
    for round in 0..150 {
        let cell = Vec2::from([(16.0, 16.0), (1.0, 1.0), (64.0, 8.0), (0.3, 0.1), (32.0, 16.0)][round % 5]);
        let ground = Grid::from_rows(&HILL, GridLayout::new(cell.x, cell.y)).unwrap();
        let size = BodySize { width: cell.x * dice.between(0.1, 1.0), height: cell.y * dice.between(0.2, 1.9) };
        let (speed, seconds) = (cell.x * [2.0, 9.0, 150.0][round % 3], [STEP, 1.0 / 60.0, 0.003][round / 50]);
        let step_height = if round % 2 == 0 { 0.0 } else { cell.y / 4.0 };
        let mut walker =
            Walker::new((cell.x, 4.0 * cell.y), WalkerConfig { size, speed, step_height, ..Default::default() });
        walker.footing = Footing::Grounded;
        while walker.position.x + speed * seconds < 11.4 * cell.x {
            let (x, step) = (walker.position.x, walker.step(&ground, seconds).unwrap());
            assert!(step == Default::default() && fits(&ground, &walker), "{step:?} {walker:?}");
            assert!((walker.position.x - x - speed * seconds).abs() < 1e-9, "{walker:?}");
            let mut standing = Walker { direction: 0.0, ..walker };
            standing.step(&ground, 0.05).unwrap();
            assert_eq!((standing.position, standing.footing), (walker.position, Footing::Grounded));
        }
    }
}

#[test]
fn it_climbs_a_step_only_up_to_its_limit_and_under_a_roof() {
    let ground = grid("....### ....### ....... ....... ....### #######", 4.0);
    for (step_height, height, x) in
        [(4.0, 8.0, 26.0), (3.9, 8.0, 14.0), (9.0, 8.0, 26.0), (9.0, 8.1, 14.0), (9.0, 1.0, 26.0)]
    {
        let size = BodySize { width: 4.0, height };
        let mut walker =
            Walker::new((4.0, 20.0), WalkerConfig { size, step_height, turn_at_walls: false, ..Default::default() });
        walker.step(&ground, 3.0).unwrap();
        assert_eq!(walker.position.x, x, "{walker:?}");
    }
}

#[test]
fn a_slope_too_steep_for_its_step_is_a_wall_at_any_frame_rate() {
    for (rise, seconds) in
        [3.9, 4.1, 30.0].into_iter().flat_map(|rise| [1e-3, STEP, 0.1].map(|seconds| (rise, seconds)))
    {
        let ground = Grid::from_rows(&["...", ".7#"], GridLayout::new(10.0, 10.0 * rise)).unwrap();
        let mut walker = Walker::new((3.0, 20.0 * rise), WalkerConfig { turn_at_walls: false, ..Default::default() });
        (0..(2.0 / seconds) as u32).for_each(|_| assert!(!walker.step(&ground, seconds).unwrap().fell));
        assert_eq!(walker.position.x > 20.0, rise < 4.0, "{rise} {seconds}: {walker:?}");
    }
}

#[test]
fn it_jumps_along_a_wall_and_up_a_slope_without_catching() {
    let ground = Grid::from_rows(&HILL, GridLayout::square(16.0)).unwrap();
    for (x, direction) in [(2.0, -1.0), (38.0, 1.0)] {
        let mut walker = Walker::new((x, 40.0), WalkerConfig { turn_at_walls: false, ..Default::default() });
        walker.direction = 0.0;
        walker.step(&ground, 1.0).unwrap();
        let y = walker.position.y;
        walker.direction = direction;
        assert!(walker.jump() && !walker.step(&ground, 0.3).unwrap().landed);
        assert!((y - walker.position.y - 18.0).abs() < 1e-6, "{walker:?}");
    }
}

#[test]
fn it_never_overlaps_a_grid_or_leaves_its_room_whatever_happens() {
    let (mut dice, mut grounded) = (Dice::new(31), 0);
    for round in 0..200 {
        let mut ground = rubble(&mut dice, 0.2);
        (0..10).for_each(|row| drop(ground.set_rows(7, row, &["#"])));
        ground.set_edges(if round % 2 == 0 { Edges::SOLID } else { Edges::default() });
        let cell = ground.cell_size();
        let size = BodySize { width: cell.x * dice.between(0.15, 1.2), height: cell.y * dice.between(0.15, 1.5) };
        let (speed, gravity, jump_speed) = (cell.x * dice.between(1.0, 30.0), cell.y * 40.0, cell.y * 14.0);
        let step_height = cell.y * [0.0, 0.3, 1.0][round % 3];
        let config =
            WalkerConfig { size, speed, gravity, jump_speed, step_height, air_control: speed, ..Default::default() };
        let mut walker = Walker::new(ground.origin() + Vec2::new(3.0 * cell.x, 5.0 * cell.y), config);
        walker.step(&ground, STEP).unwrap();
        let is_left = |walker: &Walker| walker.position.x < ground.origin().x + 7.5 * cell.x;
        let (was_left, has_roof) = (is_left(&walker), ground.edges().top);
        for tick in 0..if walker.footing == Footing::Buried { 0 } else { 400 } {
            if dice.chance(0.02) {
                let throw = Vec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0));
                walker.knock(throw * [cell.x * 20.0, 1e5, if has_roof { 1e300 } else { 0.0 }][tick % 3]);
            } else if dice.chance(0.02) {
                walker.jump();
            }
            let before = walker;
            let step = walker.step(&ground, STEP).unwrap();
            assert!(!step.rescued && fits(&ground, &walker), "{before:?} to {walker:?}");
            assert!(!has_roof || is_left(&walker) == was_left, "{before:?} to {walker:?}");
            grounded += u32::from(walker.footing == Footing::Grounded);
        }
    }
    assert!(grounded > 10_000, "{grounded}");
}

#[test]
fn a_wall_painted_over_it_moves_it_out() {
    let mut ground = grid("..... ..... #####", 16.0);
    let mut walker = Walker::new((34.0, 32.0), WalkerConfig { speed: 0.0, ..Default::default() });
    ground.set_rows(2, 1, &["#"]).unwrap();
    assert!(walker.step(&ground, STEP).unwrap().rescued);
    assert_eq!(walker.position, Vec2::new(30.0, 32.0));
}

#[test]
fn a_shell_says_which_cell_it_hit() {
    let mut shell = Projectile::new((8.0, 8.0), (1e6, 0.0), ProjectileConfig { gravity: 0.0, ..Default::default() });
    let Some(Impact::Ground(hit)) = shell.step(&grid("...7.", 16.0), STEP, &[]).unwrap().impact else { panic!() };
    assert!((hit.column, hit.row) == (3, 0) && hit.position.distance(Vec2::new(56.0, 8.0)) < 1e-9);
}

#[test]
fn grenades_stay_out_of_a_grid_s_walls_and_end_at_rest() {
    let mut dice = Dice::new(32);
    for round in 0..200 {
        let ground = rubble(&mut dice, 0.25);
        let radius = ground.cell_size().x * [0.0, 0.1, 0.4][round % 3];
        let from = ground.nearest_place(ground.origin() + ground.cell_size() * 3.3, Body::Circle(radius), 1e9).unwrap();
        let config = ProjectileConfig { radius, bounce: dice.between(0.05, 0.9), ..Default::default() };
        let mut grenade = Projectile::new(from, (dice.between(-200.0, 200.0), dice.between(-200.0, 200.0)), config);
        while grenade.flight == Flight::Flying {
            grenade.step(&ground, 0.1, &[]).unwrap();
            assert!(ground.fits(grenade.position, Body::Circle(radius)) && grenade.age < 60.0, "{grenade:?}");
        }
        assert_eq!(grenade.flight, Flight::Resting);
    }
}
