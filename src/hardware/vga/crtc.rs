//! The CRT controller: where the beam turns round, and which addresses it shows.

use crate::hardware::bit;

const HORIZONTAL_TOTAL: usize = 0x00;
const HORIZONTAL_DISPLAY_END: usize = 0x01;
const VERTICAL_TOTAL: usize = 0x06;
const OVERFLOW: usize = 0x07;
const PRESET_ROW_SCAN: usize = 0x08;
pub const MAXIMUM_SCAN_LINE: usize = 0x09;
pub const CURSOR_START: usize = 0x0A;
pub const CURSOR_END: usize = 0x0B;
pub const START_ADDRESS_HIGH: usize = 0x0C;
pub const CURSOR_LOCATION_HIGH: usize = 0x0E;
const VERTICAL_RETRACE_START: usize = 0x10;
pub const VERTICAL_RETRACE_END: usize = 0x11;
const VERTICAL_DISPLAY_END: usize = 0x12;
const OFFSET: usize = 0x13;
const UNDERLINE_LOCATION: usize = 0x14;
const VERTICAL_BLANK_START: usize = 0x15;
const VERTICAL_BLANK_END: usize = 0x16;
const MODE_CONTROL: usize = 0x17;
const LINE_COMPARE: usize = 0x18;

/// In the overflow register: the one bit that write protection leaves free.
const LINE_COMPARE_BIT_8: u8 = 0x10;

/// How the address counter is shifted on its way to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    Byte,
    /// This bit of the counter comes round into address bit 0.
    Word {
        wrap: u8,
    },
    Doubleword,
}

