//! The FLAGS register, kept in the form that is quickest to update.

use super::interpreter::Bits;
use super::meaning::Int;

/// Each flag's value is its bit's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Carry = 0,
    Parity = 2,
    Adjust = 4,
    Zero = 6,
    Sign = 7,
    Trap = 8,
    Interrupt = 9,
    Direction = 10,
    Overflow = 11,
}

impl Flag {
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

const ALWAYS_SET: u32 = 0x0002;
/// The trap, interrupt and direction flags, IOPL and NT.
const CONTROL_386: u32 = 0x7700;
/// The alignment check and CPUID flags, by which programs tell a 486.
const CONTROL_486: u32 = 0x24_0000;

/// The zero, sign or parity flag. Zero is a result's low half being zero and sign is its top bit. Parity is
/// that of its bytes 0, 4 and 5, the last two of which cancel unless they have been set to differ.
#[inline(always)]
pub fn in_result<I: Int>(result: I, flag: Flag) -> I {
    match flag {
        Flag::Zero => (result & 0xFFFF_FFFF).equals(0),
        Flag::Sign => result >> 63,
        _ => !((result ^ result >> 32 ^ result >> 40) & 0xFF).ones() & 1,
    }
}

/// A result that has those three flags as they are wanted.
#[inline(always)]
pub fn result_with<I: Int>(mut wanted: impl FnMut(Flag) -> I) -> I {
    wanted(Flag::Sign) << 63 | (wanted(Flag::Parity) ^ 1) << 32 | (wanted(Flag::Zero) ^ 1) << 8
}

#[derive(Clone, Copy, Debug)]
pub struct Flags {
    /// The last result, sign-extended.
    result: u64,
    carry: bool,
    adjust: bool,
    overflow: bool,
    control: u32,
    /// The bits of `control` that this CPU has.
    writable: u32,
}

impl Flags {
    pub fn new(is_486: bool) -> Flags {
        let writable = CONTROL_386 | if is_486 { CONTROL_486 } else { 0 };
        Flags { result: 1, carry: false, adjust: false, overflow: false, control: 0, writable }
    }

    #[inline(always)]
    pub fn get(&self, flag: Flag) -> bool {
        match flag {
            Flag::Carry => self.carry,
            Flag::Adjust => self.adjust,
            Flag::Overflow => self.overflow,
            Flag::Zero | Flag::Sign | Flag::Parity => in_result(Bits(self.result), flag).0 != 0,
            _ => self.control & flag.bit() != 0,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, flag: Flag, on: bool) {
        let with = |bits: u32| bits & !flag.bit() | u32::from(on) << flag as u32;
        match flag {
            Flag::Carry => self.carry = on,
            Flag::Adjust => self.adjust = on,
            Flag::Overflow => self.overflow = on,
            Flag::Zero | Flag::Sign | Flag::Parity => {
                self.result =
                    result_with(|other| Bits(if other == flag { on } else { self.get(other) }.into())).0
            }
            _ => self.control = with(self.control),
        }
    }

    /// Sets the zero, sign and parity flags from a sign-extended result.
    #[inline(always)]
    pub fn set_result(&mut self, result: u64) {
        self.result = result;
    }

    #[cfg(feature = "compiler")]
    pub fn result(&self) -> u64 {
        self.result
    }

    pub fn bits(&self) -> u32 {
        let status = [Flag::Carry, Flag::Parity, Flag::Adjust, Flag::Zero, Flag::Sign, Flag::Overflow];
        let bit = |flag: Flag| u32::from(self.get(flag)) << flag as u32;
        status.into_iter().fold(self.control | ALWAYS_SET, |bits, flag| bits | bit(flag))
    }

    pub fn set_bits(&mut self, bits: u32) {
        let is = |flag: Flag| bits & flag.bit() != 0;
        (self.carry, self.adjust, self.overflow) = (is(Flag::Carry), is(Flag::Adjust), is(Flag::Overflow));
        self.result = result_with(|flag| Bits(is(flag).into())).0;
        self.control = bits & self.writable;
    }

    /// Replaces the bits in `mask`.
    pub fn merge(&mut self, bits: u32, mask: u32) {
        self.set_bits(self.bits() & !mask | bits & mask);
    }
}

impl PartialEq for Flags {
    fn eq(&self, other: &Flags) -> bool {
        self.bits() == other.bits()
    }
}
