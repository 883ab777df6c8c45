//! How everything with wings flies: it banks to turn, and trades height for speed.

use std::f64::consts::{PI, TAU};

use libm::{asin, atan2, remainder, sin, sincos};
use mode13::kit::three_d::glam::{DMat4, DVec3};

use super::STEP;

const STEEPEST_BANK: f64 = 1.15;
const STEEPEST_PITCH: f64 = 1.0;
/// Above this the nose is pushed down.
const CEILING: f64 = 720.0;

/// What a pilot does in one step. The axes go from -100 to 100.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stick {
    pub right: i8,
    pub up: i8,
    pub throttle: i8,
    pub gun: bool,
    pub missile: bool,
}

/// From -1 to 1, as a stick has it.
pub fn axis(amount: f64) -> i8 {
    (100.0 * amount.clamp(-1.0, 1.0)).round() as i8
}

/// How a kind of aircraft performs.
#[derive(Clone, Copy)]
pub struct Handling {
    /// Metres a second, with the throttle in the middle.
    pub cruise: f64,
    /// Radians a second, at the steepest bank.
    pub turn: f64,
}

/// Where something is and how it is moving. Angles are in radians, and at no yaw it points along +z.
#[derive(Clone, Copy, Debug, Default)]
pub struct Airframe {
    pub position: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    pub roll: f64,
    pub speed: f64,
}

impl Airframe {
    pub fn facing(position: DVec3, target: DVec3, speed: f64) -> Airframe {
        let yaw = atan2(target.x - position.x, target.z - position.z);
        Airframe { position, yaw, speed, ..Airframe::default() }
    }

    pub fn forward(&self) -> DVec3 {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (sincos(self.yaw), sincos(self.pitch));
        DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)
    }

    pub fn right(&self) -> DVec3 {
        let (level, (sine, cosine)) = (self.forward().cross(DVec3::Y).normalize(), sincos(self.roll));
        level * cosine - level.cross(self.forward()) * sine
    }

    pub fn up(&self) -> DVec3 {
        self.right().cross(self.forward())
    }

    pub fn velocity(&self) -> DVec3 {
        self.forward() * self.speed
    }

    /// From a model's space to the world's.
    pub fn transform(&self) -> DMat4 {
        let [x, y, z] = [-self.right(), self.up(), self.forward()].map(|axis| axis.extend(0.0));
        DMat4::from_cols(x, y, z, self.position.extend(1.0))
    }

    /// How far to the right of the nose a point is, and how far above it.
    pub fn bearing(&self, point: DVec3) -> (f64, f64) {
        let way = (point - self.position).normalize_or(DVec3::Z);
        (remainder(self.yaw - atan2(way.x, way.z), TAU), asin(way.y.clamp(-1.0, 1.0)) - self.pitch)
    }

    /// The cosine of the angle between the nose and a point.
    pub fn alignment(&self, point: DVec3) -> f64 {
        self.forward().dot((point - self.position).normalize_or_zero())
    }

    /// The stick sets the bank, so letting go levels the wings. The nose comes level more slowly.
    pub fn fly(&mut self, stick: Stick, handling: Handling) {
        let [right, up, throttle] =
            [stick.right, stick.up, stick.throttle].map(|axis| f64::from(axis) / 100.0);
        let tightness = (handling.cruise / self.speed).sqrt();
        let thin_air = ((self.position.y - CEILING) / 60.0).clamp(0.0, 2.0) * (self.pitch + 0.2).max(0.0);
        self.roll += (right * STEEPEST_BANK - self.roll) * 5.0 * STEP;
        self.yaw -= handling.turn * tightness * sin(self.roll) / sin(STEEPEST_BANK) * STEP;
        self.pitch += (up * handling.turn - 0.15 * self.pitch - 2.0 * thin_air) * STEP;
        self.pitch = self.pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        let wanted = handling.cruise * (1.0 + throttle * if throttle > 0.0 { 0.65 } else { 0.35 });
        self.speed += (1.3 * (wanted - self.speed) - 25.0 * sin(self.pitch)) * STEP;
        self.position += self.velocity() * STEP;
    }

    /// Part of the way to a later state.
    pub fn towards(&self, later: &Airframe, part: f64) -> Airframe {
        let blend = |from: f64, to: f64| from + (to - from) * part;
        Airframe {
            position: self.position.lerp(later.position, part),
            yaw: blend(self.yaw, later.yaw),
            pitch: blend(self.pitch, later.pitch),
            roll: blend(self.roll, later.roll),
            speed: blend(self.speed, later.speed),
        }
    }

    /// Degrees clockwise from +z.
    pub fn heading(&self) -> f64 {
        (-self.yaw * 180.0 / PI).rem_euclid(360.0)
    }
}

/// Where to aim a shot so that it meets something that keeps its course.
pub fn lead(from: DVec3, shot_speed: f64, target: &Airframe) -> DVec3 {
    let meeting = |guess: DVec3| target.position + target.velocity() * (from.distance(guess) / shot_speed);
    meeting(meeting(target.position))
}
