//! One area's rules, checked and turned into tests on bit planes.

use super::rule::{Rule, RuleArea};
use crate::geometry::{CellRect, PixelRect};
use crate::tiles::config::FARTHEST;
use crate::tiles::error::{at_most, within};
use crate::tiles::{TileError, TileMap};

const MOST_RULES: usize = 1 << 14;

/// The sets that every program has: one that no test reads, and the cells with any value.
pub(super) const UNUSED: usize = 0;
pub(super) const ANY: usize = 1;

/// Patterns name values below this, and groups by its multiples.
const GROUP: u32 = 1000;

#[derive(Debug)]
pub(in crate::tiles::autotile) struct Program {
    /// Layers are named by id.
    pub layer: u32,
    pub source: u32,
    pub killer: Option<u32>,
    pub cells: CellRect,
    /// The farthest that a test looks, in cells.
    pub radius: i32,
    pub(super) clip: Option<PixelRect>,
    /// The cells whose tiles cannot reach the edge of `clip`.
    pub(super) unclipped: CellRect,
    pub(super) seed: i32,
    pub(super) tile_offsets: [(i16, i16); 2],
    pub(super) steps: Vec<Step>,
    /// What each set of cells stands for in a pattern.
    pub(super) sets: Vec<u32>,
    /// For each value, the set of its own and that of its group.
    pub(super) sets_of: Vec<[u16; 2]>,
    pub(super) conditions: Vec<Condition>,
}

#[derive(Debug)]
pub(super) struct Step {
    pub rule: Rule,
    /// Each way that it is tried: its flip bits, 1 for x and 2 for y, and its tests.
    pub ways: Vec<(u8, Vec<Test>)>,
    pub is_choosy: bool,
    /// Whether a match ends the cell, or `None` if that depends on the stamp.
    pub ends: Option<bool>,
}

/// A condition on the cell so far right and down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub condition: u16,
    pub dx: i8,
    pub dy: i8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Condition {
    pub set: usize,
    pub is_negated: bool,
    pub holds_outside: bool,
}

impl Program {
    pub(super) fn new(map: &TileMap, layer: usize, area: RuleArea) -> Result<Self, TileError> {
        let RuleArea { source, killer, cells, clip, seed, groups, tile_offsets, rules } = area;
        let target = map.layer(layer)?;
        target.layout.check(cells)?;
        at_most(rules.len() as u64, MOST_RULES, "rules on a layer")?;
        let mut program = Self {
            layer: target.id,
            source: map.layer(source)?.id,
            killer: killer.map(|killer| map.layer(killer).map(|killer| killer.id)).transpose()?,
            cells,
            radius: 0,
            clip,
            unclipped: cells,
            seed,
            tile_offsets,
            steps: Vec::new(),
            sets: vec![0, Rule::ANY as u32],
            sets_of: Vec::new(),
            conditions: Vec::new(),
        };
        let mut reach = 0;
        for rule in rules.into_iter().filter(|rule| !rule.stamps.is_empty()) {
            reach = reach.max(check(map, &rule)?);
            program.add(rule, &groups)?;
        }
        if let Some(clip) = clip {
            let shifts = tile_offsets.iter().map(|&(x, y)| x.unsigned_abs().max(y.unsigned_abs())).max();
            let (width, height) = (target.layout.width, target.layout.height);
            let inner = clip.grown(-reach - i32::from(shifts.unwrap_or(0)));
            program.unclipped = if inner.is_empty() { CellRect::EMPTY } else { inner.blocks(width, height).grown(-1) };
        }
        program.sets_of = vec![[UNUSED as u16; 2]; GROUP as usize];
        for (set, &name) in program.sets.iter().enumerate().skip(ANY + 1) {
            match program.sets_of.get_mut(name as usize) {
                Some(sets) => sets[0] = set as u16,
                None => {
                    let members = groups.iter().filter(|&&(value, group)| value < GROUP && group == name / GROUP - 1);
                    members.for_each(|&(value, _)| program.sets_of[value as usize][1] = set as u16);
                }
            }
        }
        let used = program.sets_of.iter().rposition(|&sets| sets != [UNUSED as u16; 2]);
        program.sets_of = program.sets_of[..used.map_or(0, |last| last + 1)].to_vec();
        Ok(program)
    }

