//! Queries, islands and outlines, on the scenes that bench/support/grounds.mjs writes: `bodies queries|islands FOLDER`.

mod islands;
mod queries;

use std::path::Path;

use ttang::terrain::Terrain;

#[derive(serde::Deserialize)]
struct Scene {
    name: String,
    file: String,
    width: u32,
    height: u32,
    /// Points on the ground's surface.
    blasts: Vec<(f64, f64)>,
    /// The row that has half of the solid cells above it.
    cut: u32,
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let folder = Path::new(&arguments[2]);
    let scenes: Vec<Scene> = serde_json::from_slice(&std::fs::read(folder.join("scenes.json")).unwrap()).unwrap();
    for scene in &scenes {
        let cells = std::fs::read(folder.join(&scene.file)).unwrap();
        let terrain = Terrain::from_mask(scene.width, scene.height, &cells).unwrap();
        if arguments[1] == "queries" { queries::run(scene, &terrain) } else { islands::run(scene, &terrain) }
    }
}
