//! Moving data among registers, memory and the stack.

use super::arithmetic::Numbers;
use super::control::holds;
use super::{Access, Core, Int, Outcome};
use crate::cpu::instruction::{AX, BP, BX, DX, Instruction, Place, Register, SP, Segment, Size};

#[inline(always)]
pub fn nothing<C: Core>(_: &mut C, _: Instruction) -> Outcome<C> {
    Ok(())
}

#[inline(always)]
pub fn copy<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = cpu.source(it)?;
    cpu.set_target(it, value)
}

/// CMOVcc.
pub fn copy_if<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = holds(cpu, it.shape.condition).choose(cpu.source(it)?, cpu.target(it)?);
    cpu.set_target(it, value)
}

/// SETcc.
pub fn set_if<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let truth = holds(cpu, it.shape.condition);
    cpu.set_target(it, truth)
}

/// MOVZX and MOVSX.
#[inline(always)]
pub fn extend<C: Core>(cpu: &mut C, it: Instruction, numbers: Numbers, from: Size) -> Outcome<C> {
    let value = numbers.extend(cpu.source(it.with_size(from))?, from);
    cpu.set_target(it, value)
}

/// CBW and CWDE.
#[inline(always)]
pub fn widen<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let from = if it.size() == Size::Word { Size::Byte } else { Size::Word };
    let value = cpu.get(AX, from).signed(from);
    cpu.set(AX, it.size(), value);
    Ok(())
}

/// CWD and CDQ.
#[inline(always)]
pub fn spread_sign<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = cpu.get(AX, it.size()).signed(it.size());
    cpu.set(DX, it.size(), value >> 32);
    Ok(())
}

#[inline(always)]
pub fn exchange<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (first, second) = (cpu.target(it)?, cpu.source(it)?);
    cpu.set_target(it, second)?;
    cpu.set(it.source, it.size(), first);
    Ok(())
}

/// LEA.
#[inline(always)]
pub fn load_offset<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let offset = cpu.offset(it);
    cpu.set_target(it, offset)
}

/// XLAT.
#[inline(always)]
pub fn translate<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let offset = cpu.pointer(it, BX) + cpu.get(AX, Size::Byte);
    let offset = offset & if it.address.wide { Size::Dword.mask() } else { Size::Word.mask() };
    let value = cpu.load(it.address.segment, offset, Size::Byte)?;
    cpu.set(AX, Size::Byte, value);
    Ok(())
}

#[inline(always)]
fn segment(register: Register) -> Segment {
    Segment::ALL[usize::from(register.number).min(5)]
}

#[inline(always)]
pub fn to_segment<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let selector = cpu.source(it.with_size(Size::Word))?;
    cpu.load_segment(segment(it.target), selector);
    Ok(())
}

#[inline(always)]
pub fn from_segment<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let selector = cpu.selector(segment(it.source));
    cpu.set_target(if it.shape.target == Place::Memory { it.with_size(Size::Word) } else { it }, selector)
}

/// The offset and the selector that a memory operand holds.
#[inline(always)]
pub fn far_pointer<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C, (C::Int, C::Int)> {
    Ok((cpu.load_part(it, 0, it.size())?, cpu.load_part(it, it.size().bytes(), Size::Word)?))
}

/// LDS, LES, LFS, LGS and LSS.
#[inline(always)]
pub fn load_far_pointer<C: Core>(cpu: &mut C, it: Instruction, segment: Segment) -> Outcome<C> {
    let (offset, selector) = far_pointer(cpu, it)?;
    cpu.load_segment(segment, selector);
    cpu.set_target(it, offset)
}

#[inline(always)]
pub fn push<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = cpu.target(it)?;
    cpu.push(it.size(), [value])
}

#[inline(always)]
pub fn pop<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (size, value) = (it.size(), cpu.stacked(it.size(), 0)?);
    if it.shape.target == Place::Register {
        cpu.release(size.bytes());
        return cpu.set_target(it, value);
    }
    // An address that is based on ESP is worked out as after the pop.
    cpu.store_part(it, if it.address.base == SP { size.bytes() } else { 0 }, size, value)?;
    cpu.release(size.bytes());
    Ok(())
}

#[inline(always)]
pub fn push_segment<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let selector = cpu.selector(segment(it.target));
    cpu.push(it.size(), [selector])
}

#[inline(always)]
pub fn pop_segment<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let selector = cpu.stacked(Size::Word, 0)?;
    cpu.release(it.size().bytes());
    cpu.load_segment(segment(it.target), selector);
    Ok(())
}

#[inline(always)]
pub fn push_all<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let values: [_; 8] = std::array::from_fn(|number| cpu.get(Register::numbered(number as u8), it.size()));
    cpu.push(it.size(), values)
}

#[inline(always)]
pub fn pop_all<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let mut values = [0.into(); 8];
    for (depth, value) in (0..).zip(values.iter_mut().rev()) {
        *value = cpu.stacked(it.size(), depth)?;
    }
    cpu.release(8 * it.size().bytes());
    for (register, value) in (0..).map(Register::numbered).zip(values).filter(|&(register, _)| register != SP)
    {
        cpu.set(register, it.size(), value);
    }
    Ok(())
}

pub fn enter<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (size, level) = (it.size(), u64::from(it.extra % 32));
    let slot = |from: C::Int, depth: u64| (from - depth * size.bytes()) & 0xFFFF;
    let (top, outer) = (cpu.get(SP, Size::Word), cpu.get(BP, size));
    let frame = slot(top, 1);
    cpu.store(Segment::Ss, frame, size, outer)?;
    // A nested procedure gets the frame pointers of all those around it, and then its own.
    for depth in 1..=level {
        let pointer = if depth == level { frame } else { cpu.load(Segment::Ss, slot(outer, depth), size)? };
        cpu.store(Segment::Ss, slot(frame, depth), size, pointer)?;
    }
    cpu.set(BP, size, frame);
    let top = slot(frame, level) - cpu.immediate(it);
    cpu.set(SP, Size::Word, top);
    Ok(())
}

#[inline(always)]
pub fn leave<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let frame = cpu.get(BP, Size::Word);
    let outer = cpu.load(Segment::Ss, frame, it.size())?;
    cpu.set(SP, Size::Word, frame + it.size().bytes());
    cpu.set(BP, it.size(), outer);
    Ok(())
}
