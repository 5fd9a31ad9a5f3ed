//! A map's objects as a level's points and zones.

use anyhow::{Context, Result};
use ttang::geometry::{Rect, Vec2};
use ttang::level::{LevelDraft, LevelPoint, Properties, Zone};
use ttang::tiles::Orientation;
use ttang_formats::{CollisionRule, Document, Object, Shape};

use super::start::Hint;
use crate::text::counted;

/// Names for where the player begins, the surest first. Case, spaces and signs do not count.
const START_NAMES: [&str; 10] =
    ["start", "playerstart", "playerspawn", "startpoint", "시작", "player", "hero", "플레이어", "spawnpoint", "spawn"];

/// Copies every object that is not part of the ground, and returns the one that marks the start.
pub fn copy(
    document: &Document,
    rule: &CollisionRule,
    to_level: &dyn Fn(Vec2) -> Vec2,
    draft: &mut LevelDraft,
    report: &mut Vec<String>,
) -> Result<Option<Hint>> {
    let layers = document.layers.iter().enumerate();
    let objects = layers.flat_map(|(index, layer)| {
        let is_ground = document.is_ground(rule, index);
        layer.objects.iter().filter(move |object| !is_ground(object))
    });
    let (world, mut outside, mut boxed) = (Rect::new(0.0, 0.0, draft.world().x, draft.world().y), 0, 0);
    let (mut starts, mut doors) = (Vec::new(), 0);
    for object in objects {
        let rect = bounds(object, to_level);
        let is_upright = object.shape == Shape::Tile || object.shape == Shape::Text;
        let middle = if is_upright && document.config.orientation == Orientation::Isometric {
            tidy(to_level(Vec2::new(object.x, object.y)))
        } else {
            tidy((rect.min() + rect.max()) * 0.5)
        };
        let name = [&object.name, &object.class].into_iter().find(|name| !name.is_empty());
        let name = name.cloned().unwrap_or_else(|| format!("object {}", object.id));
        let mut properties = object.properties.clone();
        if let Some(section) = properties.get("to").and_then(|to| section_of_map(to.as_str()?)) {
            properties.insert("to".into(), section.into());
            doors += 1;
        }
        let properties = Properties::from_json(&serde_json::to_string(&properties)?)
            .with_context(|| format!("the properties of \"{name}\" cannot be saved in a level"))?;
        let is_small_entity =
            !object.iid.is_empty() && object.width.max(object.height) <= 2.0 * f64::from(document.config.tile_width);
        if is_upright || is_small_entity || object.shape == Shape::Point {
            if !world.contains(middle) {
                outside += 1;
                continue;
            }
            let kind = Some(object.class.clone()).filter(|class| !class.is_empty());
            draft.points.push(LevelPoint {
                name: name.clone(),
                kind,
                position: middle,
                properties,
                ..LevelPoint::default()
            });
        } else if rect.x < world.width && rect.y < world.height && rect.max().x > 0.0 && rect.max().y > 0.0 {
            boxed += usize::from(object.shape != Shape::Rectangle || object.rotation % 90.0 != 0.0);
            let rect = Rect { width: rect.width.max(1.0), height: rect.height.max(1.0), ..rect };
            let mut zone = Zone { name: name.clone(), rect, properties, ..Zone::default() };
            if !object.class.is_empty() && object.class != name {
                zone.extra.set_text("kind", &object.class);
            }
            draft.zones.push(zone);
        } else {
            outside += 1;
            continue;
        }
        starts.extend(start_rank(object).map(|rank| (rank, Hint { name, place: middle })));
    }
    if boxed > 0 {
        report.push(format!("zones: the upright rectangle round each of {}", counted(boxed, "other shape")));
    }
    if doors > 0 {
        report
            .push(format!("exits: {} led to a map's file, now to the section of that name", counted(doors, "object")));
    }
    if outside > 0 {
        report.push(format!("left out: {} outside the map", counted(outside, "object")));
    }
    Ok(starts.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, hint)| hint))
}

/// The section that a Tiled map gets when it is imported under its own name.
fn section_of_map(file: &str) -> Option<String> {
    let name = file.rsplit(['/', '\\']).next()?;
    name.strip_suffix(".tmx").or_else(|| name.strip_suffix(".tmj")).map(str::to_owned)
}

fn bounds(object: &Object, to_level: &dyn Fn(Vec2) -> Vec2) -> Rect {
    let mut corners = object.points.iter().map(|&point| tidy(to_level(point)));
    let first = corners.next().unwrap_or_else(|| to_level(Vec2::new(object.x, object.y)));
    let (low, high) = corners.fold((first, first), |(low, high), corner| {
        (Vec2::new(low.x.min(corner.x), low.y.min(corner.y)), Vec2::new(high.x.max(corner.x), high.y.max(corner.y)))
    });
    let size = tidy(high - low);
    Rect::new(low.x, low.y, size.x, size.y)
}

/// To a thousandth, so that the file stays readable.
fn tidy(point: Vec2) -> Vec2 {
    Vec2::new((point.x * 1000.0).round() + 0.0, (point.y * 1000.0).round() + 0.0) / 1000.0
}

fn start_rank(object: &Object) -> Option<usize> {
    let bare = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    START_NAMES.iter().position(|&name| bare(&object.name) == name || bare(&object.class) == name)
}
