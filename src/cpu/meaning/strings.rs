//! One element of each string instruction. The source is at SI in any segment, and the target at ES:DI.

use super::arithmetic::Sum;
use super::{Access, Core, Outcome};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{AX, DI, Instruction, Register, SI, Segment};

#[inline(always)]
pub fn from_source<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C, C::Int> {
    let offset = cpu.pointer(it, SI);
    cpu.load(it.address.segment, offset, it.size())
}

#[inline(always)]
fn from_target<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C, C::Int> {
    let offset = cpu.pointer(it, DI);
    cpu.load(Segment::Es, offset, it.size())
}

#[inline(always)]
pub fn to_target<C: Core>(cpu: &mut C, it: Instruction, value: C::Int) -> Outcome<C> {
    let offset = cpu.pointer(it, DI);
    cpu.store(Segment::Es, offset, it.size(), value)?;
    advance(cpu, it, DI);
    Ok(())
}

#[inline(always)]
pub fn advance<C: Core>(cpu: &mut C, it: Instruction, register: Register) {
    let bytes = it.size().bytes();
    let offset = cpu.pointer(it, register) + bytes - cpu.flag(Flag::Direction) * (2 * bytes);
    cpu.set_pointer(it, register, offset);
}

/// MOVS.
#[inline(always)]
pub fn copy<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = from_source(cpu, it)?;
    to_target(cpu, it, value)?;
    advance(cpu, it, SI);
    Ok(())
}

/// STOS.
#[inline(always)]
pub fn store<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = cpu.get(AX, it.size());
    to_target(cpu, it, value)
}

/// LODS.
#[inline(always)]
pub fn load<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = from_source(cpu, it)?;
    cpu.set(AX, it.size(), value);
    advance(cpu, it, SI);
    Ok(())
}

/// CMPS.
#[inline(always)]
pub fn compare<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    Sum::difference(from_source(cpu, it)?, from_target(cpu, it)?).set_flags(cpu, it.size());
    advance(cpu, it, SI);
    advance(cpu, it, DI);
    Ok(())
}

/// SCAS.
#[inline(always)]
pub fn scan<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    Sum::difference(cpu.get(AX, it.size()), from_target(cpu, it)?).set_flags(cpu, it.size());
    advance(cpu, it, DI);
    Ok(())
}
