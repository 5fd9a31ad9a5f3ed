//! Runs the Rust snippets of the guides as tests.

macro_rules! guides {
    ($($name:ident: $file:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../../docs/guides/", $file, ".md"))]
        #[doc = include_str!(concat!("../../../docs/guides/", $file, ".ko.md"))]
        mod $name {}
    )*};
}

guides! {
    bodies: "bodies",
    bundlers: "bundlers",
    drawing: "drawing",
    editor: "editor",
    importing: "importing",
    levels: "levels",
    paths: "paths",
    physics: "physics",
    platformer: "platformer",
    sand_and_water: "sand-and-water",
    strategy: "strategy",
    terrain: "terrain",
    tile_maps: "tile-maps",
    tile_worlds: "tile-worlds",
}
