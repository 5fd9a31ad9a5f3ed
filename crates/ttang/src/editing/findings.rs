use super::{EditError, Survey};
use crate::geometry::{Rect, Vec2};
use crate::grid::Body;
use crate::level::{LevelDraft, Zone};

/// The most findings of each kind that are listed.
const MOST: usize = 30;

/// Something that would trouble a body of the surveyed radius. It does not keep the level from loading.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is the matter.
    pub kind: FindingKind,
    /// Where, in world units.
    pub position: Vec2,
    /// The same in English.
    pub message: String,
}

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FindingKind {
    /// The start is on floor, but a body there overlaps a wall.
    TightStart,
    /// The body cannot touch the point with this index.
    UnreachablePoint(usize),
    /// The body cannot touch the zone with this index or, if it is an exit, enter it.
    UnreachableZone(usize),
    /// An area has room for the body, and no way in.
    CutOff,
    /// A gap of this width is too narrow.
    NarrowGap(f64),
}

impl FindingKind {
    /// The name that JavaScript uses.
    pub const fn code(self) -> &'static str {
        match self {
            Self::TightStart => "tight-start",
            Self::UnreachablePoint(_) => "unreachable-point",
            Self::UnreachableZone(_) => "unreachable-zone",
            Self::CutOff => "cut-off",
            Self::NarrowGap(_) => "narrow-gap",
        }
    }
}

impl Survey {
    /// Brings the survey up to date and lists what it found, up to 30 of each kind. While the body does not fit
    /// at or beside the start, nothing can be reached, and that is not listed place by place. A side-view level has
    /// no findings, since these are about walking from above.
    pub fn findings(&mut self, draft: &LevelDraft, radius: f64) -> Result<Vec<Finding>, EditError> {
        let LevelDraft { grid, start, .. } = draft;
        if draft.jump_height().is_some() {
            return Ok(Vec::new());
        }
        self.update(grid, *start, radius)?;
        let mut findings = Vec::new();
        let mut report = |kind, position: Vec2, what: &str| {
            let message = format!("{what} at ({}, {}), for a radius of {radius}", position.x, position.y);
            findings.push(Finding { kind, position, message });
        };
        if grid.is_open(*start) && !grid.fits(*start, Body::Circle(radius)) {
            report(FindingKind::TightStart, *start, "the start is too near a wall");
        }
        let start = self.start();
        if grid.fits(start, Body::Circle(radius)) {
            // The body's centre must enter an exit. Anything else, such as a shut door, it need only touch.
            let near = |Rect { x, y, width, height }| {
                Rect::new(x - radius, y - radius, width + 2.0 * radius, height + 2.0 * radius)
            };
            let goal = |zone: &Zone| if zone.exit().is_some() { zone.rect } else { near(zone.rect) };
            let points = draft.points.iter().enumerate().map(|(index, point)| {
                (
                    FindingKind::UnreachablePoint(index),
                    "point",
                    &point.name,
                    near(Rect::new(point.position.x, point.position.y, 0.0, 0.0)),
                )
            });
            let zones = draft.zones.iter().enumerate();
            let zones =
                zones.map(|(index, zone)| (FindingKind::UnreachableZone(index), "zone", &zone.name, goal(zone)));
            let mut missed = 0;
            for (kind, what, name, rect) in zones.chain(points) {
                if missed < MOST && !self.navigator.reaches(grid, start, radius, rect)? {
                    missed += 1;
                    report(
                        kind,
                        rect.min() + Vec2::new(rect.width, rect.height) / 2.0,
                        &format!("{what} \"{name}\" cannot be reached"),
                    );
                }
            }
            for place in self.cut_off_areas(grid, MOST) {
                report(FindingKind::CutOff, place, "an area is cut off from the start");
            }
        }
        for gap in self.gaps(grid.region()).take(MOST) {
            report(FindingKind::NarrowGap(gap.width()), gap.middle(), "a gap is too narrow");
        }
        Ok(findings)
    }
}
