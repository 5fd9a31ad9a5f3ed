//! Carries out a chunk cache's plans with sprites. Each camera has its own, baked at that camera's pixels.

use std::any::TypeId;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Range;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers, VisibilitySystems, VisibleEntities};
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use ttang::geometry::{self, PixelRect};
use ttang::pixels::unpremultiply;
use ttang::render::{CacheConfig, ChunkCache, Filter, Source, SurfaceId, View};
use ttang::terrain::Airborne;

use crate::{to_bevy, to_engine};

/// A component that holds something to draw. Add a [`DrawPlugin`] for it, and [`DrawSettings`] to its entities.
pub trait Drawn: Component {
    /// What is drawn.
    fn source(&self) -> &dyn Source;

    /// Falling ground, which is drawn in front of it.
    fn pieces(&self) -> &[Airborne] {
        &[]
    }
}

/// How an entity's source is drawn. Its transform, visibility and render layers count as for a sprite.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct DrawSettings {
    /// Runs of layers, each with its z above the entity's, so that sprites can go between them. By default all are at 0.
    pub layers: Vec<(Range<u32>, f32)>,
    /// The size of chunks, and how many are kept for each camera.
    pub cache: CacheConfig,
}

/// Draws every `T` for every active 2D camera. Only chunks that change are uploaded.
pub struct DrawPlugin<T>(PhantomData<T>);

/// The z between the layers of one run that scroll at different speeds.
const DEPTH_STEP: f32 = 1e-5;

/// Most falling pieces are small.
const PIECE_CHUNK: u32 = 128;

/// By the source's entity, the camera's, and the run of layers or the piece.
type Views = HashMap<(Entity, Entity, Part), Chunks>;

/// What the plugins of all sources share.
struct SharedPlugin;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Layers(usize),
    Piece(u32),
}

#[derive(Default)]
struct Chunks {
    cache: ChunkCache,
    images: HashMap<SurfaceId, Handle<Image>>,
    sprites: Vec<Entity>,
}

/// A chunk's sprite, which only this camera sees.
#[derive(Component)]
struct SeenBy(Entity);

/// What the sprites of one draw have in common.
struct Placing<'a> {
    parent: Entity,
    transform: &'a GlobalTransform,
    camera: Entity,
    layers: &'a RenderLayers,
    offset: Vec3,
}

impl Default for DrawSettings {
    fn default() -> Self {
        Self { layers: vec![(0..u32::MAX, 0.0)], cache: CacheConfig::default() }
    }
}

impl<T> Default for DrawPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Drawn> Plugin for DrawPlugin<T> {
    fn build(&self, app: &mut App) {
        let draw = draw::<T>.after(TransformSystems::Propagate).after(CameraUpdateSystems);
        app.add_systems(PostUpdate, draw.before(VisibilitySystems::VisibilityPropagate).before(AssetEventSystems));
        if !app.is_plugin_added::<SharedPlugin>() {
            app.add_plugins(SharedPlugin);
        }
    }
}

impl Plugin for SharedPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PostUpdate, hide_from_other_cameras.after(VisibilitySystems::CheckVisibility));
    }
}

type Cameras<'a> = (Entity, &'a Camera, &'a GlobalTransform, Option<&'a RenderLayers>);
type Sources<'a, T> = (Entity, &'a T, &'a DrawSettings, &'a GlobalTransform, Option<&'a RenderLayers>);

fn draw<T: Drawn>(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    (clock, real): (Res<Time>, Res<Time<Real>>),
    cameras: Query<Cameras, With<Camera2d>>,
    sources: Query<Sources<T>>,
    mut views: Local<Views>,
) {
    let plain = RenderLayers::default();
    let mut earlier = std::mem::take(&mut *views);
    for (parent, drawn, settings, transform, layers) in &sources {
        let layers = layers.unwrap_or(&plain);
        for (camera, lens, eye, seen) in &cameras {
            let Some(view) = view_of(lens, eye, transform).filter(|_| seen.unwrap_or(&plain).intersects(layers)) else {
                continue;
            };
            let (time, now) = (1e3 * clock.elapsed_secs_f64(), 1e3 * real.elapsed_secs_f64());
            let mut show = |part, source: &dyn Source, config: &CacheConfig, range, place: geometry::Vec2, z| {
                let mut chunks = earlier.remove(&(parent, camera, part)).unwrap_or_default();
                let view = View { camera: view.camera - place, layers: range, time, now, ..view.clone() };
                let placing = Placing { parent, transform, camera, layers, offset: to_bevy(place).extend(z) };
                match chunks.bake(source, config, &view, &mut images) {
                    Ok(()) => chunks.place(&view, &placing, &mut commands),
                    Err(error) => warn_once!("{error}"),
                }
                views.insert((parent, camera, part), chunks);
            };
            for (index, (range, z)) in settings.layers.iter().cloned().enumerate() {
                show(Part::Layers(index), drawn.source(), &settings.cache, range, geometry::Vec2::ZERO, z);
            }
            let small = CacheConfig { chunk_width: PIECE_CHUNK, chunk_height: PIECE_CHUNK, ..settings.cache.clone() };
            let z = settings.layers.last().map_or(0.0, |&(_, z)| z);
            for piece in drawn.pieces() {
                show(Part::Piece(piece.id()), piece.ground(), &small, 0..1, piece.position(), z);
            }
        }
    }
    earlier.into_values().flat_map(|chunks| chunks.sprites).for_each(|sprite| commands.entity(sprite).try_despawn());
}

