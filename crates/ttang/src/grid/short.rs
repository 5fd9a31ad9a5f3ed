//! A short move among any walls, for as long as it meets one surface or none.
//!
//! This is a separating-axis test with the closest points' axis (Ericson, "Real-Time Collision Detection", 5.2 and 5.5).
//! Each wall is convex, so it lies wholly behind the line that faces the body, and a way that ends in front of that line
//! misses it. Of the walls whose lines the way does cross, the nearest is cast against exactly. The slide from that hit
//! is then tested in the same way, against only the walls that stick out past the surface that was hit.
//!
//! Invariant: `suspects` holds every wall that the rest of the move could still enter. On a second hit, an overlap or a
//! seam, the answer is `None`, and the caller runs the full slide.
//!
//! Branches on a wall's side or shape cannot be predicted, so walls are tested two at a time in SIMD lanes, with selects.

use bytemuck::cast;
use wide::f64x2;

use super::Grid;
use super::body::Shape;
use super::scan::Window;
use super::wall::{Hit, exactly};
use crate::geometry::Vec2;
use crate::geometry::lanes::doubles;
use crate::geometry::scalar::greater;

const ZERO: f64x2 = doubles(0.0);
const NEVER: f64x2 = doubles(f64::INFINITY);

/// Two walls, one in each lane. Each array is x and then y.
struct Walls {
    /// Their bits in the window.
    bits: [u32; 2],
    min: [f64x2; 2],
    max: [f64x2; 2],
    /// The outward normal of a triangle's long side, and zero for a rectangle.
    slant: [f64x2; 2],
}

/// Of the walls whose lines a way crosses, the nearest.
struct Threat {
    /// All those walls.
    walls: u64,
    bit: u32,
    normal: Vec2,
    /// From the body to the line. It is negative if they overlap.
    gap: f64,
}

impl Grid {
    /// The hit on the way, if any, provided that a slide from there surely meets nothing else.
    #[inline(never)]
    pub(super) fn cast_short(&self, window: Window, from: Vec2, delta: Vec2, shape: Shape) -> Option<Option<Hit>> {
        let (mut suspects, mut start, mut way, mut first) = (window.walls, from, delta, None);
        loop {
            let Threat { walls, bit, normal, gap } = self.threat(window, suspects, start, way, shape);
            if walls == 0 {
                return Some(first);
            } else if gap < -0.5 * self.tolerance() {
                return None;
            }
            suspects = walls ^ 1 << bit;
            let (column, row) = window.cell(bit);
            let (wall, approach) = (self.wall(column, row), -normal.dot(way));
            let deeper = (gap + 4.0 * self.tolerance()) / approach;
            let mut hit = Hit::NONE;
            // A circle that is still short of a corner meets it a little after it meets the line.
            let is_on_line =
                (gap <= 0.5 * self.tolerance()) | (normal.x * normal.y == 0.0) | (normal.dot(wall.slant) > 1.0 - 1e-15);
            if is_on_line & (0.0..1.0).contains(&deeper) && self.is_in(&wall, start + way * deeper, shape) {
                let share = greater(gap / approach, 0.0);
                let position = exactly(start + way * share, normal, wall.beside(normal, shape.reach()), share > 0.0);
                hit = Hit { order: 0.0, share, position, normal, column, row };
            } else {
                self.cast_at(&wall, start, way, shape, 1.0, &mut hit);
            }
            if hit.order < 1.0 {
                let ahead = self.walls_ahead(window, &hit, shape);
                let is_on_seam =
                    matches!(shape, Shape::Box(_)) && self.corner_met(&wall, hit.position, shape).is_some();
                if first.is_some() | (ahead & suspects != 0) | is_on_seam {
                    return None;
                }
                (suspects, start, way) = (ahead, hit.position, hit.slide(delta * (1.0 - hit.share)));
                first = Some(hit);
            }
            if suspects == 0 {
                return Some(first);
            }
        }
    }

    #[inline(always)]
    fn threat(&self, window: Window, mut left: u64, from: Vec2, way: Vec2, shape: Shape) -> Threat {
        let (x, y, margin) = (doubles(from.x), doubles(from.y), 0.5 * self.tolerance());
        let (mut crossed, mut nearest) = (0, [NEVER, ZERO, ZERO, ZERO]);
        while left != 0 {
            let walls = self.take_two(window, &mut left);
            let [crosses, far, out_x, out_y] = match shape {
                Shape::Box(half) => walls.facing_box(x, y, way, half, margin),
                _ => walls.facing_circle(x, y, way, shape.reach().x - margin),
            };
            crossed |= walls.among(crosses);
            let is_nearer = crosses & far.simd_lt(nearest[0]);
            nearest = [
                is_nearer.select(far, nearest[0]),
                is_nearer.select(out_x, nearest[1]),
                is_nearer.select(out_y, nearest[2]),
                is_nearer.select(cast([u64::from(walls.bits[0]), u64::from(walls.bits[1])]), nearest[3]),
            ];
        }
        let [far, x, y, bits] = bytemuck::cast_ref::<_, [[f64; 2]; 4]>(&nearest);
        let lane = usize::from(far[1] < far[0]);
        let (far, out) = (far[lane], Vec2::new(x[lane], y[lane]) + Vec2::ZERO);
        let (normal, gap) =
            if let Shape::Circle(radius) = shape { (out / far.sqrt(), far.sqrt() - radius) } else { (out, far) };
        Threat { walls: crossed, bit: bits[lane].to_bits() as u32, normal, gap }
    }

