//! Jumps, loops, calls and returns.

use super::moves::far_pointer;
use super::{Access, Core, Int, Outcome};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{CX, Instruction, Place, SP, Segment, Size};

/// The truth of a condition, numbered as in the opcodes: each odd one is the opposite of the one before.
#[inline(always)]
pub fn holds<C: Core>(cpu: &mut C, condition: u8) -> C::Int {
    let truth = match condition >> 1 {
        0 => cpu.flag(Flag::Overflow),
        1 => cpu.flag(Flag::Carry),
        2 => cpu.flag(Flag::Zero),
        3 => cpu.flag(Flag::Carry) | cpu.flag(Flag::Zero),
        4 => cpu.flag(Flag::Sign),
        5 => cpu.flag(Flag::Parity),
        6 => cpu.flag(Flag::Sign) ^ cpu.flag(Flag::Overflow),
        _ => cpu.flag(Flag::Sign) ^ cpu.flag(Flag::Overflow) | cpu.flag(Flag::Zero),
    };
    truth ^ u64::from(condition & 1)
}

#[inline(always)]
fn destination<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C, C::Int> {
    let offset = cpu.target(it)?;
    cpu.check_jump(offset)?;
    Ok(offset)
}

#[inline(always)]
fn branch<C: Core>(cpu: &mut C, it: Instruction, truth: C::Int) -> Outcome<C> {
    cpu.jump_if(truth, u64::from(it.immediate).into())
}

#[inline(always)]
pub fn jump<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let offset = destination(cpu, it)?;
    cpu.jump(offset)
}

#[inline(always)]
pub fn jump_if<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let truth = holds(cpu, it.shape.condition);
    branch(cpu, it, truth)
}

/// JCXZ and JECXZ.
#[inline(always)]
pub fn jump_if_no_count<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let truth = cpu.pointer(it, CX).equals(0);
    branch(cpu, it, truth)
}

/// LOOP, or LOOPE and LOOPNE, which also want the zero flag to be `zero`.
#[inline(always)]
pub fn count_down<C: Core>(cpu: &mut C, it: Instruction, zero: Option<bool>) -> Outcome<C> {
    let count = cpu.pointer(it, CX);
    cpu.set_pointer(it, CX, count - 1);
    let allowed = zero.map_or(1.into(), |zero| cpu.flag(Flag::Zero).equals(u64::from(zero)));
    branch(cpu, it, count.differs(1) & allowed)
}

#[inline(always)]
pub fn call<C: Core>(cpu: &mut C, it: Instruction) -> Outcome<C> {
    let offset = destination(cpu, it)?;
    cpu.push(it.size(), [u64::from(it.next).into()])?;
    cpu.jump(offset)
}

/// JMP and CALL to another segment.
#[inline(always)]
pub fn go_far<C: Core>(cpu: &mut C, it: Instruction, calls: bool) -> Outcome<C> {
    let (offset, selector) = match it.shape.target {
        Place::Memory => far_pointer(cpu, it)?,
        _ => (u64::from(it.immediate).into(), u64::from(it.extra).into()),
    };
    cpu.check_jump(offset)?;
    if calls {
        let second = (cpu.get(SP, Size::Word) - 2 * it.size().bytes()) & 0xFFFF;
        cpu.reserve(Segment::Ss, second, it.size())?;
        let own = cpu.selector(Segment::Cs);
        cpu.push(it.size(), [own, u64::from(it.next).into()])?;
    }
    cpu.load_segment(Segment::Cs, selector);
    cpu.jump(offset)
}

/// RET and RETF.
#[inline(always)]
pub fn go_back<C: Core>(cpu: &mut C, it: Instruction, far: bool) -> Outcome<C> {
    let offset = cpu.stacked(it.size(), 0)?;
    cpu.check_jump(offset)?;
    if far {
        let selector = cpu.stacked(it.size(), 1)?;
        cpu.load_segment(Segment::Cs, selector);
    }
    let bytes = cpu.immediate(it) + (it.size().bytes() << u8::from(far));
    cpu.release(bytes);
    cpu.jump(offset)
}
