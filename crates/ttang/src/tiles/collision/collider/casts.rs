//! Overlaps, rays and sweeps on a collider.
//!
//! Walls are never merged, so a seam between two is still a pair of edges. The margins in `query::segment` and the rule
//! of both hands in `query::ray` keep seams from stopping or leaking anything. What is left is to tell, right on an
//! outline or a corner, which edges are really on the surface. That is done by probing: a short way along an edge, and a
//! far shorter way to either side of it.

use super::TileGround;
use super::shapes::{Owner, Part};
use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Aabb, Vec2};
use crate::query::ray::{NEAR, Ray, Stop};
use crate::query::segment::{CORNER, Face, Segment, Sweep};
use crate::query::{Body, Hit, Surface};

/// A body fits unless it is more than this many tolerances deep. Casts stop it at one, so what they leave always fits.
const FITS: f64 = 3.0;

/// How far a probe goes along an edge and to its side, in tolerances.
const ALONG: f64 = 8192.0;
const ASIDE: f64 = 8.0;

/// A body smaller than this many tolerances is a point.
const LEAST: f64 = 16.0;

/// A start farther than this from every wall is moved up, since its rounding would blur the order of the walls.
pub(super) const FAR: f64 = 1e6;

/// A face, the edge that it belongs to, and that edge's owner.
type Contact = (Face, Segment, Owner);

