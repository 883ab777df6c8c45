//! Sums, logic, products and quotients.

use super::{Access, Core, Exception, Int, Outcome};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{AH, AX, DX, Instruction, Register, Size};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

#[derive(Clone, Copy)]
pub enum Logic {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy)]
pub enum Numbers {
    Unsigned,
    Signed,
}

impl Numbers {
    /// The low `size` of a value, extended.
    #[inline(always)]
    pub fn extend<I: Int>(self, value: I, size: Size) -> I {
        match self {
            Numbers::Unsigned => value & size.mask(),
            Numbers::Signed => value.signed(size),
        }
    }
}

/// A sum or a difference, with its carry or borrow still on top.
pub struct Sum<I> {
    sign: Sign,
    left: I,
    right: I,
    total: I,
}

impl<I: Int> Sum<I> {
    #[inline(always)]
    pub fn new(left: I, sign: Sign, right: I, carry: I) -> Sum<I> {
        let total = if sign == Sign::Plus { left + right + carry } else { left - right - carry };
        Sum { sign, left, right, total }
    }

    #[inline(always)]
    pub fn difference(left: I, right: I) -> Sum<I> {
        Sum::new(left, Sign::Minus, right, 0.into())
    }

    #[inline(always)]
    fn set_flags_but_carry<C: Core<Int = I>>(&self, cpu: &mut C, size: Size) {
        let Sum { sign, left, right, total } = *self;
        let overflow = (left ^ total) & (right ^ if sign == Sign::Plus { total } else { left });
        cpu.set_flag(Flag::Overflow, overflow.top_bit(size));
        cpu.set_flag(Flag::Adjust, (left ^ right ^ total).bit(4));
        cpu.set_result(total, size);
    }

    #[inline(always)]
    pub fn set_flags<C: Core<Int = I>>(&self, cpu: &mut C, size: Size) {
        self.set_flags_but_carry(cpu, size);
        cpu.set_flag(Flag::Carry, self.total.bit(size.bits()));
    }

    #[inline(always)]
    fn keep<C: Core<Int = I>>(&self, cpu: &mut C, it: Instruction) -> Outcome<C> {
        cpu.set_target(it, self.total)?;
        self.set_flags(cpu, it.size());
        Ok(())
    }
}

/// ADD and SUB.
#[inline(always)]
pub fn sum<C: Core>(cpu: &mut C, it: Instruction, sign: Sign) -> Outcome<C> {
    Sum::new(cpu.target(it)?, sign, cpu.source(it)?, 0.into()).keep(cpu, it)
}

/// ADC and SBB.
#[inline(always)]
pub fn sum_with_carry<C: Core>(cpu: &mut C, it: Instruction, sign: Sign) -> Outcome<C> {
    Sum::new(cpu.target(it)?, sign, cpu.source(it)?, cpu.flag(Flag::Carry)).keep(cpu, it)
}

#[inline(always)]
pub fn compare<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    Sum::difference(cpu.target(it)?, cpu.source(it)?).set_flags(cpu, it.size());
    Ok(())
}

#[inline(always)]
pub fn negate<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    Sum::difference(0.into(), cpu.target(it)?).keep(cpu, it)
}

/// INC and DEC.
#[inline(always)]
pub fn step<C: Core>(cpu: &mut C, it: Instruction, sign: Sign) -> Outcome<C> {
    let sum = Sum::new(cpu.target(it)?, sign, 1.into(), 0.into());
    cpu.set_target(it, sum.total)?;
    sum.set_flags_but_carry(cpu, it.size());
    Ok(())
}

pub fn exchange_and_add<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let sum = Sum::new(cpu.target(it)?, Sign::Plus, cpu.source(it)?, 0.into());
    sum.keep(cpu, it)?;
    if it.source != it.target {
        cpu.set(it.source, it.size(), sum.left);
    }
    Ok(())
}

pub fn compare_and_exchange<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let (expected, found, new) = (cpu.get(AX, it.size()), cpu.target(it)?, cpu.source(it)?);
    let same = expected.equals(found);
    cpu.set_target(it, same.choose(new, found))?;
    Sum::difference(expected, found).set_flags(cpu, it.size());
    cpu.finish_if(same)?;
    cpu.set(AX, it.size(), found);
    Ok(())
}

#[inline(always)]
fn set_logic_flags<C: Core>(cpu: &mut C, result: C::Int, size: Size) {
    for flag in [Flag::Carry, Flag::Adjust, Flag::Overflow] {
        cpu.set_flag(flag, 0.into());
    }
    cpu.set_result(result, size);
}

