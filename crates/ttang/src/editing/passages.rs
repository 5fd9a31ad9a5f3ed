//! Opens, on a coarser grid, the doors and corridors that were too narrow to win a cell.
//!
//! A breadth-first search from all anchors at once gives each old floor cell to the nearest new one. Where the floors of
//! two owners touch, the old grid has a way between them. If the new grid has none nearby, that way is carved into it,
//! the shortest first. Old floor that is far from its owner is a dead end that was lost, and is carved too.
//!
//! Most old floor is settled: it lies in an open new cell, in plain view of the anchor. The search leaves that out.

use super::coarse::{Coarse, Flood, Place, STEPS, around, between, meet, uniform};
use crate::grid::Cell;

/// A way of more new cells than this is a corridor of its own, whatever else joins its ends.
const LONG_WAY: f64 = 6.0;
/// A dead end of fewer new cells than this is roughness in the wall.
const DEAD_END: f64 = 2.0;

/// An old floor cell, and its way to the new cell that owns it.
#[derive(Clone, Copy)]
struct Claim {
    place: Place,
    owner: Place,
    /// The claim that is one step nearer. At the owner, it is itself.
    parent: u32,
    steps: u32,
    carved: bool,
}

/// Claims in the order of the search.
struct Claims {
    list: Vec<Claim>,
    /// For each old cell, one more than its index in the list, or 0.
    numbers: Vec<u32>,
    columns: i32,
}

impl Claims {
    #[inline(always)]
    fn at(&self, (x, y): Place) -> Option<usize> {
        (self.numbers[(y * self.columns + x) as usize] as usize).checked_sub(1)
    }

    /// Of two claims to one cell, the first stands.
    #[inline(always)]
    fn add(&mut self, place: Place, owner: Place, parent: Option<usize>) {
        if self.at(place).is_none() {
            let steps = parent.map_or(0, |parent| self.list[parent].steps + 1);
            let parent = parent.unwrap_or(self.list.len()) as u32;
            self.list.push(Claim { place, owner, parent, steps, carved: false });
            self.numbers[(place.1 * self.columns + place.0) as usize] = self.list.len() as u32;
        }
    }
}