/// The upright view of a source that covers all that a camera sees of it, however either is turned or mirrored.
fn view_of(camera: &Camera, eye: &GlobalTransform, source: &GlobalTransform) -> Option<View> {
    let (area, pixels) =
        (camera.logical_viewport_rect()?, camera.physical_viewport_size().filter(|_| camera.is_active)?);
    let into_source = source.affine().inverse();
    let place = |x, y| {
        let world = camera.viewport_to_world_2d(eye, Vec2::new(x, y)).ok()?;
        Some(to_engine(into_source.transform_point3(world.extend(source.translation().z)).truncate()))
    };
    let corner = place(area.min.x, area.min.y)?;
    let (across, down) = (place(area.max.x, area.min.y)? - corner, place(area.min.x, area.max.y)? - corner);
    let clip_from_source = camera.clip_from_view() * eye.to_matrix().inverse() * source.to_matrix();
    // It is rounded to 16 bits, or an error of `f32` would pass for a change of zoom and bake every chunk again.
    let scale_of = |axis: Vec4| {
        let scale = f64::from((axis.xy() * pixels.as_vec2() / 2.0).length());
        f64::from_bits((scale.to_bits() + (1 << 35)) & !((1 << 36) - 1))
    };
    let scale = geometry::Vec2::new(scale_of(clip_from_source.x_axis), scale_of(clip_from_source.y_axis));
    let low = |a: f64, b: f64| a.min(0.0) + b.min(0.0);
    let camera = corner + geometry::Vec2::new(low(across.x, down.x), low(across.y, down.y));
    let size = [(across.x.abs() + down.x.abs()) * scale.x, (across.y.abs() + down.y.abs()) * scale.y];
    // Nor does such an error add a pixel.
    let viewport = PixelRect::sized(0, 0, (size[0] - 0.05).ceil() as u32, (size[1] - 0.05).ceil() as u32);
    camera.is_finite().then(|| View { scale, viewport, enlarges: true, ..View::new(camera, 1.0, 0, 0) })
}

impl Chunks {
    fn bake(&mut self, source: &dyn Source, config: &CacheConfig, view: &View, images: &mut Assets<Image>) -> Result {
        if self.cache.config() != config {
            self.cache.configure(config.clone())?;
        }
        let plan = self.cache.plan(source, view)?.clone();
        self.images.retain(|surface, _| !plan.released.contains(surface));
        for patch in &plan.patches {
            let size = UVec2::new(patch.extent.width(), patch.extent.height());
            let fits = |handle: &&Handle<Image>| images.get(*handle).is_some_and(|image| image.size() == size);
            let handle =
                self.images.get(&patch.surface).filter(fits).cloned().unwrap_or_else(|| images.add(blank(size)));
            let mut image = images.get_mut(&handle).ok_or("a chunk's image was removed")?;
            image.sampler =
                if plan.filter == Filter::Nearest { ImageSampler::nearest() } else { ImageSampler::linear() };
            let lines = image.data.iter_mut().flat_map(|bytes| bytes.chunks_exact_mut(4 * size.x as usize));
            let rows = unpremultiply(self.cache.paint(source, patch)).chunks_exact(patch.area.width() as usize);
            for (line, row) in lines.skip(patch.area.y0 as usize).zip(rows) {
                line[4 * patch.area.x0 as usize..][..4 * row.len()].copy_from_slice(bytemuck::cast_slice(row));
            }
            self.images.insert(patch.surface, handle);
        }
        Ok(())
    }

    fn place(&mut self, view: &View, placing: &Placing, commands: &mut Commands) {
        let plan = self.cache.last_plan();
        let shown: Vec<_> =
            plan.pieces.iter().filter_map(|piece| Some((piece, self.images.get(&piece.surface)?))).collect();
        self.sprites
            .drain(shown.len().min(self.sprites.len())..)
            .for_each(|sprite| commands.entity(sprite).try_despawn());
        let fixed = || (SeenBy(placing.camera), ChildOf(placing.parent), Anchor::TOP_LEFT, NoFrustumCulling);
        self.sprites.resize_with(shown.len(), || commands.spawn(fixed()).id());
        let units = |x: f64, y: f64| geometry::Vec2::new(x / view.scale.x, y / view.scale.y);
        for (order, (&sprite, (piece, image))) in self.sprites.iter().zip(shown).enumerate() {
            let (from, to) = (piece.from, piece.to);
            let corner = to_bevy(view.camera + units(to.x0.into(), to.y0.into())).extend(order as f32 * DEPTH_STEP);
            let transform = Transform::from_translation(corner + placing.offset);
            let rect =
                Rect::new(from.x as f32, from.y as f32, (from.x + from.width) as f32, (from.y + from.height) as f32);
            let size = to_bevy(units(to.width().into(), to.height().into())).abs();
            let look = Sprite { image: image.clone(), rect: Some(rect), custom_size: Some(size), ..default() };
            // Transforms have been propagated for this frame already.
            let place = (transform, placing.transform.mul_transform(transform));
            commands.entity(sprite).try_insert((look, place, placing.layers.clone()));
        }
    }
}

fn blank(size: UVec2) -> Image {
    let mut image = Image { data: Some(vec![0; 4 * size.element_product() as usize]), ..default() };
    (image.texture_descriptor.size.width, image.texture_descriptor.size.height) = size.into();
    image
}

fn hide_from_other_cameras(mut cameras: Query<(Entity, &mut VisibleEntities)>, chunks: Query<&SeenBy>) {
    if cameras.iter().len() > 1 {
        for (camera, mut visible) in &mut cameras {
            let is_for_it = |&sprite: &Entity| chunks.get(sprite).ok().is_none_or(|seen_by| seen_by.0 == camera);
            visible.get_mut(TypeId::of::<Sprite>()).retain(is_for_it);
        }
    }
}
