use ttang::geometry::PixelRect;
use ttang::render::Timeline;

use crate::scene::{CHUNK_BYTES, Scene, draw, fresh, renderer, rest, view};

/// Still ground with water of four frames in the chunks (0, 0) and (1, 0).
fn lake() -> Scene {
    let mut scene = Scene::wide();
    scene.add(PixelRect::new(20, 4, 40, 12), 1, Some(0));
    scene
}

#[test]
fn a_timeline_loops_through_frames_of_their_own_lengths() {
    let timeline = Timeline::new(&[100, 0, 50]).unwrap();
    assert_eq!([0, 99, 100, 149, 150].map(|time| timeline.frame_at(time)), [0, 0, 2, 2, 0]);
    assert_eq!((Timeline::new(&[]), Timeline::new(&[0])), (None, None));
}

#[test]
fn only_animated_chunks_keep_frames_and_each_counts() {
    let (scene, mut renderer) = (lake(), renderer(Some(9), None));
    rest(&mut renderer, &scene, &view(0.0, 0.0), 0..5000);
    let stats = renderer.stats();
    assert_eq!((stats.baked, stats.bytes, stats.repainted), (9, 15 * CHUNK_BYTES, 6));
    assert!(
        renderer
            .cache()
            .chunks()
            .all(|chunk| (chunk.frames, chunk.loop_frames) == if chunk.animated { (4, 4) } else { (1, 1) })
    );
}

#[test]
fn where_frames_do_not_fit_only_the_moving_part_is_repainted() {
    let (scene, mut renderer) = (lake(), renderer(None, Some(9 * CHUNK_BYTES)));
    rest(&mut renderer, &scene, &view(0.0, 0.0), 0..1000);
    let later = view(0.0, 0.0).at(1000.0);
    let (screen, plan) = draw(&mut renderer, &scene, &later);
    assert!(screen == fresh(&scene, &later));
    assert_eq!(plan.patches.iter().map(|patch| patch.area.area()).sum::<u64>(), 20 * 8);
    let stats = renderer.stats();
    assert_eq!((stats.baked, stats.bytes, stats.repainted), (9, 9 * CHUNK_BYTES, 8));
}

#[test]
fn a_still_camera_over_water_soon_bakes_nothing_whatever_the_budget() {
    for chunks in 0..40 {
        let (scene, mut renderer) = (lake(), renderer(None, Some(chunks * CHUNK_BYTES)));
        rest(&mut renderer, &scene, &view(0.0, 0.0), 0..5000);
        let baked = renderer.stats().baked;
        rest(&mut renderer, &scene, &view(0.0, 0.0), 5000..8000);
        assert_eq!(renderer.stats().baked, baked, "with room for {chunks}");
    }
}

#[test]
fn half_a_lake_that_scrolls_away_and_back_is_in_phase() {
    for limit in [9, 40] {
        let (scene, mut renderer) = (lake(), renderer(Some(limit), None));
        for frame in 0..60 {
            let view = view(f64::from(frame / 7 % 2 * 32), 0.0).at(f64::from(frame * 130));
            assert!(draw(&mut renderer, &scene, &view).0 == fresh(&scene, &view));
            assert!(renderer.cache().chunks().all(|chunk| chunk.frames <= 4));
        }
    }
}
