//! `ttang render`: a map or a level as a PNG.

mod bare;
mod collision;
mod level;
mod map;
mod overlay;
mod png;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ttang::geometry::PixelRect;
use ttang::pixels::Premultiplied;
use ttang::render::{Compositor, Filter};
use ttang_formats::FileKind;

pub use self::map::{draw_area, tile_map};
use crate::{input, paths, rule, text};

const EXAMPLES: &str = "Examples:
  ttang render town.tmx -o town.png
  ttang render world.ldtk --level Cave --scale 0.25 -o cave.png
  ttang render town.tmx --overlay --property collides -o walls.png
  ttang render crypt-1.level.json --overlay --radius 12 -o walls.png

Exits with 0 when the picture is written, 1 when it is not, and 2 for wrong arguments.";

/// Draw a Tiled map, an LDtk level or a ttang level as a PNG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .tmx, .tmj, .json, .world, .ldtk or .level.json file
    #[arg(value_parser = paths::one_file)]
    file: PathBuf,
    /// The PNG to write, replacing one that is there
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Only this part, in pixels of the whole picture before scaling
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = input::numbers::<i32, 4>, allow_hyphen_values = true)]
    region: Option<[i32; 4]>,
    /// Output pixels for each pixel of the art
    #[arg(long, default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// How to scale [default: nearest when enlarging a map, and otherwise smooth]
    #[arg(long)]
    filter: Option<Scaling>,
    /// Also draw walls (red), one-way edges (green), ladders (orange) and other kinds of ground. On a level: what the
    /// start cannot reach (violet), zones (cyan), points (yellow) and the start too
    #[arg(long)]
    overlay: bool,
    #[command(flatten)]
    map: map::Options,
    #[command(flatten)]
    rule: rule::Options,
    #[command(flatten)]
    level: level::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scaling {
    Nearest,
    Smooth,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let path = input::name(&arguments.file)?;
    let is_png = arguments.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{} must end in .png", arguments.output.display());
    let has_rule = arguments.rule != rule::Options::default();
    let area = if input::kind(path) == Some(FileKind::Level) {
        ensure!(
            arguments.map == map::Options::default() && !has_rule,
            "{path} is a level, which has no layers, levels or time"
        );
        level::render(path, &arguments)?
    } else {
        ensure!(arguments.overlay || !has_rule, "a collision rule is for --overlay");
        ensure!(
            arguments.level == level::Options::default(),
            "--radius is for levels; `ttang import` makes one of {path}"
        );
        map::render(path, &arguments)?
    };
    text::say(format!("wrote {}: {} x {}", arguments.output.display(), area.width(), area.height()));
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    /// The output pixels to write, given the whole picture in art pixels.
    fn area(&self, frame: PixelRect) -> Result<PixelRect> {
        let mut part = frame;
        if let Some([x, y, width, height]) = self.region {
            part = PixelRect::sized(x, y, width.max(0) as u32, height.max(0) as u32).translated(frame.x0, frame.y0);
            let (all_width, all_height) = (frame.width(), frame.height());
            ensure!(part.intersects(frame), "the region holds nothing of the {all_width} x {all_height} picture");
        }
        let scaled = |length: f64| (length * self.scale).round();
        let (x, y) = (scaled(part.x0.into()), scaled(part.y0.into()));
        ensure!(x.abs().max(y.abs()) < 1e9, "at this scale the region is too far from the origin");
        let side = |length: u32| scaled(length.into()).max(1.0) as u32;
        Ok(PixelRect::sized(x as i32, y as i32, side(part.width()), side(part.height())))
    }

    fn compositor(&self, default: Filter) -> Compositor {
        let filter = match self.filter {
            Some(Scaling::Nearest) => Filter::Nearest,
            Some(Scaling::Smooth) => Filter::Smooth,
            None if self.scale < 1.0 => Filter::Smooth,
            None => default,
        };
        Compositor::new(self.scale, filter)
    }
}

/// `front` drawn over `back`.
fn over(Premultiplied(front): Premultiplied, Premultiplied(back): Premultiplied) -> Premultiplied {
    let rest = 255 - u16::from(front[3]);
    Premultiplied(std::array::from_fn(|i| front[i].saturating_add(((u16::from(back[i]) * rest + 127) / 255) as u8)))
}

fn scale(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|scale| (0.0001..=256.0).contains(scale)).ok_or("give a number from 0.0001 to 256".into())
}