impl Addressing {
    pub fn shift(self) -> u32 {
        match self {
            Addressing::Byte => 0,
            Addressing::Word { .. } => 1,
            Addressing::Doubleword => 2,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Crtc {
    pub index: u8,
    pub(super) registers: [u8; 0x19],
}

impl Crtc {
    pub fn read(&self) -> u8 {
        self.registers.get(usize::from(self.index)).copied().unwrap_or(0xFF)
    }

    pub fn write(&mut self, value: u8) {
        let protected = self.flag(VERTICAL_RETRACE_END, 7);
        let writable = match usize::from(self.index) {
            OVERFLOW if protected => LINE_COMPARE_BIT_8,
            ..OVERFLOW if protected => 0,
            _ => 0xFF,
        };
        if let Some(register) = self.registers.get_mut(usize::from(self.index)) {
            *register = *register & !writable | value & writable;
        }
    }

    fn flag(&self, register: usize, n: u8) -> bool {
        bit(self.registers[register], n)
    }

    fn value(&self, register: usize) -> u32 {
        self.registers[register].into()
    }

    fn pair(&self, high: usize) -> u16 {
        u16::from_be_bytes([self.registers[high], self.registers[high + 1]])
    }

    /// The vertical registers outgrew a byte twice, and their top bits went wherever there was room.
    fn ten_bits(&self, register: usize, overflow_bit: u8, bit_9: bool) -> u32 {
        self.value(register) | u32::from(self.flag(OVERFLOW, overflow_bit)) << 8 | u32::from(bit_9) << 9
    }

    /// The line counter can be set to count every other line.
    fn lines(&self, count: u32) -> u32 {
        count << u32::from(self.flag(MODE_CONTROL, 2))
    }

    pub fn total_characters(&self) -> u32 {
        self.value(HORIZONTAL_TOTAL) + 5
    }

    pub fn shown_characters(&self) -> u32 {
        self.value(HORIZONTAL_DISPLAY_END) + 1
    }

    pub fn total_lines(&self) -> u32 {
        self.lines(self.ten_bits(VERTICAL_TOTAL, 0, self.flag(OVERFLOW, 5)) + 2)
    }

    pub fn shown_lines(&self) -> u32 {
        self.lines(self.ten_bits(VERTICAL_DISPLAY_END, 1, self.flag(OVERFLOW, 6)) + 1)
    }

    /// A signal that starts on a line and ends when the low bits of the line counter next match.
    fn pulse(&self, start: u32, end_register: usize, compared: u32) -> (u32, u32) {
        let length = (self.value(end_register).wrapping_sub(start + 1) & compared) + 1;
        (self.lines(start), self.lines(start + length))
    }

    /// The first line of vertical retrace, and the first line after it.
    pub fn retrace(&self) -> (u32, u32) {
        self.pulse(
            self.ten_bits(VERTICAL_RETRACE_START, 2, self.flag(OVERFLOW, 7)),
            VERTICAL_RETRACE_END,
            0x0F,
        )
    }

    pub fn is_blanked(&self, line: u32) -> bool {
        let last_lit = self.ten_bits(VERTICAL_BLANK_START, 3, self.flag(MAXIMUM_SCAN_LINE, 5));
        let (start, end) = self.pulse(last_lit, VERTICAL_BLANK_END, 0xFF);
        start < line && line <= end
    }

    /// The last line above the split screen.
    pub fn line_compare(&self) -> u32 {
        self.lines(self.ten_bits(LINE_COMPARE, 4, self.flag(MAXIMUM_SCAN_LINE, 6)) + 1) - 1
    }

    pub fn start_address(&self) -> u16 {
        self.pair(START_ADDRESS_HIGH)
    }

    pub fn byte_panning(&self) -> u16 {
        (self.registers[PRESET_ROW_SCAN] >> 5 & 3).into()
    }

    pub fn preset_row_scan(&self) -> u8 {
        self.registers[PRESET_ROW_SCAN] & 31
    }

    pub fn last_row_scan(&self) -> u8 {
        self.registers[MAXIMUM_SCAN_LINE] & 31
    }

    pub fn double_scan(&self) -> bool {
        self.flag(MAXIMUM_SCAN_LINE, 7)
    }

    /// The scan lines from one row of addresses to the next.
    pub fn row_height(&self) -> u32 {
        (u32::from(self.last_row_scan()) + 1) << u8::from(self.double_scan())
    }

    /// What the address counter gains from one row to the next.
    pub fn row_pitch(&self) -> u16 {
        2 * u16::from(self.registers[OFFSET])
    }

    /// The address counter steps once in 2 to the power of this many characters.
    pub fn count_shift(&self) -> u32 {
        if self.flag(MODE_CONTROL, 3) { 1 } else { 2 * u32::from(self.flag(UNDERLINE_LOCATION, 5)) }
    }

    pub fn addressing(&self) -> Addressing {
        match (self.flag(UNDERLINE_LOCATION, 6), self.flag(MODE_CONTROL, 6)) {
            (true, _) => Addressing::Doubleword,
            (false, true) => Addressing::Byte,
            (false, false) => Addressing::Word { wrap: if self.flag(MODE_CONTROL, 5) { 15 } else { 13 } },
        }
    }

    /// The bits of the row scan counter that take the place of address bits 13 and 14, as the CGA and
    /// the Hercules card keep alternate lines in separate banks.
    pub fn bank_bits(&self) -> u8 {
        !self.registers[MODE_CONTROL] & 3
    }

    /// The address of the cursor, if it covers this line of a character.
    pub fn cursor(&self, row_scan: u8) -> Option<u16> {
        let covered = self.registers[CURSOR_START] & 31..=self.registers[CURSOR_END] & 31;
        let skew = u16::from(self.registers[CURSOR_END] >> 5 & 3);
        (!self.flag(CURSOR_START, 5) && covered.contains(&row_scan))
            .then(|| self.pair(CURSOR_LOCATION_HIGH).wrapping_add(skew))
    }

    pub fn underline_row_scan(&self) -> u8 {
        self.registers[UNDERLINE_LOCATION] & 31
    }

    /// Bit 4 low holds the interrupt's flip-flop clear; bit 5 high disables it.
    pub fn interrupt_armed(&self) -> bool {
        self.flag(VERTICAL_RETRACE_END, 4) && !self.flag(VERTICAL_RETRACE_END, 5)
    }
}
