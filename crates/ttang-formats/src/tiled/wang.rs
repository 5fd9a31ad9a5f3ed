//! Wang sets, as Tiled has written them since 1.1, and the terrain types that they replaced in 1.5.

use std::collections::HashMap;

use ttang::tiles::Tile;

use super::node::{Node, whole};
use crate::problem::Result;
use crate::session::Session;
use crate::{Tileset, WangKind, WangSet, WangTile};

/// What the engine takes.
const MOST_COLORS: usize = 254;
const MOST_TILES: usize = 1 << 16;

/// The sets of the tileset that `node` is. One that is damaged is left out, since the map is drawn without it.
pub fn sets(session: &mut Session, node: &Node, tileset: &Tileset) -> Vec<WangSet> {
    let listed = list(node, "wangsets", "wangset").map(|set| (set, wang_set(set)));
    let terrain = list(node, if node.is_xml { "terraintypes" } else { "terrains" }, "terrain").next();
    let (mut sets, mut probabilities) = (Vec::new(), None);
    for (source, set) in listed.chain(terrain.map(|first| (first, terrain_set(node)))) {
        match set.and_then(|set| checked(set, source)) {
            Ok(mut set) => {
                let probabilities = probabilities.get_or_insert_with(|| tile_probabilities(node));
                set.tiles.retain(|tile| tileset.image(Tile(tile.tile).id()).is_some());
                for tile in &mut set.tiles {
                    tile.probability = probabilities.get(&Tile(tile.tile).id()).copied().unwrap_or(1.0);
                }
                let allows = |key| {
                    node.child("transformations").is_some_and(|all| all.flag(key).is_ok_and(|flag| flag == Some(true)))
                };
                (set.flip_x, set.flip_y, set.rotate) = (allows("hflip"), allows("vflip"), allows("rotate"));
                set.prefer_untransformed = allows("preferuntransformed");
                sets.push(set);
            }
            Err(mut problem) => {
                problem.message += "; the Wang set is left out";
                session.leave_out(problem);
            }
        }
    }
    sets
}

fn wang_set(node: &Node) -> Result<WangSet> {
    let names = |element, array| Vec::from_iter(node.each(element, array).map(|color| color.text("name")));
    // Before 1.5, edges and corners each numbered their own colours.
    let (edges, corners) = (names("wangedgecolor", "edgecolors"), names("wangcornercolor", "cornercolors"));
    let (first_corner, mut tiles) = (edges.len() as i64, Vec::new());
    for entry in node.each("wangtile", "wangtiles") {
        let mut points = match entry.get("wangid").and_then(|text| text.strip_prefix("0x")) {
            Some(digits) => {
                u32::from_str_radix(digits, 16).ok().map(|id| std::array::from_fn(|at| (id >> (4 * at) & 15).into()))
            }
            None => numbers(entry, "wangid"),
        };
        points
            .iter_mut()
            .flatten()
            .skip(1)
            .step_by(2)
            .filter(|color| **color > 0)
            .for_each(|color| *color = color.saturating_add(first_corner));
        let mut tile = entry.required::<u32>("tileid", 0, Tile::MAX_ID.into())?;
        for (key, flag) in [("hflip", Tile::FLIP_X), ("vflip", Tile::FLIP_Y), ("dflip", Tile::FLIP_DIAGONAL)] {
            tile |= flag * u32::from(entry.flag(key)? == Some(true));
        }
        tiles.push(wang_tile(entry, tile, points)?);
    }
    let uses =
        |first: usize| tiles.iter().any(|tile| tile.colors.iter().skip(first).step_by(2).any(|&color| color != 0));
    let kinds = [("corner", WangKind::Corner), ("edge", WangKind::Edge), ("mixed", WangKind::Mixed)];
    let kind = node.choice("type", &kinds)?.unwrap_or(match (uses(0), uses(1)) {
        (false, _) => WangKind::Corner,
        (true, false) => WangKind::Edge,
        (true, true) => WangKind::Mixed,
    });
    let colors = [names("wangcolor", "colors"), edges, corners].concat();
    Ok(WangSet { name: node.text("name"), kind, colors, tiles, ..WangSet::default() })
}

/// Tiled gives the same name to the corner set that it makes of terrain types.
fn terrain_set(node: &Node) -> Result<WangSet> {
    let types = list(node, if node.is_xml { "terraintypes" } else { "terrains" }, "terrain");
    let mut set = WangSet {
        name: "Terrains".into(),
        colors: types.map(|kind| kind.text("name")).collect(),
        ..WangSet::default()
    };
    for entry in
        node.each("tile", "tiles").filter(|entry| entry.get("terrain").is_some() || entry.child("terrain").is_some())
    {
        // They count from 0, and go row by row.
        let corners = numbers(entry, "terrain").map(|corners: [i64; 4]| corners.map(|corner| corner.saturating_add(1)));
        let points = corners.map(|[top_left, top_right, bottom_left, bottom_right]| {
            [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left]
        });
        set.tiles.push(wang_tile(entry, number(entry).unwrap_or(Tile::MAX_ID), points)?);
    }
    Ok(set)
}

fn wang_tile(node: &Node, tile: u32, points: Option<[i64; 8]>) -> Result<WangTile> {
    let points =
        points.ok_or_else(|| node.problem("a tile's colours are not a list of whole numbers of the right length"))?;
    Ok(WangTile { tile, colors: points.map(|color| color.clamp(0, 255) as u8), probability: 1.0 })
}

fn checked(set: WangSet, node: &Node) -> Result<WangSet> {
    let (count, most) = (set.colors.len(), set.tiles.iter().flat_map(|tile| tile.colors).max().unwrap_or(0));
    if count > MOST_COLORS || set.tiles.len() > MOST_TILES {
        Err(node.problem(format!("the limit is {MOST_COLORS} colours and {MOST_TILES} tiles")))
    } else if usize::from(most) > count {
        Err(node.problem(format!("a tile has colour {most}, and there are {count}")))
    } else {
        Ok(set)
    }
}

fn tile_probabilities(node: &Node) -> HashMap<u32, f64> {
    let own = |entry: &Node| Some((number(entry)?, entry.real("probability").ok()??.max(0.0)));
    node.each("tile", "tiles").filter_map(own).collect()
}

/// Before Tiled 1.2, a tile's number in JSON was its key.
fn number(tile: &Node) -> Option<u32> {
    whole(tile.get("id").unwrap_or(&tile.name))?.try_into().ok().filter(|&number| number <= Tile::MAX_ID)
}

/// The items of the element or array called `holder`.
fn list<'a, 'b>(
    node: &'a Node<'b>,
    holder: &str,
    element: &'static str,
) -> impl Iterator<Item = &'a Node<'b>> + use<'a, 'b> {
    node.child(holder)
        .into_iter()
        .flat_map(|holder| &holder.children)
        .filter(move |item| !item.is_xml || item.name == element)
}

/// An attribute such as `0,1,,1`, or a JSON array. A blank is −1.
fn numbers<const N: usize>(node: &Node, key: &str) -> Option<[i64; N]> {
    let text = node.get(key).or_else(|| Some(node.child(key)?.body.trim_matches(['[', ']'])))?;
    let parts = text.split(',').map(str::trim).map(|part| if part.is_empty() { Some(-1) } else { whole(part) });
    parts.take(N + 1).collect::<Option<Vec<_>>>()?.try_into().ok()
}
