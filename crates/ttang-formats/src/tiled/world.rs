//! Tiled's `.world` files: maps at places, listed or found by patterns in their names.

use std::collections::HashSet;

use regex_lite::Regex;
use serde::Deserialize;

use super::node::Node;
use super::properties;
use crate::problem::{Problem, ProblemCode, Result, excerpt};
use crate::{LevelEntry, Properties, Resolver, limits, resolve};

/// What a world file says.
pub struct Listing {
    /// Each map's path and place. Its size is 0 where the file gives none.
    pub maps: Vec<(String, LevelEntry)>,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Entry {
    file_name: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    offset_x: f64,
    offset_y: f64,
    map_width: Option<f64>,
    map_height: Option<f64>,
}

pub fn is_world(root: &Node) -> bool {
    !root.is_xml && (root.child("maps").or(root.child("patterns")).is_some() || root.kind() == Some("world"))
}

/// `names` are the files beside the world, where the resolver is not to be asked.
pub fn read(root: &Node, resolver: &mut dyn Resolver, names: Option<&[String]>) -> Result<Listing> {
    let entries = |key| root.child(key).map_or(Ok(Vec::new()), Node::json::<Vec<Entry>>);
    let (mut found, patterns) = (entries("maps")?, entries("patterns")?);
    if let Some(list) = root.child("patterns").filter(|_| !patterns.is_empty()) {
        let folder = root.file.path.replace('\\', "/");
        let folder = &folder[..folder.rfind('/').map_or(0, |slash| slash + 1)];
        let mut names = names.map_or_else(|| resolver.list(folder), |names| Ok(names.to_vec())).map_err(|cause| {
            let advice = "name the files beside it with the option `maps`";
            list.problem(format!("its maps are found by a pattern, but {cause}; {advice}")).reading(folder, &cause)
        })?;
        names.sort_unstable();
        // A listed map keeps its own place, and a pattern such as `(\d+)_(\d+)` also matches a map's exported picture.
        let mut taken: HashSet<_> = found.iter().map(|entry| entry.file_name.clone()).collect();
        names.retain(|name| {
            [".tmx", ".tmj", ".json", ".xml"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
        });
        for pattern in &patterns {
            let matches = matching(pattern, &names).map_err(|cause| list.problem(cause))?;
            found.extend(matches.into_iter().filter(|entry| taken.insert(entry.file_name.clone())));
        }
    }
    if found.is_empty() {
        return Err(root.problem("the world has no maps").coded(ProblemCode::NoLevel));
    }
    let maps = found.iter().map(|entry| place(root, entry)).collect::<Result<_>>()?;
    Ok(Listing { maps, properties: properties::of(root)? })
}

/// The two numbers that a pattern captures in a name are its map's column and row in the world.
fn matching(pattern: &Entry, names: &[String]) -> std::result::Result<Vec<Entry>, String> {
    let shown = excerpt(&pattern.regexp);
    let regex = Regex::new(&pattern.regexp).map_err(|cause| format!("the pattern {shown} cannot be read: {cause}"))?;
    if regex.captures_len() != 3 {
        return Err(format!("the pattern {shown} must have two groups, for x and y"));
    }
    let [across, down] = [pattern.multiplier_x, pattern.multiplier_y].map(|step| step.unwrap_or(1.0));
    let entry = |name: &String| {
        let groups = regex.captures(name)?;
        let number =
            |nth| groups.get(nth).and_then(|digits| digits.as_str().parse::<i32>().ok()).map_or(0.0, f64::from);
        // Without a size, a step of a pixel says nothing of how large the maps are.
        let side = |given: Option<f64>, step: Option<f64>| {
            given.or(step).filter(|side| side.abs() > 1.0).map_or(0.0, f64::abs)
        };
        Some(Entry {
            file_name: name.clone(),
            x: number(1) * across + pattern.offset_x,
            y: number(2) * down + pattern.offset_y,
            width: side(pattern.map_width, pattern.multiplier_x),
            height: side(pattern.map_height, pattern.multiplier_y),
            ..Entry::default()
        })
    };
    Ok(names.iter().filter_map(entry).collect())
}

fn place(root: &Node, &Entry { ref file_name, x, y, width, height, .. }: &Entry) -> Result<(String, LevelEntry)> {
    if file_name.trim().is_empty() {
        return Err(Problem::new(&root.file.path, "one of its maps has no fileName"));
    }
    let path = resolve(&root.file.path, file_name);
    let (width, height) = (width.min(limits::REACH) as u32, height.min(limits::REACH) as u32);
    let entry =
        LevelEntry { name: stem(&path).into(), x: x.round(), y: y.round(), width, height, ..LevelEntry::default() };
    Ok((path, entry))
}

/// A file's name without its folder and its ending.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or("");
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
