//! The numbers that generated code is given and gives back. It sees nothing else of the CPU or the bus.

use crate::cpu::flags::Flag;
use crate::cpu::fpu::Real;
use crate::cpu::instruction::{Register, Segment, Size};
use crate::cpu::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::vga::Aperture;

/// The places in a [`Frame`]. Some are the first of several.
pub mod slot {
    pub const GENERAL: usize = 0;
    pub const CARRY: usize = GENERAL + 8;
    pub const ADJUST: usize = CARRY + 1;
    pub const OVERFLOW: usize = ADJUST + 1;
    pub const DIRECTION: usize = OVERFLOW + 1;
    pub const BASES: usize = DIRECTION + 1;
    /// Holds the zero, sign and parity flags.
    pub const RESULT: usize = BASES + 6;
    pub const TOP: usize = RESULT + 1;
    pub const STATUS: usize = TOP + 1;
    pub const CONTROL: usize = STATUS + 1;
    pub const LATCHES: usize = CONTROL + 1;
    /// In picoseconds.
    pub const TIME_LEFT: usize = LATCHES + 1;
    /// The integers before this are those that code can change.
    pub const CHANGING: usize = TIME_LEFT + 1;

    /// ST(0) first.
    pub const STACK: usize = CHANGING;
    /// On the way in, which entry to take. On the way out, what `pack_exit` made.
    pub const DOOR: usize = STACK + 8;
    pub const LIMITS: usize = DOOR + 1;
    pub const READ_COSTS: usize = LIMITS + 6;
    pub const WRITE_COSTS: usize = READ_COSTS + 4;
    /// Whether video memory cannot be read.
    pub const UNREADABLE: usize = WRITE_COSTS + 4;
    /// The first offset in video memory that a chained write must keep off, and then how many.
    pub const BARRED_CHAINED: usize = UNREADABLE + 1;
    pub const BARRED_PLANAR: usize = BARRED_CHAINED + 2;
    /// The bits of a cell that a planar write changes.
    pub const PLANES: usize = BARRED_PLANAR + 2;
    pub const COUNT: usize = PLANES + 1;

    /// The direction flag and the segments. Most code only ever meets one value of each.
    pub const STEADY: std::ops::Range<usize> = DIRECTION..RESULT;
}

/// What is in the steady slots.
fn steady(state: &State) -> [u32; 7] {
    let [es, cs, ss, ds, fs, gs] = state.segments.map(|descriptor| descriptor.base);
    [state.flags.get(Flag::Direction).into(), es, cs, ss, ds, fs, gs]
}

/// The one value that each steady slot has been seen to have, if it has had only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Habits(pub [Option<u32>; 7]);

impl Habits {
    pub fn of(state: &State) -> Habits {
        Habits(steady(state).map(Some))
    }

    pub fn shared_with(self, other: Habits) -> Habits {
        Habits(std::array::from_fn(|place| self.0[place].filter(|_| self.0[place] == other.0[place])))
    }

    #[inline]
    pub fn hold_in(&self, state: &State) -> bool {
        self.0.iter().zip(steady(state)).all(|(habit, value)| habit.is_none_or(|habit| habit == value))
    }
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
            let fetched =
                [u64::from(plain.fetched.start).wrapping_sub(Aperture::START), plain.fetched.len() as u64];
            for (slot, is_open) in
                [(slot::BARRED_CHAINED, plain.is_chained), (slot::BARRED_PLANAR, plain.is_planar)]
            {
                [slots[slot], slots[slot + 1]] = if is_open { fetched } else { [0, Aperture::BYTES] };
            }
            (slots[slot::UNREADABLE], slots[slot::PLANES]) =
                ((!plain.is_readable).into(), plain.planes.into());
            slots[slot::LATCHES] = direct.card.graphics.latches.into();
        }
        if needs.x87 {
            (slots[slot::TOP], slots[slot::STATUS]) = (state.fpu.place(0) as u64, state.fpu.status.into());
            slots[slot::CONTROL] = state.fpu.control.into();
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
            state.fpu.control = slots[slot::CONTROL] as u16;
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
