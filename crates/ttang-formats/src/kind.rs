use serde::Deserialize;
use serde::de::IgnoredAny;
use ttang::level::FORMAT;

use crate::text::Text;

/// What a file holds, going by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A Tiled map or an LDtk project.
    Map,
    /// A ttang level.
    Level,
    /// A PNG, JPEG, WebP, GIF, BMP or Aseprite file.
    Picture,
}

/// The members that tell JSON files apart.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Marks {
    json_version: Option<IgnoredAny>,
    layers: Option<IgnoredAny>,
    cells: Option<IgnoredAny>,
    section: Option<IgnoredAny>,
    tilesets: Option<IgnoredAny>,
    format: Option<serde_json::Value>,
}

impl FileKind {
    /// `None` for anything else. A damaged file is known by the keys that are left.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if crate::picture::is_readable(bytes) {
            return Some(Self::Picture);
        }
        let text = Text::decode("", bytes).ok()?;
        if !text.content.trim_start().starts_with('{') {
            let is_map = text.is_xml() && text.content.contains("<map") && text.content.contains("tilewidth");
            return is_map.then_some(Self::Map);
        }
        let has_keys = |keys: [&str; 2]| keys.iter().all(|key| text.content.contains(&format!("\"{key}\"")));
        match text.json(&text.content) {
            Ok(Marks { format: Some(format), .. }) if format == FORMAT => Some(Self::Level),
            Ok(Marks { cells: Some(_), section: Some(_), .. }) => Some(Self::Level),
            Ok(Marks { json_version: Some(_), .. } | Marks { tilesets: Some(_), layers: Some(_), .. }) => {
                Some(Self::Map)
            }
            Err(_) if has_keys(["format", FORMAT]) => Some(Self::Level),
            Err(_) if has_keys(["layers", "infinite"]) || has_keys(["layers", "tilelayer"]) => Some(Self::Map),
            _ => None,
        }
    }
}
