//! The x87's rare instructions: its long formats, its control, and taking numbers apart.

use std::num::FpCategory;

use super::{Bits, Full, Step};
use crate::cpu::fpu::{C0, C1, C2, C3, CONDITION, Format, Fpu, Real, ZERO_DIVIDE};
use crate::cpu::instruction::{Instruction, Size};
use crate::cpu::meaning::Access;
use crate::cpu::meaning::x87::load_control;

const EXTENDED_BYTES: u64 = 10;
const EXCEPTION_MASKS: u16 = 0x003F;
const BCD_DIGITS: u32 = 18;
const EMPTY_TAG: u64 = 3;

fn load_ten(cpu: &mut Full, it: Instruction, beyond: u64) -> Step<(u64, u16)> {
    Ok((cpu.load_part(it, beyond, Size::Qword)?.0, cpu.load_part(it, beyond + 8, Size::Word)?.0 as u16))
}

fn store_ten(cpu: &mut Full, it: Instruction, beyond: u64, (low, high): (u64, u16)) -> Step {
    cpu.store_part(it, beyond, Size::Qword, Bits(low))?;
    cpu.store_part(it, beyond + 8, Size::Word, Bits(high.into()))
}

pub fn load_extended(cpu: &mut Full, it: Instruction) -> Step {
    let (significand, head) = load_ten(cpu, it, 0)?;
    cpu.state.fpu.push(Real::from_extended(significand, head));
    Ok(())
}

pub fn store_extended(cpu: &mut Full, it: Instruction) -> Step {
    let value = cpu.state.fpu.get(0).to_extended();
    store_ten(cpu, it, 0, value)?;
    cpu.state.fpu.pop();
    Ok(())
}

pub fn load_decimal(cpu: &mut Full, it: Instruction) -> Step {
    let (low, high) = load_ten(cpu, it, 0)?;
    let digits = u128::from(high) << 64 | u128::from(low);
    let number =
        (0..BCD_DIGITS).rev().fold(0, |number, place| 10 * number + (digits >> (4 * place) & 15) as i64);
    let magnitude = Real::from_integer(number);
    cpu.state.fpu.push(if high >> 15 == 0 { magnitude } else { magnitude.negated() });
    Ok(())
}

pub fn store_decimal(cpu: &mut Full, it: Instruction) -> Step {
    const INDEFINITE: (u64, u16) = (0xC0 << 56, 0xFFFF);
    let value = cpu.state.fpu.get(0);
    let number = (cpu.state.fpu.encode(value, Format::Integer(Size::Qword)) as i64).unsigned_abs();
    let digits: u128 =
        (0..BCD_DIGITS).map(|place| u128::from(number / 10u64.pow(place) % 10) << (4 * place)).sum();
    let packed = (digits as u64, (digits >> 64) as u16 | u16::from(value.value().is_sign_negative()) << 15);
    store_ten(cpu, it, 0, if number < 10u64.pow(BCD_DIGITS) { packed } else { INDEFINITE })?;
    cpu.state.fpu.pop();
    Ok(())
}

/// For an instruction that touches nothing but the x87.
pub fn within(cpu: &mut Full, change: impl FnOnce(&mut Fpu)) -> Step {
    change(&mut cpu.state.fpu);
    Ok(())
}

/// FINIT empties the registers, but leaves what they hold.
pub fn reset(fpu: &mut Fpu) {
    (0..8).for_each(|depth| fpu.free(depth));
    fpu.control = Fpu::new().control;
    fpu.set_status_word(0);
}

/// FXTRACT.
pub fn take_apart(fpu: &mut Fpu) {
    let value = fpu.get(0).value();
    let (exponent, significand) = match libm::frexp(value) {
        _ if value == 0.0 => (f64::NEG_INFINITY, value),
        _ if !value.is_finite() => (value.abs(), value),
        (fraction, exponent) => (f64::from(exponent - 1), 2.0 * fraction),
    };
    fpu.status |= if value == 0.0 { ZERO_DIVIDE } else { 0 };
    fpu.set(0, exponent.into());
    fpu.push(significand.into());
}

