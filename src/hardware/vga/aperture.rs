//! A short way into video memory, for as long as the graphics controller would pass bytes through as they
//! are and the beam could not tell when they came.

use std::ops::Range;

use super::card::Card;
use super::graphics::spread;

pub struct Aperture {
    /// How many bytes can be written, and how many read.
    writable: u64,
    readable: u64,
    /// The addresses that the beam is fetching.
    fetched: Range<u32>,
    /// The address bits that choose a plane, and the planes that each value of them reaches.
    chooses: u16,
    reached: [u32; 4],
}

/// An aperture as its commonest cases, for code that is made for one of them.
#[cfg(feature = "compiler")]
pub struct Plainly {
    pub is_readable: bool,
    /// Whether it can be written as in mode 13h, and whether to the same planes at any address.
    pub is_chained: bool,
    pub is_planar: bool,
    /// The bits of a cell that the last kind of write reaches.
    pub planes: u32,
    pub fetched: Range<u32>,
}

impl Aperture {
    pub const START: u64 = 0xA_0000;
    pub const BYTES: u64 = 0x1_0000;
    pub const SHUT: Aperture =
        Aperture { writable: 0, readable: 0, fetched: 0..0, chooses: 0, reached: [0; 4] };

    pub fn open(card: &Card, fetched: Range<u32>) -> Option<Aperture> {
        let is_chained = card.sequencer.chain_4();
        let is_plain = card.graphics.is_transparent() && (is_chained || !card.sequencer.odd_even());
        (is_plain && card.decode(Aperture::START as u32).is_some()).then(|| Aperture {
            writable: Aperture::BYTES,
            readable: if is_chained && !card.graphics.compares_colors() { Aperture::BYTES } else { 0 },
            fetched,
            chooses: if is_chained { 3 } else { 0 },
            reached: [1, 2, 4, 8]
                .map(|plane| spread(card.sequencer.map_mask() & if is_chained { plane } else { 15 })),
        })
    }

    #[cfg(feature = "compiler")]
    #[inline]
    pub fn plainly(&self) -> Plainly {
        Plainly {
            is_readable: self.readable > 0,
            is_chained: self.chooses != 0 && !self.reached.contains(&0),
            is_planar: self.chooses == 0 && self.writable > 0,
            planes: self.reached[0],
            fetched: self.fetched.clone(),
        }
    }

    #[inline(always)]
    pub fn load(&self, card: &mut Card, address: u64, length: u64) -> Option<u64> {
        let first = address.checked_sub(Aperture::START).filter(|first| first + length <= self.readable)?;
        let byte = |place: u64| {
            let offset = (first + place) as u16;
            card.graphics.latches = card.planes[usize::from(offset & !3)];
            u64::from((card.graphics.latches >> (8 * (offset & 3))) as u8) << (8 * place)
        };
        Some((0..length).map(byte).sum())
    }

    #[inline(always)]
    pub fn store(&self, card: &mut Card, address: u64, length: u64, value: u64) -> Option<()> {
        let first = address.checked_sub(Aperture::START).filter(|first| first + length <= self.writable)?;
        (address >= self.fetched.end.into() || address + length <= self.fetched.start.into()).then(|| {
            for place in 0..length {
                let (offset, byte) = ((first + place) as u16, (value >> (8 * place)) as u8);
                let (cell, reached) = (
                    &mut card.planes[usize::from(offset & !self.chooses)],
                    self.reached[usize::from(offset & 3)],
                );
                *cell = *cell & !reached | u32::from_le_bytes([byte; 4]) & reached;
            }
        })
    }
}
