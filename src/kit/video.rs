//! Video modes, colours and the retrace.

use super::graphics::SCREEN;
use crate::guest::{Pc, Regs, port, vector, word};

/// The BIOS's 80x25 text mode.
pub const TEXT: u8 = 0x03;
/// The BIOS's mode with 320x200 pixels of 256 colours.
pub const MODE_13H: u8 = 0x13;

/// Sets a BIOS mode, which clears the screen and loads the default colours.
pub fn set_mode(pc: &mut Pc, mode: u8) {
    pc.int(vector::VIDEO, Regs::function(0x00, mode));
}

/// The 256-colour modes that the BIOS does not know. Pixel `x` is in plane `x % 4`, and all 256K of
/// video memory can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unchained {
    /// Mode 13h's picture, with four pages.
    Size320x200,
    /// Mode X: square pixels at 60 Hz.
    Size320x240,
    /// Mode 13h without its doubled lines.
    Size320x400,
    /// The most that a standard monitor shows in 256 colours.
    Size360x480,
}

/// Sets an unchained mode and clears all four planes.
pub fn set_unchained_mode(pc: &mut Pc, mode: Unchained) {
    // Each word is a CRTC register's value and then its number.
    const UNLOCK_AND_COUNT_BYTES: &[u16] = &[0x0E11, 0x0014, 0xE317];
    const LINES_480: &[u16] = &[0x0D06, 0x3E07, 0xEA10, 0x2C11, 0xDF12, 0xE715, 0x0616];
    const SINGLE_LINES: &[u16] = &[0x4009];
    const PIXELS_360: &[u16] = &[0x6B00, 0x5901, 0x5A02, 0x8E03, 0x5E04, 0x8A05, 0x2D13];
    const CHAIN_4_OFF: u16 = 0x0604;

    let (misc, changes): (u8, &[&[u16]]) = match mode {
        Unchained::Size320x200 => (0x63, &[]),
        Unchained::Size320x240 => (0xE3, &[LINES_480]),
        Unchained::Size320x400 => (0x63, &[SINGLE_LINES]),
        Unchained::Size360x480 => (0xE7, &[LINES_480, SINGLE_LINES, PIXELS_360]),
    };
    set_mode(pc, MODE_13H);
    pc.write_port_word(port::SEQUENCER_INDEX, CHAIN_4_OFF);
    pc.fill(SCREEN, 0x10000, 0);
    pc.write_port(port::MISC_WRITE, misc);
    for &change in UNLOCK_AND_COUNT_BYTES.iter().chain(changes.iter().copied().flatten()) {
        pc.write_port_word(port::CRTC_INDEX, change);
    }
}

/// Chooses the planes that writes reach, one bit each.
pub fn select_planes(pc: &mut Pc, planes: u8) {
    pc.write_port_word(port::SEQUENCER_INDEX, word(planes, 0x02));
}

/// Chooses where in video memory the picture starts, from the next retrace on.
pub fn set_start_address(pc: &mut Pc, address: u16) {
    let [high, low] = address.to_be_bytes();
    pc.write_port_word(port::CRTC_INDEX, word(high, 0x0C));
    pc.write_port_word(port::CRTC_INDEX, word(low, 0x0D));
}

/// Sets one of the attribute controller's registers from 10h on, such as the panning or the border's colour.
pub fn set_attribute(pc: &mut Pc, register: u8, value: u8) {
    const KEEP_PICTURE_ON: u8 = 0x20;
    // Reading the status makes the next write an index.
    pc.read_port(port::INPUT_STATUS);
    pc.write_port(port::ATTRIBUTE_WRITE, KEEP_PICTURE_ON | register);
    pc.write_port(port::ATTRIBUTE_WRITE, value);
}

/// Sets DAC entries from `first` on: red, green and blue, each from 0 to 63.
pub fn set_colors(pc: &mut Pc, first: u8, colors: &[[u8; 3]]) {
    pc.write_port(port::DAC_WRITE_INDEX, first);
    for &level in colors.as_flattened() {
        pc.write_port(port::DAC_DATA, level);
    }
}

/// Waits for the start of the next vertical retrace.
pub fn wait_for_retrace(pc: &mut Pc) {
    for wanted in [0, port::VERTICAL_RETRACE] {
        pc.wait_until(|pc| pc.read_port_bits(port::INPUT_STATUS, port::VERTICAL_RETRACE) == wanted);
    }
}
