use proptest::prelude::*;
use ttang::geometry::{PixelRect, Vec2};
use ttang::pixels::draw_over;
use ttang::render::{CacheConfig, ChunkInfo, EventKind, Filter, Plan, RenderError, Renderer, View};

use crate::compositor::{areas, scales, seeded};
use crate::scene::{CHUNK_BYTES, Scene, draw, fresh, renderer, rest, small, view};

#[derive(Clone, Debug)]
enum Step {
    Add(PixelRect, u32, Option<usize>),
    Remove,
    Move(f64, f64),
    Zoom(f64),
    Wait(f64),
    Limit(Option<u32>, Option<u64>, bool),
}

fn steps() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (areas(), 0..2_u32, prop::option::of(0..2_usize)).prop_map(|(area, layer, beat)| Step::Add(area, layer, beat)),
        1 => Just(Step::Remove),
        2 => (-90.0..40.0, -60.0..20.0).prop_map(|(x, y)| Step::Move(x, y)),
        1 => scales().prop_map(Step::Zoom),
        4 => (0.0..400.0).prop_map(Step::Wait),
        1 => (prop::option::of(0..30_u32), prop::option::of(0..40 * CHUNK_BYTES), prop::bool::weighted(0.9))
            .prop_map(|(chunks, bytes, enabled)| Step::Limit(chunks, bytes, enabled)),
    ]
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_history_gives_the_picture_of_a_fresh_render(smooth: bool, zoom in scales(), history in prop::collection::vec(steps(), 40)) {
        let (mut scene, mut renderer) = (Scene::empty(PixelRect::EMPTY), renderer(None, None));
        scene.filter = if smooth { Filter::Smooth } else { Filter::Nearest };
        let mut view = View { zooming: Some(false), enlarges: true, scale: Vec2::new(zoom, zoom), ..view(-40.0, -20.0) };
        for step in history {
            match step {
                Step::Add(area, layer, timeline) => scene.add(area, layer, timeline),
                Step::Remove => scene.remove_last(),
                Step::Move(x, y) => view.camera = Vec2::new(x, y),
                Step::Zoom(zoom) => view.scale = Vec2::new(zoom, zoom),
                Step::Wait(time) => view.time += time,
                Step::Limit(max_chunks, max_bytes, enabled) => {
                    renderer.configure(CacheConfig { max_chunks, max_bytes, enabled, ..small() }).unwrap();
                }
            }
            let expected = fresh(&scene, &View { enlarges: false, ..view.clone() });
            prop_assert!(draw(&mut renderer, &scene, &view).0 == expected);
            let (stats, config) = (renderer.stats(), renderer.cache().config());
            let chunks: Vec<_> = renderer.cache().chunks().collect();
            let visible = chunks.iter().filter(|chunk| chunk.visible).count() as u32;
            if config.enabled {
                prop_assert_eq!(stats.cached as usize, chunks.len());
                // At zoom 2 a surface of pixel art is a quarter of a chunk.
                let is_enlarged = |chunk: &ChunkInfo| !smooth && chunk.world.width == 16.0;
                let bytes = |chunk| if is_enlarged(chunk) { CHUNK_BYTES / 4 } else { CHUNK_BYTES } * u64::from(chunk.frames);
                prop_assert_eq!(stats.bytes, chunks.iter().map(bytes).sum::<u64>());
                prop_assert!(stats.cached <= config.max_chunks.unwrap_or(u32::MAX).max(visible));
                prop_assert!(stats.bytes <= config.max_bytes.unwrap_or(u64::MAX).max(u64::from(visible) * CHUNK_BYTES));
            }
        }
    }

    #[test]
    fn pieces_cover_each_pixel_once(x in -1e4..1e4, y in -1e4..1e4, zoom in 0.6..3.0, pinch in prop::option::of(0.6..2.5)) {
        let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
        let mut view = View { viewport: PixelRect::new(5, 3, 90, 47), origin: Vec2::new(0.3, -2.6), ..View::new((x, y), zoom, 0, 0) };
        renderer.update(&scene, &view).unwrap();
        view = View { scale: view.scale * pinch.unwrap_or(1.0), zooming: Some(true), ..view };
        let pieces = &renderer.update(&scene, &view).unwrap().pieces;
        for (x, y) in view.viewport.grown(2).positions() {
            let count = pieces.iter().filter(|piece| piece.to.contains(x, y)).count();
            prop_assert_eq!(count, usize::from(view.viewport.contains(x, y)));
        }
        let is_plain_copy = |piece: &ttang::render::Blit| piece.from.x.fract() == 0.0 && piece.from.width == f64::from(piece.to.width());
        prop_assert!(pinch.is_some() || pieces.iter().all(is_plain_copy));
    }
}

