//! Rapier's character controller on the walls of a grid.

use std::collections::BTreeMap;

use rapier2d::control::{CharacterLength, KinematicCharacterController};
use rapier2d::prelude::{Ball, ColliderBuilder, PhysicsWorld, Pose, Vector};
use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid};

/// Two ways to give Rapier the same walls. Which is quicker depends on the map.
#[derive(Clone, Copy)]
pub enum Walls {
    /// Blocked cells merged into rectangles, and a triangle for each half cell.
    Solids,
    /// The outline, with edges that are in line merged.
    Segments,
}

pub struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    ball: Ball,
}

impl Rapier {
    /// Set up for a top-down game: no snapping, no steps, and every slope slides.
    pub fn new(grid: &Grid, radius: f64, walls: Walls) -> Self {
        let mut world = PhysicsWorld::new();
        for collider in match walls {
            Walls::Solids => solids(grid),
            Walls::Segments => segments(grid),
        } {
            world.insert_collider(collider, None);
        }
        world.step();
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(radius as f32 / 100.0),
            snap_to_ground: None,
            max_slope_climb_angle: std::f32::consts::PI,
            min_slope_slide_angle: 0.0,
            ..Default::default()
        };
        Self { world, controller, ball: Ball::new(radius as f32) }
    }

    pub fn step(&self, positions: &mut [Vec2], deltas: &[Vec2]) {
        let queries = self.world.query_pipeline();
        for (position, &delta) in positions.iter_mut().zip(deltas) {
            let pose = Pose::from_translation(vector(*position));
            let moved = self.controller.move_shape(1.0 / 60.0, &queries, &self.ball, &pose, vector(delta), |_| {});
            *position += Vec2::new(moved.translation.x.into(), moved.translation.y.into());
        }
    }
}

fn vector(point: Vec2) -> Vector {
    Vector::new(point.x as f32, point.y as f32)
}

fn solids(grid: &Grid) -> Vec<ColliderBuilder> {
    let corner = |x: i32, y: i32| vector(grid.layout().cell_to_world(Vec2::new(x.into(), y.into())));
    let (mut colliders, mut growing) = (Vec::new(), BTreeMap::new());
    let region = grid.region().grown(1);
    for row in region.y0..=region.y1 {
        let cells: Vec<_> = (region.x0..region.x1).filter(|_| row < region.y1).map(|x| grid.get(x, row)).collect();
        let (mut runs, mut x) = (BTreeMap::new(), region.x0);
        for run in cells.chunk_by(|a, b| a == b && *a == Cell::Blocked) {
            let span = (x, x + run.len() as i32);
            if run[0] == Cell::Blocked {
                runs.insert(span, growing.remove(&span).unwrap_or(row));
            } else if run[0] != Cell::Open {
                let tips = (0..4).filter(|bit| run[0].wall_corners() >> bit & 1 != 0);
                let tips: Vec<_> = tips.map(|bit| corner(x + bit % 2, row + bit / 2)).collect();
                colliders.push(ColliderBuilder::triangle(tips[0], tips[1], tips[2]));
            }
            x = span.1;
        }
        for ((left, right), top) in std::mem::replace(&mut growing, runs) {
            let half = (corner(right, row) - corner(left, top)) / 2.0;
            colliders.push(ColliderBuilder::cuboid(half.x, half.y).translation(corner(left, top) + half));
        }
    }
    colliders
}

fn segments(grid: &Grid) -> Vec<ColliderBuilder> {
    let vertex = |point| grid.cell_at(point);
    let mut edges = BTreeMap::new();
    grid.each_edge(grid.region().grown(1), |edge| {
        let (from, to) = (vertex(edge.from), vertex(edge.to));
        edges.insert((from, (to.0 - from.0, to.1 - from.1)), edge);
    });
    let firsts = edges.iter().filter(|&(&((x, y), way), _)| !edges.contains_key(&((x - way.0, y - way.1), way)));
    firsts
        .map(|(&(_, way), first)| {
            let last = std::iter::successors(Some(first), |edge| edges.get(&(vertex(edge.to), way))).last();
            ColliderBuilder::segment(vector(first.from), vector(last.unwrap_or(first).to))
        })
        .collect()
}
