//! The maps that paths are timed on.

use ttang::grid::{Grid, GridLayout};

use crate::{Rng, data};

pub type Query = [(i32, i32); 2];

pub struct Map {
    pub name: String,
    pub grid: Grid,
    /// Pairs of cells that connect, in random order.
    pub queries: Vec<Query>,
}

/// The eight published maps, with their scenarios.
pub fn published() -> Vec<Map> {
    let names =
        ["arena2", "brc202d", "Aurora", "AR0011SR", "16room_000", "maze512-8-0", "random512-20-0", "Berlin_0_512"];
    let read = |file: String| Some(std::fs::read_to_string(data(&file)?).expect("a map is text"));
    let load = |name: &str| {
        let text = read(format!("paths/{name}.map"))?.replace(['@', 'T'], "#");
        let grid = Grid::from_rows(&text.lines().skip(4).collect::<Vec<_>>(), GridLayout::default()).ok()?;
        let query = |line: &str| {
            let mut numbers = line.split_whitespace().skip(4).map_while(|word| word.parse().ok());
            Some([(numbers.next()?, numbers.next()?), (numbers.next()?, numbers.next()?)])
        };
        let mut queries: Vec<_> = read(format!("paths/{name}.map.scen"))?.lines().filter_map(query).collect();
        Rng::with_seed(1).shuffle(&mut queries);
        Some(Map { name: name.into(), grid, queries })
    };
    names.into_iter().filter_map(load).collect()
}
