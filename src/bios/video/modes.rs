//! The register values of IBM's colour modes.

use super::default_colors::DefaultColors;
use crate::bios::rom::{FONT_8, FONT_14, FONT_16, Font};

/// How a mode keeps its picture in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Text,
    /// Even lines, then odd lines 8K on, with this many bits a pixel.
    Cga(u32),
    Planar,
    Packed,
}

#[derive(Clone, Copy)]
pub struct Mode {
    pub layout: Layout,
    pub columns: u8,
    pub rows: u8,
    pub font: &'static Font,
    pub page_size: u16,
    pub colors: DefaultColors,
    pub misc: u8,
    /// Registers 1 to 4.
    pub sequencer: [u8; 4],
    /// CRTC registers 0 to 5.
    horizontal: [u8; 6],
    vertical: Vertical,
    /// CRTC registers 09h, 14h and 17h.
    addressing: [u8; 3],
    /// Registers 5 and 6.
    pub graphics: [u8; 2],
    pub palette: [u8; 16],
    /// Attribute registers 10h to 14h.
    pub attributes: [u8; 5],
}

/// CRTC registers 06h, 07h, 10h, 11h, 12h, 15h and 16h.
type Vertical = [u8; 7];
const LINES_350: Vertical = [0xBF, 0x1F, 0x83, 0x85, 0x5D, 0x63, 0xBA];
const LINES_400: Vertical = [0xBF, 0x1F, 0x9C, 0x8E, 0x8F, 0x96, 0xB9];
const LINES_480: Vertical = [0x0B, 0x3E, 0xEA, 0x8C, 0xDF, 0xE7, 0x04];

const EGA_PALETTE: [u8; 16] = [0, 1, 2, 3, 4, 5, 0x14, 7, 0x38, 0x39, 0x3A, 0x3B, 0x3C, 0x3D, 0x3E, 0x3F];
const CGA_PALETTE: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17];

const TEXT_80: Mode = Mode {
    layout: Layout::Text,
    columns: 80,
    rows: 25,
    font: &FONT_16,
    page_size: 0x1000,
    colors: DefaultColors::Ega,
    misc: 0x67,
    sequencer: [0x00, 0x03, 0x00, 0x02],
    horizontal: [0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81],
    vertical: LINES_400,
    addressing: [0x4F, 0x1F, 0xA3],
    graphics: [0x10, 0x0E],
    palette: EGA_PALETTE,
    attributes: [0x0C, 0x00, 0x0F, 0x08, 0x00],
};
const TEXT_40: Mode = Mode {
    columns: 40,
    page_size: 0x0800,
    sequencer: [0x08, 0x03, 0x00, 0x02],
    horizontal: [0x2D, 0x27, 0x28, 0x90, 0x2B, 0xA0],
    ..TEXT_80
};
const PLANAR_640X200: Mode = Mode {
    layout: Layout::Planar,
    font: &FONT_8,
    page_size: 0x4000,
    colors: DefaultColors::Cga,
    misc: 0x63,
    sequencer: [0x01, 0x0F, 0x00, 0x06],
    horizontal: [0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80],
    addressing: [0xC0, 0x00, 0xE3],
    graphics: [0x00, 0x05],
    palette: CGA_PALETTE,
    attributes: [0x01, 0x00, 0x0F, 0x00, 0x00],
    ..TEXT_80
};
const PLANAR_320X200: Mode = Mode {
    columns: 40,
    page_size: 0x2000,
    sequencer: [0x09, 0x0F, 0x00, 0x06],
    horizontal: [0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80],
    ..PLANAR_640X200
};
const PLANAR_640X350: Mode = Mode {
    font: &FONT_14,
    page_size: 0x8000,
    colors: DefaultColors::Ega,
    misc: 0xA3,
    vertical: LINES_350,
    addressing: [0x40, 0x0F, 0xE3],
    palette: EGA_PALETTE,
    ..PLANAR_640X200
};
const PLANAR_640X480: Mode = Mode {
    rows: 30,
    font: &FONT_16,
    page_size: 0xA000,
    misc: 0xE3,
    vertical: LINES_480,
    addressing: [0x40, 0x00, 0xE3],
    ..PLANAR_640X350
};
const MONO_640X480: Mode =
    Mode { palette: [0, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63, 63], ..PLANAR_640X480 };
