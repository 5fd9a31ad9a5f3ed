//! Rapier's character controller on the walls of a grid, or on any outline.

use std::collections::BTreeMap;

use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, Pose, Ray, SharedShape, Vector};
use ttang::geometry::Vec2;
use ttang::grid::{Body, Cell, Grid};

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
    shape: SharedShape,
}

impl Rapier {
    pub fn new(grid: &Grid, radius: f64, walls: Walls) -> Self {
        let colliders = match walls {
            Walls::Solids => solids(grid),
            Walls::Segments => segments(grid),
        };
        Self::among(colliders, Body::Circle(radius))
    }

    /// The walls are chains of points: each one polyline if `whole`, or else a collider for each edge.
    pub fn on_chains(chains: &[Vec<Vec2>], body: Body, whole: bool) -> Self {
        let polyline = |chain: &Vec<Vec2>| ColliderBuilder::polyline(chain.iter().copied().map(vector).collect(), None);
        let segment = |edge: &[Vec2]| ColliderBuilder::segment(vector(edge[0]), vector(edge[1]));
        let edges = chains.iter().flat_map(|chain| chain.windows(2));
        Self::among(if whole { chains.iter().map(polyline).collect() } else { edges.map(segment).collect() }, body)
    }

    /// Set up for a top-down game: no snapping, no steps, and every slope slides.
    fn among(colliders: Vec<ColliderBuilder>, body: Body) -> Self {
        let mut world = PhysicsWorld::new();
        for collider in colliders {
            world.insert_collider(collider, None);
        }
        world.step();
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(body.reach().x as f32 / 100.0),
            snap_to_ground: None,
            max_slope_climb_angle: std::f32::consts::PI,
            min_slope_slide_angle: 0.0,
            ..Default::default()
        };
        let shape = match body {
            Body::Circle(radius) => SharedShape::ball(radius as f32),
            Body::Box(size) => SharedShape::cuboid(size.x as f32 / 2.0, size.y as f32 / 2.0),
        };
        Self { world, controller, shape }
    }

    pub fn step(&self, positions: &mut [Vec2], deltas: &[Vec2]) {
        let queries = self.world.query_pipeline();
        for (position, &delta) in positions.iter_mut().zip(deltas) {
            let pose = Pose::from_translation(vector(*position));
            let moved = self.controller.move_shape(1.0 / 60.0, &queries, &*self.shape, &pose, vector(delta), |_| {});
            *position += Vec2::new(moved.translation.x.into(), moved.translation.y.into());
        }
    }

    /// Sets it up for a side view, with y down: it climbs steps and snaps to the ground, both by `step_height`.
    pub fn walking(mut self, step_height: f64) -> Self {
        let step = CharacterLength::Absolute(step_height as f32);
        let autostep = CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(1.0),
            include_dynamic_bodies: false,
        };
        let (up, steepest) = (Vector::new(0.0, -1.0), 65f32.to_radians());
        self.controller = KinematicCharacterController {
            up,
            autostep: Some(autostep),
            snap_to_ground: Some(step),
            max_slope_climb_angle: steepest,
            min_slope_slide_angle: steepest,
            ..self.controller
        };
        self
    }

    /// The distance to the first wall on each way.
    pub fn rays(&self, ways: &[[Vec2; 2]]) -> Vec<Option<f64>> {
        let queries = self.world.query_pipeline();
        let cast = |&[from, to]: &[Vec2; 2]| {
            let (_, hit) = queries.cast_ray_and_get_normal(&Ray::new(vector(from), vector(to - from)), 1.0, true)?;
            Some(f64::from(hit.time_of_impact) * from.distance(to))
        };
        ways.iter().map(cast).collect()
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
