//! The validator. It reads on past each problem, with a harmless value in place of the bad one, to find them all.

use super::ProblemKind::{Duplicate, Format, Html, Missing, Size, TooLarge, TooMany, UnknownCell, Value, Version};
use super::draft::layout;
use super::json::{Json, Scalars};
use super::legend::LEGEND;
use super::{
    FORMAT, LevelDraft, LevelImage, LevelPoint, MAX_FILE_BYTES, Problem, ProblemKind, Problems, Properties, TextPlace,
    VERSION, Zone,
};
use crate::geometry::{Rect, Vec2};
use crate::grid::{Cell, Grid, GridError, Legend};

/// With `strict`, what a draft may leave unfinished is refused too.
pub(super) fn read(text: &str, strict: bool, scalars: Scalars) -> Result<LevelDraft, Problems> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut reader = Reader { text, scalars, found: Vec::new(), is_cut: false };
    match reader.root().and_then(|root| reader.level(root, strict)) {
        Some(draft) if reader.found.is_empty() => Ok(draft),
        _ => Err(reader.finish()),
    }
}

/// A legend by itself.
pub(super) fn read_legend(text: &str) -> Result<Legend, Problems> {
    let mut reader = Reader { text, scalars: Scalars::default(), found: Vec::new(), is_cut: false };
    match reader.root().map(|root| reader.legend(root.field)) {
        Some((legend, _)) if reader.found.is_empty() => Ok(legend),
        _ => Err(reader.finish()),
    }
}

pub(super) struct Reader<'a> {
    text: &'a str,
    pub scalars: Scalars,
    /// Each problem with its offset in the text, in that order.
    found: Vec<(usize, Problem)>,
    is_cut: bool,
}

/// A value and the way to it.
pub(super) struct Field<'a> {
    pub path: String,
    pub json: Json<'a>,
}

/// An object whose keys are taken one by one. The rest are the unknown ones.
pub(super) struct Object<'a> {
    pub field: Field<'a>,
    pub members: Vec<(std::borrow::Cow<'a, str>, Json<'a>)>,
}

/// The symbols that a file's cells may have.
struct Alphabet {
    has: [bool; 256],
    has_legend: bool,
    /// Whether the file has the key, but is of version 1.
    ignores_legend: bool,
}

/// The numbers that a key may hold.
#[derive(Clone, Copy)]
pub(super) enum Range {
    Any,
    NotNegative,
    Positive,
    Count,
}

