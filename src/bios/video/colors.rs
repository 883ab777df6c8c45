//! INT 10h functions 0Bh and 10h: the attribute controller's palette and the DAC.

use super::modes::{Layout, Mode};
use crate::bios::regs::{Regs, word};
use crate::bios::{Bios, vector};
use crate::hardware::bus::linear;
use crate::hardware::port;
use crate::hardware::vga::Levels;
use crate::hardware::vga::attributes::{
    BLINK, COLOR_SELECT, MODE_CONTROL, OVERSCAN_COLOR, PALETTE_TO_BEAM, SIXTEEN_PAGES,
};

/// In a palette register of the 200-line modes.
const INTENSE: u8 = 0x10;

pub fn set_attribute(bios: &mut Bios, register: u8, value: u8) {
    bios.read_port(port::INPUT_STATUS);
    for byte in [register & 31, value, PALETTE_TO_BEAM] {
        bios.write_port(port::ATTRIBUTE_WRITE, byte);
    }
}

fn attribute(bios: &mut Bios, register: u8) -> u8 {
    bios.read_port(port::INPUT_STATUS);
    bios.write_port(port::ATTRIBUTE_WRITE, register & 31 | PALETTE_TO_BEAM);
    bios.read_port(port::ATTRIBUTE_READ)
}

fn set_attribute_bits(bios: &mut Bios, register: u8, bits: u8, on: bool) {
    let others = attribute(bios, register) & !bits;
    set_attribute(bios, register, if on { others | bits } else { others });
}

pub fn set_dac(bios: &mut Bios, first: u8, colors: impl IntoIterator<Item = Levels>) {
    bios.write_port(port::DAC_WRITE_INDEX, first);
    colors.into_iter().flatten().for_each(|level| bios.write_port(port::DAC_DATA, level));
}

fn dac(bios: &mut Bios, first: u8, count: u16) -> Vec<Levels> {
    bios.write_port(port::DAC_READ_INDEX, first);
    (0..count).map(|_| [(); 3].map(|()| bios.read_port(port::DAC_DATA))).collect()
}

/// The CGA's colour select register, acted out on the palette.
pub fn set_cga(bios: &mut Bios, mode: &Mode, regs: &Regs) {
    let four_colors = mode.layout == Layout::Cga(2);
    if regs.bh() == 0 {
        let background = regs.bl() & 7 | (regs.bl() & 8) << 1;
        set_attribute(bios, OVERSCAN_COLOR, background);
        if mode.layout != Layout::Text {
            set_attribute(bios, 0, background);
        }
    }
    // The two palettes differ only in blue: green, red and brown, or cyan, magenta and white.
    let (bits, on) =
        if regs.bh() == 0 { (INTENSE, regs.bl() & INTENSE != 0) } else { (1, regs.bl() & 1 != 0) };
    for register in (1..=3).filter(|_| four_colors) {
        set_attribute_bits(bios, register, bits, on);
    }
}

pub fn serve(bios: &mut Bios, regs: &mut Regs) {
    let table = linear(regs.es, regs.dx);
    let palette_and_border = || (0..16).chain([OVERSCAN_COLOR]);
    match regs.al() {
        0x00 => set_attribute(bios, regs.bl(), regs.bh()),
        0x01 => set_attribute(bios, OVERSCAN_COLOR, regs.bh()),
        0x02 => {
            for (register, value) in palette_and_border().zip(bios.read_bytes(table, 17)) {
                set_attribute(bios, register, value);
            }
        }
        0x03 => set_attribute_bits(bios, MODE_CONTROL, BLINK, regs.bl() != 0),
        0x07 => regs.set_bh(attribute(bios, regs.bl())),
        0x08 => regs.set_bh(attribute(bios, OVERSCAN_COLOR)),
        0x09 => {
            let values: Vec<u8> = palette_and_border().map(|register| attribute(bios, register)).collect();
            bios.write_bytes(table, &values);
        }
        0x10 => set_dac(bios, regs.bl(), [[regs.dh(), regs.ch(), regs.cl()]]),
        0x12 => {
            let levels = bios.read_bytes(table, 3 * usize::from(regs.cx));
            set_dac(bios, regs.bl(), levels.as_chunks().0.iter().copied());
        }
        0x13 if regs.bl() == 0 => set_attribute_bits(bios, MODE_CONTROL, SIXTEEN_PAGES, regs.bh() != 0),
        0x13 => {
            let shift = page_shift(bios);
            set_attribute(bios, COLOR_SELECT, regs.bh() << shift & 15);
        }
        0x15 => {
            let [red, green, blue] = dac(bios, regs.bl(), 1)[0];
            regs.set_dh(red);
            regs.cx = word(green, blue);
        }
        0x17 => {
            let colors = dac(bios, regs.bl(), regs.cx);
            bios.write_bytes(table, colors.as_flattened());
        }
        0x18 => bios.write_port(port::PEL_MASK, regs.bl()),
        0x19 => regs.bx = bios.read_port(port::PEL_MASK).into(),
        0x1A => {
            let shift = page_shift(bios);
            regs.bx = word((attribute(bios, COLOR_SELECT) & 15) >> shift, (shift == 0).into());
        }
        0x1B => {
            let colors = dac(bios, regs.bl(), regs.cx);
            set_dac(bios, regs.bl(), colors.into_iter().map(grey));
        }
        _ => bios.unsupported(vector::VIDEO, regs),
    }
}

/// With four pages of 64 colours, the page is in the top two of the colour select register's four bits.
fn page_shift(bios: &mut Bios) -> u8 {
    if attribute(bios, MODE_CONTROL) & SIXTEEN_PAGES != 0 { 0 } else { 2 }
}

fn grey(color: Levels) -> Levels {
    let [red, green, blue] = color.map(u16::from);
    [((30 * red + 59 * green + 11 * blue + 50) / 100) as u8; 3]
}
