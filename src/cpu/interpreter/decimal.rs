//! The decimal adjustments.

use super::{Bits, Exit, Full, Step};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{AH, AX, Instruction, Size};
use crate::cpu::meaning::arithmetic::{Sign, Sum};
use crate::cpu::meaning::{Core, Exception};

fn adjusted(value: Bits, sign: Sign, by: u64) -> Bits {
    if sign == Sign::Plus { value + by } else { value - by }
}

fn low_digit_is_off(cpu: &mut Full) -> bool {
    cpu.state.word(AX) & 15 > 9 || cpu.state.flags.get(Flag::Adjust)
}

/// DAA and DAS.
pub fn adjust_packed(cpu: &mut Full, sign: Sign) -> Step {
    let (al, low) = (cpu.get(AX, Size::Byte), low_digit_is_off(cpu));
    let high = al.0 > 0x99 || cpu.state.flags.get(Flag::Carry);
    let first = adjusted(al, sign, 6 * u64::from(low));
    let result = adjusted(first, sign, 0x60 * u64::from(high));
    cpu.set(AX, Size::Byte, result);
    cpu.set_result(result, Size::Byte);
    cpu.state.flags.set(Flag::Adjust, low);
    cpu.state.flags.set(Flag::Carry, high || first.0 > 0xFF);
    Ok(())
}

/// AAA and AAS.
pub fn adjust_unpacked(cpu: &mut Full, sign: Sign) -> Step {
    let off = low_digit_is_off(cpu);
    let result = adjusted(cpu.get(AX, Size::Word), sign, 0x106 * u64::from(off)) & 0xFF0F;
    cpu.set(AX, Size::Word, result);
    cpu.set_result(result, Size::Byte);
    cpu.state.flags.set(Flag::Adjust, off);
    cpu.state.flags.set(Flag::Carry, off);
    Ok(())
}

/// AAM, in any base.
pub fn split_digits(cpu: &mut Full, it: Instruction) -> Step {
    let (al, base) = (cpu.get(AX, Size::Byte).0, u64::from(it.immediate as u8));
    let (high, low) = (al.checked_div(base).ok_or(Exit::Fault(Exception::Divide))?, al % base);
    cpu.set(AX, Size::Word, Bits(high << 8 | low));
    Sum::difference(Bits(low), Bits(0)).set_flags(cpu, Size::Byte);
    Ok(())
}

/// AAD, in any base.
pub fn join_digits(cpu: &mut Full, it: Instruction) -> Step {
    let (low, high) = (cpu.get(AX, Size::Byte), (cpu.get(AH, Size::Byte) * u64::from(it.immediate)) & 0xFF);
    cpu.set(AX, Size::Word, (low + high) & 0xFF);
    Sum::new(low, Sign::Plus, high, Bits(0)).set_flags(cpu, Size::Byte);
    Ok(())
}
