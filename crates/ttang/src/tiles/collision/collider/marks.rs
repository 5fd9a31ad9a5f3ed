//! The ground that is not wall: one-way edges, ladders, opaque floor and costs.
//!
//! There is little of it, and bodies ask only about their own few cells, so it is read straight from the map.

use super::by_cell::Costs;
use super::shapes::{Instance, Part};
use super::walls::Walls;
use super::{FARTHEST, PAD};
use crate::geometry::{Aabb, Rect, Vec2};
use crate::grid::Side;
use crate::query::Surface;
use crate::query::segment::Segment;
use crate::tiles::TileMap;
use crate::tiles::collision::selection::Selection;
use crate::tiles::collision::{CollisionError, Mark, WallRules};

/// An edge is on a side of its shape only if the cosine between their normals is more than this, which is 87°.
const LEAST_FACING: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// One for each kind that has shapes of its own.
    shaped: Vec<(Mark, Walls)>,
    pub costs: Option<Box<Costs>>,
}

impl Marks {
    pub fn new(map: &TileMap, rules: &WallRules) -> Result<Self, CollisionError> {
        let mut shaped = Vec::new();
        for mark in Side::ALL.map(Mark::OneWay).into_iter().chain([Mark::Climb, Mark::Opaque]) {
            let own: Vec<_> = rules.marks.iter().filter(|entry| entry.0 == mark).map(|entry| &entry.1).collect();
            if !own.is_empty() {
                shaped.push((mark, Walls::new(Selection::new(map, &own, &[])?, None)));
            }
        }
        Ok(Self { shaped, costs: Costs::new(map, rules)?.map(Box::new) })
    }

    #[inline]
    pub fn is_current(&self, map: &TileMap) -> bool {
        self.shaped.iter().all(|(_, walls)| walls.is_current(map))
            && self.costs.as_ref().is_none_or(|costs| costs.cells.is_current(map))
    }

    /// As [`Walls::catch_up`].
    pub fn catch_up(&mut self, map: &TileMap, edited: &mut Vec<Aabb>) -> bool {
        let is_same = self.costs.as_mut().is_none_or(|costs| costs.cells.catch_up(map, edited));
        self.shaped.iter_mut().fold(is_same, |is_same, (_, walls)| walls.catch_up(map, edited) & is_same)
    }

    #[inline]
    pub fn has_one_way(&self) -> bool {
        self.shaped.iter().any(|(mark, walls)| matches!(mark, Mark::OneWay(_)) && walls.has_shapes())
    }

    /// A polygon's edges that face its rule's side, and all of a line that does not run straight towards that side.
    pub fn each_one_way(&self, map: &TileMap, area: Aabb, visit: &mut dyn FnMut(Side, Vec2, Vec2)) {
        for (mark, walls) in &self.shaped {
            let &Mark::OneWay(side) = mark else { continue };
            let step = Vec2::from([(0.0, 1.0), (-1.0, 0.0), (0.0, -1.0), (1.0, 0.0)][side as usize]);
            let inwards = map.layout().project(step) - map.layout().project(Vec2::ZERO);
            let least = LEAST_FACING * LEAST_FACING * inwards.length_squared();
            each_edge(walls, map, area, &mut |Segment { a, b }, part| {
                let facing = (b - a).cross(inwards);
                if facing * facing > least * (b - a).length_squared() && (facing > 0.0 || !part.is_solid) {
                    if facing > 0.0 { visit(side, a, b) } else { visit(side, b, a) }
                }
            });
        }
    }

    pub fn each_climbable(&self, map: &TileMap, area: Aabb, visit: &mut dyn FnMut(Rect)) {
        let Some(walls) = self.of(Mark::Climb) else { return };
        each_shape(walls, map, area, &mut |Instance { shape, offset, .. }| {
            visit(walls.shapes[shape as usize].bounds.moved(offset).rect());
        });
    }

    /// The seams between opaque tiles are left out, so that a viewer among them sees out.
    pub fn each_opaque_face(&self, map: &TileMap, area: Aabb, visit: &mut dyn FnMut(Vec2, Vec2)) {
        let Some(walls) = self.of(Mark::Opaque) else { return };
        each_edge(walls, map, area, &mut |edge, part| {
            let is_covered = |share: f64| walls.contains(map, edge.a + (edge.b - edge.a) * share - edge.normal() * PAD);
            if !part.is_solid {
                visit(edge.b, edge.a);
            } else if matches!(part.owner.surface, Surface::Tile { .. }) && [0.01, 0.99].into_iter().all(is_covered) {
                return;
            }
            visit(edge.a, edge.b);
        });
    }

    pub fn is_opaque(&self, map: &TileMap, point: Vec2) -> bool {
        self.of(Mark::Opaque).is_some_and(|walls| walls.contains(map, point))
    }

    fn of(&self, wanted: Mark) -> Option<&Walls> {
        self.shaped.iter().find(|(mark, _)| *mark == wanted).map(|(_, walls)| walls)
    }
}

fn each_shape(walls: &Walls, map: &TileMap, area: Aabb, each: &mut dyn FnMut(Instance)) {
    let area = area.intersection(Aabb::at(Vec2::ZERO).grown(Vec2::new(FARTHEST, FARTHEST)));
    if !area.is_empty() {
        walls.each_selected(map, area, &mut |instance| {
            if walls.shapes[instance.shape as usize].bounds.moved(instance.offset).meets(area) {
                each(instance);
            }
        });
    }
}

fn each_edge(walls: &Walls, map: &TileMap, area: Aabb, each: &mut dyn FnMut(Segment, &Part)) {
    each_shape(walls, map, area, &mut |Instance { shape, offset, ref owner }| {
        let shape = &walls.shapes[shape as usize];
        shape.each_part(area.moved(-offset), &mut |part| {
            let part = Part { points: shape.part(part), offset, is_solid: shape.is_solid, owner };
            part.segments().filter(|edge| area.meets(Aabb::between(edge.a, edge.b))).for_each(|edge| each(edge, &part));
        });
    });
}
