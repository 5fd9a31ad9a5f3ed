use ttang::grid::{Cell, Grid};
use ttang::vision::FieldOfView;

use crate::{Dice, for_rays, grid};

/// Checks what is seen from `@`: every cell but those drawn as `?` (floor) and `%` (wall).
#[track_caller]
fn check(drawing: &str) {
    let rows: Vec<_> = drawing.split_whitespace().collect();
    let ground = grid(&rows.iter().map(|row| row.replace(['@', '?'], ".").replace('%', "#")).collect::<Vec<_>>());
    let cells = || ground.region().positions().map(|(x, y)| ((x, y), rows[y as usize].as_bytes()[x as usize]));
    let ((column, row), _) = cells().find(|&(_, symbol)| symbol == b'@').unwrap();
    let expected: Vec<_> = cells().filter(|(_, symbol)| !b"?%".contains(symbol)).map(|(cell, _)| cell).collect();
    assert_eq!(FieldOfView::new(&ground, column, row, f64::INFINITY).unwrap().cells().collect::<Vec<_>>(), expected);
}

#[test]
fn sight_does_not_pass_between_walls_that_touch() {
    check(
        "@.#?
         .#??
         #???",
    );
    check(
        "@#?
         #??",
    );
}

#[test]
fn sight_passes_water_and_stops_at_grass() {
    check("@.oo.w?%");
}

#[test]
fn an_empty_room_shows_all_its_walls_from_anywhere() {
    for (columns, rows) in [(3, 3), (9, 4), (4, 30), (140, 7)] {
        let row =
            |y| (0..columns).map(|x| if x % (columns - 1) == 0 || y % (rows - 1) == 0 { '#' } else { '.' }).collect();
        let room = grid(&(0..rows).map(row).collect::<Vec<String>>());
        for (x, y) in room.region().grown(-1).positions() {
            assert_eq!(FieldOfView::new(&room, x, y, 999.0).unwrap().cells().count(), columns * rows, "from {x}, {y}");
        }
    }
}

/// On which hands the line between two centres touches walls other than its ends, or `None` if it enters one.
fn hands(walls: &Grid, from: (i32, i32), to: (i32, i32)) -> Option<[bool; 2]> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let mut hands = [false; 2];
    for x in from.0.min(to.0)..=from.0.max(to.0) {
        for y in (from.1.min(to.1)..=from.1.max(to.1)).filter(|&y| ![from, to].contains(&(x, y))) {
            let aside = 2 * (dx * (y - from.1) - dy * (x - from.0));
            if walls.get(x, y) != Cell::Open && aside.abs() <= dx.abs() + dy.abs() {
                (aside.abs() == dx.abs() + dy.abs()).then_some(())?;
                hands[usize::from(aside > 0)] = true;
            }
        }
    }
    Some(hands)
}

#[test]
fn an_open_cell_is_seen_when_the_line_to_it_is_clear_or_grazes_on_one_hand() {
    let (mut dice, mut view, mut seen) = (Dice::new(1), FieldOfView::default(), 0);
    for round in 0..240 {
        let rows = dice.rows([9, 30, 150][round % 3], 4 + round % 17, [0.02, 0.1, 0.3, 0.5][round % 4], "##ow7");
        let (ground, walls) = (grid(&rows), for_rays(&rows));
        for _ in 0..6 {
            let from = (dice.below(ground.columns().into()) as i32, dice.below(ground.rows().into()) as i32);
            let range = [0.0, 5.0, dice.below(20.0), 200.0][dice.below(4.0) as usize];
            view.look(&ground, from.0, from.1, range).unwrap();
            for to in ground.region().positions() {
                let in_range = f64::from((to.0 - from.0).pow(2) + (to.1 - from.1).pow(2)) <= range * range;
                let (hands, is_seen) = (hands(&walls, from, to).filter(|_| in_range), view.has(to.0, to.1));
                let story = || format!("{from:?} to {to:?} within {range}\n{}", rows.join("\n"));
                if walls.get(to.0, to.1) == Cell::Open {
                    assert_eq!(is_seen, hands.is_some_and(|hands| hands != [true; 2]), "{}", story());
                } else {
                    assert!(if is_seen { in_range } else { hands != Some([false; 2]) }, "{}", story());
                }
                seen += u32::from(is_seen);
            }
        }
    }
    assert!(seen > 30_000, "{seen}");
}

#[test]
fn the_next_look_sees_an_edit_and_nothing_is_seen_from_outside() {
    let mut ground = grid(&["....."]);
    for (symbol, is_seen) in [('w', false), ('o', true), ('#', false), ('.', true)] {
        ground.set_symbol(2, 0, symbol).unwrap();
        assert_eq!(FieldOfView::new(&ground, 0, 0, 9.0).unwrap().has(4, 0), is_seen, "{symbol}");
    }
    assert_eq!(FieldOfView::new(&ground, -1, 0, 9.0).unwrap().cells().count(), 0);
    assert!(FieldOfView::new(&ground, 0, 0, f64::NAN).is_err());
}
