use std::any::Any;

use super::{Bitmap, Body, Edges, Hit, Movement, Room, check_move};
use crate::geometry::{Bounds, CellRect, Cells, ChangeLog, NumberError, Rect, Tiling, Vec2, check_point};

/// What a wall stops. Water stops bodies and not sight, and tall grass the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after what is stopped")]
pub enum Barrier {
    Bodies,
    Sight,
}

/// Something that bodies collide with: a terrain, a grid or a tile collider.
///
/// A ground supplies its measures and four kernels: [`fits`](Self::fits), [`first_hit`](Self::first_hit),
/// [`can_sweep`](Self::can_sweep) and [`nearest_place`](Self::nearest_place). Kernels take numbers on trust. Given one
/// that is not finite, or a negative size, they do not panic, but their answer means nothing. The other methods check
/// their numbers first, and are the ones for games to call.
pub trait Ground {
    /// The part of the world that it covers.
    fn bounds(&self) -> Rect;

    /// What lies outside the bounds.
    fn edges(&self) -> Edges;

    /// The width and height of a cell.
    fn cell_size(&self) -> Vec2;

    /// The overlap that still counts as touching, which absorbs rounding.
    fn tolerance(&self) -> f64;

    /// The cells that edits changed. A change of [`edges`](Self::edges) is not in it.
    fn change_log(&self) -> &ChangeLog<Cells>;

    /// The part of the world in which an edit of these cells can change a wall.
    fn area_of(&self, cells: CellRect) -> Rect;

    /// Whether a body centred here overlaps no wall.
    fn fits(&self, center: Vec2, body: Body) -> bool;

    /// The first wall that a body meets on a straight way. If it does not fit at the start, the hit is there.
    fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit>;

    /// The first piece in the air that a body meets on a straight way. Only a terrain has any, and only shells ask.
    fn first_airborne_hit(&self, _from: Vec2, _to: Vec2, _body: Body) -> Option<Hit> {
        None
    }

    /// A piece in the air that has fallen onto a body in the last `seconds`, given the body's own downward speed.
    /// It gives where the piece has pushed the body to, and the piece's speed.
    fn overtaking_hit(&self, _center: Vec2, _speed: f64, _body: Body, _seconds: f64) -> Option<(Hit, f64)> {
        None
    }

    /// Whether a body fits all along a straight way, ends included. If so, the mover walks it without a contact.
    fn can_sweep(&self, from: Vec2, to: Vec2, body: Body) -> bool {
        self.first_hit(from, to, body).is_none()
    }

    /// The nearest place no further than `within` where a body fits, which is `point` itself if it fits there.
    fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2>;

