use ttang::grid::{Grid, GridLayout};
use ttang::pixels::Image;
use ttang::query::{Edges, Ground};
use ttang::terrain::Terrain;
use ttang::tiles::collision::{TileCollider, WallRules};
use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};

/// Lends a drawing, in which `#` is a wall of 1 × 1, as each kind of ground. The grid comes first.
pub fn with_grounds(drawing: &str, edges: Edges, check: impl FnOnce(&[(&str, &dyn Ground)])) {
    let rows: Vec<_> = drawing.split_whitespace().collect();
    let (width, height) = (rows[0].len() as u32, rows.len() as u32);

    let mut grid = Grid::from_rows(&rows, GridLayout::default()).unwrap();
    grid.set_edges(edges);

    let cells: Vec<_> = rows.concat().bytes().map(|symbol| u8::from(symbol == b'#')).collect();
    let mut terrain = Terrain::from_mask(width, height, &cells).unwrap();
    terrain.set_edges(edges);

    let mut map = TileMap::new(MapConfig { columns: width, rows: height, ..MapConfig::new(1, 1) }).unwrap();
    map.add_tileset(1, Image::new(1, 1), &Sheet::new(1, 1)).unwrap();
    let walls = map.add_layer(LayerConfig::default()).unwrap();
    let tiles: Vec<_> = cells.iter().map(|&cell| Tile(cell.into())).collect();
    map.set_tiles(walls, grid.region(), &tiles).unwrap();
    let mut collider =
        TileCollider::new(&map, WallRules { solid_layers: vec![walls], ..WallRules::default() }).unwrap();
    collider.set_edges(edges);

    check(&[("grid", &grid), ("terrain", &terrain), ("collider", &collider.on(&map))]);
}
