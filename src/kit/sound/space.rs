//! Sounds that come from somewhere: distance, direction and the Doppler effect.

use super::Play;

/// In metres a second.
const SPEED_OF_SOUND: f32 = 343.0;

type Vector = [f32; 3];

/// The ears. Lengths are in metres and speeds in metres a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// Where they are.
    pub position: Vector,
    /// How they are moving.
    pub velocity: Vector,
    /// The way that the right ear points.
    pub right: Vector,
}

/// Something that makes a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    /// Where it is.
    pub position: Vector,
    /// How it is moving.
    pub velocity: Vector,
    /// The way that it points. From behind it is a quarter as loud. Zero radiates evenly.
    pub direction: Vector,
    /// Within this distance it is at full volume. Beyond it, twice as far is half as loud.
    pub reach: f32,
}

impl Default for Listener {
    fn default() -> Listener {
        Listener { position: [0.0; 3], velocity: [0.0; 3], right: [1.0, 0.0, 0.0] }
    }
}

impl Default for Source {
    fn default() -> Source {
        Source { position: [0.0; 3], velocity: [0.0; 3], direction: [0.0; 3], reach: 1.0 }
    }
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(vector: Vector) -> Vector {
    let length = dot(vector, vector).sqrt();
    vector.map(|part| if length > 0.0 { part / length } else { 0.0 })
}

impl Listener {
    /// How to play a voice so that it seems to come from `source`.
    ///
    /// ```
    /// use mode13::kit::sound::{Listener, Play, Source};
    ///
    /// // Four metres to the right, and closing at a fifth of the speed of sound.
    /// let car = Source { position: [4.0, 0.0, 0.0], velocity: [-68.6, 0.0, 0.0], ..Source::default() };
    /// let heard = Listener::default().hears(&car, Play::default());
    /// assert_eq!((heard.volume, heard.pan), (0.25, 1.0));
    /// assert!((heard.pitch - 1.25).abs() < 1e-6);
    /// ```
    pub fn hears(&self, source: &Source, play: Play) -> Play {
        let apart = [0, 1, 2].map(|axis| source.position[axis] - self.position[axis]);
        let (towards, distance) = (unit(apart), dot(apart, apart).sqrt());
        let nearness = if distance > source.reach { source.reach / distance } else { 1.0 };
        let facing = if source.direction == [0.0; 3] {
            1.0
        } else {
            0.625 - 0.375 * dot(unit(source.direction), towards)
        };
        // At the speed of sound the formula has no answer.
        let closing =
            |velocity| SPEED_OF_SOUND + dot(velocity, towards).clamp(-0.75 * SPEED_OF_SOUND, SPEED_OF_SOUND);
        Play {
            volume: play.volume * nearness * facing,
            pan: dot(towards, unit(self.right)),
            pitch: play.pitch * closing(self.velocity) / closing(source.velocity),
            ..play
        }
    }
}
