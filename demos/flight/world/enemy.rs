//! The Warden's machines: what each kind is like, and what it does in a step.

use mode13::kit::Rand;
use mode13::kit::three_d::glam::DVec3;

use super::airframe::{Airframe, Handling, lead};
use super::land::Land;
use super::pilot::{Pilot, Quarry};
use super::shots::{ENEMY_BULLET_SPEED, Shot, Side};
use super::{STEP, scatter};

/// Below this height a launcher's radar loses the jet in the ground's echo.
pub const RADAR_FLOOR: f64 = 70.0;
const SHIP_TURN: f64 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Drone,
    Hunter,
    Radar,
    Tanks,
    Flak,
    Launcher,
    Ship,
    Pylon,
    Core,
}

pub struct Spec {
    pub name: &'static str,
    /// The bullets that it takes.
    pub hull: i32,
    pub radius: f64,
    pub points: u32,
    pub handling: Option<Handling>,
    /// The seconds from one bullet to the next, and from one missile to the next.
    gun: Option<f64>,
    missiles: Option<f64>,
}

impl Kind {
    pub const ALL: [Kind; 9] = {
        use Kind::*;
        [Drone, Hunter, Radar, Tanks, Flak, Launcher, Ship, Pylon, Core]
    };

    #[rustfmt::skip]
    pub fn spec(self) -> Spec {
        let flies = |cruise, turn| Some(Handling { cruise, turn });
        let (name, hull, radius, points, handling, gun, missiles) = match self {
            Kind::Drone    => ("DRONE",     3, 17.0,  300, flies(115.0, 0.5),  Some(0.3),  None),
            Kind::Hunter   => ("HUNTER",    7, 18.0,  800, flies(140.0, 0.66), Some(0.22), Some(14.0)),
            Kind::Radar    => ("RADAR",    10, 34.0,  500, None,               None,       None),
            Kind::Tanks    => ("FUEL",     10, 36.0,  400, None,               None,       None),
            Kind::Flak     => ("FLAK",      4, 22.0,  250, None,               Some(0.55), None),
            Kind::Launcher => ("LAUNCHER", 11, 26.0,  600, None,               None,       Some(9.0)),
            Kind::Ship     => ("GUNBOAT",  18, 42.0,  900, None,               Some(0.45), None),
            Kind::Pylon    => ("PYLON",    14, 38.0, 1000, None,               None,       None),
            Kind::Core     => ("WARDEN",   45, 75.0, 5000, None,               Some(0.5),  Some(13.0)),
        };
        Spec { name, hull, radius, points, handling, gun, missiles }
    }

    pub fn flies(self) -> bool {
        self.spec().handling.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Enemy {
    /// No other has it, so a missile can name its target.
    pub number: u32,
    pub kind: Kind,
    pub frame: Airframe,
    /// As it was a step ago.
    pub before: Airframe,
    pub hull: i32,
    /// The sortie is over when none of these is left.
    pub is_target: bool,
    pub pilot: Pilot,
    /// The seconds until the gun is ready, and the missile.
    reloads: [f64; 2],
}

impl Enemy {
    pub fn new(number: u32, kind: Kind, frame: Airframe, is_target: bool) -> Enemy {
        let (hull, pilot) = (kind.spec().hull, Pilot::default());
        Enemy { number, kind, frame, before: frame, hull, is_target, pilot, reloads: [0.0, 4.0] }
    }

    /// Moves, and returns what it fires. `jet` is absent while there is nothing to shoot at.
    pub fn act(&mut self, jet: Option<&Airframe>, land: &Land, rand: &mut Rand) -> Option<Shot> {
        let (spec, here) = (self.kind.spec(), self.frame.position);
        self.before = self.frame;
        self.reloads = self.reloads.map(|seconds| seconds - STEP);
        let (wants_gun, wants_missile) = match (spec.handling, jet) {
            (Some(handling), _) => {
                let far_off = Airframe { position: here + self.frame.forward() * 5000.0, ..self.frame };
                let frame = *jet.unwrap_or(&far_off);
                let quarry = Quarry { frame, shot_speed: ENEMY_BULLET_SPEED, is_reported: false };
                let stick = self.pilot.fly(&self.frame, &quarry, land, rand);
                self.frame.fly(stick, handling);
                (stick.gun, stick.missile)
            }
            (None, _) => {
                self.stand(jet);
                let in_sight = |range: f64| {
                    jet.is_some_and(|jet| {
                        let is_clear = |part| land.clearance(here.lerp(jet.position, part)) > 0.0;
                        here.distance(jet.position) < range && [0.25, 0.5, 0.75].into_iter().all(is_clear)
                    })
                };
                let is_high = jet.is_some_and(|jet| land.clearance(jet.position) > RADAR_FLOOR);
                (in_sight(950.0), is_high && in_sight(1900.0))
            }
        };

        let (jet, side) = (jet?, Side::Warden);
        if let Some(reload) = spec.missiles.filter(|_| wants_missile && self.reloads[1] <= 0.0) {
            self.reloads[1] = reload;
            let way = if self.kind.flies() {
                self.frame.forward()
            } else {
                (jet.position - here).normalize() + DVec3::Y
            };
            return Some(Shot::missile(side, here, way.normalize(), None));
        }
        self.reloads[0] = spec.gun.filter(|_| wants_gun && self.reloads[0] <= 0.0)?;
        let way = (lead(here, ENEMY_BULLET_SPEED, jet) - here).normalize() + scatter(rand) * 0.035;
        Some(Shot::bullet(side, here + way * spec.radius, way))
    }

    /// What does not fly still sweeps, tracks or sails.
    fn stand(&mut self, jet: Option<&Airframe>) {
        let turn = match self.kind {
            Kind::Radar => 1.6,
            Kind::Pylon | Kind::Core => 0.4,
            Kind::Ship => SHIP_TURN,
            Kind::Flak | Kind::Launcher => jet.map_or(0.0, |jet| -2.0 * self.frame.bearing(jet.position).0),
            _ => 0.0,
        };
        self.frame.yaw += turn * STEP;
        self.frame.position += self.frame.velocity() * STEP;
    }
}
