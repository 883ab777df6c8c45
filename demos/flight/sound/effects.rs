//! The sampled sounds, made from noise and sine waves.

use std::f32::consts::TAU;

use libm::{expf, sinf};
use mode13::kit::Rand;
use mode13::kit::sound::Sound;

const RATE: u32 = 11_025;

pub struct Effects {
    pub engine: Sound,
    pub buzz: Sound,
    pub rocket: Sound,
    pub gun: Sound,
    pub flak: Sound,
    pub launch: Sound,
    pub strike: Sound,
    pub ricochet: Sound,
    pub thud: Sound,
    pub blast: Sound,
    pub beep: Sound,
}

fn sine(hertz: f32, time: f32) -> f32 {
    sinf(TAU * hertz * time)
}

/// `level` takes the time, and noise whose brightness is from 0 to 1 as `brightness` says for that time.
fn noisy(seconds: f32, brightness: impl Fn(f32) -> f32, level: impl Fn(f32, f32) -> f32) -> Sound {
    let (mut rand, mut smoothed) = (Rand::seeded(1979), 0.0);
    Sound::from_fn(RATE, seconds, |time| {
        let share = brightness(time);
        smoothed += share * (f32::from(rand.rand()) / 16_384.0 - 1.0 - smoothed);
        libm::tanhf(level(time, smoothed / share.sqrt()))
    })
}

impl Effects {
    /// Those that loop have whole numbers of waves in them.
    pub fn new() -> Effects {
        Effects {
            engine: noisy(
                2.0,
                |_| 0.09,
                |t, noise| 0.8 * noise + 0.05 * sine(1100.0, t) + 0.2 * sine(55.0, t),
            ),
            buzz: noisy(1.0, |_| 0.3, |t, noise| 0.3 * noise + 0.6 * sine(220.0, t + 0.002 * sine(110.0, t))),
            rocket: noisy(1.0, |_| 0.6, |t, noise| 0.6 * noise + 0.3 * sine(880.0, t)),
            gun: noisy(
                0.11,
                |t| 0.1 + 0.7 * expf(-50.0 * t),
                |t, noise| (2.0 * noise + sine(110.0, t)) * expf(-28.0 * t),
            ),
            flak: noisy(
                0.2,
                |_| 0.2,
                |t, noise| (noise + 1.5 * sine(190.0 - 300.0 * t, t)) * expf(-18.0 * t),
            ),
            launch: noisy(
                0.9,
                |t| 0.7 - 0.7 * t,
                |t, noise| 1.8 * noise * (14.0 * t).min(1.0) * (1.0 - t / 0.9),
            ),
            strike: noisy(0.12, |_| 0.8, |t, noise| (noise + 0.7 * sine(1250.0, t)) * expf(-34.0 * t)),
            ricochet: Sound::from_fn(RATE, 0.22, |t| 0.6 * sine(2300.0 - 2600.0 * t, t) * expf(-12.0 * t)),
            thud: noisy(
                0.35,
                |_| 0.3,
                |t, noise| (2.0 * noise + 2.0 * sine(75.0, t) + sine(417.0, t)) * expf(-13.0 * t),
            ),
            blast: noisy(
                1.7,
                |t| 0.025 + 0.4 * expf(-6.0 * t),
                |t, noise| (3.5 * noise + 1.5 * sine(48.0 - 8.0 * t, t)) * expf(-2.8 * t),
            ),
            beep: Sound::from_fn(RATE, 0.09, |t| 0.6 * sine(1000.0, t)),
        }
    }
}
