//! A level from a Tiled map or an LDtk level.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ttang::collision::{FlawKind, GridSpace, Rounding};
use ttang::geometry::PixelRect;
use ttang::grid::{Grid, Legend};
use ttang::level::{LevelDraft, LevelImage};
use ttang::tiles::{Orientation, Tile};
use ttang_formats::{Pictures, ReadOptions};

use super::divisions::Rounded;
use super::{Arguments, Imported, objects};
use crate::output::Output;
use crate::text::{complain, counted};
use crate::{input, render, rule};

#[derive(Default, PartialEq, clap::Args)]
#[group(id = "map")]
#[command(next_help_heading = "Maps")]
pub struct Options {
    /// Every tile on this layer or group is a wall, or only those with these IDs; 5:7 makes one that half cell
    #[arg(long, value_name = "NAME[=ID,...]", help_heading = rule::HEADING)]
    layer: Vec<String>,
    /// Cut each tile into N x N cells, to round less [default: the fewest that keep the map's walls and doors]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    divisions: Option<u32>,
    /// The LDtk level: its name, World/Level, or its number from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The Tiled project that has the defaults of classes [default: the one beside the map]
    #[arg(long, value_name = "FILE")]
    project: Option<String>,
    /// Also draw the map to this PNG, as the level's background
    #[arg(long, value_name = "OUT.png", conflicts_with = "image")]
    draw: Option<PathBuf>,
}

pub fn import(path: &str, arguments: &Arguments) -> Result<Imported> {
    let options = &arguments.map;
    let pictures = if options.draw.is_some() { Pictures::Load } else { Pictures::Measure };
    let (document, inputs) = input::map(
        path,
        &ReadOptions {
            level: options.level.clone(),
            tiles_only: options.draw.is_none(),
            pictures,
            project: options.project.clone(),
        },
    )?;
    let map = render::tile_map(&document)?;
    let space = GridSpace::of(&map).context(path.to_owned())?;
    let (rule, described) = arguments.rule.rule(&options.layer, &document)?;
    let walls = document.wall_rules(&rule)?;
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
    copy_legend(&grid, &mut draft.grid)?;
    let mut report = vec![described, rounding(tiles.rounding(), grid.cells().len())];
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
    let is_painted = Box::new(move |point| {
        let point = space.to_map(point + world.min());
        map.layers().iter().filter(|layer| layer.style().visible).any(|layer| {
            let (column, row) = layer.layout().cell_at(point - layer.drawn_offset());
            layer.get(column, row) != Tile::EMPTY
        })
    });
    Ok(Imported { draft, start, is_painted, picture, inputs, report })
}

/// Gives the level the grid's cells that are not plain, and of its legend only those.
fn copy_legend(grid: &Grid, level: &mut Grid) -> Result<()> {
    let used = grid.legend().entries().iter().filter(|(symbol, _)| grid.symbols().contains(&(*symbol as u8)));
    level.set_legend(Legend::new(used.copied())?);
    let rows: Vec<_> = (0..grid.rows()).map(|row| grid.row_text(row)).collect();
    Ok(level.set_rows(0, 0, &rows)?)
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