    /// The ground itself, if it is a grid or a terrain. Paths and fog read their cells directly, and know any other
    /// ground only through the kernels.
    #[doc(hidden)]
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }

    /// The corner of a tile, if the middle lines of all doors between whole tiles pass through the points at whole half
    /// tiles from it, straight or diagonally. Without one, paths are planned on a finer lattice, which is slower.
    fn tile_corner(&self) -> Option<Vec2> {
        Some(self.bounds().min())
    }

    /// Visits the ends of each face of a wall that touches `area`, with the wall on its right hand on screen. There may be
    /// others nearby, and faces that lie inside other walls. The solid outside may have faces only beside the bounds.
    fn each_face(&self, area: Rect, barrier: Barrier, visit: &mut dyn FnMut(Vec2, Vec2));

    /// A glance at the small area between two corners, which lets a walker skip its casts. It may always be unknown.
    fn room(&self, _min: Vec2, _max: Vec2) -> Room {
        Room::Unknown
    }

    /// Whether a point is inside a wall. On a face it may say either, which can be much quicker than [`fits`](Self::fits).
    fn covers(&self, point: Vec2) -> bool {
        !self.fits(point, Body::POINT)
    }

    /// Whether a point is inside a wall that stops sight.
    fn hides(&self, point: Vec2) -> bool {
        !self.fits(point, Body::POINT)
    }

    /// False if it has no one-way edge anywhere. Moves and paths then skip the search for them.
    fn has_one_way(&self) -> bool {
        false
    }

    /// Visits the ends of each one-way edge that touches `area`, and maybe of others nearby. Its inside is on its right
    /// hand on screen, so a platform runs from left to right. It stops only a body that crosses it from outside.
    fn each_one_way(&self, _area: Rect, _visit: &mut dyn FnMut(Vec2, Vec2)) {}

    /// Visits each climbable rectangle that touches `area`, and maybe others nearby. A ladder is a stack of them.
    fn each_climbable(&self, _area: Rect, _visit: &mut dyn FnMut(Rect)) {}

    /// No open cell costs less than the first, or more than the second. Where they are equal, paths ignore costs.
    fn cost_range(&self) -> (f64, f64) {
        (1.0, 1.0)
    }

    /// The cells that [`cell_cost`](Self::cell_cost) speaks of.
    fn tiling(&self) -> Tiling {
        Tiling::rectangles(self.bounds().min(), self.cell_size())
    }

    /// What a unit of length costs in any cell of the [`tiling`](Self::tiling): from 0.001 to 1,000,000. An edit of a
    /// cost is in the [`change_log`](Self::change_log).
    fn cell_cost(&self, _column: i32, _row: i32) -> f64 {
        1.0
    }

    /// What a straight way costs: its length in each cell times that cell's cost. Along a side of a cell, the cheaper
    /// open side counts. Walls play no other part.
    fn way_cost(&self, from: Vec2, to: Vec2) -> f64 {
        let (least, most) = self.cost_range();
        if least == most { least * from.distance(to) } else { super::cost::way_cost(self, from, to) }
    }

    /// What a unit of length costs at a point. On a side of a cell, the cheaper open side counts.
    fn cost_at(&self, point: Vec2) -> f64 {
        let (least, most) = self.cost_range();
        if least == most { least } else { super::cost::cost_at(self, point) }
    }

    /// The cells that turn-based paths step between: their shape, and the columns and rows that there are.
    fn own_cells(&self) -> (Tiling, CellRect) {
        let (bounds, size) = (self.bounds(), self.cell_size());
        let count = |length: f64, side: f64| (length / side + 0.5) as i32;
        let cells = CellRect::new(0, 0, count(bounds.width, size.x), count(bounds.height, size.y));
        (Tiling::rectangles(bounds.min(), size), cells)
    }

    /// The kernel of [`move_body`](Self::move_body). A ground with no mover of its own calls
    /// [`move_and_slide`](crate::body::move_and_slide).
    fn slide(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut Movement);

    /// Its cells, if it is a bitmap, whose one-cell stairs stand for slopes.
    #[inline]
    fn bitmap(&self) -> Option<&dyn Bitmap> {
        None
    }

    /// Moves a body by `delta`, of any finite length, sliding it along the walls that it meets.
    ///
    /// # Errors
    /// If a number is not finite, or a size is negative.
    #[inline(always)]
    fn move_body(&self, from: Vec2, delta: Vec2, body: Body) -> Result<Movement, NumberError> {
        let mut movement = Movement::default();
        self.move_body_into(from, delta, body, &mut movement)?;
        Ok(movement)
    }

    /// [`move_body`](Self::move_body) over an earlier result. In WebAssembly, a new one costs as much as a move.
    ///
    /// # Errors
    /// As `move_body`.
    #[inline(always)]
    fn move_body_into(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) -> Result<(), NumberError> {
        check_move(from, delta, body)?;
        self.slide(from, delta, body, movement);
        Ok(())
    }

    /// [`move_body`](Self::move_body) for a circle.
    ///
    /// # Errors
    /// As `move_body`.
    #[inline(always)]
    fn move_circle(&self, from: Vec2, delta: Vec2, radius: f64) -> Result<Movement, NumberError> {
        self.move_body(from, delta, Body::Circle(radius))
    }

    /// [`move_body`](Self::move_body) for an upright box of this full size, given by its centre.
    ///
    /// # Errors
    /// As `move_body`.
    #[inline(always)]
    fn move_box(&self, from: Vec2, delta: Vec2, size: Vec2) -> Result<Movement, NumberError> {
        self.move_body(from, delta, Body::Box(size))
    }

    /// Moves many bodies in place, each exactly as [`move_body`](Self::move_body) would. `body` gives the shape for an
    /// index, and `flags` is either empty or receives each [`Movement::flags`].
    ///
    /// # Errors
    /// As `move_body`, or if the lengths differ. Nothing has moved then.
    fn move_bodies(
        &self,
        positions: &mut [Vec2],
        deltas: &[Vec2],
        body: impl Fn(usize) -> Body,
        flags: &mut [u8],
    ) -> Result<(), NumberError>
    where
        Self: Sized,
    {
        let count = Bounds(positions.len() as f64, positions.len() as f64, "the number of positions");
        count.check("the number of moves", deltas.len() as f64)?;
        if !flags.is_empty() {
            count.check("the number of flags", flags.len() as f64)?;
        }
        (0..positions.len()).try_for_each(|index| check_move(positions[index], deltas[index], body(index)))?;
        let mut movement = Movement::default();
        for (index, (position, &delta)) in positions.iter_mut().zip(deltas).enumerate() {
            self.slide(*position, delta, body(index), &mut movement);
            *position = movement.position;
            if let Some(flags) = flags.get_mut(index) {
                *flags = movement.flags();
            }
        }
        Ok(())
    }

    /// Whether a point is on open ground, which includes a wall's face. A point that is not finite is not.
    #[inline]
    fn is_open(&self, point: impl Into<Vec2>) -> bool
    where
        Self: Sized,
    {
        let point = point.into();
        point.is_finite() && self.fits(point, Body::POINT)
    }

    /// Whether a body centred here overlaps a wall.
    ///
    /// # Errors
    /// If a number is not finite, or a size is negative.
    #[inline]
    fn overlaps(&self, center: Vec2, body: Body) -> Result<bool, NumberError> {
        Ok(!self.fits(check_point("the centre", center)?, body.checked()?))
    }

    /// The first wall that a body meets on a straight way, of any length.
    ///
    /// # Errors
    /// If a number is not finite, or a size is negative.
    #[inline]
    fn sweep(&self, from: Vec2, to: Vec2, body: Body) -> Result<Option<Hit>, NumberError> {
        Ok(self.first_hit(check_point("the start", from)?, check_point("the end", to)?, body.checked()?))
    }

    /// The first wall between two points. A ray may graze a wall, but not pass between two that touch.
    ///
    /// # Errors
    /// If an end is not finite.
    #[inline]
    fn raycast(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Option<Hit>, NumberError>
    where
        Self: Sized,
    {
        let (from, to) = (check_point("the ray's start", from.into())?, check_point("the ray's end", to.into())?);
        Ok(self.first_hit(from, to, Body::POINT))
    }

    /// Whether a circle, which may have a radius of 0, can go straight from one point to the other.
    ///
    /// # Errors
    /// If a number is not finite, or the radius is negative.
    #[inline]
    fn line_of_sight(&self, from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f64) -> Result<bool, NumberError>
    where
        Self: Sized,
    {
        let (from, to) = (check_point("the start", from.into())?, check_point("the end", to.into())?);
        Ok(self.can_sweep(from, to, Body::Circle(radius).checked()?))
    }

    /// The nearest centre where a body fits, no further than `within`, which may be infinite.
    ///
    /// # Errors
    /// If the point is not finite, a size is negative or not finite, or `within` is negative or NaN.
    fn nearest_free(&self, point: impl Into<Vec2>, body: Body, within: f64) -> Result<Option<Vec2>, NumberError>
    where
        Self: Sized,
    {
        Bounds::REACH.check("within", within)?;
        Ok(self.nearest_place(check_point("the place", point.into())?, body.checked()?, within))
    }

    /// [`sweep`](Self::sweep) for a circle.
    ///
    /// # Errors
    /// As `sweep`.
    #[inline]
    fn sweep_circle(&self, from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f64) -> Result<Option<Hit>, NumberError>
    where
        Self: Sized,
    {
        self.sweep(from.into(), to.into(), Body::Circle(radius))
    }

    /// [`sweep`](Self::sweep) for an upright box of this full size, given by its centre.
    ///
    /// # Errors
    /// As `sweep`.
    #[inline]
    fn sweep_box(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        size: impl Into<Vec2>,
    ) -> Result<Option<Hit>, NumberError>
    where
        Self: Sized,
    {
        self.sweep(from.into(), to.into(), Body::Box(size.into()))
    }

    /// [`overlaps`](Self::overlaps) for a circle.
    ///
    /// # Errors
    /// As `overlaps`.
    #[inline]
    fn overlaps_circle(&self, center: impl Into<Vec2>, radius: f64) -> Result<bool, NumberError>
    where
        Self: Sized,
    {
        self.overlaps(center.into(), Body::Circle(radius))
    }

    /// [`overlaps`](Self::overlaps) for an upright box of this full size, given by its centre.
    ///
    /// # Errors
    /// As `overlaps`.
    #[inline]
    fn overlaps_box(&self, center: impl Into<Vec2>, size: impl Into<Vec2>) -> Result<bool, NumberError>
    where
        Self: Sized,
    {
        self.overlaps(center.into(), Body::Box(size.into()))
    }

    /// [`overlaps`](Self::overlaps) for a rectangle, given by its top left corner.
    ///
    /// # Errors
    /// As `overlaps`.
    fn overlaps_rect(&self, rect: Rect) -> Result<bool, NumberError> {
        let body = Body::Box(Vec2::new(rect.width, rect.height)).checked()?;
        self.overlaps(check_point("the rectangle's corner", rect.min())? + body.reach(), body)
    }
}

