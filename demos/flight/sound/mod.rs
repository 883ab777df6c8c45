//! Whatever the chosen card can play: sampled sounds placed in space, over FM music.

mod effects;
mod tunes;

use effects::Effects;
use mode13::guest::Pc;
use mode13::kit::sound::{self, Audio, Blaster, Listener, Music, Play, Sound, Source, Voice, fm, speaker};
use mode13::kit::three_d::glam::DVec3;
use mode13::kit::timer::Timer;
pub use tunes::Tune;

use super::settings::{Card, Setting, Settings};
use super::world::shots::Side;
use super::world::{Event, World};

/// Blocks a second. Fewer would let the sound fall behind the picture.
const BLOCK_RATE: u32 = 80;
/// Placing one sound.
const PLACING_CLOCKS: u64 = 600;
const WARNINGS_A_SECOND: f64 = 4.0;

/// The voices that loop while the jet is up.
#[derive(Clone, Copy)]
enum Drone {
    Engine,
    Aircraft,
    Missile,
}

pub struct Sounds {
    timer: Timer,
    pub blaster: Option<Blaster>,
    pub has_fm: bool,
    effects: Effects,
    card: Card,
    volume: f32,
    audio: Option<Audio>,
    music: Option<(Tune, Music)>,
    drones: [Option<Voice>; 3],
    /// When the speaker's tone is to end.
    tone_ends: Option<f64>,
    warnings: u64,
}

