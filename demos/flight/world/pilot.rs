//! A mind for an aircraft. It remembers what it was doing, and works the same stick as the player.

use mode13::kit::Rand;
use mode13::kit::three_d::glam::DVec3;

use super::airframe::{Airframe, Stick, axis, lead};
use super::land::Land;
use super::{STEP, chance};

const SIGHT: f64 = 2600.0;
/// Nearer than this, it breaks off so as not to collide.
const TOO_CLOSE: f64 = 150.0;
const SAFE_HEIGHT: f64 = 45.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Plan {
    /// Circle until the quarry is seen.
    #[default]
    Patrol,
    Attack,
    /// Open the range for another pass, with the stick this far to the side.
    Extend(f64),
    /// Weave, to spoil the aim of someone behind.
    Jink(f64),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pilot {
    plan: Plan,
    /// How long it has followed that plan.
    seconds: f64,
}

/// What a pilot is after.
pub struct Quarry {
    pub frame: Airframe,
    /// How fast the pilot's shots fly.
    pub shot_speed: f64,
    /// Whether it is known to be there, however far away.
    pub is_reported: bool,
}

impl Pilot {
    fn adopt(&mut self, plan: Plan) {
        *self = Pilot { plan, seconds: 0.0 };
    }

    /// Being hit makes it weave, unless it already is.
    pub fn startle(&mut self, rand: &mut Rand) {
        if !matches!(self.plan, Plan::Jink(_)) {
            self.adopt(Plan::Jink(chance(rand).signum()));
        }
    }

    pub fn fly(&mut self, own: &Airframe, quarry: &Quarry, land: &Land, rand: &mut Rand) -> Stick {
        let distance = own.position.distance(quarry.frame.position);
        let alignment = own.alignment(quarry.frame.position);
        let is_fixed = quarry.frame.speed < 50.0;
        let room = if is_fixed { 2.0 * TOO_CLOSE } else { TOO_CLOSE };
        self.seconds += STEP;
        match self.plan {
            Plan::Patrol if distance < SIGHT || quarry.is_reported => self.adopt(Plan::Attack),
            Plan::Attack if distance < room => self.adopt(Plan::Extend(0.6 * chance(rand).signum())),
            // Two that turn after each other would go round for ever.
            Plan::Attack if self.seconds > 9.0 && alignment < 0.7 => {
                self.adopt(Plan::Extend(0.1 * chance(rand)))
            }
            Plan::Extend(_) if self.seconds > 6.0 => self.adopt(Plan::Attack),
            Plan::Jink(_) if self.seconds > 3.5 => self.adopt(Plan::Attack),
            _ => {}
        }

        let hold =
            |height: f64| ((height - land.clearance(own.position)) / 400.0).clamp(-0.25, 0.35) - own.pitch;
        let (right, up) = match self.plan {
            Plan::Patrol => (0.1, hold(220.0)),
            Plan::Extend(side) => (if self.seconds < 1.2 { side } else { 0.0 }, hold(200.0)),
            Plan::Jink(side) => (side * libm::cos(1.8 * self.seconds), hold(160.0) + 0.2 * side),
            Plan::Attack => {
                let (right, up) = own.bearing(lead(own.position, quarry.shot_speed, &quarry.frame));
                (right, if is_fixed && (distance > 1100.0 || alignment < 0.8) { hold(170.0) } else { up })
            }
        };
        let is_aimed = self.plan == Plan::Attack && right.abs() + up.abs() < 0.12 && alignment > 0.85;
        Stick {
            right: axis(3.0 * right),
            up: axis(4.0 * up.max(climb_needed(own, land))),
            throttle: if distance > 1500.0 && alignment > 0.9 { 100 } else { 0 },
            gun: is_aimed && distance < 900.0,
            missile: is_aimed && (500.0..1400.0).contains(&distance),
        }
    }
}

/// Flies gently towards a place, and then round it.
pub fn circle(own: &Airframe, middle: DVec3, land: &Land) -> Stick {
    let level =
        ((260.0 + 0.5 * land.under(own.position) - own.position.y) / 600.0).clamp(-0.15, 0.3) - own.pitch;
    let right = (own.bearing(middle).0 - 0.7).clamp(-0.3, 0.3);
    Stick {
        right: axis(right),
        up: axis(3.0 * level.max(climb_needed(own, land) + 0.15)),
        ..Stick::default()
    }
}

/// How much higher the nose must point to clear the ground in the next few seconds.
fn climb_needed(own: &Airframe, land: &Land) -> f64 {
    let needed = |seconds: f64| {
        let ahead = own.position + own.velocity() * seconds;
        own.bearing(DVec3::new(ahead.x, land.under(ahead) + SAFE_HEIGHT, ahead.z)).1
    };
    [0.5, 1.0, 1.7].map(needed).into_iter().fold(f64::MIN, f64::max)
}
