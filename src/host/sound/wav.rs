//! The sound of a run as a WAV file.

use std::io::{self, Seek};
use std::path::Path;

use super::synthesizer::Synthesizer;
use crate::capture::Output;
use crate::{Interest, Observer, Signal, Time};

const SPEC: hound::WavSpec = hound::WavSpec {
    channels: 2,
    sample_rate: 48_000,
    bits_per_sample: 16,
    sample_format: hound::SampleFormat::Int,
};
/// A WAV file counts its bytes in 32 bits.
const MOST_FRAMES: usize = 6 * 3600 * SPEC.sample_rate as usize;

/// An [`Observer`] that streams the sound to a file: 16-bit stereo at 48 kHz, for up to six hours.
/// Call [`Wav::finish`] at the end.
pub struct Wav {
    writer: hound::WavWriter<Output>,
    output: Output,
    synthesizer: Synthesizer,
    samples: Vec<[f32; 2]>,
}

fn wav_error(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(error) => error,
        other => io::Error::other(other),
    }
}

impl Wav {
    /// Creates the file.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Wav> {
        Wav::new(Output::create(path)?)
    }

    /// Writes to a file that has been opened already.
    pub fn new(mut output: Output) -> io::Result<Wav> {
        // The header is written again at the end, which a pipe would refuse only then.
        output.rewind()?;
        let writer = hound::WavWriter::new(output.clone(), SPEC).map_err(wav_error)?;
        Ok(Wav { writer, output, synthesizer: Synthesizer::new(SPEC.sample_rate), samples: Vec::new() })
    }

    /// Ends the file.
    pub fn finish(self) -> io::Result<()> {
        self.writer.finalize().map_err(wav_error)?;
        self.output.finish()
    }
}

impl Observer for Wav {
    fn interest(&self) -> Interest {
        self.synthesizer.interest()
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.samples.clear();
        self.synthesizer.render(signals, until, &mut self.samples);
        if self.writer.duration() as usize + self.samples.len() > MOST_FRAMES {
            return Err(io::Error::other("the sound has reached a WAV file's limit of six hours"));
        }
        let seconds_before = self.writer.duration() / SPEC.sample_rate;
        let mut writer = self.writer.get_i16_writer(2 * self.samples.len() as u32);
        // The limiter keeps the sum positive, so the cast rounds to nearest.
        let quantised = |level: f32| ((level * 32_767.0 + 32_768.5) as i32 - 32_768) as i16;
        self.samples.as_flattened().iter().for_each(|&level| writer.write_sample(quantised(level)));
        writer.flush().map_err(wav_error)?;
        // The header keeps up, so that a run that is killed leaves a file that plays.
        if self.writer.duration() / SPEC.sample_rate > seconds_before {
            self.writer.flush().map_err(wav_error)?;
        }
        Ok(())
    }
}
