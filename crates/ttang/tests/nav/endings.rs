//! Goals inside walls.

use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::nav::{FlowField, Navigator};

use crate::scenes::{describe, rounds, shorter};

fn walled(columns: u32, rows: u32, wall: CellRect) -> Grid {
    let mut grid = Grid::new(columns, rows, Cell::Open, GridLayout::square(16.0)).unwrap();
    grid.paint(wall, |_, _, _| Cell::Blocked);
    grid
}

#[test]
fn a_click_on_the_middle_of_a_wall_leads_to_its_near_side() {
    let (chest, wall) = (walled(7, 5, CellRect::sized(3, 2, 1, 1)), walled(41, 4, CellRect::sized(1, 1, 39, 1)));
    let thick = walled(41, 13, CellRect::sized(1, 2, 39, 9));
    for (grid, from, goal, end) in [
        (&chest, (104.0, 40.0), (56.0, 40.0), (70.0, 40.0)),
        (&chest, (8.0, 40.0), (56.0, 40.0), (42.0, 40.0)),
        (&chest, (56.0, 70.0), (56.0, 39.0), (56.0, 54.0)),
        (&wall, (328.0, 56.0), (328.0, 24.0), (328.0, 38.0)),
        (&wall, (328.0, 56.0), (300.0, 23.0), (300.0, 38.0)),
        (&wall, (328.0, 8.0), (328.0, 24.0), (328.0, 10.0)),
        (&wall, (328.0, 56.0), (328.0, 19.0), (328.0, 10.0)),
        (&thick, (328.0, 200.0), (300.0, 104.0), (300.0, 182.0)),
        (&thick, (328.0, 8.0), (300.0, 104.0), (300.0, 26.0)),
    ] {
        let (mut navigator, mut field) = (Navigator::default(), FlowField::new(6.0).unwrap());
        let path = navigator.find_path(grid, from.into(), goal.into(), 6.0).unwrap();
        assert!(path.points.last().unwrap().distance(end.into()) < 1e-9, "{from:?} to {goal:?}: {path:?}");
        field.set_goals(&[goal.into()]).unwrap();
        let heading = field.heading(&mut navigator, grid, from.into()).unwrap().unwrap();
        assert!(heading.distance < 1.1 * path.length() + 8.0, "{from:?} to {goal:?}: {heading:?}");
    }
}

#[test]
fn no_equally_near_side_of_a_wall_is_a_shorter_walk() {
    let mut ties = 0;
    for (seed, mut dice) in rounds(600) {
        let mut grid = dice.grid(20, 20, 0.1);
        let [width, height] = [(); 2].map(|()| dice.pick(&[1, 1, 1, 2, 3, 9]));
        let block = CellRect::sized(3 + dice.below(6), 3 + dice.below(6), width, height);
        let is_hollow = |x, y| seed % 2 == 0 && block.grown(-1).contains(x, y);
        grid.paint(block, |x, y, _| if is_hollow(x, y) { Cell::Open } else { Cell::Blocked });
        let (radius, mut navigator) = (dice.between(0.02, 0.5) * shorter(&grid), Navigator::default());
        let Some(start) = dice.place(&grid, radius) else { continue };
        let goal = (grid.cell_center(block.x0, block.y0) + grid.cell_center(block.x1 - 1, block.y1 - 1)) / 2.0;
        let path = navigator.find_path(&grid, start, goal, radius).unwrap();
        let left = path.points.last().unwrap().distance(goal);
        let (x, y) = (grid.cell_size().x * f64::from(width) / 2.0, grid.cell_size().y * f64::from(height) / 2.0);
        for offset in [(x + radius, 0.0), (-x - radius, 0.0), (0.0, y + radius), (0.0, -y - radius)] {
            let side = goal + Vec2::from(offset);
            if grid.fits(side, Body::Circle(radius)) && (side.distance(goal) - left).abs() < 1e-9 * left {
                let other = navigator.find_path(&grid, start, side, radius).unwrap();
                assert!(
                    !other.reached || path.length() <= other.length() + 0.3 * grid.cell_size().length(),
                    "seed {seed}: radius {radius}, to {goal:?}: {path:?}, not {other:?}\n{}",
                    describe(&grid)
                );
                ties += u32::from(other.reached && side.distance(*path.points.last().unwrap()) > radius);
            }
        }
    }
    assert!(ties > 200, "{ties}");
}
