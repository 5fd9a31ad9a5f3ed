//! The defaults of classes, which Tiled keeps in a project file and leaves out of maps and tilesets.

use std::collections::BTreeMap;

use serde_json::Value;

use super::node::Node;
use super::properties::{self, CLASS_KEY};
use crate::document::quoted;
use crate::problem::{Problem, Result};
use crate::session::Session;
use crate::text::Text;
use crate::{Document, Properties, resolve};

/// A project is looked for in the map's folder, and in this many above it.
const FOLDERS_UP: usize = 2;

/// Classes within classes go no deeper. Tiled refuses a class that holds itself.
const DEPTH: usize = 16;

/// Each class's members: a name, a default, and the member's own class if it has one.
#[derive(Default)]
struct Classes(BTreeMap<String, Vec<(String, Value, String)>>);

/// Gives everything that has a class the members that it does not set itself.
pub fn apply(session: &mut Session, root: &Node, document: &mut Document) -> Result<()> {
    let mut used = Vec::new();
    each_owner(document, &mut |class, properties| {
        let held = properties.values().filter_map(|value| value.get(CLASS_KEY)?.as_str());
        for class in held.chain([class]).filter(|class| !class.is_empty()) {
            if used.len() < 5 && !used.iter().any(|known| known == class) {
                used.push(class.to_owned());
            }
        }
        Ok(())
    })?;
    let classes = match session.options.project.as_deref() {
        Some("") => None,
        Some(name) => Some(named(session, &root.file.path, name)?),
        None if used.is_empty() => None,
        None => found(session, root, &used),
    };
    if session.is_waiting && session.problem_count() == 0 {
        return Err(root.problem("its project has yet to come"));
    }
    let classes = classes.unwrap_or_default();
    each_owner(document, &mut |class, properties| {
        classes.fill(class, properties, 0, &mut |bytes| {
            session.claim_inherited(|| bytes, &|message| root.problem(message))
        })
    })
}

/// A name is from the map's folder, or else from where the map's own path is.
fn named(session: &mut Session, map: &str, name: &str) -> Result<Classes> {
    let blame = |message| Problem::new(map, message);
    let file = match session.text(&resolve(map, name), "project", &blame) {
        Err(problem) if session.is_absent(&problem) => session.text(name, "project", &blame).map_err(|_| problem),
        outcome => outcome,
    }?;
    Ok(Classes::read(&file, &file.json(&file.content)?, map))
}

/// The project beside the map, or one above it whose folders hold the map. If there is none to use, it says so.
fn found(session: &mut Session, root: &Node, used: &[String]) -> Option<Classes> {
    let map = root.file.path.replace('\\', "/");
    let ends = map.rmatch_indices('/').map(|(slash, _)| slash + 1).chain((!map.starts_with('/')).then_some(0));
    let listed: Vec<_> = ends.take(1 + FOLDERS_UP).map(|end| (&map[..end], session.list(&map[..end]))).collect();
    let mut cause = "no .tiled-project file was found beside it".to_owned();
    for (nth, (folder, mut names)) in listed.into_iter().enumerate() {
        names.retain(|name| name.ends_with(".tiled-project") && !name.starts_with("._"));
        let [name] = &names[..] else {
            if names.is_empty() {
                continue;
            }
            cause = format!(
                "there are several Tiled projects in {}",
                if folder.is_empty() { "its folder" } else { folder }
            );
            break;
        };
        let file = session.text(&format!("{folder}{name}"), "project", &|message| Problem::new(&map, message));
        match file.and_then(|file| Ok((file.json::<Value>(&file.content)?, file))) {
            Ok((project, file)) => {
                let mut folders = project["folders"].as_array().into_iter().flatten().filter_map(Value::as_str);
                if nth == 0
                    || folders.any(|own| {
                        resolve("", &map).starts_with(resolve(&file.path, &format!("{own}/_")).trim_end_matches('_'))
                    })
                {
                    return Some(Classes::read(&file, &project, &map));
                }
            }
            Err(problem) => cause = format!("its project cannot be read ({problem})"),
        }
    }
    // Before 1.8, a class had no defaults in any project.
    let minor =
        root.get("version").and_then(|version| version.strip_prefix("1.")?.split('.').next()?.parse::<u32>().ok());
    if minor.is_some_and(|minor| minor >= 8) {
        let used = quoted(used.iter().map(String::as_str));
        let message = format!(
            "it uses classes such as {used}, whose defaults are left out, since {cause}; the project option names one"
        );
        session.warn(Problem::new(&root.file.path, message));
    }
    None
}

