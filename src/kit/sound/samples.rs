//! A sound in memory.

use std::rc::Rc;

use super::voc;
use crate::kit::bytes::Short;
use crate::steps::Steps;

/// A recorded or made-up sound. Clones share the samples.
#[derive(Clone)]
pub struct Sound {
    rate: u32,
    channels: usize,
    samples: Rc<Vec<i16>>,
}

/// Why a file is not a [`Sound`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SoundError {
    /// It is none of the formats.
    #[error("it is not a WAV, VOC or MP3 file")]
    UnknownFormat,
    /// It ends before it says it does.
    #[error("it is cut off")]
    CutOff,
    /// It is sound, but of a kind that is not read.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// Something in it makes no sense.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It holds no samples.
    #[error("it has no sound in it")]
    Empty,
    /// It holds more than [`Sound::MAX_SAMPLES`].
    #[error("it is longer than the limit of 400 million samples")]
    TooLong,
}

impl SoundError {
    pub(super) fn changes_format() -> SoundError {
        SoundError::Unsupported("a change of rate or channels part way".into())
    }
}

impl From<Short> for SoundError {
    fn from(_: Short) -> SoundError {
        SoundError::CutOff
    }
}

impl Sound {
    /// More than an hour of stereo at 48 kHz.
    pub const MAX_SAMPLES: usize = 400_000_000;

    /// From samples of one channel, or of two by turns, at 1 to 768,000 frames a second.
    pub fn new(rate: u32, channels: usize, samples: Vec<i16>) -> Result<Sound, SoundError> {
        match (rate, channels) {
            (0 | 768_001.., _) => Err(SoundError::Unsupported(format!("a rate of {rate} Hz"))),
            (_, 0 | 3..) => Err(SoundError::Unsupported(format!("sound with {channels} channels"))),
            _ if samples.len() < channels => Err(SoundError::Empty),
            _ => Ok(Sound { rate, channels, samples: samples.into() }),
        }
    }

    /// A mono sound from its level, -1 to 1, at each time in seconds.
    pub fn from_fn(rate: u32, seconds: f32, mut level: impl FnMut(f32) -> f32) -> Sound {
        let frames = ((seconds * rate as f32).round() as usize).max(1);
        let samples = (0..frames).map(|frame| (32_767.0 * level(frame as f32 / rate as f32)).round() as i16);
        Sound { rate: rate.max(1), channels: 1, samples: Rc::new(samples.collect()) }
    }

    /// Reads a VOC file or, with the `sounds` feature, a WAV or MP3 one. The contents tell which.
    pub fn decode(file: Vec<u8>) -> Result<Sound, SoundError> {
        if file.starts_with(voc::SIGNATURE) {
            return voc::decode(&file);
        }
        #[cfg(feature = "sounds")]
        return super::codecs::decode(file);
        #[cfg(not(feature = "sounds"))]
        Err(SoundError::Unsupported("without the `sounds` feature, anything but VOC".into()))
    }

    /// The same sound at another rate, with nothing folded back or mirrored. The [`Mixer`](super::Mixer)
    /// changes rates too, but as crudely as the period did.
    pub fn resampled(&self, rate: u32) -> Sound {
        if rate == self.rate || rate == 0 {
            return self.clone();
        }
        let (mut steps, stretch) = (Steps::default(), f64::from(rate) / f64::from(self.rate));
        let kernel = steps.kernel(stretch.recip());
        let (mut samples, mut held, mut sums) = (Vec::new(), [0.0; 2], [0.0; 2]);
        let mut take = |steps: &mut Steps, until| {
            for slopes in steps.take_until(until) {
                sums = [0, 1].map(|side| sums[side] + f64::from(slopes[side]));
                samples.extend(sums[..self.channels].iter().map(|&sum| (sum + 0.5f64.copysign(sum)) as i16));
            }
        };
        for (place, frame) in self.samples.chunks_exact(self.channels).enumerate() {
            let levels = [frame[0], frame[self.channels - 1]].map(f32::from);
            steps.add(&kernel, place as f64 * stretch, [0, 1].map(|side| levels[side] - held[side]));
            held = levels;
            if place % 1024 == 0 {
                take(&mut steps, place as f64 * stretch);
            }
        }
        take(&mut steps, (self.frames() as f64 * stretch).ceil() + (kernel.taps() / 2) as f64);
        samples.drain(..kernel.taps() / 2 * self.channels);
        Sound { rate, channels: self.channels, samples: samples.into() }
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// 1 or 2.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// How many frames it has.
    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// The samples, left and right by turns. An 8-bit file's are in the high byte.
    pub fn samples(&self) -> &[i16] {
        &self.samples
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Sound({} frames of {} at {} Hz)", self.frames(), self.channels, self.rate)
    }
}
