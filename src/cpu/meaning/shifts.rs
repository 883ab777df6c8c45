//! Shifts, rotations and single bits.
//!
//! Intel defines overflow only for a count of one. Other counts get it by the same rule.

use super::{Access, Core, Int, Outcome};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{Instruction, Place, Size};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Left,
    Right,
}

/// Only five bits count, and a count of zero changes nothing, not even the flags.
#[inline(always)]
fn count<C: Core>(cpu: &mut C, count: C::Int) -> Outcome<C, C::Int> {
    cpu.finish_if((count & 31).equals(0))?;
    Ok(count & 31)
}

#[inline(always)]
fn value_and_count<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C, (C::Int, C::Int)> {
    let (value, by) = (cpu.target(it)?, cpu.source(it.with_size(Size::Byte))?);
    Ok((value, count(cpu, by)?))
}

/// Overflow says that the last step changed the top bit.
#[inline(always)]
fn keep<C: Core>(cpu: &mut C, it: Instruction, way: Way, result: C::Int, carry: C::Int) -> Outcome<C> {
    cpu.set_target(it, result)?;
    let earlier_top = if way == Way::Left { carry } else { result.bit(it.size().bits() - 2) };
    cpu.set_flag(Flag::Carry, carry);
    cpu.set_flag(Flag::Overflow, result.top_bit(it.size()) ^ earlier_top);
    Ok(())
}

#[inline(always)]
fn keep_shifted<C: Core>(
    cpu: &mut C,
    it: Instruction,
    way: Way,
    result: C::Int,
    carry: C::Int,
) -> Outcome<C> {
    keep(cpu, it, way, result, carry)?;
    cpu.set_result(result, it.size());
    Ok(())
}

#[inline(always)]
pub fn shift<C: Core>(cpu: &mut C, it: Instruction, way: Way) -> Outcome<C> {
    let (value, count) = value_and_count(cpu, it)?;
    match way {
        Way::Left => keep_shifted(cpu, it, way, value << count, (value << count).bit(it.size().bits())),
        Way::Right => keep_shifted(cpu, it, way, value >> count, value >> (count - 1) & 1),
    }
}

#[inline(always)]
pub fn shift_signed<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (value, count) = value_and_count(cpu, it)?;
    let all_but_last = value.signed(it.size()).shift_right_signed(count - 1);
    keep_shifted(cpu, it, Way::Right, all_but_last >> 1, all_but_last & 1)
}

/// SHLD and SHRD. A word that is shifted by more than 16 comes round again after the source.
#[inline(always)]
pub fn shift_double<C: Core>(cpu: &mut C, it: Instruction, way: Way) -> Outcome<C> {
    let (value, source, bits) = (cpu.target(it)?, cpu.source(it)?, it.size().bits());
    let by = cpu.get(it.count, Size::Byte) + cpu.immediate(it);
    let count = count(cpu, by)?;
    let again = if it.size() == Size::Word { value } else { 0.into() };
    match way {
        Way::Left => {
            let all_but_last =
                (value << (64 - bits) | source << (64 - 2 * bits) | again << 16) << (count - 1);
            keep_shifted(cpu, it, way, all_but_last >> (63 - bits), all_but_last.bit(63))
        }
        Way::Right => {
            let all_but_last = (again << 32 | source << bits | value) >> (count - 1);
            keep_shifted(cpu, it, way, all_but_last >> 1, all_but_last & 1)
        }
    }
}

/// Turns a ring of `bits` by fewer than that.
#[inline(always)]
fn turn<I: Int>(ring: I, bits: u64, way: Way, count: I) -> I {
    let rest = I::from(bits) - count;
    if way == Way::Left { ring << count | ring >> rest } else { ring >> count | ring << rest }
}

#[inline(always)]
pub fn rotate<C: Core>(cpu: &mut C, it: Instruction, way: Way) -> Outcome<C> {
    let ((value, count), size) = (value_and_count(cpu, it)?, it.size());
    let result = turn(value, size.bits(), way, count & (size.bits() - 1));
    keep(cpu, it, way, result, if way == Way::Left { result & 1 } else { result.top_bit(size) })
}

#[inline(always)]
pub fn rotate_through_carry<C: Core>(cpu: &mut C, it: Instruction, way: Way) -> Outcome<C> {
    let ((value, count), bits) = (value_and_count(cpu, it)?, it.size().bits());
    let (_, count) = count.divide((bits + 1).into());
    let result = turn(cpu.flag(Flag::Carry) << bits | value, bits + 1, way, count);
    keep(cpu, it, way, result, result.bit(bits))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Nothing,
    Set,
    Reset,
    Complement,
}

/// BT, BTS, BTR and BTC. A bit's number in a register is signed, and can reach beyond a memory operand.
pub fn test_bit<C: Core>(cpu: &mut C, it: Instruction, change: Change) -> Outcome<C> {
    let (size, number) = (it.size(), cpu.source(it)?);
    let far = it.shape.target == Place::Memory && it.shape.source == Place::Register;
    let beyond = number.signed(size).shift_right_signed(3.into()) & !(size.bytes() - 1);
    let offset = cpu.offset_by(it, beyond);
    let value = if far { cpu.load(it.address.segment, offset, size)? } else { cpu.target(it)? };
    let bit = C::Int::from(1) << (number & (size.bits() - 1));
    let changed = match change {
        Change::Set => value | bit,
        Change::Reset => value & !bit,
        Change::Complement | Change::Nothing => value ^ bit,
    };
    match (change, far) {
        (Change::Nothing, _) => {}
        (_, true) => cpu.store(it.address.segment, offset, size, changed)?,
        (_, false) => cpu.set_target(it, changed)?,
    }
    cpu.set_flag(Flag::Carry, (value & bit).differs(0));
    Ok(())
}

pub fn swap_bytes<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    // Of a word, the 486 swaps the zero-extended value, and so clears it.
    let value = cpu.target(it)?;
    cpu.set_target(it, value << 24 | (value & 0xFF00) << 8 | value >> 8 & 0xFF00 | value >> 24)
}
