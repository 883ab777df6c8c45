//! The x87's loads, stores, arithmetic and comparisons.
//!
//! An instruction's last operand is its source, even where it is written to, and its target is ST(0)
//! unless it names two. The functions come from `libm`, which gives the same bits on every host.

use super::control::holds;
use super::{Access, Core, Int, Operation, Outcome};
use crate::cpu::flags::Flag;
use crate::cpu::fpu::{C2, CONDITION, Format};
use crate::cpu::instruction::{Instruction, Place, Size};

const DOUBLE: Format = Format::Real(Size::Qword);

#[inline(always)]
fn format(it: Instruction) -> Option<Format> {
    match it.shape.source {
        Place::Memory => Some(Format::Real(it.size())),
        Place::Integer => Some(Format::Integer(it.size())),
        _ => None,
    }
}

#[inline(always)]
fn source<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C, C::Real> {
    let Some(format) = format(it) else { return Ok(cpu.st(it.source.number)) };
    let bits = cpu.source(it)?;
    Ok(cpu.decode(bits, format))
}

#[inline(always)]
fn constant<C: Core>(cpu: &mut C, value: f64) -> C::Real {
    cpu.decode(value.to_bits().into(), DOUBLE)
}

#[inline(always)]
fn pop_as_told<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    if it.extra > 0 {
        cpu.pop_st();
    }
    if it.extra > 1 {
        cpu.pop_st();
    }
    Ok(())
}

#[inline(always)]
pub fn load<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = source(cpu, it)?;
    cpu.push_st(value);
    Ok(())
}

#[inline(always)]
pub fn load_constant<C: Core>(cpu: &mut C, _: Instruction, value: f64) -> Outcome<C> {
    let value = constant(cpu, value);
    cpu.push_st(value);
    Ok(())
}

#[inline(always)]
pub fn store<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = cpu.st(0);
    match format(it).map(|format| cpu.encode(value, format)) {
        Some(bits) => cpu.store_part(it, 0, it.size(), bits)?,
        None => cpu.set_st(it.source.number, value),
    }
    pop_as_told(cpu, it)
}

#[inline(always)]
pub fn exchange<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (top, other) = (cpu.st(0), cpu.st(it.source.number));
    cpu.set_st(0, other);
    cpu.set_st(it.source.number, top);
    Ok(())
}

/// FCMOVcc.
pub fn copy_if<C: Core>(cpu: &mut C, it: Instruction, condition: u8) -> Outcome<C> {
    let truth = holds(cpu, condition);
    cpu.finish_if(truth ^ 1)?;
    let value = cpu.st(it.source.number);
    cpu.set_st(0, value);
    Ok(())
}

#[inline(always)]
pub fn arithmetic<C: Core>(cpu: &mut C, it: Instruction, operation: Operation, reversed: bool) -> Outcome<C> {
    let (source, target) = (source(cpu, it)?, cpu.st(it.target.number));
    let (left, right) = if reversed { (source, target) } else { (target, source) };
    let result = cpu.calculate(operation, left, right);
    cpu.set_st(it.target.number, result);
    pop_as_told(cpu, it)
}

/// Replaces ST(0) by a function of it.
#[inline(always)]
pub fn apply<C: Core>(cpu: &mut C, _: Instruction, operation: Operation) -> Outcome<C> {
    let value = cpu.st(0);
    let result = cpu.calculate(operation, value, value);
    cpu.set_st(0, result);
    Ok(())
}

/// Replaces ST(1) by a function of it and ST(0), and pops.
#[inline(always)]
pub fn combine<C: Core>(cpu: &mut C, _: Instruction, function: fn(f64, f64) -> f64) -> Outcome<C> {
    let (y, x) = (cpu.st(1), cpu.st(0));
    let result = cpu.calculate(Operation::Call(function), y, x);
    cpu.set_st(1, result);
    cpu.pop_st();
    Ok(())
}

/// Replaces the angle in ST(0) by the first function of it, and pushes any other. One of 2^63 or more is
/// left alone, and sets C2.
#[inline(always)]
pub fn of_angle<C: Core>(cpu: &mut C, _: Instruction, functions: &[fn(f64, f64) -> f64]) -> Outcome<C> {
    let angle = cpu.st(0);
    let exponent = cpu.encode(angle, DOUBLE) >> 52 & 0x7FF;
    let too_large = (exponent - (1023 + 63)).is_below(1024 - 63);
    cpu.set_condition(too_large * u64::from(C2), C2);
    cpu.finish_if(too_large)?;
    for (place, &function) in functions.iter().enumerate() {
        let result = cpu.calculate(Operation::Call(function), angle, angle);
        if place == 0 { cpu.set_st(0, result) } else { cpu.push_st(result) }
    }
    Ok(())
}

#[inline(always)]
fn compare_with<C: Core>(cpu: &mut C, it: Instruction, other: C::Real) -> Outcome<C> {
    let top = cpu.st(0);
    let order = cpu.order(top, other);
    cpu.set_condition(order, CONDITION);
    pop_as_told(cpu, it)
}

#[inline(always)]
pub fn compare<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let other = source(cpu, it)?;
    compare_with(cpu, it, other)
}

/// FTST.
pub fn compare_with_zero<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let zero = constant(cpu, 0.0);
    compare_with(cpu, it, zero)
}

/// FCOMI: the condition bits go where FSTSW AX and SAHF would have put them.
pub fn compare_into_flags<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (top, other) = (cpu.st(0), cpu.st(it.source.number));
    let order = cpu.order(top, other);
    for flag in [Flag::Carry, Flag::Parity, Flag::Adjust, Flag::Zero, Flag::Sign, Flag::Overflow] {
        cpu.set_flag(flag, order.bit(8 + flag as u64));
    }
    pop_as_told(cpu, it)
}

/// FSCALE.
pub fn scale<C: Core>(cpu: &mut C, _: Instruction) -> Outcome<C> {
    let scaled = |value, power: f64| {
        if power.is_finite() { libm::scalbn(value, power as i32) } else { value * libm::exp2(power) }
    };
    let (value, power) = (cpu.st(0), cpu.st(1));
    let result = cpu.calculate(Operation::Call(scaled), value, power);
    cpu.set_st(0, result);
    Ok(())
}

/// FSTSW.
pub fn store_status<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let word = cpu.status_word();
    cpu.set_target(it.with_size(Size::Word), word)
}

/// FSTCW.
pub fn store_control<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let word = cpu.control_word();
    cpu.set_target(it.with_size(Size::Word), word)
}

/// FLDCW. Some bits of the word do not exist, and one is always set.
pub fn load_control<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let word = cpu.load_part(it, 0, Size::Word)?;
    cpu.set_control_word(word & 0x1F3F | 0x0040);
    Ok(())
}
