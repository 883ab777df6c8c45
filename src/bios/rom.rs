//! What is in ROM: the fonts, and a stub for every vector to point at.

use super::regs::FarPointer;
use crate::hardware::bus::{Bus, linear};

const VIDEO_SEGMENT: u16 = 0xC000;
const SYSTEM_SEGMENT: u16 = 0xF000;
const STUBS: u16 = 0xE000;
const STUB_BYTES: u16 = 4;
/// An opcode that no 486 has. In ROM, it hands over to the service that belongs at its address.
pub const SERVICE_OPCODE: [u8; 2] = [0x0F, 0x04];
pub const IRET: u8 = 0xCF;
/// Where IBM's PC kept the lower half of its 8x8 font, and where programs still look for it.
const CGA_FONT: u32 = 0xF_FA6E;
const MODEL_BYTE: u32 = 0xF_FFFE;
const MODEL_AT: u8 = 0xFC;
const DATE: u32 = 0xF_FFF5;
/// What INT 15h says of the machine: an AT with a second 8259, a real-time clock and the keyboard intercept.
pub const CONFIGURATION: FarPointer = FarPointer { segment: SYSTEM_SEGMENT, offset: 0xE6F5 };
/// What INT 10h says that the VGA can do: its modes, scan lines, fonts and features.
pub const VIDEO_ABILITIES: FarPointer = FarPointer { segment: VIDEO_SEGMENT, offset: 0x0100 };

pub struct Font {
    pub height: u8,
    pub glyphs: &'static [u8],
    pub address: FarPointer,
}

const fn font(glyphs: &'static [u8], offset: u16) -> Font {
    Font {
        height: (glyphs.len() / 256) as u8,
        glyphs,
        address: FarPointer { segment: VIDEO_SEGMENT, offset },
    }
}

pub static FONT_8: Font = font(include_bytes!("../../roms/cp437-8x8.bin"), 0x1000);
pub static FONT_14: Font = font(include_bytes!("../../roms/cp437-8x14.bin"), 0x1800);
pub static FONT_16: Font = font(include_bytes!("../../roms/cp437-8x16.bin"), 0x2600);
pub static FONTS: [&Font; 3] = [&FONT_8, &FONT_14, &FONT_16];

/// Characters 80h to FFh of the 8x8 font.
pub const UPPER_FONT: FarPointer = FarPointer { segment: VIDEO_SEGMENT, offset: 0x1400 };

/// Where the BIOS's own handler for a vector is.
pub fn stub(vector: u8) -> FarPointer {
    FarPointer { segment: SYSTEM_SEGMENT, offset: STUBS + STUB_BYTES * u16::from(vector) }
}

/// The vector whose handler starts at this address.
pub fn stub_at(address: FarPointer) -> Option<u8> {
    let offset = address.linear().checked_sub(stub(0).linear())?;
    u8::try_from(offset / u32::from(STUB_BYTES)).ok().filter(|_| offset % u32::from(STUB_BYTES) == 0)
}

pub fn burn(bus: &mut Bus) {
    for font in FONTS {
        bus.burn(font.address.linear(), font.glyphs);
    }
    bus.burn(CGA_FONT, &FONT_8.glyphs[..128 * 8]);
    for vector in 0..=u8::MAX {
        bus.burn(stub(vector).linear(), &[SERVICE_OPCODE[0], SERVICE_OPCODE[1], IRET]);
    }
    bus.burn(CONFIGURATION.linear(), &[8, 0, MODEL_AT, 1, 0, 0x70, 0, 0, 0, 0]);
    bus.burn(VIDEO_ABILITIES.linear(), &[0x7F, 0x60, 0x0F, 0, 0, 0, 0, 0x07, 8, 2, 0xF7, 0x0C]);
    // An adapter's ROM begins with this signature and its length in half-kilobytes.
    bus.burn(linear(VIDEO_SEGMENT, 0), &[0x55, 0xAA, 0x40]);
    bus.burn(DATE, b"01/01/95");
    bus.burn(MODEL_BYTE, &[MODEL_AT]);
}
