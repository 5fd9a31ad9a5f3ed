use ttang::grid::Grid;
use ttang::nav::{Navigator, Path, Search};

use crate::oracle::assert_walkable;
use crate::scenes::{Dice, rounds, shorter};

/// The path, and the number of calls that it took.
fn finish(mut advance: impl FnMut() -> Option<Path>) -> (Path, u32) {
    (1..1_000_000).find_map(|calls| Some((advance()?, calls))).expect("the search ends")
}

#[test]
fn a_budget_changes_only_how_many_calls_a_search_takes() {
    let mut most_calls = 0;
    for (seed, mut dice) in rounds(30) {
        let (grid, mut navigator) = (dice.grid(100, 100, 0.1), Navigator::default());
        let (radius, budget) = (dice.between(0.0, 0.8) * shorter(&grid), dice.pick(&[0, 1, 50, 1000]));
        let (from, to) = (dice.point(&grid), dice.point(&grid));
        let mut search = Search::new(from, to, radius).unwrap();
        let (path, calls) = finish(|| search.advance(&mut navigator, &grid, budget).unwrap());
        assert_eq!(path, navigator.find_path(&grid, from, to, radius).unwrap(), "seed {seed}");
        most_calls = most_calls.max(calls);
    }
    assert!(most_calls > 100);
}

#[test]
fn a_search_ends_with_a_walkable_path_though_every_frame_has_an_edit() {
    for (seed, mut dice) in rounds(30) {
        let (mut grid, mut navigator) = (dice.grid(70, 70, 0.1), Navigator::default());
        let radius = dice.between(0.0, 0.6) * shorter(&grid);
        let (Some(from), Some(to)) = (dice.place(&grid, radius), dice.place(&grid, radius)) else { continue };
        let mut search = Search::new(from, to, radius).unwrap();
        let (path, _) = finish(|| {
            dice.edit(&mut grid, 0.3);
            search.advance(&mut navigator, &grid, 100).unwrap()
        });
        assert_walkable(&grid, &path, radius);
        assert_eq!(navigator.connected(&grid, from, to, radius), Ok(path.reached), "seed {seed}");
    }
}

#[test]
fn searches_for_more_radii_than_are_remembered_all_end() {
    let mut dice = Dice::new(3);
    let (grid, mut navigator): (Grid, _) = (dice.grid(40, 40, 0.1), Navigator::default());
    let mut searches = Vec::from_iter((0..40).map(|_| {
        let radius = dice.between(0.1, 0.4) * shorter(&grid);
        let (from, to) = (dice.place(&grid, radius).unwrap(), dice.point(&grid));
        (Search::new(from, to, radius).unwrap(), Navigator::default().find_path(&grid, from, to, radius).unwrap())
    }));
    for _ in 0..100 {
        searches.retain_mut(|(search, expected)| {
            search.advance(&mut navigator, &grid, 20).unwrap().inspect(|path| assert_eq!(path, expected)).is_none()
        });
    }
    assert_eq!(searches.len(), 0);
}