fn places(plan: &Plan, kind: EventKind) -> Vec<(i32, i32)> {
    plan.events.iter().filter(|event| event.kind == kind).map(|event| (event.chunk.column, event.chunk.row)).collect()
}

#[test]
fn moving_bakes_only_newly_visible_chunks() {
    let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
    let mut baked = |x| places(renderer.update(&scene, &view(x, 0.0)).unwrap(), EventKind::Baked);
    assert_eq!(baked(0.0).len(), 9);
    assert_eq!(baked(1.0), [(3, 0), (3, 1), (3, 2)]);
    assert_eq!((baked(32.0), baked(0.0)), (vec![], vec![]));
}

#[test]
fn empty_chunks_are_never_baked() {
    let (mut scene, mut renderer) = (Scene::empty(PixelRect::new(0, 0, 999, 999)), renderer(None, None));
    scene.add(PixelRect::new(40, 20, 50, 30), 0, None);
    rest(&mut renderer, &scene, &view(0.0, 0.0), 0..2000);
    assert_eq!((renderer.stats().baked, renderer.stats().bytes), (1, CHUNK_BYTES));
    scene.remove_last();
    assert!(renderer.update(&scene, &view(0.0, 0.0)).unwrap().pieces.is_empty());
    assert_eq!(renderer.stats().bytes, 0);
}

#[test]
fn an_edit_repaints_only_its_own_rectangle() {
    let (mut scene, mut renderer, view) = (Scene::wide(), Renderer::default(), View::new((0.0, 0.0), 1.0, 600, 200));
    renderer.update(&scene, &view).unwrap();
    let edits = [PixelRect::sized(10, 10, 30, 30), PixelRect::sized(400, 150, 30, 30)];
    edits.iter().for_each(|&edit| scene.add(edit, 0, None));
    assert!(renderer.update(&scene, &view).unwrap().patches.iter().map(|patch| patch.area).eq(edits));
}

#[test]
fn a_hundred_edits_in_a_frame_bake_each_chunk_once() {
    let (mut scene, mut renderer) = (Scene::wide(), renderer(None, None));
    renderer.update(&scene, &view(0.0, 0.0)).unwrap();
    (0..100).for_each(|index| scene.add(PixelRect::sized(index * 7 % 60, index % 12, 3, 3), 0, None));
    assert_eq!(places(renderer.update(&scene, &view(0.0, 0.0)).unwrap(), EventKind::Baked), [(0, 0), (1, 0)]);
}

#[test]
fn a_budget_smaller_than_the_view_bakes_nothing_in_the_second_frame() {
    for mut renderer in [renderer(Some(2), None), renderer(None, Some(0))] {
        rest(&mut renderer, &Scene::wide(), &view(0.0, 0.0), 0..3000);
        let stats = renderer.stats();
        assert_eq!((stats.baked, stats.cached, stats.evicted), (9, 9, 0));
    }
}

#[test]
fn the_draws_of_one_frame_do_not_evict_each_other() {
    let (scene, mut renderer) = (Scene::wide(), renderer(Some(1), None));
    let views = [
        View { layers: 0..1, ..view(0.0, 0.0) },
        View { layers: 1..2, ..view(0.0, 0.0) },
        View { viewport: PixelRect::new(96, 0, 192, 48), layers: 0..1, ..view(640.0, 0.0) },
        View { id: 1, layers: 0..1, ..view(0.0, 640.0) },
    ];
    for view in views.iter().cycle().take(12) {
        renderer.update(&scene, view).unwrap();
    }
    assert_eq!((renderer.stats().baked, renderer.stats().evicted), (36, 0));
    // Once the other views are no longer drawn, their chunks go.
    rest(&mut renderer, &scene, &views[0], 0..40);
    assert_eq!(renderer.stats().cached, 9);
}

