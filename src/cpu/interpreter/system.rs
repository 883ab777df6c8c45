//! Interrupts, ports, the flags as a whole, and the system registers.

use super::{Bits, Exit, Full, Step};
use crate::bios::regs::FarPointer;
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{AX, BX, CX, DX, Instruction, Place, SI, SP, Segment, Size};
use crate::cpu::meaning::{Access, Core, Exception, Int, strings};
use crate::cpu::state::{State, Table};

/// In CR0.
const PROTECTION_ENABLE: u32 = 1;

pub fn invalid(_: &mut Full, _: Instruction) -> Step {
    Err(Exit::Fault(Exception::InvalidOpcode))
}

/// Enters a handler that will return to `back`. A stack that would straddle its segment's end shuts a
/// real CPU down; here it runs over the end.
pub fn interrupt(cpu: &mut Full, vector: u8, back: u16) {
    let (state, pins) = (&mut *cpu.state, &mut cpu.memory);
    let handler = pins.read(state.idt.base.wrapping_add(4 * u32::from(vector)), Size::Dword) as u32;
    for word in [state.flags.bits() as u16, state.selector(Segment::Cs), back] {
        state.set_word(SP, state.word(SP).wrapping_sub(2));
        pins.write(state.stack().linear(), Size::Word, word.into());
    }
    state.flags.set(Flag::Interrupt, false);
    state.flags.set(Flag::Trap, false);
    (state.halted, state.repeating) = (false, false);
    state.jump(FarPointer::from(handler));
}

/// Enters an exception's handler, which will return to the instruction at `ip`.
pub fn fault(cpu: &mut Full, exception: Exception, ip: u16) {
    interrupt(cpu, exception as u8, ip);
    cpu.state.exception = Some((exception as u8, cpu.state.stack()));
}

/// INT.
pub fn call_vector(cpu: &mut Full, it: Instruction, vector: u8) -> Step {
    interrupt(cpu, vector, it.next);
    // The trap flag, which is now clear, does not strike at the handler's door.
    cpu.state.shadowed = true;
    Err(Exit::Jump(cpu.state.ip))
}

/// INTO.
pub fn call_if_overflow(cpu: &mut Full, it: Instruction) -> Step {
    if cpu.state.flags.get(Flag::Overflow) { call_vector(cpu, it, 4) } else { Ok(()) }
}

pub fn return_from_interrupt(cpu: &mut Full, it: Instruction) -> Step {
    let size = it.size();
    let (offset, selector, flags) = (cpu.stacked(size, 0)?, cpu.stacked(size, 1)?, cpu.stacked(size, 2)?);
    cpu.check_jump(offset)?;
    cpu.release(3 * size.bytes());
    cpu.load_segment(Segment::Cs, selector);
    cpu.state.flags.merge(flags.0 as u32, size.mask() as u32);
    cpu.jump(offset)
}

pub fn check_bounds(cpu: &mut Full, it: Instruction) -> Step {
    let size = it.size();
    let [value, least, greatest] =
        [cpu.target(it)?, cpu.load_part(it, 0, size)?, cpu.load_part(it, size.bytes(), size)?]
            .map(|bits| bits.signed(size).0 as i64);
    if (least..=greatest).contains(&value) { Ok(()) } else { Err(Exit::Fault(Exception::Bound)) }
}

pub fn halt(cpu: &mut Full, _: Instruction) -> Step {
    cpu.state.halted = true;
    Ok(())
}

/// CLI and STI.
pub fn set_interrupts(cpu: &mut Full, on: bool) -> Step {
    cpu.state.shadowed = on && !cpu.state.flags.get(Flag::Interrupt);
    cpu.state.flags.set(Flag::Interrupt, on);
    Ok(())
}

/// A load of SS keeps interrupts out until SP has been loaded too.
pub fn with_shadow(cpu: &mut Full, it: Instruction, load: super::Routine) -> Step {
    load(cpu, it)?;
    cpu.state.shadowed = true;
    Ok(())
}

pub fn push_flags(cpu: &mut Full, it: Instruction) -> Step {
    cpu.push(it.size(), [Bits(cpu.state.flags.bits().into())])
}

pub fn pop_flags(cpu: &mut Full, it: Instruction) -> Step {
    let flags = cpu.stacked(it.size(), 0)?;
    cpu.release(it.size().bytes());
    cpu.state.flags.merge(flags.0 as u32, it.size().mask() as u32);
    Ok(())
}

