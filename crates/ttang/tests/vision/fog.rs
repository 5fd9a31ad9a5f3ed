use std::collections::HashSet;

use ttang::geometry::{Rect, Vec2};
use ttang::pixels::Image;
use ttang::render::{Renderer, View};
use ttang::terrain::Terrain;
use ttang::vision::{FieldOfView, Fog, Viewer, Visibility};

use crate::{Dice, grid};

fn picture(renderer: &mut Renderer, fog: &Fog) -> Vec<u8> {
    let mut screen = Image::new(300, 90);
    renderer.draw(fog, &View::new((0.0, 0.0), 3.0, 300, 90), &mut screen).unwrap();
    screen.pixels().iter().map(|pixel| pixel.0[3]).collect()
}

#[test]
fn fog_is_what_its_viewers_see_and_saw_and_its_picture_follows() {
    let mut dice = Dice::new(3);
    let ground = grid(&dice.rows(100, 30, 0.15, "#ow"));
    let (mut fog, mut renderer) = (Fog::new(ground.bounds(), ground.cell_size()).unwrap(), Renderer::default());
    let mut explored = HashSet::new();
    for round in 0..24 {
        let viewers: Vec<_> =
            (0..round % 4).map(|_| Viewer::new((dice.below(100.0), dice.below(30.0)), dice.below(12.0))).collect();
        fog.update(&ground, &viewers).unwrap();
        let mut seen = HashSet::new();
        for Viewer { position, range, .. } in viewers {
            seen.extend(FieldOfView::new(&ground, position.x as i32, position.y as i32, range).unwrap().cells());
        }
        explored.extend(seen.iter().copied());
        for cell in ground.region().positions() {
            let known = [Visibility::Hidden, Visibility::Explored, Visibility::Seen];
            let expected = known[usize::from(explored.contains(&cell)) + usize::from(seen.contains(&cell))];
            assert_eq!(fog.at(ground.cell_center(cell.0, cell.1)), expected, "{cell:?} in round {round}");
        }
        let mut loaded = Fog::new(ground.bounds(), ground.cell_size()).unwrap();
        loaded.restore(&fog.save().unwrap()).unwrap();
        assert!(picture(&mut renderer, &fog) == picture(&mut Renderer::default(), &loaded), "round {round}");
        if round % 5 == 0 {
            fog = loaded;
        }
    }
    let shades: HashSet<_> = picture(&mut renderer, &fog).into_iter().collect();
    assert!(shades.contains(&0) && shades.contains(&255) && shades.len() > 20, "its edges are soft");
}

#[test]
fn on_a_terrain_it_shows_the_face_of_a_wall_and_nothing_behind() {
    let cells: Vec<_> = (0..200 * 80).map(|at| u8::from((96..120).contains(&(at % 200)))).collect();
    let mut terrain = Terrain::from_mask(200, 80, &cells).unwrap();
    let mut fog = Fog::new(Rect::new(0.0, 0.0, 200.0, 80.0), Vec2::new(8.0, 8.0)).unwrap();
    let viewers = [Viewer::new((60.0, 44.0), 100.0)];
    fog.update(&terrain, &viewers).unwrap();
    let row = |fog: &Fog| [4.0, 92.0, 100.0, 108.0, 150.0, 170.0].map(|x| fog.at((x, 44.0)) == Visibility::Seen);
    assert_eq!(row(&fog), [true, true, true, false, false, false]);
    terrain.carve_circle((108.0, 44.0), 20.0).unwrap();
    fog.update(&terrain, &viewers).unwrap();
    assert_eq!(row(&fog), [true, true, true, true, true, false]);
}

#[test]
fn a_save_of_version_1_opens_and_bad_ones_change_nothing() {
    let ground = grid(&["..#..", "..#.."]);
    let mut fog = Fog::new(ground.bounds(), ground.cell_size()).unwrap();
    fog.set_explored(Rect::new(4.0, 0.0, 1.0, 1.0), true);
    fog.update(&ground, &[Viewer::new((0.5, 0.5), 9.0)]).unwrap();
    let saved = fog.save().unwrap();
    assert_eq!(saved, FIXTURE);

    let mut other = Fog::new(Rect::new(0.0, 0.0, 9.0, 9.0), ground.cell_size()).unwrap();
    assert!(other.restore(&saved).unwrap_err().to_string().contains("5 x 2"));
    assert!((0..saved.len()).all(|length| fog.restore(&saved[..length]).is_err()));
    assert_eq!([0.5, 3.5, 4.5].map(|x| fog.at((x, 0.5))), [Visibility::Seen, Visibility::Hidden, Visibility::Explored]);
}

const FIXTURE: &[u8] =
    b"ttangFG\x01\x05\x02\x00\x03\x3d\x03\x3d\x00\x03\x01\x01\x3b\x03\x3d\x90\xbb\x79\x51\xd0\xf1\xec\x81";
