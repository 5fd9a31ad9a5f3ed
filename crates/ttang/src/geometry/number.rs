use super::Vec2;

/// A number that is out of range. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be {expected}, not {value}")]
pub struct NumberError {
    /// What the number stands for.
    pub name: &'static str,
    /// The values that it may take.
    pub expected: &'static str,
    /// The value given.
    pub value: f64,
}

/// The least and the most that a number may be, and the same in words.
#[derive(Clone, Copy)]
pub(crate) struct Bounds(pub f64, pub f64, pub &'static str);

impl Bounds {
    pub const FINITE: Self = Self(f64::MIN, f64::MAX, "a finite number");
    pub const NOT_NEGATIVE: Self = Self(0.0, f64::MAX, "a finite number, 0 or more");
    pub const POSITIVE: Self = Self(f64::MIN_POSITIVE, f64::MAX, "a finite number over 0");
    pub const REACH: Self = Self(0.0, f64::INFINITY, "0 or more");
    pub const SHARE: Self = Self(0.0, 1.0, "from 0 to 1");

    #[inline]
    pub fn check(&self, name: &'static str, value: f64) -> Result<(), NumberError> {
        if (self.0..=self.1).contains(&value) { Ok(()) } else { Err(NumberError { name, expected: self.2, value }) }
    }

    #[inline(never)]
    pub fn check_all(&self, numbers: &[(&'static str, f64)]) -> Result<(), NumberError> {
        numbers.iter().try_for_each(|&(name, value)| self.check(name, value))
    }
}

#[inline]
pub(crate) fn check_point(name: &'static str, point: Vec2) -> Result<Vec2, NumberError> {
    if point.is_finite() {
        return Ok(point);
    }
    Err(NumberError { name, expected: "finite", value: if point.x.is_finite() { point.y } else { point.x } })
}
