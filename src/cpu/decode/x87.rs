//! The x87's instructions: each one's meaning and clocks.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use iced_x86::{MemorySize, Mnemonic as M};

use super::Draft;
use super::clocks::{Clocks, always, by_place};
use super::integer::row;
use crate::cpu::fpu::CONDITION;
use crate::cpu::instruction::{Place, Register, Shape, Size};
use crate::cpu::interpreter::quick::{Code, general, rare, real};
use crate::cpu::interpreter::x87::*;
use crate::cpu::meaning::x87::*;
use crate::cpu::meaning::{Operation, meaning, moves};

const SINE: fn(f64, f64) -> f64 = |x, _| libm::sin(x);
const COSINE: fn(f64, f64) -> f64 = |x, _| libm::cos(x);
const TANGENT: fn(f64, f64) -> f64 = |x, _| libm::tan(x);
/// FPTAN pushes a 1 for the 8087's sake, whose tangent was a fraction.
const ONE: fn(f64, f64) -> f64 = |x, _| if x.is_finite() { 1.0 } else { f64::NAN };
/// F2XM1 is defined from -1 to 1. Intel's chips leave any other number as it is.
const POWER_LESS_ONE: fn(f64, f64) -> f64 = |x, _| match x {
    -1.0..=1.0 | f64::NEG_INFINITY => libm::expm1(x * LN_2),
    _ => x,
};

pub(super) fn look_up(it: &mut Draft) -> Option<(Code, Clocks)> {
    control(it).or_else(|| {
        reshape(it);
        numeric(it)
    })
}

/// Puts the operands where the meanings expect them.
fn reshape(it: &mut Draft) {
    let operands = &mut it.operands;
    match it.iced.op_count() {
        0 => operands.source = Register::numbered(1),
        1 => (operands.source, operands.target) = (operands.target, Register::numbered(0)),
        _ => {}
    }
    let (size, source) = match it.iced.memory_size() {
        MemorySize::Float32 => (Size::Dword, Place::Memory),
        MemorySize::Float64 => (Size::Qword, Place::Memory),
        MemorySize::Int16 => (Size::Word, Place::Integer),
        MemorySize::Int32 => (Size::Dword, Place::Integer),
        MemorySize::Int64 => (Size::Qword, Place::Integer),
        _ => (Size::Word, Place::Register),
    };
    it.shape = Shape::new(size, Place::Register, source);
    operands.extra = match it.iced.mnemonic() {
        M::Faddp
        | M::Fsubp
        | M::Fsubrp
        | M::Fmulp
        | M::Fdivp
        | M::Fdivrp
        | M::Fstp
        | M::Fstpnce
        | M::Fistp => 1,
        M::Fcomp | M::Ficomp | M::Fucomp | M::Fcomip | M::Fucomip => 1,
        M::Fcompp | M::Fucompp => 2,
        _ => 0,
    };
}

