//! Threaded code. Each decoded instruction holds a function that is made for its meaning and shape, and
//! that ends by calling the next one's.

use super::{Exit, Full, Interpreter, Memory, Routine, Step};
use crate::bios::regs::FarPointer;
use crate::cpu::compiler::{Emit, emit};
use crate::cpu::instruction::Place::{self, Immediate, Integer, Memory as InMemory, Register};
use crate::cpu::instruction::Size::{self, Byte, Dword, Qword, Word};
use crate::cpu::instruction::{Instruction, Operands, Shape};
use crate::cpu::meaning::Meaning;
use crate::cpu::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::high_memory::HighMemory;
use crate::hardware::ram;

const OP_BITS: u32 = 18;
/// As many as can be counted in a [`Pause`]. They take 18 MB.
pub const MOST_OPS: usize = 1 << OP_BITS;

/// Runs from the first of some instructions while any of so many picoseconds are left.
type Thread = fn(&mut State, &mut Direct, &[Op], i64) -> Pause;

/// Where a run stopped. It is one number so that the compiler can turn each call of the next instruction
/// into a jump.
#[derive(Clone, Copy)]
pub struct Pause(i64);

impl Pause {
    #[inline(always)]
    fn new(time_left: i64, undone: usize) -> Pause {
        Pause(time_left << OP_BITS | undone as i64)
    }

    /// Below zero if the last instruction ran over.
    pub fn time_left(self) -> i64 {
        self.0 >> OP_BITS
    }

    /// If an instruction needs the full interpreter: how many there are from it to the end. Otherwise 0, and
    /// IP is set.
    pub fn undone(self) -> usize {
        self.0 as usize % MOST_OPS
    }
}

/// An instruction's meaning, for both interpreters and for the compiler.
#[derive(Clone, Copy)]
pub struct Code {
    pub quick: Thread,
    pub full: Routine,
    /// The compiler has only what the quick interpreter has.
    #[cfg_attr(not(feature = "compiler"), allow(dead_code))]
    pub emit: Option<Emit>,
}

/// An instruction that is ready to run.
#[derive(Clone, Copy)]
pub struct Op {
    pub code: Code,
    pub operands: Operands,
    pub shape: Shape,
    pub at: FarPointer,
    /// Picoseconds that it takes, and that it takes if it jumps or for each element that it repeats.
    pub cost: u32,
    pub other_cost: u32,
}

impl Op {
    /// A mark that ends a run where this instruction is.
    pub fn instead(&self) -> Op {
        let quick: Thread = |state, _, ops, time_left| pause_at(state, ops[0].at.offset, time_left);
        Op { code: Code { quick, ..rare(|_, _| Err(Exit::GiveUp)) }, ..*self }
    }

    /// A mark that ends a run after this instruction.
    pub fn after(&self) -> Op {
        Op { at: FarPointer { offset: self.operands.next, ..self.at }, ..self.instead() }
    }
}

struct Near<'a, 'b> {
    direct: &'a mut Direct<'b>,
    /// The picoseconds that this instruction's accesses to video memory have taken.
    bus_time: u32,
}

impl Memory for Near<'_, '_> {
    #[inline(always)]
    fn load(&mut self, address: u64, size: Size) -> Step<u64> {
        let Direct { cells, card, high, video } = self.direct;
        if let Some(value) = ram::load(cells, address, size.bytes() as usize) {
            return Ok(value);
        }
        std::hint::cold_path();
        if HighMemory::is_upper(address, size.bytes()) {
            return Ok(high.load(address as u32, size.bytes() as u32));
        }
        self.bus_time += video.read_costs[size as usize];
        video.aperture.load(card, address, size.bytes()).ok_or(Exit::GiveUp)
    }

    #[inline(always)]
    fn store(&mut self, address: u64, size: Size, value: u64) -> Step {
        let Direct { cells, card, video, .. } = self.direct;
        if ram::store_unmarked(cells, address, size.bytes() as usize, value).is_some() {
            return Ok(());
        }
        std::hint::cold_path();
        self.bus_time += video.write_costs[size as usize];
        video.aperture.store(card, address, size.bytes(), value).ok_or(Exit::GiveUp)
    }