impl<'a> Reader<'a> {
    fn root(&mut self) -> Option<Object<'a>> {
        let text = self.text;
        let (kind, at, message) = if text.len() > MAX_FILE_BYTES {
            (TooLarge, text, format!("a level file has at most {MAX_FILE_BYTES} bytes, not {}", text.len()))
        } else if text.trim_ascii_start().starts_with('<') {
            (Html, text, "this is HTML or XML, not a level's JSON".into())
        } else {
            match Json::parse(text) {
                Ok(json) => return self.object(Field { path: String::new(), json }),
                Err(error) => (ProblemKind::Json, place_of(&error, text), syntax_message(&error, text)),
            }
        };
        self.report(at, Problem::new(kind, "", message));
        None
    }

    fn level(&mut self, mut root: Object<'a>, strict: bool) -> Option<LevelDraft> {
        let version = self.header(&mut root)?;
        let section_field = self.need(&mut root, "section");
        let section = section_field.as_ref().and_then(|field| self.string(field));
        let image = self.need(&mut root, "image").and_then(|field| self.image(field));
        let (world, world_extra) = match self.take(&mut root, "world") {
            Some(field) => self.pair(field, ["width", "height"], Range::Positive).unzip(),
            None => (image.as_ref().map(LevelImage::size), None),
        };
        let legend = if version > 1 { self.take(&mut root, LEGEND) } else { None };
        let (legend, legend_extra) = legend.map(|field| self.legend(field)).unwrap_or_default();
        let cells = self.cells(&mut root, &legend);
        let start_field = self.need(&mut root, "start");
        let start_text = start_field.as_ref().map_or(self.text, |field| field.json.0);
        let start = start_field.and_then(|field| self.pair(field, ["x", "y"], Range::Any));
        let (point_items, zone_items) = (self.list(&mut root, "points"), self.list(&mut root, "zones"));
        let item = |key: &str, index: usize, json| Field { path: format!("{key}[{index}]"), json };
        let (mut points, mut zones) = (Vec::new(), Vec::new());
        for (index, &json) in point_items.iter().enumerate() {
            points.push(self.point(item("points", index, json)).unwrap_or_default());
            (!self.is_cut).then_some(())?;
        }
        for (index, &json) in zone_items.iter().enumerate() {
            zones.push(self.zone(item("zones", index, json)).unwrap_or_default());
            (!self.is_cut).then_some(())?;
        }

        let (world, (columns, rows, symbols)) = (world?, cells.unwrap_or_else(|| (1, 1, vec![Cell::Open as u8])));
        let grid = Grid::from_symbols(columns, rows, symbols, layout(world, columns, rows), legend)
            .map_err(|error| self.report(self.text, Problem::new(Value, "world", error.to_string())))
            .ok()?;
        let mut draft = LevelDraft::around(section.unwrap_or("?".into()), image.unwrap_or_default(), world, grid);
        (draft.points, draft.zones, draft.world_extra, draft.extra) = (points, zones, world_extra, root.rest());
        draft.legend_extra = legend_extra;
        let has_start = start.is_some();
        (draft.start, draft.start_extra) = start.unwrap_or_default();
        if strict || !self.found.is_empty() {
            draft.each_problem(&mut |problem| {
                let at = match (problem.kind, problem.index) {
                    (ProblemKind::PointOutside, Some(index)) => point_items[index].0,
                    (ProblemKind::ZoneOutside, Some(index)) => zone_items[index].0,
                    (ProblemKind::NoSection, _) => section_field.as_ref().map_or(self.text, |field| field.json.0),
                    _ if has_start => start_text,
                    _ => return,
                };
                self.report(at, problem);
            });
        }
        Some(draft)
    }

    /// The version. `None` if the file is of another format or a newer one, where further complaints would only mislead.
    fn header(&mut self, root: &mut Object<'a>) -> Option<u32> {
        let format = self.need(root, "format");
        if let Some(format) = format.filter(|field| field.json.text(self.scalars).as_deref() != Some(FORMAT)) {
            self.refuse(Format, &format, "\"ttang-level\"");
            return None;
        }
        let Some(field) = self.need(root, "version") else { return Some(VERSION) };
        let version = self.ranged(&field, Range::Count).map_or(VERSION, |version| version as u32);
        if version > VERSION {
            let message = format!("the level is version {version}, and this ttang reads up to version {VERSION}");
            self.report(field.json.0, Problem::new(Version, "version", message));
            return None;
        }
        Some(version)
    }

    fn image(&mut self, field: Field<'a>) -> Option<LevelImage> {
        let mut image = self.object(field)?;
        let src = self.take(&mut image, "src").and_then(|field| self.string(&field));
        let size = self.vector(&mut image, ["width", "height"], Range::Count)?;
        Some(LevelImage { src, width: size.x as u32, height: size.y as u32, extra: image.rest() })
    }

    fn cells(&mut self, root: &mut Object<'a>, legend: &Legend) -> Option<(u32, u32, Vec<u8>)> {
        let mut count = |key| self.number(root, key, Range::Count).map(|count| count as usize);
        let (columns, rows) = (count("columns"), count("rows"));
        let field = self.need(root, "cells")?;
        if let Err(error) = Grid::check_size(columns.unwrap_or(1), rows.unwrap_or(1)) {
            self.report(field.json.0, Problem::new(TooLarge, "cells", error.to_string()));
            return None;
        }
        let lines = self.expect(&field, field.json.items(), "an array of strings")?;
        let mut is_whole = rows == Some(lines.len());
        if let Some(rows) = rows.filter(|_| !is_whole) {
            let message = format!("cells has {} rows, but rows is {rows}", lines.len());
            self.report(field.json.0, Problem::new(Size, "cells", message));
        }
        let mut cells = Vec::with_capacity(field.json.0.len());
        let alphabet = Alphabet {
            has: std::array::from_fn(|byte| legend.kind((byte as u8).into()).is_some()),
            has_legend: !legend.is_empty(),
            ignores_legend: root.members.iter().any(|(key, _)| key == LEGEND),
        };
        for (row, &json) in lines.iter().enumerate() {
            let (line, before) = (Field { path: format!("cells[{row}]"), json }, cells.len());
            let is_text = self.row(&line, row as i32, &alphabet, &mut cells).is_some();
            (!self.is_cut).then_some(())?;
            let found = cells.len() - before;
            is_whole &= Some(found) == columns;
            if let Some(columns) = columns.filter(|&columns| is_text && columns != found) {
                let problem =
                    Problem::new(Size, &line.path, format!("row {row} has {found} cells, but columns is {columns}"));
                self.report(json.0, Problem { cell: Some((columns.min(found) as i32, row as i32)), ..problem });
            }
        }
        is_whole.then_some((columns? as u32, rows? as u32, cells))
    }

    fn row(&mut self, line: &Field<'a>, row: i32, alphabet: &Alphabet, cells: &mut Vec<u8>) -> Option<()> {
        let symbols = self.expect(line, line.json.text(self.scalars), "a string")?;
        if symbols.bytes().all(|byte| alphabet.has[usize::from(byte)]) {
            cells.extend_from_slice(symbols.as_bytes());
            return Some(());
        }
        for (column, (offset, symbol)) in symbols.char_indices().enumerate() {
            let is_known = alphabet.has.get(symbol as usize) == Some(&true);
            cells.push(if is_known { symbol as u8 } else { Cell::Open as u8 });
            if !is_known {
                let problem = Problem::new(UnknownCell, &line.path, alphabet.complaint(symbol, column, row as usize));
                let at = line.json.0.get(offset + 1..).unwrap_or(line.json.0);
                self.report(at, Problem { cell: Some((column as i32, row)), ..problem });
                (!self.is_cut).then_some(())?;
            }
        }
        Some(())
    }

    fn point(&mut self, field: Field<'a>) -> Option<LevelPoint> {
        let mut point = self.object(field)?;
        let (name, properties) = self.name_and_properties(&mut point);
        let kind = self.take(&mut point, "kind").and_then(|field| self.string(&field));
        let position = self.vector(&mut point, ["x", "y"], Range::Any)?;
        Some(LevelPoint { name, kind, position, properties, extra: point.rest() })
    }

    fn zone(&mut self, field: Field<'a>) -> Option<Zone> {
        let mut zone = self.object(field)?;
        let (name, properties) = self.name_and_properties(&mut zone);
        let corner = self.vector(&mut zone, ["x", "y"], Range::Any);
        let size = self.vector(&mut zone, ["width", "height"], Range::NotNegative)?;
        Some(Zone { name, rect: Rect::new(corner?.x, corner?.y, size.x, size.y), properties, extra: zone.rest() })
    }

    fn name_and_properties(&mut self, object: &mut Object<'a>) -> (String, Properties) {
        let name = self.need(object, "name").and_then(|field| self.string(&field));
        let field = self.take(object, "properties");
        let properties =
            field.and_then(|field| self.expect(&field, Properties::of(field.json, self.scalars), "an object"));
        (name.unwrap_or_default(), properties.unwrap_or_default())
    }

    fn list(&mut self, object: &mut Object<'a>, key: &str) -> Vec<Json<'a>> {
        self.take(object, key).and_then(|field| self.expect(&field, field.json.items(), "an array")).unwrap_or_default()
    }

    /// An object of two numbers, and its unknown keys.
    fn pair(&mut self, field: Field<'a>, keys: [&str; 2], range: Range) -> Option<(Vec2, Properties)> {
        let mut object = self.object(field)?;
        Some((self.vector(&mut object, keys, range)?, object.rest()))
    }

    fn vector(&mut self, object: &mut Object<'a>, keys: [&str; 2], range: Range) -> Option<Vec2> {
        let (x, y) = (self.number(object, keys[0], range), self.number(object, keys[1], range));
        Some(Vec2::new(x?, y?))
    }

    fn number(&mut self, object: &mut Object<'a>, key: &str, range: Range) -> Option<f64> {
        let field = self.need(object, key)?;
        self.ranged(&field, range)
    }

    pub(super) fn ranged(&mut self, field: &Field, range: Range) -> Option<f64> {
        let number = field.json.number(self.scalars).unwrap_or(f64::NAN);
        let (is_sound, wanted) = match range {
            Range::Any => (number.is_finite(), "a number"),
            Range::NotNegative => (number >= 0.0, "a number that is not negative"),
            Range::Positive => (number > 0.0, "a number above 0"),
            Range::Count if number > 1e9 => (false, "at most 1000000000"),
            Range::Count => (number >= 1.0 && number == number.floor(), "a whole number above 0"),
        };
        self.expect(field, is_sound.then_some(number), wanted)
    }

    fn string(&mut self, field: &Field) -> Option<String> {
        self.expect(field, field.json.text(self.scalars), "a string").map(String::from)
    }

    pub(super) fn object(&mut self, field: Field<'a>) -> Option<Object<'a>> {
        Some(Object { members: self.expect(&field, field.json.members(self.scalars), "an object")?, field })
    }

    fn need(&mut self, object: &mut Object<'a>, key: &str) -> Option<Field<'a>> {
        let field = self.take(object, key);
        if field.is_none() {
            let path = object.path_to(key);
            self.report(object.field.json.0, Problem::new(Missing, &path, format!("{path} is missing")));
        }
        field
    }

    pub(super) fn take(&mut self, object: &mut Object<'a>, key: &str) -> Option<Field<'a>> {
        let (mut first, mut again) = (None, None);
        object.members.retain(|(name, json)| {
            if name == key {
                again = first.replace(*json).map(|_| *json);
            }
            name != key
        });
        let (json, path) = (first?, object.path_to(key));
        if let Some(again) = again {
            self.report(again.0, Problem::new(Duplicate, &path, format!("{path} is given more than once")));
        }
        Some(Field { path, json })
    }

    #[inline]
    pub(super) fn expect<T>(&mut self, field: &Field, value: Option<T>, wanted: &str) -> Option<T> {
        if value.is_none() {
            self.refuse(Value, field, wanted);
        }
        value
    }

    fn refuse(&mut self, kind: ProblemKind, Field { path, json }: &Field, wanted: &str) {
        let name = if path.is_empty() { "a level" } else { path };
        self.report(json.0, Problem::new(kind, path, format!("{name} must be {wanted}, not {}", json.describe())));
    }

    /// `at` is the part of the text that starts where the problem is.
    #[inline(never)]
    pub(super) fn report(&mut self, at: &str, problem: Problem) {
        self.is_cut = self.found.len() == Problems::MOST;
        if !self.is_cut {
            let offset = at.as_ptr().addr() - self.text.as_ptr().addr();
            self.found.insert(self.found.partition_point(|&(other, _)| other <= offset), (offset, problem));
        }
    }

    fn finish(self) -> Problems {
        let (mut place, mut reached, mut problems) = (TextPlace { line: 1, column: 1 }, 0, Vec::new());
        for (offset, problem) in self.found {
            for symbol in self.text[reached..offset].chars() {
                (place.line, place.column) =
                    if symbol == '\n' { (place.line + 1, 1) } else { (place.line, place.column + 1) };
            }
            reached = offset;
            problems.push(Problem { text: Some(place), ..problem });
        }
        if self.is_cut {
            problems.push(Problem::new(TooMany, "", format!("there are more than {} problems", Problems::MOST)));
        }
        Problems(problems)
    }
}

impl Alphabet {
    fn complaint(&self, symbol: char, column: usize, row: usize) -> String {
        if self.has_legend {
            return GridError::NotInLegend { symbol, column, row }.to_string();
        }
        let hint = if self.ignores_legend { ", or set version to 2 for the legend to count" } else { "" };
        format!("{}{hint}", GridError::UnknownCell { symbol, column, row })
    }
}

impl Object<'_> {
    fn path_to(&self, key: &str) -> String {
        [self.field.path.as_str(), if self.field.path.is_empty() { "" } else { "." }, key].concat()
    }

    pub(super) fn rest(self) -> Properties {
        Properties::from_members(self.members)
    }
}

/// The text from where the error is. The parser counts bytes, and a place counts characters.
fn place_of<'a>(error: &serde_json::Error, text: &'a str) -> &'a str {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = line_start + error.column().saturating_sub(1);
    (0..=offset).rev().find_map(|offset| text.get(offset..)).unwrap_or(text)
}

fn syntax_message(error: &serde_json::Error, text: &str) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    let cause = message.strip_suffix(&place).unwrap_or(&message);
    let rest = place_of(error, text).as_bytes();
    let cause = match (text.as_bytes()[..text.len() - rest.len()].trim_ascii_end(), rest) {
        _ if error.is_eof() => "the text ends too soon",
        ([.., b','], [b']' | b'}', ..]) => "a comma comes before this bracket",
        (_, [b'/', ..]) => "JSON has no comments",
        (_, [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', ..]) => "JSON has no NaN or Infinity",
        (_, [b'`', ..]) => "remove the Markdown fence around it",
        (_, [b'\'', ..] | [0xe2, 0x80, 0x98..=0x9d, ..]) => "JSON's quotes are straight and double",
        _ => cause,
    };
    format!("this is not JSON: {cause}")
}