/// FPREM, or FPREM1, whose quotient is rounded to nearest. Either always gets to the end in one go.
pub fn remainder(fpu: &mut Fpu, nearest: bool) {
    let (dividend, divisor) = (fpu.get(0).value(), fpu.get(1).value());
    let rest = if nearest { libm::remainder(dividend, divisor) } else { libm::fmod(dividend, divisor) };
    // What is left modulo eight divisors holds the quotient's three lowest bits.
    let eighths = libm::fmod(dividend, 8.0 * divisor);
    let quotient = libm::round(((eighths - rest) / divisor).abs()) as u16;
    let bits = [C1, C3, C0].into_iter().zip(0..).map(|(flag, bit)| flag * (quotient >> bit & 1)).sum();
    fpu.set_condition(bits, CONDITION);
    let result = fpu.result(rest);
    fpu.set(0, result);
}

/// FXAM.
pub fn examine(fpu: &mut Fpu) {
    let class = match fpu.peek(0).map(|real| real.value().classify()) {
        None => C3 | C0,
        Some(FpCategory::Nan) => C0,
        Some(FpCategory::Infinite) => C2 | C0,
        Some(FpCategory::Zero) => C3,
        Some(FpCategory::Normal | FpCategory::Subnormal) => C2,
    };
    fpu.set_condition(class | if fpu.contents(0).value().is_sign_negative() { C1 } else { 0 }, CONDITION);
}

/// The environment is seven words or doublewords. The last four say where the last instruction and its
/// operand were, and are stored as zeros.
pub fn store_environment(cpu: &mut Full, it: Instruction) -> Step {
    let fpu = &cpu.state.fpu;
    let tag = |depth| match fpu.peek(depth).map(Real::value) {
        None => EMPTY_TAG,
        Some(0.0) => 1,
        Some(value) => 2 * u64::from(!value.is_finite()),
    };
    let tags = (0..8).map(|depth| tag(depth) << (2 * fpu.place(depth))).sum();
    for (place, word) in (0..).zip([fpu.control.into(), fpu.status_word().into(), tags, 0, 0, 0, 0]) {
        cpu.store_part(it, place * it.size().bytes(), it.size(), Bits(word))?;
    }
    within(cpu, |fpu| fpu.control |= EXCEPTION_MASKS)
}

pub fn load_environment(cpu: &mut Full, it: Instruction) -> Step {
    let mut word = |place| cpu.load_part(it, place * it.size().bytes(), Size::Word);
    let (status, tags) = (word(1)?, word(2)?);
    load_control(cpu, it)?;
    within(cpu, |fpu| {
        fpu.set_status_word(status.0 as u16);
        fpu.full = std::array::from_fn(|place| tags.0 >> (2 * place) & 3 != EMPTY_TAG);
    })
}

/// Each register's depth, and where FSAVE puts it.
fn saved_registers(it: Instruction) -> impl Iterator<Item = (u8, u64)> {
    let first = 7 * it.size().bytes();
    (0..8).map(move |depth| (depth, first + EXTENDED_BYTES * u64::from(depth)))
}

pub fn save(cpu: &mut Full, it: Instruction) -> Step {
    for (depth, place) in saved_registers(it) {
        store_ten(cpu, it, place, cpu.state.fpu.contents(depth).to_extended())?;
    }
    store_environment(cpu, it)?;
    within(cpu, reset)
}

pub fn restore(cpu: &mut Full, it: Instruction) -> Step {
    load_environment(cpu, it)?;
    let full = cpu.state.fpu.full;
    for (depth, place) in saved_registers(it) {
        let (significand, head) = load_ten(cpu, it, place)?;
        cpu.state.fpu.set(depth, Real::from_extended(significand, head));
    }
    within(cpu, |fpu| fpu.full = full)
}
