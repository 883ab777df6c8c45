//! Reaching an instruction's operands, and the stack.

use super::{Core, Int, Outcome};
use crate::cpu::instruction::{Constant, Instruction, Place, Register, SP, Segment, Size};

pub trait Access: Core {
    #[inline(always)]
    fn immediate(&mut self, it: Instruction) -> Self::Int {
        self.constant(it, Constant::Immediate)
    }

    /// A register that holds an offset or a count, in the instruction's address size.
    #[inline(always)]
    fn pointer(&mut self, it: Instruction, register: Register) -> Self::Int {
        if it.address.wide { self.get(register, Size::Dword) } else { self.get(register, Size::Word) }
    }

    #[inline(always)]
    fn set_pointer(&mut self, it: Instruction, register: Register, value: Self::Int) {
        if it.address.wide {
            self.set(register, Size::Dword, value)
        } else {
            self.set(register, Size::Word, value)
        }
    }

    /// The offset of the memory operand, and `beyond` bytes on.
    #[inline(always)]
    fn offset_by(&mut self, it: Instruction, beyond: Self::Int) -> Self::Int {
        let address = &it.address;
        let mut sum = |size: Size, scale: u8| {
            let registers =
                self.get(address.base, size) + (self.get(address.index, size) << u64::from(scale));
            (registers + self.constant(it, Constant::Displacement) + beyond) & size.mask()
        };
        if address.wide {
            std::hint::cold_path();
            sum(Size::Dword, address.scale)
        } else {
            sum(Size::Word, 0)
        }
    }

    #[inline(always)]
    fn offset(&mut self, it: Instruction) -> Self::Int {
        self.offset_by(it, 0.into())
    }

    /// A part of a memory operand.
    #[inline(always)]
    fn load_part(&mut self, it: Instruction, beyond: u64, size: Size) -> Outcome<Self, Self::Int> {
        let offset = self.offset_by(it, beyond.into());
        self.load(it.address.segment, offset, size)
    }

    #[inline(always)]
    fn store_part(&mut self, it: Instruction, beyond: u64, size: Size, value: Self::Int) -> Outcome<Self> {
        let offset = self.offset_by(it, beyond.into());
        self.store(it.address.segment, offset, size, value)
    }

    #[inline(always)]
    fn operand(&mut self, it: Instruction, place: Place, register: Register) -> Outcome<Self, Self::Int> {
        match place {
            Place::Register => Ok(self.get(register, it.size())),
            Place::Immediate => Ok(self.immediate(it) & it.size().mask()),
            Place::Memory | Place::Integer => self.load_part(it, 0, it.size()),
        }
    }

    #[inline(always)]
    fn source(&mut self, it: Instruction) -> Outcome<Self, Self::Int> {
        self.operand(it, it.shape.source, it.source)
    }

    #[inline(always)]
    fn target(&mut self, it: Instruction) -> Outcome<Self, Self::Int> {
        self.operand(it, it.shape.target, it.target)
    }

    #[inline(always)]
    fn set_target(&mut self, it: Instruction, value: Self::Int) -> Outcome<Self> {
        if it.shape.target != Place::Register {
            return self.store_part(it, 0, it.size(), value);
        }
        self.set(it.target, it.size(), value);
        Ok(())
    }

    /// Pushes the values in their order.
    #[inline(always)]
    fn push<const N: usize>(&mut self, size: Size, values: [Self::Int; N]) -> Outcome<Self> {
        let mut top = self.get(SP, Size::Word);
        for value in values {
            top = (top - size.bytes()) & 0xFFFF;
            self.store(Segment::Ss, top, size, value)?;
        }
        self.set(SP, Size::Word, top);
        Ok(())
    }

    /// What the pop after the next `depth` would give.
    #[inline(always)]
    fn stacked(&mut self, size: Size, depth: u64) -> Outcome<Self, Self::Int> {
        let offset = (self.get(SP, Size::Word) + depth * size.bytes()) & 0xFFFF;
        self.load(Segment::Ss, offset, size)
    }

    #[inline(always)]
    fn release(&mut self, bytes: impl Into<Self::Int>) {
        let top = self.get(SP, Size::Word);
        self.set(SP, Size::Word, top + bytes.into());
    }

    /// Fails if a jump to `offset` would leave the code segment.
    #[inline(always)]
    fn check_jump(&mut self, offset: Self::Int) -> Outcome<Self> {
        self.fault_if((offset >> 16).differs(0), super::Exception::Protection)
    }

    #[inline(always)]
    fn jump(&mut self, offset: Self::Int) -> Outcome<Self> {
        self.jump_if(1.into(), offset)
    }
}

impl<C: Core> Access for C {}