const CGA_320X200: Mode = Mode {
    layout: Layout::Cga(2),
    page_size: 0x4000,
    sequencer: [0x09, 0x03, 0x00, 0x02],
    addressing: [0xC1, 0x00, 0xA2],
    graphics: [0x30, 0x0F],
    palette: [0, 0x13, 0x15, 0x17, 2, 4, 6, 7, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17],
    attributes: [0x01, 0x00, 0x03, 0x00, 0x00],
    ..PLANAR_320X200
};
const CGA_640X200: Mode = Mode {
    layout: Layout::Cga(1),
    sequencer: [0x01, 0x01, 0x00, 0x06],
    addressing: [0xC1, 0x00, 0xC2],
    graphics: [0x00, 0x0D],
    palette: [0, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23],
    attributes: [0x01, 0x00, 0x01, 0x00, 0x00],
    ..PLANAR_640X200
};
const PACKED_320X200: Mode = Mode {
    layout: Layout::Packed,
    columns: 40,
    page_size: 0xFA00,
    colors: DefaultColors::Vga,
    sequencer: [0x01, 0x0F, 0x00, 0x0E],
    addressing: [0x41, 0x40, 0xA3],
    graphics: [0x40, 0x05],
    palette: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    attributes: [0x41, 0x00, 0x0F, 0x00, 0x00],
    ..PLANAR_640X200
};

impl Mode {
    pub fn numbered(number: u8) -> Option<&'static Mode> {
        Some(match number {
            0x00 | 0x01 => &TEXT_40,
            0x02 | 0x03 => &TEXT_80,
            0x04 | 0x05 => &CGA_320X200,
            0x06 => &CGA_640X200,
            0x0D => &PLANAR_320X200,
            0x0E => &PLANAR_640X200,
            0x10 => &PLANAR_640X350,
            0x11 => &MONO_640X480,
            0x12 => &PLANAR_640X480,
            0x13 => &PACKED_320X200,
            _ => return None,
        })
    }

    /// A text mode as it is with 200, 350 or 400 scan lines.
    pub fn with_lines(mut self, lines: u16) -> Mode {
        if self.layout == Layout::Text && lines != 400 {
            let like = if lines == 350 { PLANAR_640X350 } else { PLANAR_640X200 };
            self = Mode {
                font: like.font,
                colors: like.colors,
                misc: like.misc,
                vertical: like.vertical,
                palette: like.palette,
                ..self
            };
            // Characters are eight dots wide, with no ninth to be panned away.
            self.sequencer[0] |= 0x01;
            self.addressing[0] = like.addressing[0] | (like.font.height - 1);
            self.attributes = [0x08, 0x00, 0x0F, 0x00, 0x00];
        }
        self
    }

    /// The linear address of video memory.
    pub fn base(&self) -> u32 {
        if matches!(self.layout, Layout::Text | Layout::Cga(_)) { 0xB8000 } else { 0xA0000 }
    }

    /// CRTC registers 00h to 18h.
    pub fn crtc(&self) -> impl Iterator<Item = u8> {
        let [total, overflow, retrace_start, retrace_end, display_end, blank_start, blank_end] =
            self.vertical;
        let [maximum_scan_line, underline, mode_control] = self.addressing;
        // A row is exactly as long as the picture is wide, and nothing is split off.
        let (offset, line_compare) = (self.horizontal[2] / 2, 0xFF);
        self.horizontal
            .into_iter()
            .chain([total, overflow, 0, maximum_scan_line, 0, 0, 0, 0, 0, 0])
            .chain([retrace_start, retrace_end, display_end, offset, underline, blank_start, blank_end])
            .chain([mode_control, line_compare])
    }
}
