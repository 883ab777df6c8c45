//! The x87's registers, and its number formats.
//!
//! A register holds an `f64`, so results have 53 bits of the real chip's 64, and its range. Arithmetic
//! rounds to nearest whatever the control word says; conversions obey it. Exceptions always take their
//! masked response, and only the invalid-operation, stack and zero-divide flags are kept.

use std::cmp::Ordering;

use super::instruction::Size;

/// The NaN that an invalid operation gives. Hosts differ in theirs, so every NaN result is replaced by it.
const INDEFINITE: u64 = 0xFFF8 << 48;
const QUIET_NAN: u64 = 0x7FF8 << 48;

// In the status word.
pub const INVALID: u16 = 0x0001;
pub const ZERO_DIVIDE: u16 = 0x0004;
const STACK_FAULT: u16 = 0x0040;
pub const C0: u16 = 0x0100;
pub const C1: u16 = 0x0200;
pub const C2: u16 = 0x0400;
pub const C3: u16 = 0x4000;
pub const CONDITION: u16 = C0 | C1 | C2 | C3;
const TOP: u16 = 0x3800;

/// How a number is kept in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Real(Size),
    Integer(Size),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Real {
    bits: u64,
    /// What a 64-bit integer lost on becoming an `f64`. Programs copy memory through the x87, so it is
    /// carried along until the number is computed with.
    rest: i16,
}

impl From<f64> for Real {
    #[inline(always)]
    fn from(value: f64) -> Real {
        Real { bits: value.to_bits(), rest: 0 }
    }
}

impl Real {
    #[inline(always)]
    pub fn value(self) -> f64 {
        f64::from_bits(self.bits)
    }

    #[inline(always)]
    pub fn negated(self) -> Real {
        Real { bits: self.bits ^ 1 << 63, rest: -self.rest }
    }

    #[inline(always)]
    pub fn from_integer(integer: i64) -> Real {
        let value = integer as f64;
        // The largest integers round up to 2^63, which the cast takes back to one less.
        let back = (value as i64).wrapping_add((value as i64 == i64::MAX).into());
        Real { bits: value.to_bits(), rest: integer.wrapping_sub(back) as i16 }
    }

    #[inline(always)]
    pub fn decode(bits: u64, format: Format) -> Real {
        match format {
            Format::Integer(Size::Word) => f64::from(bits as i16).into(),
            Format::Integer(Size::Dword) => f64::from(bits as i32).into(),
            Format::Integer(_) => Real::from_integer(bits as i64),
            Format::Real(Size::Dword) if f32::from_bits(bits as u32).is_nan() => {
                Real { bits: bits >> 31 << 63 | QUIET_NAN | (bits & 0x7F_FFFF) << 29, rest: 0 }
            }
            Format::Real(Size::Dword) => f64::from(f32::from_bits(bits as u32)).into(),
            Format::Real(_) => Real { bits, rest: 0 },
        }
    }

    /// From the 80-bit format: 64 bits of significand, then the sign and the exponent.
    pub fn from_extended(significand: u64, head: u16) -> Real {
        let magnitude = match i32::from(head & 0x7FFF) - 16383 {
            16384 if significand << 1 == 0 => f64::INFINITY.into(),
            16384 => Real { bits: QUIET_NAN | significand << 1 >> 12, rest: 0 },
            exponent @ 53..=62 if significand << (exponent + 1) == 0 => {
                Real::from_integer((significand >> (63 - exponent)) as i64)
            }
            exponent => libm::scalbn(significand as f64, exponent - 63).into(),
        };
        if head >> 15 == 0 { magnitude } else { magnitude.negated() }
    }

    pub fn to_extended(self) -> (u64, u16) {
        let (value, sign) = (self.value(), (self.bits >> 48) as u16 & 0x8000);
        let (significand, exponent) = match libm::frexp(value.abs()) {
            _ if !value.is_finite() => (1 << 63 | self.bits << 11, 0x7FFF),
            _ if value == 0.0 => (0, 0),
            _ if self.rest != 0 => {
                let integer = (value as i128 + i128::from(self.rest)).unsigned_abs() as u64;
                (integer << integer.leading_zeros(), 16383 + integer.ilog2() as i32)
            }
            (fraction, exponent) => (libm::scalbn(fraction, 64) as u64, 16382 + exponent),
        };
        (significand, sign | exponent as u16)
    }