/// Makes the queries of [`Ground`] methods of the type itself, so that a game need not import the trait.
macro_rules! inherent_queries {
    ($ground:ty) => {
        const _: () = {
            use $crate::geometry::{NumberError, Rect, Vec2};
            use $crate::query::{Body, Ground, Hit, Movement};
            type Checked<T> = Result<T, NumberError>;

            $crate::query::inherent_queries! { $ground:
                is_open(point: impl Into<Vec2>) -> bool;
                fits(center: Vec2, body: Body) -> bool;
                can_sweep(from: Vec2, to: Vec2, body: Body) -> bool;
                raycast(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Checked<Option<Hit>>;
                line_of_sight(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f64) -> Checked<bool>;
                sweep(from: Vec2, to: Vec2, body: Body) -> Checked<Option<Hit>>;
                sweep_circle(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f64) -> Checked<Option<Hit>>;
                sweep_box(from: impl Into<Vec2>, to: impl Into<Vec2>, size: impl Into<Vec2>) -> Checked<Option<Hit>>;
                overlaps(center: Vec2, body: Body) -> Checked<bool>;
                overlaps_circle(center: impl Into<Vec2>, radius: f64) -> Checked<bool>;
                overlaps_box(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Checked<bool>;
                overlaps_rect(rect: Rect) -> Checked<bool>;
                move_body(from: Vec2, delta: Vec2, body: Body) -> Checked<Movement>;
                move_body_into(from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) -> Checked<()>;
                move_circle(from: Vec2, delta: Vec2, radius: f64) -> Checked<Movement>;
                move_box(from: Vec2, delta: Vec2, size: Vec2) -> Checked<Movement>;
                nearest_free(point: impl Into<Vec2>, body: Body, within: f64) -> Checked<Option<Vec2>>;
            }
        };
    };
    ($ground:ty: $($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        impl $ground {
            $(
                #[doc = concat!("See [`Ground::", stringify!($name), "`](crate::query::Ground::", stringify!($name), ").")]
                #[inline(always)]
                pub fn $name(&self, $($argument: $kind),*) -> $result {
                    Ground::$name(self, $($argument),*)
                }
            )*
        }
    };
}
pub(crate) use inherent_queries;
