//! Adding voices together. This is arithmetic only: [`Audio`](super::Audio) takes it to the card.

use super::Sound;

/// A jump in level is heard as a click, and a slope this long is not.
const FADE_SECONDS: f32 = 0.005;
/// Positions in a sound have 32 bits of fraction.
const ONE: u64 = 1 << 32;

/// How a voice is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    /// 1 is the sound's own level.
    pub volume: f32,
    /// From -1, left only, to 1, right only.
    pub pan: f32,
    /// 2 is an octave up and twice as fast. From 1/64 to 64.
    pub pitch: f32,
    /// Whether it starts again at its end.
    pub looping: bool,
}

impl Default for Play {
    fn default() -> Play {
        Play { volume: 1.0, pan: 0.0, pitch: 1.0, looping: false }
    }
}

/// Names a sound that is playing. Once that has ended, the name does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Voice(u64);

struct Playing {
    name: Voice,
    sound: Sound,
    play: Play,
    position: u64,
    /// Left and right, on their way to what `play` asks for.
    gains: [f32; 2],
    /// Where they were last told to go, and by how much a frame.
    goals: [f32; 2],
    glides: [f32; 2],
    /// It is fading out, and no longer counts as one of the voices.
    stopping: bool,
}

/// Up to 32 sounds at once. A new one takes the place of the oldest, and of one that loops only if all do.
pub struct Mixer {
    playing: Vec<Playing>,
    started: u64,
    voices: usize,
    /// Whether sounds fade in and out, and changes of volume glide.
    pub fades: bool,
    pub(super) muted: bool,
    sums: Vec<[f32; 2]>,
}

impl Mixer {
    /// The most voices.
    pub const MAX_VOICES: usize = 32;

    /// A mixer with fades, for this many voices.
    pub fn new(voices: usize) -> Mixer {
        let voices = voices.clamp(1, Mixer::MAX_VOICES);
        Mixer { playing: Vec::new(), started: 0, voices, fades: true, muted: false, sums: Vec::new() }
    }

    /// How many sounds can play at once.
    pub fn voices(&self) -> usize {
        self.voices
    }

    /// Changes that, from 1 to 32, and stops the sounds that no longer fit.
    pub fn set_voices(&mut self, voices: usize) {
        self.voices = voices.clamp(1, Mixer::MAX_VOICES);
        self.make_room(0);
    }

    /// How many sounds are playing.
    pub fn active(&self) -> usize {
        self.playing.iter().filter(|voice| !voice.stopping).count()
    }

    /// Starts a sound.
    pub fn play(&mut self, sound: &Sound, play: Play) -> Voice {
        self.make_room(1);
        self.started += 1;
        let name = Voice(self.started);
        self.playing.push(Playing {
            name,
            sound: sound.clone(),
            play,
            position: 0,
            gains: [0.0; 2],
            goals: [0.0; 2],
            glides: [0.0; 2],
            stopping: false,
        });
        name
    }

    /// Changes how a voice is played.
    pub fn adjust(&mut self, voice: Voice, play: Play) {
        self.playing
            .iter_mut()
            .filter(|playing| playing.name == voice)
            .for_each(|playing| playing.play = play);
    }

    /// Ends a voice.
    pub fn stop(&mut self, voice: Voice) {
        self.playing
            .iter_mut()
            .filter(|playing| playing.name == voice)
            .for_each(|playing| playing.stopping = true);
    }

    /// How far into its sound a voice is, from 0 to 1, if it is still playing.
    pub fn progress(&self, voice: Voice) -> Option<f32> {
        let playing = self.playing.iter().find(|playing| playing.name == voice && !playing.stopping)?;
        Some((playing.position / ONE) as f32 / playing.sound.frames() as f32)
    }

    fn make_room(&mut self, wanted: usize) {
        while self.active() + wanted > self.voices {
            let candidates = self.playing.iter_mut().filter(|voice| !voice.stopping);
            candidates
                .min_by_key(|voice| voice.play.looping)
                .into_iter()
                .for_each(|voice| voice.stopping = true);
        }
        // One that is silent has nothing to fade, so a flood of sounds cannot pile up.
        self.playing.retain(|voice| !voice.stopping || voice.gains != [0.0; 2]);
    }

    /// Fills `frames` with the next left and right samples at this rate, and returns how many voices
    /// went into them.
    pub fn mix(&mut self, rate: u32, frames: &mut [[i16; 2]]) -> usize {
        let mixed = self.playing.len();
        self.sums.clear();
        self.sums.resize(frames.len(), [0.0; 2]);
        let fade_frames = if self.fades { FADE_SECONDS * rate as f32 } else { 0.0 };
        self.playing.retain_mut(|voice| match voice.sound.channels() {
            1 => voice.add_to::<1>(&mut self.sums, rate, fade_frames, self.muted),
            _ => voice.add_to::<2>(&mut self.sums, rate, fade_frames, self.muted),
        });
        // The conversion clips, as the period's mixers did.
        frames.iter_mut().zip(&self.sums).for_each(|(frame, sum)| *frame = sum.map(|side| side as i16));
        mixed
    }
}

impl Playing {
    /// Returns whether there is more to come.
    fn add_to<const CHANNELS: usize>(
        &mut self,
        sums: &mut [[f32; 2]],
        rate: u32,
        fade_frames: f32,
        muted: bool,
    ) -> bool {
        let Play { volume, pan, pitch, looping } = self.play;
        let audible = !muted && !self.stopping && (volume + pan + pitch).is_finite();
        let (volume, pan) = if audible { (volume.max(0.0), pan) } else { (0.0, 0.0) };
        let goals = [1.0 - pan, 1.0 + pan].map(|side| volume * side.clamp(0.0, 1.0));
        let speed =
            f64::from(pitch.clamp(1.0 / 64.0, 64.0)) * f64::from(self.sound.rate()) / f64::from(rate.max(1));
        let step = ((speed * ONE as f64) as u64).max(1);
        let (frames, _) = self.sound.samples().as_chunks::<CHANNELS>();
        let end = frames.len() as u64 * ONE;
        let tail = if looping { 0 } else { step.saturating_mul(fade_frames as u64) };
        if std::mem::replace(&mut self.goals, goals) != goals {
            self.glides = [0, 1].map(|side| (goals[side] - self.gains[side]).abs() / fade_frames.max(1.0));
        }

        for sum in sums {
            if self.position >= end {
                if !looping {
                    return false;
                }
                self.position %= end;
            }
            if self.gains != goals {
                self.gains = [0, 1].map(|side| {
                    goals[side]
                        .max(self.gains[side] - self.glides[side])
                        .min(self.gains[side] + self.glides[side])
                });
            }
            let (index, left) = ((self.position / ONE) as usize, end - self.position);
            let fraction = ((self.position % ONE) >> 8) as i32 as f32 / (ONE >> 8) as f32;
            let fade = if left < tail { left as f32 / tail as f32 } else { 1.0 };
            let (this, next) =
                (frames[index], *frames.get(index + 1).unwrap_or(&frames[if looping { 0 } else { index }]));
            let levels: [f32; CHANNELS] = std::array::from_fn(|channel| {
                let (this, next) = (f32::from(this[channel]), f32::from(next[channel]));
                (this + (next - this) * fraction) * fade
            });
            *sum = [sum[0] + levels[0] * self.gains[0], sum[1] + levels[CHANNELS - 1] * self.gains[1]];
            self.position += step;
        }
        !(self.stopping && self.gains == [0.0; 2])
    }
}
