//! The bit scans.

use super::{Bits, Full, Step};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::Instruction;
use crate::cpu::meaning::Access;

/// BSF and BSR. If no bit is set, the target stays.
pub fn scan_bits(cpu: &mut Full, it: Instruction, find: fn(u64) -> u32) -> Step {
    let value = cpu.source(it)?.0;
    cpu.state.flags.set(Flag::Zero, value == 0);
    if value == 0 { Ok(()) } else { cpu.set_target(it, Bits(find(value).into())) }
}