impl Classes {
    fn read(file: &Text, project: &Value, map: &str) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let member = |member: &Value| {
            let value = match (member["type"].as_str(), member["value"].as_str()) {
                (Some("file"), Some(name)) if !name.is_empty() => relative(map, &resolve(&file.path, name)).into(),
                _ => properties::value_of(member.clone(), file),
            };
            (
                text(&member["name"]),
                value,
                if member["type"] == "class" { text(&member["propertyType"]) } else { String::new() },
            )
        };
        let types = project["propertyTypes"].as_array().into_iter().flatten();
        Self(
            types
                .filter_map(|own| Some((text(&own["name"]), own["members"].as_array()?.iter().map(member).collect())))
                .collect(),
        )
    }

    /// `claim` is told the size of each default before it is copied.
    fn fill(
        &self,
        class: &str,
        own: &mut Properties,
        depth: usize,
        claim: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        for (name, default, inner) in self.0.get(class).into_iter().flatten().filter(|_| depth < DEPTH) {
            claim(name.len() + properties::value_weight(default))?;
            let value = own.entry(name).or_insert_with(|| default.clone());
            merge(value, default);
            if let Some(members) = value.as_object_mut().filter(|_| !inner.is_empty()) {
                members.entry(CLASS_KEY).or_insert(inner.as_str().into());
            }
        }
        own.values_mut().try_for_each(|value| self.fill_within(value, depth + 1, claim))
    }

    fn fill_within(&self, value: &mut Value, depth: usize, claim: &mut dyn FnMut(usize) -> Result<()>) -> Result<()> {
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.fill_within(item, depth, claim)),
            Value::Object(members) => {
                let class = members.remove(CLASS_KEY).unwrap_or_default();
                self.fill(class.as_str().unwrap_or_default(), members, depth, claim)
            }
            _ => Ok(()),
        }
    }
}

/// Gives a class's value those of the default's members that it lacks.
fn merge(value: &mut Value, default: &Value) {
    if let (Value::Object(members), Value::Object(defaults)) = (value, default) {
        for (name, default) in defaults {
            merge(members.entry(name).or_insert_with(|| default.clone()), default);
        }
    }
}

/// A path as the map would name it.
fn relative(map: &str, path: &str) -> String {
    let map = resolve("", map);
    let shared = map.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count().min(map.matches('/').count());
    let rest: Vec<_> = path.split('/').skip(shared).collect();
    if path.starts_with('/') && shared == 0 {
        path.into()
    } else {
        "../".repeat(map.matches('/').count() - shared) + &rest.join("/")
    }
}

fn each_owner(document: &mut Document, each: &mut dyn FnMut(&str, &mut Properties) -> Result<()>) -> Result<()> {
    for tileset in &mut document.tilesets {
        each(&tileset.class, &mut tileset.properties)?;
        for tile in tileset.tiles.values_mut() {
            each(&tile.class, &mut tile.properties)?;
            tile.shapes.iter_mut().try_for_each(|shape| each(&shape.class, &mut shape.properties))?;
        }
    }
    for layer in &mut document.layers {
        each(&layer.class, &mut layer.properties)?;
        layer.groups.iter_mut().try_for_each(|group| each(&group.class, &mut group.properties))?;
        layer.objects.iter_mut().try_for_each(|object| each(&object.class, &mut object.properties))?;
    }
    each(&document.class, &mut document.properties)
}