#[test]
fn the_least_recently_shown_chunk_goes_first() {
    let (scene, mut renderer) = (Scene::wide(), renderer(Some(3), None));
    let mut evicted = |column: i32| {
        let view = View::new((f64::from(column * 32), 0.0), 1.0, 32, 16);
        places(renderer.update(&scene, &view).unwrap(), EventKind::Evicted)
    };
    assert_eq!([0, 1, 2, 0, 3, 4].map(&mut evicted).concat(), [(1, 0), (2, 0)]);
    assert!(renderer.cache().chunks().map(|chunk| chunk.column).eq([0, 3, 4]));
}

#[test]
fn a_resting_camera_bakes_its_ring_one_chunk_every_fifth_of_a_second() {
    let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
    rest(&mut renderer, &scene, &view(1.0, 1.0), 0..1010);
    assert_eq!(renderer.stats().prefetched, 5);
    rest(&mut renderer, &scene, &view(1.0, 1.0), 1020..9000);
    let stats = renderer.stats();
    assert_eq!((stats.prefetched, stats.baked, stats.cached, stats.evicted), (20, 36, 36, 0));
    assert!(renderer.cache().chunks().take(20).all(|chunk| chunk.prefetched && !chunk.visible));
    assert!(renderer.update(&scene, &view(33.0, -15.0)).unwrap().patches.is_empty());
}

#[test]
fn a_moving_camera_bakes_nothing_ahead() {
    let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
    for frame in (0..50).map(f64::from) {
        renderer.update(&scene, &view(frame, 0.0).at(frame * 100.0)).unwrap();
    }
    assert_eq!(renderer.stats().prefetched, 0);
}

#[test]
fn baking_ahead_evicts_only_outside_the_ring_and_then_stops() {
    let (scene, mut renderer) = (Scene::wide(), renderer(Some(14), None));
    renderer.update(&scene, &view(3200.0, 0.0)).unwrap();
    rest(&mut renderer, &scene, &view(0.0, 0.0), 0..9000);
    let stats = renderer.stats();
    assert_eq!((stats.prefetched, stats.cached, stats.evicted), (5, 14, 9));
}

#[test]
fn a_thousand_zooms_leave_memory_level() {
    let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
    let mut alive = std::collections::HashSet::new();
    for index in 0..1000 {
        let plan =
            renderer.update(&scene, &View::new((0.0, 0.0), 1.0 + f64::from(index * 37 % 100) / 20.0, 96, 48)).unwrap();
        alive.retain(|surface| !plan.released.contains(surface));
        alive.extend(plan.patches.iter().map(|patch| patch.surface));
        assert!(alive.len() <= 80);
    }
    assert!(renderer.stats().bytes <= 36 * CHUNK_BYTES);
}

#[test]
fn an_earlier_zoom_is_kept_only_within_a_budget_that_was_set() {
    for (limit, baked) in [(None, 27), (Some(18), 18)] {
        let (scene, mut renderer) = (Scene::wide(), renderer(limit, None));
        for zoom in [1.0, 2.0, 1.0] {
            renderer.update(&scene, &View::new((0.0, 0.0), zoom, 96, 48)).unwrap();
        }
        assert_eq!(renderer.stats().baked, baked);
    }
}

#[test]
fn a_pinch_stretches_the_chunks_at_hand_and_refines_afterwards() {
    for zooming in [Some(true), None] {
        let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
        let at = |frame: u32| View { zooming, ..View::new((0.0, 0.0), 1.0 + f64::from(frame) / 50.0, 96, 48) };
        for frame in 0..20 {
            let plan = renderer.update(&scene, &at(frame)).unwrap();
            let stretches = frame >= if zooming.is_some() { 1 } else { 3 };
            assert_eq!((plan.stretched, plan.patches.is_empty()), (stretches, stretches));
        }
        let still = View { zooming: None, ..at(19) };
        assert!(draw(&mut renderer, &scene, &still).0 == fresh(&scene, &still));
    }
}

#[test]
fn a_parallax_layer_scrolls_at_its_own_rate_about_the_middle_of_the_view() {
    let mut scene = Scene::wide();
    let mut expected = fresh(&scene, &View { layers: 0..1, ..view(52.0, -24.0) });
    draw_over(expected.pixels_mut(), fresh(&scene, &View { layers: 1..2, ..view(152.0, 30.0) }).pixels());
    scene.parallax[0] = Vec2::new(0.5, 0.0);
    assert!(fresh(&scene, &view(152.0, 30.0)) == expected);
}

