//! The memory map: 640K of RAM, the video window, and ROM up to 1M.

use super::Bus;
use crate::hardware::event::EventKind;
use crate::time::Time;

pub(super) const SIZE: usize = 0x10_0000;
const VIDEO: u32 = 0xA_0000;
const ROM: u32 = 0xC_0000;

/// The linear address of `segment:offset`.
///
/// ```
/// assert_eq!(mode13::guest::linear(0x0040, 0x006C), 0x46C);
/// ```
pub const fn linear(segment: u16, offset: u16) -> u32 {
    segment as u32 * 16 + offset as u32
}

/// What one access moves: `u8`, `u16` or `u32`, little-endian.
pub trait Value: Copy + sealed::Bits {}

mod sealed {
    pub trait Bits: Into<u32> {
        /// 0, 1 or 2: the logarithm of the size.
        const SIZE_INDEX: usize;
        fn from_bits(bits: u32) -> Self;
    }
}

macro_rules! value {
    ($($type:ty),*) => {$(
        impl Value for $type {}
        impl sealed::Bits for $type {
            const SIZE_INDEX: usize = size_of::<$type>().ilog2() as usize;
            fn from_bits(bits: u32) -> $type {
                bits as $type
            }
        }
    )*};
}
value!(u8, u16, u32);

impl Bus {
    pub fn is_video(address: u32) -> bool {
        (VIDEO..ROM).contains(&address)
    }

    #[inline]
    pub fn read<T: Value>(&mut self, address: u32) -> T {
        let mut bytes = [0; 4];
        self.read_bytes(address, &mut bytes[..size_of::<T>()]);
        T::from_bits(u32::from_le_bytes(bytes))
    }

    #[inline]
    pub fn write<T: Value>(&mut self, address: u32, value: T) {
        self.write_bytes(address, &value.into().to_le_bytes()[..size_of::<T>()]);
    }

    #[inline]
    pub fn read_bytes(&mut self, address: u32, bytes: &mut [u8]) {
        match self.memory[..VIDEO as usize].get(address as usize..address as usize + bytes.len()) {
            Some(ram) => bytes.copy_from_slice(ram),
            None => self.read_beyond_ram(address, bytes),
        }
    }

    fn read_beyond_ram(&mut self, address: u32, bytes: &mut [u8]) {
        self.disturb();
        for (offset, byte) in (0..).zip(bytes) {
            *byte = match address.saturating_add(offset) {
                address @ VIDEO..ROM => self.vga.read_memory(address),
                address => self.peek_byte(address),
            };
        }
    }

    /// What a read would give, with none of its effects.
    pub fn peek<T: Value>(&self, address: u32) -> T {
        T::from_bits(u32::from_le_bytes(
            [0, 1, 2, 3].map(|offset| self.peek_byte(address.saturating_add(offset))),
        ))
    }

    pub fn peek_byte(&self, address: u32) -> u8 {
        match address {
            VIDEO..ROM => self.vga.peek_memory(address),
            _ => self.memory.get(address as usize).copied().unwrap_or(0xFF),
        }
    }

    #[inline]
    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.disturb();
        let (ram, beyond) = bytes.split_at(bytes.len().min(VIDEO.saturating_sub(address) as usize));
        if !ram.is_empty() {
            if address < self.played.end && address + ram.len() as u32 > self.played.start {
                self.catch_up_card();
            }
            self.memory[address as usize..][..ram.len()].copy_from_slice(ram);
        }
        let address = address.max(VIDEO);
        let video = &beyond[..beyond.len().min(ROM.saturating_sub(address) as usize)];
        if !video.is_empty() {
            self.log_if_traced(EventKind::VideoWrite { address, length: video.len() as u32 });
            self.vga.write_memory(self.now, address, video);
        }
    }

    /// Fills ROM, before the machine starts.
    pub fn burn(&mut self, address: u32, bytes: &[u8]) {
        self.memory[address as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    pub fn read_cost<T: Value>(&self, address: u32) -> Time {
        let costs = if Bus::is_video(address) { &self.costs.video_read } else { &self.costs.ram_read };
        costs[T::SIZE_INDEX]
    }

    #[inline]
    pub fn write_cost<T: Value>(&mut self, address: u32) -> Time {
        let costs = match Bus::is_video(address).then(|| self.beam_is_below_picture()) {
            None => &self.costs.ram_write,
            Some(true) => &self.costs.video_write_blank,
            Some(false) => &self.costs.video_write_shown,
        };
        costs[T::SIZE_INDEX]
    }

    /// What each doubleword of a string instruction that writes here costs.
    pub fn copy_cost(&mut self, address: u32) -> Time {
        self.write_cost::<u32>(address).max(self.costs.copy)
    }

    #[inline]
    fn beam_is_below_picture(&mut self) -> bool {
        if self.now >= self.below_picture.1 {
            let raster = self.raster();
            self.below_picture = (raster.below_picture(), raster.below_picture_steady_until());
        }
        self.below_picture.0
    }

    /// How many bytes a string instruction moves, at `each` a doubleword, before the scan line ends or
    /// a chip has an event. Cut there, a copy tears and is interrupted as on the real machine.
    pub fn burst(&self, each: Time) -> usize {
        let raster = self.raster();
        let end = raster.time_after(raster.dots_left_in_line()).min(self.next_chip_event());
        4 * ((end - self.now).as_picos().div_ceil(each.as_picos()) as usize).max(1)
    }
}
