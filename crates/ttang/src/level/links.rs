//! What levels say of each other: their sections, the names of their points, and where their exits lead.

use rustc_hash::{FxHashMap, FxHashSet};

use super::LevelDraft;
use crate::geometry::Vec2;

/// The most faults in the names of one level's points that are listed.
const MOST_NAMES: usize = 30;

/// The part of a level that others refer to, or that refers to others.
///
/// ```
/// use ttang::level::{LevelDraft, LevelImage, LinkFault, Links};
///
/// let hall = LevelDraft::new("hall", LevelImage::new(None, 40, 30), 4, 3)?;
/// let levels = [Links::of("a.level.json", &hall), Links::of("b.level.json", &hall)];
/// let problems = Links::check(&levels, &[]);
/// assert_eq!((problems[0].level, &problems[0].fault), (1, &LinkFault::DuplicateSection { other: 0 }));
/// # Ok::<(), ttang::grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Links {
    file: String,
    section: String,
    points: Vec<LinkMark>,
    exits: Vec<Exit>,
}

/// A fault in how levels name each other. It keeps no level from loading.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkProblem {
    /// The index of the level that has it.
    pub level: usize,
    /// What is the matter.
    pub fault: LinkFault,
    /// The point or zone at fault, unless it is the section.
    pub mark: Option<LinkMark>,
    /// The same in English.
    pub message: String,
}

/// A point or a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkMark {
    /// Its index among the level's points or zones.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// Its middle, in world units.
    pub position: Vec2,
    /// The column and row there.
    pub cell: (i32, i32),
}

/// The kinds of [`LinkProblem`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkFault {
    /// An earlier level has the same section.
    DuplicateSection {
        /// That level's index.
        other: usize,
    },
    /// An exit leads to a section that no level has, or to a point that its level lacks.
    ExitToNowhere {
        /// Where it leads.
        section: String,
        /// The missing point, if the section exists.
        point: Option<String>,
    },
    /// A point has no name to arrive at it by.
    UnnamedPoint,
    /// An earlier point has the same name, and is the one that an exit arrives at.
    DuplicatePoint,
}

#[derive(Clone, Debug)]
struct Exit {
    zone: LinkMark,
    section: String,
    arrival: Option<String>,
}

impl LinkFault {
    /// The name that JavaScript and `--json` output use.
    pub const fn code(&self) -> &'static str {
        match self {
            Self::DuplicateSection { .. } => "duplicate-section",
            Self::ExitToNowhere { .. } => "exit-to-nowhere",
            Self::UnnamedPoint => "unnamed-point",
            Self::DuplicatePoint => "duplicate-point",
        }
    }

    /// Whether a game may mean it, as when all its slimes have one name.
    pub const fn is_warning(&self) -> bool {
        matches!(self, Self::UnnamedPoint | Self::DuplicatePoint)
    }
}

impl Links {
    /// `file` is what messages call the level.
    pub fn of(file: &str, draft: &LevelDraft) -> Self {
        let mark = |index, name: &str, position| LinkMark {
            index,
            name: name.into(),
            position,
            cell: draft.grid.cell_at(position),
        };
        let exits = draft.zones.iter().enumerate().filter_map(|(index, zone)| {
            let (section, middle) = (zone.exit()?, (zone.rect.min() + zone.rect.max()) * 0.5);
            Some(Exit { zone: mark(index, &zone.name, middle), section, arrival: zone.properties.text("at") })
        });
        let points = draft.points.iter().enumerate().map(|(index, point)| mark(index, &point.name, point.position));
        Self { file: file.into(), section: draft.section.clone(), points: points.collect(), exits: exits.collect() }
    }

    /// What messages call the level.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The name that exits know the level by.
    pub fn section(&self) -> &str {
        &self.section
    }

    /// The names of its points.
    pub fn points(&self) -> impl Iterator<Item = &str> {
        self.points.iter().map(|point| point.name.as_str())
    }

    /// The sections that its exits lead to.
    pub fn destinations(&self) -> impl Iterator<Item = &str> {
        self.exits.iter().map(|exit| exit.section.as_str())
    }

    /// Every fault of `levels`. Their exits may also lead to a level `beside` them, which is not itself checked.
    pub fn check(levels: &[Self], beside: &[Self]) -> Vec<LinkProblem> {
        let mut sections = FxHashMap::default();
        for (index, links) in levels.iter().chain(beside).enumerate() {
            sections.entry(links.section()).or_insert_with(|| (index, links, links.points().collect::<FxHashSet<_>>()));
        }
        let mut problems = Vec::new();
        for (level, links) in levels.iter().enumerate() {
            let (other, first, _) = sections[links.section()];
            if other != level {
                let message = format!("the section \"{}\" is also that of {}", links.section, first.file);
                problems.push(LinkProblem { level, fault: LinkFault::DuplicateSection { other }, mark: None, message });
            }
        }
        for (level, links) in levels.iter().enumerate() {
            for Exit { zone, section, arrival } in &links.exits {
                let (point, lack) = match (sections.get(section.as_str()), arrival) {
                    (None, _) => (None, format!("the section \"{section}\", which no level here has")),
                    (Some((_, target, points)), Some(point)) if !points.contains(point.as_str()) => {
                        (Some(point.clone()), format!("the point \"{point}\", which {} does not have", target.file))
                    }
                    _ => continue,
                };
                let fault = LinkFault::ExitToNowhere { section: section.clone(), point };
                problems.push(zone.problem(level, fault, format!("zone \"{}\" leads to {lack}", zone.name)));
            }
            problems.extend(links.name_problems(level).take(MOST_NAMES));
        }
        problems
    }

    /// A repeated name is listed once, at its second point.
    fn name_problems(&self, level: usize) -> impl Iterator<Item = LinkProblem> {
        let mut counts = FxHashMap::<&str, usize>::default();
        self.points.iter().filter_map(move |point| {
            if point.name.trim().is_empty() {
                return Some(point.problem(level, LinkFault::UnnamedPoint, "a point has no name".into()));
            }
            let count = *counts.entry(&point.name).and_modify(|count| *count += 1).or_insert(1);
            let message = || format!("more than one point is named \"{}\"", point.name);
            (count == 2).then(|| point.problem(level, LinkFault::DuplicatePoint, message()))
        })
    }
}

impl LinkMark {
    fn problem(&self, level: usize, fault: LinkFault, what: String) -> LinkProblem {
        let message = format!("cell ({}, {}): {what}", self.cell.0, self.cell.1);
        LinkProblem { level, fault, mark: Some(self.clone()), message }
    }
}
