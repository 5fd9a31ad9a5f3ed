use crate::geometry::{Bounds, NumberError};
use crate::terrain::Paint;

/// How a material moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Flow {
    /// It falls, and slides until it lies at 45°. It is ground: bodies stand on it and rays hit it.
    Powder,
    /// It falls, and finds its level. Bodies and rays pass through it.
    Liquid,
}

/// A powder or a liquid, for [`Terrain::define_material`](crate::terrain::Terrain::define_material).
#[derive(Clone, Debug, PartialEq)]
pub struct FlowMaterial {
    /// How it moves.
    pub flow: Flow,
    /// How it looks. A texture is fixed to the map, so it does not move with the cells.
    pub paint: Paint,
    /// Any number over 0. Of two powders, or of two liquids, the denser sinks. Every powder sinks in every liquid.
    /// Powders of equal density stay as they were laid, and of liquids of equal density the lower id sinks.
    pub density: f64,
    /// How much a liquid hides what is behind it, from 0 to 1. Powder is always opaque.
    pub opacity: f64,
}

/// Plain sand or water, of density 1 and opacity 0.6.
impl From<Flow> for FlowMaterial {
    fn from(flow: Flow) -> Self {
        let color = if flow == Flow::Powder { [0xdc, 0xbe, 0x78] } else { [0x28, 0x6e, 0xdc] };
        Self { flow, paint: Paint::Color(color), density: 1.0, opacity: 0.6 }
    }
}

impl FlowMaterial {
    /// A powder of this red, green and blue.
    pub fn powder(color: [u8; 3]) -> Self {
        Self { paint: Paint::Color(color), ..Flow::Powder.into() }
    }

    /// A liquid of this red, green and blue.
    pub fn liquid(color: [u8; 3]) -> Self {
        Self { paint: Paint::Color(color), ..Flow::Liquid.into() }
    }

    pub(super) fn check(&self, id: u8) -> Result<(), NumberError> {
        Bounds(1.0, 255.0, "from 1 to 255, since 0 is plain ground").check("the id of what flows", id.into())?;
        Bounds::POSITIVE.check("density", self.density)?;
        Bounds::SHARE.check("opacity", self.opacity)
    }

    pub(super) fn alpha(&self) -> u8 {
        if self.flow == Flow::Powder { 255 } else { (255.0 * self.opacity + 0.5) as u8 }
    }

    /// Whether cells of the two are solid alike and look alike, without comparing textures' pixels.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.flow == other.flow && self.alpha() == other.alpha() && self.paint.is(&other.paint)
    }
}
