//! The `legend` key of a version 2 file: the table that a grid takes, as JSON.

use super::ProblemKind::{Duplicate, Value};
use super::json::quoted;
use super::read::{Field, Object, Range, Reader};
use super::write::{inline, number};
use super::{LevelDraft, Problem, Properties};
use crate::grid::{Cell, CellKind, Legend, Side};

/// The key, which in a version 1 file is one of the game's own.
pub(crate) const LEGEND: &str = "legend";

const KEYS: [&str; 6] = ["solid", "oneWay", "climb", "cost", "seeThrough", "opaque"];
/// In the order of [`Side::ALL`].
const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// The unknown keys of each symbol's entry.
pub(super) type LegendExtra = Vec<(char, Properties)>;

impl<'a> Reader<'a> {
    /// A faulty entry stands as open ground, so that its cells are not reported as well.
    pub(super) fn legend(&mut self, field: Field<'a>) -> (Legend, LegendExtra) {
        let (mut entries, mut extra) = (Vec::<(char, CellKind)>::new(), Vec::new());
        for (key, json) in self.object(field).map(|table| table.members).unwrap_or_default() {
            // A path has no spaces.
            let path = format!("legend[{}]", quoted(&key).replace(' ', "\\u0020"));
            let mut refuse = |kind, message| self.report(json.0, Problem::new(kind, &path, message));
            let Ok(symbol) = key.parse::<char>() else {
                refuse(Value, format!("a key of the legend must be one character, not {}", quoted(&key)));
                continue;
            };
            if entries.iter().any(|&(known, _)| known == symbol) {
                refuse(Duplicate, format!("{path} is given more than once"));
                continue;
            }
            let entry = self.object(Field { path: path.clone(), json });
            let (kind, rest) = entry.map(|entry| self.cell_kind(entry)).unwrap_or_default();
            if let Err(error) = Legend::new([(symbol, kind)]) {
                self.report(json.0, Problem::new(Value, &path, error.to_string()));
                entries.extend(Legend::new([(symbol, CellKind::default())]).unwrap_or_default().entries());
                continue;
            }
            entries.push((symbol, kind));
            extra.push((symbol, rest));
        }
        (Legend::new(entries).unwrap_or_default(), extra)
    }

    fn cell_kind(&mut self, mut entry: Object<'a>) -> (CellKind, Properties) {
        let mut kind = CellKind::default();
        if let Some(field) = self.take(&mut entry, "solid") {
            let half = field.json.text(self.scalars).and_then(|text| Cell::from_symbol(text.parse().ok()?));
            let whole = field.json.0.parse().ok().map(|solid| if solid { Cell::Blocked } else { Cell::Open });
            let wall = whole.or(half.filter(|half| half.open_corner().is_some()));
            kind.wall = self.expect(&field, wall, r#"true, false, "7", "9", "3" or "1""#).unwrap_or_default();
        }
        if let Some(field) = self.take(&mut entry, "oneWay") {
            let name = field.json.text(self.scalars);
            let side = Side::ALL.into_iter().find(|&side| name.as_deref() == Some(SIDES[side as usize]));
            kind.one_way = self.expect(&field, side, r#""top", "right", "bottom" or "left""#);
        }
        kind.cost = self.take(&mut entry, "cost").and_then(|field| self.ranged(&field, Range::Positive)).unwrap_or(1.0);
        for (key, flag) in
            [("climb", &mut kind.climb), ("seeThrough", &mut kind.see_through), ("opaque", &mut kind.opaque)]
        {
            let field = self.take(&mut entry, key);
            *flag =
                field.and_then(|field| self.expect(&field, field.json.0.parse().ok(), "true or false")) == Some(true);
        }
        // A game's own keys are kept, but a misspelt one would leave the cell plain without a word.
        for (key, json) in &entry.members {
            let bare = key.replace(['_', '-', ' '], "");
            if let Some(meant) = KEYS.iter().find(|known| known.eq_ignore_ascii_case(&bare)) {
                let message = format!("{} has {}, which is spelt \"{meant}\"", entry.field.path, quoted(key));
                self.report(json.0, Problem::new(Value, &entry.field.path, message));
            }
        }
        (kind, entry.rest())
    }
}

impl Legend {
    /// Reads the table as a level file holds it.
    ///
    /// # Errors
    /// If the text is not such a table.
    pub fn from_json(text: &str) -> Result<Self, super::Problems> {
        super::read::read_legend(text)
    }

    /// The table as a level file holds it, on one line.
    pub fn to_json(&self) -> String {
        let entries: Vec<_> = self.entries().iter().map(|entry| entry_json(entry, &Properties::default())).collect();
        format!("{{{}}}", entries.join(", "))
    }
}

impl LevelDraft {
    /// The legend with one line for each symbol, if there is one.
    pub(super) fn legend_json(&self) -> Option<String> {
        let none = Properties::default();
        let extra =
            |symbol| self.legend_extra.iter().find(|(known, _)| *known == symbol).map_or(&none, |(_, extra)| extra);
        let lines: Vec<_> =
            self.grid.legend().entries().iter().map(|entry| entry_json(entry, extra(entry.0))).collect();
        (!lines.is_empty()).then(|| format!("{{\n    {}\n  }}", lines.join(",\n    ")))
    }
}

/// Defaults are left out.
fn entry_json(&(symbol, kind): &(char, CellKind), extra: &Properties) -> String {
    let flag = |is_set: bool| is_set.then(|| "true".to_owned());
    let values = [
        kind.wall.open_corner().map(|_| format!("\"{}\"", kind.wall.symbol())).or(flag(kind.wall == Cell::Blocked)),
        kind.one_way.map(|side| quoted(SIDES[side as usize])),
        flag(kind.climb),
        (kind.cost != 1.0).then(|| number(kind.cost)),
        flag(kind.see_through),
        flag(kind.opaque),
    ];
    let members = KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect();
    format!("{}: {}", quoted(&symbol.to_string()), inline(members, extra))
}
