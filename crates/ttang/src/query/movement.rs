use super::Body;
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::{NumberError, Vec2, check_point};

/// What became of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Movement {
    /// Where the body's centre is now.
    pub position: Vec2,
    /// The real movement: the new position less the old.
    pub moved: Vec2,
    /// The body started in a wall, and went to the nearest free place before it moved.
    pub displaced: bool,
    /// The body started in a wall and fits nowhere, so it stayed.
    pub stuck: bool,
    contacts: [Contact; Self::MAX_CONTACTS],
    contact_count: u8,
}

/// A wall that stopped or turned a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Contact {
    /// Where they touched.
    pub point: Vec2,
    /// The unit vector out of the wall.
    pub normal: Vec2,
    /// The wall's column, which is outside the ground for an edge.
    pub column: i32,
    /// The wall's row.
    pub row: i32,
}

impl Movement {
    /// The most contacts reported. If there are more, they are the first three and the last.
    pub const MAX_CONTACTS: usize = 4;
    /// In [`Movement::flags`]: a wall stopped or turned the body.
    pub const BLOCKED: u8 = 1;
    /// In [`Movement::flags`]: [`Movement::displaced`].
    pub const DISPLACED: u8 = 2;
    /// In [`Movement::flags`]: [`Movement::stuck`].
    pub const STUCK: u8 = 4;

    /// The walls that stopped or turned the body, in order.
    #[inline]
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts[..self.contact_count.into()]
    }

    /// Whether a wall stopped or turned the body.
    #[inline]
    pub fn blocked(&self) -> bool {
        self.contact_count > 0
    }

    /// The outcome in one byte, as the batch forms report it.
    #[inline]
    pub fn flags(&self) -> u8 {
        (u8::from(self.blocked()) * Self::BLOCKED)
            | (u8::from(self.displaced) * Self::DISPLACED)
            | (u8::from(self.stuck) * Self::STUCK)
    }

    /// Makes this the report of a move that met one wall or none.
    #[inline(always)]
    pub(crate) fn set(&mut self, from: Vec2, position: Vec2, contact: Option<Contact>) {
        if self.contact_count > 1 {
            *self = Self::default();
        }
        (self.position, self.moved, self.displaced, self.stuck) = (position, position - from, false, false);
        (self.contacts[0], self.contact_count) = (contact.unwrap_or_default(), contact.is_some().into());
    }

    /// Adds a contact, unless one with its normal is known.
    pub(crate) fn record(&mut self, contact: Contact) {
        if !self.contacts().iter().any(|known| known.normal.dot(contact.normal) > 1.0 - 1e-9) {
            self.contact_count = (self.contact_count + 1).min(Self::MAX_CONTACTS as u8);
            self.contacts[usize::from(self.contact_count) - 1] = contact;
        }
    }
}

#[inline]
pub(crate) fn check_move(from: Vec2, delta: Vec2, body: Body) -> Result<(), NumberError> {
    if !(lanes(from) * doubles(0.0)).simd_eq(lanes(delta) * doubles(0.0)).all() {
        check_point("the position", from)?;
        check_point("the move", delta)?;
    }
    body.checked().map(drop)
}
