//! Saving. The same level always gives the same text, with one line for each row, point and zone.

use super::draft::Source;
use super::json::{Json, Scalars, quoted};
use super::{FORMAT, LEGEND, LevelDraft, LevelImage, LevelPoint, Properties, VERSION, Zone, read};

/// A key and its value as JSON.
pub(super) type Member<'a> = (&'a str, String);

impl LevelDraft {
    /// The text of the level file.
    ///
    /// A level that was read and is unchanged gives the text that it was read from. Otherwise the file's line endings,
    /// its unknown keys and the order of its top-level keys are kept.
    pub fn to_json(&self) -> String {
        let members = self.members();
        let Some(Source { text: source, cells_hash }) = &self.source else { return file(&members) };
        let scalars = Scalars::default();
        if *cells_hash == self.cells_hash()
            && read::read(source, false, scalars).is_ok_and(|original| original.members() == members)
        {
            return source.to_string();
        }
        let root = Json::parse(source.trim_start_matches('\u{feff}')).ok();
        let keys = root.and_then(|root| root.members(scalars)).unwrap_or_default();
        let order: rustc_hash::FxHashMap<&str, usize> = keys.iter().map(|(key, _)| key.as_ref()).zip(0..).collect();
        // A new key stays behind the one that it follows in a fresh file.
        let (mut place, mut placed) = (0, Vec::new());
        for member in members {
            place = order.get(member.0).copied().unwrap_or(place);
            placed.push((place, member));
        }
        placed.sort_by_key(|&(place, _)| place);
        let members: Vec<_> = placed.into_iter().map(|(_, member)| member).collect();
        let text = file(&members);
        // Unknown values were kept as written, with their own line endings.
        if source.contains('\r') { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    fn members(&self) -> Vec<Member<'_>> {
        let legend = self.legend_json();
        let has_legend = legend.is_some();
        let mut members = vec![
            ("format", quoted(FORMAT)),
            ("version", if has_legend { VERSION } else { 1 }.to_string()),
            ("section", quoted(&self.section)),
            ("image", self.image.to_json()),
        ];
        if self.world_extra.is_some() || self.world != self.image.size() {
            let size = vec![("width", number(self.world.x)), ("height", number(self.world.y))];
            members.push(("world", inline(size, self.world_extra.as_ref().unwrap_or(&Properties::default()))));
        }
        members.extend([("columns", self.grid.columns().to_string()), ("rows", self.grid.rows().to_string())]);
        members.extend(legend.map(|legend| (LEGEND, legend)));
        // Only a legend's symbols can need escapes.
        let row = |text| if has_legend { quoted(text) } else { format!("\"{text}\"") };
        members.extend([
            ("cells", lines((0..self.grid.rows()).map(|index| row(self.grid.row_text(index))))),
            ("start", inline(vec![("x", number(self.start.x)), ("y", number(self.start.y))], &self.start_extra)),
        ]);
        if !self.points.is_empty() {
            members.push(("points", lines(self.points.iter().map(LevelPoint::to_json))));
        }
        if !self.zones.is_empty() {
            members.push(("zones", lines(self.zones.iter().map(Zone::to_json))));
        }
        let extra = self.extra.iter().filter(|&(key, _)| !(has_legend && key == LEGEND));
        members.extend(extra.map(|(key, json)| (key, json.to_owned())));
        members
    }
}

impl LevelImage {
    /// The picture as it is in the file.
    pub fn to_json(&self) -> String {
        let mut members: Vec<Member> = self.src.iter().map(|src| ("src", quoted(src))).collect();
        members.extend([("width", self.width.to_string()), ("height", self.height.to_string())]);
        inline(members, &self.extra)
    }
}

impl LevelPoint {
    /// The point as it is in the file.
    pub fn to_json(&self) -> String {
        let mut members = vec![("name", quoted(&self.name))];
        members.extend(self.kind.iter().map(|kind| ("kind", quoted(kind))));
        members.extend([("x", number(self.position.x)), ("y", number(self.position.y))]);
        members.extend(self.properties.member());
        inline(members, &self.extra)
    }
}

impl Zone {
    /// The zone as it is in the file.
    pub fn to_json(&self) -> String {
        let rect = [("x", self.rect.x), ("y", self.rect.y), ("width", self.rect.width), ("height", self.rect.height)];
        let mut members = vec![("name", quoted(&self.name))];
        members.extend(rect.map(|(key, value)| (key, number(value))));
        members.extend(self.properties.member());
        inline(members, &self.extra)
    }
}

impl Properties {
    /// All of them, as a JSON object.
    pub fn to_json(&self) -> String {
        inline(Vec::new(), self)
    }

    fn member(&self) -> Option<Member<'static>> {
        (!self.is_empty()).then(|| ("properties", self.to_json()))
    }
}

fn file(members: &[Member]) -> String {
    let members: Vec<_> = members.iter().map(|(key, json)| format!("  {}: {json}", quoted(key))).collect();
    format!("{{\n{}\n}}\n", members.join(",\n"))
}

pub(super) fn inline(known: Vec<Member>, extra: &Properties) -> String {
    let members = known.iter().map(|(key, json)| (*key, json.as_str())).chain(extra.iter());
    let members: Vec<_> = members.map(|(key, json)| format!("{}: {json}", quoted(key))).collect();
    if members.is_empty() { "{}".into() } else { format!("{{ {} }}", members.join(", ")) }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    format!("[\n    {}\n  ]", items.collect::<Vec<_>>().join(",\n    "))
}

/// The shortest text that reads back as the same number. JSON has no word for what is not finite.
pub(super) fn number(value: f64) -> String {
    if value.is_finite() { (value + 0.0).to_string() } else { "null".into() }
}
