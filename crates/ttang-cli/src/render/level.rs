//! Draws a level's picture, and over it what a game would make of it.

use anyhow::{Context, Result, ensure};
use ttang::geometry::{PixelRect, Vec2};
use ttang::pixels::Premultiplied;
use ttang::render::{Filter, Pass, Picture};

use super::Arguments;
use super::overlay::Overlay;
use super::png;
use crate::output::Output;
use crate::{input, text};

/// Under a level that has no picture.
const PAPER: Premultiplied = Premultiplied([236, 232, 222, 255]);

#[derive(Default, PartialEq, clap::Args)]
#[group(id = "levels")]
#[command(next_help_heading = "Levels")]
pub struct Options {
    /// The radius of the body whose reach is shown, in world units
    #[arg(long, default_value_t = 0.0, value_parser = input::distance, requires = "overlay")]
    radius: f64,
}

pub fn render(path: &str, arguments: &Arguments) -> Result<PixelRect> {
    let draft = input::draft(path)?;
    let source =
        draft.image.src.as_ref().map(|src| input::level_picture(path, src)).transpose().context(path.to_owned())?;
    ensure!(source.is_some() || arguments.overlay, "{path} has no picture; --overlay draws its walls");
    let image = source.as_deref().map(input::picture).transpose().context(path.to_owned())?;
    let declared = PixelRect::sized(0, 0, draft.image.width, draft.image.height);
    let frame = image.as_ref().map_or(declared, |image| image.bounds());
    if frame != declared {
        let [width, height, old_width, old_height] = [frame.x1, frame.y1, declared.x1, declared.y1];
        text::complain(format!(
            "warning: {path}: the picture is {width} x {height}, but the level says {old_width} x {old_height}"
        ));
    }
    draft.problems().iter().for_each(|problem| text::complain(format!("warning: {path}: {problem}")));

    let area = arguments.area(frame)?;
    let size = Vec2::new(frame.width().into(), frame.height().into()) * arguments.scale;
    let overlay = arguments.overlay.then(|| Overlay::new(&draft, size, arguments.level.radius)).transpose()?;
    let inputs: Vec<_> = source.into_iter().chain([path.to_owned()]).collect();
    let mut output = Output::create(&arguments.output, true, &inputs)?;
    let (picture, mut compositor) = (image.map(Picture::new), arguments.compositor(Filter::Smooth));
    png::write(output.file(), area, |band, pixels| {
        match &picture {
            Some(picture) => compositor.paint(picture, band, &Pass::default(), pixels),
            None => pixels.fill(PAPER),
        }
        overlay.iter().for_each(|overlay| overlay.paint(band, pixels));
    })?;
    output.finish()?;
    Ok(area)
}