fn port(cpu: &Full, it: Instruction) -> u16 {
    let is_given = it.shape.target == Place::Immediate || it.shape.source == Place::Immediate;
    if is_given { it.immediate as u16 } else { cpu.state.word(DX) }
}

pub fn input(cpu: &mut Full, it: Instruction) -> Step {
    let value = cpu.memory.read_port(port(cpu, it), it.size());
    cpu.state.set(AX, it.size(), value);
    Ok(())
}

pub fn output(cpu: &mut Full, it: Instruction) -> Step {
    cpu.memory.write_port(port(cpu, it), it.size(), cpu.state.get(AX, it.size()));
    Ok(())
}

pub fn input_string(cpu: &mut Full, it: Instruction) -> Step {
    let value = cpu.memory.read_port(cpu.state.word(DX), it.size());
    strings::to_target(cpu, it, Bits(value.into()))
}

pub fn output_string(cpu: &mut Full, it: Instruction) -> Step {
    let value = strings::from_source(cpu, it)?;
    cpu.memory.write_port(cpu.state.word(DX), it.size(), value.0 as u32);
    strings::advance(cpu, it, SI);
    Ok(())
}

pub fn read_time_stamp(cpu: &mut Full, _: Instruction) -> Step {
    let clocks = Bits(cpu.memory.time_stamp());
    cpu.set(AX, Size::Dword, clocks);
    cpu.set(DX, Size::Dword, clocks >> 32);
    Ok(())
}

/// CPUID, as on a late 486DX2 that also has a time stamp counter and CMOV.
pub fn identify(cpu: &mut Full, _: Instruction) -> Step {
    const FPU_TSC_CMOV: u32 = 1 | 1 << 4 | 1 << 15;
    let [first, second, third] = [b"Genu", b"ineI", b"ntel"].map(|text| u32::from_le_bytes(*text));
    let values = if cpu.state.get(AX, Size::Dword) == 0 {
        [1, first, second, third]
    } else {
        [0x435, 0, FPU_TSC_CMOV, 0]
    };
    for (register, value) in [AX, BX, DX, CX].into_iter().zip(values) {
        cpu.state.set(register, Size::Dword, value);
    }
    Ok(())
}

fn set_system(cpu: &mut Full, number: u8, value: u32) -> Step {
    if number == 0 && value & PROTECTION_ENABLE != 0 {
        return Err(Exit::ProtectedMode);
    }
    cpu.state.system[usize::from(number & 15)] = value;
    Ok(())
}

/// MOV to a control or debug register.
pub fn to_system(cpu: &mut Full, it: Instruction) -> Step {
    set_system(cpu, it.target.number, cpu.state.get(it.source, Size::Dword))
}

pub fn from_system(cpu: &mut Full, it: Instruction) -> Step {
    cpu.state.set(it.target, Size::Dword, cpu.state.system[usize::from(it.source.number & 15)]);
    Ok(())
}

/// LMSW.
pub fn load_machine_status(cpu: &mut Full, it: Instruction) -> Step {
    let status = cpu.target(it.with_size(Size::Word))?.0 as u32;
    set_system(cpu, 0, cpu.state.system[0] & !15 | status & 15)
}

/// SMSW.
pub fn store_machine_status(cpu: &mut Full, it: Instruction) -> Step {
    let it = if it.shape.target == Place::Memory { it.with_size(Size::Word) } else { it };
    cpu.set_target(it, Bits(cpu.state.system[0].into()))
}

/// LGDT and LIDT. Without an operand-size prefix the base has the 286's 24 bits.
pub fn load_table(cpu: &mut Full, it: Instruction, table: fn(&mut State) -> &mut Table) -> Step {
    let (limit, base) =
        (cpu.load_part(it, 0, Size::Word)?.0 as u16, cpu.load_part(it, 2, Size::Dword)?.0 as u32);
    *table(cpu.state) = Table { limit, base: if it.size() == Size::Word { base & 0xFF_FFFF } else { base } };
    Ok(())
}

pub fn store_table(cpu: &mut Full, it: Instruction, table: Table) -> Step {
    cpu.store_part(it, 0, Size::Word, Bits(table.limit.into()))?;
    cpu.store_part(it, 2, Size::Dword, Bits(table.base.into()))
}