#[inline(always)]
pub fn logic<C: Core>(cpu: &mut C, it: Instruction, logic: Logic) -> Outcome<C> {
    let (left, right) = (cpu.target(it)?, cpu.source(it)?);
    let result = match logic {
        Logic::And => left & right,
        Logic::Or => left | right,
        Logic::Xor => left ^ right,
    };
    cpu.set_target(it, result)?;
    set_logic_flags(cpu, result, it.size());
    Ok(())
}

#[inline(always)]
pub fn test<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let result = cpu.target(it)? & cpu.source(it)?;
    set_logic_flags(cpu, result, it.size());
    Ok(())
}

#[inline(always)]
pub fn not<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let value = cpu.target(it)?;
    cpu.set_target(it, !value)
}

/// Where the upper half of a product or a dividend is.
#[inline(always)]
fn upper_half(size: Size) -> Register {
    if size == Size::Byte { AH } else { DX }
}

/// Carry and overflow say that the lower half does not hold the product. The other flags stay.
#[inline(always)]
fn product<C: Core>(cpu: &mut C, left: C::Int, right: C::Int, size: Size, numbers: Numbers) -> C::Int {
    let product = numbers.extend(left, size) * numbers.extend(right, size);
    let overflow = product.differs(numbers.extend(product, size));
    cpu.set_flag(Flag::Carry, overflow);
    cpu.set_flag(Flag::Overflow, overflow);
    product
}

/// MUL, and IMUL with one operand.
#[inline(always)]
pub fn multiply_wide<C: Core>(cpu: &mut C, it: Instruction, numbers: Numbers) -> Outcome<C> {
    let (size, right) = (it.size(), cpu.target(it)?);
    let left = cpu.get(AX, size);
    let product = product(cpu, left, right, size, numbers);
    cpu.set(AX, size, product);
    cpu.set(upper_half(size), size, product >> size.bits());
    Ok(())
}

/// IMUL with two operands, or by an immediate third.
#[inline(always)]
pub fn multiply<C: Core>(cpu: &mut C, it: Instruction, by_immediate: bool) -> Outcome<C> {
    let left = cpu.source(it)?;
    let right = if by_immediate { cpu.immediate(it) } else { cpu.target(it)? };
    let product = product(cpu, left, right, it.size(), Numbers::Signed);
    cpu.set_target(it, product)
}

#[inline(always)]
pub fn divide<C: Core>(cpu: &mut C, it: Instruction, numbers: Numbers) -> Outcome<C> {
    let size = it.size();
    let divisor = numbers.extend(cpu.target(it)?, size);
    let dividend = numbers.extend(cpu.get(upper_half(size), size), size) << size.bits() | cpu.get(AX, size);
    cpu.fault_if(divisor.equals(0), Exception::Divide)?;
    let (quotient, remainder) = match numbers {
        Numbers::Unsigned => dividend.divide(divisor),
        Numbers::Signed => dividend.divide_signed(divisor),
    };
    cpu.fault_if(quotient.differs(numbers.extend(quotient, size)), Exception::Divide)?;
    cpu.set(AX, size, quotient);
    cpu.set(upper_half(size), size, remainder);
    Ok(())
}

/// CLC, STC, CLD and STD.
#[inline(always)]
pub fn assign_flag<C: Core>(cpu: &mut C, _: Instruction, flag: Flag, on: bool) -> Outcome<C> {
    cpu.set_flag(flag, u64::from(on).into());
    Ok(())
}

#[inline(always)]
pub fn complement_carry<C: Core>(cpu: &mut C, _: Instruction) -> Outcome<C> {
    let carry = cpu.flag(Flag::Carry);
    cpu.set_flag(Flag::Carry, carry ^ 1);
    Ok(())
}

/// SALC, which Intel left out of its manuals.
#[inline(always)]
pub fn spread_carry<C: Core>(cpu: &mut C, _: Instruction) -> Outcome<C> {
    let carry = cpu.flag(Flag::Carry);
    cpu.set(AX, Size::Byte, carry * 0xFF);
    Ok(())
}

/// The flags that LAHF and SAHF move.
const IN_AH: [Flag; 5] = [Flag::Carry, Flag::Parity, Flag::Adjust, Flag::Zero, Flag::Sign];

/// LAHF. Bit 1 is always set.
pub fn flags_to_ah<C: Core>(cpu: &mut C, _: Instruction) -> Outcome<C> {
    let bits = IN_AH.into_iter().fold(C::Int::from(2), |bits, flag| bits | cpu.flag(flag) << flag as u64);
    cpu.set(AH, Size::Byte, bits);
    Ok(())
}

/// SAHF.
pub fn ah_to_flags<C: Core>(cpu: &mut C, _: Instruction) -> Outcome<C> {
    let bits = cpu.get(AH, Size::Byte);
    IN_AH.into_iter().for_each(|flag| cpu.set_flag(flag, bits.bit(flag as u64)));
    Ok(())
}
