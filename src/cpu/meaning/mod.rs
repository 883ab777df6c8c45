//! What each common instruction does, said once.
//!
//! A meaning is a function over a [`Core`], whose values are opaque: it can compute with them, but never
//! branch on them. The interpreter's values are numbers, so running the function runs the instruction.
//! The compiler's are the names of results, so running the function writes the instruction's code.
//!
//! No meaning changes a register before its last step that can fail. So a faulting instruction can be
//! restarted, and a core may give up on an access and leave the whole instruction to a slower one. One that
//! stores twice, and may store over what it has loaded, must [reserve](Core::reserve) the second place first.

pub mod arithmetic;
pub mod control;
pub mod moves;
mod operands;
pub mod shifts;
pub mod strings;
pub mod x87;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use super::flags::Flag;
use super::fpu::Format;
use super::instruction::{Constant, Instruction, Register, Segment, Size};
pub use operands::Access;

/// The operators, with a `T` on the right. Arithmetic wraps, and shift counts are below 64.
pub trait Operators<T>:
    Sized
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
    + BitAnd<T, Output = Self>
    + BitOr<T, Output = Self>
    + BitXor<T, Output = Self>
    + Shl<T, Output = Self>
    + Shr<T, Output = Self>
{
}

/// 64 bits, which hold any operand with its carry, and any product or dividend. A truth is 0 or 1.
pub trait Int: Copy + From<u64> + Not<Output = Self> + Operators<Self> + Operators<u64> {
    /// The low `size` of it, sign-extended.
    fn signed(self, size: Size) -> Self;
    fn shift_right_signed(self, count: Self) -> Self;
    /// How many bits are set.
    fn ones(self) -> Self;
    fn equals(self, other: impl Into<Self>) -> Self;
    fn is_below(self, other: impl Into<Self>) -> Self;
    /// One or the other, as this truth says.
    fn choose(self, if_true: Self, if_false: Self) -> Self;
    /// The quotient and the remainder. The divisor is not zero.
    fn divide(self, divisor: Self) -> (Self, Self);
    fn divide_signed(self, divisor: Self) -> (Self, Self);

    #[inline(always)]
    fn bit(self, number: u64) -> Self {
        self >> number & 1
    }

    #[inline(always)]
    fn top_bit(self, size: Size) -> Self {
        self.bit(size.bits() - 1)
    }

    #[inline(always)]
    fn differs(self, other: impl Into<Self>) -> Self {
        self.equals(other) ^ 1
    }
}

/// Each exception's value is its vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    Divide = 0,
    Bound = 5,
    InvalidOpcode = 6,
    Stack = 12,
    Protection = 13,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the first operand, as are the next three.
    Negate,
    Absolute,
    SquareRoot,
    /// To a whole number, as the control word says.
    Round,
    Call(fn(f64, f64) -> f64),
}

/// An `Err` ends the instruction, and says how.
pub type Outcome<C, T = ()> = Result<T, <C as Core>::Exit>;

pub trait Core {
    type Int: Int;
    type Real: Copy;
    type Exit;

    /// A program may patch these, so a compiler cannot always take them as they are now.
    fn constant(&mut self, it: Instruction, constant: Constant) -> Self::Int;
    /// Zero-extended, as is what [`Core::load`] gives.
    fn get(&mut self, register: Register, size: Size) -> Self::Int;
    /// Takes the low `size` of the value, as does [`Core::store`].
    fn set(&mut self, register: Register, size: Size, value: Self::Int);
    fn selector(&mut self, segment: Segment) -> Self::Int;
    fn load_segment(&mut self, segment: Segment, selector: Self::Int);
    fn load(&mut self, segment: Segment, offset: Self::Int, size: Size) -> Outcome<Self, Self::Int>;
    fn store(&mut self, segment: Segment, offset: Self::Int, size: Size, value: Self::Int) -> Outcome<Self>;
    /// Gives up now unless a store there is sure to succeed. A core that never gives up does nothing.
    fn reserve(&mut self, segment: Segment, offset: Self::Int, size: Size) -> Outcome<Self>;

    fn flag(&mut self, flag: Flag) -> Self::Int;
    fn set_flag(&mut self, flag: Flag, truth: Self::Int);
    /// Sets the zero, sign and parity flags.
    fn set_result(&mut self, result: Self::Int, size: Size);

    fn fault_if(&mut self, truth: Self::Int, exception: Exception) -> Outcome<Self>;
    /// Goes on to the next instruction without the rest of this one.
    fn finish_if(&mut self, truth: Self::Int) -> Outcome<Self>;
    fn jump_if(&mut self, truth: Self::Int, offset: Self::Int) -> Outcome<Self>;

    /// ST(`depth`).
    fn st(&mut self, depth: u8) -> Self::Real;
    fn set_st(&mut self, depth: u8, value: Self::Real);
    fn push_st(&mut self, value: Self::Real);
    fn pop_st(&mut self);
    fn decode(&mut self, bits: Self::Int, format: Format) -> Self::Real;
    fn encode(&mut self, value: Self::Real, format: Format) -> Self::Int;
    fn calculate(&mut self, operation: Operation, left: Self::Real, right: Self::Real) -> Self::Real;
    /// The status word's condition bits for a comparison.
    fn order(&mut self, left: Self::Real, right: Self::Real) -> Self::Int;
    /// Replaces the status word's bits in `mask`.
    fn set_condition(&mut self, bits: Self::Int, mask: u16);
    fn status_word(&mut self) -> Self::Int;
    fn control_word(&mut self) -> Self::Int;
    fn set_control_word(&mut self, word: Self::Int);
}

/// A meaning as a type, because a generic function cannot be passed as a value.
pub trait Meaning {
    fn act<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C>;
}

/// A [`Meaning`] that calls a function with the core, the instruction and any further arguments.
macro_rules! meaning {
    ($function:path $(, $argument:expr)*) => {{
        #[derive(Clone, Copy)]
        struct It;
        impl $crate::cpu::meaning::Meaning for It {
            #[inline(always)]
            fn act<C: $crate::cpu::meaning::Core>(
                cpu: &mut C,
                it: $crate::cpu::instruction::Instruction,
            ) -> $crate::cpu::meaning::Outcome<C> {
                $function(cpu, it $(, $argument)*)
            }
        }
        It
    }};
}
pub(super) use meaning;
