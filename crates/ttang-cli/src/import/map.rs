//! A level from a Tiled map or an LDtk level.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use ttang::collision::{FlawKind, GridSpace, Rounding};
use ttang::geometry::PixelRect;
use ttang::level::{LevelDraft, LevelImage};
use ttang::tiles::Orientation;
use ttang_formats::{CollisionRule, Document, Pictures, ReadOptions};

use super::divisions::Rounded;
use super::{Arguments, Imported, objects};
use crate::output::Output;
use crate::text::{complain, counted};
use crate::{input, render};

#[derive(Default, PartialEq, clap::Args)]
#[group(id = "map")]
#[command(next_help_heading = "Maps (rules add up and may be repeated; with none, the one that the map clearly means)")]
pub struct Options {
    /// Rule: every tile on this layer or group is a wall, or only those with these IDs; 5:7 makes one that half cell
    #[arg(long, value_name = "NAME[=ID,...]")]
    layer: Vec<String>,
    /// Rule: tiles with this property are walls; class=NAME matches a tile's class
    #[arg(long, value_name = "NAME[=VALUE]")]
    property: Vec<String>,
    /// Rule: tiles' collision shapes are walls, and slopes become half cells
    #[arg(long)]
    shapes: bool,
    /// Rule: the shapes on this object layer are walls
    #[arg(long, value_name = "NAME")]
    objects: Vec<String>,
    /// Rule: these values of an LDtk IntGrid are walls, or all of them; ramp:7 makes a value that half cell
    #[arg(long, value_name = "LAYER[=VALUE,...]", alias = "intgrid")]
    int_grid: Vec<String>,
    /// Look for --property and --shapes on this layer only
    #[arg(long, value_name = "NAME")]
    on: Vec<String>,
    /// Cut each tile into N x N cells, to round less [default: the fewest that keep the map's walls and doors]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    divisions: Option<u32>,
    /// The LDtk level: its name, World/Level, or its number from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Also draw the map to this PNG, as the level's background
    #[arg(long, value_name = "OUT.png", conflicts_with = "image")]
    draw: Option<PathBuf>,
}

pub fn import(path: &str, arguments: &Arguments) -> Result<Imported> {
    let options = &arguments.map;
    let pictures = if options.draw.is_some() { Pictures::Load } else { Pictures::Measure };
    let (document, inputs) =
        input::map(path, &ReadOptions { level: options.level.clone(), tiles_only: options.draw.is_none(), pictures })?;
    let map = render::tile_map(&document)?;
    let space = GridSpace::of(&map).context(path.to_owned())?;
    let (rule, source) = rule(&document, options)?;
    let walls = document.wall_rules(&rule)?;
    document.overlooked_walls(&rule).iter().for_each(|warning| complain(format!("warning: {warning}")));
    let Rounded { divisions, tiles, grid, flaws } = match options.divisions {
        Some(divisions) => Rounded::new(&map, &walls, divisions),
        None => Rounded::fewest(&map, &walls),
    }
    .context(path.to_owned())?;
    for kind in [FlawKind::Closed, FlawKind::Thickened] {
        let mut alike = flaws.iter().filter(|flaw| flaw.kind == kind);
        if let Some(first) = alike.next() {
            let others = Some(alike.count()).filter(|&count| count > 0);
            let others = others.map_or(String::new(), |count| format!(", and in {}", counted(count, "other place")));
            complain(format!("warning: {path}: {first}{others}; try a higher --divisions"));
        }
    }

    let world = grid.bounds();
    let area =
        PixelRect::sized(world.x as i32, world.y as i32, world.width.round() as u32, world.height.round() as u32);
    let mut draft = LevelDraft::new("", LevelImage::new(None, area.width(), area.height()), 1, 1)?;
    draft.set_cells(grid.columns(), grid.rows(), grid.cells().to_vec())?;
    let mut report = vec![format!("walls: {rule} ({source})"), rounding(tiles.rounding(), grid.cells().len())];
    if options.divisions.is_none() && divisions > 1 {
        report.push(format!("divisions: {divisions}, to keep the map's doors open; --divisions chooses another"));
    }
    if document.levels.len() > 1 {
        report.push(format!("level: {}, of {}; --level chooses another", document.name, document.levels.len()));
    }
    let is_isometric = map.config().orientation == Orientation::Isometric;
    if is_isometric {
        report.push(format!(
            "space: tile space, since the map is isometric; a tile is {0} x {0}",
            map.config().tile_height
        ));
    }
    if (area.x0, area.y0) != (0, 0) {
        draft.extra.set_json("mapOrigin", &format!("{{ \"x\": {}, \"y\": {} }}", area.x0, area.y0))?;
        report.push(format!("origin: the level's (0, 0) is the map's ({}, {}), saved as mapOrigin", area.x0, area.y0));
    }
    let start = objects::copy(&document, &rule, &|point| space.to_grid(point) - world.min(), &mut draft, &mut report)?;

    let mut picture = None;
    if let Some(target) = &options.draw {
        ensure!(!is_isometric, "--draw cannot be used: an isometric map's picture does not lie over its grid");
        ensure!(
            target.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")),
            "{} must end in .png",
            target.display()
        );
        let mut output = Output::create(target, arguments.force, &inputs)?;
        render::draw_area(output.file(), &document, &map, area)?;
        draft.image.src = Some(super::link(&arguments.output, target)?);
        picture = Some(output);
    }
    Ok(Imported { draft, start, picture, inputs, report })
}

