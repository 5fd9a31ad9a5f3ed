use bytemuck::{Pod, Zeroable};

/// Red, green, blue and straight alpha, as in a PNG or an `ImageData`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(transparent)]
pub struct Rgba(pub [u8; 4]);

/// Red, green and blue already multiplied by alpha, then alpha. Compositing and filtering use this form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(transparent)]
pub struct Premultiplied(pub [u8; 4]);

impl From<Rgba> for Premultiplied {
    #[inline]
    fn from(Rgba([red, green, blue, alpha]): Rgba) -> Self {
        let scale = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
        Self([scale(red), scale(green), scale(blue), alpha])
    }
}

impl From<Premultiplied> for Rgba {
    #[inline]
    fn from(Premultiplied([red, green, blue, alpha]): Premultiplied) -> Self {
        let share = u32::from(alpha);
        let scale = |channel: u8| (u32::from(channel) * 255 + share / 2).checked_div(share).unwrap_or(0).min(255) as u8;
        Self([scale(red), scale(green), scale(blue), alpha])
    }
}
