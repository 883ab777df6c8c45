//! The graphics controller: the latches, and the logic between the CPU's byte and the four planes.
//!
//! A `u32` here is one byte from each plane, plane 0 lowest.

use std::ops::Range;

use crate::hardware::bit;

const SET_RESET: usize = 0;
const ENABLE_SET_RESET: usize = 1;
const COLOR_COMPARE: usize = 2;
pub const DATA_ROTATE: usize = 3;
pub const READ_MAP_SELECT: usize = 4;
pub const MODE: usize = 5;
pub const MISCELLANEOUS: usize = 6;
const COLOR_DONT_CARE: usize = 7;
pub const BIT_MASK: usize = 8;

/// How the four bytes of a fetch become eight dots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    /// One bit from each plane.
    Planar,
    /// The CGA's two bits a pixel.
    Interleaved,
    /// One plane's byte a pixel, two dots wide.
    Packed256,
}

/// FFh in each plane whose bit is set.
#[inline]
pub fn spread(planes: u8) -> u32 {
    ((u32::from(planes & 15) * 0x0020_4081) & 0x0101_0101) * 0xFF
}

/// The same byte in every plane.
#[inline]
fn broadcast(byte: u8) -> u32 {
    u32::from(byte) * 0x0101_0101
}

#[derive(Clone, Debug, Default)]
pub struct Graphics {
    pub index: u8,
    pub(super) registers: [u8; 16],
    pub latches: u32,
}

impl Graphics {
    pub fn selected(&self) -> usize {
        usize::from(self.index & 15)
    }

    pub fn read(&self) -> u8 {
        self.registers[self.selected()]
    }

    pub fn write(&mut self, value: u8) {
        self.registers[self.selected()] = value;
    }

    /// The addresses at which the card answers.
    pub fn window(&self) -> Range<u32> {
        match self.registers[MISCELLANEOUS] >> 2 & 3 {
            0 => 0xA0000..0xC0000,
            1 => 0xA0000..0xB0000,
            2 => 0xB0000..0xB8000,
            _ => 0xB8000..0xC0000,
        }
    }

    pub fn shift(&self) -> Shift {
        match self.registers[MODE] >> 5 & 3 {
            0 => Shift::Planar,
            1 => Shift::Interleaved,
            _ => Shift::Packed256,
        }
    }

    pub fn odd_even(&self) -> bool {
        bit(self.registers[MODE], 4)
    }

    pub fn read_plane(&self) -> u32 {
        (self.registers[READ_MAP_SELECT] & 3).into()
    }

    /// Read mode 1.
    pub fn compares_colors(&self) -> bool {
        bit(self.registers[MODE], 3)
    }

    /// What the CPU reads of four planes' bytes.
    pub fn select(&self, planes: u32, plane: u32) -> u8 {
        if !self.compares_colors() {
            return (planes >> (8 * plane)) as u8;
        }
        let differing =
            (planes ^ spread(self.registers[COLOR_COMPARE])) & spread(self.registers[COLOR_DONT_CARE]);
        !differing.to_le_bytes().into_iter().fold(0, |any, plane| any | plane)
    }

    /// Whether the CPU's bytes reach the planes as they are.
    pub fn is_transparent(&self) -> bool {
        let registers = &self.registers;
        (registers[MODE] & 3 | registers[ENABLE_SET_RESET] & 15 | registers[DATA_ROTATE] & 31) == 0
            && registers[BIT_MASK] == 0xFF
    }

    /// What a write of `value` offers to each plane.
    #[inline]
    pub fn combine(&self, value: u8) -> u32 {
        let registers = &self.registers;
        let rotated = broadcast(value.rotate_right(u32::from(registers[DATA_ROTATE] & 7)));
        let (set_reset, bit_mask) = (spread(registers[SET_RESET]), broadcast(registers[BIT_MASK]));
        let (data, mask) = match registers[MODE] & 3 {
            0 => {
                let forced = spread(registers[ENABLE_SET_RESET]);
                (rotated & !forced | set_reset & forced, bit_mask)
            }
            1 => return self.latches,
            2 => (spread(value), bit_mask),
            _ => (set_reset, rotated & bit_mask),
        };
        let result = match registers[DATA_ROTATE] >> 3 & 3 {
            0 => data,
            1 => data & self.latches,
            2 => data | self.latches,
            _ => data ^ self.latches,
        };
        result & mask | self.latches & !mask
    }
}
