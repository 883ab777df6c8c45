//! The numbers that generated code is given and gives back. It sees nothing else of the CPU or the bus.

use crate::cpu::flags::Flag;
use crate::cpu::fpu::Real;
use crate::cpu::instruction::{Register, Segment, Size};
use crate::cpu::state::State;
use crate::hardware::bus::Direct;

/// The places in a [`Frame`]. Some are the first of several.
pub mod slot {
    pub const GENERAL: usize = 0;
    pub const CARRY: usize = GENERAL + 8;
    pub const ADJUST: usize = CARRY + 1;
    pub const OVERFLOW: usize = ADJUST + 1;
    pub const DIRECTION: usize = OVERFLOW + 1;
    /// Holds the zero, sign and parity flags.
    pub const RESULT: usize = DIRECTION + 1;
    pub const BASES: usize = RESULT + 1;
    pub const TOP: usize = BASES + 6;
    pub const STATUS: usize = TOP + 1;
    pub const LATCHES: usize = STATUS + 1;
    /// In picoseconds.
    pub const TIME_LEFT: usize = LATCHES + 1;
    /// The integers before this are those that code can change.
    pub const CHANGING: usize = TIME_LEFT + 1;

    /// ST(0) first.
    pub const STACK: usize = CHANGING;
    /// On the way in, which entry to take. On the way out, a packed `Exit`.
    pub const DOOR: usize = STACK + 8;
    pub const LIMITS: usize = DOOR + 1;
    pub const READ_COSTS: usize = LIMITS + 6;
    pub const WRITE_COSTS: usize = READ_COSTS + 4;
    /// How many bytes of video memory can be reached in each way.
    pub const READABLE: usize = WRITE_COSTS + 4;
    pub const CHAINED: usize = READABLE + 1;
    pub const PLANAR: usize = CHAINED + 1;
    /// The bits of a cell that a planar write changes.
    pub const PLANES: usize = PLANAR + 1;
    /// The first address that the beam is fetching, and then how many.
    pub const FETCHED: usize = PLANES + 1;
    pub const COUNT: usize = FETCHED + 2;
}

const TRUTHS: [(usize, Flag); 4] = [
    (slot::CARRY, Flag::Carry),
    (slot::ADJUST, Flag::Adjust),
    (slot::OVERFLOW, Flag::Overflow),
    (slot::DIRECTION, Flag::Direction),
];

/// The slot of a flag that has one to itself.
pub fn slot_of(flag: Flag) -> Option<usize> {
    TRUTHS.into_iter().find_map(|(slot, it)| (it == flag).then_some(slot))
}

/// What code for the x87 takes for granted. With it, the stack is only a matter of naming values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stack {
    /// A bit for each register that is not empty, ST(0) lowest.
    pub full: u8,
    /// The control word's rounding field.
    pub rounding: u8,
}

impl Stack {
    pub fn of(state: &State) -> Stack {
        let full = (0..8).map(|depth| u8::from(state.fpu.peek(depth).is_some()) << depth).sum();
        Stack { full, rounding: state.fpu.rounding() }
    }
}

/// Why generated code has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// The next stretch might outlast the time that is left.
    Time,
    /// This instruction is never compiled.
    Rare,
    /// This instruction has met a case that was not compiled.
    Surprise,
    /// The program has gone on to code that is not in the region.
    Onward,
}

/// All of an exit but IP, which goes in the low 16 bits.
pub fn pack_exit(why: Why, stack: Stack) -> u64 {
    (why as u64) << 24 | u64::from(stack.full) << 16
}

/// The parts of a frame that a region has a use for, beyond the general ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub x87: bool,
    pub video: bool,
}

pub struct Frame(pub [u64; slot::COUNT]);

impl Frame {
    /// Returns false if the state is one that generated code cannot hold.
    #[inline]
    pub fn fill(&mut self, state: &State, direct: &Direct, needs: Needs) -> bool {
        let slots = &mut self.0;
        for number in 0..8 {
            slots[slot::GENERAL + usize::from(number)] =
                state.get(Register::numbered(number), Size::Dword).into();
        }
        TRUTHS.into_iter().for_each(|(slot, flag)| slots[slot] = state.flags.get(flag).into());
        slots[slot::RESULT] = state.flags.result();
        for (place, descriptor) in state.segments.iter().enumerate() {
            (slots[slot::BASES + place], slots[slot::LIMITS + place]) =
                (descriptor.base.into(), descriptor.limit.into());
        }
        if needs.video {
            let (video, plain) = (direct.video, direct.video.aperture.plainly());
            for size in 0..4 {
                slots[slot::READ_COSTS + size] = video.read_costs[size].into();
                slots[slot::WRITE_COSTS + size] = video.write_costs[size].into();
            }
            (slots[slot::READABLE], slots[slot::CHAINED], slots[slot::PLANAR]) =
                (plain.readable, plain.chained, plain.planar);
            (slots[slot::PLANES], slots[slot::LATCHES]) =
                (plain.planes.into(), direct.card.graphics.latches.into());
            (slots[slot::FETCHED], slots[slot::FETCHED + 1]) =
                (plain.fetched.start.into(), plain.fetched.len() as u64);
        }
        if needs.x87 {
            (slots[slot::TOP], slots[slot::STATUS]) = (state.fpu.place(0) as u64, state.fpu.status.into());
            for depth in 0..8 {
                let real = state.fpu.contents(depth);
                slots[slot::STACK + usize::from(depth)] = real.value().to_bits();
                if Real::from(real.value()) != real {
                    return false;
                }
            }
        }
        true
    }

    #[inline]
    pub fn empty(&self, state: &mut State, direct: &mut Direct, needs: Needs) -> Why {
        let (slots, exit) = (&self.0, self.0[slot::DOOR]);
        for number in 0..8 {
            state.set(
                Register::numbered(number),
                Size::Dword,
                slots[slot::GENERAL + usize::from(number)] as u32,
            );
        }
        TRUTHS.into_iter().for_each(|(slot, flag)| state.flags.set(flag, slots[slot] != 0));
        state.flags.set_result(slots[slot::RESULT]);
        for segment in Segment::ALL {
            state.load_segment(segment, (slots[slot::BASES + segment as usize] >> 4) as u16);
        }
        state.ip = exit as u16;
        if needs.video {
            direct.card.graphics.latches = slots[slot::LATCHES] as u32;
        }
        if needs.x87 {
            state.fpu.set_status_word((slots[slot::STATUS] | (slots[slot::TOP] & 7) << 11) as u16);
            for depth in 0..8 {
                state.fpu.set(depth, f64::from_bits(slots[slot::STACK + usize::from(depth)]).into());
                if exit >> 16 >> depth & 1 == 0 {
                    state.fpu.free(depth);
                }
            }
        }
        [Why::Time, Why::Rare, Why::Surprise, Why::Onward][(exit >> 24 & 3) as usize]
    }
}