fn vector(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

impl Sounds {
    /// Finds the hardware. Nothing plays until [`Sounds::configure`].
    pub fn detect(pc: &mut Pc, timer: Timer) -> Sounds {
        Sounds {
            timer,
            blaster: Blaster::detect(pc),
            has_fm: fm::detect(pc),
            effects: Effects::new(),
            card: Card::Silent,
            volume: 0.0,
            audio: None,
            music: None,
            drones: [None; 3],
            tone_ends: None,
            warnings: 0,
        }
    }

    /// A card that is not there gives way to the next best.
    pub fn configure(&mut self, pc: &mut Pc, settings: &Settings) {
        self.stop(pc);
        let volume = settings.number(Setting::Volume) as f32 / 100.0;
        self.volume = volume * volume.sqrt();
        self.card = match settings.card() {
            _ if volume == 0.0 => Card::Silent,
            Card::Blaster if self.blaster.is_some() => Card::Blaster,
            Card::Blaster | Card::AdLib if self.has_fm => Card::AdLib,
            Card::Silent => Card::Silent,
            _ => Card::Speaker,
        };
        self.audio = self.blaster.filter(|_| self.card == Card::Blaster).map(|blaster| {
            let rate = settings.number(Setting::Rate);
            let wanted = sound::Settings { rate, block: (rate / BLOCK_RATE) as usize, ..Default::default() };
            let audio = Audio::start(pc, blaster, self.timer, wanted);
            pc[audio.mixer].set_voices(settings.number(Setting::Voices) as usize);
            audio
        });
    }

    pub fn stop(&mut self, pc: &mut Pc) {
        self.play_tune(pc, None);
        self.hush(pc);
        if let Some(audio) = self.audio.take() {
            audio.stop(pc);
        }
    }

    pub fn audio(&self) -> Option<&Audio> {
        self.audio.as_ref()
    }

    /// A tune that is already playing plays on.
    pub fn play_tune(&mut self, pc: &mut Pc, tune: Option<Tune>) {
        if self.music.map(|(playing, _)| playing) != tune {
            if let Some((_, music)) = self.music.take() {
                music.stop(pc);
            }
            let tune = tune.filter(|_| matches!(self.card, Card::Blaster | Card::AdLib));
            self.music =
                tune.map(|tune| (tune, Music::start(pc, self.timer, &tunes::song(tune, self.volume))));
        }
    }

    /// Ends the sounds of flight.
    pub fn hush(&mut self, pc: &mut Pc) {
        [Drone::Engine, Drone::Aircraft, Drone::Missile]
            .into_iter()
            .for_each(|drone| self.drone(pc, drone, None));
        if self.tone_ends.take().is_some() {
            speaker::silence(pc);
        }
    }

    /// Call it once a frame.
    pub fn keep_time(&mut self, pc: &mut Pc, now: f64) {
        if self.tone_ends.take_if(|&mut end| now > end).is_some() {
            speaker::silence(pc);
        }
    }

    /// Where there are no sampled voices, the PC speaker stands in with a tone.
    fn play(&mut self, pc: &mut Pc, sound: fn(&Effects) -> &Sound, play: Play, hertz: u32) {
        match &self.audio {
            _ if play.volume < 0.02 || self.card == Card::Silent => {}
            Some(audio) => {
                _ = pc[audio.mixer]
                    .play(sound(&self.effects), Play { volume: play.volume * self.volume, ..play })
            }
            None => {
                speaker::tone(pc, (hertz as f32 * play.pitch) as u32);
                self.tone_ends = Some(self.timer.seconds(pc) + 0.04);
            }
        }
    }

    pub fn beep(&mut self, pc: &mut Pc, pitch: f32) {
        self.play(pc, |it| &it.beep, Play { volume: 0.3, pitch, ..Play::default() }, 1000);
    }

    pub fn blast(&mut self, pc: &mut Pc, volume: f32) {
        self.play(pc, |it| &it.blast, Play { volume, ..Play::default() }, 60);
    }

    fn drone(&mut self, pc: &mut Pc, drone: Drone, play: Option<Play>) {
        let Some(audio) = &self.audio else { return };
        let (mixer, voice) = (&mut pc[audio.mixer], &mut self.drones[drone as usize]);
        // Half the voices are left for the sounds that come and go.
        let play = play.filter(|play| play.volume > 0.02 && (drone as usize) < mixer.voices() / 2);
        let play = play.map(|play| Play { volume: play.volume * self.volume, looping: true, ..play });
        let sound = [&self.effects.engine, &self.effects.buzz, &self.effects.rocket][drone as usize];
        match (*voice, play) {
            (Some(voice), Some(play)) => mixer.adjust(voice, play),
            (None, Some(play)) => *voice = Some(mixer.play(sound, play)),
            (Some(playing), None) => {
                mixer.stop(playing);
                *voice = None;
            }
            (None, None) => {}
        }
    }

    /// Plays what the world is doing, as the jet's pilot hears it.
    pub fn follow(&mut self, pc: &mut Pc, world: &World) {
        let jet = &world.jet.frame;
        let ears = Listener {
            position: vector(jet.position),
            velocity: vector(jet.velocity()),
            right: vector(jet.right()),
        };
        let from = |position: DVec3, velocity: DVec3, reach: f32, volume: f32| {
            let source =
                Source { position: vector(position), velocity: vector(velocity), reach, ..Source::default() };
            ears.hears(&source, Play { volume, ..Play::default() })
        };
        let loudest =
            |plays: &mut dyn Iterator<Item = Play>| plays.max_by(|a, b| a.volume.total_cmp(&b.volume));
        let own = |volume| Play { volume, ..Play::default() };
        pc.work(PLACING_CLOCKS * (3 + world.events.len() as u64));

        let effort = (jet.speed / 135.0) as f32;
        self.drone(
            pc,
            Drone::Engine,
            world.jet.is_flying().then_some(Play { pitch: 0.3 + 0.7 * effort, ..own(0.17 * effort) }),
        );
        let mut aircraft =
            world.aircraft().map(|it| from(it.frame.position, it.frame.velocity(), 70.0, 0.45));
        self.drone(pc, Drone::Aircraft, loudest(&mut aircraft));
        let missiles = world.shots.iter().filter(|shot| shot.is_missile);
        self.drone(
            pc,
            Drone::Missile,
            loudest(&mut missiles.map(|it| from(it.position, it.velocity, 50.0, 0.35))),
        );

        for &(event, place) in &world.events {
            let there = |reach, volume| from(place, DVec3::ZERO, reach, volume);
            match event {
                Event::Fired { side: Side::Player, is_missile: false } => {
                    self.play(pc, |it| &it.gun, own(0.26), 180)
                }
                Event::Fired { side: Side::Player, .. } => self.play(pc, |it| &it.launch, own(0.4), 420),
                Event::Fired { is_missile: false, .. } => {
                    self.play(pc, |it| &it.flak, there(160.0, 0.3), 110)
                }
                Event::Fired { .. } => self.play(pc, |it| &it.launch, there(400.0, 0.4), 420),
                Event::Struck => self.play(pc, |it| &it.strike, there(400.0, 0.26), 1400),
                Event::Shielded => self.play(pc, |it| &it.ricochet, there(400.0, 0.3), 2200),
                Event::Destroyed(_) => self.play(pc, |it| &it.blast, there(500.0, 0.55), 60),
                Event::Hurt => self.play(pc, |it| &it.thud, own(0.5), 80),
                Event::JetLost => self.blast(pc, 0.65),
                Event::Locked => self.beep(pc, 1.5),
                Event::Inbound(_) => self.beep(pc, 0.5),
            }
        }
        let warnings = (world.seconds * WARNINGS_A_SECOND) as u64;
        if std::mem::replace(&mut self.warnings, warnings) != warnings && world.is_hunted() {
            self.beep(pc, if warnings.is_multiple_of(2) { 0.8 } else { 1.07 });
        }
    }
}
