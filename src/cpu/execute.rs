//! One instruction on the full interpreter, with its exceptions and the single-step trap.

use super::flags::Flag;
use super::instruction::Instruction;
use super::interpreter::quick::Op;
use super::interpreter::{Exit, Full, Pins, system};
use super::state::State;

const SINGLE_STEP: u8 = 1;

/// What is to happen after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    /// The next one of its run may follow.
    Next,
    Elsewhere,
    /// It has raised an exception.
    Handler,
    Service,
    ProtectedMode,
}

/// Also returns the picoseconds that the CPU itself took.
#[inline]
pub fn execute(state: &mut State, pins: &mut dyn Pins, op: &Op) -> (Then, u64) {
    let (traps, resumes) = (state.flags.get(Flag::Trap), state.repeating);
    (state.ip, state.shadowed, state.repeating) = (op.at.offset, false, false);
    let cpu = &mut Full { state, memory: pins };
    let (next, cost, other_cost) = (op.operands.next, u64::from(op.cost), u64::from(op.other_cost));
    let (ip, then, cost) = match (op.code.full)(cpu, Instruction { shape: op.shape, operands: &op.operands })
    {
        Ok(()) | Err(Exit::Finished) => (next, Then::Next, cost),
        Err(Exit::Jump(ip)) => (ip, Then::Elsewhere, other_cost),
        Err(Exit::Repeated { elements, more }) => {
            cpu.state.repeating = more;
            let cost = if resumes { 0 } else { cost } + other_cost * u64::from(elements);
            if more { (op.at.offset, Then::Elsewhere, cost) } else { (next, Then::Next, cost) }
        }
        Err(Exit::Service) => return (Then::Service, cost),
        Err(Exit::ProtectedMode) => return (Then::ProtectedMode, cost),
        Err(Exit::GiveUp) => unreachable!("only the quick interpreter gives up"),
        Err(Exit::Fault(exception)) => {
            system::fault(cpu, exception, op.at.offset);
            return (Then::Handler, cost);
        }
    };
    cpu.state.ip = ip;
    if traps && !cpu.state.shadowed {
        system::interrupt(cpu, SINGLE_STEP, ip);
        return (Then::Handler, cost);
    }
    (then, cost)
}