impl Coarse<'_> {
    /// Returns the cells that it opened.
    pub(super) fn open_passages(&mut self, flood: &mut Flood) -> Vec<Place> {
        let mut claims = self.seeds();
        let (mut contacts, mut carved) = (self.spread(&mut claims), Vec::new());
        contacts.sort_by_key(|&(steps, ..)| steps);
        for (steps, first, second) in contacts {
            let (a, b) = (claims.list[first], claims.list[second]);
            let homes = (self.home(a.place), self.home(b.place));
            let is_open = if f64::from(steps) * self.scale > LONG_WAY {
                self.site(homes.0).carved && self.site(homes.1).carved
            } else {
                let near = between(a.owner, b.owner).union(between(homes.0, homes.1)).grown(1);
                flood.joins(|place| self.cell(place), near, a.owner, b.owner)
            };
            if !is_open {
                self.carve_step(a.place, homes.1, &mut carved);
                self.carve_way(&mut claims.list, first, &mut carved);
                self.carve_way(&mut claims.list, second, &mut carved);
            }
        }
        for index in (0..claims.list.len()).rev() {
            let Claim { place, steps, .. } = claims.list[index];
            if self.scale < 0.5 || f64::from(steps) * self.scale < DEAD_END {
                break;
            }
            if !around(self.home(place)).intersection(self.bounds).positions().any(|near| self.site(near).carved) {
                self.carve_way(&mut claims.list, index, &mut carved);
            }
        }
        carved
    }

    /// The anchors that are not settled in their own cells, and the settled floor beside floor that is not.
    fn seeds(&self) -> Claims {
        let numbers = vec![0; self.old.cells().len()];
        let mut claims = Claims { list: Vec::new(), numbers, columns: self.old.columns() as i32 };
        let uneven = self.uneven();
        for &place in &uneven {
            let site = self.site(place);
            if site.cell != Cell::Blocked && (site.cell != Cell::Open || self.home(site.anchor()) != place) {
                claims.add(site.anchor(), place, None);
            }
        }
        for place in uneven {
            let area = self.area(place);
            for y in area.y0..area.y1 {
                for x in area.x0..area.x1 {
                    let own = self.old.get(x, y);
                    if own == Cell::Blocked || self.home((x, y)) != place || self.is_settled((x, y)) {
                        continue;
                    }
                    for (dx, dy) in STEPS {
                        let next = (x + dx, y + dy);
                        if meet(own, (dx, dy), self.old.get(next.0, next.1)) && self.is_settled(next) {
                            claims.add(next, self.home(next), None);
                        }
                    }
                }
            }
        }
        claims
    }

    #[inline(always)]
    fn is_settled(&self, old: Place) -> bool {
        let site = self.site(self.home(old));
        let anchor = site.anchor();
        site.cell == Cell::Open
            && (site.is_plain() || old == anchor || uniform(self.old, between(old, anchor)) == Some(Cell::Open))
    }

    /// Claims the rest. Returns the pairs of claims that touch, and whose owners are not plainly joined, each with the
    /// length of the way through it.
    fn spread(&self, claims: &mut Claims) -> Vec<(u32, usize, usize)> {
        let (mut contacts, mut index) = (Vec::new(), 0);
        while let Some(&Claim { place: (x, y), owner, steps, .. }) = claims.list.get(index) {
            let own = self.old.get(x, y);
            let is_at_home = steps == 0 && self.home((x, y)) == owner && self.cell(owner) == Cell::Open;
            for (dx, dy) in STEPS {
                let next = (x + dx, y + dy);
                if !meet(own, (dx, dy), self.old.get(next.0, next.1)) {
                    continue;
                }
                match claims.at(next) {
                    None if !self.is_settled(next) => claims.add(next, owner, Some(index)),
                    None if !is_at_home => claims.add(next, self.home(next), None),
                    Some(other) if other < index && !self.adjoin(owner, claims.list[other].owner) => {
                        contacts.push((steps + claims.list[other].steps + 1, other, index));
                    }
                    _ => {}
                }
            }
            index += 1;
        }
        contacts
    }

    /// Whether two new cells are one, or are joined by a step or by two round a corner.
    #[inline(always)]
    fn adjoin(&self, a: Place, b: Place) -> bool {
        let step = |from: Place, to: Place| meet(self.cell(from), (to.0 - from.0, to.1 - from.1), self.cell(to));
        match ((b.0 - a.0).abs(), (b.1 - a.1).abs()) {
            (0, 0) => true,
            (0, 1) | (1, 0) => step(a, b),
            (1, 1) => [(a.0, b.1), (b.0, a.1)].into_iter().any(|corner| step(a, corner) && step(corner, b)),
            _ => false,
        }
    }

    /// Opens the way from a claim to its owner, or to a way that is open already.
    fn carve_way(&mut self, claims: &mut [Claim], mut index: usize, carved: &mut Vec<Place>) {
        while !std::mem::replace(&mut claims[index].carved, true) {
            let Claim { place, owner, parent, steps, .. } = claims[index];
            index = parent as usize;
            self.carve_step(place, self.home(claims[index].place), carved);
            if steps == 0 && !self.adjoin(self.home(place), owner) {
                self.carve_step(place, owner, carved);
            }
        }
    }

    /// Opens the new cells from an old one's home to another, which then stand for that old cell.
    fn carve_step(&mut self, old: Place, to: Place, carved: &mut Vec<Place>) {
        let home = self.home(old);
        for place in between(home, to).positions() {
            let site = self.site_mut(place);
            if site.cell == Cell::Blocked || (place == home && !site.is_plain()) {
                site.set_anchor(old);
            }
            (site.cell, site.carved) = (Cell::Open, true);
            carved.push(place);
        }
    }
}