impl TileGround<'_> {
    /// The body as it is cast, or `None` for a point.
    #[inline]
    pub(super) fn sized(&self, body: Body) -> Option<Body> {
        let least = LEAST * self.scene.tolerance;
        match body {
            Body::Circle(radius) if radius >= least => Some(body),
            Body::Box(size) if greater(size.x, size.y) >= least => {
                Some(Body::Box(Vec2::new(greater(size.x, 2.0 * least), greater(size.y, 2.0 * least))))
            }
            _ => None,
        }
    }

    /// Whether there is open ground at a point or right beside it.
    pub(super) fn is_open_at(&self, point: Vec2) -> bool {
        let (tolerance, mut probes) = (self.scene.tolerance, Vec::new());
        self.each_spoke(point, &mut |along, segment, _| {
            probes.extend([
                along + segment.normal() * (ASIDE * tolerance),
                along - segment.normal() * (ASIDE * tolerance),
            ]);
        });
        if probes.is_empty() { !self.is_inside(point) } else { probes.into_iter().any(|probe| !self.is_inside(probe)) }
    }

    /// The owner of an edge that a sized body overlaps.
    #[inline]
    fn overlapped(&self, center: Vec2, body: Body) -> Option<Owner> {
        let (deepest, mut owner) = (FITS * self.scene.tolerance, None);
        self.each_near(center, body.reach() - Vec2::new(deepest, deepest), |segment, part| {
            owner = (segment.depth(center, body) > deepest).then_some(*part.owner);
            owner.is_none()
        });
        owner
    }

    /// Whether a sized body overlaps no wall.
    #[inline]
    pub(super) fn holds(&self, center: Vec2, body: Body) -> bool {
        !self.is_inside(center) && self.overlapped(center, body).is_none()
    }

    pub(super) fn cast(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        let body = self.sized(body);
        let Some((direction, length)) = way(from, to) else {
            let fits = body.map_or_else(|| self.is_open_at(from), |body| self.holds(from, body));
            return (!fits).then(|| self.stuck(from, body));
        };
        if !self.scene.extent.contains(Aabb::at(from)) {
            let reach = body.map_or(Vec2::ZERO, Body::reach);
            let near = self.scene.extent.union(self.scene.border.bounds).grown(reach + self.scene.bins.size);
            if !near.grown(Vec2::new(FAR, FAR)).meets(Aabb::at(from)) {
                return self.cast_from_afar(from, to, body, near);
            }
        }
        self.cast_along(from, direction, length, body, true)
    }

    /// Only the outside can be met before the way reaches `near`.
    #[cold]
    fn cast_from_afar(&self, from: Vec2, to: Vec2, body: Option<Body>, near: Aabb) -> Option<Hit> {
        let (direction, length) = way(from, to)?;
        let Some((enter, _)) = near.clip(from, direction, length) else {
            return self.cast_along(from, direction, length, body, false);
        };
        // Along the longer axis, rounding may be far larger than the map.
        let mut start = from + direction * enter;
        let side = |way: f64, min: f64, max: f64| if way > 0.0 { min } else { max };
        let sides = Vec2::new(side(direction.x, near.min.x, near.max.x), side(direction.y, near.min.y, near.max.y));
        if direction.x != 0.0 && (sides.x - from.x) / direction.x == enter {
            start.x = sides.x
        } else {
            start.y = sides.y
        }
        start = Vec2::new(start.x.clamp(near.min.x, near.max.x), start.y.clamp(near.min.y, near.max.y));
        let before = self.cast_along(from, direction, enter, body, false);
        let after =
            || way(start, to).and_then(|(direction, length)| self.cast_along(start, direction, length, body, true));
        before.or_else(|| after().map(|hit| Hit { distance: enter + hit.distance, ..hit }))
    }

    #[inline]
    fn cast_along(&self, from: Vec2, direction: Vec2, length: f64, body: Option<Body>, walls: bool) -> Option<Hit> {
        match body {
            None => self.cast_ray(from, direction, length, walls),
            Some(body) => self.cast_body(from, direction, length, body, walls),
        }
    }

    fn cast_ray(&self, from: Vec2, direction: Vec2, length: f64, walls: bool) -> Option<Hit> {
        let scene = self.scene;
        if self.is_inside(from) && !self.is_open_at(from) {
            return Some(self.stuck(from, None));
        }
        let (mut ray, mut crossed) = (Ray::new(from, direction, length, scene.tolerance), None);
        scene.border.each_part(from, from + direction * length, Vec2::ZERO, &mut |part| {
            crossed = ray.meet(part.points, part.offset, true).map(|segment| (segment, *part.owner)).or(crossed);
            true
        });
        if walls {
            self.each_stretch(from, direction, ray.limit, Vec2::ZERO, &mut |start, end| {
                self.trace(&mut ray, (start, end), &mut crossed);
                ray.limit
            });
        }
        if ray.starts_on_wall {
            if !self.is_open_at(from) {
                return Some(self.stuck(from, None));
            }
            // Up to the next thing that it meets, the ray is all in a wall or all out.
            let probe = from + direction * lesser(ray.clear * 0.5, scene.border.bounds.size().length());
            if !self.is_open_at(probe) {
                return Some(self.hit_at_vertex(from, 0.0, direction));
            }
        }
        Some(match (ray.stop?, crossed) {
            (Stop::Crossing(face), Some((segment, owner))) => {
                self.hit(face.touch(from, direction, scene.tolerance), (face, segment, owner), Body::POINT)
            }
            (Stop::Vertex(vertex), _) => self.hit_at_vertex(vertex, ray.limit, direction),
            (Stop::Crossing(_), None) => return None,
        })
    }

    fn cast_body(&self, from: Vec2, direction: Vec2, length: f64, body: Body, walls: bool) -> Option<Hit> {
        let (scene, reach, deepest) = (self.scene, body.reach(), FITS * self.scene.tolerance);
        let (mut sweep, mut met) = (Sweep::new(from, direction, length, body, scene.tolerance), None);
        // The edges of the first stride include all that the body may start in, so the start needs no search of its own.
        let core = Aabb::at(from).grown(reach - Vec2::new(deepest, deepest));
        let mut meet = |sweep: &mut Sweep, part: Part, area: Aabb| {
            for segment in part.segments() {
                let bounds = Aabb::between(segment.a, segment.b);
                if !area.meets(bounds) {
                    continue;
                } else if core.meets(bounds) && segment.depth(from, body) > deepest {
                    return false;
                } else if sweep.meet(segment) {
                    met = Some((segment, *part.owner));
                }
            }
            true
        };
        let swept = |start: f64, end: f64| Aabb::between(from + direction * start, from + direction * end).grown(reach);
        let stride = 2.0 * greater(lesser(scene.bins.size.x, scene.bins.size.y), greater(reach.x, reach.y));
        let (to, first) = (from + direction * length, swept(0.0, lesser(stride, length)));
        let is_free = !self.is_inside(from)
            && scene.border.each_part(from, to, reach, &mut |part| meet(&mut sweep, part, swept(0.0, length)))
            && self.each_part(first, &mut |part| meet(&mut sweep, part, first));
        if !is_free {
            return Some(self.stuck(from, Some(body)));
        }
        if walls && sweep.limit > stride {
            self.each_stretch(from, direction, sweep.limit, reach, &mut |start, end| {
                let mut start = greater(start, stride);
                while start <= lesser(end, sweep.limit) {
                    let next = lesser(start + stride, lesser(end, sweep.limit));
                    let area = swept(start, next);
                    self.each_part(area, &mut |part| meet(&mut sweep, part, area));
                    if next >= lesser(end, sweep.limit) || next <= start {
                        break;
                    }
                    start = next;
                }
                sweep.limit
            });
        }
        let (face, (segment, owner)) = sweep.face.zip(met)?;
        let exposed = sweep.is_at_corner.then(|| self.exposed_face(from + direction * sweep.limit, body, direction));
        let contact = exposed.flatten().unwrap_or((face, segment, owner));
        let (distance, position) = contact.0.touch(from, direction, scene.tolerance);
        // Another face of a corner is met later than the first, if the way all but runs along it.
        let touch =
            if distance <= sweep.limit { (distance, position) } else { face.touch(from, direction, scene.tolerance) };
        Some(self.hit(touch, contact, body))
    }

    /// Hands over a point a little way along each edge that leads from `point`.
    fn each_spoke(&self, point: Vec2, each: &mut dyn FnMut(Vec2, Segment, &Part)) {
        let (near, along) = (NEAR * self.scene.tolerance, ALONG * self.scene.tolerance);
        self.each_near(point, Vec2::new(near, near), |segment, part| {
            let foot = segment.closest_point(point);
            if foot.distance(point) <= near {
                for end in [segment.a, segment.b].into_iter().filter(|end| end.distance(foot) > LEAST * near) {
                    let heading = (end - foot).normalized().unwrap_or_default();
                    each(foot + heading * lesser(along, end.distance(foot) * 0.5), segment, part);
                }
            }
            true
        });
    }

    /// The hit of a ray at a point where edges may meet. Of those on the surface, it takes the one that most opposes it.
    #[cold]
    fn hit_at_vertex(&self, point: Vec2, distance: f64, direction: Vec2) -> Hit {
        let (aside, mut spokes) = (ASIDE * self.scene.tolerance, Vec::new());
        self.each_spoke(point, &mut |along, segment, part| {
            let right = segment.normal();
            let normal = if right.dot(direction) > 0.0 { -right } else { right };
            spokes.push((along, part.is_solid, (Face { point, normal }, segment, *part.owner)));
        });
        let head_on = (Face { point, normal: -direction }, Segment { a: point, b: point }, Owner::of(Surface::Edge));
        let fallback = spokes.first().map_or(head_on, |&(.., (_, segment, owner))| (head_on.0, segment, owner));
        spokes.retain(|&(along, is_solid, (face, ..))| {
            !self.is_inside(along + face.normal * aside) && (!is_solid || self.is_inside(along - face.normal * aside))
        });
        let contact = most_opposed(spokes.into_iter().map(|(.., contact)| contact), direction);
        self.hit((distance, point), contact.unwrap_or(fallback), Body::POINT)
    }

    /// Of the faces that a box touches, the one on the surface that most opposes its way.
    #[cold]
    fn exposed_face(&self, center: Vec2, body: Body, direction: Vec2) -> Option<Contact> {
        let (tolerance, mut touched) = (self.scene.tolerance, Vec::new());
        let near = CORNER * tolerance;
        self.each_near(center, body.reach() + Vec2::new(near, near), |segment, part| {
            if segment.depth(center, body) > -near {
                let (faces, count) = segment.faces(body.reach());
                let own = faces[..count].iter().filter(|face| face.gap(center).abs() < near);
                touched.extend(own.map(|&face| (face, segment, *part.owner)));
            }
            true
        });
        touched.retain(|&(face, segment, _)| {
            [ALONG, -ALONG].into_iter().any(|along| {
                let probe = face.project(center) + face.normal.perp() * (along * tolerance);
                let aside = face.normal * (ASIDE * tolerance);
                segment.depth(probe - aside, body) > FITS * tolerance && self.holds(probe + aside, body)
            })
        });
        most_opposed(touched.into_iter(), direction)
    }

    #[inline]
    fn hit(
        &self,
        (distance, position): (f64, Vec2),
        (Face { normal, .. }, segment, owner): Contact,
        body: Body,
    ) -> Hit {
        let (column, row) = if let Surface::Tile { .. } = owner.surface {
            owner.cell
        } else {
            let sign = |part: f64| if part == 0.0 { 0.0 } else { part.signum() };
            let back = match body {
                Body::Circle(radius) => normal * radius,
                Body::Box(size) => Vec2::new(sign(normal.x) * size.x, sign(normal.y) * size.y) * 0.5,
            };
            // Just inside the wall, and off the edge's ends, which may lie on the border of another cell.
            let (touched, step) = (segment.closest_point(position - back), ALONG * self.scene.tolerance);
            let inwards = if touched == segment.a { -1.0 } else { f64::from(u8::from(touched == segment.b)) };
            self.map.layout().cell_at(touched + (segment.normal().perp() * inwards - normal * 0.5) * step)
        };
        Hit {
            position: position + Vec2::ZERO,
            normal: normal + Vec2::ZERO,
            distance,
            column,
            row,
            material: 0,
            surface: owner.surface,
        }
    }

    /// The hit of a way that starts in a wall.
    #[cold]
    fn stuck(&self, from: Vec2, body: Option<Body>) -> Hit {
        let least = Body::Circle(LEAST * self.scene.tolerance);
        let overlapped = || self.overlapped(from, body.unwrap_or(least)).unwrap_or(Owner::of(Surface::Edge));
        let Owner { surface, cell } = if self.is_inside(from) { self.owner_at(from) } else { overlapped() };
        let (column, row) = if let Surface::Tile { .. } = surface { cell } else { self.map.layout().cell_at(from) };
        Hit { position: from, normal: Vec2::ZERO, distance: 0.0, column, row, material: 0, surface }
    }
}

/// The direction and length of a way, unless it has none. The longest are cut to what cannot overflow.
#[inline]
fn way(from: Vec2, to: Vec2) -> Option<(Vec2, f64)> {
    let length = from.distance(to);
    if length > 1e-100 && length < 1e100 {
        return Some(((to - from) / length, length));
    }
    let half = to * 0.5 - from * 0.5;
    half.normalized().map(|direction| (direction, lesser(2.0 * direction.dot(half), 1e307)))
}

fn most_opposed(contacts: impl Iterator<Item = Contact>, direction: Vec2) -> Option<Contact> {
    let along = |contact: &Contact| contact.0.normal.dot(direction);
    contacts
        .filter(|contact| along(contact) < 0.0)
        .reduce(|best, next| if along(&next) < along(&best) { next } else { best })
}
