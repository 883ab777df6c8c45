//! Everything that the CPU holds from one instruction to the next.

use super::flags::Flags;
use super::fpu::Fpu;
use super::instruction::{Register, SP, Segment, Size};
use crate::bios::regs::FarPointer;

/// The hidden part of a segment register. Only protected mode would give it another base than 16 times
/// its selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub selector: u16,
    pub base: u32,
    pub limit: u32,
}

/// What GDTR and IDTR hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub base: u32,
    pub limit: u16,
}

/// A general register. The host stalls when it reads more at once than it has just written, so each half is
/// kept where no wider access can reach it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(4))]
struct Halves {
    gap: u16,
    low: u16,
    other_gap: u16,
    high: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// There are enough for any four-bit number.
    general: [Halves; 16],
    pub ip: u16,
    pub flags: Flags,
    pub segments: [Descriptor; 6],
    pub fpu: Fpu,
    /// CR0 to CR7, and then DR0 to DR7. They hold what they are given, and do nothing.
    pub system: [u32; 16],
    pub gdt: Table,
    pub idt: Table,
    /// DOS has just started a program.
    pub is_starting: bool,
    pub halted: bool,
    /// No interrupt comes before the next instruction, as after STI or a load of SS.
    pub shadowed: bool,
    /// The instruction at IP is a repeated string instruction that has begun.
    pub repeating: bool,
    /// The last exception's vector, and where its handler found the stack. The PC gave some of these vectors to IRQs too.
    pub exception: Option<(u8, FarPointer)>,
}

impl State {
    pub fn new(is_486: bool) -> State {
        /// In CR0: the coprocessor is a 387 or better.
        const EXTENSION_TYPE: u32 = 0x10;
        let mut system = [0; 16];
        system[0] = EXTENSION_TYPE;
        State {
            general: Default::default(),
            ip: 0,
            flags: Flags::new(is_486),
            segments: [Descriptor { selector: 0, base: 0, limit: 0xFFFF }; 6],
            fpu: Fpu::new(),
            system,
            gdt: Table { base: 0, limit: 0xFFFF },
            idt: Table { base: 0, limit: 0x3FF },
            is_starting: false,
            halted: false,
            shadowed: false,
            repeating: false,
            exception: None,
        }
    }

    #[inline(always)]
    pub fn get(&self, register: Register, size: Size) -> u32 {
        let halves = &self.general[usize::from(register.number & 15)];
        match size {
            Size::Byte => u32::from(halves.low) >> (register.shift & 8) & 0xFF,
            Size::Word => halves.low.into(),
            _ => u32::from(halves.low) | u32::from(halves.high) << 16,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, size: Size, value: u32) {
        let (halves, shift) = (&mut self.general[usize::from(register.number & 15)], register.shift & 8);
        match size {
            Size::Byte => halves.low = halves.low & 0xFF00 >> shift | u16::from(value as u8) << shift,
            Size::Word => halves.low = value as u16,
            _ => (halves.low, halves.high) = (value as u16, (value >> 16) as u16),
        }
    }

    pub fn word(&self, register: Register) -> u16 {
        self.get(register, Size::Word) as u16
    }

    pub fn set_word(&mut self, register: Register, value: u16) {
        self.set(register, Size::Word, value.into());
    }

    #[inline(always)]
    pub fn selector(&self, segment: Segment) -> u16 {
        self.segments[segment as usize].selector
    }

    /// Real mode leaves the limit as it is.
    #[inline(always)]
    pub fn load_segment(&mut self, segment: Segment, selector: u16) {
        let descriptor = &mut self.segments[segment as usize];
        (descriptor.selector, descriptor.base) = (selector, u32::from(selector) * 16);
    }

    #[inline(always)]
    pub fn code(&self) -> FarPointer {
        FarPointer { segment: self.selector(Segment::Cs), offset: self.ip }
    }

    pub fn jump(&mut self, to: FarPointer) {
        self.load_segment(Segment::Cs, to.segment);
        self.ip = to.offset;
    }

    pub fn stack(&self) -> FarPointer {
        FarPointer { segment: self.selector(Segment::Ss), offset: self.word(SP) }
    }

    pub fn set_stack(&mut self, to: FarPointer) {
        self.load_segment(Segment::Ss, to.segment);
        self.set_word(SP, to.offset);
    }
}
