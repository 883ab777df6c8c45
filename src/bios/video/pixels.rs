//! Pixels in each graphics mode's memory layout, eight at a time.

use super::modes::{Layout, Mode};
use crate::bios::Bios;
use crate::hardware::port;
use crate::hardware::vga::graphics::{BIT_MASK, DATA_ROTATE, MODE, READ_MAP_SELECT};
use crate::hardware::vga::sequencer::MAP_MASK;

/// In a colour, in all but the 256-colour mode: combine with what is there.
const XOR: u8 = 0x80;
const XOR_FUNCTION: u8 = 0x18;
const CGA_ODD_LINES: u32 = 0x2000;

/// One page of a graphics mode. A group is the eight pixels that one column of text covers.
pub struct Pixels {
    pub mode: &'static Mode,
    pub start: u32,
}

impl Pixels {
    fn group_bytes(&self) -> u32 {
        match self.mode.layout {
            Layout::Cga(bits) => bits,
            Layout::Packed => 8,
            Layout::Planar | Layout::Text => 1,
        }
    }

    fn address(&self, group: u32, y: u32) -> u32 {
        let (bank, row) =
            if let Layout::Cga(_) = self.mode.layout { (y % 2 * CGA_ODD_LINES, y / 2) } else { (0, y) };
        // Offsets wrap within the segment, as they do in a BIOS written for the 8086.
        let offset = self.start + bank + (row * u32::from(self.mode.columns) + group) * self.group_bytes();
        self.mode.base() + offset % 0x10000
    }

    pub fn combines(&self, color: u8) -> bool {
        color & XOR != 0 && self.mode.layout != Layout::Packed
    }

    /// Paints the pixels of a group that are set in `mask`, leftmost highest.
    pub fn paint(&self, bios: &mut Bios, group: u32, y: u32, mask: u8, color: u8) {
        let (address, xor) = (self.address(group, y), self.combines(color));
        let chosen = (0..8).filter(|x| mask << x & 0x80 != 0);
        match self.mode.layout {
            Layout::Text => {}
            Layout::Packed => chosen.for_each(|x| bios.write(address + x, color)),
            Layout::Cga(bits) => {
                for x in chosen {
                    let (address, shift, field) = cga_field(address, bits, x);
                    let before: u8 = bios.read(address);
                    bios.write(
                        address,
                        (if xor { before } else { before & !field }) ^ (color << shift & field),
                    );
                }
            }
            Layout::Planar => {
                set_write_logic(bios, 2, if xor { XOR_FUNCTION } else { 0 }, mask);
                bios.read::<u8>(address);
                bios.write(address, color);
                set_write_logic(bios, 0, 0, 0xFF);
            }
        }
    }

    pub fn set(&self, bios: &mut Bios, x: u32, y: u32, color: u8) {
        self.paint(bios, x / 8, y, 0x80 >> (x % 8), color);
    }

    pub fn get(&self, bios: &mut Bios, x: u32, y: u32) -> u8 {
        let (address, x) = (self.address(x / 8, y), x % 8);
        match self.mode.layout {
            Layout::Text => 0,
            Layout::Packed => bios.read(address + x),
            Layout::Cga(bits) => {
                let (address, shift, field) = cga_field(address, bits, x);
                (bios.read::<u8>(address) & field) >> shift
            }
            Layout::Planar => (0..4).rev().fold(0, |color, plane| {
                bios.write_register(port::GRAPHICS_INDEX, READ_MAP_SELECT, plane);
                color << 1 | bios.read::<u8>(address) >> (7 - x) & 1
            }),
        }
    }

    /// Replaces `count` groups of line `y` with those of another line, or else with a colour.
    pub fn replace(&self, bios: &mut Bios, group: u32, count: u32, y: u32, from: Option<u32>, color: u8) {
        let (target, length) = (self.address(group, y), count * self.group_bytes());
        let planar = self.mode.layout == Layout::Planar;
        if planar {
            set_write_logic(bios, if from.is_some() { 1 } else { 2 }, 0, 0xFF);
        }
        match from.map(|from| self.address(group, from)) {
            // Write mode 1 copies all four planes through the latches, so it goes a byte at a time.
            Some(source) if planar => (0..length).for_each(|offset| {
                let byte: u8 = bios.read(source + offset);
                bios.write(target + offset, byte);
            }),
            Some(source) => {
                let bytes = bios.read_bytes(source, length as usize);
                bios.write_bytes(target, &bytes);
            }
            None => bios.write_bytes(target, &vec![color; length as usize]),
        }
        if planar {
            set_write_logic(bios, 0, 0, 0xFF);
        }
    }
}

/// The byte that holds pixel `x` of a group, and the pixel's shift and bits in it.
fn cga_field(group: u32, bits: u32, x: u32) -> (u32, u32, u8) {
    let shift = 8 - bits - x * bits % 8;
    (group + x * bits / 8, shift, ((1 << bits) - 1) << shift)
}

fn set_write_logic(bios: &mut Bios, write_mode: u8, function: u8, bit_mask: u8) {
    bios.write_register(port::SEQUENCER_INDEX, MAP_MASK, 0x0F);
    for (register, value) in [(MODE, write_mode), (DATA_ROTATE, function), (BIT_MASK, bit_mask)] {
        bios.write_register(port::GRAPHICS_INDEX, register, value);
    }
}
