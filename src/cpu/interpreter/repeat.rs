//! The REP prefixes. A string is done in bursts, between which the beam moves and interrupts come in.

use super::{Bits, Exit, Full, Routine, Run, Step};
use crate::cpu::flags::Flag;
use crate::cpu::instruction::{AX, CX, DI, Instruction, Register, SI, Segment};
use crate::cpu::meaning::Access;
use crate::time::Time;

/// What a string instruction does with its elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Traffic {
    Copy,
    Fill,
    Read,
    /// It goes on while the zero flag is this.
    Compare(bool),
    /// Each element has an instant of its own.
    Port,
}

/// The linear address at a pointer, and how many elements there are from it to the segment's end.
fn stretch(cpu: &mut Full, it: Instruction, segment: Segment, pointer: Register) -> (u32, u32) {
    let (descriptor, offset) = (cpu.state.segments[segment as usize], cpu.pointer(it, pointer).0);
    let end = 1 + u64::from(if it.address.wide { descriptor.limit } else { 0xFFFF });
    let elements = (end.saturating_sub(offset) / it.size().bytes()).min(u32::MAX.into());
    (descriptor.base.wrapping_add(offset as u32), elements as u32)
}

/// The instruction's immediate holds the picoseconds that an element takes.
pub fn repeat(cpu: &mut Full, it: Instruction, element: Routine, traffic: Traffic) -> Step {
    let count = cpu.pointer(it, CX).0 as u32;
    let (from, source_room) = stretch(cpu, it, it.address.segment, SI);
    let (to, target_room) = stretch(cpu, it, Segment::Es, DI);
    let burst = match traffic {
        _ if traffic == Traffic::Port || cpu.state.flags.get(Flag::Trap) => 1,
        _ => {
            let (reads, writes) =
                (traffic != Traffic::Fill, matches!(traffic, Traffic::Copy | Traffic::Fill));
            let each = Time::from_picos(it.immediate.into());
            cpu.memory.burst(each, it.size(), reads.then_some(from), writes.then_some(to))
        }
    }
    .min(count);

    let (run, elements) = match traffic {
        _ if cpu.state.flags.get(Flag::Direction) => (Run::Fill(0), 0),
        Traffic::Copy => (Run::CopyFrom(from), burst.min(source_room).min(target_room)),
        Traffic::Fill => (Run::Fill(cpu.state.get(AX, it.size())), burst.min(target_room)),
        _ => (Run::Fill(0), 0),
    };
    if elements > 1 && cpu.memory.write_run(run, to, it.size(), elements) {
        for pointer in [DI].into_iter().chain((traffic == Traffic::Copy).then_some(SI)) {
            let moved = cpu.pointer(it, pointer) + u64::from(elements) * it.size().bytes();
            cpu.set_pointer(it, pointer, moved);
        }
        cpu.set_pointer(it, CX, Bits((count - elements).into()));
        return Err(Exit::Repeated { elements, more: elements < count });
    }

    for elements in 1..=burst {
        element(cpu, it)?;
        cpu.set_pointer(it, CX, Bits((count - elements).into()));
        if traffic == Traffic::Compare(!cpu.state.flags.get(Flag::Zero)) {
            return Err(Exit::Repeated { elements, more: false });
        }
    }
    Err(Exit::Repeated { elements: burst, more: burst < count })
}
