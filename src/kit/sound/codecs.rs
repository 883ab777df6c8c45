//! WAV and MP3, through Symphonia.

use std::io::{Cursor, ErrorKind};

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

use super::{Sound, SoundError};
use crate::kit::bytes::Bytes;

fn explain(error: Error) -> SoundError {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => SoundError::CutOff,
        Error::Unsupported(what) if what.contains("no suitable format") => SoundError::UnknownFormat,
        Error::Unsupported(what) => SoundError::Unsupported(format!("its encoding ({what})")),
        other => SoundError::Damaged(other.to_string()),
    }
}

fn wav_channels(file: &[u8]) -> Option<u16> {
    let mut chunks = Bytes(file.get(8..)?.strip_prefix(b"WAVE")?);
    while chunks.take(4).ok()? != b"fmt " {
        let length = chunks.u32().ok()? as usize;
        chunks.take(length.checked_next_multiple_of(2)?).ok()?;
    }
    // The chunk's length and the encoding come first.
    Bytes::at(chunks.0, 6).u16().ok()
}

pub fn decode(file: Vec<u8>) -> Result<Sound, SoundError> {
    // Symphonia multiplies by a WAV's channel count before it checks it.
    if let Some(channels @ 256..) = wav_channels(&file) {
        return Sound::new(1, channels.into(), Vec::new());
    }
    let file_bits = 8 * file.len() as u64;
    // In a source that can seek, it would guess the length of an MP3 that states none.
    let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(Cursor::new(file))), Default::default());
    let probe = symphonia::default::get_probe();
    let mut reader =
        probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(explain)?;
    let track = reader.default_track(TrackType::Audio).ok_or(SoundError::Empty)?;
    let parameters = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(SoundError::Empty)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(explain)?;
    let channels = parameters.channels.as_ref().map_or(1, |channels| channels.count() as u64);
    // A compressed file can hold more than this, and is then refused as it is decoded.
    let room = file_bits / u64::from(parameters.bits_per_coded_sample.unwrap_or(8).max(1));
    if track
        .num_frames
        .is_some_and(|frames| frames.saturating_mul(channels).min(room) > Sound::MAX_SAMPLES as u64)
    {
        return Err(SoundError::TooLong);
    }
    // A program that writes to a pipe cannot know the length, and states about 2 GB instead.
    let promised = track.num_frames.filter(|&frames| frames < 250_000_000);

    let (mut samples, mut packet_samples, mut shape) = (Vec::new(), Vec::<i16>::new(), None);
    loop {
        let packet = match reader.next_packet().map_err(explain) {
            Ok(Some(packet)) => packet,
            Ok(None) | Err(SoundError::CutOff) => break,
            Err(other) => return Err(other),
        };
        let audio = decoder.decode(&packet).map_err(explain)?;
        let this = (audio.spec().rate(), audio.spec().channels().count());
        if *shape.get_or_insert(this) != this {
            return Err(SoundError::changes_format());
        }
        audio.copy_to_vec_interleaved(&mut packet_samples);
        samples.extend_from_slice(&packet_samples);
        if samples.len() > Sound::MAX_SAMPLES {
            return Err(SoundError::TooLong);
        }
    }
    let (rate, channels) = shape.unwrap_or((1, 1));
    if promised.is_some_and(|frames| ((samples.len() / channels) as u64) < frames) {
        return Err(SoundError::CutOff);
    }
    Sound::new(rate, channels, samples)
}
