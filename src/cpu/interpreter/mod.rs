//! The [`Core`] whose values are numbers, in two kinds.
//!
//! The [quick] one reaches only memory that no chip needs to hear of, and gives up on anything else. The
//! [`Full`] one has all the CPU's [`Pins`], and also runs the rare instructions, which are written for it alone.

mod bits;
pub mod decimal;
pub mod quick;
pub mod repeat;
pub mod scan;
pub mod system;
pub mod x87;

use super::flags::Flag;
use super::fpu::{Format, Real, ZERO_DIVIDE};
use super::instruction::{Constant, Instruction, Register, Segment, Size};
use super::meaning::{Core, Exception, Int, Operation};
use super::state::State;
use crate::time::Time;
pub use bits::Bits;

/// How an instruction ends, other than by reaching its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Finished,
    Jump(u16),
    Fault(Exception),
    /// The quick interpreter cannot do this.
    GiveUp,
    /// A repeated string instruction has done this many elements, and may have more to do.
    Repeated {
        elements: u32,
        more: bool,
    },
    /// This is a place in ROM where a service takes over.
    Service,
    ProtectedMode,
}

pub type Step<T = ()> = Result<T, Exit>;

/// What a bulk write is made of.
#[derive(Clone, Copy, Debug)]
pub enum Run {
    CopyFrom(u32),
    Fill(u32),
}

/// The world outside the CPU. Addresses are linear.
pub trait Pins {
    fn read(&mut self, address: u32, size: Size) -> u64;
    fn write(&mut self, address: u32, size: Size, value: u64);
    fn read_port(&mut self, port: u16, size: Size) -> u32;
    fn write_port(&mut self, port: u16, size: Size, value: u32);
    /// CPU clocks since power-on.
    fn time_stamp(&mut self) -> u64;
    /// How many elements a string instruction that takes `each` and uses these addresses may do in one go.
    fn burst(&mut self, each: Time, size: Size, from: Option<u32>, to: Option<u32>) -> u32;
    /// Writes many elements upwards at once, if that is the same as writing them one by one.
    fn write_run(&mut self, run: Run, to: u32, size: Size, elements: u32) -> bool;
}

pub trait Memory {
    fn load(&mut self, address: u64, size: Size) -> Step<u64>;
    fn store(&mut self, address: u64, size: Size, value: u64) -> Step;

    /// There is no address if it is beyond its segment's limit.
    fn reserve(&mut self, _address: Option<u64>, _: Size) -> Step {
        Ok(())
    }
}

impl Memory for &mut dyn Pins {
    fn load(&mut self, address: u64, size: Size) -> Step<u64> {
        Ok(self.read(address as u32, size))
    }

    fn store(&mut self, address: u64, size: Size, value: u64) -> Step {
        self.write(address as u32, size, value);
        Ok(())
    }
}

pub struct Interpreter<'a, M> {
    pub state: &'a mut State,
    pub memory: M,
}

pub type Full<'a> = Interpreter<'a, &'a mut dyn Pins>;
/// An instruction, as the full interpreter runs it.
pub type Routine = fn(&mut Full, Instruction) -> Step;

impl<M> Interpreter<'_, M> {
    #[inline(always)]
    fn linear(&self, segment: Segment, offset: Bits, size: Size) -> Step<u64> {
        let descriptor = &self.state.segments[segment as usize];
        if offset.0 + (size.bytes() - 1) > descriptor.limit.into() {
            return Err(Exit::Fault(if segment == Segment::Ss {
                Exception::Stack
            } else {
                Exception::Protection
            }));
        }
        Ok(u64::from(descriptor.base) + offset.0)
    }
}

#[inline(always)]
fn exit_if(truth: Bits, exit: Exit) -> Step {
    if truth.0 != 0 { Err(exit) } else { Ok(()) }
}