    /// The walls that stick out past the surface that a body has hit. A slide along it can meet no others.
    #[inline(always)]
    fn walls_ahead(&self, window: Window, &Hit { position, normal, .. }: &Hit, shape: Shape) -> u64 {
        let reach = match shape {
            Shape::Box(half) => normal.x.abs() * half.x + normal.y.abs() * half.y,
            _ => shape.reach().x,
        };
        let surface = doubles(normal.dot(position) - reach + 0.5 * self.tolerance());
        let (x, y, mut left, mut ahead) = (doubles(normal.x), doubles(normal.y), window.walls, 0);
        while left != 0 {
            let walls = self.take_two(window, &mut left);
            let Walls { min, max, slant, .. } = &walls;
            let across = (x * min[0]).fast_max(x * max[0]);
            let down = (y * min[1]).fast_max(y * max[1]);
            // A triangle may lack the furthest corner. The next is one side back from there.
            let lacks = (x * slant[0]).simd_gt(ZERO) & (y * slant[1]).simd_gt(ZERO);
            let back = (x * (max[0] - min[0])).abs().fast_min((y * (max[1] - min[1])).abs());
            ahead |= walls.among((across + down - (back & lacks)).simd_gt(surface));
        }
        ahead
    }

    /// The first two of the walls that are left, or the last one twice.
    #[inline(always)]
    fn take_two(&self, window: Window, left: &mut u64) -> Walls {
        let (first, last) = (left.trailing_zeros(), left.ilog2());
        *left &= !(1 << first | 1 << last);
        let ((x0, y0), (x1, y1)) = (window.cell(first), window.cell(last));
        let (column, row) = (f64x2::from_array([x0.into(), x1.into()]), f64x2::from_array([y0.into(), y1.into()]));
        let (one, other) =
            (self.normal_of(self.get(x0, y0).wall_corners()), self.normal_of(self.get(x1, y1).wall_corners()));
        let (origin, size) = (self.origin(), self.cell_size());
        let corner =
            |x: f64x2, y: f64x2| [doubles(origin.x) + x * doubles(size.x), doubles(origin.y) + y * doubles(size.y)];
        Walls {
            bits: [first, last],
            min: corner(column, row),
            max: corner(column + doubles(1.0), row + doubles(1.0)),
            slant: [f64x2::from_array([one.x, other.x]), f64x2::from_array([one.y, other.y])],
        }
    }
}

impl Walls {
    /// The window's bits for the lanes that are set.
    #[inline(always)]
    fn among(&self, lanes: f64x2) -> u64 {
        let lanes = u64::from(lanes.to_bitmask());
        (lanes & 1) << self.bits[0] | (lanes >> 1) << self.bits[1]
    }

    /// Whether a circle overlaps each wall or crosses its line, the square of their distance, and the way from wall to
    /// centre.
    #[inline(always)]
    fn facing_circle(&self, x: f64x2, y: f64x2, way: Vec2, core: f64) -> [f64x2; 4] {
        let Self { min, max, slant, .. } = self;
        let (from_x, from_y) = (x - (min[0] + max[0]) * doubles(0.5), y - (min[1] + max[1]) * doubles(0.5));
        let height = (slant[0] * from_x + slant[1] * from_y).fast_max(ZERO);
        let (up_x, up_y) = (slant[0] * height, slant[1] * height);
        let (x, y) = (x - up_x, y - up_y);
        let (x, y) = (x - x.fast_max(min[0]).fast_min(max[0]) + up_x, y - y.fast_max(min[1]).fast_min(max[1]) + up_y);
        let (squared, least) = (x * x + y * y, doubles(core * core));
        let end = squared + (x * doubles(way.x) + y * doubles(way.y));
        [squared.simd_lt(least) | (end * end.abs()).simd_lt(least * squared), squared, x, y]
    }

    /// The same for a box, with the gap and the normal of the side that it is furthest from.
    #[inline(always)]
    fn facing_box(&self, x: f64x2, y: f64x2, way: Vec2, half: Vec2, margin: f64) -> [f64x2; 4] {
        let (Self { min, max, slant, .. }, half_x, half_y) = (self, doubles(half.x), doubles(half.y));
        let (from_x, from_y) = (x - (min[0] + max[0]) * doubles(0.5), y - (min[1] + max[1]) * doubles(0.5));
        let across = (min[0] - half_x - x).fast_max(x - (max[0] + half_x));
        let down = (min[1] - half_y - y).fast_max(y - (max[1] + half_y));
        let slanted = slant[0] * from_x + slant[1] * from_y - (slant[0].abs() * half_x + slant[1].abs() * half_y);
        let (is_beside, upright) = (across.simd_gt(down), across.fast_max(down));
        let is_slanted = slant[0].simd_ne(ZERO) & slanted.simd_ge(upright);
        let sign = |from: f64x2| from & doubles(-0.0) | doubles(1.0);
        let gap = is_slanted.select(slanted, upright);
        let x = is_slanted.select(slant[0], sign(from_x) & is_beside);
        let y = is_slanted.select(slant[1], sign(from_y) & !is_beside);
        [gap.fast_min(gap + x * doubles(way.x) + y * doubles(way.y)).simd_lt(doubles(-margin)), gap, x, y]
    }
}
