//! Draws a Tiled map or an LDtk level.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use ttang::collision::TileCollider;
use ttang::geometry::PixelRect;
use ttang::pixels::{Premultiplied, Rgba};
use ttang::render::{Compositor, Filter, Pass};
use ttang::tiles::{Orientation, TileMap};
use ttang_formats::{Document, PictureFile, Problem, ReadOptions};

use super::bare::Bare;
use super::collision::Collision;
use super::{Arguments, over, png};
use crate::output::Output;
use crate::{input, system, text};

#[derive(Default, PartialEq, clap::Args)]
#[group(id = "map")]
#[command(next_help_heading = "Maps")]
pub struct Options {
    /// Tile layers alone, as Tiled's tmxrasterizer frames them: no background, image layers or tile objects
    #[arg(long)]
    tiles_only: bool,
    /// Only this layer or group, even if it is hidden; may be repeated. With --overlay it is a rule: its tiles are walls
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Leave out this layer or group; may be repeated
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// The LDtk level: its name, World/Level, or its number from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The Tiled project that has the defaults of classes [default: the one beside the map]
    #[arg(long, value_name = "FILE")]
    project: Option<String>,
    /// All levels of an LDtk project, each at its place, as a Tiled .world is drawn
    #[arg(long, conflicts_with = "level")]
    world: bool,
    /// The moment of animations, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time: u64,
}

pub fn render(path: &str, arguments: &Arguments) -> Result<PixelRect> {
    let options = &arguments.map;
    let (mut document, inputs) = input::map_or_world(
        path,
        &ReadOptions {
            level: options.level.clone(),
            tiles_only: options.tiles_only,
            project: options.project.clone(),
            ..ReadOptions::default()
        },
        options.world,
    )?;
    let rule = arguments.overlay.then(|| arguments.rule.rule(&options.layer, &document)).transpose()?;
    let only = if arguments.overlay { &[][..] } else { &options.layer };
    let is_wanted = choose_layers(&mut document, only, &options.hide_layer, !arguments.overlay)?;
    let mut output = Output::create(&arguments.output, true, &inputs)?;
    let map = tile_map(&document)?;
    let mut frame = document.frame(&map);
    // Tiled's frame for these is off centre, and may cut tiles.
    if !options.tiles_only && map.config().infinite && map.config().orientation == Orientation::Isometric {
        frame = frame.union(map.content_bounds());
    }
    let area = arguments.area(frame)?;
    let background = document.background.filter(|_| !options.tiles_only && only.is_empty());
    let bare = (!options.tiles_only).then(|| Bare::new(&document, &map, &|index| is_wanted[index])).flatten();
    let mut collision = None;
    if let Some((rule, described)) = rule {
        collision = Some(Collision::new(TileCollider::new(&map, document.wall_rules(&rule)?)?, arguments.scale));
        text::say(described);
    }
    drop(document);
    let (mut compositor, pass) =
        (arguments.compositor(Filter::Nearest), Pass { time: options.time, ..Pass::default() });
    png::write(output.file(), area, |band, pixels| {
        compositor.paint(&map, band, &pass, pixels);
        underlay(pixels, background);
        bare.iter().for_each(|bare| bare.paint(&map, arguments.scale, band, pixels));
        collision.iter_mut().for_each(|collision| collision.paint(&map, band, pixels));
    })?;
    output.finish()?;
    Ok(area)
}

/// Writes a rectangle of the map's world at full size.
pub fn draw_area(file: impl Write, document: &Document, map: &TileMap, area: PixelRect) -> Result<()> {
    let mut compositor = Compositor::new(1.0, Filter::Nearest);
    png::write(file, area, |band, pixels| {
        compositor.paint(map, band, &Pass::default(), pixels);
        underlay(pixels, document.background);
    })
}

/// The document's map, with only the pictures that it uses, decoded on every core.
pub fn tile_map(document: &Document) -> Result<TileMap, Problem> {
    let jobs: Vec<_> = document.pictures.iter().zip(document.pictures_in_use()).collect();
    let share = jobs.len().div_ceil(std::thread::available_parallelism().map_or(1, usize::from)).max(1);
    let mut pictures = vec![Ok(None); jobs.len()];
    std::thread::scope(|scope| {
        for (jobs, pictures) in jobs.chunks(share).zip(pictures.chunks_mut(share)) {
            let mut decode = system::worker(scope, |(picture, slot): (&PictureFile, &mut Result<_, _>)| {
                *slot = picture.decode().map(|image| Some(Arc::new(image)));
            });
            jobs.iter()
                .zip(pictures)
                .filter(|((_, is_used), _)| *is_used)
                .for_each(|(job, slot)| decode((job.0, slot)));
        }
    });
    document.to_tile_map_with(&pictures.into_iter().collect::<Result<Vec<_>, _>>()?)
}

/// Returns whether the flags leave each layer in. With `may_empty`, hidden layers are emptied, to save their memory. They
/// stay, as their offsets and an infinite map's cells count toward the frame.
fn choose_layers(
    document: &mut Document,
    only: &[String],
    hide: &[String],
    may_empty: bool,
) -> Result<Vec<bool>, Problem> {
    let find = |names: &[String]| names.iter().map(|name| document.find_layers(name)).collect::<Result<Vec<_>, _>>();
    let (shown, hidden) = (find(only)?.concat(), find(hide)?.concat());
    for (index, layer) in document.layers.iter_mut().enumerate() {
        layer.visible =
            !hidden.contains(&index) && if shown.is_empty() { layer.visible } else { shown.contains(&index) };
        if may_empty && !layer.visible && !document.config.infinite {
            layer.clear();
        }
    }
    let is_wanted = |index| !hidden.contains(&index) && (shown.is_empty() || shown.contains(&index));
    document.missing_pictures().into_iter().next().map_or(Ok((0..document.layers.len()).map(is_wanted).collect()), Err)
}

fn underlay(pixels: &mut [Premultiplied], color: Option<[u8; 4]>) {
    if let Some(color) = color.map(|color| Premultiplied::from(Rgba(color))) {
        pixels.iter_mut().filter(|pixel| pixel.0[3] != 255).for_each(|pixel| *pixel = over(*pixel, color));
    }
}