    /// The condition bits that FCOM sets.
    #[inline(always)]
    pub fn order(self, other: Real) -> u16 {
        match self.value().partial_cmp(&other.value()) {
            Some(Ordering::Greater) => 0,
            Some(Ordering::Less) => C0,
            Some(Ordering::Equal) => C3,
            None => C0 | C2 | C3,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fpu {
    registers: [Real; 8],
    /// Which registers are not empty.
    pub full: [bool; 8],
    top: u8,
    pub control: u16,
    /// Without the top of the stack.
    pub status: u16,
}

impl Fpu {
    pub fn new() -> Fpu {
        Fpu { registers: [0.0.into(); 8], full: [false; 8], top: 0, control: 0x037F, status: 0 }
    }

    /// The number of the register that is ST(`depth`).
    #[inline(always)]
    pub fn place(&self, depth: u8) -> usize {
        usize::from(self.top.wrapping_add(depth) & 7)
    }

    /// What is in a register, or was before it was emptied.
    #[inline(always)]
    pub fn contents(&self, depth: u8) -> Real {
        self.registers[self.place(depth)]
    }

    #[inline(always)]
    pub fn peek(&self, depth: u8) -> Option<Real> {
        self.full[self.place(depth)].then(|| self.contents(depth))
    }

    #[inline(always)]
    pub fn get(&mut self, depth: u8) -> Real {
        self.peek(depth).unwrap_or_else(|| self.invalid(STACK_FAULT))
    }

    #[inline(always)]
    pub fn set(&mut self, depth: u8, value: Real) {
        let place = self.place(depth);
        (self.registers[place], self.full[place]) = (value, true);
    }

    #[inline(always)]
    pub fn push(&mut self, value: Real) {
        self.rotate(7);
        let value = if self.full[self.place(0)] { self.invalid(STACK_FAULT | C1) } else { value };
        self.set(0, value);
    }

    #[inline(always)]
    pub fn free(&mut self, depth: u8) {
        let place = self.place(depth);
        (self.full[place], self.registers[place].rest) = (false, 0);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.free(0);
        self.rotate(1);
    }

    #[inline(always)]
    pub fn rotate(&mut self, steps: u8) {
        self.top = self.place(steps) as u8;
    }

    #[inline(always)]
    fn invalid(&mut self, more: u16) -> Real {
        std::hint::cold_path();
        self.status |= INVALID | more;
        Real { bits: INDEFINITE, rest: 0 }
    }

    /// Takes the result of arithmetic.
    #[inline(always)]
    pub fn result(&mut self, value: f64) -> Real {
        if value.is_nan() { self.invalid(0) } else { value.into() }
    }

    #[inline(always)]
    pub fn set_condition(&mut self, bits: u16, mask: u16) {
        self.status = self.status & !mask | bits;
    }

    pub fn status_word(&self) -> u16 {
        self.status | u16::from(self.top) << 11
    }

    pub fn set_status_word(&mut self, word: u16) {
        (self.status, self.top) = (word & !TOP, ((word & TOP) >> 11) as u8);
    }

    /// To nearest, down, up or towards zero: from 0 to 3.
    #[inline(always)]
    pub fn rounding(&self) -> u8 {
        (self.control >> 10 & 3) as u8
    }

    /// To a whole number, as the control word says.
    #[inline(always)]
    pub fn round(&self, value: f64) -> f64 {
        /// Adding this leaves no bits for a fraction.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let nearest = if value.abs() < WHOLE { (value.abs() + WHOLE - WHOLE).copysign(value) } else { value };
        match self.correction(value, nearest) {
            Ordering::Less => nearest - 1.0,
            Ordering::Equal => nearest,
            Ordering::Greater => nearest + 1.0,
        }
        .copysign(value)
    }

    /// Which way from the `nearest` that a format has the control word wants `exact` to go.
    #[inline(always)]
    fn correction(&self, exact: f64, nearest: f64) -> Ordering {
        match (self.rounding(), exact > 0.0) {
            (0, _) => Ordering::Equal,
            (1, _) | (3, true) if nearest > exact => Ordering::Less,
            (2, _) | (3, false) if nearest < exact => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    #[inline(always)]
    pub fn encode(&mut self, real: Real, format: Format) -> u64 {
        let value = real.value();
        match format {
            Format::Real(Size::Dword) if value.is_nan() => {
                real.bits >> 63 << 31 | 0x7FC0_0000 | real.bits << 12 >> 41
            }
            Format::Real(Size::Dword) => {
                let nearest = value as f32;
                let single = match self.correction(value, nearest.into()) {
                    Ordering::Less => nearest.next_down(),
                    Ordering::Equal => nearest,
                    Ordering::Greater => nearest.next_up(),
                };
                single.to_bits().into()
            }
            Format::Real(_) => real.bits,
            Format::Integer(Size::Qword) if real.rest != 0 => (value as i128 + i128::from(real.rest)) as u64,
            Format::Integer(size) => {
                // A number that does not fit is stored as the lowest one.
                let (whole, lowest) = (self.round(value), 1u64 << (size.bits() - 1));
                if (-(lowest as f64)..lowest as f64).contains(&whole) {
                    return whole as i64 as u64;
                }
                self.invalid(0);
                lowest
            }
        }
    }
}
