use ttang::geometry::{CellRect, Rect, Vec2};
use ttang::grid::{Body, Cell};
use ttang::nav::{Navigator, Reach, narrow_gaps};

use crate::oracle::Oracle;
use crate::scenes::{describe, drawn, rounds, shorter};

#[test]
fn repaired_regions_equal_fresh_ones() {
    for (seed, mut dice) in rounds(12) {
        let walls = dice.pick(&[0.0, 0.1, 0.36]);
        let (mut grid, mut navigator) = (dice.grid(170, 130, walls), Navigator::default());
        let (radius, halves) = (dice.pick(&[0.3, 0.5, 0.7]) * shorter(&grid), dice.pick(&[0.0, 0.0, 0.5]));
        for _ in 0..12 {
            // Questions between edits leave the labels in every state from none to all.
            for _ in 0..dice.below(6) {
                (0..=dice.below(2)).for_each(|_| dice.edit(&mut grid, halves));
                navigator.connected(&grid, dice.point(&grid), dice.point(&grid), radius).unwrap();
            }
            let (column, row) = dice.cell(&grid);
            let cells = CellRect::sized(column, row, 1, 1).grown(dice.pick(&[5, 30, 200]));
            assert!(
                navigator.regions(&grid, radius, cells) == Navigator::default().regions(&grid, radius, cells),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn cells_are_reached_when_their_centres_are() {
    for (seed, mut dice) in rounds(100) {
        let (grid, mut navigator) = (dice.grid(14, 14, 0.2), Navigator::default());
        let radius = dice.between(0.0, 1.0) * shorter(&grid);
        let Some(start) = dice.place(&grid, radius) else { continue };
        let reach = navigator.reach(&grid, start, radius, grid.region()).unwrap();
        for ((column, row), reach) in grid.region().positions().zip(reach) {
            let center = grid.cell_center(column, row);
            if grid.get(column, row) == Cell::Open && grid.fits(center, Body::Circle(radius * 1.05)) {
                let reached = navigator.connected(&grid, start, center, radius).unwrap();
                assert_eq!(reach, if reached { Reach::Reached } else { Reach::CutOff }, "seed {seed}: {column}, {row}");
            }
        }
    }
}

#[test]
fn a_narrow_door_parts_regions_for_a_large_body_only() {
    let (grid, [start]) = drawn("...#... .A..... ...#...");
    let (mut navigator, row) = (Navigator::default(), CellRect::sized(0, 1, 7, 1));
    assert_eq!(navigator.regions(&grid, 0.5, row).unwrap(), [1; 7]);
    assert_eq!(navigator.regions(&grid, 0.9, row).unwrap(), [1, 1, 1, 0, 2, 2, 2]);
    let exit = Rect::new(5.2, 1.2, 0.1, 0.1);
    assert_eq!([0.5, 0.9].map(|radius| navigator.reaches(&grid, start, radius, exit)), [Ok(true), Ok(false)]);
    let corner = Rect::new(6.0, 2.0, 1.0, 1.0);
    assert_eq!(navigator.reaches(&grid, start, 0.5, corner), Ok(true));

    assert_eq!(narrow_gaps(&grid, 0.5, grid.region()).unwrap(), []);
    let middles: Vec<_> = narrow_gaps(&grid, 0.9, grid.region()).unwrap().iter().map(|gap| gap.middle()).collect();
    assert_eq!(middles, [Vec2::new(3.0, 1.5), Vec2::new(4.0, 1.5)]);
}

#[test]
fn whatever_stops_a_body_between_two_rooms_is_a_narrow_gap() {
    for (seed, mut dice) in rounds(200) {
        let grid = dice.grid(12, 12, 0.2);
        let radius = dice.between(0.3, 1.2) * shorter(&grid);
        let (Some(from), Some(to)) = (dice.place(&grid, radius), dice.place(&grid, radius)) else { continue };
        let (widest, gaps) =
            (Oracle::new(&grid, radius).widest(from, to), narrow_gaps(&grid, radius, grid.region()).unwrap());
        assert!(
            gaps.iter().all(|gap| gap.width() < 2.0 * radius && grid.line_of_sight(gap.middle(), gap.to, 0.0).unwrap()),
            "seed {seed}"
        );
        let is_listed = gaps.iter().any(|gap| (gap.width() / widest - 2.0).abs() < 1e-6);
        assert!(is_listed || !(0.0..radius).contains(&widest), "seed {seed}: {widest}\n{}", describe(&grid));
    }
}
