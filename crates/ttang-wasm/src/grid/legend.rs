//! A legend crosses as seven numbers a symbol: its code, its wall's code, its one-way side or -1, whether it is climbed,
//! its cost, and whether it is see-through and opaque.

use ttang::grid::{Cell, CellKind, GridError, Legend, Side};

pub(crate) fn legend_of(numbers: &[f64]) -> Result<Legend, GridError> {
    let symbol = |code: f64| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    Legend::new(numbers.as_chunks().0.iter().map(|&[code, wall, side, climb, cost, see_through, opaque]| {
        let kind = CellKind {
            wall: Cell::from_symbol(symbol(wall)).unwrap_or_default(),
            one_way: Side::ALL.get(side as usize).copied().filter(|_| side >= 0.0),
            climb: climb != 0.0,
            cost,
            see_through: see_through != 0.0,
            opaque: opaque != 0.0,
        };
        (symbol(code), kind)
    }))
}

pub(crate) fn legend_numbers(legend: &Legend) -> Vec<f64> {
    let numbers = |&(symbol, kind): &(char, CellKind)| {
        let (code, side) = (f64::from(symbol as u32), kind.one_way.map_or(-1.0, |side| f64::from(side as u8)));
        [
            code,
            f64::from(kind.wall as u8),
            side,
            kind.climb.into(),
            kind.cost,
            kind.see_through.into(),
            kind.opaque.into(),
        ]
    };
    legend.entries().iter().flat_map(numbers).collect()
}
