//! `ttang import`: makes a level of a Tiled map, an LDtk level or a mask picture.

mod divisions;
mod map;
mod mask;
mod objects;
mod start;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::level::{LevelDraft, LevelImage};
use ttang_formats::FileKind;

use crate::input;
use crate::output::Output;
use crate::paths::{self, link};
use crate::text::{self, counted};

const EXAMPLES: &str = "Examples:
  ttang import town.tmx -o town.level.json
  ttang import town.tmx --property collides --shapes --divisions 2 --draw town.png -o town.level.json
  ttang import world.ldtk --level Cave --int-grid Collisions=dirt,stone -o cave.level.json
  ttang import walls.png --cell 16 --image painting.webp -o crypt.level.json

Exits with 0 when the level is written, 1 when it is not, and 2 for wrong arguments.";

/// Make a level from a Tiled map, an LDtk level or a mask picture
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .tmx, .tmj, .json or .ldtk file, or a PNG, JPEG, WebP or GIF whose floor stands out from its walls
    #[arg(value_parser = paths::one_file)]
    file: PathBuf,
    /// The level to write
    #[arg(short, long, value_name = "OUT.level.json")]
    output: PathBuf,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
    /// The level's section [default: the output's name]
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Where the player begins, in the level's units [default: the map's start object, or painted floor near the middle]
    #[arg(long, value_name = "X,Y", value_parser = input::numbers::<f64, 2>)]
    start: Option<[f64; 2]>,
    /// A picture that you have, as the level's background
    #[arg(long, value_name = "PICTURE")]
    image: Option<PathBuf>,
    #[command(flatten)]
    map: map::Options,
    #[command(flatten)]
    rule: crate::rule::Options,
    #[command(flatten)]
    mask: mask::Options,
}

/// A level before it has its name and start.
struct Imported {
    draft: LevelDraft,
    /// Where the source says that the player begins.
    start: Option<start::Hint>,
    /// Whether the source has any floor drawn at a place.
    is_painted: Box<dyn Fn(Vec2) -> bool>,
    /// A background that has been drawn, and awaits its name.
    picture: Option<Output>,
    /// Every file that was read.
    inputs: Vec<String>,
    /// Lines for the user.
    report: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let path = input::name(&arguments.file)?;
    let image = arguments.image.as_deref().map(input::name).transpose()?;
    let is_json = arguments.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    ensure!(is_json, "{} must end in .level.json", arguments.output.display());
    let kind = input::kind(path);
    let Imported { mut draft, start, is_painted, picture, inputs, mut report } = match kind {
        Some(FileKind::Level) => bail!("{path} is a level already"),
        _ if kind == Some(FileKind::Picture) || (kind.is_none() && !is_text(path)?) => {
            ensure!(
                arguments.map == map::Options::default() && !arguments.rule.is_for_maps(),
                "{path} is a picture, which has no layers or tiles"
            );
            mask::import(path, &arguments)?
        }
        _ => {
            ensure!(
                arguments.mask == mask::Options::default()
                    && !arguments.rule.floor.iter().any(|floor| mask::is_floor(floor)),
                "--floor light, dark, opaque and clear, --cell, --columns and --rows are for mask pictures"
            );
            map::import(path, &arguments)?
        }
    };
    let mut output = Output::create(&arguments.output, arguments.force, &inputs)?;
    if let Some(image) = image {
        let file = input::picture(image)?;
        let (size, world) = (Vec2::new(file.width().into(), file.height().into()), draft.world());
        if (size.x * world.y / world.x - size.y).abs() > 1.0 {
            let sizes = format!("{} x {}, is stretched over a level of {} x {}", size.x, size.y, world.x, world.y);
            text::complain(format!("warning: {image}, of {sizes}, so its walls may not lie on the grid's"));
        }
        draft.image = LevelImage::new(Some(link(&arguments.output, Path::new(image))?), file.width(), file.height());
    }
    draft.section = arguments.section.clone().unwrap_or_else(|| {
        let name = arguments.output.file_stem().unwrap_or_default().to_string_lossy();
        name.strip_suffix(".level").unwrap_or(&name).to_owned()
    });
    let (place, reason) = match arguments.start {
        Some([x, y]) => (Vec2::new(x, y), "as given".to_owned()),
        None => start::choose(&draft.grid, start, &is_painted).with_context(|| format!("{path}: {}", report[0]))?,
    };
    draft.start = place;
    draft.validate().map_err(|problems| {
        anyhow!(
            "the level would not load: {}",
            problems.iter().map(|problem| &*problem.message).collect::<Vec<_>>().join("; ")
        )
    })?;

    output.write_all(draft.to_json().as_bytes())?;
    output.sync()?;
    picture.map(Output::finish).transpose()?;
    output.finish()?;
    report.push(format!("start: ({}, {}), {reason}", place.x, place.y));
    text::say(format!("{}\nwrote {}: {}", report.join("\n"), arguments.output.display(), summary(&draft)));
    Ok(ExitCode::SUCCESS)
}

/// Whether it opens as XML or JSON does, so that the map reader should say what is wrong with it.
fn is_text(path: &str) -> Result<bool> {
    Ok(text::decode(&input::bytes(path)?).is_ok_and(|text| text.trim_start().starts_with(['<', '{'])))
}

fn summary(draft: &LevelDraft) -> String {
    let count = |wanted: fn(&&Cell) -> bool| draft.grid.cells().iter().filter(wanted).count();
    let (blocked, halves) = (count(|&&cell| cell == Cell::Blocked), count(|cell| cell.open_corner().is_some()));
    let (points, zones) = (counted(draft.points.len(), "point"), counted(draft.zones.len(), "zone"));
    format!(
        "{} x {} cells, {blocked} blocked and {halves} half; {points}, {zones}",
        draft.grid.columns(),
        draft.grid.rows()
    )
}