    fn add(&mut self, rule: Rule, groups: &[(u32, u32)]) -> Result<(), TileError> {
        let (side, mut tests) = (rule.pattern.len().isqrt(), Vec::new());
        for (index, &entry) in rule.pattern.iter().enumerate().filter(|&(_, &entry)| entry != 0) {
            let (name, is_negated) = (entry.unsigned_abs(), entry < 0);
            let name = if name < GROUP || name == Rule::ANY as u32 { name } else { name / GROUP * GROUP };
            let has = |value: u32| match name {
                ..GROUP => value == name,
                _ if name == Rule::ANY as u32 => value != 0,
                _ => groups.contains(&(value, name / GROUP - 1)),
            };
            let holds_outside = rule.outside.is_some_and(|value| has(value) != is_negated);
            let set = index_of(&mut self.sets, name);
            let condition = index_of(&mut self.conditions, Condition { set, is_negated, holds_outside });
            at_most(self.conditions.len() as u64, 1 << 12, "different conditions in a layer's rules")?;
            let [dx, dy] = [index % side, index / side].map(|place| place as i8 - (side / 2) as i8);
            self.radius = self.radius.max(dx.abs().max(dy.abs()).into());
            // Most cells fail a test for a missing value, or that of the cell itself, so those come first.
            let place = if is_negated || (dx, dy) == (0, 0) { 0 } else { tests.len() };
            tests.insert(place, Test { condition: condition as u16, dx, dy });
        }
        if let Some(center) = tests.iter().position(|test| (test.dx, test.dy) == (0, 0)) {
            tests.swap(0, center);
        }
        let allowed = u8::from(rule.flips.0) | u8::from(rule.flips.1) << 1;
        let way = |flips: u8| {
            let sign = |bit: u8| if flips & bit != 0 { -1 } else { 1 };
            (flips, tests.iter().map(|&test| Test { dx: test.dx * sign(1), dy: test.dy * sign(2), ..test }).collect())
        };
        let opaque = rule.stamps.iter().filter(|stamp| stamp.is_opaque).count();
        let is_always = rule.breaks_on_match || opaque == rule.stamps.len();
        self.steps.push(Step {
            ways: (0..4).filter(|flips| flips & !allowed == 0).map(way).collect(),
            is_choosy: rule.is_choosy(),
            ends: (is_always || opaque == 0).then_some(is_always),
            rule,
        });
        Ok(())
    }
}

/// Refuses a rule that cannot be run. Returns how many pixels its tiles may reach beyond their cell.
fn check(map: &TileMap, rule: &Rule) -> Result<i32, TileError> {
    let side = rule.pattern.len().isqrt();
    if side * side != rule.pattern.len() || side.is_multiple_of(2) || side > Rule::MOST_SIDE {
        return Err(TileError::NoPattern(rule.pattern.len()));
    }
    let (scale, octaves) = rule.noise.map_or((0.0, 0), |noise| (noise.scale, noise.octaves));
    for (name, value, least, most) in [
        ("a rule's chance", rule.chance, 0.0, 1.0),
        ("a rule's opacity", rule.opacity, 0.0, 1.0),
        ("a rule's modulo", rule.modulo.0.min(rule.modulo.1).into(), 1.0, i32::MAX.into()),
        ("a rule's modulo offset", rule.modulo_offset.0.into(), -FARTHEST, FARTHEST),
        ("a rule's modulo offset", rule.modulo_offset.1.into(), -FARTHEST, FARTHEST),
        ("a rule's most x offset", rule.offset_x.1.into(), rule.offset_x.0.into(), i16::MAX.into()),
        ("a rule's most y offset", rule.offset_y.1.into(), rule.offset_y.0.into(), i16::MAX.into()),
        ("the scale of a rule's noise", scale, 0.0, FARTHEST),
        ("the octaves of a rule's noise", octaves.into(), 0.0, Rule::MOST_OCTAVES.into()),
    ] {
        within(name, value, least, most)?;
    }
    let farthest = |(one, other): (i16, i16)| i32::from(one.unsigned_abs().max(other.unsigned_abs()));
    let mut reach = 0;
    for &(tile, offset) in rule.stamps.iter().flat_map(|stamp| &stamp.tiles) {
        let (width, height) = map.tile_size(tile.id()).ok_or(TileError::UnknownTile(tile.id()))?;
        reach = reach.max(farthest(offset) + width.max(height) as i32);
    }
    Ok(reach + farthest(rule.offset_x).max(farthest(rule.offset_y)))
}

/// The index of an item, which is added if it is new.
fn index_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