/// The rule that was given or that the map clearly means, and how to ask for it.
fn rule(document: &Document, options: &Options) -> Result<(CollisionRule, String)> {
    let Options { layer, property, shapes, objects, int_grid, on, .. } = options;
    let [layer, property, objects, int_grid, on] = [layer, property, objects, int_grid, on].map(Vec::clone);
    let given = CollisionRule { layer, property, shapes: *shapes, objects, int_grid, on };
    if !given.is_empty() {
        return Ok((given.clone(), flags(&given)));
    }
    let error = match document.guess_collision_rule() {
        Ok(found) => {
            return Ok((
                CollisionRule { on: given.on, ..found.clone() },
                format!("the only rule found; {}", flags(&found)),
            ));
        }
        Err(error) => error,
    };
    let candidates = &error.candidates;
    let width = candidates.iter().map(|rule| flags(rule).chars().count()).max().unwrap_or(0);
    let lines: String = candidates.iter().map(|rule| format!("\n  {:width$}  {rule}", flags(rule))).collect();
    let advice = if lines.is_empty() { ", and it has no layers that could be" } else { "; give one or more of these:" };
    Err(anyhow!("{}: {error}{advice}{lines}", document.path))
}

/// The rule as a shell would take it.
fn flags(rule: &CollisionRule) -> String {
    let quote = |name: &String| match name.chars().all(|letter| letter.is_alphanumeric() || "_=,:./".contains(letter)) {
        true if !name.is_empty() => name.clone(),
        _ => format!("'{}'", name.replace('\'', r"'\''")),
    };
    let named = [
        ("layer", &rule.layer),
        ("property", &rule.property),
        ("objects", &rule.objects),
        ("int-grid", &rule.int_grid),
        ("on", &rule.on),
    ];
    let flags =
        named.into_iter().flat_map(|(flag, names)| names.iter().map(move |name| format!("--{flag} {}", quote(name))));
    flags.chain(rule.shapes.then(|| "--shapes".to_owned())).collect::<Vec<_>>().join(" ")
}

fn rounding(Rounding { cells, area }: Rounding, all: usize) -> String {
    if cells == 0 {
        return "rounded: nothing".into();
    }
    let (cells, share) = (counted(cells as usize, "cell"), 100.0 * area / all as f64);
    format!(
        "rounded: {cells}, by {area:.1} cells of area in all ({share:.2}% of the level); a higher --divisions rounds less"
    )
}
