use proptest::prelude::*;
use ttang_formats::MapFile;

use super::*;

#[track_caller]
fn check(files: &[(&str, &str)], expected: &str) {
    let message = load(files).map(drop).unwrap_err().to_string();
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn each_fault_names_its_file_place_and_cause() {
    let bomb = tiled::packed(&vec![0; 1 << 22], "zlib");
    let data = |compression: &str, text: &str| {
        format!("<layer name='a'><data encoding='base64' compression='{compression}'>{text}</data></layer>")
    };
    for (body, expected) in [
        (layer("1,2,3"), r#"m:3: layer "ground": the data is short: it has 3 cells, and 2 x 2 takes 4"#),
        (layer("1,2,3,4,1"), r#"m:3: layer "ground": the data runs past its declared size"#),
        (layer("1,,3,4"), r#"m:3: layer "ground": cell number 2 is "", not a tile id"#),
        (
            layer("1,2,3,4").replace("sheet", "art/missing"),
            r#"m:2: tileset "set": cannot read the picture art/missing.png"#,
        ),
        (data("zlib", &bomb), r#"m:2: layer "a": the data runs past its declared size"#),
        (data("zlib", &bomb[..12]), r#"m:2: layer "a": the "#),
        (data("lzma", "AAAA"), r#"m:2: layer "a": the compression "lzma" is not"#),
        (
            "<layer width='99999' height='99999'><data/></layer>".into(),
            r#"m:2: layer "": 99999 x 99999 cells pass the limit"#,
        ),
        ("<objectgroup><object x='1,5'/></objectgroup>".into(), r#"m:2: layer "": x must be a number"#),
        (
            layer("1,2,3,4").replace("layer", "Layer"),
            r#"m:3: layer "ground": it has tiles or objects, but its kind is "Layer""#,
        ),
        ("<group>".repeat(200), "m:2: elements nest past the limit"),
    ] {
        check(&[("m", &tmx(&body))], expected);
    }
    check(&[("m", &tmx("").replace("orthogonal", "oblique"))], r#"m:1: the orientation "oblique" is not supported"#);
    check(&[("m", &tmx("<layer>").replace("</map>", ""))], "m:3: the file ends too early");
    check(&[("m", "{\n\"layers\": [{},")], "m:2: the file ends too early");
    check(&[("m", &"{\"layers\":[".repeat(60))], "m:1: values nest past the limit");
    check(&[("m", "{\n\"layers\": 5}")], "m:2: invalid type: integer `5`, expected an object or a list");
    check(&[("m", "<!DOCTYPE html><p>Welcome")], "m: HTML came back");
    check(&[("m", &ldtk::simple().replace("1.5.3", "0.9.3"))], r#"m: LDtk "0.9.3" is not supported"#);
}

#[test]
fn a_reference_cycle_is_named() {
    let tilesets = [("a", r#"<tileset source="b"/>"#), ("b", r#"{ "source": "a" }"#)];
    check(
        &[("m", &tmx(r#"<tileset firstgid="1" source="a"/>"#)), tilesets[0], tilesets[1]],
        "b:1: the references make a cycle: m -> a -> b -> a",
    );
    let map = tmx(r#"<objectgroup><object template="t"/></objectgroup>"#);
    check(
        &[("m", &map), ("t", r#"<template><object template="t"/></template>"#)],
        r#"t:1: layer "": the references make a cycle"#,
    );
}

#[test]
fn every_faulty_part_is_listed_and_a_missing_tileset_is_not_repeated_for_its_tiles() {
    let body = r#"<tileset firstgid="1" source="a.tsx"/><tileset firstgid="9" source="b.tsx"/>
        <layer><data encoding="csv">1,9,1,9</data></layer><layer><data encoding="csv">1</data></layer>"#;
    assert_eq!(load(&[("m", &tmx(body))]).map(drop).unwrap_err().problems.len(), 3);
}

fn samples() -> [String; 2] {
    let objects = r#"<objectgroup offsetx="1"><object gid="1" x="1" y="2" width="3" height="4" rotation="5"/><object><polygon points="0,0 8,8 0,8"/></object></objectgroup>"#;
    [tmx(&format!("{}{objects}", layer("1,2,3,4"))), ldtk::simple()]
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for sample in samples() {
        (0..sample.len()).for_each(|end| assert!(load(&[("m", &sample[..end])]).is_err(), "{}", &sample[..end]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_number_makes_a_panic(
        sample in 0..2usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&["0", "-1", "0.5", "999", "536870912", "4294967295", "1e308", "NaN"][..])), 1..4),
    ) {
        let mut text = samples()[sample].clone();
        for (index, number) in changes {
            let digits: Vec<_> = text.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).collect();
            let at = *index.get(&digits);
            text.replace_range(at..=at, number);
        }
        if let Ok(document) = load(&[("m", &text)]) {
            let rule = document.guess_collision_rule().unwrap_or_else(|unclear| unclear.candidates.last().cloned().unwrap_or_default());
            if let (Ok(map), Ok(walls)) = (document.to_tile_map(), document.wall_rules(&rule)) {
                let cells = Some(ttang::geometry::CellRect::sized(0, 0, 4, 4));
                ttang::collision::TileGrid::new(&map, ttang::collision::WallRules { cells, ..walls }).ok();
            }
        }
    }
}

#[test]
fn a_reading_that_waits_for_files_asks_for_all_it_can_and_succeeds_when_repeated() {
    for sample in samples() {
        let file = MapFile::open("m", &mut HashMap::from([("m".to_owned(), sample.clone().into_bytes())])).unwrap();
        let mut asked = Vec::new();
        let mut pending = |path: &str| {
            asked.push(path.to_owned());
            Err(std::io::ErrorKind::WouldBlock.into())
        };
        assert!(file.read(&mut pending, &ReadOptions::default()).is_err());
        let mut files: HashMap<_, _> =
            asked.into_iter().map(|path| (path, picture(16, 16, image::ImageFormat::Png))).collect();
        let document = file.read(&mut files, &ReadOptions::default()).unwrap();
        assert_eq!(format!("{:?}", document.layers), format!("{:?}", open(&sample).layers));
    }
}
