//! One Intel 8237A DMA controller, with the page registers that the PC put beside it.
//!
//! A device pulls one unit at a time, so single, demand and block modes act alike. Memory-to-memory
//! transfers, software requests and the time that DMA takes from the CPU are not modelled.

use std::ops::Range;

use super::bit;

// Registers 0 to 7 are each channel's address and count.
const STATUS_AND_COMMAND: u8 = 0x8;
const SINGLE_MASK: u8 = 0xA;
const MODE: u8 = 0xB;
const CLEAR_FLIP_FLOP: u8 = 0xC;
const MASTER_CLEAR: u8 = 0xD;
const CLEAR_MASKS: u8 = 0xE;
const ALL_MASKS: u8 = 0xF;

#[derive(Clone, Copy, Debug, Default)]
struct Channel {
    /// Address and count, as they were programmed and as they are now.
    base: [u16; 2],
    current: [u16; 2],
    mode: u8,
    page: u8,
}

#[derive(Clone, Debug)]
pub struct Dma {
    /// 1 for the AT's second controller, whose address lines are shifted up to count words.
    word_shift: u32,
    channels: [Channel; 4],
    masks: u8,
    terminal_counts: u8,
    disabled: bool,
    /// One flip-flop serves all the channels.
    high_byte_next: bool,
}

impl Dma {
    pub fn new(moves_words: bool) -> Dma {
        Dma {
            word_shift: moves_words.into(),
            channels: Default::default(),
            masks: 0x0F,
            terminal_counts: 0,
            disabled: false,
            high_byte_next: false,
        }
    }

    pub fn page(&mut self, channel: usize) -> &mut u8 {
        &mut self.channels[channel].page
    }

    fn next_byte(&mut self) -> usize {
        self.high_byte_next = !self.high_byte_next;
        usize::from(!self.high_byte_next)
    }

    pub fn read(&mut self, register: u8) -> u8 {
        match register {
            ..8 => self.channels[usize::from(register / 2)].current[usize::from(register % 2)].to_le_bytes()
                [self.next_byte()],
            STATUS_AND_COMMAND => std::mem::take(&mut self.terminal_counts),
            ALL_MASKS => 0xF0 | self.masks,
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        let named = value & 3;
        match register {
            ..8 => {
                let (byte, which) = (self.next_byte(), usize::from(register % 2));
                let channel = &mut self.channels[usize::from(register / 2)];
                for word in [&mut channel.base[which], &mut channel.current[which]] {
                    let mut bytes = word.to_le_bytes();
                    bytes[byte] = value;
                    *word = u16::from_le_bytes(bytes);
                }
            }
            STATUS_AND_COMMAND => self.disabled = bit(value, 2),
            SINGLE_MASK => self.masks = self.masks & !(1 << named) | u8::from(bit(value, 2)) << named,
            MODE => self.channels[usize::from(named)].mode = value,
            CLEAR_FLIP_FLOP => self.high_byte_next = false,
            MASTER_CLEAR => *self = Dma { channels: self.channels, ..Dma::new(self.word_shift == 1) },
            CLEAR_MASKS => self.masks = 0,
            ALL_MASKS => self.masks = value & 0x0F,
            _ => {}
        }
    }

    /// The memory that a channel can reach. Nothing carries into the page, so the address wraps inside it.
    fn page_of(&self, channel: usize) -> Range<u32> {
        let size = 0x1_0000 << self.word_shift;
        let start = u32::from(self.channels[channel].page) << 16 & !(size - 1);
        start..start + size
    }

    /// The memory that a channel will read unless it is programmed again.
    pub fn buffer_of(&self, number: usize) -> Range<u32> {
        let (page, Channel { base, current, mode, .. }) = (self.page_of(number), self.channels[number]);
        let end = |[address, count]: [u16; 2]| u32::from(address) + u32::from(count) + 1;
        // After terminal count the count is FFFFh, but nothing moves until the channel is unmasked.
        let ahead = if bit(self.masks, number as u8) { base } else { current };
        match (base[0].min(ahead[0]).into(), end(base).max(end(ahead))) {
            (start, end @ ..=0x1_0000) if !bit(mode, 5) => {
                let [start, end] = [start, end].map(|offset: u32| page.start + (offset << self.word_shift));
                start..end
            }
            _ => page,
        }
    }

    /// How many transfers a channel that counts upwards makes before the one from `address`.
    pub fn transfers_before(&self, number: usize, address: u32) -> Option<u32> {
        let Channel { base, current, mode, .. } = self.channels[number];
        let offset = (address.checked_sub(self.page_of(number).start)? >> self.word_shift) as u16;
        let place = |[first, count]: [u16; 2]| {
            Some(offset.wrapping_sub(first)).filter(|&place| place <= count).map(u32::from)
        };
        let next_time_round = || Some(u32::from(current[1]) + 1 + place(base).filter(|_| bit(mode, 4))?);
        place(current).or_else(next_time_round).filter(|_| !bit(mode, 5))
    }

    /// Serves one request. Returns the address of the byte or word, unless the channel is masked.
    #[inline]
    pub fn transfer(&mut self, number: usize) -> Option<u32> {
        if self.disabled || bit(self.masks, number as u8) {
            return None;
        }
        let page = self.page_of(number).start;
        let channel = &mut self.channels[number];
        let [address, count] = channel.current;
        let step = if bit(channel.mode, 5) { -1 } else { 1 };
        channel.current = [address.wrapping_add_signed(step), count.wrapping_sub(1)];
        // A count of N moves N + 1 units: terminal count comes as it passes below zero.
        if count == 0 {
            self.terminal_counts |= 1 << number;
            match bit(channel.mode, 4) {
                true => channel.current = channel.base,
                false => self.masks |= 1 << number,
            }
        }
        Some(page + (u32::from(address) << self.word_shift))
    }
}