    #[inline(always)]
    fn reserve(&mut self, address: Option<u64>, size: Size) -> Step {
        let is_plain = |address| ram::is_unmarked(self.direct.cells, address, size.bytes() as usize);
        if address.is_some_and(is_plain) { Ok(()) } else { Err(Exit::GiveUp) }
    }
}

#[inline(always)]
fn pause_at(state: &mut State, ip: u16, time_left: i64) -> Pause {
    state.ip = ip;
    Pause::new(time_left, 0)
}

fn give_up(_: &mut State, _: &mut Direct, ops: &[Op], time_left: i64) -> Pause {
    Pause::new(time_left, ops.len())
}

/// The shape that stands for whichever the instruction has.
const ANY: u16 = u16::MAX;

/// Runs are short, so a build that does not turn the last call into a jump has room for it too.
fn thread<M: Meaning, const SHAPE: u16>(
    state: &mut State,
    direct: &mut Direct,
    ops: &[Op],
    time: i64,
) -> Pause {
    let [op, next, ..] = ops else { return give_up(state, direct, ops, time) };
    let shape = if SHAPE == ANY { op.shape } else { const { Shape::unpack(SHAPE) } };
    let mut cpu = Interpreter { state, memory: Near { direct, bus_time: 0 } };
    let outcome = M::act(&mut cpu, Instruction { shape, operands: &op.operands });
    let bus_time = cpu.memory.bus_time;
    match outcome {
        Ok(()) | Err(Exit::Finished) => match time - i64::from(op.cost.max(bus_time)) {
            time @ 1.. => (next.code.quick)(state, direct, &ops[1..], time),
            time => pause_at(state, next.at.offset, time),
        },
        Err(Exit::Jump(ip)) => pause_at(state, ip, time - i64::from(op.other_cost.max(bus_time))),
        Err(_) => give_up(state, direct, ops, time),
    }
}

pub fn full<M: Meaning>(cpu: &mut Full, it: Instruction) -> Step {
    M::act(cpu, it)
}

const fn packed(size: Size, target: Place, source: Place, condition: u8) -> u16 {
    Shape { size, target, source, condition }.pack()
}

/// Defines a function that picks the copy of a meaning for a shape, out of those that are listed.
macro_rules! family {
    ($(#[$doc:meta])* $name:ident: $($size:ident $target:ident $source:ident $condition:literal),*) => {
        $(#[$doc])*
        pub fn $name<M: Meaning>(_: M, shape: Shape) -> Code {
            let quick: Thread = match shape.pack() {
                $(key if key == packed($size, $target, $source, $condition) => {
                    thread::<M, { packed($size, $target, $source, $condition) }>
                })*
                _ => return rare(full::<M>),
            };
            Code { quick, full: full::<M>, emit: emit::<M>() }
        }
    };
    ($(#[$doc:meta])* $name:ident: in any size $($target:ident $source:ident),*) => {
        family!($(#[$doc])* $name: $(Byte $target $source 0, Word $target $source 0, Dword $target $source 0),*);
    };
    ($(#[$doc:meta])* $name:ident: in words $($target:ident $source:ident),*) => {
        family!($(#[$doc])* $name: $(Word $target $source 0, Dword $target $source 0),*);
    };
    ($(#[$doc:meta])* $name:ident: if $($condition:literal)*) => {
        family!($(#[$doc])* $name: $(Word Immediate Register $condition),*);
    };
}

// An operand that an instruction does not have counts as a register.
family!(binary: in any size Register Register, Register Immediate, Register InMemory, InMemory Register, InMemory Immediate);
family!(counted: in any size Register Register, Register Immediate, InMemory Immediate);
family!(unary: in any size Register Register, InMemory Register);
family!(implied: in any size Register Register);
family!(loading: in words Register Register, Register InMemory);
family!(stacking: in words Register Register, InMemory Register, Immediate Register);
family!(conditional: if 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
family!(real: Word Register Register 0, Dword Register InMemory 0, Qword Register InMemory 0,
    Word Register Integer 0, Dword Register Integer 0, Qword Register Integer 0);

/// One copy for all shapes.
pub fn general<M: Meaning>(_: M, _: Shape) -> Code {
    Code { quick: thread::<M, ANY>, full: full::<M>, emit: emit::<M>() }
}

/// For the full interpreter alone.
pub fn rare(full: Routine) -> Code {
    Code { quick: give_up, full, emit: None }
}
