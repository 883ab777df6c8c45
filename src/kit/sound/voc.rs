//! Creative Voice files. A part that is marked to repeat for ever is read once.

use super::{Sound, SoundError};
use crate::adpcm::{Decoder, Packing, widen};
use crate::kit::bytes::Bytes;

pub const SIGNATURE: &[u8] = b"Creative Voice File\x1a";

const END: u8 = 0;
const SOUND: u8 = 1;
const MORE_SOUND: u8 = 2;
const SILENCE: u8 = 3;
const REPEAT: u8 = 6;
const END_OF_REPEAT: u8 = 7;
const FOR_EVER: u16 = 0xFFFF;
/// Says how the next sound block is really to be played.
const EXTENDED: u8 = 8;
const NEW_SOUND: u8 = 9;
/// The end block may be missing, and file transfers of the period filled the last sector with this.
const PADDING: u8 = 0x1A;

#[derive(Clone, Copy)]
struct Format {
    rate: u32,
    channels: usize,
    codec: u16,
}

#[derive(Default)]
struct Reader {
    format: Option<Format>,
    extended: Option<Format>,
    adpcm: Option<Decoder>,
    /// Silence that came before any sound said what the rate is.
    leading_micros: u64,
    /// Where a part that repeats began, and how many more times it is played.
    repeat: Option<(usize, u16)>,
    /// All the samples so far, stored or not.
    length: usize,
    samples: Option<Vec<i16>>,
}

pub fn decode(file: &[u8]) -> Result<Sound, SoundError> {
    // A few bytes can ask for hours of silence or repeats, so the samples are counted before any is stored.
    let samples = Some(Vec::with_capacity(read(file, None)?.length));
    let Reader { format: Some(format), samples: Some(samples), .. } = read(file, samples)? else {
        return Err(SoundError::Empty);
    };
    Sound::new(format.rate, format.channels, samples)
}

fn read(file: &[u8], samples: Option<Vec<i16>>) -> Result<Reader, SoundError> {
    let first_block = Bytes::at(file, SIGNATURE.len()).u16()?;
    let (mut rest, mut reader) = (Bytes(file), Reader { samples, ..Reader::default() });
    rest.take(first_block.into())?;
    while rest.0.first().is_some_and(|kind| ![END, PADDING].contains(kind)) {
        let [kind, a, b, c] = rest.array()?;
        let stated = u32::from_le_bytes([a, b, c, 0]) as usize;
        // SoX states the length of its one block eight bytes short.
        let is_from_sox =
            kind == NEW_SOUND && rest.0.len() == stated + 9 && !is_whole_block(&rest.0[stated..][..8]);
        reader.block(kind, rest.take(if is_from_sox { stated + 8 } else { stated })?)?;
    }
    Ok(reader)
}

fn is_whole_block(bytes: &[u8]) -> bool {
    matches!(bytes, [1..=9, 4, 0, 0, _, _, _, _])
}

impl Reader {
    fn block(&mut self, kind: u8, block: &[u8]) -> Result<(), SoundError> {
        let micros = |time_constant: u8| 256 - u32::from(time_constant);
        match (kind, block) {
            (SOUND, &[constant, codec, ref data @ ..]) => {
                let plain = Format { rate: 1_000_000 / micros(constant), channels: 1, codec: codec.into() };
                let format = self.extended.take().unwrap_or(plain);
                self.begin(format, data)
            }
            (NEW_SOUND, &[r0, r1, r2, r3, _bits, channels, c0, c1, _, _, _, _, ref data @ ..]) => {
                let (rate, codec) = (u32::from_le_bytes([r0, r1, r2, r3]), u16::from_le_bytes([c0, c1]));
                self.begin(Format { rate, channels: channels.into(), codec }, data)
            }
            (MORE_SOUND, data) => self.append(data),
            (SILENCE, &[low, high, constant]) => {
                self.silence((u64::from(u16::from_le_bytes([low, high])) + 1) * u64::from(micros(constant)))
            }
            (EXTENDED, &[low, high, codec, stereo]) => {
                let (channels, divisor) =
                    (1 + u32::from(stereo), 65_536 - u32::from(u16::from_le_bytes([low, high])));
                self.extended = Some(Format {
                    rate: 256_000_000 / (channels * divisor),
                    channels: channels as usize,
                    codec: codec.into(),
                });
                Ok(())
            }
            (REPEAT, &[low, high]) => {
                let more = Some(u16::from_le_bytes([low, high])).filter(|&more| more != FOR_EVER);
                self.repeat = more.map(|more| (self.length, more));
                Ok(())
            }
            (END_OF_REPEAT, _) => {
                let Some((start, more)) = self.repeat.take().filter(|&(start, _)| start < self.length) else {
                    return Ok(());
                };
                let part = start..self.length;
                self.add(part.len().saturating_mul(more.into()), |samples| {
                    (0..more).for_each(|_| samples.extend_from_within(part.clone()))
                })
            }
            (SOUND | NEW_SOUND | SILENCE | EXTENDED, _) => {
                Err(SoundError::Damaged(format!("a block of type {kind} has the wrong size")))
            }
            // Markers, text, and whatever else a reader is allowed not to know.
            _ => Ok(()),
        }
    }

    fn begin(&mut self, format: Format, data: &[u8]) -> Result<(), SoundError> {
        if self
            .format
            .replace(format)
            .is_some_and(|old| (old.rate, old.channels) != (format.rate, format.channels))
        {
            return Err(SoundError::changes_format());
        }
        self.adpcm = None;
        let leading = std::mem::take(&mut self.leading_micros);
        self.silence(leading)?;
        self.append(data)
    }

    fn silence(&mut self, micros: u64) -> Result<(), SoundError> {
        let Some(format) = self.format else {
            self.leading_micros += micros;
            return Ok(());
        };
        let frames = (micros.saturating_mul(format.rate.into()) / 1_000_000) as usize;
        let count = frames.saturating_mul(format.channels);
        self.add(count, |samples| samples.resize(samples.len() + count, 0))
    }

    fn append(&mut self, data: &[u8]) -> Result<(), SoundError> {
        let format =
            self.format.ok_or_else(|| SoundError::Damaged("it continues a sound that never began".into()))?;
        let new: Vec<i16> = match (format.codec, format.channels) {
            (0, _) => data.iter().map(|&sample| widen(sample)).collect(),
            (4, _) => data.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect(),
            (codec @ 1..=3, 1) => {
                self.unpack([Packing::Bits4, Packing::Bits3, Packing::Bits2][usize::from(codec - 1)], data)
            }
            (codec, channels) => {
                return Err(SoundError::Unsupported(format!(
                    "VOC encoding {codec} with {channels} channels"
                )));
            }
        };
        self.add(new.len(), |samples| samples.extend(new))
    }

    fn add(&mut self, count: usize, store: impl FnOnce(&mut Vec<i16>)) -> Result<(), SoundError> {
        self.length = self.length.saturating_add(count);
        if self.length > Sound::MAX_SAMPLES {
            return Err(SoundError::TooLong);
        }
        if let Some(samples) = &mut self.samples {
            store(samples);
        }
        Ok(())
    }

    fn unpack(&mut self, packing: Packing, data: &[u8]) -> Vec<i16> {
        let mut samples = Vec::new();
        for &byte in data {
            match &mut self.adpcm {
                Some(decoder) => samples
                    .extend((0..packing.samples()).map(|place| widen(decoder.decode(packing, byte, place)))),
                None => {
                    self.adpcm = Some(Decoder::new(byte));
                    samples.push(widen(byte));
                }
            }
        }
        samples
    }
}
