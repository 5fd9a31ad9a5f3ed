//! Pictures are compared with those of Tiled's own `tmxrasterizer`, where it is installed.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use ttang::geometry::CellRect;
use ttang::tiles::*;

use crate::scene::{ORDERS, STAGGERS, Scene};

#[test]
fn maps_look_as_they_do_in_tiled() {
    if Command::new("tmxrasterizer").arg("--version").env("QT_QPA_PLATFORM", "offscreen").output().is_err() {
        return eprintln!("SKIPPED: tmxrasterizer is not installed");
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tiled-pictures");
    std::fs::create_dir_all(&folder).unwrap();
    for seed in 0..60 {
        let mut scene = Scene::random(seed, !0);
        // Qt's sampling decides the pixels of a tile that is turned by 60°, or flipped half-way between two rows.
        let (orientation, odd) = (scene.config.orientation, scene.config.tile_height % 2 == 1);
        if matches!(orientation, Orientation::Hexagonal { .. }) {
            scene = Scene::random(seed, Tile::FLIP_X | Tile::FLIP_Y);
        } else if orientation == Orientation::Isometric && odd {
            scene = Scene::random(seed, 0);
        }
        let share = matching_share(&scene, &folder);
        assert!(share >= 0.999, "seed {seed}: {share} of {:?}", scene.config);
    }
    for seed in [6, 7, 8, 9] {
        let share = matching_share(&Scene::random(seed, !0), &folder);
        assert!(share >= 0.99, "seed {seed}: {share} with turned hexagons");
    }
}

/// The share of pixels that are within 3 of Tiled's in every channel.
fn matching_share(scene: &Scene, folder: &Path) -> f64 {
    let (mut map, theirs) = (scene.build(), rasterize(scene, folder));
    map.round_like_tiled();
    let ours = map.to_image(map.frame(), 0..u32::MAX, 0).unwrap();
    assert_eq!((ours.width(), ours.height()), theirs.dimensions(), "{:?}", scene.config);
    let pairs = ours.pixels().iter().zip(theirs.pixels());
    let near = pairs.filter(|(ours, theirs)| (0..4).all(|at| ours.0[at].abs_diff(theirs.0[at]) <= 3));
    near.count() as f64 / map.frame().area() as f64
}

fn rasterize(scene: &Scene, folder: &Path) -> image::RgbaImage {
    for (index, (image, _)) in scene.sheets.iter().enumerate() {
        let path = folder.join(format!("{index}.png"));
        image::save_buffer(path, image.as_bytes(), image.width(), image.height(), image::ColorType::Rgba8).unwrap();
    }
    std::fs::write(folder.join("map.tmx"), tmx(scene)).unwrap();
    let mut command = Command::new("tmxrasterizer");
    command.args(["--no-smoothing", "map.tmx", "map.png"]).current_dir(folder).env("QT_QPA_PLATFORM", "offscreen");
    assert!(command.output().unwrap().status.success());
    image::open(folder.join("map.png")).unwrap().into_rgba8()
}

fn tmx(scene: &Scene) -> String {
    let MapConfig { tile_width, tile_height, columns, rows, infinite, render_order, .. } = scene.config;
    let (orientation, stagger, side) = match scene.config.orientation {
        Orientation::Orthogonal => ("orthogonal", Stagger::OddRows, 0),
        Orientation::Isometric => ("isometric", Stagger::OddRows, 0),
        Orientation::Staggered(stagger) => ("staggered", stagger, 0),
        Orientation::Hexagonal { stagger, side } => ("hexagonal", stagger, side),
    };
    let stagger = STAGGERS.iter().position(|&each| each == stagger).unwrap();
    let (axis, index) = (["y", "x"][stagger / 2], ["odd", "even"][stagger % 2]);
    let order = ORDERS.iter().position(|&each| each == render_order).unwrap();
    let order = ["right-down", "right-up", "left-down", "left-up"][order];
    let mut text = format!(
        r#"<map orientation="{orientation}" renderorder="{order}" width="{columns}" height="{rows}" infinite="{}"
        tilewidth="{tile_width}" tileheight="{tile_height}" hexsidelength="{side}" staggeraxis="{axis}" staggerindex="{index}">"#,
        u8::from(infinite),
    );
    for (index, (_, Sheet { tile_width, tile_height, margin, spacing, style, .. })) in scene.sheets.iter().enumerate() {
        let (first, (x, y)) = (1 + 4 * index, style.offset);
        write!(
            text,
            r#"<tileset firstgid="{first}" name="{index}" tilewidth="{tile_width}" tileheight="{tile_height}"
            margin="{margin}" spacing="{spacing}"><tileoffset x="{x}" y="{y}"/><image source="{index}.png"/></tileset>"#
        )
        .unwrap();
    }
    for (LayerStyle { visible, opacity, tint, offset, .. }, CellRect { x0, y0, .. }, tiles) in &scene.layers {
        let mut data = tiles.iter().map(|tile| tile.0.to_string()).collect::<Vec<_>>().join(",");
        if infinite {
            data = format!(r#"<chunk x="{x0}" y="{y0}" width="{columns}" height="{rows}">{data}</chunk>"#);
        }
        let (visible, tint) = (u8::from(*visible), u32::from_be_bytes(tint.0).rotate_right(8));
        write!(
            text,
            r##"<layer width="{columns}" height="{rows}" visible="{visible}" opacity="{opacity}" tintcolor="#{tint:08x}"
            offsetx="{}" offsety="{}"><data encoding="csv">{data}</data></layer>"##,
            offset.x, offset.y,
        )
        .unwrap();
    }
    text + "</map>"
}
