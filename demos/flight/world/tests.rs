use super::sorties::SORTIES;
use super::*;

fn sortie(number: usize) -> World {
    World::new(Rc::new(Land::new()), &SORTIES[number], Record::default())
}

fn fly(world: &mut World, seconds: f64, stick: Stick) {
    (0..(seconds / STEP) as u32).for_each(|_| world.step(stick));
}

#[test]
fn the_autopilot_can_win_each_sortie() {
    for number in 0..SORTIES.len() {
        let (mut world, mut pilot) = (sortie(number), Pilot::default());
        while world.outcome.is_none() && world.seconds < 600.0 {
            world.step(world.autopilot(&mut pilot));
        }
        assert_eq!(world.outcome, Some(Outcome::Won), "sortie {number}: {:?}", world.record);
    }
}

#[test]
fn boats_stay_at_sea_and_buildings_on_land() {
    for number in 0..SORTIES.len() {
        let mut world = sortie(number).made_peace();
        for _ in 0..30 {
            fly(&mut world, 4.0, Stick::default());
            for Enemy { kind, frame, .. } in &world.enemies {
                assert_eq!(
                    world.land.under(frame.position) == 0.0,
                    *kind == Kind::Ship,
                    "{kind:?} at {frame:?}"
                );
            }
        }
    }
}

#[test]
fn aircraft_hunt_down_a_jet_that_does_not_fight_and_keep_off_the_ground() {
    let mut world = sortie(1);
    while world.record.jets_lost == 0 && world.seconds < 300.0 {
        world.step(Stick { right: 12, ..Stick::default() });
        assert!(world.aircraft().all(|enemy| world.land.clearance(enemy.frame.position) > 5.0));
    }
    assert_eq!(world.record.jets_lost, 1);
}

#[test]
fn diving_into_the_sea_three_times_loses_the_game() {
    let mut world = sortie(0);
    fly(&mut world, 40.0, Stick { up: -100, throttle: 100, ..Stick::default() });
    assert_eq!((world.outcome, world.record.jets_lost), (Some(Outcome::Lost), 3));
}

#[test]
fn the_core_cannot_be_hurt_until_its_pylons_are_down() {
    let mut world = sortie(3);
    let core = |world: &World| world.enemies.iter().find(|enemy| enemy.kind == Kind::Core).unwrap().clone();
    let damage = |world: &mut World| {
        let before = core(world);
        world.shots.push(Shot::bullet(Side::Player, before.frame.position + 80.0 * DVec3::Y, DVec3::NEG_Y));
        world.step(Stick::default());
        before.hull - core(world).hull
    };
    assert_eq!(damage(&mut world), 0);
    world.enemies.retain(|enemy| enemy.kind != Kind::Pylon);
    assert_eq!(damage(&mut world), 1);
}

#[test]
fn a_launcher_fires_only_at_a_jet_above_its_radar_floor() {
    for (height, fires) in [(RADAR_FLOOR - 10.0, false), (RADAR_FLOOR + 10.0, true)] {
        let (land, mut rand) = (Land::new(), Rand::seeded(1));
        let at = |x, y| Airframe { position: DVec3::new(x, y, -2000.0), ..Airframe::default() };
        let mut launcher = Enemy::new(0, Kind::Launcher, at(0.0, 20.0), true);
        assert_eq!(
            (0..400).any(|_| launcher.act(Some(&at(1000.0, height)), &land, &mut rand).is_some()),
            fires
        );
    }
}
