//! Bullets and missiles, and the fire and smoke that they leave.

use mode13::kit::three_d::glam::DVec3;

use super::STEP;
use super::airframe::{Airframe, lead};

pub const BULLET_SPEED: f64 = 850.0;
pub const ENEMY_BULLET_SPEED: f64 = 430.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Player,
    Warden,
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub side: Side,
    pub is_missile: bool,
    /// The number of the enemy that a player's missile follows.
    pub target: Option<u32>,
    pub position: DVec3,
    pub velocity: DVec3,
    pub seconds_left: f64,
}

impl Shot {
    pub fn bullet(side: Side, position: DVec3, way: DVec3) -> Shot {
        let (speed, seconds_left) =
            if side == Side::Player { (BULLET_SPEED, 1.25) } else { (ENEMY_BULLET_SPEED, 2.4) };
        Shot { side, is_missile: false, target: None, position, velocity: way * speed, seconds_left }
    }

    pub fn missile(side: Side, position: DVec3, way: DVec3, target: Option<u32>) -> Shot {
        Shot { side, is_missile: true, target, position, velocity: way * 170.0, seconds_left: 7.5 }
    }

    /// What it takes from a hull: an enemy's is counted in bullets, and the player's in hundredths.
    pub fn damage(&self) -> i32 {
        match (self.side, self.is_missile) {
            (Side::Player, false) => 1,
            (Side::Player, true) => 8,
            (Side::Warden, false) => 4,
            (Side::Warden, true) => 24,
        }
    }

    /// The player's missiles lead their target. The Warden's only chase, so a hard turn shakes them off.
    pub fn advance(&mut self, quarry: Option<&Airframe>) {
        if self.is_missile {
            let (top_speed, turn) = if self.side == Side::Player { (380.0, 2.6) } else { (250.0, 0.75) };
            let (way, speed) = self.velocity.normalize_and_length();
            let aim = |it: &Airframe| {
                if self.side == Side::Player { lead(self.position, speed, it) } else { it.position }
            };
            let wanted = quarry.map_or(way, |quarry| (aim(quarry) - self.position).normalize_or(way));
            let bend = if wanted.dot(way) > 0.2 {
                (wanted - way).clamp_length_max(turn * STEP)
            } else {
                DVec3::ZERO
            };
            self.velocity = (way + bend).normalize() * (speed + 260.0 * STEP).min(top_speed);
        }
        self.position += self.velocity * STEP;
        self.seconds_left -= STEP;
    }

    /// Whether any of its last step was inside a sphere. It is too fast for only the ends to be tested.
    pub fn passed_through(&self, centre: DVec3, radius: f64) -> bool {
        let back = -self.velocity * STEP;
        let part = ((centre - self.position).dot(back) / back.length_squared()).clamp(0.0, 1.0);
        centre.distance_squared(self.position + back * part) < radius * radius
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Fire,
    Smoke,
    Trail,
    Splash,
}

impl Look {
    pub const ALL: [Look; 4] = [Look::Fire, Look::Smoke, Look::Trail, Look::Splash];

    /// How long it lasts.
    pub fn seconds(self) -> f64 {
        match self {
            Look::Fire => 1.0,
            Look::Smoke => 3.0,
            Look::Trail => 1.0,
            Look::Splash => 0.5,
        }
    }
}

/// A sprite that drifts and then is gone. It harms nothing.
#[derive(Clone, Copy, Debug)]
pub struct Puff {
    pub look: Look,
    pub position: DVec3,
    pub velocity: DVec3,
    pub width: f64,
    /// One that is yet to appear has a negative age.
    pub age: f64,
}

impl Puff {
    pub fn new(look: Look, position: DVec3, width: f64) -> Puff {
        let velocity = if look == Look::Smoke { DVec3::new(7.0, 24.0, 3.0) } else { DVec3::ZERO };
        Puff { look, position, velocity, width, age: 0.0 }
    }

    /// Returns whether it is still there.
    pub fn drift(&mut self) -> bool {
        self.position += self.velocity * STEP;
        self.age += STEP;
        self.age < self.look.seconds()
    }
}
