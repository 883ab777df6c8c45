//! Creative's ADPCM, as the Sound Blaster's DSP and VOC files have it.

/// How samples are packed into a byte, first sample highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Two samples of four bits.
    Bits4,
    /// Two samples of three bits and one of two: "2.6 bits".
    Bits3,
    /// Four samples of two bits.
    Bits2,
}

impl Packing {
    /// The samples in a byte.
    pub fn samples(self) -> u8 {
        match self {
            Packing::Bits4 => 2,
            Packing::Bits3 => 3,
            Packing::Bits2 => 4,
        }
    }
}

/// Each code is a sign and a number of steps. Large codes double the step, and zero halves it.
#[derive(Clone, Copy, Debug)]
pub struct Decoder {
    level: u8,
    step: u8,
}

impl Decoder {
    /// Starts from a reference byte, which is a plain unsigned sample.
    pub fn new(reference: u8) -> Decoder {
        Decoder { level: reference, step: 1 }
    }

    /// Decodes one of a byte's samples. They must be taken in order.
    pub fn decode(&mut self, packing: Packing, byte: u8, place: u8) -> u8 {
        let (bits, large, largest_step) = match packing {
            Packing::Bits4 => (4, 5, 8),
            Packing::Bits3 => (3, 3, 16),
            Packing::Bits2 => (2, 1, 32),
        };
        let code = byte << (bits * place);
        let (falls, steps) = (code & 0x80 != 0, (code & 0x7F) >> (8 - bits));
        let change = steps.saturating_mul(self.step).saturating_add(self.step / 2);
        self.level =
            if falls { self.level.saturating_sub(change) } else { self.level.saturating_add(change) };
        self.step = match steps {
            0 => self.step / 2,
            _ if steps >= large => self.step * 2,
            _ => self.step,
        }
        .clamp(1, largest_step);
        self.level
    }
}

/// An unsigned 8-bit sample as a signed 16-bit one.
pub fn widen(sample: u8) -> i16 {
    (i16::from(sample) - 128) << 8
}
