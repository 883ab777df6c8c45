//! The FLAGS register, kept in the form that is quickest to update.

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

#[derive(Clone, Copy, Debug)]
pub struct Flags {
    /// The last result, sign-extended. Zero is its low half being zero and sign is its top bit. Parity is
    /// that of its bytes 0, 4 and 5, the last two of which cancel unless they have been set to differ.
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
        let result = self.result;
        match flag {
            Flag::Carry => self.carry,
            Flag::Adjust => self.adjust,
            Flag::Overflow => self.overflow,
            Flag::Zero => result as u32 == 0,
            Flag::Sign => (result as i64) < 0,
            Flag::Parity => ((result ^ result >> 32 ^ result >> 40) as u8).count_ones().is_multiple_of(2),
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
            Flag::Zero | Flag::Sign | Flag::Parity => self.set_bits(with(self.bits())),
            _ => self.control = with(self.control),
        }
    }

    /// Sets the zero, sign and parity flags from a sign-extended result.
    #[inline(always)]
    pub fn set_result(&mut self, result: u64) {
        self.result = result;
    }

    pub fn bits(&self) -> u32 {
        let status = [Flag::Carry, Flag::Parity, Flag::Adjust, Flag::Zero, Flag::Sign, Flag::Overflow];
        let bit = |flag: Flag| u32::from(self.get(flag)) << flag as u32;
        status.into_iter().fold(self.control | ALWAYS_SET, |bits, flag| bits | bit(flag))
    }

    pub fn set_bits(&mut self, bits: u32) {
        let is = |flag: Flag| bits & flag.bit() != 0;
        (self.carry, self.adjust, self.overflow) = (is(Flag::Carry), is(Flag::Adjust), is(Flag::Overflow));
        self.result = u64::from(is(Flag::Sign)) << 63
            | u64::from(!is(Flag::Parity)) << 32
            | u64::from(!is(Flag::Zero)) << 8;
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