impl<M: Memory> Core for Interpreter<'_, M> {
    type Int = Bits;
    type Real = Real;
    type Exit = Exit;

    #[inline(always)]
    fn constant(&mut self, it: Instruction, constant: Constant) -> Bits {
        Bits(constant.of(&it).into())
    }

    #[inline(always)]
    fn get(&mut self, register: Register, size: Size) -> Bits {
        Bits(self.state.get(register, size).into())
    }

    #[inline(always)]
    fn set(&mut self, register: Register, size: Size, value: Bits) {
        self.state.set(register, size, value.0 as u32);
    }

    #[inline(always)]
    fn selector(&mut self, segment: Segment) -> Bits {
        Bits(self.state.selector(segment).into())
    }

    #[inline(always)]
    fn load_segment(&mut self, segment: Segment, selector: Bits) {
        self.state.load_segment(segment, selector.0 as u16);
    }

    #[inline(always)]
    fn load(&mut self, segment: Segment, offset: Bits, size: Size) -> Step<Bits> {
        self.memory.load(self.linear(segment, offset, size)?, size).map(Bits)
    }

    #[inline(always)]
    fn store(&mut self, segment: Segment, offset: Bits, size: Size, value: Bits) -> Step {
        self.memory.store(self.linear(segment, offset, size)?, size, value.0)
    }

    #[inline(always)]
    fn reserve(&mut self, segment: Segment, offset: Bits, size: Size) -> Step {
        self.memory.reserve(self.linear(segment, offset, size).ok(), size)
    }

    #[inline(always)]
    fn flag(&mut self, flag: Flag) -> Bits {
        Bits(self.state.flags.get(flag).into())
    }

    #[inline(always)]
    fn set_flag(&mut self, flag: Flag, truth: Bits) {
        self.state.flags.set(flag, truth.0 != 0);
    }

    #[inline(always)]
    fn set_result(&mut self, result: Bits, size: Size) {
        self.state.flags.set_result(result.signed(size).0);
    }

    #[inline(always)]
    fn fault_if(&mut self, truth: Bits, exception: Exception) -> Step {
        exit_if(truth, Exit::Fault(exception))
    }

    #[inline(always)]
    fn finish_if(&mut self, truth: Bits) -> Step {
        exit_if(truth, Exit::Finished)
    }

    #[inline(always)]
    fn jump_if(&mut self, truth: Bits, offset: Bits) -> Step {
        exit_if(truth, Exit::Jump(offset.0 as u16))
    }

    #[inline(always)]
    fn st(&mut self, depth: u8) -> Real {
        self.state.fpu.get(depth)
    }

    #[inline(always)]
    fn set_st(&mut self, depth: u8, value: Real) {
        self.state.fpu.set(depth, value);
    }

    #[inline(always)]
    fn push_st(&mut self, value: Real) {
        self.state.fpu.push(value);
    }

    #[inline(always)]
    fn pop_st(&mut self) {
        self.state.fpu.pop();
    }

    #[inline(always)]
    fn decode(&mut self, bits: Bits, format: Format) -> Real {
        Real::decode(bits.0, format)
    }

    #[inline(always)]
    fn encode(&mut self, value: Real, format: Format) -> Bits {
        Bits(self.state.fpu.encode(value, format))
    }

    #[inline(always)]
    fn calculate(&mut self, operation: Operation, left: Real, right: Real) -> Real {
        let (fpu, a, b) = (&mut self.state.fpu, left.value(), right.value());
        if matches!(operation, Operation::Divide) && b == 0.0 && a.is_normal() {
            fpu.status |= ZERO_DIVIDE;
        }
        fpu.result(match operation {
            Operation::Negate => return left.negated(),
            Operation::Absolute => return if a.is_sign_negative() { left.negated() } else { left },
            Operation::Round if a.is_nan() || fpu.round(a) == a => return left,
            Operation::Round => fpu.round(a),
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a * b,
            Operation::Divide => a / b,
            Operation::SquareRoot => a.sqrt(),
            Operation::Call(function) => function(a, b),
        })
    }

    #[inline(always)]
    fn order(&mut self, left: Real, right: Real) -> Bits {
        Bits(left.order(right).into())
    }

    #[inline(always)]
    fn set_condition(&mut self, bits: Bits, mask: u16) {
        self.state.fpu.set_condition(bits.0 as u16, mask);
    }

    #[inline(always)]
    fn status_word(&mut self) -> Bits {
        Bits(self.state.fpu.status_word().into())
    }

    #[inline(always)]
    fn control_word(&mut self) -> Bits {
        Bits(self.state.fpu.control.into())
    }

    #[inline(always)]
    fn set_control_word(&mut self, word: Bits) {
        self.state.fpu.control = word.0 as u16;
    }
}
