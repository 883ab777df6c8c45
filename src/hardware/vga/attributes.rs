//! The attribute controller: from a pixel's value to a DAC index, and panning by single dots.
//!
//! Blinking in graphics modes is not modelled.

use crate::hardware::bit;

pub const MODE_CONTROL: u8 = 0x10;
pub const OVERSCAN_COLOR: u8 = 0x11;
const COLOR_PLANE_ENABLE: u8 = 0x12;
const PEL_PANNING: u8 = 0x13;
pub const COLOR_SELECT: u8 = 0x14;

/// In the index: the beam, not the CPU, has the palette registers. While it is clear there is no picture.
pub const PALETTE_TO_BEAM: u8 = 0x20;
/// In the mode control register.
pub const BLINK: u8 = 0x08;
/// In the mode control register: bits 5-4 of the DAC index come from the colour select register.
pub const SIXTEEN_PAGES: u8 = 0x80;

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    index: u8,
    /// The flip-flop that makes one port serve for both index and data.
    expecting_data: bool,
    pub(super) registers: [u8; 32],
}

impl Attributes {
    pub fn index(&self) -> u8 {
        self.index
    }

    pub fn read(&self) -> u8 {
        self.get(self.index & 31)
    }

    pub fn write(&mut self, value: u8) {
        let register = self.index & 31;
        if !self.expecting_data {
            self.index = value & 0x3F;
        } else if register >= MODE_CONTROL {
            self.registers[usize::from(register)] = value;
        } else if !self.shows_picture() {
            self.registers[usize::from(register)] = value & 0x3F;
        }
        self.expecting_data = !self.expecting_data;
    }

    pub fn expects_data(&self) -> bool {
        self.expecting_data
    }

    pub fn reset_flip_flop(&mut self) {
        self.expecting_data = false;
    }

    fn get(&self, register: u8) -> u8 {
        self.registers[usize::from(register)]
    }

    pub fn shows_picture(&self) -> bool {
        self.index & PALETTE_TO_BEAM != 0
    }

    pub fn overscan(&self) -> u8 {
        self.get(OVERSCAN_COLOR)
    }

    pub fn is_graphics(&self) -> bool {
        bit(self.get(MODE_CONTROL), 0)
    }

    /// Box-drawing characters repeat their eighth dot as the ninth.
    pub fn line_graphics(&self) -> bool {
        bit(self.get(MODE_CONTROL), 2)
    }

    pub fn blinks(&self) -> bool {
        self.get(MODE_CONTROL) & BLINK != 0
    }

    /// How many dots the picture is moved to the left.
    pub fn panning(&self, nine_dots: bool, below_split: bool) -> u32 {
        let mode = self.get(MODE_CONTROL);
        match u32::from(self.get(PEL_PANNING) & 15) {
            _ if below_split && bit(mode, 5) => 0,
            8.. if nine_dots => 0,
            dots if nine_dots => dots + 1,
            dots if bit(mode, 6) => dots & 6,
            dots => dots & 7,
        }
    }

    /// The DAC index of each of the sixteen colours.
    pub fn colors(&self) -> [u8; 16] {
        let select = self.get(COLOR_SELECT);
        let from_select = if self.get(MODE_CONTROL) & SIXTEEN_PAGES != 0 { 0xF0 } else { 0xC0 };
        self.palette().map(|color| color & !from_select | select << 4 & from_select)
    }

    /// In 256 colours each half of a pixel goes through the palette on its own.
    pub fn nibbles(&self) -> [u8; 16] {
        self.palette().map(|color| color & 15)
    }

    fn palette(&self) -> [u8; 16] {
        std::array::from_fn(|color| self.get(color as u8 & self.get(COLOR_PLANE_ENABLE)))
    }
}