#[test]
fn the_snapped_camera_is_on_a_pixel_and_gives_the_same_picture() {
    let (scene, view) = (Scene::wide(), View::new((10.37, -4.81), 1.91625, 96, 48));
    let camera = view.snapped_camera();
    assert!((camera * 1.91625).distance(Vec2::new(20.0, -9.0)) < 1e-9);
    assert!(fresh(&scene, &view) == fresh(&scene, &View { camera, ..view }));
}

#[test]
fn another_source_is_never_drawn_from_the_old_chunks() {
    let (mut other, mut renderer) = (Scene::wide(), renderer(None, None));
    other.remove_last();
    renderer.update(&Scene::wide(), &view(0.0, 0.0)).unwrap();
    assert!(draw(&mut renderer, &other, &view(0.0, 0.0)).0 == fresh(&other, &view(0.0, 0.0)));
}

#[test]
fn bad_views_are_refused_and_far_ones_are_blank() {
    let (scene, mut renderer) = (Scene::wide(), renderer(None, None));
    let mut refusal = |view: View| renderer.update(&scene, &view).err();
    assert_eq!(refusal(view(f64::NAN, 0.0)), Some(RenderError::NotFinite("camera")));
    assert_eq!(refusal(View::new((0.0, 0.0), -1.0, 9, 9)), Some(RenderError::Scale(-1.0)));
    assert_eq!(refusal(View::new((0.0, 0.0), 1.0, 9, u32::MAX)), Some(RenderError::Viewport(9, i32::MAX as u32)));
    assert_eq!(Renderer::new(CacheConfig { chunk_width: 0, ..small() }).err(), Some(RenderError::ChunkSize(0, 16)));
    for far in [1e12, -1e300, f64::MAX] {
        assert!(renderer.update(&scene, &View::new((far, far), 3.0, 96, 48)).unwrap().pieces.is_empty());
    }
}

#[test]
fn a_host_that_enlarges_keeps_only_the_pixels_of_the_art() {
    let mut scene = Scene::wide();
    let config = CacheConfig { chunk_width: 64, chunk_height: 32, ..small() };
    for (filter, zoom, bytes) in
        [(Filter::Nearest, 3.0, 21 * 10 * 4), (Filter::Nearest, 2.5, 8192), (Filter::Smooth, 3.0, 8192)]
    {
        scene.filter = filter;
        let (mut renderer, view) = (Renderer::new(config.clone()).unwrap(), View::new((7.4, -3.3), zoom, 96, 48));
        let (screen, plan) = draw(&mut renderer, &scene, &View { enlarges: true, ..view.clone() });
        assert!(screen == fresh(&scene, &view) && !plan.stretched);
        assert_eq!(renderer.stats().bytes, u64::from(renderer.stats().cached) * bytes);
    }
}

#[test]
fn a_moving_camera_reserves_surfaces_for_what_it_is_heading_for_while_the_cache_may_grow() {
    for (limit, expected) in [(None, [0, 0, 3, 0]), (Some(14), [0, 0, 2, 0]), (Some(12), [0; 4])] {
        let (scene, mut renderer) = (Scene::wide(), renderer(limit, None));
        assert_eq!([1.0, 2.0, 9.0, 9.0].map(|x| renderer.update(&scene, &view(x, 0.0)).unwrap().reserve), expected);
    }
}

#[test]
fn an_edit_under_a_minimap_surveys_only_its_own_rectangle() {
    let mut scene = Scene::empty(PixelRect::new(0, 0, 9000, 9000));
    scene.filter = Filter::Nearest;
    scene.add(PixelRect::new(0, 0, 900, 900), 0, Some(0));
    let (mut renderer, view) = (renderer(None, None), View::new((0.0, 0.0), 1.0 / 256.0, 32, 16));
    renderer.update(&scene, &view).unwrap();
    scene.surveyed.take();
    scene.add(PixelRect::sized(2000, 2000, 300, 300), 1, Some(1));
    renderer.update(&scene, &view).unwrap();
    assert_eq!(scene.surveyed.take(), 300 * 300);
    for time in [100.0, 260.0, 420.0] {
        let view = view.clone().at(time);
        assert!(draw(&mut renderer, &scene, &view).0 == fresh(&scene, &view));
    }
}
