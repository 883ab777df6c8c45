//! The memory map: 640K of RAM, the video window, and what lies above it.

use super::Bus;
use crate::hardware::event::EventKind;
use crate::hardware::high_memory::{EXTENDED, ROM};
use crate::hardware::ram;
use crate::time::Time;

const VIDEO: u32 = ram::SIZE as u32;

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
        match self.ram.bytes().get(address as usize..address as usize + bytes.len()) {
            Some(ram) => bytes.copy_from_slice(ram),
            None => self.read_beyond_ram(address, bytes),
        }
    }

    fn read_beyond_ram(&mut self, address: u32, bytes: &mut [u8]) {
        for (offset, byte) in (0..).zip(bytes) {
            *byte = match address.saturating_add(offset) {
                address @ VIDEO..ROM => {
                    self.disturb();
                    self.vga.read_memory(address)
                }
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
            ..VIDEO => self.ram.bytes()[address as usize],
            VIDEO..ROM => self.vga.peek_memory(address),
            _ => self.high.read(address),
        }
    }

    #[inline]
    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        let (ram, beyond) = bytes.split_at(bytes.len().min(VIDEO.saturating_sub(address) as usize));
        if !ram.is_empty() {
            if address < self.played.end && address + ram.len() as u32 > self.played.start {
                self.catch_up_card();
                self.note_queued_sound(address);
            }
            if !self.ram.write(address, ram) {
                self.disturb();
            }
        }
        let address = address.max(VIDEO);
        let (video, high) = beyond.split_at(beyond.len().min(ROM.saturating_sub(address) as usize));
        if !video.is_empty() {
            self.write_video(address, video);
        }
        if !high.is_empty() {
            self.write_high(address.max(ROM), high);
        }
    }

    /// All of `bytes` must fall in the video window.
    #[inline]
    pub fn write_video(&mut self, address: u32, bytes: &[u8]) {
        self.disturb();
        if self.log_traffic {
            let changed = self.vga.write_watched(self.now, address, bytes);
            self.log(EventKind::VideoWrite {
                address,
                length: bytes.len() as u32,
                changed,
                instruction: self.instruction,
            });
        } else {
            self.vga.write_memory(self.now, address, bytes);
        }
    }

    fn write_high(&mut self, address: u32, bytes: &[u8]) {
        self.before_high_memory_changes();
        (address..u32::MAX).zip(bytes).for_each(|(address, &byte)| self.high.write(address, byte));
    }

    fn before_high_memory_changes(&mut self) {
        self.disturb();
        if self.played.end > ROM {
            self.catch_up_card();
        }
    }

    /// Where in extended memory the four pages of the EMS frame are.
    pub fn page_frame(&self) -> [Option<u32>; 4] {
        self.high.frame
    }

    pub fn map_page_frame(&mut self, pages: [Option<u32>; 4]) {
        self.before_high_memory_changes();
        self.high.frame = pages;
    }

    pub fn is_a20_open(&self) -> bool {
        self.fast_a20 || self.keyboard.opens_a20()
    }

    pub fn set_a20(&mut self, open: bool) {
        self.disturb();
        self.fast_a20 = open;
        self.keyboard.close_a20();
    }

    /// What the bus sees of an address from the CPU. While the gate is shut, the 8086's wrap at 1M is back.
    #[inline]
    pub fn through_a20_gate(&self, address: u32) -> u32 {
        if address < EXTENDED || self.is_a20_open() { address } else { address & !EXTENDED }
    }

    /// Fills ROM, before the machine starts.
    pub fn burn(&mut self, address: u32, bytes: &[u8]) {
        self.high.burn(address, bytes);
    }

    #[inline]
    pub fn read_cost<T: Value>(&self, address: u32) -> Time {
        let costs = if Bus::is_video(address) { &self.costs.video_read } else { &self.costs.ram_read };
        costs[T::SIZE_INDEX]
    }

    #[inline]
    pub fn write_cost<T: Value>(&mut self, address: u32) -> Time {
        let costs = if Bus::is_video(address) { self.video_write_costs() } else { &self.costs.ram_write };
        costs[T::SIZE_INDEX]
    }

    #[inline]
    pub fn video_write_costs(&mut self) -> &[Time; 3] {
        if self.beam_is_below_picture() {
            &self.costs.video_write_blank
        } else {
            &self.costs.video_write_shown
        }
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

    /// How many elements a string instruction moves, at `each`, before the scan line ends or a chip has
    /// an event. Cut there, a copy tears and is interrupted as on the real machine.
    pub fn burst(&self, each: Time) -> usize {
        let raster = self.raster();
        let end = raster.time_after(raster.dots_left_in_line()).min(self.next_chip_event());
        ((end - self.now).as_picos().div_ceil(each.as_picos()) as usize).max(1)
    }
}
