//! The sampled voices: drums, enough chimes to keep every voice busy, and a plane that flies past.

use std::f32::consts::TAU;

use libm::{exp2f, expf, sinf};
use mode13::guest::{Pc, Shared};
use mode13::kit::Rand;
use mode13::kit::sound::{Listener, Mixer, Music, Play, Sound, Source, Voice};
use mode13::kit::timer::Timer;

use super::tune::{CHORDS, ROWS_A_BAR, ROWS_A_SECOND};

const RATE: u32 = 22_050;
const TICKS_A_SECOND: u32 = 8 * ROWS_A_SECOND;
const TICK_CLOCKS: u64 = 400;
/// The plane's run, in seconds and metres a second.
const PASS_TIME: u32 = 8;
const PLANE_SPEED: f32 = 50.0;

pub struct Band {
    kick: Sound,
    snare: Sound,
    hat: Sound,
    chime: Sound,
    engine: Sound,
    plane: Option<Voice>,
    row: Option<u32>,
    ticks: u32,
    chimes: usize,
}

impl Band {
    /// Plays along with the music from the timer interrupt.
    pub fn start(pc: &mut Pc, timer: Timer, music: Music, mixer: Shared<Mixer>) {
        let band = pc.share(Some(Band::new()));
        timer.every(pc, TICKS_A_SECOND, move |pc| {
            pc.work(TICK_CLOCKS);
            let (row, mut players) = (music.row(pc), pc[band].take());
            players.iter_mut().for_each(|players| players.tick(row, &mut pc[mixer]));
            pc[band] = players;
        });
    }

    fn new() -> Band {
        let mut rand = Rand::seeded(13);
        let mut noise = move || f32::from(rand.rand()) / 16_384.0 - 1.0;
        let wave = |hertz: f32, time: f32| sinf(TAU * hertz * time);
        Band {
            kick: Sound::from_fn(RATE, 0.2, |time| {
                sinf(TAU * (50.0 * time - 3.0 * expf(-35.0 * time))) * expf(-12.0 * time)
            }),
            snare: Sound::from_fn(RATE, 0.16, |time| {
                (0.6 * noise() + 0.4 * wave(190.0, time)) * expf(-20.0 * time)
            }),
            hat: Sound::from_fn(RATE, 0.05, |time| noise() * wave(7000.0, time) * expf(-50.0 * time)),
            // It starts on a crest and is cut off while it still rings, so without fades both ends click.
            chime: Sound::from_fn(RATE, 0.95, |time| {
                let time = time + 0.25 / 440.0;
                0.75 * wave(440.0, time) * expf(-1.2 * time) + 0.25 * wave(1320.0, time) * expf(-9.0 * time)
            }),
            engine: Sound::from_fn(RATE, 0.2, |time| {
                (1..=8u8)
                    .map(|harmonic| wave(110.0 * f32::from(harmonic), time) / f32::from(harmonic))
                    .sum::<f32>()
                    * (0.4 + 0.15 * wave(25.0, time))
            }),
            plane: None,
            row: None,
            ticks: 0,
            chimes: 0,
        }
    }

    fn tick(&mut self, row: u32, mixer: &mut Mixer) {
        self.ticks += 1;
        self.fly(mixer);
        if self.row.replace(row) == Some(row) {
            return;
        }
        let drum = match row % ROWS_A_BAR {
            0 | 6 | 8 => Some((&self.kick, 0.35, 0.0)),
            4 | 12 => Some((&self.snare, 0.25, -0.2)),
            2 | 10 | 14 | 15 => Some((&self.hat, 0.15, 0.4)),
            _ => None,
        };
        if let Some((sound, volume, pan)) = drum {
            mixer.play(sound, Play { volume, pan, ..Play::default() });
        }
        let chord = CHORDS[(row / ROWS_A_BAR) as usize % CHORDS.len()];
        let volume = 0.2 / (mixer.voices() as f32).sqrt();
        for _ in 0..mixer.voices().div_ceil(6).min(mixer.voices() - mixer.active()) {
            self.chimes += 1;
            let semitones = chord[self.chimes % 3] + 12 * (self.chimes / 3 % 2) as i32;
            let pan = (self.chimes * 3 % 7) as f32 / 3.0 - 1.0;
            mixer.play(
                &self.chime,
                Play { volume, pan, pitch: exp2f(semitones as f32 / 12.0), looping: false },
            );
        }
    }

    /// From left to right, twenty metres in front.
    fn fly(&mut self, mixer: &mut Mixer) {
        let seconds = (self.ticks % (PASS_TIME * TICKS_A_SECOND)) as f32 / TICKS_A_SECOND as f32
            - PASS_TIME as f32 / 2.0;
        let source = Source {
            position: [PLANE_SPEED * seconds, 0.0, 20.0],
            velocity: [PLANE_SPEED, 0.0, 0.0],
            reach: 8.0,
            ..Source::default()
        };
        let play = Listener::default().hears(&source, Play { volume: 0.4, looping: true, ..Play::default() });
        match self.plane.filter(|&plane| mixer.progress(plane).is_some()) {
            Some(plane) => mixer.adjust(plane, play),
            None => self.plane = (mixer.voices() > 1).then(|| mixer.play(&self.engine, play)),
        }
    }
}