fn numeric(it: &Draft) -> Option<(Code, Clocks)> {
    // An integer operand is converted first.
    let [i387, i486] = if it.shape.source == Place::Integer { [42, 12] } else { [0, 0] };
    let (add, multiply) = (always(28 + i387, 10 + i486), always(43 + i387, 16 + i486));
    let (divide, loads, moves) = (always(90 + i387, 73 + i486), always(20 + i387, 3 + i486), always(20, 4));
    Some(match it.iced.mnemonic() {
        M::Fld | M::Fild => row!(it, real(load), loads),
        M::Fst | M::Fstp | M::Fstpnce => row!(it, real(store), by_place([12, 44], [3, 7])),
        M::Fist | M::Fistp => row!(it, real(store), always(88, 32)),
        M::Fxch => row!(it, general(exchange), always(18, 4)),
        M::Fldz => row!(it, general(load_constant, 0.0), moves),
        M::Fld1 => row!(it, general(load_constant, 1.0), always(24, 4)),
        M::Fldpi => row!(it, general(load_constant, PI), always(40, 8)),
        M::Fldl2e => row!(it, general(load_constant, LOG2_E), always(40, 8)),
        M::Fldl2t => row!(it, general(load_constant, LOG2_10), always(40, 8)),
        M::Fldlg2 => row!(it, general(load_constant, LOG10_2), always(40, 8)),
        M::Fldln2 => row!(it, general(load_constant, LN_2), always(40, 8)),
        M::Fadd | M::Faddp | M::Fiadd => row!(it, real(arithmetic, Operation::Add, false), add),
        M::Fsub | M::Fsubp | M::Fisub => row!(it, real(arithmetic, Operation::Subtract, false), add),
        M::Fsubr | M::Fsubrp | M::Fisubr => row!(it, real(arithmetic, Operation::Subtract, true), add),
        M::Fmul | M::Fmulp | M::Fimul => row!(it, real(arithmetic, Operation::Multiply, false), multiply),
        M::Fdiv | M::Fdivp | M::Fidiv => row!(it, real(arithmetic, Operation::Divide, false), divide),
        M::Fdivr | M::Fdivrp | M::Fidivr => row!(it, real(arithmetic, Operation::Divide, true), divide),
        M::Fchs => row!(it, general(apply, Operation::Negate), always(24, 6)),
        M::Fabs => row!(it, general(apply, Operation::Absolute), always(22, 3)),
        M::Fsqrt => row!(it, general(apply, Operation::SquareRoot), always(125, 85)),
        M::F2xm1 => row!(it, general(apply, Operation::Call(POWER_LESS_ONE)), always(343, 205)),
        M::Fsin => row!(it, general(of_angle, &[SINE]), always(446, 305)),
        M::Fcos => row!(it, general(of_angle, &[COSINE]), always(446, 305)),
        M::Fsincos => row!(it, general(of_angle, &[SINE, COSINE]), always(501, 328)),
        M::Fptan => row!(it, general(of_angle, &[TANGENT, ONE]), always(344, 236)),
        M::Fpatan => row!(it, general(combine, libm::atan2), always(400, 260)),
        M::Fyl2x => row!(it, general(combine, |y, x| y * libm::log2(x)), always(329, 262)),
        M::Fyl2xp1 => row!(it, general(combine, |y, x| y * (libm::log1p(x) * LOG2_E)), always(402, 248)),
        M::Fcom | M::Fcomp | M::Fcompp | M::Ficom | M::Ficomp | M::Fucom | M::Fucomp | M::Fucompp => {
            row!(it, real(compare), always(24 + i387, 4 + i486))
        }
        M::Ftst => row!(it, general(compare_with_zero), moves),
        M::Fcomi | M::Fcomip | M::Fucomi | M::Fucomip => row!(it, general(compare_into_flags), moves),
        M::Fcmovb => row!(it, general(copy_if, 0x2), moves),
        M::Fcmovnb => row!(it, general(copy_if, 0x3), moves),
        M::Fcmove => row!(it, general(copy_if, 0x4), moves),
        M::Fcmovne => row!(it, general(copy_if, 0x5), moves),
        M::Fcmovbe => row!(it, general(copy_if, 0x6), moves),
        M::Fcmovnbe => row!(it, general(copy_if, 0x7), moves),
        M::Fcmovu => row!(it, general(copy_if, 0xA), moves),
        M::Fcmovnu => row!(it, general(copy_if, 0xB), moves),
        _ => return None,
    })
}

fn control(it: &Draft) -> Option<(Code, Clocks)> {
    let is_extended = it.iced.memory_size() == MemorySize::Float80;
    Some(match it.iced.mnemonic() {
        M::Fld if is_extended => (rare(load_extended), always(44, 6)),
        M::Fstp if is_extended => (rare(store_extended), always(53, 6)),
        M::Fbld => (rare(load_decimal), always(270, 86)),
        M::Fbstp => (rare(store_decimal), always(523, 174)),
        M::Frndint => row!(it, general(apply, Operation::Round), always(73, 25)),
        M::Fscale => row!(it, general(scale), always(76, 31)),
        M::Fxtract => (rare(|cpu, _| within(cpu, take_apart)), always(73, 18)),
        M::Fprem => (rare(|cpu, _| within(cpu, |fpu| remainder(fpu, false))), always(114, 104)),
        M::Fprem1 => (rare(|cpu, _| within(cpu, |fpu| remainder(fpu, true))), always(140, 120)),
        M::Fxam => (rare(|cpu, _| within(cpu, examine)), always(34, 8)),
        M::Ffree => (rare(|cpu, it| within(cpu, |fpu| fpu.free(it.target.number))), always(18, 3)),
        M::Ffreep => (
            rare(|cpu, it| within(cpu, |fpu| fpu.free(it.target.number)).and(within(cpu, |fpu| fpu.pop()))),
            always(18, 3),
        ),
        M::Fincstp => (rare(|cpu, _| within(cpu, |fpu| fpu.rotate(1))), always(21, 3)),
        M::Fdecstp => (rare(|cpu, _| within(cpu, |fpu| fpu.rotate(7))), always(22, 3)),
        M::Fninit => (rare(|cpu, _| within(cpu, reset)), always(33, 17)),
        M::Fnclex => (rare(|cpu, _| within(cpu, |fpu| fpu.status &= CONDITION)), always(11, 7)),
        M::Fldcw => row!(it, general(load_control), always(19, 4)),
        M::Fnstcw => row!(it, general(store_control), always(15, 3)),
        M::Fnstsw => row!(it, general(store_status), always(15, 3)),
        M::Fldenv => (rare(load_environment), always(71, 44)),
        M::Fnstenv => (rare(store_environment), always(103, 67)),
        M::Frstor => (rare(restore), always(308, 131)),
        M::Fnsave => (rare(save), always(375, 154)),
        // The last three were for the 8087 and the 287.
        M::Wait | M::Fnop | M::Fneni | M::Fndisi | M::Fnsetpm => {
            row!(it, general(moves::nothing), always(6, 2))
        }
        _ => return None,
    })
}
