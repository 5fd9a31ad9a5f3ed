//! Stacks and rules as the flat numbers that the engine's module reads, in `ttang-wasm/src/tiles/autotiles.rs`.

use ttang::tiles::{Noise, Rule, Stacked};
use wasm_bindgen::prelude::*;

use crate::document::RawDocument;

#[wasm_bindgen]
impl RawDocument {
    pub fn stacked(&self, layer: usize) -> Vec<f64> {
        let numbers = |&Stacked { column, row, tile, offset, rank, opacity }: &Stacked| {
            [column.into(), row.into(), tile.0.into(), offset.0.into(), offset.1.into(), rank.into(), opacity]
        };
        self.0.layers[layer].stacked.iter().map(numbers).collect::<Vec<_>>().into_flattened()
    }

    // Each list starts with its length.
    pub fn rules(&self, layer: usize) -> Vec<f64> {
        let Some(area) = self.0.layers[layer].rules.as_ref().map(|rules| &rules.area) else { return Vec::new() };
        let [(x, y), (flipped_x, flipped_y)] = area.tile_offsets;
        let mut out = vec![area.seed.into(), x.into(), y.into(), flipped_x.into(), flipped_y.into()];
        out.push(area.groups.len() as f64);
        area.groups.iter().for_each(|&(value, group)| out.extend_from_slice(&[value.into(), group.into()]));
        out.push(area.rules.len() as f64);
        area.rules.iter().for_each(|rule| write_rule(&mut out, rule));
        out
    }
}

fn write_rule(out: &mut Vec<f64>, rule: &Rule) {
    let Noise { seed, scale, octaves } = rule.noise.unwrap_or(Noise { seed: 0, scale: -1.0, octaves: 0 });
    out.extend_from_slice(&[
        rule.seed.into(),
        rule.outside.map_or(-1.0, f64::from),
        rule.flips.0.into(),
        rule.flips.1.into(),
        rule.breaks_on_match.into(),
        rule.chance,
        rule.modulo.0.into(),
        rule.modulo.1.into(),
        rule.modulo_offset.0.into(),
        rule.modulo_offset.1.into(),
        (rule.checker as u8).into(),
        seed.into(),
        scale,
        octaves.into(),
        rule.offset_x.0.into(),
        rule.offset_x.1.into(),
        rule.offset_y.0.into(),
        rule.offset_y.1.into(),
        rule.opacity,
        rule.rank.into(),
        rule.pattern.len() as f64,
    ]);
    rule.pattern.iter().for_each(|&entry| out.push(entry.into()));
    out.push(rule.stamps.len() as f64);
    for stamp in &rule.stamps {
        out.extend_from_slice(&[stamp.is_opaque.into(), stamp.tiles.len() as f64]);
        stamp.tiles.iter().for_each(|&(tile, (x, y))| out.extend_from_slice(&[tile.0.into(), x.into(), y.into()]));
    }
}
