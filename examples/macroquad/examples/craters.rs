//! 누르면 터지고, 방향키로 걷고 뜁니다. / Click to blast; walk and jump with the arrow keys.
//!
//! 파일 이름을 주면 한 번 터뜨린 화면을 저장하고 끝납니다. / Given a file name, it blasts once, saves a screenshot and ends.

use std::collections::HashMap;
use std::error::Error;

use macroquad::prelude::*;
use ttang::geometry::PixelRect;
use ttang::pixels::unpremultiply;
use ttang::render::{ChunkCache, SurfaceId, View};
use ttang::terrain::{Clock, Landscape, Mask, Terrain, Texturing, Walker, WalkerConfig};

const ZOOM: f64 = 2.0;

#[macroquad::main("ttang")]
async fn main() -> Result<(), Box<dyn Error>> {
    let screenshot = std::env::args().nth(1);
    let cells = Mask::generate(1200, 300, &Landscape { seed: 7, caves: 0.0, islands: 0.0, ..Landscape::default() })?;
    let mut terrain = Terrain::textured(cells, Texturing { scale: 2, ..Texturing::default() })?;
    let mut walker = Walker::new((200.0, 100.0), WalkerConfig { speed: 60.0, ..WalkerConfig::default() });
    let (mut ground, mut clock) = (Ground::default(), Clock::default());

    for frame in 0.. {
        walker.direction = f64::from(is_key_down(KeyCode::Right)) - f64::from(is_key_down(KeyCode::Left));
        if is_key_pressed(KeyCode::Up) {
            walker.jump();
        }
        for _ in 0..clock.advance(get_frame_time().into())? {
            walker.step(&terrain, clock.step())?;
        }

        let left = (walker.position.x - f64::from(screen_width()) / ZOOM / 2.0).max(0.0);
        let view = View::new((left, 0.0), ZOOM, screen_width() as u32, screen_height() as u32);
        let camera = view.snapped_camera();
        let click = is_mouse_button_pressed(MouseButton::Left).then(mouse_position);
        if let Some((x, y)) = click.or((screenshot.is_some() && frame == 2).then_some((300.0, 540.0))) {
            terrain.explode((camera.x + f64::from(x) / ZOOM, f64::from(y) / ZOOM), 20.0)?;
        }

        clear_background(Color::from_hex(0x87c5eb));
        ground.draw(&terrain, &view)?;
        let (body, scaled) = (walker.bounds(), |length: f64| (length * ZOOM) as f32);
        draw_rectangle(scaled(body.x - camera.x), scaled(body.y), scaled(body.width), scaled(body.height), RED);

        draw_text("Click or tap to blast. Walk and jump with the arrow keys.", 24.0, 32.0, 24.0, BLACK);

        if let Some(path) = screenshot.as_ref().filter(|_| frame == 4) {
            get_screen_data().export_png(path);
            break;
        }
        next_frame().await;
    }
    Ok(())
}

/// 청크마다 텍스처가 하나이고, 바뀐 사각형만 올립니다. / One texture a chunk; only changed rectangles are uploaded.
#[derive(Default)]
struct Ground {
    cache: ChunkCache,
    textures: HashMap<SurfaceId, Texture2D>,
}

impl Ground {
    fn draw(&mut self, terrain: &Terrain, view: &View) -> Result<(), Box<dyn Error>> {
        let plan = self.cache.plan(terrain, view)?.clone();
        self.textures.retain(|surface, _| !plan.released.contains(surface));
        let (width, height) = (self.cache.config().chunk_width as u16, self.cache.config().chunk_height as u16);
        for patch in &plan.patches {
            let blank = || Texture2D::from_image(&Image::gen_image_color(width, height, BLANK));
            let texture = self.textures.entry(patch.surface).or_insert_with(blank);
            let bytes = unpremultiply(self.cache.paint(terrain, patch)).iter().flat_map(|pixel| pixel.0).collect();
            let Rect { x, y, w, h } = rect(patch.area);
            texture.update_part(
                &Image { bytes, width: w as u16, height: h as u16 },
                x as i32,
                y as i32,
                w as i32,
                h as i32,
            );
        }
        for piece in &plan.pieces {
            let (from, to) = (piece.from, rect(piece.to));
            let source = Some(Rect::new(from.x as f32, from.y as f32, from.width as f32, from.height as f32));
            let params = DrawTextureParams { source, dest_size: Some(to.size()), ..DrawTextureParams::default() };
            draw_texture_ex(&self.textures[&piece.surface], to.x, to.y, WHITE, params);
        }
        Ok(())
    }
}

fn rect(area: PixelRect) -> Rect {
    Rect::new(area.x0 as f32, area.y0 as f32, area.width() as f32, area.height() as f32)
}
