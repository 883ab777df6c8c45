//! The sequencer: the character clock, and which planes a write reaches.

use crate::hardware::bit;

pub const CLOCKING_MODE: usize = 1;
pub const MAP_MASK: usize = 2;
pub const CHARACTER_MAP_SELECT: usize = 3;
pub const MEMORY_MODE: usize = 4;

/// In the clocking mode register.
pub const SCREEN_OFF: u8 = 0x20;

#[derive(Clone, Debug, Default)]
pub struct Sequencer {
    pub index: u8,
    pub(super) registers: [u8; 8],
}

impl Sequencer {
    pub fn selected(&self) -> usize {
        usize::from(self.index & 7)
    }

    pub fn read(&self) -> u8 {
        self.registers[self.selected()]
    }

    pub fn write(&mut self, value: u8) {
        self.registers[self.selected()] = value;
    }

    pub fn character_width(&self) -> u32 {
        if bit(self.registers[CLOCKING_MODE], 0) { 8 } else { 9 }
    }

    /// 1 in the 320-dot and 40-column modes, which run the dot clock at half speed.
    pub fn dot_shift(&self) -> u32 {
        bit(self.registers[CLOCKING_MODE], 3).into()
    }

    pub fn screen_off(&self) -> bool {
        self.registers[CLOCKING_MODE] & SCREEN_OFF != 0
    }

    pub fn map_mask(&self) -> u8 {
        self.registers[MAP_MASK] & 15
    }

    /// Where in plane 2 the fonts are: for characters with attribute bit 3 clear, and set.
    pub fn fonts(&self) -> [u16; 2] {
        let select = self.registers[CHARACTER_MAP_SELECT];
        [select & 3 | select >> 2 & 4, select >> 2 & 3 | select >> 3 & 4].map(font_offset)
    }

    pub fn odd_even(&self) -> bool {
        !bit(self.registers[MEMORY_MODE], 2)
    }

    pub fn chain_4(&self) -> bool {
        bit(self.registers[MEMORY_MODE], 3)
    }
}

/// The EGA's four fonts are 16K apart, and the VGA put four more between them.
pub fn font_offset(number: u8) -> u16 {
    u16::from(number & 3) << 14 | u16::from(number & 4) << 11
}
