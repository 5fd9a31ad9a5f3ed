//! Shells and the pieces in the air.

use ttang::geometry::{Rect, Shape};
use ttang::query::Surface;
use ttang::terrain::{Debris, Flight, Impact, Projectile, ProjectileConfig, Terrain};

use crate::scene::Random;

/// A slab from x = 10 to 90, which starts to fall from y = 10.
fn falling_slab(thickness: usize) -> Terrain {
    let cells: Vec<_> = (0..100 * 900)
        .map(|at| (at % 100 < 5 || (at % 100 < 90 && (10..10 + thickness).contains(&(at / 100)))).into())
        .collect();
    let mut terrain = Terrain::from_mask(100, 900, &cells).unwrap();
    terrain.carve(&Shape::Rect(Rect::new(5.0, 0.0, 5.0, 99.0))).unwrap();
    Debris::default().lift(&mut terrain).unwrap();
    terrain
}

#[test]
fn a_shell_hits_a_falling_slab_at_any_speed_and_its_blast_carves_it() {
    let mut random = Random(1);
    for round in 0..120 {
        let (mut terrain, step) = (falling_slab([1, 2, 30][round % 3]), [1.0 / 120.0, 1.0 / 30.0][round / 3 % 2]);
        let config = ProjectileConfig { gravity: 0.0, radius: [0.0, 1.5][round / 6 % 2], ..Default::default() };
        // From below or at rest, or else from above and faster than the slab.
        let (y, speed) = if round % 5 > 0 {
            (random.number(300.0, 600.0), -random.number(0.0, 1.0) * 900.0)
        } else {
            (1.0, random.number(200.0, 9000.0))
        };
        let mut shell = Projectile::new((50.0, y), (0.0, speed), config);
        let impact = (0..300).find_map(|_| {
            Debris::default().step(&mut terrain, step).unwrap();
            shell.step(&terrain, step, &[]).unwrap().impact
        });
        let Some(Impact::Ground(hit)) = impact else { panic!("round {round}: {impact:?}") };
        assert_eq!(
            Some(hit.surface),
            terrain.airborne().first().map(|slab| Surface::Piece(slab.id())),
            "round {round}"
        );
        let cells = terrain.count_solid();
        let crater = terrain.explode(shell.position, 4.0).unwrap();
        assert!(crater.cells > 0 && terrain.count_solid() == cells - crater.cells, "round {round}");
    }
}

#[test]
fn a_grenade_stays_on_its_own_side_of_a_falling_slab() {
    for (round, step) in (0..24).zip([1.0 / 120.0, 1.0 / 60.0].into_iter().cycle()) {
        let (mut terrain, is_above) = (falling_slab([1, 20][round / 2 % 2]), round / 4 % 2 == 0);
        let config = ProjectileConfig { bounce: 0.5, radius: [0.0, 1.0, 2.0][round / 8], ..Default::default() };
        let (y, speed) = if is_above { (2.0, 300.0) } else { (200.0, -150.0) };
        let (mut grenade, mut bounces) = (Projectile::new((50.0, y), (0.0, speed), config), 0);
        for _ in 0..(1.5 / step) as u32 {
            Debris::default().step(&mut terrain, step).unwrap();
            bounces += u32::from(grenade.step(&terrain, step, &[]).unwrap().bounce.is_some());
            assert_eq!(grenade.position.y <= terrain.airborne()[0].position().y + 1.0, is_above, "round {round}");
        }
        assert!(bounces > 0 && grenade.flight == Flight::Flying, "round {round}");
    }
}
