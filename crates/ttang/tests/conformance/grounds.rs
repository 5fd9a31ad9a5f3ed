use ttang::grid::{Grid, GridLayout};
use ttang::query::{Edges, Ground};
use ttang::terrain::Terrain;

/// Lends a drawing, in which `#` is a wall of 1 × 1, as each kind of ground. The grid comes first.
pub fn with_grounds(drawing: &str, edges: Edges, check: impl FnOnce(&[(&str, &dyn Ground)])) {
    let rows: Vec<_> = drawing.split_whitespace().collect();
    let (width, height) = (rows[0].len() as u32, rows.len() as u32);

    let mut grid = Grid::from_rows(&rows, GridLayout::default()).unwrap();
    grid.set_edges(edges);

    let cells: Vec<_> = rows.concat().bytes().map(|symbol| u8::from(symbol == b'#')).collect();
    let mut terrain = Terrain::from_mask(width, height, &cells).unwrap();
    terrain.set_edges(edges);

    check(&[("grid", &grid), ("terrain", &terrain)]);
}
